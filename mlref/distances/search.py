"""Finding the rows nearest to a query.

Neighbours are counted in cases: a row of weight 2 fills two of the $k$ places. Every row that ties
for the last place is a neighbour too, so the answer never depends on the order of the rows.
"""

from collections.abc import Iterator
from dataclasses import dataclass
from typing import NamedTuple, Self

import numpy as np

from mlref import progress
from mlref.backend import Array
from mlref.criteria import TOLERANCE
from mlref.data import Examples
from mlref.distances.metric import TIE, Metric
from mlref.distances.shortlist import shortlists
from mlref.errors import InputError, require
from mlref.kernels.blocks import keep_freed_memory
from mlref.kernels.counting import Segments, count

MAX_MEASURED = 10**10
"""The most pairs of rows on the shortlists of one search, times (their columns + 20)."""

CELLS_AT_ONCE = 2**15


class Neighbours(NamedTuple):
    """Pairs of a query and a stored row, in order of query and then of distance.

    Attributes:
        query: The query's place in its block.
        row: The neighbour's place in the memory.
        distance: How far apart they are.
        weight: How many cases the neighbour stands for.
    """

    query: Array
    row: Array
    distance: Array
    weight: Array

    def only(self, pairs: Array) -> "Neighbours":
        """Some of the pairs."""
        return Neighbours(*(field[pairs] for field in self))

    def first(self, k: int) -> "Neighbours":
        """Each query's nearest `k` cases, and any that tie with the last of them."""
        sizes = np.bincount(self.query)
        queries, cases = Segments(sizes[sizes > 0]), np.minimum(self.weight, k)
        has_place = queries.running_sum(cases) - cases < k - TOLERANCE
        reach = self.distance.take(queries.starts + queries.sum(has_place) - 1)
        return self.only((self.distance <= queries.spread(reach * TIE)) & (cases > 0))

    def votes(self, y: Array, shape: tuple[int, int]) -> Array:
        """Queries by classes: the weight of the neighbours, given each stored row's class."""
        return count([self.query, y.take(self.row)], shape, self.weight)


@dataclass(frozen=True, eq=False)
class Memory:
    """Training rows, stored for searching. Copies of a row are stored once, with all their weight.

    Attributes:
        metric: The distance.
        points: The scaled rows.
        y: Their class numbers.
        weights: Their weights.
        rows: Where each first occurs in the training set.

    Examples:
        >>> memory = Memory.of(mlref.data.examples([[0], [4], [4], [10]], list("abba")))
        >>> [(_, found)] = memory.nearest(memory.metric.scale(np.array([[5.0]])), k=2)
        >>> print(memory.rows[found.row], found.distance.round(3), found.weight)
        [1] [0.1] [2.]
    """

    metric: Metric
    points: Array
    y: Array
    weights: Array
    rows: Array

    @classmethod
    def of(cls, training: Examples, power: int = 2, skip_gaps: bool = False) -> Self:
        """Scale a training set and store it. The last two arguments are the `Metric`'s."""
        return cls.with_places(training, power, skip_gaps)[0]

    @classmethod
    def with_places(
        cls, training: Examples, power: int = 2, skip_gaps: bool = False
    ) -> tuple[Self, Array]:
        """What `of` gives, and the place in it of each training row."""
        keep_freed_memory()
        metric = Metric.of(training.X, power, skip_gaps)
        points = metric.scale(training.X.cells)
        rows, place = distinct_rows(np.column_stack([training.X.cells, training.y]))
        weights = np.bincount(place, training.weights)
        return cls(metric, points.take(rows, axis=0), training.y[rows], weights, rows), place

    def only(self, which: Array) -> "Memory":
        """Some of the stored rows, on the same scale."""
        return Memory(
            self.metric, self.points[which], self.y[which], self.weights[which], self.rows[which]
        )

    def nearest(
        self, queries: Array, k: int, own: Array | None = None
    ) -> Iterator[tuple[slice, Neighbours]]:
        """The `k` nearest cases to each of some points, a block of them at a time.

        Args:
            queries: The points.
            k: How many neighbours. If there are not that many, all are given.
            own: If the queries are training rows, their `rows`. A case is not its own neighbour.
        """
        lightest = np.sort(np.minimum(self.weights, 1)).cumsum()
        enough = int(lightest.searchsorted(k - TOLERANCE)) + 1 + (own is not None)
        for block, query, row in shortlists(self.metric, self.points, queries, enough):
            check_measuring(len(row) / len(queries[block]), *queries.shape)
            progress.report("Finding neighbours", block.start / len(queries))
            distance, weight = self._measure(queries[block], query, row), self.weights.take(row)
            if own is not None:
                weight = np.maximum(weight - (self.rows.take(row) == own[block].take(query)), 0)
            order = np.argsort(query + 1j * distance, kind="stable")  # by query, then by distance
            yield block, Neighbours(query, row, distance, weight).only(order).first(k)

    def _measure(self, queries: Array, query: Array, row: Array) -> Array:
        distances = [
            self.metric.distance(queries.take(query[part], 0), self.points.take(row[part], 0))
            for part in in_cache(len(row), queries.shape[1])
        ]
        return np.concatenate(distances)


def in_cache(pairs: int, columns: int) -> Iterator[slice]:
    """Stretches of a list of pairs, so short that their differences fit the processor's cache."""
    step = CELLS_AT_ONCE // columns + 1
    return (slice(start, start + step) for start in range(0, pairs, step))


def distinct_rows(cells: Array) -> tuple[Array, Array]:
    """Where each distinct row first occurs, in order, and each row's place in that list.

    Examples:
        >>> distinct_rows(np.array([[5, np.nan], [1, 2], [5, np.nan]]))
        (array([0, 1]), array([0, 1, 0]))
    """
    bits = np.ascontiguousarray(cells).view(np.uint64)
    digest = np.sort(bits @ np.arange(1, 2 * bits.shape[1], 2, dtype=np.uint64) ** 9)
    if (digest[1:] != digest[:-1]).all():  # a quick proof that there are no copies
        return np.arange(len(cells)), np.arange(len(cells))
    whole = bits.view(f"V{8 * bits.shape[1]}").ravel()
    _, first, place = np.unique(whole, return_index=True, return_inverse=True)
    return np.sort(first), first.argsort().argsort().take(place)


def check_k(k: int, training: Examples) -> None:
    """Refuse a bad number of neighbours, or weights so small that every row would be one."""
    require("k", k, at_least=1, at_most=10**6, whole=True)
    training.check_weights_count_cases(k + TOLERANCE, f"a choice of k={k} neighbours")


def check_measuring(each: float, queries: int, columns: int) -> None:
    """Refuse a search in which every query has too many neighbours."""
    if each * queries * (columns + 20) > MAX_MEASURED:
        raise InputError(
            f"Each of {queries:,} rows has about {each:,.0f} neighbours, ties included, which is "
            "too many to measure. Lower k, take a sample of the rows, or leave out identifiers."
        )
