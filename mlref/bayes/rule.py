"""Bayes' rule, in logarithms, since a product of a few hundred probabilities rounds to 0.

Throughout this package the classes are on the *first* axis and the rows on the last, because
numpy adds long rows together many times faster than it adds up short ones.
"""

import numpy as np

from mlref.backend import Array, array_namespace
from mlref.criteria import TOLERANCE
from mlref.logs import log


def posterior(log_joint: Array, prior: Array) -> Array:
    r"""Each class's share of the joint probability.

    $$P(c \mid x) = \frac{P(c, x)}{\sum_k P(k, x)}$$

    Args:
        log_joint: $\ln P(c, x)$, shape `(classes, rows)`.
        prior: $P(c)$. It is the answer for a row that is impossible in every class.

    Examples:
        >>> joint = np.array([[0.005291], [0.020571]])  # sunny, cool, high, windy: yes and no
        >>> print(posterior(log(joint), prior=np.array([9, 5]) / 14).round(3).ravel())
        [0.205 0.795]
    """
    xp = array_namespace(log_joint)
    largest = log_joint.max(axis=0)
    possible = largest > -np.inf
    if not possible.all():
        return posterior(xp.where(possible, log_joint, log(prior)[:, None]), prior)
    joint = xp.exp(log_joint - largest)  # scaled so that the largest is 1
    return joint / joint.sum(axis=0)


def ruled_out(log_joint: Array, has_no_rows: Array) -> Array:
    """Which products to set to 0, so that a class with no training rows is never predicted.

    Such a class has only pseudo-counts, so its factors are even, and it beats the real classes on
    a row that fits none of them. Our choice: there it is ruled out. Elsewhere it keeps its share.

    Examples:
        >>> joint = np.array([[0.2, 0.001], [0.01, 0.01]])  # two rows; the second class is empty
        >>> ruled_out(log(joint), has_no_rows=np.array([False, True]))
        array([[False, False],
               [False,  True]])
    """
    tie = 2 * TOLERANCE * len(log_joint)  # logarithms further apart cannot tie as probabilities
    would_win = log_joint >= log_joint.max(axis=0) - tie
    return has_no_rows[:, None] & (has_no_rows[:, None] & would_win).any(axis=0)
