"""The perceptron and the network beside scikit-learn, and against their definitions."""

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from numpy.testing import assert_allclose
from sklearn.linear_model import SGDClassifier
from sklearn.neural_network import MLPClassifier
from sklearn.preprocessing import scale

import mlref
from mlref.neural import MLP, Network, Perceptron, backpropagate
from mlref.neural.backpropagation import random_network
from tests.workings import assert_adds_up

XOR = [[0, 0], [0, 1], [1, 0], [1, 1]], [0, 1, 1, 0]


@pytest.mark.parametrize("average", [False, True])
@pytest.mark.parametrize("name", ["iris", "diabetes", "glass"])
def test_the_perceptron_has_scikit_learns_weights(name, average):
    data = mlref.datasets.load(name)
    ours = Perceptron(epochs=10, shuffle=False, average=average).fit(data.X, data.y)
    lines = np.c_[ours.biases_, ours.coefficients_][-len(ours.mistakes_) :]
    labels = ours.labels_[-len(ours.mistakes_) :]
    for line, label, mistakes in zip(lines, labels, ours.mistakes_, strict=True):
        peer = SGDClassifier("perceptron", penalty=None, learning_rate="constant", eta0=1, tol=None)
        peer.set_params(max_iter=10, shuffle=False, average=average and mistakes[-1] > 0)
        peer.fit(scale(data.X.cells), data.y == label)
        assert_allclose(line, np.r_[peer.intercept_, peer.coef_[0]], atol=1e-8)


@settings(max_examples=20)
@given(st.integers(0, 10**6))
def test_the_perceptron_settles_within_novikoffs_bound(seed):
    random = np.random.default_rng(seed)
    X, w = random.normal(size=(200, 3)), random.normal(size=3)
    X = X[np.abs(X @ w) > 0.2 * np.linalg.norm(w)]
    model = Perceptron(epochs=1000).fit(X, X @ w > 0)
    inputs, parting = np.c_[np.ones(len(X)), scale(X)], np.r_[X.mean(axis=0) @ w, X.std(axis=0) * w]
    margin = np.abs(inputs @ parting).min() / np.linalg.norm(parting)
    assert model.score(X, X @ w > 0) == 1 and model.mistakes_[0][-1] == 0
    assert sum(model.mistakes_[0]) <= (inputs**2).sum(axis=1).max() / margin**2


@pytest.mark.parametrize("seed", range(3))
def test_only_the_hidden_layer_learns_xor(seed):
    assert MLP(random_state=seed).fit(*XOR).score(*XOR) == 1
    assert 0 not in Perceptron(epochs=100, random_state=seed).fit(*XOR).mistakes_[0]


@settings(max_examples=10)
@given(st.integers(0, 10**6))
def test_the_gradient_is_the_slope_of_the_loss(seed):
    random = np.random.default_rng(seed)
    network = Network(*(random.normal(size=shape) for shape in [(4, 2), 4, (3, 4), 3]))
    X, y = random.normal(size=(5, 2)), random.integers(3, size=5)

    def loss():
        W, b, V, a = network
        powers = np.exp(1 / (1 + np.exp(-(X @ W.T + b))) @ V.T + a)
        return -np.log(powers[range(5), y] / powers.sum(axis=1)).mean()

    for weights, slopes in zip(network, backpropagate(network, X, y).gradient, strict=True):
        for place in np.ndindex(weights.shape):
            weights[place] += 1e-6
            above = loss()
            weights[place] -= 2e-6
            below = loss()
            weights[place] += 1e-6
            assert slopes[place] == pytest.approx((above - below) / 2e-6, abs=1e-7)


@pytest.mark.filterwarnings("ignore:Stochastic Optimizer")
@pytest.mark.parametrize(("name", "batch"), [("iris", 1), ("iris", 30), ("glass", 107)])
def test_from_the_same_start_the_network_ends_with_scikit_learns_weights(name, batch):
    data = mlref.datasets.load(name)
    ours = MLP(hidden=5, epochs=8, batch=batch, shuffle=False).fit(data.X, data.y)
    W, b, V, a = random_network(data.X.shape[1], 5, len(ours.labels_), np.random.default_rng(0))
    starts = [(W.T.copy(), b), (V.T.copy(), a)]

    class Peer(MLPClassifier):
        def _init_coef(self, *_):
            return starts.pop(0)

    peer = Peer((5,), "logistic", solver="sgd", nesterovs_momentum=False, shuffle=False, max_iter=8)
    peer.set_params(alpha=ours.decay * batch, batch_size=batch, learning_rate_init=ours.rate)
    peer.fit(scale(data.X.cells), [ours.labels_.tolist().index(label) for label in data.y])
    theirs = peer.coefs_[0].T, peer.intercepts_[0], peer.coefs_[1].T, peer.intercepts_[1]
    for mine, expected in zip(ours.network_, theirs, strict=True):
        assert_allclose(mine, expected, atol=1e-9)


def test_the_worked_step_shows_arithmetic_that_adds_up():
    working = mlref.explain(MLP(hidden=2, batch=1, epochs=1, rate=1), *XOR)
    assert assert_adds_up(working["The first step"]) == 10


def test_the_seed_decides():
    data = mlref.datasets.load("iris")
    for kind in Perceptron, MLP:
        texts = [str(kind(epochs=2, random_state=s).fit(data.X, data.y)) for s in (1, 1, 2)]
        assert texts[0] == texts[1] != texts[2]


def test_a_rare_row_among_many_copies_counts_for_its_share():
    X, y = [["u"]] * 1000 + [["v"]] * 1000, ["a"] * 990 + ["b"] * 1010
    model = MLP().fit(X, y)
    assert model.predict_proba([["u"]])[0, 1] == pytest.approx(0.01, abs=0.01)
    assert "(mean_visits=5)" in str(model)
    assert "mean_visits" not in str(Perceptron(mean_visits=1000).fit(X, y))
