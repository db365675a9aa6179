"""Networks against the recorded answers of bnlearn, pgmpy and pyAgrum."""

import json
from functools import cache

import numpy as np
import pytest

import mlref
from mlref import networks
from mlref.data import read_table
from tests.shared import SHARED, needs_shared

pytestmark = needs_shared

SAMPLED = ["asia", "alarm"]
ALL = [*SAMPLED, "cancer", "earthquake", "survey", "sachs", "child", "insurance", "hailfinder"]
ALL += ["win95pts", "andes", "pigs"]


@cache
def network(name):
    return networks.read_bif(SHARED / "data/networks" / f"{name}.bif")


@cache
def sample(name, ending=""):
    return read_table(SHARED / "data/networks" / f"{name}-5000{ending}.csv.gz")


def oracle(name):
    return json.loads((SHARED / "oracles/networks" / f"{name}.json").read_text())


def peer_run(name, peer, method):
    runs = oracle(f"structure-{name}")["runs"]
    return next(run for run in runs if (run["peer"], run["method"]) == (peer, method))


def unordered(pairs):
    return set(map(frozenset, pairs))


@pytest.mark.parametrize("name", ALL)
def test_posteriors(name):
    recorded = oracle(f"inference-{name}")
    assert network(name).n_parameters == recorded["free_parameters"]
    for query in recorded["queries"]:
        answer = network(name).query(query["targets"], query["evidence"])
        np.testing.assert_allclose(answer.probabilities, query["posterior"], rtol=0, atol=1e-12)
        assert answer.evidence_probability == pytest.approx(query["p_evidence"], rel=1e-10, abs=0)


@pytest.mark.parametrize("name", ALL)
def test_equivalence_classes(name):
    found, recorded = network(name).equivalence_class(), oracle("cpdag")[name]
    assert set(found.arcs) == set(map(tuple, recorded["directed"]))
    assert unordered(found.edges) == unordered(recorded["undirected"])


@pytest.mark.parametrize("name", SAMPLED)
def test_separations(name):
    for query in oracle(f"dsep-{name}")["queries"]:
        assert network(name).d_separated(query["x"], query["y"], query["z"]) == query["separated"]


@pytest.mark.parametrize("name", SAMPLED)
@pytest.mark.parametrize("key", ["loglik", "aic", "bic", "k2", "bdeu_1", "bdeu_10"])
def test_scores(name, key):
    score, _, size = key.partition("_")
    found = networks.family_scores(network(name), sample(name), score, float(size or 1))
    recorded = {node: scores[key] for node, scores in oracle(f"scores-{name}")["by_node"].items()}
    assert found == pytest.approx(recorded, abs=1e-6)


@pytest.mark.parametrize("name", SAMPLED)
@pytest.mark.parametrize(("test", "key"), [("mi", "g"), ("chi2", "chi2")])
@pytest.mark.parametrize("ending", ["", "_adjusted"])
def test_tests_of_independence(name, test, key, ending):
    for r in oracle(f"citests-{name}")["tests"]:
        found = networks.independence_test(sample(name), r["x"], r["y"], r["z"], test, bool(ending))
        assert found == pytest.approx((r[key], r["df" + ending], r[f"p_{key}{ending}"]), abs=1e-8)


@pytest.mark.parametrize("name", SAMPLED)
def test_structural_hamming_distances(name):
    for run in oracle(f"structure-{name}")["runs"]:
        if run["method"].startswith(("hc", "tabu", "k2")):
            graph = networks.Graph(network(name).names, run["directed"])
            assert networks.structural_hamming_distance(graph, network(name)) == run["shd"]


@pytest.mark.parametrize("name", SAMPLED)
@pytest.mark.parametrize(("method", "tabu"), [("hc", 0), ("tabu", 10)])
def test_hill_climbing_reaches_the_score_that_bnlearn_does(name, method, tabu):
    learned = networks.hill_climb(sample(name), tabu=tabu)
    recorded = peer_run(name, "bnlearn", method)["bic"]
    assert networks.score(learned, sample(name)) == pytest.approx(recorded, abs=1e-6)


