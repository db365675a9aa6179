"""Trying every cut of some numeric columns, at all the nodes of a group at once.

By hand, one sorts a node's rows by value, moves them one at a time from the right of the cut to
the left, and works out the impurity of both sides at each step. There are three ways to do that,
and `sweep_for` picks the quickest that applies.

- `ByCounts` keeps a running count for each class, and scores only the places where the value
  changes. It suits any rows, but its cost grows with the number of classes.
- `ByChanges` uses the fact that moving a row changes the count of one class, and so one term of the
  impurity. It adds up those changes, so its cost does not depend on the number of classes.
- `ByKnownChanges` is for rows with no weights and no missing values. The third row of a class then
  changes its term by the same amount in every column, so the changes are worked out only once.

Running sums are kept in integers, as multiples of a tiny fraction of the node's weight. That is
seven times faster than in floats, and exact, so the order of adding cannot matter. A sum that runs
on through many nodes may overflow, but the differences that are taken of it are still right.
"""

from collections.abc import Callable
from functools import cache
from typing import Any, NamedTuple, Protocol

import numpy as np

from mlref.backend import Array, array_namespace, to_device
from mlref.kernels.counting import Segments, sort_rows, sort_with_order, wide_enough
from mlref.kernels.ranks import MISSING
from mlref.kernels.training_set import Group

_FEW_CLASSES = 4
"""Up to here, a running count for each class is quicker than a second sort."""

_ONE = 2.0**56
"""The integer that stands for 1. Sums of terms stay far below 2**63."""

_RULED_OUT = 1e9
"""This is added to the impurity of a cut that is not admissible, which is quicker than `where`."""


class CutRules(Protocol):
    """What an algorithm says about cuts. See `induction.rules.Thresholds`."""

    @property
    def impurity(self) -> Any: ...
    @property
    def min_gap(self) -> float: ...
    @property
    def tolerance(self) -> float: ...
    def too_light(self, known: Array) -> Array: ...


class Best(NamedTuple):
    """The best cuts of some columns. Each array's shape ends in `(columns, nodes)`.

    Attributes:
        below: The class counts below the cut, with the classes first.
        above: Those above it.
        n_admissible: How many cuts were admissible. If none was, the rest means nothing.
        low: The rank of the value just below the cut.
        high: That of the value just above it.
    """

    below: Array
    above: Array
    n_admissible: Array
    low: Array
    high: Array


Watcher = Callable[[Array, Array, Array, Array], None]
"""Is shown some columns, and then for each place in their rows of cuts: its node, the rank before
it (`MISSING` if it is no cut), and the impurity that it leaves (infinite if not admissible)."""


def sweep_for(group: Group, rules: CutRules, has_missing: bool) -> "Sweep":
    """The quickest way to sweep some columns of a group, given whether they have missing values.

    Examples:
        >>> rows = training_set("weather-numeric").rows()
        >>> (root,) = rows.groups(np.array([True]), weight=np.array([14.0]), root=np.array([0]))
        >>> sweep = sweep_for(root, mlref.trees.C45().grower(rows).splitter.thresholds, False)
        >>> sweep.best_cuts(np.array([2]), None).below.ravel()  # humidity up to 80, by yes and no
        array([6., 1.])
    """
    if group.entries.weight is None and not has_missing and _slopes(rules.impurity.total):
        return ByKnownChanges(group, rules)
    return (ByCounts if group.data.n_classes <= _FEW_CLASSES else ByChanges)(group, rules)


