"""Testing the tests: how often each is wrong, how often it is right, and whether it repeats itself.

The simulation is Dietterich's (1998). No learner is run. There are two equally common kinds of
point; A is good at the first kind and B at the second, so that the null hypothesis is true.
"""

from collections.abc import Callable, Sequence
from typing import Any

import numpy as np

from mlref import progress
from mlref.backend import Array
from mlref.errors import InputError, no_such, require
from mlref.evaluation.significance import t_tests
from mlref.evaluation.significance.mcnemar import difference_of_proportions, mcnemar
from mlref.evaluation.significance.verdict import Verdict, check_level
from mlref.kernels.counting import count
from mlref.settings import generator

POINTS = 300


class Trial:
    """One simulated data set, on which the two learners can be tested in several ways."""

    def __init__(self, error: float, advantage: float, random: np.random.Generator) -> None:
        self.random = random
        of_a = (error - advantage) * np.array([0.5, 1.5])  # A's error rate on each kind of point
        of_b = error * np.array([1.5, 0.5])
        kinds = random.integers(2, size=POINTS)
        self.chance = np.stack([of_a[kinds], of_b[kinds]])  # of an error, by learner and point

    def _shuffled(self, times: int) -> Array:
        return self.random.permuted(np.tile(np.arange(POINTS), (times, 1)), axis=1)

    def _right(self, points: Array, shift: Array | float = 0.0) -> Array:
        """Whether A and B get each point right. Every classification is a fresh draw."""
        return self.random.random((2, *points.shape)) >= self.chance[:, points] + shift

    def one_test_set(self) -> Array:
        """McNemar's table for a third of the points."""
        a_right, b_right = self._right(self._shuffled(1)[0, : POINTS // 3]).astype(int)
        return count([a_right, b_right], (2, 2))

    def resampled(self) -> tuple[Array, Array]:
        """A's and B's accuracy on each of 30 random thirds."""
        a, b = self._right(self._shuffled(30)[:, : POINTS // 3]).mean(axis=-1)
        return a, b

    def folded(self, repeats: int, folds: int, luck: float = 0.0) -> Array:
        """Their accuracy on each fold. A training set's `luck` helps or harms both alike."""
        shift = self.random.uniform(-luck, luck, size=(repeats, folds, 1))
        return self._right(self._shuffled(repeats).reshape(repeats, folds, -1), shift).mean(axis=-1)


TESTS: dict[str, Callable[[Trial], Verdict]] = {
    "McNemar": lambda trial: mcnemar(trial.one_test_set()),
    "proportions": lambda trial: difference_of_proportions(trial.one_test_set()),
    "resampled t": lambda trial: t_tests.resampled_t(*trial.resampled()),
    "10-fold t": lambda trial: t_tests.k_fold_t(*trial.folded(1, 10, luck=0.02)),
    "5x2cv t": lambda trial: t_tests.five_by_two_t(*trial.folded(5, 2)),
    "5x2cv F": lambda trial: t_tests.five_by_two_f(*trial.folded(5, 2)),
    "corrected resampled t": lambda trial: t_tests.corrected_resampled_t(*trial.resampled(), 1 / 3),
    "corrected 10x10 t": lambda trial: t_tests.paired_t(*trial.folded(10, 10, luck=0.02)),
}


def rejection_rates(
    error: float,
    advantage: float = 0.0,
    trials: int = 1000,
    *,
    tests: Sequence[str] = tuple(TESTS),
    level: float = 0.05,
    random_state: Any = 0,
) -> dict[str, float]:
    """How often each test declares a difference.

    Args:
        error: B's error rate.
        advantage: How much lower A's is. At 0 every rejection is a *Type I error*. Above 0, which
            is our addition to the simulation, the rate is the test's *power*.
        trials: How many data sets of 300 points to simulate.
        tests: Which of the tests to try.
        level: The significance level.
        random_state: The seed.
    """
    require("error", error, at_least=0, at_most=0.6)
    require("advantage", advantage, at_least=0, at_most=error)
    require("trials", trials, at_least=1, whole=True)
    check_level(level)
    if unknown := [name for name in tests if name not in TESTS]:
        raise no_such("test", unknown[0], TESTS)
    random = generator(random_state)
    rejections = dict.fromkeys(tests, 0)
    for done in range(trials):
        progress.report("Simulating", done / trials)
        trial = Trial(error, advantage, random)
        for name in rejections:
            rejections[name] += TESTS[name](trial).pvalue < level
    return {name: times / trials for name, times in rejections.items()}


def replicability(rejected: Any) -> float:
    r"""The chance that two runs of a test on the same data agree (Bouckaert and Frank, 2004).

    If $n$ runs with different splits accept $a$ times and reject $b$ times,

    $$R = \frac{a(a - 1) + b(b - 1)}{n(n - 1)}$$

    Args:
        rejected: Whether each run rejected. With a row for each data set, $R$ is their mean.

    Examples:
        >>> replicability([True] * 9 + [False])
        0.8
    """
    rejected = np.atleast_2d(rejected)
    n = rejected.shape[-1]
    if n < 2 or not np.isin(rejected, [0, 1]).all():
        raise InputError("Give True or False for each of two or more runs: whether it rejected.")
    b = rejected.sum(axis=-1)
    a = n - b
    return float(np.mean((a * (a - 1) + b * (b - 1)) / (n * (n - 1))))
