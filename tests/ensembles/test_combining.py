import json
import os
from dataclasses import replace

import joblib
import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from sklearn import ensemble
from sklearn.discriminant_analysis import LinearDiscriminantAnalysis
from sklearn.naive_bayes import GaussianNB
from sklearn.tree import DecisionTreeClassifier

import mlref
from mlref.bayes import NaiveBayes
from mlref.ensembles import (
    AdaBoost,
    MinimumCost,
    Partitioned,
    Stacking,
    Voting,
    majority_error,
    reweighted,
    say,
    weighted_error,
)
from mlref.evaluation import cross_validate
from mlref.folds import k_fold
from mlref.linear import LDA
from mlref.neighbors import KNearestNeighbors
from mlref.trees import C45, CART
from tests.ensembles.record_weka import ANSWERS
from tests.generate import random_table
from tests.workings import assert_adds_up

WEKA = json.loads(ANSWERS.read_text())
ALL = [Voting(), Voting(rule="majority"), AdaBoost(), Stacking(), Partitioned()]
LABOR = mlref.datasets.load("labor")


def arrays(name):
    data = mlref.datasets.load(name)
    return np.asarray(data.X), np.unique(np.asarray(data.y), return_inverse=True)[1]


def tree(depth):
    return CART(max_depth=depth, pruning=None, min_leaf=1e-9)


def assert_as_weka(model, data, rows):
    expected = np.array(rows)[:, model.header_.class_order]
    np.testing.assert_allclose(model.predict_proba(data.X[::25]), expected, atol=1e-8)


ROUNDS_LIKE_J48 = {"diabetes": 9, "glass": 2}
"""Later, some node has a few heavy rows. J48 will not cut them, and mlref counts them as copies."""


@pytest.mark.parametrize(("name", "rounds"), ROUNDS_LIKE_J48.items())
def test_m1_is_wekas_until_rows_grow_heavy(name, rounds):
    data, weka = mlref.datasets.load(name), WEKA["adaboost"][name]
    model = AdaBoost(model=C45(min_gap=1e-5), variant="m1", rounds=rounds).fit(data.X, data.y)
    assert [member.n_leaves_ for member in model.members_] == weka["leaves"][:rounds]
    assert model.says_ == pytest.approx(weka["says"][:rounds], abs=0.0051)


@pytest.mark.parametrize("name", sorted(WEKA["adaboost"].keys() - ROUNDS_LIKE_J48))
def test_m1_is_wekas(name):
    data, weka = mlref.datasets.load(name), WEKA["adaboost"][name]
    model = AdaBoost(model=C45(min_gap=1e-5), variant="m1").fit(data.X, data.y)
    assert [member.n_leaves_ for member in model.members_] == weka["leaves"]
    if len(model.members_) > 1:  # Weka prints no say for a lone member
        assert model.says_ == pytest.approx(weka["says"], abs=0.0051)
    assert_as_weka(model, data, weka["every 25th row"])


@pytest.mark.parametrize("name", ["diabetes", "glass", "iris"])
def test_samme_is_scikit_learns(name):
    X, y = arrays(name)
    ours = AdaBoost(model=tree(1), rounds=20, variant="samme").fit(X, y)
    theirs = ensemble.AdaBoostClassifier(n_estimators=20, random_state=0).fit(X, y)
    assert ours.errors_ == pytest.approx(theirs.estimator_errors_)
    assert ours.says_ == pytest.approx(theirs.estimator_weights_)
    assert (ours.predict(X) == theirs.predict(X)).all()


@pytest.mark.parametrize(("depth", "variant"), [(1, "samme"), (5, "m1")])
def test_the_default_turns_to_samme_only_if_m1_gives_up(depth, variant):
    X, y = arrays("glass")
    auto, chosen, m1 = (
        AdaBoost(model=tree(depth), variant=v).fit(X, y) for v in ("auto", variant, "m1")
    )
    assert auto.says_ == chosen.says_ and len(auto.members_) == 10
    assert len(m1.members_) == (10 if variant == "m1" else 1)
    assert ("again with SAMME" in str(auto.fit_explained(X, y))) == (variant == "samme")


