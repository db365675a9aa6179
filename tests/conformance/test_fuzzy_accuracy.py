"""The accuracy of the fuzzy trees on public data."""

import numpy as np

import mlref
from mlref.evaluation import cross_validate
from mlref.fuzzy import FuzzyID3, Inference, Janikow
from mlref.pruning import ErrorBased
from mlref.trees import C45
from tests.shared import NUMERIC_SETS, SHARED, needs_shared


@needs_shared
def test_within_two_points_of_c45():
    sets = [mlref.read(SHARED / f"data/uci/{name}.arff") for name in NUMERIC_SETS]
    fuzzy, crisp = (
        np.mean([cross_validate(model, data.X, data.y, folds=3).accuracy for data in sets])
        for model in (FuzzyID3(), C45())
    )
    assert fuzzy > crisp - 0.02


@needs_shared
def test_janikows_min_is_about_as_good_as_the_majority_on_a_pruned_tree():
    data = mlref.read(SHARED / "data/uci/hepatitis.arff")
    model = Janikow(inference=Inference(g1="min", g2="min", leaf="counts"), pruning=ErrorBased())
    result = cross_validate(model, data.X, data.y)
    assert result.accuracy > 0.77  # 123 of the 155 live
    assert (np.ptp(result.probabilities, axis=1) > 1e-6).all()
