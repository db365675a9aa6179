"""Handing a training set to the backend, a block of rows at a time, so that it stays in cache."""

from collections.abc import Iterator, Sequence
from typing import NamedTuple

from mlref.backend import Array, to_device
from mlref.data import Examples
from mlref.errors import InputError
from mlref.kernels.blocks import block_size

MAX_CELLS = 20_000_000
"""The most counts that one model's tables may hold."""


class Block(NamedTuple):
    """Some rows on the backend: their cells, their class numbers, and their weights if any."""

    cells: Array
    y: Array
    weights: Array | None


def stretches(rows: int, width: int, least: int = 0) -> Iterator[slice]:
    """Stretches of rows, each `width` cells wide, that fill a block or hold `least` cells."""
    step = max(max(2 * block_size(), least) // max(width, 1), 1)
    return (slice(start, start + step) for start in range(0, rows, step))


def chosen(cells: Array, columns: Sequence[int]) -> Array:
    """Some columns of a host array, in rising order, on the backend."""
    return to_device(cells if len(columns) == cells.shape[1] else cells.take(columns, axis=1))


def blocks(training: Examples, columns: Sequence[int], least: int = 0) -> Iterator[Block]:
    """The examples, with these columns only."""
    table, width = training.X, max(len(columns), len(training.header.classes))
    for rows in stretches(len(table), width, least):
        weights = None if table.weights is None else to_device(table.weights[rows])
        yield Block(chosen(table.cells[rows], columns), to_device(training.y[rows]), weights)


def check_cells(cells: int, culprit: str, values: int) -> None:
    """Refuse tables that are too large, and name the column that has most values."""
    if cells > MAX_CELLS:
        raise InputError(
            f"The tables would hold {cells:,} counts, and the limit is {MAX_CELLS:,}. Column "
            f"{culprit!r} has most values, {values:,}: leave it out if it is an identifier, or "
            "else merge values or use fewer columns."
        )
