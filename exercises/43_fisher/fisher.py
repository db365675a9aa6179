"""Exercise 43: Fisher's discriminant.

Two classes are given as two lists of rows of numbers. Find the direction along which they are
best told apart:

    w = inverse(covariance) × (mean of the second class - mean of the first)

np.linalg.solve(A, b) gives inverse(A) × b. If you are stuck, run: mlref course hint 43
"""

import numpy as np


def pooled_covariance(first, second):
    """The mean, over all N rows, of np.outer(d, d), where d is a row less the mean of its class.

    pooled_covariance([[0, 0], [2, 2]], [[4, 0], [6, 0]]) is [[1, 0.5], [0.5, 0.5]].
    """
    raise NotImplementedError


def direction(first, second):
    """Fisher's w, unscaled.

    direction([[0, 0], [2, 2]], [[4, 0], [6, 0]]) is [10, -12].
    """
    raise NotImplementedError


def threshold(w, first, second):
    """The value of w · row that lies halfway between the two classes' means.

    threshold([10, -12], [[0, 0], [2, 2]], [[4, 0], [6, 0]]) is 24.
    """
    raise NotImplementedError
