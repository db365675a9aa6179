"""Grading a class against the lecturer's own tests, and writing the gradebook and the feedback."""

import csv
import io
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import NamedTuple

from mlref import progress
from mlref.course.exercise import BUNDLED, Exercise, find_exercises, numbered_folders
from mlref.course.results import NOT_STARTED, Marks, every, feedback, points, score, without_secrets
from mlref.course.runner import Job, Limits, run_jobs
from mlref.course.submissions import read_submission
from mlref.display.text import printable, spreadsheet_cell
from mlref.errors import InputError, no_such

SEED = "grading"
"""The grader's generated inputs are not the ones that students see, so they cannot be learned."""


@dataclass(frozen=True)
class Assignment:
    """Some exercises, and a folder of hidden tests for any of them."""

    exercises: Sequence[Exercise]
    hidden: Mapping[str, Path]

    @classmethod
    def find(
        cls, root: Path = BUNDLED, only: Sequence[str] = (), hidden: Path | None = None
    ) -> "Assignment":
        """`hidden` holds folders of tests that are named like the exercises in `root`."""
        folders = numbered_folders(hidden) if hidden else []
        if hidden and not folders:
            raise InputError(f"{hidden} must hold tests such as 01_entropy/test_more.py.")
        names = [exercise.name for exercise in find_exercises(root)]
        for folder in folders:
            if folder.name not in names:
                raise no_such("exercise for the hidden tests", folder.name, names)
        return cls(find_exercises(root, only), {folder.name: folder for folder in folders})

    def jobs(self, answers: Mapping[str, bytes]) -> list[Job]:
        """Hidden tests get a process of their own, so nothing of them can reach other feedback."""
        jobs = []
        for exercise in self.exercises:
            if exercise.name in answers:
                jobs.append(Job(exercise, answers[exercise.name], seed=SEED))
                if exercise.name in self.hidden:
                    jobs.append(jobs[-1]._replace(hidden=self.hidden[exercise.name]))
        return jobs

    def blank_marks(self, limits: Limits) -> Marks:
        """The marks for handing in nothing. Finding them also shows that all the tests load."""
        jobs = self.jobs({exercise.name: b"" for exercise in self.exercises})
        marks: Marks = {}
        for job, results in zip(jobs, run_jobs(jobs, limits), strict=True):
            blank = [result._replace(status=NOT_STARTED, message="") for result in results]
            marks.setdefault(job.exercise.name, []).extend(blank)
        return marks


class Report(NamedTuple):
    """One student's marks, and notes on their files."""

    marks: Marks
    notes: list[str]

    def text(self, student: str, secrets: bool = False) -> str:
        """The feedback. It tells of hidden tests only if `secrets` is set."""
        marks = {n: part if secrets else without_secrets(part) for n, part in self.marks.items()}
        lines = map(printable, [f"Feedback for {student}", *self.notes])
        return "\n".join([*lines, "", feedback(marks), ""])


def grade(
    students: Mapping[str, Sequence[Path]], assignment: Assignment, limits: Limits
) -> dict[str, Report]:
    """Grade what each student handed in."""
    blank = assignment.blank_marks(limits)
    reports, jobs, owners = {}, [], []
    for student, paths in students.items():
        submission = read_submission(paths, assignment.exercises)
        missing = [e.answer.name for e in assignment.exercises if e.name not in submission.answers]
        if missing and submission.answers:
            submission.notes.append(f"No answer was found for {', '.join(missing)}.")
        reports[student] = Report(blank | {n: [] for n in submission.answers}, submission.notes)
        for job in assignment.jobs(submission.answers):
            jobs.append(job)
            owners.append(student)
    for number, results in enumerate(run_jobs(jobs, limits)):
        reports[owners[number]].marks[jobs[number].exercise.name] += results
        progress.report("Grading", (number + 1) / len(jobs))
    return reports


def gradebook(reports: Mapping[str, Report]) -> bytes:
    """A CSV file with a row for each student. Its byte order mark tells Excel that it is UTF-8."""
    table = io.StringIO()
    writer = csv.writer(table)
    for row, (student, (marks, notes)) in enumerate(reports.items()):
        if row == 0:
            writer.writerow(["student", *marks, "total", "out of", "notes"])
        numbers = [*map(score, marks.values()), score(every(marks)), points(every(marks))]
        name, remarks = spreadsheet_cell(student), spreadsheet_cell(" ".join(notes))
        writer.writerow([name, *(f"{number:g}" for number in numbers), remarks])
    return table.getvalue().encode("utf-8-sig", "backslashreplace")


def grade_files(reports: Mapping[str, Report]) -> dict[str, bytes]:
    """The gradebook, feedback to give to students, and an account of hidden tests to keep."""
    texts = {}
    for student, report in reports.items():
        texts[f"feedback/{student}.txt"] = report.text(student)
        if any(result.hidden for result in every(report.marks)):
            texts[f"private/{student}.txt"] = report.text(student, secrets=True)
    files = {name: text.encode(errors="backslashreplace") for name, text in texts.items()}
    return files | {"gradebook.csv": gradebook(reports)}
