from itertools import combinations

import numpy as np
import pytest

from mlref.bayes import spanning_tree
from mlref.course import Case, check, mistake, same, sizes
from mlref.criteria import information_gain


@pytest.mark.points(4)
def test_conditional_information(answer, rng):
    cases = []
    for size in sizes(2, 20):
        shape = [rng.randint(2, 2 + (size > 5)) for _ in "cab"]
        tables = np.reshape([rng.randint(0, size) for _ in range(np.prod(shape))], shape)
        tables[:, 0, 0] += [1, size, 1][: len(tables)]
        by_both, by_class = tables.reshape(-1, shape[2]), tables.sum(axis=1)  # the chain rule
        bits = information_gain(by_both) - information_gain(by_class)
        cases.append(Case(tables.tolist(), gives=bits))
    check(answer.conditional_information, cases)


def parents(weights):
    parent = {child: parent for parent, child in spanning_tree(np.array(weights))}
    return [parent.get(child) for child in range(len(weights))]


@pytest.mark.points(6)
def test_heaviest_tree(answer, rng):
    cases = []
    for n in sizes(3, 7):
        weights, links = np.zeros((n, n), dtype=int), list(combinations(range(n), 2))
        for (i, j), weight in zip(links, rng.sample(range(1, 30), len(links)), strict=True):
            weights[i, j] = weights[j, i] = weight
        cases.append(Case(weights.tolist(), gives=parents(weights)))
    check(answer.heaviest_tree, cases)


@mistake("conditional_information", "The classes are not weighted. A big one must count more.")
def not_weighted(got, expected, tables):
    gains = information_gain(tables)
    return same(got, gains.mean()) or same(got, gains.sum())


@mistake("heaviest_tree", "This is the lightest tree. Keep the links that carry most information.")
def lightest(got, expected, weights):
    return same(got, parents(100 - np.array(weights)))


@mistake("heaviest_tree", "This is a chain. A link may start anywhere in the tree so far.")
def a_chain(got, expected, weights):
    return len(set(got)) == len(weights) > len(set(expected))
