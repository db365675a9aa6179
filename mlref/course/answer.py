"""Loading a student's file and calling its functions, so that every accident has an explanation.

The file's top-level statements run one at a time, and one that fails is skipped. So a plot, a
question for the keyboard or a trial that goes wrong costs nothing unless a function depends on it.
"""

import __future__

import ast
import builtins
import copy
import io
import signal
import sys
import time
import traceback
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass
from functools import partial
from pathlib import Path
from types import CodeType, FrameType, ModuleType
from typing import Any, NamedTuple

import pytest

from mlref.course.exercise import Exercise
from mlref.course.showing import call_text, clipped
from mlref.course.source import parsed, work_in

SECONDS = 2
"""The processor time that one call may take."""

LOADING_SECONDS = 5
"""How long one top-level statement may compute or wait."""

_BACK_DOORS = {"builtins", "importlib", "pkgutil", "pydoc", "runpy", "subprocess"}
_OPEN = (sys.stdlib_module_names - _BACK_DOORS) | {"numpy"}
_OWN_WORK = "the exercise is to write it yourself"
_MOST_NOTES = 5


class Feedback(AssertionError):
    """A failure that is already in words for the student."""


class NotStarted(Feedback):
    """The function is still as it was handed out."""


class LeftOver(Feedback):
    """The function is written, but some of the starter is in its way."""


class Crash(Feedback):
    """The student's code raised `error`. `account` says what and where."""

    def __init__(self, doing: str, error: BaseException, path: Path) -> None:
        self.error, self.account = error, _account(error, path)
        super().__init__(f"{doing}\n{self.account}")


class _TooSlow(BaseException):
    """Not an `Exception`, so that a student's `except Exception` lets it through."""


@dataclass(frozen=True)
class Function:
    """One of the student's functions. It is called on a copy of its arguments, against a clock."""

    name: str
    code: Callable[..., Any]
    path: Path
    mistakes: Sequence[Any]

    def __call__(self, *arguments: Any) -> Any:
        own = copy.deepcopy(arguments)
        with _watched(self.path, lambda: call_text(self.name, arguments)):
            return self.code(*own)


class _Loaded(NamedTuple):
    names: dict[str, Any]
    notes: list[str]


_slow_files: dict[tuple[Path, bytes], _Loaded] = {}
"""Each test runs the file afresh, unless that takes over a second."""


class Answer:
    """A student's file. `answer.entropy` is the function of that name in it."""

    def __init__(self, exercise: Exercise, mistakes: Sequence[Any] = ()) -> None:
        self._exercise, self._mistakes = exercise, mistakes
        self._loaded: _Loaded | None = None
        self.functions_used: list[str] = []

    def __getattr__(self, name: str) -> Function:
        if name.startswith("_"):
            raise AttributeError(name)
        path = self._exercise.answer
        if self._loaded is None:
            self._loaded = _load(self._exercise)
        self.functions_used.append(name)
        if not callable(self._loaded.names.get(name)):
            raise Feedback(f"{path.name} has no function {name}. Keep the starter's names.")
        mistakes = [mistake for mistake in self._mistakes if mistake.function == name]
        return Function(name, self._loaded.names[name], path, mistakes)

    @property
    def skipped_lines(self) -> str:
        """Which top-level statements failed, and why."""
        notes = self._loaded.notes if self._loaded else []
        more = [f"{len(notes) - _MOST_NOTES} more were skipped."] * (len(notes) > _MOST_NOTES)
        return "\n".join(notes[:_MOST_NOTES] + more)


def _load(exercise: Exercise) -> _Loaded:
    """Run the file, and give the names that it defines."""
    path = exercise.answer
    if not path.is_file():
        raise Feedback(f"{path.name} is missing. Run mlref course start again to get a new one.")
    source = path.read_bytes()
    if b"\0" in source:
        raise Feedback(f"{path.name} is not plain UTF-8 text. Save it as UTF-8.")
    if (path, source) in _slow_files:
        return _slow_files[path, source]
    with _watched(path, lambda: f"Python could not load {path.name}."):
        statements = list(_compiled(parsed(source, str(path)), path))
    start = time.monotonic()
    with _no_terminal():
        loaded = _run(statements, exercise)
    if time.monotonic() > start + 1:
        _slow_files[path, source] = loaded
    return loaded


