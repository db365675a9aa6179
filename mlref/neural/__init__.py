"""The perceptron, and the neural network with one hidden layer."""

from mlref.estimator import Classifier
from mlref.neural.backpropagation import MLP, Network, backpropagate, forward, sigmoid
from mlref.neural.perceptron import Perceptron, epoch

LEARNERS: dict[str, type[Classifier]] = {"perceptron": Perceptron, "mlp": MLP}

__all__ = [
    "LEARNERS",
    "MLP",
    "Network",
    "Perceptron",
    "backpropagate",
    "epoch",
    "forward",
    "sigmoid",
]
