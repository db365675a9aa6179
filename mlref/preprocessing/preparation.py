"""What every step that prepares data shares: scikit-learn's transformer protocol, and a working.

A step learns in `fit` and only applies what it learned in `transform`, so inside a pipeline it
never sees the rows that are held out. A step may change the columns, or drop training rows. New
rows are never dropped: each must get its prediction.
"""

import sys
from abc import abstractmethod
from dataclasses import dataclass
from typing import Any, ClassVar, Self

import numpy as np

from mlref.backend import Array
from mlref.data import Attribute, Examples, Table, as_table, examples
from mlref.data.frames import as_frame
from mlref.errors import no_such
from mlref.estimator import DEPTH
from mlref.settings import Estimator
from mlref.working import Trace, Working, for_stdout


@dataclass(eq=False, repr=False, kw_only=True)
class Preparation(Estimator):
    """A subclass supplies the abstract methods, and sees only clean, encoded data."""

    supervised: ClassVar[bool] = False
    """Whether it needs the classes."""

    @abstractmethod
    def _fit(self, training: Examples, trace: Trace | None) -> None:
        """Learn from the examples, and record the working in `trace` if there is one."""

    @abstractmethod
    def apply(self, cells: Array) -> Array:
        """The prepared cells of rows that are already encoded. `cells` must be left as it is."""

    @abstractmethod
    def to_text(self) -> str:
        """What was learned, in a few lines."""

    @property
    def attributes_(self) -> tuple[Attribute, ...]:
        """The prepared columns. Unless a subclass says otherwise, they are those that came in."""
        return self.header_.attributes

    def fit(self, X: Any, y: Any = None, sample_weight: Any = None) -> Self:
        """Learn what to do. Only a supervised step needs the classes, `y`."""
        return self.fit_examples(self._examples(X, y, sample_weight))

    def fit_examples(self, training: Examples, trace: Trace | None = None) -> Self:
        """Learn from examples that are already encoded."""
        with self.fitting(training):
            self._fit(training, trace)
        return self

    def prepare(self, training: Examples, trace: Trace | None = None) -> Examples:
        """`fit_examples`, and then give those examples prepared."""
        self.fit_examples(training, trace)
        return training.with_columns(self.attributes_, self.apply(training.X.cells))

    def fit_explained(
        self, X: Any, y: Any = None, sample_weight: Any = None, depth: int = DEPTH
    ) -> Working:
        """Do what `fit` does, and return the working. `depth` matters only to trees."""
        training = self._examples(X, y, sample_weight)
        trace = Trace(training.header, depth)
        self.fit_examples(training, trace)
        return Working(self.name, trace.steps)

    def _examples(self, X: Any, y: Any, sample_weight: Any) -> Examples:
        if not self.supervised:
            X = as_table(X)
            y = np.zeros(len(X), dtype=int)
        return examples(X, y, sample_weight)

    def transform(self, X: Any) -> Any:
        """The rows of `X`, prepared, as a `Table` or as what `set_output` asked for."""
        cells = self.apply(self._cells(X))
        weights = X.weights if isinstance(X, Table) else None
        table = Table(self.attributes_, cells, weights, self.header_.named)
        sklearn = sys.modules.get("sklearn")
        usual = sklearn.get_config()["transform_output"] if sklearn else "default"
        library = getattr(self, "_sklearn_output_config", {}).get("transform", usual)
        return table if library == "default" else as_frame(table, library, X)

    def set_output(self, *, transform: str | None = None) -> Self:
        """Make `transform` give a `"pandas"` or `"polars"` frame, or by `"default"` a `Table`."""
        if transform not in (None, "default", "pandas", "polars"):
            raise no_such("output", transform, ["default", "pandas", "polars"])
        if transform:
            self._sklearn_output_config = {"transform": transform}  # `sklearn.clone` keeps this
        return self

    def fit_transform(self, X: Any, y: Any = None, sample_weight: Any = None) -> Any:
        """`fit`, then `transform`."""
        return self.fit(X, y, sample_weight).transform(X)

    def get_feature_names_out(self, input_features: Any = None) -> Array:
        """The names of the prepared columns. Those that came in take `input_features`, if given."""
        before = [attribute.name for attribute in self.fitted_header().attributes]
        given = dict(zip(before, before if input_features is None else input_features, strict=True))
        return np.array([given.get(a.name, a.name) for a in self.attributes_], dtype=object)

    def __str__(self) -> str:
        return for_stdout(self.to_text()) if hasattr(self, "header_") else repr(self)

    def __sklearn_tags__(self) -> Any:
        from sklearn import utils

        return utils.Tags(
            estimator_type=None,
            target_tags=utils.TargetTags(required=self.supervised),
            transformer_tags=utils.TransformerTags(),
            input_tags=utils.InputTags(allow_nan=True),
        )
