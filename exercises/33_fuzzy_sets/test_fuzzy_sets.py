import pytest

from mlref.course import Case, check, mistake, same, sizes
from mlref.fuzzy import Trapezoid, Variable


@pytest.mark.points(4)
def test_trapezoid(answer, rng):
    shapes = [sorted(rng.sample(range(0, 40, 4), 4)) for _ in range(8)]
    shapes.append([10, 20, 20, 25])  # a triangle
    pairs = [(x, shape) for shape in shapes for x in (*shape, *rng.sample(range(-5, 45), 5))]
    cases = [Case(x, *shape, gives=float(Trapezoid(*shape)(x))) for x, shape in pairs]
    check(answer.trapezoid, [Case(24, 20, 30, 35, 40, gives=0.4), *cases])


def cases(rng, places):
    for centres in (sorted(rng.sample(range(0, 50, 5), n)) for n in sizes(2, 6)):
        for x in places(centres):
            yield Case(x, centres, gives=Variable.around("x", centres).memberships([x])[0].tolist())


@pytest.mark.points(4)
def test_fuzzify(answer, rng):
    check(answer.fuzzify, list(cases(rng, lambda at: [rng.randrange(at[0], at[-1]), at[-1] - 1])))


@pytest.mark.points(2)
def test_fuzzify_on_and_beyond_the_outer_centres(answer, rng):
    check(answer.fuzzify, list(cases(rng, lambda at: [at[0] - 2, at[0], at[-1], at[-1] + 3])))


@mistake("trapezoid", "A membership is never below 0. Outside a to d it is 0.")
def negative(got, expected, *arguments):
    return got < 0


@mistake("trapezoid", "A membership is never above 1. From b to c it is 1.")
def above_one(got, expected, *arguments):
    return got > 1


@mistake("fuzzify", "The two memberships are swapped: the nearer centre gets the larger one.")
def swapped(got, expected, x, centres):
    return same(sorted(got), sorted(expected))
