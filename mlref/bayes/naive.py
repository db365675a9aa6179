r"""Naive Bayes (Duda and Hart, 1973, "Pattern Classification and Scene Analysis").

Assume that within a class the attributes are independent. The probability of a row is then a
product with one factor for each attribute, and each factor is learned from its column alone:

$$P(c \mid x) \propto P(c) \prod_j P(x_j \mid c)$$

1. **Count** the rows of each class, and among them each value of each nominal attribute. Of a
   numeric attribute, take each class's mean and its squared distances from the mean.
2. **Estimate** the prior and the factors: smooth the counts, and fit a normal density to numbers.
3. **Multiply** a new row's factors and the prior, for each class, by adding their logarithms.
4. **Normalise** the products by Bayes' rule. That, and `smooth`, are in `learner.py`.

Our choices: a missing value is skipped, in counting and in the product, and so is a value never
declared or seen. For ties, see `learner.py`. On nominal columns the defaults give the
probabilities of Weka's NaiveBayes. The choices for numbers are in `fit_normals`.
"""

import math
from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import Any, NamedTuple, Self

import numpy as np

from mlref.backend import Array
from mlref.bayes import narration
from mlref.bayes.kernel_density import class_kernels, kernel_log_factors
from mlref.bayes.learner import CONSTANT, STAND_IN, BayesLearner, check_cells, discretised
from mlref.data import Examples, examples
from mlref.data.batches import next_batch
from mlref.errors import InputError
from mlref.estimates import TINY
from mlref.kernels.factors import ByClass, sum_of_curves, sum_of_entries
from mlref.logs import log
from mlref.preprocessing import DISCRETISERS
from mlref.settings import parameter
from mlref.working import Trace, Working


@dataclass(eq=False, repr=False, kw_only=True)
class NaiveBayes(BayesLearner):
    r"""The prior, times one factor for each attribute.

    Attributes:
        counts_: For each nominal column, by its place, the counts of shape `(classes, values)`.
        tables_: Those counts smoothed: $P(x_j \mid c)$.
        normals_: The `mean` and `deviation` of each class in each numeric column.

    Examples:
        >>> weather = mlref.datasets.load("weather")
        >>> model = NaiveBayes(estimate="frequency").fit(weather.X, weather.y)
        >>> model.predict_proba([["sunny", "cool", "high", "true"]]).round(3)  # no, yes
        array([[0.795, 0.205]])
    """

    numbers: str = parameter(
        "normal",
        "How a numeric column gives its factor: by a normal or kernel density, or from intervals.",
        choices=("normal", "kernel", *DISCRETISERS),
    )
    unbiased: bool = parameter(True, "Whether a variance divides by n − 1, rather than by n.")

    name = "Naive Bayes"

    def _fit(self, training: Examples, trace: Trace | None) -> None:
        training = self.fit_intervals(training, trace)  # by default, numbers stay as they are
        self.class_counts_ = training.class_weights
        self.counts_ = value_counts(training)
        self.moments_ = class_moments(training)
        self.kernels_ = class_kernels(training, {}) if self.numbers == "kernel" else {}
        self.estimate_probabilities()
        if trace:
            narration.naive_fit(trace, self)

    def estimate_probabilities(self) -> None:
        """Turn what was counted into the prior and the factors."""
        # P(c)
        self.prior_ = self.smooth(self.class_counts_)
        # P(x_j | c), for each nominal column j that has any values
        self.tables_ = {j: self.smooth(counts) for j, counts in self.counts_.items() if counts.size}
        # μ and σ, for each class and numeric column
        self.normals_ = fit_normals(self.moments_, self.unbiased)

    def log_joint(self, cells: Array) -> Array:
        r"""$\ln P(c, x)$, shape `(rows, classes)`."""
        # ln P(c, x) = ln P(c) + Σ_j ln P(x_j | c)
        return log(self.prior_) + self.log_likelihood(cells)

    @np.errstate(all="ignore")  # a wild number overflows, and is simply impossible
    def log_likelihood(self, cells: Array) -> Array:
        r"""$\sum_j \ln P(x_j \mid c)$ over the values that each row has, for each class."""
        # Look each nominal value up in its table.
        log_tables = {j: log(table) for j, table in self.tables_.items()}
        total = sum_of_entries(cells, log_tables, len(self.prior_))
        # Put each number into its class's density.
        numeric = [j for j in range(cells.shape[1]) if j not in self.counts_]
        if self.kernels_:
            for j, spread in zip(numeric, self.normals_.spread, strict=True):
                total += kernel_log_factors(cells[:, j], self.kernels_[j], spread, log_density)
        elif numeric:
            total += normal_log_factors(cells, numeric, self.normals_)
        return total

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
        is_first = not hasattr(self, "header_")
        header = examples(X, y, sample_weight).header if is_first else self.header_
        if is_first and classes is not None:  # the classes keep the order that `fit` would give
            expected = examples(np.zeros((len(classes), 1)), classes).header.classes
            header = replace(header, classes=expected)
        batch = next_batch(header, X, y, sample_weight, classes, type(self).__name__)
        if batch is None:
            return self
        return self.fit_examples(batch) if is_first else self._add(batch)

    def _add(self, batch: Examples) -> Self:
        """Count a later batch, add the earlier counts, and estimate again."""
        intervals = replace(self.intervals_, before=batch.header.attributes)
        training = discretised(batch, intervals)
        class_counts = training.class_weights
        counts = value_counts(training)
        moments = class_moments(training)
        kernels = class_kernels(training, self.kernels_) if self.kernels_ else {}

        # The model changes only from here on, so a batch that is refused leaves it as it was.
        self.header_ = batch.header
        self.intervals_ = intervals
        self.class_counts_ = class_counts + padded(self.class_counts_, class_counts)
        self.counts_ = {j: new + padded(self.counts_[j], new) for j, new in counts.items()}
        self.moments_ = self.moments_.plus(moments)
        self.kernels_ = kernels
        self.estimate_probabilities()
        return self

    def summary(self) -> Working:
        """The prior and the factors, with a column for each class."""
        return narration.naive_model(self)

    def _explain_row(self, cells: Array) -> Working:
        return narration.naive_prediction(self, cells)


