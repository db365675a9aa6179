"""A fuzzy rule, and how strongly rows fire it: to the least of its conditions.

Most rows fail some condition outright, so they are set aside first, and only the others'
memberships are compared.
"""

from collections.abc import Sequence
from functools import lru_cache
from typing import NamedTuple

import numpy as np

from mlref.backend import Array
from mlref.fuzzy.memberships import Slots


class Condition(NamedTuple):
    """That a variable is one of some terms, all by their places."""

    variable: int
    terms: tuple[int, ...]


class FuzzyRule(NamedTuple):
    """Conditions, the place of the class that they imply, and the truth level of that."""

    conditions: tuple[Condition, ...]
    label: int
    truth: float


class Matcher:
    """How well the rows of a table meet conditions. Rules share conditions, so each is cached.

    Args:
        slots: The rows' memberships.
        missing: How well a missing value meets a condition.
    """

    def __init__(self, slots: Sequence[Slots], missing: float) -> None:
        self.n_rows = slots[0].term.shape[1]
        remember = lru_cache(max(64, 20_000_000 // max(self.n_rows, 1)))
        self._degree = remember(lambda c: slots[c.variable].degree_in(c.terms, missing))
        self._fails = remember(lambda c: (self._degree(c) == 0).view(np.uint8))

    def rows(self, conditions: Sequence[Condition], failing: int = 0) -> Array:
        """The rows that fail no more than so many of the conditions outright."""
        failures = sum(map(self._fails, conditions), np.zeros(self.n_rows, dtype=np.uint16))
        return np.flatnonzero(failures <= failing)

    def degrees(self, conditions: Sequence[Condition], rows: Array) -> Array:
        """How well some rows meet each condition, shape `(conditions, rows)`."""
        degrees = [self._degree(condition).take(rows) for condition in conditions]
        return np.array(degrees).reshape(len(conditions), len(rows))

    def firing(self, conditions: Sequence[Condition]) -> tuple[Array, Array]:
        """The rows that meet all the conditions, and how strongly."""
        rows = self.rows(conditions)
        return rows, self.degrees(conditions, rows).min(axis=0, initial=1)
