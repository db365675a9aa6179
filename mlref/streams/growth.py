"""The loop that every Hoeffding tree shares: sort a row to its leaf, count it, and check.

Leaves learn independently of each other. So it makes no difference whether rows go down one at a
time or a block at a time, as long as each leaf gets its own rows in order and is checked after
the same ones. That is why the tree does not depend on how the stream is cut into batches.
"""

from collections.abc import Sequence
from typing import Protocol

import numpy as np

from mlref import progress
from mlref.backend import Array
from mlref.criteria import TOLERANCE
from mlref.data import Attribute
from mlref.kernels.blocks import keep_freed_memory
from mlref.kernels.counting import count
from mlref.streams.bound import check
from mlref.streams.memory import leaves_that_fit
from mlref.streams.nodes import Pieces, Question, Sprout, Statistics
from mlref.streams.tally import Rows, Tally, widened
from mlref.streams.value_counts import ValueCounts

BLOCK_CELLS = 2**19
"""Rows go down in blocks of this many cells, and the memory is reviewed after each."""

LEAST_SHARE, LEAST_ROWS = 0.01, 20
"""A split needs two branches with this share of the rows, or this many."""

MOST_CHECKS = 40
"""A working records this many of a leaf's checks: its first ones, and its last."""


class Rules(Protocol):
    """What each algorithm supplies. See `VFDT`."""

    delta: float
    tau: float
    max_depth: int
    megabytes: float

    def tally_numbers(self, columns: Array) -> Tally: ...
    def patience(self, n: float) -> float: ...
    def soften(self, question: Question, tally: Tally, j: int) -> tuple[Question, Array | None]: ...


