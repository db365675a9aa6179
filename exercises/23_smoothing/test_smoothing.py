import numpy as np
import pytest

from mlref.bayes import posterior
from mlref.course import Case, check, count_tables, mistake, same, sizes
from mlref.estimates import m_estimate, shares


@pytest.mark.points(4)
def test_m_estimate(answer, rng):
    pairs = [(table[0], rng.randint(1, 6)) for table in count_tables(rng, least=0)]
    cases = [Case(counts, m, gives=m_estimate(counts, m)) for counts, m in pairs]
    check(answer.m_estimate, [Case([3, 0, 2], 3, gives=[0.5, 0.125, 0.375]), *cases])


def cases_below(top, rng):
    lists = [[top - rng.randint(1, 40) / 10 for _ in range(n)] for n in sizes(2, 5)]
    return [Case(logs, gives=posterior(np.array([logs]), prior=None)[0]) for logs in lists]


@pytest.mark.points(2)
def test_posterior_from_logs(answer, rng):
    check(answer.posterior_from_logs, cases_below(0, rng))


@pytest.mark.points(4)
def test_posterior_when_the_products_are_too_small_for_floats(answer, rng):
    far_apart = [Case([-900, -5000], gives=[1, 0]), Case([-5000, -900], gives=[0, 1])]
    check(answer.posterior_from_logs, [*cases_below(-2000, rng), *far_apart])


@mistake("m_estimate", "These do not sum to 1. The pseudo-counts belong in the total too.")
def total_not_raised(got, expected, counts, m):
    if not sum(counts):
        return isinstance(got, ZeroDivisionError)
    return same(got, np.multiply(expected, (sum(counts) + m) / sum(counts)))


@mistake("m_estimate", "The m rows are shared among the values: each gets m / k, not m.")
def m_for_each(got, expected, counts, m):
    raised = np.add(counts, m)
    return same(got, raised / (sum(counts) + m)) or same(got, shares(raised))


@mistake("posterior_from_logs", "Every exp is 0. First subtract the largest logarithm from all.")
def underflow(got, expected, logs):
    return isinstance(got, ZeroDivisionError)


@mistake("posterior_from_logs", "These are shares of the logarithms. Go back to products first.")
def shares_of_logs(got, expected, logs):
    return same(got, np.divide(logs, sum(logs)))