def _compiled(tree: ast.Module, path: Path) -> Iterator[tuple[int, CodeType]]:
    """Each top-level statement, with its line. `import a, b` counts as two."""
    for node in list(ast.walk(tree)):
        if isinstance(node, ast.Attribute) and node.attr in ("modules", "__globals__"):
            guard = ast.Name("__guard__", ast.Load())
            node.value = ast.Call(guard, [node.value, ast.Constant(node.attr)], [])
    lazy_annotations = __future__.annotations.compiler_flag  # they may name a refused library
    for statement in ast.fix_missing_locations(tree).body:
        parts: list[ast.stmt] = [statement]
        match statement:
            case ast.Import(names):
                parts = [ast.Import([name]) for name in names]
            case ast.ImportFrom(module, names, level):
                parts = [ast.ImportFrom(module, [name], level) for name in names]
        for part in parts:
            alone = ast.Module([ast.copy_location(part, statement)], [])
            yield statement.lineno, compile(alone, path, "exec", lazy_annotations)


def _run(statements: Sequence[tuple[int, CodeType]], exercise: Exercise) -> _Loaded:
    path, notes = exercise.answer, []
    module = sys.modules["answer"] = ModuleType("answer")  # dataclasses look their module up
    guards = {"__import__": _importer(exercise.provided), "__guard__": _guard}
    names = vars(module)
    names.update(__builtins__=vars(builtins) | guards, __file__=str(path))
    kept = [*exercise.hints, *(name.rpartition(".")[2] for name in exercise.provided)]
    for line, code in statements:
        functions = {name: names[name] for name in kept if callable(names.get(name))}
        try:
            with _watched(path, partial("Line {} was skipped.".format, line), loading=True):
                exec(code, names)
        except LeftOver:
            pass  # the function's own tests say so
        except Feedback as failure:
            notes.append(str(failure))
        for name, function in functions.items():
            if not callable(names.get(name)):  # as after the trial gain = gain(values, classes)
                names[name] = function
    return _Loaded(names, list(dict.fromkeys(notes)))


class _Nowhere(io.TextIOBase):
    def write(self, text: str) -> int:
        return len(text)


@contextmanager
def _no_terminal() -> Iterator[None]:
    """Nobody types, and what is printed is dropped."""
    streams = sys.stdin, sys.stdout, sys.stderr
    sys.stdin, sys.stdout, sys.stderr = io.StringIO(), _Nowhere(), _Nowhere()
    try:
        yield
    finally:
        sys.stdin, sys.stdout, sys.stderr = streams


def _guard(owner: Any, attribute: str) -> Any:
    """The owner of an attribute, unless the attribute is a way round the rule on imports."""
    if owner is sys or attribute == "__globals__":
        raise ImportError(f".{attribute} may not be used here: {_OWN_WORK}.")
    return owner


def _importer(provided: Sequence[str]) -> Callable[..., ModuleType]:
    """An `import` that gives only the standard library, numpy and what the exercise provides."""
    lines = ["from {0} import {2}".format(*name.rpartition(".")) for name in provided]
    offer = "".join(f"\n    {line}" for line in lines)

    def guarded(
        name: str, globals: Any = None, locals: Any = None, fromlist: Any = (), level: int = 0
    ) -> ModuleType:
        for wanted in [f"{name}.{part}" for part in fromlist or ()] or [name]:
            is_open = name.partition(".")[0] in _OPEN and wanted != "sys.modules"
            if not is_open and not (fromlist and any(_is_same(wanted, p) for p in provided)):
                raise ImportError(
                    f"{wanted} may not be used here: {_OWN_WORK}. You may import numpy and the "
                    f"standard library{', and:' if offer else '.'}{offer}"
                )
        return builtins.__import__(name, globals, locals, fromlist, level)

    return guarded