class Sweep:
    """What the three ways share. Place `i` is the cut after the `i`-th entry in order of value.

    Attributes:
        size: Each node's weight, scaled by a power of two, which rounds nothing, to be about 1.
        scale: That power of two.
    """

    def __init__(self, group: Group, rules: CutRules) -> None:
        self.group, self.data, self.rules, self.by_node = group, group.data, rules, group.by_node
        self.xp = array_namespace(group.weight)
        self.size = self.xp.frexp(group.weight)[0]
        self.scale = self.size / group.weight
        self.tolerance = rules.tolerance * self.size
        self.rank_bits = int(self.data.ranks.n_values[self.data.numeric].max()).bit_length()
        self.limit = len(group.nodes) << self.rank_bits

    def best_cuts(self, columns: Array, watch: Watcher | None) -> Best:
        """The best admissible cut of each of some columns at each node."""
        raise NotImplementedError

    def _separable(self, columns: Array, rank: Array) -> Array:
        """Whether each entry's value is far enough below the next for a cut between them."""
        separable = self.xp.zeros(rank.shape, dtype=bool)
        if self.rules.min_gap:
            value = self.data.ranks.value(to_device(columns)[:, None], rank)
            separable[:, :-1] = value[:, :-1] + self.rules.min_gap < value[:, 1:]
        else:
            separable[:, :-1] = rank[:, :-1] < rank[:, 1:]
        return separable

    def _show(self, watch: Watcher, columns: Array, rank: Array, remaining: Array) -> None:
        unscaled = remaining / self.by_node.spread(self.size)
        shown = self.xp.where(remaining < _RULED_OUT / 2, unscaled, np.inf)
        watch(columns, self.group.entries.node, rank, shown)

    def _around(self, rank: Array, best: Array) -> tuple[Array, Array]:
        """The ranks on each side of some cuts."""
        return rank.take(best), rank.take(self.xp.minimum(best + 1, rank.size - 1))

    def _term(self, count: Array) -> Array:
        """What some scaled counts add to the impurity's sum, as integers."""
        return (self.rules.impurity.term(count) * _ONE).astype(np.int64)


class _Weighted(Sweep):
    """A sweep that must know which entry is at each place, to look up its weight."""

    def __init__(self, group: Group, rules: CutRules) -> None:
        super().__init__(group, rules)
        self.unit = 1 / (self.scale * _ONE)  # the weight that the integer 1 stands for
        self.weight = (group.entries.weights / self.by_node.spread(self.unit)).astype(np.int64)
        self.node_key = group.entries.node.astype(wide_enough(self.limit)) << self.rank_bits

    def _sort_by_value(self, columns: Array) -> tuple[Array, Array]:
        """Each column's ranks, rising within each node, and the entries that they belong to."""
        rank, entry = sort_with_order(self.group.codes(columns) | self.node_key, self.limit)
        rank &= 2**self.rank_bits - 1
        return rank, entry

    def _least(self, known: Array) -> Array:
        """The scaled weight that each side must exceed, given the known class counts."""
        return self.xp.maximum(self.rules.too_light(known.T).T, 0) * self.scale


class ByCounts(_Weighted):
    """Sweeps with a running count for each class."""

    def __init__(self, group: Group, rules: CutRules) -> None:
        super().__init__(group, rules)
        self.weight = self.weight * (group.classes == self.xp.arange(self.data.n_classes)[:, None])

    def best_cuts(self, columns: Array, watch: Watcher | None) -> Best:
        """See `Sweep.best_cuts`. A *line* is the cuts of one column at one node."""
        xp, (_, term, total) = self.xp, self.rules.impurity
        rank, entry = self._sort_by_value(columns)
        weight = self.weight.take(entry.ravel(), axis=1)
        if self.data.has_missing[columns].any():  # a missing value is on neither side
            weight *= rank.ravel() != MISSING

        # Each line also lists the place after its last entry, where its totals stand.
        is_listed = self._separable(columns, rank)
        is_listed[:, self.by_node.lasts] = True
        (place,) = is_listed.ravel().nonzero()
        by_line = Segments(self.by_node.sum(is_listed).ravel())
        so_far = weight.cumsum(axis=1).take(place, axis=1)
        at_end = so_far.take(by_line.lasts, axis=1)
        known = at_end.copy()
        known[:, 1:] -= at_end[:, :-1]

        above = by_line.spread(at_end) - so_far
        below, above = _floats(by_line.spread(known) - above), _floats(above)
        left, right = below.sum(axis=0), above.sum(axis=0)
        remaining = total(left, term(below).sum(axis=0)) + total(right, term(above).sum(axis=0))

        shape = len(columns), len(self.size)
        least = self._least(known.reshape(-1, *shape) * self.unit)
        admissible = xp.minimum(left, right) > by_line.spread(least.ravel())
        remaining += ~admissible * _RULED_OUT
        tolerance = (xp.zeros(shape) + self.tolerance).ravel()
        best = by_line.first_lowest(remaining[None], tolerance).reshape(shape)
        if watch:
            everywhere = xp.full(rank.shape, np.inf)
            everywhere.ravel()[place] = remaining
            self._show(watch, columns, rank, everywhere)

        below, above = below.take(best, axis=1) / self.scale, above.take(best, axis=1) / self.scale
        n_admissible = by_line.sum(admissible).reshape(shape)
        return Best(below, above, n_admissible, *self._around(rank, place.take(best)))


