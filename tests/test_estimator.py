"""The learners as scikit-learn sees them."""

import subprocess
import sys

import numpy as np
import pandas as pd
import pytest
from sklearn.base import clone
from sklearn.model_selection import GridSearchCV, cross_val_predict, cross_val_score
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import FunctionTransformer, StandardScaler
from sklearn.utils.estimator_checks import check_estimator

import mlref
from mlref.ensembles import MinimumCost
from mlref.pruning import ErrorBased
from mlref.trees import C45, CART, ID3

# Cross-validation keeps a weighted row in one fold, but deals its repeats to several.
WEIGHTS_ARE_NOT_REPEATS = {"check_sample_weight_equivalence_on_dense_data"}


@pytest.mark.filterwarnings("ignore:Estimator .* does not inherit", "ignore:Skipping check")
@pytest.mark.parametrize(
    ("model", "exceptions"),
    [(C45(), set()), (CART(pruning=None), set()), (CART(), WEIGHTS_ARE_NOT_REPEATS)],
)
def test_check_estimator(model, exceptions):
    results = check_estimator(model, on_fail=None)
    failed = {r["check_name"]: r["exception"] for r in results if r["status"] == "failed"}
    assert len(results) > 50 and failed.keys() == exceptions


@pytest.mark.parametrize("learner", [ID3, C45, CART])
def test_cross_validation_and_grid_search_on_a_table_or_a_frame(learner):
    data = mlref.datasets.load("vote")
    frame = pd.DataFrame(list(data.X), columns=data.X.names)
    for X in (data.X, frame):
        pipeline = make_pipeline(FunctionTransformer(), learner())
        assert cross_val_score(pipeline, X, data.y, cv=3).mean() > 0.9
    search = GridSearchCV(learner(), {"max_depth": [0, 1]}, cv=3).fit(data.X, data.y)
    assert search.best_params_ == {"max_depth": 1}
    assert cross_val_predict(learner(), data.X, data.y, method="predict_proba").shape == (435, 2)


def test_auc_is_not_inverted_when_classes_are_declared_out_of_order():
    data = mlref.datasets.load("vote")
    y = mlref.data.Labels.of(mlref.data.Attribute("y", ("z", "a")), (data.y == "democrat") * 1.0)
    assert cross_val_score(C45(), data.X, y, cv=3, scoring="roc_auc").mean() > 0.9


def test_scaling_changes_no_prediction():
    data = mlref.datasets.load("iris")
    scaled = make_pipeline(StandardScaler(), CART()).fit(data.X, data.y)
    assert (scaled.predict(data.X) == CART().fit(data.X, data.y).predict(data.X)).all()


def test_settings_inside_the_pruning_method_can_be_set():
    model = clone(C45()).set_params(pruning__confidence=0.1)
    assert repr(model) == "C45(pruning=ErrorBased(confidence=0.1, raising=True))"
    assert C45().pruning == ErrorBased(0.25)
    with pytest.raises(mlref.InputError, match="Did you mean 'min_leaf'"):
        model.set_params(minleaf=3)


def test_score_skips_unknown_classes_and_counts_unseen_ones_as_wrong():
    model = C45().fit([[1], [2], [8], [9]], list("aabb"))
    assert model.score([[1], [1], [9], [9]], ["a", None, "c", "b"]) == pytest.approx(2 / 3)
    assert model.score(np.array([[1], [9]]), ["a", "a"], sample_weight=[3, 1]) == 0.75


@pytest.mark.parametrize(
    ("y", "weights", "message"),
    [
        (["a", "a"], [2, -1], "not negative"),
        (["a", "a"], [1, 1, 1], "there are 2 rows"),
        ([None, None], None, "No row has a class"),
        ([["a"], ["a", "b"]], None, "one value for each row"),
    ],
)
def test_score_names_its_faults(y, weights, message):
    model = C45().fit([[1], [2], [8], [9]], list("aabb"))
    with pytest.raises(mlref.InputError, match=message):
        model.score([[1], [9]], y, weights)


def test_importing_mlref_loads_no_library_but_numpy():
    code = "import sys; a = set(sys.modules); import mlref; print(*set(sys.modules) - a)"
    loaded = subprocess.run([sys.executable, "-c", code], capture_output=True, text=True).stdout
    packages = {name.partition(".")[0] for name in loaded.split()} - sys.stdlib_module_names
    assert packages == {"mlref", "numpy"}


@pytest.mark.parametrize("costs", [[[0, 1], [1]], [[0, "x"], [1, 0]], {("a", "b"): "x"}])
def test_costs_must_be_a_square_of_numbers(costs):
    with pytest.raises(mlref.InputError, match="cost"):
        MinimumCost(costs=costs).fit([[1], [2]], ["a", "b"])


def test_a_bad_seed_for_the_circles():
    with pytest.raises(mlref.InputError, match="random_state"):
        mlref.datasets.noisy_circles(random_state=-1)


def test_a_family_needs_no_import_of_its_own():
    code = "import mlref; print(mlref.networks.load('asia').n_parameters, hasattr(mlref, 'nets'))"
    result = subprocess.run([sys.executable, "-c", code], capture_output=True, text=True)
    assert result.stdout.split() == ["18", "False"]  # Lauritzen and Spiegelhalter's 18 numbers
