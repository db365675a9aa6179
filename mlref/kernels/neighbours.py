"""Finding each query's nearest points without measuring every pair. On the CPU.

A k-d tree, or a bound or estimate of every distance, rules out most points. The distance that is
handed in then measures the shortlist that is left, so no trick here changes an answer.
"""

from collections.abc import Iterator
from typing import Protocol

import numpy as np

from mlref import progress
from mlref.backend import Array, ArrayLike
from mlref.errors import InputError
from mlref.kernels.blocks import CPU_BLOCK, keep_freed_memory, stretches
from mlref.kernels.counting import ranges
from mlref.kernels.manhattan import Grid

MAX_WORK = 4 * 10**12  # queries × points × (columns + 20), unless a k-d tree does the work
MAX_MEASURED = 10**10  # pairs on the shortlists × (columns + 20)
MOST_LABELS = 4  # a column with more is compared directly, and not by one-hot encoding
MANY_POINTS = 1000  # so many, and as many queries, repay the making of a grid's tables

Shortlists = Iterator[tuple[slice, Array, Array]]


class Distance(Protocol):
    """A norm of the columns' differences, of power 1 or 2.

    The estimates hold if two numbers differ by |a − b|, and a label by 0 from itself and by 1 from
    anything else. What a missing value adds, they ask of `differences`.
    """

    @property
    def power(self) -> int: ...
    @property
    def nominal(self) -> Array: ...
    def differences(self, a: ArrayLike, b: ArrayLike) -> Array: ...
    def distance(self, a: Array, b: Array) -> Array: ...


def near_pairs(
    metric: Distance, points: Array, queries: Array, k: int, tie: float
) -> Iterator[tuple[slice, Array, Array, Array]]:
    """Each query's `k` nearest points, any within a factor `tie` of those, and perhaps a few more.

    Yields:
        A block of queries; and for each pair, in order of query and then of distance, the query's
        place in the block, the point's number and their distance.

    Examples:
        >>> metric = mlref.distances.Metric.of(mlref.data.as_table([[0], [1]]))
        >>> points, queries = np.array([[0.0], [0.4], [1]]), np.array([[0.9], [0.2]])
        >>> print(*next(near_pairs(metric, points, queries, k=1, tie=1 + 1e-9))[1:])
        [0 1 1] [2 0 1] [0.1 0.2 0.2]
    """
    pairs, columns = len(points) * len(queries), points.shape[1]
    if not pairs:
        return
    keep_freed_memory()
    is_plain = not (metric.nominal.any() or np.isnan(points).any() or np.isnan(queries).any())
    if is_plain and pairs > 4e6 and min(len(points) / k, len(queries)) > 8 * 2.5**columns:
        shortlists = _by_tree(metric, points, queries, k, tie)
    else:
        check_work(len(queries), len(points), columns)
        is_large = min(len(points), len(queries)) >= MANY_POINTS and max(k, columns) <= 40
        search = _by_grid if metric.power == 1 and is_large else _by_estimates
        shortlists = search(metric, points, queries, min(k, len(points)), tie)
    for block, query, row in shortlists:
        check_measuring(len(row) / len(queries[block]), *queries.shape)
        progress.report("Finding neighbours", block.start / len(queries))
        distance = _measured(metric, queries[block], query, points, row)
        order = np.argsort(query + 1j * distance, kind="stable")  # by query, then by distance
        yield block, query[order], row[order], distance[order]


def pairs_within(metric: Distance, points: Array, reach: Array) -> tuple[Array, Array, Array]:
    """Each point, each earlier one within its `reach` and perhaps a few more, and their distance.

    Examples:
        >>> metric = mlref.distances.Metric.of(mlref.data.as_table([[0], [1]]))
        >>> print(*pairs_within(metric, np.array([[0.0], [1], [0.25]]), np.full(3, 0.5)))
        [2] [0] [0.25]
    """
    estimates = _Estimates(metric, points, points)
    table = np.empty((len(points), len(points)), dtype=np.float32)
    size, reach = estimates.fill(table, points), reach**metric.power
    reach = (reach + estimates.error(size, reach)).astype(np.float32)
    later, earlier = np.divmod(np.flatnonzero(table <= reach[:, None]), len(points))
    later, earlier = later[later > earlier], earlier[later > earlier]
    return later, earlier, _measured(metric, points, later, points, earlier)


def _measured(metric: Distance, queries: Array, query: Array, points: Array, row: Array) -> Array:
    distance = np.empty(len(row))
    for part in in_cache(len(row), points.shape[1]):
        a, b = queries.take(query[part], axis=0), points.take(row[part], axis=0)
        distance[part] = metric.distance(a, b)
    return distance


