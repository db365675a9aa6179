r"""The perceptron (Rosenblatt, 1958, "The perceptron: a probabilistic model for information storage
and organization in the brain").

One unit tells two classes apart, which have the targets $t = +1$ and $t = -1$. Each row $x$ starts
with a 1, whose weight is the bias.

1. Start with all weights at 0.
2. Go through the rows, which is an *epoch*. Where $t\, w^T x \le 0$, add $t\, x$ to $w$.
3. Stop after an epoch with no mistake.

It stops if a flat boundary can part the classes (Novikoff, 1962), and otherwise never settles.
There is no learning rate: from a start at 0, it would only scale the weights.

Our choices: a unit that has not settled after `epochs` takes the mean of its weights over all
visits (Freund and Schapire, 1999). With more than two classes, each has a unit against the rest.
The rows are shuffled once. It predicts, and treats ties and missing values, as `linear/learner.py`
says, so its probabilities are only the softmax of its scores, and are far too sure.
"""

from dataclasses import dataclass, replace
from math import ceil
from typing import Any

import numpy as np

from mlref.backend import Array
from mlref.data import Examples
from mlref.linear.learner import LinearClassifier
from mlref.neural import narration
from mlref.progress import report
from mlref.settings import generator, parameter
from mlref.working import Trace

MAX_EPOCHS = 1_000_000


def epoch(w: Array, inputs: Array, targets: Array) -> list[int]:
    """Go once through the rows, correct the weights `w` in place, and say which rows were wrong.

    Examples:
        >>> w, inputs = np.zeros(3), np.array([[1, 2, 1], [1, 3, 0], [1, -1, 2]])
        >>> print(epoch(w, inputs, targets=np.array([1, 1, -1])), w)
        [0, 2] [ 0.  3. -1.]
    """
    mistakes = []
    for row, (x, t) in enumerate(zip(inputs, targets, strict=True)):
        if t * w.dot(x) <= 0:
            w += t * x
            mistakes.append(row)
    return mistakes


@dataclass(eq=False, repr=False, kw_only=True)
class OnlineClassifier(LinearClassifier):
    """How the perceptron and the neural network visit the training rows.

    A heavy row does not take a longer step, which could undo all that was learned. It is visited
    more often.
    """

    shuffle: bool = parameter(True, "Whether to visit the rows in a random order.")
    mean_visits: int = parameter(
        5,
        "In an epoch a row is visited as often as its weight. But if the weights are not whole, "
        "or their mean is above this, they are first scaled to this mean.",
        at_least=1,
        at_most=1000,
    )
    random_state: Any = parameter(0, "The seed of the rows' order and a network's first weights.")

    def rows_to_visit(self, training: Examples, trace: Trace | None) -> tuple[Array, Array, Array]:
        """The rows' inputs and classes, and how many visits each is due in an epoch."""
        training = merged_and_sorted(training) if self.shuffle else training
        inputs, classes, weights = self.encode(training, trace)
        self.is_scaled_ = bool(weights.mean() > self.mean_visits or (weights % 1).any())
        due = weights / weights.mean() * self.mean_visits if self.is_scaled_ else weights
        return inputs, classes, due

    def approximations(self) -> list[str]:
        scaled = f"An epoch's visits to each row were scaled (mean_visits={self.mean_visits})."
        return super().approximations() + ([scaled] if self.is_scaled_ else [])


@dataclass(eq=False, repr=False, kw_only=True)
class Perceptron(OnlineClassifier):
    """The perceptron: a flat boundary that is moved at each mistake.

    Attributes:
        mistakes_: For each unit, how many mistakes it made in each epoch.

    Examples:
        >>> rows, both = [[0, 0], [0, 1], [1, 0], [1, 1]], [0, 0, 0, 1]
        >>> model = Perceptron(shuffle=False).fit(rows, both)
        >>> print(model.predict(rows), model.mistakes_)
        [0 0 0 1] [[1, 0]]
    """

    epochs: int | None = parameter(
        None,
        "The most passes through the rows. By default 10, or as many as make 10,000 visits.",
        at_least=1,
        at_most=MAX_EPOCHS,
    )
    average: bool = parameter(
        True, "Whether a unit that never settles takes its mean weights, instead of its last."
    )

    name = "The perceptron"

    def _fit(self, training: Examples, trace: Trace | None) -> None:
        random = generator(self.random_state)
        inputs, classes, due = self.rows_to_visit(training, trace)
        times = np.maximum(due.round(), 1).astype(int)
        visits = np.arange(len(due)).repeat(times)  # the rows of one epoch
        visits = random.permutation(visits) if self.shuffle else visits
        inputs = np.column_stack([np.ones(len(inputs)), inputs])[visits]

        n_classes = len(self.labels_)
        weights = np.zeros((n_classes, inputs.shape[1]))
        self.mistakes_: list[list[int]] = []
        first = 0 if n_classes > 2 else 1  # of two classes one needs no unit: its score stays 0
        for c in range(first, n_classes):
            report("Training the units", c / n_classes)
            targets = np.where(classes[visits] == c, 1.0, -1.0)
            weights[c] = self._train_unit(inputs, targets, narration.unit(trace, self, c))
        self.biases_, self.coefficients_ = weights[:, 0], weights[:, 1:]

    def _train_unit(self, inputs: Array, targets: Array, trace: Trace | None) -> Array:
        """The weights of one unit. Its mistakes are added to `mistakes_`."""
        n, width = inputs.shape
        w = np.zeros(width)
        total = np.zeros(width)  # the sum of w over all visits
        counts = []  # of the mistakes in each epoch
        corrections: list[tuple[int, int]] = []  # the first few, for the working
        for number in range(self.epochs or max(10, ceil(10_000 / n))):
            # The weights count for all n visits, and each correction for the visits that are left.
            total += n * w
            wrong = np.array(epoch(w, inputs, targets), dtype=int)
            total += (n - wrong) * targets[wrong] @ inputs[wrong]
            counts.append(len(wrong))
            if trace and len(corrections) < narration.MOST_CORRECTIONS:
                corrections += [(number, row) for row in wrong]
            if not len(wrong):
                break
        self.mistakes_.append(counts)
        if trace:
            narration.corrections(trace, self, corrections, targets[:, None] * inputs, counts)
        has_settled = counts[-1] == 0
        return total / (n * len(counts)) if self.average and not has_settled else w


def merged_and_sorted(training: Examples) -> Examples:
    """Each distinct row once, with the weight of all its copies, in a fixed order.

    A shuffle then depends on the seed alone, and not on the order of the file or on whether copies
    were given as weights.
    """
    keys = [row.tobytes() for row in np.column_stack([training.X.cells, training.y])]
    _, first, place = np.unique(keys, return_index=True, return_inverse=True)
    distinct = training.only(first)
    return distinct._replace(X=replace(distinct.X, weights=np.bincount(place, training.weights)))
