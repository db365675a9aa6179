import numpy as np
import pytest

from mlref.course import Case, check, labels, mistake, same, sizes
from mlref.evaluation import mark


def dealt_cases(rng):
    """A row's fold follows from how many rows come before it in the pack."""
    for n in sizes(3, 20):
        classes, k = labels(rng, n), rng.randint(2, min(n, 4))
        place = [
            sum(c < own for c in classes) + classes[:i].count(own) for i, own in enumerate(classes)
        ]
        yield Case(classes, k, gives=[np.flatnonzero(np.mod(place, k) == f) for f in range(k)])


class Nearest:
    """A learner whose model answers with the class of the closest row."""

    def __call__(self, rows, classes):
        known = list(zip(rows, classes, strict=True))
        return lambda row: min(known, key=lambda pair: abs(pair[0] - row))[1]

    def __repr__(self):
        return "learn_nearest_neighbour"


def held_out_answers(rows, classes, folds):
    fold = {row: f for f, members in enumerate(folds) for row in members}
    apart = np.not_equal.outer(*[[fold[i] for i in range(len(rows))]] * 2)
    distance = np.where(apart, abs(np.subtract.outer(rows, rows)), np.inf)
    return np.take(classes, distance.argmin(axis=1))


@pytest.mark.points(4)
def test_deal(answer, rng):
    check(answer.deal, [Case(list("babaa"), 2, gives=[[1, 2, 4], [0, 3]]), *dealt_cases(rng)])


@pytest.mark.points(6)
def test_cross_validate(answer, rng):
    cases = []
    for n in sizes(3, 14):
        rows, classes = [2**power for power in rng.sample(range(n), n)], labels(rng, n)  # no ties
        k = rng.randint(2, min(n, 4))
        pack = rng.sample(range(n), n)
        folds = [sorted(pack[f::k]) for f in range(k)]
        accuracy = mark(classes, held_out_answers(rows, classes, folds)).accuracy
        cases.append(Case(Nearest(), rows, classes, folds, gives=accuracy))
    check(answer.cross_validate, cases)


@mistake("deal", "These folds are not stratified. Sort the rows by class before you deal.")
def not_stratified(got, expected, classes, k):
    return same(got, [list(range(f, len(classes), k)) for f in range(k)])


@mistake("deal", "The right rows are in each fold, but each fold must be a sorted list.")
def not_sorted(got, expected, classes, k):
    return same([sorted(fold) for fold in got], expected)


@mistake("cross_validate", "A perfect score: the model has seen its test rows. Leave the fold out.")
def tested_on_training_rows(got, expected, *arguments):
    return got == 1


@mistake("cross_validate", "{got} is the number of rows that are right. Give their share.")
def a_count(got, expected, learn, rows, classes, folds):
    return same(got, expected * len(rows))
