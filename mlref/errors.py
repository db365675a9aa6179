"""The one exception that mlref raises for a mistake in what it was given."""

import difflib
import operator
from collections.abc import Iterable
from numbers import Integral, Real
from typing import Any


class InputError(ValueError):
    """Data, a file or a parameter that cannot be used. The message says where, and what to do."""


def listing(names: Iterable[object], most: int = 8) -> str:
    """Quote some names for a message.

    Examples:
        >>> listing("abc", most=2)
        "'a', 'b' and 1 more"
    """
    quoted = [repr(str(name)) for name in names]
    rest = f" and {len(quoted) - most:,} more" if len(quoted) > most else ""
    return ", ".join(quoted[:most]) + rest


def no_such(kind: str, name: object, choices: Iterable[str]) -> InputError:
    """The error for a name that is not among the choices, with the nearest one suggested."""
    choices = list(choices)
    near = difflib.get_close_matches(str(name), choices, n=1)
    hint = f"Did you mean {near[0]!r}?" if near else f"Choose from {listing(choices, 12)}."
    return InputError(f"There is no {kind} {name!r}. {hint}")


def require(
    name: str,
    value: object,
    *,
    above: float | None = None,
    at_least: float | None = None,
    at_most: float | None = None,
    whole: bool = False,
) -> None:
    """Check that a parameter is a number within its bounds.

    Examples:
        >>> require("min_leaf", 0, above=0)
        Traceback (most recent call last):
        mlref.errors.InputError: min_leaf must be a number above 0, not 0.
    """
    bounds: list[Any] = [
        ("above", above, operator.gt),
        ("at least", at_least, operator.ge),
        ("at most", at_most, operator.le),
    ]
    bounds = [bound for bound in bounds if bound[1] is not None]
    is_number = isinstance(value, Integral if whole else Real) and not isinstance(value, bool)
    if not is_number or not all(holds(value, limit) for _, limit, holds in bounds):
        wanted = " and ".join(f"{words} {limit:g}" for words, limit, _ in bounds)
        kind = "a whole number" if whole else "a number"
        raise InputError(f"{name} must be {kind}{' ' * bool(wanted)}{wanted}, not {value!r}.")
