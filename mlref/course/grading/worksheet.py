"""Moodle's grading worksheet and Canvas's gradebook: reading the people, and filling in marks."""

import csv
import io
import re
from collections import Counter
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import NamedTuple

from mlref.course.grading.downloads import CANVAS, MOODLE
from mlref.course.people import Rows, read_cells
from mlref.errors import InputError, listing, no_such

_ASSIGNMENT = re.compile(r"(.*) \((\d+)\)", re.DOTALL)
_CANVAS_IDENTITY = {
    "student", "lastname", "firstname", "id", "sis user id", "sis login id", "integration id",
    "root account", "section",
}  # fmt: skip


class Person(NamedTuple):
    """A student's row.

    Attributes:
        line: Where it is in the file.
        number: The one that is in the names of their files.
        name: Their name, or `Participant` under blind marking.
        group: Their group, if the file says.
        mark: What stands in the column for the mark.
        maximum: The highest mark that they can be given.
        locked: Whether the system has it that they are not to be given a mark.
        status: What Moodle says of their submission.
    """

    line: int
    number: str
    name: str
    group: str
    mark: str
    maximum: float
    locked: bool
    status: str = ""

    @property
    def label(self) -> str:
        """A name that nobody else in the class has, and that a file can have."""
        return "{} ({})".format(re.sub(r'[\0-\x1f/\\:*?"<>|]', "_", self.name)[:50], self.number)


@dataclass(frozen=True)
class Worksheet:
    """A lecturer's export.

    Attributes:
        system: `MOODLE` or `CANVAS`.
        people: The students, by their numbers.
        rows: Every row, from the headings down.
        column: The place of the marks.
        kept: The places of the columns that go back to the system.
        separator: What goes between their cells.
    """

    system: str
    people: dict[str, Person]
    rows: Rows
    column: int
    kept: Sequence[int]
    separator: str

    def filled(self, marks: Mapping[Person, float]) -> bytes:
        """The file to upload. A point is the decimal mark that is read in every language."""
        new = {person.line: f"{mark:.2f}" for person, mark in marks.items()}
        table = io.StringIO()
        writer = csv.writer(table, delimiter=self.separator)
        for line, row in self.rows.items():
            cells = [new.get(line, row[at]) if at == self.column else row[at] for at in self.kept]
            if self.system == MOODLE:  # which would take \" for an escape, and lose the rows below
                cells = [re.sub(r'\\(?="|\Z)', r"\\ ", cell) for cell in cells]
            writer.writerow(cells)
        return table.getvalue().encode("utf-8-sig" if self.system == MOODLE else "utf-8")


def read_worksheet(
    path: Path, column: str | None = None, groups: str | None = None, encoding: str | None = None
) -> Worksheet:
    """Read an export from either system.

    Args:
        path: The CSV file.
        column: The heading of the marks. By default it is `Grade`, or Canvas's only assignment.
        groups: The heading of the groups' names, if it is not `Group`.
        encoding: The text encoding, if it is not UTF-8.
    """
    rows, separator = _rows(path, encoding)
    header, *below = rows.values()
    headings = [cell.strip().lower() for cell in header]
    group = headings[_place(path, header, groups)] if groups else "group"
    if "id" in headings and {"student", "lastname"} & set(headings):
        system, at = CANVAS, _assignment(path, header, column)
        people = _canvas_people(path, rows, at, group)
        kept = [n for n, heading in enumerate(headings) if heading in _CANVAS_IDENTITY or n == at]
    elif below and re.fullmatch(r"\D+\d+\s*", below[0][0]) and (column or "grade" in headings):
        system, at = MOODLE, _place(path, header, column or "Grade")
        people = _moodle_people(path, rows, at, group)
        kept = list(range(len(header)))
    else:
        raise InputError(
            f"{path} is neither Moodle's grading worksheet for the assignment nor Canvas's "
            "gradebook. If it is a worksheet in another language, name its column of grades with "
            "--column."
        )
    for number, uses in Counter(person.number for person in people).items():
        if uses > 1:
            lines = " and ".join(str(person.line) for person in people if person.number == number)
            raise InputError(f"{path}, lines {lines} are for the same student. Keep one.")
    separator = ";" if (system, separator) == (CANVAS, ";") else ","
    return Worksheet(system, {p.number: p for p in people}, rows, at, kept, separator)


