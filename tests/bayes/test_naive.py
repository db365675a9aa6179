"""Naive Bayes against the textbook, scikit-learn, scipy, and the ways it is known to go wrong."""

import numpy as np
import pandas as pd
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from scipy.stats import laplace, norm
from sklearn.naive_bayes import CategoricalNB, GaussianNB

import mlref
from mlref.bayes import NaiveBayes
from tests.generate import random_table

MIXED = [None, 3, None, 5]


def fitted(name, **options):
    data = mlref.datasets.load(name)
    return NaiveBayes(**options).fit(data.X, data.y)


@pytest.mark.parametrize(
    ("name", "estimate", "row", "products", "p_yes"),
    [
        ("weather", "frequency", ["sunny", "cool", "high"], [0.005291, 0.020571], 0.2046),
        ("weather", "frequency", [None, "cool", "high"], [0.023810, 0.034286], 0.4098),
        ("weather", "laplace", ["sunny", "cool", "high"], [0.006887, 0.019133], 0.2647),
        ("weather-numeric", "frequency", ["sunny", 66, 90], [3.579e-5, 1.363e-4], 0.2079),
    ],
)
def test_witten_and_franks_weather(name, estimate, row, products, p_yes):
    model, row = fitted(name, estimate=estimate), [*row, "true"]
    assert model.predict_proba([row])[0, 1] == pytest.approx(p_yes, abs=5e-5)
    values = model.explain(row).values
    assert np.exp(values["log_products"]) == pytest.approx(products, rel=5e-4)
    assert np.exp(sum(values["log_factors"].values())) == pytest.approx(products, rel=5e-4)


def test_the_working_is_the_product_a_student_writes():
    working = fitted("weather", estimate="frequency").explain(["sunny", "cool", "high", "true"])
    assert [row[1:] for row in working.steps[1].rows] == [
        ["9/14", "5/14"],
        ["2/9", "3/5"],
        ["3/9", "1/5"],
        ["3/9", "4/5"],
        ["3/9", "3/5"],
        ["0.005291", "0.02057"],
    ]


def test_the_m_estimate_shares_m_pseudo_counts_equally():
    yes, no = (9 + 3) / 20 * (4 + 2) / (9 + 6), (5 + 3) / 20 * (0 + 2) / (5 + 6)
    model = fitted("weather", estimate="m-estimate", m=6)
    answer = model.predict_proba([["overcast", None, None, None]])
    assert answer[0, 1] == pytest.approx(yes / (yes + no))


class Jeffreys(NaiveBayes):
    def smooth(self, counts):
        return (counts + 0.5) / (counts + 0.5).sum(axis=-1, keepdims=True)


def test_another_smoothing_is_used_and_shown():
    weather, row = mlref.datasets.load("weather"), ["overcast", None, None, None]
    yes, no = 9.5 / 15 * 4.5 / 10.5, 5.5 / 15 * 0.5 / 6.5
    fit = Jeffreys().fit(weather.X, weather.y)
    batches = Jeffreys().partial_fit(weather.X[:5], weather.y[:5])
    for model in fit, batches.partial_fit(weather.X[5:], weather.y[5:]):
        assert model.predict_proba([row])[0, 1] == pytest.approx(yes / (yes + no))
    text = fit.explain(row).to_text()
    assert "0.429" in text and "0.077" in text and "Laplace" not in text


@pytest.mark.parametrize("rows", [30, 9000])
def test_the_density_in_the_source_is_the_one_that_runs(monkeypatch, rows):
    monkeypatch.setattr("mlref.bayes.naive.log_density", laplace.logpdf)
    X, y = random_table(0, rows, [None] * 3)
    own = [X.cells[y == c] for c in ("c0", "c1")]
    joint = np.transpose(
        [len(x) * laplace.pdf(X.cells, x.mean(0), x.std(0, ddof=1)).prod(1) for x in own]
    )
    model = NaiveBayes(estimate="frequency").fit(X, y)
    np.testing.assert_allclose(model.predict_proba(X), joint / joint.sum(1, keepdims=True))


@pytest.mark.parametrize("weighted", [False, True])
def test_normal_densities_equal_scikit_learns(weighted):
    X, y = random_table(0, 9000, [None] * 9, classes=4, weighted=weighted, distinct=1000)
    peer = GaussianNB(var_smoothing=0).fit(X.cells, y, X.weights)
    ours = NaiveBayes(estimate="frequency", unbiased=False).fit(X, y)
    np.testing.assert_allclose(ours.predict_proba(X), peer.predict_proba(X.cells), atol=1e-10)


