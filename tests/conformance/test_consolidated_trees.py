"""The trees and the subsample sizes of J48Consolidated."""

import json
from collections import Counter

import numpy as np
import pytest

import mlref
from mlref.evaluation import cross_validate
from mlref.trees import C45, CTC
from tests.conformance.test_weka_trees import assert_same_tree
from tests.shared import SHARED, needs_shared
from tests.weka import J48_RUNS

pytestmark = needs_shared

WITHOUT_GAPS = ["diabetes", "glass", "haberman", "iris", "lymph", "tic-tac-toe"]
SCHEMES = {
    "balanced": {},
    "stratified": {"distribution": "stratified", "samples": 10},
    "bootstrap": {"distribution": "bootstrap", "samples": 10},
}


def load(name):
    oracle = json.loads((SHARED / "oracles/ctc" / f"{name}.json").read_text("utf-8"))
    return mlref.read(SHARED / "data/uci" / f"{name}.arff"), oracle


@pytest.mark.parametrize("run", ["unpruned", "no_raising"])
@pytest.mark.parametrize("scheme", SCHEMES)
@pytest.mark.parametrize("name", WITHOUT_GAPS)
def test_the_same_tree_from_the_same_subsamples(name, scheme, run):
    data, oracle = load(name)
    samples, result = oracle["schemes"][scheme]["samples"], oracle["schemes"][scheme]["runs"][run]
    model = CTC(samples=samples, pruning=J48_RUNS[run].pruning, min_gap=1e-5 * (name == "glass"))
    assert_same_tree(model.fit(data.X, data.y), data, oracle["classes"], result)


@pytest.mark.parametrize("scheme", SCHEMES)
@pytest.mark.parametrize("name", [*WITHOUT_GAPS, "hepatitis", "vote"])
def test_as_many_subsamples_of_the_same_make_up(name, scheme):
    data, oracle = load(name)
    theirs = oracle["schemes"][scheme]["samples"]
    ours = CTC(max_depth=0, **SCHEMES[scheme]).fit(data.X, data.y).samples_
    assert len(ours) == len(theirs)
    if (name, scheme) == ("glass", "stratified"):  # Weka's total is off, for a class with no rows
        assert len(ours[0]) == 160
    elif scheme == "bootstrap":
        assert len(ours[0]) == len(theirs[0]) > len(np.unique(ours[0]))
    else:
        assert Counter(data.y[ours[0]]) == Counter(data.y[theirs[0]])


def test_ctc_is_weak_on_autos_because_its_subsamples_are_tiny():
    """The chapter's claim. One class has 3 rows, so a balanced subsample has 5 of each of six."""
    data = mlref.read(SHARED / "data/uci/autos.arff")
    balanced = CTC().fit(data.X, data.y)
    assert {len(rows) for rows in balanced.samples_} == {30}
    alone = [C45().fit(data.X[rows], data.y[rows]) for rows in balanced.samples_[:20]]
    assert np.mean([tree.score(data.X, data.y) for tree in alone]) < 0.5
    assert cross_validate(CTC(), data.X, data.y, 5).accuracy < 0.5
    assert cross_validate(CTC(distribution="stratified"), data.X, data.y, 5).accuracy > 0.7
