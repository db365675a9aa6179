import json

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from scipy.stats import chi2_contingency
from sklearn.feature_selection import SequentialFeatureSelector
from sklearn.neighbors import KNeighborsClassifier
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import MinMaxScaler
from sklearn.tree import DecisionTreeClassifier

import mlref
from mlref.data import examples
from mlref.datasets import load
from mlref.features import BackwardElimination, ForwardSelection, Ranking, Relief, ReliefF
from mlref.folds import k_fold
from mlref.neighbors import KNearestNeighbors
from tests.generate import random_table
from tests.neighbors import plain
from tests.neighbors.record_weka import ANSWERS

WEKA = json.loads(ANSWERS.read_text())
SELECTORS = [Ranking, Relief, ReliefF, ForwardSelection, BackwardElimination]


def xor(rows=300, columns=10):
    X = np.random.default_rng(0).random((rows, columns))
    return X, (X[:, 2] > 0.5) ^ (X[:, 4] > 0.5)


@pytest.mark.parametrize("name", WEKA["gain"])
@pytest.mark.parametrize("criterion", ["gain", "gain_ratio"])
def test_rankings_equal_wekas(name, criterion):
    data = load(name)
    scores = Ranking(criterion=criterion).fit(data.X, data.y).scores_
    np.testing.assert_allclose(scores, WEKA[criterion][name], atol=1e-8)


def test_chi_square_equals_scipys_and_gini_scikit_learns():
    data = load("vote")
    whole = ~np.isnan(data.X.cells).any(axis=1)
    X, y = data.X[whole], examples(data.X, data.y).y[whole]
    chi, gini = (Ranking(criterion=c).fit(X, y).scores_ for c in ("chi_square", "gini"))
    for j, column in enumerate(X.cells.T):
        table = np.histogram2d(column, y, bins=2)[0]
        assert chi[j] == pytest.approx(chi2_contingency(table, correction=False).statistic)
        stump = DecisionTreeClassifier(max_depth=1).fit(column[:, None], y).tree_
        assert gini[j] == pytest.approx(stump.compute_feature_importances(normalize=False)[0])


def test_a_criterion_may_be_spelled_with_a_hyphen():
    data = load("weather")
    scores = Ranking(criterion="chi-square").fit(data.X, data.y).scores_
    assert scores[0] == pytest.approx(chi2_contingency([[2, 3], [4, 0], [3, 2]]).statistic)


def test_ranking_on_the_other_backend(cupy):
    X, y = random_table(0, 200, [None, 3, 3, 5], classes=3, gaps=0.1, weighted=True)
    with mlref.use_backend("cupy"):
        scores = Ranking().fit(X, y).scores_
    np.testing.assert_allclose(scores, Ranking().fit(X, y).scores_)


@pytest.mark.parametrize("name", WEKA["relieff"])
def test_relieff_equals_wekas(name):
    """Weka breaks ties between neighbours by their order, and only diabetes has none."""
    data = load(name)
    scores = ReliefF().fit(data.X, data.y).scores_
    np.testing.assert_allclose(
        scores, WEKA["relieff"][name], atol=1e-8 if name == "diabetes" else 1e-3
    )


def test_relieff_equals_skrebates_on_two_classes():
    data = load("diabetes")
    np.testing.assert_allclose(ReliefF().fit(data.X, data.y).scores_, WEKA["skrebate"], atol=1e-8)


def test_relief_equals_wekas_with_one_neighbour():
    data = load("diabetes")
    np.testing.assert_allclose(Relief().fit(data.X, data.y).scores_, WEKA["relief"], atol=1e-8)


