"""What the constructing steps share: the conditions that they build with, and appending columns."""

from abc import abstractmethod
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Protocol

import numpy as np

from mlref.backend import Array
from mlref.data import Attribute, Examples
from mlref.data.table import check_size
from mlref.preprocessing import Preparation
from mlref.rules import Condition
from mlref.settings import parameter, parameters_of
from mlref.trees import C45
from mlref.working import Listing, Trace, printable

TRUTH = ("false", "true")


class Feature(Protocol):
    """A column that is computed from the others."""

    @property
    def attribute(self) -> Attribute:
        """Its name, which is its definition, and its labels if it is true or false."""

    def values(self, cells: Array) -> Array:
        """Its value for each row."""


def appended(cells: Array, features: Sequence[Feature]) -> Array:
    """The cells, with a further column for each feature."""
    check_size(len(cells), cells.shape[1] + len(features))
    return np.column_stack([cells, *(feature.values(cells) for feature in features)])


@dataclass(eq=False, repr=False, kw_only=True)
class Construction(Preparation):
    """A step that keeps every column, and adds some. After `fit`, they are in `features_`."""

    keep: int = parameter(10, "The most features to add.", at_least=1, at_most=100)
    thresholds: int = parameter(
        4, "The most conditions on a numeric column: its top tests in a C4.5 tree.", at_least=1
    )
    threshold_depth: int = parameter(6, "The depth of the tree that finds thresholds.", at_least=1)

    supervised = True

    @abstractmethod
    def construct(self, training: Examples, trace: Trace | None) -> Sequence[Feature]:
        """The features, best first, from rows that all have a class."""

    def _fit(self, training: Examples, trace: Trace | None) -> None:
        if trace:
            limits = [name for name, each in parameters_of(type(self)).items() if each.bounds]
            stated = ", ".join(f"{name}={getattr(self, name)}" for name in limits)
            trace.add(f"The search is bounded by {stated}.")
        found = self.construct(training.labelled(), trace)
        taken = set(training.X.names)  # an earlier step may have built the same feature
        self.features_ = [f for f in found if f.attribute.name not in taken][: self.keep]
        if trace:
            trace.section("The new columns", Listing(self.to_text()))

    def questions(self, training: Examples) -> list[Condition]:
        """A condition for each nominal value of more than one row, and for the best thresholds."""
        found = []
        cuts = self._tree_thresholds(training)
        for j, attribute in enumerate(training.X.attributes):
            if attribute.labels is None:
                found += [Condition(j, threshold=t, above=True) for t in cuts[j][: self.thresholds]]
                continue
            cells = training.X.cells[:, j]
            known = ~np.isnan(cells)
            weight = np.bincount(cells[known].astype(int), training.weights[known])
            values = np.flatnonzero((weight > 1) & (weight < weight.sum())).tolist()
            if len(attribute.labels) == 2:
                values = values[-1:]  # the other value is its negation
            found += [Condition(j, (value,)) for value in values]
        return found

    def _tree_thresholds(self, training: Examples) -> dict[int, list[float]]:
        """Where a tree on the numeric columns alone cuts each of them, from the root down."""
        numeric = {j: a for j, a in enumerate(training.X.attributes) if a.labels is None}
        if not numeric:
            return {}
        numbers = training.with_columns([*numeric.values()], training.X.cells[:, [*numeric]])
        tests = C45(pruning=None, max_depth=self.threshold_depth).fit_examples(numbers).tree_.tests
        return {
            j: [*dict.fromkeys(tests.threshold[tests.column == place].tolist())]
            for place, j in enumerate(numeric)
        }

    def apply(self, cells: Array) -> Array:
        """The cells, with the features' values after them."""
        return appended(cells, self.features_)

    @property
    def attributes_(self) -> tuple[Attribute, ...]:
        """The old columns, and then the new."""
        return (*self.header_.attributes, *(feature.attribute for feature in self.features_))

    def to_text(self) -> str:
        """The new columns, one to a line."""
        self.fitted_header()
        names = [f"  {printable(feature.attribute.name)}" for feature in self.features_]
        if not names:
            return "No feature gains enough to be added."
        return "\n".join([f"{len(names)} feature{'s' * (len(names) > 1)} added", *names])
