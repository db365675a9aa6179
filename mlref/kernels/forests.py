"""Taking apart trees that were grown side by side, and joining one tree's subtrees to another."""

from typing import TYPE_CHECKING

import numpy as np

from mlref.backend import Array
from mlref.kernels.entries import NOWHERE

if TYPE_CHECKING:
    from mlref.induction.tree import Tree


def root_of_each(forest: "Tree") -> Array:
    """The root above every node."""
    root = np.where(forest.parent == NOWHERE, np.arange(len(forest)), forest.parent)
    while (forest.parent[root] != NOWHERE).any():
        root = root[root]  # each round doubles the distance climbed
    return root


def separated(forest: "Tree") -> list["Tree"]:
    """Each of several tidy trees on its own.

    Examples:
        >>> halves = training_set("weather").samples([np.arange(7), np.arange(7, 14)])
        >>> forest = mlref.trees.ID3().grower(halves).grow(halves)
        >>> [tree.counts[0].tolist() for tree in separated(forest)]
        [[4.0, 3.0], [5.0, 2.0]]
    """
    root = root_of_each(forest)
    order = np.argsort(root, kind="stable")
    return [forest.only(nodes) for nodes in np.split(order, np.bincount(root).cumsum()[:-1])]


def graft(tree: "Tree", nodes: Array, subtrees: "Tree") -> None:
    """Give each of a tree's `nodes` the test and the descendants of one root of `subtrees`.

    The tree is changed in place. All nodes of `subtrees` are added at its end, where the roots
    linger, out of reach, until it is `tidied`.

    Examples:
        >>> tree, other = (mlref.trees.sketch(("a", [1, 0], [0, n])).tree_ for n in (2, 5))
        >>> graft(tree, np.array([2]), other)
        >>> print(tree.tidied().parent)
        [-1  0  0  2  2]
    """
    roots, start = np.arange(len(nodes)), len(tree)
    place = np.concatenate([nodes, start + np.arange(len(nodes), len(subtrees))])
    parent = place[np.concatenate([roots, subtrees.parent[len(nodes) :]])]
    tree.parent = np.concatenate([tree.parent, parent])
    tree.branch = np.concatenate([tree.branch, subtrees.branch])
    tree.counts = np.concatenate([tree.counts, subtrees.counts])
    tree.tests = tree.tests.join([tree.tests, subtrees.tests])
    tree.first_child = np.concatenate([tree.first_child, subtrees.first_child + start])
    tree.n_children = np.concatenate([tree.n_children, subtrees.n_children])
    tree.tests.put(nodes, subtrees.tests.at(roots))
    tree.first_child[nodes] = tree.first_child[start + roots]
    tree.n_children[nodes] = tree.n_children[start + roots]
