"""Chow and Liu's tree, TAN and multinets, against enumeration and plain counting."""

from itertools import combinations, product

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from scipy.sparse.csgraph import minimum_spanning_tree
from sklearn.metrics import mutual_info_score

import mlref
from mlref.bayes import TAN, Multinet, chow_liu
from mlref.networks import fit
from mlref.working import Working
from tests.generate import random_table

SIZES = [2, 3, 2, 4]


@settings(max_examples=10)
@given(st.integers(0, 10**6))
def test_no_tree_is_likelier_than_chow_and_lius(seed):
    X, _ = random_table(seed, 40, SIZES)
    likelihoods = []
    for parents in product(X.names, repeat=3):
        try:
            network = fit(list(zip(parents, X.names[1:], strict=True)), X)
        except mlref.InputError:  # a cycle
            continue
        likelihoods.append(network.log_probability(X).sum())
    assert len(likelihoods) == 16  # Cayley's count
    assert chow_liu(X, root="a2").log_probability(X).sum() == pytest.approx(max(likelihoods))


def test_with_missing_values_a_pair_is_weighed_on_the_rows_that_show_both():
    X, _ = random_table(0, 5000, SIZES, gaps=0.3)
    chow_liu(X, working=(working := Working("")))
    for i, j in combinations(range(4), 2):
        both = ~np.isnan(X.cells[:, [i, j]]).any(axis=1)
        bits = mutual_info_score(*X.cells[both][:, [i, j]].T.astype(int)) / np.log(2)
        assert working.values["information"][i, j] == pytest.approx(both.mean() * bits)


def likelihood(parents, own, row):
    """P(row) in a tree with Laplace's CPTs counted from `own`, and missing values enumerated."""
    total = 0
    for full in product(
        *(range(n) if np.isnan(x) else [x] for n, x in zip(SIZES, row, strict=True))
    ):
        term = 1
        for j, parent in enumerate(parents):
            seen = own[:, j] if parent is None else own[own[:, parent] == full[parent], j]
            term *= ((seen == full[j]).sum() + 1) / ((seen >= 0).sum() + SIZES[j])
        total += term
    return total


@pytest.mark.parametrize("learner", [TAN, Multinet])
@pytest.mark.parametrize("missing", [0, 0.25])
def test_probabilities_equal_plain_counting_and_enumeration(learner, missing):
    X, y = random_table(4, 80, SIZES, classes=3, gaps=missing)
    model = learner(root="a1").fit(X, y)
    joint = np.empty((20, 3))
    for c, network in enumerate(model.networks_ if learner is Multinet else [model.network_] * 3):
        parent = {X.index(b): X.index(a) for a, b in network.arcs if a != "class"}
        assert sorted(parent) == [0, 2, 3]
        own, parents = X.cells[y == f"c{c}"], [parent.get(j) for j in range(4)]
        joint[:, c] = [(len(own) + 1) / 83 * likelihood(parents, own, row) for row in X.cells[:20]]
    np.testing.assert_allclose(model.predict_proba(X[:20]), joint / joint.sum(1, keepdims=True))
    for row, expected in enumerate(joint):
        factors = model.explain(X[row]).values["log_factors"]
        np.testing.assert_allclose(np.exp(sum(factors.values())), expected)


def test_each_class_of_a_multinet_has_its_own_heaviest_tree():
    X, y = random_table(1, 300, [3, 4, 2, 3, 5], classes=3)
    for c, tree in enumerate(Multinet().fit(X, y).networks_):
        own = X.cells[y == f"c{c}"].T.astype(int)
        weights = np.triu([[mutual_info_score(a, b) for a in own] for b in own], 1)
        expected = np.transpose(minimum_spanning_tree(-weights).nonzero())
        assert {frozenset(map(X.index, arc)) for arc in tree.arcs} == set(map(frozenset, expected))


def test_a_column_that_tells_nothing_is_not_linked_even_as_the_root():
    X = {"same": ["k"] * 8, "a": list("uuvvuuvv"), "b": list("ppqqppqq")}
    network = TAN().fit(X, list("xxxxyyyy")).network_
    assert [arc for arc in network.arcs if arc[0] != "class"] == [("a", "b")]


def test_an_unknown_root_is_named():
    weather = mlref.datasets.load("weather")
    with pytest.raises(mlref.InputError, match="Did you mean 'outlook'"):
        TAN(root="outlok").fit(weather.X, weather.y)


def test_the_picture_is_saved(tmp_path):
    weather = mlref.datasets.load("weather")
    Multinet().fit(weather.X, weather.y).plot(tmp_path / "m.dot")
    assert "outlook | yes" in (tmp_path / "m.dot").read_text()
