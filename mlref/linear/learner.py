"""What classifiers that weigh their inputs share: each class gets a score, and the highest wins."""

from abc import abstractmethod
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from mlref.backend import Array
from mlref.data import Examples
from mlref.estimator import Classifier
from mlref.linear import narration
from mlref.linear.encoding import Encoding
from mlref.working import Step, Working

_BLOCK = 2**18


class Rows(NamedTuple):
    """A training set as plain arrays.

    Attributes:
        inputs: Shape `(rows, inputs)`, with no gaps.
        classes: Each row's class, from 0 up. Every class has a row.
        weights: Each row's weight.
    """

    inputs: Array
    classes: Array
    weights: Array


def softmax(scores: Array) -> Array:
    r"""Probabilities from scores of shape `(classes, rows)`: $P(c) = e^{s_c} / \sum_k e^{s_k}$.

    Examples:
        >>> print(softmax([2, 0]).round(3))
        [0.881 0.119]
    """
    scores = np.asarray(scores)
    powers = np.exp(scores - scores.max(axis=0))  # scaled so that the largest is 1
    powers /= powers.sum(axis=0)
    return powers


@dataclass(eq=False, repr=False, kw_only=True)
class ScoringClassifier(Classifier):
    """A subclass sees only inputs, and only the classes that have rows. Others get probability 0.

    Attributes:
        encoding_: How columns become inputs.
        labels_: The classes that have rows, in the order of the scores.
    """

    @abstractmethod
    def _learn(self, rows: Rows, steps: list[Step] | None) -> None:
        """Learn from the rows. The working goes into `steps`."""

    @abstractmethod
    def _scores(self, inputs: Array) -> Array:
        """Each class's score for each row, of shape `(classes, rows)`."""

    @abstractmethod
    def _explain_scores(self, inputs: Array) -> list[Step]:
        """The working of `_scores`, for inputs that hold one row."""

    @abstractmethod
    def _model(self) -> Working:
        """What was learned."""

    def _fit(self, training: Examples, steps: list[Step] | None = None) -> None:
        training = training.labelled()
        has_rows = np.bincount(training.y) > 0
        self.present_: Array = np.flatnonzero(has_rows)
        self.labels_: Array = training.header.classes[self.present_]
        self.encoding_ = Encoding.of(training.X)
        if steps is not None:
            steps.append(narration.encoding(self.encoding_))
        classes = (has_rows.cumsum() - 1).take(training.y)
        self._learn(Rows(self.encoding_(training.X.cells), classes, training.weights), steps)

    def _fit_explained(self, training: Examples, depth: int) -> list[Step]:
        steps: list[Step] = []
        self._fit(training, steps)
        return [*steps, self._model(), *self.approximations()]

    def to_text(self) -> str:
        """The weights. Those of numeric columns apply to the standardised numbers."""
        self.fitted_header()
        return self._model().to_text()

    def approximations(self) -> list[str]:
        """What the fit left out or cut short."""
        return self.encoding_.notes

    def _inputs(self, cells: Array) -> Array:
        return self.encoding_(cells)

    def _probabilities(self, cells: Array) -> Array:
        probabilities = np.zeros((len(self.header_.classes), len(cells)))
        size = max(_BLOCK // (self.encoding_.width + len(self.present_)), 256)
        for start in range(0, len(cells), size):
            scores = self._scores(self._inputs(cells[start : start + size]))
            probabilities[self.present_, start : start + size] = softmax(scores)
        return probabilities.T

    def _explain_row(self, cells: Array) -> Working:
        inputs, probabilities = self._inputs(cells), self._probabilities(cells)[0]
        answer = self.header_.classes[self._decide(probabilities)]
        scores = self._scores(inputs)[:, 0]
        verdict = narration.verdict(self.labels_, scores, probabilities[self.present_], answer)
        return Working(f"{self.name} on one row", [*self._explain_scores(inputs), *verdict])


@dataclass(eq=False, repr=False, kw_only=True)
class LinearClassifier(ScoringClassifier):
    """A class's score is a weighted sum of the inputs, plus a bias.

    Attributes:
        coefficients_: Shape `(classes, inputs)`.
        biases_: One for each class.
    """

    def _keep(self, coefficients: Array, biases: Array) -> None:
        self.coefficients_, self.biases_ = coefficients, biases

    def _scores(self, inputs: Array) -> Array:
        return self.coefficients_ @ inputs.T + self.biases_[:, None]

    def _explain_scores(self, inputs: Array) -> list[Step]:
        layer = self.encoding_.names, self.labels_, self.coefficients_, self.biases_
        return narration.weighted_sums("score of", inputs[0], self._scores(inputs)[:, 0], *layer)

    def _model(self) -> Working:
        layer = self.encoding_.names, self.labels_, self.coefficients_, self.biases_
        rule = "A class's score is its bias plus its weights times the inputs. The highest wins."
        return Working("The weights", [rule, narration.layer(*layer)])
