"""What each test came to, and the feedback and score table made from that."""

from collections.abc import Iterable, Sequence
from typing import NamedTuple

from mlref.display.text import aligned, printable

PASSED, FAILED, NOT_STARTED = "passed", "failed", "not started"


class Result(NamedTuple):
    """One test of one answer.

    Attributes:
        title: What the test checks.
        points: What it is worth.
        status: `PASSED`, `FAILED` or `NOT_STARTED`.
        message: What went wrong.
        function: The student's function that it was trying, unless the file itself needs mending.
        hidden: Whether it is one of the lecturer's private tests.
        skipped_lines: Which of the answer's top-level statements failed, and why.
    """

    title: str
    points: float
    status: str = FAILED
    message: str = "This test did not finish."
    function: str = ""
    hidden: bool = False
    skipped_lines: str = ""

    @property
    def score(self) -> float:
        """The points earned."""
        return self.points if self.status == PASSED else 0


Marks = dict[str, list[Result]]
"""The results of each exercise, by its name."""


def score(results: Iterable[Result]) -> float:
    """The points earned in all."""
    return sum(result.score for result in results)


def points(results: Iterable[Result]) -> float:
    """The points that could be earned."""
    return sum(result.points for result in results)


def every(marks: Marks) -> list[Result]:
    """The results of all the exercises."""
    return [result for results in marks.values() for result in results]


def progress(results: Sequence[Result]) -> str:
    """How far an exercise has got."""
    statuses = {result.status for result in results}
    return "done" if statuses == {PASSED} else NOT_STARTED if statuses == {NOT_STARTED} else "begun"


def score_table(rows: Sequence[tuple[str, Sequence[Result], str]], total: Sequence[Result]) -> str:
    """A name, a score and a remark on each line, and then the total."""
    share = f"{score(total) / points(total):.0%}" if points(total) else ""
    rows = [*rows, ("Total", total, share)]
    lines = aligned([[name, f"{score(part):g}/{points(part):g}"] for name, part, _ in rows])
    return "\n".join(f"{line}  {row[2]}".rstrip() for line, row in zip(lines, rows, strict=True))


def indented(message: str) -> str:
    """What went wrong, with nothing in it that a terminal would obey."""
    return "\n".join(f"    {printable(line)}" for line in message.splitlines())


def skipped_lines(marks: Marks) -> list[str]:
    """A paragraph for each answer in which some top-level statements failed."""
    paragraphs = []
    for name, results in marks.items():
        if notes := [r.skipped_lines for r in results if r.skipped_lines and not r.hidden]:
            heading = "the file was tested without some lines that failed"
            paragraphs.append(f"{name}: {heading}\n{indented(notes[0])}")
    return paragraphs


def feedback(marks: Marks) -> str:
    """The first failure of each function, and then the score of every test."""
    paragraphs, rows = [], []
    for name, results in marks.items():
        paragraphs += skipped_lines({name: results})
        told = set()
        for result in results:
            topic = (result.hidden, result.function or result.message)
            if result.status == FAILED and result.message and topic not in told:
                told.add(topic)
                paragraphs.append(f"{name}: {printable(result.title)}\n{indented(result.message)}")
        rows.append((name, results, progress(results)))
        if len(marks) == 1 or progress(results) == "begun":
            rows += [(f"  {result.title}", [result], result.status) for result in results]
    return "\n\n".join([*paragraphs, score_table(rows, every(marks))])


def without_secrets(results: Sequence[Result]) -> list[Result]:
    """The results with nothing left of each hidden test but its points and whether it passed."""
    hidden = [result for result in results if result.hidden]
    return [result for result in results if not result.hidden] + [
        Result(f"hidden test {number}", result.points, result.status, message="", hidden=True)
        for number, result in enumerate(hidden, 1)
    ]
