r"""Optimal multi-splitting (Elomaa and Rousu, 1999, "General and efficient multisplitting of
numerical attributes", Machine Learning 36).

Which cuts divide a numeric attribute into $k$ intervals with the least impurity? Cutting greedily,
one best cut after another, can miss them. Two facts make an exact answer affordable.

1. The best cuts lie at *boundary points*, where the mixture of classes changes.
2. The impurity of a split is a sum over its intervals. So the best split into $k$ intervals is a
   last interval, after the best split into $k - 1$ of what lies before it:

$$\mathrm{best}(k, j) = \min_{i < j}\, [\mathrm{best}(k - 1, i) + \mathrm{within}(i, j)]$$

With $B$ boundary points that takes about $k B^2$ steps. Point 0 is the start of the range, and the
last point is its end. Any further axes of an array are carried along, to do many columns at once.

Boundary points are those of the authors' "Generalizing boundary points" (2000). Our choice: of
equally good splits, the one with the fewest intervals wins, and then that whose last cut is lowest.
"""

from typing import Any

import numpy as np

from mlref.backend import Array, array_namespace, to_device, to_host
from mlref.criteria import ENTROPY, Impurity, first_best, shares
from mlref.data import examples
from mlref.errors import InputError, require
from mlref.kernels.counting import count, running_totals
from mlref.preprocessing.intervals import between

MAX_CELLS = 10_000_000
"""The most boundary points, squared, times classes."""

MAX_INTERVALS = 20
_NOISE = 1e-12


def is_boundary(table: Array) -> Array:
    """Whether the classes are mixed differently in each row of a table and in the next.

    Examples:
        >>> is_boundary([[2, 0], [1, 0], [1, 1], [2, 2], [0, 3]])
        array([False,  True, False,  True])
    """
    mixture = shares(table)
    return ((mixture[1:] - mixture[:-1]) ** 2).sum(axis=-1) > _NOISE**2


def interval_impurities(below: Array, impurity: Impurity = ENTROPY, least: Array = 0) -> Array:
    """`within[i, j]`: the impurity of the rows from point `i` to point `j`, times their number.

    Args:
        below: The class counts below each point, shape `(classes, points, ...)`.
        impurity: `ENTROPY` or `GINI`.
        least: An interval must weigh more than this, or its impurity is infinite.

    Examples:
        >>> interval_impurities(np.array([[0, 2, 2], [0, 0, 2]]))  # two yes, and then two no
        array([[inf,  0.,  4.],
               [inf, inf,  0.],
               [inf, inf, inf]])
    """
    xp, (classes, points, *others) = array_namespace(below), below.shape
    if points**2 * classes > MAX_CELLS:
        raise InputError(
            f"{points - 2:,} boundary points in {classes:,} classes need more than the limit of "
            f"{MAX_CELLS:,} counts. Round the numbers, or use fewer bins."
        )
    i, j = (xp.arange(points)[:, None] < xp.arange(points)).nonzero()
    counts = below.take(j, axis=1) - below.take(i, axis=1)
    n = counts.sum(axis=0)
    within = xp.full((points, points, *others), np.inf)
    within[i, j] = xp.where(n > least, impurity.total(n, impurity.term(counts).sum(axis=0)), np.inf)
    return within


def least_impurities(within: Array, intervals: int) -> Array:
    """`best[k - 1, j]`: the least impurity of `k` intervals that end at point `j`.

    Examples:
        >>> least_impurities(interval_impurities(np.array([[0, 2, 2], [0, 0, 2]])), intervals=2)
        array([[inf,  0.,  4.],
               [inf, inf,  0.]])
    """
    best = [within[0]]
    for _ in range(1, intervals):
        best.append((best[-1][:, None] + within).min(axis=0))
    return array_namespace(within).stack(best)


def trace_back(within: Array, best: Array, intervals: Array, tolerance: float) -> Array:
    """The point at which each interval of the best split ends, shape `(len(best), columns)`.

    The arrays' last axis is for columns, each with its own number of `intervals`. Those that a
    column does not use are empty, and come last.
    """
    xp, columns = array_namespace(within), len(intervals)
    ends = [xp.full(columns, len(within) - 1)]
    for k in reversed(range(1, len(best))):  # k intervals come before the one that is found
        totals = best[k - 1] + within[:, ends[-1], xp.arange(columns)]
        ends.append(xp.where(k < intervals, first_best(-totals.T, tolerance), ends[-1]))
    return xp.stack(ends[::-1])


def optimal_cuts(
    values: Any,
    classes: Any,
    intervals: int,
    impurity: Impurity = ENTROPY,
    sample_weight: Any = None,
) -> list[float]:
    """The cuts that divide some numbers into at most so many intervals, with the least impurity.

    Each cut is halfway between two values. Rows that lack a value or a class are left out.

    Examples:
        >>> optimal_cuts([1, 2, 3, 4, 5, 6], ["a", "a", "b", "b", "b", "a"], intervals=3)
        [2.5, 5.5]
    """
    require("intervals", intervals, at_least=1, at_most=MAX_INTERVALS, whole=True)
    data = examples({"values": values}, classes, sample_weight).labelled()
    data = data.only(~np.isnan(data.X.cells[:, 0]))
    if not len(data.y):
        return []
    if data.X.attributes[0].labels is not None:
        raise InputError("The values to cut must be numbers.")
    distinct, place = np.unique(data.X.cells[:, 0], return_inverse=True)
    shape = len(distinct), len(data.header.classes)
    table = count([to_device(place), to_device(data.y)], shape, to_device(shares(data.weights)))

    xp = array_namespace(table)
    points = np.concatenate([[0], np.flatnonzero(to_host(is_boundary(table))) + 1, [len(table)]])
    below = running_totals(xp.concatenate([table[:1] * 0, table]), axis=0)[to_device(points)]
    within = interval_impurities(below.T[:, :, None], impurity)
    best = least_impurities(within, intervals)
    fewest = first_best(-best[:, -1].T, _NOISE) + 1
    ends = points[to_host(trace_back(within, best, fewest, _NOISE))[:, 0]]
    cuts = ends[ends < len(distinct)]
    return between(distinct[cuts - 1], distinct[cuts]).tolist()
