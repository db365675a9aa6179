r"""RISE (Domingos, 1996, "Unifying instance-based and rule-based induction").

A training row is a rule that covers only itself. So start with a rule for each row, classify by
the *nearest* rule, and make the rules more general for as long as that does no harm:

1. For each rule, find the nearest row of its class that it does not cover.
2. *Generalise* the rule just enough to cover that row.
3. Keep the change unless the whole set of rules then gets fewer training rows right. No rule may
   answer for the row that it came from.
4. Repeat until a round brings no gain.

The distance from a rule to a row is $\sum_j \delta_j^2$ over its conditions. For a number,
$\delta$ is the way to the rule's interval, as a share of the column's range, or 0 if the number is
missing. For a label, it is the value difference with $q = 1$. The nearest rule *wins* the row. Of
rules that are equally near, the one with the highest Laplace accuracy on the rows that it won does.

Our choices: the paper lets a rule answer for its own row once it has been generalised. Every row is
then soon right, and step 3 stops little, so we never do. A rule covers the rows at distance 0.
While learning, a tie goes by the accuracy on the rows covered, since the wins are not yet known.
Any further tie goes to the earlier rule. The method has no probabilities: ours give the winner's
accuracy to its class, and share the rest among all.
"""

from collections.abc import Iterator
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from mlref import progress
from mlref.backend import Array
from mlref.data import Examples
from mlref.distances import FARTHEST, Memory
from mlref.errors import InputError
from mlref.estimates import TOLERANCE, laplace
from mlref.estimator import Classifier
from mlref.kernels.blocks import portions
from mlref.kernels.contests import Contest, sums_of_squares
from mlref.neighbors.vdm import places, profiles_of, value_difference
from mlref.rules import rise_narration as narration
from mlref.working import Listing, Step, Trace, Working

MAX_ROWS = 4000
MAX_WORK = 5 * 10**8
"""The most rows² × columns, which is what one round takes."""

NO_ROW = -1

ANYTHING = [-np.inf, np.inf]
"""No condition. In arrays, a rule is a *box*: a low end and a high end for each column."""


class Range(NamedTuple):
    """That a number is from `low` to `high`. For a label, both are its place among the profiles."""

    column: int
    low: float
    high: float


class Exemplar(NamedTuple):
    """A rule, with the weight of the training rows that it `won`, and of those it got `right`."""

    conditions: tuple[Range, ...]
    label: int
    won: float = 0.0
    right: float = 0.0


class Round(NamedTuple):
    """What became of each rule that was tried: before, after, and the change in rows right."""

    trials: list[tuple[Exemplar, Exemplar, float]]
    right: float


def remoteness(distance: Array, accuracy: Array | float) -> Array:
    """The rule with least of this wins. The accuracy counts for so little that it only breaks ties.

    Examples:
        >>> print(remoteness(np.array([0.2, 0.1, 0.1]), np.array([0.9, 0.5, 0.6])).argmin())
        2
    """
    return distance - 1e-10 * accuracy


