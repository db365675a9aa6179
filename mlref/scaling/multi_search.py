"""The best multi-split of every numeric column at every node of a batch."""

from collections.abc import Iterator
from typing import NamedTuple

import numpy as np

from mlref.backend import Array, array_namespace, to_device, to_host
from mlref.criteria import TOLERANCE, first_best
from mlref.kernels.blocks import block_size
from mlref.kernels.counting import running_totals
from mlref.old.trees import C45
from mlref.scaling.charging import cuts_charged
from mlref.scaling.multisplitting import (
    interval_impurities,
    is_boundary,
    least_impurities,
    trace_back,
)


class MultiSplits(NamedTuple):
    """What was found in some tables. The last axis of each array has a place for each table.

    Attributes:
        remaining: The least entropy that 2, 3, ... intervals leave, per row of the node.
        ways: The number of ways to choose the cuts of that many intervals.
        penalty: What each number of intervals is charged for that choice.
        intervals: How many intervals are best; 1 if there is no admissible cut.
        ends: The rank of the highest value in each interval.
        following: The rank of the next value that is present.
        table: The class counts in each interval, with the classes first.
    """

    remaining: Array
    ways: Array
    penalty: Array
    intervals: Array
    ends: Array
    following: Array
    table: Array


def ways_to_cut(cuts: Array, intervals: int) -> Array:
    r"""In how many ways some possible cuts make $k = 2, 3, \ldots$ intervals: $\binom{m}{k - 1}$.

    Examples:
        >>> ways_to_cut(np.array(5), intervals=4)
        array([ 5., 10., 10.])
    """
    xp, ways = array_namespace(cuts), [cuts * 1.0]
    for chosen in range(1, intervals - 1):
        ways.append(ways[-1] * (cuts - chosen) / (chosen + 1))
    return xp.maximum(xp.stack(ways), 1)


def best_multisplits(
    table: Array, weight: Array, each: Array, rules: C45, most: int
) -> MultiSplits:
    """For each table, the split into at most `most` intervals that gains most after its penalty.

    Args:
        table: Counts of shape `(classes, values, tables)`.
        weight: The weight of each table's node, with the rows whose value is unknown.
        each: How many cuts each fixed threshold of a table stands for.
        rules: They say how light an interval may be, and whether there is a penalty.
        most: The most intervals.
    """
    xp, (_, values, tables) = array_namespace(table), table.shape
    below = running_totals(xp.concatenate([table[:, :1] * 0, table], axis=1), axis=1)  # by rank
    least = xp.maximum(rules.least_side(below[:, -1].T) - TOLERANCE, 0)
    left, present = below[:, 1:].sum(axis=0), table.sum(axis=0) > 0
    tried = (present & (xp.minimum(left, left[-1] - left) > least)).sum(axis=0)
    ways = ways_to_cut(cuts_charged(tried, each, left[-1]), most)
    penalty = xp.log2(ways) / weight * rules.threshold_penalty

    remaining, intervals = xp.full(ways.shape, np.inf), xp.full(tables, 1)
    ends, following = xp.full((most, tables), values), xp.full((most, tables), values)
    for group, ranks, next_ranks in _boundary_points(table, present):
        shares = below[:, ranks, group] / weight[group]
        within = interval_impurities(shares, rules.impurity, least[group] / weight[group])
        best = least_impurities(within, most)
        remaining[:, group] = best[1:, -1]
        charged = best[1:, -1] + penalty[:, group]
        k = xp.where(charged.min(axis=0) < np.inf, first_best(-charged.T) + 2, 1)
        points = trace_back(within, best, k, rules.tolerance), xp.arange(len(group))
        intervals[group], ends[:, group], following[:, group] = k, ranks[points], next_ranks[points]

    edges = below[:, xp.concatenate([ends[:1] * 0, ends]), xp.arange(tables)]
    split = edges[:, 1:] - edges[:, :-1]
    return MultiSplits(remaining, ways, penalty, intervals, ends, following, split)


def _boundary_points(table: Array, present: Array) -> Iterator[tuple[Array, Array, Array]]:
    """Groups of tables, with the ranks below and above each point, shape `(points, tables)`.

    Tables with about as many points go together, and are padded by repeating the end of the range.
    """
    xp, (classes, values, tables) = array_namespace(table), table.shape
    owner, value = present.T.nonzero()
    counts = table.reshape(classes, -1).take(value * tables + owner, axis=1).T
    (before,) = (is_boundary(counts) & (owner[1:] == owner[:-1])).nonzero()
    if not len(before):
        return
    number = xp.bincount(owner.take(before), minlength=tables)
    first, on_host = number.cumsum() - number, to_host(number)

    by_size = np.argsort(on_host, kind="stable")[np.count_nonzero(on_host == 0) :]
    while len(by_size):
        widest = int(on_host[by_size[-1]]) + 2
        step = max(1, 4 * block_size() // (widest**2 * classes))
        group, by_size = to_device(by_size[-step:]), by_size[:-step]
        point = xp.arange(widest)[:, None]
        place = before.take(xp.minimum(first[group] + point - 1, len(before) - 1))
        ranks, next_ranks = (
            xp.where(point > number[group], values, value.take(at) + 1) * (point > 0)
            for at in (place, place + 1)
        )
        yield group, ranks, next_ranks
