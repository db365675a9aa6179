"""The Bayesian classifiers against the recorded answers of Weka, bnlearn and pgmpy."""

import json
import re

import numpy as np
import pandas as pd
import pytest

import mlref
from mlref.bayes import TAN, NaiveBayes, SemiNaiveBayes, chow_liu
from mlref.evaluation import cross_validate
from mlref.working import Working
from tests.shared import SHARED, needs_shared

pytestmark = needs_shared


@pytest.mark.parametrize(
    "name", ["car", "contact-lenses", "mushroom", "soybean", "tic-tac-toe", "vote"]
)
def test_naive_bayes_equals_wekas(name):
    weka = json.loads((SHARED / f"oracles/naive_bayes/{name}.json").read_text())
    data = mlref.read(SHARED / f"data/uci/{name}.arff")
    model = NaiveBayes().fit(data.X, data.y)
    declared = [model.classes_.tolist().index(label) for label in weka["classes"]]
    answer = model.predict_proba(data.X[:50])[:, declared]
    np.testing.assert_allclose(answer, weka["proba"], atol=1e-9, rtol=0)
    assert (model.predict(data.X) != data.y).sum() == weka["training_errors"]
    lines = re.findall(r"^  (?!\[total\])\S.*", weka["text"], flags=re.MULTILINE)
    counts = np.array([line.split()[-len(declared) :] for line in lines], dtype=float)
    np.testing.assert_array_equal(np.hstack(list(model.counts_.values())).T + 1, counts)


def test_semi_naive_bayes_with_laplace_on_a_file_that_declares_empty_classes():
    data = mlref.read(SHARED / "data/uci/heart-c.arff")
    accuracy = cross_validate(SemiNaiveBayes(estimate="laplace"), data.X, data.y).accuracy
    assert accuracy == pytest.approx(0.84, abs=0.02)


def links(graph, without=None):
    return sorted(sorted(arc) for arc in graph.arcs if arc[0] != without)


def assert_weights(expected, names, bits):
    nats = [bits[names.index(a), names.index(b)] * np.log(2) for a, b in expected["edges"]]
    np.testing.assert_allclose(nats, expected["weights_nats"], atol=1e-12, rtol=0)


@pytest.mark.parametrize("name", ["asia", "alarm"])
def test_the_trees_equal_bnlearns_and_pgmpys(name):
    oracle = json.loads((SHARED / f"oracles/networks/trees-{name}.json").read_text())
    frame = pd.read_csv(SHARED / "data/networks" / oracle["data"], dtype="category")
    tree = chow_liu(frame, working=(working := Working("Chow and Liu")))
    assert links(tree) == oracle["chow_liu"]["edges"]
    assert_weights(oracle["chow_liu"], list(frame), working.values["information"])

    model, y = TAN(), frame.pop(oracle["tan"]["class"])
    working = model.fit_explained(frame, y).sections[0]
    assert links(model.network_, without=y.name) == oracle["tan"]["edges"]
    assert_weights(oracle["tan"], list(frame), working.values["information"])
