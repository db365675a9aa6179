import itertools

import numpy as np
import pytest

from mlref.course import Case, check, mistake, same
from mlref.networks import Factor


def factors(rng):
    for size in [1, 1, 2, 2, 2, 3, 3, 3]:
        numbers = [rng.randint(1, 9) / 10 for _ in range(2**size)]
        yield Factor.of(sorted(rng.sample("abcd", size)), np.reshape(numbers, [2] * size))


def plain(factor):
    names = sorted(factor.variables)
    keys = itertools.product([True, False], repeat=len(names))
    numbers = np.exp(factor.along(tuple(names))).round(9).ravel().tolist()
    return names, dict(zip(keys, numbers, strict=True))


@pytest.mark.points(6)
def test_multiply(answer, rng):
    pairs = zip(factors(rng), factors(rng), strict=True)
    check(answer.multiply, [Case(plain(f), plain(g), gives=plain(f * g)) for f, g in pairs])


@pytest.mark.points(4)
def test_sum_out(answer, rng):
    pairs = [(factor, rng.choice(factor.variables)) for factor in factors(rng)]
    check(answer.sum_out, [Case(plain(f), x, gives=plain(f.sum_out(x))) for f, x in pairs])


@mistake("multiply", "Do not rescale the product. A factor need not sum to 1.")
def rescaled(got, expected, first, second):
    total = sum(expected[1].values())
    return same(got[1], {key: number / total for key, number in expected[1].items()})


@mistake("sum_out", "That is the mean of the two entries. Add them.")
def averaged(got, expected, factor, name):
    return same(got[1], {key: number / 2 for key, number in expected[1].items()})
