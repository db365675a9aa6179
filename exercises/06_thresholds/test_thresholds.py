import numpy as np
import pytest

from mlref.course import Case, check, labels, mistake, same, sizes, textbook
from mlref.criteria import information_gain
from mlref.estimates import first_best


def midpoints(values):
    steps = np.unique(values)
    return steps[:-1] + np.diff(steps) / 2


def best(values, classes):
    """Scores every cut at once, from running totals of each class."""
    cells = np.equal.outer(np.unique(values), values) * 1 @ np.equal.outer(classes, classes)
    below = cells[:, np.unique(classes, return_index=True)[1]].cumsum(axis=0)
    if len(below) == 1:
        return None
    gains = information_gain(np.stack([below, below[-1] - below], axis=1))[:-1]
    return midpoints(values)[first_best(gains)], gains.max()


def columns(rng, repeats):
    for n in sizes(2, 20):
        values = rng.choices(range(60, 62 + n // 2), k=n) if repeats else rng.sample(range(99), n)
        yield values, labels(rng, n)


@pytest.mark.points(3)
def test_candidates(answer, rng):
    some = [values for repeats in (True, False) for values, _ in columns(rng, repeats)]
    check(answer.candidates, [Case(values, gives=midpoints(values)) for values in some])


@pytest.mark.points(5)
def test_best_threshold(answer, rng):
    rows, classes = textbook("weather-numeric")
    humidity = Case([row["humidity"] for row in rows], classes, gives=(82.5, 0.151836))
    cases = [Case(*column, gives=best(*column)) for column in columns(rng, repeats=False)]
    check(answer.best_threshold, [humidity, *cases])


@pytest.mark.points(2)
def test_best_threshold_with_repeated_values(answer, rng):
    some = [([5, 5], ["yes", "no"]), *columns(rng, repeats=True)]
    check(answer.best_threshold, [Case(*column, gives=best(*column)) for column in some])


@mistake("candidates", "No threshold can part two equal values. Drop the repeats first.")
def between_equal_values(got, expected, values):
    return same(got, np.convolve(sorted(values), [0.5, 0.5], "valid"))


@mistake("candidates", "These are neighbours in the list, not in size. Sort the values first.")
def not_sorted(got, expected, values):
    return same(got, np.convolve(list(dict.fromkeys(values)), [0.5, 0.5], "valid"))


@mistake("candidates", "The halves have been rounded down. Divide with /, not //.")
def rounded_down(got, expected, values):
    return same(got, np.floor(expected))


@mistake("best_threshold", "The values were sorted without their classes, so the rows are mixed.")
def sorted_without_the_classes(got, expected, values, classes):
    return same(got, best(sorted(values), classes))


@mistake("best_threshold", "That gain is as good, but a tie goes to the lowest threshold.")
def highest_of_equals(got, expected, values, classes):
    return same(got[1], expected[1]) and got[0] > expected[0] and got[0] in midpoints(values)


@mistake("best_threshold", "All the values are equal, so there is no candidate. Give None.")
def no_candidate(got, expected, values, classes):
    return expected is None
