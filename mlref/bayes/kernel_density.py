"""Kernel density estimation, for naive Bayes (John and Langley, 1995, "Estimating continuous
distributions in Bayesian classifiers").

One bell cannot follow a class with two humps or a long tail. So put a small bell, a *kernel*, on
every training value, and take their average. The bell is the normal density of `naive.py`.
"""

import math
from collections.abc import Callable, Sequence
from typing import NamedTuple

import numpy as np

from mlref.backend import Array, to_device, to_host
from mlref.bayes.learner import CONSTANT, STAND_IN
from mlref.data import Examples
from mlref.errors import InputError
from mlref.estimates import shares
from mlref.kernels.blocks import portions
from mlref.kernels.counting import count
from mlref.logs import log, log_sum_exp

MAX_KERNELS = 50_000
"""The most kernels in one column. Every prediction visits them all."""

Density = Callable[[Array, Array, float], Array]
"""The logarithm of a density at some numbers, given its centres and its width."""


class Kernels(NamedTuple):
    """The distinct values of one column in one class, rising, and the weight of rows at each."""

    values: Array
    weights: Array

    def width(self, spread: float) -> float:
        r"""The deviation of each bell, in a column whose own deviation is `spread`.

        The paper's $1 / \sqrt{n}$ depends on the unit. We multiply it by the range, as Weka does.
        """
        extent = self.values[-1] - self.values[0]
        if extent <= CONSTANT * spread:
            return float(STAND_IN * spread)
        return float(extent / math.sqrt(max(self.weights.sum(), 1)))


def merged(parts: Sequence[Kernels]) -> Kernels:
    """Several sets of values as one."""
    values, place = np.unique(np.concatenate([part.values for part in parts]), return_inverse=True)
    weights = np.concatenate([part.weights for part in parts])
    return Kernels(values, count([place], [len(values)], weights))


def class_kernels(
    training: Examples, earlier: dict[int, list[Kernels]]
) -> dict[int, list[Kernels]]:
    """For each numeric column, the kernels of each class, with those of any earlier rows."""
    weights = training.weights
    kernels: dict[int, list[Kernels]] = {}
    for j, attribute in enumerate(training.X.attributes):
        if attribute.labels is not None:
            continue
        x = training.X.cells[:, j]
        kernels[j] = []
        for c in range(len(training.header.classes)):
            rows = (training.y == c) & ~np.isnan(x)
            before = earlier.get(j, [])[c : c + 1]  # a new class has none
            kernels[j].append(merged([Kernels(x[rows], weights[rows]), *before]))
        if (total := sum(len(bells.values) for bells in kernels[j])) > MAX_KERNELS:
            raise InputError(
                f"Column {attribute.name!r} needs {total:,} kernels, and the limit is "
                f"{MAX_KERNELS:,}. Round its numbers, or discretise them with numbers='mdl'."
            )
    return kernels


def log_kernel_density(x: Array, bells: Kernels, width: float, bell: Density) -> Array:
    """The logarithm of the average of some bells, one on each training value.

    Examples:
        >>> bells = Kernels(np.array([0.0, 2.0]), np.array([1.0, 1.0]))
        >>> logs = log_kernel_density(np.array([1.0]), bells, 1, mlref.bayes.log_density)
        >>> print(np.exp(logs).round(4))
        [0.242]
    """
    centres, log_shares = to_device(bells.values), to_device(log(shares(bells.weights)))
    logs = np.empty(len(x))
    for rows in portions(len(x), 8 * len(centres)):  # the formula makes several arrays
        # f(x) = Σ_i (n_i / n) × normal(x; x_i, width)
        terms = log_shares + bell(to_device(x[rows, None]), centres, width)
        logs[rows] = to_host(log_sum_exp(terms, axis=1))
    return logs


def kernel_log_factors(
    x: Array, by_class: Sequence[Kernels], spread: float, bell: Density
) -> Array:
    """The log density of one column's values in each class, and 0 where a value is missing."""
    logs = np.zeros((len(x), len(by_class)))
    if spread == 0:  # a column that never varies is left out
        return logs
    known = ~np.isnan(x)
    distinct, place = np.unique(x[known], return_inverse=True)
    for c, own in enumerate(by_class):
        bells = own if len(own.values) else merged(by_class)  # borrow the whole column's
        logs[known, c] = log_kernel_density(distinct, bells, bells.width(spread), bell)[place]
    return logs
