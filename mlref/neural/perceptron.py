r"""The perceptron (Rosenblatt, 1958, "The perceptron: a probabilistic model for information storage
and organization in the brain").

One unit tells two classes apart, which have the targets $t = +1$ and $t = -1$. Each row $x$ starts
with a 1, whose weight is the bias.

1. Start with all weights at 0.
2. Go through the rows. Where $t\, w^T x \le 0$ the unit is wrong, so add $t\, x$ to $w$.
3. Stop after an epoch with no mistake.

It stops if a flat boundary can part the classes (Novikoff, 1962), and otherwise never settles.
There is no learning rate: from a start at 0, it would only scale the weights.

Our choices: a unit that has not settled after `epochs` takes the mean of its weights over all
visits (Freund and Schapire, 1999). With more than two classes, each has a unit against the rest.
The rows are shuffled once. The probabilities are only the scores' softmax, and are far too sure.
"""

from dataclasses import dataclass
from math import ceil
from typing import NamedTuple

import numpy as np

from mlref.backend import Array
from mlref.linear.learner import LinearClassifier, Rows
from mlref.linear.narration import MOST_COLUMNS
from mlref.neural import narration
from mlref.neural.online import OnlineClassifier, epochs_to_run, visits
from mlref.progress import report
from mlref.settings import generator
from mlref.working import Step

_AHEAD = 48


def epoch(weights: Array, signed: Array) -> list[int]:
    """Go once through the rows, correct `weights` in place, and say which rows were wrong.

    Args:
        weights: $w$.
        signed: $t\\,x$ for each row.

    Examples:
        >>> weights = np.zeros(3)
        >>> epoch(weights, np.array([[1.0, 2, 1], [1, 3, 0], [-1, 1, -2]])), weights.tolist()
        ([0, 2], [0.0, 3.0, -1.0])
    """
    mistakes, row = [], 0
    while row < len(signed):
        # Nothing changes until the next mistake, so several rows can be tried at once.
        wrong = signed[row : row + _AHEAD].dot(weights) <= 0
        first = int(wrong.argmax())
        if wrong[first]:
            weights += signed[row + first]  # w ← w + t x
            mistakes.append(row + first)
            row += first + 1
        else:
            row += _AHEAD
    return mistakes


class Unit(NamedTuple):
    """A trained unit: its last weights, their mean over all visits, and each epoch's mistakes."""

    last: Array
    mean: Array
    mistakes: list[int]


def train(signed: Array, epochs: int, log: narration.Corrections | None = None) -> Unit:
    """Run epochs until one has no mistake, or until there have been `epochs`."""
    weights, total = np.zeros((2, signed.shape[1]))
    counts: list[int] = []
    while len(counts) < epochs and 0 not in counts[-1:]:
        total += weights * len(signed)
        wrong = np.array(epoch(weights, signed), dtype=int)
        total += (len(signed) - wrong) @ signed[wrong]  # a correction lasts for the visits left
        counts.append(len(wrong))
        if log is not None:
            log.note(len(counts), wrong)
    return Unit(weights, total / (len(counts) * len(signed)), counts)


@dataclass(eq=False, repr=False, kw_only=True)
class Perceptron(OnlineClassifier, LinearClassifier):
    """The perceptron: a flat boundary that is moved at each mistake.

    Attributes:
        epochs: The most passes through the rows. By default 10, or as many as make 10,000 visits.
        average: Whether a unit that never settles takes its mean weights, instead of its last.
        mistakes_: For each unit, how many mistakes it made in each epoch.

    Examples:
        >>> rows, both = [[0, 0], [0, 1], [1, 0], [1, 1]], [0, 0, 0, 1]
        >>> model = Perceptron(shuffle=False).fit(rows, both)
        >>> print(model.predict(rows), model.mistakes_)
        [0 0 0 1] [[1, 0]]
    """

    epochs: int | None = None
    average: bool = True

    name = "The perceptron"

    def _learn(self, rows: Rows, steps: list[Step] | None) -> None:
        order = self._order(visits(self._due(rows.weights)), generator(self.random_state))
        epochs = epochs_to_run(self.epochs, max(10, ceil(10_000 / len(order))))
        inputs, classes = np.ones((len(order), 1 + rows.inputs.shape[1])), rows.classes[order]
        inputs[:, 1:] = rows.inputs[order]
        weights = np.zeros((len(self.labels_), inputs.shape[1]))
        self.mistakes_: list[list[int]] = []
        # Of two classes the first needs no unit: its score stays 0.
        for c in range(0 if len(weights) > 2 else 1, len(weights)):
            report("Training the units", c / len(weights))
            signed = inputs * np.where(classes == c, 1.0, -1.0)[:, None]
            log = narration.Corrections(signed) if steps is not None and c < MOST_COLUMNS else None
            unit = train(signed, epochs, log)
            use_mean = self.average and unit.mistakes[-1] > 0
            weights[c] = unit.mean if use_mean else unit.last
            self.mistakes_.append(unit.mistakes)
            if steps is not None and log is not None:
                names = self.encoding_.names
                steps.append(log.working(self.labels_[c], names, unit.mistakes, use_mean))
        self._keep(weights[:, 1:], weights[:, 0])
