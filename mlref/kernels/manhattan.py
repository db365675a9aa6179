"""A lower bound on every Manhattan distance, in one byte. On the CPU.

That distance is no product of matrices, so the quickest thing left is to add bytes. Numbers are
rounded to a grid, which changes a distance by no more than it moves the two points. A column then
has few *levels*, and a *line* of a table holds one level's difference from every point, in steps of
the grid. A query need only add up one line for each column.
"""

from dataclasses import dataclass
from typing import TYPE_CHECKING, Self

import numpy as np

from mlref.backend import Array

if TYPE_CHECKING:
    from mlref.kernels.neighbours import Distance

TILE = 512  # so few points at a time that the work stays in the processor's cache
MOST_STEPS = 23  # a larger difference counts as this, so that eleven lines add up within a byte


@dataclass
class Grid:
    """The lines for some points, by tile, and which of them each query adds up.

    Examples:
        >>> metric = mlref.distances.Metric.of(mlref.data.as_table([[0], [1]]), power=1)
        >>> grid = Grid.of(metric, np.array([[0], [0.25], [1]]), np.array([[0.25]]))
        >>> grid.bounds(slice(1))[0, 0, :3] <= grid.most(slice(1), distance=0.3)
        array([ True,  True, False])
    """

    n_points: int
    step: float
    lines: Array
    chosen: Array
    slack: Array

    @classmethod
    def of(cls, metric: "Distance", points: Array, queries: Array) -> Self | None:
        """Make the table, unless there would be too many levels."""
        n, columns = points.shape
        some = points[:: n // 32 + 1]
        step = metric.distance(some[:, None], some).mean() / min(8 * columns, 200) + 1e-9
        both = np.concatenate([points, queries])
        rounded = np.where(metric.nominal, both, (both / step).round() * step)
        moved = np.nansum(abs(both - rounded), axis=1) / step
        levels, level = zip(*(np.unique(x, return_inverse=True) for x in rounded.T), strict=True)
        most, first = max(map(len, levels)), np.cumsum([1, *map(len, levels)])
        if most > 256 or first[-1] * n > 2**28:
            return None
        values = np.array([np.resize(each, most) for each in levels]).T
        steps = metric.differences(values[:, None], values) / step + 1e-6
        steps = steps.clip(max=MOST_STEPS).astype(np.uint8)

        tiled = np.resize(np.arange(n), (-(-n // TILE), TILE))
        lines = np.empty((len(tiled), first[-1], TILE), dtype=np.uint8)
        farthest = moved[:n].max()  # all are allowed as much, and line 0 takes back what is spare
        lines[:, 0] = (farthest - moved[tiled]).astype(np.uint8)
        for j, each in enumerate(levels):
            from_each = steps[: len(each), :, j].take(level[j].take(tiled), axis=1)
            lines[:, first[j] : first[j + 1]] = from_each.swapaxes(0, 1)
        chosen = np.array([np.zeros(len(both), dtype=int), *(np.array(level) + first[:-1, None])])
        return cls(n, step, lines, chosen[:, n:], moved[n:] + farthest + 0.01)

    def bounds(self, queries: slice) -> Array:
        """By tile, query and place in the tile. The last tile is filled up with 255."""
        chosen = self.chosen[:, queries]
        total = np.zeros((len(self.lines), chosen.shape[1], TILE), dtype=np.uint8)
        line, more = np.empty_like(total[0]), np.empty_like(total[0])
        groups = np.array_split(chosen, -(-len(chosen) // 11))
        for lines, sums in zip(self.lines, total, strict=True):
            for first, *others in groups:
                lines.take(first, axis=0, out=more, mode="clip")  # other modes copy twice
                for each in others:
                    more += lines.take(each, axis=0, out=line, mode="clip")
                sums += np.minimum(more, ~sums, out=more)  # the sum stops at 255
        total[-1, :, self.n_points % TILE or TILE :] = 255
        return total

    def most(self, queries: slice, distance: Array | float) -> Array:
        """For each query, the largest bound that a point within this distance can have."""
        return (distance / self.step + self.slack[queries]).clip(max=255).astype(np.uint8)
