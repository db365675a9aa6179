"""Printable sheets of problems for each student on a roster, and their solutions kept apart."""

import base64
import re
from collections import Counter
from collections.abc import Mapping, Sequence
from pathlib import Path

from mlref import progress
from mlref.course.exams.markup import page, plain_markup
from mlref.course.exams.papers import Paper, parts
from mlref.course.exams.problems import Checkpoint, Choice, Number
from mlref.course.people import read_cells
from mlref.data.formats.layout import means_totals
from mlref.display import arithmetic
from mlref.display.picture import Picture
from mlref.display.text import html_text
from mlref.display.working_html import Markup
from mlref.errors import InputError, listing, no_such

MOST_STUDENTS = 5000
_TOP = 20
"""How many rows are searched for the headings and the separator."""

_IDENTIFIER = r"(student|sis|sis user|user|candidate)? ?(id|identifier|sid|number|id number|login)"
_HEADING = rf"{_IDENTIFIER}|students?|e-?mail( address)?|(first|last|full|user|sur|student)? ?name"


def read_roster(path: Path, column: str | None = None, encoding: str | None = None) -> list[str]:
    """The identifiers in a list of lines or a CSV file, exactly as they are typed.

    Args:
        path: The file. Its cells may be separated by commas, semicolons or tabs.
        column: The heading of the identifiers. By default it is one such as `id` or `student
            number`, and failing that they are the first column.
        encoding: The text encoding, if it is not UTF-8.
    """
    rows = read_rows(path, encoding)
    header = _header_row([cells for _, cells in rows[:_TOP]], column)
    rows = rows[header:]  # any above it are a title
    headings = [_as_heading(cell) for cell in rows[0][1]]
    if column is not None:
        if (heading := _as_heading(column)) not in headings:
            raise no_such(f"column in {path} called", column, rows[0][1])
        place = headings.index(heading)
    else:
        place = next((n for n, cell in enumerate(headings) if re.fullmatch(_IDENTIFIER, cell)), 0)
    if header is not None:
        rows = rows[1:]
    spaced = [line for line, cells in rows if " " in cells[0]]
    for line, cells in rows:
        if len(cells) <= place or not cells[place]:
            raise InputError(f"{path}, line {line} has no identifier. Fill it in or delete it.")
        is_title = header is None and len(rows) > 2 and spaced == [line] == [rows[0][0]]
        if is_title or means_totals(cells[place]) or re.match("# |```|sep=", cells[place]):
            raise InputError(
                f"{path}, line {line}: {cells[place]!r} does not look like an identifier. Delete "
                "the line. If it is a student, name her with --student."
            )
    return [cells[place] for _, cells in rows]


def _as_heading(cell: str) -> str:
    return cell.lower().replace("_", " ")


def _header_row(top: list[list[str]], column: str | None) -> int | None:
    """The fullest row with a heading, if there is one. It cannot come after a full row of data."""
    wanted = _HEADING if column is None else re.escape(_as_heading(column))
    filled = [sum(map(bool, cells)) for cells in top]
    found = []
    for n in range(filled.index(max(filled)) + 1):
        # A word that comes again lower down is data, such as "Student" in a column of roles.
        values = {cell for cells in top[n:] if cells != top[n] for cell in cells}
        words = (_as_heading(cell) for cell in top[n] if cell not in values)
        if any(re.fullmatch(wanted, word) for word in words):
            found.append(n)
    return max(found, key=filled.__getitem__, default=None if column is None else 0)


def read_rows(path: Path, encoding: str | None) -> list[tuple[int, list[str]]]:
    """The rows that hold anything, each with its line number."""

    def separator_of(lines: list[str]) -> str:
        top = [line for line in lines if line.strip()][:_TOP]
        return max("\t;,", key=lambda mark: sum(mark in line for line in top))

    cells, _ = read_cells(path, encoding, separator_of)
    rows = [(line, [cell.strip() for cell in row]) for line, row in cells.items()]
    if not rows:
        raise InputError(f"{path} is empty. It needs a line for each student.")
    return rows


_STYLE = """
@page { margin: 15mm 18mm; }
body { max-width: 46em; margin: 0 auto; font: 11pt/1.35 Georgia, serif; }
table { border-collapse: collapse; font-variant-numeric: lining-nums; }
.sheet { width: 100%; table-layout: fixed; overflow-wrap: break-word; }
.sheet + .sheet, .question + .question { break-before: page; }
.sheet > thead th { border-bottom: 1px solid; text-align: left; padding: .4em 0; }
h2 { font-size: 1.15em; margin: .8em 0 .4em; break-after: avoid; }
h3, h4, h5, h6 { font-size: 1em; margin: .7em 0 .2em; break-after: avoid; }
h2 span, th span { float: right; font-weight: normal; }
p { margin: .4em 0; }
.formula { line-height: 2.3; }
.scroll { display: contents; }
.figures { display: inline-table; vertical-align: top; margin: .3em 1.5em .3em 0; }
.figures th { border-bottom: 1px solid #888; }
.figures:has(th:nth-child(9)) { font-size: 9pt; }
.figures:has(th:nth-child(13)) { font-size: 6.5pt; }
.picture { text-align: center; font-size: .85em; }
.picture img { max-height: 68mm; }
pre, .formula, .picture, .part { break-inside: avoid; }
.part { display: flex; flex-wrap: wrap; align-items: center; gap: .2em .7em; margin: .35em 0; }
.part .label { flex: 1 1 35%; }
.part .box { border: 1px solid; width: 9em; height: 1.9em; }
.part .options { max-width: 55%; }
.part .options span { display: inline-block; margin-left: 1em; }
.part .marks { width: 4.6em; text-align: right; font-size: .9em; }
.part .drawing { border: 1px solid; width: 100%; height: 40mm; order: 1; }
"""


