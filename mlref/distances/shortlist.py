"""The speed tricks of the search: ruling out most rows without measuring them properly.

A shortlist holds every one of a query's nearest rows, ties included, and a few others. The plain
formula then measures those, so nothing here can change an answer.
"""

from collections.abc import Iterator

import numpy as np

from mlref.backend import Array
from mlref.distances.metric import TIE, Metric
from mlref.errors import InputError
from mlref.kernels.counting import ranges

MAX_WORK = 4 * 10**12
"""The most queries times stored rows times (columns + 20), unless a k-d tree does the work."""

PAIRS_AT_ONCE = 2**20
MOST_LABELS = 24
"""A column with more labels than this is compared directly, not through a column for each."""

Shortlist = tuple[slice, Array, Array]
"""A block of queries; and for each pair, the query's place in the block and the stored row."""


def shortlists(metric: Metric, points: Array, queries: Array, k: int) -> Iterator[Shortlist]:
    """For each query, at least its `k` nearest points."""
    pairs, columns = len(points) * len(queries), points.shape[1]
    if not pairs:
        return iter(())
    is_plain = not (metric.nominal.any() or np.isnan(points).any() or np.isnan(queries).any())
    if is_plain and pairs > 4e6 and min(len(points) / k, len(queries)) > 8 * 2.5**columns:
        return _by_tree(metric, points, queries, k)
    check_work(len(queries), len(points), columns)
    return _by_estimates(metric, points, queries, min(k, len(points)))


def check_work(queries: int, rows: int, columns: int) -> None:
    """Refuse to compare too many pairs."""
    if queries * rows * (columns + 20) > MAX_WORK:
        raise InputError(
            f"Searching {rows:,} rows of {columns:,} columns for so many neighbours would take too "
            "long. Take a sample first: --prepare sample (StratifiedSample in Python)."
        )


def _by_tree(metric: Metric, points: Array, queries: Array, k: int) -> Iterator[Shortlist]:
    """With many rows in a few numeric columns, a k-d tree need not look at most of them."""
    from scipy.spatial import cKDTree

    tree, step = cKDTree(points, leafsize=32, balanced_tree=False), 2**16 // k + 1
    for start in range(0, len(queries), step):
        block = slice(start, start + step)
        order = cKDTree(queries[block], balanced_tree=False).indices  # near ones in turn, for cache
        distance, row = tree.query(queries[block][order], k + 1, p=metric.power)
        reach = distance[:, k - 1] * TIE**2
        is_tied = distance[:, k] <= reach  # then still more rows may tie
        clear, tied = np.flatnonzero(~is_tied), np.flatnonzero(is_tied)
        balls = tree.query_ball_point(queries[block][order[tied]], reach[tied], p=metric.power)
        query = np.concatenate([clear.repeat(k), tied.repeat([len(ball) for ball in balls])])
        yield block, order[query], np.concatenate([row[clear, :k].ravel(), *balls])


