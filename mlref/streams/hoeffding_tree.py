"""The Hoeffding tree (Domingos and Hulten, 2000, "Mining high-speed data streams", KDD).

For each row of the stream:

1. **Sort** it down the tree to a leaf.
2. **Count** it in that leaf's statistics. What those are is up to each algorithm in `vfdt.py`.
3. **Check** the leaf, if it has had `n_min` rows since its last check and they are not all of one
   class: work out the information gain of every attribute, and apply the bound in `bound.py`.
4. **Split** the leaf if that allows it. Its new leaves start their statistics from nothing.

Leaves learn independently of each other. So rows may go down many at a time, as long as each leaf
gets its own in order and is checked after the same ones. The tree does not depend on the batches.

Our choices: a missing value gains nothing, and follows the branch that was heaviest when the test
was made. A tie goes to the first attribute, and the lowest threshold. A split needs two branches
with 1% of the rows, or 20, which rules out identifiers. With weights a check may come a little
late, since none comes within a row. The paper's dropping of poor attributes is left out.
"""

import math
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field, replace
from typing import TYPE_CHECKING, NamedTuple, Protocol, Self

import numpy as np

from mlref import progress
from mlref.backend import Array
from mlref.data import Examples
from mlref.estimates import TOLERANCE
from mlref.fuzzy.sets import ramp
from mlref.induction.tree import NodeTests, Tree
from mlref.kernels.entries import NOWHERE, Entries
from mlref.streams import narration
from mlref.streams.bound import Check, check

if TYPE_CHECKING:
    from mlref.streams.learner import StreamLearner

REVIEW_CELLS = 2**19  # the memory is reviewed each time that so many cells have arrived
NODE_BYTES = 1000  # what Python spends on a node; statistics cost twice as much again