def _is_same(wanted: str, provided: str) -> bool:
    """Whether an import names what is provided, from its package or from a file inside that."""
    package, _, name = provided.rpartition(".")
    return wanted.startswith(f"{package}.") and wanted.endswith(f".{name}")


@contextmanager
def _watched(path: Path, doing: Callable[[], str], loading: bool = False) -> Iterator[None]:
    """Turn whatever goes wrong in the student's code into `Feedback`."""
    seconds = LOADING_SECONDS if loading else SECONDS
    try:
        with _clock(path, seconds, waiting_counts=loading):
            yield
    except pytest.exit.Exception:  # the student has left the debugger
        raise
    except NotImplementedError as error:
        raise _unfinished(doing(), error, path) from None
    except _TooSlow as error:
        raise Feedback(
            f"{doing()}\nIt was stopped after {seconds} seconds{_place(error, path)}\n"
            "Is there a loop that never ends?"
        ) from None
    except (Exception, SystemExit) as error:
        raise Crash(doing(), error, path) from error


def _unfinished(doing: str, error: NotImplementedError, path: Path) -> Feedback:
    """Tell a function that is not started from one in which the starter's `raise` was left."""
    *callers, last = traceback.extract_tb(error.__traceback__)
    if last.filename != str(path) or last.name == "<module>":
        return Crash(doing, error, path)
    line = last.lineno or 0
    nodes = ast.walk(parsed(path.read_bytes()))
    namesakes = [n for n in nodes if isinstance(n, ast.FunctionDef) and n.name == last.name]
    for function in filter(work_in, namesakes):
        if function.lineno <= line <= (function.end_lineno or 0):
            return LeftOver(
                f"The starter's raise NotImplementedError is still in {last.name}. "
                f"Delete line {line}."
            )
    if written := next(filter(work_in, namesakes), None):
        starter = namesakes[-1]
        return LeftOver(
            f"The starter's {last.name} replaces yours, which is at line "
            f"{written.lineno}. Delete lines {starter.lineno} to {starter.end_lineno}."
        )
    if any(caller.filename == str(path) for caller in callers):
        return Feedback(f"{doing}\nIt calls {last.name}, which is not started.")
    return NotStarted("not started")


@contextmanager
def _clock(path: Path, seconds: float, waiting_counts: bool) -> Iterator[None]:
    """Interrupt the student's code when its time is up, but never while it is in a debugger."""
    if not hasattr(signal, "setitimer"):  # Windows
        yield
        return

    def interrupt(_: int, frame: FrameType | None) -> None:
        frames = [frame for frame, _ in traceback.walk_stack(frame)]
        in_debugger = any(frame.f_globals.get("__name__") == "bdb" for frame in frames)
        if not in_debugger and any(frame.f_code.co_filename == str(path) for frame in frames):
            raise _TooSlow

    timer = signal.ITIMER_REAL if waiting_counts else signal.ITIMER_PROF
    alarm = signal.SIGALRM if waiting_counts else signal.SIGPROF
    before = signal.signal(alarm, interrupt)
    signal.setitimer(timer, seconds, 0.01)  # and again, since a bare `except:` may swallow it
    try:
        yield
    finally:
        signal.setitimer(timer, 0)
        signal.signal(alarm, before)


def _account(error: BaseException, path: Path) -> str:
    if isinstance(error, SyntaxError):
        place = f" at line {error.lineno}: {clipped((error.text or '').strip())}"
        return f"{type(error).__name__}{place}\n{error.msg}"
    return f"It raised {type(error).__name__}{_place(error, path)}\n{clipped(str(error))}".strip()


def _place(error: BaseException, path: Path) -> str:
    """The last line of the student's own that was running."""
    own = [f for f in traceback.extract_tb(error.__traceback__) if f.filename == str(path)]
    return f" at line {own[-1].lineno}: {clipped(own[-1].line or '')}" if own else "."
