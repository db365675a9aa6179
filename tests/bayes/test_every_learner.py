"""What all the Bayesian classifiers promise."""

import json
import pickle
import tracemalloc
from contextlib import suppress

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from sklearn.base import clone
from sklearn.model_selection import cross_val_score
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import StandardScaler
from sklearn.utils.estimator_checks import check_estimator

import mlref
from mlref.bayes import LEARNERS, NaiveBayes
from mlref.data import Labels
from tests.generate import random_table

MODELS = [kind() for kind in LEARNERS.values()]
MODELS += [
    NaiveBayes(numbers="kernel"),
    NaiveBayes(numbers="equal-frequency", estimate="frequency"),
]


@pytest.fixture(params=MODELS, ids=repr)
def model(request):
    return clone(request.param)


@pytest.mark.filterwarnings("ignore:Estimator .* does not inherit", "ignore:Skipping check")
def test_check_estimator(model):
    results = check_estimator(model, on_fail=None)
    assert len(results) > 50
    assert {r["check_name"]: r["exception"] for r in results if r["status"] == "failed"} == {}


def test_in_a_pipeline(model):
    iris = mlref.datasets.load("iris")
    pipeline = make_pipeline(StandardScaler(), model)
    assert cross_val_score(pipeline, iris.X, iris.y, cv=3).mean() > 0.88


@pytest.mark.parametrize(("missing", "weighted"), [(0, False), (0.1, True)])
def test_the_backend_changes_nothing(model, cupy, missing, weighted):
    X, y = random_table(1, 600, [None, 3, 4, 2], 3, missing, weighted)
    expected = clone(model).fit(X, y).predict_proba(X)
    with mlref.use_backend("cupy"):
        model.fit_explained(X, y)
        np.testing.assert_allclose(model.predict_proba(X), expected, atol=1e-9)
        assert model.explain(X[0]).to_text()


def test_the_counting_is_really_on_the_backend(model, stand_in):
    with mlref.use_backend("cupy"):
        model.fit(*random_table(1, 100, [3, 4, 2]))
    assert stand_in.traffic["waits"] and stand_in.traffic["to device"]


def test_a_weight_is_a_number_of_rows_and_a_row_without_a_class_is_none(model):
    X, y = random_table(2, 200, [None, 3, 4, 2], 3, gaps=0.1)
    times = np.random.default_rng(0).integers(0, 4, 200)
    expected = clone(model).fit(X[np.arange(200).repeat(times)], y.repeat(times)).predict_proba(X)
    np.testing.assert_allclose(model.fit(X, y, times).predict_proba(X), expected, atol=1e-8)
    X = X.select(["a1", "a2", "a3"])
    expected = clone(model).fit(X[50:], y[50:]).predict_proba(X)
    y[:50] = None
    np.testing.assert_allclose(model.fit(X, y).predict_proba(X), expected, atol=1e-9)


@pytest.mark.parametrize("name", ["labor", "soybean", "glass"])
def test_saved_explained_and_shown(model, name, tmp_path):
    data = mlref.datasets.load(name)
    working = model.fit_explained(data.X, data.y)
    expected = clone(model).fit(data.X, data.y).predict_proba(data.X[::5])
    mlref.save(model, tmp_path / "m.json")
    for copy in (mlref.load(tmp_path / "m.json"), pickle.loads(pickle.dumps(model))):
        assert repr(copy) == repr(model)
        np.testing.assert_allclose(copy.predict_proba(data.X[::5]), expected, atol=1e-12)
    told = model.explain(data.X[0])
    np.testing.assert_allclose(np.sort(told.values["probabilities"]), np.sort(expected[0]))
    np.testing.assert_allclose(
        sum(told.values["log_factors"].values()), told.values["log_products"]
    )
    if name == "labor":
        assert str(mlref.load(tmp_path / "m.json")) == model.to_text()
        texts = (working.to_text(), model.to_text(), told.to_text())
        assert max(len(line) for text in texts for line in text.splitlines()) <= 80


@pytest.mark.parametrize(
    ("X", "y"),
    [
        ([["a"]], ["only"]),
        ([["a", None], ["b", None]], [1, 2]),
        ({"class": ["a", "b"], "b": ["a", "b"]}, ["x", "y"]),
        (mlref.as_table([[None, "a"], [None, "b"]], nominal=[0]), [True, False]),
    ],
)
def test_the_smallest_tables(model, X, y):
    assert model.fit_explained(X, y).to_text() and model.to_text()
    np.testing.assert_allclose(model.predict_proba(X).sum(axis=1), 1)


