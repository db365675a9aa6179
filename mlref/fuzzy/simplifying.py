"""A rule's truth level, and dropping the conditions that it does not need (Yuan and Shaw, 1995)."""

from collections.abc import Iterator

import numpy as np

from mlref.backend import Array
from mlref.data import Examples
from mlref.estimates import TOLERANCE, first_best
from mlref.fuzzy.criteria import subsethood
from mlref.fuzzy.firing import Condition, FuzzyRule, Matcher
from mlref.fuzzy.vocabulary import Vocabulary


class Judge:
    """Works out truth levels on the training rows. A missing value is no evidence for a rule."""

    def __init__(self, vocabulary: Vocabulary, training: Examples) -> None:
        self.matcher = Matcher(vocabulary.fuzzify(training.X.cells), missing=0.0)
        self.training, self.weights = training, training.weights

    def rule(self, conditions: tuple[Condition, ...], label: int) -> FuzzyRule:
        """The rule for the truest class of some conditions. On a tie, that is `label`."""
        rows, firing = self.matcher.firing(conditions)
        degrees = self.training.degrees
        seen = self.training.y.take(rows) if degrees is None else degrees[rows].nonzero()[1]
        labels = [label, *np.unique(seen).tolist()]
        truths = [float(self._truth(each, rows, firing)) for each in labels]
        best = first_best(truths)
        return FuzzyRule(conditions, labels[best], truths[best])

    def drops(self, rule: FuzzyRule) -> Iterator[FuzzyRule]:
        """Drop one condition at a time, the best first, while the truth level does not fall."""
        while len(conditions := rule.conditions) > 1:
            rows = self.matcher.rows(conditions, failing=1)  # no other row fires a shorter rule
            firings = _without_each(self.matcher.degrees(conditions, rows))
            truths = self._truth(rule.label, rows, firings)
            i = first_best(truths)
            if truths[i] < rule.truth - TOLERANCE:
                return
            rule = FuzzyRule(conditions[:i] + conditions[i + 1 :], rule.label, float(truths[i]))
            yield rule

    def _truth(self, label: int, rows: Array, firing: Array) -> Array:
        """The truth level of rules for one class, which no row outside `rows` fires."""
        y, degrees = self.training.y, self.training.degrees
        in_class = y.take(rows) == label if degrees is None else degrees[rows, label]
        return subsethood(firing, in_class, self.weights.take(rows))


def _without_each(degrees: Array) -> Array:
    """For each condition, the least of all the others: those before it, and those after."""
    others = np.ones_like(degrees)
    for i in range(1, len(degrees)):
        np.minimum(others[i - 1], degrees[i - 1], out=others[i])
    after = degrees[-1]
    for i in reversed(range(len(degrees) - 1)):
        np.minimum(others[i], after, out=others[i])
        after = np.minimum(after, degrees[i])
    return others
