"""A whole C4.5 fit with pruning, and prediction, beside warm J48 and scikit-learn."""

import tempfile
from pathlib import Path

import numpy as np
from sklearn.tree import DecisionTreeClassifier

import mlref
from mlref.trees import C45, CART
from tests import weka
from tests.benchmarks.harness import noisy, print_head, print_row, side_by_side
from tests.shared import SHARED

GENERATED = {
    "20,000 x 20 numeric, noisy": {"rows": 20_000},
    "the same with 8 classes": {"rows": 20_000, "classes": 8},
    "200,000 x 20 numeric, noisy": {"rows": 200_000},
    "the same with 10% missing": {"rows": 200_000, "gaps": 0.1},
}


def models():
    return C45(), weka.j48(), DecisionTreeClassifier(criterion="entropy", min_samples_leaf=2)


def time_fits(X, y, instances, trio, rounds=5):
    """scikit-learn has no nominal attributes, so it is given their codes as numbers."""
    ours, j48, sk = trio
    known = np.array([label is not None for label in y.tolist()])
    cells = mlref.as_table(X).cells[known]
    codes = np.unique(np.asarray(y)[known], return_inverse=True)[1]
    return side_by_side(
        lambda: ours.fit(X, y),
        lambda: j48.buildClassifier(instances),
        lambda: sk.fit(cells, codes),
        rounds=rounds,
    )


def to_weka(X, y):
    with tempfile.TemporaryDirectory() as folder:
        weka.write_arff(Path(folder) / "data.arff", X, y)
        return weka.load(Path(folder) / "data.arff")


def main():
    print(f"\nWeka {weka.version()}, warm, with its data already loaded.")
    print_head("C4.5", "mlref, s", "J48, s", "faster", "scikit-learn, s", "faster")
    fitted = {}
    for work, settings in GENERATED.items():
        X, y = noisy(**settings)
        fitted[work] = models()
        print_row(work, *time_fits(X, y, to_weka(X, y), fitted[work]))

    times = {}
    for path in sorted((SHARED / "data/uci").glob("*.arff")):
        data = mlref.read(path)
        times[path.stem] = time_fits(data.X, data.y, weka.load(path), models(), rounds=9)
    if times:
        small = [seconds for seconds in times.values() if seconds[1] < 0.02]
        print_row("letter", *times["letter"])
        print_row("adult", *times["adult"])
        print_row(f"the {len(times)} UCI sets, summed", *np.sum(list(times.values()), axis=0))
        print_row(f"the {len(small)} that J48 fits in under 20 ms, summed", *np.sum(small, axis=0))
    else:
        print("| The UCI sets are not in ../shared, and were skipped | | | | | |")

    X, y = noisy(200_000, seed=1)
    instances, (ours, j48, sk) = to_weka(X, y), fitted["200,000 x 20 numeric, noisy"]
    seconds = side_by_side(
        lambda: ours.predict_proba(X),
        lambda: j48.distributionsForInstances(instances),
        lambda: sk.predict_proba(X),
        rounds=9,
    )
    print_row("predicting 200,000 rows", *seconds)

    print_head("CART, unpruned", "mlref, s", "scikit-learn, s", "faster")
    for work, settings in list(GENERATED.items())[:3]:
        print_row(work, *time_cart(*noisy(**settings)))


def time_cart(X, y):
    return side_by_side(
        lambda: CART(pruning=None).fit(X, y), lambda: DecisionTreeClassifier().fit(X, y)
    )
