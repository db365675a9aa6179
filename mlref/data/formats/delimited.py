"""CSV and TSV files as spreadsheets, R and pandas save them."""

import csv
import re
from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator
from itertools import chain, islice
from pathlib import Path

from mlref.data.dates import is_date
from mlref.data.formats.layout import Layout, Row, filled, is_prose
from mlref.data.header import Header
from mlref.data.numbers import NA_WORDS, parse_number
from mlref.data.options import Reading
from mlref.data.text import JOINER, Grid, RowLimit, Sheet, not_text
from mlref.errors import InputError

SEPARATORS = "\t;,|"
_LOOK_AHEAD = 200

Fields = tuple[int, list[str], str]
"""Those of a `Row`, which would take longer to make."""


def read_delimited(
    path: Path, lines: Iterator[str], reading: Reading, limit: RowLimit | None, like: Header | None
) -> Iterator[Sheet]:
    """Find the table in a CSV file."""
    head, options = list(islice(lines, _LOOK_AHEAD)), reading.options
    if any(JOINER in line for line in head):
        raise not_text(path)
    separator = options.separator
    if head and (hint := re.fullmatch(r'"?sep=(.)"?\s*', head[0])):  # Excel's own first line
        separator, head[0] = separator or hint[1], "\n"
    if not separator and like and _is_one_column(head, like):
        separator = "\t"
    separator = reading.separator = separator or _find_separator(head)
    rows = split_rows(path, chain(head, lines), separator)
    return find_table(path, rows, separator, reading, limit, like)


def find_table(
    path: Path,
    rows: Iterator[Fields],
    separator: str,
    reading: Reading,
    limit: RowLimit | None,
    like: Header | None,
) -> Iterator[Sheet]:
    """The table among some rows, each of which has the fields of a `Row`."""
    options, top = reading.options, list[Row]()
    layout = Layout(path, [], options.missing, like)
    while len(layout.rows) < _LOOK_AHEAD and (row := next(rows, None)):
        top.append(Row(*row))
        layout.rows += top[-1:] if filled(row[1]) else []
    if not layout.rows:
        raise InputError(f"{path} is empty. A table needs a row of column names and rows of data.")
    _name_row_names(layout, separator)
    skipped: dict[str, list[int]] = defaultdict(list)
    header = layout.take_header(options.header, skipped)
    names, file = _names(header, layout), Sheet([], named=header is not None)
    if separator != "," and len(names) > 1:
        file.notes.append(f"Cells are separated by {separator!r}.")
    if not header:
        file.notes.append("There is no header, so the columns are called 'column 1' and so on.")
    quoted = [place for place in range(len(names)) if _is_quoted(place, layout.rows, separator)]
    file.quoted = {names[place] for place in quoted}

    def chunk(grid: Grid, is_last: bool) -> Sheet:
        sheet = file.holding([])
        sheet.is_last = is_last
        for place, column in enumerate(grid.columns(names), start=1):
            if column.name:
                sheet.columns.append(column)
            elif column.joined.strip(JOINER + " "):
                if not header:
                    row = next(row for row, cell in enumerate(column.cells) if cell.strip())
                    raise column.error(row, "is beside the table. Give the columns a header.")
                sheet.notes.append(f"Skipped column {place}: remarks without a heading.")
        for what, numbers in sorted(skipped.items(), key=lambda item: item[1]):
            sheet.note_skipped(numbers, what)
        skipped.clear()
        return sheet

    above = max([header.line if header else 0, *chain(*skipped.values())])
    below = chain((row for row in top if row.line > above), rows)
    grid = Grid(path, len(names), limit)
    for line, cells, text in _data(layout, header, names, below, skipped, file.skipped):
        for place in quoted:  # R quotes every label, and writes a missing one as a bare NA
            if cells[place].lower() in NA_WORDS and f'"{cells[place]}"' not in text:
                cells[place] = ""
        if not grid.room:
            yield chunk(grid, is_last=False)
            grid = Grid(path, len(names), limit)
        grid.add(cells, line)
    yield chunk(grid, is_last=True)


def _is_one_column(head: list[str], like: Header) -> bool:
    """Whether each line is one cell of a model's only attribute, though it has spaces or commas."""
    cells = filled(head)
    if len(like.attributes) > 1 or not cells:
        return False
    (attribute,) = like.attributes
    mark = like.reading.options.decimal or like.reading.decimal_marks.get(attribute.name, ".")
    return like.are_names(cells[:1]) or all(
        cell in (attribute.labels or ()) or is_date(cell) or parse_number(cell, mark) is not None
        for cell in cells
    )


def _find_separator(head: list[str]) -> str:
    """The separator that gives most lines the same number of cells. Commas yield on a tie, since
    they also stand inside numbers."""

    def agreement(separator: str) -> int:
        rows = csv.reader((line[:100_000] for line in head), delimiter=separator)
        try:
            widths = Counter(len(row) for row in rows if len(row) > 1)
        except csv.Error:
            return 0
        return max(widths.values(), default=0)

    best = max(SEPARATORS, key=agreement)
    return best if agreement(best) else " " if agreement(" ") else ","