class Growth:
    """A tree that is learning from a stream.

    Args:
        rules: The algorithm.
        attributes: The columns. Only their kinds matter.
        told: The checks of this many levels are recorded.
    """

    def __init__(self, rules: Rules, attributes: Sequence[Attribute], told: int = 0) -> None:
        self.rules, self.told, self.n_columns = rules, told, len(attributes)
        keep_freed_memory()
        is_nominal = np.array([attribute.labels is not None for attribute in attributes])
        nominal, numeric = np.flatnonzero(is_nominal), np.flatnonzero(~is_nominal)
        tallies = [ValueCounts(nominal), rules.tally_numbers(numeric)]
        self.empty = [tally for tally in tallies if len(tally.columns)]
        self.nodes = [Sprout(np.zeros(0), 0, self._statistics())]
        self.classes, self.rows, self.is_full = 1, 0, False
        self._block_rows = max(BLOCK_CELLS // self.n_columns, 200)
        self._queue: list[Rows] = []

    def add(self, rows: Rows) -> None:
        """Take in the next rows. They go down when they complete a block, or at `catch_up`."""
        while len(rows.y) >= (room := self._block_rows - self.rows % self._block_rows):
            self._queue.append(rows.part(slice(room)))
            self.rows, rows = self.rows + room, rows.part(slice(room, None))
            self.catch_up()
            self._review_memory()
            progress.report(f"Learning: {self.rows:,} rows")
        if len(rows.y):
            self._queue.append(Rows.join(rows))  # a copy, since the caller may reuse its arrays
            self.rows += len(rows.y)

    def catch_up(self) -> None:
        """Send the queued rows down the tree."""
        queue, self._queue = self._queue, []
        if not queue:
            return
        rows = Rows.join(*queue) if len(queue) > 1 else queue[0]
        rows = rows._replace(cells=np.ascontiguousarray(rows.cells))
        self.classes = max(self.classes, int(rows.y.max()) + 1)
        pending = [(self.nodes[0], Pieces.whole(len(rows.y)))]
        while pending:
            node, pieces = pending.pop()
            if node.question is None:
                pieces = self._learn(node, pieces, rows)
            if node.question and len(pieces.row):
                for branch, below in node.question.divide(pieces, rows.cells):
                    pending.append((self._child(node, branch), below))

    def _learn(self, leaf: Sprout, pieces: Pieces, rows: Rows) -> Pieces:
        """Give a leaf its rows, from check to check. Returns those left over if it splits."""
        y, weights = rows.y.take(pieces.row), rows.weights.take(pieces.row) * pieces.membership
        leaf.counts = widened(leaf.counts, self.classes)
        if (statistics := leaf.statistics) is None:
            leaf.counts += count([y], [self.classes], weights)
            return pieces
        statistics.counts = widened(statistics.counts, self.classes)
        n, start = statistics.counts.sum() + weights.cumsum(), 0
        while start < len(y) and leaf.question is None:
            end = max(int(n.searchsorted(statistics.due - TOLERANCE)), start) + 1
            cells = rows.cells.take(pieces.row[start:end], axis=0)
            new = Rows(cells, y[start:end].copy(), weights[start:end].copy())
            statistics.waiting = Rows.join(statistics.waiting, new) if statistics.waiting else new
            counts = count([new.y], [self.classes], new.weights)
            statistics.counts += counts
            leaf.counts += counts
            if end <= len(y):
                self._check(leaf, statistics, float(n[end - 1]))
            start = end
        return pieces.at(slice(start, None))

    def _check(self, leaf: Sprout, statistics: Statistics, n: float) -> None:
        """Score every attribute, and split the leaf if the Hoeffding bound allows it."""
        statistics.tallies, statistics.waiting = statistics.up_to_date(self.classes), None
        statistics.due = n + self.rules.patience(n)
        classes = int(np.count_nonzero(statistics.counts))
        if classes < 2 or leaf.depth >= self.rules.max_depth:
            return
        least = min(LEAST_SHARE * n, LEAST_ROWS)
        gains, thresholds = np.empty((2, self.n_columns))
        for tally in statistics.tallies:
            gains[tally.columns], thresholds[tally.columns] = tally.best_splits(n, least)
        result = check(gains, n, classes, self.rules.delta, self.rules.tau)
        if leaf.depth < self.told:
            leaf.checks[MOST_CHECKS - 1 :] = [result]
        if result.splits:
            self._split(leaf, statistics, result.best, float(thresholds[result.best]))

    def _split(self, leaf: Sprout, statistics: Statistics, column: int, threshold: float) -> None:
        """Turn a leaf into a test. Its children start with class counts, but no statistics."""
        tally = next(tally for tally in statistics.tallies if column in tally.columns)
        j = int(tally.columns.searchsorted(column))
        branches, table = tally.table(j, threshold)
        heaviest = int(table.sum(axis=1).round(6).argmax())
        question = Question(column, threshold, usual=int(branches[heaviest]))
        leaf.question, soft_table = self.rules.soften(question, tally, j)
        table = np.array(table if soft_table is None else soft_table)
        table[heaviest] += np.maximum(statistics.counts - table.sum(axis=0), 0)  # the unknowns
        leaf.statistics = None
        for branch, counts in zip(branches.tolist(), table, strict=True):
            self._add_leaf(leaf, branch, counts)

    def _child(self, node: Sprout, branch: int) -> Sprout:
        """The node on a branch. A value that is new here gets a leaf, while there is room."""
        assert node.question
        if branch not in node.children and not self.is_full:
            self._add_leaf(node, branch, np.zeros(0))
        return self.nodes[node.children.get(branch) or node.children[node.question.usual]]

    def _add_leaf(self, parent: Sprout, branch: int, counts: Array) -> None:
        parent.children[branch] = len(self.nodes)
        self.nodes.append(Sprout(counts, parent.depth + 1, self._statistics()))

    def _statistics(self) -> Statistics:
        return Statistics(self.empty, due=self.rules.patience(0))

    def _review_memory(self) -> None:
        """Switch off the leaves that there is no room for, and switch the others on."""
        cap = self.rules.megabytes * 1e6
        kept = leaves_that_fit(self.nodes, self.classes, cap, self._statistics())
        for node in self.nodes:
            node.statistics = (node.statistics or self._statistics()) if node in kept else None
        self.is_full = not kept
