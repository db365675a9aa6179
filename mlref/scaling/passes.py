"""Rows that can be gone through again and again without being held in memory.

Reading text takes far longer than counting it, so a file is read once. Its rows go into a temporary
file as numbers, and then into a smaller one as codes, which is what each pass reads.
"""

import pickle
import tempfile
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from dataclasses import replace
from typing import IO, Any, NamedTuple

import numpy as np

from mlref import progress
from mlref.backend import Array, to_device, to_host
from mlref.data import Dataset, Examples, Header, examples
from mlref.data.header import NO_CLASS
from mlref.errors import InputError
from mlref.scaling.grid import Grid, Reservoir

MAX_VALUES = 10_000
"""The most values in a nominal column."""


class Spool:
    """A list that can only be added to and read through. It is kept in a file, if given one."""

    def __init__(self, file: IO[bytes] | None = None) -> None:
        self._file = file
        self._items: list[Any] = []

    def append(self, item: Any) -> None:
        """Add an item at the end. Once reading has begun, no more may be added."""
        if self._file:
            pickle.dump(item, self._file)
        self._items.append(None if self._file else item)

    def __iter__(self) -> Iterator[Any]:
        if self._file:
            self._file.seek(0)
        return (pickle.load(self._file) if self._file else item for item in self._items)


@contextmanager
def spool(on_disk: bool) -> Iterator[Spool]:
    """An empty spool. Its file has no name, and goes when the block ends."""
    if not on_disk:
        yield Spool()
        return
    with tempfile.TemporaryFile() as file:
        yield Spool(file)


class Survey(NamedTuple):
    """What the first pass finds: a sample, the number of rows, and the weight of each class."""

    sample: Examples
    n_rows: int
    counts: Array


def chunk_examples(chunk: Dataset) -> Examples:
    """A chunk of a file as examples. Unlike a whole file, it may have nothing to learn from."""
    counted = chunk.weights > 0
    if any(label is not None for label in chunk.y[counted]):
        return examples(chunk.X, chunk.y)
    assert chunk.y.declaration
    name, classes, place = chunk.y.declaration
    X = chunk.X
    header = Header(X.attributes, np.array(classes, object), X.named, name, place, X.reading)
    return Examples(X[counted], np.full(counted.sum(), NO_CLASS), header)


def survey(chunks: Iterable[Examples], reservoir: Reservoir, rows: Spool) -> Survey:
    """The first pass. The rows that have a class are left in `rows`."""
    n_rows, counts = 0, np.zeros(0)
    for chunk in chunks:
        _check_values(chunk)
        n_rows += len(chunk.y)
        progress.report(f"Reading: {n_rows:,} rows")
        counts = np.pad(counts, (0, len(chunk.header.classes) - len(counts))) + chunk.class_weights
        if chunk.y.max(initial=-1) >= 0:
            chunk = chunk.labelled()
            reservoir.add(chunk)
            rows.append((chunk.X.cells, chunk.y, chunk.X.weights))
    if not counts.any():
        raise InputError("No row has a class and a weight, so there is nothing to learn from.")
    header = replace(chunk.header, n_rows=n_rows)  # the last chunk lists every value
    return Survey(reservoir.sample(header), n_rows, counts)


def encode(rows: Spool, grid: Grid, coded: Spool) -> None:
    """Put the rows into `coded`, with each cell as a code of one or two bytes."""
    smallest = np.min_scalar_type(grid.n_values.max())
    for cells, y, weights in rows:
        codes = to_host(grid.encode(to_device(cells)).astype(smallest))
        coded.append((codes, y.astype(np.int16), weights))


def _check_values(chunk: Examples) -> None:
    for attribute in chunk.X.attributes:
        if len(attribute.labels or ()) > MAX_VALUES:
            raise InputError(
                f"{attribute.name!r} has over {MAX_VALUES:,} values, which is RainForest's limit: "
                "every node would count them all. If they are identifiers, leave the column out "
                "with --ignore (ignore= in Python)."
            )