def sheet_files(papers: Mapping[str, Paper], notes: list[str], versions: bool) -> dict[str, str]:
    """A sheet and a solution for each paper, and a file of each that prints them all.

    Args:
        papers: The problems, by student or by version.
        notes: What the lecturer should know is added to this.
        versions: Whether the papers are versions, on which students write their identifiers.
    """
    markup = plain_markup(_embedded, arithmetic.as_html, notes)
    files: dict[str, str] = {}
    whole: dict[str, list[str]] = {"sheets": [], "solutions": []}
    for done, (file, name) in enumerate(zip(file_names(list(papers)), papers, strict=True)):
        progress.report("Writing sheets", done / len(papers))
        paper, who = papers[name], f"Version {name}" if versions else name
        sections = [_sections(paper, number, markup) for number in range(1, len(paper) + 1)]
        total = _marks(sum(problem.marks for problem in paper))
        heads = [
            f"{html_text(who)} <span>Your identifier: {'_' * 24}</span>"
            if versions
            else f"Problems for {html_text(who)} <span>{total} in all</span>",
            f"Solutions for {html_text(who)}",
        ]
        for what, head, body in zip(whole, heads, zip(*sections, strict=True), strict=True):
            # A table's heading is the one thing that browsers repeat on every printed page.
            sheet = f'<table class="sheet"><thead><tr><th>{head}</th></tr></thead><tr><td>'
            whole[what].append(f"{sheet}{''.join(body)}</td></tr></table>\n")
            files[f"{what}/{file}.html"] = page(f"{what.title()}: {who}", _STYLE, whole[what][-1:])
    return files | {
        f"{what}.html": page(what.title(), _STYLE, body) for what, body in whole.items()
    }


def _sections(paper: Paper, number: int, markup: Markup) -> tuple[str, str]:
    """A problem with its boxes, and the same with its answers and working."""
    problem = paper[number - 1]
    title = f"{number}. {html_text(problem.question.title)} <span>{_marks(problem.marks)}</span>"
    question = f"<h2>{title}</h2>{markup.html(problem.question.steps)}"
    own = [(part, c) for part, c in parts(paper) if part[:-1] == str(number)]
    boxes = "".join(_part(part, c, _box(c)) for part, c in own)
    answers = "".join(_part(part, c, f"<b>{html_text(c.written(c.answer))}</b>") for part, c in own)
    working = markup.html([problem.solution])
    return f'<div class="question">{question}{boxes}</div>', question + answers + working


def _part(part: str, checkpoint: Checkpoint, answer: str) -> str:
    label = f'<span class="label"><b>{part}</b> {html_text(checkpoint.label)}</span>'
    marks = f'<span class="marks">[{_marks(checkpoint.marks)}]</span>'
    return f'<div class="part">{label}{answer}{marks}</div>'


def _box(checkpoint: Checkpoint) -> str:
    if isinstance(checkpoint, Choice):
        options = "".join(f"<span>☐ {html_text(option)}</span>" for option in checkpoint.options)
        return f'<span class="options">{options}</span>'
    if isinstance(checkpoint, Number):
        return f'<small>{checkpoint.precision}</small><span class="box"></span>'
    return '<small>draw it</small><span class="drawing"></span>'


def _marks(n: int) -> str:
    return f"{n} mark{'s' * (n != 1)}"


def _embedded(picture: Picture) -> str:
    svg = re.sub(r"<metadata>.*?</metadata>", "", picture.to_svg(), flags=re.DOTALL)  # its date
    return f"data:image/svg+xml;base64,{base64.b64encode(svg.encode()).decode()}"


def file_names(students: Sequence[str]) -> list[str]:
    """A name for each student's files that is safe on every system."""
    if not 0 < len(students) <= MOST_STUDENTS:
        raise InputError(
            f"Name from 1 to {MOST_STUDENTS:,} students with --student or --roster, "
            f"not {len(students):,}. For an exam hall, ask for --versions."
        )
    names = [re.sub(r"[^\w@.-]|^\.", "_", student.strip())[:60] for student in students]
    if "" in names:
        raise InputError("A student's identifier is empty. Give one such as s001.")
    uses = Counter(name.casefold() for name in names)
    if twice := [s for s, name in zip(students, names, strict=True) if uses[name.casefold()] > 1]:
        raise InputError(
            f"These identifiers are the same, or too alike to name files: {listing(twice)}. "
            "List each student once. In a roster, --column chooses the identifiers."
        )
    return names
