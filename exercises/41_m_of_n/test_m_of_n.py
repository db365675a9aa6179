import numpy as np
import pytest

from mlref.course import ATTRIBUTES, Case, check, mistake, nominal_rows, same
from mlref.criteria import information_gain


def some_conditions(rng, row, n):
    return rng.sample([(name, value) for name in row for value in ATTRIBUTES[name]], n)


def met(conditions, rows):
    return np.array([[row[name] == value for name, value in conditions] for row in rows]).sum(1)


def gains(conditions, rows, labels):
    """For each M, from a table of how many conditions hold by class."""
    table = np.zeros((len(conditions) + 1, len(set(labels))))
    np.add.at(table, (met(conditions, rows), np.unique(labels, return_inverse=True)[1]), 1)
    fewer = table.cumsum(axis=0)[:-1]
    return information_gain(np.stack([fewer, table.sum(axis=0) - fewer], axis=1))


@pytest.mark.points(2)
def test_at_least(answer, rng):
    cases = []
    for rows, _ in nominal_rows(rng):
        conditions = some_conditions(rng, rows[0], rng.randint(1, 4))
        m = rng.randint(1, len(conditions))
        cases.append(Case(m, conditions, rows[0], gives=bool(met(conditions, rows)[0] >= m)))
    check(answer.at_least, cases)


@pytest.mark.points(5)
def test_best_gain(answer, rng):
    row = {name: values[0] for name, values in ATTRIBUTES.items()}  # only all four tell these apart
    cases = [Case(list(row.items()), [row, row | {"hue": "blue"}], ["yes", "no"], gives=1.0)]
    for rows, labels in nominal_rows(rng):
        conditions = some_conditions(rng, rows[0], rng.randint(2, 4))
        cases.append(Case(conditions, rows, labels, gives=gains(conditions, rows, labels).max()))
    check(answer.best_gain, cases)


@pytest.mark.points(3)
def test_next_condition(answer, rng):
    cases = []
    for rows, labels in nominal_rows(rng, largest=24):
        conditions = some_conditions(rng, rows[0], 4 + (len(rows) > 6))
        chosen, candidates = conditions[:-3], conditions[-3:]
        scores = [gains([*chosen, candidate], rows, labels).max() for candidate in candidates]
        if np.diff(np.sort(scores))[-1] > 0.001:
            cases.append(
                Case(chosen, candidates, rows, labels, gives=candidates[np.argmax(scores)])
            )
    check(answer.next_condition, cases)


@mistake("at_least", "When exactly m conditions hold, the feature is true.")
def more_than(got, expected, m, conditions, row):
    return not got and met(conditions, [row])[0] == m


@mistake("at_least", "The feature is also true when more than m conditions hold.")
def exactly(got, expected, m, conditions, row):
    return not got and met(conditions, [row])[0] > m


@mistake("best_gain", "M goes up to N itself, which makes the feature a conjunction.")
def conjunction_left_out(got, expected, conditions, rows, labels):
    return same(got, gains(conditions, rows, labels)[:-1].max())


@mistake("next_condition", "{got} is best alone. Judge each candidate together with `chosen`.")
def judged_alone(got, expected, chosen, candidates, rows, labels):
    alone = {candidate: gains([candidate], rows, labels)[0] for candidate in candidates}
    return same(alone[tuple(got)], max(alone.values()))
