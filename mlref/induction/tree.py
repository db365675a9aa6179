"""A decision tree as a few flat arrays, with one place in each for every node.

Nothing here recurses, so a tree of any depth can be walked, copied and pickled. Only branches
that received training rows are stored; the others are the *empty leaves* that C4.5 prints.
"""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from types import EllipsisType
from typing import NamedTuple

import numpy as np

from mlref.backend import Array
from mlref.kernels.counting import ranges
from mlref.kernels.entries import LEAF, NOWHERE
from mlref.kernels.routing import find_child


class NodeTests(NamedTuple):
    """The question that each of some nodes asks about a row.

    Attributes:
        column: The attribute tested, or `LEAF`.
        threshold: For a numeric attribute, branch 0 takes values up to this. Otherwise NaN.
        subsets: For a two-way test of a nominal attribute, the value numbers of each branch.
            Otherwise `None`, and a nominal attribute has a branch for every value.
    """

    column: Array
    threshold: Array
    subsets: Array

    @classmethod
    def of(cls, column: Array) -> "NodeTests":
        """Tests of these attributes, with no thresholds or subsets yet."""
        return cls(column, np.full(len(column), np.nan), np.full(len(column), None))

    @classmethod
    def leaves(cls, nodes: int) -> "NodeTests":
        """No test at any node."""
        return cls.of(np.full(nodes, LEAF))

    @classmethod
    def join(cls, parts: Sequence["NodeTests"]) -> "NodeTests":
        """The tests of several groups of nodes, in turn."""
        return cls(*map(np.concatenate, zip(*parts, strict=True)))

    def at(self, nodes: Array | int) -> "NodeTests":
        """A copy of the tests of some nodes."""
        return NodeTests(*(field[nodes] for field in self))

    def put(self, nodes: Array, tests: "NodeTests") -> None:
        """Replace the tests of some nodes."""
        for field, values in zip(self, tests, strict=True):
            field[nodes] = values


@dataclass(eq=False)
class Tree:
    """One tree, or several side by side. Roots come first, and siblings are neighbours.

    Attributes:
        parent: The node above, or `NOWHERE`.
        branch: Which branch of its parent's test leads to the node. It rises among siblings.
        counts: The training weight of each class, shape `(nodes, classes)`.
        tests: What each node asks.
        first_child: Where the node's children start.
        n_children: How many children are stored.
        scale: What each class's count is multiplied by before a node predicts, if not 1.
        pseudo_counts: What is then added to each class's count, as the m-estimate does.
    """

    parent: Array
    branch: Array
    counts: Array
    tests: NodeTests
    first_child: Array
    n_children: Array
    scale: Array | None = None
    pseudo_counts: Array | None = None

    @classmethod
    def of(cls, parent: Array, branch: Array, counts: Array, tests: NodeTests) -> "Tree":
        """The tree of nodes that are listed level by level, so that `parent` never falls."""
        bounds = np.searchsorted(parent, np.arange(len(parent) + 1))
        return cls(parent, branch, counts, tests, bounds[:-1].copy(), np.diff(bounds))

    def __len__(self) -> int:
        return len(self.parent)

    @property
    def is_leaf(self) -> Array:
        """Which nodes test nothing."""
        return self.tests.column == LEAF

    @property
    def roots(self) -> Array:
        """The nodes that have no parent."""
        return np.flatnonzero(self.parent == NOWHERE)

    @property
    def shares(self) -> Array:
        """Each node's share of the weight of itself and its siblings; 1 for a root."""
        weight = self.counts.sum(axis=1)
        family = self.sum_over_children(weight)[self.parent]
        return np.where(self.parent == NOWHERE, 1, weight / np.where(family > 0, family, 1))

    def evidence(self, nodes: Array | int | EllipsisType = ...) -> Array:
        """The counts that nodes predict from."""
        counts = self.counts[nodes] if self.scale is None else self.counts[nodes] * self.scale
        return counts if self.pseudo_counts is None else counts + self.pseudo_counts

    def children(self, nodes: Array) -> Array:
        """The stored children of some nodes, family by family."""
        return ranges(self.first_child[nodes], self.n_children[nodes])

    def child(self, nodes: Array, branches: Array) -> Array:
        """Where each branch of each inner node leads, or `NOWHERE` if it is empty."""
        return find_child(self.first_child[nodes], self.n_children[nodes], self.branch, branches)

    def levels(self, tops: Array | None = None) -> Iterator[Array]:
        """The nodes at each depth, from the roots down, or from some other nodes."""
        nodes = self.roots if tops is None else tops
        while len(nodes):
            yield nodes
            nodes = self.children(nodes)

    def sum_over_children(self, values: Array) -> Array:
        """For every node, the total of `values` over its children."""
        return np.bincount(self.parent + 1, values, minlength=len(self) + 1)[1:]

    def sum_below(self, values: Array, combine: np.ufunc = np.add) -> Array:
        """For every node, `values` combined over the node and all that is below it."""
        totals = np.array(values, dtype=float)
        for nodes in reversed(list(self.levels())[1:]):
            combine.at(totals, self.parent[nodes], totals[nodes])
        return totals

    def sum_over_leaves(self, values: Array) -> Array:
        """For every node, the total of `values` over the leaves below it."""
        return self.sum_below(np.where(self.is_leaf, values, 0.0))

    def cut(self, marked: Array) -> "Tree":
        """A copy in which the marked nodes are leaves."""
        tests = self.tests.at(np.arange(len(self)))
        tests.put(marked, NodeTests.leaves(1))
        return replace(self, tests=tests, n_children=self.n_children * ~marked).tidied()

    def tidied(self) -> "Tree":
        """A copy that holds only the nodes that can be reached, numbered level by level."""
        return self.only(np.concatenate(list(self.levels())))

    def only(self, kept: Array) -> "Tree":
        """A tree of some of the nodes, which are listed level by level."""
        new_number = np.empty(len(self), dtype=int)
        new_number[kept] = np.arange(len(kept))
        parent = np.where(self.parent[kept] == NOWHERE, NOWHERE, new_number[self.parent[kept]])
        tree = Tree.of(parent, self.branch[kept], self.counts[kept], self.tests.at(kept))
        return replace(tree, scale=self.scale, pseudo_counts=self.pseudo_counts)
