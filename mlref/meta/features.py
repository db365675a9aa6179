"""Meta-features: a few numbers that describe a whole data set (Brazdil, Soares and da Costa, 2003,
"Ranking learning algorithms", Machine Learning 50).

Each of the paper's seven stands for something that learners differ over: scale, nominal columns,
gaps, outliers, many or unbalanced classes, informative values, and classes that a plane can part.

Our choices: rows count by their weights, and only if they have a class. A measure of numeric or of
nominal columns is 0 where there are none. Infinite numbers are outliers, and otherwise left out as
gaps are. For the canonical correlation, a gap takes its column's mean.
"""

from typing import Any, NamedTuple

import numpy as np

from mlref.backend import Array
from mlref.criteria import TINY, entropy
from mlref.data import examples
from mlref.kernels.counting import renumber
from mlref.linear.lda import RIDGE, Clouds

TRIMMED = 0.025
"""The share of the weight that is cut from each end of a column, in the test for outliers."""


class MetaFeatures(NamedTuple):
    """A data set in seven numbers.

    Attributes:
        rows: How many rows.
        nominal: The share of the columns that are nominal.
        gaps: The share of the cells that are gaps.
        outliers: The share of the numeric columns that have outliers.
        class_entropy: The entropy of the class, in bits.
        mutual_information: The mean information that a nominal column gives about the class.
        canonical_correlation: How well the best sum of numeric columns follows the class.
    """

    rows: float
    nominal: float
    gaps: float
    outliers: float
    class_entropy: float
    mutual_information: float
    canonical_correlation: float


def meta_features(X: Any, y: Any, sample_weight: Any = None) -> MetaFeatures:
    """Describe a data set, which is given as it would be to `fit`.

    Examples:
        >>> weather = mlref.datasets.load("weather")
        >>> found = meta_features(weather.X, weather.y)
        >>> print(f"{found.class_entropy:.3f} {found.mutual_information:.3f}")
        0.940 0.119
    """
    data = examples(X, y, sample_weight).labelled()
    cells, classes, weights = data.X.cells, data.y, data.weights
    is_nominal = np.array([attribute.labels is not None for attribute in data.X.attributes])
    nominal, numeric = cells.T[is_nominal], cells.T[~is_nominal]
    return MetaFeatures(
        rows=float(weights.sum()),
        nominal=float(is_nominal.mean()),
        gaps=float(np.average(np.isnan(cells).mean(axis=1), weights=weights)),
        outliers=_mean([has_outliers(column, weights) for column in numeric]),
        class_entropy=float(entropy(data.class_weights)),
        mutual_information=_mean([mutual_information(c, classes, weights) for c in nominal]),
        canonical_correlation=canonical_correlation(numeric.T, classes, weights),
    )


def has_outliers(column: Array, weights: Array) -> bool:
    """Whether trimming the most extreme 5% of a column leaves less than 0.7 of its variance.

    Examples:
        >>> has_outliers(np.arange(40.0), np.ones(40)), has_outliers(np.r_[:39, 400], np.ones(40))
        (False, True)
    """
    if np.isinf(column).any():
        return True
    order = column.argsort()[: np.count_nonzero(~np.isnan(column))]  # gaps sort last
    values, weights = _scaled(column.take(order)), weights.take(order)
    total = weights.sum()
    running = np.clip(weights.cumsum(), TRIMMED * total, (1 - TRIMMED) * total)
    trimmed = np.diff(running, prepend=TRIMMED * total)  # what is left of each row's weight
    return _variance(values, trimmed) < 0.7 * _variance(values, weights)


def mutual_information(column: Array, classes: Array, weights: Array) -> float:
    """$H(A) + H(C) - H(A, C)$ over the rows whose value is known. It is the information gain.

    Examples:
        >>> mutual_information(np.array([0, 0, 1, 1]), np.array([1, 1, 0, 0]), np.ones(4))
        1.0
    """
    known = ~np.isnan(column)
    values, c, weights = column[known].astype(np.intp), classes[known], weights[known]
    pairs = values * (classes.max() + 1) + c
    pairs = renumber(pairs, int(pairs.max(initial=0)) + 1)[1]  # only those that occur take room
    of_value, of_class, of_both = (entropy(np.bincount(k, weights)) for k in (values, c, pairs))
    return max(float(of_value + of_class - of_both), 0.0)


def canonical_correlation(numbers: Array, classes: Array, weights: Array) -> float:
    r"""$\sqrt{\lambda / (1 + \lambda)}$, where $\lambda$ is the most that any sum of the columns
    varies between the classes, for each unit that it varies within them.

    Examples:
        >>> numbers = np.array([[0.0], [2], [2], [4]])
        >>> print(f"{canonical_correlation(numbers, np.array([0, 0, 1, 1]), np.ones(4)):.3f}")
        0.707
    """
    if not numbers.shape[1]:
        return 0.0
    known = np.isfinite(numbers)
    numbers = _scaled(np.where(known, numbers, 0))
    means = weights @ numbers / (weights @ known + TINY)
    clouds = Clouds.of(np.where(known, numbers, means), classes, weights)
    root = np.sqrt(clouds.priors)
    between_over_within = root[:, None] * (clouds.means @ clouds.solve(RIDGE).T) * root
    largest = max(np.linalg.eigvalsh(between_over_within)[-1], 0)
    return float(np.sqrt(largest / (1 + largest)))


def _scaled(numbers: Array) -> Array:
    """Each column divided by its largest size, so that no square overflows."""
    largest = np.abs(numbers).max(axis=0, initial=0)
    return numbers / np.where(largest > 0, largest, 1)


def _variance(values: Array, weights: Array) -> float:
    shares, values = weights / (weights.sum() + TINY), values - values[:1]  # a constant is 0
    return float(shares @ (values - shares @ values) ** 2)


def _mean(values: list[Any]) -> float:
    return float(np.mean(values)) if values else 0.0
