"""The best cut of numeric columns at every node of a batch, by sorting.

By hand, one sorts a node's rows by value, moves them one at a time from the right of the cut to
the left, and works out the impurity of both sides at each step. This is that sweep, done for all
nodes and several columns at once. Three things make it fast.

1. Moving a row changes the count of one class only, and so one term of the impurity (see
   `criteria.Impurity`). The sweep adds up those changes, so its cost does not depend on the
   number of classes.
2. With no weights and no gaps, the third row of a class changes its term by the same amount in
   every column. The changes are then worked out once, and each column only reorders them.
3. Running sums are kept in integers, as multiples of a tiny fraction of the node's weight. That
   is ten times faster than in floats, and exact, so the order of adding cannot matter.
"""

from typing import NamedTuple

import numpy as np

from mlref.backend import Array, array_namespace, to_device
from mlref.estimates import TOLERANCE
from mlref.kernels.counting import Segments, renumber, sort_with_order
from mlref.old.induction.batch import Batch, BestCuts, CutWatcher
from mlref.old.induction.ranks import GAP
from mlref.old.induction.rules import Rules
from mlref.old.induction.training import TrainingSet

_ONE = 2.0**56
"""The integer that stands for 1. Sums of terms stay far below 2**63."""


class _Moves(NamedTuple):
    """What follows from the weights alone. Each array has a row for each column, or one for all.

    Attributes:
        left: In order of value, the weight up to and including each entry.
        right: The weight after it.
        fills_both: Whether both are enough for a cut.
        weight: In order of class, each entry's weight.
        gained: How much moving the entry changes its class's term on the left.
        lost: The same on the right.
        known: The class counts of each node, shape `(classes, columns, nodes)`.
    """

    left: Array
    right: Array
    fills_both: Array
    weight: Array
    gained: Array
    lost: Array
    known: Array


class Sweep:
    """Sweeps the numeric columns of one batch."""

    def __init__(self, data: TrainingSet, batch: Batch, rules: Rules) -> None:
        self.data, self.batch, self.rules = data, batch, rules
        self.xp = xp = array_namespace(batch.weight)
        nodes, entries = len(batch.nodes), batch.entries
        self._shared: _Moves | None = None

        # Each node's weights are scaled by a power of two, which rounds nothing, to total about 1.
        self.size, exponent = xp.frexp(batch.weight)
        self.unit = xp.ldexp(1 / _ONE, exponent)  # the weight that the integer 1 stands for
        self.weight = (entries.weights / batch.by_node.spread(self.unit)).astype(np.int64)

        # Sorted by class and node, the entries fall into the same stretches in every column.
        groups, group = renumber(batch.classes * nodes + entries.node, data.n_classes * nodes)
        self.by_group = Segments(xp.bincount(group))
        self.group_class, self.group_node = groups // nodes, groups % nodes
        self.classes = batch.classes.astype(np.int32)

    def best_cuts(self, columns: Array, watch: CutWatcher | None) -> BestCuts:
        """Sweep some columns. Place `i` is the cut after the `i`-th entry in order of value."""
        xp, by_node = self.xp, self.batch.by_node
        row_start = xp.arange(len(columns))[:, None] * len(self.weight)

        # Two orders of the entries: by node and value, and by class, node and value.
        rank, entry = self._sort_by_value(columns)
        by_class = sort_with_order(self.classes.take(entry), self.data.n_classes)[1]
        by_class += row_start

        if self.data.has_gaps[columns].any():  # an unknown value is on neither side
            moves = self._moves(self.weight.take(entry) * (rank != GAP), by_class)
        elif self.batch.entries.weight is not None:
            moves = self._moves(self.weight.take(entry), by_class)
        else:
            moves = self._shared or self._moves(self.weight[None], by_class[0])
            self._shared = moves

        terms = xp.empty(rank.shape, dtype=np.int64)
        terms.ravel()[by_class] = moves.gained
        remaining = self.rules.impurity.total(moves.left, _floats(by_node.running_sum(terms)))
        terms.ravel()[by_class] = moves.lost
        remaining += self.rules.impurity.total(moves.right, _floats(by_node.remaining_sum(terms)))

        admissible = self._separable(columns, rank) & moves.fills_both
        remaining = xp.where(admissible, remaining, np.inf)
        best = by_node.first_lowest(remaining, self.rules.tolerance * self.size)
        if watch:
            watch(columns, self.batch.entries.node, rank, remaining / by_node.spread(self.size))

        goes_left = by_class <= self.by_group.spread(best.take(self.group_node, axis=1))
        below = self._class_counts(moves.weight * goes_left)
        low, high = rank.take(best), rank.take(xp.minimum(best + 1, rank.size - 1))
        return BestCuts(below, moves.known - below, by_node.sum(admissible), low, high)

    def _sort_by_value(self, columns: Array) -> tuple[Array, Array]:
        """Each column's ranks, rising within each node, and the entries that they belong to."""
        bits = int(self.data.ranks.n_values[columns].max()).bit_length()
        limit = len(self.batch.nodes) << bits
        node = self.batch.entries.node.astype(np.int32 if limit < 2**31 else np.int64, copy=False)
        keys, entry = sort_with_order(self.batch.codes(self.data, columns) | node << bits, limit)
        keys &= 2**bits - 1
        return keys, entry

    def _moves(self, weight: Array, by_class: Array) -> _Moves:
        """Everything that follows from the entries' weights, which come in order of value."""
        xp, by_node, by_group = self.xp, self.batch.by_node, self.by_group
        left, right = _floats(by_node.running_sum(weight)), _floats(by_node.remaining_sum(weight))
        weight = xp.atleast_2d(weight.take(by_class))
        known = self._class_counts(weight)

        least = (self.rules.least_side(known.T).T - TOLERANCE) / self.unit
        fills_both = xp.minimum(left, right) >= by_node.spread(xp.maximum(least, 1) / _ONE)

        def term(count: Array) -> Array:
            return (self.rules.impurity.term(_floats(count)) * _ONE).astype(np.int64)

        gained = by_group.steps(term(by_group.running_sum(weight)))
        lost = by_group.steps(term(by_group.remaining_sum(weight)), term(by_group.sum(weight)))
        return _Moves(left, right, fills_both, weight, gained, xp.negative(lost, out=lost), known)

    def _class_counts(self, weight: Array) -> Array:
        """Total some weights that are in order of class, to shape `(classes, columns, nodes)`."""
        counts = self.xp.zeros((self.data.n_classes, len(weight), len(self.unit)))
        counts[self.group_class, :, self.group_node] = self.by_group.sum(weight).T
        return counts * self.unit

    def _separable(self, columns: Array, rank: Array) -> Array:
        """Whether each entry's value is far enough below the next for a cut between them."""
        separable = self.xp.zeros(rank.shape, dtype=bool)
        if self.rules.min_gap:
            value = self.data.ranks.value(to_device(columns)[:, None], rank)
            separable[:, :-1] = value[:, :-1] + self.rules.min_gap < value[:, 1:]
        else:
            separable[:, :-1] = rank[:, :-1] < rank[:, 1:]
        return separable


def _floats(integers: Array) -> Array:
    floats = integers.astype(float)
    floats *= 1 / _ONE
    return floats
