import math

import pytest

from mlref.course import Case, check, mistake, same, sizes
from mlref.criteria import entropy, p_log_p
from mlref.estimates import shares


def counts(rng, classes):
    return [[rng.randint(1, most) for _ in range(classes)] for most in sizes(3, 50, n=20)]


def with_zeros(rng):
    return [[0, 0], [4, 0], *(rng.sample([0, *some], 3) for some in counts(rng, 2))]


@pytest.mark.points(2)
def test_shares(answer, rng):
    cases = [Case(c, gives=shares(c)) for c in counts(rng, 2) + with_zeros(rng)]
    check(answer.shares, [Case([9, 5], gives=[9 / 14, 5 / 14]), *cases])


@pytest.mark.points(4)
def test_entropy_of_two_classes(answer, rng):
    cases = [Case(c, gives=entropy(c)) for c in counts(rng, 2)]
    check(answer.entropy, [Case([9, 5], gives=0.940286), *cases])


@pytest.mark.points(2)
def test_entropy_of_many_classes(answer, rng):
    check(answer.entropy, [Case(c, gives=entropy(c)) for c in counts(rng, 3) + counts(rng, 6)])


@pytest.mark.points(2)
def test_entropy_when_a_class_has_no_rows(answer, rng):
    check(answer.entropy, [Case(c, gives=entropy(c)) for c in with_zeros(rng)])


@mistake("shares", "The total is 0, so there is nothing to divide by. Deal with that case first.")
def divides_by_zero(got, expected, counts):
    return isinstance(got, ZeroDivisionError) and sum(counts) == 0


@mistake("entropy", "{got} is in nats; use log2.")
def in_nats(got, expected, counts):
    return same(got, expected * math.log(2))


@mistake("entropy", "{got} comes from logarithms to base 10; use log2.")
def base_ten(got, expected, counts):
    return same(got, expected * math.log10(2))


@mistake("entropy", "The sign is wrong. The logarithm of a share is negative, so subtract it.")
def wrong_sign(got, expected, counts):
    return same(got, -expected)


@mistake("entropy", "The formula was given the counts. It needs their shares of the total.")
def counts_for_shares(got, expected, counts):
    return same(got, -sum(p_log_p(float(n)) for n in counts))


@mistake("entropy", "0 has no logarithm. A class with no rows adds nothing, so skip it.")
def logarithm_of_zero(got, expected, counts):
    return 0 in counts and (isinstance(got, ValueError) or math.isnan(got))
