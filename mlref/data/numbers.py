"""Numbers as people write them: `1234.5`, `1.234,5`, `1 234`, `12%`, `$1,200`, `(40)`."""

import re
from collections.abc import Iterator

import numpy as np

from mlref.backend import Array
from mlref.data.text import JOINER, TextColumn
from mlref.kernels.decimals import floats

NA_WORDS = {"na", "n/a", "n.a.", "#n/a", "<na>", "nan", "null", "missing"}
"""Words for a missing value. Among labels they are one only if the file shows that it means so."""

_NOT_A_NUMBER = {*NA_WORDS, "none", *"-–—."}
_USUALLY_MISSING = dict.fromkeys(["", "?", " ?", "NA"], "nan")
_BRACKETED = re.compile(r"^([$€£¥]?)\s*\((.*)\)$")  # how accounts write a negative number
_MARK = re.compile("[.,]")
_DRESSING = re.compile(r"^[$€£¥]\s*|(?<=^[-+])[$€£¥]\s*|\s*[$€£¥%]$")


def _pattern(mark: str, grouping: str) -> re.Pattern[str]:
    grouped = rf"[1-9]\d{{0,2}}(?:[{grouping} '’\u00a0\u2009\u202f]\d{{3}})+"
    digits = rf"(?:{grouped}|\d+)(?:[{mark}]\d*)?|[{mark}]\d+"
    return re.compile(rf"[-+]?(?:{digits})(?:[eE][-+]?\d+)?")


_PATTERNS = {".": _pattern(".", ","), ",": _pattern(",", ".")}


def parse_number(text: str, mark: str = ".") -> float | None:
    """The number that `text` spells with this decimal mark, if it is one.

    Examples:
        >>> parse_number("1.234,5 €", ","), parse_number("12%"), parse_number("1,5")
        (1234.5, 0.12, None)
    """
    if text.endswith(")"):
        text = _BRACKETED.sub(r"-\1\2", text)
    bare = _DRESSING.sub("", text.replace("−", "-"))
    if not _PATTERNS[mark].fullmatch(bare):
        return None
    number = float(re.sub(rf"[^-+\deE{mark}]", "", bare).replace(mark, "."))
    return float(f"{number / 100:.15g}") if text.endswith("%") else number


def is_number(text: str) -> bool:
    """Whether `text` is a number with either decimal mark."""
    is_plain = bool(_PATTERNS["."].fullmatch(text))  # the usual case, kept quick
    return is_plain or any(parse_number(text, mark) is not None for mark in ".,")


def means_no_number(cell: str | None) -> bool:
    """Whether a cell is a missing value where a number or a date belongs, as `n/a` and `-` are."""
    return cell is None or cell.lower() in _NOT_A_NUMBER


def decimal_mark(column: TextColumn) -> str | None:
    """The decimal mark that a column's cells prove, as `1,5` does and `1,500` does not."""
    if "," not in column.joined and "." not in column.joined:
        return None
    votes = {".": 0, ",": 0}
    for cell in marked_cells(column):
        marks = [mark for mark in votes if parse_number(cell, mark) is not None]
        if len(marks) == 1:
            votes[marks[0]] += 1
            if votes[marks[0]] == 5:
                break
    return max(votes, key=votes.__getitem__) if any(votes.values()) else None


def marked_cells(column: TextColumn) -> Iterator[str]:
    """The first thousand cells that hold a point or a comma."""
    text, end = column.joined, 0
    for _ in range(1000):
        if not (mark := _MARK.search(text, end)):
            return
        end = text.find(JOINER, mark.start())
        end = len(text) if end < 0 else end
        yield column.clean(text[text.rfind(JOINER, 0, mark.start()) + 1 : end]) or ""


def plain_numbers(column: TextColumn, mark: str) -> Array | None:
    """The column as floats, if it holds only plain numbers and missing values. This is quick."""
    text = column.joined
    if "_" in text or (mark == "," and "." in text):  # Python reads 1_000, but a label 18_24 is not
        return None
    try:
        numbers = floats(text.replace(mark, "."), JOINER, _USUALLY_MISSING)
    except ValueError:
        return None
    return None if np.isinf(numbers).any() or np.isnan(numbers).all() else numbers
