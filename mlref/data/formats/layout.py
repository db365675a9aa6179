"""Which rows of a spreadsheet are the table: its title and header above, and its totals below.

A row that could be data is data. Where a row could be either, this refuses and names its line.

A row with no class was never going to be learned from, so one sign is enough to skip it as a total
or a footnote. A row with a class is skipped only on all three signs: it is called a total, its
numbers are the sums of their columns, and its class is one that no other row has. On two signs, the
file is refused.
"""

import math
import re
from array import array
from bisect import bisect_left
from collections import Counter
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from itertools import chain, compress, islice
from pathlib import Path
from typing import NamedTuple

from mlref.data.dates import is_date
from mlref.data.header import Header
from mlref.data.labels import loosely
from mlref.data.numbers import decimal_mark, is_number, means_no_number, parse_number
from mlref.data.text import JOINER, Sheet, TextColumn, plain_cell
from mlref.errors import InputError

_MOST_TITLE_ROWS = 30
AS_DATA, OVER_NUMBERS, NEW = (
    "a number or a label",
    "a word above numbers",
    "unlike recurring labels",
)


class Row(NamedTuple):
    """A row's line number, its cells, and the text that they came from."""

    line: int
    cells: list[str]
    text: str


def filled(cells: Sequence[str]) -> list[str]:
    """The cells that are not blank, without their padding."""
    return [word for word in map(str.strip, cells) if word]


def is_prose(words: list[str]) -> bool:
    """Whether the filled cells of a row are a phrase alone, or begin as `Source:` does."""
    is_phrase = len(words) == 1 and " " in words[0] and not is_quantity(words[0])
    return is_phrase or bool(re.match(r"[^\W\d][\w ]*:(\s|$)", words[0]))


def is_quantity(text: str) -> bool:
    """Whether a cell is a number or a date."""
    return is_number(text) or is_date(text)


