"""When has a leaf seen enough? (Domingos and Hulten, 2000, "Mining high-speed data streams".)

A gain that is measured on $n$ rows is probably within ε of the gain on the whole stream.
So if the best attribute leads the second by more than that, more rows are unlikely to change it.

Our choices: a tie between attributes goes to the first, and the range of the gain comes from the
classes that the leaf has seen, so a stream need not declare its classes.
"""

import math
from typing import NamedTuple

import numpy as np

from mlref.backend import Array
from mlref.estimates import TOLERANCE, first_best


def hoeffding_bound(n: float, classes: int = 2, delta: float = 1e-7) -> float:
    r"""How far a mean of $n$ observations may be from the true one (Hoeffding, 1963).

    $$\varepsilon = \sqrt{\frac{R^2 \ln(1 / \delta)}{2 n}}$$

    The chance that it is further above is at most $\delta$. $R$ is the range of one observation,
    which for an information gain is $\log_2$ of the number of classes.

    Examples:
        >>> print(f"{hoeffding_bound(200):.4f} {hoeffding_bound(1000):.4f}")
        0.2007 0.0898
    """
    spread = math.log2(classes)  # R
    return spread * math.sqrt(-math.log(delta) / (2 * n))


class Check(NamedTuple):
    """One look at a leaf.

    Attributes:
        n: The weight of the rows that it has learned from.
        classes: How many classes they have.
        gains: The gain of each attribute.
        best: The attribute with the highest.
        runner_up: The next highest gain. Not splitting competes too, with a gain of 0.
        bound: The Hoeffding bound.
        verdict: `"clear"` and `"tie"` split the leaf; `"wait"` and `"no gain"` do not.
    """

    n: float
    classes: int
    gains: Array
    best: int
    runner_up: float
    bound: float
    verdict: str

    @property
    def splits(self) -> bool:
        """Whether the leaf becomes a test of the best attribute."""
        return self.verdict in ("clear", "tie")


def check(gains: Array, n: float, classes: int, delta: float = 1e-7, tau: float = 0.05) -> Check:
    """Split if the best attribute leads by more than the bound, or if the bound is below `tau`.

    Examples:
        >>> [check(np.array([0.25, 0.15]), n, classes=2).verdict for n in (200, 1000)]
        ['wait', 'clear']
        >>> [check(np.array([0.25, 0.25]), n, classes=2).verdict for n in (3200, 3400)]
        ['wait', 'tie']
    """
    best = int(first_best(gains))
    runner_up = max(float(np.sort(gains)[-2]), 0.0) if len(gains) > 1 else 0.0
    bound = hoeffding_bound(n, classes, delta)
    if gains[best] < TOLERANCE:
        verdict = "no gain"
    elif gains[best] - runner_up > bound:
        verdict = "clear"
    elif bound < tau:
        verdict = "tie"  # the two are so close that it hardly matters which is taken
    else:
        verdict = "wait"
    return Check(n, classes, gains, best, runner_up, bound, verdict)