@settings(max_examples=25)
@given(st.integers(0, 10**6))
def test_the_training_error_keeps_within_freund_and_schapires_bound(seed):
    X, y = random_table(seed, 60, [None, 3, None], gaps=0.1, weighted=True)
    model = AdaBoost(model=tree(1), rounds=6).fit(X, y)
    bound = np.prod([2 * np.sqrt(e * (1 - e)) for e in model.errors_])
    assert 1 - model.score(X, y) <= bound + 1e-9


@given(st.lists(st.floats(0.01, 100), min_size=2, max_size=9), st.integers(2, 30))
def test_after_reweighting_the_last_member_is_as_good_as_guessing(weights, classes):
    weights, wrong = np.array(weights), np.arange(len(weights)) % 2 == 1
    after = reweighted(weights, wrong, say(weighted_error(weights, wrong), classes))
    assert after.sum() == pytest.approx(weights.sum())
    assert weighted_error(after, wrong) == pytest.approx(1 - 1 / classes)


@pytest.mark.parametrize("name", WEKA["voting"])
def test_the_mean_rule_is_wekas(name):
    data = mlref.datasets.load(name)
    members = [C45(min_gap=1e-5, **each) for each in ({}, {"min_leaf": 10}, {"pruning": None})]
    assert_as_weka(Voting(models=members).fit(data.X, data.y), data, WEKA["voting"][name])


@pytest.mark.parametrize("name", ["diabetes", "iris"])
def test_voting_and_stacking_are_scikit_learns(name):
    X, y = arrays(name)
    ours = [tree(2), NaiveBayes(unbiased=False, estimate="frequency"), LDA(ridge=1e-12)]
    peers = [DecisionTreeClassifier(max_depth=2), GaussianNB(var_smoothing=0)]
    peers = list(zip("abc", [*peers, LinearDiscriminantAnalysis(solver="lsqr")], strict=True))
    soft, hard = (ensemble.VotingClassifier(peers, voting=v).fit(X, y) for v in ("soft", "hard"))
    mean, majority = (Voting(models=ours, rule=r).fit(X, y) for r in ("mean", "majority"))
    np.testing.assert_allclose(mean.predict_proba(X), soft.predict_proba(X), atol=1e-7)
    assert (majority.predict(X) == hard.predict(X)).all()

    folds = [(split.train, split.test) for split in k_fold(y, 5)]
    final = LDA(ridge=1e-9)  # each member's columns add up to 1, which upsets scikit-learn's
    theirs = ensemble.StackingClassifier(peers[1:], final, cv=folds).fit(X, y)
    stack = Stacking(models=ours[1:], model=final).fit(X, y)
    np.testing.assert_allclose(stack.predict_proba(X), theirs.predict_proba(X), atol=1e-4)


def test_a_members_vote_is_its_own_decision():
    wary = MinimumCost(model=C45(max_depth=0), costs={("bad", "good"): 9})
    model = Voting(models=[wary], rule="majority").fit(LABOR.X, LABOR.y)
    assert set(model.predict(LABOR.X)) == {"bad"}


def test_majority_error_is_the_binomial_tail():
    from scipy.stats import binom

    assert majority_error(11, 0.4) == pytest.approx(binom.sf(5, 11, 0.4))


def test_stacking_is_not_taken_in_by_members_that_learn_by_heart():
    random = np.random.default_rng(0)
    X = random.normal(size=(2400, 30))
    y = X[:, 0] + random.normal(scale=0.6, size=2400) > 0
    members = [KNearestNeighbors(k=1), KNearestNeighbors(k=1), tree(1)]
    stack, vote, best = (
        model.fit(X[:400], y[:400]).score(X[400:], y[400:])
        for model in (Stacking(models=members), Voting(models=members), tree(1))
    )
    assert stack > best - 0.01 > vote + 0.1


def test_a_class_with_no_rows_does_not_mislead_the_meta_learner():
    data = mlref.datasets.load("glass")
    assert cross_validate(Stacking(), data.X, data.y, 3).accuracy > 0.65


def test_the_parts_are_disjoint_and_stratified_and_fitted_apart():
    data = mlref.datasets.load("diabetes")
    model = Partitioned().fit(data.X, data.y)
    assert sorted(np.concatenate(model.parts_)) == list(range(768))
    assert [(data.y[rows] == "tested_positive").sum() for rows in model.parts_] == [67] * 4
    alone = [C45().fit(data.X[rows], data.y[rows]).predict_proba(data.X) for rows in model.parts_]
    np.testing.assert_allclose(model.predict_proba(data.X), np.mean(alone, axis=0))