@settings(max_examples=12)
@given(st.integers(0, 999), st.sampled_from([None, 1, 3]), st.booleans())
def test_both_equal_a_plain_loop(seed, k, weighted):
    X, y = random_table(seed, 16, [None, 3, None], classes=3, gaps=0.1)
    weights = np.random.default_rng(seed).integers(1, 2 + 2 * weighted, 16)
    got = (ReliefF(k=k) if k else Relief()).fit(X, y, weights).scores_

    rows, expected = np.arange(16).repeat(weights), np.zeros(3)
    apart = np.array([[plain.differences(X, a, b) for b in X.cells] for a in X.cells])
    y = np.asarray(y)[rows]
    for i, d in enumerate(apart[np.ix_(rows, rows)]):
        hits, others = (y == y[i]) & (np.arange(len(y)) != i), y != y[i]
        misses = [y == c for c in set(y[others])] if k else [others]
        for group, factor in [(hits, -1), *((m, m.sum() / max(others.sum(), 1)) for m in misses)]:
            if group.any():
                expected += factor * d[plain.nearest(d.sum(axis=1), group, k or 1)].mean(axis=0)
    np.testing.assert_allclose(got, expected / len(y), atol=1e-9)


@pytest.mark.parametrize("step", [Relief(keep=2), ReliefF(keep=2), ReliefF(keep=2, rows=100)])
def test_relief_finds_xor_among_noise_where_ranking_sees_nothing(step):
    assert step.fit(*xor()).columns_.tolist() == [2, 4]
    assert not Ranking().fit(*xor()).scores_.any()


def test_backward_elimination_keeps_xor():
    step = BackwardElimination(model=KNearestNeighbors(k=3)).fit(*xor(columns=6))
    assert step.columns_.tolist() == [2, 4] and step.accuracy_ > 0.9


def test_both_wrappers_drop_a_copy_that_ranking_keeps():
    a, b, noise = np.random.default_rng(0).integers(0, 2, (3, 200))
    X, y = np.c_[a, a, b, noise], 2 * a + (a & b)
    assert Ranking(keep=2).fit(X, y).columns_.tolist() == [0, 1]
    assert ForwardSelection().fit(X, y).columns_.tolist() == [0, 2]
    assert BackwardElimination().fit(X, y).columns_.tolist() == [1, 2]


@pytest.mark.parametrize("wrapper", [ForwardSelection, BackwardElimination])
def test_wrappers_choose_as_scikit_learn_does(wrapper):
    """Jitter parts the ties between neighbours, which scikit-learn breaks by their order."""
    data = load("diabetes")
    X = data.X.cells[:450, :6] + np.random.default_rng(0).random((450, 6)) / 10
    y = examples(data.X, data.y).y[:450]
    theirs = SequentialFeatureSelector(
        make_pipeline(MinMaxScaler(), KNeighborsClassifier(5)),
        n_features_to_select=3,
        direction="forward" if wrapper.adds else "backward",
        cv=[(split.train, split.test) for split in k_fold(y, 3)],
    )
    ours = wrapper(model=KNearestNeighbors(k=5), keep=3, folds=3).fit(X, y)
    assert (ours.transform(X).cells == theirs.fit_transform(X, y)).all()


@pytest.mark.parametrize("step", SELECTORS)
def test_one_class_empty_and_constant_columns_and_rows_without_a_class(step):
    X = [[None, 5, "a", i] for i in range(6)]
    fitted = step(keep=2).fit(X, ["yes"] * 5 + [None])
    assert fitted.transform(X).shape == (6, 2)
    assert np.isfinite(getattr(fitted, "scores_", 0)).all()


@pytest.mark.parametrize("step", SELECTORS)
def test_keep(step):
    data = load("iris")
    assert step(keep=9).fit_transform(data.X, data.y).names == data.X.names
    with pytest.raises(mlref.InputError, match="keep must be"):
        step(keep=0).fit(data.X, data.y)


def test_a_wrapper_refuses_too_many_columns():
    with pytest.raises(mlref.InputError, match="Put a filter before it"):
        BackwardElimination().fit(*xor(columns=101))


@pytest.mark.parametrize(
    "step",
    [
        "rank:criterion=gini",
        "relief:rows=99",
        "relieff:k=3",
        "forward:inner=knn",
        "backward:folds=3",
    ],
)
def test_the_command(run, step):
    result = run("fit", "iris", "--prepare", f"{step},keep=1", "--explain")
    assert result.status == 0 and "Columns kept, 1 of 4: petal" in result.out
