"""The linear classifiers beside scikit-learn, Weka and prince, on real data."""

import json

import numpy as np
import pytest
from numpy.testing import assert_allclose
from sklearn.discriminant_analysis import LinearDiscriminantAnalysis
from sklearn.dummy import DummyClassifier
from sklearn.linear_model import LogisticRegression
from sklearn.preprocessing import OneHotEncoder, scale

from mlref.datasets import load
from mlref.linear import LDA, Correspondence, Fisher, Majority, MaxEnt
from tests.linear.record_peers import ANSWERS, complete_rows

PEERS = json.loads(ANSWERS.read_text())
NUMERIC = ["iris", "diabetes", "glass"]


def turned_like(points, others):
    return points * np.sign((points * others).sum(axis=0))


@pytest.mark.parametrize("name", NUMERIC)
def test_lda_gives_scikit_learns_probabilities(name):
    X, y = complete_rows(name)
    peer = LinearDiscriminantAnalysis(solver="lsqr").fit(X.cells, y)
    ours = LDA(ridge=1e-12).fit(X, y)
    seen = np.isin(ours.classes_, peer.classes_)
    assert_allclose(ours.predict_proba(X)[:, seen], peer.predict_proba(X.cells), atol=1e-6)
    assert (LDA().fit(X, y).predict(X) == peer.predict(X.cells)).all()


def test_lda_on_one_hot_inputs_equals_scikit_learns_with_the_redundant_ones_dropped():
    X, y = complete_rows("vote")
    one_hot = OneHotEncoder(drop="first", sparse_output=False).fit_transform(X.cells)
    peer = LinearDiscriminantAnalysis(solver="lsqr").fit(one_hot, y)
    assert_allclose(LDA().fit(X, y).predict_proba(X), peer.predict_proba(one_hot), atol=1e-4)


@pytest.mark.parametrize("name", NUMERIC)
def test_fishers_map_is_scikit_learns(name):
    X, y = complete_rows(name)
    peer = LinearDiscriminantAnalysis(solver="eigen").fit(X.cells, y)
    theirs = peer.transform(X.cells) - peer.transform(X.cells).mean(axis=0)
    ours = Fisher(ridge=1e-12).fit(X, y)
    assert_allclose(turned_like(ours.project(X), theirs), theirs, atol=1e-6)
    assert_allclose(ours.eigenvalues_ / ours.eigenvalues_.sum(), peer.explained_variance_ratio_)


@pytest.mark.parametrize("name", PEERS["prince"])
def test_correspondence_analysis_is_princes(name):
    (X, y), peer = complete_rows(name), PEERS["prince"][name]
    ours = Correspondence(axes=len(peer["eigenvalues"])).fit(X, y)
    centres = np.array([peer["centres"][label] for label in ours.labels_])
    points = np.array(peer["every 20th row"])
    assert_allclose(ours.eigenvalues_, peer["eigenvalues"], atol=1e-8)
    assert_allclose(turned_like(ours.centres_, centres), centres, atol=1e-8)
    assert_allclose(turned_like(ours.project(X[::20]), points), points, atol=1e-8)
    nearest = np.linalg.norm(points[:, None] - centres, axis=2).argmin(axis=1)
    assert (ours.predict(X[::20]) == ours.labels_[nearest]).all()


@pytest.mark.parametrize("name", [*NUMERIC, "vote", "contact-lenses"])
def test_maxent_is_scikit_learns_logistic_regression(name):
    X, y = complete_rows(name)
    inputs = scale(X.cells) if name in NUMERIC else OneHotEncoder().fit_transform(X.cells)
    # For two classes it keeps only the difference of our two lines, which has twice the variance.
    peer = LogisticRegression(C=2 if len(set(y)) == 2 else 1, solver="newton-cg", tol=1e-10)
    theirs = peer.fit(inputs, y).predict_proba(inputs)
    for model, slack in (MaxEnt(tolerance=1e-8), 1e-5), (MaxEnt(), 0.02):
        ours = model.fit(X, y).predict_proba(X)
        assert_allclose(ours[:, np.isin(model.classes_, peer.classes_)], theirs, atol=slack)


def test_maxent_with_no_prior_is_wekas_logistic():
    data = load("diabetes")
    model = MaxEnt(variance=1e8, tolerance=1e-8).fit(data.X, data.y)
    ours = model.predict_proba(data.X[::40])[:, model.header_.class_order.argsort()]
    assert_allclose(ours, PEERS["Logistic"], atol=1e-5)


def test_the_baseline_is_scikit_learns_and_wekas_but_for_its_added_one():
    data = load("glass")
    ours, peer = Majority().fit(data.X, data.y), DummyClassifier().fit(data.X.cells, data.y)
    assert (ours.predict(data.X) == peer.predict(data.X.cells)).all()
    assert_allclose((ours.shares_ * 214 + 1) / (214 + len(data.classes)), PEERS["ZeroR"], atol=1e-7)
