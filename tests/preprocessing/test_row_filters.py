import json

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from sklearn.model_selection import train_test_split
from sklearn.neighbors import KNeighborsClassifier
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import minmax_scale

import mlref
from mlref.data import examples
from mlref.datasets import load
from mlref.distances import Metric
from mlref.neighbors import KNearestNeighbors
from mlref.pipeline import Pipeline
from mlref.preprocessing import Condensing, InterquartileRange, StratifiedSample, WilsonEditing
from mlref.preprocessing.row_filters import quartiles
from tests.generate import random_table
from tests.neighbors.record_weka import ANSWERS

each_filter = pytest.mark.parametrize(
    "step", [InterquartileRange, WilsonEditing, StratifiedSample, Condensing]
)


@given(st.lists(st.tuples(st.integers(-9, 9), st.integers(1, 3)), min_size=1, max_size=20))
def test_quartiles_equal_numpys(pairs):
    values, weights = np.array(pairs).T
    expected = np.quantile(values.repeat(weights), [0.25, 0.75], method="averaged_inverted_cdf")
    assert (quartiles(values, weights) == expected).all()
    assert (quartiles(values.repeat(weights)) == expected).all()


@pytest.mark.parametrize(("name", "dropped"), json.loads(ANSWERS.read_text())["outliers"].items())
def test_outliers_are_wekas(name, dropped):
    X = load(name).X
    ours = np.setdiff1d(np.arange(len(X)), InterquartileRange().fit(X).kept_)
    assert ours.tolist() == dropped


def test_a_column_that_is_mostly_zero_has_no_outliers():
    assert len(InterquartileRange().fit([[0]] * 9 + [[1], [None]]).kept_) == 11


def test_editing_drops_what_scikit_learn_gets_wrong_when_left_out():
    data = load("diabetes")
    X, y = minmax_scale(data.X.cells), np.asarray(data.y)
    right = KNeighborsClassifier(3).fit(X, y).predict(None) == y
    assert (WilsonEditing().fit(data.X, y).kept_ == np.flatnonzero(right)).all()


def test_editing_finds_exactly_the_flipped_rows():
    X = np.r_[0:50, 60:110][:, None]
    y = (X[:, 0] > 55) ^ (np.arange(100) % 10 == 4)
    assert WilsonEditing().fit(X, y).kept_.tolist() == [i for i in range(100) if i % 10 != 4]


def test_a_heavy_row_votes_for_itself():
    assert len(WilsonEditing().fit(np.c_[0:5], list("aabaa"), [4] * 5).kept_) == 5


@settings(max_examples=15)
@given(st.integers(0, 999), st.sampled_from([2, 20, 300]), st.sampled_from([0, 0.1]))
def test_condensing_equals_harts_loop(seed, rows, missing):
    X, y = random_table(seed, rows, [None, None, 3], classes=3, gaps=missing)
    y, metric = examples(X, y).y, Metric.of(X)
    points = metric.scale(X.cells)
    distances = metric.distance(points[:, None], points).round(11)
    keys = [(str(point), c) for point, c in zip(points, y, strict=True)]
    firsts, store, size = sorted(map(keys.index, set(keys))), [0], 0
    while size < len(store):
        size = len(store)
        for i in firsts:
            nearest = y[store][distances[i, store] == distances[i, store].min()]
            if i not in store and (nearest != y[i]).any():
                store.append(i)
    assert Condensing().fit(X, y).kept_.tolist() == sorted(store)


def test_a_small_condensed_set_classifies_every_training_row():
    X = np.random.default_rng(0).random((1000, 2))
    y = np.hypot(*(X - 0.5).T) < 0.3
    kept = Condensing().fit(X, y).kept_
    scaled = minmax_scale(X)
    assert (
        len(kept) < 120 and KNeighborsClassifier(1).fit(scaled[kept], y[kept]).score(scaled, y) == 1
    )


@pytest.mark.parametrize("size", [0.2, 0.5])
def test_a_sample_has_scikit_learns_class_counts_to_within_a_row(size):
    data = load("soybean")
    _, ours = StratifiedSample(size=size).fit_resample(data.X, data.y)
    theirs, _ = train_test_split(data.y, train_size=size, stratify=data.y, random_state=0)
    assert max(abs((ours == c).sum() - (theirs == c).sum()) for c in data.classes) <= 1


def test_a_sample_follows_its_seed_and_keeps_every_class():
    X, y = np.c_[0:100], [0] * 98 + [1, 2]
    a, b, c = (
        StratifiedSample(size=0.1, random_state=s).fit(X, y).kept_.tolist() for s in (0, 0, 1)
    )
    assert a == b != c and a[-2:] == [98, 99] and len(set(a)) == 12


@each_filter
def test_kept_rows_are_numbered_as_they_were_given(step):
    data = load("diabetes")
    y, weights = np.array(data.y), np.arange(768) % 3
    y[::7] = None
    X_kept, y_kept = (step := step()).fit_resample(data.X, y, weights)
    assert 0 < len(X_kept) < 512 and weights[step.kept_].all()
    assert (X_kept.cells == data.X.cells[step.kept_]).all() and (y_kept == y[step.kept_]).all()


@each_filter
def test_only_training_rows_are_dropped(step):
    data = load("diabetes")
    model = Pipeline(prepare=[step()], model=KNearestNeighbors())
    assert "Training rows kept" in model.fit_explained(data.X, data.y).to_text()
    alone = KNearestNeighbors().fit(*step().fit_resample(data.X, data.y))
    assert (model.predict_proba(data.X) == alone.predict_proba(data.X)).all()


@each_filter
def test_scikit_learns_pipeline_is_refused(step):
    data = load("iris")
    with pytest.raises(mlref.InputError, match="fit_resample"):
        make_pipeline(step(), KNearestNeighbors()).fit(data.X, data.y)


def test_dropping_every_row_is_an_error():
    with pytest.raises(mlref.InputError, match="would drop every row"):
        WilsonEditing().fit([[1], [2]], ["a", "b"])


def test_the_command(run):
    steps = ["impute-knn:k=3", "impute", "outliers:factor=4", "edit", "sample:size=0.8", "condense"]
    result = run("fit", "labor", "--model", "knn", "--explain", *(f"--prepare={s}" for s in steps))
    assert result.status == 0 and "outvoted by" in result.out and "pass 1" in result.out
