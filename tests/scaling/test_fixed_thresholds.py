from dataclasses import replace
from datetime import datetime

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from scipy.stats import chisquare
from sklearn.tree import DecisionTreeClassifier

import mlref
from mlref.data import examples
from mlref.preprocessing import DISCRETISERS
from mlref.pruning import METHODS
from mlref.scaling import FixedThresholds, MultiSplit, RainForest
from mlref.scaling.fixed_thresholds import Reservoir
from mlref.trees import C45, CART, CTC, ID3
from tests.benchmarks.harness import noisy
from tests.generate import random_table
from tests.workings import assert_adds_up

LEARNERS = [FixedThresholds, MultiSplit, RainForest]


def assert_same_partition(ours, theirs):
    assert ours.tree_.tests.column.tolist() == theirs.tree_.tests.column.tolist()
    np.testing.assert_allclose(ours.tree_.counts, theirs.tree_.counts, atol=1e-9)


@settings(max_examples=30)
@given(
    seed=st.integers(0, 999),
    numbers=st.sampled_from(list(DISCRETISERS)),
    model=st.sampled_from([C45(threshold_penalty=False), CART(pruning=None)]),
    missing=st.sampled_from([0, 0.1]),
    weighted=st.booleans(),
)
def test_it_is_the_ordinary_tree_on_interval_numbers(seed, numbers, model, missing, weighted):
    X, y = random_table(seed, 150, [None, 3, None], 3, missing, weighted, distinct=40)
    step = DISCRETISERS[numbers](codes=True, **({} if numbers == "mdl" else {"bins": 5}))
    coded = replace(X, cells=step.fit_transform(X, y))
    model = replace(model, pruning=None)  # raising would send rows past the other's thresholds
    ours = FixedThresholds(model=model, numbers=numbers, bins=5).fit(X, y)
    assert_same_partition(ours, model.fit(coded, y))
    for _, node, _ in ours.root_.walk():
        assert node.threshold is None or node.threshold in step.cuts_[node.attribute.name]


@pytest.mark.parametrize("name", ["iris", "glass", "diabetes", "labor"])
def test_with_a_bin_for_every_value_it_divides_the_rows_as_c45_does(name):
    data, model = mlref.datasets.load(name), C45(pruning=None)
    ours = FixedThresholds(model=model, bins=1000).fit(data.X, data.y)
    assert_same_partition(ours, model.fit(data.X, data.y))


@pytest.mark.parametrize("learner", LEARNERS)
def test_on_noisy_numbers_the_tree_is_about_as_small_and_accurate_as_c45s(learner):
    train, test = noisy(4000), noisy(10_000, seed=1)
    ours, exact = learner().fit(*train), C45().fit(*train)
    assert ours.n_leaves_ < 1.5 * exact.n_leaves_
    assert ours.score(*test) > exact.score(*test) - 0.01


