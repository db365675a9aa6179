"""What a fitted model remembers of its data, so that it can read new rows the same way."""

import re
from collections.abc import Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass, field
from functools import cached_property
from typing import Any

import numpy as np

from mlref.backend import Array
from mlref.data.frames import convert, in_order, is_missing, raw_column, raw_columns, ready_table
from mlref.data.identifiers import HANDFUL
from mlref.data.labels import label_text, match_labels
from mlref.data.numbers import is_number, means_no_number
from mlref.data.options import Reading
from mlref.data.table import Attribute, Column, Table
from mlref.data.text import distinct
from mlref.errors import InputError, listing, no_such

NO_CLASS = -1
UNSEEN_CLASS = -2


@dataclass(frozen=True, eq=False)
class Header:
    """The columns and classes of a training set.

    Attributes:
        attributes: What each column holds.
        classes: The classes, in the order declared, or sorted if none was. Counts use this order.
        named: Whether the column names are the user's.
        target: The name of the class column.
        target_place: Its place among the columns of the training file.
        reading: How the training data was read, which is how new rows are read too.
        n_rows: How many training rows there were, if they all came at once.
    """

    attributes: tuple[Attribute, ...]
    classes: Array
    named: bool = True
    target: str = "class"
    target_place: int = -1
    reading: Reading = field(default_factory=Reading)
    n_rows: int = 0

    @property
    def names(self) -> list[str]:
        """The attributes' names."""
        return [attribute.name for attribute in self.attributes]

    @cached_property
    def class_order(self) -> Array:
        """The places of the classes in sorted order."""
        classes = self.classes.tolist()
        place = {label: number for number, label in enumerate(classes)}
        return np.array([place[label] for label in in_order(classes)])

    def encode(self, X: Any, model: str = "the model") -> Array:
        """New rows as cells of the training table. A label never seen there is a missing value.

        Columns are matched by name when both sides have names, and otherwise by position.
        """
        table = ready_table(X)
        if table is not None and self._fits_as_it_is(table):
            return table.cells
        columns, rows = self.columns_of(X, model)
        converted = []
        for attribute, (found, cells) in zip(self.attributes, columns, strict=True):
            if attribute.labels is not None:
                places = self._places(found.labels or (), attribute)
                if None in places:
                    self.unseen(attribute, found, cells)
                cells = np.array([*places, None], dtype=float)[np.fmax(cells, -1).astype(int)]
            converted.append((attribute, cells))
        return Table.of(converted, rows).cells

    def _places(self, labels: Sequence[str], attribute: Attribute) -> list[int | None]:
        return match_labels(labels, attribute.labels or (), self.reading.options.keep_case)

    def unseen(self, ours: Attribute, found: Attribute, cells: Array, where: str = "") -> list[str]:
        """The labels of new rows that training never had.

        A few are missing values. If there are no others, the column is a mistake and is refused,
        unless it had so many values in training that new ones are to be expected.
        """
        codes, rows = np.unique(cells[cells >= 0].astype(int), return_counts=True)
        used = [(found.labels or ())[code] for code in codes.tolist()]
        places = self._places(used, ours)
        unseen = [label for label, place in zip(used, places, strict=True) if place is None]
        words, n_labels = [w for w in unseen if not means_no_number(w)], len(ours.labels or ())
        is_closed = 0 < n_labels <= min(0.8 * self.n_rows, 4 * rows.sum())
        if unseen == used and is_closed and len(words) > (rows.sum() <= HANDFUL):
            raise InputError(
                f"{where}No value of {ours.name!r} was seen in training. It has "
                f"{listing(words, 3)}, and the model knows {listing(ours.labels or (), 3)}. Spell "
                "them as in training, or leave the cells empty if they are missing."
            )
        return unseen

    def are_names(self, cells: Sequence[str]) -> bool:
        """Whether a row of a file has the names of all the attributes."""
        return self.named and None not in match_names(self.names, cells)

    def are_values(self, cells: Sequence[str]) -> bool:
        """Whether most of a row's cells are numbers, or labels that were seen in training."""
        labels = {label.lower() for a in self.attributes for label in a.labels or ()}
        labels |= {label_text(label).lower() for label in self.classes.tolist()}
        known = [
            cell.lower() in labels or is_number(cell) or means_no_number(cell) for cell in cells
        ]
        return 2 * sum(known) > len(cells)

    def columns_of(self, X: Any, model: str = "the model") -> tuple[list[Column], int]:
        """The columns of `X` that match ours, as our kinds but with their own labels; its rows."""
        columns, rows, named = raw_columns(X)
        places = self._find([column.name for column in columns], named, X, model)
        reading = self.reading.for_new_rows()
        return [
            convert(columns[place]._replace(name=attribute.name), attribute.kind, reading)
            for attribute, place in zip(self.attributes, places, strict=True)
        ], rows

    def encode_row(self, row: Any, model: str = "the model") -> Array:
        """One row, however it is held, as cells of shape `(1, columns)`."""
        if hasattr(row, "to_frame") and hasattr(row, "T"):  # a pandas series
            row = row.to_frame().T
        elif isinstance(row, Mapping):
            names = self.names
            others = [self.target, *(name for name in self.reading.columns if name not in names)]
            places = match_names([*map(str, row)], list(dict.fromkeys([*names, *others])))
            if None in places:
                raise no_such("column", list(row)[places.index(None)], names)
            given = dict(zip(places, row.values(), strict=True))
            row = [given.get(place) for place in range(len(names))]
        is_flat = isinstance(row, list | tuple | np.ndarray) and np.asarray(row, object).ndim == 1
        cells = self.encode([list(row)] if is_flat else row, model)
        if len(cells) != 1:
            raise InputError(f"explain takes one row, but was given {len(cells):,}.")
        return cells

    def _fits_as_it_is(self, table: Table) -> bool:
        if any(map(is_number, self.reading.options.missing)):
            return False
        if table.named or table.shape[1] != len(self.attributes):
            return table.attributes == self.attributes
        pairs = zip(table.attributes, self.attributes, strict=True)
        return all(theirs.labels == ours.labels for theirs, ours in pairs)

    def _find(self, names: list[str], named: bool, X: Any, model: str) -> list[int]:
        wanted = self.names
        if named and self.named:
            places = match_names(wanted, names)
            absent = [name for name, at in zip(wanted, places, strict=True) if at is None]
            if not absent:
                return [place or 0 for place in places]
            # A frame that was made from an array has only its places for labels.
            if len(absent) < len(wanted) or list(getattr(X, "columns", ())) != [*range(len(names))]:
                raise InputError(
                    f"X lacks columns that {model} was fitted on: {listing(absent)}. "
                    f"It has {listing(names)}."
                )
        if len(names) != len(wanted):
            raise InputError(
                f"X has {len(names)} features, but {model} is expecting {len(wanted)} features "
                f"as input: {listing(wanted)}."
            )
        return list(range(len(names)))

    def class_totals(self, classes: Any) -> Array:
        """How many of each class there are, in a list of labels or a dict of amounts by label."""
        amounts = np.array(list(classes.values()), float) if isinstance(classes, Mapping) else None
        numbers = self.class_numbers(classes if amounts is None else list(classes))
        known = numbers >= 0
        totals = np.bincount(
            numbers[known], None if amounts is None else amounts[known], len(self.classes)
        )
        if UNSEEN_CLASS in numbers or not (
            totals.any() and np.isfinite(totals).all() and totals.min() >= 0
        ):
            raise InputError(
                f"Give amounts that are not negative, for classes among {listing(self.classes)}."
            )
        return totals.astype(float)

    def class_numbers(self, y: Any) -> Array:
        """Each label's place among the classes, or `NO_CLASS`, or `UNSEEN_CLASS`."""
        found, codes = distinct_classes(raw_column(y, "y").values.ravel().tolist())
        known = [label_text(label) for label in self.classes.tolist()]
        places = match_labels(map(label_text, found), known)
        missing = [*self.reading.options.missing, *self.reading.missing]
        numbers = [
            place
            if place is not None
            else NO_CLASS
            if is_missing(label) or label_text(label) in missing
            else UNSEEN_CLASS
            for label, place in zip(found, places, strict=True)
        ]
        return np.array(numbers, dtype=np.intp).take(codes)


def match_names(wanted: Sequence[str], found: Sequence[str]) -> list[int | None]:
    """Each column's place among those found. A frame's column `3` is called `x3`."""
    places = match_labels(wanted, found)
    if None not in places:
        return places
    numbered = [[re.sub(r"^x(?=\d+$)", "", name) for name in names] for names in (wanted, found)]
    pairs = zip(places, match_labels(*numbered), strict=True)  # type: ignore[arg-type]
    return [by_number if place is None else place for place, by_number in pairs]


def distinct_classes(labels: list[Any]) -> tuple[list[Any], Array]:
    """The different labels in order of first appearance, and each label's place among them."""
    with suppress(TypeError):  # from a list or a set, which cannot be looked up
        found, codes = distinct(labels)
        if tuple not in map(type, found):
            return found, codes
    raise InputError("y must hold one value for each row, not a list, a tuple or a set.")
