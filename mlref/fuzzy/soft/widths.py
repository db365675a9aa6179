"""The width and the two labels that best fit a numeric target, at many nodes at once."""

from collections.abc import Callable
from typing import NamedTuple

from mlref.backend import Array, array_namespace
from mlref.estimates import TINY
from mlref.fuzzy.sets import ramp
from mlref.kernels.counting import count, minimum_by_group

GOLDEN = (5**0.5 - 1) / 2
STEPS = 20
"""Each step keeps 0.618 of the interval, so these leave 1/15,000 of it."""


class Fit(NamedTuple):
    """The labels of the two children, and the squared error that they leave."""

    left: Array
    right: Array
    error: Array


class Targets:
    """The rows at some nodes, and the numbers that they should be given.

    Args:
        y: Each row's target.
        weight: Its membership in its node.
        node: Which node that is, from 0. Every node must have a row.
    """

    def __init__(self, y: Array, weight: Array, node: Array) -> None:
        self.weight, self.node, self._shape = weight, node, [int(node.max()) + 1]
        self.size = self._total(weight)
        self.mean = self._total(weight * y) / self.size
        self._centred = weight * (y - self.mean.take(node))
        self.error = self._total(self._centred * y)

    def _total(self, values: Array) -> Array:
        return count([self.node], self._shape, values)

    def best_labels(self, left: Array) -> Fit:
        r"""The least-squares labels, given how much each row is on the left.

        A row's output is $L_2 + (L_1 - L_2)\,\mathrm{left}$: a straight line in its membership. So
        the $2 \times 2$ equations are those of simple regression, with the slope $L_1 - L_2$.

        Examples:
            >>> rows = Targets(np.array([1, 1, 0.8, 0.3, 0, 0]), np.ones(6), np.zeros(6, int))
            >>> print(np.round(rows.best_labels(np.array([1, 1, 1, 0, 0, 0])), 4).ravel())
            [0.9333 0.1    0.0867]
        """
        mean_left = self._total(self.weight * left) / self.size
        left = left - mean_left.take(self.node)
        covariance = self._total(self._centred * left)
        slope = covariance / (self._total(self.weight * left * left) + TINY)
        right = self.mean - slope * mean_left
        return Fit(right + slope, right, self.error - slope * covariance)

    def best_width(self, distance: Array) -> tuple[Array, Fit]:
        """The best width of each node's ramp, given each row's value less the threshold.

        The ramp may not reach beyond the node's values.

        Examples:
            >>> rows = Targets(np.array([1, 1, 0.8, 0.3, 0, 0]), np.ones(6), np.zeros(6, int))
            >>> width, fit = rows.best_width(np.arange(6) - 2.5)
            >>> print(width.round(3), np.round(fit, 4).ravel())
            [2.] [1.0167 0.0167 0.0033]
        """
        xp = array_namespace(distance)

        def fit(width: Array) -> Fit:
            return self.best_labels(ramp(distance, 0, width.take(self.node)))

        reach_below = -minimum_by_group(self.node, len(self.size), distance)
        reach_above = -minimum_by_group(self.node, len(self.size), -distance)
        widest = 2 * xp.maximum(xp.minimum(reach_below, reach_above), 0)
        width = golden_section(lambda width: fit(width).error / self.size, widest)
        return width, fit(width)


def golden_section(error: Callable[[Array], Array], high: Array) -> Array:
    """Where each of several functions is least, from 0 to `high`, if it has only one valley.

    Of two probes, the worse becomes an end of the interval, and the better is a probe again.

    Examples:
        >>> print(golden_section(lambda x: (x - 2) ** 2, np.array([5.0])).round(3))
        [2.]
    """
    xp = array_namespace(high)
    best = GOLDEN * high
    near, far = high, 0 * high  # the interval's ends, as seen from `best`
    least = error(best)
    for _ in range(STEPS):
        probe = best + (1 - GOLDEN) * (far - best)
        found = error(probe)
        is_better = found < least - 1e-12  # so that rounding decides nothing
        near, far = xp.where(is_better, best, probe), xp.where(is_better, far, near)
        best, least = xp.where(is_better, probe, best), xp.minimum(found, least)
    return best
