"""The membership of every row in every term, stored without the zeros.

A value is seldom in more than two terms, however many its variable has. So each variable gets a few
*slots*, and each slot holds one term and one membership, its *degree*, for every row.
"""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from mlref.backend import Array, to_device
from mlref.old.induction.ranks import GAP


class Slots(NamedTuple):
    """One variable. Both arrays have the shape `(slots, rows)`.

    Attributes:
        term: The term's number, from 1. It is `GAP` in a slot that is not needed, and in every slot
            of a row whose value is unknown.
        degree: The membership in it.
    """

    term: Array
    degree: Array

    @classmethod
    def of(cls, degrees: Array) -> "Slots":
        """From a table of rows by terms. A row with a gap, or in no term at all, is unknown.

        Examples:
            >>> print(Slots.of(np.array([[0, 0.3, 0.7], [1, 0, 0], [0, 0, 0]])).term.T)
            [[2 3]
             [1 0]
             [0 0]]
        """
        inside = (degrees.T > 0) & ~np.isnan(degrees.sum(axis=1))
        shape = (max(inside.sum(axis=0).max(initial=0), 1), len(degrees))
        term, degree = np.full(shape, GAP, dtype=_type_for(len(inside))), np.zeros(shape)
        next_place = np.arange(len(degrees))
        for number, (mask, column) in enumerate(zip(inside, degrees.T, strict=True), 1):
            (rows,) = mask.nonzero()
            places = next_place.take(rows)
            term.ravel()[places], degree.ravel()[places] = number, column.take(rows)
            next_place[rows] = places + len(degrees)
        return cls(term, degree)

    @classmethod
    def crisp(cls, cells: Array) -> "Slots":
        """From a nominal column: each row is wholly in one term."""
        term = np.fmax(cells + 1, GAP)[None]  # fmax passes over NaN
        term = term.astype(_type_for(int(term.max(initial=0))))
        return cls(term, (term != GAP) * 1.0)

    @property
    def is_crisp(self) -> bool:
        """Whether every known value is wholly in one term."""
        return len(self.term) == 1 and bool((self.degree == (self.term != GAP)).all())

    def degree_in(self, terms: Sequence[int], unknown: float) -> Array:
        """Each row's membership in the union of some terms, which are numbered from 0."""
        total = sum(((self.term == term + 1) * self.degree).sum(axis=0) for term in terms)
        return np.where(self.term[0] == GAP, unknown, np.minimum(total, 1))

    def dense(self, terms: int) -> Array:
        """As a table of rows by terms. An unknown value is equally in each."""
        return np.array([self.degree_in([t], unknown=1 / terms) for t in range(terms)]).T


class Memberships(NamedTuple):
    """The slots of all variables, one below the other, on the backend.

    Attributes:
        term: As in `Slots`.
        degree: As in `Slots`.
        first: Each variable's first slot.
        n_slots: How many slots it has.
    """

    term: Array
    degree: Array
    first: Array
    n_slots: Array

    @classmethod
    def of(cls, variables: Sequence[Slots]) -> "Memberships":
        """Put variables together."""
        n_slots = np.array([len(slots.term) for slots in variables])
        term, degree = map(np.concatenate, zip(*variables, strict=True))
        return cls(*map(to_device, (term, degree, n_slots.cumsum() - n_slots, n_slots)))


def _type_for(terms: int) -> type:
    return np.int8 if terms < 127 else np.int32  # a small type stays in the cache
