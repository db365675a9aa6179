"""Fitting a fresh copy of a model to each split's training rows, here or on many workers.

A fold's model is the one that `fit(X[train], y[train])` would give. So nothing about the test rows
may reach it: not a mean that a pipeline's step has learned, nor a value that only they have.
"""

import copy
import inspect
import math
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from itertools import chain
from typing import Any, Literal, NamedTuple

import numpy as np

from mlref import progress
from mlref.backend import Array
from mlref.data import Examples, Labels, Table, as_table, examples
from mlref.data.frames import is_missing, raw_column, raw_columns, ready_table
from mlref.data.header import NO_CLASS
from mlref.data.table import Declaration, check_size
from mlref.data.validation import checked_weights
from mlref.errors import InputError
from mlref.estimator import Classifier
from mlref.evaluation.predictions import ask, in_all_classes
from mlref.evaluation.shapes import Shape
from mlref.folds import Split, group_k_fold, k_fold
from mlref.kernels.blocks import stretches
from mlref.workers import n_workers, share_out

Keep = Literal["answers", "shapes", "models"]
"""How much to keep of each fit. Models can be large, so they are let go unless they are wanted."""

SPLITS_IN_A_TASK = 10
ROWS_IN_A_TASK = 100_000
"""The most that one task holds, on a worker and here. Progress is reported only between tasks."""


class Outcome(NamedTuple):
    """The class number predicted for each test row, the probabilities, and what else is kept."""

    guess: Array
    probabilities: Array | None
    shape: Shape | None = None
    model: Any = None


