"""Running tests in processes of their own, under limits that this process enforces.

A child reports down a pipe twice: which tests there are, before any of the student's code has run,
and then how each one ended. Its exit status and what it prints earn nothing.

This contains accidents. It is not a security sandbox: a child has all of its user's rights.
"""

import json
import multiprocessing
import os
import signal
import tempfile
import threading
import time
from collections.abc import Callable, Iterable, Iterator, Mapping
from contextlib import contextmanager, suppress
from dataclasses import dataclass
from multiprocessing.connection import wait
from pathlib import Path
from typing import Any, NamedTuple, NoReturn

import psutil

from mlref.course import child
from mlref.course.exercise import SETTINGS, Exercise, files_in, pytest_files
from mlref.course.folders import write_files
from mlref.course.results import Result
from mlref.errors import InputError, require

MEGABYTE = 2**20
OUTPUT_MEGABYTES = 10
_SECONDS_TO_START = 120
_SECONDS_BETWEEN_LOOKS = 0.02


@dataclass(frozen=True)
class Limits:
    """What one answer to one exercise may use, and how many are tried at once."""

    seconds: float = 30
    megabytes: int = 1024
    jobs: int = min(os.cpu_count() or 1, 8)

    def __post_init__(self) -> None:
        require("--seconds", self.seconds, above=0)
        require("--megabytes", self.megabytes, at_least=200)
        require("--jobs", self.jobs, at_least=1, whole=True)


class Job(NamedTuple):
    """One answer and one set of tests.

    Attributes:
        exercise: What it is an answer to.
        source: The answer file's contents.
        hidden: A folder of tests to run in place of the exercise's own.
        seed: Chooses the generated inputs. A student's own runs have none.
    """

    exercise: Exercise
    source: bytes
    hidden: Path | None = None
    seed: str = ""

    def files(self) -> Mapping[str, bytes]:
        """What the child finds in the exercise's folder."""
        files = files_in(self.exercise.folder)
        if self.hidden:
            files = {name: files[name] for name in files if not Path(name).match("test_*.py")}
            files |= files_in(self.hidden) | {SETTINGS: files[SETTINGS]}
        return files | {self.exercise.answer.name: self.source}


def run_jobs(jobs: Iterable[Job], limits: Limits) -> Iterator[list[Result]]:
    """The results of each job, in order."""
    waiting, turn = enumerate(jobs), 0
    running: dict[int, _Run] = {}
    finished: dict[int, list[Result]] = {}
    signals: list[int] = []  # acted on between steps, when no child is half started
    with on_termination(signals.append):
        try:
            while not signals:
                while len(running) < limits.jobs and (entry := next(waiting, None)):
                    running[entry[0]] = _Run(entry[1], limits)
                if not running:
                    return
                wait([run.pipe for run in running.values()], _SECONDS_BETWEEN_LOOKS)
                for number, run in list(running.items()):
                    if results := run.look():
                        finished[number] = results
                        running.pop(number).end()
                while turn in finished:
                    yield finished.pop(turn)
                    turn += 1
        finally:
            for run in running.values():
                run.end()
            if signals:
                leave(signals[0])


def leave(signal_number: int) -> NoReturn:
    """Exit as a shell expects after a signal, but by a way that tidies up."""
    raise SystemExit(128 + signal_number)


@contextmanager
def on_termination(handler: Callable[[int], object] = leave) -> Iterator[None]:
    """Call the handler on `kill`, or when the terminal closes, instead of dying on the spot."""
    before = {}
    if threading.current_thread() is threading.main_thread():  # no other may set handlers
        for number in signal.Signals:
            if number.name in ("SIGTERM", "SIGHUP") and signal.getsignal(number) != signal.SIG_IGN:
                before[number] = signal.signal(number, lambda received, _: handler(received))
    try:
        yield
    finally:
        for number, earlier in before.items():
            signal.signal(number, earlier)


def _context() -> Any:
    """Where it can, a child is a copy of a process that has already imported pytest and mlref."""
    if "forkserver" not in multiprocessing.get_all_start_methods():
        return multiprocessing.get_context("spawn")
    context = multiprocessing.get_context("forkserver")
    context.set_forkserver_preload([child.__name__, "mlref.evaluation", "mlref.bayes"])
    return context


class _Run:
    """One child, with a scratch copy of everything that it might change."""

    def __init__(self, job: Job, limits: Limits) -> None:
        self.job, self.limits = job, limits
        self.plan: list[Result] = []
        self.scratch = tempfile.TemporaryDirectory(prefix="mlref-", ignore_cleanup_errors=True)
        root = Path(self.scratch.name)
        folder, self.output = root / job.exercise.name, root / "output"
        write_files(root, pytest_files() | {self.output.name: b""})
        write_files(folder, job.files())
        context = _context()
        self.pipe, far_end = context.Pipe(duplex=False)
        self.process = context.Process(
            target=child.run_tests, args=(folder, job.seed, self.output, far_end)
        )
        self.process.start()
        far_end.close()
        self.deadline = time.monotonic() + _SECONDS_TO_START

    def look(self) -> list[Result] | None:
        """The results, if the child has finished or must be stopped."""
        alive, report = self.process.is_alive(), None
        try:
            if self.pipe.poll():
                report = json.loads(self.pipe.recv_bytes(16 * MEGABYTE))
        except (EOFError, OSError, ValueError):
            alive = False
        if report is not None and not self.plan:
            self._begin(report)
            return None
        if reason := self._excess():
            return self._stopped(f"It was stopped because it {reason}")
        if report is not None:
            return [
                ended._replace(title=planned.title, points=planned.points, hidden=planned.hidden)
                for planned, ended in zip(self.plan, map(Result._make, report), strict=True)
            ]
        if not alive:
            return self._stopped("It ended Python before the tests were over. Does it call exit?")
        return None

    def _begin(self, report: list[Any] | str) -> None:
        if isinstance(report, str):
            raise self._broken(report)
        self.plan = [Result._make(row)._replace(hidden=bool(self.job.hidden)) for row in report]
        self.deadline = time.monotonic() + self.limits.seconds

    def _excess(self) -> str | None:
        """Which limit the child has passed, if any."""
        with suppress(OSError):
            if self.output.stat().st_size > OUTPUT_MEGABYTES * MEGABYTE:
                return f"printed more than {OUTPUT_MEGABYTES} MB. Take out the print calls."
        with suppress(psutil.Error):
            memory = sum(process.memory_info().rss for process in self._family())
            if memory > self.limits.megabytes * MEGABYTE:
                return f"used more than {self.limits.megabytes:,} MB of memory."
        if time.monotonic() > self.deadline:
            return f"ran for more than {self.limits.seconds:g} seconds. Does a loop never end?"
        return None

    def _stopped(self, message: str) -> list[Result]:
        if not self.plan:
            raise self._broken(message)
        return [result._replace(message=message) for result in self.plan]

    def _broken(self, why: str) -> InputError:
        folder = self.job.hidden or self.job.exercise.folder
        return InputError(f"The tests in {folder} cannot be run. {why}")

    def _family(self) -> list[Any]:
        """The child, and any processes that it has started."""
        with suppress(psutil.Error):
            if self.process.is_alive():
                process = psutil.Process(self.process.pid)
                return [process, *process.children(recursive=True)]
        return []

    def end(self) -> None:
        """Leave nothing behind."""
        for process in self._family():
            with suppress(psutil.Error):
                process.kill()
        self.process.join()
        self.process.close()
        self.pipe.close()
        self.scratch.cleanup()
