"""The data of an experiment: encoded once, and handed to each fold's model in the form it takes.

The promise is that a fold's model is the one that `fit(X[train], y[train])` would give.
"""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from typing import Any

import numpy as np

from mlref.backend import Array
from mlref.data import Examples, Labels, Table, as_table, examples
from mlref.data.frames import raw_column, raw_columns, ready_table
from mlref.data.header import NO_CLASS
from mlref.data.table import Declaration, check_size
from mlref.data.validation import checked_weights
from mlref.errors import InputError
from mlref.estimator import Classifier
from mlref.folds import Split


@dataclass(frozen=True, eq=False)
class Supply:
    """What one model's folds are cut from. It is all that a worker process is sent.

    Attributes:
        X: The attributes, in a form that the model accepts.
        undeclared: The nominal columns whose values were found by looking at every row.
        classes: The classes, sorted.
        truth: Each row's place among them.
        declaration: How the classes were declared, if they were.
        weights: The row weights, if there are any.
        degrees: The memberships of a fuzzy class.
    """

    X: Any
    undeclared: list[int]
    classes: Array
    truth: Array
    declaration: Declaration | None
    weights: Array | None
    degrees: Array | None = None

    def cut(self, split: Split) -> tuple[Any, Array, Array | None, Any]:
        """The attributes, classes and weights to learn from, and the attributes to test on."""
        train, X = split.train, self.X
        for column in self.undeclared:
            X = _forget_unseen(X, column, train, copy=X is self.X)
        return *self._examples(X, train), _rows_of(X, split.test)

    def _examples(self, X: Any, rows: Array) -> tuple[Any, Array, Array | None]:
        y = self.classes.take(self.truth[rows])
        if self.declaration:
            y = y.view(Labels)
            y.declaration = self.declaration
            y.degrees = None if self.degrees is None else self.degrees[rows]
        return _rows_of(X, rows), y, None if self.weights is None else self.weights[rows]

    def shared(self, splits: Sequence[Split]) -> tuple[Examples, list[Array]] | None:
        """One encoding for our learners, and each split's training rows in it.

        It is `None` if some split's own rows would be encoded differently: with fewer values or
        fewer classes.
        """
        rows, trains = np.flatnonzero(self.truth >= 0), [split.train for split in splits]
        for train in trains:
            if any(
                _forget_unseen(self.X, j, train, copy=True) is not self.X for j in self.undeclared
            ):
                return None
            if not self.declaration and len(np.unique(self.truth[train])) < len(self.classes):
                return None
        return examples(*self._examples(self.X, rows)), [rows.searchsorted(t) for t in trains]


class Material:
    """Attributes, classes and weights. Rows with no class or no weight take no part."""

    def __init__(self, X: Any, y: Any, sample_weight: Any = None) -> None:
        rows = _count_rows(X)
        if isinstance(X, Table):
            sample_weight = X.weights if sample_weight is None else sample_weight
            X = replace(X, weights=None)
        self.X = X.tocsr() if hasattr(X, "tocsr") else X
        self.weights = checked_weights(sample_weight, rows)

        # Only the classes are encoded here: a pipeline may take rows that are no table, like text.
        encoded = examples(X if isinstance(X, Table) else np.zeros((rows, 1)), y)
        numbers, header, self.degrees = encoded.y, encoded.header, encoded.degrees
        self.classes = header.classes.take(header.class_order)
        usable = (numbers != NO_CLASS) & (True if self.weights is None else self.weights > 0)
        self.truth = np.where(usable, np.argsort(header.class_order).take(numbers), NO_CLASS)
        self.declaration = getattr(y, "declaration", None)
        if not self.declaration and raw_column(y, "y").categories:
            self.declaration = Declaration(header.target, tuple(header.classes.tolist()), -1)

    def supply(self, model: Any) -> Supply:
        """Our learners get a table. Others get `X` as it came, or numbers if it was a table."""
        if isinstance(model, Classifier):
            table, undeclared = self._encoded
            return Supply(
                table,
                undeclared,
                self.classes,
                self.truth,
                self.declaration,
                self.weights,
                self.degrees,
            )
        if _starts_with_ours(model):
            return Supply(self.X, [], self.classes, self.truth, self.declaration, self.weights)
        X = self._numbers if isinstance(self.X, Table) else self.X
        return Supply(X, [], self.classes, self.truth, None, self.weights)

    @cached_property
    def _encoded(self) -> tuple[Table, list[int]]:
        if (table := ready_table(self.X)) is not None:
            return table, []
        table, columns = as_table(self.X), raw_columns(self.X)[0]
        nominal = [j for j, attribute in enumerate(table.attributes) if attribute.labels]
        return table, [j for j in nominal if not columns[j].categories]

    @cached_property
    def _numbers(self) -> Array:
        """The table with a column of 0 and 1 for each nominal value. A gap there is all 0."""
        table = self.X
        check_size(len(table), sum(len(a.labels or "1") for a in table.attributes))
        parts = [
            cells[:, None] if a.labels is None else cells[:, None] == np.arange(len(a.labels))
            for a, cells in zip(table.attributes, table.cells.T, strict=True)
        ]
        return np.hstack(parts, dtype=float)


def _forget_unseen(table: Table, column: int, train: Array, copy: bool) -> Table:
    """Drop the values that only test rows have. Even their number could sway a learner."""
    attribute = table.attributes[column]
    labels = attribute.labels or ()
    codes = np.fmax(table.cells[:, column], -1).astype(int)  # a gap is -1, the spare last place
    seen = np.flatnonzero(np.bincount(codes[train] + 1, minlength=len(labels) + 1)[1:])
    if len(seen) == len(labels):
        return table
    new_code = np.full(len(labels) + 1, np.nan)
    new_code[seen] = np.arange(len(seen))
    cells, attributes = table.cells.copy() if copy else table.cells, list(table.attributes)
    cells[:, column] = new_code[codes]
    attributes[column] = replace(attribute, labels=tuple(labels[code] for code in seen))
    return replace(table, attributes=tuple(attributes), cells=cells)


def _starts_with_ours(model: Any) -> bool:
    """Whether a pipeline or a search, like `GridSearchCV(C45())`, hands its rows to mlref first."""
    if hasattr(model, "steps"):
        return _starts_with_ours(model.steps[0][1])
    if hasattr(model, "refit") and hasattr(model, "estimator"):
        return _starts_with_ours(model.estimator)
    return any(kind.__module__.startswith("mlref.") for kind in type(model).__mro__)


def _count_rows(X: Any) -> int:
    if isinstance(X, Mapping):
        return raw_columns(X)[1]
    if not getattr(X, "shape", ()) and not isinstance(X, list | tuple):
        raise InputError(
            f"X must be a table, a frame, an array or a list of rows, not a {type(X).__name__}. "
            "For a data set, pass data.X and data.y."
        )
    return X.shape[0] if hasattr(X, "shape") else len(X)


def _rows_of(X: Any, rows: Array) -> Any:
    if isinstance(X, Mapping):
        return {name: _rows_of(column, rows) for name, column in X.items()}
    if isinstance(X, list | tuple):
        return [X[row] for row in rows.tolist()]
    if hasattr(X, "iloc") or hasattr(X, "num_rows"):  # pandas, pyarrow
        return X.take(rows)
    return X[rows]