@pytest.mark.parametrize("weighted", [False, True])
def test_nominal_columns_equal_scikit_learns(weighted):
    X, y = random_table(0, 20_000, [2, 3, 9, 40], classes=3, weighted=weighted)
    ours = NaiveBayes().fit(X, y)
    sizes = np.bincount(np.unique(y, return_inverse=True)[1], X.weights)
    peer = CategoricalNB(class_prior=(sizes + 1) / (sizes + 1).sum()).fit(X.cells, y, X.weights)
    np.testing.assert_allclose(ours.predict_proba(X), peer.predict_proba(X.cells), atol=1e-10)


@pytest.mark.parametrize("numbers", ["normal", "kernel"])
def test_missing_values_are_skipped_as_a_loop_over_scipys_densities_skips_them(numbers):
    X, y = random_table(3, 60, [None] * 3, classes=3, gaps=0.2, distinct=40)
    expected = np.ones((60, 3)) * [np.mean(y == c) for c in ("c0", "c1", "c2")]
    for (i, j), x in np.ndenumerate(X.cells):
        for c in range(3):
            seen = X.cells[(y == f"c{c}") & ~np.isnan(X.cells[:, j]), j]
            bell = norm.pdf(x, seen.mean(), seen.std(ddof=1))
            bells = norm.pdf(x, seen, np.ptp(seen) / len(seen) ** 0.5).mean()
            expected[i, c] *= 1 if np.isnan(x) else bell if numbers == "normal" else bells
    model = NaiveBayes(numbers=numbers, estimate="frequency").fit(X, y)
    np.testing.assert_allclose(model.predict_proba(X), expected / expected.sum(1, keepdims=True))


@settings(max_examples=25)
@given(st.integers(0, 10**6), st.integers(1, 39), st.sampled_from(["normal", "kernel"]))
def test_batches_give_the_model_that_one_fit_gives(seed, cut, numbers):
    X, y = random_table(seed, 40, MIXED, classes=3, gaps=0.2, weighted=True)
    model = NaiveBayes(numbers=numbers).partial_fit(X[:cut], y[:cut]).partial_fit(X[cut:], y[cut:])
    expected = NaiveBayes(numbers=numbers).fit(X, y).predict_proba(X)
    np.testing.assert_allclose(model.predict_proba(X), expected, atol=1e-7)


def test_a_later_batch_may_bring_new_values_and_classes_in_another_column_order():
    frame = pd.DataFrame({"hue": list("rrgbbg"), "size": [1, 2, 4, 7, 9, 3]})
    y = list("aabccb")
    model = NaiveBayes().partial_fit(frame[:3], y[:3])
    model.partial_fit(frame[3:][["size", "hue"]], y[3:])
    expected = NaiveBayes().fit(frame, y).predict_proba(frame)
    np.testing.assert_allclose(model.predict_proba(frame), expected, atol=1e-9)


def test_a_batch_that_is_refused_leaves_the_model_as_it_was():
    model = NaiveBayes().partial_fit([["u", 1], ["v", 2]], ["a", "b"])
    before = model.to_text()
    with pytest.raises(mlref.InputError, match="too large"):
        model.partial_fit([["w", 1e200], ["w", -1e200]], ["c", "c"])
    assert model.to_text() == before


def test_classes_may_be_named_before_they_occur():
    model = NaiveBayes().partial_fit([["u"], ["u"]], ["b", "b"], classes=["a", "b"])
    assert model.predict_proba([[None]])[0] == pytest.approx([1 / 4, 3 / 4])


def test_the_first_batch_fixes_the_cuts():
    model = NaiveBayes(numbers="equal-width", bins=2).partial_fit([[0], [10]], ["a", "b"])
    model.partial_fit([[6], [100]], ["a", "a"])
    assert model.intervals_.cuts[0].tolist() == [5]
    assert model.counts_[0].tolist() == [[1, 2], [0, 1]]


def test_an_unseen_category_is_skipped():
    X = mlref.as_table([[0, "u"], [1, "v"], [1, "v"]], nominal=[0])
    model = NaiveBayes().fit(X, list("abb"))
    a, b = 2 / 5 * 2 / 3, 3 / 5 * 1 / 4
    assert model.predict_proba([[2, "u"]])[0, 0] == pytest.approx(a / (a + b))


