"""Ranking the conditions that could be added to a rule, without scoring most of them. On the CPU.

Each column is sorted once, and each of its distinct values gets a *slot*. Running totals of the
class counts by slot then give what every threshold covers. Weights are added as integers, in steps
of $2^{-61}$ of their total, so no sum depends on its order and a subtraction leaves nothing behind.

Where there are many slots, neighbouring ones form *bands*, and only the most promising bands are
opened (as in CLOUDS: Alsabti, Ranka and Singh, 1998). Bands are narrow at the ends of a column,
where a few rows make much difference. Sequential covering asks about all the rows that are left
again and again, with only a few gone each time, so their counts are kept and mended.
"""

from collections.abc import Callable, Iterator
from typing import NamedTuple

import numpy as np

from mlref.backend import Array
from mlref.kernels.blocks import keep_freed_memory, portions
from mlref.kernels.counting import Segments, ranges, sort_with_order

FEW_SLOTS = 1500  # so few are all scored sooner than their bands are judged
MOST_COUNTS = 2**24  # classes × slots that are held at once
EDGES = np.arange(4096) * np.arange(3, 4099)  # of the bands, from a column's end: 0, 4, 10, 18…

Merit = Callable[[Array], Array]
Ceiling = Callable[[Array, Array], Array]
Batch = tuple[Array, Array, Array, float]
"""Each slot's parent, the slots, their conditions' merits, and a floor that no other exceeds."""


class Narrowed(NamedTuple):
    """The `rows` of a `parent` that meet a condition, with their class counts and its merit.

    The condition is `<= value` for a number and `= value` for a label, unless it is `negated`.
    """

    parent: int
    column: int
    value: float
    negated: bool
    rows: Array
    counts: Array
    merit: float


