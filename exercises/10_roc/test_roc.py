import numpy as np
import pytest

from mlref.course import Case, check, mistake, same, sizes
from mlref.evaluation import auc, roc_curve


def scored_rows(rng, ties):
    for n in sizes(3, 16):
        is_positive = rng.sample([True, False, *rng.choices([True, False], k=n - 2)], n)
        yield is_positive, rng.choices(range(n - 1), k=n) if ties else rng.sample(range(2 * n), n)


def point_cases(rng, ties):
    curves = [(rows, roc_curve(*rows)) for rows in scored_rows(rng, ties)]
    return [Case(*rows, gives=np.transpose(curve[:2])) for rows, curve in curves]


@pytest.mark.points(4)
def test_roc_points(answer, rng):
    check(answer.roc_points, point_cases(rng, ties=False))


@pytest.mark.points(2)
def test_roc_points_with_tied_scores(answer, rng):
    check(answer.roc_points, point_cases(rng, ties=True))


@pytest.mark.points(4)
def test_area(answer, rng):
    inputs = [*scored_rows(rng, ties=False), *scored_rows(rng, ties=True)]
    check(answer.area, [Case(*rows, gives=auc(*rows)) for rows in inputs])


@mistake("roc_points", "Each point is back to front. The false positive rate comes first.")
def back_to_front(got, expected, is_positive, scores):
    return same([point[::-1] for point in got], expected)


@mistake("roc_points", "Rows with equal scores pass together, so they make one point between them.")
def a_point_for_each_row(got, expected, is_positive, scores):
    return len(got) == len(scores) + 1 > len(expected)


@mistake("area", "A positive and a negative with the same score count as half a win.")
def ties_not_halved(got, expected, is_positive, scores):
    nudge = np.multiply(is_positive, 0.1)
    return any(same(got, auc(is_positive, np.add(scores, sign * nudge))) for sign in (1, -1))


@mistake("area", "{got} is the area above the curve. A higher score means more likely positive.")
def upside_down(got, expected, is_positive, scores):
    return same(got, 1 - expected)
