"""Doing many fits at once, through joblib.

`n_jobs` means what it does there: a number of worker processes, -1 for one a core, or `None` for
whatever `joblib.parallel_config` says, which may be a Dask cluster and is otherwise one.
"""

import sys
from collections.abc import Callable, Iterable, Iterator
from numbers import Integral
from typing import Any, TypeVar

from mlref import progress
from mlref.backend import backend_in_use, use_backend
from mlref.errors import InputError

Result = TypeVar("Result")


def check_jobs(n_jobs: int | None) -> None:
    """Refuse a number of workers that joblib would."""
    if n_jobs is not None and (not isinstance(n_jobs, Integral) or n_jobs == 0):
        raise InputError(
            f"n_jobs must be a number of workers, or -1 for all cores, not {n_jobs!r}."
        )


def stays_here(n_jobs: int | None) -> bool:
    """Whether joblib has nothing to add, so that even importing it can be spared."""
    check_jobs(n_jobs)
    return n_jobs == 1 or (n_jobs is None and "joblib" not in sys.modules)


def n_workers(n_jobs: int | None) -> int:
    """How many tasks can run at once."""
    if stays_here(n_jobs):
        return 1
    from joblib import effective_n_jobs

    return max(effective_n_jobs(n_jobs), 1)


def share_out(
    function: Callable[..., Result], tasks: Iterable[tuple[Any, ...]], n_jobs: int | None
) -> Iterator[Result]:
    """`function(*task)` for each task, in order, on the backend that is in use here.

    Examples:
        >>> list(share_out(pow, [(2, 3), (10, 2)], n_jobs=1))
        [8, 100]
    """
    backend = backend_in_use().__name__
    if stays_here(n_jobs):
        return (_work(backend, function, task) for task in tasks)
    from joblib import Parallel, delayed
    from joblib.parallel import get_active_backend

    calls = (delayed(_work)(backend, function, task) for task in tasks)
    streams = get_active_backend()[0].supports_return_generator  # "multiprocessing" does not
    return iter(Parallel(n_jobs, return_as="generator" if streams else "list")(calls))


def _work(backend: str, function: Callable[..., Result], task: tuple[Any, ...]) -> Result:
    """A worker does not inherit the backend. Its fits keep quiet, so that one bar shows."""
    with use_backend(backend), progress.listening(lambda stage, done: None):
        return function(*task)
