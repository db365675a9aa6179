"""Choosing a table, bundled or the reader's own, and a row to classify."""

import math
import shutil
import tempfile
from collections.abc import Callable, Iterable, Sequence
from contextlib import chdir, suppress
from dataclasses import replace
from functools import cache, lru_cache
from pathlib import Path
from typing import TypeVar

from mlref import datasets
from mlref.data import Dataset, Examples, Table, examples, read, read_table
from mlref.data.table import value_text
from mlref.errors import InputError
from mlref.lab.explorables.page import Page

MOST_BYTES = 5_000_000
MOST_ROWS = 20_000
MOST_COLUMNS = 100

UPLOAD = Path("/tmp/upload")
"""Where the browser's worker puts the reader's file, in a file system that is only in memory."""

T = TypeVar("T")


class Source:
    """A table that is ready to learn from. It is hashed by identity, so that fits can be cached."""

    def __init__(self, data: Dataset) -> None:
        self.notes = data.notes
        self.training: Examples = examples(data.X, data.y).labelled()
        self.X, self.header = self.training.X, self.training.header


def choose_table(page: Page, first: str, extras: Sequence[str] = ()) -> Source | str:
    """The controls for the table. Gives the table, or the one of the `extras` that was chosen."""
    options = [*extras, *datasets.names()]
    if page.changed in ("table", "file", "target"):  # nothing that was set applies any longer
        page.state = {name: page.state[name] for name in _KEPT[page.changed] if name in page.state}
    if page.changed == "file":
        page.state["table"] = len(options)
        _own.cache_clear()
        _columns.cache_clear()
    own = [Path(page.state["file"]).name] if "file" in page.state else []

    target = None
    with page.inside("controls"):
        chosen = page.select("table", "Table", [*options, *own], options.index(first))
        if chosen == len(options) and (columns := _columns(own[0])):
            place = page.select("target", "Class", ["as the file has it", *columns])
            target = columns[place - 1] if place else None
    page.add(_OWN_TABLE)
    if chosen < len(extras):
        return extras[chosen]
    source = _bundled(options[chosen]) if chosen < len(options) else _own(own[0], target)
    with page.inside():
        for note in source.notes:
            page.say(note)
    return source


def chosen_table(page: Page, first: str) -> Source:
    """`choose_table`, where there is nothing but tables to choose."""
    source = choose_table(page, first)
    assert isinstance(source, Source)
    return source


_KEPT = {"table": ["table", "file"], "file": ["file"], "target": ["table", "file", "target"]}

_OWN_TABLE = (
    '<details class="note"><summary>Use your own table</summary>'
    "<p>Drop a CSV, Excel or ARFF file here, choose one, or paste cells from a spreadsheet with "
    "their headings. The table never leaves your machine.</p>"
    '<input type="file" aria-label="Your file"><textarea rows="5" aria-label="Your cells">'
    '</textarea><p><button name="paste">Use these cells</button></p></details>'
)


@cache
def _bundled(name: str) -> Source:
    return Source(datasets.load(name))


def _uploaded(name: str, reader: Callable[[str], T]) -> T:
    """Read the reader's file under its own name, which any message about it then has."""
    if UPLOAD.stat().st_size > MOST_BYTES:
        raise InputError(f"{name} is over the limit here of {MOST_BYTES // 10**6} MB. {_SMALLER}")
    with tempfile.TemporaryDirectory() as folder, chdir(folder):
        shutil.copy(UPLOAD, name)
        return reader(name)


_SMALLER = "Take a sample of it, or install mlref and use mlref fit."


@lru_cache(1)
def _columns(name: str) -> list[str]:
    with suppress(InputError):  # which is told when the file is read as a data set
        return _uploaded(name, read_table).names
    return []


@lru_cache(1)
def _own(name: str, target: str | None) -> Source:
    data = _uploaded(name, lambda path: read(path, target))
    rows, columns = data.X.shape
    if rows > MOST_ROWS or columns > MOST_COLUMNS:
        raise InputError(
            f"{name} has {rows:,} rows and {columns:,} attributes. The limits here are "
            f"{MOST_ROWS:,} and {MOST_COLUMNS}. {_SMALLER}"
        )
    return Source(data)


def starting_row(page: Page, source: Source, default: int = 1) -> Table:
    """A control for one of the table's rows. Moving it resets the controls called `cell…`."""
    if page.changed == "row":
        page.forget("cell")
    number = page.slider("row", "Start from row", min(default, len(source.X)), 1, len(source.X))
    return replace(source.X[int(number) - 1], weights=None)


def edit_cells(page: Page, row: Table, columns: Iterable[int]) -> None:
    """A control for each of some cells of a row, which is changed to match."""
    for j in columns:
        attribute, cell, name = row.attributes[j], float(row.cells[0, j]), f"cell{j}"
        if attribute.kind == "numeric":
            row.cells[0, j] = page.box(name, attribute.name, cell)
            continue
        dates = [] if math.isnan(cell) else [cell]  # a date can only be kept or left out
        values = dates if attribute.labels is None else range(len(attribute.labels))
        words = attribute.labels or [value_text(attribute, date) for date in values]
        default = 0 if math.isnan(cell) else 1 + [*values].index(cell)
        chosen = page.select(name, attribute.name, ["(missing)", *words], default)
        row.cells[0, j] = values[chosen - 1] if chosen else math.nan
