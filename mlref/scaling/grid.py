"""Thresholds that are fixed before the tree is grown, and the sample that they are taken from."""

from collections.abc import Mapping
from dataclasses import dataclass

import numpy as np

from mlref.backend import Array, array_namespace, to_device
from mlref.data import Examples, Header, Table
from mlref.old.induction.ranks import GAP, Ranks
from mlref.preprocessing import EqualFrequency
from mlref.preprocessing.discretiser import Sample
from mlref.preprocessing.intervals import between
from mlref.settings import generator
from mlref.working import Step

_TOP = np.finfo(float).max


class Reservoir:
    """A fair sample of rows that go by only once.

    Each row draws a random ticket, and the rows with the lowest tickets so far are kept. The
    sample is therefore the same however the rows are divided into chunks.
    """

    def __init__(self, size: int, random_state: int | None) -> None:
        self._size, self._random = size, generator(random_state)
        self._kept: list[Array] = []

    def add(self, chunk: Examples) -> None:
        """Let some rows go by."""
        fields = [self._random.random(len(chunk.y)), chunk.X.cells, chunk.y, chunk.weights]
        if self._kept:
            fields = [np.concatenate(pair) for pair in zip(self._kept, fields, strict=True)]
        self._kept = fields
        if len(fields[0]) > self._size:
            lowest = np.sort(fields[0].argpartition(self._size)[: self._size])
            self._kept = [field[lowest] for field in fields]

    def sample(self, header: Header) -> Examples:
        """The rows that are kept."""
        _, cells, y, weights = self._kept
        return Examples(Table(header.attributes, cells, weights), y, header)


@dataclass(eq=False, repr=False, kw_only=True)
class Quantiles(EqualFrequency):
    """Intervals of equal frequency, but a column with at most `bins` values keeps every cut."""

    def cut(self, sample: Sample, steps: list[Step] | None) -> Array:
        """A cut in every gap between values, if there are few enough."""
        values = np.unique(sample.values)
        if len(values) <= self.bins:
            return between(values[:-1], values[1:])
        return super().cut(sample, steps)


class Grid(Ranks):
    """Ranks that need no sorting: a number's rank is the place of its interval, from 1.

    The grower then sees a column of a few distinct values, and can cut only where they change.

    Args:
        sample: The rows that the thresholds were taken from.
        cuts: The rising thresholds of each numeric column, by its place.
        cells: The rows to rank.

    Attributes:
        cuts_each: By column, how many cuts the sample has for each fixed threshold.
    """

    def __init__(self, sample: Table, cuts: Mapping[int, Array], cells: Array) -> None:
        # A code stands for a gap, for a label's number, or for the upper end of an interval.
        meanings = [
            [np.nan, *(range(len(a.labels)) if a.labels is not None else [*cuts[j], _TOP])]
            for j, a in enumerate(sample.attributes)
        ]
        sizes = np.array([len(column) for column in meanings])
        starts = sizes.cumsum() - sizes
        self.n_values = sizes - 1
        self._distinct, self._rank_zero = to_device(np.concatenate(meanings)), to_device(starts)
        self._cuts = {j: self._distinct[starts[j] + 1 :][: len(cuts[j])] for j in cuts}
        self.codes = self.encode(cells)
        rising = np.sort(sample.cells.T)
        self.cuts_each = (rising[:, 1:] > rising[:, :-1]).sum(axis=1) / np.maximum(sizes - 2, 1)

    def origin(self, snapped: bool) -> str:
        """Where a threshold comes from, for the working."""
        return "the best of those that were fixed"

    def encode(self, cells: Array) -> Array:
        """The code of each cell, shape `(columns, rows)`. A value on a threshold is below it."""
        xp, columns = array_namespace(cells), cells.T.copy()
        is_missing = xp.isnan(columns)
        for j, cuts in self._cuts.items():
            columns[j] = xp.searchsorted(cuts, columns[j])
        return xp.where(is_missing, GAP, columns + 1).astype(np.int32)

    def decode(self, codes: Array) -> Array:
        """Cells that answer every possible test as the encoded ones did."""
        return self._distinct.take(codes.T + self._rank_zero)

    def midpoint(self, column: Array, low: Array, high: Array) -> Array:
        """The middle one of the thresholds that lie between two intervals."""
        return self.value(column, (low + high) // 2)

    def snap(self, column: Array, threshold: Array, low: Array, high: Array) -> Array:
        """A fixed threshold stays where it is."""
        return threshold
