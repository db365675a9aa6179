import math

import numpy as np
import pytest

from mlref.course import Case, check, count_tables, mistake, nominal_rows, same
from mlref.criteria import entropy, information_gain


def counted(values, classes):
    codes = [np.unique(column, return_inverse=True)[1] for column in (values, classes)]
    table = np.zeros((len(set(values)), len(set(classes))), dtype=int)
    np.add.at(table, tuple(codes), 1)
    return table


@pytest.mark.points(3)
def test_count_table(answer, rng):
    columns = [([row["hue"] for row in rows], classes) for rows, classes in nominal_rows(rng)]
    check(answer.count_table, [Case(*pair, gives=counted(*pair)) for pair in columns])


@pytest.mark.points(5)
def test_information_gain(answer, rng):
    cases = [Case(table, gives=information_gain(table)) for table in count_tables(rng)]
    check(answer.information_gain, [Case([[2, 3], [4, 0], [3, 2]], gives=0.246750), *cases])


@pytest.mark.points(2)
def test_information_gain_with_pure_and_empty_branches(answer, rng):
    tables = [[*table, [0] * len(table[0])] for table in count_tables(rng, least=0)]
    check(answer.information_gain, [Case(t, gives=information_gain(t)) for t in tables])


def before(table):
    return entropy(np.sum(table, axis=0))


@mistake("count_table", "The table is on its side. Give a list for each value, not each class.")
def on_its_side(got, expected, values, classes):
    return same(got, np.transpose(expected))


@mistake("count_table", "The counts are right, but not their order. Sort values and classes.")
def out_of_order(got, expected, values, classes):
    return sorted(map(sorted, got)) == sorted(map(sorted, expected))


@mistake("information_gain", "The branches are not weighted by size. A big one must count more.")
def not_weighted(got, expected, table):
    left = entropy(table)
    return same(got, before(table) - left.mean()) or same(got, before(table) - left.sum())


@mistake("information_gain", "{got} is the entropy that is left. Subtract it from that before.")
def entropy_left(got, expected, table):
    return same(got, before(table) - expected)


@mistake("information_gain", "H(S) is the entropy of the classes, not of the branch sizes.")
def entropy_of_the_sizes(got, expected, table):
    return same(got, expected - before(table) + entropy(np.sum(table, axis=1)))


@mistake("information_gain", "{got} is in nats; use log2, or the entropy that is provided.")
def in_nats(got, expected, table):
    return same(got, expected * math.log(2))