def test_each_worker_process_gets_only_its_own_rows():
    class Witness(C45):
        def _fit(self, training, trace):
            super()._fit(training, trace)
            self.seen_ = os.getpid(), len(training.y)

    X, y = arrays("iris")
    here, there = (Partitioned(model=Witness(), parts=3, n_jobs=n).fit(X, y) for n in (1, 2))
    assert all(m.seen_[0] != os.getpid() and m.seen_[1] == 50 for m in there.members_)
    assert (here.predict_proba(X) == there.predict_proba(X)).all()


TREES = [C45(), tree(2)]


@pytest.mark.parametrize("model", [Partitioned(), Voting(models=TREES), Stacking(models=TREES)])
def test_the_backend_reaches_the_workers(model, stand_in):
    expected = model.fit(LABOR.X, LABOR.y).predict_proba(LABOR.X)
    with mlref.use_backend("cupy"), joblib.parallel_config("threading"):
        fitted = replace(model, n_jobs=2).fit(LABOR.X, LABOR.y)
    assert sum(stand_in.traffic.values()) > 30
    np.testing.assert_allclose(fitted.predict_proba(LABOR.X), expected, atol=1e-9)


@pytest.mark.parametrize("model", [*ALL, AdaBoost(model=tree(1), variant="samme")], ids=repr)
@pytest.mark.parametrize("name", ["labor", "iris"])
def test_each_shows_a_working_that_adds_up_and_changes_nothing(model, name):
    data = mlref.datasets.load(name)
    labels = data.y.copy()
    labels[3] = None
    expected = model.fit(data.X, labels).predict_proba(data.X)
    assert_adds_up(model.fit_explained(data.X, labels))
    np.testing.assert_allclose(model.predict_proba(data.X), expected, atol=1e-9)
    working = model.explain(data.X[20])
    assert assert_adds_up(working)
    assert working.to_text().endswith(f"The prediction is {model.predict(data.X[20])[0]}.")
    assert str(model) == model.to_text() != ""


@pytest.mark.parametrize("model", ALL, ids=repr)
@pytest.mark.parametrize("y", [["a", "a", "a"], ["a", "b", None], ["a", "b", "c"]])
def test_tiny_awkward_tables(model, y):
    X = {"x": [1e100, -1e-300, None], "flat": [1, 1, 1], "word": ["p", None, "q"]}
    assert str(model.fit_explained(X, y))
    np.testing.assert_allclose(model.predict_proba(X).sum(axis=1), 1)


def test_the_working_numbers_rows_as_they_were_given():
    working = AdaBoost(model=tree(1)).fit_explained(*arrays("iris"), np.arange(150) % 2)
    assert [row[0] for row in working["Round 1"].steps[-1].rows[:3]] == ["2", "4", "6"]


def test_boosting_beats_one_tree_on_many_classes():
    data = mlref.datasets.load("glass")
    alone, boosted = (cross_validate(m, data.X, data.y, 3).accuracy for m in (C45(), AdaBoost()))
    assert boosted > alone + 0.03


@pytest.mark.parametrize(
    ("model", "message"),
    [
        (Voting(models=[]), "list of learners"),
        (Stacking(models=C45()), "list of learners"),
        (Voting(rule="hard"), "no choice of rule"),
        (Voting(n_jobs=0), "n_jobs"),
        (AdaBoost(rounds=0), "rounds must"),
        (AdaBoost(variant="m2"), "no choice of variant"),
        (Partitioned(parts=1), "parts must"),
        (Stacking(models=[C45()] * 501), "limit of 1,000"),
        (Stacking(folds=1), "folds must"),
    ],
)
def test_mistakes(model, message):
    with pytest.raises(mlref.InputError, match=message):
        model.fit(LABOR.X, LABOR.y)


@pytest.mark.parametrize(
    ("model", "words"),
    [
        ("voting:models=c45+lda,rule=majority", "The majority of 2 members' votes."),
        ("adaboost:rounds=3,max_depth=1", "The weighted vote of 3 members."),
        ("stacking:models=c45+knn,inner=cart", "The meta-learner, CART:"),
        ("partitions:parts=3,inner=naive-bayes", "The mean of 3 members' probabilities."),
    ],
)
def test_the_command(run, model, words):
    result = run("fit", "iris", "--model", model, "--cv", "2")
    assert result.status == 0 and words in result.out
