"""What a significance test reports, and the steps that all the tests share.

A test starts from the *null hypothesis* that the learners are equally good, and computes a
statistic. The *p-value* is the chance of one at least as extreme, if the null hypothesis is true.
When that is below the significance *level*, the null hypothesis is rejected.

In every test higher scores are better, so negate a loss first. A difference is A minus B, and a
p-value is two-sided unless the test has only one tail.
"""

import math
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import Any, NamedTuple

import numpy as np

from mlref.backend import Array
from mlref.errors import InputError, require
from mlref.evaluation import narration
from mlref.evaluation.cross_validation import Estimate
from mlref.working import Step, Working

DECIMALS = 10
"""Scores are compared to this many decimals, so that rounding makes no differences or ties."""

Names = Sequence[str]
Narration = Callable[[], list[Step]]


class Effect(NamedTuple):
    """How large a difference is, which a p-value does not say."""

    name: str
    size: float


@dataclass(frozen=True, eq=False, repr=False)
class Verdict:
    """The result of a test. Printing it gives the figures and the conclusion.

    Attributes:
        test: The test's name.
        statistic: The number that it computes.
        pvalue: The chance of a statistic at least this extreme, under the null hypothesis.
        effect: What the effect size measures, and its value.
        level: The p-value below which the null hypothesis is rejected.
        conclusion: What may be concluded, and what may not.
        narrate: Puts the values that the test computed into words, when `steps` is asked for.
    """

    test: str
    statistic: float
    pvalue: float
    effect: Effect
    level: float
    conclusion: str
    narrate: Narration

    def __post_init__(self) -> None:
        check_level(self.level)

    @property
    def effect_size(self) -> float:
        """The value of `effect`."""
        return self.effect.size

    @property
    def significant(self) -> bool:
        """Whether the test rejects the null hypothesis."""
        return self.pvalue < self.level

    @property
    def figures(self) -> str:
        """The statistic, the p-value and the effect size, in words."""
        return narration.figures(self)

    @property
    def summary(self) -> str:
        """The test and its figures in one line."""
        return f"{self.test}: {self.figures}"

    @property
    def steps(self) -> list[Step]:
        """The calculation."""
        return self.narrate()

    @property
    def working(self) -> Working:
        """The calculation step by step, and the conclusion."""
        values = {"statistic": self.statistic, "pvalue": self.pvalue, "effect": self.effect.size}
        return Working(self.test, [*self.steps, self.conclusion], values)

    @property
    def brief(self) -> Working:
        """The figures and the conclusion, without the steps."""
        return Working(self.test, [self.figures[0].upper() + self.figures[1:], self.conclusion])

    def __repr__(self) -> str:
        return repr(self.brief)

    def _repr_html_(self) -> str:
        return self.brief.to_html()


def check_level(level: float) -> None:
    """Refuse a level that is surely a confidence or a percentage."""
    require("level", level, above=0, at_most=0.5)


def conclude(pvalue: float, level: float, lead: float, names: Names, caveat: str) -> str:
    """What follows from a two-sided p-value. `lead` is positive if A is ahead."""
    check_level(level)
    if pvalue >= level:
        finding = (
            f"No difference between {names[0]} and {names[1]} is shown at the {level:g} level, "
            "which does not show that they are equally good."
        )
    elif lead == 0:
        finding = f"{names[0]} and {names[1]} differ at the {level:g} level, but neither leads."
    else:
        winner, loser = names if lead > 0 else names[::-1]
        finding = f"{winner} is better than {loser} at the {level:g} level."
    return f"{finding} {caveat}"


def differences(a: Any, b: Any) -> Array:
    """A minus B, from two arrays of scores or two `Estimate`s on the same splits.

    Examples:
        >>> differences([0.7, 0.9], [0.6, 0.8]).tolist()
        [0.1, 0.1]
    """
    if isinstance(a, Estimate) and isinstance(b, Estimate):
        pairs = zip(a.splits, b.splits, strict=False)
        if not all(np.array_equal(mine.test, theirs.test) for mine, theirs in pairs):
            raise InputError("A paired test needs the same splits: use the same random_state.")
    a = as_scores(a.scores() if isinstance(a, Estimate) else a)
    b = as_scores(b.scores() if isinstance(b, Estimate) else b)
    if a.shape != b.shape or a.size < 2:
        raise InputError(
            "A paired test needs two or more scores from each learner, in pairs, but the scores "
            f"have the shapes {a.shape} and {b.shape}."
        )
    return (a - b).round(DECIMALS)


def as_scores(scores: Any) -> Array:
    """Scores as an array of floats. A missing or infinite one is refused."""
    try:
        array = np.asarray(scores, dtype=float)
    except (TypeError, ValueError):
        raise InputError("Scores must be numbers, as many for each learner.") from None
    if not np.isfinite(array).all():
        raise InputError("A score is missing or infinite. Leave its row out for every learner.")
    return array


def over_zero(numerator: float) -> float:
    """A statistic whose denominator is 0. It is 0 if there is no difference, and else infinite."""
    return math.copysign(math.inf, numerator) if numerator else 0.0
