"""CART (Breiman, Friedman, Olshen and Stone, 1984, "Classification and Regression Trees").

CART grows by the loop in `induction/growth.py`, and every test has two branches. A number is
compared with a threshold, and a nominal attribute's values are divided into two groups. The test
that lowers the Gini impurity most is chosen, and growth goes on until the leaves are pure, even
through splits that gain nothing by themselves. The tree is then cut back by cross-validation: see
`pruning/cost_complexity.py`.

There are $2^{m-1} - 1$ ways to group $m$ values. The book shows that with two classes the best is
among just $m - 1$ of them: put the values in order of their share of one class, and cut that order.
With more classes there is no such shortcut, and every way is tried.

Our choices: beyond `max_values` values, they are ordered by each class in turn, which may miss the
best grouping. So may the shortcut for two classes, if `min_leaf` rules out the cut that it finds.
A threshold is the midpoint between two values. A tie goes to the first attribute. A row whose value
is missing, or in neither group, is shared out as in C4.5, where the book uses surrogate splits.
"""

from dataclasses import dataclass
from typing import Literal, NamedTuple

from mlref.backend import Array, array_namespace
from mlref.criteria import ENTROPY, GINI, Impurity, impurity_decrease
from mlref.data import Examples
from mlref.errors import listing
from mlref.estimates import floats, frequency, laplace, shares
from mlref.induction.growth import Descent, Grower, Splitter
from mlref.induction.learner import Pruner, TreeLearner
from mlref.induction.narration import GrowthTrace
from mlref.induction.rules import Attributes, Choice, Split, Thresholds
from mlref.kernels.groupings import best_cut_of_orders, best_grouping
from mlref.kernels.training_set import Rows
from mlref.pruning.cost_complexity import CostComplexity
from mlref.settings import parameter
from mlref.working import Trace

IMPURITIES = {"gini": GINI, "entropy": ENTROPY}

TIE = 1e-14
"""Gains this close are equal. Isolating one rare row among a million gains only about 1e-12."""


class Score(NamedTuple):
    """How CART judges a split."""

    gain: Array
    possible: Array


@dataclass(eq=False, repr=False, kw_only=True)
class CART(TreeLearner):
    """A binary tree on nominal and numeric attributes, with missing values.

    Examples:
        >>> weather = mlref.datasets.load("weather")
        >>> print(CART(max_depth=2, pruning=None).fit(weather.X, weather.y))
        outlook in {sunny, rainy}
        |   humidity = high: no (5.0/1.0)
        |   humidity = normal: yes (5.0/1.0)
        outlook = overcast: yes (4.0)
    """

    pruning: Pruner | None = CostComplexity()
    criterion: Literal["gini", "entropy"] = parameter("gini", "The impurity to lower.")
    max_values: int = parameter(
        10,
        "With over two classes, the most values of a nominal attribute for which every grouping is "
        "tried. Each further value doubles the work.",
        at_least=2,
        at_most=20,
    )

    name = "CART"
    fits_side_by_side = True  # the folds of a cross-validation may be grown together

    @property
    def impurity(self) -> Impurity:
        """What every split tries to lower."""
        return IMPURITIES[self.criterion]

    def _fit(self, training: Examples, trace: Trace | None) -> None:
        grower = self.grower(training.on_backend().rows(), trace)
        self.tree_ = grower.tree(self.pruning)
        self.n_expanded_ = grower.n_expanded

    def grower(self, rows: Rows, trace: Trace | None = None) -> Grower:
        """The growth loop, with CART's rules."""
        thresholds = Thresholds(self.impurity, self.least_side, tolerance=TIE)
        return Grower(
            rows,
            stop=self.stops,  # see induction/rules.py
            splitter=Splitter(thresholds, grouping=self.group_values),
            score=self.score_split,
            choose=self.choose,
            trace=GrowthTrace(trace, self.impurity) if trace else None,
        )

    def score_split(self, split: Split) -> Score:
        """The decrease in impurity of the rows whose value is known, scaled by their share."""
        # gain = W_known / W × Δi
        gain = split.known / split.weight * impurity_decrease(split.table, self.impurity.of)
        return Score(gain, possible=split.has_two_branches_of(self.min_leaf))

    def choose(self, score: Score, attributes: Attributes) -> Choice:
        """The attribute with the largest decrease."""
        return Choice(
            best=score.gain,
            unless={
                "it does not fill two branches": ~score.possible,
                "it gains less than min_gain": score.gain < self.min_gain - TIE,
            },
            tolerance=TIE,
        )

    def group_values(self, table: Array) -> Array:
        """Mark the values that go left, given counts of shape `(..., values, classes)`.

        Examples:
            >>> CART().group_values(np.array([[2, 3], [4, 0], [3, 2]]))  # sunny, overcast, rainy
            array([ True, False,  True])
        """
        xp = array_namespace(table)
        table = floats(table)
        has_two_classes = table.shape[-1] <= 2
        occurs = table.sum(axis=-1) > 0

        # With few values, try every way to group them. The shortcut needs that only for a pair.
        is_few = occurs.sum(axis=-1) <= (2 if has_two_classes else self.max_values)
        by_every_way = best_grouping(table, is_few, self._merit, TIE)

        # With more, put them in order of their share of a class, and try each cut of that order.
        # Two classes give the same cuts, so one will do.
        share = shares(table).round(12)  # so that rounding noise does not order equal shares
        orders = share[..., :1] if has_two_classes else share
        by_order = best_cut_of_orders(table, ~is_few, orders, self._merit, TIE)

        # Either group could be called the left. We take the one that has the first value.
        group = xp.where(is_few[..., None], by_every_way, by_order)
        first_value = occurs.argmax(axis=-1)[..., None]
        return group == xp.take_along_axis(group, first_value, axis=-1)

    def _merit(self, table: Array) -> Array:
        """The gain of a grouping, or less than any gain if a group is too small."""
        xp = array_namespace(table)
        split = Split(table, weight=xp.ones(1))  # the node's weight plays no part here
        possible = split.has_two_branches_of(self.min_leaf)
        return xp.where(possible, impurity_decrease(table, self.impurity.of), -1)

    def _probabilities(self, cells: Array) -> Array:
        """Take each row down the tree, and blend the class shares of the leaves that it reaches."""
        estimate = laplace if self.laplace else frequency
        return Descent(self.tree_).answers(cells, estimate(self.tree_.evidence()))

    def approximations(self) -> list[str]:
        """Which attributes have too many values for every grouping to be tried."""
        header = self.fitted_header()
        many = [a.name for a in header.attributes if len(a.labels or ()) > self.max_values]
        if not many or len(header.classes) <= 2:
            return super().approximations()
        remark = (
            f"Where {listing(many)} had over {self.max_values} values (max_values), only the "
            "groupings in order of one class's share were tried."
        )
        return [remark, *super().approximations()]