@dataclass(eq=False, repr=False, kw_only=True)
class RISE(Classifier):
    """Rules that grow out of single rows. The nearest rule gives the answer.

    Examples:
        >>> model = RISE().fit({"x": [1, 2, 3, 7, 9]}, list("aaabb"))
        >>> model.predict([[4], [6]]).tolist()
        ['a', 'b']
    """

    name = "RISE"

    def _fit(self, training: Examples, trace: Trace | None) -> None:
        training = training.labelled()
        memory = Memory.of(training)  # copies of a row are one row, with all their weight
        check_size(*memory.points.shape)
        self.low_, self.high_ = memory.metric.low, memory.metric.high
        self.profiles_ = profiles_of(memory, training.header)
        rows = self.rows_of(training.X.cells[memory.rows])
        y, weights = memory.y, memory.weights

        # Rule r starts as row r, with no condition where a value is missing, and keeps its class.
        boxes = np.where(np.isnan(rows)[..., None], ANYTHING, rows[..., None])
        scores, targets = zip(*self.judged(boxes, np.arange(len(y)), rows, memory), strict=True)
        target = np.array(targets)  # step 1, for each rule
        contest = Contest(scores)  # keeps track of the rule that wins each row

        rounds = [Round([], right=weights @ (y[contest.winner] == y))]
        while len(rounds) == 1 or rounds[-1].right > rounds[-2].right + TOLERANCE:  # step 4
            # Step 2. What a rule would become depends on no other rule, so all are widened at once.
            tried = np.flatnonzero(target != NO_ROW)
            wider = self.generalised(boxes[tried], rows[target[tried]])
            judged = self.judged(wider, tried, rows, memory)

            # Step 3, for one rule after another.
            trials = []
            for r, box, (new_scores, next_target) in zip(tried, wider, judged, strict=True):
                progress.report(f"Generalising, round {len(rounds)}", r / len(y))
                changed, new_winner = contest.changes(int(r), new_scores)
                was_right = y[contest.winner[changed]] == y[changed]
                is_right = y[new_winner] == y[changed]
                gain = weights[changed] @ (is_right.astype(float) - was_right)
                if trace:
                    trials.append((exemplar(boxes[r], y[r]), exemplar(box, y[r]), gain))
                if gain > -TOLERANCE:
                    boxes[r] = box
                    target[r] = next_target
                    contest.accept()
            rounds.append(Round(trials, right=weights @ (y[contest.winner] == y)))

        self.rules_ = tallied(list(map(exemplar, boxes, y)), contest.winner, y, weights)
        if trace:
            narration.rounds(trace, rounds, weights.sum())

    def judged(
        self, boxes: Array, origins: Array, rows: Array, memory: Memory
    ) -> Iterator[tuple[Array, int]]:
        """For each rule, its remoteness from every row, and the row that step 1 finds for it.

        `origins` has the row that each rule came from.
        """
        y, weights = memory.y, memory.weights
        by_class = weights[:, None] * (y[:, None] == np.arange(len(self.header_.classes)))
        for some, distance in self.distances(boxes, rows):  # shape (some rules, rows)
            origin = origins[some]
            rule = np.arange(len(origin))
            covered = (distance == 0) @ by_class  # the class counts of the rows that it covers
            accuracy = laplace(covered)[rule, y[origin]].round(12)

            # A rule may not answer for its own row, unless that row has a copy.
            is_alone = weights[origin] < 1 + TOLERANCE
            distance[rule[is_alone], origin[is_alone]] = np.inf

            # Step 1: the nearest row of its class that it does not cover.
            to_uncovered = np.where((y == y[origin, None]) & (distance > 0), distance, np.inf)
            has_one = to_uncovered.min(axis=1) < np.inf
            target = np.where(has_one, to_uncovered.argmin(axis=1), NO_ROW)
            yield from zip(remoteness(distance, accuracy[:, None]), target, strict=True)

    def rows_of(self, cells: Array) -> Array:
        """Rows in which an infinite number is the end of its range, and missing is a label."""
        rows = np.where(np.isinf(cells), cells.clip(self.low_, self.high_), cells)
        for j, profiles in self.profiles_.items():
            rows[:, j] = places(rows[:, j], profiles)
        return rows

    @np.errstate(over="ignore")
    def difference(self, j: int, ends: Array, x: Array) -> Array:
        """δ or −δ in column `j`, from some rules' low and high `ends` to each value `x`."""
        low, high = ends[:, :1], ends[:, 1:]
        if (profiles := self.profiles_.get(j)) is not None:
            delta = value_difference(profiles[low.clip(min=0).astype(int)], profiles)
            return (delta * (low == high)).take(x.astype(int), axis=1)
        half_range = self.high_[j] / 2 - self.low_[j] / 2 or np.inf  # halves cannot overflow
        delta = (x / 2 - (x / 2).clip(low / 2, high / 2)) / half_range
        delta[:, np.isnan(x)] = 0
        return delta.clip(-FARTHEST, FARTHEST)

    def distances(self, boxes: Array, rows: Array) -> Iterator[tuple[slice, Array]]:
        """From a few rules at a time to each row; rounded, so that rounding decides nothing."""
        room = max(map(np.size, self.profiles_.values()), default=0)
        return ((p, d.round(9)) for p, d in sums_of_squares(self.difference, boxes, rows, room))

    def generalised(self, boxes: Array, rows: Array) -> Array:
        """The most specific generalisation: stretch the intervals, and drop labels that differ."""
        low, high = np.fmin(boxes[..., 0], rows), np.fmax(boxes[..., 1], rows)  # not for missing
        is_dropped = (low < high) & [j in self.profiles_ for j in range(rows.shape[1])]
        return np.where(is_dropped[..., None], ANYTHING, np.stack([low, high], axis=-1))

    def boxes_of(self, rules: list[Exemplar]) -> Array:
        """Rules as boxes."""
        asked = [{j: ends for j, *ends in rule.conditions} for rule in rules]
        return np.array([[ends.get(j, ANYTHING) for j in range(len(self.low_))] for ends in asked])

    def accuracy(self, rules: list[Exemplar]) -> Array:
        """The Laplace estimate for each rule's class, on the rows that it won."""
        counts = np.zeros((len(rules), len(self.header_.classes)))
        counts[:, -1] = [rule.won - rule.right for rule in rules]  # any other class will do
        counts[:, 0] += [rule.right for rule in rules]
        return laplace(counts)[:, 0]

    def nearest(self, cells: Array) -> list[Exemplar]:
        """The rule that wins each row."""
        rows, boxes = self.rows_of(cells), self.boxes_of(self.rules_)
        accuracy, winners = self.accuracy(self.rules_)[:, None], []
        for some in portions(len(rows), cells_each=len(boxes) // 8):
            distance = np.vstack([each for _, each in self.distances(boxes, rows[some])])
            winners += [self.rules_[r] for r in remoteness(distance, accuracy).argmin(axis=0)]
        return winners

    def verdicts(self, cells: Array) -> tuple[Array, Array]:
        """For each row, the class and the Laplace accuracy of the rule that wins it."""
        rules = self.nearest(cells)
        return np.array([rule.label for rule in rules], dtype=int), self.accuracy(rules)

    def _probabilities(self, cells: Array) -> Array:
        label, accuracy = (each[:, None] for each in self.verdicts(cells))
        k = len(self.header_.classes)
        return accuracy * (label == np.arange(k)) + (1 - accuracy) / k

    def _explain_row(self, cells: Array) -> Working:
        return narration.prediction(self, self.rows_of(cells), self.nearest(cells)[0])

    def conclusion(self) -> list[Step]:
        return [Working("The rules", [Listing(self.to_text())])]

    def to_text(self) -> str:
        """The rules that won most training rows, each with `(rows/errors)` among those."""
        return narration.listing(self.rules_, self.fitted_header())


def exemplar(box: Array, label: int) -> Exemplar:
    """A box as a rule."""
    ranges = (Range(j, *ends) for j, ends in enumerate(box.tolist()) if ends != ANYTHING)
    return Exemplar(tuple(ranges), int(label))


def tallied(rules: list[Exemplar], winner: Array, y: Array, weights: Array) -> list[Exemplar]:
    """Each rule once, with the rows that it won."""
    tally = {rule: np.zeros(2) for rule in rules}
    for r, label, weight in zip(winner, y, weights, strict=True):
        tally[rules[r]] += weight, weight * (rules[r].label == label)
    return [Exemplar(rule.conditions, rule.label, *n.tolist()) for rule, n in tally.items()]


def check_size(rows: int, columns: int) -> None:
    """Refuse a table on which every round would be slow."""
    most = min(MAX_ROWS, int((MAX_WORK / columns) ** 0.5))
    if rows > most:
        raise InputError(
            f"RISE takes at most {most:,} different rows of {columns:,} columns, not {rows:,}. "
            "Use rule-partitions with enough parts, or take a sample first: --prepare sample."
        )
