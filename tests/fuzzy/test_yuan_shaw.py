"""How rules classify: truth levels, ties, missing values, and where Yuan and Shaw's tree fails."""

from itertools import product

import numpy as np
import pytest
from pytest import approx

import mlref
from mlref.fuzzy import FuzzyID3, FuzzyRules, YuanShaw
from tests.fuzzy.plain import G, assert_same_tree, dense, yuan_shaw
from tests.generate import random_table
from tests.shared import SHARED, needs_shared
from tests.workings import assert_adds_up

SOYBEAN = mlref.datasets.load("soybean")


def test_rules_are_weighted_by_their_truth_on_the_known_values():
    X, y = random_table(2, 120, [None, 3, None], classes=3, gaps=0.15, distinct=50)
    model = FuzzyRules().fit(X, y)
    variables, scores = np.nan_to_num(np.hstack(dense(model.model_, X))), np.zeros((120, 3))
    for conditions, label, truth in model.rules_.rules:
        firing = np.min([variables[:, [0, 5, 8][v] + t] for v, (t,) in conditions], axis=0)
        assert truth * firing.sum() == approx(firing[y == model.header_.classes[label]].sum())
        scores[:, label] = np.maximum(scores[:, label], firing * truth)
    for row in range(0, 120, 10):
        working = model.explain(X[row])
        assert working.values["scores"] == approx(scores[row])
        assert_adds_up(working)
    best = np.sort(scores)
    clear = best[:, -1] > best[:, -2] + 1e-5
    assert model.predict_proba(X)[clear] == approx((scores[clear].T / best[clear].sum(axis=1)).T)


@pytest.mark.parametrize("learner", [FuzzyRules, YuanShaw])
def test_on_soybean_rules_are_about_as_good_as_their_tree_and_seldom_tie(learner):
    model = learner().fit(SOYBEAN.X, SOYBEAN.y)
    *_, second, first = np.sort(model.predict_proba(SOYBEAN.X)).T
    assert model.score(SOYBEAN.X, SOYBEAN.y) > 0.77 and (first - second < 1e-6).mean() < 0.05


@pytest.mark.parametrize("learner", [FuzzyRules, YuanShaw])
def test_a_row_of_missing_values_gets_the_majority(learner):
    X, y = {"x": ["p"] * 3 + ["q"] * 9}, ["a"] * 4 + ["b"] * 8  # the rule for a is the truer
    working = learner().fit(X, y).explain({})
    assert working.values["probabilities"] == approx([1 / 3, 2 / 3])
    assert_adds_up(working)


@pytest.mark.parametrize("learner", [FuzzyRules, YuanShaw])
def test_missing_values_do_not_drown_a_rare_term(learner):
    X = {"x": ["high"] * 4 + ["low"] * 40 + [None] * 20}
    model = learner().fit(X, ["ill"] * 4 + ["well"] * 60)
    assert "if x is low then class is well (truth 1.00)" in model.to_text()
    assert "if x is high then class is ill (truth 1.00)" in model.to_text()
    assert model.predict({"x": ["high", "low", None]}).tolist() == ["ill", "well", "well"]


def plain_tree(model, X, y):
    classes = np.asarray(y)[:, None] == model.header_.classes
    return yuan_shaw(dense(model, X), classes * 1.0, np.ones(len(y)))


@pytest.mark.parametrize("seed", range(3))
def test_yuan_and_shaws_tree_is_the_recursions(seed):
    X, y = random_table(seed, 100, [None, 3, None, 2], classes=3, gaps=0.1, distinct=50)
    model = YuanShaw().fit(X, y)
    assert model.depth_ > 1
    assert_same_tree(model.root_, plain_tree(model, X, y))


@needs_shared
@pytest.mark.parametrize(("name", "classes"), [("car", 1), ("sick", 1), ("hypothyroid", 2)])
def test_on_imbalanced_classes_the_recursion_too_has_rules_for_few(name, classes):
    data = mlref.read(SHARED / f"data/uci/{name}.arff")
    model = YuanShaw().fit(data.X, data.y)
    assert_same_tree(model.root_, plain_tree(model, data.X, data.y))
    assert len({rule.label for rule in model.rules_.rules}) == classes


def test_ambiguity_misses_a_rare_class_unless_the_classes_are_balanced():
    """The chapter's example: one row in 16 is ill, exactly when both tests are high."""
    levels = ["low", "lowish", "highish", "high"]
    a, b, coin = np.array([*product(levels, levels, ["heads", "tails"])] * 5).T
    X, ill = {"test A": a, "test B": b, "coin": coin}, (a == "high") & (b == "high")

    root = mlref.explain(YuanShaw(), X, ill)["At the root"].values
    by_a_test, by_the_coin = G(np.array([30, 10])) / 4, G(np.array([75, 5]))
    assert root["ambiguity"] == approx([by_a_test, by_a_test, by_the_coin])
    assert by_the_coin < by_a_test
    for beta in (0.7, 0.99):
        model = YuanShaw(beta=beta).fit(X, ill)
        assert model.root_.attribute.name == "coin" and not model.predict(X).any()
    assert YuanShaw(beta=0.99).fit(X, ill, np.where(ill, 15, 1)).score(X, ill) == 1
    assert FuzzyID3().fit(X, ill).score(X, ill) == 1
