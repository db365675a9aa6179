"""Exercise 37: when has a leaf seen enough of a stream?

A gain can range over R bits. After n rows, VFDT trusts a lead of more than epsilon, where delta is
the risk that it accepts:

    epsilon = sqrt(R^2 ln(1 / delta) / (2 n)),   R = log2(number of classes)

If you are stuck, run: mlref course hint 37
"""

import math


def bound(n, classes, delta):
    """Hoeffding's epsilon.

    bound(200, 2, 1e-7) is 0.2007.
    """
    raise NotImplementedError


def attribute_to_split_on(gains, epsilon, tau):
    """The place of the best of the gains, or None if the leaf should wait for more rows.

    The best must be above 0. It must also lead the runner-up by more than epsilon, unless epsilon
    is below tau. Not splitting at all is a candidate too, with a gain of 0.

    attribute_to_split_on([0.15, 0.25], 0.09, 0.05) is 1. With an epsilon of 0.2 it is None.
    """
    raise NotImplementedError
