"""The sparse files of libsvm and SVMlight: a class, then `index:value` for each value but 0."""

import re
from array import array
from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import TextIO

from mlref.data.header import Header
from mlref.data.table import Attribute, check_size
from mlref.data.text import RowLimit, Sheet, grids
from mlref.errors import InputError

ENDINGS = (".libsvm", ".svm", ".svmlight")
MAX_INDEX = 100_000

START = re.compile(
    r"(?:\s*\n|#.*\n)*+"
    r"(?:[-+.,\d]*+(?:[ \t]++(?:qid|\d++):[-+.\deE]++)*+[ \t]*+(?:#.*)?\n){0,9}?"
    r"[-+.,\d]++(?:[ \t]++(?:qid|\d++):[-+.\deE]++){2,}+[ \t]*+(?:#.*)?\n"
)
"""How such a file begins: one of its first ten rows has two values or more."""

_ROW = re.compile(r"\s*+([^\s:,]++(?!:))?\s*+(?:qid:\d++\s*+)?((?:\d{1,18}+:[^\s:]++\s*+)*+)")


def read_libsvm(
    path: Path, file: TextIO, limit: RowLimit | None, like: Header | None
) -> Iterator[Sheet]:
    """Go through the rows once to find the highest index, and again for their cells."""
    indices, n_rows = {1}, 0
    held = None if limit else list(_rows(path, file))  # chunks must not keep the file in memory
    for line, _, found, _ in held or _rows(path, file):
        indices.update(found)
        n_rows += 1
        if max(found, default=0) > MAX_INDEX:
            raise InputError(
                f"{path}, line {line} has the index {max(found):,}, but mlref's tables are dense, "
                f"and the limit is {MAX_INDEX:,}. Choose fewer attributes first."
            )
    if like:  # new rows may happen to have only zeros in the model's last columns
        indices.update(int(name[1:]) for name in like.names if re.fullmatch(r"x\d{1,5}", name))
    first, last = min(indices), max(indices)
    check_size(1 if limit else n_rows, last - first + 2)

    def dense() -> Iterator[tuple[int, list[str]]]:
        for line, label, found, values in held or _rows(path, file):
            cells = ["0"] * (last + 1)
            for index, value in zip(found, values.split(), strict=True):
                cells[index] = value
            yield line, [*cells[first:], label]

    declared = {f"x{index}": Attribute(f"x{index}") for index in range(first, last + 1)}
    target = like.target if like else "class"
    sheet = Sheet([], declared | {target: Attribute(target, ())}, target=target)
    for grid in grids(path, dense(), len(sheet.declared), limit):
        yield sheet.holding(grid.columns(list(sheet.declared)))


def _rows(path: Path, file: TextIO) -> Iterator[tuple[int, str, Sequence[int], str]]:
    """Each row's line, class, indices and values. A class is a number, so `+1` is `1`."""
    file.seek(0)
    for number, line in enumerate(file, start=1):
        if not (text := line.partition("#")[0].strip()):
            continue
        row = _ROW.fullmatch(text)
        words = row[2].replace(":", " ").split() if row else []
        indices = list(map(int, words[::2]))
        if not row or len(set(indices)) < len(indices):
            raise InputError(
                f"{path}, line {number}: a row in libsvm's format is one class and then "
                "index:value pairs, each index once, as in '1 3:0.5 7:1'."
            )
        yield number, (row[1] or "").removeprefix("+"), array("q", indices), " ".join(words[1::2])
