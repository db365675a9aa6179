"""Exercise 44: the perceptron, and one step of back-propagation.

The network has one hidden layer, and no biases. W has a line for each hidden unit, and V a line
for each class. With t as 1 for the true class and 0 for the others:

    forwards     h = sigmoid(W x)                p = softmax(V h)
    backwards    output errors = p - t           hidden errors = h (1 - h) (Vᵀ output errors)

Vᵀ is V with its lines and columns swapped, which numpy writes as V.T.
A weight's slope is the error of the unit it leads to, times the value that it carries.
If you are stuck, run: mlref course hint 44
"""

import numpy as np

from mlref.linear import softmax
from mlref.neural import sigmoid


def perceptron_epoch(weights, rows, targets):
    """The weights after one pass through the rows, in order. Each target is +1 or -1.

    weights[0] is the bias. Where target × (bias + weights · row) is not above 0, add the target
    to the bias, and target × row to the other weights.

    perceptron_epoch([0, 0, 0], [[2, 1], [3, 0], [-1, 2]], [1, 1, -1]) is [0, 3, -1].
    """
    raise NotImplementedError


def step(W, V, x, true, rate):
    """The pair (W, V) after each weight has moved by -rate × its slope. `true` is a class number.

    step([[0]], [[1], [-1]], [2], 0, 1) is ([[0.269]], [[1.134], [-1.134]]).
    """
    raise NotImplementedError
