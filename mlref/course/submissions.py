"""Finding the answer files in what one student hands in.

Browsers, Moodle, Canvas and students all rename files, so an answer is known by the functions that
it defines as well as by its name.

Nothing is ever extracted or copied by its own name. An answer is read into memory, and the runner
writes it under the exercise's name, so no path inside a zip can lead anywhere.
"""

import ast
import io
import lzma
import os
import re
import time
import zipfile
import zlib
from collections.abc import Callable, Iterator, Sequence
from contextlib import ExitStack
from dataclasses import dataclass, field
from functools import cached_property, partial
from pathlib import Path, PurePosixPath
from typing import IO, NamedTuple

from mlref.course.exercise import Exercise
from mlref.course.source import parsed, work_in
from mlref.errors import listing

MOST_BYTES = 2**20
"""The largest answer file."""

MOST_FILES = 1000
"""How many of one student's files are looked into."""

_MOST_BYTES_OF_AN_INNER_ZIP = 50 * 2**20
_MOST_ZIPS_DEEP = 3

_NOT_WORK = {"__macosx", "__pycache__", "site-packages"}
_UNREADABLE = (OSError, EOFError, ValueError, RuntimeError)  # the last if a zip has a password
_UNREADABLE_ZIP = (*_UNREADABLE, zipfile.BadZipFile, zlib.error, lzma.LZMAError)

_SEPARATOR = re.compile(r"[\W_]")
_CODE_NAME = re.compile(r"\.py|\.txt|^[^.]*$", re.IGNORECASE)
_DEFINITION = re.compile(rb"(?:^|\r|\xef\xbb\xbf)def +(\w+)", re.MULTILINE)
_EXERCISE_TEST = re.compile(rb"^def test_\w+\(answer\b", re.MULTILINE)
_COPY_NUMBER = re.compile(r"(?:\(|-|copy |\.py\.)(\d{1,3})\b", re.IGNORECASE)

MOODLE = re.compile(r"(.+?_assignsubmission_)(?:file|onlinetext)(?:_|$)")
"""The start of a name from Moodle: `Student One_123_assignsubmission_file_entropy.py`."""

CANVAS = re.compile(r"(\w+?)(?:_LATE|_late)?(_\d+)_(?:(\d+)_|(?:text|link)\.html$)")
"""The start of a name from Canvas: `onestudent_123_4567_entropy.py`. 4567 numbers the upload."""


@dataclass
class Submission:
    """One student's answers by exercise, and notes on anything odd about the files."""

    answers: dict[str, bytes] = field(default_factory=dict)
    notes: list[str] = field(default_factory=list)


class _File(NamedTuple):
    path: PurePosixPath
    saved: float
    open: Callable[[], IO[bytes]]


@dataclass
class Code:
    """A file that may be an answer, with the time at which it was saved."""

    path: PurePosixPath
    saved: float
    source: bytes

    @cached_property
    def defines(self) -> set[str]:
        """The names of its functions, which are found even if it has a syntax error."""
        text = self.source.replace(b"\0", b"")  # as in UTF-16
        return {name.decode() for name in _DEFINITION.findall(text)}

    @cached_property
    def work(self) -> set[tuple[str, str]]:
        """Each function's statements, apart from comments and layout."""
        try:
            functions = [f for f in parsed(self.source).body if isinstance(f, ast.FunctionDef)]
            return {(f.name, ast.dump(statement)) for f in functions for statement in work_in(f)}
        except (SyntaxError, ValueError, RecursionError, MemoryError):
            return {(name, "something that does not parse") for name in self.defines}

    @property
    def copy_number(self) -> tuple[int, int]:
        """What rises with each upload to Canvas, and with each download of the same name."""
        canvas = CANVAS.match(self.path.name)
        numbers = _COPY_NUMBER.findall(self.path.name)
        return int((canvas and canvas[3]) or 0), int(numbers[-1]) if numbers else 0


