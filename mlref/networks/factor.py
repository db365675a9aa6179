"""A factor: a number for each combination of some variables' states.

Exact inference is three operations on factors: fix a variable, multiply two, and sum one out.
"""

from collections.abc import Iterable, Mapping, Sequence
from functools import reduce

import numpy as np

from mlref.backend import Array
from mlref.logs import log

LOWEST = -1e300
"""Stands in for the logarithm of 0 where it is subtracted, since −∞ − (−∞) is undefined."""


def log_sum(logs: Array, axis: int = 0) -> Array:
    r"""$\ln \sum_i e^{l_i}$, without overflow or underflow.

    Examples:
        >>> print(f"{log_sum(np.array([-1000.0, -1000.0])):.3f}")
        -999.307
    """
    if logs.size < 512:  # one call, but slow for each cell
        return np.logaddexp.reduce(logs, axis=axis)
    top = np.maximum(logs.max(axis=axis, keepdims=True), LOWEST)
    return log(np.exp(logs - top).sum(axis=axis)) + top.squeeze(axis)


class Factor:
    """A table over some variables. It holds logarithms, so that no long product underflows.

    Attributes:
        variables: A name for each axis but the last.
        logs: The last axis runs over *cases*, so that many rows of data can be worked at once.
            For a single query, and for a table that all cases share, it has length 1.

    Examples:
        >>> rain = Factor.of(["rain"], [0.2, 0.8])
        >>> wet = Factor.of(["rain", "wet"], [[0.9, 0.1], [0.4, 0.6]])
        >>> (rain * wet).sum_out("rain").values
        array([0.5, 0.5])
    """

    __slots__ = ("logs", "variables")

    def __init__(self, variables: tuple[str, ...], logs: Array) -> None:
        self.variables, self.logs = variables, logs

    @classmethod
    def of(cls, variables: Sequence[str], values: Array) -> "Factor":
        """A factor from its plain numbers."""
        return cls(tuple(variables), log(np.asarray(values, dtype=float))[..., None])

    @property
    def values(self) -> Array:
        """The plain numbers, for the first case."""
        return np.exp(self.logs[..., 0])

    def given(self, evidence: Mapping[str, int]) -> "Factor":
        """The part that agrees with the evidence, which maps variables to their states' places."""
        if evidence.keys().isdisjoint(self.variables):
            return self
        part = tuple([evidence.get(name, slice(None)) for name in self.variables])
        return Factor(tuple([v for v in self.variables if v not in evidence]), self.logs[part])

    def __mul__(self, other: "Factor") -> "Factor":
        """The product of the entries that agree on the shared variables."""
        extra = tuple([name for name in other.variables if name not in self.variables])
        variables = extra + self.variables
        return Factor(variables, self.logs + other.along(variables))

    def sum_out(self, name: str) -> "Factor":
        """The sum over one variable's states."""
        axis = self.variables.index(name)
        return Factor(self.variables[:axis] + self.variables[axis + 1 :], log_sum(self.logs, axis))

    def max_out(self, name: str) -> "Factor":
        """The maximum over one variable's states."""
        axis = self.variables.index(name)
        return Factor(self.variables[:axis] + self.variables[axis + 1 :], self.logs.max(axis))

    def along(self, variables: tuple[str, ...]) -> Array:
        """`logs`, arranged to broadcast against a factor over these variables."""
        own = self.variables
        if variables[len(variables) - len(own) :] == own:
            return self.logs
        axes = [own.index(name) for name in variables if name in own]
        spread = tuple([slice(None) if name in own else None for name in variables])
        return self.logs.transpose(*axes, -1)[spread]


def product(factors: Iterable[Factor]) -> Factor:
    """Some factors multiplied together. The product of none is 1."""
    return reduce(Factor.__mul__, list(factors) or [Factor((), np.zeros(1))])
