"""Numeric columns at a leaf of VFDT: a count for each column, interval and class.

The paper's VFDT takes nominal attributes only. Our choice is the least that lets it take numbers
and still keep nothing but counts: each leaf fixes a few thresholds from the first values that it
sees, evenly spaced among them in order. A deeper leaf sees a narrower range, so its are finer.
"""

from dataclasses import dataclass, replace
from typing import Self

import numpy as np

from mlref.backend import Array
from mlref.criteria import ENTROPY, TOLERANCE, first_best
from mlref.errors import InputError
from mlref.kernels.counting import count
from mlref.streams.tally import Rows, Tally, widened

MAX_COLUMNS_BY_CLASSES = 250_000


@dataclass(frozen=True, eq=False)
class IntervalCounts(Tally):
    """A histogram of each column, class by class.

    Attributes:
        columns: The numeric columns.
        thresholds: Shape `(thresholds, columns)`. NaN until a column has had a value.
        counts: Shape `(classes, thresholds + 1, columns)`.
    """

    columns: Array
    thresholds: Array
    counts: Array

    @classmethod
    def empty(cls, columns: Array, thresholds: int) -> Self:
        """The tally of no rows."""
        unset = np.full((thresholds, len(columns)), np.nan)
        return cls(columns, unset, np.zeros((0, thresholds + 1, len(columns))))

    def plus(self, rows: Rows, classes: int) -> Self:
        """Count each value in its interval."""
        if (n_columns := len(self.columns)) * classes > MAX_COLUMNS_BY_CLASSES:
            raise InputError(
                f"{n_columns:,} numeric columns by {classes:,} classes are over VFDT's limit of "
                f"{MAX_COLUMNS_BY_CLASSES:,}. Leave out columns, or use VFDTc (--model vfdtc)."
            )
        values = rows.cells.T[self.columns]
        thresholds = self._thresholds_given(values)
        # Summing bytes is several times faster than a binary search in each column.
        interval = (values > thresholds[..., None]).view(np.uint8).sum(axis=0, dtype=np.uint8)
        weights = rows.weights * ~np.isnan(values)
        cell = [rows.y, interval, np.arange(n_columns)[:, None]]
        counts = count(cell, (classes, len(thresholds) + 1, n_columns), weights)
        return replace(self, thresholds=thresholds, counts=widened(self.counts, classes) + counts)

    def _thresholds_given(self, values: Array) -> Array:
        thresholds, k = self.thresholds.copy(), len(self.thresholds)
        for j in np.isnan(thresholds[0]).nonzero()[0].tolist():
            if len(seen := np.unique(values[j][~np.isnan(values[j])])):
                thresholds[:, j] = seen[np.arange(k) * (len(seen) - 1) // (k - 1)]
        return thresholds

    def _sides(self) -> Array:
        """The counts left and right of the end of each interval: `(2, *counts.shape)`."""
        sides = np.empty((2, *self.counts.shape))
        left = self.counts.cumsum(axis=1, out=sides[0])
        np.subtract(left[:, -1:], left, out=sides[1])
        return sides

    def best_splits(self, n: float, least: float) -> tuple[Array, Array]:
        """The best of each column's thresholds."""
        sides = self._sides()
        sizes = sides.sum(axis=1)
        left, right = ENTROPY.total(sizes, ENTROPY.term(sides).sum(axis=1))  # |S_v| H(S_v)
        gains = (left[-1] - left - right) / n  # left of the last interval's end is all of S
        gains *= np.minimum(*sizes) >= least - TOLERANCE
        best, j = first_best(gains[:-1].T), np.arange(len(self.columns))
        return gains[best, j], self.thresholds[best, j]

    def table(self, j: int, threshold: float) -> tuple[Array, Array]:
        """The class counts up to one of the thresholds, and above it."""
        return np.arange(2), self._sides()[:, :, self.thresholds[:, j].searchsorted(threshold), j]

    def size(self, classes: int) -> int:
        """It does not grow with the rows."""
        return 8 * (self.thresholds.size + (self.thresholds.size + len(self.columns)) * classes)