def _by_tree(metric: Distance, points: Array, queries: Array, k: int, tie: float) -> Shortlists:
    """With many rows in a few numeric columns, a k-d tree need not look at most of them."""
    from scipy.spatial import cKDTree

    tree = cKDTree(points, leafsize=32, balanced_tree=False)
    for block in stretches(len(queries), 2**16 // k + 1):
        order = cKDTree(queries[block], balanced_tree=False).indices  # near ones in turn, for cache
        distance, row = tree.query(queries[block][order], k + 1, p=metric.power)
        reach = distance[:, k - 1] * tie**2
        is_tied = distance[:, k] <= reach  # then still more rows may tie
        clear, tied = np.flatnonzero(~is_tied), np.flatnonzero(is_tied)
        balls = tree.query_ball_point(queries[block][order[tied]], reach[tied], p=metric.power)
        query = np.concatenate([clear.repeat(k), tied.repeat([len(ball) for ball in balls])])
        yield block, order[query], np.concatenate([row[clear, :k].ravel(), *balls])


def _by_grid(metric: Distance, points: Array, queries: Array, k: int, tie: float) -> Shortlists:
    """Measure the few points that seem nearest. Only one whose bound is in their reach can win.

    If the grid turns out to be too coarse for these points, the estimates take over.
    """
    grid, done = Grid.of(metric, points, queries), 0
    while grid and done < len(queries):
        block = slice(done, done + min(2**24 // len(points) + 32, 1024))
        bounds = grid.bounds(block)  # by tile, query and place in the tile
        _, size, tile = bounds.shape
        query = np.arange(size).repeat(k + 2)
        place = bounds.min(axis=0).astype(np.int32).argpartition(k + 1)[:, : k + 2].ravel()
        row = bounds[:, query, place].argmin(axis=0) * tile + place
        distance = _measured(metric, queries[block], query, points, row).reshape(size, -1)
        reach = grid.most(block, np.sort(distance)[:, k - 1] * tie)
        near = np.flatnonzero(bounds.reshape(len(bounds), -1) <= reach.repeat(tile))
        if len(near) > size * (len(points) / 16 + 4 * k):
            break
        which, query, place = np.unravel_index(near, bounds.shape)
        row, done = which * tile + place, block.stop
        yield block, query[row < len(points)], row[row < len(points)]
    if done < len(queries):
        for block, query, row in _by_estimates(metric, points, queries[done:], k, tie):
            yield slice(done + block.start, done + block.stop), query, row


def _by_estimates(
    metric: Distance, points: Array, queries: Array, k: int, tie: float
) -> Shortlists:
    """Estimate every distance, and keep those within rounding error of the k-th smallest.

    Finding that would be slow. So the rows are dealt into groups, and the k-th smallest of the
    groups' minima stands in for it. It cannot be too small, and is seldom much too large.
    """
    depth = int(np.clip(len(points) // (32 * k), 1, 32))
    groups = -(-len(points) // depth)
    estimates = _Estimates(metric, points, queries)
    step = max(2**20 // max(len(points), 8 * k, 4 * estimates.terms), 32)
    room = np.full((min(step, len(queries)), depth * groups), np.inf, dtype=np.float32)
    for block in stretches(len(queries), step):
        table = room[: len(queries[block])]
        size = estimates.fill(table[:, : len(points)], queries[block])
        table = table.reshape(-1, depth, groups)
        minima = table.min(axis=1)
        kth = minima.min(axis=1) if k == 1 else np.partition(minima, k - 1)[:, k - 1]
        reach = ((kth + estimates.error(size, kth)) * tie**2).astype(np.float32)[:, None]
        query, group = np.divmod(np.flatnonzero(minima <= reach), groups)
        pair, level = np.nonzero(table[query, :, group] <= reach[query])
        yield block, query.take(pair), level * groups + group.take(pair)


class _Estimates:
    r"""Each distance to its power, in single precision, and mostly by one product of matrices.

    - Numbers: $(a - b)^2 = a^2 + b^2 - 2ab$, and $|a - b| = 2 \max(a, b) - a - b$. They are centred
      to keep the rounding small, and a missing value stands at 0.
    - Missing values: for each side, "is missing" times the correction that the other side needs.
    - Labels: a mismatch in every column, less the product of the two one-hot encodings.
    """

    def __init__(self, metric: Distance, points: Array, queries: Array) -> None:
        self.metric, self.numeric = metric, np.flatnonzero(~metric.nominal)
        some = np.sort(np.fmax(points[:: len(points) // 32 + 1], 0), axis=0)
        self.centre = some[len(some) // 2]
        self.points_lack = np.flatnonzero(np.isnan(points).any(axis=0) & ~metric.nominal)
        self.queries_lack = np.flatnonzero(np.isnan(queries).any(axis=0) & ~metric.nominal)
        nominal = np.flatnonzero(metric.nominal)
        n_labels = np.fmax.reduce(points[:, nominal], initial=-1).astype(int) + 1
        few = n_labels <= min(MOST_LABELS, 2**27 / points.size)
        self.column = nominal[few].repeat(n_labels[few])
        self.label = ranges(np.zeros_like(n_labels[few]), n_labels[few])
        self.many, self.most = nominal[~few], int(n_labels.max(initial=1))
        self.codes = self._codes(points, missing=-1)

        b = self._centred(points)
        self.doubled = self._doubled(b)
        mend = self._correction(np.nan, points, b, self.queries_lack)
        parts = [np.ones(len(b)), self._alone(b), np.isnan(points[:, self.points_lack]), mend]
        self.right = np.ascontiguousarray(self._joined(parts, points, b).T)
        self.terms = len(self.right) + len(metric.nominal)

    def fill(self, table: Array, queries: Array) -> Array:
        """Write the estimates into a table. Gives the size of each query's terms."""
        a, missing, nominal = self._centred(queries), np.isnan(queries), self.metric.nominal
        mismatches = self.metric.differences(queries, np.nan) @ nominal if nominal.any() else 0
        mend = self._correction(queries, np.nan, a, self.points_lack)
        mend *= ~missing[:, self.points_lack]  # two missing values are mended from the other side
        parts = [self._alone(a) + mismatches, np.ones(len(a)), mend, missing[:, self.queries_lack]]
        left = self._joined(parts, queries, 2 * a)
        left[:, 2 + len(self.points_lack) + len(self.queries_lack) :] *= -1
        np.matmul(left, self.right, out=table)
        for ours, theirs in zip(self._doubled(a), self.doubled, strict=True):
            table += np.maximum(ours[:, None], theirs)
        if len(self.many):
            matches = np.zeros(table.shape, dtype=np.min_scalar_type(len(self.many)))
            for ours, theirs in zip(self._codes(queries, missing=-2), self.codes, strict=True):
                matches += (ours[:, None] == theirs).view(np.uint8)
            table -= matches
        return (abs(a) ** self.metric.power + (missing | nominal)).sum(axis=1)

    def error(self, size: Array, estimate: Array) -> Array:
        """The most that rounding can have changed an estimate."""
        return 1e-6 * (self.terms + 8) * (size + abs(estimate)) + 1e-30

    def _codes(self, points: Array, missing: int) -> Array:
        """The columns that are compared directly, in as few bytes as will hold their labels."""
        codes = np.fmax(points[:, self.many].T, missing).clip(max=self.most)
        return codes.astype(np.min_scalar_type(-self.most - 1), order="C")

    def _centred(self, points: Array) -> Array:
        return np.where(np.isnan(points) | self.metric.nominal, 0, points - self.centre)

    def _doubled(self, centred: Array) -> Array:
        """The columns whose maxima the power 1 needs. The power 2 needs none."""
        columns = self.numeric if self.metric.power == 1 else self.numeric[:0]
        return np.ascontiguousarray(2 * centred[:, columns].T, dtype=np.float32)

    def _alone(self, centred: Array) -> Array:
        return (centred * centred if self.metric.power == 2 else -centred).sum(axis=1)

    def _correction(self, a: ArrayLike, b: ArrayLike, centred: Array, columns: Array) -> Array:
        """The true term when one side is missing, less the term that standing at 0 gives."""
        if not len(columns):
            return centred[:, :0]
        power = self.metric.power
        return (self.metric.differences(a, b) ** power - abs(centred) ** power)[:, columns]

    def _joined(self, parts: list[Array], points: Array, centred: Array) -> Array:
        products = [centred[:, self.numeric]] if self.metric.power == 2 else []
        parts = [*parts, points[:, self.column] == self.label, *products]
        return np.concatenate([p.reshape(len(p), -1) for p in parts], axis=1, dtype=np.float32)


def in_cache(pairs: int, columns: int) -> Iterator[slice]:
    """Stretches of a list of pairs, so short that their differences fit the processor's cache."""
    return stretches(pairs, CPU_BLOCK // columns + 1)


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


def check_work(queries: int, rows: int, columns: int) -> None:
    """Refuse to compare too many pairs."""
    if queries * rows * (columns + 20) > MAX_WORK:
        raise InputError(
            f"Searching {rows:,} rows of {columns:,} columns for so many neighbours would take too "
            "long. Take a sample first: --prepare sample (StratifiedSample in Python)."
        )


def check_measuring(each: float, queries: int, columns: int) -> None:
    """Refuse a search in which every query has too many neighbours."""
    if each * queries * (columns + 20) > MAX_MEASURED:
        raise InputError(
            f"Each of {queries:,} rows has about {each:,.0f} neighbours, ties included, which is "
            "too many to measure. Lower k, take a sample of the rows, or leave out identifiers."
        )