class _Stretches(Segments):
    """A group's entries in order of class and node. The stretches are alike in every column.

    Attributes:
        counts: How many entries there are of each class at each node.
        of_class: Each stretch's class.
        node: Its node.
    """

    def __init__(self, group: Group) -> None:
        xp, k, nodes = array_namespace(group.weight), group.data.n_classes, len(group.nodes)
        counts = xp.bincount(group.classes * nodes + group.entries.node, minlength=k * nodes)
        self.counts = counts.reshape(k, nodes)
        self.of_class, self.node = self.counts.nonzero()
        super().__init__(self.counts[self.of_class, self.node])

    def order(self, classes: Array) -> Array:
        """The flat places of some rows of entries, when each row is sorted by these classes."""
        order = sort_with_order(classes, len(self.counts))[1]
        order += self.xp.arange(len(order))[:, None] * order.shape[1]
        return order

    def go_left(self, order: Array, best: Array) -> Array:
        """Which entries, in that order, are below the best cut of their column and node."""
        return order <= self.spread(best.take(self.node, axis=1))

    def class_counts(self, weight: Array) -> Array:
        """Total some weights that are in that order, to shape `(classes, columns, nodes)`."""
        counts = self.xp.zeros((len(self.counts), len(weight), self.counts.shape[1]))
        counts[self.of_class, :, self.node] = self.sum(weight).T
        return counts


class ByChanges(_Weighted):
    """Sweeps by adding up how each move changes one term, which takes a second sort, by class."""

    def __init__(self, group: Group, rules: CutRules) -> None:
        super().__init__(group, rules)
        self.by_stretch, self.classes = _Stretches(group), group.classes.astype(np.int32)

    def best_cuts(self, columns: Array, watch: Watcher | None) -> Best:
        """See `Sweep.best_cuts`."""
        xp, by_node, by_stretch = self.xp, self.by_node, self.by_stretch
        rank, entry = self._sort_by_value(columns)
        weight = self.weight.take(entry)
        if self.data.has_missing[columns].any():  # a missing value is on neither side
            weight *= rank != MISSING
        left, right = _floats(by_node.running_sum(weight)), _floats(by_node.remaining_sum(weight))

        by_class = by_stretch.order(self.classes.take(entry))
        weight = weight.take(by_class)
        sums = by_stretch.running_sum, by_stretch.remaining_sum, by_stretch.sum
        moved, unmoved, whole = (self._term(_floats(of(weight))) for of in sums)
        change = xp.empty(rank.shape, dtype=np.int64)
        change.ravel()[by_class] = by_stretch.steps(moved)
        remaining = self.rules.impurity.total(left, _floats(by_node.running_sum(change)))
        change.ravel()[by_class] = -by_stretch.steps(unmoved, before=whole)
        remaining += self.rules.impurity.total(right, _floats(by_node.remaining_sum(change)))

        known = by_stretch.class_counts(weight) * self.unit
        admissible = xp.minimum(left, right) > by_node.spread(self._least(known))
        admissible &= self._separable(columns, rank)
        remaining += ~admissible * _RULED_OUT
        best = by_node.first_lowest(remaining, self.tolerance)
        if watch:
            self._show(watch, columns, rank, remaining)
        below = by_stretch.class_counts(weight * by_stretch.go_left(by_class, best)) * self.unit
        return Best(below, known - below, by_node.sum(admissible), *self._around(rank, best))


