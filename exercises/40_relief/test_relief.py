import numpy as np
import pytest

from mlref.course import Case, check, mistake, same, sizes
from mlref.features import Relief

EXAMPLE = [[0], [0.2], [0.5], [1]], ["a", "b", "a", "b"]


def distances(rows, power=1):
    return np.linalg.norm(np.array(rows)[:, None] - rows, power, axis=2)


def tables(rng):
    """Rows that run from 0 to 1 in every column, and that no row finds equally far."""
    for n in sizes(4, 10, n=150):
        columns = [[0, 100, *rng.sample(range(1, 100), n - 2)] for _ in range(2 + n // 6)]
        rows = (np.array([rng.sample(column, n) for column in columns]).T / 100).tolist()
        if np.diff(np.sort(distances(rows))).min() > 1e-6:
            yield rows, rng.sample(["abc"[i % (2 + (n > 6))] for i in range(n)], n)


def by_nearness(rows, classes, i, power=1):
    others = np.argsort(distances(rows, power)[i])[1:]
    is_hit = np.array(classes)[others] == classes[i]
    return int(others[is_hit.argmax()]), int(others[is_hit.argmin()])


@pytest.mark.points(4)
def test_hit_and_miss(answer, rng):
    inputs = [(rows, classes, rng.randrange(len(rows))) for rows, classes in tables(rng)]
    cases = [Case(*each, gives=by_nearness(*each)) for each in inputs]
    check(answer.hit_and_miss, [Case(*EXAMPLE, 0, gives=(2, 1)), *cases])


def scored(rows, classes):
    return Case(rows, classes, gives=Relief().fit(rows, classes).scores_.tolist())


@pytest.mark.points(4)
def test_scores(answer, rng):
    check(answer.scores, [Case(*EXAMPLE, gives=[-0.35]), *(scored(*t) for t in tables(rng))])


@pytest.mark.points(2)
def test_xor_among_noise(answer, rng):
    rows = [[0] * 4, [1] * 4, *([rng.random() for _ in range(4)] for _ in range(80))]
    check(answer.scores, [scored(rows, [(row[0] > 0.5) != (row[1] > 0.5) for row in rows])])


@mistake("hit_and_miss", "A row is not its own nearest hit. Leave row i out.")
def own_hit(got, expected, rows, classes, i):
    return same(got, (i, expected[1]))


@mistake("hit_and_miss", "Relief adds up the differences as they are, without squaring them.")
def squared(got, expected, rows, classes, i):
    return same(got, by_nearness(rows, classes, i, power=2))


@mistake("scores", "The sign is the wrong way round: a column gains by differing from the miss.")
def wrong_sign(got, expected, rows, classes):
    return same(got, np.negative(expected))


@mistake("scores", "Those are totals. Divide by the number of rows.")
def not_averaged(got, expected, rows, classes):
    return same(got, np.multiply(expected, len(rows)))
