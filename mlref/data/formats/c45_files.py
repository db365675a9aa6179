"""C4.5's own files: `x.names` declares the attributes, and `x.data` and `x.test` hold rows.

A bar starts a comment, a period may close an entry, and a backslash makes the next character plain.
"""

import re
from collections.abc import Iterator
from pathlib import Path

from mlref.data.table import Attribute
from mlref.data.text import RowLimit, Sheet, grids, plain_cell
from mlref.errors import InputError
from mlref.files import open_text


def names_file(path: Path) -> Path:
    """The `.names` file that belongs to a `.data` or `.test` file."""
    return path.with_suffix(".NAMES" if path.suffix.isupper() else ".names")


def read_c45(
    path: Path, lines: Iterator[str], encoding: str | None, limit: RowLimit | None
) -> Iterator[Sheet]:
    """Read rows by the declarations in the `.names` file beside them."""
    sheet = Sheet([])
    with open_text(names_file(path), encoding) as file:
        ignored = _declare(sheet, names_file(path), file)
    sheet.notes += [f"Skipped {name!r}, which is declared 'ignore'." for name in ignored]

    width = len(sheet.declared)
    for grid in grids(path, _rows(path, lines, width), width, limit):
        columns = grid.columns(list(sheet.declared), _clean)
        yield sheet.holding([column for column in columns if column.name not in ignored])


def _rows(path: Path, lines: Iterator[str], width: int) -> Iterator[tuple[int, list[str]]]:
    for number, line in enumerate(lines, start=1):
        if (text := _entry_text(line)).strip(", "):
            cells = _split(text, ",")
            if len(cells) != width:
                raise InputError(
                    f"{path}, line {number}: the row has {len(cells)} values, but "
                    f"{names_file(path).name} declares {width}, with the class. "
                    "Put commas between them, ? for a missing one, and \\, for a comma inside one."
                )
            yield number, cells


def _split(text: str, separator: str) -> list[str]:
    return re.split(rf"(?<!\\)[{separator}]", text) if "\\" in text else text.split(separator)


def _entry_text(line: str) -> str:
    """A line without its comment and its closing period."""
    text = _split(line, "|")[0].strip()
    return text if text.endswith("\\.") else text.removesuffix(".")


def _clean(cell: str) -> str | None:
    text = plain_cell(cell)
    return text and re.sub(r"\\(.)", r"\1", " ".join(text.split()))


def _declare(sheet: Sheet, path: Path, lines: Iterator[str]) -> list[str]:
    """Fill in the sheet's declarations, and return the names of the attributes to ignore."""
    entries: list[tuple[int, str, list[str]]] = [(1, "", [])]  # the classes come first, unnamed
    for number, line in enumerate(lines, start=1):
        for entry in re.split(r"(?<!\\)\.\s+(?=[^.,:]+:)", _entry_text(line)):
            name, *values = _split(entry, ":")
            if values:
                entries.append((number, _clean(name) or "", []))
            listed = ":".join(values) if values else name  # a list may run on from the line above
            entries[-1][2].extend(filter(None, map(_clean, _split(listed, ","))))
    (_, _, classes), *attributes = entries

    ignored = []
    for number, name, values in attributes:
        if not name or name in sheet.declared or not values or len(set(values)) < len(values):
            raise _not_names(path, number)
        kind = values[0].lower() if len(values) == 1 else ""
        any_text = re.fullmatch(r"ignore|label|discrete \d+", kind)
        labels = None if kind == "continuous" else () if any_text else tuple(values)
        sheet.declared[name] = Attribute(name, labels)
        ignored += [name] * (kind in ("ignore", "label"))
    if not classes or not attributes or len(set(classes)) < len(classes):
        raise _not_names(path, 1)

    if len(classes) == 1 and classes[0] in sheet.declared:  # C5.0 names the class attribute
        sheet.target = classes[0]
    else:
        sheet.target = "class"
        while sheet.target in sheet.declared:
            sheet.target += "_"
        sheet.declared[sheet.target] = Attribute(sheet.target, tuple(classes))
    return ignored


def _not_names(path: Path, line: int) -> InputError:
    return InputError(
        f"{path}, line {line}: expected the classes, then entries such as 'age: continuous.' and "
        "'sex: m, f.', with no name or value twice. If this file only describes the data in "
        "prose, give the data file the ending .csv."
    )
