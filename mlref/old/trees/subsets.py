"""Dividing the values of a nominal attribute into two groups, for CART.

With $m$ values there are $2^{m-1} - 1$ ways. Breiman et al. (1984) show that with two classes
the best is among just $m - 1$ of them: line the values up by their share of one class, and cut
the line. With more classes there is no such shortcut. We then try every way up to
`max_values` values, and beyond that line the values up by each class in turn,
which is our choice and may miss the best.
"""

from collections.abc import Callable

import numpy as np

from mlref.backend import Array, array_namespace, to_host
from mlref.estimates import first_best, shares
from mlref.kernels.blocks import block_size
from mlref.kernels.counting import running_totals

Merit = Callable[[Array], Array]
"""Scores tables of shape `(..., 2, classes)`; higher is better."""


def best_subset(table: Array, merit: Merit, tolerance: float, max_values: int = 10) -> Array:
    """Mark the values that go left, which always include the first value present.

    Args:
        table: Counts of shape `(..., values, classes)`.
        merit: What to maximise.
        tolerance: Merits this close tie.
        max_values: With over two classes, the most values for which every grouping is tried.

    Examples:
        >>> from mlref.criteria import information_gain
        >>> best_subset(np.array([[2, 3], [4, 0], [3, 2]]), information_gain, 1e-10)
        array([ True, False,  True])
    """
    xp = array_namespace(table)
    tables = table.reshape(-1, *table.shape[-2:])
    present = tables.sum(axis=-1) > 0
    n_present = present.sum(axis=-1)

    left = xp.zeros(present.shape, dtype=bool)
    most_in_full = 2 if table.shape[-1] <= 2 else max_values
    for m in np.unique(to_host(xp.minimum(n_present, most_in_full + 1))).tolist():
        if m > most_in_full:
            alike = xp.flatnonzero(n_present >= m)
            left[alike] = _best_cut_of_a_line(tables[alike], merit, tolerance)
        elif m >= 2:
            alike = xp.flatnonzero(n_present == m)[:, None]
            values = xp.argsort(~present[alike[:, 0]], axis=-1, kind="stable")[:, :m]
            step = max(1, 32 * block_size() // (2**m * table.shape[-1]))
            for at in (slice(start, start + step) for start in range(0, len(alike), step)):
                part = alike[at], values[at]
                left[part] = _best_of_all(tables[part], merit, tolerance)

    first_goes_left = xp.take_along_axis(left, present.argmax(axis=-1)[:, None], axis=-1)
    return (left == first_goes_left).reshape(table.shape[:-1])


def _best_of_all(tables: Array, merit: Merit, tolerance: float) -> Array:
    """Try every grouping: the binary digits of 1, 2, 3, ... say which values go left."""
    xp, m = array_namespace(tables), tables.shape[1]
    groupings = (xp.arange(1, 2 ** (m - 1))[:, None] >> xp.arange(m)) & 1
    left, right = groupings.astype(float) @ tables, (1.0 - groupings) @ tables
    return groupings[first_best(merit(xp.stack([left, right], axis=-2)), tolerance)] == 1


def _best_cut_of_a_line(tables: Array, merit: Merit, tolerance: float) -> Array:
    """Line the values up by their share of a class, and try each cut of that line."""
    xp, classes = array_namespace(tables), tables.shape[-1]
    share = shares(tables).round(12)  # so that rounding noise does not order equal shares
    best_left = xp.zeros(tables.shape[:2], dtype=bool)
    best = xp.full((len(tables), 1), -xp.inf)
    for c in range(1 if classes <= 2 else classes):
        line = xp.argsort(share[:, :, c], axis=-1, kind="stable")
        left = running_totals(xp.take_along_axis(tables, line[:, :, None], axis=1), axis=1)
        merits = merit(xp.stack([left, left[:, -1:] - left], axis=-2))
        cut, top = first_best(merits, tolerance)[:, None], merits.max(axis=-1, keepdims=True)
        better = top > best + tolerance
        best_left = xp.where(better, xp.argsort(line, axis=-1, kind="stable") <= cut, best_left)
        best = xp.where(better, top, best)
    return best_left
