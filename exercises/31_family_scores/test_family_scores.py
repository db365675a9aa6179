import math

import numpy as np
import pytest

from mlref.course import Case, check, count_tables, mistake, same
from mlref.networks import bic, k2_score


def tables(rng):
    yield [[rng.randint(1, 9), rng.randint(1, 9)]]  # a variable with no parents
    yield from count_tables(rng)
    yield from ([*table, [0] * len(table[0])] for table in count_tables(rng, least=0))


@pytest.mark.points(5)
def test_bic(answer, rng):
    check(answer.bic, [Case(table, gives=bic(table)) for table in tables(rng)])


@pytest.mark.points(5)
def test_k2_score(answer, rng):
    check(answer.k2_score, [Case(table, gives=k2_score(table)) for table in tables(rng)])


@mistake("bic", "A row of probabilities sums to 1, so it has r - 1 free parameters, not r.")
def every_cell_charged(got, expected, table):
    return same(got, expected - math.log(np.sum(table)) / 2 * len(table))


@mistake("k2_score", "lgamma(n) is ln (n - 1)!, so ln (N_j + r - 1)! is lgamma(N_j + r).")
def gamma_off_by_one(got, expected, table):
    return same(got, expected + sum(math.log(sum(row) + len(row) - 1) for row in table))
