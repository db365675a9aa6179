"""The working tells what the fit really did, and its arithmetic adds up."""

import re

import numpy as np
import pandas as pd
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from rich.cells import cell_len

import mlref
from mlref.bayes import NaiveBayes
from mlref.criteria import gini, impurity_decrease
from mlref.pruning import ErrorBased, MEstimate
from mlref.trees import C45, CART, ID3, id3
from tests.generate import random_table
from tests.workings import assert_adds_up


def explain(model, name, **options):
    data = mlref.datasets.load(name)
    return mlref.explain(model, data.X, data.y, **options)


def fitted(model, name):
    data = mlref.datasets.load(name)
    return model.fit(data.X, data.y)


def test_the_command_prints_the_lectures_figures_in_80_columns(run):
    out = run("fit", "weather", "--model", "id3", "--explain").out
    results = re.findall(r"(?:entropy|gain) = .* = ([\d.]+)$", out, re.MULTILINE)
    root, sunny = ["0.940", "0.247", "0.029", "0.152", "0.048"], ["0.571", "0.971", "0.020"]
    assert results[:9] == [*root, "0.971", *sunny]
    assert max(map(cell_len, out.splitlines())) <= 80


@pytest.mark.parametrize("name", ["soybean", "labor", "glass", "weather-id"])
@pytest.mark.parametrize("learner", [C45, CART])
def test_wide_tables_and_long_formulas_fit_too(learner, name):
    text = explain(learner(), name, depth=2).to_text().partition("\nThe tree\n")[0]
    assert max(map(cell_len, text.splitlines())) <= 80


def test_the_numbers_are_the_ones_that_the_fit_used(monkeypatch):
    """Tamper with the formula: the tree and the working must both follow it."""
    honest = id3.information_gain
    monkeypatch.setattr(id3, "information_gain", lambda table: 1 - honest(table))
    data, model = mlref.datasets.load("weather"), ID3()
    working = model.fit_explained(data.X, data.y)
    assert working["temperature"].values["gain"] == pytest.approx(1 - 0.0292, abs=1e-4)
    assert "Test temperature: it has the highest gain, 0.971." in working.to_text()
    assert model.root_.attribute.name == "temperature"


@settings(max_examples=40)
@given(
    st.sampled_from([C45(), C45(laplace=True, min_gap=1), CART(pruning=ErrorBased(), min_leaf=3)]),
    st.integers(0, 1000),
    st.sampled_from([0, 0.2]),
    st.sampled_from([4, 100]),
)
def test_asking_changes_nothing_and_every_formula_adds_up(model, seed, gaps, distinct):
    X, y = random_table(seed, 80, [None, 3, None, 30], 3, gaps, seed % 2, distinct)
    plain = model.fit(X, y).tree_
    working = model.fit_explained(X, y, depth=4)
    for field in ("parent", "branch", "counts"):
        np.testing.assert_array_equal(getattr(model.tree_, field), getattr(plain, field))
    assert assert_adds_up(working) > 5

    for part in working["Growing"].walk():  # the cuts listed include the one that was scored
        if "gains" in part.values:
            scored = part.values["gain"] + part.values.get("penalty", 0)
            assert part.values["gains"].max() == pytest.approx(scored, abs=2e-6)

    prediction = model.explain(X[seed % 80])
    assert assert_adds_up(prediction) > 0
    assert prediction.steps[-1] == f"The prediction is {model.predict(X[seed % 80])[0]}."


def test_many_valued_columns_are_told_from_their_sparse_tables(monkeypatch):
    X, y = random_table(0, 200, [4, 300, 3])
    dense = mlref.explain(CART(pruning=None), X, y).to_text()
    monkeypatch.setattr("mlref.kernels.tables._CHEAP_CELLS", 0)
    assert mlref.explain(CART(pruning=None), X, y).to_text() == dense


def test_not_asking_records_nothing(monkeypatch):
    monkeypatch.setattr("mlref.trees.c45.GrowthTrace", None)
    monkeypatch.setattr("mlref.pruning.error_based.narration", None)
    assert fitted(C45(), "labor").n_leaves_ == 3


def test_explain_leaves_the_model_as_it_was():
    model = fitted(C45(), "iris")
    explain(model, "weather")
    assert model.root_.attribute.name == "petalwidth"


def test_the_best_cuts_of_the_numeric_weather():
    root = explain(CART(criterion="entropy", pruning=None), "weather-numeric")["At the root"]
    for name, threshold, gain in (("temperature", 84, 0.1134), ("humidity", 82.5, 0.1518)):
        assert root[name].values["best"] == threshold
        assert root[name].values["gain"] == pytest.approx(gain, abs=5e-5)


