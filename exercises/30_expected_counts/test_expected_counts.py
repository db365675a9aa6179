import numpy as np
import pytest

from mlref import networks
from mlref.course import Case, check, mistake, same
from mlref.networks import Network, Node, expectation


def samples(rng):
    for size in [1, 2, 3, 5, 8, 12]:
        rows = [tuple(rng.choices([0, 1, None], k=2)) for _ in range(size)]
        yield [(rng.randint(0, 1), None), *rows]


def model(table):
    totals = np.sum(table, axis=1)
    return Network([Node("x0", [0, 1], totals), Node("x1", [0, 1], table / totals[:, None], "x0")])


def counted(rows, table):
    network = model(table)
    return expectation(network, rows)[0]["x1"]


def fitted(rows, rounds):
    start = model(np.full((2, 2), 0.25))
    found = networks.em(start, rows, start=start, max_iterations=rounds, tolerance=0)
    return found.query(["x0", "x1"]).probabilities


@pytest.mark.points(6)
def test_expected_counts(answer, rng):
    tables = [[rng.sample([0.1, 0.3], 2), rng.sample([0.4, 0.2], 2)] for _ in range(6)]
    pairs = zip(samples(rng), tables, strict=True)
    check(answer.expected_counts, [Case(*pair, gives=counted(*pair)) for pair in pairs])


@pytest.mark.points(4)
def test_em(answer, rng):
    pairs = [([(0, 0), (1, 1), *rows], rng.randint(2, 4)) for rows in samples(rng)]
    check(answer.em, [Case(*pair, gives=fitted(*pair)) for pair in pairs])


@mistake(
    "expected_counts",
    "A missing value is shared equally here. Share it by the table's probabilities.",
)
def shared_equally(got, expected, rows, table):
    return same(got, counted(rows, np.full((2, 2), 0.25)))


@mistake(
    "em", "That is the table after one round. Each round must start from the last one's table."
)
def one_round(got, expected, rows, rounds):
    return same(got, fitted(rows, 1))
