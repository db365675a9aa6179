"""How much a tree's structure changes when its training sample does (Pérez et al., 2007)."""

from collections.abc import Sequence
from itertools import combinations

import numpy as np

from mlref.errors import InputError
from mlref.old.induction.learner import TreeLearner
from mlref.old.induction.node import Node


def common_tests(a: TreeLearner, b: TreeLearner) -> int:
    """How many tests two trees share, counting from the root until they part.

    Our choice: two numeric tests agree if they ask about the same attribute, at any threshold.
    """
    shared, pairs = 0, [(a.root_, b.root_)]
    while pairs:
        one, other = pairs.pop()
        if not (one.attribute and other.attribute and one.attribute.name == other.attribute.name):
            continue
        ours, theirs = _children(one), _children(other)
        if ours.keys() & theirs.keys():  # two groupings of the values may have no branch in common
            shared += 1
            pairs += [(x, y) for key, x in ours.items() if x and (y := theirs.get(key))]
    return shared


def _children(node: Node) -> dict[int | str, Node | None]:
    """A node's children by their branches' words or, if the test is numeric, by their places."""
    return {
        condition if node.threshold is None else place: child
        for place, (condition, child) in enumerate(node.branches)
    }


def stability(trees: Sequence[TreeLearner]) -> float:
    """The share of their tests that two of the trees have in common, averaged over all pairs.

    It is 1 if all ask the same questions, and 0 if they differ from the root on.

    Examples:
        >>> small, large = ("a", [1, 0], [0, 1]), ("a", [1, 0], ("b", [1, 0], [0, 1]))
        >>> round(stability([mlref.trees.sketch(small), mlref.trees.sketch(large)]), 3)
        0.667
    """
    if len(trees) < 2:
        raise InputError("Stability compares trees, so give at least two.")
    shares = []
    for a, b in combinations(trees, 2):
        tests = a.n_nodes_ - a.n_leaves_ + b.n_nodes_ - b.n_leaves_
        shares.append(2 * common_tests(a, b) / tests if tests else 1)
    return float(np.mean(shares))