class HoeffdingTree:
    """A tree that is learning by some `rules`. Its top `told` levels record their checks."""

    def __init__(self, rules: "StreamLearner", first: Examples, told: int) -> None:
        self.rules, self.told = rules, told
        is_nominal = np.array([attribute.labels is not None for attribute in first.X.attributes])
        tallies = rules.new_tallies(np.flatnonzero(is_nominal), np.flatnonzero(~is_nominal))
        self.no_tallies = [tally for tally in tallies if len(tally.columns)]
        self.n_columns = len(is_nominal)
        self.nodes = [Sprout(np.zeros(0), depth=0, statistics=self.no_statistics())]
        self.classes = 1
        self.n_rows = 0
        self.is_full = False
        self.queue: list[Batch] = []

    def no_statistics(self) -> "Statistics":
        """Those of a leaf that has seen no rows."""
        return Statistics(self.no_tallies, due=self.rules.patience(0))

    def add(self, examples: Examples) -> None:
        """Take in more rows. They queue until the next review of memory, or until `catch_up`."""
        examples = examples.labelled()
        rows = examples.X.cells, examples.y, examples.weights
        period = max(REVIEW_CELLS // self.n_columns, 200)
        start = 0
        while start < len(examples.y):
            end = min(start + period - self.n_rows % period, len(examples.y))
            self.queue.append(Batch(*(part[start:end].copy() for part in rows)))
            self.n_rows += end - start
            start = end
            if self.n_rows % period == 0:
                self.catch_up()
                self.review_memory()
                progress.report(f"Learning: {self.n_rows:,} rows")

    def catch_up(self) -> None:
        """Step 1. Sort the queued rows down to their leaves, and further if a leaf splits."""
        if not self.queue:
            return
        rows, self.queue = Batch.join(*self.queue), []
        self.classes = max(self.classes, int(rows.y.max()) + 1)
        pending = [(self.nodes[0], Entries.at_root(rows.cells))]
        while pending:
            node, pieces = pending.pop()
            if node.question is None:
                pieces = self.learn(node, pieces, rows)
            if node.question and len(pieces):
                for branch, below in node.question.divide(pieces, rows.cells):
                    if branch not in node.children and not self.is_full:  # a value that is new here
                        self.add_leaf(node, branch, np.zeros(0))
                    child = node.children.get(branch) or node.children[node.question.usual]
                    pending.append((self.nodes[child], below))

    def learn(self, leaf: "Sprout", pieces: Entries, rows: "Batch") -> Entries:
        """Step 2. Count a leaf's rows, from check to check. Returns those left if it splits."""
        y, weights = rows.y[pieces.row], rows.weights[pieces.row] * pieces.weights
        leaf.counts = widened(leaf.counts, self.classes)
        if (statistics := leaf.statistics) is None:
            leaf.counts += np.bincount(y, weights, self.classes)
            return pieces
        statistics.counts = widened(statistics.counts, self.classes)
        n = statistics.counts.sum() + weights.cumsum()  # what it will have seen after each row
        start = 0
        while start < len(y) and leaf.question is None:
            end = max(int(n.searchsorted(statistics.due - TOLERANCE)), start) + 1
            new = Batch(rows.cells[pieces.row[start:end]], y[start:end], weights[start:end])
            statistics.waiting = Batch.join(*filter(None, [statistics.waiting, new]))
            counts = np.bincount(new.y, new.weights, self.classes)
            statistics.counts += counts
            leaf.counts += counts
            if end <= len(y):  # otherwise the rows ran out before the check was due
                self.check(leaf, statistics, float(n[end - 1]))
            start = end
        return pieces.take(np.arange(start, len(y)))

    def check(self, leaf: "Sprout", statistics: "Statistics", n: float) -> None:
        """Step 3. Score every attribute, and split the leaf if the Hoeffding bound allows it."""
        statistics.tallies, statistics.waiting = statistics.up_to_date(self.classes), None
        statistics.due = n + self.rules.patience(n)
        classes = int(np.count_nonzero(statistics.counts))
        if classes < 2 or leaf.depth >= self.rules.max_depth:
            return
        least = min(0.01 * n, 20)  # the weight that two branches need
        gains, thresholds = np.empty((2, self.n_columns))
        for tally in statistics.tallies:
            gains[tally.columns], thresholds[tally.columns] = tally.best_splits(n, least)
        result = check(gains, n, classes, self.rules.delta, self.rules.tau)
        if leaf.depth < self.told:
            leaf.checks[narration.MOST_CHECKS - 1 :] = [result]  # the first ones, and the last
        if result.splits:
            self.split(leaf, statistics, Question(result.best, float(thresholds[result.best])))

    def split(self, leaf: "Sprout", statistics: "Statistics", crisp: "Question") -> None:
        """Step 4. Turn a leaf into a test. Its children get class counts, to predict from."""
        tally = next(tally for tally in statistics.tallies if crisp.column in tally.columns)
        branches, table = tally.table(crisp)
        heaviest = int(table.sum(axis=1).round(6).argmax())
        leaf.question = self.rules.soften(crisp._replace(usual=int(branches[heaviest])), tally)
        leaf.statistics = None
        _, table = tally.table(leaf.question)
        table[heaviest] += np.maximum(statistics.counts - table.sum(axis=0), 0)  # missing values
        for branch, counts in zip(branches.tolist(), table, strict=True):
            self.add_leaf(leaf, branch, counts)

    def add_leaf(self, parent: "Sprout", branch: int, counts: Array) -> None:
        """Put a new leaf on a branch."""
        parent.children[branch] = len(self.nodes)
        self.nodes.append(Sprout(counts, parent.depth + 1, self.no_statistics()))

    def review_memory(self) -> None:
        """Switch off the least promising leaves until the rest fit, and switch the rest on.

        A leaf that is off drops its statistics, but still counts classes and predicts. It is
        expected to need as much as the average leaf, if it should start afresh.
        """
        leaves = [node for node in self.level_by_level() if node.question is None]
        sizes = {leaf: leaf.statistics.size(self.classes) for leaf in leaves if leaf.statistics}
        usual = max(
            sum(sizes.values()) / max(len(sizes), 1), self.no_statistics().size(self.classes)
        )
        room = self.rules.megabytes * 1e6 - self.bytes_used() + sum(sizes.values())
        for leaf in sorted(leaves, key=Sprout.promise, reverse=True):
            if (size := sizes.get(leaf, usual)) <= room:
                leaf.statistics = leaf.statistics or self.no_statistics()
                room -= size
            else:
                leaf.statistics = None
        self.is_full = not any(leaf.statistics for leaf in leaves)

    def bytes_used(self) -> int:
        """The memory that the nodes take, with their statistics."""
        sizes = (node.statistics.size(self.classes) for node in self.nodes if node.statistics)
        return len(self.nodes) * (NODE_BYTES + 8 * self.classes) + sum(sizes)

    def descend(self, cells: Array) -> Iterator[tuple["Sprout", "Path", Entries]]:
        """Where new rows end: at leaves, or at a test that has no branch for their value."""
        path: Path = ()
        pending = [(self.nodes[0], path, Entries.at_root(cells))] if len(cells) else []
        while pending:
            node, path, pieces = pending.pop()
            if node.question is None:
                yield node, path, pieces
                continue
            for branch, below in node.question.divide(pieces, cells):
                if child := node.children.get(branch):
                    pending.append((self.nodes[child], (*path, (node.question, branch)), below))
                else:
                    yield node, path, below

    def level_by_level(self) -> list["Sprout"]:
        """The nodes, in an order that does not depend on when they were made."""
        order = [self.nodes[0]]
        for node in order:  # it grows as it is walked
            order += [self.nodes[child] for _, child in sorted(node.children.items())]
        return order

    def as_tree(self, classes: int) -> Tree:
        """The nodes as an ordinary tree."""
        nodes = self.level_by_level()
        parent, branch, tests = [NOWHERE], [0], NodeTests.leaves(len(nodes))
        for place, node in enumerate(nodes):
            if node.question:
                tests.column[place], tests.threshold[place] = node.question[:2]
            parent += [place] * len(node.children)
            branch += sorted(node.children)
        counts = np.array([widened(node.counts, classes) for node in nodes])
        tree = Tree.of(np.array(parent), np.array(branch), counts, tests)
        return replace(tree, counts=tree.sum_below(counts * tree.is_leaf[:, None]))


# What the tree is made of


@dataclass(eq=False, slots=True)
class Sprout:
    """A node of a growing tree.

    Attributes:
        counts: The class counts of the rows that its parent saw go this way, and of those since.
        depth: How many tests are above it.
        statistics: `None` once it has split, and while it is switched off to save memory.
        question: Its test; `None` at a leaf.
        children: The place of each branch's node in the list of all nodes.
        checks: The checks that were recorded for a working.
    """

    counts: Array
    depth: int
    statistics: "Statistics | None"
    question: "Question | None" = None
    children: dict[int, int] = field(default_factory=dict)
    checks: list[Check] = field(default_factory=list)

    def promise(self) -> float:
        """The rows that a leaf has got wrong, which is the most that splitting it could gain."""
        return round(float(self.counts.sum() - self.counts.max(initial=0)), 6)


class Question(NamedTuple):
    """A node's test.

    Attributes:
        column: The attribute.
        threshold: Branch 0 takes numbers up to this. It is NaN if each value has a branch.
        usual: The branch that missing values follow.
        width: The width of the ramp around the threshold, if that is soft.
        min_membership: A ramp makes no piece smaller than this.
    """

    column: int
    threshold: float
    usual: int = 0
    width: float = 0.0
    min_membership: float = 0.0

    def divide(self, pieces: Entries, cells: Array) -> Iterator[tuple[int, Entries]]:
        """Each branch that some pieces of rows take, with those pieces in order of arrival."""
        values = cells[:, self.column][pieces.row]
        if math.isnan(self.threshold):
            values = np.where(np.isnan(values), self.usual, values).astype(np.intp)
            order = values.argsort(kind="stable")
            branches, starts = np.unique(values[order], return_index=True)
            for branch, places in zip(branches.tolist(), np.split(order, starts[1:]), strict=True):
                yield branch, pieces.take(places)
        elif not self.width:
            # A missing value fails both comparisons, which sends it down the usual branch.
            is_left = values <= self.threshold if self.usual else ~(values > self.threshold)
            sides = pieces.where(is_left), pieces.where(~is_left)
            yield from ((branch, side) for branch, side in enumerate(sides) if len(side))
        else:
            left = ramp(values, self.threshold, self.width)
            left = np.where(np.isnan(values), self.usual == 0, left)
            # A piece whose smaller part would be too small goes whole to its nearer side.
            is_too_small = np.minimum(left, 1 - left) * pieces.weights < self.min_membership
            on_left = np.where(is_too_small, left >= 0.5, left) * pieces.weights
            for branch, membership in enumerate([on_left, pieces.weights - on_left]):
                if len(side := pieces.weighing(membership).where(membership > 0)):
                    yield branch, side


Path = tuple[tuple[Question, int], ...]
"""The tests on the way to a node, each with the branch taken."""


class Batch(NamedTuple):
    """Rows of a stream, in order of arrival. All have a class and a weight above 0."""

    cells: Array
    y: Array
    weights: Array

    @classmethod
    def join(cls, *parts: "Batch") -> "Batch":
        """A copy of several batches, as one."""
        return cls(*map(np.concatenate, zip(*parts, strict=True)))


class Tally(Protocol):
    """What a leaf remembers about some columns. Adding rows makes a new tally."""

    @property
    def columns(self) -> Array:
        """Their places in the table."""

    def plus(self, rows: Batch, classes: int) -> Self:
        """The tally with more rows. The number of classes may have grown since the last."""

    def best_splits(self, n: float, least: float) -> tuple[Array, Array]:
        """Each column's gain for `n` rows, if it fills two branches of `least`; its threshold."""

    def table(self, question: Question) -> tuple[Array, Array]:
        """The branches of a test, and the class counts of each."""

    def size(self, classes: int) -> int:
        """The bytes that it takes, at most."""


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
    waiting: Batch | None = None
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


def widened(counts: Array, classes: int) -> Array:
    """Class counts, with zeros for any classes that are new."""
    if counts.shape[-1] == classes:
        return counts
    zeros = np.zeros((*counts.shape[:-1], classes - counts.shape[-1]))
    return np.concatenate([counts, zeros], axis=-1)
