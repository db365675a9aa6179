"""Learning where a variable's terms should be centred.

Each method takes one column's known values, and gives the centres for `Variable.around`.
"""

import itertools
import math
from collections.abc import Callable, Iterable
from typing import NamedTuple

import numpy as np

from mlref.backend import Array
from mlref.estimates import TINY, shares


class Column(NamedTuple):
    """The rows in which a column is known: values, row weights, and memberships in the classes."""

    values: Array
    weights: Array
    classes: Callable[[], Iterable[Array]]


def quantiles(values: Array, k: int, weights: Array | None = None) -> Array:
    """The middle value of each of `k` equally heavy parts.

    Examples:
        >>> print(quantiles(np.arange(1, 10), 3))
        [2 5 8]
    """
    middles = (np.arange(k) + 0.5) / k
    if weights is None or (weights == 1).all():
        return np.sort(values)[np.ceil(middles * len(values) - 1e-9).astype(int) - 1]
    order = values.argsort()
    totals = weights[order].cumsum()
    return values[order][totals.searchsorted(middles * totals[-1] * (1 - 1e-12))]


def kohonen(centres: Array, inputs: Iterable[float]) -> Array:
    r"""Each input pulls only its nearest centre towards it (Kohonen, 1988; Yuan and Shaw, 1995).

    $$m \leftarrow m + \eta_t (x - m)$$

    The rate falls as $\eta_t = 1/2, 1/3, \dots$, which is our choice.

    Examples:
        >>> print(kohonen([0, 5, 10], [1, 9, 4, 10, 0, 6]).round(4))
        [0.4167 4.9286 9.7333]
    """
    m = [float(centre) for centre in centres]
    for t, x in enumerate(inputs, 2):
        distances = [abs(x - centre) for centre in m]
        nearest = distances.index(min(distances))
        m[nearest] += x / t - m[nearest] / t
    return np.array(m)


def c_means(
    centres: Array,
    x: Array,
    context: Array = 1.0,
    weights: Array = 1.0,
    rounds: int | None = None,
    tolerance: float = 1e-6,
) -> Array:
    r"""Fuzzy c-means (Bezdek, 1981), within a context (Pedrycz and Sosnowski, 2000).

    Each value $x_j$ shares its membership $f_j$ in the context among the centres, by nearness.
    Each centre then moves to the mean of what it holds. With $f_j = 1$ this is plain c-means. It
    stops when no centre moves by more than `tolerance` times the range, or after any `rounds`.

    $$u_{ij} = \frac{f_j}{\sum_l (d_{ij} / d_{lj})^2}, \qquad
    v_i = \frac{\sum_j u_{ij}^2 x_j}{\sum_j u_{ij}^2}$$

    Examples:
        >>> print(c_means([0.5, 4.5], [0, 1, 4, 5], context=[1, 0.5, 0.5, 1]).round(4))
        [0.1881 4.8119]
    """
    scale = np.abs(x).max() or 1  # squares of very large or small numbers would not fit a float
    v, x = np.asarray(centres) / scale, np.asarray(x) / scale
    settled = max(tolerance * np.ptp(x), 1e-12)  # a smaller move may be mere rounding
    for _ in itertools.islice(itertools.count(), rounds):
        nearness = 1 / ((x - v[:, None]) ** 2 + TINY)  # a value on a centre gives it everything
        u = nearness / nearness.sum(axis=0) * context
        v, before = shares(u**2 * weights) @ x, v
        if not np.abs(v - before).max() > settled:
            break
    return v * scale


def by_quantiles(column: Column, k: int, random: np.random.Generator) -> Array:
    """Quantiles. If one value fills several parts, those of the distinct values are used."""
    centres = quantiles(column.values, k, column.weights)
    return centres if len(set(centres)) == k else quantiles(np.unique(column.values), k)


def by_kohonen(column: Column, k: int, random: np.random.Generator, draws: int = 1000) -> Array:
    """Kohonen's centres, started evenly over the range. The draws are quantiles, shuffled."""
    values = quantiles(column.values, draws, column.weights)
    share = np.linspace(0, 1, k)
    start = column.values.min() * (1 - share) + column.values.max() * share
    return kohonen(start, random.permutation(values).tolist())


def by_c_means(column: Column, k: int, random: np.random.Generator) -> Array:
    """The centres of c-means, started at the quantiles."""
    x, place = np.unique(column.values, return_inverse=True)  # equal values act as one heavier one
    weights = np.bincount(place, column.weights)
    return c_means(np.unique(by_quantiles(column, k, random)), x, weights=weights, tolerance=1e-3)


def by_context(column: Column, k: int, random: np.random.Generator) -> Array:
    """c-means once for each class, with enough centres each to make at least `k`.

    The context multiplies $u_{ij}$, so it acts as a row weight of $f_j^2$.
    """
    contexts = [f for f in column.classes() if f.any()]
    each = math.ceil(k / len(contexts))
    parts = (
        column._replace(values=column.values[f > 0], weights=(column.weights * f**2)[f > 0])
        for f in contexts
    )
    return np.concatenate([by_c_means(part, each, random) for part in parts])


METHODS: dict[str, Callable[..., Array]] = {
    "quantiles": by_quantiles,
    "kohonen": by_kohonen,
    "c-means": by_c_means,
    "context": by_context,
}
