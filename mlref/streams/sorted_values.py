"""Numeric columns at a leaf of VFDTc or fVFDT: every value, kept in order.

The papers put each value into a binary search tree as it arrives. A tree is only a way to keep
values in order, so sorted arrays, merged a batch at a time, hold the same counts and give the same
thresholds. They need no balancing, and all columns are handled at once.
"""

from dataclasses import dataclass, replace
from typing import Self

import numpy as np

from mlref.backend import Array
from mlref.criteria import ENTROPY, TINY, TOLERANCE, first_best
from mlref.fuzzy.sets import ramp
from mlref.kernels.counting import Segments, count
from mlref.streams.tally import Rows, Tally


@dataclass(frozen=True, eq=False)
class SortedValues(Tally):
    """Each column's values in rising order, with the gaps last.

    Attributes:
        columns: The numeric columns.
        values: Shape `(columns, rows)`.
        row: The row that each value came from, in the same shape.
        y: The class of each row.
        weights: The weight of each row.
        classes: The number of classes.
        bins: Naive Bayes divides a column into this many equal intervals, or fewer if it has fewer
            values.
        m: How many pseudo-counts it shares among them as a normal density would.

    Examples:
        >>> rows = Rows(np.c_[[5.0, 2, 8, 5, 7]], np.array([0, 0, 1, 1, 1]), np.ones(5))
        >>> tally = SortedValues.empty(np.array([0])).plus(rows, classes=2)
        >>> print(tally.values, tally.gains(least=1).round(4))  # no cut can part the two 5s
        [[2. 5. 5. 7. 8.]] [[0.3219 0.     0.42   0.171  0.    ]]
    """

    columns: Array
    values: Array
    row: Array
    y: Array
    weights: Array
    classes: int = 1
    bins: int = 10
    m: float = 0.0

    @classmethod
    def empty(cls, columns: Array) -> Self:
        """The tally of no rows."""
        nothing = np.empty((len(columns), 0))
        return cls(columns, nothing, nothing.astype(np.intp), np.empty(0, np.int16), np.empty(0))

    def plus(self, rows: Rows, classes: int) -> Self:
        """Sort the new values, and merge them with the old."""
        new = rows.cells.T[self.columns]
        order = new.argsort(axis=1)
        values = np.concatenate([self.values, new.take(_flat(order.copy()))], axis=1)
        row = np.concatenate([self.row, order + len(self.y)], axis=1)
        merged = _flat(values.argsort(axis=1, kind="stable"))  # one pass, given two sorted runs
        return replace(
            self,
            values=values.take(merged),
            row=row.take(merged),
            y=np.append(self.y, rows.y.astype(np.int16)),
            weights=np.append(self.weights, rows.weights),
            classes=classes,
        )

    def gains(self, least: float) -> Array:
        r"""The gain of a cut after each value, or 0 if that is not a cut with `least` on each side.

        Moving a row from the right of the cut to the left changes one class's term in the entropy
        of each side (see `criteria.Impurity`). So one running sum scores every cut, however many
        classes there are.
        """
        by_class = _flat(self.y.take(self.row).argsort(axis=1, kind="stable"))
        if np.isnan(self.values[:, -1]).any():  # an unknown value is on neither side
            weight = self.weights.take(self.row) * ~np.isnan(self.values)
        elif self.weights.min() < self.weights.max():
            weight = self.weights.take(self.row)
        else:  # equal weights are the same in any order, so one row serves for all columns
            weight = self.weights[None]
        in_class = weight.take(by_class) if len(weight) > 1 else weight.take(by_class[:1])
        sizes = np.bincount(self.y)
        classes, term = Segments(sizes[sizes > 0]), ENTROPY.term
        moved, unmoved = classes.running_sum(in_class), classes.remaining_sum(in_class)
        at_first = term(moved.take(classes.lasts, axis=1))
        change = np.empty(self.values.shape)
        change.ravel()[by_class] = classes.steps(term(moved) + term(unmoved), before=at_first)

        left = weight.cumsum(axis=1)
        right = left[:, -1:] - left
        bits_saved = change.cumsum(axis=1)
        bits_saved += term(left[:, -1:]) - term(left) - term(right)  # |S| H(S) − Σ |S_v| H(S_v)
        is_cut = np.zeros(self.values.shape, dtype=bool)
        np.less(self.values[:, :-1], self.values[:, 1:], out=is_cut[:, :-1])
        is_cut &= np.minimum(left, right) >= least - TOLERANCE
        bits_saved *= is_cut
        bits_saved *= 1 / self.weights.sum()
        return bits_saved

    def best_splits(self, n: float, least: float) -> tuple[Array, Array]:
        """The best of all cuts, with the threshold midway between the values on each side."""
        gains = self.gains(least)
        best, j = first_best(gains[:, :-1]), np.arange(len(gains))
        below, above = self.values[j, best], self.values[j, best + 1]
        middle = below / 2 + above / 2
        return gains[j, best], np.where((below <= middle) & (middle < above), middle, below)

    def table(self, j: int, threshold: float, width: float = 0.0) -> tuple[Array, Array]:
        """The class counts on each side of a threshold, which is soft if it has a width."""
        values, row = self._known(j)
        left = ramp(values, threshold, width)
        weights = np.stack([left, 1 - left]) * self.weights.take(row)
        return np.arange(2), count([np.c_[:2], self.y.take(row)], (2, self.classes), weights)

    def deviation(self, j: int) -> float:
        """The standard deviation of a column that varies."""
        values, row = self._known(j)
        unit, weights = np.abs(values).max(), self.weights.take(row)  # huge squares would overflow
        distances = values / unit - np.average(values / unit, weights=weights)
        return float(np.sqrt(np.average(distances**2, weights=weights)) * unit)

    def _known(self, j: int) -> tuple[Array, Array]:
        known = ~np.isnan(self.values[j])
        return self.values[j][known], self.row[j][known]

    def likelihoods(self, cells: Array, classes: int) -> tuple[Array, Array]:
        r"""Estimates of P(interval | class), in the form of `ValueCounts.likelihoods`.

        With $B$ intervals, of which the class's normal density gives this one the share $\phi$,

        $$P(v \mid c) = \frac{n_{vc} + 1 + m \phi}{n_c + B + m}$$
        """
        low, high = self.values[:, :1], np.fmax.reduce(self.values, axis=1, keepdims=True)
        distinct = 1 + (self.values[:, :-1] < self.values[:, 1:]).sum(axis=1, keepdims=True)
        intervals, span = np.minimum(distinct, self.bins), high / 2 - low / 2
        first = np.c_[: len(self.columns)] * self.bins

        def scaled(values: Array) -> Array:
            """From 0 to the number of intervals."""
            return (values.clip(low, high) / 2 - low / 2) / np.where(span > 0, span, 1) * intervals

        def place(x: Array) -> Array:
            return np.fmax(first + np.minimum(x, intervals - 1), -1).astype(np.intp)

        x = scaled(self.values)
        shape = (1 + len(self.columns) * self.bins, classes)  # missing values are counted in front
        n_vc = count([1 + place(x), self.y.take(self.row)], shape, self.weights.take(self.row))[1:]
        n_vc = n_vc.reshape(len(self.columns), self.bins, classes)
        smoothed = n_vc + 1 + self.m * self._normal_shares(x, intervals, classes)
        table = smoothed / (n_vc.sum(axis=1, keepdims=True) + intervals[..., None] + self.m)
        return np.vstack([*table, np.ones(classes)]), place(scaled(cells.T[self.columns])).T

    def _normal_shares(self, x: Array, intervals: Array, classes: int) -> Array:
        """Each interval's share of each class's normal density: `(columns, bins, classes)`.

        The intervals of `x` are 1 wide, and the outer two take the tails. Each class has one more
        row, spread as the whole column is, so that even a class with no rows has a density.
        """
        from scipy.special import ndtr

        weights, x = self.weights.take(self.row) * ~np.isnan(x), np.nan_to_num(x)
        cell, shape = [np.c_[: len(x)], self.y.take(self.row)], (len(x), classes)
        sums = np.array([count(cell, shape, weights * x**power) for power in range(3)])
        of_column = sums.sum(axis=-1, keepdims=True)
        n, total, squares = sums + of_column / (of_column[0] + TINY)
        mean = total / (n + TINY)
        deviation = np.sqrt(np.maximum(squares / (n + TINY) - mean**2, TINY))
        ends = np.arange(1, self.bins + 1)
        ends = np.where(ends < intervals, ends, np.inf)[..., None]
        return np.diff(ndtr((ends - mean[:, None]) / deviation[:, None]), axis=1, prepend=0)

    def size(self, classes: int) -> int:
        """Sixteen bytes for each cell, and ten more for each row."""
        return len(self.y) * (16 * len(self.columns) + 10)


def _flat(places: Array) -> Array:
    """Turn places within each row of an array into places in the whole, which `take` is fast at."""
    places += np.arange(len(places))[:, None] * places.shape[1]
    return places
