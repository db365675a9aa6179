r"""The paired t-tests, which compare two learners on many splits of one data set.

Each takes the two learners' scores on the same $J$ splits, or their two cross-validations. The
null hypothesis is that the differences $d$ between the scores have a true mean of 0.

1. Find the mean $\bar d$ and the variance $s^2$ of the differences.
2. Divide the mean by its standard error, to get $t$.
3. The p-value is the chance that Student's t, with $J - 1$ degrees of freedom, is as far from 0.

The plain test (Student, 1908), `k_fold_t`, takes the splits to be independent, but their training
sets overlap. In `paired_t`, Nadeau and Bengio (2003) correct for that with
$\rho = n_\mathrm{test} / n_\mathrm{train}$:

$$t = \frac{\bar d}{\sqrt{(1/J + \rho)\, s^2}}$$

Further down, the 5x2cv tests avoid the overlap, and a Bayesian test gives probabilities instead.

Our choices:

- **Tied scores.** If the two learners score the same on every split, then $t = 0$ and $p = 1$. If
  the differences are all equal but not 0, there is no variance: $t$ is infinite, $p = 0$, and the
  conclusion says so. Differences that agree to ten decimals count as equal.
- **A missing score** (NaN or `None`) is refused, as is an infinite one. To leave that split out,
  leave it out for both learners.
"""

import math
from dataclasses import dataclass
from functools import partial
from typing import Any, NamedTuple

import numpy as np

from mlref.backend import Array
from mlref.errors import InputError, require
from mlref.evaluation import narration
from mlref.evaluation.significance.verdict import (
    DECIMALS,
    Effect,
    Names,
    Verdict,
    conclude,
    differences,
    over_zero,
)

ONE_DATA_SET = "This is about data like this set, and says nothing of other problems."


class TStatistic(NamedTuple):
    """The value of t, and what it was worked out from."""

    mean: float
    variance: float
    standard_error: float
    t: float


def t_statistic(d: Array, overlap: float = 0) -> TStatistic:
    r"""Steps 1 and 2, for the differences `d`. `overlap` is the correction, $\rho$.

    Examples:
        >>> round(t_statistic(np.array([0.01, 0.02, 0.03, 0.04, 0.05])).t, 3)
        4.243
    """
    mean = round(float(d.mean()), DECIMALS)
    if np.ptp(d) < 2 * 10.0**-DECIMALS:  # the differences are all equal, but for rounding
        return TStatistic(mean, variance=0.0, standard_error=0.0, t=over_zero(mean))

    # s² = Σ (d − mean)² / (J − 1)
    variance = float(d.var(ddof=1))
    # t = mean / √((1/J + ρ) s²)
    standard_error = math.sqrt((1 / d.size + overlap) * variance)
    t = mean / standard_error
    return TStatistic(mean, variance, standard_error, t)


def t_pvalue(t: float, freedom: int) -> float:
    """Step 3, two-sided: the chance that Student's t is further from 0 than this, either way.

    Examples:
        >>> round(t_pvalue(2.571, freedom=5), 3)
        0.05
    """
    from scipy.special import stdtr

    return float(2 * stdtr(freedom, -abs(t)))  # stdtr is Student's cumulative distribution


def t_test(test: str, d: Array, overlap: float, level: float, names: Names, caveat: str) -> Verdict:
    """All three steps. The next four tests differ only in the `overlap` that they allow for."""
    found = t_statistic(d, overlap)
    pvalue = t_pvalue(found.t, freedom=d.size - 1)

    if found.variance == 0:
        caveat = f"{narration.constant(found.mean)} {caveat}"
    conclusion = conclude(pvalue, level, found.mean, names, caveat)
    effect = Effect("mean difference", found.mean)
    narrate = partial(narration.t_test, d, overlap, found, pvalue)
    return Verdict(test, found.t, pvalue, effect, level, conclusion, narrate)


def paired_t(
    a: Any, b: Any, folds: int | None = None, *, level: float = 0.05, names: Names = ("A", "B")
) -> Verdict:
    r"""The corrected repeated k-fold t-test (Bouckaert and Frank, 2004): the one to use.

    It is Nadeau and Bengio's correction with $\rho = 1/(k - 1)$, best on 10 × 10 folds.

    Args:
        a: A's scores, shape `(repeats, folds)`, or its `Estimate`.
        b: B's, on the same folds.
        folds: $k$, if the scores are in one flat list. Up to ten are taken as a single repeat.
        level: The significance level.
        names: What to call A and B.

    Examples:
        >>> moons = mlref.evaluation.published_scores("moons-10x10cv-auc")  # scikit-learn: 0.750
        >>> print(paired_t(moons["rbf"], moons["linear"], folds=10).summary)
        Corrected k-fold t-test: statistic 0.7503, p = 0.455, mean difference 0.01.
    """
    d = differences(a, b)
    overlap = 1 / (count_folds(d, folds) - 1)
    return t_test("Corrected k-fold t-test", d, overlap, level, names, ONE_DATA_SET)


