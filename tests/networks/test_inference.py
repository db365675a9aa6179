import math

import numpy as np
import pytest

from mlref import InputError
from mlref.networks import Graph, Network, Node, load
from mlref.networks.cases import cases_for
from mlref.networks.inference.propagation import blocks, completed
from tests.networks.plain import all_dags, pattern, random_network, with_missing_values, worlds

HEART, YES_NO = load("heart-disease"), ["yes", "no"]
COPY = Network([Node("A", YES_NO, [0.5, 0.5]), Node("B", YES_NO, np.eye(2), ["A"])])


@pytest.mark.parametrize("method", ["elimination", "enumeration", "forward", "weighting", "gibbs"])
@pytest.mark.parametrize(
    ("evidence", "expected"),
    [
        ({}, 0.49),
        ({"BloodPressure": "high"}, 0.8033),
        ({"BloodPressure": "high", "Diet": "healthy", "Exercise": "yes"}, 0.5862),
        ({"ChestPain": "yes", "Heartburn": "yes"}, 0.6889),
        ({"HeartDisease": "no"}, 0),
    ],
)
def test_the_textbook_queries(method, evidence, expected):
    answer = HEART.query("HeartDisease", evidence, method, samples=100_000, random_state=0)
    assert answer["yes"] == pytest.approx(expected, abs=5e-5 if method[0] == "e" else 0.015)


@pytest.mark.parametrize("seed", range(20))
def test_exact_answers_are_sums_and_maxima_over_worlds(seed):
    network, evidence = random_network(seed), {"v3": "s1"}
    possible = list(worlds(network, evidence))
    total = sum(p for _, p in possible)
    for method in "elimination", "enumeration":
        answer = network.query(["v4", "v0"], evidence, method)
        assert answer.evidence_probability == pytest.approx(total)
        for states, found in answer.items():
            joint = sum(p for world, p in possible if (world["v4"], world["v0"]) == states)
            assert found == pytest.approx(joint / total)
    world, highest = max(possible, key=lambda pair: pair[1])
    best = network.most_probable(evidence)
    assert (best.states | evidence, best.probability) == (world, pytest.approx(highest / total))


@pytest.mark.parametrize("seed", range(8))
def test_many_rows_at_once_marginalise_their_own_missing_values(seed):
    network = random_network(seed)
    table = with_missing_values(network.sample(8, seed), 0.2, seed)
    logs, posteriors = network.log_probability(table), network.posteriors("v1", table)
    for row, log, posterior in zip(table, logs, posteriors, strict=True):
        seen = dict(zip(table.names, row, strict=True))
        assert math.exp(log) == pytest.approx(sum(p for _, p in worlds(network, seen)))
        joint = [sum(p for _, p in worlds(network, seen | {"v1": s})) for s in network["v1"].states]
        assert posterior == pytest.approx(np.array(joint) / sum(joint))


def test_missing_values_are_drawn_from_their_joint_posterior():
    network = random_network(1, n=4, density=0.8, most_states=2)
    cases = cases_for(network.nodes, {"v3": ["s0"] * 40_000})
    codes = np.hstack(
        [completed(b, np.random.default_rng(0)) for b in blocks(network.nodes, cases)]
    )
    possible = list(worlds(network, {"v3": "s0"}))
    for world, p in possible:
        share = ([int(state[1]) for state in world.values()] == codes.T).all(axis=1).mean()
        assert share == pytest.approx(p / sum(p for _, p in possible), abs=0.01)


def test_samples_follow_the_joint_distribution_and_their_seed():
    network = random_network(3, n=3)
    cells = network.sample(70_000, random_state=1).cells
    assert np.array_equal(cells, network.sample(70_000, random_state=1).cells)
    for world, p in worlds(network, {}):
        share = (cells == [int(state[1]) for state in world.values()]).all(axis=1).mean()
        assert share == pytest.approx(p, abs=0.008)


def test_much_evidence_does_not_underflow():
    signs = [Node(f"x{k}", YES_NO, [[0.9, 0.1], [0.1, 0.9]], ["c"]) for k in range(1201)]
    network = Network([Node("c", YES_NO, [0.5, 0.5]), *signs])
    evidence = {f"x{k}": YES_NO[k > 600] for k in range(1201)}
    assert network.query("c", evidence)["yes"] == pytest.approx(0.9)


