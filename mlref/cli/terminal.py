"""Talking to the terminal: messages, and a progress bar that appears only on long work."""

import io
import shutil
import sys
import time
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager
from typing import Any

from mlref import progress
from mlref.display.text import printable, wrap

PATIENCE = 0.7
"""Seconds before the progress bar appears."""


def use_utf8() -> None:
    """Write the same bytes to a file or a pipe whatever the locale."""
    for stream in (sys.stdout, sys.stderr):
        if isinstance(stream, io.TextIOWrapper):
            stream.reconfigure(
                encoding=None if stream.isatty() else "utf-8", errors="backslashreplace"
            )


def width() -> int:
    """How wide prose may be."""
    return min(shutil.get_terminal_size((80, 24)).columns, 100)


def wrapped(text: str, first: str = "", rest: str = "") -> str:
    """A paragraph that fits the terminal."""
    return "\n".join(wrap(text, width(), first, rest))


def complain(message: str) -> None:
    """Report an error."""
    print(f"Error: {printable(message)}", file=sys.stderr)


@contextmanager
def progress_bar() -> Iterator[None]:
    """Show the progress of the work inside a `with` block, if it lasts and someone is watching."""
    start = time.monotonic()
    bar: Any = None

    def show(stage: str, done: float | None) -> None:
        nonlocal bar
        if not sys.stderr.isatty() or time.monotonic() < start + PATIENCE:
            return
        if bar is None:
            bar = stack.enter_context(_new_bar())
        if not bar.tasks or (bar.tasks[0].total is None) != (done is None):
            for task in bar.task_ids:
                bar.remove_task(task)
            bar.add_task(stage, total=None if done is None else 1)
        bar.update(bar.task_ids[0], description=stage, completed=done or 0)

    with ExitStack() as stack, progress.listening(show):
        yield


def _new_bar() -> Any:
    from rich.console import Console
    from rich.progress import BarColumn, Progress, TaskProgressColumn, TextColumn

    columns = TextColumn("{task.description}", markup=False), BarColumn(), TaskProgressColumn()
    return Progress(*columns, console=Console(stderr=True), transient=True, redirect_stdout=False)
