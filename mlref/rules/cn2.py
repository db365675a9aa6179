"""CN2 (Clark and Niblett, 1989), with the Laplace accuracy (Clark and Boswell, 1991).

CN2 makes an ordered list of rules by *separate and conquer*, also called sequential covering:

1. Start from the rule with no conditions.
2. Add a condition in every possible way, and keep the few best rules: the *beam*.
3. Repeat step 2 on the rules of the beam, until they are pure or long enough.
4. Take the best significant rule that was met, set aside its rows, and go back to step 1.

A rule is judged by the Laplace estimate of its accuracy, so one that is right on 1 row of 1 loses
to one that is right on 98 of 100. It is *significant* if chance would seldom give class counts as
uneven as its own. When no rule is, the list ends.

Our choices: the test is off unless a level is given, since a small table has no significant rule. A
rule must beat having no conditions. Chance draws from the rows that are left. In the beam too, a
significant rule outranks any other; the paper tests only in step 4, and so may stop while broad
rules remain. A numeric attribute may be cut between any two values of the rule's rows. A tie goes
to the shorter rule, then to the better parent, the first column and the lowest value. A missing
value meets no condition.
"""

from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from mlref import progress
from mlref.backend import Array, ArrayLike
from mlref.data import Attribute, Examples
from mlref.estimates import TINY, floats, laplace, shares
from mlref.kernels.covering import Narrowed, Uncovered
from mlref.rules import narration
from mlref.rules.rule_list import Condition, Premise, Rule, RuleList, tightest
from mlref.settings import parameter
from mlref.working import Trace


def laplace_accuracy(counts: ArrayLike) -> Array:
    """The Laplace estimate of a rule's commonest class, $(n_c + 1) / (n + k)$.

    Examples:
        >>> laplace_accuracy([[1, 0], [98, 2]]).round(3)
        array([0.667, 0.971])
    """
    return laplace(counts).max(axis=-1)


def optimistic_accuracy(sure: Array, maybe: Array) -> Array:
    """The most that a rule can score if it covers the rows `sure`, and any of the rows `maybe`.

    At best it takes all those of one class, and none of the others. A range of thresholds whose
    best is too low need not be tried, which changes no rule and saves most of the work.
    """
    return ((sure + maybe + 1) / (sure.sum(-1, keepdims=True) + maybe + sure.shape[-1])).max(-1)


def likelihood_ratio(counts: ArrayLike, left: ArrayLike) -> Array:
    r"""How unlike a random draw from the rows `left` a rule's class counts $n_c$ are.

    $$G = 2 \sum_c n_c \ln \frac{n_c}{e_c}$$

    Here $e_c$ is the count expected by chance: the rule's rows, times the class's share of `left`.

    Examples:
        >>> print(f"{likelihood_ratio([4, 0], left=[9, 5]):.3f}")
        3.535
    """
    n_c = floats(counts)
    e_c = n_c.sum(axis=-1, keepdims=True) * shares(left)
    return 2 * (n_c * np.log((n_c + TINY) / (e_c + TINY))).sum(axis=-1)


class SignificanceTest(NamedTuple):
    """The class counts of the rows that are `left`, and the least $G$ that is significant."""

    left: Array
    freedom: int
    critical: float

    @classmethod
    def at(cls, level: float, left: Array) -> "SignificanceTest":
        """By chance, $G$ is about chi-square with $k - 1$ degrees of freedom, for $k$ classes."""
        freedom = max(int(np.count_nonzero(left)) - 1, 1)
        if level == 1:
            return cls(left, freedom, critical=0)
        from scipy.special import chdtri

        return cls(left, freedom, float(chdtri(freedom, level)))

    def G(self, counts: Array) -> Array:
        """The likelihood ratio of rules with these class counts."""
        return likelihood_ratio(counts, self.left)

    def passes(self, counts: Array) -> Array | bool:
        """Whether they are significant. At a level of 1, all are."""
        return not self.critical or self.G(counts) >= self.critical


class Candidate(NamedTuple):
    """Some conditions, the rows that meet them, their class counts, and the rule's `merit`."""

    conditions: Premise
    rows: Array
    counts: Array
    merit: float


