"""Orange's files: rows of names, types and roles, or one row of names such as `cD#play`."""

import re
from collections.abc import Iterator
from itertools import islice, zip_longest
from pathlib import Path

import numpy as np

from mlref.data.formats.delimited import SEPARATORS, split_rows, whole_row
from mlref.data.formats.layout import filled
from mlref.data.numbers import plain_numbers
from mlref.data.options import Reading
from mlref.data.table import Attribute
from mlref.data.text import RowLimit, Sheet, grids
from mlref.errors import InputError

_TYPE = re.compile("[cdst]|continuous|discrete|string|text|time")
_ROLES = re.compile(r"(?:(?:class|meta|ignore|weight|[cmiw]|\S+=(?:\\ |\S)*+)(?: +|$))*+")
_ROLE_WORDS = {"class", "meta", "ignore", "weight"}
_PREFIXED = re.compile("(?=[^#])([cmiw]?)([CDST]?)#(.+)")
_MISSING = {"", "?", "~", ".", "NA", "nan"}
_TOP = 10
"""How many lines are searched for the header."""


def header_places(head: list[str]) -> list[int]:
    """Which of a file's first lines are a header of either kind. In any other file, none are."""
    separator = _separator(head)
    rows = [[cell.strip().strip('"') for cell in line.split(separator)] for line in head[:_TOP]]
    widths = [len(filled(row)) for row in rows]
    title = next((n for n, width in enumerate(widths) if 2 * width >= max(widths)), 0)
    return _header(rows) or [title + place for place in _header(rows[title:])]


def _header(rows: list[list[str]]) -> list[int]:
    """The places of a header that begins with the first of some rows."""
    names, types, roles = [*rows, [], [], []][:3]
    if any(re.match(r"([cmiw][CDST]|[cD])#[^\W\d]", name) for name in names):
        return [0]
    # An empty line may be the row of roles, so only a role in full shows that it is a gap.
    for places in ([n for n, row in enumerate(rows) if filled(row)][:3], [0, 1, 2][: len(rows)]):
        below = [rows[place] for place in places[1:]]
        has_words = len(below) == 2 and _ROLE_WORDS & {*" ".join(below[1]).split()}
        if has_words and _are_types_and_roles(*below):
            return places
    could_be_data = len(filled(roles)) == len(names)
    has_types = all(types) and any(map(_TYPE.fullmatch, types))
    is_header = roles and has_types and _are_types_and_roles(types, roles) and not could_be_data
    return [0, 1, 2] if is_header else []


def _are_types_and_roles(types: list[str], roles: list[str]) -> bool:
    are_types = all(_TYPE.fullmatch(cell) or " " in cell for cell in filled(types))
    return are_types and all(map(_ROLES.fullmatch, roles))


def read_orange(
    path: Path, head: list[str], lines: Iterator[str], reading: Reading, limit: RowLimit | None
) -> Iterator[Sheet]:
    """Read the header and the rows. `head` has the first few of the `lines`."""
    places, sheet = header_places(head), Sheet([])
    if title := [n + 1 for n in range(places[0]) if head[n].strip()]:
        sheet.note_skipped(title, "above the table")
    reading.separator = _separator(head)
    rows = split_rows(path, lines, reading.separator)
    top = [row[1] for row in islice(rows, places[-1] + 1) if row[0] - 1 in places]
    names = [name.strip() for name in top[0]] if top else []
    if any(found := [_PREFIXED.fullmatch(name) for name in names]):
        header = [m.groups() if m else ("", "", n) for m, n in zip(found, names, strict=True)]
        header = [(name, kind.lower(), role) for role, kind, name in header]
    else:
        header = list(zip_longest(names, *top[1:], fillvalue=""))

    names, weight = [], None
    for place, (name, kind, flags) in enumerate(header):
        kind = kind.strip() or ("" if name else "s")  # a margin has neither a name nor a type
        name = name or f"column {place + 1}"
        roles = {word[0] for word in flags.split() if re.fullmatch(r"\w+", word)}
        is_left_out = roles & {*"miw"} or kind in ("s", "string", "text")
        if "w" in roles:
            weight = place
        elif is_left_out or ("c" in roles and sheet.target):
            is_left_out = True
            sheet.notes.append(f"Skipped {name!r}, which the file says is not an attribute.")
        elif "c" in roles:
            sheet.target = name
        names.append("" if is_left_out else name)
        if kind and not is_left_out:
            sheet.declared[name] = _attribute(name, kind)

    width = len(names)
    data = (whole_row(path, row, width, width)[:2] for row in rows if any(map(str.strip, row[1])))
    for grid in grids(path, data, width, limit):
        columns = grid.columns(names, _clean)
        chunk = sheet.holding([column for column in columns if column.name])
        if weight is not None and grid.lines:
            chunk.weights = plain_numbers(columns[weight], ".")
            if chunk.weights is None or not np.all(chunk.weights >= 0):
                raise InputError(
                    f"{path}: each weight in {header[weight][0]!r} must be a number that is not "
                    "negative."
                )
        yield chunk


def _separator(head: list[str]) -> str:
    return max(SEPARATORS, key=lambda each: sum(each in line for line in head[:_TOP]))


def _attribute(name: str, kind: str) -> Attribute:
    """What a type declares. One that is not a type's name is a list of values."""
    if _TYPE.fullmatch(kind):
        return Attribute(name, () if kind[0] == "d" else None, is_date=kind[0] == "t")
    labels = (label.replace("\\ ", " ") for label in re.split(r"(?<!\\) +", kind))
    return Attribute(name, tuple(dict.fromkeys(labels)))


def _clean(cell: str) -> str | None:
    return None if cell.strip() in _MISSING else cell.strip()