@pytest.mark.parametrize("method", ["elimination", "enumeration", "forward", "weighting", "gibbs"])
def test_impossible_evidence_is_an_error(method):
    with pytest.raises(InputError, match=r"A = yes, B = no.* zero"):
        COPY.query("A", {"A": "yes", "B": "no"}, method)


def test_an_elimination_that_is_too_large_is_refused_before_it_starts():
    roots = [Node(f"r{k}", YES_NO, [0.5, 0.5]) for k in range(30)]
    pairs = [(a.name, b.name) for k, a in enumerate(roots) for b in roots[:k]]
    links = [Node(a + b, YES_NO, np.full((4, 2), 0.5), [a, b]) for a, b in pairs]
    network, evidence = Network(roots + links), {link.name: "yes" for link in links}
    with pytest.raises(InputError, match=r"eliminates 'r1' would have 1,073,741,824 cells"):
        network.query("r0", evidence)
    with pytest.raises(InputError, match="joint table for 'r0'"):
        network.query("r0", evidence, "enumeration")


def coin(name, *parents, table=(0.5, 0.5)):
    return Node(name, YES_NO, table, parents)


@pytest.mark.parametrize(
    ("action", "message"),
    [
        (lambda: Network([coin("a", "b"), coin("b", "a")]), "'a' → 'b' → 'a' form a cycle"),
        (lambda: Network([coin("a", table=[0.5, 0.4])]), "'a' sum to 0.9, not 1"),
        (lambda: Network([coin("a", table=[1.5, -0.5])]), "'a' must be from 0 to 1"),
        (lambda: Network([coin("a", table=[np.nan, 1])]), "'a' must be from 0 to 1"),
        (lambda: Network([coin("a"), coin("b", "a")]), "'b' must be 2 row"),
        (lambda: Network([coin("a"), coin("b", "a", table={"yes": [1, 0]})]), "no row for .'no'"),
        (lambda: Network([coin("a"), coin("a")]), "'a' comes twice"),
        (lambda: Network([coin("a", "z")]), "no variable 'z'"),
        (
            lambda: Network([*map(coin, map(str, range(40))), coin("big", *range(40))]),
            "'big' would have 2,199,023,255,552 cells, but the limit is 16,777,216",
        ),
        (
            lambda: HEART.query("Diet", {"Exercise": "often"}),
            "'Exercise' has no state.*'yes', 'no'",
        ),
        (lambda: HEART.query("Deit"), "Did you mean 'Diet'"),
        (lambda: HEART.query("Diet", method="magic"), "no method 'magic'"),
        (lambda: HEART.sample(10**12), "more than the limit"),
        (lambda: HEART.log_probability({"Diet": ["vegan"]}), "'Diet' has no state 'vegan'"),
        (lambda: load("asia").query("lung", {"xray": "yes"}, "gibbs"), "'either' holds zeros"),
    ],
)
def test_bad_input_is_named(action, message):
    with pytest.raises(InputError, match=message):
        action()


def test_the_working_holds_the_factors_that_were_computed():
    working = HEART.explain("HeartDisease", {"BloodPressure": "high"})
    assert working.sections[-2].values["factor"] == pytest.approx([0.49, 0.51])
    assert "0.4165/0.5185 = 0.803" in working.to_text()


def test_the_markov_blanket_in_asia():
    assert load("asia").markov_blanket("bronc") == ["smoke", "either", "dysp"]


def test_a_class_keeps_the_arcs_that_all_equivalent_graphs_share():
    classes = {}
    for arcs in all_dags("abcd"):
        classes.setdefault(pattern(arcs), []).append(arcs)
    assert (len(all_dags("abcd")), len(classes)) == (543, 185)  # Gillispie and Perlman's counts
    for graphs in classes.values():
        for arcs in graphs:
            found = Graph("abcd", arcs).equivalence_class()
            assert set(found.arcs) == frozenset.intersection(*graphs)
            assert frozenset(found.directed().arcs) in graphs


def test_the_schedule_of_gibbs_sampling_is_set_and_stated():
    heart = load("heart-disease")
    told = heart.explain("Diet", method="gibbs", samples=70, chains=7, burn_in=3).to_text()
    assert "up to 7 chains. The first 3 sweeps" in " ".join(told.split())
    with pytest.raises(InputError, match="burn_in"):
        heart.query("Diet", method="gibbs", burn_in=-1)