def read_submission(paths: Path | Sequence[Path], exercises: Sequence[Exercise]) -> Submission:
    """The answers in a student's folders, zips or loose files, at any depth."""
    paths = [paths] if isinstance(paths, Path) else paths
    submission = Submission()
    files = read_code(paths, exercises, submission.notes)
    for exercise in exercises:
        if copies := copies_of(exercise, files):
            submission.answers[exercise.name] = _chosen(exercise, copies, submission.notes).source
        elif near := [f for f in files if _mentions(f.path.name, exercise) and not f.defines]:
            why = f"it is not a Python file with the functions of {exercise.answer.name}"
            submission.notes.append(f"{near[0].path} was not graded, because {why}.")
    if not submission.answers and not submission.notes:
        wanted = listing((exercise.answer.name for exercise in exercises), most=2)
        submission.notes.append(f"{paths[0].name} holds none of the answer files, {wanted}.")
    return submission


def is_work(name: str) -> bool:
    """Whether a file or folder is the student's own, and not a tool's."""
    return name == ".." or not (name.startswith(".") or name.lower() in _NOT_WORK)


def is_zip(path: Path) -> bool:
    """Whether it is a file that is named like a zip."""
    return path.suffix.lower() == ".zip" and path.is_file()


def _may_be_code(name: str) -> bool:
    """Whether a name could be that of a Python file, as `entropy.py.txt` could."""
    return bool(_CODE_NAME.search(name))


def _mentions(name: str, exercise: Exercise) -> bool:
    """Whether a name holds the exercise's topic, as `s123 Gain-Ratio (1).py` holds gain_ratio."""
    topic = exercise.name.partition("_")[2]
    return _SEPARATOR.sub("", topic).lower() in _SEPARATOR.sub("", name).lower()


def read_code(paths: Sequence[Path], exercises: Sequence[Exercise], notes: list[str]) -> list[Code]:
    """The files that may be answers. An exercise's tests are not."""
    names, found = {exercise.answer.name.lower() for exercise in exercises}, []
    with ExitStack() as archives:
        files = [file for path in paths for file in _files(path, archives, notes)]
        named = {f.path for f in files if any(_mentions(f.path.name, e) for e in exercises)}
        others = named - {file.path for file in files if _may_be_code(file.path.name)}
        found += [Code(path, 0, b"") for path in sorted(others)]  # such as a notebook, for a note
        files = [file for file in files if _may_be_code(file.path.name)]
        files.sort(key=lambda file: (file.path not in named, len(file.path.parts)))
        if len(files) > MOST_FILES:
            notes.append(f"Only {MOST_FILES:,} of the {len(files):,} files were looked into.")
        for file in files[:MOST_FILES]:
            try:
                with file.open() as stream:
                    code = Code(file.path, file.saved, stream.read(MOST_BYTES + 1))
            except _UNREADABLE_ZIP:
                if file.path in named:
                    why = "it is damaged, or needs a password"
                    notes.append(f"{file.path} could not be read: {why}.")
                continue
            if len(code.source) > MOST_BYTES:
                if file.path in named:
                    notes.append(f"{file.path} was not graded, because it is larger than 1 MB.")
            elif file.path.name.lower() in names or not _EXERCISE_TEST.search(code.source):
                found.append(code)
    return found


def _files(path: Path, archives: ExitStack, notes: list[str]) -> Iterator[_File]:
    """The files under a path, and in any zips there. Links, which could lead anywhere, are not."""
    if is_zip(path):
        yield from _members(_on_disk(path, path.parent), PurePosixPath(), archives, notes)
    elif path.is_file() and _may_be_code(path.name):
        yield _on_disk(path, path.parent)
    elif not path.is_dir():
        notes.append(f"{path.name} is neither a folder nor a zip file.")
    for parent, folders, names in os.walk(path):
        folders[:] = sorted(filter(is_work, folders))
        for found in (Path(parent, name) for name in sorted(filter(is_work, names))):
            if found.is_file() and not found.is_symlink():
                file = _on_disk(found, path)
                yield from _members(file, file.path, archives, notes) if is_zip(found) else [file]


