"""Checking and encoding what `fit` is given."""

import sys
import warnings
from collections.abc import Sequence
from dataclasses import replace
from typing import Any, NamedTuple

import numpy as np

from mlref.backend import Array
from mlref.data.frames import (
    Raw,
    in_order,
    is_missing,
    raw_column,
    raw_columns,
    ready_table,
    table_of,
)
from mlref.data.header import NO_CLASS, Header, distinct_classes
from mlref.data.identifiers import IdentifierWarning, identifiers_in, warning_about
from mlref.data.interpret import FEW
from mlref.data.numbers import parse_number
from mlref.data.options import Reading
from mlref.data.table import Attribute, Declaration, Labels, Table
from mlref.errors import InputError, listing
from mlref.kernels.training_set import TrainingSet

MAX_CLASSES = 1000
MAX_WEIGHT = 1e12
"""The most cases that the training rows may stand for. Beyond it, rounding swamps single cases."""


class Examples(NamedTuple):
    """A training set that is ready to be counted.

    Attributes:
        X: The attributes, with the weights. Rows of weight 0 are gone, as if never given.
        y: Each row's place among the header's classes, or `NO_CLASS`.
        header: The columns and the classes.
        kept: Which of the rows given these are, if not all.
        degrees: If the class is fuzzy, each row's membership in each class.
    """

    X: Table
    y: Array
    header: Header
    kept: Array | None = None
    degrees: Array | None = None

    @property
    def weights(self) -> Array:
        """The weight of each row."""
        return np.ones(len(self.y)) if self.X.weights is None else self.X.weights

    @property
    def class_weights(self) -> Array:
        """The total weight of each class."""
        return self.class_weights_of(self.y >= 0)

    def class_weights_of(self, rows: Array) -> Array:
        """The weight of each class among some rows, all of which must have one."""
        return np.bincount(self.y[rows], self.weights[rows], len(self.header.classes))

    def only(self, rows: Array) -> "Examples":
        """Some of the rows, which may repeat."""
        degrees = None if self.degrees is None else self.degrees[rows]
        return Examples(self.X[rows], self.y[rows], self.header, degrees=degrees)

    def with_columns(self, attributes: Sequence[Attribute], cells: Array) -> "Examples":
        """The same rows, weights and classes, described by other columns."""
        table = replace(self.X, attributes=tuple(attributes), cells=cells)
        return self._replace(X=table, header=replace(self.header, attributes=table.attributes))

    def on_backend(self) -> TrainingSet:
        """The examples as the kernels take them."""
        n_labels = [None if a.labels is None else len(a.labels) for a in self.X.attributes]
        return TrainingSet(self.X.cells, self.y, self.X.weights, n_labels, len(self.header.classes))

    def labelled(self) -> "Examples":
        """The rows that have a class."""
        if self.y.min() >= 0:
            return self
        rows = np.flatnonzero(self.y >= 0)
        return self.only(rows)._replace(kept=rows if self.kept is None else self.kept[rows])

    def check_weights_count_cases(self, least: float, needed: str) -> None:
        """Refuse weights, such as shares, that fall short of `least` where the rows would not."""
        if self.X.weights is not None:
            weights = self.X.weights[self.y >= 0]
            if weights.sum() < least <= len(weights):
                raise InputError(
                    f"Weights count cases, and these add up to {weights.sum():g}: too few for "
                    f"{needed}. Scale them to add up to the number of rows, {len(weights):,}."
                )

    def rows_numbered(self, given: Any) -> Array:
        """Where some rows of the caller's `X` now are, less those that cannot be learned from."""
        rows = np.asarray(given)
        if (
            rows.ndim != 1
            or rows.dtype.kind not in "iu"
            or not len(rows)
            or rows.min() < 0
            or (self.kept is None and rows.max() >= len(self.y))
        ):
            raise InputError(
                f"A subsample must be a list of row numbers, from 0 to {len(self.y) - 1}."
            )
        if self.kept is not None:
            rows = self.kept.searchsorted(rows[np.isin(rows, self.kept)])
        return rows[self.y[rows] >= 0]


def examples(X: Any, y: Any, sample_weight: Any = None) -> Examples:
    """Encode attributes, classes and weights of any supported type."""
    table = ready_table(X)
    columns, rows, named = raw_columns(X) if table is None else ([], len(table), table.named)
    target = _target(y, rows)
    if sample_weight is None and table is not None:
        sample_weight = table.weights
    weights = checked_weights(sample_weight, rows)
    if weights is not None and weights.sum() > MAX_WEIGHT:
        raise InputError(
            f"Weights count cases, and these add up to {weights.sum():g}, which is over the limit "
            f"of {MAX_WEIGHT:g}. Divide them all by the same number."
        )

    kept: Any = slice(None) if weights is None or weights.all() else np.flatnonzero(weights)
    target = target.only(kept)
    if table is None:
        columns = columns if isinstance(kept, slice) else [column.only(kept) for column in columns]
        table = table_of(columns, len(target.values), named, Reading())
    else:
        table = table[kept]
    if rows == 0:
        raise InputError("There are no rows to learn from.")
    if not table.attributes:
        raise InputError(
            f"Found 0 feature(s) (shape={table.shape}) while a minimum of 1 is required."
        )
    weights = None if weights is None or (weights[kept] == 1).all() else weights[kept]

    declared = getattr(y, "declaration", None) or Declaration(target.name, (), -1)
    classes, numbers = _classes(target._replace(name=declared.name), declared, table)
    place = declared.place if declared.place <= len(table.attributes) else -1
    header = Header(
        table.attributes, classes, table.named, declared.name, place, table.reading, len(table)
    )
    degrees = y[kept].degrees if isinstance(y, Labels) and y.ndim == 1 else None
    kept = None if isinstance(kept, slice) else kept
    return Examples(replace(table, weights=weights), numbers, header, kept, degrees)


