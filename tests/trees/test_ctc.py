import tracemalloc
from collections import Counter

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import mlref
from mlref.trees import C45, CTC, sketch, stability
from tests.benchmarks.harness import noisy
from tests.generate import random_table


@settings(max_examples=60)
@given(st.integers(0, 10**6), st.sampled_from([0, 0.2]), st.booleans(), st.integers(1, 3))
def test_ctc_is_c45_when_every_subsample_is_the_whole_set(seed, gaps, weighted, copies):
    X, y = random_table(seed, 120, [None, 3, None, 5], 3, gaps, weighted)
    ours, plain = CTC(samples=[np.arange(120)] * copies).fit(X, y), C45().fit(X, y)
    np.testing.assert_array_equal(ours.tree_.tests.threshold, plain.tree_.tests.threshold)
    np.testing.assert_allclose(ours.tree_.counts, plain.tree_.counts, atol=1e-9)


def test_the_working_shows_each_subsamples_own_c45_test_and_the_vote():
    data, model = mlref.datasets.load("diabetes"), CTC(samples=9, size=0.2)
    root = model.fit_explained(data.X, data.y)["At the root"]
    alone = [C45(pruning=None).fit(data.X[rows], data.y[rows]).root_ for rows in model.samples_]
    proposed = root["The proposals"].values
    assert [data.X.names[c] for c in proposed["columns"]] == [n.attribute.name for n in alone]
    winner = Counter(n.attribute.name for n in alone).most_common(1)[0][0]
    thresholds = sorted(proposed["thresholds"][proposed["columns"] == data.X.index(winner)])
    assert model.root_.threshold == thresholds[(len(thresholds) - 1) // 2]
    assert f"Test {winner}: it has the most votes." in root["The vote"].to_text()


def test_one_proposed_test_outweighs_any_number_of_leaves():
    X, y = [[x] for x in range(8)], list("aaaabbbb")
    model = CTC(samples=[range(8), [0, 1], [0, 1], [6, 7]], pruning=None).fit(X, y)
    assert model.to_text() == "x0 <= 3: a (2.0)\nx0 > 3: b (1.5)"


def test_panels_of_subsamples_change_nothing(monkeypatch):
    data = mlref.datasets.load("labor")
    whole = CTC(samples=7).fit(data.X, data.y).to_text()
    monkeypatch.setattr("mlref.kernels.training_set._DEALT_AT_ONCE", 100)
    assert CTC(samples=7).fit(data.X, data.y).to_text() == whole


def test_given_subsamples_keep_their_meaning_when_rows_have_no_weight():
    X, y = [[x] for x in range(6)], list("caabbc")
    model = CTC(samples=[[0, 1, 2, 3, 4]]).fit(X, y, [0, 1, 1, 1, 1, 1])
    assert model.root_.class_counts == {"a": 2, "b": 2, "c": 0}


def test_correcting_restores_the_natural_proportions():
    data = mlref.datasets.load("diabetes")
    models = (CTC(max_depth=0, correct=c).fit(data.X, data.y) for c in (False, True))
    assert [m.predict_proba(data.X[0])[0, 1] for m in models] == pytest.approx([0.5, 268 / 768])


def test_memory_is_bounded_at_one_in_a_thousand():
    X, _ = noisy(50_000, columns=5)
    y = X[:, 0] > np.quantile(X[:, 0], 0.999)
    tracemalloc.start()
    model = CTC().fit(X, y)
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    assert peak < 150e6 and model.predict(X[y]).all() and model.score(X, y) > 0.99


def test_stability():
    small = ("a", [1, 0], [0, 1])
    trees = [sketch(s) for s in (small, ("a", ("b", [1, 0], [0, 1]), [0, 1]), ("b", small, [0, 1]))]
    assert [stability([trees[0], other]) for other in trees] == pytest.approx([1, 2 / 3, 0])
    assert stability(trees) == pytest.approx(2 / 9)


@pytest.mark.parametrize(
    ("settings", "y", "message"),
    [
        ({}, "a" * 20, "only one class"),
        (
            {"size": 0.9},
            "a" * 16 + "b" * 4,
            "need 9 rows of a class that has only 4. Lower size to 0.4",
        ),
        ({"distribution": 0.3}, "abcd" * 5, "Use 'balanced'"),
        ({"distribution": "even"}, "ab" * 10, "no choice of distribution called 'even'"),
        ({"samples": [[0, 20]]}, "ab" * 10, "from 0 to 19"),
        ({"samples": []}, "ab" * 10, "at least one subsample"),
        ({"samples": 0}, "ab" * 10, "samples must be a whole number"),
        ({"samples": 10**8}, "ab" * 10, "the limit is"),
    ],
)
def test_mistakes_say_what_to_change(settings, y, message):
    with pytest.raises(mlref.InputError, match=message):
        CTC(**settings).fit([[x] for x in range(20)], list(y))
