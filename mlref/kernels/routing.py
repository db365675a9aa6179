"""Putting rows to the tests of their nodes, and finding the children that they go to."""

from functools import cached_property
from typing import TYPE_CHECKING, NamedTuple

import numpy as np

from mlref.backend import Array, array_namespace, to_device
from mlref.kernels.counting import last_at_most, renumber
from mlref.kernels.entries import LEAF, NOWHERE, Entries

if TYPE_CHECKING:
    from mlref.induction.tree import NodeTests, Tree

_MAX_VALUES = 2**31


class Answers(NamedTuple):
    """The entries whose value is `known`, the `branch` that each takes, and any others."""

    known: Entries
    branch: Array
    missing: Entries | None


class Questions:
    """The tests of some nodes, ready to be put to rows.

    A number takes branch 0 up to and including the threshold, and branch 1 above it. A nominal
    value takes its own branch, or that of its subset. A value in no subset counts as missing.

    Examples:
        >>> from mlref.induction.tree import NodeTests
        >>> humidity = Questions(NodeTests(np.array([0]), np.array([75.0]), np.array([None])))
        >>> cells = np.array([[75], [80], [np.nan]])
        >>> known, branch, missing = humidity.put(Entries.at_root(cells), cells)
        >>> print(known.row, branch * 1, missing.row)
        [0 1] [0 1] [2]
    """

    def __init__(self, tests: "NodeTests") -> None:
        self.column, self.threshold = to_device(tests.column), to_device(tests.threshold)
        self.is_test = self.column != LEAF
        self.any_nominal = np.isnan(tests.threshold[tests.column != LEAF]).any()
        self._subset_keys = None
        two_way = tests.subsets.astype(bool)
        if two_way.any():  # one sorted list of (node, value, branch), each packed into an integer
            keys = [
                (node * _MAX_VALUES + value) * 2 + branch
                for node in np.flatnonzero(two_way).tolist()
                for branch, values in enumerate(tests.subsets[node])
                for value in values
            ]
            self._subset_keys = to_device(np.sort([*keys, np.iinfo(np.int64).max]))
            self._two_way = to_device(two_way)

    def values(self, entries: Entries, cells: Array) -> Array:
        """What each entry's row holds in the attribute that its node tests."""
        return cells.ravel().take(entries.row * cells.shape[1] + self.column.take(entries.node))

    def put(self, entries: Entries, cells: Array) -> Answers:
        """Each entry's answer to the test at its node. No entry may be at a leaf."""
        xp = array_namespace(cells)
        value, threshold = self.values(entries, cells), self.threshold.take(entries.node)
        branch, missing = value > threshold, xp.isnan(value)
        if self.any_nominal:  # the branch is the value's own number; fmax passes over NaN
            branch = xp.fmax(value * xp.isnan(threshold), branch).astype(np.intp)
        if self._subset_keys is not None:
            wanted = entries.node * np.int64(_MAX_VALUES) + branch
            two_way = self._two_way.take(entries.node)
            key = self._subset_keys.take(xp.searchsorted(self._subset_keys, wanted * 2))
            branch = xp.where(two_way, key & 1, branch)
            missing |= two_way & (key >> 1 != wanted)
        if not xp.count_nonzero(missing):
            return Answers(entries, branch, None)
        (known,) = (~missing).nonzero()
        return Answers(entries.take(known), branch.take(known), entries.where(missing))


class Children(NamedTuple):
    """The children of some nodes, family by family.

    Attributes:
        parent: Each child's parent.
        branch: The parent's branch that leads to it.
    """

    parent: Array
    branch: Array

    def shared_out(self, entries: Entries, share: Array, n_parents: int) -> Entries:
        """Each entry at all the children of its node, with each child's `share` of its weight."""
        n = array_namespace(share).bincount(self.parent, minlength=n_parents)
        return entries.shared_out(n.cumsum() - n, n, share)


def make_children(entries: Entries, branch: Array, n_parents: int) -> tuple[Children, Entries]:
    """A child for each branch that some entry takes, and the entries at those children.

    Examples:
        >>> children, moved = make_children(Entries.at_root(np.zeros(3)), np.array([2, 0, 2]), 1)
        >>> print(children.parent, children.branch, moved.node)
        [0 0] [0 2] [1 0 1]
    """
    width = 2 if branch.dtype == bool or not len(entries) else int(branch.max()) + 1
    taken, child = renumber(entries.node * np.int64(width) + branch, n_parents * width)
    return Children(taken // width, taken % width), entries.moved(child)


class Paths:
    """The ways through a finished tree, on the backend."""

    def __init__(self, tree: "Tree") -> None:
        self._tree, self.is_leaf = tree, to_device(tree.is_leaf)
        self._families = to_device(tree.first_child), to_device(tree.n_children)

    @cached_property
    def _keys(self) -> tuple[Array, Array]:
        """A rising number for each node, made of its family and its branch; and its branch 0's."""
        parent, branch, first = self._tree.parent, self._tree.branch, self._tree.first_child
        is_eldest = np.append(first, -1)[parent] == np.arange(len(parent))
        is_eldest[1:] |= (parent[1:] != parent[:-1]) | (branch[1:] <= branch[:-1])
        family = is_eldest.cumsum(dtype=np.int64) * _MAX_VALUES
        return to_device(np.append(family + branch, -1)), to_device(np.append(family, 0)[first])

    def follow(self, entries: Entries, branch: Array) -> tuple[Entries, Entries | None]:
        """The entries at the ends of their branches, and any whose branch is empty, unmoved."""
        child = self._families[0].take(entries.node) + branch  # right unless a branch is empty
        if branch.dtype == bool:  # only thresholds were tested, and they fill both branches
            return entries.moved(child), None
        xp, (key, key_of_first) = array_namespace(child), self._keys
        wanted = key_of_first.take(entries.node) + branch
        (missed,) = (key.take(xp.minimum(child, len(key) - 1)) != wanted).nonzero()
        if not len(missed):
            return entries.moved(child), None
        child[missed] = xp.searchsorted(key[:-1], wanted.take(missed))
        is_stuck = key.take(child) != wanted
        stuck = entries.where(is_stuck)
        return entries.moved(child).where(~is_stuck) if len(stuck) else entries.moved(child), stuck

    def shared_out(self, entries: Entries, share: Array) -> Entries:
        """Each entry at all the children of its node, with each child's `share` of its weight."""
        return entries.shared_out(*self._families, share)


def find_child(first: Array, siblings: Array, branch_of: Array, wanted: Array) -> Array:
    """The child on each `wanted` branch, among `siblings` that start at `first`, or `NOWHERE`."""
    xp = array_namespace(first)
    child = first + xp.minimum(wanted, siblings - 1)  # right unless an earlier branch is empty
    missed = xp.flatnonzero(branch_of.take(child) != wanted)
    if len(missed):
        found = last_at_most(branch_of, first[missed], child[missed], wanted[missed])
        child[missed] = xp.where(branch_of.take(found) == wanted[missed], found, NOWHERE)
    return child
