"""Exercise 30: EM for two variables.

Each row is a pair (a, b) of 0s and 1s, with None for a missing value. The model is a table of their
joint probabilities, table[a][b], which is what the network a -> b can express.

If you are stuck, run: mlref course hint 30
"""


def expected_counts(rows, table):
    """The E step: counts[a][b], with each row shared among its cells by their posterior.

    expected_counts([(0, None)], [[0.1, 0.3], [0.4, 0.2]]) is [[0.25, 0.75], [0, 0]].
    """
    raise NotImplementedError


def em(rows, rounds):
    """The table after some rounds of EM, starting from 0.25 in every cell."""
    raise NotImplementedError
