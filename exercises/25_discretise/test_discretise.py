import math

import numpy as np
import pytest

from mlref.course import Case, check, count_tables, mistake, same, sizes
from mlref.criteria import entropy
from mlref.preprocessing import EqualWidth, cost_of_cut


@pytest.mark.points(3)
def test_equal_width(answer, rng):
    pairs = [(rng.sample(range(-5, 30), n), rng.randint(2, 5)) for n in sizes(2, 9)]
    cases = [Case(x, n, gives=EqualWidth(bins=n).fit(np.c_[x]).cuts_["x0"]) for x, n in pairs]
    check(answer.equal_width, cases)


def cuts(rng, least):
    tables = [table[:2] for table in count_tables(rng, least) if all(map(any, table))]
    return [Case(*table, gives=cost_of_cut(table)) for table in tables]


@pytest.mark.points(4)
def test_cost(answer, rng):
    check(answer.cost, [Case([6, 1], [3, 4], gives=0.555787), *cuts(rng, least=1)])


@pytest.mark.points(3)
def test_cost_when_a_side_lacks_a_class(answer, rng):
    tables = [[[*table[0], 0], [*table[1], 2]] for table in count_tables(rng)]
    check(answer.cost, [*cuts(rng, least=0), *(Case(*t, gives=cost_of_cut(t)) for t in tables)])


@mistake("equal_width", "The ends of the range are not cuts: 3 intervals have 2 cuts.")
def ends_included(got, expected, values, bins):
    return len(got) > len(expected)


@mistake("equal_width", "The cuts start from the smallest value, not from 0.")
def from_zero(got, expected, values, bins):
    return same(got, np.subtract(expected, min(values)))


@mistake("cost", "{got} is the cost of all the rows together. Divide by N.")
def not_per_row(got, expected, below, above):
    return same(got, expected * (sum(below) + sum(above)))


@mistake("cost", "k, k1 and k2 count only the classes that are there, with a count above 0.")
def absent_classes_counted(got, expected, below, above):
    k, n = len(below), sum(below) + sum(above)
    saved = k * entropy([np.add(below, above), below, above]) @ [1, -1, -1]
    return same(got, (math.log2((n - 1) * (3**k - 2)) - saved) / n)