@pytest.mark.parametrize("estimate", ["laplace", "m-estimate", "frequency"])
def test_a_class_with_no_rows_is_never_predicted(model, estimate, cupy):
    X = [["0"] * 12] * 60 + [["1"] * 12] * 40
    y = Labels.of(mlref.data.Attribute("class", ("empty", "a", "b")), np.repeat([1.0, 2], [60, 40]))
    rows = np.random.default_rng(0).choice(["0", "1", None], (200, 12)).tolist()
    model.set_params(estimate=estimate).fit(X, y)
    assert set(model.predict(rows)) == {"a", "b"}
    with mlref.use_backend("cupy"):
        assert model.classes_[model.predict_proba(rows).argmax(axis=1)].tolist().count("empty") == 0


def test_an_empty_class_keeps_its_share_unless_it_would_win():
    y = Labels.of(mlref.data.Attribute("class", ("empty", "a", "b")), np.repeat([1.0, 2], 8))
    model = NaiveBayes().fit([["0"] * 6] * 8 + [["1"] * 6] * 8, y)
    products = np.array([9 * 0.9**6, 9 * 0.1**6, 0.5**6])
    assert model.predict_proba([["0"] * 6])[0] == pytest.approx(products / products.sum())
    assert model.predict_proba([["0", "1"] * 3])[0] == pytest.approx([0.5, 0.5, 0])
    assert "count as 0: empty" in model.explain(["0", "1"] * 3).to_text()


def test_users_text_stays_text(model):
    nasty = '<u>"\x1b[2J\\'
    model.fit({nasty: [nasty, "b"] * 5, "c": ["d", nasty] * 5}, [nasty, "e"] * 5)
    working = model.explain([nasty, "d"])
    assert "\x1b" not in model.to_text() + working.to_text()
    assert "<u>" not in model._repr_html_() + working.to_html() + working.to_markdown()
    if hasattr(model, "plot"):
        assert "&lt;u&gt;" in model.plot().to_svg()


def test_fifty_thousand_identifiers_take_little_memory(model):
    X, y = random_table(0, 50_000, [3, 4])
    ids = mlref.data.Attribute("id", tuple(map(str, range(50_000))))
    cells = np.column_stack([X.cells, np.arange(50_000)])
    X = mlref.Table((*X.attributes, ids), cells)
    tracemalloc.start()
    try:
        if isinstance(model, NaiveBayes):
            assert len(model.fit(X, y).to_text()) < 9000 and model.score(X[:999], y[:999]) > 0.5
        with pytest.raises(mlref.InputError, match="'id'"):
            model.fit(X, np.arange(50_000) % 1000 if isinstance(model, NaiveBayes) else y)
        assert tracemalloc.get_traced_memory()[1] < 300e6
    finally:
        tracemalloc.stop()


@pytest.mark.parametrize(
    ("parameters", "message"),
    [
        ({"estimate": "laplce"}, "Did you mean 'laplace'"),
        ({"numbers": "ml"}, "Did you mean 'mdl'"),
        ({"m": -1}, "m must be a number at least 0"),
        ({"bins": 2.5}, "bins must be a whole number"),
    ],
)
def test_a_bad_parameter_is_named(model, parameters, message):
    with pytest.raises(mlref.InputError, match=message):
        model.set_params(**parameters).fit([[1], [2]], ["a", "b"])


@settings(max_examples=30)
@given(data=st.data())
def test_a_damaged_file_gives_a_working_model_or_a_clear_error(model, tmp_path, data):
    X, y = random_table(5, 200, [None, 2, 2], distinct=4)
    path = tmp_path / "m.json"
    mlref.save(model.fit(X, y), path)
    document = holder = json.loads(path.read_text())
    keys = list(document)[6:]  # what comes before is common to all families
    while isinstance(holder[key := data.draw(st.sampled_from(keys))], dict | list):
        if not holder[key] or not data.draw(st.integers(0, 5)):
            break
        holder = holder[key]
        keys = list(holder) if isinstance(holder, dict) else range(len(holder))
    holder[key] = data.draw(st.sampled_from([None, -1, 0, 1, 2, 10**30, 0.5, "x", [], {}, [[]]]))
    path.write_text(json.dumps(document))
    with suppress(mlref.InputError):
        loaded = mlref.load(path)
        assert loaded.to_text()
        np.testing.assert_allclose(loaded.predict_proba(X[:9]).sum(axis=1), 1)
