import numpy as np
import pytest

from mlref.course import Case, check, mistake, same, sizes
from mlref.linear import Clouds

EXAMPLE = [[0, 0], [2, 2]], [[4, 0], [6, 0]]


def clouds(first, second):
    return Clouds.of(np.array(first + second), np.repeat([0, 1], [len(first), len(second)]))


def pairs(rng):
    for n in sizes(2, 7):
        columns = 2 if n < 5 else 3
        pair = [
            [[rng.randint(0, 9) for _ in range(columns)] for _ in range(rows)]
            for rows in (n, n + rng.randint(1, 3))
        ]
        if np.linalg.det(clouds(*pair).covariance()) > 0.1:
            yield pair


@pytest.mark.points(4)
def test_pooled_covariance(answer, rng):
    cases = [Case(*pair, gives=clouds(*pair).covariance()) for pair in [EXAMPLE, *pairs(rng)]]
    check(answer.pooled_covariance, cases)


@pytest.mark.points(4)
def test_direction(answer, rng):
    cases = [Case(*EXAMPLE, gives=[10, -12])]
    for pair in pairs(rng):
        coefficients, _ = clouds(*pair).discriminant(ridge=1e-12)
        cases.append(Case(*pair, gives=coefficients[1] - coefficients[0]))
    check(answer.direction, cases)


@pytest.mark.points(2)
def test_threshold(answer, rng):
    cases = [Case([10, -12], *EXAMPLE, gives=24)]
    for pair in pairs(rng):
        w, found = [rng.randint(1, 5) for _ in pair[0][0]], clouds(*pair)
        cases.append(Case(w, *pair, gives=np.mean((found.means + found.centre) @ w)))
    check(answer.threshold, cases)


@mistake("pooled_covariance", "Measure each row from its own class's mean, not the overall mean.")
def overall_mean(got, expected, first, second):
    return same(got, np.cov(first + second, rowvar=False, bias=True))


@mistake("pooled_covariance", "That is the sum over the rows. Divide by their number, N.")
def not_divided(got, expected, first, second):
    return same(got, np.multiply(expected, len(first + second)))


@mistake("direction", "That only joins the means. Multiply by the inverse of the covariance.")
def covariance_ignored(got, expected, first, second):
    return same(got, clouds(first, second).covariance() @ expected)


@mistake("direction", "That points the other way. Take the first mean from the second.")
def backwards(got, expected, first, second):
    return same(got, np.negative(expected))


@mistake("threshold", "{got} is the mean of all rows. Go halfway between the two classes' means.")
def mean_of_all_rows(got, expected, w, first, second):
    return same(got, clouds(first, second).centre @ w)
