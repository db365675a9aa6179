"""What a significance test reports, and the steps that all the tests share.

In every test higher scores are better, so negate a loss first. A difference is A minus B, and a
p-value is two-sided unless the test has only one tail.
"""

import math
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any, NamedTuple

import numpy as np

from mlref.backend import Array
from mlref.errors import InputError, require
from mlref.evaluation.estimate import Estimate
from mlref.working import Step, Working

DECIMALS = 10
"""Scores are compared to this many decimals, so that rounding makes no differences or ties."""

Names = Sequence[str]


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
        pvalue: The chance of a statistic at least this extreme, if there were no real difference.
        effect: What the effect size measures, and its value.
        level: The p-value below which a difference is declared.
        conclusion: What may be concluded, and what may not.
        steps: The calculation.
    """

    test: str
    statistic: float
    pvalue: float
    effect: Effect
    level: float
    conclusion: str
    steps: Sequence[Step]

    def __post_init__(self) -> None:
        check_level(self.level)

    @property
    def effect_size(self) -> float:
        """The value of `effect`."""
        return self.effect.size

    @property
    def significant(self) -> bool:
        """Whether the test rejects "there is no difference"."""
        return self.pvalue < self.level

    @property
    def summary(self) -> str:
        """The test and its figures in one line."""
        return f"{self.test}: {self._figures()}"

    def _figures(self) -> str:
        return (
            f"statistic {figure(self.statistic)}, p = {self.pvalue:.3g}, "
            f"{self.effect.name} {figure(self.effect.size)}."
        )

    @property
    def working(self) -> Working:
        """The calculation, step by step."""
        values = {"statistic": self.statistic, "pvalue": self.pvalue, "effect": self.effect.size}
        return Working(self.test, [*self.steps, self.conclusion], values)

    @property
    def brief(self) -> Working:
        """The figures and the conclusion, without the steps."""
        return Working(self.test, [self._findings(), self.conclusion])

    def _findings(self) -> Step:
        text = self._figures()
        return text[0].upper() + text[1:]

    def __repr__(self) -> str:
        return repr(self.brief)

    def _repr_html_(self) -> str:
        return self.brief.to_html()


def check_level(level: float) -> None:
    """Refuse a level that is surely a confidence or a percentage."""
    require("level", level, above=0, at_most=0.5)


def conclude(pvalue: float, level: float, lead: float, names: Names, limit: str) -> str:
    """What follows about two learners. `lead` is positive if the first is ahead."""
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
    return f"{finding} {limit}"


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
    a, b = (as_scores(s.scores() if isinstance(s, Estimate) else s) for s in (a, b))
    if a.shape != b.shape or a.size < 2:
        raise InputError(
            "A paired test needs two or more scores from each learner, in pairs, but the scores "
            f"have the shapes {a.shape} and {b.shape}."
        )
    return (a - b).round(DECIMALS)


def as_scores(scores: Any) -> Array:
    """Scores as an array of finite floats."""
    try:
        array = np.asarray(scores, dtype=float)
    except (TypeError, ValueError):
        raise InputError("Scores must be numbers, as many for each learner.") from None
    if not np.isfinite(array).all():
        raise InputError("A score is missing or infinite. Leave its row out for every learner.")
    return array


def standardised(difference: float, spread: float) -> float:
    """A ratio that is 0 if there is no difference, and infinite if there is one but no spread."""
    if spread > 0:
        return float(difference / spread)
    return math.copysign(math.inf, difference) if difference else 0.0


def normal_pvalue(z: float) -> float:
    """The chance that a standard normal is further from 0 than `z`.

    Examples:
        >>> round(normal_pvalue(1.96), 3)
        0.05
    """
    from scipy.special import ndtr

    return float(2 * ndtr(-abs(z)))


def coin_pvalue(heads: int, tails: int) -> float:
    """The chance that a fair coin splits at least this unevenly.

    Examples:
        >>> round(coin_pvalue(11, 3), 4)
        0.0574
    """
    from scipy.special import bdtr

    return 1.0 if heads == tails else min(float(2 * bdtr(min(heads, tails), heads + tails, 0.5)), 1)


def figure(value: float) -> str:
    """A number to four digits, as a working shows it."""
    return f"{value + 0:.4g}".replace("-", "−", int(value < 0))
