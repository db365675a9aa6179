"""How far apart two rows are, and which rows are nearest (Aha, Kibler and Albert, 1991,
"Instance-based learning algorithms"). The conventions are those of Weka's `EuclideanDistance`.

1. **Scale** each number so that the training values run from 0 to 1. A scaled row is a *point*.
2. Take the **difference** of two points in each column. It is from 0 to 1, whatever the unit.
3. Add up the differences into a **distance**.
4. Keep the $k$ stored rows that are **nearest** to a *query*.

Our choices: a new value may lie outside the range, but does not stretch it, as it would in Weka.
An infinite value counts as the end of the range. A row of weight 2 fills two of the $k$ places.
Every row that ties for the last place is a neighbour, so the order of the rows never matters.
"""

from collections.abc import Iterator
from dataclasses import dataclass
from typing import NamedTuple, Self

import numpy as np

from mlref.backend import Array, ArrayLike
from mlref.data import Examples, Table
from mlref.estimates import TOLERANCE
from mlref.kernels.counting import Segments, count
from mlref.kernels.neighbours import check_measuring as check_measuring
from mlref.kernels.neighbours import check_work as check_work
from mlref.kernels.neighbours import distinct_rows as distinct_rows
from mlref.kernels.neighbours import near_pairs

FARTHEST = 1e9  # no number counts as more than this many ranges away, so that no square overflows
TIE = 1 + 1e-9  # distances within this factor are equal, so that rounding never decides anything


def difference(a: ArrayLike, b: ArrayLike, nominal: Array | bool = False) -> Array:
    r"""How much two scaled values differ. A missing value is as far away as it could be.

    $$\mathrm{diff}(a, b) = \begin{cases}
    |a - b| & \text{two numbers} \\
    \max(a, 1 - a) & \text{a number } a \text{ and a missing value} \\
    0 & \text{the same label} \\
    1 & \text{otherwise} \end{cases}$$

    Examples:
        >>> print(difference(0.25, 0.75), difference(0.25, np.nan), difference(np.nan, np.nan))
        0.5 0.75 1.0
        >>> print(difference(0, 2, nominal=True))  # the first label and the third
        1.0
    """
    apart = np.abs(np.subtract(a, b, dtype=float))
    if np.isnan(apart).any():
        known = np.fmax(a, b)  # whichever is not missing
        farthest = np.where(np.isnan(known), 1, np.maximum(known, 1 - known))
        apart = np.where(np.isnan(apart), farthest, apart)
    return np.where(nominal, apart > 0, apart) if np.any(nominal) else apart


@dataclass(frozen=True, eq=False)
class Metric:
    """The distance between rows of one table.

    Attributes:
        nominal: Which columns hold labels.
        low: The value of each column that is scaled to 0.
        high: The value that is scaled to 1.
        power: 2 for the Euclidean distance, or 1 for the Manhattan distance.
        skip_gaps: Whether to leave out the columns whose value is missing in the first of two rows.

    Examples:
        >>> X = mlref.datasets.load("weather-numeric").X
        >>> metric = Metric.of(X)
        >>> a, b = metric.scale(X.cells[:2])
        >>> print(metric.differences(a, b).round(3), metric.distance(a, b).round(3))
        [0.    0.238 0.161 1.   ] 1.041
    """

    nominal: Array
    low: Array
    high: Array
    power: int = 2
    skip_gaps: bool = False

    @classmethod
    def of(cls, X: Table, power: int = 2, skip_gaps: bool = False) -> Self:
        """Take each numeric column's range from a table. Labels keep their numbers."""
        nominal = np.array([attribute.labels is not None for attribute in X.attributes])
        finite = np.where(np.isinf(X.cells), np.nan, X.cells)
        low = np.where(nominal, 0, np.nan_to_num(np.fmin.reduce(finite)))
        high = np.where(nominal, 1, np.nan_to_num(np.fmax.reduce(finite)))
        return cls(nominal, low, high, power, skip_gaps)

    @np.errstate(over="ignore")
    def scale(self, cells: Array) -> Array:
        """Rows as points. A column that never varied becomes 0."""
        if np.isinf(cells).any():
            cells = np.where(np.isinf(cells), cells.clip(self.low, self.high), cells)
        # x' = (x − min) / (max − min), with every term halved so that no difference overflows
        half_range = self.high / 2 - self.low / 2
        points = (cells / 2 - self.low / 2) / np.where(half_range > 0, half_range, np.inf)
        return points.clip(-FARTHEST, FARTHEST, out=points)

    def differences(self, a: ArrayLike, b: ArrayLike) -> Array:
        """How much two points, or two arrays of them, differ in each column."""
        apart = difference(a, b, self.nominal)
        return apart * ~np.isnan(a) if self.skip_gaps else apart

    def distance(self, a: Array, b: Array) -> Array:
        """The distance between two points, or between each pair from two arrays of them."""
        # d(a, b) = (Σ_j diff(a_j, b_j)^p)^(1/p)
        return (self.differences(a, b) ** self.power).sum(axis=-1) ** (1 / self.power)


