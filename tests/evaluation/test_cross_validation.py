import os
import subprocess
import sys
from dataclasses import dataclass

import joblib
import numpy as np
import pandas as pd
import pyarrow as pa
import pytest
from sklearn import model_selection
from sklearn.compose import make_column_transformer
from sklearn.ensemble import RandomForestClassifier
from sklearn.feature_extraction.text import CountVectorizer
from sklearn.impute import SimpleImputer
from sklearn.linear_model import LogisticRegression, RidgeClassifier
from sklearn.naive_bayes import GaussianNB, MultinomialNB
from sklearn.neighbors import KNeighborsClassifier
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import KBinsDiscretizer, OneHotEncoder, StandardScaler

import mlref
from mlref import InputError, progress
from mlref.evaluation import (
    bootstrap_632,
    compare,
    cross_validate,
    fitting,
    holdout,
    learning_curve,
    leave_one_out,
)
from mlref.fuzzy import FuzzyID3, fuzzy_class
from mlref.preprocessing import EqualWidth
from mlref.trees import C45, CART

IRIS, VOTE, LABOR = map(mlref.datasets.load, ["iris", "vote", "labor"])


def as_pairs(result):
    return [(split.train, split.test) for split in result.splits]


@pytest.mark.parametrize("name", ["labor", "glass", "weather"])
def test_each_fold_is_what_fitting_by_hand_gives(name):
    data, model = mlref.datasets.load(name), C45(laplace=True)
    result = cross_validate(model, data.X, data.y, folds=5)
    assert not hasattr(model, "tree_")
    for train, test in as_pairs(result):
        model.fit(data.X[train], data.y[train])
        assert (result.probabilities[test] == model.predict_proba(data.X[test])).all()
        assert (result.predicted[test] == model.predict(data.X[test])).all()
    assert result.classes.tolist() == model.classes_.tolist()
    assert result.accuracy == pytest.approx(np.mean(result.predicted == data.y))


def test_scikit_learn_gives_the_same_on_the_same_folds():
    model, X, y = make_pipeline(StandardScaler(), GaussianNB()), IRIS.X.cells, np.array(IRIS.y)
    result = cross_validate(model, X, y, folds=3, repeats=2)
    for ours, theirs, sign in [("accuracy", "accuracy", 1), ("log_loss", "neg_log_loss", -1)]:
        expected = model_selection.cross_val_score(model, X, y, cv=as_pairs(result), scoring=theirs)
        np.testing.assert_allclose(result.scores(ours), sign * expected.reshape(2, 3))
    assert result.confusion.sum() == 150 and result.rows.tolist() == [*range(150)] * 2


def test_repeating_does_not_narrow_the_interval():
    once, often = (cross_validate(C45(max_depth=0), IRIS.X, IRIS.y, 2, r) for r in (1, 5))
    assert often.interval() == pytest.approx(once.interval())


def test_leave_one_out_always_fails_a_majority_vote_on_balanced_classes():  # Kohavi, 1995
    assert leave_one_out(C45(max_depth=0), IRIS.X, IRIS.y).accuracy == 0


def test_the_bootstrap_flatters_a_memoriser():  # Kohavi: 0.632 × 0.5 + 0.368 × 1
    random = np.random.default_rng(0)
    X, y = random.random((1000, 3)), random.integers(2, size=1000)
    result = bootstrap_632(KNeighborsClassifier(1), X, y, samples=10)
    assert result.training.accuracy == 1 and result.accuracy == pytest.approx(0.684, abs=0.03)
    assert "0.368 × 1.000" in result.working.to_text()


def test_holdout_scores_the_rows_held_out():
    result = holdout(C45(), VOTE.X, VOTE.y)
    ((train, test),) = as_pairs(result)
    expected = C45().fit(VOTE.X[train], VOTE.y[train]).score(VOTE.X[test], VOTE.y[test])
    assert len(test) == 145 and result.accuracy == pytest.approx(expected)


def test_a_learning_curve_nests_its_samples_and_ends_at_cross_validation():
    curve = learning_curve(C45(), IRIS.X, IRIS.y, shares=[0.05, 0.5, 1], folds=5)
    assert curve.sizes.tolist() == [6, 60, 120] and curve.accuracy[0] < curve.accuracy[-1]
    assert curve.accuracy[-1] == cross_validate(C45(), IRIS.X, IRIS.y, 5).accuracy
    small, larger, _ = (result.splits[0] for result in curve.estimates)
    assert set(small.train) < set(larger.train) and not set(larger.train) & set(larger.test)
    assert sorted(IRIS.y[small.train]) == sorted(IRIS.classes * 2)


