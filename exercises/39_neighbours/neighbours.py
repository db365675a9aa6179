"""Exercise 39: nearest neighbours on mixed columns.

A row is a list of numbers, labels (strings) and missing values (None). `ranges` has an entry for
each column: (low, high) if it is numeric, and None if it holds labels.
If you are stuck, run: mlref course hint 39
"""

import math


def difference(a, b, limits):
    """How much two values of one column differ. `limits` is that column's entry in `ranges`.

    Numbers are scaled, so that low becomes 0 and high 1. Then x and y differ by |x - y|.
    Labels differ by 0 if they are the same, and otherwise by 1.
    None is as far away as it could be: 1 from a label or from None, and from a scaled number x,
    the larger of x and 1 - x.

    difference(70, 80, (60, 100)) is 0.25, and difference(70, None, (60, 100)) is 0.75.
    """
    raise NotImplementedError


def classify(new, rows, classes, ranges, k):
    """The commonest class among the k rows nearest to `new`. There will be no ties.

    The distance is the square root of the sum of the squared differences.
    """
    raise NotImplementedError
