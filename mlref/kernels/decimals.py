"""Reading a long column of decimal numbers, one character of every cell at a time.

Up to 15 digits make a whole number that a float holds exactly, and so does each power of ten up to
the 15th. Dividing the one by the other rounds once, so it gives just what `float` would (Clinger,
1990). Every other cell is left to `float`.
"""

from collections.abc import Iterable, Mapping
from itertools import compress

import numpy as np

from mlref.backend import Array

_MOST_DIGITS = 15
_POWERS = np.array([10**n for n in range(_MOST_DIGITS + 2)], dtype=float)
_SHORT = 5000
"""In fewer characters than this, the calls to numpy cost more than they save."""


def floats(text: str, separator: str, aliases: Mapping[str, str]) -> Array:
    """The `float` of each cell of some text, or of its alias if it is one of those words.

    Raises:
        ValueError: If a cell is not a number.

    Examples:
        >>> floats("1.5;-2;?;1e3", ";", {"?": "nan"}).tolist()
        [1.5, -2.0, nan, 1000.0]
    """

    def one_by_one(cells: Iterable[str]) -> Array:
        cells = list(cells)
        return np.fromiter(map(float, map(aliases.get, cells, cells)), float, len(cells))

    if len(text) < _SHORT:
        return one_by_one(text.split(separator))
    one_by_one(text[:100].split(separator)[:-1])  # a column of words fails here, at once

    characters = np.frombuffer((text + separator).encode(), np.uint8)
    ends = np.flatnonzero(characters == ord(separator))
    starts = np.concatenate([[0], ends[:-1] + 1])
    starts += characters.take(starts) == ord(" ")
    is_negative = characters.take(starts) == ord("-")
    starts += is_negative
    is_short = ends - starts <= _MOST_DIGITS + 1

    numbers = np.full(len(ends), np.nan)
    numbers[is_short] = _unsigned(characters, starts[is_short], ends[is_short])
    numbers *= 1 - 2 * is_negative
    if (is_other := np.isnan(numbers)).any():
        numbers[is_other] = one_by_one(compress(text.split(separator), is_other.tolist()))
    return numbers


def _unsigned(characters: Array, starts: Array, ends: Array) -> Array:
    """The value of each run of digits with at most one point. Any other run gives NaN."""
    whole, lengths = np.zeros(len(starts)), ends - starts
    digits, points, decimals = np.zeros((3, len(starts)), np.uint8)
    for place in range(lengths.max(initial=0)):
        character = characters.take(np.minimum(starts + place, ends))
        digit = character - np.uint8(ord("0"))  # what lies below 0 wraps round
        is_digit = digit < 10
        whole *= 1 + np.uint8(9) * is_digit
        whole += digit * is_digit
        digits += is_digit
        decimals += is_digit & (points > 0)
        points += character == ord(".")
    is_plain = (digits + points == lengths) & (points < 2) & (digits > 0) & (digits <= _MOST_DIGITS)
    return np.where(is_plain, whole / _POWERS.take(decimals), np.nan)
