"""The pytest plugin that scores exercises.

It has no entry point. The `conftest.py` beside the exercises loads it, so that no other run of
pytest pays for it, and it leaves alone any test that is not in an exercise's folder.
"""

import random
import re
from collections.abc import Generator
from typing import Any

import pytest

from mlref.course.answer import Answer, Feedback, LeftOver, NotStarted
from mlref.course.checking import Mistake
from mlref.course.exercise import SETTINGS, Exercise
from mlref.course.results import FAILED, NOT_STARTED, PASSED, Marks, Result, feedback
from mlref.course.showing import clipped

RESULT = pytest.StashKey[Result]()
SEED = pytest.StashKey[str]()
_ITEMS = pytest.StashKey[list[pytest.Item]]()
_ANSWER = pytest.StashKey[Answer]()


def pytest_configure(config: pytest.Config) -> None:
    config.addinivalue_line("markers", "points(n): what a test of an exercise is worth, if not 1")


@pytest.fixture
def rng(request: pytest.FixtureRequest) -> random.Random:
    """The source of a test's generated inputs, which are the same on every run."""
    return random.Random(f"{request.config.stash.get(SEED, '')}/{request.node.name}")


@pytest.fixture
def answer(request: pytest.FixtureRequest, rng: random.Random) -> Answer:
    """The student's file, with the misconceptions that the test's file lists."""
    random.seed(rng.random())  # so that a student's experiment gets the same mark every time
    mistakes = [value for value in vars(request.module).values() if isinstance(value, Mistake)]
    request.node.stash[_ANSWER] = Answer(Exercise.read(request.path.parent), mistakes)
    return request.node.stash[_ANSWER]


@pytest.hookimpl(tryfirst=True)
def pytest_collection_finish(session: pytest.Session) -> None:
    """Every test counts as failed until it has been seen to pass."""
    items = [item for item in session.items if item.path.with_name(SETTINGS).is_file()]
    session.config.stash[_ITEMS] = items
    for item in items:
        marker = item.get_closest_marker("points")
        title = item.name.removeprefix("test_").replace("_", " ")
        item.stash[RESULT] = Result(title, float(marker.args[0]) if marker else 1)


@pytest.hookimpl(wrapper=True)
def pytest_runtest_makereport(
    item: pytest.Item, call: pytest.CallInfo[None]
) -> Generator[None, pytest.TestReport, pytest.TestReport]:
    """Record how a test ended, and put the feedback in place of its traceback."""
    if RESULT not in item.stash:
        return (yield)
    result, answer = item.stash[RESULT], item.stash.get(_ANSWER, None)
    if answer is not None and answer.functions_used:
        function = answer.functions_used[-1]
        result = result._replace(function=function, skipped_lines=answer.skipped_lines)
    if call.excinfo:
        error = call.excinfo.value
        message = str(error) if isinstance(error, Feedback) else _unplanned(error)
        if isinstance(error, LeftOver):  # the file needs mending, and the function needs no hint
            result = result._replace(function="")
        status = NOT_STARTED if isinstance(error, NotStarted) else FAILED
        item.stash[RESULT] = result._replace(status=status, message=message)
        brief = pytest.fail.Exception(message, pytrace=False)
        call.excinfo = pytest.ExceptionInfo.from_exception(
            brief.with_traceback(error.__traceback__)
        )
    elif call.when == "call":
        item.stash[RESULT] = result._replace(status=PASSED, message="")
    return (yield)


def _unplanned(error: BaseException) -> str:
    if isinstance(error, AssertionError | pytest.fail.Exception):
        return clipped(str(error))
    return clipped(f"The test could not go on. {type(error).__name__}: {error}")


def pytest_terminal_summary(terminalreporter: Any, config: pytest.Config) -> None:
    """End the run with the feedback and the score table."""
    marks: Marks = {}
    for item in config.stash.get(_ITEMS, []):
        marks.setdefault(item.path.parent.name, []).append(item.stash[RESULT])
    for report in terminalreporter.stats.get("error", []) if config.option.tbstyle == "no" else []:
        if report.when == "collect":
            terminalreporter.write_line(report.longreprtext)
    errors = terminalreporter.stats.get("error", [])
    if any(re.search("(Import|ModuleNotFound)Error: .*mlref", e.longreprtext) for e in errors):
        terminalreporter.write_line(
            "\nThese tests may be for another version of mlref. To replace them and keep your "
            "answers, run:\n  mlref course start . --refresh"
        )
    if marks and not config.option.collectonly and "error" not in terminalreporter.stats:
        terminalreporter.write_line("\n" + feedback(marks))
