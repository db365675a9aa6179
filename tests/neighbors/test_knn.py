import json

import numpy as np
import pytest
from sklearn.neighbors import KNeighborsClassifier
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import MinMaxScaler
from sklearn.utils.estimator_checks import check_estimator

import mlref
from mlref.datasets import load
from mlref.neighbors import KNearestNeighbors
from tests.generate import random_table
from tests.neighbors.record_weka import ANSWERS, IBK_RUNS, TESTED
from tests.workings import assert_adds_up

WEKA = json.loads(ANSWERS.read_text())["ibk"]


@pytest.mark.parametrize("name", WEKA)
@pytest.mark.parametrize("run", IBK_RUNS)
def test_probabilities_equal_ibks_inside_the_training_ranges(name, run):
    data = load(name)
    test = np.arange(len(data.y))[TESTED]
    train = np.setdiff1d(np.arange(len(data.y)), test)
    model = KNearestNeighbors(k=int(run[2]), vote="inverse" if "inverse" in run else "equal")
    got = model.fit(data.X[train], data.y[train]).predict_proba(data.X[test])
    new, old = data.X.cells[test], data.X.cells[train]
    inside = ~((new < np.nanmin(old, axis=0)) | (new > np.nanmax(old, axis=0))).any(axis=1)
    expected = np.array(WEKA[name][run])[:, model.header_.class_order]
    assert inside.mean() > 0.6
    np.testing.assert_allclose(got[inside], expected[inside], atol=1e-8)


@pytest.mark.parametrize("k", [1, 7])
def test_predictions_equal_scikit_learns_on_scaled_numbers(k):
    data = load("diabetes")
    X, y = data.X.cells, np.asarray(data.y)
    theirs = make_pipeline(MinMaxScaler(), KNeighborsClassifier(k)).fit(X[:400], y[:400])
    ours = KNearestNeighbors(k=k).fit(X[:400], y[:400])
    assert (ours.predict(X[400:]) == theirs.predict(X[400:])).all()


@pytest.mark.filterwarnings("ignore:Estimator .* does not inherit", "ignore:Skipping check")
def test_check_estimator():
    results = check_estimator(KNearestNeighbors(k=3), on_fail=None)
    assert {r["check_name"]: r["exception"] for r in results if r["status"] == "failed"} == {}


@pytest.mark.parametrize("vote", ["equal", "inverse"])
def test_weights_are_copies_and_order_does_not_matter(vote):
    X, y = random_table(0, 60, [None, 3, 2], classes=3, gaps=0.1)
    random = np.random.default_rng(0)
    weights = random.integers(0, 4, 60)
    copies = random.permutation(np.arange(60).repeat(weights))
    weighted = KNearestNeighbors(k=4, vote=vote).fit(X, y, weights).predict_proba(X)
    repeated = KNearestNeighbors(k=4, vote=vote).fit(X[copies], y[copies]).predict_proba(X)
    np.testing.assert_allclose(weighted, repeated)


def test_with_fewer_rows_than_k_all_vote():
    model = KNearestNeighbors(k=9).fit([[1], [2], [3], [4]], ["a", "b", "b", None])
    np.testing.assert_allclose(model.predict_proba([[1]]), [[4 / 11, 7 / 11]])


@pytest.mark.parametrize(
    ("parameters", "weights", "message"),
    [
        ({"k": 0}, None, "k must be"),
        ({"vote": "x"}, None, "vote called"),
        ({}, [0.25] * 4, "Scale"),
    ],
)
def test_bad_parameters_are_refused(parameters, weights, message):
    with pytest.raises(mlref.InputError, match=message):
        KNearestNeighbors(**parameters).fit(np.eye(4), list("aabb"), weights)


@pytest.mark.parametrize("vote", ["equal", "inverse"])
def test_the_working_adds_up(vote):
    data = load("labor")
    working = KNearestNeighbors(k=3, vote=vote).fit(data.X[1:], data.y[1:]).explain(data.X[0])
    assert assert_adds_up(working) == 3


def test_the_working_numbers_rows_as_they_were_given():
    model = KNearestNeighbors().fit([[1], [2], [3], [4]], ["a", None, "a", "b"], [0, 1, 1, 1])
    assert "distance to row 4" in model.explain([5]).to_text()


def test_the_command(run):
    result = run("fit", "labor", "--model", "knn:k=3,vote=inverse", "--explain")
    assert result.status == 0 and "becomes 0" in result.out
