"""ID3 (Quinlan, 1986, "Induction of decision trees", Machine Learning 1).

To grow a tree from some rows:

1. If they all have one class, make a leaf.
2. Otherwise work out the information gain of every attribute.
3. If none gains anything, make a leaf of the majority class.
4. Otherwise test the attribute that gains most, with a branch for each of its values, and grow a
   tree from the rows of each branch.

Steps 1 and 4's dividing are the same for every tree, and live in `mlref.induction`. What makes
the tree ID3's is below. An attribute is never tested twice on a path, and needs no rule to
prevent it: below its test it has one value, so it gains nothing.

Our choices: a tie goes to the first attribute; an empty branch answers as its parent would; and
unknown values are handled as in C4.5.
"""

from dataclasses import dataclass
from typing import NamedTuple

from mlref.backend import Array
from mlref.criteria import information_gain
from mlref.data import Examples
from mlref.errors import InputError, listing
from mlref.estimates import TOLERANCE
from mlref.old.induction.learner import TreeLearner
from mlref.old.induction.rules import Attributes, Choice, Split


class Score(NamedTuple):
    """How ID3 judges a split."""

    gain: Array
    possible: Array


@dataclass(eq=False, repr=False, kw_only=True)
class ID3(TreeLearner):
    """A tree on nominal attributes, chosen by information gain.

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

    def score_split(self, split: Split) -> Score:
        """The information gain. Rows whose value is unknown gain nothing."""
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

    def _check(self, training: Examples) -> None:
        super()._check(training)
        if numeric := [a.name for a in training.X.attributes if a.labels is None]:
            raise InputError(
                f"ID3 tests nominal attributes only, and these are numeric: {listing(numeric)}. "
                "Use C4.5 (--model c45, or mlref.trees.C45), which finds thresholds. If the "
                "numbers are codes, declare them with --nominal (nominal= in Python)."
            )
