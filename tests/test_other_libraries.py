"""mlref's models inside scikit-learn, joblib and shap."""

import joblib
import numpy as np
import pandas as pd
import pytest
import sklearn
from sklearn.model_selection import GridSearchCV, cross_val_score
from sklearn.pipeline import make_pipeline

import mlref
from mlref.ensembles import Bagging
from mlref.evaluation import cross_validate
from mlref.pipeline import Pipeline
from mlref.preprocessing import EqualWidth, MeanOrMode
from mlref.trees import C45

IRIS = mlref.datasets.load("iris")
X, y = pd.DataFrame(np.asarray(IRIS.X), columns=IRIS.X.names), np.array(IRIS.y.tolist())


def test_parameters_at_any_depth():
    inner = C45()
    model = Pipeline(prepare=[EqualWidth()], model=Bagging(model=inner))
    model.set_params(model__model__pruning__confidence=0.1, prepare__0__bins=3)
    assert (model.model.model.pruning.confidence, model.prepare[0].bins) == (0.1, 3)
    assert model.get_params()["model__model__pruning__confidence"] == 0.1
    assert inner.pruning.confidence == 0.25


def test_metadata_routing_passes_the_weights():
    weights = np.where(y == "Iris-virginica", 0.0, 1.0)
    with sklearn.config_context(enable_metadata_routing=True):
        assert make_pipeline(MeanOrMode(), C45()).fit(X, y).score(X, y) == 0.98  # Weka: 147 of 150
        model = C45().set_fit_request(sample_weight=True).set_score_request(sample_weight=False)
        scores = cross_val_score(model, X, y, cv=2, params={"sample_weight": weights})
        search = GridSearchCV(model, {"min_leaf": [2]}, cv=2).fit(X, y, sample_weight=weights)
    assert scores.max() <= 2 / 3 and "Iris-virginica" not in search.predict(X)


@pytest.mark.parametrize("library", ["pandas", "polars"])
def test_set_output(library):
    frame = pd.DataFrame({"n": [1.0, None, 3.0], "c": ["a", "a", None]}, index=[7, 8, 9])
    pipeline = sklearn.clone(make_pipeline(MeanOrMode()).set_output(transform=library))
    result = pipeline.fit_transform(frame)
    assert type(result).__module__.startswith(library)
    assert (list(result["n"]), list(result["c"])) == ([1, 2, 3], ["a"] * 3)
    assert library == "polars" or result.index.tolist() == [7, 8, 9]


def test_joblibs_multiprocessing_backend():
    with joblib.parallel_config("multiprocessing"):
        found = cross_validate(C45(), X, y, 3, n_jobs=2)
    np.testing.assert_array_equal(found.guess, cross_validate(C45(), X, y, 3).guess)


def test_a_model_still_predicts_once_shap_has_cleared_its_names():
    model = C45().fit(X, y)
    model.feature_names_in_ = None
    assert model.score(X.to_numpy(), y) == 0.98


def test_shaps_kernel_explainer():
    shap = pytest.importorskip("shap", reason="shap is not installed")
    model = C45(max_depth=1).fit(X, y)  # it tests only the petal's width
    values = shap.KernelExplainer(model.predict_proba, X[::30]).shap_values(X[:1], silent=True)
    assert np.flatnonzero(np.abs(values[0]).sum(axis=1) > 1e-9).tolist() == [3]