def _by_estimates(metric: Metric, points: Array, queries: Array, k: int) -> Iterator[Shortlist]:
    """Estimate every distance, and keep those within rounding error of the k-th smallest.

    Finding that would be slow. So the rows are dealt into groups, and the k-th smallest of the
    groups' minima stands in for it. It cannot be too small, and is seldom much too large.
    """
    depth = int(np.clip(len(points) // (32 * k), 1, 32))
    groups = -(-len(points) // depth)
    estimates = _Estimates(metric, points, queries)
    step = max(PAIRS_AT_ONCE // max(len(points), 8 * k, 4 * estimates.terms), 32)
    room = np.full((min(step, len(queries)), depth * groups), np.inf, dtype=np.float32)
    for start in range(0, len(queries), step):
        block = slice(start, start + step)
        table = room[: len(queries[block])]
        size = estimates.fill(table[:, : len(points)], queries[block])
        table = table.reshape(-1, depth, groups)
        minima = table.min(axis=1)
        kth = minima.min(axis=1) if k == 1 else np.partition(minima, k - 1)[:, k - 1]
        error = 1e-6 * (estimates.terms + 8) * (size + abs(kth)) + 1e-30
        reach = (kth + error).astype(np.float32)[:, None]
        query, group = np.divmod(np.flatnonzero(minima <= reach), groups)
        pair, level = np.nonzero(table[query, :, group] <= reach[query])
        yield block, query.take(pair), level * groups + group.take(pair)


class _Estimates:
    r"""Each distance to its power, in single precision, and mostly by one product of matrices.

    - Numbers: $(a - b)^2 = a^2 + b^2 - 2ab$, and $|a - b| = 2 \max(a, b) - a - b$. They are centred
      to keep the rounding small, and a gap stands at 0.
    - Gaps: for each side, "is a gap" times what the other side's value then needs to be put right.
    - Labels: 1, less the sum over the labels of "a has it" times "b has it".
    """

    def __init__(self, metric: Metric, points: Array, queries: Array) -> None:
        self.metric, self.numeric = metric, np.flatnonzero(~metric.nominal)
        some = np.sort(np.fmax(points[:: len(points) // 32 + 1], 0), axis=0)
        self.centre = some[len(some) // 2]
        self.their_gaps = np.flatnonzero(np.isnan(points).any(axis=0) & ~metric.nominal)
        self.our_gaps = np.flatnonzero(np.isnan(queries).any(axis=0) & ~metric.nominal)
        nominal = np.flatnonzero(metric.nominal)
        n_labels = np.fmax.reduce(points[:, nominal], initial=-1).astype(int) + 1
        few = n_labels <= min(MOST_LABELS, 2**27 / points.size)
        self.column = nominal[few].repeat(n_labels[few])
        self.label = ranges(np.zeros_like(n_labels[few]), n_labels[few])
        self.many = {j: np.fmax(points[:, j], -1).astype(np.int32) for j in nominal[~few]}

        b = self._centred(points)
        self.doubled = self._doubled(b)
        mend = self._to_gap(np.nan, points, b, self.our_gaps)
        parts = [np.ones(len(b)), self._alone(b), np.isnan(points[:, self.their_gaps]), mend]
        self.right = np.ascontiguousarray(self._joined(parts, points, b).T)
        self.terms = len(self.right) + len(metric.nominal)

    def fill(self, table: Array, queries: Array) -> Array:
        """Write the estimates into a table. Gives the size of each query's terms."""
        a, gaps, nominal = self._centred(queries), np.isnan(queries), self.metric.nominal
        labels = (nominal & ~(gaps & self.metric.skip_gaps)).sum(axis=1)
        mend = self._to_gap(queries, np.nan, a, self.their_gaps) * ~gaps[:, self.their_gaps]
        parts = [self._alone(a) + labels, np.ones(len(a)), mend, gaps[:, self.our_gaps]]
        left = self._joined(parts, queries, 2 * a)
        left[:, 2 + len(self.their_gaps) + len(self.our_gaps) :] *= -1
        np.matmul(left, self.right, out=table)
        for ours, theirs in zip(self._doubled(a), self.doubled, strict=True):
            table += np.maximum(ours[:, None], theirs)
        for j, theirs in self.many.items():
            matches = np.fmax(queries[:, j, None], -2).astype(np.int32) == theirs
            np.subtract(table, 1, out=table, where=matches)
        return (abs(a) ** self.metric.power + (gaps | nominal)).sum(axis=1)

    def _centred(self, points: Array) -> Array:
        return np.where(np.isnan(points) | self.metric.nominal, 0, points - self.centre)

    def _doubled(self, centred: Array) -> Array:
        """The columns whose maxima the Manhattan distance needs. Euclid's needs none."""
        columns = self.numeric if self.metric.power == 1 else self.numeric[:0]
        return np.ascontiguousarray(2 * centred[:, columns].T, dtype=np.float32)

    def _alone(self, centred: Array) -> Array:
        return (centred * centred if self.metric.power == 2 else -centred).sum(axis=1)

    def _to_gap(self, a: Array, b: Array, centred: Array, columns: Array) -> Array:
        """The true term when one side is a gap, less the term that a gap at 0 gives."""
        if not len(columns):
            return centred[:, :0]
        power = self.metric.power
        return (self.metric.differences(a, b) ** power - abs(centred) ** power)[:, columns]

    def _joined(self, parts: list[Array], points: Array, centred: Array) -> Array:
        products = [centred[:, self.numeric]] * (self.metric.power == 2)
        parts = [*parts, points[:, self.column] == self.label, *products]
        return np.concatenate([p.reshape(len(p), -1) for p in parts], axis=1, dtype=np.float32)