def merit(counts: Array, is_significant: Array | bool) -> Array:
    """The accuracy, plus 1 for a significant rule, which therefore outranks any other."""
    return is_significant + laplace_accuracy(counts).round(12)  # rounding must not break a tie


@dataclass(eq=False, repr=False, kw_only=True)
class CN2(RuleList):
    """An ordered list of rules, each found by beam search.

    Examples:
        >>> weather = mlref.datasets.load("weather")
        >>> print(CN2(significance=0.1).fit(weather.X, weather.y).to_text().splitlines()[0])
        if outlook = overcast then yes (4)
    """

    beam: int = parameter(5, "How many partial rules the search keeps.", at_least=1, at_most=1000)
    max_conditions: int = parameter(5, "The most conditions in a rule.", at_least=1)
    min_cover: float = parameter(2, "The fewest rows that a rule may cover.", above=0)
    significance: float = parameter(
        1.0,
        "The level of the likelihood-ratio test. 0.01 gives fewer rules, and 1 is no test.",
        above=0,
        at_most=1,
    )
    negations: bool = parameter(False, "Whether a condition may also be of the form A != v.")

    name = "CN2"

    def _fit(self, training: Examples, trace: Trace | None) -> None:
        training = training.labelled()
        learning = trace.section("Learning") if trace else None
        self.rules_ = []
        nominal = np.array([a.labels is not None for a in training.X.attributes])
        k = len(training.header.classes)
        left = Uncovered(training.X.cells, nominal, training.y, training.weights, k, self.negations)
        while len(left.rows):
            progress.report("Finding rules", 1 - len(left.rows) / len(training.y))
            test = SignificanceTest.at(self.significance, left.counts)
            met = self._search(left, test)
            best = max(met, key=lambda rule: rule.merit)  # step 4
            self.rules_.append(
                Rule(tightest(best.conditions), training.class_weights_of(best.rows))
            )
            left.set_aside(best.rows)
            if learning:
                narration.beam_search(learning, met, self.rules_, test)

    def approximations(self) -> list[str]:
        """Say so if the test has left only the default rule."""
        if self.significance == 1 or np.count_nonzero(self.rules_[0].counts) == 1:
            return []
        said = f"No rule is significant at {self.significance:g}. For no test, use significance=1."
        return [said] * (len(self.rules_) == 1)

    def _search(self, left: Uncovered, test: SignificanceTest) -> list[Candidate]:
        """Steps 1 to 3: every rule that is in the beam at some time."""
        beam = [Candidate((), left.rows, test.left, float(merit(test.left, is_significant=True)))]
        met = [*beam]
        while beam and len(beam[0].conditions) < self.max_conditions:
            impure = [rule for rule in beam if np.count_nonzero(rule.counts) > 1]
            beam = self._specialise(left, impure, test)
            met += beam
        return met

    def _specialise(
        self, left: Uncovered, parents: list[Candidate], test: SignificanceTest
    ) -> list[Candidate]:
        """Step 2: the best rules that have one condition more than a parent, and fewer rows."""

        def judge(counts: Array) -> Array:
            covers_enough = counts.sum(axis=-1) > max(self.min_cover - 1e-9, 0)
            return covers_enough * merit(counts, test.passes(counts))

        def at_best(sure: Array, maybe: Array) -> Array:
            return 1 + optimistic_accuracy(sure, maybe)  # the merit, were it significant too

        beam: dict[bytes, Candidate] = {}  # two rules that cover the same rows count as one
        for child in left.best_first([rule.rows for rule in parents], judge, at_best):
            parent, attribute = parents[child.parent], self.header_.attributes[child.column]
            if child.counts.sum() < parent.counts.sum() - 1e-9:
                conditions = (*parent.conditions, condition_of(child, attribute))
                rule = Candidate(conditions, child.rows, child.counts, child.merit)
                beam.setdefault(rule.rows.tobytes(), rule)
            if len(beam) == self.beam:
                break
        return list(beam.values())


def condition_of(child: Narrowed, attribute: Attribute) -> Condition:
    """A number gives `<= value` or `> value`. A label gives `= value`, or all the other labels."""
    if attribute.labels is None:
        return Condition(child.column, threshold=child.value, above=child.negated)
    others = (v for v in range(len(attribute.labels)) if v != child.value)
    return Condition(child.column, values=tuple(others) if child.negated else (int(child.value),))
