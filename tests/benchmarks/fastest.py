"""Whole fits from a data frame, beside the fastest tree learners, each on one thread.

YDF grows on nine tenths of the rows and prunes by the rest. scikit-learn does not prune, and is
given nominal values as numbers. C5.0 and rpart are timed inside R, where it is installed, and
C5.0's time includes passing it the data as text. rpart has ten folds and no surrogate splits.
"""

import shutil
import subprocess
import tempfile
from pathlib import Path

import numpy as np
import pandas as pd
import ydf
from sklearn.datasets import make_classification
from sklearn.tree import DecisionTreeClassifier

import mlref
from mlref.trees import C45, CART
from tests.benchmarks.harness import noisy, print_head, print_row, side_by_side
from tests.shared import SHARED

C50 = "C50::C5.0(X, y)"
RPART = """rpart::rpart(y ~ ., cbind(X, y), control = rpart::rpart.control(
    cp = 0, minsplit = 2, xval = 10, maxsurrogate = 0, maxcompete = 0))"""
R_SCRIPT = """
X <- read.csv(commandArgs(TRUE)[1], stringsAsFactors = TRUE, na.strings = "")
y <- factor(X$y); X$y <- NULL
seconds <- function() {{
  start <- Sys.time()
  {call}
  as.numeric(Sys.time() - start, units = "secs")
}}
times <- seconds()
while (length(times) < 6 && sum(times) < 10) times <- c(times, seconds())
cat(median(if (length(times) > 1) times[-1] else times))
"""


def correlated(rows):
    """Three classes, twenty correlated columns, and 8% of the labels drawn at random."""
    X, y = make_classification(
        rows, 20, n_informative=10, n_redundant=5, n_classes=3, flip_y=0.08, random_state=0
    )
    return framed(X, y)


def framed(X, y):
    return pd.DataFrame(X).add_prefix("x"), pd.Series(y).map("c{}".format)


def public(path):
    """A UCI set, with plain names for its columns and values, which R needs."""
    data = mlref.read(path)
    X, y = framed(data.X.cells, pd.factorize(np.asarray(data.y, dtype=object))[0])
    for name, attribute in zip(X, data.X.attributes, strict=True):
        if attribute.labels is not None:
            X[name] = X[name].map("v{:.0f}".format, na_action="ignore")
    X = X.loc[y != "c-1", X.nunique() > 1]  # the peers refuse a missing class or an empty column
    return X, y[X.index]


def in_r(call, X, y):
    """The seconds that an R expression takes, or None without R and its package."""
    if not shutil.which("Rscript"):
        return None
    with tempfile.TemporaryDirectory() as folder:
        X.assign(y=y).to_csv(path := Path(folder) / "data.csv", index=False)
        script = R_SCRIPT.format(call=call)
        result = subprocess.run(
            ["Rscript", "-", path], input=script, capture_output=True, text=True
        )
    return None if result.returncode else float(result.stdout)


def time_c45(X, y):
    whole = X.assign(y=y)
    codes = X.apply(lambda cells: cells if cells.dtype == float else pd.factorize(cells)[0])
    peer = ydf.CartLearner(label="y", max_depth=-1, min_examples=2, num_threads=1)
    seconds = side_by_side(
        lambda: C45().fit(X, y),
        lambda: peer.train(whole, verbose=0),
        lambda: DecisionTreeClassifier(criterion="entropy", min_samples_leaf=2).fit(codes, y),
        patience=15,
    )
    return [*seconds, in_r(C50, X, y) or 0]


def time_cart(X, y):
    return [*side_by_side(lambda: CART().fit(X, y)), in_r(RPART, X, y) or 0]


def main():
    sets = {path.stem: public(path) for path in sorted((SHARED / "data/uci").glob("*.arff"))}
    small = [(X, y) for X, y in sets.values() if len(X) < 2000]
    large = {f"{name}, {len(X):,} rows": (X, y) for name, (X, y) in sets.items() if len(X) >= 5000}
    generated = {f"{rows:,} x 20, correlated": correlated(rows) for rows in (20_000, 200_000)}
    generated["50,000 x 20, noisy"] = framed(*noisy(50_000, classes=3))

    print(f"\nYDF {ydf.__version__}")
    print_head(
        "C4.5", "mlref, s", *("YDF, s", "faster", "scikit-learn, s", "faster", "C5.0, s", "faster")
    )
    for work, data in (generated | large).items():
        print_row(work, *time_c45(*data))
    if small:
        seconds = np.sum([time_c45(*data) for data in small], axis=0)
        print_row(f"the {len(small)} UCI sets under 2,000 rows, summed", *seconds)

    print_head("CART, with ten folds", "mlref, s", "rpart, s", "faster")
    del generated["200,000 x 20, correlated"]
    generated["5,000 x 20, noisy"] = framed(*noisy(5000, classes=3))
    generated["the same with 40% missing"] = framed(*noisy(5000, classes=3, gaps=0.4))
    for work, data in (generated | large).items():
        print_row(work, *time_cart(*data))
