"""Numeric columns in naive Bayes, by kernels (John and Langley, 1995, "Estimating continuous
distributions in Bayesian classifiers").

One bell cannot follow a class with two humps or a long tail. So put a small bell on every
training value, and take their average.

The paper's width, $1 / \\sqrt{n}$, depends on the column's unit. We multiply it by the range of the
class's values, as Weka does, and treat a class that does not vary as `normal.py` does.
"""

import math
from collections.abc import Callable, Sequence
from typing import NamedTuple

import numpy as np

from mlref.backend import Array, array_namespace, to_device, to_host
from mlref.bayes.blocks import stretches
from mlref.bayes.normal import CONSTANT, STAND_IN, log_density
from mlref.criteria import shares
from mlref.data import Examples
from mlref.errors import InputError
from mlref.kernels.counting import count

MAX_KERNELS = 50_000
"""The most kernels in one column. Every prediction visits them all."""


class Kernels(NamedTuple):
    """The distinct values of one column in one class, rising, and the weight of rows at each."""

    values: Array
    weights: Array

    @classmethod
    def merged(cls, parts: Sequence["Kernels"]) -> "Kernels":
        """Several sets of values as one."""
        values, weights = (np.concatenate(field) for field in zip(*parts, strict=True))
        distinct, place = np.unique(values, return_inverse=True)
        return cls(distinct, count([place], [len(distinct)], weights))

    def width(self, spread: float) -> float:
        """The deviation of each bell, in a column whose own deviation is `spread`."""
        extent = self.values[-1] - self.values[0]
        if extent <= CONSTANT * spread:
            return float(STAND_IN * spread)
        return float(extent / math.sqrt(max(self.weights.sum(), 1)))


def kernels(training: Examples, column: int, earlier: Sequence[Kernels] = ()) -> list[Kernels]:
    """The kernels of one column for each class, together with any from earlier rows."""
    table, found = training.X, []
    values, weights = table.cells[:, column], training.weights
    for c in range(len(training.header.classes)):
        rows = (training.y == c) & ~np.isnan(values)
        found.append(Kernels.merged([Kernels(values[rows], weights[rows]), *earlier[c : c + 1]]))
    if (total := sum(len(part.values) for part in found)) > MAX_KERNELS:
        raise InputError(
            f"Column {table.attributes[column].name!r} needs {total:,} kernels, and the limit is "
            f"{MAX_KERNELS:,}. Round its numbers, or discretise them with numbers='mdl'."
        )
    return found


def log_kernel_density(x: Array, bells: Kernels, width: float) -> Array:
    r"""The logarithm of the average of normal densities $g$, one on each training value.

    $$f(x) = \frac{1}{n} \sum_i g(x; x_i, h)$$

    Examples:
        >>> bells = Kernels(np.array([0.0, 2.0]), np.array([1.0, 1.0]))
        >>> print(np.exp(log_kernel_density(np.array([1.0]), bells, width=1)).round(4))
        [0.242]
    """
    x, centres, share = to_device(x), to_device(bells.values), to_device(shares(bells.weights))
    xp, result = array_namespace(x), np.empty(len(x))
    for rows in stretches(len(x), len(centres)):
        logs = log_density(x[rows, None], centres, width)
        largest = logs.max(axis=1)  # taken out, so that the far tails do not round to 0
        result[rows] = to_host(largest + xp.log(xp.exp(logs - largest[:, None]) @ share))
    return result


def log_likelihood(
    column: int, by_class: Sequence[Kernels], spread: float
) -> Callable[[Array], Array]:
    r"""The function from rows to $\ln f(x \mid c)$ in one column, shape `(classes, rows)`."""
    densities = [bells if len(bells.values) else Kernels.merged(by_class) for bells in by_class]

    def of(cells: Array) -> Array:
        known = ~np.isnan(cells[:, column])
        x, place = np.unique(cells[known, column], return_inverse=True)
        logs = np.zeros((len(by_class), len(cells)))
        for c, bells in enumerate(densities):
            logs[c, known] = log_kernel_density(x, bells, bells.width(spread))[place]
        return to_device(logs)

    return of
