r"""Naive Bayes (Duda and Hart, 1973, "Pattern Classification and Scene Analysis").

Assume that within a class the attributes are independent. The probability of a row is then a
product with one factor for each attribute, and each factor is learned from its column alone:

$$P(c \mid x) \propto P(c) \prod_j P(x_j \mid c)$$

A gap is skipped, in counting and in the product, and so is a value never declared or seen. On
nominal columns the defaults give the probabilities of Weka's NaiveBayes.
"""

from collections.abc import Callable
from dataclasses import dataclass, replace
from typing import Any, Self

import numpy as np

from mlref.backend import Array, to_device
from mlref.bayes import kernel, nominal
from mlref.bayes.learner import BayesLearner, class_counts
from mlref.bayes.narration import naive as narration
from mlref.bayes.normal import Moments, Normals, moments
from mlref.data import Examples, Header, examples
from mlref.data.batches import next_batch
from mlref.logs import log
from mlref.working import Step, Working


@dataclass(eq=False, repr=False, kw_only=True)
class NaiveBayes(BayesLearner):
    """The prior, times one factor for each attribute.

    Attributes:
        numbers: How a numeric column gives its factor: by a `"normal"` density, by a `"kernel"`
            density, or from intervals (`"mdl"`, `"equal-width"`, `"equal-frequency"`).
        unbiased: Whether a variance divides by $n - 1$, as in the textbook, or by $n$.

    Examples:
        >>> weather = mlref.datasets.load("weather")
        >>> model = NaiveBayes(estimate="frequency").fit(weather.X, weather.y)
        >>> model.predict_proba([["sunny", "cool", "high", "true"]]).round(3)  # no, yes
        array([[0.795, 0.205]])
    """

    numbers: str = "normal"
    unbiased: bool = True

    name = "Naive Bayes"
    densities = ("normal", "kernel")
    least_block = 0

    def _learn(self, training: Examples, steps: list[Step] | None) -> None:
        self.counts_: dict[int, Array] = {}
        self.kernels_: dict[int, list[kernel.Kernels]] = {}
        self.moments_ = Moments(*np.zeros((3, 0, 0)))
        self._count(training)
        if steps is not None:
            steps += narration.fitting(self, training.header)

    def _count(self, training: Examples) -> None:
        """Add some examples to all that the model remembers: counts, moments and kernels."""
        words, numbers = split_columns(training.header)
        tables = nominal.value_counts(training, words) if words else []
        new = moments(training, numbers)
        if self.numbers == "kernel":
            earlier = self.kernels_
            self.kernels_ = {j: kernel.kernels(training, j, earlier.get(j, ())) for j in numbers}
        self.counts_ = {
            j: table + padded(self.counts_[j], table) if j in self.counts_ else table
            for j, table in zip(words, tables, strict=True)
        }
        both = (np.stack([padded(a, b), b]) for a, b in zip(self.moments_, new, strict=True))
        self.moments_ = Moments(*both).pooled()

    def _log_joint(self) -> Callable[[Array], Array]:
        log_prior, factors = to_device(log(self.prior_)[:, None]), self.log_factors()
        return lambda cells: log_prior + sum(factor(cells) for factor in factors)

    def log_factors(self) -> list[Callable[[Array], Array]]:
        r"""Functions from rows to $\ln P(x_j \mid c)$. One function may add up many columns."""
        words, numbers = split_columns(self.discretised_header())
        factors = []
        if words:  # all nominal columns at once: look each value up in its table
            tables = [self.estimated(self.counts_[j]) for j in words]
            factors.append(nominal.log_likelihood(words, tables))
        if numbers and self.numbers == "normal":  # all numeric columns at once
            factors.append(self.normals_.log_likelihood(numbers))
        elif self.kernels_:  # or by kernels, one column at a time
            for j, spread in zip(numbers, self.normals_.spread, strict=True):
                if spread > 0:  # a column that never varies is left out
                    factors.append(kernel.log_likelihood(j, self.kernels_[j], spread))
        return factors

    @property
    def normals_(self) -> Normals:
        """The mean and the deviation of each numeric column in each class."""
        return Normals.of(self.moments_, self.unbiased)

    def partial_fit(self, X: Any, y: Any, classes: Any = None, sample_weight: Any = None) -> Self:
        """Learn from one more batch of rows. The model is the same as if all had come at once.

        The first batch alone decides which columns are numeric, and any cuts. Later ones may
        bring new values and new classes.

        Args:
            X: The attributes, as for `fit`.
            y: The class of each row.
            classes: Classes to expect, even if the first batch has none of them.
            sample_weight: How many cases each row stands for.
        """
        if is_first := not hasattr(self, "header_"):
            header = examples(X, y, sample_weight).header
            if classes is not None:
                expected = examples(np.zeros((len(classes), 1)), classes).header.classes
                header = replace(header, classes=expected)
        else:
            header = self.header_
        batch = next_batch(header, X, y, sample_weight, classes, type(self).__name__)
        if batch is None:
            return self
        if is_first:
            self._fit(batch)
        else:
            intervals = replace(self.intervals_, before=batch.header.attributes)
            training = self._prepared(batch, intervals)
            self._count(training)
            counts = class_counts(training)
            self.class_counts_ = counts + padded(self.class_counts_, counts)
            self.intervals_ = intervals
        self.header_ = batch.header
        return self

    def _describe(self, header: Header) -> list[Step]:
        return narration.model(self, header)

    def _explain_row(self, cells: Array) -> Working:
        return narration.prediction(self, cells)


def split_columns(header: Header) -> tuple[list[int], list[int]]:
    """The places of the nominal columns, and of the numeric ones."""
    is_numeric = np.array([attribute.labels is None for attribute in header.attributes])
    return np.flatnonzero(~is_numeric).tolist(), np.flatnonzero(is_numeric).tolist()


def padded(earlier: Array, like: Array) -> Array:
    """Earlier counts, with zeros for the classes and values that have turned up since."""
    return np.pad(earlier, [(0, n - m) for m, n in zip(earlier.shape, like.shape, strict=True)])
