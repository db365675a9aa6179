"""Reading a CSV file with a row for each person: a roster, typed answers or a gradebook."""

import csv
import io
from collections.abc import Callable
from pathlib import Path
from typing import cast

from mlref.errors import InputError
from mlref.files import open_text

MOST_CHARACTERS = 50_000_000

Rows = dict[int, list[str]]
"""Each row's cells, by its line number."""


def read_cells(
    path: Path, encoding: str | None, separator_of: Callable[[list[str]], str]
) -> tuple[Rows, str]:
    """The rows that hold anything, exactly as typed, and the separator that their lines show."""
    with open_text(path, encoding) as file:
        cast(io.TextIOWrapper, file).reconfigure(newline="")  # a comment keeps its line endings
        lines = file.readlines(MOST_CHARACTERS)
        if file.read(1) or any("\0" in line for line in lines):
            raise InputError(f"{path} is too large, or is not text. Save it as CSV.")
    separator = separator_of(lines)
    reader = csv.reader(lines, delimiter=separator, strict=True)
    try:
        rows = [(reader.line_num, row) for row in reader if any(map(str.strip, row))]
    except csv.Error:
        raise InputError(f"{path}, line {reader.line_num}: check its quotation marks.") from None
    return dict(rows), separator
