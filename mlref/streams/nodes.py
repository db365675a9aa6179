"""The nodes of a tree that is still growing, and how rows pass through them."""

import math
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from typing import NamedTuple

import numpy as np

from mlref.backend import Array
from mlref.fuzzy.sets import ramp
from mlref.old.induction.tree import NOWHERE, NodeTests, Tree
from mlref.streams.bound import Check
from mlref.streams.tally import Rows, Tally, widened

NODE_BYTES = 1000
"""What Python spends on a node, apart from its counts. Statistics cost twice as much again."""


class Pieces(NamedTuple):
    """The rows at a node, in order of arrival, and how much of each is there."""

    row: Array
    membership: Array

    @classmethod
    def whole(cls, rows: int) -> "Pieces":
        """All of every row."""
        return cls(np.arange(rows), np.ones(rows))

    def at(self, places: Array) -> "Pieces":
        """Some of the pieces."""
        return Pieces(self.row[places], self.membership[places])


class Question(NamedTuple):
    """A node's test.

    Attributes:
        column: The attribute.
        threshold: Branch 0 takes numbers up to this. It is NaN if each value has a branch.
        usual: The branch that was heaviest when the test was chosen. Unknown values follow it.
        width: The width of the ramp around the threshold, if that is soft.
        min_membership: A ramp makes no piece smaller than this.
    """

    column: int
    threshold: float
    usual: int
    width: float = 0.0
    min_membership: float = 0.0

    def divide(self, pieces: Pieces, cells: Array) -> Iterator[tuple[int, Pieces]]:
        """Each branch that some of the pieces take, with those pieces."""
        values = cells[:, self.column][pieces.row]
        if math.isnan(self.threshold):
            values = np.where(np.isnan(values), self.usual, values).astype(np.intp)
            order = values.argsort(kind="stable")
            branches, starts = np.unique(values.take(order), return_index=True)
            for value, places in zip(branches.tolist(), np.split(order, starts[1:]), strict=True):
                yield value, pieces.at(places)
            return
        if self.width:
            left = self._soft_left(values, pieces.membership)
            sides = [left, pieces.membership - left]
        else:
            is_left = values <= self.threshold if self.usual else ~(values > self.threshold)
            sides = [is_left, ~is_left]
        for branch, side in enumerate(sides):
            if len(places := side.astype(bool, copy=False).nonzero()[0]):
                membership = side if self.width else pieces.membership
                yield branch, Pieces(pieces.row.take(places), membership.take(places))

    def _soft_left(self, values: Array, membership: Array) -> Array:
        """How much goes left. A piece that would leave a crumb goes whole to its nearer side."""
        left = np.where(np.isnan(values), 1 - self.usual, ramp(values, self.threshold, self.width))
        leaves_a_crumb = np.minimum(left, 1 - left) * membership < self.min_membership
        return np.where(leaves_a_crumb, left >= 0.5, left) * membership


@dataclass(eq=False)
class Statistics:
    """What a leaf has gathered towards its split.

    Attributes:
        tallies: The counts, as they stood at the last check.
        due: The weight of rows at which the next check comes.
        waiting: The rows that have arrived since the last.
        counts: The class counts of all those rows, waiting or not.
    """

    tallies: Sequence[Tally]
    due: float
    waiting: Rows | None = None
    counts: Array = field(default_factory=lambda: np.zeros(0))

    def up_to_date(self, classes: int) -> Sequence[Tally]:
        """The tallies with the waiting rows in them."""
        if self.waiting is None:
            return self.tallies
        return [tally.plus(self.waiting, classes) for tally in self.tallies]

    def size(self, classes: int) -> int:
        """The bytes that it takes."""
        waiting = sum(part.nbytes for part in self.waiting or ())
        tallies = sum(tally.size(classes) for tally in self.tallies)
        return 2 * NODE_BYTES + 8 * classes + waiting + tallies


@dataclass(eq=False, slots=True)
class Sprout:
    """A node of a growing tree.

    Attributes:
        counts: The class counts that it predicts from: the rows that its parent saw go this way,
            and those that have arrived since.
        depth: How many tests are above it.
        statistics: `None` once it has split, and while it is switched off to save memory.
        question: Its test; `None` at a leaf.
        children: The place of each branch's node in the list of all nodes.
        checks: The checks that were recorded for a working.
    """

    counts: Array
    depth: int
    statistics: Statistics | None
    question: Question | None = None
    children: dict[int, int] = field(default_factory=dict)
    checks: list[Check] = field(default_factory=list)


def descend(nodes: Sequence[Sprout], cells: Array) -> Iterator[tuple[int, Pieces]]:
    """Where new rows come to rest: at leaves, or at a test that has no branch for their value."""
    pending = [(0, Pieces.whole(len(cells)))] if len(cells) else []
    while pending:
        number, pieces = pending.pop()
        if (question := nodes[number].question) is None:
            yield number, pieces
            continue
        for branch, below in question.divide(pieces, cells):
            if branch in nodes[number].children:
                pending.append((nodes[number].children[branch], below))
            else:
                yield number, below


def as_tree(nodes: Sequence[Sprout], classes: int) -> tuple[Tree, list[int]]:
    """The nodes as an ordinary tree, and where each of its nodes is in `nodes`."""
    order, parent, branch = [0], [NOWHERE], [0]
    tests = NodeTests.leaves(len(nodes))
    for place, number in enumerate(order):  # it grows as it is walked, level by level
        if question := nodes[number].question:
            tests.column[place], tests.threshold[place] = question.column, question.threshold
        for value, child in sorted(nodes[number].children.items()):
            order.append(child)
            parent.append(place)
            branch.append(value)
    counts = np.array([widened(nodes[number].counts, classes) for number in order])
    tree = Tree.of(np.array(parent), np.array(branch), counts, tests)
    tree.counts = tree.sum_below(counts * tree.is_leaf[:, None])
    return tree, order
