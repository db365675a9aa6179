"""Exercise 4: the recursive ID3.

To grow a tree from some rows, find the attribute with the highest gain. If it gains nothing, the
tree is a leaf: the most common class. Otherwise test that attribute, and for each of its values
among these rows, grow a tree from the rows that have the value.

A row is a dict, such as {"outlook": "sunny", "windy": "true"}, and classes[i] is the class of
rows[i]. A leaf is a class, such as "yes". Any other tree is a pair of an attribute and a dict
that holds a tree for each value:

    ("outlook", {"overcast": "yes", "rainy": ("windy", {"true": "no", "false": "yes"})})

gain(values, classes) is provided. It takes one attribute's value in each row, and the classes.
If you are stuck, run: mlref course hint 4
"""

from mlref.course import gain


def best_attribute(rows, classes):
    """The name of the attribute with the highest gain. Of several that tie, give the first."""
    raise NotImplementedError


def id3(rows, classes):
    """The tree grown from one or more rows. In the tests, classes never tie in a leaf."""
    raise NotImplementedError