def corrected_resampled_t(
    a: Any, b: Any, test_share: float, *, level: float = 0.05, names: Names = ("A", "B")
) -> Verdict:
    """Nadeau and Bengio's test (2003) for random splits that each hold out `test_share`."""
    require("test_share", test_share, above=0, at_most=0.99)
    d = differences(a, b)
    overlap = test_share / (1 - test_share)
    return t_test("Corrected resampled t-test", d, overlap, level, names, ONE_DATA_SET)


def resampled_t(a: Any, b: Any, *, level: float = 0.05, names: Names = ("A", "B")) -> Verdict:
    r"""The plain t-test, $\rho = 0$, on random splits. Dietterich (1998) warns against it."""
    caveat = (
        "Do not rely on this: the splits share rows, so with enough of them this test finds a "
        "difference where there is none. Use corrected_resampled_t."
    )
    return t_test("Resampled t-test", differences(a, b), 0, level, names, caveat)


def k_fold_t(a: Any, b: Any, *, level: float = 0.05, names: Names = ("A", "B")) -> Verdict:
    r"""The plain t-test, $\rho = 0$, on the folds of one cross-validation (Dietterich, 1998)."""
    caveat = "The training sets overlap, so this p-value is too small. Prefer paired_t."
    return t_test("Uncorrected k-fold t-test", differences(a, b), 0, level, names, caveat)


def count_folds(d: Array, folds: int | None) -> int:
    """How many folds each repeat had. Over ten scores in a flat list could be several repeats."""
    if folds is None and d.ndim == 1 and d.size > 10:
        raise InputError(
            f"Say how many folds these {d.size} scores had in each repeat, as in folds=10."
        )
    if folds is None and d.shape[-1] == 1:
        raise InputError("These scores are from one split a repeat: use corrected_resampled_t.")
    folds = d.shape[-1] if folds is None else folds
    require("folds", folds, at_least=2, whole=True)
    if d.size % folds:
        raise InputError(f"{d.size} scores are not whole repeats of {folds} folds. Check folds=.")
    return folds


def five_by_two_t(a: Any, b: Any, *, level: float = 0.05, names: Names = ("A", "B")) -> Verdict:
    r"""The 5x2cv t-test (Dietterich, 1998), for the scores of `folds=2, repeats=5`.

    The two training sets of a repeat share no row. The numerator is the first difference alone:

    $$t = \frac{d_{11}}{\sqrt{\frac{1}{5} \sum_i s_i^2}}, \qquad 5 \text{ degrees of freedom}$$

    Examples:
        >>> d = np.array([[0.04, 0.02], [0.01, 0.03], [0.05, 0.01], [0.02, 0.02], [0.03, 0.00]])
        >>> round(five_by_two_t(d, 0 * d).statistic, 3)
        2.202
    """
    d, variances = _five_by_two(a, b)
    t = d[0, 0] / math.sqrt(variances.mean()) if variances.any() else over_zero(d[0, 0])
    pvalue = t_pvalue(t, freedom=5)

    effect, conclusion = _five_by_two_finding(d, variances, pvalue, level, names)
    narrate = partial(narration.five_by_two_t, d, variances, t, pvalue)
    return Verdict("5x2cv t-test", float(t), pvalue, effect, level, conclusion, narrate)


def five_by_two_f(a: Any, b: Any, *, level: float = 0.05, names: Names = ("A", "B")) -> Verdict:
    r"""The 5x2cv F-test (Alpaydin, 1999), which uses all ten differences. It has one tail.

    $$F = \frac{\sum_{ij} d_{ij}^2}{2 \sum_i s_i^2}, \qquad (10, 5) \text{ degrees of freedom}$$

    Examples:
        >>> d = np.array([[0.04, 0.02], [0.01, 0.03], [0.05, 0.01], [0.02, 0.02], [0.03, 0.00]])
        >>> round(five_by_two_f(d, 0 * d).statistic, 3)
        2.212
    """
    from scipy.special import fdtrc

    d, variances = _five_by_two(a, b)
    squares = (d**2).sum()
    f = squares / (2 * variances.sum()) if variances.any() else over_zero(squares)
    pvalue = float(fdtrc(10, 5, f))

    effect, conclusion = _five_by_two_finding(d, variances, pvalue, level, names)
    narrate = partial(narration.five_by_two_f, d, variances, squares, f, pvalue)
    return Verdict("5x2cv F-test", float(f), pvalue, effect, level, conclusion, narrate)


