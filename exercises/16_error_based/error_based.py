"""Exercise 16: error-based pruning, as in C4.5 (Quinlan, 1993).

A leaf's training errors flatter it, so charge it the most errors that it could plausibly make.
With n rows, of which e are not of its commonest class, the charge is U(n, e):

    if e is 0:  n * (1 - CF ** (1 / n))
    otherwise:  n * (f + Z**2 / (2*n) + Z * sqrt(f * (1 - f) / n + Z**2 / (4 * n**2)))
                  / (1 + Z**2 / n),     where f = (e + 0.5) / n

A tree costs the sum of its leaves' charges. From the leaves up, make a node a leaf unless that
costs over SLACK more than its subtree does, once the subtree has itself been pruned. C4.5 can
also raise a branch into its parent's place, which this exercise leaves out.

A leaf is a list with a count of training rows for every class. Any other tree is a tuple of a name
and then two or more children, so isinstance(tree, list) tells them apart:

    ("a", ("b", [3, 2], [1, 0]), ("c", ("d", [1, 1], [0, 1]), [1, 0]))

If you are stuck, run: mlref course hint 16
"""

from math import sqrt

CF = 0.25  # the chance that the true errors exceed the charge
Z = 0.67449  # a standard normal variable exceeds this with chance CF
SLACK = 0.1


def class_counts(tree):
    """The leaf that would take a tree's place. This one is written for you."""
    if isinstance(tree, list):
        return tree
    return [sum(column) for column in zip(*map(class_counts, tree[1:]), strict=True)]


def charge(n, e):
    """U(n, e), for whole numbers with e below n. charge(6, 0) is 1.238; charge(16, 1) is 2.476."""
    raise NotImplementedError


def cost(tree):
    """What a tree costs as it stands. cost(("a", [6, 0], [9, 0], [0, 1])) is 3.273."""
    raise NotImplementedError


def prune(tree):
    """The pruned tree. prune(("a", [6, 0], [9, 0], [0, 1])) is [15, 1], which costs 2.476."""
    raise NotImplementedError