class Uncovered:
    """The rows that no rule covers yet, ready for conditions to be tried on them.

    Examples:
        >>> humidity, play = np.array([[70.0], [90], [80], [np.nan]]), np.array([0, 1, 0, 1])
        >>> left = Uncovered(humidity, np.array([False]), play, np.ones(4), 2, False)
        >>> best = next(left.best_first([left.rows], lambda n: n[..., 0] - n[..., 1], np.add))
        >>> print(best.value, best.negated, best.rows, best.counts)
        80.0 False [0 2] [2. 0.]
    """

    def __init__(
        self, cells: Array, nominal: Array, y: Array, weights: Array, k: int, negations: bool
    ) -> None:
        """There are `k` classes. A nominal column gives `!=` only with `negations`."""
        keep_freed_memory()
        self.rows, self._is_left = np.arange(len(y)), np.ones(len(y), dtype=bool)
        self._y, self._weights, self._k, self._negations = y, weights, k, negations
        self._is_weighted = bool((weights != 1).any())
        self._step = np.ldexp(1.0, max(np.frexp(weights.sum())[1] - 61, -1074))
        self._steps = np.ceil(weights / self._step).astype(np.int64)
        self._total = np.zeros(k, dtype=np.int64)
        np.add.at(self._total, y, self._steps)

        values, places = zip(*(np.unique(x, return_inverse=True) for x in cells.T), strict=True)
        columns = Segments(np.array([len(each) for each in values]))
        self._value = np.concatenate(values) + 0.0  # a column's missing values share its last slot
        self._column = columns.spread(np.arange(len(values)))
        self._is_label = columns.spread(nominal)
        self._is_known = ~np.isnan(self._value)
        self._limit = len(self._value) * k
        # Each cell's slot, by column; and by row, its slot and class as one key.
        self._slot = (np.array(places) + columns.starts[:, None]).astype(np.int32)
        self._missing = np.where(self._is_known[columns.lasts], -1, columns.lasts).tolist()
        keys = self._slot.T * np.int64(k) + y[:, None]
        self._key = keys.astype(np.int32 if self._limit < 2**31 else np.int64, order="C")
        self._kept: _Counts | None = None
        self._place = np.zeros(len(self._value), dtype=np.intp)  # of a slot, in the kept counts
        self._keep_counts()

    @property
    def counts(self) -> Array:
        """The class counts of the rows that are left."""
        return self._total * self._step

    def set_aside(self, rows: Array) -> None:
        """Take some rows out of those that are left."""
        self._is_left[rows] = False
        self.rows = self._is_left.nonzero()[0]
        y, steps = self._y.take(rows), self._steps.take(rows)
        np.subtract.at(self._total, y, steps)
        if len(self.rows) < 0.85 * self._rows_when_counted:  # the columns' ends have moved in
            self._keep_counts()
        elif self._kept:
            slots = self._slot.take(rows, axis=1)
            self._kept.subtract(y, self._place.take(slots), steps * self._is_known.take(slots))

    def best_first(
        self, parents: list[Array], merit: Merit, ceiling: Ceiling
    ) -> Iterator[Narrowed]:
        """Every condition of positive merit on the values of each parent's rows, the best first.

        A tie goes to the first parent, column and value, and then to the one that is not negated.
        A threshold lies between two values, and a missing value meets no condition.

        Args:
            parents: Sets of the rows that are left, each in order.
            merit: A function of class counts, which are on the last axis.
            ceiling: From the counts of rows that are surely covered, and of rows that may be, a
                merit that cannot be exceeded.
        """
        is_all = len(parents) == 1 and len(parents[0]) == len(self.rows)
        if is_all and self._kept:
            batches = self._kept.batches(merit, ceiling)
        elif self._fits(parents):
            batches = self._count(parents).batches(merit, ceiling)
        else:
            batches = self._in_portions(parents, merit)
        for whose, slots, merits, floor in batches:
            while (best := merits.item(i := int(merits.argmax()))) > floor:
                merits.flat[i] = 0
                parent, slot, negated = whose.item(i // 2), slots.item(i // 2), i % 2 == 1
                column, rows = self._column.item(slot), parents[parent]
                if is_all:
                    rows = (
                        self._meet(self._slot[column], slot, negated) & self._is_left
                    ).nonzero()[0]
                else:
                    rows = rows[self._meet(self._slot[column].take(rows), slot, negated)]
                counts = np.bincount(self._y.take(rows), self._weights.take(rows), self._k)
                yield Narrowed(parent, column, self._value.item(slot), negated, rows, counts, best)

    def _meet(self, slots: Array, slot: int, negated: bool) -> Array:
        if not negated:
            return slots == slot if self._is_label[slot] else slots <= slot
        is_met = slots != slot if self._is_label[slot] else slots > slot
        missing = self._missing[self._column[slot]]
        return is_met if missing < 0 else is_met & (slots != missing)

    def _fits(self, parents: list[Array]) -> bool:
        most = sum(min(len(rows) * len(self._slot) * self._k, self._limit) for rows in parents)
        return 0 < most <= MOST_COUNTS

    def _keep_counts(self) -> None:
        self._rows_when_counted = len(self.rows)
        self._kept = self._count([self.rows]) if self._fits([self.rows]) else None
        if self._kept:
            self._place[self._kept.slots] = np.arange(len(self._kept.slots))

    def _in_portions(self, parents: list[Array], merit: Merit) -> Iterator[Batch]:
        """With very many classes, score a few columns at a time and keep only the merits."""
        found = [
            (whose + parent, slots, merits)
            for parent, rows in enumerate(parents)
            for columns in portions(len(self._slot), cells_each=len(rows) * self._k)
            for whose, slots, merits, _ in [self._count([rows], columns).whole(merit)]
        ]
        if found:
            whose, slots, merits = map(np.concatenate, zip(*found, strict=True))
            yield whose, slots, merits, 0

    def _count(self, parents: list[Array], columns: slice = slice(None)) -> "_Counts":
        """Sort keys that hold slot and class. Each run of equal keys is then one count."""
        table = self._key[:, columns]
        width, parts, steps = table.shape[1], [], []
        for rows in parents:
            keys = table.take(rows, axis=0).ravel()
            if self._is_weighted:
                keys, order = sort_with_order(keys, self._limit)
                steps.append(self._steps.take(rows).repeat(width).take(order))
            else:
                keys.sort()
            parts.append(keys)
        keys, lengths = np.concatenate(parts), np.array([*map(len, parents)]).repeat(width)
        starts = lengths.cumsum() - lengths
        edges = _edges(keys, starts)
        first = edges[:-1]
        if self._is_weighted:
            amounts = np.add.reduceat(np.concatenate(steps), first)
        else:
            amounts = (edges[1:] - first) * self._steps[0]
        keys, starts = keys.take(first).astype(np.intp), first.searchsorted(starts)
        slot = keys // self._k
        edges = _edges(slot, starts)
        slots = slot.take(edges[:-1])
        equal = np.zeros((self._k, len(slots)), dtype=np.int64)
        place = np.arange(len(slots)).repeat(edges[1:] - edges[:-1])
        equal.ravel()[(keys - slot * self._k) * len(slots) + place] = amounts
        equal *= self._is_known.take(slots)
        starts = np.append(place.take(starts), len(slots))
        sizes = starts[1:] - starts[:-1]
        whose = np.arange(len(sizes)) // width
        return _Counts(self, slots, equal, Segments(sizes), whose)


def _edges(keys: Array, starts: Array) -> Array:
    """Where each run of equal keys begins, and where the last ends. One begins at each start."""
    is_new = np.ones(len(keys) + 1, dtype=bool)
    np.not_equal(keys[1:], keys[:-1], out=is_new[1:-1])
    is_new[starts] = True
    return is_new.nonzero()[0]


class _Counts:
    """The counts `equal` to each of some slots, classes first. Each parent has all its columns."""

    def __init__(
        self, table: Uncovered, slots: Array, equal: Array, columns: Segments, whose: Array
    ) -> None:
        self.step, self.negations = table._step, table._negations
        self.slots, self.equal, self.columns = slots, equal, columns
        self.whose, self.is_label = columns.spread(whose), table._is_label.take(slots)
        self.has_bands = len(slots) > FEW_SLOTS
        if self.has_bands:  # a nominal column is one band, which is always open
            starts, ends = columns.starts, columns.lasts + 1
            half = columns.sizes // 2 * ~self.is_label.take(starts)
            depth = np.minimum(EDGES[: EDGES.searchsorted(half.max()) + 1], half[:, None])
            edges = np.hstack([starts[:, None] + depth, ends[:, None] - depth[:, ::-1]]).ravel()
            edges = np.append(edges[:-1][edges[:-1] < edges[1:]], len(slots))
            self.bands = Segments(edges[1:] - edges[:-1])
            self.by_band = np.add.reduceat(equal, self.bands.starts, axis=1)
            self.banded = Segments(edges.searchsorted(ends) - edges.searchsorted(starts))
            self.always = np.where(self.is_label.take(self.bands.starts), np.inf, 1e-11)

    def subtract(self, y: Array, place: Array, steps: Array) -> None:
        """Take some cells out of the counts."""
        np.subtract.at(self.equal, (y, place), steps)
        if self.has_bands:
            np.subtract.at(self.by_band, (y, self.bands.lasts.searchsorted(place)), steps)

    def whole(self, merit: Merit) -> Batch:
        """Every slot, in one batch."""
        at_most, known = _totals(self.equal, self.columns)
        merits = self._merits(self.is_label, self.equal, at_most, known, merit)
        return self.whose, self.slots, merits, 0

    def batches(self, merit: Merit, ceiling: Ceiling) -> Iterator[Batch]:
        """Ever more bands, with ever lower floors. No condition is given twice."""
        if not self.has_bands:
            yield self.whole(merit)
            return
        at_most, known = _totals(self.by_band, self.banded)
        before = at_most - self.by_band
        sure = self._weighed(before, known - at_most)
        most = ceiling(sure, (self.by_band * self.step).T).max(axis=0) + self.always
        order = (-most).argsort()
        cost = self.bands.sizes.take(order).cumsum()
        # Open so many slots. `done` is the last floor, and `found` one that is sure to bring more.
        budget, done, found = 40 * len(self.columns.sizes), np.inf, 0.0
        while done > 0:
            closed = max(cost.searchsorted(budget), np.count_nonzero(most >= done), 1)
            floor = max(most[order[closed]], found) if closed < len(most) else found
            opened = (most >= floor).nonzero()[0]
            bands = Segments(self.bands.sizes.take(opened))
            place = ranges(self.bands.starts.take(opened), bands.sizes)
            equal = self.equal.take(place, axis=1)
            at_most = bands.running_sum(equal) + bands.spread(before.take(opened, axis=1))
            total = bands.spread(known.take(opened, axis=1))
            merits = self._merits(self.is_label.take(place), equal, at_most, total, merit)
            merits[merits > done] = 0
            yield self.whose.take(place), self.slots.take(place), merits, floor
            # The next floor need be no lower than a few of the merits that are already known.
            found = np.sort(merits, axis=None)[-8:][0] * (1 - 1e-13)
            budget, done = 4 * budget, floor

    def _merits(
        self, is_label: Array, equal: Array, at_most: Array, known: Array, merit: Merit
    ) -> Array:
        """Each slot's two conditions' merits, from its counts, those up to it and its column's."""
        met = np.where(is_label, equal, at_most)
        unmet = known - met
        is_real = equal.any(axis=0) & (is_label | unmet.any(axis=0))
        plain, negated = merit(self._weighed(met, unmet))
        merits = np.empty((len(is_real), 2))
        merits[:, 0] = plain * is_real
        merits[:, 1] = negated * (is_real if self.negations else is_real & ~is_label)
        return merits

    def _weighed(self, one: Array, other: Array) -> Array:
        """Two tables of steps as weights, with the classes on the last axis but first in memory."""
        both = np.concatenate([one, other], axis=1) * self.step
        return both.reshape(len(one), 2, -1).transpose(1, 2, 0)


def _totals(counts: Array, columns: Segments) -> tuple[Array, Array]:
    """The counts up to each place in its column, and those of the whole column."""
    at_most = columns.running_sum(counts)
    return at_most, columns.spread(at_most.take(columns.lasts, axis=1))
