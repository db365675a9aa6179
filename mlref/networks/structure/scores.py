"""How well does a graph fit the data? A score is a formula on one family's table of counts.

A *family* is a variable $i$ and its parents. Its *table* has shape `(q, r)`: $N_{ijk}$ rows have
the $j$th of the parents' $q$ configurations, and the $k$th of the variable's $r$ states. A graph's
score is the sum of its families' scores. Logarithms are natural, and higher is better. There is
no prior over graphs.

To try a score of your own, write a function of one table, and pass it as `score`:

    >>> def majority(table):  # the rows that have their configuration's commonest state
    ...     return table.max(axis=1).sum() - table.size / 2
    >>> mlref.networks.k2(mlref.datasets.load("cooper-herskovits"), ["x1", "x2", "x3"], majority)
    <Network of 3 variables: x1 → x2, x2 → x3>

To build one in, add it to `SCORES` and to `ChosenScore`. A search then hands it a stack of tables
at once, so it must sum over the last two axes only. To stack them, the search pads some with rows
of zeros and drops empty rows from others, so it also passes each one's true `q`.
"""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Any

import numpy as np

from mlref.backend import Array, ArrayLike
from mlref.errors import InputError, no_such, require
from mlref.estimates import TINY, shares
from mlref.kernels.gamma import ln_gamma
from mlref.networks.cases import Cases
from mlref.networks.parameters.estimation import Structure, family_counts, graph_and_cases

SCORES = ("bic", "aic", "k2", "bdeu", "loglik")

Score = str | Callable[[Array], float]
"""One of those names, or a function of one family's table."""

USE_STRUCTURAL_EM = "Use structural_em (--method structural-em), or drop those rows"


def k2_score(table: ArrayLike) -> Array:
    r"""ln P(data | graph), if every CPT is equally likely (Cooper and Herskovits, 1992).

    $$\ln \prod_{j=1}^q \frac{(r - 1)!}{(N_{ij} + r - 1)!} \prod_{k=1}^r N_{ijk}!$$

    Examples:
        >>> print(f"1/{1 / np.exp(k2_score([[4, 1], [1, 4]])):.0f}")  # their x2 given x1
        1/900
    """
    N_ijk = np.asarray(table, dtype=float)
    N_ij = N_ijk.sum(axis=-1)
    r = N_ijk.shape[-1]
    # ln (r − 1)! − ln (N_ij + r − 1)! + Σ_k ln N_ijk!, where n! = Γ(n + 1)
    each_j = ln_gamma(r) - ln_gamma(N_ij + r) + ln_gamma(N_ijk + 1).sum(axis=-1)
    return each_j.sum(axis=-1)


def bdeu(table: ArrayLike, sample_size: float = 1.0, q: ArrayLike | None = None) -> Array:
    r"""ln P(data | graph), with `sample_size` pseudo-counts spread evenly over the table.

    $$\ln \prod_{j=1}^q \frac{\Gamma(r \alpha)}{\Gamma(N_{ij} + r \alpha)}
    \prod_{k=1}^r \frac{\Gamma(N_{ijk} + \alpha)}{\Gamma(\alpha)},
    \qquad \alpha = \frac{\text{sample size}}{q r}$$

    Unlike K2's, which has $\alpha = 1$, it is equal for equivalent graphs (Buntine, 1991;
    Heckerman, Geiger and Chickering, 1995).

    Examples:
        >>> print(f"1/{1 / np.exp(bdeu([[4, 1], [1, 4]], sample_size=4)):.0f}")  # α = 1
        1/900
    """
    N_ijk = np.asarray(table, dtype=float)
    N_ij = N_ijk.sum(axis=-1, keepdims=True)
    r = N_ijk.shape[-1]
    alpha = sample_size / (_configurations(table, q)[..., None, None] * r)
    # ln Γ(r α) − ln Γ(N_ij + r α), and ln Γ(N_ijk + α) − ln Γ(α)
    each_j = ln_gamma(r * alpha) - ln_gamma(N_ij + r * alpha)
    each_jk = ln_gamma(N_ijk + alpha) - ln_gamma(alpha)
    return each_j.sum(axis=(-2, -1)) + each_jk.sum(axis=(-2, -1))


