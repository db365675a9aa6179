"""Working out whose work is whose, in a folder of submissions."""

import re
import zipfile
from collections import Counter, defaultdict
from collections.abc import Hashable, Sequence
from pathlib import Path, PurePosixPath
from string import digits

from mlref.course.exercise import Exercise
from mlref.course.submissions import (
    CANVAS,
    MOODLE,
    copies_of,
    is_work,
    is_zip,
    read_code,
)
from mlref.errors import InputError, listing

_VERSION_WORDS = set(
    re.findall(
        r"\w+",
        "answer assignment attempt backup code copy course desktop download downloads draft ex "
        "exercise exercises final first fixed homework hw lab latest my new newer newest of old "
        "older oldest original py second solution src starter submission third try txt v version "
        "week work zip",
    )
)
"""Words by which one student tells copies apart."""

_IDENTIFIER = re.compile(r"\w*\d{3}\w*|(s|student|user|group|team)\d+")
_DATE = r"20\d\d[-_.]?[01]\d[-_.]?[0-3]\d(?:[-_t ]?\d{4,6}(?:\.\d+)?)?"


def find_students(folder: Path, exercises: Sequence[Exercise]) -> dict[str, list[Path]]:
    """What each student handed in, by their identifier.

    A folder or a zip is one student's, and is named after them. Loose files are gathered by the
    part of their names that says whose they are.
    """
    if not folder.is_dir():
        remedy = "Unzip it first" if zipfile.is_zipfile(folder) else "Check its name"
        raise InputError(f"{folder} is not a folder of submissions. {remedy}.")
    entries = [path for path in sorted(folder.iterdir()) if is_work(path.name)]
    packed = {p: p.stem if is_zip(p) else p.name for p in entries if p.is_dir() or is_zip(p)}
    loose = {p: _sender(p.name, exercises[0].course_topics) for p in entries if p not in packed}
    if any((folder / (e.name if packed else "") / e.answer.name).is_file() for e in exercises):
        raise InputError(f"{folder} is one student's work. Name the folder that holds them all.")
    if not packed and not any(loose.values()):
        raise InputError(f"{folder} must hold a folder or a zip file for each student.")
    uses = Counter(name.casefold() for name in packed.values())
    if twice := [path.name for path, name in packed.items() if uses[name.casefold()] > 1]:
        raise InputError(f"{listing(twice)} are from the same student. Keep one for each.")

    students: dict[str, list[Path]] = {}
    spellings: dict[str, str] = {}
    for path in entries:
        if path in loose:
            name = loose[path] or path.name
        elif is_zip(path) and (account := _account(path.name)) and account in loose.values():
            name = account
        else:
            name = packed[path]
        students.setdefault(spellings.setdefault(name.casefold(), name), []).append(path)
    for path in packed:
        if owners := _several_owners(path, exercises, alone=len(students) == 1):
            remedy = "Unzip it, and grade" if is_zip(path) else "Grade"
            raise InputError(
                f"{path} seems to hold several students' work: {listing(owners, most=3)}. {remedy} "
                "the folder that has an entry for each student. If it is one student's, delete "
                "the copies that should not count."
            )
    return students


def _account(name: str) -> str:
    """The student that a name from Moodle or Canvas stands for, if it is such a name.

    Examples:
        >>> _account("Student One_123_assignsubmission_file_entropy.py")
        'Student One_123_assignsubmission_file'
        >>> _account("onestudent_LATE_123_4567_entropy-1.py")
        'onestudent_123'
    """
    if moodle := MOODLE.match(name):
        return moodle[1] + "file"  # the name of the folder, when Moodle makes folders
    if anonymous := re.match(r"(?:LATE_)?(anon_[^_]+)_", name):
        return anonymous[1]
    canvas = CANVAS.match(name)
    return canvas[1] + canvas[2] if canvas else ""


def _sender(name: str, topics: Sequence[str]) -> str:
    """Whose a loose file is, if its name says.

    Examples:
        >>> [_sender(n, ["gain"]) for n in ("s1_gain (1).py", "Gain-s1.py.txt", "gain-1.py")]
        ['s1', 's1', '']
    """
    if (account := _account(name)) or ".py" not in name.lower():
        return account
    stem = re.split(r" ?\(\d+\)|\.py", name, flags=re.IGNORECASE)[0]
    any_topic = "|".join(map(re.escape, sorted(topics, key=len, reverse=True)))
    topic = rf"(?<![^\W_])(?:{any_topic})(?:-\d\d?)?(?![^\W_])"
    if found := list(re.finditer(topic, stem, re.IGNORECASE)):
        stem = stem[: found[-1].start()] or stem[found[-1].end() :]
    return stem.strip(" _-.")


def _several_owners(path: Path, exercises: Sequence[Exercise], alone: bool) -> list[PurePosixPath]:
    """Copies of one answer that seem to be different students', if the path holds any.

    They do if their paths have two identifiers of one form, such as s001 and s002, or if worked
    copies go by three names. When the class has nobody else, it is enough that they are in two
    folders with names, or in six of any kind.
    """
    files = read_code([path], exercises, [])
    for exercise in exercises:
        copies = copies_of(exercise, files)
        forms: dict[str, dict[Hashable, PurePosixPath]] = defaultdict(dict)
        for file, _ in copies:
            for form, identifier in _identifiers(file.path, exercise):
                forms[form][identifier] = file.path
        worked = [file.path for file, rank in copies if rank < 2]
        signs = [(owners, 2) for owners in forms.values()]
        signs.append((_by_name({place: _words(place, exercise) for place in worked}), 3))
        if alone:
            signs.append((_by_name({place: _words(place.parent, exercise) for place in worked}), 2))
            signs.append(({place.parent: place for place in worked}, 6))
        for owners, enough in signs:
            if len(places := set(owners.values())) >= enough:
                return sorted(places)
    return []


def _words(path: PurePosixPath, exercise: Exercise) -> set[str]:
    """The words of a path, other than those for the exercise, a date or a version."""
    text = re.sub(f"{_DATE}|{re.escape(exercise.answer.stem.lower())}", " ", str(path).lower())
    words = re.findall(r"[^\W_]+", text)
    words = [word if _IDENTIFIER.fullmatch(word) else word.rstrip(digits) for word in words]
    return set(words) - _VERSION_WORDS - {""}


def _by_name(words: dict[PurePosixPath, set[str]]) -> dict[Hashable, PurePosixPath]:
    """A path for each name. A name is the words of a path that not all of the others have."""
    common = set.intersection(*words.values()) if words else set()
    return {frozenset(own - common): path for path, own in words.items() if own - common}


def _identifiers(path: PurePosixPath, exercise: Exercise) -> list[tuple[str, str]]:
    """What in a path could identify a student, each after its form: s001 has the form s9."""
    for part in path.parts:
        if account := _account(part):
            return [("Moodle" if MOODLE.match(part) else "Canvas", account)]
    identifiers = filter(_IDENTIFIER.fullmatch, _words(path, exercise))
    return [(re.sub(r"\d+", "9", word), word) for word in identifiers]
