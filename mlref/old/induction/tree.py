"""A decision tree as a few flat arrays, with one place in each for every node.

Nothing here recurses, so a tree of any depth can be walked, copied and pickled. Only branches
that received training rows are stored; the others are the *empty leaves* that C4.5 prints.
"""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from typing import NamedTuple

import numpy as np

from mlref.backend import Array, array_namespace
from mlref.kernels.counting import last_at_most, ranges

LEAF = -1
"""The column that a leaf tests."""

NOWHERE = -1
"""The parent of a root, and the child at the end of an empty branch."""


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
    def leaves(cls, nodes: int) -> "NodeTests":
        """No test at any node."""
        return cls(np.full(nodes, LEAF), np.full(nodes, np.nan), np.full(nodes, None))

    @classmethod
    def join(cls, parts: Sequence["NodeTests"]) -> "NodeTests":
        """The tests of several groups of nodes, in turn."""
        return cls(*map(np.concatenate, zip(*parts, strict=True)))

    def at(self, nodes: Array) -> "NodeTests":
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
        imagined: Rows of each class that are then added, as the m-estimate does.
    """

    parent: Array
    branch: Array
    counts: Array
    tests: NodeTests
    first_child: Array
    n_children: Array
    scale: Array | None = None
    imagined: Array | None = None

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
        """Each node's share of the weight of its family; 1 for a root."""
        weight = self.counts.sum(axis=1)
        family = np.append(self.sum_over_children(weight), np.nan)[self.parent]
        return np.where(self.parent == NOWHERE, 1, weight / np.where(family > 0, family, 1))

    def evidence(self, nodes: Array = ...) -> Array:
        """The counts that nodes predict from."""
        counts = self.counts[nodes] if self.scale is None else self.counts[nodes] * self.scale
        return counts if self.imagined is None else counts + self.imagined

    def children(self, nodes: Array) -> Array:
        """The stored children of some nodes, family by family."""
        return ranges(self.first_child[nodes], self.n_children[nodes])

    def child(self, nodes: Array, branches: Array) -> Array:
        """Where each branch of each inner node leads, or `NOWHERE` if it is empty."""
        return find_child(self.first_child[nodes], self.n_children[nodes], self.branch, branches)

    def levels(self) -> Iterator[Array]:
        """The nodes at each depth, from the roots down."""
        nodes = self.roots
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
        tree = replace(
            self, tests=self.tests.at(np.arange(len(self))), n_children=self.n_children.copy()
        )
        tree.make_leaves(np.flatnonzero(marked))
        return tree.tidied()

    def originals(self, pruned: "Tree") -> Array:
        """For each node of a copy that was only cut back, the node of this tree that it was."""
        original = np.zeros(len(pruned), dtype=int)
        for nodes in list(pruned.levels())[1:]:
            original[nodes] = self.child(original[pruned.parent[nodes]], pruned.branch[nodes])
        return original

    def make_leaves(self, nodes: Array) -> None:
        """Turn some nodes into leaves, in place. What was below them lingers until `tidied`."""
        self.tests.put(nodes, NodeTests.leaves(len(nodes)))
        self.n_children[nodes] = 0

    def graft(self, nodes: Array, subtrees: "Tree") -> None:
        """Give each node the test and the descendants of one root of `subtrees`, in place.

        All nodes of `subtrees` are added at the end; its roots linger there until `tidied`.
        """
        roots, start = np.arange(len(nodes)), len(self)
        place = np.concatenate([nodes, start + np.arange(len(nodes), len(subtrees))])
        parent = place[np.concatenate([roots, subtrees.parent[len(nodes) :]])]
        self.parent = np.concatenate([self.parent, parent])
        self.branch = np.concatenate([self.branch, subtrees.branch])
        self.counts = np.concatenate([self.counts, subtrees.counts])
        self.tests = NodeTests.join([self.tests, subtrees.tests])
        self.first_child = np.concatenate([self.first_child, subtrees.first_child + start])
        self.n_children = np.concatenate([self.n_children, subtrees.n_children])
        self.tests.put(nodes, subtrees.tests.at(roots))
        self.first_child[nodes] = self.first_child[start + roots]
        self.n_children[nodes] = self.n_children[start + roots]

    def root_of_each(self) -> Array:
        """The root above every node."""
        root = np.where(self.parent == NOWHERE, np.arange(len(self)), self.parent)
        while (self.parent[root] != NOWHERE).any():
            root = root[root]  # each round doubles the distance climbed
        return root

    def separated(self) -> list["Tree"]:
        """Each of several tidy trees on its own."""
        root = self.root_of_each()
        order = np.argsort(root, kind="stable")
        return [self._of_only(nodes) for nodes in np.split(order, np.bincount(root).cumsum()[:-1])]

    def tidied(self) -> "Tree":
        """A copy that holds only the nodes that can be reached, numbered level by level."""
        return self._of_only(np.concatenate(list(self.levels())))

    def _of_only(self, kept: Array) -> "Tree":
        number = np.full(len(self) + 1, NOWHERE)  # the spare last place is NOWHERE's own
        number[kept] = np.arange(len(kept))
        parent = number[self.parent[kept]]
        tree = Tree.of(parent, self.branch[kept], self.counts[kept], self.tests.at(kept))
        return replace(tree, scale=self.scale, imagined=self.imagined)


def find_child(first: Array, siblings: Array, branch_of: Array, wanted: Array) -> Array:
    """Look up the child on each `wanted` branch, among `siblings` that start at `first`."""
    xp = array_namespace(first)
    child = first + xp.minimum(wanted, siblings - 1)  # right unless an earlier branch is empty
    missed = xp.flatnonzero(branch_of.take(child) != wanted)
    if len(missed):
        found = last_at_most(branch_of, first[missed], child[missed], wanted[missed])
        child[missed] = xp.where(branch_of.take(found) == wanted[missed], found, NOWHERE)
    return child
