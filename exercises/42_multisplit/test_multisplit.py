import numpy as np
import pytest

from mlref.course import Case, check, mistake, same, sizes
from mlref.criteria import entropy
from mlref.scaling import interval_impurities, is_boundary, least_impurities


def random_table(rng, rows):
    mixtures = [[1, 0, 0], [0, 1, 0], [1, 1, 0], [2, 1, 0], [1, 0, 1], [0, 0, 1]]
    classes = 2 + (rows > 6)
    chosen = rng.choices(mixtures[: 2 * classes], k=rows)
    return [(np.array(row[:classes]) * rng.randint(1, 3)).tolist() for row in chosen]


def least(table, k):
    below = np.cumsum([[0] * len(table[0]), *table], axis=0).T
    return least_impurities(interval_impurities(below), k)[-1, -1]


def split(table, k):
    return Case(table, k, gives=least(table, k))


@pytest.mark.points(3)
def test_boundary_points(answer, rng):
    tables = [random_table(rng, rows) for rows in sizes(2, 12)]
    cases = [Case(t, gives=(np.flatnonzero(is_boundary(t)) + 1).tolist()) for t in tables]
    check(answer.boundary_points, cases)


@pytest.mark.points(5)
def test_least_cost(answer, rng):
    cases = [split(random_table(rng, n), rng.randint(1, min(n - 1, 4))) for n in sizes(2, 9)]
    check(answer.least_cost, [Case([[2, 0], [0, 2], [1, 0]], 2, gives=2.754888), *cases])


@pytest.mark.points(2)
def test_too_many_ways_to_try_them_all(answer, rng):
    check(answer.least_cost, [split(random_table(rng, 36), 10) for _ in range(2)])


@mistake("boundary_points", "Compare the shares of the classes, not their counts.")
def counts_compared(got, expected, table):
    return same(got, [i for i in range(1, len(table)) if table[i - 1] != table[i]])


@mistake("boundary_points", "Point i lies between rows i - 1 and i, so the first is 1, not 0.")
def one_too_low(got, expected, table):
    return same(got, [i - 1 for i in expected])


@mistake("least_cost", "{got} is the cost with k cuts. k intervals have only k - 1.")
def one_cut_too_many(got, expected, table, k):
    return same(got, least(table, k + 1))


@mistake("least_cost", "An interval costs its entropy times its number of cases.")
def not_weighted(got, expected, table, k):
    ends = range(len(table) + 1)
    within = [[entropy(np.sum(table[i:j], 0)) if i < j else np.inf for j in ends] for i in ends]
    return same(got, least_impurities(np.array(within), k)[-1, -1])