def split_rows(path: Path, lines: Iterable[str], separator: str) -> Iterator[Fields]:
    """The fields of a `Row` for each row."""
    text = ""

    def source() -> Iterator[str]:
        nonlocal text
        for text in lines:
            yield text.strip() + "\n" if separator == " " else text
        text = ""  # a row that arrives after this ran on to the end inside quotation marks

    reader = csv.reader(source(), delimiter=separator, skipinitialspace=True)
    line = 1
    try:
        for cells in reader:
            if not text or (reader.line_num > line and _swallows_rows(cells, text, separator)):
                raise csv.Error
            yield line, cells, text
            line = reader.line_num + 1
    except csv.Error:
        raise InputError(
            f"{path}, line {line}: a quotation mark is never closed on this line, or a cell is "
            f"longer than {csv.field_size_limit():,} characters. Put the whole cell in quotation "
            'marks, on one line, and inside it write " as "".'
        ) from None


def _swallows_rows(cells: list[str], last_line: str, separator: str) -> bool:
    """Whether each line of a row that runs over several has the cells of a whole row."""
    text = separator.join(cells)
    is_sentence = f"{separator} " in text and f'"{separator} ' not in last_line
    widths = {line.count(separator) + 1 for line in text.splitlines() if line}
    return widths == {len(cells)} and len(cells) > 1 and not is_sentence


def _name_row_names(layout: Layout, separator: str) -> None:
    """R's `write.table` gives the first column, of row names, no cell in the header."""
    first, *below = layout.rows
    if below and {len(row.cells) for row in below} == {len(first.cells) + 1} and first.cells[1:]:
        are_names = len({row.cells[0] for row in below}) == len(below)
        is_r = separator != "," or below[0].text[0] == '"'  # or else it may be a decimal comma
        is_title = len(below) > 1 and layout.is_header(below[0].cells, below[1:])
        if are_names and is_r and not is_title and any(row.cells[-1] for row in below):
            first.cells.insert(0, "")


def _names(header: Row | None, layout: Layout) -> list[str]:
    """The name of each column, or `""` for an empty margin or a column of stray remarks."""
    rows = layout.rows
    times = Counter(place for row in rows for place, cell in enumerate(row.cells) if cell.strip())
    if not header:
        places = range(len(rows[0].cells))
        used = places if layout.like else range(min(times), max(times) + 1)
        return [f"column {place - used[0] + 1}" * (place in used) for place in places]
    names = [" ".join(name.split()) for name in header.cells]
    last = max(place for place, name in enumerate(names) if name)
    for place, name in enumerate(names):
        if not name and times[place] > (len(rows) / 2 if place > last else 0):
            names[place] = f"column {place + 1}"
    return names


def _is_quoted(place: int, rows: list[Row], separator: str) -> bool:
    """Whether a column's labels are all in quotation marks, which some of them do not need."""
    cells = ((row.cells[place], row.text) for row in rows if place < len(row.cells))
    needless = False
    for cell, text in cells:
        if cell and cell.lower() not in NA_WORDS and '"' not in cell and "\n" not in cell:
            if f'"{cell}"' not in text and not cell[0] == cell[-1] == "'":
                return False
            needless |= separator not in cell
    return needless


def _data(
    layout: Layout,
    header: Row | None,
    names: list[str],
    rows: Iterable[Fields],
    skipped: dict[str, list[int]],
    kept_above: list[int],
) -> Iterator[Fields]:
    """The rows of data. Every other line is added to `skipped`, unless it is empty."""
    width, heading = len(names), header.cells if header else [""]
    needed = max(place for place, name in enumerate(names) if name) + 1
    held: list[Row] = []  # what these rows are depends on whether more data follows
    kept = 0
    for row in rows:
        line, cells, text = row
        if len(cells) == width and cells[0] != heading[0] and cells[0] and cells[-1] and not held:
            kept += 1
            yield row  # the usual case, kept quick
            continue
        words = filled(cells)
        is_comment = len(cells) != width and bool(re.match(r"\s*#([\s#]|[^,;\t|]*$)", text))
        if is_comment or (words and words == filled(heading) and _repeats_header(layout, *row[:2])):
            skipped["a comment" if is_comment else "the header again"].append(line)
            held.append(Row(line, [], ""))
        elif not words or (len(cells) < needed and (len(cells) == 1 or is_prose(words))):
            held.append(Row(*row))
        else:
            for each in [*held, Row(*row)]:
                # Among rows to classify, a row of empty cells is a row of missing values.
                if filled(each.cells) or (layout.like and len(each.cells) >= needed):
                    kept += 1
                    yield whole_row(layout.path, each, needed, width)
                elif layout.like:
                    kept_above.append(kept)
            held.clear()
    for line, cells, _ in held:
        if filled(cells) or (layout.like and len(cells) >= needed):
            skipped["below the table"].append(line)


def _repeats_header(layout: Layout, line: int, cells: list[str]) -> bool:
    if (verdict := layout.is_header(cells, layout.rows)) is None:
        raise InputError(
            f"{layout.path}, line {line} could be the header again or a row of data. Delete it if "
            "it is the header, and rename a column if it is data."
        )
    return verdict


def whole_row(path: Path, row: Fields, needed: int, width: int) -> Fields:
    """A row with the table's width, to which only empty margins may be added or taken."""
    line, cells, text = row
    if len(cells) == width:
        return row
    if len(cells) >= needed and not filled(cells[width:]):
        return line, (cells + [""] * width)[:width], text
    remedy = (
        "Put quotation marks around a cell that holds the separator"
        if len(cells) > width
        else "Give every row all its cells, leaving missing ones empty"
    )
    raise InputError(
        f"{path}, line {line} has {len(cells)} cell{'s' * (len(cells) != 1)}, but the table has "
        f"{width} columns. {remedy}, or name another separator with --separator."
    )
