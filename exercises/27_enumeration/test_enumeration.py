import itertools

import pytest

from mlref.course import Case, check, mistake, same
from mlref.networks import Network, Node


def networks(rng):
    """Every joint probability has three decimals at most, so rounding it loses nothing."""
    for size in [2, 2, 3, 3, 3, 4, 4, 4] * 3:
        network, denominators = {}, [10] * size if size < 4 else [5, 5, 5, 8]
        for name, n in zip("abcd", denominators, strict=False):
            parents = rng.sample(list(network), min(len(network), rng.randint(1, 3)))
            rows = itertools.product([True, False], repeat=len(parents))
            network[name] = parents, {row: rng.randint(1, n - 1) / n for row in rows}
        yield network


def ask(network, target, evidence):
    return Network(
        Node(name, [True, False], {row: [p, 1 - p] for row, p in table.items()}, parents)
        for name, (parents, table) in network.items()
    ).query(target, evidence)


@pytest.mark.points(4)
def test_joint(answer, rng):
    pairs = [(n, {name: rng.random() < 0.5 for name in n}) for n in networks(rng)]
    cases = [Case(n, world, gives=ask(n, "a", world).evidence_probability) for n, world in pairs]
    check(answer.joint, cases)


@pytest.mark.points(6)
def test_posterior(answer, rng):
    cases = []
    for network in networks(rng):
        target, *seen = rng.sample(list(network), rng.randint(1, min(3, len(network))))
        evidence = {name: rng.random() < 0.5 for name in seen}
        cases.append(Case(network, target, evidence, gives=ask(network, target, evidence)[True]))
    check(answer.posterior, cases)


@mistake("posterior", "{got} is P(target and evidence). Divide it by P(evidence).")
def not_divided(got, expected, network, target, evidence):
    return same(got, expected * ask(network, target, evidence).evidence_probability)


@mistake("posterior", "{got} is the prior. Count only the worlds that agree with the evidence.")
def evidence_ignored(got, expected, network, target, evidence):
    return same(got, ask(network, target, {})[True])
