"""The level-by-level grower gives the tree that plain recursion gives."""

import math
from contextlib import ExitStack
from unittest import mock

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from mlref.pruning import ErrorBased
from mlref.trees import C45, CART, ID3
from tests.generate import random_table
from tests.plain_trees import Plain

NOMINAL = st.sampled_from([2, 3, 5, 40])


def problems(arity):
    return st.fixed_dictionaries(
        {
            "seed": st.integers(0, 10**6),
            "rows": st.sampled_from([4, 9, 20, 45, 90]),
            "arity": st.lists(arity, min_size=1, max_size=4),
            "classes": st.integers(2, 4),
            "gaps": st.sampled_from([0, 0.1, 0.4]),
            "weighted": st.booleans(),
            "distinct": st.sampled_from([3, 12, 100]),
        }
    )


def assert_same(node, plain):
    assert node.counts == pytest.approx(plain.counts, abs=1e-9)
    assert (node.attribute and node.attribute.name) == (
        None if plain.column is None else f"a{plain.column}"
    )
    assert node.threshold == plain.threshold
    for (_, child), plain_child in zip(node.branches, plain.children, strict=True):
        if child is None:
            assert sum(plain_child.counts) == 0
        else:
            assert_same(child, plain_child)


def check(model, algorithm, problem, small_blocks):
    X, y = random_table(**problem)
    weights = [1] * len(X) if X.weights is None else X.weights.tolist()
    cases = [
        ([None if math.isnan(x) else int(x) for x in row], int(label[1:]), weight)
        for row, label, weight in zip(X.cells.tolist(), y, weights, strict=True)
    ]
    if sum(weights) < 2 * model.min_leaf:
        return
    plain = Plain(algorithm, cases, problem["arity"], problem["classes"], model.min_leaf)
    tree = plain.grow(cases)
    tree = plain.collapse(tree) if algorithm == "c45" else tree
    tree = plain.prune(tree, cases) if model.pruning else tree

    with ExitStack() as stack:
        if small_blocks:  # small data then takes the paths that large data takes
            stack.enter_context(mock.patch("mlref.kernels.blocks.CPU_BLOCK", 16))
            stack.enter_context(mock.patch("mlref.kernels.tables._CHEAP_CELLS", 0))
        assert_same(model.fit(X, y).root_, tree)


PRUNING = st.sampled_from([None, ErrorBased()])


@settings(max_examples=300)
@given(problems(st.none() | NOMINAL), PRUNING, st.sampled_from([1, 2, 3]), st.booleans())
def test_c45(problem, pruning, min_leaf, small_blocks):
    check(C45(pruning=pruning, min_leaf=min_leaf), "c45", problem, small_blocks)


@settings(max_examples=80)
@given(problems(NOMINAL), PRUNING, st.booleans())
def test_id3(problem, pruning, small_blocks):
    check(ID3(pruning=pruning), "id3", problem, small_blocks)


@settings(max_examples=80)
@given(problems(st.none()), PRUNING, st.sampled_from([1, 3]), st.booleans())
def test_cart(problem, pruning, min_leaf, small_blocks):
    check(CART(pruning=pruning, min_leaf=min_leaf), "cart", problem, small_blocks)
