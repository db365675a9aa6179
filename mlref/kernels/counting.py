"""Counting, sorting and summing by groups, on numpy and on cupy.

Nothing here knows about trees. Each does, for very many small groups at once, what a loop would
do for one.
"""

import math
from collections.abc import Sequence
from functools import cached_property
from typing import Any

import numpy as np

from mlref.backend import Array, array_namespace
from mlref.kernels.blocks import block_size

_SIGN = np.int64(-(2**63))


def count(indices: Sequence[Array], shape: Sequence[int], weights: Array | None = None) -> Array:
    """A contingency table: the weight that falls on each combination of indices.

    Args:
        indices: An integer array for each axis of the table. They are broadcast together.
        shape: The length of each axis.
        weights: What each item counts for, if not 1. Broadcast too.

    Examples:
        >>> windy, play = np.array([0, 0, 1, 1, 1]), np.array([0, 0, 0, 1, 1])
        >>> count([windy, play], (2, 2))
        array([[2., 0.],
               [1., 2.]])
    """
    xp = array_namespace(indices[0])
    cell = indices[0].astype(np.intp, copy=False)
    for index, length in zip(indices[1:], shape[1:], strict=True):
        cell = cell * length + index
    if weights is not None and weights.shape != cell.shape:
        each, weights = weights, xp.empty(cell.shape)
        weights[...] = each
    weights = None if weights is None else weights.ravel()
    table = xp.bincount(cell.ravel(), weights=weights, minlength=math.prod(shape))
    return table.astype(float, copy=False).reshape(*shape)


def minimum_by_group(group: Array, n_groups: int, values: Array) -> Array:
    """The least of the values in each group, or infinity for a group that has none.

    Examples:
        >>> minimum_by_group(np.array([0, 2, 0]), 3, np.array([0.7, 0.4, 0.9]))
        array([0.7, inf, 0.4])
    """
    xp = array_namespace(values)
    if xp is np:
        lowest = np.full(n_groups, np.inf)
        np.minimum.at(lowest, group, values)
        return lowest
    # cupy's `minimum.at` rounds floats to 32 bits, so it is given integers in the same order:
    # a float's own bits, with the sign bit flipped, or with all flipped if it is negative.
    bits = xp.concatenate([xp.full(n_groups, np.inf), values]).view(np.int64)
    bits ^= bits >> 63 | _SIGN
    xp.minimum.at(bits[:n_groups].view(np.uint64), group, bits[n_groups:].view(np.uint64))
    return (bits[:n_groups] ^ (~bits[:n_groups] >> 63 | _SIGN)).view(float)


def running_totals(counts: Array, axis: int) -> Array:
    """The cumulative sums of some weights. They never fall, and a weight of 0 changes nothing.

    cupy adds floats in a tree, so its own `cumsum` promises neither, and "the total less the sum
    so far" can be negative. There the weights are added as integers, in steps of $2^{-61}$ of their
    total.

    Examples:
        >>> running_totals(np.array([0.5, 0.0, 2.0]), axis=0)
        array([0.5, 0.5, 2.5])
    """
    xp = array_namespace(counts)
    if xp is np:
        return counts.cumsum(axis=axis)
    exponent = xp.frexp(xp.maximum(counts + 0.0, 0.0 - counts).sum(axis=axis, keepdims=True))[1]
    steps = xp.ldexp(counts + 0.0, 61 - exponent).astype(np.int64)
    return xp.ldexp(steps.cumsum(axis=axis).astype(float), exponent - 61)


def renumber(keys: Array, limit: int) -> tuple[Array, Array]:
    """The distinct keys in order, and each key's place among them. All keys are below `limit`.

    Examples:
        >>> renumber(np.array([7, 2, 7]), limit=10)
        (array([2, 7]), array([1, 0, 1]))
    """
    xp = array_namespace(keys)
    if limit > 4 * len(keys) + 4096:  # a slot for each possible key would cost more than a sort
        distinct, place = xp.unique(keys, return_inverse=True)
        return distinct, place
    present = xp.zeros(limit, dtype=bool)
    present[keys] = True
    return present.nonzero()[0], (present.cumsum() - 1).take(keys)


def wide_enough(limit: int) -> type[np.signedinteger[Any]]:
    """The type for integers below `limit`. Those of 32 bits are sorted twice as fast."""
    return np.int32 if limit <= 2**31 else np.int64


def sort_rows(keys: Array, limit: int) -> Array:
    """Sort integers below `limit` along the last axis. The array that is given may be spoilt.

    cupy has its quick radix sort only for flat arrays, so there each key is marked with its row.

    Examples:
        >>> sort_rows(np.array([[5, 3], [1, 2]]), limit=6).tolist()
        [[3, 5], [1, 2]]
    """
    xp = array_namespace(keys)
    if xp is np or len(keys.shape) != 2 or len(keys) * limit >= 2**63:
        keys.sort(axis=-1)
        return keys
    mark = xp.arange(0, len(keys) * limit, limit, dtype=wide_enough(len(keys) * limit))[:, None]
    flat = sort_rows((keys + mark).ravel(), len(keys) * limit)
    return (flat.reshape(keys.shape) - mark).astype(keys.dtype, copy=False)


def sort_with_order(keys: Array, limit: int) -> tuple[Array, Array]:
    """Sort integers below `limit` along the last axis, stably. Returns them and their old places.

    Each key carries its place in its low bits, because sorting plain integers is several times
    faster than `argsort`.

    Examples:
        >>> keys, places = sort_with_order(np.array([5, 3, 5, 1]), limit=6)
        >>> print(keys, places)
        [1 3 5 5] [3 1 0 2]
    """
    xp = array_namespace(keys)
    bits = keys.shape[-1].bit_length()
    if limit << bits > 2**63:
        order = xp.argsort(keys, axis=-1, kind="stable")
        return xp.take_along_axis(keys, order, axis=-1), order
    packed: Array = keys.astype(wide_enough(limit << bits))
    packed <<= bits
    packed |= xp.arange(keys.shape[-1], dtype=packed.dtype)
    packed = sort_rows(packed, limit << bits)
    places = (packed & (2**bits - 1)).astype(np.intp, copy=False)
    packed >>= bits
    return packed, places


