"""What every classifier shares: scikit-learn's estimator protocol, without importing it.

A learner is a dataclass. Its fields are its parameters, and what `fit` learns ends in `_`.
"""

import dataclasses
import html
from abc import abstractmethod
from collections.abc import Iterator, Sequence
from typing import Any, Self

import numpy as np

from mlref.backend import Array, one_upload
from mlref.data import Examples, Table, examples
from mlref.data.header import NO_CLASS
from mlref.data.validation import checked_weights, warned_of_identifiers
from mlref.errors import InputError, require
from mlref.estimates import first_best
from mlref.settings import Estimator
from mlref.working import Step, Trace, Working, for_stdout

DEPTH = 3
"""How many levels a working tells, unless more are asked for."""


@dataclasses.dataclass(eq=False, repr=False)
class Classifier(Estimator):
    """A subclass supplies the abstract methods, and sees only clean, encoded data."""

    @abstractmethod
    def _fit(self, training: Examples, trace: Trace | None) -> None:
        """Learn from the examples, and record the working in `trace` if there is one."""

    @abstractmethod
    def _probabilities(self, cells: Array) -> Array:
        """The probability of each class for each row, in the order of `header_.classes`."""

    @abstractmethod
    def _explain_row(self, cells: Array) -> Working:
        """The working of `_probabilities`, for cells that hold one row."""

    @abstractmethod
    def to_text(self) -> str:
        """The fitted model, for reading."""

    def _decide(self, probabilities: Array) -> Array:
        """Each row's class, by its place in `header_.classes`."""
        return first_best(probabilities)

    def fit(self, X: Any, y: Any, sample_weight: Any = None) -> Self:
        """Learn from examples.

        Args:
            X: A `Table`, a pandas, polars or pyarrow frame, an array, or a list of rows.
            y: The class of each row. Rows whose class is missing are not learned from.
            sample_weight: How many cases each row stands for. It replaces a `Table`'s own weights.
        """
        with one_upload():
            return self.fit_examples(warned_of_identifiers(examples(X, y, sample_weight)))

    def fit_examples(self, training: Examples, trace: Trace | None = None) -> Self:
        """Learn from examples that are already encoded, as one learner inside another does."""
        with self.fitting(training):
            self._fit(training, trace)
            if trace:
                trace.add(*self.conclusion())
        return self

    def conclusion(self) -> list[Step]:
        """The last steps of a fit's working, which show the finished model."""
        return []

    def fit_each(self, training: Examples, samples: Sequence[Array]) -> Iterator[Self]:
        """A fresh copy fitted to each list of row numbers. Those rows must all have a class."""
        return (dataclasses.replace(self).fit_examples(training.only(rows)) for rows in samples)

    def fit_explained(
        self, X: Any, y: Any, sample_weight: Any = None, depth: int = DEPTH
    ) -> Working:
        """Do what `fit` does, and return the working. See `mlref.explain`."""
        require("depth", depth, at_least=1, whole=True)
        training = warned_of_identifiers(examples(X, y, sample_weight))
        self.fit_examples(training, trace := Trace(training.header, depth))
        return Working(f"{self.name} on {len(training.y):,} rows", trace.steps)

    def explain(self, row: Any) -> Working:
        """The working of one prediction.

        Args:
            row: A list of values, a dict or a pandas series by column name, or one row of a table
                or a frame. Columns that a dict leaves out are missing values.
        """
        header = self.fitted_header()
        return self._explain_row(header.encode_row(row, model=type(self).__name__))

    def predict_proba(self, X: Any) -> Array:
        """The probability of each class for each row, in the order of `classes_`."""
        return self._probabilities_of(X).take(self.header_.class_order, axis=1)

    def predict(self, X: Any) -> Array:
        """The most probable class of each row. A tie goes to the class declared first."""
        return self.predict_with_proba(X)[0]

    def predict_with_proba(self, X: Any) -> tuple[Array, Array]:
        """`predict` and `predict_proba` together, in the time of one."""
        probabilities, header = self._probabilities_of(X), self.header_
        predicted = header.classes.take(self._decide(probabilities))
        return predicted, probabilities[:, header.class_order]

    def _probabilities_of(self, X: Any) -> Array:
        with one_upload():
            return self._probabilities(self._cells(X))

    def score(self, X: Any, y: Any, sample_weight: Any = None) -> float:
        """The accuracy: the share of rows predicted rightly, among those whose class is known."""
        truth = self.fitted_header().class_numbers(y)
        predicted = self._decide(self._probabilities_of(X))
        if len(truth) != len(predicted):
            raise InputError(f"X has {len(predicted)} rows, but y has {len(truth)} values.")
        given = X.weights if sample_weight is None and isinstance(X, Table) else sample_weight
        weights = checked_weights(given, len(truth))
        weights = (truth != NO_CLASS) * (1 if weights is None else weights)
        if not weights.any():
            raise InputError("No row has a class to test against.")
        return float(np.average(truth == predicted, weights=weights))

    def set_score_request(self, *, sample_weight: bool | str | None) -> Self:
        """Say whether scikit-learn's metadata routing should pass the weights to `score`."""
        return self._request("score", sample_weight)

    @property
    def classes_(self) -> Array:
        """The classes, sorted, as scikit-learn's scorers assume."""
        return self.header_.classes.take(self.header_.class_order)

    def approximations(self) -> list[str]:
        """A sentence for each parameter that made this fit approximate. Printing shows them."""
        inner = getattr(self, "model_", None) or next(iter(getattr(self, "members_", ())), None)
        return inner.approximations() if isinstance(inner, Classifier) else []

    def __str__(self) -> str:
        if not hasattr(self, "header_"):
            return repr(self)
        return for_stdout("\n".join([self.to_text(), *self.approximations()]))

    def _repr_html_(self) -> str | None:
        return f"<pre>{html.escape(self.to_text())}</pre>" if hasattr(self, "header_") else None

    def __sklearn_tags__(self) -> Any:
        from sklearn.utils import ClassifierTags, InputTags, Tags, TargetTags

        return Tags(
            estimator_type="classifier",
            target_tags=TargetTags(required=True),
            classifier_tags=ClassifierTags(),
            input_tags=InputTags(allow_nan=True),
        )


def explain(model: Any, X: Any, y: Any, sample_weight: Any = None, depth: int = DEPTH) -> Working:
    """The working of `model.fit(X, y)`. The model itself is left as it is.

    Args:
        model: Any mlref learner, or a step that prepares data.
        X: The attributes, as for `fit`.
        y: The classes.
        sample_weight: The row weights.
        depth: How many levels of a tree to tell.

    Examples:
        >>> from mlref.trees import ID3
        >>> weather = mlref.datasets.load("weather")
        >>> mlref.explain(ID3(), weather.X, weather.y)["humidity"]
        humidity
        ========
                  yes  no  entropy
          high      3   4    0.985
          normal    6   1    0.592
        gain = 0.940 − (7/14 × 0.985 + 7/14 × 0.592) = 0.152
    """
    if not isinstance(model, Estimator):
        raise InputError(f"explain needs an mlref learner, such as C45(), not {model!r}.")
    fresh: Any = dataclasses.replace(model)
    return fresh.fit_explained(X, y, sample_weight, depth)


def inner_model(outer: Any, kind: Any = Classifier) -> Any:
    """An unfitted copy of the learner inside another: its `model` or its `default_model()`."""
    model = outer.default_model() if outer.model is None else outer.model
    if not isinstance(model, kind):
        raise InputError(
            f"model must be a learner such as {outer.default_model()!r}, not {model!r}."
        )
    return dataclasses.replace(model)
