"""Comparing two fitted classifiers on one test set (Dietterich, 1998).

Both tests start from a table of the test rows:

|         | B wrong  | B right  |
|---------|----------|----------|
| A wrong | $n_{00}$ | $n_{01}$ |
| A right | $n_{10}$ | $n_{11}$ |
"""

import math
from typing import Any

import numpy as np

from mlref.backend import Array
from mlref.errors import InputError
from mlref.evaluation.marking import mark
from mlref.evaluation.verdict import (
    Effect,
    Names,
    Verdict,
    as_scores,
    coin_pvalue,
    conclude,
    figure,
    normal_pvalue,
    standardised,
)
from mlref.kernels.counting import count
from mlref.working import Figures, Formula, Step

_LIMIT = "This is about these two fitted classifiers: another training set might change it."


def mcnemar(
    y: Any,
    a: Any = None,
    b: Any = None,
    *,
    exact: bool = False,
    level: float = 0.05,
    names: Names = ("A", "B"),
) -> Verdict:
    r"""McNemar's test (1947): if neither is better, each disagreement is the toss of a coin.

    $$\chi^2 = \frac{(|n_{01} - n_{10}| - 1)^2}{n_{01} + n_{10}}$$

    Args:
        y: The true classes; or, alone, the table `[[n00, n01], [n10, n11]]`.
        a: A's predictions.
        b: B's predictions.
        exact: Whether to take the p-value from the binomial distribution, not from $\chi^2$.
        level: The significance level.
        names: What to call A and B.

    Examples:
        >>> print(mcnemar([[0, 40], [60, 0]]).summary)  # Dietterich's first table
        McNemar's test: statistic 3.61, p = 0.0574, difference in accuracy 0.2.
    """
    from scipy.special import chdtrc

    table = _table(y, a, b)
    (_, n01), (n10, _) = table.tolist()
    chi2 = (abs(n01 - n10) - 1) ** 2 / (n01 + n10) if n01 + n10 else 0.0
    pvalue = coin_pvalue(n01, n10) if exact else float(chdtrc(1, chi2))

    steps: list[Step] = [
        Formula("chi-square", [f"(|{n01} − {n10}| − 1)² / ({n01} + {n10})"], chi2)
        if n01 + n10
        else "They never disagree, so chi-square is 0.",
        f"A fair coin splits {n01 + n10} tosses at least this unevenly with p = {pvalue:.3g}."
        if exact
        else f"With 1 degree of freedom, p = {pvalue:.3g}.",
    ]
    test = "McNemar's exact test" if exact else "McNemar's test"
    return _verdict(test, chi2, pvalue, table, steps, level, names, _LIMIT)


def difference_of_proportions(
    y: Any, a: Any = None, b: Any = None, *, level: float = 0.05, names: Names = ("A", "B")
) -> Verdict:
    r"""Compare the two error rates as if they came from separate test sets. See `mcnemar`.

    $$z = \frac{p_A - p_B}{\sqrt{2p(1 - p)/n}}, \qquad p = \frac{p_A + p_B}{2}$$

    These are errors, so $z$ is negative when A is ahead.

    Examples:
        >>> round(difference_of_proportions([[0, 40], [60, 0]]).statistic, 4)
        -2.8284
    """
    table = _table(y, a, b)
    (n00, n01), (n10, _) = table.tolist()
    n = int(table.sum())
    p_a, p_b = (n00 + n01) / n, (n00 + n10) / n
    p = (p_a + p_b) / 2
    z = standardised(p_a - p_b, math.sqrt(2 * p * (1 - p) / n))
    pvalue = normal_pvalue(z)

    spread = f"√(2 × {figure(p)} × {figure(1 - p)} / {n})"
    steps: list[Step] = [
        Formula(f"error of {names[0]}", [f"{n00 + n01}/{n}"], p_a),
        Formula(f"error of {names[1]}", [f"{n00 + n10}/{n}"], p_b),
        Formula("z", [f"({figure(p_a)} − {figure(p_b)}) / {spread}"], z),
        f"From the normal distribution, p = {pvalue:.3g}.",
    ]
    limit = "The test wrongly takes the two error rates to be independent: prefer McNemar's."
    return _verdict("Difference of proportions", z, pvalue, table, steps, level, names, limit)


def _table(y: Any, a: Any, b: Any) -> Array:
    if a is not None and b is not None:
        right = [(m.truth == m.guess).astype(int) for m in (mark(y, a), mark(y, b))]
        return count(right, (2, 2)).astype(int)
    if a is None and b is None and np.shape(y) == (2, 2):
        table = as_scores(y)
        if (table >= 0).all() and (table % 1 == 0).all() and table.any():
            return table.astype(int)
    raise InputError(
        "Give the true classes and both classifiers' predictions, or else one table of whole "
        "counts: [[both wrong, only A wrong], [only B wrong, both right]]."
    )


def _verdict(
    test: str,
    statistic: float,
    pvalue: float,
    table: Array,
    steps: list[Step],
    level: float,
    names: Names,
    limit: str,
) -> Verdict:
    (a, b), lead = names, float((table[1, 0] - table[0, 1]) / table.sum())
    rows = [[f"{a} wrong", *map(str, table[0])], [f"{a} right", *map(str, table[1])]]
    counts = Figures(["", f"{b} wrong", f"{b} right"], rows)
    effect = Effect("difference in accuracy", lead)
    conclusion = conclude(pvalue, level, lead, names, limit)
    return Verdict(test, statistic, pvalue, effect, level, conclusion, [counts, *steps])
