"""Counting rows 64 at a time, on the CPU.

Each state of each variable has a *bitmap*, with a bit for each row that shows it. The rows that
show several states are the AND of their bitmaps, and one instruction counts the bits of a word.
Each cell of a table costs a pass over the words, so this pays only for small tables.
"""

from collections.abc import Sequence
from functools import cached_property
from typing import Any

import numpy as np

from mlref.backend import Array
from mlref.kernels.blocks import CPU_BLOCK, keep_freed_memory, stretches

MOST_KEPT = 2**24
"""Cells in the tables that are kept for working out larger ones."""


class Bitmaps:
    """How many rows of complete data show some states together.

    Only a variable's *later* states are counted. Its first has the rows that those leave over.

    Examples:
        >>> windy, play = [0, 0, 1, 1, 1], [0, 0, 0, 1, 1]
        >>> bitmaps = Bitmaps(np.array([windy, play]), sizes=[2, 2])
        >>> bitmaps.count_where(np.array([[0]]), np.array([[1]]), np.array([1])).tolist()
        [[1.0, 2.0]]
        >>> bitmaps.count_with_each([0]).tolist()  # windy by windy, and then windy by play
        [[2.0, 0.0, 2.0, 0.0], [0.0, 3.0, 1.0, 2.0]]
    """

    def __init__(self, codes: Array, sizes: Sequence[int]) -> None:
        keep_freed_memory()
        self.sizes = np.array(sizes)
        self.starts = self.sizes.cumsum() - sizes  # all the states are numbered in one sequence
        self.later = np.delete(np.arange(sum(sizes)), self.starts)
        self.words = -(-codes.shape[1] // 64)
        self.maps = np.zeros((sum(sizes), self.words), dtype=np.uint64)
        for column, start, size in zip(codes, self.starts.tolist(), sizes, strict=True):
            states = np.arange(size).astype(codes.dtype)[:, None]
            for some in stretches(size, 64 * CPU_BLOCK // len(column)):
                packed = np.packbits(column == states[some], axis=1)
                self.maps[start : start + size][some].view(np.uint8)[:, : packed.shape[1]] = packed
        self._tables: dict[tuple[int, ...], Array] = {}
        self._kept = 0

    def count_where(self, variables: Array, states: Array, counted: Array) -> Array:
        """For each n, the counts of `counted[n]` where `variables[:, n]` have `states[:, n]`.

        Those of a variable with fewer states than another are padded with zeros.
        """
        first, *others = self.starts[variables] + states
        sizes = self.sizes[counted]
        state = np.arange(sizes.max())[:, None]
        own = self.starts[counted] + state % sizes
        counts = np.zeros(own.shape)
        for some in stretches(len(counted), CPU_BLOCK // self.words):
            shared = self.maps.take(first[some], axis=0)
            for other in others:
                shared &= self.maps.take(other[some], axis=0)
            counts[0, some] = _bits(shared)
            for k in range(1, sizes[some].max()):
                both = self.maps.take(own[k, some], axis=0)
                both &= shared
                counts[k, some] = _bits(both)
        counts *= state < sizes
        counts[0] -= counts[1:].sum(axis=0)
        return counts.T

    def count_with_each(self, variables: Sequence[int]) -> Array:
        """A table with an axis for each variable, and a last for all states of all variables."""
        if self._kept > MOST_KEPT:
            self._tables, self._kept = {}, 0
        ordered = sorted(variables)
        found = self._table(tuple(ordered)).transpose(*map(ordered.index, variables), -1)
        counts = np.zeros((*found.shape[:-1], len(self.maps)))
        counts[..., self.later] = found[..., 1:]
        counts[..., self.starts] = found[..., :1] - np.add.reduceat(counts, self.starts, axis=-1)
        return counts

    def _table(self, variables: tuple[int, ...]) -> Array:
        """The variables by `_later_maps`. Cells with a first state follow from smaller tables."""
        if variables not in self._tables:
            table = np.zeros((*(self.sizes[v] for v in variables), len(self._later_maps)))
            later: tuple[Any, ...] = (slice(1, None),) * len(variables)
            table[later] = self._later_cells(variables, table[later].shape)
            for axis in reversed(range(len(variables))):
                without = self._table(variables[:axis] + variables[axis + 1 :])[later[:axis]]
                table[*later[:axis], 0] = without - table[later[:axis]].sum(axis=axis)
            self._tables[variables] = table
            self._kept += table.size
        return self._tables[variables]

    def _later_cells(self, variables: Sequence[int], shape: tuple[int, ...]) -> Array:
        found = np.zeros(shape).reshape(-1, shape[-1])
        for words in stretches(self.words, max(2 * CPU_BLOCK // len(self._later_maps), 512)):
            maps = self._later_maps[:, words]
            cells = maps[:1]
            for v in variables:
                own = self.maps[self.starts[v] + 1 : self.starts[v] + self.sizes[v], words]
                cells = (cells[:, None] & own).reshape(-1, own.shape[1])
            for some in stretches(len(found), 2 * CPU_BLOCK // maps.size):
                found[some] += _bits(cells[some, None] & maps)
        return found.reshape(shape)

    @cached_property
    def _later_maps(self) -> Array:
        """A bitmap of all the rows, and then those of the later states."""
        return np.vstack([np.bitwise_or.reduce(self.maps[: self.sizes[0]]), self.maps[self.later]])


def _bits(maps: Array) -> Array:
    kind = np.uint16 if maps.shape[-1] < 2**10 else np.uint32  # the smaller is faster
    return np.bitwise_count(maps).sum(axis=-1, dtype=kind)