@dataclass
class Layout:
    """The first rows of a file that are not empty, from which its layout is worked out.

    Attributes:
        path: The file.
        rows: Those rows. `take_header` removes all that stand above the data.
        missing: The cells that the user has said are missing values.
        like: The training set of the model that the rows are for, if there is one.
    """

    path: Path
    rows: list[Row]
    missing: Sequence[str]
    like: Header | None

    def take_header(self, has_header: bool | None, skipped: dict[str, list[int]]) -> Row | None:
        """Remove the title, the header and its units, and give the header."""
        if start := self._title_rows(has_header):
            skipped["above the table"] = [row.line for row in self.rows[:start]]
            del self.rows[:start]
        first, *below = self.rows
        is_header = self.is_header(first.cells, below) if has_header is None else has_header
        if is_header is None:
            raise InputError(
                f"{self.path}, line {first.line} could be column names or a row of data. "
                "Say which, with --header or --no-header (header= in Python)."
            )
        if not is_header:
            return None
        del self.rows[0]
        if len(below) < 2:
            return first
        (line, cells, _), signs = below[0], self._signs(below[0].cells, below[1:])
        words = [word for word in filled(cells) if word != "-" or self.like]
        has_class = cells[-1].strip() not in ("", "-") or any(r.cells[-1] == "-" for r in below[1:])
        if not has_class and signs == [OVER_NUMBERS] * len(words):
            skipped["units below the header"] = [self.rows.pop(0).line]
        elif 1 < len(signs) == len(set(words)) >= len(filled(first.cells)) and AS_DATA not in signs:
            over_numbers = signs.count(OVER_NUMBERS) > 1
            if over_numbers and (", " in first.text) > (", " in below[0].text):
                skipped["above the table"].append(first.line)  # a title with commas in it
                return self.rows.pop(0)
            is_unique = len(below) > 5 and cells not in (row.cells for row in below[1:])
            if has_header is None and (over_numbers or is_unique):
                raise InputError(
                    f"{self.path}, line {line} could be the column names, below a title. If so, "
                    f"delete line {first.line}. If it is data, add --header (header= in Python)."
                )
        return first

    def is_header(self, cells: list[str], below: list[Row]) -> bool | None:
        """Whether a row is unlike the rows of data; `None` if that cannot be told."""
        if self.like:
            names, values = self.like.are_names(cells), self.like.are_values(filled(cells))
            if names or values:
                return None if names and values else names
        signs = self._signs(cells, below)
        as_names, as_data = signs.count(NEW) + 2 * signs.count(OVER_NUMBERS), signs.count(AS_DATA)
        numbers = [word for word in filled(cells) if is_quantity(word)]
        if len(numbers) > 2 and numbers == [*map(str, range(len(numbers)))]:
            # These are the names that pandas gives to columns that were never named.
            if as_names or not cells[0]:
                return True
            if len(numbers) == len(cells):
                return all("." in row.text for row in below) or None
        if self.like and not self.like.named and OVER_NUMBERS not in signs:
            return False if as_data else None
        if not as_data or as_names > 2 * (as_data + len(numbers)):
            return True
        return None if as_names else False

    def _signs(self, cells: list[str], below: list[Row]) -> list[str]:
        """What the cells of a row suggest, each beside the values that stand in its column."""
        others, signs = [row.cells for row in below if row.cells != cells], []
        recurs = len(below) - len(others) > max(1, len(below) / 10)  # more than a header would
        for place, cell in enumerate(map(str.strip, cells)):
            if not self._is_known(cell):
                continue
            column = [row[place].strip() for row in others if place < len(row)]
            values = filter(self._is_known, column)
            top = list(islice(values, 20))
            if cell in column or is_quantity(cell) or (self.like and self.like.are_values([cell])):
                signs.append(AS_DATA)
            elif 2 * sum(map(is_quantity, top)) > len(top):
                signs.append(OVER_NUMBERS)
            elif recurs:
                signs.append(AS_DATA)
            elif loosely(cell) in map(loosely, times := Counter(chain(top, values))):
                signs += [NEW, AS_DATA]
            elif len(times) < times.total():
                signs.append(NEW)
        return signs

    def _is_known(self, cell: str) -> bool:
        return cell not in self.missing and not means_no_number(plain_cell(cell))

    def _title_rows(self, has_header: bool | None) -> int:
        """How many rows at the top cannot be rows of the table, or stand above its header."""
        rows = self.rows
        width = Counter(len(row.cells) for row in reversed(rows)).most_common(1)[0][0]
        fullest = max(len(filled(row.cells)) for row in rows if len(row.cells) == width)
        full = next(at for at, row in enumerate(rows) if len(filled(row.cells)) >= fullest)
        if (  # a block of notes, padded to the table's width, and then an empty row
            has_header is not False
            and 0 < full < _MOST_TITLE_ROWS
            and rows[full].line > rows[full - 1].line + 1
            and OVER_NUMBERS in self._signs(rows[full].cells, rows[full + 1 :])
            and self.is_header(rows[full].cells, rows[full + 1 :])
        ):
            return full
        misfits = 0
        for at, (_, cells, text) in enumerate(rows[:_MOST_TITLE_ROWS]):
            words, below = filled(cells), rows[at + 1 :]
            is_remark = text[:2] in ("# ", "% ") or (len(words) < fullest and is_prose(words))
            if is_remark and len(words) == 1 and self._signs(cells, below) == [OVER_NUMBERS]:
                misfits += misfits == at
                continue
            is_misfit = len(cells) != width and len(words) != fullest and bool(below)
            if is_misfit and (
                is_remark or len(words) == 1 or self.is_header(below[0].cells, below[1:])
            ):
                misfits += misfits == at
            elif 2 * len(words) > fullest and not is_remark:
                return at if has_header is not False and self.is_header(cells, below) else misfits
        return misfits


_TOTALS = {"total", "totals", "grand total", "subtotal", "sum", "average", "mean", "summe"}
_FOOT = 5
"""How many rows at the end of a file are looked at, even if they have a class."""


def means_totals(word: str) -> bool:
    """Whether a cell is a word such as `Total:`."""
    return word.strip().lower().removesuffix(":") in _TOTALS