def _rows(path: Path, encoding: str | None) -> tuple[Rows, str]:
    """The rows that hold anything, without any title above the headings, and their separator."""
    found, separator = read_cells(path, encoding, _separator)
    rows: Rows = {}
    for line, cells in found.items():
        if rows or sum(bool(cell.strip()) for cell in cells) > 3:
            rows[line] = cells
            if len(cells) != len(rows[next(iter(rows))]):
                raise InputError(
                    f"{path}, line {line} does not have one cell for each heading. Check its "
                    "quotation marks, or export the file again."
                )
    return rows or {1: []}, separator


def _separator(lines: list[str]) -> str:
    """The headings decide, since a comment below them may hold anything."""
    headings = next((line for line in lines if max(map(line.count, ",;\t")) > 2), "")
    return max(",;\t", key=headings.count)


def _place(path: Path, header: list[str], heading: str) -> int:
    headings = [cell.strip().lower() for cell in header]
    if heading.strip().lower() not in headings:
        raise no_such(f"column in {path} called", heading, header)
    return headings.index(heading.strip().lower())


def _records(rows: Rows) -> dict[int, dict[str, str]]:
    """The rows below the headings, with each cell under its heading in lower case."""
    (_, header), *below = rows.items()
    headings = [cell.strip().lower() for cell in header]
    return {line: dict(zip(headings, map(str.strip, row), strict=True)) for line, row in below}


def _maximum(path: Path, line: int, cell: str) -> float:
    """The last point or comma is the decimal mark."""
    number = re.sub(r"[\s'’]|[.,](?=.*[.,])", "", cell).replace(",", ".")
    if not re.fullmatch(r"\d+(\.\d+)?", number) or not float(number):
        raise InputError(
            f"{path}, line {line} gives the maximum grade as {cell!r}. Set the assignment to be "
            "graded in points, with a maximum above 0, and export the file again."
        )
    return float(number)


def _moodle_people(path: Path, rows: Rows, at: int, group: str) -> list[Person]:
    """In every language the identifier is first, the name second, and the maximum by the grade."""
    people = []
    for line, record in _records(rows).items():
        cells = [*map(str.strip, rows[line]), ""]
        if not (identifier := re.fullmatch(r"(\D+?)\s*(\d+)", cells[0])):
            raise InputError(f"{path}, line {line} must begin as in 'Participant 123'. Mend it.")
        if "identifier" in record and "last modified (grade)" not in record and "grade" in record:
            raise InputError(f"{path} lacks 'Last modified (grade)'. Export it again.")
        name = identifier[1] if list(record)[1] == "status" else cells[1]
        maximum = _maximum(path, line, cells[at + 1])
        locked = record.get("grade can be changed", "").lower() == "no"
        facts = record.get(group, ""), cells[at], maximum, locked, record.get("status", "")
        people.append(Person(line, identifier[2], name, *facts))
    return people


def _assignment(path: Path, header: list[str], column: str | None) -> int:
    """The place of the assignment that has this heading, title or number."""
    every = {n: m for n, cell in enumerate(header) if (m := _ASSIGNMENT.fullmatch(cell.strip()))}
    wanted = (column or "").strip().lower()
    meant = [n for n, m in every.items() if wanted in ("", m[0].lower(), m[1].lower(), m[2])]
    if len(meant) != 1:
        choices = listing((header[n] for n in meant or every), most=40) or "it has none"
        raise InputError(f"Name one of the assignments in {path} with --column: {choices}.")
    return meant[0]


def _canvas_people(path: Path, rows: Rows, at: int, group: str) -> list[Person]:
    """The students, who come after the row that gives each assignment's points."""
    people, maximum = [], 0.0
    for line, record in _records(rows).items():
        name = ", ".join(record[h] for h in ("student", "lastname", "firstname") if record.get(h))
        mark = rows[line][at].strip()
        if name.lower() == "points possible":
            maximum = _maximum(path, line, mark)
        elif record["id"] or name:
            if not (record["id"].isdecimal() and maximum):
                lack = "has no ID" if maximum else "has no row of 'Points Possible' above it"
                raise InputError(f"{path}, line {line} {lack}. Export the file again.")
            locked = mark.upper() in ("EX", "N/A")  # excused, or not given this assignment
            facts = record.get(group, ""), mark, maximum, locked
            people.append(Person(line, record["id"], name, *facts))
    return people
