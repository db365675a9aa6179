"""The best soft cut of every numeric column at every node of a group.

Putting every row to every ramp would take quadratic time. But a ramp is straight, so the rows on it
matter only through two sums, and with the values in order each is a difference of running sums.

A *line* is one column at one node, with a *place* for each of its distinct values. The values are
rescaled to run from 0 to 1, and the weights are shares of the node's, so that no size of number
overflows or drowns its neighbours.
"""

from collections.abc import Callable, Iterator
from functools import partial
from typing import Any, NamedTuple

import numpy as np

from mlref.backend import Array, array_namespace, to_device
from mlref.errors import InputError
from mlref.kernels import memberships
from mlref.kernels.blocks import block_size, stretches
from mlref.kernels.counting import Segments, count, renumber, running_totals, sort_with_order
from mlref.kernels.cuts import Cuts
from mlref.kernels.ranks import MISSING
from mlref.kernels.sweeps import Best, Watcher
from mlref.kernels.training_set import Group

MAX_CELLS = 10_000_000
"""The most distinct numbers in a column, times classes."""

WIDEST = 1e300
"""No ramp is wider, so that arithmetic on widths cannot overflow."""

_NARROWEST = 1e-7
"""A ramp that spans less of its line than this is lost in rounding, and is taken as crisp."""


class RampRules(NamedTuple):
    """What an algorithm says about soft cuts.

    Attributes:
        deviations: A ramp's width, in standard deviations of its column at its node.
        left: A class's weight on the left, from its weight before the ramp, its weight on the ramp,
            the sum of weight × value there, the threshold and the width.
        impurity: The best cut leaves least of this. If several tie, the lowest wins.
        too_light: The weight that each side must exceed.
        tolerance: Impurities this close are a tie.
    """

    deviations: float
    left: Callable[[Array, Array, Array, Array, Array], Array]
    impurity: Any
    too_light: float
    tolerance: float


def best_ramps(group: Group, rules: RampRules) -> tuple[Cuts, Array]:
    """For each node and numeric column, the best ramp on a class boundary: its counts and width.

    Examples:
        >>> from mlref.fuzzy import PengFlach
        >>> rows = training_set("weather-numeric").rows()
        >>> (root,) = rows.groups(np.array([True]), weight=np.array([14.0]), root=np.array([0]))
        >>> cuts, width = best_ramps(root, PengFlach().ramp_rules())
        >>> cuts.counts[0, 1].round(2).tolist(), round(float(width[0, 1]), 2)  # humidity
        ([[6.0, 1.0], [3.0, 4.0]], 4.96)
    """
    data, widths = group.data, dict[int, Array]()
    values = int(data.ranks.n_values[data.numeric].max())
    if values * data.n_classes > MAX_CELLS:
        raise InputError(
            f"A column of {values:,} distinct numbers and {data.n_classes:,} classes needs "
            f"over {MAX_CELLS:,} running sums. Round the numbers, or take a sample."
        )
    cuts = Cuts.found_by(partial(_search, group, rules, widths), group)
    return cuts, array_namespace(group.weight).concatenate(list(widths.values())).T


def _search(
    group: Group, rules: RampRules, widths: dict[int, Array], watch: Watcher | None
) -> Iterator[tuple[Array, Best]]:
    xp, data, nodes = array_namespace(group.weight), group.data, len(group.nodes)

    # Each node numbers only the classes that it has, so that deep nodes have small tables.
    keys = group.entries.node * data.n_classes + group.classes
    pairs, pair = renumber(keys, nodes * data.n_classes)
    node, real_class = pairs // data.n_classes, pairs % data.n_classes
    own_class = xp.arange(len(pairs)) - xp.searchsorted(node, node)
    places = min(len(group.entries), nodes * int(data.ranks.n_values[data.numeric].max()))
    step = block_size() // max(len(group.entries), places * int(own_class.max()) // 4)

    for block in stretches(len(data.numeric), step):
        columns = data.numeric[block]
        lines, shape = _Lines(group, columns, own_class.take(pair)), (len(columns), nodes)
        width = rules.deviations * lines.deviation
        width *= width > _NARROWEST
        with np.errstate(over="ignore"):
            widths[block.start] = xp.minimum(width * lines.half_range * 2, WIDEST).reshape(shape)

        cuts = xp.flatnonzero(lines.is_boundary)
        tables = lines.tables(cuts, width, rules)
        sides, (_, term, total) = tables.sum(axis=1), rules.impurity
        least = (rules.too_light / group.weight).take(lines.line.take(cuts) % nodes)
        left_over = total(sides, term(tables).sum(axis=1)).sum(axis=0)
        remaining = xp.full(len(lines.line), np.inf)
        remaining[cuts] = xp.where(xp.minimum(sides[0], sides[1]) > least, left_over, np.inf)
        if watch:
            for j in range(len(columns)):
                mine = lines.line // nodes == j
                seen = lines.line[mine] % nodes, lines.rank[mine][None], remaining[mine][None]
                watch(columns[j : j + 1], *seen)

        best = lines.by_line.first_lowest(remaining[None], xp.full(1, rules.tolerance))[0]
        n_cuts = lines.by_line.sum(remaining < np.inf).reshape(shape)
        found = lines.tables(best, width, rules).reshape(2, -1, *shape) * group.weight
        table = xp.zeros((data.n_classes, 2, *shape))
        table[real_class, :, :, node] = found[:, own_class, :, node]
        low, high = (lines.rank.take(xp.minimum(best + i, lines.by_line.lasts)) for i in (0, 1))
        yield (
            columns,
            Best(table[:, 0], table[:, 1], n_cuts, low.reshape(shape), high.reshape(shape)),
        )


