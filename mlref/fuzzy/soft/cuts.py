"""The soft cut of greatest fuzzy gain, for every numeric column at every node of a batch.

Putting every row to every ramp would take quadratic time. But a ramp is straight, so the rows on
it matter only through two sums: their weight, and their weight times their value. With the values
in order, each is the difference of two running sums.

A *line* is one column at one node, with a *place* for each of its distinct values. The values are
rescaled to run from 0 to 1, and the weights are shares of the node's, so that no size of number
overflows or drowns its neighbours.
"""

from collections.abc import Iterator

import numpy as np

from mlref.backend import Array, array_namespace, to_device
from mlref.criteria import ENTROPY
from mlref.estimates import TINY, TOLERANCE
from mlref.fuzzy.soft.ramps import WIDEST
from mlref.kernels.blocks import block_size
from mlref.kernels.counting import Segments, count, renumber, running_totals, sort_with_order
from mlref.old.induction.batch import Batch, CutWatcher, Offer
from mlref.old.induction.ranks import GAP
from mlref.old.induction.rules import Rules, Split
from mlref.old.induction.training import TrainingSet

_NARROWEST = 1e-7
"""A ramp that spans less of its line than this is lost in rounding, and is taken as crisp."""


class Lines:
    """Some numeric columns of a batch, sorted and tallied.

    Attributes:
        line: The line of each place. Lines are numbered column by column, then node by node.
        by_line: Which stretch of the places belongs to each line.
        rank: The rank of each place's value. Unknown values come first, and weigh nothing.
        value: The rescaled value.
        is_boundary: Whether a cut after the place lies on a class boundary.
        weight: The running sum of each class's weight before each place.
        moment: The same of weight times value.
        deviation: The standard deviation of each line, with rows counting by their memberships.
        half_range: Half of what each line's values were divided by.
    """

    def __init__(self, data: TrainingSet, batch: Batch, columns: Array, classes: Array) -> None:
        xp, nodes, entries = array_namespace(classes), len(batch.nodes), batch.entries
        bits = int(data.ranks.n_values[columns].max()).bit_length()
        keys = batch.codes(data, columns) | entries.node << bits
        keys, entry = sort_with_order(keys, nodes << bits)
        keys = (keys + (xp.arange(len(columns))[:, None] * nodes << bits)).ravel()
        is_last = xp.ones(len(keys), dtype=bool)  # the last entry of its place
        is_last[:-1] = keys[:-1] != keys[1:]
        last, entry = xp.flatnonzero(is_last), entry.ravel()
        self.line, self.rank = keys.take(last) >> bits, keys.take(last) & (2**bits - 1)
        self.by_line = by_line = Segments(xp.bincount(self.line))
        known, classes = self.rank != GAP, classes.take(entry)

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

        share = (entries.weights / batch.by_node.spread(batch.weight)).take(entry)
        shape = int(classes.max()) + 1, len(known)
        table = count([classes, is_last.cumsum() - is_last], shape, share) * known
        self.weight, self.moment = _running(table), _running(table * self.value)
        self.deviation = self._deviation(table.sum(axis=0))

    def _deviation(self, weight: Array) -> Array:
        shape = [len(self.half_range)]
        total = count([self.line], shape, weight) + TINY
        mean = count([self.line], shape, weight * self.value) / total
        squares = weight * (self.value - self.by_line.spread(mean)) ** 2
        return (count([self.line], shape, squares) / total) ** 0.5

    def tables(self, cut: Array, widths: Array) -> Array:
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

        # left = (all before the ramp) + Σ weight × (1/2 − (value − point) / width)
        on_ramp, moment = _between(self.weight, foot, top), _between(self.moment, foot, top)
        left = _between(self.weight, start, foot) + on_ramp / 2
        left -= (moment - point * on_ramp) / (width + TINY)
        return xp.maximum(xp.stack([left, _between(self.weight, start, end) - left]), 0)


def _running(values: Array) -> Array:
    """The total before each place on the last axis, and then the total of all."""
    totals = array_namespace(values).zeros((*values.shape[:-1], values.shape[-1] + 1))
    totals[..., 1:] = running_totals(values, axis=-1)
    return totals


def _between(running: Array, start: Array, end: Array) -> Array:
    return running.take(end, axis=-1) - running.take(start, axis=-1)


def soft_offers(
    data: TrainingSet, batch: Batch, deviations: float, rules: Rules, watch: CutWatcher | None
) -> Iterator[tuple[Offer, Array]]:
    """The best soft cuts of a few columns at a time, and their widths, shape `(columns, nodes)`."""
    xp, nodes = array_namespace(batch.weight), len(batch.nodes)

    # Each node numbers only the classes that it has, so that deep nodes have small tables.
    keys = batch.entries.node * data.n_classes + batch.classes
    pairs, pair = renumber(keys, nodes * data.n_classes)
    node, real_class = pairs // data.n_classes, pairs % data.n_classes
    own_class = xp.arange(len(pairs)) - xp.searchsorted(node, node)
    places = min(len(batch.entries), nodes * int(data.ranks.n_values[data.numeric].max()))
    step = max(1, block_size() // max(len(batch.entries), places * int(own_class.max()) // 4))

    for start in range(0, len(data.numeric), step):
        columns = data.numeric[start : start + step]
        lines, shape = Lines(data, batch, columns, own_class.take(pair)), (len(columns), nodes)
        width = deviations * lines.deviation
        width *= width > _NARROWEST

        cuts = xp.flatnonzero(lines.is_boundary)
        tables = lines.tables(cuts, width)
        sides = tables.sum(axis=1)
        least = ((rules.min_leaf - TOLERANCE) / batch.weight).take(lines.line.take(cuts) % nodes)
        remaining = xp.full(len(lines.line), np.inf)
        remaining[cuts] = xp.where(
            xp.minimum(sides[0], sides[1]) > least,
            ENTROPY.total(sides, ENTROPY.term(tables).sum(axis=1)).sum(axis=0),
            np.inf,
        )
        if watch:
            _show(watch, lines, columns, nodes, remaining)

        best = lines.by_line.first_lowest(remaining[None], TOLERANCE)[0]
        n_cuts = lines.by_line.sum(remaining < np.inf)
        found = (lines.tables(best, width) * (n_cuts > 0)).reshape(2, -1, *shape) * batch.weight
        table = xp.zeros((data.n_classes, 2, *shape))
        table[real_class, :, :, node] = found[:, own_class, :, node]
        ranks = (lines.rank.take(xp.minimum(best + i, lines.by_line.lasts)) for i in (0, 1))
        low, high = (rank.reshape(shape) for rank in ranks)
        split = Split(table.transpose(2, 3, 1, 0), batch.weight, n_cuts.reshape(shape))
        with np.errstate(over="ignore"):
            width = xp.minimum(width * lines.half_range * 2, WIDEST)
        yield Offer(columns, split, ranks=(low, high)), width.reshape(shape)


def _show(watch: CutWatcher, lines: Lines, columns: Array, nodes: int, remaining: Array) -> None:
    for j in range(len(columns)):
        mine = lines.line // nodes == j
        node, rank = lines.line[mine] % nodes, lines.rank[mine]
        watch(columns[j : j + 1], node, rank[None], remaining[mine][None])
