r"""A network with one hidden layer, and its gradient by back-propagation (Rumelhart, Hinton and
Williams, 1986, "Learning representations by back-propagating errors").

Forwards, from the inputs $x$ through the hidden units $h$ to the probabilities $p$:

$$h = \sigma(W x + b) \qquad p = \mathrm{softmax}(V h + a) \qquad L = -\ln p_{\text{true class}}$$

Backwards, a unit's *error* $\delta$ is the slope of $L$ with respect to the unit's weighted sum.
With $t$ as 1 for the true class and 0 for the others:

$$\delta_c = p_c - t_c \qquad \delta_j = h_j (1 - h_j) \sum_c V_{cj}\, \delta_c$$

The slope for any weight is the error of the unit it leads to, times the value that it carries.

Our choice: the paper has sigmoid outputs and a squared error. Softmax gives probabilities, and
with this loss it keeps learning when it is sure and wrong.
"""

from typing import NamedTuple

import numpy as np

from mlref.backend import Array
from mlref.linear.learner import softmax


class Network(NamedTuple):
    """The weights, or anything with one number for each weight, such as the gradient.

    Attributes:
        W: Shape `(hidden, inputs)`.
        b: The hidden units' biases.
        V: Shape `(classes, hidden)`.
        a: The classes' biases.
    """

    W: Array
    b: Array
    V: Array
    a: Array


class Pass(NamedTuple):
    """All that some rows give on the way forwards and back. The rows are on the last axis."""

    hidden: Array
    probabilities: Array
    output_errors: Array
    hidden_errors: Array
    gradient: Network


def sigmoid(sums: Array) -> Array:
    r"""$\sigma(s) = 1 / (1 + e^{-s})$, in a form that cannot overflow.

    Examples:
        >>> print(sigmoid([-1000, 0, 1]).round(3))
        [0.    0.5   0.731]
    """
    return 0.5 + 0.5 * np.tanh(0.5 * np.asarray(sums))


def forward(network: Network, inputs: Array) -> tuple[Array, Array]:
    """The hidden units' values and the classes' scores, for inputs of shape `(rows, inputs)`."""
    W, b, V, a = network
    hidden = sigmoid(W @ inputs.T + b[:, None])
    return hidden, V @ hidden + a[:, None]


def backpropagate(network: Network, inputs: Array, classes: Array) -> Pass:
    """The gradient of the mean loss of some rows, and the values on the way to it.

    Examples:
        >>> network = Network(np.zeros((1, 1)), np.zeros(1), np.array([[1.0], [-1]]), np.zeros(2))
        >>> found = backpropagate(network, inputs=np.array([[2.0]]), classes=np.array([0]))
        >>> print(found.output_errors.T.round(3), found.gradient.W.round(3))
        [[-0.269  0.269]] [[-0.269]]
    """
    hidden, scores = forward(network, inputs)
    probabilities = softmax(scores)
    output_errors = probabilities - (np.arange(len(scores))[:, None] == classes)
    hidden_errors = hidden * (1 - hidden) * (network.V.T @ output_errors)
    n = len(inputs)
    gradient = Network(
        W=hidden_errors @ inputs / n,
        b=hidden_errors.sum(axis=1) / n,
        V=output_errors @ hidden.T / n,
        a=output_errors.sum(axis=1) / n,
    )
    return Pass(hidden, probabilities, output_errors, hidden_errors, gradient)
