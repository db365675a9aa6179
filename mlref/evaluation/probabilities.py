"""Judging probabilities: whether they put the rows in the right order, and are near the truth."""

from typing import NamedTuple

import numpy as np

from mlref.backend import Array
from mlref.errors import InputError
from mlref.kernels.counting import count

LEAST_PROBABILITY = float(np.finfo(float).eps)
"""What log loss takes a probability of 0 to be, as scikit-learn does. It costs about 36."""


class Roc(NamedTuple):
    """A point for each threshold: call a row positive if its score is at least that."""

    false_positive_rate: Array
    true_positive_rate: Array
    thresholds: Array

    @property
    def area(self) -> float:
        """The area under the curve, by trapezoids."""
        return float(np.trapezoid(self.true_positive_rate, self.false_positive_rate))


def roc_curve(is_positive: Array, scores: Array, weights: Array | None = None) -> Roc:
    """Lower the threshold through every score, counting the rows that pass (Fawcett, 2006).

    Rows with equal scores pass together, and so make a diagonal step.

    Examples:
        >>> curve = roc_curve([True, False, True, False], [0.8, 0.4, 0.35, 0.1])
        >>> print(curve.false_positive_rate, curve.true_positive_rate)
        [0.  0.  0.5 0.5 1. ] [0.  0.5 0.5 1.  1. ]
    """
    is_positive, scores = _checked(is_positive, scores)
    values, place = np.unique(scores, return_inverse=True)
    weights = None if weights is None else np.asarray(weights, dtype=float)
    table = count([place, is_positive], (len(values), 2), weights)
    passed = np.vstack([[0, 0], table[::-1].cumsum(axis=0)])  # negatives and positives so far
    if not passed[-1].all():
        raise InputError("A ROC curve needs both positive and negative rows.")
    false_rate, true_rate = (passed / passed[-1]).T
    return Roc(false_rate, true_rate, np.append(np.inf, values[::-1]))


def auc(is_positive: Array, scores: Array, weights: Array | None = None) -> float:
    """The area under the ROC curve: the chance that a positive row outscores a negative one.

    A tie counts half (Hanley and McNeil, 1982).

    Examples:
        >>> auc([True, False, True, False], [0.8, 0.4, 0.35, 0.1])  # 3 of the 4 pairs
        0.75
    """
    return roc_curve(is_positive, scores, weights).area


def log_loss(truth: Array, probabilities: Array, weights: Array | None = None) -> float:
    r"""The mean surprise at the true class, $-\frac{1}{n} \sum_i \ln p_i(y_i)$ (Good, 1952).

    Args:
        truth: The class number of each row.
        probabilities: Shape `(rows, classes)`.
        weights: What each row counts for.

    Examples:
        >>> round(log_loss([0, 1], [[0.5, 0.5], [0.5, 0.5]]), 3)  # ln 2
        0.693
    """
    p = np.asarray(probabilities, dtype=float)[np.arange(len(truth)), truth]
    return float(np.average(-np.log(np.maximum(p, LEAST_PROBABILITY)), weights=weights))


def _checked(is_positive: Array, scores: Array) -> tuple[Array, Array]:
    is_positive, scores = np.asarray(is_positive), np.asarray(scores, dtype=float)
    if is_positive.shape != scores.shape or not np.isin(is_positive, [0, 1]).all():
        raise InputError("A ROC curve needs True or False for each score, such as y == 'yes'.")
    if np.isnan(scores).any():
        raise InputError("A ROC curve needs a number for every score, but some are NaN.")
    return is_positive.astype(int), scores