def log_likelihood(table: ArrayLike) -> Array:
    r"""The fit of the best CPT. An arc never lowers it, so alone it links everything.

    $$\mathrm{LL} = \sum_{j, k} N_{ijk} \ln \frac{N_{ijk}}{N_{ij}}$$

    Examples:
        >>> print(f"{log_likelihood([[4, 1], [1, 4]]):.3f}")
        -5.004
    """
    N_ijk = np.asarray(table, dtype=float)
    theta = shares(N_ijk)  # N_ijk / N_ij
    return (N_ijk * np.log(theta + TINY)).sum(axis=(-2, -1))  # an empty cell adds 0


def bic(table: ArrayLike, q: ArrayLike | None = None) -> Array:
    r"""The Bayesian information criterion: a parameter costs more as $N$ grows (Schwarz, 1978).

    $$\mathrm{BIC} = \mathrm{LL} - \frac{\ln N}{2}\, q (r - 1)$$

    Examples:
        >>> print(f"{bic([[4, 1], [1, 4]]):.3f}")
        -7.307
    """
    N = np.asarray(table).sum(axis=(-2, -1))
    return log_likelihood(table) - np.log(N) / 2 * free_parameters(table, q)


def aic(table: ArrayLike, q: ArrayLike | None = None) -> Array:
    r"""Akaike's (1974) information criterion, $\mathrm{LL} - q (r - 1)$: a parameter costs 1."""
    return log_likelihood(table) - free_parameters(table, q)


def free_parameters(table: ArrayLike, q: ArrayLike | None = None) -> Array:
    """$q (r - 1)$, counting the configurations that never occur too."""
    r = np.shape(table)[-1]
    return _configurations(table, q) * (r - 1)


def _configurations(table: ArrayLike, q: ArrayLike | None) -> Array:
    return np.asarray(np.shape(table)[-2] if q is None else q)


@dataclass(frozen=True)
class ChosenScore:
    """The formula that the arguments `score` and `sample_size` stand for."""

    score: Score
    sample_size: float

    def __call__(self, table: Array, q: ArrayLike | None = None) -> Array:
        match self.score:
            case "k2":
                return k2_score(table)
            case "bdeu":
                return bdeu(table, self.sample_size, q)
            case "bic":
                return bic(table, q)
            case "aic":
                return aic(table, q)
            case "loglik":
                return log_likelihood(table)
            case str():
                raise NotImplementedError(f"The score {self.score!r} has no case here.")
        value = np.asarray(self.score(table), dtype=float)  # the user's own function
        if value.ndim or not np.isfinite(value):
            raise InputError(
                f"The score must give one number for a table, but gave {value}. Sum over its "
                "cells, and let an empty one add 0, since 0 × ln 0 is nan."
            )
        return value

    def validate(self, cases: Cases) -> None:
        """Refuse an unknown score, or data that cannot be scored."""
        if not callable(self.score) and self.score not in SCORES:
            raise no_such("score", self.score, SCORES)
        require("sample_size", self.sample_size, at_least=1e-12, at_most=1e12)
        cases.require_complete(USE_STRUCTURAL_EM)
        if self.score == "bic" and cases.total < 1:  # ln N would be a reward for each parameter
            raise InputError(
                f"The weights add up to {cases.total:g}, but BIC reads them as numbers of cases. "
                "Scale them up."
            )


def family_scores(
    structure: Structure, data: Any, score: Score = "bic", sample_size: float = 1.0
) -> dict[str, float]:
    """Each variable's part of `score`, which takes the same arguments."""
    graph, cases = graph_and_cases(structure, data)
    formula = ChosenScore(score, sample_size)
    formula.validate(cases)
    return {
        name: float(formula(counts.reshape(-1, counts.shape[-1])))
        for name, counts in family_counts(graph, cases).items()
    }


def score(structure: Structure, data: Any, score: Score = "bic", sample_size: float = 1.0) -> float:
    """The score of a graph on data without missing values. Higher is better.

    Args:
        structure: A graph, a network or a list of arcs.
        data: A table, a data set or a frame.
        score: `"bic"`, `"aic"`, `"k2"`, `"bdeu"` or `"loglik"`; or a function of a family's table
            of counts, which has a row for each configuration of the parents.
        sample_size: BDeu's equivalent sample size.

    Examples:
        >>> data = mlref.datasets.load("cooper-herskovits")
        >>> print(f"{score([('x1', 'x2'), ('x2', 'x3')], data, 'k2'):.6f}")
        -19.922676
    """
    return sum(family_scores(structure, data, score, sample_size).values())
