"""Right and wrong answers to the bundled exercises, made from the model solutions."""

import ast
import dataclasses
import functools
import inspect
import random
import tempfile
import types
import warnings
from pathlib import Path

import pytest

from mlref.course import check
from mlref.course.answer import Answer, Feedback, NotStarted
from mlref.course.checking import TOLERANCE, Mistake
from mlref.course.exercise import BUNDLED, find_exercises
from mlref.course.results import FAILED, NOT_STARTED, PASSED, Result
from mlref.course.runner import Job, Limits, run_jobs

EXERCISES = find_exercises()


def _parts(exercise):
    text = (BUNDLED / "solutions" / f"{exercise.name}.py").read_text(encoding="utf-8")
    code, _, edits = text.partition("\nMISTAKES = ")
    return code, ast.literal_eval(edits)


def solution(exercise):
    return _parts(exercise)[0]


def edits(exercise):
    return _parts(exercise)[1]


def mistaken(exercise, name):
    return edited(exercise, *edits(exercise)[name])


def edited(exercise, old, new):
    assert solution(exercise).count(old) == 1, f"{old!r} must occur once in the solution"
    return solution(exercise).replace(old, new)


ENTROPY, GAIN = find_exercises(only=["1-2"])


def marked(exercise, *sources):
    """The results of each answer, which is text or bytes, from the real grader."""
    jobs = [Job(exercise, s.encode() if isinstance(s, str) else s) for s in sources]
    return list(run_jobs(jobs, Limits()))


@functools.cache
def _test_file(path):
    module = types.ModuleType(path.stem)
    exec(compile(path.read_bytes(), path, "exec"), vars(module))
    return vars(module)


def _defined(exercise):
    paths = sorted(exercise.folder.glob("test_*.py"))
    return {name: value for path in paths for name, value in _test_file(path).items()}


def mistakes(exercise):
    return {name: value for name, value in _defined(exercise).items() if isinstance(value, Mistake)}


def each_test_of(exercise):
    return [value for name, value in _defined(exercise).items() if name.startswith("test_")]


class _Names:
    def __getattr__(self, name):
        return name


@functools.cache
def checks(test, seed):
    """The function's name, cases and tolerance of each `check` in a test that generates inputs."""
    found = []

    def record(name, cases, tolerance=TOLERANCE):
        found.append((name, list(cases), tolerance))

    if "rng" in inspect.signature(test).parameters:
        recording = types.FunctionType(test.__code__, test.__globals__ | {"check": record})
        rng = random.Random(f"{seed}/{test.__name__}")
        rng.random()  # the answer fixture takes the first draw
        recording(_Names(), rng)
    return found


def quickly_marked(exercise, source, seed="", function=None):
    """What `marked` gives, without a process for each answer or generating the inputs again.

    If a function is named, the tests of other functions are left out.
    """
    with tempfile.TemporaryDirectory() as scratch, warnings.catch_warnings(action="ignore"):
        copy = dataclasses.replace(exercise, folder=Path(scratch, exercise.name))
        copy.folder.mkdir()
        copy.answer.write_bytes(source.encode() if isinstance(source, str) else source)
        return [
            _result(test, Answer(copy, list(mistakes(exercise).values())), seed)
            for test in each_test_of(exercise)
            if function is None or function in test.__code__.co_names
        ]


def _result(test, answer, seed):
    status, message = PASSED, ""
    random.seed(0)
    try:
        for name, cases, tolerance in checks(test, seed):
            check(getattr(answer, name), cases, tolerance)
        if not checks(test, seed):
            test(answer)
    except (Feedback, pytest.fail.Exception) as error:
        status, message = NOT_STARTED if isinstance(error, NotStarted) else FAILED, str(error)
    title = test.__name__.removeprefix("test_").replace("_", " ")
    function = answer.functions_used[-1] if answer.functions_used else ""
    points = test.pytestmark[0].args[0]
    return Result(title, points, status, message, function, skipped_lines=answer.skipped_lines)


HIDDEN = {
    "01_entropy/test_secret.py": """
import pytest
from mlref.course import Case, check

@pytest.mark.points(5)
def test_confidential(answer):
    check(answer.entropy, [Case([7777, 7777], gives=1)])
"""
}
