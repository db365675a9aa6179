"""An ordered list of rules: the first whose conditions all hold gives the answer."""

from abc import abstractmethod
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from mlref.backend import Array
from mlref.criteria import first_best
from mlref.data import Examples, Header
from mlref.estimates import laplace
from mlref.estimator import Classifier
from mlref.induction.narration import census
from mlref.induction.node import conditions
from mlref.working import Formula, Listing, Step, Working, amount, printable

MOST_RULES_TOLD = 10
"""How many rules a working tells for each level of depth that is asked for."""


class Condition(NamedTuple):
    """One test of one column. An unknown value never meets it.

    Attributes:
        column: The column's place.
        values: The value numbers that meet it, if the column is nominal.
        threshold: For a numeric column, the largest value that is not above.
        above: Whether the value must be above the threshold.
    """

    column: int
    values: tuple[int, ...] = ()
    threshold: float | None = None
    above: bool = False

    def holds(self, cells: Array, rows: Array = ...) -> Array:
        """Which rows meet it, of all or of some."""
        value = cells[rows, self.column]
        if self.threshold is not None:
            return value > self.threshold if self.above else value <= self.threshold
        return value == self.values[0] if len(self.values) == 1 else np.isin(value, self.values)

    def among(self, cells: Array, rows: Array) -> Array:
        """Those of some rows that meet it."""
        return rows[self.holds(cells, rows)]

    def text(self, header: Header) -> str:
        """Such as `humidity > 75`."""
        attribute = header.attributes[self.column]
        branches = conditions(attribute, self.threshold, [self.values])
        return f"{attribute.name} {branches[1 if self.above else 0]}"


class Rule(NamedTuple):
    """Conditions, and the class counts of the training rows that the rule answers for."""

    conditions: tuple[Condition, ...]
    counts: Array

    def text(self, header: Header) -> str:
        """Such as `if outlook = overcast then yes (4)`, with any errors after a slash."""
        label = first_best(self.counts)
        wrong = self.counts.sum() - self.counts[label]
        tally = amount(self.counts.sum()) + (f"/{amount(wrong)}" if wrong > 1e-6 else "")
        start = f"if {premise(self.conditions, header)} then" if self.conditions else "otherwise"
        return printable(f"{start} {header.classes[label]} ({tally})")


def premise(tests: tuple[Condition, ...], header: Header) -> str:
    """Conditions in words."""
    return " and ".join(test.text(header) for test in tests) or "no condition"


def covered(tests: tuple[Condition, ...], cells: Array) -> Array:
    """Which rows meet all the conditions."""
    met = np.ones(len(cells), dtype=bool)
    for test in tests:
        met &= test.holds(cells)
    return met


def tightest(tests: tuple[Condition, ...]) -> tuple[Condition, ...]:
    """The conditions without those that a later one of the same kind makes needless."""
    return tuple({(test.column, test.above): test for test in tests}.values())


@dataclass(eq=False, repr=False, kw_only=True)
class RuleList(Classifier):
    """A fitted list is `rules_`. Its last rule has no conditions, so every row gets an answer.

    A rule's probabilities are the Laplace estimates of its counts.
    """

    @abstractmethod
    def _learn(self, training: Examples, told: list[Step], most: int) -> list[Rule]:
        """The rules, with the working of the first `most` added to `told`."""

    def _fit(self, training: Examples) -> None:
        self.rules_ = self._learn(training.labelled(), [], 0)

    def _fit_explained(self, training: Examples, depth: int) -> list[Step]:
        told: list[Step] = []
        self.rules_ = self._learn(training.labelled(), told, MOST_RULES_TOLD * depth)
        if len(told) == MOST_RULES_TOLD * depth:
            told.append(f"The working stops after {len(told)} rules; for more, raise its depth.")
        text = "\n".join(rule.text(training.header) for rule in self.rules_)
        return [Working("Learning", told), Working("The rules", [Listing(text)])]

    def _first_match(self, cells: Array) -> Array:
        match, waiting = np.zeros(len(cells), dtype=int), np.arange(len(cells))
        for number, rule in enumerate(self.rules_):
            rows = waiting
            for test in rule.conditions:
                rows = test.among(cells, rows)
            match[rows] = number + 1
            waiting = waiting[match[waiting] == 0]
        return match - 1

    def _probabilities(self, cells: Array) -> Array:
        return laplace(np.array([rule.counts for rule in self.rules_]))[self._first_match(cells)]

    def _explain_row(self, cells: Array) -> Working:
        header, match = self.header_, self._first_match(cells)[0]
        answer = self._probabilities(cells)[0]
        steps: list[Step] = []
        for number, rule in enumerate(self.rules_[: min(match, MOST_RULES_TOLD)], 1):
            failed = next(test for test in rule.conditions if not test.holds(cells)[0])
            steps.append(f"Rule {number} does not apply: it needs {failed.text(header)}.")
        if match > MOST_RULES_TOLD:
            steps.append(f"Nor do the next {match - MOST_RULES_TOLD:,}.")
        rule = self.rules_[match]
        steps.append(
            f"Rule {match + 1} applies: {rule.text(header)}. It took {census(rule.counts, header)}."
        )
        for label, n, p in zip(header.classes, rule.counts, answer, strict=True):
            estimate = f"({amount(n)} + 1) / ({amount(rule.counts.sum())} + {len(answer)})"
            steps.append(Formula(f"P({label})", [estimate], p))
        steps.append(f"The prediction is {header.classes[first_best(answer)]}.")
        return Working("Classifying one row", steps, {"probabilities": answer})

    def to_text(self) -> str:
        """A line for each rule, with `(rows/errors)` among those that no earlier rule took."""
        header = self.fitted_header()
        return "\n".join(rule.text(header) for rule in self.rules_)