@dataclass(frozen=True, eq=False)
class FoldData:
    """The rows that the folds are cut from.

    Attributes:
        X: The attributes.
        classes: The classes, sorted.
        truth: Each row's place among them, or `NO_CLASS` if it has no class or no weight.
        weights: The row weights, if there are any.
        declaration: How the classes were declared, if they were.
        degrees: The memberships of a fuzzy class.
        groups: The number of each row's group, if groups are to stay together.
        undeclared: The nominal columns whose values were found by looking at every row.
    """

    X: Any
    classes: Array
    truth: Array
    weights: Array | None
    declaration: Declaration | None
    degrees: Array | None
    groups: Array | None = None
    undeclared: Sequence[int] = ()

    @classmethod
    def of(cls, X: Any, y: Any, sample_weight: Any = None, groups: Any = None) -> "FoldData":
        """Encode the classes. `X` stays as it is, for a pipeline may take even raw text."""
        n_rows = _count_rows(X)
        if isinstance(groups, str):  # the name of a column, which is then not learned from
            table = as_table(X)
            X, groups = (
                table.select([name for name in table.names if name != groups]),
                table[groups],
            )
        if isinstance(X, Table):
            sample_weight = X.weights if sample_weight is None else sample_weight
            X = replace(X, weights=None)
        weights = checked_weights(sample_weight, n_rows)
        encoded = examples(X if isinstance(X, Table) else np.zeros((n_rows, 1)), y)
        header = encoded.header
        takes_part = (encoded.y != NO_CLASS) & (True if weights is None else weights > 0)
        truth = np.where(takes_part, np.argsort(header.class_order).take(encoded.y), NO_CLASS)
        declaration = getattr(y, "declaration", None)
        if not declaration and raw_column(y, "y").categories:
            declaration = Declaration(header.target, tuple(header.classes.tolist()), -1)
        X = X.tocsr() if hasattr(X, "tocsr") else X  # the sparse format that can give rows
        classes = header.classes.take(header.class_order)
        numbered = None if groups is None else _group_numbers(groups, takes_part)
        return cls(X, classes, truth, weights, declaration, encoded.degrees, numbered)

    @classmethod
    def of_examples(cls, training: Examples) -> "FoldData":
        """The rows that a learner was given, for it to cross-validate another on."""
        X, header = training.X, training.header
        declaration = Declaration(header.target, tuple(header.classes.tolist()), -1)
        table = replace(X, weights=None)
        return cls(table, header.classes, training.y, X.weights, declaration, training.degrees)

    def dealt(self, folds: int, repeats: int, stratify: bool, random: Any) -> list[Split]:
        """The splits of a cross-validation, in which any groups stay whole."""
        if self.groups is None:
            return k_fold(self.truth, folds, repeats, stratify, random)
        return group_k_fold(self.truth, self.groups, folds, repeats, stratify, random)

    def for_model(self, model: Any) -> "FoldData":
        """Our learners get a table. Others get `X` as it came, or numbers if it was a table."""
        if isinstance(model, Classifier):
            table, undeclared = self._table
            return replace(self, X=table, undeclared=undeclared)
        if _starts_with_ours(model):
            return self
        X = self._one_hot if isinstance(self.X, Table) else self.X
        return replace(self, X=X, declaration=None, degrees=None)

    @cached_property
    def _table(self) -> tuple[Table, list[int]]:
        if (table := ready_table(self.X)) is not None:
            return table, []
        table = as_table(self.X)
        columns = raw_columns(self.X)[0]
        nominal = [j for j, attribute in enumerate(table.attributes) if attribute.labels]
        return table, [j for j in nominal if not columns[j].categories]

    @cached_property
    def _one_hot(self) -> Array:
        """The table with its nominal columns one-hot encoded. A missing value there is all 0."""
        table = self.X
        check_size(len(table), sum(len(a.labels or "1") for a in table.attributes))
        parts = [
            cells[:, None] if a.labels is None else cells[:, None] == np.arange(len(a.labels))
            for a, cells in zip(table.attributes, table.cells.T, strict=True)
        ]
        return np.hstack(parts, dtype=float)

    def seen_from(self, train: Array) -> Any:
        """`X` without the values that only test rows have. Even their number can sway a learner."""
        X = self.X
        for j in self.undeclared:
            labels = X.attributes[j].labels
            codes = np.fmax(X.cells[:, j], -1).astype(int)  # a missing value is −1
            seen = np.flatnonzero(np.bincount(codes[train] + 1)[1:])
            if len(seen) < len(labels):
                if X is self.X:
                    X = replace(X, cells=X.cells.copy())
                new_code = np.full(len(labels) + 1, np.nan)  # the spare last place is for −1
                new_code[seen] = np.arange(len(seen))
                X.cells[:, j] = new_code[codes]
                fewer = replace(X.attributes[j], labels=tuple(labels[code] for code in seen))
                X = replace(X, attributes=(*X.attributes[:j], fewer, *X.attributes[j + 1 :]))
        return X

    def classes_and_weights(self, rows: Array) -> tuple[Array, Array | None]:
        """The `y` and the `sample_weight` of some rows."""
        y = self.classes.take(self.truth[rows])
        weights = None if self.weights is None else self.weights[rows]
        if not self.declaration:
            return y, weights
        labels = y.view(Labels)
        labels.declaration = self.declaration
        labels.degrees = None if self.degrees is None else self.degrees[rows]
        return labels, weights

    def hides_nothing(self, train: Array) -> bool:
        """Whether these rows alone would be encoded with every value and every class."""
        has_classes = self.declaration or len(np.unique(self.truth[train])) == len(self.classes)
        return bool(has_classes) and self.seen_from(train) is self.X

    def as_examples(self, samples: Sequence[Array]) -> tuple[Examples, list[Array]]:
        """The rows that take part, encoded for `fit_each`, and each sample's places among them."""
        rows = np.flatnonzero(self.truth != NO_CLASS)
        training = examples(self.X[rows], *self.classes_and_weights(rows))
        return training, [rows.searchsorted(sample) for sample in samples]


def _group_numbers(groups: Any, takes_part: Array) -> Array:
    names = raw_column(groups, "groups").values.tolist()
    if len(names) != len(takes_part):
        raise InputError(f"There are {len(takes_part):,} rows, but groups has {len(names):,}.")
    numbers: dict[Any, int] = {}
    for row, name in enumerate(names):
        if is_missing(name) and takes_part[row]:
            raise InputError(
                f"Row {row + 1:,} has no group. Give it one, even if it is alone there."
            )
        names[row] = numbers.setdefault(name, len(numbers))
    return np.array(names)


