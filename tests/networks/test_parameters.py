import itertools
from dataclasses import replace

import numpy as np
import pytest

from mlref.networks import Dirichlet, em, fit, load
from mlref.working import Working
from tests.networks.plain import random_network, with_missing_values, worlds

HEART = load("heart-disease")
DATA = HEART.sample(3000, random_state=0)


def test_cpts_by_counting_with_a_configuration_that_never_occurs():
    data = {"a": list("xxxy"), "b": list("uuvu"), "c": list("ppqq")}
    arcs = [("a", "c"), ("b", "c")]
    assert fit(arcs, data)["c"].table.tolist() == [[[1, 0], [0, 1]], [[0, 1], [0.5, 0.5]]]
    assert fit(arcs, data, 1)["c"].table[0, 0] == pytest.approx([3 / 4, 1 / 4])
    assert fit(arcs, data, Dirichlet(sample_size=4))["c"].table[0, 0, 0] == pytest.approx(2.5 / 3)


@pytest.mark.parametrize("seed", range(8))
def test_a_round_of_em_shares_each_row_among_its_worlds(seed):
    network = random_network(seed)
    weights = np.random.default_rng(seed).integers(0, 4, 12) / 2
    table = replace(
        with_missing_values(network.sample(12, seed), 0.05 + seed / 20, seed), weights=weights
    )
    counts = {name: np.ones(node.table.shape) for name, node in network.nodes.items()}
    for row, weight in zip(table, weights, strict=True):
        possible = list(worlds(network, dict(zip(table.names, row, strict=True))))
        total = sum(p for _, p in possible)
        for (world, p), name in itertools.product(possible, counts):
            counts[name][*(int(world[x][1]) for x in network[name].family)] += weight * p / total
    found = em(network, table, prior=1, start=network, max_iterations=1)
    for name, expected in counts.items():
        assert found[name].table == pytest.approx(expected / expected.sum(-1, keepdims=True))


def test_em_never_loses_likelihood_and_learns_a_hidden_variable():
    seen, working = DATA.select([x for x in DATA.names if x != "HeartDisease"]), Working("")
    fitted = em(HEART, seen, working=working)
    assert np.diff(working["EM"].values["log_likelihoods"]).min() > -1e-9
    assert fitted.log_probability(seen).sum() > HEART.log_probability(seen).sum()
