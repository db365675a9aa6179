"""`mlref fit` with learners that never hold the file, and with trees inside pipelines."""

import json
from pathlib import Path

import numpy as np
import pytest

import mlref
from mlref.data import reading
from mlref.scaling import RainForest
from mlref.streams import VFDT
from tests.benchmarks.harness import noisy


@pytest.fixture
def big(write, monkeypatch):
    monkeypatch.setattr(reading, "CHUNK_CELLS", 3000)
    X, y = noisy(4000, columns=5, gaps=0.01)
    rows = (f"{','.join(map(str, x))},{'ab'[c]}" for x, c in zip(X.round(2), y, strict=True))
    return write("p,q,r,s,t,class\n" + "\n".join(rows).replace("nan", "") + "\n1,2,3,4,5,\n")


@pytest.fixture
def never_whole(monkeypatch):
    def new_rows_only(path, **options):
        assert "like" in options, "the training file was loaded"
        return reading.read(path, **options)

    monkeypatch.setattr("mlref.cli.run.read", new_rows_only)


def test_a_stream_is_described_and_fitted_as_a_loaded_file_is(run, big):
    streamed = json.loads(run("fit", big, "--model", "vfdt", "--json", "--explain").out)
    loaded = json.loads(run("fit", big, "--model", "vfdt", "--json", "--explain", "--cv", 2).out)
    assert all(streamed[part] == loaded[part] for part in ("data", "model", "working"))
    data = mlref.read(big)
    assert streamed["model"]["text"] == VFDT().fit(data.X, data.y).to_text()
    assert streamed["test_then_train"]["rows"] == 3999 and "cross_validation" not in streamed
    assert "cross_validation" in loaded and "test_then_train" not in loaded


@pytest.mark.parametrize("model", ["vfdt", "vfdtc", "fuzzy-vfdt", "rainforest:max_depth=2"])
def test_every_option_works_without_loading(run, big, never_whole, model):
    options = f"--test {big} --predict {big} --output p.csv --plot t.dot --handout w.md".split()
    status, out, _ = run("fit", big, "--model", model, *options)
    assert status == 0 and "Leaves: " in out and f"On {big}"[:40] in out.replace("\n", " ")
    assert len(Path("p.csv").read_text().splitlines()) == 4002
    assert "digraph" in Path("t.dot").read_text() and "At the root" in Path("w.md").read_text()


def test_another_learner_with_fit_file_is_tested_on_its_training_rows(run, big):
    command = ("fit", big, "--model", "rainforest:max_depth=2")
    streamed, loaded = (json.loads(run(*command, "--json", *cv).out) for cv in ([], ["--cv", 2]))
    assert streamed["training"]["confusion"] == loaded["training"]["confusion"]
    assert "add --cv 10" in run(*command).out


@pytest.mark.parametrize(
    ("text", "status", "message"),
    [
        ("a,b,c\n", 1, "no rows with a class"),
        ("a,b,c\n1,2,x\n", 0, "no rows were held out"),
        ("a,b,c\n" + "1,2,x\n" * 1500 + "1,many,y\n", 1, "line 1502: 'many' in column 'b'"),
    ],
    ids=["empty", "one row", "a late word"],
)
def test_odd_files(run, write, big, text, status, message):
    result = run("fit", write(text, "odd.csv"), "--model", "vfdtc")
    assert result.status == status and message in result.out + result.err


def test_a_tree_in_a_pipeline_is_measured_and_drawn(run):
    options = ["--prepare", "mdl", "--plot", "t.dot", "--plot-nodes", 4, "--cv", 0]
    assert "Leaves: " in run("fit", "iris", "--model", "id3", *options).out
    assert "petalwidth" in Path("t.dot").read_text()
    assert "is neither" in run("fit", "iris", "--model", "cn2", *options).err


def test_the_testing_pass_keeps_to_the_memory_budget(run, big, monkeypatch):
    sizes, predict = [], RainForest.predict
    monkeypatch.setattr(RainForest, "predict", lambda m, X: sizes.append(len(X)) or predict(m, X))
    assert run("fit", big, "--model", "rainforest:memory=1,max_depth=2").status == 0
    assert (max(sizes), sum(sizes)) == (260, 4001)  # 250,000 bytes at 160 a cell, 6 cells a row


def test_drift_restarts_a_stream_learner_near_the_change(run, write):
    x, noise = np.random.default_rng(0).random((2, 6000))
    y = (x > 0.5) ^ (np.arange(6000) >= 3000) ^ (noise < 0.1)
    file = write(
        "x,class\n" + "".join(f"{a:.3f},{'ab'[int(b)]}\n" for a, b in zip(x, y, strict=True))
    )
    status, out, _ = run("fit", file, "--model", "vfdtc", "--drift", "--explain", "--json")
    report = json.loads(out)
    assert status == 0 and any(3000 < n < 3200 for n in report["drifts"])
    assert report["test_then_train"]["accuracy"] > 0.8 and "x" in report["working"]
    assert "needs a stream learner" in run("fit", file, "--drift")[2]
