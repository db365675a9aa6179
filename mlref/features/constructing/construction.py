"""What the constructing steps share: they find some features, and append a column for each."""

from abc import abstractmethod
from collections.abc import Sequence
from dataclasses import dataclass
from typing import ClassVar, Protocol

import numpy as np

from mlref.backend import Array
from mlref.data import Attribute, Examples
from mlref.data.table import check_size
from mlref.errors import require
from mlref.preprocessing import Preparation
from mlref.working import Listing, Step, Working, printable

TRUTH = ("false", "true")


class Feature(Protocol):
    """A column that is computed from the others."""

    @property
    def attribute(self) -> Attribute:
        """Its name, which is its definition, and its labels if it is true or false."""

    def values(self, cells: Array) -> Array:
        """Its value for each row."""


def with_features(training: Examples, features: Sequence[Feature]) -> Examples:
    """The examples, with a further column for each feature."""
    attributes = [*training.X.attributes, *(feature.attribute for feature in features)]
    return training.with_columns(attributes, _appended(training.X.cells, features))


def _appended(cells: Array, features: Sequence[Feature]) -> Array:
    check_size(len(cells), cells.shape[1] + len(features))
    return np.column_stack([cells, *(feature.values(cells) for feature in features)])


@dataclass(eq=False, repr=False, kw_only=True)
class Construction(Preparation):
    """A step that keeps every column, and adds some. After `fit`, they are in `features_`.

    Attributes:
        keep: The most features to add.
        thresholds: The most conditions on a numeric column. They are its top tests in a C4.5 tree.
        threshold_depth: The depth of that tree.
    """

    keep: int = 10
    thresholds: int = 4
    threshold_depth: int = 6

    supervised = True

    limits: ClassVar[tuple[str, ...]] = ("keep", "thresholds", "threshold_depth")
    """The parameters that bound the search, which its working states."""

    @abstractmethod
    def _construct(self, training: Examples, steps: list[Step] | None) -> list[Feature]:
        """The features, best first, from rows that all have a class."""

    def _prepare(self, training: Examples, steps: list[Step] | None) -> Examples:
        require("keep", self.keep, at_least=1, at_most=100, whole=True)
        require("thresholds", self.thresholds, at_least=1, whole=True)
        require("threshold_depth", self.threshold_depth, at_least=1, whole=True)
        if steps is not None:
            limits = ", ".join(f"{name}={getattr(self, name)}" for name in self.limits)
            steps.append(f"The search is bounded by {limits}.")
        taken = set(training.X.names)  # an earlier step may have built the same feature
        found = self._construct(training.labelled(), steps)
        self.features_ = [f for f in found if f.attribute.name not in taken][: self.keep]
        if steps is not None:
            steps.append(Working("The new columns", [Listing(self.to_text())]))
        return with_features(training, self.features_)

    def _apply(self, cells: Array) -> Array:
        return _appended(cells, self.features_)

    def to_text(self) -> str:
        """The new columns, one to a line."""
        self.fitted_header()
        names = [f"  {printable(feature.attribute.name)}" for feature in self.features_]
        if not names:
            return "No feature gains enough to be added."
        return "\n".join([f"{len(names)} feature{'s' * (len(names) > 1)} added", *names])
