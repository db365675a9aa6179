"""Reading a file of any format into a table."""

from collections.abc import Mapping
from pathlib import Path
from typing import Any

import numpy as np

from mlref.data.columns import FileColumns
from mlref.data.formats import read_sheets
from mlref.data.identifiers import HANDFUL
from mlref.data.new_rows import read_like
from mlref.data.options import Options, Reading
from mlref.data.table import Attribute, Dataset, Labels, Table
from mlref.data.text import Sheet
from mlref.errors import InputError, listing
from mlref.files import FilePath


def read(path: FilePath, target: str | None = None, *, like: Any = None, **options: Any) -> Dataset:
    """Read a CSV, TSV, ARFF or C4.5 file, with one column set apart as the class.

    Args:
        path: The file. For C4.5, any of `x.names`, `x.data` and `x.test`.
        target: The class column. By default it is the one declared, or else the last.
        like: A fitted model, if these are new rows for it. The file is then read as the model's
            training data was, and need not have a class column.
        **options: Any of the fields of `Options`, such as `nominal=["zone"]`.

    Raises:
        InputError: If the file is malformed or ambiguous. It names the line and the remedy.
    """
    if like is not None:
        if not hasattr(like, "fitted_header") or target:
            raise InputError("like= takes a fitted mlref model, which knows its own target.")
        return read_like(Path(path), like.fitted_header(), options)
    reading = Reading(Options(**options))
    (sheet,) = read_sheets(Path(path), reading)
    return dataset_of(path, sheet, target, reading)


def dataset_of(
    path: FilePath,
    sheet: Sheet,
    target: str | None,
    reading: Reading,
    known: Mapping[str, Attribute] = {},
) -> Dataset:
    """Interpret the cells of a file, or of a chunk whose columns are `known` from earlier ones."""
    file = FileColumns(path, sheet, reading, known)
    if len(file.columns) < 2:
        raise InputError(
            f"{path} has one column, but a class and at least one attribute are needed. "
            "If the cells were not told apart, name the separator with --separator."
        )
    name = target or sheet.target or list(file.columns)[-1]
    file.skip_margins(next(iter(file.find([name], strict=False)), None))
    y = file.take_fuzzy_class(name, by_default=not target and name not in known)
    if y is None:
        name = file.find([name])[0]
        names = list(file.columns)
        attribute, cells = file.convert(file.columns.pop(name), kind="nominal")
        if not (target or sheet.declared or known):
            _check_default_class(file, attribute, int(np.isnan(cells).sum()))
        X = file.attributes()
        place = [other for other in names if other not in reading.identifiers].index(name)
        y = Labels.of(attribute, cells, place)
    else:
        X = file.attributes()
    assert y.declaration
    return Dataset(X, y, y.declaration.name, tuple(sheet.notes))


def _check_default_class(file: FileColumns, last: Attribute, missing: int) -> None:
    """Refuse to take the last column for the class if it looks like names or remarks."""
    rows, classes = file.rows, len(last.labels or ())
    if rows - missing >= HANDFUL and classes > 0.8 * (rows - missing):
        problem = f"has {classes:,} different values in {rows:,} rows"
    elif rows > missing > rows / 2:
        problem = f"is empty in {missing:,} of the {rows:,} rows"
    elif file.sheet.named and last.name == f"column {len(file.reading.columns)}":
        problem = "has no heading"
    else:
        return
    raise InputError(
        f"{file.path}: the last column, {last.name!r}, {problem}, so it may not be the class. Name "
        "the class with --target (target= in Python). The other columns are "
        f"{listing(file.columns)}."
    )


def read_table(path: FilePath, notes: list[str] | None = None, **options: Any) -> Table:
    """Read all the columns of a file, with no class set apart. See `read`.

    What the reader skipped or interpreted is added to `notes`, if that is given.
    """
    reading = Reading(Options(**options))
    (sheet,) = read_sheets(Path(path), reading)
    file = FileColumns(path, sheet, reading)
    file.skip_margins()
    table = file.attributes()
    if notes is not None:
        notes += sheet.notes
    return table
