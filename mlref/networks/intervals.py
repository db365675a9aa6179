"""Variables that were numbers, and whose states are intervals: `<= 25`, `(25, 36]` and `> 36`.

The states say where the cuts are. So the cuts go wherever the network does, in any file format.
"""

from collections.abc import Sequence
from itertools import pairwise

import numpy as np

from mlref.backend import Array
from mlref.data.dates import parse_date
from mlref.data.numbers import parse_number
from mlref.data.table import value_text
from mlref.preprocessing import Intervals

UNCUT = ("any",)


def _states(cuts: Sequence[str]) -> tuple[str, ...]:
    return (f"<= {cuts[0]}", *(f"({a}, {b}]" for a, b in pairwise(cuts)), f"> {cuts[-1]}")


def exact_states(intervals: Intervals) -> dict[str, tuple[str, ...]]:
    """The states of each column that is cut. A discretiser's own labels round the cuts."""
    states = {}
    for j, cuts in intervals.cuts.items():
        texts = [value_text(intervals.before[j], cut) for cut in cuts.tolist()]
        if len(set(texts)) == len(texts) > 0:
            states[intervals.before[j].name] = _states(texts)
    return states


def quantity(text: str) -> float | None:
    """The number, or else the date, that some text spells."""
    number = parse_number(text.strip())
    return parse_date(text.strip()) if number is None else number


def cuts_of(states: Sequence[str]) -> Array | None:
    """The cuts between some states, if they are intervals.

    Examples:
        >>> cuts_of(["<= 25", "(25, 36.5]", "> 36.5"]), cuts_of(["<= 25", "old"])
        (array([25. , 36.5]), None)
    """
    if tuple(states) == UNCUT:
        return np.empty(0)
    texts = [
        state.removeprefix("<= ").rpartition(", ")[2].removesuffix("]") for state in states[:-1]
    ]
    if not texts or tuple(states) != _states(texts):
        return None
    cuts = np.array([quantity(text) for text in texts], dtype=float)
    return cuts if np.all(np.diff(cuts, prepend=-np.inf) > 0) else None
