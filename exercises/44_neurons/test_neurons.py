import numpy as np
import pytest

from mlref.course import Case, check, mistake, same, sizes
from mlref.neural import Network, backpropagate, epoch


def numbers(rng, rows, columns):
    return [[rng.choice([-2, -1, 1, 2]) for _ in range(columns)] for _ in range(rows)]


def after_epoch(weights, rows, targets):
    weights = np.array(weights, dtype=float)
    epoch(weights, np.c_[np.ones(len(rows)), rows], np.array(targets))
    return weights


@pytest.mark.points(4)
def test_perceptron_epoch(answer, rng):
    cases = [Case([0, 0, 0], [[2, 1], [3, 0], [-1, 2]], [1, 1, -1], gives=[0, 3, -1])]
    for n in sizes(1, 9):
        start = [0, 0, 0] if n < 5 else numbers(rng, 1, 3)[0]
        given = start, numbers(rng, n, 2), [rng.choice([-1, 1]) for _ in range(n)]
        cases.append(Case(*given, gives=after_epoch(*given)))
    check(answer.perceptron_epoch, cases)


def one_pass(W, V, x, true):
    network = Network(np.array(W), np.zeros(len(W)), np.array(V), np.zeros(len(V)))
    return backpropagate(network, np.array([x]), np.array([true]))


@pytest.mark.points(6)
def test_step(answer, rng):
    moved = [[0.268941]], [[1.134471], [-1.134471]]
    cases = [Case([[0]], [[1], [-1]], [2], 0, 1, gives=moved)]
    for n in sizes(2, 4):
        W, V = (np.divide(numbers(rng, *shape), 4).tolist() for shape in [(n, 2), (3, n)])
        x, true, rate = numbers(rng, 1, 2)[0], rng.randrange(3), rng.choice([0.5, 1])
        slopes = one_pass(W, V, x, true).gradient
        moved = (W - rate * slopes.W).tolist(), (V - rate * slopes.V).tolist()
        cases.append(Case(W, V, x, true, rate, gives=moved))
    check(answer.step, cases)


@mistake("perceptron_epoch", "A score of exactly 0 is a mistake too, or learning never starts.")
def zero_is_right(got, expected, weights, rows, targets):
    return not any(weights) and same(got, weights)


@mistake("perceptron_epoch", "Change the weights only for the rows that the unit gets wrong.")
def every_row_added(got, expected, weights, rows, targets):
    return same(got, weights + np.array(targets) @ np.c_[np.ones(len(rows)), rows])


@mistake("step", "The slope points uphill. Subtract it.")
def uphill(got, expected, W, V, x, true, rate):
    return same(got[1], 2 * np.array(V) - expected[1])


@mistake("step", "A hidden unit's error includes the slope of its sigmoid, h × (1 - h).")
def no_sigmoid_slope(got, expected, W, V, x, true, rate):
    h = one_pass(W, V, x, true).hidden.T
    return same(got[0], W + np.subtract(expected[0], W) / (h * (1 - h)))


@mistake("step", "Send the errors back through the old V, before you change it.")
def new_weights_used(got, expected, W, V, x, true, rate):
    found = one_pass(W, V, x, true)
    blame = np.transpose(expected[1]) @ found.output_errors.T
    return same(got[0], W - rate * found.hidden.T * (1 - found.hidden.T) * blame * x)