@pytest.mark.parametrize("model", [C45(), GaussianNB()])
def test_rare_and_missing_classes(model):
    y = ["a"] * 10 + ["b"] + ["c"] * 3 + [None]
    result = cross_validate(model, np.arange(15.0)[:, None], y, folds=5)
    assert result.rows.tolist() == [*range(14)] and result.probabilities[10, 1] == 0
    assert result.probabilities.sum(axis=1) == pytest.approx(1)
    assert [note[-4:] for note in result.notes] == [": 1.", "'c'.", "'b'."]


@pytest.mark.parametrize("model", [C45(), make_pipeline(StandardScaler(), GaussianNB())])
def test_weights_reach_the_fit_and_the_count(model):
    weights = np.where(IRIS.y == "Iris-virginica", 1000.0, 1.0) * (np.arange(150) > 0)
    X = mlref.Table(IRIS.X.attributes[1:2], IRIS.X.cells[:, 1:2], weights)
    result = cross_validate(model, X, IRIS.y, folds=3)
    assert result.confusion.sum(axis=1).tolist() == [49, 50, 50_000]
    assert result.recall[2] > 0.9 > cross_validate(model, X.cells, IRIS.y, folds=3).recall[2]


@pytest.mark.parametrize(
    ("step", "learned"),
    [
        (KBinsDiscretizer(2, encode="ordinal", strategy="uniform"), lambda s: s.bin_edges_[0][1]),
        (EqualWidth(bins=2), lambda s: s.cuts_["x0"][0]),
        (SimpleImputer(), lambda s: s.statistics_[0]),
    ],
)
def test_pitfall_33_preprocessing_is_fitted_inside_the_fold(step, learned, monkeypatch):
    seen, fit = [], type(step).fit
    monkeypatch.setattr(type(step), "fit", lambda s, *a: seen.append(s) or fit(s, *a))
    leave_one_out(make_pipeline(step, CART(pruning=None)), [[1], [2], [3], [100]], list("aabb"))
    assert len(seen) == 4 and learned(seen[-1]) == 2  # from 1, 2 and 3 alone


def test_every_step_of_a_pipeline_that_takes_weights_gets_them(monkeypatch):
    means, fit = [], StandardScaler.fit

    def watched(self, X, y=None, sample_weight=None):
        means.append(fit(self, X, y, sample_weight).mean_[0])
        return self

    monkeypatch.setattr(StandardScaler, "fit", watched)
    model = make_pipeline(SimpleImputer(), StandardScaler(), CART(pruning=None))
    leave_one_out(model, [[0], [4], [9]], list("aab"), sample_weight=[1, 3, 1])
    assert means[-1] == 3


def test_a_value_or_class_that_only_test_rows_have_is_unknown_to_the_fit():
    X = [["red"]] * 3 + [["blue"]] * 3 + [["amber"]]
    y = list("aaabbbc")
    model = C45(laplace=True)
    expected = model.fit(X[:6], y[:6]).predict_proba(X[6:])[0]
    assert leave_one_out(model, X, y).probabilities[6].tolist() == [*expected, 0]

    headers = []

    @dataclass(eq=False)
    class Spy(C45):
        def _fit(self, training, trace):
            headers.append(training.header)
            super()._fit(training, trace)

    leave_one_out(Spy(), X, y)
    assert [h.attributes[0].labels for h in headers[5:]] == [
        ("amber", "blue", "red"),
        ("blue", "red"),
    ]


def polars_frame(columns):
    import polars  # which the GPU's tests, further down, do not need

    return polars.DataFrame(columns)


@pytest.mark.parametrize("make", [dict, pd.DataFrame, polars_frame, pa.table])
def test_frames_are_encoded_once_for_us_and_left_alone_for_others(make, monkeypatch):
    X, y = make({"colour": ["red", "blue"] * 10, "size": [1.0] * 20}), ["a", "b"] * 10
    calls, as_table = [], fitting.as_table
    monkeypatch.setattr(fitting, "as_table", lambda X: calls.append(X) or as_table(X))
    assert (compare({"a": C45(), "b": CART(pruning=None)}, (X, y), 4, 2).means() == 1).all()
    assert len(calls) == 1
    if make in (pd.DataFrame, polars_frame):
        by_name = make_column_transformer((OneHotEncoder(), ["colour"]))
        assert cross_validate(make_pipeline(by_name, GaussianNB()), X, y, 2).accuracy == 1


def test_foreign_models_take_tables_text_and_sparse_rows():
    assert cross_validate(LogisticRegression(), VOTE.X, VOTE.y, 3).accuracy > 0.93
    text, y = ["good film", "bad film"] * 4, [1, 0] * 4
    assert cross_validate(make_pipeline(CountVectorizer(), MultinomialNB()), text, y).accuracy == 1
    assert cross_validate(MultinomialNB(), CountVectorizer().fit_transform(text), y).accuracy == 1
    ridge = cross_validate(RidgeClassifier(), VOTE.X, VOTE.y, 3)
    assert ridge.accuracy > 0.93 and ridge.probabilities is None


