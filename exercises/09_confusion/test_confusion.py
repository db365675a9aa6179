import numpy as np
import pytest

from mlref.course import Case, check, mistake, same, sizes
from mlref.evaluation import accuracy, expected_cost, kappa, precision, recall


def matrices(rng, least):
    for size in sizes(2, 30):
        k = rng.randint(2, 2 + size // 8)
        yield [[rng.randint(least, size) for _ in range(k)] for _ in range(k)]


@pytest.mark.points(3)
def test_precision_and_recall(answer, rng):
    pairs = [([[0, 3], [0, 5]], 0), *((m, rng.randrange(len(m))) for m in matrices(rng, least=0))]
    cases = [Case(m, c, gives=(precision(m)[c], recall(m)[c])) for m, c in pairs]
    check(answer.precision_and_recall, cases)


@pytest.mark.points(4)
def test_kappa(answer, rng):
    cases = [Case(matrix, gives=kappa(matrix)) for matrix in matrices(rng, least=1)]
    check(answer.kappa, [Case([[88, 10, 2], [14, 40, 6], [18, 10, 12]], gives=0.491525), *cases])


@pytest.mark.points(3)
def test_cheapest_class(answer, rng):
    cases = []
    for k in sizes(2, 4, n=120):
        p = np.diff([0, *sorted(rng.sample(range(1, 10), k - 1)), 10]) / 10
        costs = [[rng.choice([1, 2, 5, 20]) * (i != j) for j in range(k)] for i in range(k)]
        prices = [expected_cost(np.outer(p, always), costs) for always in np.eye(k)]
        if np.diff(sorted(prices))[0] > 0.01:
            cases.append(Case(p.tolist(), costs, gives=np.argmin(prices)))
    check(answer.cheapest_class, cases)


@mistake("precision_and_recall", "The two are swapped. Precision divides by those predicted as c.")
def swapped(got, expected, matrix, c):
    return same(got, expected[::-1])


@mistake("precision_and_recall", "A class may never occur, or never be predicted. Give 0 then.")
def divides_by_zero(got, expected, matrix, c):
    return isinstance(got, ZeroDivisionError)


@mistake("kappa", "Chance is not 1 in the number of classes. Work it out from the totals.")
def chance_is_even(got, expected, matrix):
    return same(got, (accuracy(matrix) - 1 / len(matrix)) / (1 - 1 / len(matrix)))


@mistake("cheapest_class", "That is the most probable class. Weigh each mistake by its cost.")
def most_probable(got, expected, probabilities, costs):
    return probabilities[got] == max(probabilities)
