r"""Yuan and Shaw's tree (1995, "Induction of fuzzy decision trees", Fuzzy Sets and Systems 69).

It asks how many classes remain *possible*, where ID3 asks how probable they are. AND is `min`.

1. At the root, test the variable that leaves the least ambiguity.
2. A branch is a leaf if, for some class, "this path implies that class" is truer than $\beta$.
3. Otherwise test the unused variable that leaves the least ambiguity, if that is less than the
   branch's own. If none is, make a leaf of the truest class.
4. Turn each leaf into a rule, simplify the rules, and classify by them: see `rule_base.py`.

The significance level $\alpha$ ignores weak evidence. At the root it applies to the terms, and
lower down to the path. It never applies to the classes or to truth levels. That reading gives the
known figures for the paper's example.

Our choices: a variable is credited for its known values only, and a training row stops at a test of
a value that it lacks. By default a rule has at most five conditions, since on noisy data the
paper's tree grows a leaf for every few rows.
"""

from dataclasses import dataclass
from typing import Any

from mlref.backend import Array
from mlref.criteria import errors
from mlref.data import Examples
from mlref.errors import require
from mlref.estimates import TOLERANCE
from mlref.fuzzy.learner import FuzzyTree
from mlref.fuzzy.narration.rules import tell_firing, tell_rules
from mlref.fuzzy.rule_base import RuleBase
from mlref.fuzzy.scores import by_ambiguity, score_of
from mlref.fuzzy.sets import minimum
from mlref.fuzzy.training import Division
from mlref.old.induction.rules import Attributes, Choice, Reasons
from mlref.working import Step, Working


@dataclass(eq=False, repr=False, kw_only=True)
class YuanShaw(FuzzyTree):
    """A fuzzy tree that reduces ambiguity, and classifies by simplified rules.

    It also takes the settings of `FuzzyTree`. Its terms are Kohonen's, as in the paper.

    Attributes:
        alpha: The significance level: weaker evidence is ignored.
        beta: The truth level above which a branch is a leaf.
        simplify: Whether to drop the conditions that a rule's truth level does not need.

    Examples:
        >>> sports = mlref.datasets.load("sports")
        >>> print(YuanShaw().fit(sports.X, sports.y).rules_)
        if Temperature is Hot and Outlook is Sunny then Plan is Swimming (truth 0.85)
        if Temperature is Hot and Outlook is Cloudy then Plan is Swimming (truth 0.72)
        if Outlook is Rain then Plan is Weight_lifting (truth 0.89)
        if Temperature is Mild and Wind is Windy then Plan is Weight_lifting (truth 0.81)
        if Temperature is Mild and Wind is Not_windy then Plan is Volleyball (truth 0.78)
        if Temperature is Cool then Plan is Weight_lifting (truth 0.88)
    """

    terms: int = 3
    centres: str = "kohonen"
    max_depth: int | None = 5
    alpha: float = 0.5
    beta: float = 0.7
    simplify: bool = True

    name = "Yuan and Shaw's tree"

    def settled(self, counts: Array, sizes: Array, depth: int) -> Reasons:
        """A class's count over the node's membership is the truth level of "path implies class"."""
        is_true = counts.max(axis=-1) / sizes > self.beta + TOLERANCE
        return {
            "all its rows have one class": errors(counts) < TOLERANCE * sizes,
            f"that class's truth level is above {self.beta:g}": is_true & (depth > 0),
        }

    def score_split(self, split: Any) -> Any:
        """The ambiguity that each variable leaves."""
        possible = split.has_two_branches_of(0)
        return score_of(used=split.figures["used"], possible=possible, **by_ambiguity(split))

    def choose(self, score: Any, attributes: Attributes) -> Choice:
        """The unused variable that reduces the ambiguity most. The root need not reduce it."""
        below_root = score.used.any(axis=-1, keepdims=True)
        return Choice(
            best=score.reduction,
            unless={
                "it is already tested on this path": score.used,
                "it does not fill two branches": ~score.possible,
                "it does not reduce the ambiguity": below_root & (score.reduction < TOLERANCE),
            },
        )

    @property
    def least_evidence(self) -> float:
        """Memberships below this are ignored in choosing a test."""
        return self.alpha

    @property
    def division(self) -> Division:
        """A missing value is no evidence for any branch."""
        return Division(minimum, False, self.max_paths)

    def _fit(self, training: Examples) -> None:
        super()._fit(training)
        self._extract(training)

    def _fit_explained(self, training: Examples, depth: int) -> list[Step]:
        steps = super()._fit_explained(training, depth)
        self._extract(training)
        return [*steps, tell_rules(self.rules_, depth)]

    def _extract(self, training: Examples) -> None:
        self.rules_ = RuleBase.of(self.tree_, self.vocabulary_, training, self.simplify)

    def _probabilities(self, cells: Array) -> Array:
        return self.rules_.probabilities(cells)

    def _explain_row(self, cells: Array) -> Working:
        return tell_firing(self.rules_, cells)

    def _check(self, training: Examples) -> None:
        super()._check(training)
        require("alpha", self.alpha, at_least=0, at_most=1)
        require("beta", self.beta, above=0, at_most=1)

    def to_text(self) -> str:
        """The tree, what its terms mean, the limits that shaped it, and the rules that classify."""
        return f"{super().to_text()}\n\n{self.rules_}"