@pytest.mark.parametrize(
    ("model", "name", "sentence"),
    [
        (C45(), "weather-id", "id is out: it does not fill two branches."),
        (C45(), "weather", "Each of temperature, windy is out: it gains less than the average."),
        (C45(), "weather-numeric", "The threshold is 75, the largest training value"),
        (C45(), "labor", "The value is missing in 1 row,"),
        (C45(), "labor", "Raise that branch"),
        (C45(), "vote", "Deeper decisions, not shown"),
        (C45(), "vote", "for more, give --explain-depth 4"),
        (C45(), "contact-lenses", "so it becomes a leaf, soft"),
        (C45(pruning=ErrorBased(raising=False)), "labor", "Prune it to a leaf that predicts bad"),
        (ID3(max_depth=1), "weather", "because it is at the depth limit."),
        (CART(pruning=None), "iris", "It wins as the first of a tie: petallength, petalwidth."),
    ],
)
def test_each_kind_of_decision_is_told(model, name, sentence):
    assert sentence in explain(model, name).to_text(width=1000)


def test_a_prediction_with_an_unknown_value_blends_the_branches():
    working = fitted(C45(), "weather").explain({"humidity": "high", "windy": "false"})
    assert sorted(working.values["shares"].values()) == pytest.approx([4 / 14, 5 / 14, 5 / 14])
    text = working.to_text(width=200)
    assert "5/14 to outlook = sunny; 4/14 to outlook = overcast" in text
    assert "P(yes) = 0.357 × 0.000 + 0.286 × 1.000 + 0.357 × 1.000 = 0.643" in text


def test_a_leaf_that_adjusts_its_counts_shows_the_adjusted_ones():
    """The sunny leaf has 2 yes and 3 no, and the whole table 9 and 5."""
    corrected = fitted(C45(max_depth=1, pruning=None), "weather").corrected({"yes": 9, "no": 10})
    assert "P(yes) = 2/8 = 0.250" in corrected.explain({"outlook": "sunny"}).to_text()
    smoothed = fitted(C45(max_depth=1, pruning=MEstimate(m=2)), "weather")
    assert "P(yes) = 3.29/7 = 0.469" in smoothed.explain({"outlook": "sunny"}).to_text()


def test_a_row_may_be_held_in_many_ways():
    data, model = mlref.datasets.load("weather-numeric"), fitted(C45(), "weather-numeric")
    frame = pd.DataFrame(list(data.X), columns=data.X.names)
    values = ["sunny", 85, 85, "false"]
    rows = [values, np.array(values, dtype=object), data.X[0], frame.iloc[0], frame[:1]]
    assert len({model.explain(row).to_text() for row in rows}) == 1
    with pytest.raises(mlref.InputError, match="one row"):
        model.explain(data.X)
    with pytest.raises(mlref.InputError, match="Did you mean 'outlook'"):
        model.explain({"outlok": "sunny"})


def test_the_working_is_the_same_on_cupy(cupy):
    for learner in (C45, CART):
        expected = explain(learner(), "labor").to_text(), fitted(learner(), "labor").explain({})
        with mlref.use_backend("cupy"):
            assert explain(learner(), "labor").to_text() == expected[0]
            assert fitted(learner(), "labor").explain({}).to_text() == expected[1].to_text()


def test_a_working_of_many_identifiers_stays_short():
    X, y = {"id": [f"row {n}" for n in range(5000)]}, np.arange(5000) % 2
    growing = mlref.explain(ID3(), X, y)["Growing"].to_text()
    assert "Only the first 30 of its 5,000 branches" in growing and len(growing) < 10_000


def test_a_gain_of_ones_own_is_not_shown_with_the_arithmetic_of_entropy():
    class ByGini(ID3):
        def score_split(self, split):
            return super().score_split(split)._replace(gain=impurity_decrease(split.table, gini))

    text = explain(ByGini(), "weather")["outlook"].to_text()
    assert text.endswith("gain = 0.116")  # 45/98 − (5/14 × 12/25) × 2


def test_a_smoothing_of_ones_own_is_told():
    class Jeffreys(NaiveBayes):
        def pseudo_counts(self, k):
            return k / 2

        def validate(self, training):
            pass

    assert "Every count has 0.5 added" in explain(Jeffreys(estimate="half"), "weather").to_text()
