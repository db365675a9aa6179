import numpy as np
import pytest

from mlref.course import ATTRIBUTES, Case, check, mistake, same, sizes
from mlref.distances import difference

HUES = ATTRIBUTES["hue"]


def scaled(value, limits):
    if value is None:
        return np.nan
    return HUES.index(value) if limits is None else np.interp(value, limits, (0, 1))


def apart(a, b, limits):
    return float(difference(scaled(a, limits), scaled(b, limits), nominal=limits is None))


def some_limits(rng):
    low = rng.randint(-5, 20)
    return rng.choice([None, (low, low + 20), (low, low + 500)])


def some_value(rng, limits, missing):
    if rng.random() < missing:
        return None
    return rng.choice(HUES) if limits is None else rng.randint(*limits)


def pairs(rng, missing):
    for limits in (some_limits(rng) for _ in range(80)):
        a, b = some_value(rng, limits, missing), some_value(rng, limits, missing)
        yield Case(a, b, limits, gives=apart(a, b, limits))


@pytest.mark.points(3)
def test_known_values(answer, rng):
    check(answer.difference, [Case(70, 80, (60, 100), gives=0.25), *pairs(rng, missing=0)])


@pytest.mark.points(3)
def test_missing_values(answer, rng):
    check(answer.difference, [Case(70, None, (60, 100), gives=0.75), *pairs(rng, missing=0.4)])


def distances(new, rows, ranges, power=2):
    return np.linalg.norm([list(map(apart, new, row, ranges)) for row in rows], power, axis=1)


def winner(distance, classes, k):
    return "yes" if (np.array(classes)[distance.argsort()[:k]] == "yes").mean() > 0.5 else "no"


@pytest.mark.points(4)
def test_classify(answer, rng):
    cases = []
    for n in sizes(3, 12, n=200):
        ranges = [some_limits(rng) for _ in range(2 + n // 3)]
        new, *rows = ([some_value(rng, each, 0.1) for each in ranges] for _ in range(n + 1))
        classes, k = rng.choices(["yes", "no"], k=n), rng.choice([1, 3])
        distance = distances(new, rows, ranges)
        if np.diff(np.sort(distance)[: k + 1]).min() > 1e-6:
            cases.append(Case(new, rows, classes, ranges, k, gives=winner(distance, classes, k)))
    check(answer.classify, cases)


@mistake("difference", "{got} is in the column's own units. Divide by the width of its range.")
def not_scaled(got, expected, a, b, limits):
    return limits is not None and None not in (a, b) and same(got, abs(a - b))


@mistake("difference", "Two missing values are not the same label: they differ by 1.")
def missing_values_match(got, expected, a, b, limits):
    return a is None and b is None and got == 0


@mistake(
    "difference",
    "A missing value is as far as it could be from x. That is 1 only at an end of the range.",
)
def missing_always_one(got, expected, a, b, limits):
    return limits is not None and (a is None) != (b is None) and got == 1


@mistake("classify", "That is the class of the one nearest row. All k must vote.")
def only_the_nearest(got, expected, new, rows, classes, ranges, k):
    return k > 1 and got == winner(distances(new, rows, ranges), classes, 1)
