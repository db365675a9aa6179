import math

import numpy as np
import pytest

from mlref.course import Case, check, mistake, same, sizes
from mlref.streams import check as judge
from mlref.streams import hoeffding_bound


@pytest.mark.points(4)
def test_bound(answer, rng):
    given = [(rng.randint(1, 40) * 50, k, 10.0 ** -rng.randint(1, 7)) for k in sizes(2, 9)]
    cases = [Case(*arguments, gives=hoeffding_bound(*arguments)) for arguments in given]
    check(answer.bound, [Case(200, 2, 1e-7, gives=0.200737), *cases])


def leaf(gains, epsilon, tau):
    n = math.log(1e7) / (2 * epsilon**2)  # the rows that give this bound
    result = judge(np.array(gains), n, classes=2, tau=tau)
    return Case(gains, epsilon, tau, gives=result.best if result.splits else None)


def some_gains(rng):
    return [[gain / 100 for gain in rng.sample(range(1, 40), n)] for n in sizes(1, 6)]


@pytest.mark.points(3)
def test_a_clear_lead(answer, rng):
    cases = [leaf(gains, rng.choice([0.065, 0.125, 0.205]), 0.05) for gains in some_gains(rng)]
    cases += [Case([0.25, 0.5], 0.25, 0.05, gives=None), Case([0.3, 0.3], 0.1, 0.05, gives=None)]
    check(answer.attribute_to_split_on, cases)


@pytest.mark.points(3)
def test_ties_and_no_gain(answer, rng):
    cases = [leaf(gains, rng.choice([0.145, 0.175]), 0.2) for gains in some_gains(rng)]
    cases.append(Case([0.375, 0.5], 0.25, 0.25, gives=None))
    check(answer.attribute_to_split_on, [*cases, leaf([0.0, 0.0], 0.045, 0.05)])


@mistake("bound", "ln is the natural logarithm, math.log. Only R is in bits.")
def all_in_bits(got, expected, n, classes, delta):
    return same(got, expected / math.sqrt(math.log(2)))


@mistake("bound", "R is log2 of the number of classes. It is 1 only when there are two.")
def range_of_one(got, expected, n, classes, delta):
    return same(got, expected / math.log2(classes))


@mistake("attribute_to_split_on", "It is the lead over the runner-up that must beat epsilon.")
def gain_for_lead(got, expected, gains, epsilon, tau):
    return expected is None and got is not None and max(gains) > epsilon


@mistake("attribute_to_split_on", "Once epsilon is below tau, the best wins however close it is.")
def waits_for_ever(got, expected, gains, epsilon, tau):
    return got is None and epsilon < tau


@mistake("attribute_to_split_on", "A split that gains nothing is never made, even to break a tie.")
def splits_for_nothing(got, expected, gains, epsilon, tau):
    return got is not None and max(gains) == 0
