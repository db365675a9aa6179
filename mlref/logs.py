"""Probabilities as logarithms, in which a product of hundreds of them does not round to 0."""

import numpy as np

from mlref.backend import Array, ArrayLike, array_namespace
from mlref.kernels.gamma import ln_gamma

LOWEST = -1e300
"""Stands in for the logarithm of 0 where it is subtracted, since −∞ − (−∞) is undefined."""


def log(probabilities: ArrayLike) -> Array:
    """The natural logarithm, which is minus infinity for what is impossible."""
    with np.errstate(divide="ignore"):
        return array_namespace(probabilities).log(probabilities)


def log_sum_exp(logs: Array, axis: int = 0) -> Array:
    r"""The logarithm of a sum, $\ln \sum_i e^{l_i}$, without overflow or underflow.

    Examples:
        >>> print(f"{log_sum_exp(np.array([-1000.0, -1000.0])):.3f}")
        -999.307
    """
    xp = array_namespace(logs)
    largest = xp.maximum(logs.max(axis=axis, keepdims=True), LOWEST)
    return log(xp.exp(logs - largest).sum(axis=axis)) + largest.squeeze(axis)


def softmax(scores: ArrayLike, axis: int = 0) -> Array:
    r"""Normalise logarithms into probabilities that add up to 1: $p_c = e^{s_c} / \sum_k e^{s_k}$.

    Examples:
        >>> print(softmax([2, 0]).round(3))
        [0.881 0.119]
    """
    xp = array_namespace(scores)
    logs = xp.asarray(scores)
    powers = xp.exp(logs - logs.max(axis=axis, keepdims=True))  # scaled so that the largest is 1
    powers /= powers.sum(axis=axis, keepdims=True)
    return powers


def ln_factorial(n: Array | int) -> Array:
    """ln n!, which is ln Γ(n + 1), so that a count may be fractional."""
    return ln_gamma(n + 1)
