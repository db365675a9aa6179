"""What the two soft learners share: their limits, and a reader's view of their trees."""

import math
from dataclasses import dataclass, replace
from typing import Any, Self

import numpy as np

from mlref.backend import Array
from mlref.data import Attribute, Examples, Header
from mlref.errors import listing, require
from mlref.fuzzy.paths import approximation
from mlref.fuzzy.soft.ramps import RampTree
from mlref.old.induction.model import TreeModel
from mlref.old.induction.narration.log import Log
from mlref.old.induction.node import Branch, Node, conditions
from mlref.old.induction.rules import Attributes
from mlref.old.trees import CART
from mlref.old.trees.c45 import many_valued
from mlref.working import decimal

_DAY = 86_400_000


@dataclass(frozen=True, eq=False, repr=False)
class RampNode(Node):
    """A node whose ramp reads as `<= 71.5 ± 2`: it runs from 69.5 to 73.5."""

    ramps: RampTree

    @classmethod
    def root_of(cls, ramps: RampTree, header: Header) -> Self:
        """The top of a tree."""
        return cls(ramps.tree, header, 0, ramps)

    @property
    def width(self) -> float:
        """The width of the node's ramp, or 0."""
        return float(self.ramps.width[self.number])

    @property
    def label(self) -> Array:
        """What the node answers."""
        return self.ramps.label[self.number]

    @property
    def branches(self) -> list[Branch]:
        """Each answer to the test, in order. A leaf has none."""
        crisp = super().branches
        words = [condition for condition, _ in crisp]
        if self.width:
            assert self.attribute and self.threshold is not None
            words = ramp_conditions(self.attribute, self.threshold, self.width)
        children = [child and replace(self, number=child.number) for _, child in crisp]
        return list(map(Branch, words, children))


class NumberNode(RampNode):
    """A node of a regression tree. Where a leaf would show its class, it shows its label."""

    @property
    def majority(self) -> Any:
        """The label, as text."""
        return decimal(round(float(self.label), 3))

    @property
    def errors(self) -> float:
        """A number is neither right nor wrong."""
        return 0.0


def ramp_conditions(attribute: Attribute, threshold: float, width: float) -> list[str]:
    """The words on the two branches, with the threshold rounded to about a hundredth of the ramp.

    Examples:
        >>> ramp_conditions(Attribute("temperature"), 71.51234, 4)
        ['<= 71.51 ± 2', '> 71.51 ± 2']
    """
    if attribute.is_date:
        threshold, reach = round(threshold, -3), f"{width / 2 / _DAY:.3g} days"
    else:
        decimals = max(2 - math.floor(math.log10(width)), 0)
        threshold, reach = round(threshold, decimals), f"{width / 2:.3g}"
    return [f"{words} ± {reach}" for words in conditions(attribute, threshold, None)]


@dataclass(eq=False, repr=False, kw_only=True)
class SoftModel(TreeModel):
    """The settings common to `PengFlach` and `SoftTree`.

    Attributes:
        min_leaf: A test needs two branches with at least this weight of rows.
        max_depth: The most tests on the way to a leaf; `None` for no limit.
        max_paths: `None` for the exact tree. A number asks for a quicker approximation, in which
            only so many pieces of a row, its strongest, go on from each level.
    """

    min_leaf: float = 2
    max_depth: int | None = None
    max_paths: int | None = None

    def approximations(self) -> list[str]:
        """Whether rows follow only some paths, and which columns were ignored."""
        return approximation(self.max_paths) + self._ignored

    def _check(self, training: Examples) -> None:
        CART(min_leaf=self.min_leaf, max_depth=self.max_depth)._check(training)
        if self.max_paths is not None:
            require("max_paths", self.max_paths, at_least=1, whole=True)

    def _without_identifiers(self, training: Examples, log: Log | None) -> Examples:
        """Blank each nominal column that has over ten values, and a value for every few rows.

        Such a column would win every contest, and tell nothing about a new row.
        """
        attributes = training.X.attributes
        values = np.array([len(attribute.labels or ()) for attribute in attributes])
        blank = (values > 10) & many_valued(Attributes(values == 0, values, training.weights.sum()))
        self._ignored: list[str] = []
        if not blank.any():
            return training
        names = listing(attributes[column].name for column in np.flatnonzero(blank))
        self._ignored = [f"These have so many values that they are ignored: {names}."]
        if log:
            log.begin("Identifiers", *self._ignored)
        kept = [
            replace(a, labels=("",)) if out else a for a, out in zip(attributes, blank, strict=True)
        ]
        return training.with_columns(kept, np.where(blank, np.nan, training.X.cells))
