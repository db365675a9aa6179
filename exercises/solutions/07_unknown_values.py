"""A model solution to exercise 7: missing values."""

from collections import Counter

from mlref.course import gain


def gain_with_unknowns(values, classes):
    known = [i for i, value in enumerate(values) if value is not None]
    fraction = len(known) / len(values)
    return fraction * gain([values[i] for i in known], [classes[i] for i in known])


def share_out(values, weights):
    rows = list(zip(values, weights, strict=True))
    known = Counter()
    for value, weight in rows:
        if value is not None:
            known[value] += weight
    branches = {}
    for branch in known:
        share = known[branch] / known.total()
        branches[branch] = [w * (share if value is None else value == branch) for value, w in rows]
    return branches


MISTAKES = {
    "missing_as_a_value": (" if value is not None]", "]"),
    "not_discounted": ("fraction * ", ""),
    "equal_shares": ("known[branch] / known.total()", "1 / len(known)"),
    "shares_of_all_rows": ("known.total()", "sum(weights)"),
    "counts_for_weights": ("+= weight", "+= 1"),
}
