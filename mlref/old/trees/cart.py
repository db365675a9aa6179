"""CART (Breiman, Friedman, Olshen and Stone, 1984, "Classification and Regression Trees").

Every test has two branches: a number is compared with a threshold, and a nominal attribute's
values are divided into two groups. The test that lowers the Gini impurity most is chosen, and
growth goes on until the leaves are pure, even through splits that gain nothing by themselves.
The tree is then cut back by cross-validation: see `mlref.pruning.cost_complexity`.

Our choices: a threshold is the midpoint between two values; a tie goes to the first attribute;
and a row whose value is unknown, or in neither group, is shared out as in C4.5, where the book
uses surrogate splits.
"""

from dataclasses import dataclass
from typing import Literal, NamedTuple

from mlref.backend import Array, array_namespace
from mlref.criteria import ENTROPY, GINI, Impurity, impurity_decrease
from mlref.data import Examples
from mlref.errors import listing, no_such, require
from mlref.old.induction.learner import TreeLearner
from mlref.old.induction.rules import Attributes, Choice, Split
from mlref.old.pruning import CostComplexity, Pruning
from mlref.old.trees.subsets import best_subset

IMPURITIES = {"gini": GINI, "entropy": ENTROPY}


class Score(NamedTuple):
    """How CART judges a split."""

    gain: Array
    possible: Array


@dataclass(eq=False, repr=False, kw_only=True)
class CART(TreeLearner):
    """A binary tree on nominal and numeric attributes, with gaps.

    Attributes:
        criterion: The impurity to lower: `"gini"` or `"entropy"`.
        max_values: With over two classes, the most values of a nominal attribute for which every
            grouping is tried. Each further value doubles the work, so beyond it only some are.

    Examples:
        >>> weather = mlref.datasets.load("weather")
        >>> print(CART(max_depth=2, pruning=None).fit(weather.X, weather.y))
        outlook in {sunny, rainy}
        |   humidity = high: no (5.0/1.0)
        |   humidity = normal: yes (5.0/1.0)
        outlook = overcast: yes (4.0)
    """

    pruning: Pruning | None = CostComplexity()
    criterion: Literal["gini", "entropy"] = "gini"
    max_values: int = 10

    name = "CART"
    is_binary = True
    tolerance = 1e-14  # isolating one rare row among a million gains only about 1e-12

    @property
    def impurity(self) -> Impurity:
        """What every split tries to lower."""
        return IMPURITIES[self.criterion]

    def group_values(self, table: Array) -> Array:
        """The best division of a nominal attribute's values into two groups."""
        return best_subset(table, self._merit, self.tolerance, self.max_values)

    def score_split(self, split: Split) -> Score:
        """The decrease in impurity. Rows whose value is unknown gain nothing."""
        gain = split.known / split.weight * impurity_decrease(split.table, self.impurity.of)
        return Score(gain, possible=split.has_two_branches_of(self.min_leaf))

    def choose(self, score: Score, attributes: Attributes) -> Choice:
        """The attribute with the largest decrease."""
        return Choice(
            best=score.gain,
            unless={
                "it does not fill two branches": ~score.possible,
                "it gains less than min_gain": score.gain < self.min_gain - self.tolerance,
            },
        )

    def approximations(self) -> list[str]:
        """Which attributes have too many values for every grouping to be tried."""
        header = self.fitted_header()
        many = [a.name for a in header.attributes if len(a.labels or ()) > self.max_values]
        remark = (
            f"Where {listing(many)} had over {self.max_values} values (max_values), only the "
            "groupings in order of one class's share were tried."
        )
        return [remark] * (bool(many) and len(header.classes) > 2) + super().approximations()

    def _merit(self, table: Array) -> Array:
        """The gain of a grouping, or less than any gain if a group is too small."""
        possible = Split(table, weight=1.0).has_two_branches_of(self.min_leaf)
        return array_namespace(table).where(
            possible, impurity_decrease(table, self.impurity.of), -1
        )

    def _check(self, training: Examples) -> None:
        super()._check(training)
        require("max_values", self.max_values, at_least=2, at_most=20, whole=True)
        if self.criterion not in IMPURITIES:
            raise no_such("criterion for CART called", self.criterion, IMPURITIES)
