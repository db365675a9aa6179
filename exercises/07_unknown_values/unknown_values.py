"""Exercise 7: missing values, as C4.5 treats them (Quinlan, 1993).

When choosing a test, a row whose value is missing tells us nothing. So work out the gain on the
other rows, and multiply it by the fraction of the rows that they are.

When dividing the rows, one whose value is missing goes down every branch. Its weight is shared
among the branches in proportion to the weight of the known rows that take each.

A missing value is None. gain(values, classes) is provided, and knows nothing of missing values.
If you are stuck, run: mlref course hint 7
"""

from mlref.course import gain


def gain_with_unknowns(values, classes):
    """The gain of an attribute, given its value and the class in each row. 0 if none is known.

    If the outlook of the weather data's twelfth day is missing, its gain falls to 0.199.
    """
    raise NotImplementedError


def share_out(values, weights):
    """A dict that gives, for each known value, the weight that every row has in that branch.

    share_out(["a", "b", None], [3, 1, 1]) is {"a": [3, 0, 0.75], "b": [0, 1, 0.25]}.
    """
    raise NotImplementedError