@pytest.mark.parametrize("learner", [FixedThresholds, RainForest])
def test_a_few_thresholds_pay_for_all_the_cuts_of_the_nodes_rows(learner):
    x = np.arange(40)
    working = mlref.explain(learner(bins=4), {"x": x}, x // 10 % 2 + x // 20)
    penalties = [part.values["penalty"] for part in working.walk() if part.title == "x"]
    assert penalties == pytest.approx([np.log2(39) / 40, np.log2(26) / 30])  # 13 cuts each
    assert "about 39 cuts" in working.to_text() and assert_adds_up(working)


def test_cart_agrees_with_scikit_learn_on_binned_columns():
    data = mlref.datasets.load("diabetes")
    ours = FixedThresholds(model=CART(pruning=None, max_depth=3), bins=8).fit(data.X, data.y)
    binned = np.column_stack([np.searchsorted(c, data.X[n]) for n, c in ours.thresholds_.items()])
    theirs = DecisionTreeClassifier(max_depth=3, random_state=0).fit(binned, data.y)
    np.testing.assert_allclose(ours.predict_proba(data.X), theirs.predict_proba(binned))


def test_thresholds_from_a_sample_lie_near_the_quantiles_of_all_rows():
    X, y = noisy(8000, 5)
    model = FixedThresholds(model=C45(max_depth=1), bins=4, sample_rows=1000)
    cuts, others = (replace(model, random_state=s).fit(X, y).thresholds_["x0"] for s in (0, 1))
    assert cuts != others
    np.testing.assert_allclose([(X[:, 0] <= c).mean() for c in cuts], [0.25, 0.5, 0.75], atol=0.05)


def test_the_reservoir_is_fair_and_ignores_the_chunks():
    rows = examples(np.arange(20.0)[:, None], np.zeros(20, dtype=int))

    def drawn(seed, step):
        reservoir = Reservoir(5, seed)
        for start in range(0, 20, step):
            reservoir.add(rows.only(slice(start, start + step)))
        return reservoir.sample(rows.header).X.cells[:, 0].astype(int).tolist()

    assert drawn(0, 3) == drawn(0, 20) and len(set(drawn(0, 3))) == 5
    assert chisquare(np.bincount(np.ravel([drawn(s, 7) for s in range(400)]))).pvalue > 0.01


@pytest.mark.parametrize("method", METHODS)
def test_every_pruning_method_works_with_fixed_thresholds(method):
    X, y = random_table(0, 120, [None, 3, None], distinct=8)
    model = CART(pruning=METHODS[method]())
    ours = FixedThresholds(model=model).fit(X, y)
    assert ours.tree_.tests.column[0] == model.fit(X, y).tree_.tests.column[0]
    assert ours.n_leaves_ <= CART(pruning=None).fit(X, y).n_leaves_


@pytest.mark.parametrize("learner", LEARNERS)
def test_the_working_is_of_the_same_tree_and_names_no_midpoint(learner):
    data = mlref.datasets.load("labor")
    working = mlref.explain(learner(), data.X, data.y)
    assert working["The tree"].steps[0].text == learner().fit(data.X, data.y).to_text()
    assert "the best of those that were fixed" in working.to_text(200)
    assert "midpoint" not in working.to_text()


@pytest.mark.parametrize("learner", LEARNERS)
def test_cupy_gives_the_same_tree_and_working(learner, cupy):
    X, y = random_table(1, 300, [None, 3, None, 5], 3, 0.05, weighted=True)
    expected = learner().fit(X, y)
    with mlref.use_backend("cupy"):
        model = learner()
        working, probabilities = model.fit_explained(X, y), model.predict_proba(X)
    assert working.to_text() == mlref.explain(learner(), X, y).to_text()
    np.testing.assert_allclose(probabilities, expected.predict_proba(X))


@pytest.mark.parametrize("learner", LEARNERS)
@pytest.mark.parametrize(
    ("X", "y"),
    [
        ([[np.nan, 7.0, x] for x in range(8)], list("aaaabbbb")),
        ([[x] for x in (-1.7e308, -1e308, -5e-324, 0, 5e-324, 1e-300, 1e308, 1.7e308)], "aaaabbbb"),
        ([[datetime(2024, 1, day)] for day in range(1, 13)], list("aaaabbbbcccc")),
        ([[x, "pq"[x % 2]] for x in range(12)], [*"aaaabbbbcccc"]),
    ],
)
def test_awkward_tables_are_learned(learner, X, y):
    model = learner()
    model.fit_explained(X, list(y))
    assert model.predict(X).tolist() == list(y)
    assert f"The prediction is {y[-1]}." in model.explain(X[-1]).steps


@pytest.mark.parametrize(
    ("model", "message"),
    [
        (FixedThresholds(bins=1), "bins must be"),
        (FixedThresholds(sample_rows=0), "sample_rows must be"),
        (FixedThresholds(numbers="even"), "no choice of numbers"),
        (FixedThresholds(model=CTC()), "a way of its own"),
        (FixedThresholds(model=ID3()), "nominal attributes only"),
        (FixedThresholds(model=C45(min_gap=0.1)), "min_gap"),
        (MultiSplit(model=CART()), "such as C45"),
        (MultiSplit(max_branches=1), "max_branches must be"),
        (RainForest(model=CART()), "counts alone, which CostComplexity"),
        (RainForest(memory=0), "memory must be"),
        (RainForest(memory=0.001), "need a memory of"),
    ],
)
def test_bad_parameters_are_refused(model, message):
    iris = mlref.datasets.load("iris")
    with pytest.raises(mlref.InputError, match=message):
        model.fit(iris.X, iris.y)
