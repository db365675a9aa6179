"""CN2 (Clark and Niblett, 1989), with the Laplace accuracy (Clark and Boswell, 1991).

CN2 makes an ordered list of rules by *separate and conquer*, also called sequential covering:

1. Start from the rule with no conditions.
2. Add a condition in every possible way, and keep the few best rules: the *beam*.
3. Repeat step 2 on the rules of the beam, until they are pure or long enough.
4. Take the best rule that was met, set aside the rows that it covers, and go back to step 1.

A rule is judged by the Laplace estimate of its accuracy, so one that is right on 1 row of 1 loses
to one that is right on 98 of 100.

Our choices: a rule must beat having no conditions, and is not tested for significance. A numeric
attribute may be cut between any two values of the rule's rows. A tie goes to the shorter rule, then
to the better parent, the first column and the lowest value. A missing value meets no condition.
"""

from collections.abc import Iterator
from dataclasses import dataclass
from heapq import merge
from typing import NamedTuple

import numpy as np

from mlref import progress
from mlref.backend import Array, ArrayLike
from mlref.data import Examples
from mlref.estimates import laplace
from mlref.kernels.counting import count
from mlref.rules import narration
from mlref.rules.rule_list import Condition, Premise, Rule, RuleList, covered, tightest
from mlref.settings import parameter
from mlref.working import Trace


def laplace_accuracy(counts: ArrayLike) -> Array:
    """The Laplace estimate of a rule's commonest class, $(n_c + 1) / (n + k)$.

    Examples:
        >>> laplace_accuracy([[1, 0], [98, 2]]).round(3)
        array([0.667, 0.971])
    """
    return laplace(counts).max(axis=-1)


class Candidate(NamedTuple):
    """Some conditions, the rows that meet them, their class counts, and the Laplace accuracy."""

    conditions: Premise
    rows: Array
    counts: Array
    accuracy: float


def candidate(training: Examples, conditions: Premise, rows: Array) -> Candidate:
    """Count and judge the rule that covers these rows."""
    counts = training.class_weights_of(rows)
    accuracy = round(float(laplace_accuracy(counts)), 12)  # rounding error must not break a tie
    return Candidate(conditions, rows, counts, accuracy)


@dataclass(eq=False, repr=False, kw_only=True)
class CN2(RuleList):
    """An ordered list of rules, each found by beam search.

    Examples:
        >>> weather = mlref.datasets.load("weather")
        >>> print(CN2().fit(weather.X, weather.y).to_text().splitlines()[0])
        if outlook = overcast then yes (4)
    """

    beam: int = parameter(5, "How many partial rules the search keeps.", at_least=1, at_most=1000)
    max_conditions: int = parameter(5, "The most conditions in a rule.", at_least=1)
    min_cover: float = parameter(2, "The fewest rows that a rule may cover.", above=0)

    name = "CN2"

    def _fit(self, training: Examples, trace: Trace | None) -> None:
        training = training.labelled()
        learning = trace.section("Learning") if trace else None
        self.rules_ = []
        rows = np.arange(len(training.y))  # those that no rule covers yet
        while len(rows):
            progress.report("Finding rules", 1 - len(rows) / len(training.y))
            met = self._search(training, rows)
            best = max(met, key=lambda rule: rule.accuracy)  # step 4
            self.rules_.append(Rule(tightest(best.conditions), best.counts))
            rows = np.setdiff1d(rows, best.rows, assume_unique=True)
            if learning:
                narration.beam_search(learning, met, self.rules_)

    def _search(self, training: Examples, rows: Array) -> list[Candidate]:
        """Steps 1 to 3: every rule that is in the beam at some time."""
        beam = [candidate(training, (), rows)]
        met = [*beam]
        while beam and len(beam[0].conditions) < self.max_conditions:
            impure = [rule for rule in beam if np.count_nonzero(rule.counts) > 1]
            beam = self._specialise(training, impure)
            met += beam
        return met

    def _specialise(self, training: Examples, parents: list[Candidate]) -> list[Candidate]:
        """Step 2: the best rules that have one condition more than a parent."""
        ranked = [self._children(training, parent) for parent in parents]
        beam: dict[bytes, Candidate] = {}  # two rules that cover the same rows count as one
        for rule in merge(*ranked, key=lambda rule: -rule.accuracy):
            beam.setdefault(rule.rows.tobytes(), rule)
            if len(beam) == self.beam:
                break
        return list(beam.values())

    def _children(self, training: Examples, parent: Candidate) -> Iterator[Candidate]:
        """The parent with each condition that narrows it, best first."""
        values, cover, right = count_conditions(training, parent.rows)
        narrows = (cover > max(self.min_cover - 1e-9, 0)) & (cover < parent.counts.sum() - 1e-9)
        # accuracy = (n_c + 1) / (n + k)
        accuracy = (narrows * (right + 1) / (cover + len(parent.counts))).round(12)
        while accuracy.any():
            column, place, above = np.unravel_index(accuracy.argmax(), accuracy.shape)
            accuracy[column, place, above] = 0
            value = float(values[column, place])
            if training.X.attributes[column].labels is None:
                condition = Condition(int(column), threshold=value, above=bool(above))
            else:
                condition = Condition(int(column), values=(int(value),))
            rows = covered((condition,), training.X.cells, parent.rows)
            yield candidate(training, (*parent.conditions, condition), rows)


def count_conditions(training: Examples, rows: Array) -> tuple[Array, Array, Array]:
    """Each column's values among some rows, and what the conditions on them would cover.

    A number gives two conditions, `<= value` and `> value`. A label gives `= value`, and a second
    that covers nothing. So `cover`, the weight that meets each condition, and `right`, that of its
    commonest class, have shape `(columns, values, 2)`.
    """
    cells, y, weights = training.X.cells[rows], training.y[rows], training.weights[rows]
    column = np.arange(cells.shape[1])
    is_nominal = np.array([[a.labels is not None] for a in training.X.attributes])

    # Sort each column, and give each cell the place of its value. Missing values sort last.
    order = cells.argsort(axis=0)
    rising = cells[order, column]
    is_new = (rising[1:] != rising[:-1]) & ~np.isnan(rising[:-1])
    place = np.zeros_like(order)
    place[order[1:], column] = is_new.cumsum(axis=0)
    values = np.full((len(column), place.max() + 1), np.nan)
    values[column, place] = cells

    # Count each class by column and value. Running totals then give the counts of the thresholds.
    cover, right = np.zeros((2, *values.shape, 2))
    for c in np.unique(y):
        equal = count([column, place[y == c]], values.shape, weights[y == c, None])
        equal[np.isnan(values)] = 0
        at_most = equal.cumsum(axis=1)
        above = at_most[:, -1:] - at_most
        n_c = np.stack([np.where(is_nominal, equal, at_most), above * ~is_nominal], axis=-1)
        cover += n_c
        right = np.maximum(right, n_c)
    cover[..., 0] *= is_nominal | (cover[..., 1] > 0)  # a threshold lies between two of the values
    return values, cover, right
