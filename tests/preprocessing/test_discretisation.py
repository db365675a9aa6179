import math
from collections import Counter

import numpy as np
import pandas as pd
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from sklearn.model_selection import cross_val_score, cross_validate
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import KBinsDiscretizer
from sklearn.utils.estimator_checks import check_estimator

import mlref
from mlref.bayes import NaiveBayes
from mlref.preprocessing import MDL, EqualFrequency, EqualWidth
from mlref.trees import ID3
from tests.generate import random_table

ALL = [MDL, EqualWidth, EqualFrequency]


@pytest.mark.parametrize(
    ("ours", "strategy"), [(EqualWidth, "uniform"), (EqualFrequency, "quantile")]
)
def test_bins_equal_scikit_learns(ours, strategy):
    X = np.random.default_rng(0).lognormal(size=(200, 3))
    peer = KBinsDiscretizer(5, encode="ordinal", strategy=strategy).fit(X)
    model = ours(bins=5, codes=True).fit(X)
    np.testing.assert_array_equal(model.transform(X), peer.transform(X))


def test_equal_values_are_not_parted():
    X = [[0]] * 8 + [[1], [3]]
    assert EqualFrequency(bins=5).fit(X).cuts_ == {"x0": [0.5]}
    assert EqualFrequency(bins=10).fit(X).cuts_ == {"x0": [0.5, 2]}


def plain_mdl(rows):
    """The paper's recursion, on sorted (value, class) pairs."""

    def h(part):
        return -sum(n / len(part) * math.log2(n / len(part)) for n in census(part).values())

    def census(part):
        return Counter(c for _, c in part)

    n, cuts = len(rows), [i for i in range(1, len(rows)) if rows[i - 1][0] < rows[i][0]]
    if not cuts:
        return []
    gains = {i: h(rows) - (i * h(rows[:i]) + (n - i) * h(rows[i:])) / n for i in cuts}
    i = max(cuts, key=lambda i: round(gains[i], 11))
    saved = [len(census(part)) * h(part) for part in (rows, rows[:i], rows[i:])]
    delta = math.log2(3 ** len(census(rows)) - 2) - (saved[0] - saved[1] - saved[2])
    if gains[i] <= (math.log2(n - 1) + delta) / n:
        return []
    return [*plain_mdl(rows[:i]), (rows[i - 1][0] + rows[i][0]) / 2, *plain_mdl(rows[i:])]


@settings(max_examples=30)
@given(st.integers(0, 10**6), st.integers(2, 150), st.integers(2, 4))
def test_mdl_equals_the_papers_recursion(seed, rows, classes):
    X, y = random_table(seed, rows, [None], classes)
    assert MDL().fit(X, y).cuts_["a0"] == plain_mdl(sorted(zip(X.cells[:, 0], y, strict=True)))


def test_mdl_on_the_backend(cupy):
    X, y = random_table(1, 2000, [None], 3, gaps=0.1, weighted=True)
    expected = MDL().fit(X, y).cuts_
    with mlref.use_backend("cupy"):
        assert MDL().fit(X, y).cuts_ == expected and expected["a0"]


@pytest.mark.filterwarnings("ignore:Estimator .* does not inherit", "ignore:Skipping check")
@pytest.mark.parametrize("kind", ALL)
def test_check_estimator(kind):
    results = check_estimator(kind(codes=True), on_fail=None)
    assert len(results) > 40
    assert {r["check_name"]: r["exception"] for r in results if r["status"] == "failed"} == {}


def test_the_held_out_row_does_not_move_the_cuts():
    X, y, split = np.array([[1], [2], [3], [100]]), list("abab"), [([0, 1, 2], [3])]
    pipeline = make_pipeline(EqualWidth(bins=4), NaiveBayes())
    [fold] = cross_validate(pipeline, X, y, cv=split, return_estimator=True)["estimator"]
    assert fold[0].cuts_ == {"x0": [1.5, 2, 2.5]}
    inside = NaiveBayes(numbers="equal-width", bins=4)
    [fold] = cross_validate(inside, X, y, cv=split, return_estimator=True)["estimator"]
    assert fold.intervals_.cuts[0].tolist() == [1.5, 2, 2.5]


def test_a_discretiser_lets_id3_take_numbers():
    iris = mlref.datasets.load("iris")
    assert cross_val_score(make_pipeline(MDL(), ID3()), iris.X, iris.y, cv=3).mean() > 0.9


def test_words_missing_values_and_weights_pass_through():
    model = EqualWidth(bins=2).fit(pd.DataFrame({"x": [0, 10, None], "hue": ["r", None, "g"]}))
    table = model.transform(pd.DataFrame({"hue": ["g", "r", None], "x": [5, 99, None]}))
    assert list(table) == [["<= 5", "g"], ["> 5", "r"], [None, None]]
    X, y = random_table(0, 30, [None, 3], weighted=True)
    assert MDL().fit_transform(X, y).weights is X.weights


@pytest.mark.parametrize("kind", ALL)
@pytest.mark.parametrize(("low", "high"), [(1, np.nextafter(1, 2)), (-1.7e308, 1.7e308), (0, 1e-9)])
def test_any_two_numbers_are_told_apart(kind, low, high):
    X, y = [[low]] * 9 + [[high]] * 9, ["a"] * 9 + ["b"] * 9
    table = kind().fit_transform(X, y)
    assert table["x0"][0] != table["x0"][-1]


def test_the_working_gives_fayyad_and_iranis_test():
    weather = mlref.datasets.load("weather-numeric")
    [row] = MDL().fit_explained(weather.X, weather.y)["humidity"].steps[0].rows
    cost = (math.log2(13) + math.log2(7) - 2 * (0.9403 - 0.5917 - 0.9852)) / 14
    assert row == ["65 to 96", "14", "82.5", "0.152", f"{cost:.3f}", "stop"]


def test_mistakes_are_named():
    with pytest.raises(mlref.InputError, match="bins must be a whole number at least 2"):
        EqualWidth(bins=1).fit([[1], [2]])
    with pytest.raises(mlref.InputError, match="requires y"):
        MDL().fit([[1], [2]])
    with pytest.raises(mlref.InputError, match="Round the numbers"):
        MDL().fit(np.arange(30_000.0)[:, None], np.arange(30_000) % 1000)
