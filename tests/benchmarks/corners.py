"""Every learner and preparing step on inputs of every shape, to find the slowest corner.

Each figure is one fit and the prediction of 1,000 rows, with default settings. A step is timed
with the majority baseline behind it. Each runs in a process of its own, which is stopped after
`PATIENCE` seconds. It needs a system that can fork. Name some methods to time only those:
`python -m tests.benchmarks.corners c45 knn`.
"""

import compileall
import multiprocessing
import subprocess
import sys
import tempfile
import time
from pathlib import Path

import numpy as np
import pandas as pd

import mlref
from mlref.cli.catalogue import everything
from mlref.cli.models import make_model
from tests.benchmarks.files import write_csv
from tests.benchmarks.harness import noisy, print_head

PATIENCE = 10
SIZES = (200, 5000, 50_000)


def labelled(rows, values):
    """A frame in which half the columns are text."""
    X, y = noisy(rows, seed=5)
    frame = pd.DataFrame(X).add_prefix("x")
    for name in frame.columns[::2]:
        frame[name] = "v" + (frame[name].rank(pct=True) * values).astype(int).astype(str)
    return frame, y


SHAPES = {
    "200 x 20": lambda: noisy(200, seed=5),
    "5,000 x 20": lambda: noisy(5000, seed=5),
    "50,000 x 20": lambda: noisy(50_000, seed=5),
    "500 x 2,000": lambda: noisy(500, 2000, seed=5),
    "100 classes": lambda: noisy(5000, classes=100, seed=5),
    "40% missing": lambda: noisy(5000, gaps=0.4, seed=5),
    "a frame with text": lambda: labelled(5000, 4),
    "500 values": lambda: labelled(5000, 500),
}


def _time(model, X, y, answer):
    start = time.perf_counter()
    try:
        model.fit(X, y).predict(X[:1000])
        answer.send(f"{time.perf_counter() - start:.2g}")
    except mlref.InputError:
        answer.send("refused")


def seconds(model, X, y):
    context = multiprocessing.get_context("fork")
    ours, theirs = context.Pipe()
    process = context.Process(target=_time, args=(model, X, y, theirs))
    process.start()
    result = ours.recv() if ours.poll(PATIENCE) else f"over {PATIENCE}"
    process.kill()
    process.join()
    return result


def command(*words):
    """The seconds that a whole `mlref` command takes."""
    start, words = time.perf_counter(), [sys.executable, "-m", "mlref", *map(str, words)]
    try:
        subprocess.run(words, capture_output=True, timeout=PATIENCE, check=True)
    except subprocess.TimeoutExpired:
        return f"over {PATIENCE}"
    return f"{time.perf_counter() - start:.2g}"


def commands(folder):
    csv, model, nominal = folder / "data.csv", folder / "model.json", folder / "nominal.csv"
    lines = {
        "fit, with 10 folds": ["fit", csv, "--save", model],
        "fit --explain": ["fit", csv, "--explain", "--cv", 0],
        "predict": ["predict", model, csv],
        "compare naive-bayes and lda": ["compare", csv, "--model", "naive-bayes", "--model", "lda"],
        "meta rank": ["meta", "rank", csv],
        "network learn": ["network", "learn", nominal],
    }
    times = []
    for rows in SIZES:
        X, y = noisy(rows, seed=6)
        write_csv(csv, X.round(4), y)
        write_csv(nominal, X.clip(-2, 2).round().astype(int), y)
        times.append([command(*words) for words in lines.values()])
    print_head("Whole commands, seconds", *(f"{rows:,} x 20" for rows in SIZES))
    for name, *figures in zip(lines, *times, strict=True):
        print(f"| {name} | {' | '.join(figures)} |")


def main(only=()):
    compileall.compile_dir(Path(mlref.__file__).parent, quiet=1)  # as installing does
    with tempfile.TemporaryDirectory() as folder:
        methods(Path(folder, "data.csv"), only)
        if not only:
            commands(Path(folder))


def methods(csv, only):
    names = {name: name for name in everything()}
    names |= {name: f"majority:prepare={name}" for name in everything("PREPARATIONS")}
    names["id3"] = "id3:prepare=equal-frequency"
    data = [make() for make in SHAPES.values()]
    mlref.as_table(data[-1][0][:1])  # imports the reader of frames
    print_head("Seconds; 5,000 x 20 unless said", *SHAPES, "the command, on a CSV file")
    X, y = noisy(5000, seed=5)
    write_csv(csv, X.round(4), y)
    for name in only or names:
        model = make_model(names.get(name, name), {})
        model.fit(*noisy(60, 5)).predict(np.zeros((1, 5)))  # imports what it needs
        figures = [seconds(model, X, y) for X, y in data]
        figures.append(command("fit", csv, "--model", names.get(name, name), "--cv", 0))
        print(f"| {name} | {' | '.join(figures)} |", flush=True)


if __name__ == "__main__":
    main(sys.argv[1:])
