"""Each cell as a small integer: a label's number, or a number's rank in its column.

Only the order of a numeric column matters to a tree, and small integers are quick to sort.
"""

from functools import cached_property

import numpy as np

from mlref.backend import Array, array_namespace, to_device, to_host
from mlref.kernels.blocks import block_size
from mlref.kernels.counting import last_at_most, sort_with_order
from mlref.kernels.entries import Entries

MISSING = 0
"""The code of a missing value. Ranks and labels are numbered from 1."""


class Ranks:
    """The codes of a table's cells, and the way back from a rank to its number.

    Attributes:
        codes: The code of each cell, shape `(columns, rows)`.
        n_values: How many labels, or distinct numbers, each column has.

    Examples:
        >>> humidity = np.array([[85.0], [70], [np.nan], [85]])
        >>> print(Ranks(humidity, is_numeric=np.array([True]), n_labels=np.array([0])).codes)
        [[2 1 0 2]]
    """

    def __init__(self, cells: Array, is_numeric: Array, n_labels: Array) -> None:
        xp, (rows, columns) = array_namespace(cells), cells.shape
        self.codes, self.n_values = xp.empty((columns, rows), dtype=np.int32), n_labels.copy()
        nominal = to_device(np.flatnonzero(~is_numeric))
        self.codes[nominal] = xp.fmax(cells.T[nominal] + 1, MISSING)  # fmax passes over NaN

        numeric, step = np.flatnonzero(is_numeric), max(1, block_size() // rows)
        blocks = (numeric[start : start + step] for start in range(0, len(numeric), step))
        self._distinct = xp.concatenate([*(self._rank(cells, b) for b in blocks), xp.zeros(1)])
        sizes = self.n_values * is_numeric
        self._rank_zero = to_device(sizes.cumsum() - sizes - 1)

    def _rank(self, cells: Array, columns: Array) -> Array:
        """Fill in the codes of some numeric columns, and give their distinct values in order."""
        xp = array_namespace(cells)
        values = xp.ascontiguousarray(xp.fmax(cells.T[to_device(columns)], -np.inf))
        if xp is np:
            order = values.argsort(axis=1) + np.arange(len(columns))[:, None] * len(cells)
        else:  # two flat sorts, by value and then by column, are quicker than one of rows
            order = values.ravel().argsort()
            _, by_column = sort_with_order(order // len(cells), len(columns))
            order = order.take(by_column).reshape(values.shape)
        rising = values.take(order)
        # Sorting mixes up 0.0 and -0.0. Weka prints whichever came first, and so do we.
        zero = xp.take_along_axis(values, (values == 0).argmax(axis=1)[:, None], axis=1)
        rising = xp.where(rising == 0, zero, rising)
        is_new = rising > -np.inf
        is_new[:, 1:] &= rising[:, 1:] > rising[:, :-1]
        rank = is_new.cumsum(axis=1, dtype=np.int32)
        codes = xp.empty(rank.size, dtype=np.int32)
        codes[order] = rank
        self.codes[to_device(columns)] = codes.reshape(rank.shape)
        self.n_values[columns] = to_host(rank[:, -1])
        return rising[is_new]

    @cached_property
    def codes_by_row(self) -> Array:
        """The codes again, with those of each row side by side in memory."""
        return self.codes.T.copy()

    def value(self, column: Array, rank: Array) -> Array:
        """The number that has this rank in this column."""
        return self._distinct.take(self._rank_zero.take(column) + rank)

    def midpoint(self, column: Array, low: Array, high: Array) -> Array:
        """The number halfway between the values of two ranks."""
        below, above = self.value(column, low), self.value(column, high)
        middle = below / 2 + above / 2  # halving first cannot overflow
        return array_namespace(middle).where(middle < above, middle, below)  # for adjacent floats

    def last_up_to(self, column: Array, threshold: Array, low: Array, high: Array) -> Array:
        """The largest training value that is at most `threshold`, between two ranks."""
        start = self._rank_zero.take(column)
        place = last_at_most(self._distinct, start + low, start + high, threshold)
        return self._distinct.take(place)


class RanksByRoot:
    """For trees that grow side by side from different rows: the numbers that each has seen."""

    def __init__(self, ranks: Ranks, numeric: Array, entries: Entries, roots: int) -> None:
        xp, columns = array_namespace(entries.row), to_device(numeric)
        self._rank_zero, self._size = ranks._rank_zero, len(ranks._distinct)
        codes = ranks.codes[columns].take(entries.row, axis=1)
        place = xp.where(
            codes == MISSING, self._size - 1, self._rank_zero[columns][:, None] + codes
        )
        seen = xp.zeros(roots * self._size, dtype=bool)
        seen[-1] = True  # so that there is something to take where nothing is numeric
        seen[place + entries.node * self._size] = True
        self._seen = ranks._distinct.take(seen.nonzero()[0] % self._size)
        self._place = seen.cumsum() - 1

    def last_up_to(
        self, root: Array, column: Array, threshold: Array, low: Array, high: Array
    ) -> Array:
        """As `Ranks.last_up_to`, among the values of each node's own tree."""
        start = root * self._size + self._rank_zero.take(column)
        low, high = (self._place.take(start + rank) * (rank > 0) for rank in (low, high))
        return self._seen.take(last_at_most(self._seen, low, high, threshold))
