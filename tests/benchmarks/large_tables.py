"""CN2, Relief and condensing on about 50,000 rows, beside their target of two seconds on one core.

Name some to time only those: `python -m tests.benchmarks.large_tables CN2`.
"""

import sys
from functools import partial

from threadpoolctl import threadpool_limits

import mlref
from mlref.features import Relief
from mlref.preprocessing import Condensing
from mlref.rules import CN2
from tests.benchmarks.harness import noisy, print_head, print_row, side_by_side
from tests.shared import SHARED

TARGET = 2.0
METHODS = {"CN2": CN2(), "Relief": Relief(), "Condensing": Condensing()}


def tables():
    adult = mlref.read(SHARED / "data" / "uci" / "adult.arff")
    yield "generated", *noisy(50_000, seed=5)
    yield "adult", adult.X, adult.y


@threadpool_limits.wrap(limits=1)
def main(only=()):
    print_head("One fit, on one core", "mlref, s", "target, s", "faster")
    for table, X, y in tables():
        for name in only or METHODS:
            (seconds,) = side_by_side(partial(METHODS[name].fit, X, y), rounds=3, patience=6)
            print_row(f"{name}, {table}, {X.shape[0]:,} x {X.shape[1]}", seconds, TARGET)


if __name__ == "__main__":
    main(sys.argv[1:])