def fit_and_test(
    model: Any,
    data: FoldData,
    splits: Sequence[Split],
    seeds: list[int],
    n_jobs: int | None,
    keep: Keep = "answers",
    singly: bool = False,
) -> Iterator[Outcome]:
    """The outcome of each split, in order. Each has its own seed, so workers change nothing."""
    check_model(model)
    data = data.for_model(model)

    # The splits go out in tasks. Our own learners gain from being given several at once.
    if singly:
        size = 1
    elif n_workers(n_jobs) > 1:
        size = min(math.ceil(len(splits) / n_workers(n_jobs)), SPLITS_IN_A_TASK)
    else:
        size = ROWS_IN_A_TASK // len(data.truth) if isinstance(model, Classifier) else 1
    parts = stretches(len(splits), size)
    tasks = ((model, data, splits[some], seeds[some], keep) for some in parts)
    for done, outcome in enumerate(chain.from_iterable(share_out(_task, tasks, n_jobs)), 1):
        progress.report("Testing", done / len(splits))
        yield outcome


def _task(
    model: Any, data: FoldData, splits: Sequence[Split], seeds: list[int], keep: Keep
) -> list[Outcome]:
    return [
        Outcome(
            *in_all_classes(*ask(fitted, X_test), getattr(fitted, "classes_", ()), data.classes),
            shape=Shape.of(fitted) if keep == "shapes" else None,
            model=fitted if keep == "models" else None,
        )
        for fitted, X_test in fold_models(model, data, splits, seeds)
    ]


def fold_models(
    model: Any, data: FoldData, splits: Sequence[Split], seeds: list[int]
) -> Iterator[tuple[Any, Any]]:
    """Each fold's fitted model, with the rows to test it on."""
    samples = [split.train for split in splits]
    needs_no_seed = isinstance(model, Classifier) and not _unseeded(model)
    if needs_no_seed and all(map(data.hides_nothing, samples)):
        # The folds differ only in their rows, so our own learner can be handed them all at once.
        for fitted, split in zip(model.fit_each(*data.as_examples(samples)), splits, strict=True):
            yield fitted, data.X[split.test]
        return
    for train, split, seed in zip(samples, splits, seeds, strict=True):
        X = data.seen_from(train)
        y, weights = data.classes_and_weights(train)
        fresh = fresh_copy(model, seed)
        fresh.fit(rows_of(X, train), y, **_weight_arguments(fresh, weights))
        yield fresh, rows_of(X, split.test)


# The rest makes other libraries' models and tables behave like ours.


def check_model(model: Any) -> None:
    """Refuse what is not a classifier."""
    if isinstance(model, type) or not (hasattr(model, "fit") and hasattr(model, "predict")):
        raise InputError(f"A model needs fit and predict, as C45() has, but {model!r} was given.")


def fresh_copy(model: Any, seed: int) -> Any:
    """A copy that has learned nothing. Where it has no `random_state`, it is given the seed."""
    if not hasattr(model, "get_params"):
        return copy.deepcopy(model)
    if hasattr(model, "__sklearn_clone__"):
        model = model.__sklearn_clone__()
    else:
        model = type(model)(**copy.deepcopy(model.get_params(deep=False)))
    for name in _unseeded(model):
        model.set_params(**{name: seed})
    return model


def _unseeded(model: Any) -> list[str]:
    unset = [name for name, value in model.get_params().items() if value is None]
    return [name for name in unset if name.rpartition("__")[2] == "random_state"]


def _weight_arguments(model: Any, weights: Array | None) -> dict[str, Array]:
    """The arguments that give `fit` the weights. In a pipeline, each step that can has them."""
    if weights is None:
        return {}
    if hasattr(model, "steps"):
        steps = [step for step in model.steps[:-1] if _takes_weights(step[1])] + model.steps[-1:]
        return {
            f"{name}__{key}": weights for name, s in steps for key in _weight_arguments(s, weights)
        }
    if not _takes_weights(model) and not inspect.getfullargspec(inspect.unwrap(model.fit)).varkw:
        raise InputError(
            f"The rows have weights, which {type(model).__name__}.fit does not take. "
            "Use a model that does, or leave the weights out."
        )
    return {"sample_weight": weights}


def _takes_weights(step: Any) -> bool:
    return hasattr(step, "fit") and "sample_weight" in inspect.signature(step.fit).parameters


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


def rows_of(X: Any, rows: Array) -> Any:
    """Some rows of a table, a frame, an array, a list or a dict of columns."""
    if isinstance(X, Mapping):
        return {name: rows_of(column, rows) for name, column in X.items()}
    if isinstance(X, list | tuple):
        return [X[row] for row in rows.tolist()]
    if hasattr(X, "iloc") or hasattr(X, "num_rows"):  # pandas, pyarrow
        return X.take(rows)
    return X[rows]
