"""Classifying by the rules of a fuzzy tree, in place of the tree. See `rule_base.py`.

Simplified rules overlap, and on nominal values every rule that fires does so wholly. So a rule's
strength is multiplied by its truth level, which lets the truer rule win. That is our choice, and so
is that a missing value meets no condition.
"""

from dataclasses import dataclass, replace

from mlref.backend import Array
from mlref.data import Examples
from mlref.estimator import inner_model
from mlref.fuzzy.id3 import FuzzyID3
from mlref.fuzzy.learner import FuzzyClassifier, FuzzyTree
from mlref.fuzzy.narration.rules import tell_firing, tell_rules
from mlref.fuzzy.rule_base import RuleBase
from mlref.working import Step, Working


@dataclass(eq=False, repr=False, kw_only=True)
class FuzzyRules(FuzzyClassifier):
    """A fuzzy tree's paths as rules in words, with truth levels.

    Attributes:
        model: The tree; by default fuzzy ID3 to a depth of 3, so that the rules can be read.
        simplify: Whether to drop the conditions that a rule's truth level does not need.
    """

    model: FuzzyTree | None = None
    simplify: bool = True

    name = "Fuzzy rules"

    @staticmethod
    def default_model() -> FuzzyTree:
        """The tree, if none is given."""
        return FuzzyID3(max_depth=3)

    def _fit(self, training: Examples) -> None:
        self.model_ = inner_model(self, FuzzyTree).fit_examples(training)
        self._extract(training)

    def _fit_explained(self, training: Examples, depth: int) -> list[Step]:
        self.model_ = inner_model(self, FuzzyTree)
        steps: list[Step] = self.model_.explain_examples(training, depth)
        self._extract(training)
        return [*steps, tell_rules(self.rules_, depth)]

    def _extract(self, training: Examples) -> None:
        tree = self.model_
        rules = RuleBase.of(tree.tree_, tree.vocabulary_, training, self.simplify)
        self.rules_ = replace(rules, weighted=True, missing=0.0)

    def _probabilities(self, cells: Array) -> Array:
        return self.rules_.probabilities(cells)

    def _explain_row(self, cells: Array) -> Working:
        return tell_firing(self.rules_, cells)

    def to_text(self) -> str:
        """The rules, what their terms mean, and the limits that shaped their tree."""
        self.fitted_header()
        legend = self.rules_.vocabulary.legend(self.rules_.tested)
        return "\n\n".join(filter(None, [str(self.rules_), legend]))
