import math
from itertools import combinations, pairwise

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import mlref
from mlref.criteria import ENTROPY, GINI, information_gain
from mlref.pruning import ErrorBased
from mlref.scaling import FixedThresholds, MultiSplit, optimal_cuts
from mlref.trees import C45
from tests.generate import random_table


def table_of(x, y, weights, cuts):
    table = np.zeros((len(cuts) + 1, max(y) + 1))
    np.add.at(table, (np.searchsorted(cuts, x), y), weights)
    return table


def midpoints(x):
    return [(a + b) / 2 for a, b in pairwise(sorted(set(x)))]


@settings(max_examples=60)
@given(
    rows=st.lists(
        st.tuples(st.integers(0, 8), st.integers(0, 2), st.sampled_from([0.5, 1, 3])),
        min_size=1,
        max_size=25,
    ),
    intervals=st.integers(1, 5),
    impurity=st.sampled_from([ENTROPY, GINI]),
)
def test_no_choice_of_cuts_beats_the_optimal_ones(rows, intervals, impurity):
    x, y, weights = map(list, zip(*rows, strict=True))

    def left_by(cuts):
        return sum(row.sum() * impurity.of(row) for row in table_of(x, y, weights, cuts))

    every = {c: left_by(c) for k in range(intervals) for c in combinations(midpoints(x), k)}
    least = min(every.values())
    cuts = tuple(optimal_cuts(x, y, intervals, impurity, weights))
    assert every[cuts] == pytest.approx(least, abs=1e-9)
    assert len(cuts) == min(len(c) for c, left in every.items() if left < least + 1e-9)


def test_the_best_two_cuts_need_not_include_the_best_one():
    x, y = [1, 2, 3, 4, 5, 6, 7], [0, 1, 0, 0, 1, 0, 1]
    assert (optimal_cuts(x, y, 2), optimal_cuts(x, y, 3)) == ([6.5], [2.5, 4.5])
    greedy = max(information_gain(table_of(x, y, 1, [cut, 6.5])) for cut in midpoints(x[:-1]))
    assert information_gain(table_of(x, y, 1, [2.5, 4.5])) > greedy + 0.005


def test_missing_values_are_left_out_and_bad_input_is_refused():
    assert optimal_cuts([1, None, 2, 3], ["a", "b", None, "b"], 2) == [2]
    assert optimal_cuts([None, None], ["a", "b"], 2) == []
    with pytest.raises(mlref.InputError, match="must be numbers"):
        optimal_cuts(["p", "q"], ["a", "b"], 2)
    with pytest.raises(mlref.InputError, match="Round the numbers"):
        optimal_cuts(np.arange(5000), np.arange(5000) % 2, 3)


@settings(max_examples=25)
@given(seed=st.integers(0, 999), missing=st.sampled_from([0, 0.2]))
def test_each_column_offers_its_best_split_after_the_penalty(seed, missing):
    X, y = random_table(seed, 30, [None, None, None], 3, missing, distinct=9)  # any side will do
    root = mlref.explain(MultiSplit(model=C45(min_leaf=1)), X, y, depth=1)["At the root"]
    classes = np.unique(y, return_inverse=True)[1]
    for x, found in zip(X.cells.T, root.values["gain"], strict=True):
        x, known = x[~np.isnan(x)], classes[~np.isnan(x)]
        cuts = midpoints(x)
        gains = [
            len(x) * information_gain(table_of(x, known, 1, chosen))
            - math.log2(math.comb(len(cuts), k))
            for k in (1, 2, 3)
            for chosen in combinations(cuts, k)
        ]
        assert found == pytest.approx(max(gains) / 30)


@settings(max_examples=25)
@given(seed=st.integers(0, 999), penalty=st.booleans())
def test_with_two_branches_it_is_c45(seed, penalty):
    X, y = random_table(seed, 25, [None, 3, None], 3)
    model = C45(min_leaf=1, pruning=ErrorBased(raising=False), threshold_penalty=penalty)
    ours, binary = MultiSplit(model=model, max_branches=2), FixedThresholds(model=model)
    assert ours.fit(X, y).to_text() == binary.fit(X, y).to_text()


def test_one_test_finds_five_stripes_that_take_four_binary_ones():
    random = np.random.default_rng(0)
    X = random.integers(0, 20, (400, 3))
    y = X[:, 1] // 4 % 2
    tree = MultiSplit(max_branches=8).fit(X, y)
    assert [condition for condition, _ in tree.root_.branches] == [
        "= up to 3.5", "= (3.5, 7.5]", "= (7.5, 11.5]", "= (11.5, 15.5]", "= over 15.5",
    ]  # fmt: skip
    assert (tree.n_nodes_, C45().fit(X, y).n_nodes_, tree.score(X, y)) == (6, 9, 1)
    assert "Its 5 branches are" in mlref.explain(tree, X, y)["The choice"].steps[-1]


def test_predictions_follow_the_printed_tree_and_share_out_missing_values():
    X, y = random_table(3, 400, [None, 3, None], 3, 0.1, weighted=True)
    tree = MultiSplit().fit(X, y)
    assert "up to" in tree.to_text() and "<=" in tree.to_text()

    def holds(condition, value):
        match condition.translate(str.maketrans("", "", "(,]")).split():
            case ["<=", high] | ["=", "up", "to", high]:
                return value <= float(high)
            case [">", low] | ["=", "over", low]:
                return value > float(low)
            case ["=", low, high]:
                return float(low) < value <= float(high)
        return condition == f"= v{value:.0f}"

    def walk(node, row):
        value = row[X.index(node.attribute.name)] if node.attribute else None
        children = [
            child
            for condition, child in node.branches
            if child and (np.isnan(value) or holds(condition, value))
        ]
        if not children:
            return np.divide(node.counts, node.weight)
        return np.average([walk(c, row) for c in children], 0, [c.weight for c in children])

    expected = [walk(tree.root_, row) for row in X.cells[:80]]
    np.testing.assert_allclose(tree.predict_proba(X[:80]), expected)
    np.testing.assert_allclose(tree.explain(X[7]).values["probabilities"], expected[7])
