"""Orange's files: rows of names, types and roles, or one row of names such as `cD#play`."""

import re
from collections.abc import Iterator
from itertools import islice, zip_longest
from pathlib import Path

import numpy as np

from mlref.data.formats.delimited import SEPARATORS, split_rows, whole_row
from mlref.data.formats.layout import filled
from mlref.data.numbers import plain_numbers
from mlref.data.table import Attribute
from mlref.data.text import RowLimit, Sheet, grids
from mlref.errors import InputError

_TYPE = re.compile("[cdst]|continuous|discrete|string|text|time")
_ROLES = re.compile(r"(?:(?:class|meta|ignore|weight|[cmiw]|\S+=(?:\\ |\S)*+)(?: +|$))*+")
_PREFIXED = re.compile("(?=[^#])([cmiw]?)([CDST]?)#(.+)")
_MISSING = {"", "?", "~", ".", "NA", "nan"}


def is_orange(head: list[str]) -> bool:
    """Whether a file's first lines are a header of either kind."""
    lines = [*head[:3], "", "", ""][:3]
    rows = (line.split(_separator(head)) for line in lines)
    names, types, roles = ([cell.strip().strip('"') for cell in row] for row in rows)
    if any(re.match(r"([cmiw][CDST]|[cD])#[^\W\d]", name) for name in names):
        return True
    if not lines[2] or not all(map(_ROLES.fullmatch, roles)):
        return False
    has_types = all(_TYPE.fullmatch(cell) or " " in cell for cell in filled(types))
    if {"class", "meta"} & {*" ".join(roles).split()}:
        return has_types
    could_be_data = len(filled(roles)) == len(names)
    return has_types and all(types) and any(map(_TYPE.fullmatch, types)) and not could_be_data


def read_orange(
    path: Path, head: list[str], lines: Iterator[str], limit: RowLimit | None
) -> Iterator[Sheet]:
    """Read the header and the rows. `head` has the first few of the `lines`."""
    rows = split_rows(path, lines, _separator(head))
    names = [name.strip() for name in next(rows)[1]]
    if any(found := [_PREFIXED.fullmatch(name) for name in names]):
        header = [m.groups() if m else ("", "", n) for m, n in zip(found, names, strict=True)]
        header = [(name, kind.lower(), role) for role, kind, name in header]
    else:
        header = list(zip_longest(names, *(row[1] for row in islice(rows, 2)), fillvalue=""))

    sheet, names, weight = Sheet([]), [], None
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
    return next((each for each in SEPARATORS if each in "".join(head[:1])), "\t")


def _attribute(name: str, kind: str) -> Attribute:
    """What a type declares. One that is not a type's name is a list of values."""
    if _TYPE.fullmatch(kind):
        return Attribute(name, () if kind[0] == "d" else None, is_date=kind[0] == "t")
    labels = (label.replace("\\ ", " ") for label in re.split(r"(?<!\\) +", kind))
    return Attribute(name, tuple(dict.fromkeys(labels)))


def _clean(cell: str) -> str | None:
    return None if cell.strip() in _MISSING else cell.strip()