def value_counts(training: Examples) -> dict[int, Array]:
    """For each nominal column, how many rows of each class have each value.

    Examples:
        >>> weather = mlref.datasets.load("weather")
        >>> value_counts(examples(weather.X, weather.y))[0]  # yes, no by sunny, overcast, rainy
        array([[2., 4., 3.],
               [3., 0., 2.]])
    """
    X, n_classes = training.X, len(training.header.classes)
    sizes = {j: len(a.labels) for j, a in enumerate(X.attributes) if a.labels is not None}
    check_cells(n_classes * sum(size + 1 for size in sizes.values()), X.attributes)
    return ByClass(X.cells, training.y, n_classes, X.weights).value_counts(sizes)


def padded(earlier: Array, like: Array) -> Array:
    """Earlier counts, with zeros for the classes and values that have turned up since."""
    if earlier.shape == like.shape:
        return earlier
    return np.pad(earlier, [(0, n - m) for m, n in zip(earlier.shape, like.shape, strict=True)])


# Numbers, by a normal density for each class


def log_density(x: Array, mean: Array, deviation: Array | float) -> Array:
    r"""The logarithm of the normal density.

    Examples:
        >>> print(f"{np.exp(log_density(66, mean=73, deviation=6.164)):.4f}")  # temperature, yes
        0.0340
    """
    # f(x) = exp(−z² / 2) / (σ √(2π)), where z = (x − μ) / σ
    z = (x - mean) / deviation
    return -0.5 * z * z - log(deviation * math.sqrt(2 * math.pi))


class Moments(NamedTuple):
    """All that a normal density needs to know of the rows. Each has shape `(classes, columns)`."""

    weight: Array  # n, the number of rows that have a value
    mean: Array  # μ
    squares: Array  # Σ (x − μ)²

    def deviation(self, unbiased: bool) -> Array:
        """The standard deviation. With a weight under 2, $n - 1$ is replaced by $n / 2$."""
        divisor = np.maximum(self.weight - 1, self.weight / 2) if unbiased else self.weight
        # σ = √(Σ (x − μ)² / (n − 1))
        return np.sqrt(self.squares / (divisor + TINY))

    def pooled(self) -> "Moments":
        """The moments of all the groups on the first axis together (Chan et al., 1979)."""
        # Means are measured from the largest group's, so that equal means give exactly no variance.
        origin = np.take_along_axis(self.mean, self.weight.argmax(axis=0)[None], axis=0)[0]
        offset = np.where(self.weight > 0, self.mean - origin, 0)
        weight = self.weight.sum(axis=0)
        # μ = Σ_g n_g μ_g / n
        shift = (self.weight * offset).sum(axis=0) / (weight + TINY)
        # Σ (x − μ)² = Σ_g (squares_g + n_g (μ_g − μ)²)
        squares = (self.squares + self.weight * (offset - shift) ** 2).sum(axis=0)
        return Moments(weight, origin + shift, squares)

    def plus(self, later: "Moments") -> "Moments":
        """The moments of these rows and some later ones, pooled as two groups."""
        groups = [np.array([padded(old, new), new]) for old, new in zip(self, later, strict=True)]
        return Moments(*groups).pooled()


@np.errstate(over="ignore", invalid="ignore")
def class_moments(training: Examples) -> Moments:
    """The moments of each class in each numeric column."""
    X, n_classes = training.X, len(training.header.classes)
    numeric = [j for j, attribute in enumerate(X.attributes) if attribute.labels is None]
    moments = Moments(*ByClass(X.cells, training.y, n_classes, X.weights).moments(numeric))
    if not (is_sound := moments.pooled().squares < 1e290).all():
        name = X.names[numeric[is_sound.argmin()]]
        raise InputError(f"Column {name!r} has numbers too large to square. Use a larger unit.")
    return moments


class Normals(NamedTuple):
    """A normal density for each class and numeric column."""

    mean: Array  # shape (classes, columns)
    deviation: Array
    centre: Array  # the mean of each whole column
    spread: Array  # its deviation, which is 0 if it never varies


def fit_normals(moments: Moments, unbiased: bool) -> Normals:
    """The densities that fit some moments.

    A class in which a column does not vary would get a spike that overrules every other column.
    So it gets a tenth of the whole column's deviation, whatever the column's unit. A class in
    which the column is always missing borrows the whole column's density.
    """
    whole = moments.pooled()
    spread = whole.deviation(unbiased)
    spread[spread <= 1e-140] = 0  # any less could not be divided by, once squared
    deviation = moments.deviation(unbiased)
    deviation = np.where(deviation > CONSTANT * spread, deviation, STAND_IN * spread)
    is_seen = moments.weight > 0
    mean = np.where(is_seen, moments.mean, whole.mean)
    return Normals(mean, np.where(is_seen, deviation, spread), whole.mean, spread)


def normal_log_factors(cells: Array, numeric: Sequence[int], normals: Normals) -> Array:
    """The sum of `log_density` over the numeric columns. One that never varies is left out."""
    varies = normals.spread > 0
    columns = np.compress(varies, numeric).tolist()
    mean, deviation = normals.mean[:, varies], normals.deviation[:, varies]
    return sum_of_curves(log_density, cells, columns, mean, deviation, normals.centre[varies])
