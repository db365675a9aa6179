"""Condensing (Hart, 1968, "The condensed nearest neighbor rule", IEEE Transactions on Information
Theory 14).

1. Put the first row in the *store*.
2. Go through the other rows in order. If the store's nearest row has another class, add the row.
3. Repeat step 2 until a whole pass adds nothing.

Our choices: a tie between classes counts as a mistake. A stored row has weight 1, because its
copies would not have been added.
"""

from dataclasses import dataclass, replace

import numpy as np

from mlref.backend import Array
from mlref.data import Examples
from mlref.distances import TIE, Memory, check_work
from mlref.preprocessing.phrases import short_table
from mlref.preprocessing.row_filter import RowFilter
from mlref.working import Step, abridged

ROWS_AT_ONCE = 128


@dataclass(eq=False, repr=False, kw_only=True)
class Condensing(RowFilter):
    """Keeps only the training rows that the nearest-neighbour rule needs.

    Examples:
        >>> Condensing().fit([[1], [2], [4], [5], [8], [9]], list("aaabbb")).kept_
        array([0, 2, 3])
    """

    name = "Hart's condensing"
    supervised = True

    def _prepare(self, training: Examples, steps: list[Step] | None) -> Examples:
        kept = super()._prepare(training, steps)
        return kept._replace(X=replace(kept.X, weights=None))

    def _choose(self, training: Examples, numbers: Array, steps: list[Step] | None) -> Array:
        memory = Memory.of(training)
        check_work(10 * len(memory.y), *memory.points.shape)
        store, passes = Store(memory), list[list[int]]()
        while not passes or passes[-1]:
            rest = np.flatnonzero(~np.isin(np.arange(len(memory.y)), store.rows))
            size = len(store.rows)
            for start in range(0, len(rest), ROWS_AT_ONCE):
                store.add_mistakes(rest[start : start + ROWS_AT_ONCE])
            passes.append(store.rows[size:])

        if steps is not None:
            added = ([str(n) for n in numbers[memory.rows[rows]]] for rows in passes)
            lines = (
                [f"pass {p}", f"{len(rows):,}", abridged(rows, ", ", most=8)]
                for p, rows in enumerate(added, 1)
            )
            steps.append(
                f"The store starts with row {numbers[0]}, and gains each row it gets wrong."
            )
            steps += short_table(["", "added", "rows"], lines, len(passes))
        return np.isin(np.arange(len(numbers)), memory.rows[store.rows])


class Store:
    """The rows kept so far. The others are judged a batch at a time, for speed."""

    def __init__(self, memory: Memory) -> None:
        self.memory, self.rows = replace(memory, weights=np.ones(len(memory.y))), [0]

    def add_mistakes(self, batch: Array) -> None:
        """Go through some rows in order, and add each that the store, as it then is, gets wrong."""
        points, y = self.memory.points[batch], self.memory.y[batch]
        friend, enemy = self._nearest(points, y)  # how near its own class is, and any other
        for i, row in enumerate(batch.tolist()):
            if enemy[i] <= friend[i] * TIE:
                self.rows.append(row)
                # The later rows of the batch may now have a nearer friend, or enemy.
                distance = self.memory.metric.distance(points[i:], points[i])
                np.minimum(friend[i:], distance, out=friend[i:], where=y[i:] == y[i])
                np.minimum(enemy[i:], distance, out=enemy[i:], where=y[i:] != y[i])

    def _nearest(self, points: Array, y: Array) -> tuple[Array, Array]:
        """The distance to the nearest stored row, under "same class" or "other class", or on a tie
        under both. The entry that is left over is infinite."""
        friend, enemy = np.full((2, len(y)), np.inf)
        stored = self.memory.only(np.array(self.rows))
        for block, near in stored.nearest(points, k=1):
            agrees = stored.y[near.row] == y[block][near.query]
            friend[block][near.query[agrees]] = near.distance[agrees]
            enemy[block][near.query[~agrees]] = near.distance[~agrees]
        return friend, enemy
