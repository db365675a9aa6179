"""Merging branches (Wang, Chen, Qian and Ye, 2000, Fuzzy Sets and Systems 112).

Sibling branches that say nearly the same about the class would grow nearly the same subtree twice.
Merged, they grow it once, from more rows.

The paper merges by fuzzy clustering. The measure of similarity is our choice, and so is the rule:
branches are merged if a chain of similar pairs links them, unless that would leave only one. A
row's membership in a merged branch is the sum of its memberships in the terms, up to 1.
"""

import numpy as np

from mlref.backend import Array
from mlref.errors import InputError
from mlref.estimates import TOLERANCE, shares

MAX_BRANCHES = 2000


def similarity(table: Array) -> Array:
    r"""Of every pair of branches: $1 - \frac12 \sum_c |p_c - q_c|$, from their class shares.

    Examples:
        >>> print(similarity([[3, 1], [1, 1]])[0, 1])
        0.75
    """
    return sum(np.minimum(p[:, None], p) for p in shares(table).T)  # the same, as shares add to 1


def merged_branches(table: Array, least: float) -> list[list[int]]:
    """The rows of a table in groups, linked by similarities of at least `least`.

    Examples:
        >>> merged_branches([[9, 1], [1, 9], [8, 2]], least=0.8)
        [[0, 2], [1]]
    """
    if len(table) > MAX_BRANCHES:
        raise InputError(
            f"Merging compares every pair of branches, and a test has {len(table):,}: over the "
            f"limit of {MAX_BRANCHES:,}. If its column identifies rows, leave it out."
        )
    linked = similarity(table) >= least - TOLERANCE
    group = np.arange(len(linked))
    while ((lowest := np.where(linked, group, group[:, None]).min(axis=1)) != group).any():
        group = lowest[lowest]  # each branch takes the lowest number among those that it reaches
    if not group.any():
        return [[branch] for branch in range(len(group))]
    return [np.flatnonzero(group == number).tolist() for number in np.unique(group)]
