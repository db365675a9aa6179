"""Exercise 24: the factor of a number.

A numeric attribute has no counts to look up, so its factor is a density. The normal one is

    f(x) = exp(-(x - mean)^2 / (2 * deviation^2)) / (deviation * sqrt(2 * pi))

If you are stuck, run: mlref course hint 24
"""

import math


def normal_factor(values, x):
    """The normal density at x, with the mean and the deviation of one class's values.

    The variance divides by n - 1. A value of None is missing, and is skipped. At least two of the
    known values differ.

    normal_factor([83, 70, 68, 64, 69, 75, 75, 72, 81], 66) is 0.0340.
    """
    raise NotImplementedError


def kernel_factor(values, x, width):
    """The average at x of normal densities, one centred on each value, with the deviation `width`.

    All the values are known. kernel_factor([0, 2], 1, 1) is 0.242.
    """
    raise NotImplementedError
