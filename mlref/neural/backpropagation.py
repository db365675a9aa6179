r"""The multilayer perceptron, trained by back-propagation (Rumelhart, Hinton and Williams, 1986,
"Learning representations by back-propagating errors").

Start with small random weights, since equal ones would keep the hidden units alike. Then repeat,
for a *batch* of a few rows at a time:

1. **Forwards**, from the inputs $x$ through the hidden units $h$ to the probabilities $p$. The loss
   of a row is $L = -\ln p_{\text{true class}}$.
2. **Backwards**, to each unit's *error* $\delta$: the slope of $L$ for the unit's weighted sum. A
   weight's slope is the error of the unit that it leads to, times the value that it carries.
3. **Gradient descent**: move every weight a little against its slope.

Our choices: the paper has sigmoid outputs and a squared error. Softmax gives probabilities, and
with this loss it keeps learning when it is sure and wrong. The first weights have Glorot and
Bengio's range (2010), and the biases start at 0. The rows are shuffled for each epoch. Ties and
missing values are treated as in `linear/learner.py`.
"""

from dataclasses import dataclass
from math import ceil
from typing import NamedTuple

import numpy as np

from mlref.backend import Array, ArrayLike
from mlref.data import Examples
from mlref.linear.narration import spaced
from mlref.logs import softmax
from mlref.neural import narration
from mlref.neural.perceptron import MAX_EPOCHS, OnlineClassifier
from mlref.progress import report
from mlref.settings import generator, parameter
from mlref.working import Step, Trace, Working


class Network(NamedTuple):
    """The weights, or anything with one number for each weight, such as the gradient."""

    W: Array  # (hidden, inputs)
    b: Array  # the hidden units' biases
    V: Array  # (classes, hidden)
    a: Array  # the classes' biases


class Pass(NamedTuple):
    """All that a batch gives on the way forwards and back. Each array is rows by units."""

    hidden: Array
    probabilities: Array
    output_errors: Array
    hidden_errors: Array
    gradient: Network


def random_network(inputs: int, hidden: int, classes: int, random: np.random.Generator) -> Network:
    """Weights drawn evenly from ±√(6 / (units before + units after))."""
    W = random.uniform(-1, 1, (hidden, inputs)) * np.sqrt(6 / (inputs + hidden))
    V = random.uniform(-1, 1, (classes, hidden)) * np.sqrt(6 / (hidden + classes))
    return Network(W, np.zeros(hidden), V, np.zeros(classes))


def sigmoid(sums: ArrayLike) -> Array:
    r"""$\sigma(s) = 1 / (1 + e^{-s})$, in a form that cannot overflow.

    Examples:
        >>> print(sigmoid([-1000, 0, 1]).round(3))
        [0.    0.5   0.731]
    """
    return 0.5 + 0.5 * np.tanh(0.5 * np.asarray(sums))


def forward(network: Network, inputs: Array) -> tuple[Array, Array]:
    """The hidden units' values and the classes' scores, for inputs of shape `(rows, inputs)`."""
    W, b, V, a = network
    # h = σ(W x + b)
    hidden = sigmoid(inputs @ W.T + b)
    # s = V h + a
    return hidden, hidden @ V.T + a


def backpropagate(network: Network, inputs: Array, classes: Array) -> Pass:
    """The gradient of the mean loss of some rows, and the values on the way to it.

    Examples:
        >>> network = Network(np.zeros((1, 1)), np.zeros(1), np.array([[1.0], [-1]]), np.zeros(2))
        >>> found = backpropagate(network, inputs=np.array([[2.0]]), classes=np.array([0]))
        >>> print(found.output_errors.round(3), found.gradient.W.round(3))
        [[-0.269  0.269]] [[-0.269]]
    """
    hidden, scores = forward(network, inputs)
    probabilities = softmax(scores, axis=1)

    # δ_c = p_c − t_c, where the targets t are the one-hot encoding of the true class
    targets = classes[:, None] == np.arange(len(network.a))
    output_errors = probabilities - targets

    # δ_j = h_j (1 − h_j) Σ_c δ_c V_cj
    hidden_errors = hidden * (1 - hidden) * (output_errors @ network.V)

    # ∂L/∂W_ji = δ_j x_i and ∂L/∂V_cj = δ_c h_j, each averaged over the n rows
    n = len(inputs)
    gradient = Network(
        W=hidden_errors.T @ inputs / n,
        b=hidden_errors.sum(axis=0) / n,
        V=output_errors.T @ hidden / n,
        a=output_errors.sum(axis=0) / n,
    )
    return Pass(hidden, probabilities, output_errors, hidden_errors, gradient)


