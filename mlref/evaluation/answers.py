"""A model's answers beside the true classes, and every measure that follows from the two."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from typing import Any, Self

import numpy as np

from mlref.backend import Array
from mlref.data.costs import cost_matrix
from mlref.errors import InputError, no_such
from mlref.evaluation import metrics
from mlref.evaluation.probabilities import Roc, auc, log_loss, roc_curve
from mlref.kernels.counting import count
from mlref.working import Figures, Formula, Step, Working, abridged, amount, decimal, percent


@dataclass(frozen=True, eq=False, repr=False)
class Answers:
    """What a model said about some rows whose classes are known.

    Attributes:
        classes: The classes, sorted like `classes_`. Every array and matrix here is in this order.
        truth: The place of each row's class among them.
        guess: The place of the class that was predicted.
        probabilities: Shape `(rows, classes)`; `None` if the model gives none.
        weights: What each row counts for.
        repeats: How many rounds of testing are pooled here.
    """

    classes: Array
    truth: Array
    guess: Array
    probabilities: Array
    weights: Array
    repeats: int = 1

    @property
    def y(self) -> Array:
        """The true class of each row."""
        return self.classes.take(self.truth)

    @property
    def predicted(self) -> Array:
        """The class predicted for each row."""
        return self.classes.take(self.guess)

    @cached_property
    def confusion(self) -> Array:
        """True classes by predicted classes. It is the mean over the repeats."""
        shape = (len(self.classes), len(self.classes))
        return count([self.truth, self.guess], shape, self.weights) / self.repeats

    @property
    def accuracy(self) -> float:
        """The share of rows predicted rightly."""
        return min(metrics.accuracy(self.confusion), 1.0)

    def interval(self, confidence: float = 0.95) -> tuple[float, float]:
        r"""Wilson's interval for the accuracy.

        Testing a row again, or giving it more weight, adds no evidence. So $n$ is the effective
        number of rows in one repeat, $(\sum w)^2 / \sum w^2$ (Kish, 1965).
        """
        return metrics.wilson_interval(self.accuracy, self._effective_rows, confidence)

    @property
    def _effective_rows(self) -> float:
        return float(self.weights.sum() ** 2 / np.square(self.weights).sum()) / self.repeats

    @property
    def precision(self) -> Array:
        """The precision of each class."""
        return metrics.precision(self.confusion)

    @property
    def recall(self) -> Array:
        """The recall of each class."""
        return metrics.recall(self.confusion)

    @property
    def f_measure(self) -> Array:
        """The $F_1$ of each class."""
        return metrics.f_measure(self.confusion)

    @property
    def macro_f(self) -> float:
        """The mean $F_1$ of the classes that occur or are predicted."""
        return float(self.f_measure[np.union1d(self.truth, self.guess)].mean())

    @property
    def kappa(self) -> float:
        """Cohen's kappa."""
        return metrics.kappa(self.confusion)

    def roc(self, positive: Any) -> Roc:
        """The ROC curve of one class against the rest."""
        return roc_curve(*self._against_the_rest(self._place(positive)))

    @property
    def auc(self) -> float:
        """Each class's AUC against the rest, averaged by class size as in Weka."""
        sizes = self.confusion.sum(axis=1)
        if len(present := np.flatnonzero(sizes)) < 2:
            raise InputError("AUC needs test rows of two classes. Use fewer folds, or accuracy.")
        areas = [auc(*self._against_the_rest(c)) for c in present.tolist()]
        return float(np.average(areas, weights=sizes[present]))

    @property
    def log_loss(self) -> float:
        """The mean surprise at the true class, in natural logarithms."""
        return log_loss(self.truth, self._given_probabilities(), self.weights)

    def cost(self, costs: Any) -> float:
        """The mean cost of a row.

        Args:
            costs: `{(true, predicted): cost}`, where a mistake that is not listed costs 1; or a
                matrix laid out like `confusion`.
        """
        return metrics.expected_cost(self.confusion, cost_matrix(costs, self.classes.tolist()))

    def in_order(self, first: Sequence[Any]) -> Self:
        """The same answers with these classes first, in this order."""
        order = np.array(list(dict.fromkeys([*map(self._place, first), *range(len(self.classes))])))
        place = np.argsort(order)
        columns = None if self.probabilities is None else self.probabilities[:, order]
        classes, truth, guess = self.classes[order], place[self.truth], place[self.guess]
        return replace(self, classes=classes, truth=truth, guess=guess, probabilities=columns)

    def _place(self, label: Any) -> int:
        if label not in (classes := self.classes.tolist()):
            raise no_such("class", label, map(str, classes))
        return classes.index(label)

    def _against_the_rest(self, c: int) -> tuple[Array, Array, Array]:
        return self.truth == c, self._given_probabilities()[:, c], self.weights

    def _given_probabilities(self) -> Array:
        if self.probabilities is None:
            raise InputError("This measure needs probabilities: use a model with predict_proba.")
        return self.probabilities

    @property
    def working(self) -> Working:
        """The confusion matrix, and the measures worked out from it."""
        return Working("Accuracy", self._steps())

    def _steps(self) -> list[Step]:
        matrix, names = self.confusion, [str(label) for label in self.classes]
        n, chance = amount(matrix.sum()), metrics.chance_agreement(matrix)
        counts = [[name, *map(amount, row)] for name, row in zip(names, matrix, strict=True)]
        margins = zip(matrix.sum(axis=1), matrix.sum(axis=0), strict=True)
        products = abridged([f"{amount(a)} × {amount(b)}" for a, b in margins], " + ")
        by_class = zip(names, self.precision, self.recall, self.f_measure, strict=True)
        f, e, (low, high) = decimal(self.accuracy), decimal(chance), self.interval()
        return [
            Figures(["true \\ predicted", *names], counts),
            Formula("accuracy", [f"{amount(matrix.trace())}/{n}"], self.accuracy),
            f"With n = {amount(self._effective_rows)}, Wilson's 95% interval is "
            f"{decimal(low)} to {decimal(high)}.",
            Formula("agreement by chance", [f"({products}) / {n}²"], chance),
            Formula("kappa", [f"({f} − {e}) / (1 − {e})"], self.kappa),
            Figures(
                ["class", "precision", "recall", "F"],
                [[name, *map(decimal, values)] for name, *values in by_class],
            ),
        ]

    def __repr__(self) -> str:
        low, high = self.interval()
        return (
            f"<Accuracy {percent(self.accuracy)}, 95% interval {percent(low)} to {percent(high)}>"
        )