class Neighbours(NamedTuple):
    """Pairs of a query and a stored row, in order of query and then of distance."""

    query: Array  # the query's place in its block
    row: Array  # the neighbour's place in the memory
    distance: Array
    weight: Array  # how many cases the neighbour stands for

    def only(self, pairs: Array) -> "Neighbours":
        """Some of the pairs."""
        return Neighbours(*(field[pairs] for field in self))

    def first(self, k: int) -> "Neighbours":
        """Each query's nearest `k` cases, and any that tie with the last of them."""
        sizes = np.bincount(self.query)
        by_query = Segments(sizes[sizes > 0])
        cases = np.minimum(self.weight, k)
        cases_nearer = by_query.running_sum(cases) - cases
        last = by_query.starts + by_query.sum(cases_nearer < k - TOLERANCE) - 1
        is_near = self.distance <= by_query.spread(self.distance[last] * TIE)
        return self.only(is_near & (cases > 0))

    def votes(self, y: Array, shape: tuple[int, int]) -> Array:
        """Queries by classes: the weight of the neighbours, given each stored row's class."""
        return count([self.query, y[self.row]], shape, self.weight)


@dataclass(frozen=True, eq=False)
class Memory:
    """Training rows, stored for searching. Copies of a row are stored once, with all their weight.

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
    rows: Array  # where each point first occurs in the training set

    @classmethod
    def of(cls, training: Examples, power: int = 2, skip_gaps: bool = False) -> Self:
        """Scale a training set and store it. The last two arguments are the `Metric`'s."""
        return cls.with_places(training, power, skip_gaps)[0]

    @classmethod
    def with_places(
        cls, training: Examples, power: int = 2, skip_gaps: bool = False
    ) -> tuple[Self, Array]:
        """What `of` gives, and the place in it of each training row."""
        metric = Metric.of(training.X, power, skip_gaps)
        rows, place = distinct_rows(np.column_stack([training.X.cells, training.y]))
        points = metric.scale(training.X.cells[rows])
        weights = np.bincount(place, training.weights)
        return cls(metric, points, training.y[rows], weights, rows), place

    def only(self, which: Array) -> "Memory":
        """Some of the stored rows, on the same scale."""
        parts = self.points, self.y, self.weights, self.rows
        return Memory(self.metric, *(part[which] for part in parts))

    def nearest(
        self, queries: Array, k: int, own: Array | None = None
    ) -> Iterator[tuple[slice, Neighbours]]:
        """The `k` nearest cases to each query, or all if there are fewer, a block at a time.

        If the queries are training rows, `own` has their `rows`. A case is not its own neighbour.
        """
        # So many rows are sure to hold k cases, even if they are the lightest.
        lightest = np.sort(np.minimum(self.weights, 1)).cumsum()
        enough = int(lightest.searchsorted(k - TOLERANCE)) + (1 if own is None else 2)
        for block, query, row, far in near_pairs(self.metric, self.points, queries, enough, TIE):
            weight = self.weights[row]
            if own is not None:
                is_itself = self.rows[row] == own[block][query]
                weight = np.maximum(weight - is_itself, 0)
            yield block, Neighbours(query, row, far, weight).first(k)


def check_k(k: int, training: Examples) -> None:
    """Refuse weights so small that every row would be a neighbour."""
    training.check_weights_count_cases(k + TOLERANCE, f"a choice of k={k} neighbours")