@dataclass(eq=False, repr=False, kw_only=True)
class MLP(OnlineClassifier):
    """A neural network with one hidden layer, trained by back-propagation.

    Attributes:
        network_: The weights.

    Examples:
        >>> rows, either = [[0, 0], [0, 1], [1, 0], [1, 1]], [0, 1, 1, 0]
        >>> print(MLP().fit(rows, either).predict(rows))
        [0 1 1 0]
    """

    hidden: int = parameter(32, "How many hidden units there are.", at_least=1, at_most=2000)
    epochs: int | None = parameter(
        None,
        "How many passes to make through the rows. By default 20, or as many as make 1,000 steps.",
        at_least=1,
        at_most=MAX_EPOCHS,
    )
    batch: int = parameter(32, "How many rows each step learns from.", at_least=1)
    rate: float = parameter(0.1, "The learning rate of gradient descent.", above=0, at_most=10)
    momentum: float = parameter(
        0.9, "The share of each step that is carried into the next.", at_least=0, at_most=0.99
    )
    decay: float = parameter(
        0.0003, "How hard the weights are pulled towards 0.", at_least=0, at_most=0.1
    )

    name = "A multilayer perceptron"

    def _fit(self, training: Examples, trace: Trace | None) -> None:
        random = generator(self.random_state)
        inputs, classes, due = self.rows_to_visit(training, trace)
        network = random_network(inputs.shape[1], self.hidden, len(self.labels_), random)
        move = Network(*map(np.zeros_like, network))  # Δw, which starts at 0
        starts = range(0, round(due.sum()), self.batch)  # where each batch of an epoch begins
        epochs = self.epochs or max(20, ceil(1000 / len(starts)))
        shown = {0: network} if trace else {}  # the network after some epochs, for the working

        for epoch in range(epochs):
            report("Training the network", epoch / epochs)
            visits = drawn_visits(due, random)
            visits = random.permutation(visits) if self.shuffle else visits
            for start in starts:
                batch = visits[start : start + self.batch]
                found = backpropagate(network, inputs[batch], classes[batch])
                move = self.next_move(network, found.gradient, move)
                network = Network(*map(np.add, network, move))  # w ← w + Δw
                if trace and epoch == start == 0:
                    x, true = inputs[batch[0]], classes[batch[0]]
                    narration.first_step(trace, self, x, true, found, shown[0], network)
            if trace and epoch + 1 in spaced(epochs):
                shown[epoch + 1] = network
        self.network_ = network
        if trace:
            scores = (forward(each, inputs)[1] for each in shown.values())
            narration.learning_curve(trace, list(shown), scores, classes, due)

    def next_move(self, network: Network, gradient: Network, last: Network) -> Network:
        """One step of gradient descent, with momentum and weight decay. Biases do not decay."""
        # Δw = momentum × (the last Δw) − rate × (∂L/∂w + decay × w)
        return Network(
            W=self.momentum * last.W - self.rate * (gradient.W + self.decay * network.W),
            b=self.momentum * last.b - self.rate * gradient.b,
            V=self.momentum * last.V - self.rate * (gradient.V + self.decay * network.V),
            a=self.momentum * last.a - self.rate * gradient.a,
        )

    def class_scores(self, inputs: Array) -> Array:
        """The scores are linear in the hidden units' values, and not in the inputs."""
        return forward(self.network_, inputs)[1]

    def explain_scores(self, x: Array) -> list[Step]:
        return narration.forwards(self, self.network_, x, forward(self.network_, x)[0])

    def summary(self) -> Working:
        return narration.weights(self)


def drawn_visits(due: Array, random: np.random.Generator) -> Array:
    """The rows of one epoch. Visits that are not whole are rounded up or down at random.

    Examples:
        >>> print(drawn_visits(np.array([0.1, 3.9]), np.random.default_rng(0)))
        [1 1 1 1]
    """
    if not (due % 1).any() and due.all():
        return np.arange(len(due)).repeat(due.astype(int))
    # Lay the rows end to end, each as long as it is due, and pick at intervals of 1.
    return due.cumsum()[:-1].searchsorted(np.arange(round(due.sum())) + random.random())
