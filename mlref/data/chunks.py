"""Reading a file a chunk at a time, so that it need not fit in memory."""

from collections.abc import Iterator
from dataclasses import replace
from pathlib import Path
from typing import Any

import numpy as np

from mlref.data.formats import read_sheets
from mlref.data.options import Options, Reading
from mlref.data.reading import dataset_of
from mlref.data.table import Attribute, Dataset
from mlref.data.text import Sheet
from mlref.errors import InputError, require
from mlref.files import FilePath

CHUNK_CELLS = 500_000
"""How many cells a chunk holds, unless its rows are given."""

MAX_LABELS = 1_000_000
"""How many labels are remembered, over all nominal columns."""


def read_chunks(
    path: FilePath, target: str | None = None, rows: int | None = None, **options: Any
) -> Iterator[Dataset]:
    """Read what `mlref.read` would, some rows at a time.

    The file's declarations, or else its first chunk, fix each column's kind. Labels and classes
    keep their numbers, and new ones are added at the end: so the last chunk lists them all.
    Each note comes once, with the chunk that gave rise to it.

    Args:
        path: A CSV, TSV, ARFF or C4.5 file.
        target: The class column. By default it is the one declared, or else the last.
        rows: The most rows in a chunk. By default, as many as fill `CHUNK_CELLS`.
        **options: Any of the fields of `Options`, such as `nominal=["zone"]`.

    Raises:
        InputError: As `mlref.read` does, and if a cell contradicts its column's kind. It comes
            when the chunk with that cell is reached, and names the line and the remedy.
    """
    if rows is not None:
        require("rows", rows, at_least=1, whole=True)
    reading, known, told = Reading(Options(**options)), dict[str, Attribute](), set[str]()
    above = 0
    sheets = read_sheets(Path(path), reading, lambda width: rows or max(CHUNK_CELLS // width, 200))
    for sheet in sheets:
        data = dataset_of(path, sheet, target, reading, known)
        for attribute, cells in zip(data.X.attributes, data.X.cells.T, strict=True):
            if above and attribute.labels is None and known[attribute.name].labels is not None:
                raise _late_numbers(sheet, attribute, int(np.isnan(cells).argmin()), above)
        known = {a.name: a for a in (*data.X.attributes, Attribute(data.target, data.classes))}
        above += len(data.X)
        _check_labels(path, known)
        yield replace(data, notes=tuple(note for note in data.notes if note not in told))
        told.update(data.notes)


def _check_labels(path: FilePath, known: dict[str, Attribute]) -> None:
    labels = {name: len(attribute.labels or ()) for name, attribute in known.items()}
    if sum(labels.values()) > MAX_LABELS:
        name = max(labels, key=labels.__getitem__)
        raise InputError(
            f"{path}: {name!r} has {labels[name]:,} different values so far, and the "
            f"limit for all columns together is {MAX_LABELS:,}. If they are identifiers, add "
            f"--ignore {name!r} (ignore= in Python)."
        )


def _late_numbers(sheet: Sheet, attribute: Attribute, row: int, above: int) -> InputError:
    column = next(column for column in sheet.columns if column.name == attribute.name)
    remedy = "Move a row that has a date there to the top of the file, or add --ignore"
    if not attribute.is_date:
        remedy = f"Say what it holds, with --numeric {column.name!r} or --nominal"
    return column.error(
        row,
        f"comes after {above:,} rows in which the column was empty. {remedy} "
        f"{column.name!r} (in Python, the keyword of the same name).",
    )