def skip_margins(
    sheet: Sheet,
    target: TextColumn | None,
    known: Mapping[str, tuple[str, ...]],
    nominal: Sequence[str],
    for_model: bool,
) -> None:
    """Remove the totals and footnotes from a sheet.

    Args:
        sheet: The rows.
        target: The class column, if the rows are to be learned from.
        known: Labels that the columns are known to hold as data.
        nominal: Columns in which the user has said that every word is a category.
        for_model: Whether a model is to classify the rows.
    """
    columns, n = sheet.columns, sheet.columns[0].rows
    classes = [cell.strip() for cell in target.cells] if target else []
    foot = range(max(n - _FOOT, 0) if sheet.is_last else n, n)
    ends = zip(*(c.joined.rsplit(JOINER, _FOOT)[-_FOOT:] for c in columns), strict=True)
    suspects = {row for row, cells in zip(foot, ends, strict=False) if _label(cells) is not None}
    suspects |= {row for row, label in enumerate(classes) if not label}
    suspects |= {row for row in foot[-1:] if target and classes.count(classes[row]) == 1}
    if not suspects:
        return

    cells = [[cell.strip() for cell in column.cells] for column in columns]
    labels = {row: _label([column[row] for column in cells]) for row in sorted(suspects)}
    is_data = [labels.get(row) is None for row in range(n)]
    words = [
        {*compress(values, is_data), *known.get(column.name, ())}
        for column, values in zip(columns, cells, strict=True)
    ]
    skipped = []
    for row, at in labels.items():
        if at is not None and (cells[at][row] in words[at] or columns[at].name in nominal):
            at = None  # rows of data have this word too
        is_total = at is not None and means_totals(cells[at][row])
        adds_up = row in foot and _adds_up(columns, cells, row, is_data)
        if not target:  # every row to classify gets its answer, unless it is surely no row
            if at is None or is_total:
                skip = is_total and adds_up
            elif for_model:  # prose cannot be a value where numbers belong
                values = [word for word in words[at] if word and not means_no_number(word)]
                is_numeric = bool(values) and all(map(is_quantity, values[:100]))
                skip = is_numeric and columns[at].name not in known
            else:
                skip = not any(is_quantity(column[row]) for column in cells)
        elif not classes[row]:
            skip = at is not None or adds_up
        else:
            is_new = classes.count(classes[row]) == 1 and classes[row] not in known.get(
                target.name, ()
            )
            skip = is_total + adds_up + is_new == 3
            if is_total + adds_up + is_new == 2:
                remedy = f"add --nominal {columns[at].name!r}" if at is not None else "move it up"
                raise columns[at or 0].error(
                    row,
                    f"begins a row that could be totals or data. Delete the row if it is "
                    f"totals, and {remedy} if it is data.",
                )
        skipped += [row] * skip
    if skipped:
        _remove(sheet, cells, skipped)


def _label(cells: Sequence[str]) -> int | None:
    """The place of the cell that calls a row a total, or that makes it a line of prose."""
    places = [place for place, cell in enumerate(cells) if cell.strip()]
    if places and len(places) < len(cells) and is_prose(filled(cells)):
        return places[0]
    return next((place for place in places if means_totals(cells[place])), None)


def _adds_up(
    columns: list[TextColumn], cells: list[list[str]], row: int, is_data: list[bool]
) -> bool:
    """Whether each number in a row is the sum of the rows above it, or how many they are."""
    n, sums = sum(is_data[:row]), 0
    for column, values in zip(columns, cells, strict=True):
        mark = decimal_mark(column) or "."
        if (total := parse_number(values[row], mark)) is not None:
            above = [parse_number(cell, mark) or 0 for cell in compress(values[:row], is_data)]
            is_sum = math.isclose(sum(above), total, rel_tol=1e-6)
            if not is_sum and total != n:
                return False
            sums += is_sum and n - above.count(0) > 1
    return sums > 0 and n > 2


def _remove(sheet: Sheet, cells: list[list[str]], rows: list[int]) -> None:
    lines, gone = sheet.columns[0].lines, set(rows)
    sheet.note_skipped([lines[row] for row in rows], "totals or a footnote")
    sheet.skipped = sorted(above - bisect_left(rows, above) for above in [*sheet.skipped, *rows])
    is_kept = [row not in gone for row in range(len(lines))]
    lines = array("q", compress(lines, is_kept))
    for column, values in zip(sheet.columns, cells, strict=True):
        column.joined, column.lines = JOINER.join(compress(values, is_kept)), lines
