"""Excel and OpenDocument workbooks.

A sheet is laid out as a CSV file is, with titles, margins and totals, so its rows go to that
reader. Each typed cell is first spelled in a way that can be read back as one thing only.
"""

import re
from collections.abc import Iterator
from datetime import timedelta
from pathlib import Path
from typing import Any

from mlref.data.formats.delimited import find_table
from mlref.data.header import Header
from mlref.data.labels import match_labels
from mlref.data.options import Reading
from mlref.data.text import JOINER, RowLimit, Sheet
from mlref.errors import InputError, listing, no_such

ENDINGS = (".xlsx", ".xlsm", ".xlsb", ".xls", ".ods")
_CODE = re.compile(rf"{JOINER}0\d+{JOINER}")


def read_workbook(
    path: Path, reading: Reading, limit: RowLimit | None, like: Header | None
) -> Iterator[Sheet]:
    """Find the table in one sheet of a workbook."""
    from python_calamine import CalamineError, CellError

    try:
        chosen = _choose(path, reading)
    except CalamineError as error:
        raise InputError(
            f"{path} cannot be read as a workbook ({error}). Open it in a spreadsheet program, "
            "and save the table alone as .xlsx, with no password."
        ) from None
    mark = reading.options.decimal or "."
    doubtful: set[str] = set()  # numbers such as 1.234, whose mark could be taken for grouping
    errors: dict[str, None] = {}

    def text(cell: Any) -> str:
        if isinstance(cell, float):  # a spreadsheet shows 15 digits, and keeps 17
            number = f"{cell:.0f}" if cell.is_integer() else f"{cell:.15g}".replace(".", mark)
            if number[-4:-3] == mark:
                doubtful.add(number)
            return number
        if isinstance(cell, timedelta):
            return text(cell.total_seconds())
        if isinstance(cell, CellError):
            errors[cell.value] = None
            return "?"
        return str(cell).upper() if isinstance(cell, bool) else " ".join(str(cell).splitlines())

    rows = (
        (number, [*map(text, row)] if row.count("") < len(row) else [], "\n")
        for number, row in enumerate(chosen.iter_rows(preserve_errors=True), start=1)
    )
    for sheet in find_table(path, rows, ",", reading, limit, like):
        sheet.notes.insert(0, f"Read the sheet {chosen.name!r}.")
        if errors:
            sheet.notes.append(f"Cells that hold an error are missing values: {listing(errors)}.")
        for column in sheet.columns:
            column.mark = mark if doubtful and not doubtful.isdisjoint(column.cells) else None
            column.has_codes = bool(_CODE.search(JOINER + column.joined + JOINER))
        yield sheet


def _choose(path: Path, reading: Reading) -> Any:
    """The sheet that was asked for, or else the only visible one that has anything in it."""
    from python_calamine import CalamineWorkbook, SheetTypeEnum, SheetVisibleEnum

    with path.open("rb") as file:
        book = CalamineWorkbook.from_filelike(file)
    if (wanted := reading.options.sheet) is not None:
        if (place := match_labels([wanted], book.sheet_names)[0]) is not None:
            return book.get_sheet_by_index(place, load_merged_cells=False)
        if not reading.training or reading.training.options.sheet != wanted:
            raise no_such(f"sheet in {path} called", wanted, book.sheet_names)
    visible = (
        book.get_sheet_by_name(each.name, load_merged_cells=False)
        for each in book.sheets_metadata
        if (each.typ, each.visible) == (SheetTypeEnum.WorkSheet, SheetVisibleEnum.Visible)
    )
    sheets = [sheet for sheet in visible if sheet.height]
    if not sheets:
        raise InputError(f"{path} is empty. A table needs a row of column names and rows of data.")
    if len(sheets) > 1:
        raise InputError(
            f"{path} has several sheets with data: {listing((s.name for s in sheets), 30)}. "
            "Choose one with --sheet (sheet= in Python)."
        )
    return sheets[0]
