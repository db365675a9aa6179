"""C4.5 (Quinlan, 1993, "C4.5: Programs for Machine Learning"; thresholds as in Quinlan, 1996).

C4.5 grows a tree as ID3 does, and mends four of its weaknesses:

- **Numbers.** A numeric attribute is tested against the threshold that gains most. Having many
  thresholds to try is an unfair advantage, so naming the winner is charged for.
- **Many values.** Gain favours attributes that shatter the rows, so it is divided by the split
  information. That ratio favours lopsided splits, so only gains of at least the average compete.
- **Unknown values.** They gain nothing, and their rows go down every branch in fractions.
- **Noise.** The tree is grown in full and then pruned: see `mlref.pruning.error_based`.

The details are those of Weka's J48, whose trees this reproduces. Our choices: distinct numbers can
always be separated (see `min_gap`); of scores within 1e-6 of the best, the first wins; and a row of
weight $k$ counts as $k$ rows in every rule.
"""

from dataclasses import dataclass
from typing import Literal, NamedTuple

from mlref.backend import Array, array_namespace
from mlref.criteria import information_gain, per_bit, split_information
from mlref.data import Examples
from mlref.errors import no_such, require
from mlref.estimates import TOLERANCE
from mlref.old.induction.learner import TreeLearner
from mlref.old.induction.narration.log import Log
from mlref.old.induction.rules import Attributes, Choice, Split
from mlref.old.induction.tree import Tree
from mlref.old.pruning import ErrorBased, Pruning, collapse


class Score(NamedTuple):
    """How C4.5 judges a split. The `gain` is what is left after the `penalty`."""

    gain: Array
    penalty: Array
    split_information: Array
    ratio: Array
    possible: Array


@dataclass(eq=False, repr=False, kw_only=True)
class C45(TreeLearner):
    """A pruned tree on nominal and numeric attributes, with gaps, chosen by gain ratio.

    Attributes:
        criterion: What the winner has most of: `"gain_ratio"`, or plain `"gain"` as in ID3.
        threshold_penalty: Whether a numeric attribute pays for its choice of threshold.
        min_gap: Numbers this close are never separated. Weka fixes it at 1e-5.

    Examples:
        >>> weather = mlref.datasets.load("weather-numeric")
        >>> print(C45().fit(weather.X, weather.y))
        outlook = sunny
        |   humidity <= 75: yes (2.0)
        |   humidity > 75: no (3.0)
        outlook = overcast: yes (4.0)
        outlook = rainy
        |   windy = true: no (2.0)
        |   windy = false: yes (3.0)
    """

    pruning: Pruning | None = ErrorBased()
    min_leaf: float = 2
    criterion: Literal["gain_ratio", "gain"] = "gain_ratio"
    threshold_penalty: bool = True
    min_gap: float = 0.0

    name = "C4.5"
    snaps_thresholds = True  # so that every threshold in the tree is a value seen in the data

    def least_side(self, known: Array) -> Array:
        """Each side needs a tenth of the rows per class: at least `min_leaf`, but 25 will do."""
        xp = array_namespace(known)
        tenth = 0.1 * known.sum(axis=-1) / known.shape[-1]
        return xp.where(tenth < self.min_leaf + TOLERANCE, self.min_leaf, xp.minimum(tenth, 25))

    def score_split(self, split: Split) -> Score:
        r"""The gain and the gain ratio of a split.

        $$\mathrm{gain} = \frac{W_\mathrm{known}}{W}\, \mathrm{Gain}(S_\mathrm{known}, A)
        - \frac{\log_2 \mathrm{cuts}}{W}$$
        """
        xp = array_namespace(split.table)
        known = split.known
        gain = known / split.weight * information_gain(split.table)

        penalty = xp.zeros_like(gain)
        if split.cuts is not None and self.threshold_penalty:
            penalty = xp.log2(xp.maximum(split.cuts, 1)) / split.weight  # bits to name one cut
        gain = gain - penalty

        information = split_information(split.table, unknown=xp.maximum(split.weight - known, 0))
        possible = split.has_two_branches_of(self.min_leaf)
        return Score(gain, penalty, information, per_bit(gain, information), possible)

    def choose(self, score: Score, attributes: Attributes) -> Choice:
        """Among the candidates that gain at least the average, the highest gain ratio."""
        xp = array_namespace(score.gain)
        not_worth_a_cut = attributes.is_numeric & (score.gain < TOLERANCE)
        candidate = score.possible & ~not_worth_a_cut

        counted = candidate & ~many_valued(attributes)
        n_counted = counted.sum(axis=-1, keepdims=True)
        average = (score.gain * counted).sum(axis=-1, keepdims=True) / xp.maximum(n_counted, 1)

        return Choice(
            best=score.ratio if self.criterion == "gain_ratio" else score.gain,
            unless={
                "it does not fill two branches": ~score.possible,
                "its threshold costs all that it gains": not_worth_a_cut,
                "it gains nothing": score.ratio < TOLERANCE,
                "only many-valued attributes are left": n_counted == 0,
                "it gains less than the average": score.gain < average - 1e-3,
                "it gains less than min_gain": score.gain < self.min_gain - TOLERANCE,
            },
            figures={"average gain of the candidates": average},
        )

    def after_growing(self, tree: Tree, log: Log | None) -> Tree:
        """Undo the splits that did not lower the training error, even if nothing is pruned."""
        return collapse(tree, log)

    def _check(self, training: Examples) -> None:
        super()._check(training)
        require("min_gap", self.min_gap, at_least=0)
        if self.criterion not in ("gain_ratio", "gain"):
            raise no_such("criterion for C4.5 called", self.criterion, ["gain_ratio", "gain"])


def many_valued(attributes: Attributes) -> Array:
    """Nominal attributes with a value for every few rows, whose gains would inflate the average.

    If that is all of them, there is nothing to prefer, and none counts as many-valued.
    """
    many = ~attributes.is_numeric & (attributes.n_values > 0.3 * attributes.n_rows - TOLERANCE)
    return many & ~many.all(axis=-1, keepdims=True)
