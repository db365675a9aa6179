"""Columns that name the rows instead of describing them.

An identifier tells the training rows apart perfectly, so learners prefer it, and it says nothing
about any new row.
"""

import re
from collections.abc import Sequence

import numpy as np

from mlref.backend import Array
from mlref.data.table import Attribute, Table
from mlref.errors import listing

HANDFUL = 5
"""In so few rows, any column may happen to have a different value in each."""

LONG_COUNT = 20
"""A first column that counts this many rows is an identifier, whatever its heading."""

_THINGS = (
    "case|client|customer|employee|item|order|passenger|patient|record|row|sample|student|user"
)
_HEADING = re.compile(
    rf"(.* )?(id|no|nr|number|key|uuid|#)|id .*|index|idx|row|obs|unnamed 0|({_THINGS})(id|no)"
)


class IdentifierWarning(UserWarning):
    """A model is about to learn from a column that looks like an identifier."""


def is_headed_like_one(name: str) -> bool:
    """Whether a heading is one that identifiers have.

    Examples:
        >>> [is_headed_like_one(name) for name in ("PassengerId", "No.", "paid", "no of rooms")]
        [True, True, False, False]
    """
    words = re.findall(r"[^\W_]+|#", re.sub(r"(?<=[a-z])(?=[A-Z])", " ", name).lower())
    return bool(_HEADING.fullmatch(" ".join(words)))


def is_count(cells: Array) -> bool:
    """Whether more than a handful of numbers go up, or down, in steps of 1."""
    if len(cells) <= HANDFUL or not abs(cells[0]) < 1e15 or cells[0] % 1:
        return False
    step = cells[1] - cells[0]
    return bool(abs(step) == 1 and (cells == cells[0] + step * np.arange(len(cells))).all())


def is_identifier(attribute: Attribute, cells: Array, is_first: bool) -> bool:
    """Whether each row has a value of its own that is text, is headed `id`, or is a long count."""
    if attribute.labels is not None:
        may_be = 10 * len(attribute.labels) >= 9 * len(cells)
    elif is_first and len(cells) >= LONG_COUNT and is_count(cells):
        return True
    else:
        may_be = not attribute.is_date and is_headed_like_one(attribute.name)
    if not may_be or len(known := cells[~np.isnan(cells)]) <= max(HANDFUL, 0.9 * len(cells) - 1):
        return False
    return len(np.unique(known)) == len(known) and not (known % 1).any()


def identifiers_in(table: Table) -> list[str]:
    """The columns that look like identifiers, and that the user has not asked to keep."""
    kept = table.reading.options.keep
    return [
        attribute.name
        for place, attribute in enumerate(table.attributes)
        if is_identifier(attribute, table.cells[:, place], is_first=place == 0)
        and attribute.name not in kept
    ]


def warning_about(names: Sequence[str]) -> str:
    """What to tell someone who learns from such columns."""
    return (
        f"Each row has a value of its own in {listing(names)}. A model that learns from an "
        "identifier seems better than it is. If this is one, leave it out (--ignore, or ignore=)."
    )
