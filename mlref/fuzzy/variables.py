"""Linguistic variables (Zadeh, 1975): a number described by named fuzzy sets, its *terms*."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from math import inf

import numpy as np

from mlref.backend import Array
from mlref.errors import InputError
from mlref.estimates import shares
from mlref.fuzzy.sets import Trapezoid, Triangle

_NAMES = {
    1: ["any"],
    2: ["low", "high"],
    3: ["low", "medium", "high"],
    4: ["low", "lowish", "highish", "high"],
    5: ["very low", "low", "medium", "high", "very high"],
}


@dataclass(frozen=True)
class Variable:
    """A numeric column, and the words for its values.

    Attributes:
        name: The column's name.
        terms: The fuzzy set that each word means.

    Examples:
        >>> age = Variable("age", {"young": Trapezoid(0, 0, 25, 45), "old": Triangle(35, 75, 120)})
        >>> print(age.memberships([20, 40]))
        [[1.    0.   ]
         [0.25  0.125]]
    """

    name: str
    terms: Mapping[str, Trapezoid]

    def __post_init__(self) -> None:
        sets = list(self.terms.values()) if isinstance(self.terms, Mapping) else []
        if not sets or not all(isinstance(term, Trapezoid) for term in sets):
            raise InputError(
                f"The terms of {self.name!r} must be a dict such as {{'low': Triangle(0, 1, 2)}}."
            )

    @classmethod
    def around(cls, name: str, centres: Array, words: Sequence[str] | None = None) -> "Variable":
        """Triangles that peak at one centre and end at its neighbours, with shoulders at the ends.

        Every number's memberships then add up to 1, and at most two of them are above 0.

        Examples:
            >>> Variable.around("x", [0, 5, 10]).terms["medium"]
            Triangle(0.0, 5.0, 10.0)
        """
        at = np.unique(np.asarray(centres, dtype=float)).tolist()
        if not at or not np.isfinite(at).all():
            raise InputError(f"The centres of {name!r} must be one or more finite numbers.")
        sets = [Trapezoid(-inf, -inf, inf, inf)]
        if len(at) > 1:
            inner = map(Triangle, at, at[1:], at[2:])
            sets = [
                Trapezoid(-inf, -inf, at[0], at[1]),
                *inner,
                Trapezoid(at[-2], at[-1], inf, inf),
            ]
        words = words or _NAMES.get(len(at)) or [f"level {n + 1}" for n in range(len(at))]
        if len(set(words)) != len(at):
            raise InputError(f"{name!r} has {len(at)} different centres, and needs as many words.")
        return cls(name, dict(zip(words, sets, strict=True)))

    def memberships(self, values: Array) -> Array:
        """Each value's membership in each term, shape `(values, terms)`."""
        values = np.ascontiguousarray(values, dtype=float)
        return np.array([term(values) for term in self.terms.values()]).T

    def matches(self, values: Array) -> Array:
        """The memberships as a tree uses them: a value that no term covers is in the nearest term.

        Of terms that are equally near, it takes the one that is 1 nearest to it, or is shared.

        Examples:
            >>> x = Variable("x", {"low": Triangle(0, 1, 2), "high": Triangle(3, 4, 5)})
            >>> print(x.matches(np.array([4.5, 9, 2.5])))
            [[0.  0.5]
             [0.  1. ]
             [0.5 0.5]]
        """
        degrees = self.memberships(values)
        uncovered = degrees.sum(axis=1) == 0
        if uncovered.any():
            a, b, c, d = np.array([(t.a, t.b, t.c, t.d) for t in self.terms.values()]).T
            x = values[uncovered, None].clip(a.min(), d.max())
            nearest = np.ones((len(x), len(a)), dtype=bool)
            for start, end in ((a, d), (b, c)):
                distance = np.where(nearest, abs(x - x.clip(start, end)), inf)
                nearest &= distance == distance.min(axis=1, keepdims=True)
            degrees[uncovered] = shares(nearest)
        return degrees

    def defuzzify(self, scores: Array) -> Array:
        r"""Back from a score for each term to a number (Janikow, 1998).

        $$\frac{\sum_k \mathrm{score}_k A_k Z_k}{\sum_k \mathrm{score}_k A_k}$$

        where $A_k$ is a term's area and $Z_k$ its centroid.

        Examples:
            >>> y = Variable("y", {"small": Triangle(8, 10, 12), "large": Triangle(19, 20, 21)})
            >>> print(f"{y.defuzzify([2.1, 1.8]):.1f}")
            13.0
        """
        areas = np.array([term.area for term in self.terms.values()])
        if not (np.isfinite(areas) & (areas > 0)).all():
            raise InputError(f"To give a number, each term of {self.name!r} needs a finite area.")
        return shares(np.asarray(scores) * areas) @ [term.centroid for term in self.terms.values()]

    def __str__(self) -> str:
        """Such as `x: low up to 1, medium at 2, high from 3`, which says where each term is 1."""
        return f"{self.name}: " + ", ".join(f"{w} {_core(t)}" for w, t in self.terms.items())


def _core(term: Trapezoid) -> str:
    if term.b == term.c:
        return f"at {term.b:.5g}"
    start, end = f"from {term.b:.5g}" * (term.b > -inf), f"up to {term.c:.5g}" * (term.c < inf)
    return f"{start} {end}".strip() or "everywhere"
