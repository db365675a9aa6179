"""A model solution to exercise 18: dropping a rule's conditions."""

from mlref.pruning import pessimistic_errors


def pessimistic_rate(conditions, label, rows, classes):
    covered = [
        c
        for row, c in zip(rows, classes, strict=True)
        if all(row[name] == value for name, value in conditions.items())
    ]
    n, e = len(covered), len(covered) - covered.count(label)
    return pessimistic_errors(n, e) / n


def simplify(conditions, label, rows, classes):
    def rate(some):
        return pessimistic_rate(some, label, rows, classes)

    while conditions:
        shorter = [{k: v for k, v in conditions.items() if k != name} for name in conditions]
        best = min(shorter, key=rate)
        if rate(best) > rate(conditions):
            break
        conditions = best
    return conditions


MISTAKES = {
    "not_a_rate": ("(n, e) / n", "(n, e)"),
    "plain_rate": ("pessimistic_errors(n, e) / n", "e / n"),
    "majority_for_label": ("covered.count(label)", "max(map(covered.count, covered))"),
    "ties_kept": ("rate(best) >", "rate(best) >="),
    "one_round": ("conditions = best", "return best"),
}