def _five_by_two(a: Any, b: Any) -> tuple[Array, Array]:
    """The differences, shape `(5, 2)`, and the variance within each repeat."""
    d = differences(a, b)
    if d.shape not in ((5, 2), (10,)):
        raise InputError(
            f"A 5x2cv test needs scores of shape (5, 2), not {d.shape}: use folds=2, repeats=5."
        )
    d = d.reshape(5, 2)
    # s_i² = (d_i1 − d_i2)² / 2
    return d, (d[:, 0] - d[:, 1]).round(DECIMALS - 1) ** 2 / 2


def _five_by_two_finding(
    d: Array, variances: Array, pvalue: float, level: float, names: Names
) -> tuple[Effect, str]:
    mean = round(float(d.mean()), DECIMALS)
    warning = "" if variances.any() else "The two halves always agree, with no variance. "
    conclusion = conclude(pvalue, level, mean, names, warning + ONE_DATA_SET)
    return Effect("mean difference", mean), conclusion


@dataclass(frozen=True, eq=False, repr=False)
class Posterior(Verdict):
    """What to believe about the true difference. `statistic` and `pvalue` are `paired_t`'s.

    Attributes:
        a_better: The probability that A leads by more than `rope`.
        equivalent: That the difference is within `rope` of 0.
        b_better: That B leads by more than `rope`.
        rope: Half the width of the *region of practical equivalence*.
        scale: The scale of the posterior, whose centre is `effect_size`.
        freedom: Its degrees of freedom.
        names: What A and B are called.
    """

    a_better: float
    equivalent: float
    b_better: float
    rope: float
    scale: float
    freedom: int
    names: Names

    def interval(self, probability: float = 0.95) -> tuple[float, float]:
        """The central interval that holds the true difference with this probability."""
        from scipy.special import stdtrit

        require("probability", probability, above=0, at_most=0.999999)
        reach = self.scale * float(stdtrit(self.freedom, (1 + probability) / 2))
        return self.effect_size - reach, self.effect_size + reach

    @property
    def figures(self) -> str:
        """The three probabilities, in words."""
        return (
            f"P({self.names[0]} better) = {self.a_better:.3f}, "
            f"P(within {self.rope:g}) = {self.equivalent:.3f}, "
            f"P({self.names[1]} better) = {self.b_better:.3f}."
        )


def bayesian_t(
    a: Any,
    b: Any,
    folds: int | None = None,
    *,
    rope: float = 0.01,
    level: float = 0.05,
    names: Names = ("A", "B"),
) -> Posterior:
    r"""The Bayesian correlated t-test (Corani and Benavoli, 2015; Benavoli and others, 2017).

    A p-value cannot say that two learners are equally good, but the difference's posterior can.
    From the scores of `paired_t`, it is Student's t with $J - 1$ degrees of freedom, centre
    $\bar d$ and scale $\sqrt{(1/J + 1/(k - 1))\, s^2}$. An outcome is declared if its probability
    is above `1 - level`. A difference of at most `rope` does not matter.

    Examples:
        >>> moons = mlref.evaluation.published_scores("moons-10x10cv-auc")  # scikit-learn: 0.432
        >>> round(bayesian_t(moons["rbf"], moons["linear"], folds=10).equivalent, 3)
        0.432
    """
    from scipy.special import stdtr

    require("rope", rope, at_least=0)
    d = differences(a, b)
    overlap = 1 / (count_folds(d, folds) - 1)
    found = t_statistic(d, overlap)
    mean, scale, freedom = found.mean, found.standard_error, d.size - 1

    # P(difference > rope) and P(difference < −rope).
    if scale > 0:
        a_better = float(stdtr(freedom, (mean - rope) / scale))
        b_better = float(stdtr(freedom, (-rope - mean) / scale))
    else:  # all the belief is at one point
        a_better, b_better = float(mean > rope), float(mean < -rope)
    equivalent = max(1 - a_better - b_better, 0.0)

    outcomes = {
        f"{names[0]} is better by more than {rope:g}": a_better,
        f"{names[0]} and {names[1]} are within {rope:g} of each other": equivalent,
        f"{names[1]} is better by more than {rope:g}": b_better,
    }
    likeliest = max(outcomes, key=outcomes.__getitem__)
    finding = f"With probability {outcomes[likeliest]:.3f}, {likeliest}."
    if outcomes[likeliest] <= 1 - level:
        finding = f"No outcome has a probability above {1 - level:g}, so the data cannot decide."
    return Posterior(
        test="Bayesian correlated t-test",
        statistic=found.t,
        pvalue=t_pvalue(found.t, freedom),
        effect=Effect("mean difference", mean),
        level=level,
        conclusion=f"{finding} {ONE_DATA_SET}",
        narrate=partial(narration.posterior, d, overlap, found, outcomes),
        a_better=a_better,
        equivalent=equivalent,
        b_better=b_better,
        rope=rope,
        scale=scale,
        freedom=freedom,
        names=names,
    )
