"""VFDT, the Hoeffding tree (Domingos and Hulten, 2000, "Mining high-speed data streams", KDD).

For each row of the stream:

1. Sort it down the tree to a leaf, and add it to that leaf's counts.
2. If the leaf has had `n_min` rows since it was last checked, and they are not all of one class,
   work out the information gain of every attribute.
3. If the best leads the second by more than the Hoeffding bound, or the bound is below `tau`,
   make the leaf a test. Its new leaves start their counts from nothing.

Steps 1 and 2 are in `growth.py`, step 3 in `bound.py`, and the cap on memory in `memory.py`.

Our choices. Numbers are counted in intervals. An unknown value follows the branch that was
heaviest when the test was made. A split needs two branches with 1% of the rows, or 20, which rules
out identifiers. A row is never cut in two, so with weights a check may come a little late. The
paper's dropping of poor attributes, and its rescans, are left out.
"""

from dataclasses import dataclass
from typing import Any

from mlref.backend import Array
from mlref.errors import require
from mlref.streams.interval_counts import IntervalCounts
from mlref.streams.learner import StreamLearner
from mlref.streams.tally import Tally


@dataclass(eq=False, repr=False, kw_only=True)
class VFDT(StreamLearner):
    """A tree grown in one pass, which splits a leaf when the Hoeffding bound allows.

    Attributes:
        thresholds: How many thresholds a leaf fixes in each numeric column, from its first rows.

    Examples:
        >>> weather = mlref.datasets.load("weather")
        >>> tree = VFDT()
        >>> for _ in range(200):
        ...     tree = tree.partial_fit(weather.X, weather.y)
        >>> tree.root_.attribute.name, tree.n_leaves_
        ('outlook', 5)
    """

    thresholds: int = 16

    name = "VFDT"

    def tally_numbers(self, columns: Array) -> Tally:
        """Counts only, so a leaf does not grow with the stream."""
        return IntervalCounts.empty(columns, self.thresholds)

    def _approximations(self, has_numbers: bool) -> list[str]:
        """The fixed thresholds."""
        words = f"A leaf cuts a number only at fixed places (thresholds={self.thresholds})."
        return [words] if has_numbers else []

    def _check(self) -> None:
        super()._check()
        require("thresholds", self.thresholds, at_least=2, at_most=255, whole=True)

    def __sklearn_tags__(self) -> Any:
        tags = super().__sklearn_tags__()
        tags.classifier_tags.poor_score = True  # a few hundred rows are too few for a tree
        return tags
