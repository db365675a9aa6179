"""A base of fuzzy rules, and how it classifies. Every learner of fuzzy rules ends in one.

1. A rule *fires* as strongly as a row meets its *premise*, the AND of its conditions. That is the
   minimum of the row's memberships in them, or their product.
2. If the rules have weights, each strength is multiplied by its rule's weight.
3. A class takes its strongest rule, so the strongest rule of all wins.

Our choices: a tie between classes goes to a class with a rule that known values fire, and then to
the commoner. If no rule fires, the answer is the classes' shares of the training set. Rules are
worked out on the CPU.
"""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from typing import Literal, NamedTuple

import numpy as np

from mlref.backend import Array
from mlref.errors import InputError
from mlref.estimates import shares
from mlref.fuzzy import narration
from mlref.fuzzy.growth import FuzzyClassifier
from mlref.fuzzy.id3 import break_ties
from mlref.fuzzy.sets import Variable
from mlref.fuzzy.terms import Vocabulary
from mlref.kernels.memberships import Conditions, within_memory
from mlref.working import Listing, Step, Working, printable

MAX_WORK = 2_000_000_000
"""The most conditions, in all the rules that are judged, × training rows."""


class Condition(NamedTuple):
    """A condition such as "Wind is Calm or Breezy". The variable and terms are numbered from 0."""

    variable: int
    terms: tuple[int, ...]


Premise = tuple[Condition, ...]


class FuzzyRule(NamedTuple):
    """A premise, the number of the class that it implies, and how true or certain the rule is."""

    conditions: Premise
    label: int
    truth: float = 1.0


@dataclass(frozen=True, eq=False)
class RuleBase:
    """Fuzzy rules over a vocabulary.

    Attributes:
        rules: The rules that classify.
        prior: The answer when none fires.
        vocabulary: The terms.
        histories: If the rules come from a tree: each leaf's rule, as its conditions are dropped.
        weighted: Whether a rule's strength is multiplied by its `truth`.
        missing: How well a missing value meets a condition, in classifying.
        t_norm: The AND of a rule's conditions.
        measure: The word for a rule's `truth`, or nothing if the rules have none.
    """

    rules: list[FuzzyRule]
    prior: Array
    vocabulary: Vocabulary
    histories: Sequence[list[FuzzyRule]] = ()
    weighted: bool = False
    missing: float = 1.0
    t_norm: Literal["min", "product"] = "min"
    measure: str = "truth"

    @property
    def tested(self) -> list[int]:
        """The variables that some rule mentions."""
        return sorted({condition.variable for rule in self.rules for condition in rule.conditions})

    def conditions(self, cells: Array) -> Conditions:
        """Some rows, ready to be asked how well they meet conditions."""
        return Conditions(self.vocabulary.fuzzify(cells), self.missing)

    def fire(self, premise: Premise, conditions: Conditions) -> tuple[Array, Array]:
        """The rows that fire a premise, and how strongly."""
        rows, degrees = conditions.met(premise)  # memberships, conditions by rows
        if self.t_norm == "product":
            return rows, degrees.prod(axis=0)
        return rows, degrees.min(axis=0, initial=1)

    def firings(self, cells: Array) -> Iterator[tuple[FuzzyRule, Array, Array]]:
        """Each rule, the rows that fire it, and how strongly."""
        conditions = self.conditions(cells)
        for rule in self.rules:
            yield rule, *self.fire(rule.conditions, conditions)

    def memberships(self, cells: Array) -> Array:
        """Each row's membership in each class: that of the class's strongest rule."""
        classes = np.zeros((len(self.prior), len(cells)))
        for rule, rows, strength in self.firings(cells):
            support = strength * rule.truth if self.weighted else strength
            classes[rule.label, rows] = np.maximum(classes[rule.label, rows], support)
        return classes.T

    def probabilities(self, cells: Array) -> Array:
        """The memberships, with their ties broken, scaled to add up to 1."""
        classes = self.memberships(cells)
        if self.missing:
            by_known_values = replace(self, missing=0.0).memberships(cells)
            classes = break_ties(classes, by_known_values)
        classes = break_ties(classes, self.prior)
        return np.where(classes.any(axis=1, keepdims=True), shares(classes), self.prior)

    def words(self, rule: FuzzyRule) -> str:
        """Such as `if Wind is Windy then Plan is Weight_lifting`."""
        header = self.vocabulary.header
        parts = []
        for variable, terms in rule.conditions:
            attribute = header.attributes[variable]
            labels = attribute.labels or ()
            parts.append(f"{attribute.name} is {' or '.join(labels[term] for term in terms)}")
        premise = f"if {' and '.join(parts)} then" if parts else "always"
        return printable(f"{premise} {header.target} is {header.classes[rule.label]}")

    def __str__(self) -> str:
        lines = []
        for rule in self.rules:
            truth = f" ({self.measure} {rule.truth:.2f})" if self.measure else ""
            lines.append(self.words(rule) + truth)
        return "\n".join(lines) or "There are no rules, so the commonest class is predicted."


def check_work(conditions: int, rows: int, remedy: str) -> None:
    """Refuse to judge so many conditions on so many rows, if that is over `MAX_WORK`."""
    if conditions * rows > MAX_WORK:
        raise InputError(
            f"Rules with {conditions:,} conditions in all, on {rows:,} rows, are over the limit of "
            f"{MAX_WORK:,} conditions times rows. {remedy}, or take a sample."
        )


class RuleLearner(FuzzyClassifier):
    """A learner whose model is a base of fuzzy rules, `rules_`."""

    rules_: RuleBase

    def _probabilities(self, cells: Array) -> Array:
        return within_memory(self.rules_.probabilities, cells, len(self.rules_.prior))

    def _explain_row(self, cells: Array) -> Working:
        return narration.firing(self.rules_, cells)

    @property
    def variables_(self) -> dict[str, Variable]:
        """The terms of each numeric column, by its name."""
        self.fitted_header()
        return {variable.name: variable for variable in self.rules_.vocabulary.variables.values()}

    def conclusion(self) -> list[Step]:
        """A working ends with the rules."""
        return [Working("The rules", [Listing(self.to_text())])]

    def to_text(self) -> str:
        """The rules, and what their terms mean."""
        self.fitted_header()
        legend = self.rules_.vocabulary.legend(self.rules_.tested)
        return f"{self.rules_}\n\n{legend}" if legend else str(self.rules_)