@pytest.mark.parametrize("name", SAMPLED)
def test_k2_finds_the_arcs_that_weka_does(name):
    learned = networks.k2(sample(name), oracle(f"structure-{name}")["k2_order"], max_parents=4)
    assert set(learned.arcs) == set(map(tuple, peer_run(name, "weka", "k2")["directed"]))


@pytest.mark.parametrize("name", SAMPLED)
@pytest.mark.parametrize(("method", "test"), [("pc_g", "mi"), ("pc_x2", "chi2")])
def test_pc_finds_the_links_that_bnlearn_does(name, method, test):
    learned, run = networks.pc(sample(name), test, adjust=False), peer_run(name, "bnlearn", method)
    assert unordered(learned.arcs + learned.edges) == unordered(run["directed"] + run["undirected"])


def test_pc_by_default_comes_close_to_the_true_alarm():
    learned = networks.pc(sample("alarm"))
    assert networks.structural_hamming_distance(learned, network("alarm")) <= 4
    assert learned.note == ""


def test_order_mcmc_gives_the_same_arcs_of_insurance_whatever_the_seed():
    data = network("insurance").sample(1000, 0).select(network("insurance").names[:16])
    one, other = (
        networks.order_mcmc(data, steps=1500, burn_in=500, random_state=s) for s in (0, 1)
    )
    assert max(abs(one[arc] - other[arc]) for arc in one.probabilities) < 0.1
    assert one.disagreement < 0.25 and not one.unconsidered


def test_ges_reaches_the_score_that_pgmpy_does():
    found = networks.score(networks.ges(sample("asia")), sample("asia"))
    assert found >= peer_run("asia", "pgmpy", "ges")["bic"] - 1e-6


@pytest.mark.parametrize(
    ("learner", "options"),
    [(networks.ges, {}), (networks.rpdag_search, {}), (networks.hill_climb, {"restarts": 10})],
)
def test_the_stronger_searches_beat_every_peer_on_alarm(learner, options):
    best_peer = max(run["bic"] or -np.inf for run in oracle("structure-alarm")["runs"])
    assert networks.score(learner(sample("alarm"), **options), sample("alarm")) > best_peer + 1


def test_em_on_alarm_fits_the_rows_with_missing_values_better_than_the_true_cpts():
    incomplete, alarm = sample("alarm", "-missing20"), network("alarm")
    fitted = networks.em(alarm, incomplete, max_iterations=3)
    assert fitted.log_probability(incomplete).sum() > alarm.log_probability(incomplete).sum()


@pytest.mark.parametrize(
    ("file", "size", "target", "state", "evidence", "expected"),
    [
        ("asia-table", (8, 8), "dyspnoea", "h1", {}, 0.435971),
        ("asia-rows", (8, 8), "dyspnoea", 0, {}, 0.435971),
        ("sprinkler-default", (4, 4), "w", 1, {}, 0.6471),
        ("dog-problem-quoted", (5, 4), "hear-bark", "true", {}, 0.283123),
        (
            "dog-problem-quoted",
            (5, 4),
            "family-out",
            "true",
            {"light-on": True, "hear-bark": False},
            0.500552,
        ),
        ("default-and-comments", (3, 2), "lamp", "lit", {}, 0.1325),
    ],
)
def test_bif_dialects(file, size, target, state, evidence, expected):
    read = networks.read_bif(SHARED / "data/formats/bif" / f"{file}.bif")
    assert (len(read.names), len(read.arcs)) == size
    assert read.query(target, evidence)[state] == pytest.approx(expected, abs=1e-6)


def test_a_short_table_is_refused():
    with pytest.raises(mlref.InputError, match=r"line \d+: 'n6' has 10 numbers here, but needs 12"):
        networks.read_bif(SHARED / "data/formats/bif/invalid-short-table.bif")


@pytest.mark.parametrize(
    ("name", "file"), [("asia", "networks/asia"), ("heart-disease", "textbook/heart-disease")]
)
def test_the_bundled_networks_are_the_published_ones(name, file):
    published = networks.read_bif(SHARED / "data" / f"{file}.bif")
    assert networks.to_bif(networks.load(name)) == networks.to_bif(published)
