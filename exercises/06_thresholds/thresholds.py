"""Exercise 6: numeric thresholds.

A numeric attribute is tested against a threshold t, with one branch for value <= t and one for
value > t. Only thresholds that lie between two neighbouring values can differ in their gain, so
try the point halfway between each such pair, and keep the best. Unlike C4.5, try every cut, make no
MDL correction, and give the halfway point itself.

gain(values, classes) is provided. It takes the branch of each row, which may be True or False,
and the classes.
If you are stuck, run: mlref course hint 6
"""

from mlref.course import gain


def candidates(values):
    """The points halfway between neighbouring different values, from the lowest to the highest.

    candidates([70, 65, 70, 80]) is [67.5, 75.0].
    """
    raise NotImplementedError


def best_threshold(values, classes):
    """The candidate with the highest gain, and that gain, as a pair. A tie goes to the lowest.

    Give None if there is no candidate. For humidity in the weather data it is (82.5, 0.152).
    """
    raise NotImplementedError
