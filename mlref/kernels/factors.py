"""Counting columns by class, and adding up a term for each column. NaN is always passed over.

Host arrays go in and come out, and the work between is done on the backend in blocks. The sums
are stored class by class, because numpy reduces a few long rows much faster than many short ones.
"""

from collections.abc import Callable, Iterator, Mapping, Sequence
from typing import NamedTuple

import numpy as np

from mlref.backend import Array, array_namespace, to_device, to_host
from mlref.kernels.blocks import block_size, keep_freed_memory, portions, stretches
from mlref.kernels.counting import count


class ByClass(NamedTuple):
    """Some rows to count: their cells, their class numbers, and their weights if not all 1.

    Examples:
        >>> cells = np.array([[0, 0, 70], [0, 1, 80], [1, 1, np.nan]])
        >>> rows = ByClass(cells, y=np.array([0, 0, 1]), n_classes=2)
        >>> rows.value_counts({0: 2})[0].tolist()
        [[2.0, 0.0], [0.0, 1.0]]
        >>> rows.pair_counts([2, 2])[0, :2, 2:].tolist()  # in class 0, column 0 by column 1
        [[1.0, 1.0], [0.0, 0.0]]
        >>> rows.moments([2])[:, 0, 0].tolist()
        [2.0, 75.0, 50.0]
    """

    cells: Array
    y: Array
    n_classes: int
    weights: Array | None = None

    def value_counts(self, sizes: Mapping[int, int]) -> dict[int, Array]:
        """For each nominal column of `{column: how many values}`, its class by value counts."""
        starts = np.cumsum([1, *(size + 1 for size in sizes.values())])
        shape = (self.n_classes, int(starts[-1]))
        first_slots = to_device(starts[:-1, None])
        total = to_device(np.zeros(shape))
        for rows, cells in _blocks(self.cells, list(sizes), least=total.size):
            weights = None if self.weights is None else to_device(self.weights[rows])
            total += count([to_device(self.y[rows]), _slots(cells, first_slots)], shape, weights)
        total = to_host(total)
        return {j: total[:, start:][:, : sizes[j]] for j, start in zip(sizes, starts, strict=False)}

    def pair_counts(self, sizes: Sequence[int]) -> Array:
        """In each class, the count of rows with both of two values, all columns' values in turn."""
        # The one-hot matrix times its own transpose. float32 counts exactly to 2**24, over a block.
        code = np.min_scalar_type(-max(1, *sizes))
        column = to_device(np.arange(len(sizes)).repeat(sizes))
        value = to_device(np.concatenate([np.arange(size, dtype=code) for size in sizes]))
        xp = array_namespace(value)
        counts = xp.zeros((self.n_classes, len(value), len(value)))
        step = max(2 * block_size() // max(len(value), 1), 2048)
        for c in range(self.n_classes):
            members = np.flatnonzero(self.y == c)
            for rows in (members[stretch] for stretch in stretches(len(members), step)):
                codes = xp.fmax(to_device(self.cells.take(rows, axis=0)), -1.0).astype(code).T
                marks = (codes.take(column, axis=0) == value[:, None]).astype(np.float32)
                weighted = marks if self.weights is None else marks * to_device(self.weights[rows])
                counts[c] += weighted @ marks.T
        return to_host(counts)

    def moments(self, columns: Sequence[int]) -> Array:
        """By class and numeric column: the weight, the mean, and the squared distances from it."""
        # Values are measured from one of their own, or 1e9 + 1 and 1e9 + 2 would have no variance.
        origin = np.array([_first_known(self.cells[:, j]) for j in columns])
        classes = to_device(np.arange(self.n_classes)[:, None])
        totals = to_device(np.zeros((3, self.n_classes, len(columns))))
        for rows, x, known in _centred_blocks(self.cells, columns, origin, self.n_classes):
            weights = 1.0 if self.weights is None else to_device(self.weights[rows])
            member = (to_device(self.y[rows]) == classes) * weights
            totals[0] += member.sum(axis=1)[:, None] if known is None else member @ known
            totals[1] += member @ x
            x *= x
            totals[2] += member @ x
        weight, total, squares = to_host(totals)
        shift = total / np.where(weight > 0, weight, 1)
        return np.array([weight, origin + shift, np.maximum(squares - shift * total, 0)])


def score_pairs(score: Callable[[Array], Array], counts: Array, sizes: Sequence[int]) -> Array:
    """From `pair_counts`, the score of each class's table for each pair of columns.

    Examples:
        >>> score_pairs(lambda table: table.sum(axis=(-2, -1)), np.ones((1, 3, 3)), [1, 2]).tolist()
        [[[1.0, 2.0], [2.0, 4.0]]]
    """
    scores = np.zeros((len(counts), len(sizes), len(sizes)))
    starts = np.cumsum(sizes) - sizes
    groups = [(np.flatnonzero(np.equal(sizes, n)), np.arange(n)[:, None]) for n in set(sizes)]
    for some, down in groups:  # all the tables of one shape are scored at once
        for others, across in groups:
            rows, columns = starts[some] + down, starts[others] + across
            tables = counts[:, rows[:, None, :, None], columns[None, :, None, :]]
            scores[:, some[:, None], others] = score(tables.transpose(0, 3, 4, 1, 2))
    return scores


def by_portions(answer: Callable[[Array], Array], cells: Array, n_classes: int) -> Array:
    """`answer(cells)`, of shape `(rows, classes)`, worked out on the host in little memory.

    Examples:
        >>> by_portions(lambda rows: rows + 1, np.zeros((1, 2)), n_classes=2).tolist()
        [[1.0, 1.0]]
    """
    answers = np.empty((n_classes, len(cells))).T
    # A GPU would spend its time starting portions that are smaller than its block.
    for rows in portions(len(cells), cells.shape[1] + n_classes, least_cells=block_size()):
        answers[rows] = answer(cells[rows])
    return answers


def sum_of_entries(cells: Array, tables: Mapping[int, Array], n_classes: int) -> Array:
    """For each row and class, the sum over some nominal columns j of `tables[j][class, value]`.

    Examples:
        >>> sum_of_entries(np.array([[1.0], [np.nan]]), {0: np.array([[5, 7], [2, 3]])}, 2).tolist()
        [[7.0, 3.0], [0.0, 0.0]]
    """
    sums = np.zeros((n_classes, len(cells)))
    if not tables:
        return sums.T
    starts = np.cumsum([1, *(table.shape[1] + 1 for table in tables.values())])
    first_slots = to_device(starts[:-1, None])
    nothing = np.zeros((n_classes, 1))
    joined = to_device(np.hstack([part for table in tables.values() for part in (nothing, table)]))
    for rows, block in _blocks(cells, list(tables)):
        slots = _slots(block, first_slots)
        of_classes = [entries.take(slots).sum(axis=0) for entries in joined]
        sums[:, rows] = to_host(array_namespace(joined).stack(of_classes))
    return sums.T


def sum_of_curves(
    curve: Callable[[Array, Array, Array], Array],
    cells: Array,
    columns: Sequence[int],
    location: Array,
    scale: Array,
    centre: Array,
) -> Array:
    """For each row and class, the sum over some numeric columns of `curve(x, location, scale)`.

    `location` and `scale` have the shape `(classes, columns)`, and `centre` is a typical value of
    each column. With many rows, a curve that proves to be a parabola about its location, at points
    both near and far, is multiplied out, and the sum becomes two matrix products.

    Examples:
        >>> cells, ones = np.array([[3, 5], [3, np.nan]]), np.ones((1, 2))
        >>> sum_of_curves(lambda x, at, s: x - at, cells, [0, 1], ones, ones, ones[0]).tolist()
        [[6.0], [2.0]]
    """
    sums = np.zeros((len(location), len(cells)))
    is_large = len(cells) * location.size > block_size() // 8
    if is_large and (parabola := _as_parabola(curve, location, scale)):
        top, bend = parabola
        offset = location - centre
        a, b, c = map(to_device, (bend, -2 * bend * offset, top + bend * offset**2))
        all_of_c = c.sum(axis=1)[:, None]
        for rows, x, known in _centred_blocks(cells, columns, centre, len(location)):
            linear = b @ x.T + (all_of_c if known is None else c @ known.T)
            x *= x
            sums[:, rows] = to_host(a @ x.T + linear)
        return sums.T
    location, scale = to_device(location[:, None]), to_device(scale[:, None])
    xp = array_namespace(location)
    for rows, x in _blocks(cells, columns, width=location.size):
        sums[:, rows] = to_host(xp.where(xp.isnan(x), 0.0, curve(x, location, scale)).sum(axis=-1))
    return sums.T


def _as_parabola(
    curve: Callable[[Array, Array, Array], Array], location: Array, scale: Array
) -> tuple[Array, Array] | None:
    """`top` and `bend`, if the curve is `top + bend * (x - location)**2`."""
    x = location + scale * np.array([0, 1e3, -0.7, 3, -1e5])[:, None, None]
    heights, squares = curve(x, location, scale), (x - location) ** 2
    bend = (heights[1] - heights[0]) / squares[1]
    misfit = abs(heights[0] + bend * squares - heights) / (1 + abs(heights))
    return (heights[0], bend) if (misfit < 1e-12).all() else None


def _blocks(
    cells: Array, columns: Sequence[int], width: int = 0, least: int = 0
) -> Iterator[tuple[slice, Array]]:
    """Some rising columns on the backend, in blocks of rows whose work is `width` cells wide."""
    keep_freed_memory()
    step = max(2 * block_size(), least) // max(len(columns), width, 1)
    is_all = len(columns) == cells.shape[1]
    for rows in stretches(len(cells) if columns else 0, step):
        yield rows, to_device(cells[rows] if is_all else cells[rows].take(columns, axis=1))


def _centred_blocks(
    cells: Array, columns: Sequence[int], centre: Array, width: int
) -> Iterator[tuple[slice, Array, Array | None]]:
    """Blocks of `x - centre` with 0 for NaN, and if there is any NaN, 1 where there is none."""
    centres = None  # repeated beforehand, since numpy is slow to broadcast a short row
    for rows, block in _blocks(cells, columns, width):
        xp = array_namespace(block)
        if centres is None:
            centres = to_device(centre[None])
            centres = centres.repeat(len(block), axis=0) if xp is np else centres
        x = block - centres[: len(block)]
        if (missing := xp.isnan(x)).any():
            yield rows, xp.where(missing, 0.0, x), (~missing).astype(float)
        else:
            yield rows, x, None


def _slots(cells: Array, first_slots: Array) -> Array:
    """Where each cell falls if the tables stand side by side, with a slot for NaN before each."""
    slots = array_namespace(cells).fmax(cells, -1.0).T.astype(np.intp, order="C")
    slots += first_slots
    return slots


def _first_known(values: Array) -> float:
    known = values[~np.isnan(values)] if np.isnan(values[0]) else values
    return float(known[0]) if len(known) else 0.0
