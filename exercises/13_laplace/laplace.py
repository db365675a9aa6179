"""Exercise 13: the Laplace estimate and the m-estimate.

A leaf with one row is pure, but nobody should be certain on the word of one row. So add some
pseudo-counts before dividing. If n_c of a leaf's n rows have class c, and there are k classes:

    Laplace:     p_c = (n_c + 1) / (n + k)
    m-estimate:  p_c = (n_c + m * prior_c) / (n + m)

Laplace imagines one row of each class. The m-estimate imagines m rows, shared out by a prior.
A leaf is a list with a count for every class, even one that has no rows there.
If you are stuck, run: mlref course hint 13
"""


def laplace(counts):
    """A list of each class's probability. laplace([5, 0]) is [0.857, 0.143].

    The leaf may have no rows at all.
    """
    raise NotImplementedError


def m_estimate(counts, m, prior):
    """A list of each class's probability. m is above 0, and prior has a share for each class.

    m_estimate([3, 0], 2, [0.6, 0.4]) is [0.84, 0.16].
    """
    raise NotImplementedError


def ranked(leaves):
    """A list of the leaves, from the highest Laplace estimate of the first class to the lowest.

    ranked([[1, 0], [2, 6], [45, 5]]) is [[45, 5], [1, 0], [2, 6]]. In the tests, no two tie.
    """
    raise NotImplementedError
