import numpy as np
import pytest
from scipy import stats

import mlref
from mlref import InputError
from mlref.display.accuracy_charts import learning_curve_chart, rejection_chart, roc_chart
from mlref.display.comparison_charts import comparison_chart
from mlref.evaluation import auc, compare, cross_validate, learning_curve
from mlref.trees import C45, CART, ID3

VOTE, IRIS = map(mlref.datasets.load, ["vote", "iris"])
MODELS = {"tree": C45(), "$guess^$": C45(max_depth=0), "_stump": C45(max_depth=1)}


def circles(n):
    return {f"set {seed}": mlref.datasets.noisy_circles(200, 0, seed) for seed in range(n)}


@pytest.mark.parametrize(
    ("sets", "models", "control", "tests"),
    [
        (1, 2, None, ["Corrected k-fold t-test", "Bayesian correlated t-test"]),
        (1, 3, None, ["Corrected k-fold t-tests with Holm's adjustment"]),
        (2, 2, None, ["Wilcoxon signed-ranks test"]),
        (2, 3, None, ["Friedman test"]),
        (6, 3, None, ["Friedman test", "Nemenyi test"]),
        (10, 3, "tree", ["Iman-Davenport test", "Holm's test"]),
    ],
)
def test_the_test_and_the_picture_suit_the_experiment(sets, models, control, tests):
    result = compare(dict(list(MODELS.items())[:models]), circles(sets), 3, 1, control=control)
    assert [verdict.test for verdict in result.verdicts] == tests
    assert "$guess^$" in comparison_chart(result).to_svg()


def test_the_folds_are_shared_and_the_pairs_are_corrected_then_adjusted():
    result = compare(MODELS, {"iris": IRIS}, folds=5, repeats=2)
    a, b = (cross_validate(MODELS[m], IRIS.X, IRIS.y, 5, 2).scores() for m in ("tree", "$guess^$"))
    assert (result.scores["iris", "tree"] == a).all()
    t = stats.ttest_rel(a.ravel(), b.ravel()).statistic / np.sqrt(1 + 10 / 4)
    pair = result.verdicts[0].pairs[0]
    assert pair.statistic == pytest.approx(t) and pair.pvalue >= 2 * pair.unadjusted


def test_a_lower_loss_wins():
    models = {"guess": C45(max_depth=0), "tree": C45(laplace=True)}
    result = compare(models, VOTE, 5, 1, metric="log_loss")
    assert result.means()[0, 0] == pytest.approx(stats.entropy([267, 168]), abs=1e-3)
    assert result.verdicts[0].conclusion.startswith("tree is better than guess")


class Fragile(C45):
    def _fit(self, training, trace):
        if len(training.header.classes) == 3:
            raise ZeroDivisionError("three\nclasses")
        super()._fit(training, trace)


def test_a_failure_loses_as_little_as_it_can():
    result = compare({"a": C45(), "b": Fragile(), "id3": ID3()}, circles(2) | {"iris": IRIS}, 2, 1)
    assert result.failures["iris", "b"] == "ZeroDivisionError: three classes"
    assert np.isnan(result.means()).sum(axis=0).tolist() == [0, 1, 3]
    assert result.tested == (["set 0", "set 1"], ["a", "b"]) and len(result.verdicts) == 1
    assert result.notes[-1] == "Left out of the tests because of failures: 'iris', 'id3'."
    result = compare(
        {"a": C45(), "b": Fragile(), "c": CART(pruning=None)}, circles(1) | {"iris": IRIS}, 2, 1
    )
    assert result.tested == (["set 0", "iris"], ["a", "c"])


def test_a_data_set_that_cannot_be_split_fails_alone():
    result = compare(MODELS, {"tiny": ([[1]], ["a"]), "iris": IRIS}, 2, 1)
    assert result.tested == (["iris"], list(MODELS)) and "two rows" in repr(result)


def test_charts_name_each_series():
    result = cross_validate(C45(), VOTE.X, VOTE.y, 2)
    area = auc(result.y == "democrat", result.probabilities[:, 0])
    assert f"_a: AUC {area:.3f}" in roc_chart({"_a": result}, "democrat").to_svg()
    curve = learning_curve(C45(), IRIS.X, IRIS.y, [0.5, 1], 2)
    assert "$b^$" in learning_curve_chart({"$b^$": curve}).to_svg()
    assert "McNemar" in rejection_chart([0.1], [{"McNemar": 0.03}], "error").to_svg()


@pytest.mark.parametrize(
    ("change", "message"),
    [
        ({"models": [C45(), CART(pruning=None)]}, "must name each learner"),
        ({"data": [IRIS, VOTE]}, "dict of them by name"),
        ({"metric": "acuracy"}, "Did you mean 'accuracy'"),
        ({"control": "tre"}, "Did you mean 'tree'"),
        ({"level": 5}, "level must be"),
    ],
)
def test_mistakes(change, message):
    with pytest.raises(InputError, match=message):
        compare(**{"models": MODELS, "data": IRIS} | change)
