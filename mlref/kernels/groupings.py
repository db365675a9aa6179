"""Trying every way: to put some values into two groups, or to fill a table with given totals."""

from collections.abc import Callable
from functools import lru_cache

import numpy as np

from mlref.backend import Array, array_namespace, to_host
from mlref.kernels.blocks import block_size, stretches
from mlref.kernels.counting import Segments, ranges, sort_with_order

Merit = Callable[[Array], Array]
"""Scores tables of shape `(..., 2, classes)`."""


def best_grouping(tables: Array, wanted: Array, merit: Merit, tolerance: float) -> Array:
    """For each `wanted` table, the values that go left in the grouping with the highest merit.

    The binary digits of 1, 2, 3, ... say which of the values that occur go left, and on a tie the
    lowest number wins.

    Args:
        tables: Counts of shape `(..., values, classes)`.
        wanted: A mask of the tables. In the others, no value goes left.
        merit: Scores a grouping by its table.
        tolerance: Merits this close tie.

    Examples:
        >>> outlook = np.array([[[2.0, 3], [4, 0], [3, 2]]])
        >>> best_grouping(outlook, np.array([True]), mlref.criteria.information_gain, 1e-10)
        array([[False,  True, False]])
    """
    xp, present = array_namespace(tables), _Present(tables, wanted)
    left = xp.zeros(len(present.table), dtype=bool)
    sizes = np.flatnonzero(np.bincount(to_host(present.sizes)))
    for m in sizes[sizes >= 2].tolist():  # the tables with m values are tried together
        alike = present.starts[present.sizes == m] + xp.arange(m)[:, None]
        if m == 2:  # there is nothing to choose
            left[alike[0]] = True
            continue
        groupings = ((xp.arange(1, 2 ** (m - 1))[:, None] >> xp.arange(m)) & 1).astype(float)
        both_sides = xp.stack([groupings, 1 - groupings])
        for some in stretches(alike.shape[1], 4 * block_size() // (2**m * tables.shape[-1])):
            halves = both_sides @ present.counts.take(alike[:, some], axis=1)[:, None]
            merits = merit(halves.T)
            best = (merits >= merits.max(axis=-1, keepdims=True) - tolerance).argmax(axis=-1)
            left[alike[:, some]] = groupings[best].T == 1
    return present.marked(left)


def best_cut_of_orders(
    tables: Array, wanted: Array, keys: Array, merit: Merit, tolerance: float
) -> Array:
    """As `best_grouping`, among the groupings that cut an order of the values in two.

    `keys` has shape `(..., values, orders)`, and each order sorts the values by one key. On a tie
    the first order, and its first cut, wins.

    Examples:
        >>> outlook = np.array([[[2.0, 3], [4, 0], [3, 2]]])
        >>> by_yes, gain = outlook[..., :1], mlref.criteria.information_gain
        >>> best_cut_of_orders(outlook, np.array([True]), by_yes, gain, 1e-10)
        array([[ True, False,  True]])
    """
    xp, present = array_namespace(tables), _Present(tables, wanted)
    left = xp.zeros(len(present.table), dtype=bool)
    if not len(left):
        return present.marked(left)
    by_table = Segments(present.sizes[present.sizes > 0])
    # Sums are kept in integers, in steps of a power of two for each table, so that they are exact.
    step = xp.ldexp(1.0, xp.frexp(tables.sum(axis=(-2, -1)))[1] - 61).ravel().take(present.table)
    steps, highest = (present.counts / step).astype(np.int64), xp.full(len(by_table.sizes), -np.inf)
    for key in present.of(keys):
        by_key = xp.argsort(key, kind="stable")
        order = by_key.take(sort_with_order(present.table.take(by_key), len(present.sizes))[1])
        in_order = steps.take(order, axis=1)
        sides = [by_table.running_sum(in_order), by_table.remaining_sum(in_order)]
        merits = merit((xp.stack(sides, axis=1) * step).T)
        cut = by_table.first_lowest(merits.max() - merits[None], xp.full(1, tolerance))[0]
        is_better = merits.take(cut) > highest + tolerance
        highest = xp.where(is_better, merits.take(cut), highest)
        goes_left = xp.arange(len(left)) <= by_table.spread(cut)
        left[order] = xp.where(by_table.spread(is_better), goes_left, left.take(order))
    return present.marked(left)


class _Present:
    """The values that occur in some tables, in one list. Near the leaves, most values do not.

    Attributes:
        table: Which table each belongs to.
        counts: Their class counts, with the classes first, where they are quickest to add up.
    """

    def __init__(self, tables: Array, wanted: Array) -> None:
        occurs = (tables.sum(axis=-1) > 0) & wanted[..., None]
        self._shape, self._where = occurs.shape, occurs.nonzero()
        self.sizes = occurs.sum(axis=-1).ravel()
        self.starts = self.sizes.cumsum() - self.sizes
        self._flat = occurs.ravel().nonzero()[0]
        self.table, self.counts = self._flat // tables.shape[-2], self.of(tables)

    def of(self, figures: Array) -> Array:
        """Their figures, from shape `(..., values, n)` to shape `(n, values that occur)`."""
        return array_namespace(figures).ascontiguousarray(figures[self._where].T)

    def marked(self, marks: Array) -> Array:
        """Their marks, put back in a mask of all the tables' values."""
        mask = array_namespace(marks).zeros(self._shape, dtype=bool)
        mask.ravel()[self._flat] = marks
        return mask


@lru_cache(maxsize=128)  # near the leaves, the same small totals come again and again
def every_table(
    rows: tuple[int, ...], columns: tuple[int, ...], term: Callable[[Array], Array], most: int
) -> Array | None:
    """For each table of counts with these totals, the sum of `term` over its cells.

    The tables are filled in cell by cell, each partial table becoming one for every count that
    the next cell could hold. If there would be over `most`, the answer is `None`.

    Examples:
        >>> every_table((2, 2), (2, 2), np.square, most=10)  # 0 2 2 0, then 1 1 1 1, then 2 0 0 2
        array([8., 4., 8.])
    """
    unused, sums = np.array([columns], np.int64), np.zeros(1)  # what each column has yet to place
    for total in rows:
        wanted = np.full(len(sums), total)  # what this row has still to take
        for column in range(len(columns)):
            least = np.maximum(wanted - unused[:, column + 1 :].sum(axis=1), 0)
            ways = np.minimum(wanted, unused[:, column]) - least + 1
            if ways.sum() > most:
                return None
            cell = ranges(least, ways)
            unused, wanted = unused.repeat(ways, axis=0), wanted.repeat(ways) - cell
            unused[:, column] -= cell
            sums = sums.repeat(ways) + term(cell)
    return sums
