"""A formula's total over the strata of very many small contingency tables."""

from collections.abc import Callable, Sequence

import numpy as np

from mlref.backend import Array
from mlref.kernels.blocks import stretches
from mlref.kernels.counting import ranges
from mlref.kernels.families import Counter

MOST_STACKED = 2048
"""Cells in a table that shares a call of the formula with others."""

MOST_BY_BITS = 128
"""Cells in one that is counted by bitmaps."""

Formula = Callable[[Array], Sequence[Array]]


def sum_over_strata(counter: Counter, formula: Formula, tables: Sequence[Sequence[int]]) -> Array:
    """For each `(*given, x, y)`, the sum of a formula on the table of x by y in every stratum.

    A stratum is a configuration of `given`, whose length is the same for all. The formula takes a
    stack of shape `(strata, x, y)`, and gives one or more figures for each stratum. Strata, rows
    and columns of zeros must add nothing to those, since they may be put in or left out.

    Examples:
        >>> counter = Counter("abc", [2, 2, 2], np.array([[0, 0, 1], [0, 1, 0], [0, 0, 1]]))
        >>> agreements = lambda stack: [stack[:, 0, 0] + stack[:, 1, 1]]
        >>> sum_over_strata(counter, agreements, [(1, 0, 2), (2, 0, 1)]).tolist()
        [[3.0, 1.0]]
    """
    variables = np.array(tables)
    shapes = np.take(counter.sizes, variables)
    is_small = shapes.prod(axis=1, dtype=float) <= MOST_STACKED
    bands = np.where(is_small, np.searchsorted([4, 8, 16], shapes[:, -2:].max(axis=1)), 3)
    sums = []
    for band in sorted(set(bands.tolist())):  # tables of like width are padded into one stack
        alike = np.flatnonzero(bands == band)
        for some in stretches(len(alike), 256 if band < 3 else 1):
            if band < 3:
                stack, starts = _stacked(counter, variables[alike[some]], shapes[alike[some]])
            else:
                *given, x, y = tables[alike[some.start]]
                stack, starts = counter.count_given(given, [x, y]), np.array([0])
            sums.append(np.add.reduceat(np.array(formula(stack)), starts, axis=1))
    return np.hstack(sums)[:, bands.argsort(kind="stable").argsort()]


def _stacked(counter: Counter, variables: Array, shapes: Array) -> tuple[Array, Array]:
    """The strata of some tables one after another, and where each table's begin."""
    q = shapes[:, :-2].prod(axis=1)
    starts = q.cumsum() - q
    # The strata run fastest in memory, since numpy is slow to sum many short rows.
    stack = np.zeros((shapes[:, -1].max(), shapes[:, -2].max(), q.sum())).T
    by_bits = counter.suits_bitmaps & (shapes.prod(axis=1) <= MOST_BY_BITS)
    for n in np.flatnonzero(~by_bits).tolist():
        rows, columns = shapes[n, -2:].tolist()
        table = counter.count(variables[n].tolist()).reshape(-1, rows, columns)
        stack[starts[n] : starts[n] + len(table), :rows, :columns] = table
    if len(chosen := np.flatnonzero(by_bits)):
        chosen = chosen[shapes[chosen, -1].argsort()]  # so that rows of one length come together
        n_rows = q[chosen] * shapes[chosen, -2]
        owner = chosen.repeat(n_rows)  # the table of each row
        stratum, x = np.divmod(ranges(0 * n_rows, n_rows), shapes[owner, -2])
        states, rest = [x], stratum
        for sizes in shapes[owner, :-2].T[::-1]:
            rest, state = np.divmod(rest, sizes)
            states.insert(0, state)
        *given, y = variables[owner].T
        counts = counter.bitmaps.count_where(np.array(given), np.array(states), y)
        stack[starts[owner] + stratum, x, : counts.shape[1]] = counts
    return stack, starts
