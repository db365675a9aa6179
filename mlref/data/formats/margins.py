"""Totals and footnotes: rows of a spreadsheet that have the table's width, but are not data.

A row with no class was never going to be learned from, so one sign is enough to skip it. A row with
a class is skipped only on all three signs: it is called a total, its numbers are the sums of their
columns, and its class is one that no other row has. On two signs, the file is refused.
"""

import math
from array import array
from bisect import bisect_left
from collections.abc import Mapping, Sequence
from itertools import compress

from mlref.data.formats.layout import filled, is_prose, is_quantity
from mlref.data.numbers import decimal_mark, means_no_number, parse_number
from mlref.data.text import JOINER, Sheet, TextColumn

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
