"""CN2 (Clark and Niblett, 1989), with the Laplace accuracy (Clark and Boswell, 1991).

Find the best single rule, set aside the rows that it covers, and repeat: *separate and conquer*.
The search for a rule starts with no conditions and adds one at a time, keeping the few best so far,
the *beam*. A rule is judged by the Laplace estimate of its accuracy, so one that is right on 1 row
of 1 loses to one that is right on 98 of 100.

This is the version that makes an ordered list. Our choices: a rule must beat having no conditions,
and is not tested for significance; a numeric attribute may be cut between any two values of the
rule's rows; and a row does not meet a condition on a value that it lacks.
"""

from collections.abc import Iterator
from dataclasses import dataclass
from heapq import merge
from typing import NamedTuple

import numpy as np

from mlref import progress
from mlref.backend import Array
from mlref.data import Examples, Header
from mlref.errors import require
from mlref.estimates import laplace
from mlref.rules.rule_list import Condition, Rule, RuleList, premise, tightest
from mlref.rules.selectors import Selectors
from mlref.working import Figures, Step, Working, amount, decimal


def laplace_accuracy(counts: Array) -> Array:
    """The Laplace estimate of a rule's commonest class, $(n_c + 1) / (n + k)$.

    Examples:
        >>> laplace_accuracy([[1, 0], [98, 2]]).round(3)
        array([0.667, 0.971])
    """
    return laplace(counts).max(axis=-1)


class Candidate(NamedTuple):
    """Some conditions, the rows that meet them, their class counts, and the Laplace accuracy."""

    tests: tuple[Condition, ...]
    rows: Array
    counts: Array
    accuracy: float


@dataclass(eq=False, repr=False, kw_only=True)
class CN2(RuleList):
    """An ordered list of rules, each found by beam search.

    Attributes:
        beam: How many partial rules to keep in hand.
        max_conditions: The most conditions in a rule.
        min_cover: The least weight of rows that a rule must cover.

    Examples:
        >>> weather = mlref.datasets.load("weather")
        >>> print(CN2().fit(weather.X, weather.y).to_text().splitlines()[0])
        if outlook = overcast then yes (4)
    """

    beam: int = 5
    max_conditions: int = 5
    min_cover: float = 2

    name = "CN2"

    def _learn(self, training: Examples, told: list[Step], most: int) -> list[Rule]:
        require("beam", self.beam, at_least=1, at_most=1000, whole=True)
        require("max_conditions", self.max_conditions, at_least=1, whole=True)
        require("min_cover", self.min_cover, above=0)
        selectors, rows = Selectors(training), np.arange(len(training.y))
        rules: list[Rule] = []
        while len(rows):
            progress.report("Finding rules", 1 - len(rows) / len(training.y))
            counts = training.class_weights_of(rows)
            beams = self._search(selectors, Candidate((), rows, counts, laplace_accuracy(counts)))
            best = max((beam[0] for beam in beams), key=lambda rule: round(rule.accuracy, 12))
            rules.append(Rule(tightest(best.tests), best.counts))
            if len(told) < most:
                told.append(_working(beams, rules, training.header))
            rows = np.setdiff1d(rows, best.rows, assume_unique=True)
        return rules

    def _search(self, selectors: Selectors, start: Candidate) -> list[list[Candidate]]:
        """The beam after each step, best first. Every step adds a condition in every way."""
        beams = [[start]]
        while len(beams) <= self.max_conditions:
            impure = [rule for rule in beams[-1] if np.count_nonzero(rule.counts) > 1]
            if not impure or not (beam := self._specialise(selectors, impure)):
                break
            beams.append(beam)
        return beams

    def _specialise(self, selectors: Selectors, parents: list[Candidate]) -> list[Candidate]:
        """The best rules that have one condition more than a parent."""
        beam: dict[bytes, Candidate] = {}  # two rules that cover the same rows count as one
        ranked = [self._children(selectors, parent) for parent in parents]
        for rule in merge(*ranked, key=lambda rule: -round(rule.accuracy, 12)):
            beam.setdefault(rule.rows.tobytes(), rule)
            if len(beam) == self.beam:
                break
        return list(beam.values())

    def _children(self, selectors: Selectors, parent: Candidate) -> Iterator[Candidate]:
        """The rule with each condition that narrows it, best first."""
        values, cover, right = selectors.offers(parent.rows)
        useful = (cover > max(self.min_cover - 1e-9, 0)) & (cover < parent.counts.sum() - 1e-9)
        accuracy = (useful * (right + 1) / (cover + len(parent.counts))).round(12).ravel()
        while accuracy[best := int(accuracy.argmax())] > 0:
            accuracy[best] = 0
            place, side = divmod(best, 2)
            test = selectors.condition(values[place], above=side == 1)
            rows, counts = selectors.meeting(test, parent.rows)
            yield Candidate((*parent.tests, test), rows, counts, laplace_accuracy(counts))


def _working(beams: list[list[Candidate]], rules: list[Rule], header: Header) -> Working:
    rows = [
        [
            premise(rule.tests, header),
            amount(rule.counts.max()),
            amount(rule.counts.sum()),
            decimal(rule.accuracy),
        ]
        for beam in beams
        for rule in beam
    ]
    table = Figures(["the beam, step by step", "right", "covered", "Laplace accuracy"], rows)
    return Working(f"Rule {len(rules)}", [table, f"The best is: {rules[-1].text(header)}."])
