"""The GPU tests, and then cupy beside numpy and scikit-learn, with the transfers included.

It needs an NVIDIA GPU, and downloads nothing. To end within ten minutes, a contestant sits out once
its last time says that it would need more than `LONGEST` seconds, or more than is left.
"""

import subprocess
import sys
import time
from functools import partial
from itertools import pairwise
from pathlib import Path

import numpy as np
from sklearn.naive_bayes import GaussianNB
from sklearn.tree import DecisionTreeClassifier

import mlref
from mlref.bayes import NaiveBayes
from mlref.data import Attribute
from mlref.fuzzy import FuzzyID3
from mlref.networks import hill_climb
from mlref.trees import C45
from tests.benchmarks.harness import noisy, print_head, print_row, side_by_side

SIZES = (10_000, 100_000, 1_000_000, 10_000_000)
BUDGET, LONGEST = 570, 300
TESTS = Path(__file__).parents[1]


def on(backend, work):
    def run(*data):
        with mlref.use_backend(backend):
            return work(*data)

    return run


def chain(rows):
    """Twenty columns of five values, each of which often repeats the one before."""
    random = np.random.default_rng(0)
    cells = random.integers(5, size=(20, rows), dtype=np.int8)
    for before, column in pairwise(cells):
        np.copyto(column, before, where=random.random(rows) < 0.5)
    attributes = tuple(Attribute(f"x{j}", tuple("abcde")) for j in range(20))
    return (mlref.Table(attributes, cells.T.astype(float, order="C")),)


def fit_and_predict(model, X, y):
    return model.fit(X, y).predict(X)


WORK = {
    "naive Bayes": (
        noisy,
        partial(fit_and_predict, NaiveBayes()),
        partial(fit_and_predict, GaussianNB()),
    ),
    "hill climbing": (chain, hill_climb, None),
    "C4.5": (noisy, C45().fit, DecisionTreeClassifier(criterion="entropy", min_samples_leaf=2).fit),
    "fuzzy ID3": (noisy, FuzzyID3().fit, None),
}


def fault_in(work, data):
    """What goes wrong when some work is done on cupy, if anything does."""
    try:
        with np.printoptions(threshold=sys.maxsize):
            found, expected = (str(on(backend, work)(*data)) for backend in ("cupy", "numpy"))
    except Exception as error:  # the other kinds of work are still timed
        return f"it raised {error!r}"
    return None if found == expected else "its result is not numpy's"


def measure(sizes, deadline):
    print_head("20 columns", "cupy, s", "numpy, s", "faster", "scikit-learn, s", "faster")
    for name, (make, ours, peer) in WORK.items():
        if fault := fault_in(ours, make(1000)):  # this also compiles the kernels
            print(f"| {name}: not timed, since {fault} | | | | | |")
            continue
        contestants, last = [on("cupy", ours), on("numpy", ours), peer], [0.0] * 3
        for rows in sizes[:3] if name == "fuzzy ID3" else sizes:
            data = make(rows)
            for place, run in enumerate(contestants):
                expected = np.inf if last[place] is None or run is None else 13 * last[place]
                last[place] = None
                if expected < min(LONGEST, deadline - time.monotonic()):
                    (last[place],) = side_by_side(partial(run, *data), rounds=3, patience=2)
            if last[0] is None:
                print(f"| {name}, {rows:,} rows: out of time | | | | | |")
                break
            print_row(f"{name}, {rows:,} rows", *last)


def main():
    deadline = time.monotonic() + BUDGET
    try:
        on("cupy", lambda: None)()
    except mlref.InputError as error:
        sys.exit(str(error))
    # The other test files would need libraries, such as polars, that these tests do not.
    files = [path for path in TESTS.rglob("test_*.py") if "cupy" in path.read_text("utf-8")]
    tests = subprocess.run([sys.executable, "-m", "pytest", "-q", "-m", "gpu", *files])
    print(f"\n{sys.modules['cupy'].cuda.runtime.getDeviceProperties(0)['name'].decode()}")
    measure(SIZES, deadline)
    if tests.returncode:
        sys.exit("Some GPU tests failed: see above. Only work that gave numpy's result was timed.")
