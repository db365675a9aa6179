"""Cells as text, on their way from a file to a table."""

import math
from array import array
from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass, field, replace
from itertools import count
from typing import Any

import numpy as np

from mlref import progress
from mlref.backend import Array
from mlref.data.table import Attribute, check_size
from mlref.errors import InputError

JOINER = "\0"

RowLimit = Callable[[int], int]
"""How many rows of a given width are read at a time."""


def plain_cell(cell: str) -> str | None:
    """A cell without the spaces around it; `None` if it is empty or a question mark."""
    cell = cell.strip()
    return None if cell in ("", "?") else cell


@dataclass
class TextColumn:
    """One column of cells, and the means to say where each came from.

    Attributes:
        name: The column's heading.
        joined: All cells as one string, with `JOINER` between them. That takes a fraction of the
            memory of a list, and one search or replacement covers the whole column.
        lines: The line of the file that each cell stands on.
        place: Where a line is, with `{}` for its number, for example "sales.csv, line {}".
        clean: Gives a cell without its padding and quotes, or `None` for a missing value.
        mark: The decimal mark, if the file holds numbers and not just their text.
        has_codes: Whether the file shows that digits are text, as a workbook does with `007`.
    """

    name: str
    joined: str
    lines: Sequence[int]
    place: str
    clean: Callable[[str], str | None] = plain_cell
    mark: str | None = None
    has_codes: bool = False

    @property
    def rows(self) -> int:
        """How many cells there are."""
        return len(self.lines)

    @property
    def cells(self) -> list[str]:
        """The cells, as a list."""
        return self.joined.split(JOINER) if self.rows else []

    def distinct(self) -> tuple[list[str | None], Array]:
        """The different cleaned cells in order of first appearance, and each row's place there."""
        raw, codes = distinct(self.cells)
        values, places = distinct([self.clean(cell) for cell in raw])
        return values, places.take(codes)

    def error(self, row: int, problem: str) -> InputError:
        """An error about one cell, naming its line, its column and what it holds."""
        cell = self.cells[row].strip()
        shown = cell if len(cell) < 60 else cell[:57] + "..."
        return InputError(f"{self.where(row)}: {shown!r} in column {self.name!r} {problem}")

    def where(self, row: int) -> str:
        """The file and the line of a row."""
        return str(self.lines[row]).join(self.place.rsplit("{}", 1))


def distinct(cells: Sequence[object]) -> tuple[list[Any], Array]:
    """The different cells in order of first appearance, and each cell's place among them."""
    places: dict[object, int] = defaultdict(count().__next__)  # a new cell gets the next number
    codes = np.fromiter(map(places.__getitem__, cells), np.intp, len(cells))
    return list(places), codes


def first_row(codes: Array, code: int) -> int:
    """The first row that holds the distinct value number `code`."""
    return int((codes == code).argmax())


class Grid:
    """Collects rows of cells, and turns them into columns a batch at a time."""

    def __init__(self, source: object, width: int, limit: RowLimit | None = None) -> None:
        self.source = source
        self.room = limit(width) if limit else math.inf
        """How many more rows belong in this chunk."""
        self.lines = array("q")
        self._batch: list[str] = []  # the cells of some rows, one row after another
        self._pieces: list[list[str]] = [[] for _ in range(width)]
        self._batch_cells = max(64 * width, 2**14)

    def add(self, row: Sequence[str], line: int) -> None:
        """Append one row, which must have the grid's width."""
        self.room -= 1
        self.lines.append(line)
        self._batch += row
        if len(self._batch) >= self._batch_cells:
            self._flush()

    def _flush(self) -> None:
        check_size(len(self.lines), len(self._pieces))
        progress.report(f"Reading: {len(self.lines):,} rows")
        if self._batch:
            for place, pieces in enumerate(self._pieces):
                pieces.append(JOINER.join(self._batch[place :: len(self._pieces)]))
        self._batch = []

    def columns(
        self, names: Sequence[str], clean: Callable[[str], str | None] = plain_cell
    ) -> list[TextColumn]:
        """Empty the grid into columns."""
        self._flush()
        rows, place, columns = len(self.lines), f"{self.source}, line {{}}", []
        for name, pieces in zip(names, self._pieces, strict=True):
            columns.append(TextColumn(name, JOINER.join(pieces), self.lines, place, clean))
            pieces.clear()
            if columns[-1].joined.count(JOINER) > max(rows - 1, 0):
                raise not_text(self.source)
        return columns


def grids(
    source: object, rows: Iterable[tuple[int, Sequence[str]]], width: int, limit: RowLimit | None
) -> Iterator[Grid]:
    """A grid for each chunk of some rows, which come as their line and their cells."""
    grid = Grid(source, width, limit)
    for line, cells in rows:
        if not grid.room:
            yield grid
            grid = Grid(source, width, limit)
        grid.add(cells, line)
    yield grid


def not_text(source: object) -> InputError:
    """The error for a file with NUL characters in it."""
    return InputError(
        f"{source} holds NUL characters, so it is not plain UTF-8 text. "
        "If it was saved as Unicode text, add --encoding utf-16-le (encoding= in Python)."
    )


@dataclass
class Sheet:
    """What a reader found in a file or a chunk of one, before any cell is interpreted.

    Attributes:
        columns: The cells.
        declared: What the file says that columns hold, by name. No labels means any text.
        date_formats: The `strptime` format of each declared date column.
        named: Whether the names come from the file.
        weights: Row weights, if there are any.
        target: The class column, if the file declares one.
        quoted: The columns in which the file quotes every label.
        skipped: For each row inside the table that was skipped, how many rows were kept above it.
        is_last: Whether the file ends with these rows.
        notes: What was skipped or interpreted.
    """

    columns: list[TextColumn]
    declared: dict[str, Attribute] = field(default_factory=dict)
    date_formats: dict[str, str] = field(default_factory=dict)
    named: bool = True
    weights: Array | None = None
    target: str | None = None
    quoted: set[str] = field(default_factory=set)
    skipped: list[int] = field(default_factory=list)
    is_last: bool = True
    notes: list[str] = field(default_factory=list)

    def holding(self, columns: list[TextColumn]) -> "Sheet":
        """A sheet of the same file with these cells, and notes of its own."""
        return replace(self, columns=columns, notes=list(self.notes))

    def note_skipped(self, lines: Sequence[int], what: str) -> None:
        """Say which lines were not read as data, and why."""
        shown = ", ".join(map(str, lines[:5])) + (", ..." if len(lines) > 5 else "")
        self.notes.append(f"Skipped line{'s' * (len(lines) > 1)} {shown}: {what}.")
