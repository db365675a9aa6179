"""Encoding batches of training rows alike, though a later one may bring new labels and classes.

The first batch fixes the columns and their kinds. New labels are numbered as a `Table` lists them,
and otherwise in order of arrival, which does not depend on where the batches were cut.

Batches are read as the first one was. So `Yes` is the `yes` of an earlier batch if that came from
a file, where capitals make no difference, and is a new label if it came from Python, as in `fit`.
"""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace
from typing import Any

import numpy as np

from mlref.backend import Array
from mlref.data.frames import is_missing, raw_column, ready_table
from mlref.data.header import NO_CLASS, Header
from mlref.data.labels import label_text, match_labels
from mlref.data.numbers import is_number
from mlref.data.table import Attribute, Column, Dataset, Table
from mlref.data.validation import MAX_CLASSES, Examples, class_array, examples
from mlref.errors import InputError


def next_batch(
    header: Header | None, X: Any, y: Any, sample_weight: Any, classes: Any, model: str
) -> Examples | None:
    """A batch under a header that extends the old one; `None` if a later batch has nothing in it.

    Args:
        header: The columns and classes so far; `None` before the first batch.
        X: The attributes.
        y: The class of each row.
        sample_weight: The row weights.
        classes: Classes to list even if no row has had them yet.
        model: The learner's name, for messages.
    """
    is_listed = isinstance(X, Table)
    if header is not None:
        if isinstance(X, list | tuple | np.ndarray) and not len(X) and not len(y):
            return None
        X = _like(header, X, model)
        if _teaches_nothing(X, y, X.weights if sample_weight is None else sample_weight):
            return None
    batch = examples(X, y, sample_weight)
    if header is None:
        blank = [a if a.labels is None else replace(a, labels=()) for a in batch.X.attributes]
        header = replace(batch.header, attributes=tuple(blank), classes=batch.header.classes[:0])

    keep_case = header.reading.options.keep_case or not header.reading.columns
    attributes, cells = list(header.attributes), batch.X.cells
    for j, (old, found) in enumerate(zip(header.attributes, batch.X.attributes, strict=True)):
        if old.labels is not None:
            cells = cells.copy() if cells is batch.X.cells else cells
            attributes[j], cells[:, j] = _renumbered(old, found, cells[:, j], is_listed, keep_case)
    all_classes, numbers = _more_classes(header, classes, batch.header.classes, keep_case)
    header = replace(header, attributes=tuple(attributes), classes=all_classes, n_rows=0)
    table = replace(batch.X, attributes=header.attributes, cells=cells)
    return Examples(table, numbers.take(batch.y), header)


def labelled(chunks: Iterable[Dataset]) -> Iterator[Dataset]:
    """The chunks of a file that have something to learn from. There must be one."""
    found = False
    for chunk in chunks:
        if not _teaches_nothing(chunk.X, chunk.y, chunk.X.weights):
            found = True
            yield chunk
    if not found:
        raise InputError("There are no rows with a class to learn from.")


def _like(header: Header, X: Any, model: str) -> Table:
    """The header's columns from `X`, each as the kind that it had before."""
    table = ready_table(X)
    if table is not None and len(table.attributes) == len(header.attributes):
        pairs = zip(table.attributes, header.attributes, strict=True)
        is_alike = all(a.kind == b.kind and (a.name == b.name or not table.named) for a, b in pairs)
        if is_alike and not any(map(is_number, header.reading.options.missing)):
            return table
    weights = None if table is None else table.weights
    return replace(Table.of(*header.columns_of(X, model)), weights=weights)


def _teaches_nothing(X: Table, y: Any, weights: Any) -> bool:
    labels = raw_column(y, "y").values
    if labels.shape != (len(X),):
        return False  # `examples` says what is wrong
    return all(map(is_missing, labels)) or (weights is not None and not np.any(weights))


def _renumbered(
    old: Attribute, found: Attribute, cells: Array, is_listed: bool, keep_case: bool
) -> Column:
    """A nominal column in the old numbering, with its new labels added at the end."""
    known, labels = old.labels or (), found.labels or ()
    if is_listed and labels[: len(known)] == known:
        return replace(old, labels=labels), cells
    codes = np.fmax(cells, -1).astype(np.intp)
    order = (
        range(len(labels)) if is_listed else [c for c in dict.fromkeys(codes.tolist()) if c >= 0]
    )
    new, places = _extend(known, [labels[code] for code in order], keep_case)
    numbers = np.full(len(labels) + 1, np.nan)
    numbers[list(order)] = places
    return replace(old, labels=(*known, *new)), numbers.take(codes)


def _extend(
    known: Sequence[Any], found: Sequence[Any], keep_case: bool
) -> tuple[list[Any], list[int]]:
    """The labels found that are new, and the place of each one found once those are added."""
    places = match_labels(map(label_text, found), [*map(label_text, known)], keep_case)
    pairs = list(zip(found, places, strict=True))
    new = dict.fromkeys(label for label, place in pairs if place is None)
    number = {label: len(known) + n for n, label in enumerate(new)}
    return list(new), [number[label] if place is None else place for label, place in pairs]


def _more_classes(
    header: Header, declared: Any, found: Array, keep_case: bool
) -> tuple[Array, Array]:
    """All the classes so far, and the place among them of each one found, and then of none."""
    listed = [] if declared is None else raw_column(declared, "classes").values.ravel().tolist()
    labels = header.classes.tolist()
    labels += _extend(labels, [label for label in listed if not is_missing(label)], keep_case)[0]
    is_class = header.class_numbers(found) != NO_CLASS
    new, places = _extend(labels, found[is_class].tolist(), keep_case)
    labels += new
    if len(labels) > MAX_CLASSES:
        raise InputError(
            f"The batches have had {len(labels):,} classes, and the limit is {MAX_CLASSES:,}. "
            "Name the class column with --target (target= in Python)."
        )
    numbers = np.full(len(found) + 1, NO_CLASS)
    numbers[np.flatnonzero(is_class)] = places
    as_typed = (array for array in (header.classes, found) if array.tolist() == labels)
    return next(as_typed, class_array(labels)), numbers