class _Lines:
    """Some numeric columns of a group, sorted and tallied.

    Attributes:
        line: The line of each place. Lines are numbered column by column, then node by node.
        by_line: Which stretch of the places belongs to each line.
        rank: The rank of each place's value. Missing values come first, and weigh nothing.
        value: The rescaled value.
        is_boundary: Whether a cut after the place lies on a class boundary.
        weight: The running sum of each class's weight before each place.
        moment: The same of weight times value.
        deviation: The standard deviation of each line, with rows counting by their memberships.
        half_range: Half of what each line's values were divided by.
    """

    def __init__(self, group: Group, columns: Array, classes: Array) -> None:
        xp, data = array_namespace(classes), group.data
        nodes, entries = len(group.nodes), group.entries
        bits = int(data.ranks.n_values[columns].max()).bit_length()
        keys = group.codes(columns) | entries.node << np.int64(bits)
        keys, entry = sort_with_order(keys, nodes << bits)
        keys = (keys + (xp.arange(len(columns))[:, None] * nodes << np.int64(bits))).ravel()
        is_last = xp.ones(len(keys), dtype=bool)  # the last entry of its place
        is_last[:-1] = keys[:-1] != keys[1:]
        last, entry = xp.flatnonzero(is_last), entry.ravel()
        self.line, self.rank = keys.take(last) >> bits, keys.take(last) & (2**bits - 1)
        self.by_line = by_line = Segments(xp.bincount(self.line))
        known, classes = self.rank != MISSING, classes.take(entry)

        # A cut is on a boundary unless the rows at the values on both sides all have one class.
        changes = _running(classes[1:] != classes[:-1])
        first = xp.concatenate([last[:1] * 0, last + 1])
        self.is_boundary = known.copy()
        self.is_boundary[:-1] &= changes.take(last[1:]) > changes.take(first[:-2])
        self.is_boundary[by_line.lasts] = False

        column = by_line.spread(to_device(columns.repeat(nodes)))
        half = data.ranks.value(column, self.rank) / 2  # halves can be subtracted without overflow
        lowest = half.take(xp.minimum(by_line.starts + ~known.take(by_line.starts), by_line.lasts))
        self.half_range = half.take(by_line.lasts) - lowest
        divisor = by_line.spread(self.half_range + (self.half_range == 0))
        self.value = (half - by_line.spread(lowest)) * known / divisor

        share = (entries.weights / group.by_node.spread(group.weight)).take(entry)
        shape = int(classes.max()) + 1, len(known)
        table = count([classes, is_last.cumsum() - is_last], shape, share) * known
        self.weight, self.moment = _running(table), _running(table * self.value)
        self.deviation = self._deviation(table.sum(axis=0))

    def _deviation(self, weight: Array) -> Array:
        shape = [len(self.half_range)]
        total = count([self.line], shape, weight) + 1e-300
        mean = count([self.line], shape, weight * self.value) / total
        squares = weight * (self.value - self.by_line.spread(mean)) ** 2
        return (count([self.line], shape, squares) / total) ** 0.5

    def tables(self, cut: Array, widths: Array, rules: RampRules) -> Array:
        """The fuzzy table of the cut after each of some places, shape `(2, classes, cuts)`."""
        xp, line = array_namespace(cut), self.line.take(cut)
        start, end = self.by_line.starts.take(line), self.by_line.lasts.take(line) + 1
        point = (self.value.take(cut) + self.value.take(xp.minimum(cut + 1, end - 1))) / 2
        width = widths.take(line)

        # The ramp covers the places from `foot` up to `top`. All lines are searched at once.
        position = 2 * self.line + self.value
        foot = xp.searchsorted(position, 2 * line + xp.maximum(point - width / 2, 0))
        top = xp.searchsorted(position, 2 * line + xp.minimum(point + width / 2, 1.5))
        foot, top = xp.where(width > 0, foot, cut + 1), xp.where(width > 0, top, cut + 1)

        on_ramp, moment = _between(self.weight, foot, top), _between(self.moment, foot, top)
        left = rules.left(_between(self.weight, start, foot), on_ramp, moment, point, width)
        return xp.maximum(xp.stack([left, _between(self.weight, start, end) - left]), 0)


def _running(values: Array) -> Array:
    """The total before each place on the last axis, and then the total of all."""
    totals = array_namespace(values).zeros((*values.shape[:-1], values.shape[-1] + 1))
    totals[..., 1:] = running_totals(values, axis=-1)
    return totals


def _between(running: Array, start: Array, end: Array) -> Array:
    return running.take(end, axis=-1) - running.take(start, axis=-1)


def row_blocks(cells: Array, n_nodes: int) -> Iterator[tuple[slice, Array]]:
    """Blocks of rows on the backend, which fit in memory even if each row reaches every node."""
    for rows in stretches(len(cells), min(block_size() // 4, memberships.MAX_PIECES // n_nodes)):
        yield rows, to_device(np.ascontiguousarray(cells[rows]))
