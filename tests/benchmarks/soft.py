"""The soft trees beside crisp ones, in time and in accuracy. No peer implements either."""

from functools import partial

import numpy as np
from sklearn.tree import DecisionTreeClassifier

import mlref
from mlref.evaluation import cross_validate
from mlref.fuzzy import PengFlach, SoftTree
from mlref.trees import C45
from tests.benchmarks.harness import noisy, print_head, print_row, side_by_side
from tests.shared import SHARED

NUMERIC = [
    "autos", "breast-w", "colic", "credit-a", "diabetes", "glass", "heart-c", "heart-h",
    "hepatitis", "iris", "labor", "sick", "sonar", "vehicle", "waveform",
]  # fmt: skip


def times():
    print_head(
        "Soft splits", "mlref, s", "our C4.5, s", "faster", "scikit-learn's tree, s", "faster"
    )
    for rows, rounds in ((500, 5), (20_000, 1)):
        X, y = noisy(rows)
        models = PengFlach(), SoftTree(), C45(), DecisionTreeClassifier(criterion="entropy")
        for work, arguments in (("fit", (X, y)), ("predict", (X,))):
            runs = (partial(getattr(model, work), *arguments) for model in models)
            seconds = side_by_side(*runs, rounds=rounds)
            for model, ours in zip(models[:2], seconds[:2], strict=True):
                print_row(f"{type(model).__name__}, {work}, {rows:,} x 20", ours, *seconds[2:])


def accuracies():
    print_head("Per cent right, 10 folds", "C45", "PengFlach", "SoftTree")
    table = []
    for name in NUMERIC:
        data = mlref.read(SHARED / "data" / "uci" / f"{name}.arff")
        models = C45(), PengFlach(), SoftTree()
        table.append([100 * cross_validate(m, data.X, data.y, 10).accuracy for m in models])
    for name, row in zip([*NUMERIC, "mean"], [*table, np.mean(table, axis=0)], strict=True):
        print(f"| {name} | {' | '.join(f'{each:.1f}' for each in row)} |")


def main():
    times()
    if (SHARED / "data" / "uci").is_dir():
        accuracies()