@pytest.mark.parametrize(
    "wrapped", [model_selection.GridSearchCV(C45(), {"min_leaf": [2]}, cv=2), make_pipeline(C45())]
)
def test_a_wrapper_round_our_learner_keeps_nominal_columns(wrapped):
    tuned, plain = (cross_validate(model, LABOR.X, LABOR.y, 3) for model in (wrapped, C45()))
    assert (tuned.probabilities == plain.probabilities).all()


def test_a_wrapper_round_our_learner_keeps_a_fuzzy_class():
    X = np.random.default_rng(0).random((40, 2))
    y = fuzzy_class({"a": X[:, 0], "b": 1 - X[:, 0]})
    result = cross_validate(make_pipeline(FuzzyID3()), X, y, folds=2)
    for train, test in as_pairs(result):
        expected = FuzzyID3().fit(X[train], y[train]).predict_proba(X[test])
        np.testing.assert_allclose(result.probabilities[test], expected)


def test_what_a_model_learned_before_does_not_leak():
    forest = RandomForestClassifier(3, warm_start=True, random_state=0)
    before = cross_validate(forest, VOTE.X.cells, VOTE.y, 2).probabilities
    forest.fit(VOTE.X.cells, np.array(VOTE.y))
    assert (cross_validate(forest, VOTE.X.cells, VOTE.y, 2).probabilities == before).all()


@pytest.mark.parametrize("model", [C45(), RandomForestClassifier(3)])
def test_workers_change_nothing(model):
    one, two = (cross_validate(model, VOTE.X, VOTE.y, 3, 2, n_jobs=n) for n in (1, 2))
    assert (one.probabilities == two.probabilities).all()


def test_workers_use_the_backend(stand_in):
    with mlref.use_backend("cupy"):
        alone = cross_validate(C45(), LABOR.X, LABOR.y, 2, n_jobs=1)
        transfers = sum(stand_in.traffic.values())
        with joblib.parallel_config("threading"):
            threaded = cross_validate(C45(), LABOR.X, LABOR.y, 2, n_jobs=2)
    assert sum(stand_in.traffic.values()) > 1.5 * transfers > 15
    assert (alone.probabilities == threaded.probabilities).all()


def test_the_same_experiment_runs_on_a_dask_cluster():
    distributed = pytest.importorskip("distributed")
    models, data = {"c45": C45(), "cart": CART(pruning=None)}, {"iris": IRIS, "labor": LABOR}
    cluster = distributed.LocalCluster(
        n_workers=2,
        threads_per_worker=1,
        host="127.0.0.1",
        dashboard_address=None,
        scheduler_kwargs={"dashboard": False, "dashboard_address": "127.0.0.1:0"},
    )
    with cluster, distributed.Client(cluster) as client, joblib.parallel_config("dask"):
        there = compare(models, data, folds=4, repeats=2, n_jobs=-1)
        tasks = client.run(lambda dask_worker: dask_worker.state.executed_count)
        assert os.getpid() not in client.run(os.getpid).values() and sum(tasks.values()) >= 4
    here = compare(models, data, folds=4, repeats=2, n_jobs=1)
    assert not there.failures
    assert all((there.scores[cell] == scores).all() for cell, scores in here.scores.items())


def test_progress_rises_once_through_a_whole_experiment():
    reports = []
    with progress.listening(lambda stage, done: reports.append((stage, done))):
        compare({"a": C45(), "b": CART(pruning=None)}, {"labor": LABOR}, folds=2, repeats=1)
    assert reports == [
        ("a on labor", 0.25),
        ("a on labor", 0.5),
        ("b on labor", 0.75),
        ("b on labor", 1),
    ]


def test_cross_validation_loads_neither_scipy_nor_joblib():
    code = "import sys, mlref.cli.fit; from mlref import evaluation, trees;"
    code += "evaluation.cross_validate(trees.C45(), [[1], [2]], [0, 1]);"
    code += "print({'scipy', 'joblib', 'matplotlib'} & set(sys.modules))"
    assert subprocess.check_output([sys.executable, "-c", code], text=True) == "set()\n"


@pytest.mark.parametrize(
    ("change", "message"),
    [
        ({"model": C45}, r"as C45\(\) has"),
        ({"X": IRIS}, "pass data.X"),
        ({"y": IRIS.y[:5]}, "one class for each of the 150"),
        ({"folds": 1}, "folds must be"),
        ({"n_jobs": 0}, "n_jobs must be"),
        ({"random_state": -1}, "random_state must be"),
        ({"model": KNeighborsClassifier(), "sample_weight": [2] * 150}, "does not take"),
    ],
)
def test_mistakes(change, message):
    with pytest.raises(InputError, match=message):
        cross_validate(**{"model": C45(), "X": IRIS.X, "y": IRIS.y} | change)
