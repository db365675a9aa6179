"""The ways in and out: whole commands with their start-up, frames, and saved models.

Where no other program does the work, the baseline is a part of it that cannot be avoided.
"""

import compileall
import json
import subprocess
import sys
import tempfile
from contextlib import chdir
from functools import partial
from itertools import count
from pathlib import Path

import numpy as np
import pandas as pd
import polars as pl
from sklearn.preprocessing import OrdinalEncoder
from sklearn.utils import check_X_y

import mlref
from mlref.cli.models import make_model
from mlref.course.exercise import BUNDLED, find_exercises
from mlref.data import examples
from tests.benchmarks.harness import noisy, print_head, print_row, side_by_side

SKLEARN = """
import sys, joblib, pandas
from sklearn.tree import DecisionTreeClassifier, export_text
frame = pandas.read_csv(sys.argv[1])
X, y = pandas.get_dummies(frame.iloc[:, :-1]), frame.iloc[:, -1]
tree = DecisionTreeClassifier(criterion="entropy", min_samples_leaf=2)
"""
WITH_PEERS = {
    "fit data.csv --cv 0 --save tree.json": "joblib.dump(tree.fit(X, y), 'tree.pkl')",
    "predict tree.json data.csv --output out.csv": """
pandas.DataFrame(joblib.load('tree.pkl').predict_proba(X)).to_csv('out.csv')""",
    "fit data.csv --cv 0 --tune min_leaf=2,5,10": """
from sklearn.model_selection import GridSearchCV
GridSearchCV(tree, {'min_samples_leaf': [2, 5, 10]}).fit(X, y).score(X, y)""",
    "fit data.csv --cv 0 --model calibrated --inner c45": """
from sklearn.calibration import CalibratedClassifierCV
CalibratedClassifierCV(tree, ensemble=False).fit(X, y).score(X, y)""",
    "compare data.csv --model c45 --model naive-bayes --folds 5 --repeats 1": """
from sklearn.model_selection import cross_val_score
from sklearn.naive_bayes import GaussianNB
print(cross_val_score(tree, X, y), cross_val_score(GaussianNB(), X, y))""",
}
WRITERS = [
    "export tree.json tree.sql",
    "meta rank data.csv",
    "fit data.csv --cv 0 --handout out.html",
    "fit data.csv --cv 0 --interactive out.html",
    "fit data.csv --cv 0 --explain-depth 1 --handout out.pdf",
    "fit data.csv --cv 0 --explain-depth 1 --slides out.pdf",
]
FAMILIES = ["c45", "naive-bayes", "tan", "tree-rules", "lda", "knn", "mlp", "fuzzy-id3", "vfdtc"]
FAMILIES += ["linear-tree", "bagging:samples=5"]

timed = partial(side_by_side, rounds=2, patience=1.5)
fresh = map("new-{}".format, count())


def python(*words):
    return lambda: subprocess.run([sys.executable, *words], check=True, capture_output=True)


def command(words):
    """Each run writes to a folder of its own, in place of any `NEW`."""
    return lambda: python("-m", "mlref", *words.replace("NEW", next(fresh)).split())()


def frame_of(rows, n_text):
    """20 columns, of which the last few have four labels, and the classes."""
    X, y = noisy(rows, seed=3)
    frame, labels = pd.DataFrame(X.round(4)).add_prefix("x"), np.array(["a", "bb", "cc", "ddd"])
    for name in list(frame)[20 - n_text :]:
        frame[name] = labels[np.searchsorted([-0.6, 0, 0.6], frame[name])]
    return frame, pd.Series(np.array(["no", "yes"])[y])


def commands(rows):
    X, y = frame_of(rows, n_text=6)
    X.assign(kind=y).to_csv("data.csv", index=False)
    print_head(f"Command, {rows:,} x 20", "mlref, s", "pandas and scikit-learn, s", "faster")
    for words, script in WITH_PEERS.items():
        print_row(f"`{words}`", *timed(command(words), python("-c", SKLEARN + script, "data.csv")))
    print_head(f"Command, {rows:,} x 20", "mlref, s", "`fit data.csv --cv 0` alone, s", "faster")
    [plain] = timed(command("fit data.csv --cv 0"))
    for words in WRITERS:
        print_row(f"`{words}`", *timed(command(words)), plain)


def course(students=10):
    """Each student's answers differ, so that none is run on behalf of another."""
    chosen = find_exercises(BUNDLED, ["1", "4", "22"])
    names = [f"s{n:03}" for n in range(students)]
    for name in names:
        Path("class", name).mkdir(parents=True)
        for exercise in chosen:
            solution = (BUNDLED / "solutions" / f"{exercise.name}.py").read_text("utf-8")
            Path("class", name, exercise.answer.name).write_text(f"{solution}# {name}\n", "utf-8")
    Path("roster.csv").write_text("\n".join(["id", *names]))
    command("course problems --key k --roster roster.csv --output sheets")()

    print_head("Command", "mlref, s", "importing numpy and typer, s", "faster")
    [start] = timed(python("-c", "import numpy, typer"))
    for work, words in {
        "fit weather": "fit weather",
        f"every problem, for {students} students": (
            "course problems --key k --roster roster.csv --output NEW"
        ),
        "marking those": "course mark sheets --answers sheets/key.csv",
        "a Moodle quiz of every problem, in 5 variants": (
            "course quiz --key k --format moodle --variants 5 --output quiz.xml"
        ),
        f"grading {students} students on 3 exercises, two at a time": (
            "course grade class --only 1 --only 4 --only 22 --jobs 2 --output NEW"
        ),
    }.items():
        print_row(work, *timed(command(words)), start)


def frames():
    print_head("A frame of 20 columns as a table", "mlref, s", "scikit-learn, s", "faster")
    for rows in 200, 50_000:
        (numbers, y), (text, _) = frame_of(rows, n_text=0), frame_of(rows, n_text=20)
        for kind, X, peer in (
            ("numeric", numbers, partial(check_X_y, y=y)),
            ("text", text, OrdinalEncoder().fit_transform),
            ("categorical", text.astype("category"), OrdinalEncoder().fit_transform),
        ):
            for library, frame in ("pandas", X), ("polars", pl.from_pandas(X)):
                seconds = side_by_side(partial(examples, frame, y), partial(peer, frame), rounds=3)
                print_row(f"{rows:,} rows, {kind}, {library}", *seconds)


def saved_models(rows):
    print_head(f"Saving and loading, {rows:,} x 20", "mlref, s", "its JSON alone, s", "faster")
    X, y = frame_of(rows, n_text=6)
    for name in FAMILIES:
        model = make_model(name, {}).fit(X, y)
        mlref.save(model, "model.json")
        document = json.loads(text := Path("model.json").read_text("utf-8"))
        save, load = partial(mlref.save, model, "model.json"), partial(mlref.load, "model.json")
        print_row(f"{name}: save", *timed(save, partial(json.dumps, document)))
        print_row(f"{name}: load", *timed(load, partial(json.loads, text)))


def main(sizes=(200, 10_000)):
    compileall.compile_dir(Path(mlref.__file__).parent, quiet=1)  # as installing does
    with tempfile.TemporaryDirectory() as folder, chdir(folder):
        frames()
        for rows in sizes:
            commands(rows)
        saved_models(sizes[-1] // 2)
        course()