def _on_disk(path: Path, top: Path) -> _File:
    inside = PurePosixPath(path.relative_to(top).as_posix())
    return _File(inside, path.stat().st_mtime, partial(io.FileIO, path))


def _members(
    zipped: _File, top: PurePosixPath, archives: ExitStack, notes: list[str], depth: int = 1
) -> Iterator[_File]:
    """The files in a zip, and in the zips in that, with paths that start at `top`."""
    try:
        archive = archives.enter_context(zipfile.ZipFile(archives.enter_context(zipped.open())))
    except _UNREADABLE_ZIP:
        notes.append(f"{zipped.path.name} is not a whole zip file.")
        return
    for member in archive.infolist():
        inside = PurePosixPath(member.filename.replace("\\", "/").lstrip("/"))
        if member.is_dir() or not all(map(is_work, inside.parts)):
            continue
        saved = time.mktime((*member.date_time, 0, 0, -1))
        file = _File(top / inside, saved, partial(archive.open, member))
        if inside.suffix.lower() != ".zip":
            yield file
        elif depth < _MOST_ZIPS_DEEP and member.file_size <= _MOST_BYTES_OF_AN_INNER_ZIP:
            yield from _members(file, file.path, archives, notes, depth + 1)
        else:
            notes.append(f"{file.path} was not opened: it is too large, or inside too many zips.")


def copies_of(exercise: Exercise, files: Sequence[Code]) -> list[tuple[Code, int]]:
    """The files that could be the answer, each with a rank. The lowest is the likeliest.

    | Rank | The file |
    |---|---|
    | 0 | Has work in it, and the answer's name or one with its topic and all of its functions |
    | 1 | Has work in it, and either the topic and some of the functions, or all of them |
    | 2, 3 | The same, but no work is to be seen in the functions |
    | 4 | Is the untouched starter |
    """
    name, functions = exercise.answer.name.lower(), set(exercise.hints)
    taken = {f"{topic.lower()}.py" for topic in exercise.course_topics}
    starter = Code(PurePosixPath(name), 0, exercise.answer.read_bytes())
    copies = []
    for file in files:
        exact, defined = file.path.name.lower() == name, functions & file.defines
        if not exact and (not defined or file.path.name.lower() in taken):
            continue
        signs = 2 if exact else _mentions(file.path.name, exercise) + (defined == functions)
        if signs:
            worked = any(function in functions for function, _ in file.work - starter.work)
            untouched = file.source.split() == starter.source.split()
            copies.append((file, 4 if untouched else (2 - signs) + (0 if worked else 2)))
    return copies


def _chosen(exercise: Exercise, copies: Sequence[tuple[Code, int]], notes: list[str]) -> Code:
    """The newest of the likeliest copies. Unzipping can give them all much the same time."""
    name, best = exercise.answer.name, min(rank for _, rank in copies)
    likeliest = [file for file, rank in copies if rank == best]
    latest = max(file.saved for file in likeliest)
    newest = [file for file in likeliest if file.saved > latest - 1]
    chosen = max(
        newest,
        key=lambda file: (
            file.copy_number,
            file.path.name.lower() == name.lower(),
            file.path.parent.name.lower() == exercise.name.lower(),
            -len(file.path.parts),
            file.saved,
        ),
    )
    versions = {file.source for file, _ in copies}
    if len(versions) > 1:
        if any(file.source != chosen.source for file in newest):
            why = ", though another is as new"
        elif any(file.source != chosen.source for file in likeliest):
            why = ", as the newest"
        else:
            why = ""
        notes.append(f"There are {len(versions)} versions of {name}. {chosen.path} counts{why}.")
    elif chosen.path.name.lower() != name.lower():
        notes.append(f"{chosen.path} counts as {name}.")
    return chosen
