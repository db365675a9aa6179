"""Filling each gap from the most similar rows (Troyanskaya et al., 2001; Batista and Monard, 2003,
"An analysis of four missing data treatment methods for supervised learning").

The *donors* for a gap are the $k$ nearest training rows that know the value. The gap gets their
mean, or their commonest label. The class is not used, since a new row has none.

Our choices: the distance is over the columns that the row with the gap knows. Rows that tie for
the last place are all donors. If nobody knows the value, `MeanOrMode`'s rule applies.
"""

from dataclasses import dataclass

import numpy as np

from mlref.backend import Array
from mlref.criteria import TOLERANCE
from mlref.data import Examples
from mlref.distances import Memory, Neighbours, check_k, distinct_rows
from mlref.kernels.counting import renumber
from mlref.preprocessing.imputation import MeanOrMode, below_one
from mlref.preprocessing.phrases import cell_text, row_numbers, short_table
from mlref.working import Step


@dataclass(eq=False, repr=False, kw_only=True)
class NearestDonors(MeanOrMode):
    """Fills each gap from the nearest rows that know the value.

    Attributes:
        k: How many donors.

    Examples:
        >>> rows = [[1, 10], [2, 20], [8, 80], [9, 90], [7, None]]
        >>> list(NearestDonors(k=2).fit_transform(rows))[-1]
        [7.0, 85.0]
    """

    k: int = 5

    name = "Filling gaps from the nearest rows"

    def _learn(self, training: Examples) -> None:
        training = training._replace(y=np.zeros_like(training.y))  # the class plays no part
        check_k(self.k, training)
        self.memory_ = Memory.of(training, skip_gaps=True)
        self.cells_ = training.X.cells[self.memory_.rows]

    def _apply(self, cells: Array) -> Array:
        filled, gaps = super()._apply(cells), np.isnan(cells)
        rows = np.flatnonzero(gaps.any(axis=1) & ~gaps.all(axis=1))
        first, place = distinct_rows(cells[rows])
        filled[rows] = self._filled(cells[rows[first]])[place]
        return filled

    def _filled(self, cells: Array) -> Array:
        """One search for a few more than k rows finds the donors for most of a row's gaps. The gaps
        that are left get a search of their own, among the rows that know their column."""
        memory, knows = self.memory_, ~np.isnan(self.cells_)
        points, filled = memory.metric.scale(cells), super()._apply(cells)
        wanted = np.isnan(cells) & knows.any(axis=0)
        for block, near in memory.nearest(points, 2 * self.k + 4):
            for j in np.flatnonzero(wanted[block].any(axis=0)).tolist():
                donors = near.only(wanted[block, j][near.query] & knows[near.row, j]).first(self.k)
                has_k = np.bincount(donors.query, donors.weight) >= self.k - TOLERANCE
                rows, values = self._gifts(donors.only(has_k[donors.query]), j)
                filled[block, j][rows], wanted[block, j][rows] = values, False
        for j in np.flatnonzero(wanted.any(axis=0)).tolist():
            left, knowing = np.flatnonzero(wanted[:, j]), np.flatnonzero(knows[:, j])
            for block, donors in memory.only(knowing).nearest(points[left], self.k):
                rows, values = self._gifts(donors._replace(row=knowing[donors.row]), j)
                filled[left[block][rows], j] = values
        return filled

    def _gifts(self, donors: Neighbours, j: int) -> tuple[Array, Array]:
        """The rows that have donors, and each one's mean or mode in column `j`."""
        values, labels = self.cells_[donors.row, j], self.header_.attributes[j].labels
        totals = np.bincount(donors.query, donors.weight)
        rows, share = np.flatnonzero(totals), below_one(donors.weight, totals[donors.query])
        if labels is None:
            sums, metric = np.bincount(donors.query, share * values), self.memory_.metric
            means = sums[rows] / below_one(totals, totals)[rows]
            return rows, means.clip(metric.low[j], metric.high[j])  # a constant stays constant
        keys = donors.query * len(labels) + values.astype(int)
        offers, place = renumber(keys, len(totals) * len(labels))
        query, label = np.divmod(offers, len(labels))
        commonest_first = np.lexsort((-np.bincount(place, share).round(12), query))
        return rows, label[commonest_first[query.searchsorted(rows)]]

    def _told(self, training: Examples, filled: Array) -> list[Step]:
        attributes, gaps = self.header_.attributes, np.argwhere(np.isnan(training.X.cells))
        numbers = row_numbers(training) + 1
        lines = (
            [f"row {n}", a.name, cell_text(a, filled[i, j]), cell_text(a, self.typical_[j])]
            for i, j in gaps
            for a, n in [(attributes[j], numbers[i])]
        )
        head = ["gap", "column", f"from the nearest {self.k}", "from all rows"]
        return short_table(head, lines, len(gaps))