def ranges(starts: Array, lengths: Array) -> Array:
    """Many `range(start, start + length)`, joined.

    Examples:
        >>> ranges(np.array([10, 0]), np.array([3, 2]))
        array([10, 11, 12,  0,  1])
    """
    xp = array_namespace(starts)
    shift = (starts - (lengths.cumsum() - lengths)).repeat(lengths)
    return shift + xp.arange(len(shift))


def last_at_most(values: Array, low: Array, high: Array, target: Array) -> Array:
    """Many binary searches: the last place from `low` to `high` whose value is at most `target`.

    `values` must rise within each such range. Where none is small enough, the answer is `low`.
    """
    xp = array_namespace(values)
    widest = int((high - low).max()) if len(low) else 0
    # The fewer the searches, the more places each tries at once, since a round has a fixed cost.
    bits = min(max(block_size() // (16 * len(low) + 1), 2).bit_length() - 1, 10)
    for bit in reversed(range(0, widest.bit_length(), bits)):
        step = 2**bit
        offsets = xp.arange(step, min(step << bits, widest + 1), step)
        probe = xp.minimum(low + offsets[:, None], high)
        low = xp.minimum(low + (values.take(probe) <= target).sum(axis=0) * step, high)
    return low


class Segments:
    """A division of an array's last axis into consecutive stretches, none of them empty.

    Examples:
        >>> segments = Segments(np.array([2, 3]))
        >>> segments.running_sum(np.array([1, 2, 10, 20, 30]))
        array([ 1,  3, 10, 30, 60])
    """

    def __init__(self, sizes: Array) -> None:
        self.xp = array_namespace(sizes)
        self.sizes = sizes = sizes.astype(np.intp, copy=False)  # a browser repeats by no other
        ends = sizes.cumsum()
        self.starts, self.lasts = ends - sizes, ends - 1

    def spread(self, values: Array) -> Array:
        """Repeat each segment's one value over the whole segment."""
        if self.xp is np:
            return values.repeat(self.sizes, axis=-1)
        return values.take(self._segment_of_each, axis=-1)  # cupy's `repeat` waits for the device

    @cached_property
    def _segment_of_each(self) -> Array:
        return self.xp.searchsorted(self.lasts, self.xp.arange(int(self.lasts[-1]) + 1))

    def sum(self, integers: Array) -> Array:
        """The total of each segment."""
        if self.xp is np:
            return np.add.reduceat(integers, self.starts, axis=-1, dtype=np.int64)
        totals = integers.cumsum(axis=-1, dtype=np.int64).take(self.lasts, axis=-1)
        totals[..., 1:] = totals[..., 1:] - totals[..., :-1]
        return totals

    def running_sum(self, integers: Array) -> Array:
        """For each item, the total of its segment up to and including it."""
        totals = integers.cumsum(axis=-1)
        totals -= self.spread(
            totals.take(self.starts, axis=-1) - integers.take(self.starts, axis=-1)
        )
        return totals

    def remaining_sum(self, integers: Array) -> Array:
        """For each item, the total of its segment after it."""
        totals = integers.cumsum(axis=-1)
        return self.xp.subtract(self.spread(totals.take(self.lasts, axis=-1)), totals, out=totals)

    def counted_from_each_end(self) -> Array:
        """For each item, how many of its segment there are up to and including it, and after it."""
        counts = self.spread(self.xp.stack([1.0 - self.starts, self.lasts]))
        place = self.xp.arange(float(counts.shape[1]))
        counts[0] += place
        counts[1] -= place
        return counts

    def steps(self, totals: Array, before: Array | int = 0) -> Array:
        """How much each item changes a total that stood at `before` when its segment began."""
        steps = self.xp.empty_like(totals)
        self.xp.subtract(totals[..., 1:], totals[..., :-1], out=steps[..., 1:])
        steps[..., self.starts] = totals.take(self.starts, axis=-1) - before
        return steps

    def first_lowest(self, values: Array, tolerance: Array) -> Array:
        """In each row and segment, the first value that ties with the lowest, as a flat index.

        No value may be negative, except by rounding.
        """
        xp = self.xp
        starts = xp.arange(0, values.size, values.shape[1])[:, None] + self.starts
        if xp is np:
            lowest = np.minimum.reduceat(values, self.starts, axis=-1)
        else:
            lowest = self._lowest_by_atomics(values, starts)
        (tied,) = (values <= self.spread(lowest + tolerance)).ravel().nonzero()
        return tied.take(xp.searchsorted(tied, starts))

    def _lowest_by_atomics(self, values: Array, starts: Array) -> Array:
        """cupy has `reduceat` for sums only, and threads that lower one minimum must queue for it.

        So few take part: first a sample of the values, and then those that are as low as its least.
        """
        xp, others = self.xp, starts.ravel()[1:]
        lowest = xp.full(starts.shape, np.inf)

        def lower_by(places: Array) -> None:
            segment = xp.searchsorted(others, places, side="right")
            bits = abs(values.take(places)).view(np.uint64)  # in the same order, and not rounded
            xp.minimum.at(lowest.ravel().view(np.uint64), segment, bits)

        lower_by(xp.arange(0, values.size, math.isqrt(values.size // starts.size) + 1))
        lower_by((values <= self.spread(lowest)).ravel().nonzero()[0])
        return lowest