def warned_of_identifiers(training: Examples) -> Examples:
    """The same examples. A warning names the columns that look like identifiers."""
    if len(training.X.attributes) > 1 and (names := identifiers_in(training.X)):
        warnings.warn(warning_about(names), IdentifierWarning, stacklevel=3)
    return training


def examples_like(header: Header, X: Any, y: Any) -> Examples:
    """Encode further examples as a model's training set was. New classes count as missing."""
    table = Table(header.attributes, header.encode(X), X.weights if isinstance(X, Table) else None)
    numbers = np.maximum(header.class_numbers(_target(y, len(table)).values), NO_CLASS)
    if table.weights is not None:
        numbers[table.weights == 0] = NO_CLASS
    return Examples(table, numbers, header)


def _target(y: Any, rows: int) -> Raw:
    if y is None:
        raise InputError("fit requires y to be passed, but the target y is None.")
    name = getattr(y, "name", None)
    target = raw_column(y, name if name and isinstance(name, str) else "class")
    if target.values.shape == (rows, 1):
        category = getattr(sys.modules.get("sklearn.exceptions"), "DataConversionWarning", Warning)
        warnings.warn("A column-vector y was passed when a 1d array was expected.", category, 4)
        return target._replace(values=target.values[:, 0])
    if target.values.shape != (rows,):
        hint = " For memberships, pass mlref.fuzzy.fuzzy_class(y)." * (target.values.ndim == 2)
        raise InputError(
            f"y must hold one class for each of the {rows:,} rows of X, "
            f"but it has the shape {target.values.shape}.{hint}"
        )
    return target


def checked_weights(sample_weight: Any, rows: int) -> Array | None:
    """Row weights as an array of floats."""
    if sample_weight is None:
        return None
    try:
        weights = np.asarray(sample_weight, dtype=float)
    except (OverflowError, TypeError, ValueError):
        raise InputError("sample_weight must hold one number for each row.") from None
    if weights.shape != (rows,):
        raise InputError(f"sample_weight has the shape {weights.shape}, but there are {rows} rows.")
    if not ((weights >= 0) & (weights < 1e100)).all():
        raise InputError("Every weight must be a finite number that is not negative.")
    if rows and not weights.any():
        raise InputError("Every weight is zero, so there is nothing to learn from.")
    return weights


def _classes(target: Raw, declared: Declaration, table: Table) -> tuple[Array, Array]:
    """The classes in order, and each row's place among them."""
    if target.values.dtype.kind in "fiub":
        unique, codes = np.unique(target.values, return_inverse=True)
        found = unique.tolist()
    else:
        found, codes = distinct_classes(target.values.tolist())
    classes = list(declared.classes or target.categories or [])
    listed = set(classes)
    classes += in_order([label for label in found if label not in listed and not is_missing(label)])
    place = {label: number for number, label in enumerate(classes)}
    numbers = np.array([place.get(label, NO_CLASS) for label in found]).take(codes)
    if (numbers == NO_CLASS).all():
        raise InputError(
            f"No row has a class: {target.name!r} is missing (None or NaN) throughout."
        )
    _check_classes(target.name, classes, table)
    is_typed = target.values.dtype != object and target.categories is None
    return np.array(classes, target.values.dtype) if is_typed else class_array(classes), numbers


def class_array(classes: list[Any]) -> Array:
    """Classes as an array that gives each back as it was: numbers of one type, or else objects."""
    alike = len(set(map(type, classes))) == 1 and not isinstance(classes[0], str)
    return np.array(classes, dtype=None if alike else object)


def _check_classes(name: str, classes: list[Any], table: Table) -> None:
    """Refuse a quantity or an identifier, which mostly means that the wrong column was taken."""
    nominal = [a.name for a in table.attributes if a.labels and len(a.labels) <= 50]
    remedy = "Name the class column with --target (target= in Python)"
    remedy += f"; the nominal columns are {listing(nominal)}." if nominal else "."
    if len(classes) > MAX_CLASSES and not isinstance(classes[0], float):
        raise InputError(
            f"The class {name!r} has {len(classes):,} values, and the limit is {MAX_CLASSES:,}. "
            + remedy
        )
    numbers: list[Any] = [
        parse_number(label) if isinstance(label, str) else label for label in classes
    ]
    if all(isinstance(number, float) for number in numbers):
        are_codes = isinstance(classes[0], str) and len(classes) <= FEW  # such as "0.5" and "1"
        has_fractions = any(not number.is_integer() for number in numbers)
        if (has_fractions and not are_codes) or len(classes) > MAX_CLASSES:
            raise InputError(
                f"Unknown label type: the class {name!r} is continuous, with values such as "
                f"{listing(classes[:3])}, but a classifier predicts categories. " + remedy
            )
