import numpy as np
import pytest

from mlref.course import Case, check, mistake, same, sizes
from mlref.criteria import entropy
from mlref.fuzzy import extended_gain, fuzzy_gain, fuzzy_table


def nodes(rng):
    def degrees(n):
        return [rng.randint(1, 10) / 10 for _ in range(n)]

    for rows in sizes(1, 6):
        terms, classes = rng.randint(2, 3), rng.randint(2, 2 + (rows > 1))
        yield (
            degrees(rows),
            [degrees(terms) for _ in range(rows)],
            [degrees(classes) for _ in range(rows)],
        )


@pytest.mark.points(5)
def test_table(answer, rng):
    cases = [Case(x, mu, y, gives=fuzzy_table(mu, y, x).tolist()) for x, mu, y in nodes(rng)]
    check(answer.table, cases)


@pytest.mark.points(5)
def test_gain(answer, rng):
    cases = [Case([1, 0.4], [[0.6, 0.4], [0.4, 0.4]], gives=-0.120741)]
    for x, mu, y in nodes(rng):
        counts = np.minimum(np.c_[x], y).sum(axis=0).round(1).tolist()
        table = fuzzy_table(mu, y, x).round(1).tolist()
        cases.append(Case(counts, table, gives=fuzzy_gain(counts, table)))
    check(answer.gain, cases)


@mistake("table", "You multiplied the memberships. In this exercise AND is min.")
def multiplied(got, expected, node, terms, classes):
    return same(got, fuzzy_table(terms, classes, node, np.multiply))


@mistake("table", "A row counts only as far as it is in the node: take node[j] into the min.")
def node_forgotten(got, expected, node, terms, classes):
    return same(got, fuzzy_table(terms, classes))


@mistake("gain", "The weights must add up to 1. Divide by the table's total, not the node's.")
def weighted_by_the_node(got, expected, counts, table):
    return same(got, entropy(counts) - np.sum(table, axis=1) @ entropy(table) / sum(counts))


@mistake("gain", "{got} is Wang and Borgelt's gain. Here the entropy before is that of the counts.")
def extended(got, expected, counts, table):
    return same(got, extended_gain(table))
