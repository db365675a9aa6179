import itertools

import pytest

from mlref.course import Case, check, mistake


def subsets(candidates):
    for size in range(len(candidates) + 1):
        yield from map("".join, itertools.combinations(candidates, size))


def landscape(rng, size, climb, most, hidden_summit=False):
    """Scores built around a path of `climb` steps, which is higher than everything beside it."""
    candidates = "abcd"[:size]
    low = iter(rng.sample(range(-90, -50), 2**size))
    scores = {parents: next(low) for parents in subsets(candidates)}
    order = rng.sample(candidates, size)
    path = ["".join(sorted(order[:step])) for step in range(climb + 1)]
    scores |= {parents: -40 + 5 * step for step, parents in enumerate(path)}
    if hidden_summit:
        scores[candidates] = -1
    return Case(candidates, scores, most, gives=path[min(climb, most)])


@pytest.mark.points(5)
def test_climbs_until_nothing_helps(answer, rng):
    shapes = [(size, climb) for size in (2, 3, 4) for climb in range(size + 1)]
    cases = [landscape(rng, size, climb, size) for size, climb in shapes]
    cases.append(landscape(rng, 2, 2, most=3))
    cases.append(Case("ab", {"": -9, "a": -7, "b": -5, "ab": -8}, 2, gives="b"))
    cases.append(Case("ab", {"": -9, "a": -5, "b": -7, "ab": -8}, 2, gives="a"))
    check(answer.choose_parents, cases)


@pytest.mark.points(3)
def test_is_greedy(answer, rng):
    shapes = [(size, climb) for size in (2, 3, 4) for climb in range(size - 1)]
    check(answer.choose_parents, [landscape(rng, n, climb, n, True) for n, climb in shapes])


@pytest.mark.points(2)
def test_stops_when_there_is_no_room(answer, rng):
    check(answer.choose_parents, [landscape(rng, n, n, k) for n in (2, 3, 4) for k in range(n)])


@mistake("choose_parents", "That is too many parents. Stop once there are `most`.")
def no_limit(got, expected, candidates, scores, most):
    return len(got) > most


@mistake("choose_parents", "Stop as soon as the best candidate does not raise the score.")
def never_stops(got, expected, candidates, scores, most):
    return len(expected) < len(got) == most
