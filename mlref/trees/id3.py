"""ID3 (Quinlan, 1986, "Induction of decision trees", Machine Learning 1).

To grow a tree from some rows:

1. **Stop.** If they all have one class, make a leaf.
2. **Count** them by value and class, for every attribute.
3. **Score** each attribute by the information gain of its table.
4. **Choose** the attribute that gains most. If none gains anything, make a leaf.
5. **Divide** the rows by its values, and grow a tree from each part.

The loop over these steps is the same for every tree, and is in `induction/growth.py`. The formula
for the gain is in `criteria.py`. An attribute is never tested twice on a path, and needs no rule
to prevent it: below its test it has one value, so it gains nothing.

Our choices:

- A tie between attributes goes to the first column. A tie between classes goes to the one that the
  data file lists first, or that sorts first if `y` is a plain list.
- Missing values are treated as in C4.5. The gain is worked out on the known rows, and scaled by
  their share. The other rows go down every branch, each with a part of its weight, in fitting and
  in predicting. A training row with no class is left out.
- A branch that no training row took answers as its parent would.
"""

from dataclasses import dataclass
from typing import NamedTuple

from mlref.backend import Array
from mlref.criteria import ENTROPY, information_gain
from mlref.data import Examples
from mlref.errors import InputError, listing
from mlref.estimates import TOLERANCE, frequency, laplace
from mlref.induction.growth import Descent, Grower, Splitter
from mlref.induction.learner import TreeLearner
from mlref.induction.narration import GrowthTrace
from mlref.induction.rules import Attributes, Choice, Split
from mlref.kernels.training_set import Rows
from mlref.working import Trace


class Score(NamedTuple):
    """How ID3 judges a split."""

    gain: Array
    possible: Array


@dataclass(eq=False, repr=False, kw_only=True)
class ID3(TreeLearner):
    """A tree on nominal attributes, chosen by information gain.

    Like every tree it takes `min_leaf`, `max_depth` and `min_gain` (see `induction/rules.py`), a
    `pruning` method, and `laplace`, which smooths the class shares of the leaves.

    Examples:
        >>> weather = mlref.datasets.load("weather")
        >>> print(ID3().fit(weather.X, weather.y))
        outlook = sunny
        |   humidity = high: no (3.0)
        |   humidity = normal: yes (2.0)
        outlook = overcast: yes (4.0)
        outlook = rainy
        |   windy = true: no (2.0)
        |   windy = false: yes (3.0)
    """

    name = "ID3"
    fits_side_by_side = True  # the folds of a cross-validation may be grown together

    def _fit(self, training: Examples, trace: Trace | None) -> None:
        rows = training.on_backend().rows()  # as arrays of numpy, or of cupy on a GPU
        grower = self.grower(rows, trace)
        self.tree_ = grower.tree(self.pruning)  # by default there is no pruning
        self.n_expanded_ = grower.n_expanded

    def grower(self, rows: Rows, trace: Trace | None = None) -> Grower:
        """The growth loop, with ID3's rules."""
        return Grower(
            rows,
            stop=self.stops,  # see induction/rules.py
            splitter=Splitter(),  # a branch for each value
            score=self.score_split,
            choose=self.choose,
            trace=GrowthTrace(trace, ENTROPY) if trace else None,  # what the working tabulates
        )

    def score_split(self, split: Split) -> Score:
        """The information gain of the rows whose value is known, scaled by their share."""
        # gain = W_known / W × Gain(S_known, A)
        gain = split.known / split.weight * information_gain(split.table)
        return Score(gain, possible=split.has_two_branches_of(self.min_leaf))

    def choose(self, score: Score, attributes: Attributes) -> Choice:
        """The attribute with the highest gain."""
        return Choice(
            best=score.gain,
            unless={
                "it does not fill two branches": ~score.possible,
                "it gains nothing": score.gain < TOLERANCE,
                "it gains less than min_gain": score.gain < self.min_gain - TOLERANCE,
            },
        )

    def _probabilities(self, cells: Array) -> Array:
        """Take each row down the tree, and answer with the class shares of its leaf."""
        estimate = laplace if self.laplace else frequency
        class_counts = self.tree_.evidence()  # of every node
        return Descent(self.tree_).answers(cells, estimate(class_counts))

    def validate(self, training: Examples) -> None:
        """Also refuse numeric attributes."""
        super().validate(training)
        if numeric := [a.name for a in training.X.attributes if a.labels is None]:
            raise InputError(
                f"ID3 tests nominal attributes only, and these are numeric: {listing(numeric)}. "
                "Use C4.5 (--model c45, or mlref.trees.C45), which finds thresholds. If the "
                "numbers are codes, declare them with --nominal (nominal= in Python)."
            )
