import numpy as np
import pytest

from mlref.course import Case, check, mistake, nominal_rows, same, textbook
from mlref.rules import Condition, simplify

SUNNY = {"outlook": "sunny", "humidity": "normal"}


def rounds(conditions, label, rows, classes):
    """mlref's record of each round. A cell is 1 where the row meets that condition."""
    cells = np.array([[row[name] == conditions[name] for name in conditions] for row in rows])
    tests = tuple(Condition(column, (1,)) for column in range(len(conditions)))
    return simplify(tests, cells, np.ones(len(rows)), np.array(classes) != label, 0.25)


def figures(conditions, label, rows, classes):
    """A rule's rows, errors and rate. mlref needs a condition, so add one that all rows meet."""
    always = {"always": True}
    trial = rounds(conditions | always, label, [row | always for row in rows], classes)[0]
    return trial.rows[-1], trial.errors[-1], trial.rate[-1]


def left(conditions, trial):
    return dict(list(conditions.items())[test.column] for test in trial.tests)


def rules(rng):
    """Rules that are made from one of the rows, and so cover it."""
    for rows, classes in [*nominal_rows(rng), *nominal_rows(rng)]:
        at = rng.randrange(len(rows))
        names = rng.sample(list(rows[at]), rng.randint(2, len(rows[at])))
        yield {name: rows[at][name] for name in names}, classes[at], rows, classes


@pytest.mark.points(4)
def test_pessimistic_rate(answer, rng):
    cases = [Case(SUNNY, "yes", *textbook(), gives=0.5)]
    for conditions, *rest in rules(rng):
        trial = rng.choice(rounds(conditions, *rest))
        cases.append(Case(left(conditions, trial), *rest, gives=trial.rate[-1]))
    check(answer.pessimistic_rate, cases)


@pytest.mark.points(6)
def test_simplifying(answer, rng):
    cases = []
    for rule in rules(rng):
        trials = rounds(*rule)
        leads = np.concatenate([np.diff(np.sort(trial.rate)) for trial in trials])
        if not any((leads > 1e-9) & (leads <= 0.001)):  # rounding a rate must not change a choice
            cases.append(Case(*rule, gives=left(rule[0], trials[-1])))
    check(answer.simplify, [Case(SUNNY, "yes", *textbook(), gives={"humidity": "normal"}), *cases])


@mistake("pessimistic_rate", "{got} is a number of errors. Divide it by the rows covered.")
def not_a_rate(got, expected, *rule):
    return same(got, expected * figures(*rule)[0])


@mistake("pessimistic_rate", "{got} is the plain rate, e / n, which never favours more rows.")
def plain_rate(got, expected, *rule):
    n, e, _ = figures(*rule)
    return same(got, e / n)


@mistake("pessimistic_rate", "An error is a row that is not of the label, even if most are not.")
def majority_for_label(got, expected, conditions, label, rows, classes):
    return any(same(got, figures(conditions, c, rows, classes)[2]) for c in set(classes))


@mistake("simplify", "A condition is kept that makes no difference to the rate. A tie drops it.")
def ties_kept(got, expected, conditions, *rest):
    rate = rounds(got, *rest)[0].rate
    return np.isclose(rate[:-1].min(), rate[-1])


@mistake("simplify", "Only one condition is dropped. Go round again with the shorter rule.")
def one_round(got, expected, conditions, *rest):
    return got == left(conditions, rounds(conditions, *rest)[1])
