"""What runs in each of the runner's processes: pytest, on one exercise."""

import gc
import json
import os
from multiprocessing.connection import Connection
from pathlib import Path

import pytest

from mlref.course import inputs, plugin  # noqa: F401 (imported once, for all the children)


class _Reporter:
    """A pytest plugin that tells the parent which tests there are, and then how they ended."""

    def __init__(self, seed: str, pipe: Connection) -> None:
        self.seed, self.pipe = seed, pipe

    def pytest_configure(self, config: pytest.Config) -> None:
        config.stash[plugin.SEED] = self.seed

    def pytest_collectreport(self, report: pytest.CollectReport) -> None:
        if report.failed:
            cause = report.longreprtext.strip().splitlines()[-1].removeprefix("E").strip()
            self._send(f"Mend {Path(report.nodeid).name}: {cause}")

    def pytest_collection_finish(self, session: pytest.Session) -> None:
        self.pytest_sessionfinish(session)

    def pytest_sessionfinish(self, session: pytest.Session) -> None:
        results = [
            item.stash[plugin.RESULT] for item in session.items if plugin.RESULT in item.stash
        ]
        self._send(results or "There are none. Name the files test_*.py and the functions test_*.")

    def _send(self, report: object) -> None:
        self.pipe.send_bytes(json.dumps(report).encode())


def run_tests(folder: Path, seed: str, output: Path, pipe: Connection) -> None:
    """Test the answer in `folder`, with all printing sent to a file that the parent watches."""
    gc.freeze()  # searching the parent's objects for garbage would copy them all
    os.chdir(folder)
    for name in ("PYTEST_ADDOPTS", "PYTEST_PLUGINS"):  # a user's habits must not change marks
        os.environ.pop(name, None)
    with output.open("ab") as sink, Path(os.devnull).open("rb") as nothing:
        for file, stream in ((nothing, 0), (sink, 1), (sink, 2)):
            os.dup2(file.fileno(), stream)
    pytest.main([str(folder), "--capture=no"], plugins=[_Reporter(seed, pipe)])