class ByKnownChanges(Sweep):
    """Sweeps rows of weight 1, for which all but the order of the classes is known beforehand.

    Only that order is needed, so the class rides in the low bits of the sort key, which then
    usually fits in 32 bits. For entropy and Gini, `total(n, s)` is a straight line in the sum of
    terms `s`, and `n` is the same in every column. So a cut leaves `base + slope * s` on each side.
    """

    def __init__(self, group: Group, rules: CutRules) -> None:
        super().__init__(group, rules)
        xp, by_node, total = self.xp, self.by_node, rules.impurity.total
        self.by_stretch = by_stretch = _Stretches(group)
        self.known = by_stretch.counts.astype(float)

        self.class_bits = (self.data.n_classes - 1).bit_length()
        self.key = group.entries.node.astype(wide_enough(self.limit << self.class_bits))
        self.key <<= self.rank_bits + self.class_bits
        self.key |= group.classes

        # In order of value: the weights on the left and on the right of each place.
        sides = by_node.counted_from_each_end()
        least = xp.maximum(rules.too_light(self.known.T), 0)
        self.fills_both = sides.min(axis=0) > by_node.spread(least)
        sides = sides * by_node.spread(self.scale)
        bases = total(sides, 0.0)
        self.base = bases.sum(axis=0)

        # In order of class: how each move changes a term on each side. Moves count from 1.
        moved = by_stretch.counted_from_each_end() * by_stretch.spread(self.scale[by_stretch.node])
        terms = self._term(moved)
        whole = terms[0].take(by_stretch.lasts)
        change = by_stretch.steps(terms)
        change[1][by_stretch.starts] -= whole
        change = xp.concatenate([change[:, :1], change], axis=1)

        # The counters of `_moves`, and how many entries come before each stretch.
        self._bits, sizes = len(group.entries).bit_length(), by_stretch.counts.ravel()
        self._field = xp.arange(len(self.known), dtype=np.int64)[:, None, None] * self._bits
        before = (sizes.cumsum() - sizes).reshape(len(self.known), 1, -1)
        self._before, self._counters_at_first = before + 0.0, (before[..., :1] << self._field).sum()

        # One sum runs on through all the nodes, so it jumps at each to what that node starts with.
        starts_with = xp.zeros(len(self.size), dtype=np.int64)
        xp.add.at(starts_with.view(np.uint64), by_stretch.node, whole.view(np.uint64))
        drop = xp.zeros_like(starts_with)
        drop[1:] -= starts_with[:-1]
        slope, *others = _slopes(total)
        if not others:  # as with entropy, so that one sum serves both sides
            self.sums = [(change.sum(axis=0), drop + starts_with, slope / _ONE)]
        else:
            slopes = (total(sides, sides) - bases) / xp.maximum(sides * _ONE, 1)
            self.sums = list(zip(change, (drop, starts_with), slopes, strict=True))

    def best_cuts(self, columns: Array, watch: Watcher | None) -> Best:
        """See `Sweep.best_cuts`."""
        by_node = self.by_node
        rank = self.group.codes(columns).astype(self.key.dtype, copy=False) << self.class_bits
        rank |= self.key
        rank = sort_rows(rank, self.limit << self.class_bits)
        move, counts_below = self._moves(rank & 2**self.class_bits - 1)
        rank >>= self.class_bits
        rank &= 2**self.rank_bits - 1

        admissible = self._separable(columns, rank) & self.fills_both
        remaining = ~admissible * _RULED_OUT
        remaining += self.base
        for change, jump, slope in self.sums:
            steps = change.take(move)
            steps.T[by_node.starts] += jump[:, None]
            term = steps.cumsum(axis=1, out=steps).astype(float)
            term *= slope
            remaining += term
        best = by_node.first_lowest(remaining, self.tolerance)
        if watch:
            self._show(watch, columns, rank, remaining)
        below = counts_below(best)
        above = self.known[:, None] - below
        return Best(below, above, by_node.sum(admissible), *self._around(rank, best))

    def _moves(self, classes: Array) -> tuple[Array, Callable[[Array], Array]]:
        """Each entry's place, from 1, in order of class, and a way to count classes below a cut.

        With few classes no sort is needed: one integer holds a counter for each class, side by
        side in its bits, and one running sum advances them all.
        """
        xp, by_stretch, bits = self.xp, self.by_stretch, self._bits
        if len(self.known) * bits > 63:
            order = by_stretch.order(classes)
            move = xp.empty(classes.shape, dtype=np.intp)
            move.ravel()[order] = xp.arange(1, classes.shape[1] + 1)
            return move, lambda best: by_stretch.class_counts(by_stretch.go_left(order, best))

        shift = (classes * bits).astype(np.int64)
        counters = 1 << shift
        counters[:, 0] += self._counters_at_first
        counters = counters.cumsum(axis=1, out=counters)
        move = xp.right_shift(counters, shift, out=shift)
        move &= 2**bits - 1
        return move, lambda best: (counters.take(best) >> self._field & 2**bits - 1) - self._before


@cache
def _slopes(total: Callable[[Array, float], Array]) -> set[float]:
    """The slopes of an impurity's total in the sum of terms, at two weights; none if it bends."""
    first, second = np.diff([total(np.array([0.25, 0.5]), s) for s in (0.25, 0.5, 0.75)], axis=0)
    return set((4 * first).tolist()) if (first == second).all() else set()


def _floats(integers: Array) -> Array:
    floats = integers.astype(float)
    floats *= 1 / _ONE
    return floats
