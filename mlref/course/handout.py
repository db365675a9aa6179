"""A student's own copy of the exercises: handing it out, and seeing how far it has got."""

from collections.abc import Sequence
from itertools import count
from pathlib import Path

from mlref.course.exercise import SETTINGS, Exercise, files_in, pytest_files
from mlref.course.folders import add_missing
from mlref.course.results import PASSED, Marks, Result
from mlref.course.runner import Job, Limits, run_jobs
from mlref.errors import InputError
from mlref.files import write_whole


def handout_files(exercises: Sequence[Exercise]) -> dict[str, bytes]:
    """The exercises' own folders, and so never the solutions, which lie beside them."""
    return pytest_files() | {
        f"{exercise.name}/{name}": content
        for exercise in exercises
        for name, content in files_in(exercise.folder).items()
    }


def hand_out(exercises: Sequence[Exercise], folder: Path) -> list[str]:
    """Put the exercises in a folder, keeping every file that is there. Gives those added."""
    if folder.exists() and not folder.is_dir():
        raise InputError(f"{folder} is a file. Name a folder, such as: mlref course start course")
    for name, content in pytest_files().items():
        differs = (folder / name).is_file() and (folder / name).read_bytes() != content
        if differs and not _holds_exercises(folder):
            raise InputError(f"{folder} has a {name} of its own. Name a new folder.")
    return add_missing(folder, handout_files(exercises))


def outdated(exercises: Sequence[Exercise], folder: Path) -> dict[str, bytes]:
    """The files in a folder that differ from those of these exercises, other than the answers."""
    answers = {f"{exercise.name}/{exercise.answer.name}" for exercise in exercises}
    return {
        name: content
        for name, content in handout_files(exercises).items()
        if name not in answers
        and (folder / name).is_file()
        and (folder / name).read_bytes().splitlines() != content.splitlines()
    }


def refresh(exercises: Sequence[Exercise], folder: Path) -> list[str]:
    """Replace the `outdated` files, keeping a copy of each beside it. Gives those replaced."""
    files = outdated(exercises, folder)
    for name, content in files.items():
        copies = (folder / f"{name}.old{n if n > 1 else ''}" for n in count(1))
        write_whole(next(c for c in copies if not c.exists()), (folder / name).read_bytes())
        write_whole(folder / name, content)
    return list(files)


def _holds_exercises(folder: Path) -> bool:
    return any(folder.glob(f"*/{SETTINGS}"))


def course_folder(start: Path) -> Path:
    """The folder of exercises that someone working in `start` means."""
    for folder in (start, start / "exercises", start.resolve().parent):
        if _holds_exercises(folder):
            return folder
    raise InputError(
        f"There are no exercises in {start.resolve()}. Go to the folder that holds them, or get "
        "them with: mlref course start DIR"
    )


def current_marks(exercises: Sequence[Exercise]) -> Marks:
    """Test the answers as they stand."""
    jobs = [Job(e, e.answer.read_bytes() if e.answer.is_file() else b"") for e in exercises]
    return dict(zip((e.name for e in exercises), run_jobs(jobs, Limits()), strict=True))


def next_task(exercises: Sequence[Exercise]) -> tuple[Exercise, Result] | None:
    """The first unfinished exercise, and the first of its tests that does not pass."""
    for exercise in exercises:
        for result in current_marks([exercise])[exercise.name]:
            if result.status != PASSED:
                return exercise, result
    return None