@pytest.mark.parametrize("numbers", ["normal", "kernel", "mdl", "equal-width", "equal-frequency"])
@pytest.mark.parametrize("x", [5, 0.1, np.nan])
def test_a_column_that_never_varies_gives_the_prior(numbers, x):
    model = NaiveBayes(estimate="frequency", numbers=numbers).fit([[x]] * 4, list("aaab"))
    np.testing.assert_allclose(model.predict_proba([[x], [7]]), [[0.75, 0.25]] * 2)
    assert "prediction is a" in model.explain([7]).to_text()


def test_a_wild_number_in_a_column_that_never_varies_is_left_out_too():
    model = NaiveBayes().fit([[5, 1], [5, 2], [5, 8], [5, 9]], list("aabb"))
    assert model.predict([[1e300, 9]]) == ["b"]


@pytest.mark.parametrize("numbers", ["normal", "kernel"])
def test_no_columns_unit_drowns_another(numbers):
    X, row, units = np.array([[1, 0], [2, 1], [8, 0], [9, 1]]), np.array([[1.5, 0]]), [1e-6, 1e6]
    scaled = NaiveBayes(numbers=numbers).fit(X * units, list("aabb")).predict_proba(row * units)
    assert scaled[0, 0] > 0.99


def test_variance_survives_a_large_mean():
    model = NaiveBayes().fit([[1e9 + 1], [1e9 + 2], [1e9 + 3]], list("aaa"))
    assert model.normals_.deviation[0, 0] == 1


def test_two_thousand_factors_do_not_underflow():
    X = [[str(v)] * 2000 + [last] for v, last in zip(range(10), "ppqqqqqqqq", strict=True)]
    X += [[str(v)] * 2000 + [last] for v, last in zip(range(10), "pqqqqqqqqq", strict=True)]
    model = NaiveBayes(estimate="frequency").fit(X, ["a"] * 10 + ["b"] * 10)
    assert model.predict_proba(X[:1])[0] == pytest.approx([2 / 3, 1 / 3])
    working = model.explain(X[0])
    assert sum(working.values["log_factors"].values()) == pytest.approx(
        np.log([0.1, 0.05]) + 2000 * np.log(0.1)
    )
    assert "5e-2002" in working.to_text() and len(working.to_text().splitlines()) < 60


def test_a_row_that_is_impossible_in_every_class_gets_the_prior():
    X = [["p", "u"], ["p", "u"], ["q", "v"]]
    model = NaiveBayes(estimate="frequency").fit(X, list("aab"))
    answer = model.predict_proba([["p", "v"], ["q", "v"]])
    np.testing.assert_allclose(answer, [[2 / 3, 1 / 3], [0, 1]])
    assert "answer is the prior" in model.explain(["p", "v"]).to_text()


@pytest.mark.parametrize("numbers", ["normal", "kernel"])
def test_wild_numbers_and_a_class_with_no_values(numbers):
    model = NaiveBayes(numbers=numbers).fit([[1], [2], [8], [9], [None]], list("aabbc"))
    answer = model.predict_proba([[1e300], [-1e300], [5]])
    np.testing.assert_allclose(answer.sum(axis=1), 1)
    assert answer[2].argmax() == 2  # the whole column's density is highest between the two
    with pytest.raises(mlref.InputError, match=r"'x0' has numbers too large"):
        NaiveBayes(numbers=numbers).fit([[1e200], [-1e200]], ["a", "b"])


def test_too_many_kernels_are_refused():
    with pytest.raises(mlref.InputError, match="60,000 kernels"):
        NaiveBayes(numbers="kernel").fit(np.arange(60_000.0)[:, None], np.arange(60_000) % 2)


@pytest.mark.parametrize("numbers", ["normal", "kernel"])
def test_a_class_that_does_not_vary_gets_a_tenth_of_the_columns_deviation(numbers):
    x = [0.1, 0.1, 0.1, 1, 3, 8]
    working = NaiveBayes(numbers=numbers).fit(np.c_[x], list("aaabbb")).explain([0.3])
    expected = norm.logpdf(0.3, 0.1, np.std(x, ddof=1) / 10)
    assert working.values["log_factors"]["x0 = 0.3"][0] == pytest.approx(expected)
