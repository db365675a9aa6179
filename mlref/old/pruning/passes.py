"""The passes over a tree that several pruning methods share."""

from itertools import pairwise
from typing import NamedTuple

import numpy as np

from mlref.backend import Array
from mlref.old.induction.tree import NOWHERE, Tree

TIE = 1e-12
"""Costs this close, relative to their size, are equal. A tie always prunes."""


def at_most(a: Array, b: Array) -> Array:
    """Whether `a <= b`, whatever the rounding."""
    return a <= b + TIE * np.maximum(np.abs(b), 1)


class Verdicts(NamedTuple):
    """What a pass found at each node.

    Attributes:
        as_leaf: The node's cost as a leaf.
        as_subtree: Its cost as it stands, with its children already pruned.
        cost: The lower of the two.
        prune: Whether it is an inner node that should become a leaf.
    """

    as_leaf: Array
    as_subtree: Array
    cost: Array
    prune: Array


def bottom_up(tree: Tree, as_leaf: Array, share: Array = 1.0, overhead: Array = 0.0) -> Verdicts:
    """From the leaves up, prune wherever a leaf costs no more than the pruned subtree.

    Args:
        tree: The tree.
        as_leaf: Each node's cost as a leaf.
        share: How much of each node's cost its parent bears.
        overhead: What each inner node costs besides its children.
    """
    cost, prune = np.array(as_leaf, dtype=float), np.zeros(len(tree), dtype=bool)
    as_subtree, share = np.zeros(len(tree)) + overhead, np.zeros(len(tree)) + share
    is_inner, levels = ~tree.is_leaf, list(tree.levels())
    for parents, children in reversed(list(pairwise(levels))):
        np.add.at(as_subtree, tree.parent[children], share[children] * cost[children])
        nodes = parents[is_inner[parents]]
        prune[nodes] = at_most(as_leaf[nodes], as_subtree[nodes])
        cost[nodes] = np.where(prune[nodes], as_leaf[nodes], as_subtree[nodes])
    return Verdicts(as_leaf, as_subtree, cost, prune)


def inherited(tree: Tree, values: Array, combine: np.ufunc) -> Array:
    """Each node's value combined with those of all its ancestors."""
    values = values.copy()
    for nodes in list(tree.levels())[1:]:
        values[nodes] = combine(values[nodes], values[tree.parent[nodes]])
    return values


def below(tree: Tree, marked: Array) -> Array:
    """Which nodes have a marked node somewhere above them."""
    return inherited(tree, marked, np.logical_or)[tree.parent] & (tree.parent != NOWHERE)
