"""A tree typed in from a textbook, to be pruned or drawn."""

from collections.abc import Sequence
from typing import Any

import numpy as np

from mlref.data import Attribute, Header
from mlref.errors import InputError
from mlref.induction.tree import NodeTests, Tree
from mlref.kernels.entries import NOWHERE
from mlref.trees.id3 import ID3


def sketch(shape: Any, classes: Sequence[str] | None = None) -> ID3:
    """A fitted tree with the given shape. Inner nodes get the sums of their leaves' counts.

    Args:
        shape: A leaf is a list of class counts. An inner node is a tuple of its name and then its
            children, whose branches are called 1, 2 and so on.
        classes: Names for the classes.

    Examples:
        >>> print(sketch(("a", ("b", [3, 2], [1, 0]), [0, 4]), classes=["yes", "no"]))
        a = 1
        |   b = 1: yes (5.0/2.0)
        |   b = 2: yes (1.0)
        a = 2: no (4.0)
    """
    nodes: list[tuple[int, int, Any]] = [(NOWHERE, 0, shape)]
    ways: dict[str, int] = {}
    for number, (_, _, node) in enumerate(nodes):  # the list grows as it is read, level by level
        if _is_inner(node):
            ways[node[0]] = max(ways.get(node[0], 0), len(node) - 1)
            nodes += [(number, branch, child) for branch, child in enumerate(node[1:])]
    parent, branch, parts = zip(*nodes, strict=True)
    leaves = _leaf_counts([node for node in parts if not _is_inner(node)], classes)

    tests = NodeTests.leaves(len(nodes))
    for number, node in enumerate(parts):
        if _is_inner(node):
            tests.column[number] = list(ways).index(node[0])
    tree = Tree.of(
        np.array(parent), np.array(branch), np.zeros((len(nodes), leaves.shape[1])), tests
    )
    tree.counts[tree.is_leaf] = leaves
    tree.counts = tree.sum_below(tree.counts)

    names = classes or [f"class {c + 1}" for c in range(leaves.shape[1])]
    attributes = [Attribute(a, tuple(str(v + 1) for v in range(n))) for a, n in ways.items()]
    model = ID3()
    model.tree_ = tree
    model.header_ = Header(tuple(attributes or [Attribute("a", ("1",))]), np.array(names, object))
    return model


def _is_inner(node: Any) -> bool:
    return isinstance(node, list | tuple) and len(node) > 2 and isinstance(node[0], str)


def _leaf_counts(leaves: list[Any], classes: Sequence[str] | None) -> Any:
    try:
        counts = np.array(leaves, dtype=float)
    except (TypeError, ValueError):
        counts = np.zeros(0)
    fits = counts.ndim == 2 and (classes is None or len(set(classes)) == counts.shape[1])
    if not (
        fits and np.isfinite(counts).all() and (counts >= 0).all() and counts.any(axis=1).all()
    ):
        raise InputError(
            "Write an inner node as ('name', child, child, ...) and a leaf as a list with a count "
            "for every class, such as [3, 2]. Every leaf needs at least one row."
        )
    return counts
