"""The growth loop: count, choose, divide, for a whole level of the tree at a time.

The lecture's recursion finishes one child before it starts the next. No node's test depends on
its cousins, so the order does not matter, and doing a level at once lets each step be a few large
array operations instead of thousands of small ones.
"""

from collections.abc import Callable
from typing import NamedTuple

import numpy as np

from mlref.backend import Array
from mlref.old.induction.entries import Entries
from mlref.old.induction.training import TrainingSet
from mlref.old.induction.tree import LEAF, NOWHERE, NodeTests, Tree


class Level(NamedTuple):
    """The nodes at one depth, numbered from 0.

    Attributes:
        depth: 0 at the roots.
        start: How many nodes the tree has above this level.
        parent: Each node's parent, by its number in the whole tree.
        branch: The parent's branch that leads to each node.
        counts: The weight of each class at each node.
        root: Which tree each node belongs to.
    """

    depth: int
    start: int
    parent: Array
    branch: Array
    counts: Array
    root: Array

    def below(self, parent: Array, branch: Array, counts: Array) -> "Level":
        """The next level, given each node's parent by its number in this one."""
        start = self.start + len(self.parent)
        return Level(self.depth + 1, start, self.start + parent, branch, counts, self.root[parent])


Chooser = Callable[[Level, Entries], NodeTests]


def grow(data: TrainingSet, entries: Entries, choose: Chooser, roots: int = 1) -> Tree:
    """Grow until no node of a level gets a test."""
    level = root_level(data, entries, roots)
    grown = []
    while True:
        tests = choose(level, entries)
        grown.append((level, tests))
        if (tests.column == LEAF).all():
            return assemble(grown)

        # Send every row down to the next level.
        parent, branch, entries = data.divide(entries, tests)
        counts = data.class_counts(entries, len(parent))
        level = level.below(parent, branch, counts)


def root_level(data: TrainingSet, entries: Entries, roots: int) -> Level:
    """The top level of some trees."""
    parent, branch = np.full(roots, NOWHERE), np.zeros(roots, dtype=int)
    return Level(0, 0, parent, branch, data.class_counts(entries, roots), np.arange(roots))


def assemble(grown: list[tuple[Level, NodeTests]]) -> Tree:
    """The tree of some levels and their tests."""
    levels, tests = zip(*grown, strict=True)
    fields = zip(*((level.parent, level.branch, level.counts) for level in levels), strict=True)
    parent, branch, counts = map(np.concatenate, fields)
    return Tree.of(parent, branch, counts, NodeTests.join(tests))


class Copy:
    """A chooser that repeats a tree's tests, so that other rows can be grown down the same tree.

    Args:
        tree: The original.
        tops: The node of it that each new root stands for.
    """

    def __init__(self, tree: Tree, tops: Array) -> None:
        self._tree, self._levels = tree, [tops]

    def tests(self, level: Level, entries: Entries) -> NodeTests:
        """The tests of the nodes that this level copies."""
        if level.depth:
            above = self._levels[-1][level.parent - (level.start - len(self._levels[-1]))]
            self._levels.append(self._tree.child(above, level.branch))
        tests = self._tree.tests.at(self._levels[-1])
        tests.column[self._levels[-1] == NOWHERE] = LEAF
        return tests

    @property
    def originals(self) -> Array:
        """The original of each new node: `NOWHERE` where the original's branch was empty."""
        return np.concatenate(self._levels)
