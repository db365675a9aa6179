"""The criteria as a tree uses them. Each gives its figures by name, and the last decides.

As in C4.5, a variable is credited only with the share of the rows whose value is known.
"""

from collections import namedtuple
from collections.abc import Callable
from functools import cache
from typing import Any

from mlref.backend import Array, array_namespace
from mlref.estimates import TOLERANCE
from mlref.fuzzy.criteria import ambiguity, ambiguity_left, as_ratio, extended_gain, fuzzy_gain
from mlref.fuzzy.tables import FuzzySplit

Figures = dict[str, Array]


def by_gain(split: FuzzySplit) -> Figures:
    """The fuzzy gain."""
    return {"gain": split.known_share * fuzzy_gain(split.known, split.table)}


def by_extended_gain(split: FuzzySplit) -> Figures:
    """Wang and Borgelt's gain."""
    return {"extended_gain": split.known_share * extended_gain(split.table)}


def with_ratio(by: Callable[[FuzzySplit], Figures]) -> Callable[[FuzzySplit], Figures]:
    """One of those gains, and its ratio."""

    def figures(split: FuzzySplit) -> Figures:
        ((name, gain),) = by(split).items()
        return {name: gain, "ratio": as_ratio(gain, split.table)}

    return figures


def by_ambiguity(split: FuzzySplit) -> Figures:
    """Yuan and Shaw's: the ambiguity left, and how far below the node's own that is."""
    left = ambiguity_left(split.table, split.sizes)
    return {"ambiguity": left, "reduction": split.known_share * (ambiguity(split.known) - left)}


def by_dependency(split: FuzzySplit) -> Figures:
    """Jensen and Shen's, with the gain to settle ties."""
    return {**by_gain(split), "dependency": split.figures["dependency"]}


CRITERIA = {
    "gain": by_gain,
    "gain_ratio": with_ratio(by_gain),
    "extended_gain": by_extended_gain,
    "extended_ratio": with_ratio(by_extended_gain),
    "ambiguity": by_ambiguity,
    "rough": by_dependency,
}


def loses_tie(first: Array, second: Array, out: Array) -> Array:
    """Which variables tie for the highest `first` score, but are beaten on the `second`."""
    xp = array_namespace(first)
    first = xp.where(out, -xp.inf, first)
    tied = first >= first.max(axis=-1, keepdims=True) - TOLERANCE
    return tied & (second < xp.where(tied, second, -xp.inf).max(axis=-1, keepdims=True))


def score_of(**figures: Array) -> Any:
    """Some figures as the named tuple that the search expects."""
    return _score_type(tuple(figures))(**figures)


@cache
def _score_type(fields: tuple[str, ...]) -> Any:
    return namedtuple("Score", fields)
