"""The logarithm of the gamma function, which numpy lacks. scipy has it, but not in a browser."""

import math
from functools import cache

import numpy as np

from mlref.backend import Array, ArrayLike

_TABULATED = 2**15
_SERIES = (1 / 12, -1 / 360, 1 / 1260, -1 / 1680, 1 / 1188, -691 / 360360)


def ln_gamma(x: ArrayLike) -> Array:
    """`math.lgamma` of each of some numbers above 0, on the host, to about 14 digits.

    A few are worked out one by one, whole numbers are looked up, and others take Stirling's series.

    Examples:
        >>> np.exp(ln_gamma([1, 5, 0.5])).round(3).tolist()  # 0!, 4!, and the root of π
        [1.0, 24.0, 1.772]
    """
    x = np.asarray(x, dtype=float)
    if x.size <= 128 or (largest := x.max()) > 1e30:  # the series would overflow
        return np.fromiter(map(math.lgamma, x.ravel().tolist()), float).reshape(x.shape)
    if x.flat[-1] % 1 == 0 and largest <= _TABULATED and ((whole := x.astype(np.intp)) == x).all():
        return _table()[whole]
    return _stirling(x)


@cache
def _table() -> Array:
    return np.array([math.inf, *map(math.lgamma, range(1, _TABULATED + 1))])


def _stirling(x: Array) -> Array:
    """The series is exact enough from 8 up, and Γ(x) = Γ(x + 8) / (x (x + 1) ... (x + 7))."""
    y = x + 8
    ends = x * (x + 7)  # and (x + 1) (x + 6) is 6 more, and so on inwards
    product = ends * (ends + 6) * (ends + 10) * (ends + 12)
    step = 1 / (y * y)
    series = _SERIES[-1] * step
    for term in _SERIES[-2:0:-1]:
        series += term
        series *= step
    return (y - 0.5) * np.log(y) - y + (series + _SERIES[0]) / y - np.log(product / math.tau**0.5)
