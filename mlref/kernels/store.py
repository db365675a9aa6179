"""Each point's distance from a store that grows while the points are gone through. On the CPU.

A point remembers what it has found, so on a later visit it is compared only with what was stored
since. A batch of points shares one search of the store. Within the batch, an added point matters
only to the few later ones that it is nearer to than the store was.
"""

from collections.abc import Iterator

import numpy as np

from mlref.backend import Array
from mlref.kernels.neighbours import Distance, near_pairs, pairs_within

BATCH = 1024


class Store:
    """Some of the points, whose numbers are `rows`. Append to that list to store another.

    Examples:
        >>> metric = mlref.distances.Metric.of(mlref.data.as_table([[0], [1]]))
        >>> store = Store(metric, np.array([[0], [0.75], [0.5]]), np.array([0, 1, 1]), tie=3)
        >>> store.rows.append(0)
        >>> for row, to_same, to_other in store.go_through(np.array([1, 2])):
        ...     print(row, to_same, to_other)
        ...     store.rows.append(row)
        1 inf 0.75
        2 0.25 0.5
    """

    def __init__(self, metric: Distance, points: Array, y: Array, tie: float) -> None:
        self.rows: list[int] = []
        self._metric, self._points, self._y, self._tie = metric, points, y, tie
        self._nearest = np.full((len(y), 2), np.inf)  # of the same class, and of another
        self._seen = np.zeros(len(y), dtype=int)  # how many stored points each has been held to

    def go_through(self, rows: Array) -> Iterator[tuple[int, float, float]]:
        """Each row, and its distance from the nearest point now stored, of its class and another.

        If one distance is more than `tie` times the other, it may be given as larger than it is.
        Only the row that was last given may be stored.
        """
        while len(rows):
            size = min(len(self.rows) + 64, BATCH)  # against a small store, many pairs are nearer
            batch, rows = rows[:size], rows[size:]
            self._catch_up(batch)
            nearest = self._nearest[batch]
            edges: list[int] = []
            for i, row in enumerate(batch.tolist()):
                stored = len(self.rows)
                yield row, nearest.item(i, 0), nearest.item(i, 1)
                if len(self.rows) > stored:
                    if not edges:
                        edges, later, is_other, distance = self._close_pairs(batch)
                    if edges[i] < edges[i + 1]:
                        near = slice(edges[i], edges[i + 1])
                        np.minimum.at(nearest, (later[near], is_other[near]), distance[near])

    def _close_pairs(self, batch: Array) -> tuple[list[int], Array, Array, Array]:
        """Where each point's pairs begin, and the later point, kind and distance of each pair."""
        reach = self._nearest[batch].min(axis=1) * self._tie
        later, earlier, distance = pairs_within(self._metric, self._points[batch], reach)
        is_other = (self._y[batch[later]] != self._y[batch[earlier]]).astype(int)
        order = earlier.argsort()
        edges = earlier[order].searchsorted(np.arange(len(batch) + 1)).tolist()
        return edges, later[order], is_other[order], distance[order]

    def _catch_up(self, batch: Array) -> None:
        new = np.array(self.rows[self._seen[batch].min() :], dtype=int)
        found = near_pairs(self._metric, self._points[new], self._points[batch], 1, self._tie)
        for block, query, place, distance in found:
            row = batch[block][query]
            is_other = (self._y[row] != self._y[new[place]]).astype(int)
            np.minimum.at(self._nearest, (row, is_other), distance)
        self._seen[batch] = len(self.rows)
