"""A model solution to exercise 44: the perceptron, and one step of back-propagation."""

import numpy as np

from mlref.linear import softmax
from mlref.neural import sigmoid


def perceptron_epoch(weights, rows, targets):
    for row, target in zip(rows, targets, strict=True):
        signed = target * np.array([1, *row])
        if signed @ weights <= 0:
            weights = weights + signed
    return weights


def step(W, V, x, true, rate):
    W, V = np.array(W), np.array(V)
    h = sigmoid(W @ x)
    output_errors = softmax(V @ h)
    output_errors[true] -= 1
    new_V = V - rate * np.outer(output_errors, h)
    hidden_errors = h * (1 - h) * (V.T @ output_errors)
    return W - rate * np.outer(hidden_errors, x), new_V


MISTAKES = {
    "zero_is_right": ("<= 0", "< 0"),
    "every_row_added": ("signed @ weights <= 0", "True"),
    "uphill": ("V - rate", "V + rate"),
    "no_sigmoid_slope": ("h * (1 - h) * ", ""),
    "new_weights_used": ("V.T @", "new_V.T @"),
}
