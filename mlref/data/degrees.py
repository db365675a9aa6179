"""Memberships as input: columns called `Variable:Term`, and a class that is fuzzy."""

from collections.abc import Sequence
from typing import Any

import numpy as np

from mlref.backend import Array
from mlref.data.frames import as_table
from mlref.data.table import Attribute, Labels
from mlref.errors import InputError


def term_columns(names: Sequence[str]) -> dict[str, dict[str, int]]:
    """For each variable that has two or more columns, the place of each term's column.

    Examples:
        >>> term_columns(["Wind:Windy", "Wind:Calm", "age", "ratio:2"])
        {'Wind': {'Windy': 0, 'Calm': 1}}
    """
    groups: dict[str, dict[str, int]] = {}
    for place, name in enumerate(names):
        variable, _, term = (part.strip() for part in name.rpartition(":"))
        if variable and term:
            groups.setdefault(variable, {})[term] = place
    return {variable: terms for variable, terms in groups.items() if len(terms) > 1}


def first_outside(degrees: Array) -> int | None:
    """The first row that holds a number below 0 or above 1, if there is one."""
    outside = ((degrees < 0) | (degrees > 1)).nonzero()[0]
    return int(outside[0]) if len(outside) else None


def check_degrees(degrees: Array, whose: str, remedy: str = "") -> None:
    """Refuse numbers that cannot be memberships."""
    if (row := first_outside(degrees)) is not None:
        raise InputError(
            f"Memberships must be from 0 to 1, but row {row + 1:,} of {whose} has "
            f"{', '.join(f'{degree:g}' for degree in degrees[row][:12])}.{remedy}"
        )


def fuzzy_class(memberships: Any) -> Labels:
    """A class column from each row's membership in each class.

    It reads as each row's strongest class, which is all that crisp learners and accuracy use. Fuzzy
    trees learn from the memberships. A row with a missing value, or with none above 0, has no
    class.

    Args:
        memberships: A table, frame, dict or array with a column for each class.

    Examples:
        >>> y = fuzzy_class({"swim": [0.8, 0.1], "walk": [0.3, 0.6]})
        >>> y.tolist(), y.degrees[0].tolist()
        (['swim', 'walk'], [0.8, 0.3])
    """
    table = as_table(memberships)
    if any(attribute.kind != "numeric" for attribute in table.attributes):
        raise InputError("The memberships of a fuzzy class must be numbers, from 0 to 1.")
    check_degrees(table.cells, "the class")
    name, classes = "class", table.names if table.named else [*map(str, range(table.shape[1]))]
    for variable, terms in term_columns(table.names).items():
        if len(terms) == table.shape[1]:
            name, classes = variable, list(terms)
    known = table.cells.sum(axis=1) > 0  # a missing value makes the sum NaN
    degrees = np.where(known[:, None], table.cells, 0)
    y = Labels.of(Attribute(name, tuple(classes)), np.where(known, degrees.argmax(axis=1), np.nan))
    y.degrees = degrees
    return y
