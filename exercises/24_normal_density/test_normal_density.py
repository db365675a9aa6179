import numpy as np
import pytest

from mlref.bayes import Kernels, log_density, log_kernel_density
from mlref.course import Case, check, mistake, same, sizes


def samples(rng):
    for n in sizes(2, 10):
        values = rng.sample(range(n + 4), n)
        values += rng.choices(values, k=n // 4)  # some come twice
        yield values, rng.choice(values) + rng.choice([-0.5, 0, 0.5])


def bell(values, x, ddof=1, spread=np.nanstd):
    values = np.array(values, dtype=float)
    return np.exp(log_density(x, np.nanmean(values), spread(values, ddof=ddof)))


@pytest.mark.points(4)
def test_normal_factor(answer, rng):
    cases = [Case(values, x, gives=bell(values, x)) for values, x in samples(rng)]
    weather = Case([83, 70, 68, 64, 69, 75, 75, 72, 81], 66, gives=0.033964)
    check(answer.normal_factor, [weather, *cases])


@pytest.mark.points(2)
def test_normal_factor_with_missing_values(answer, rng):
    cases = []
    for values, x in samples(rng):
        mixed = values + [None] * rng.randint(1, 2)
        cases.append(Case(rng.sample(mixed, len(mixed)), x, gives=bell(values, x)))
    check(answer.normal_factor, cases)


@pytest.mark.points(4)
def test_kernel_factor(answer, rng):
    cases = []
    for values, x in samples(rng):
        width, bells = rng.choice([0.5, 1, 2]), Kernels(np.array(values), np.ones(len(values)))
        [log] = log_kernel_density(np.array([x]), bells, width, log_density)
        cases.append(Case(values, x, width, gives=np.exp(log)))
    check(answer.kernel_factor, cases)


@mistake("normal_factor", "The variance was divided by n. Divide by n - 1.")
def divided_by_n(got, expected, values, x):
    return same(got, bell(values, x, ddof=0))


@mistake("normal_factor", "The variance stands where the deviation should. Take its square root.")
def variance_for_deviation(got, expected, values, x):
    return same(got, bell(values, x, spread=np.nanvar))


@mistake("kernel_factor", "{got} is the sum of the bells. Take their average.")
def not_averaged(got, expected, values, x, width):
    return same(got, expected * len(values))
