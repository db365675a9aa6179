"""Matching a value that has no branch (Janikow, 1998, as Chen and others, 2009, describe it).

A node has branches only for the terms that its training rows had. A new value may be in none of
them, and is then said to *dangle*. Made into a fuzzy set, it does overlap them, and the nearer ones
more. That tells the branches apart better than sharing the row equally would.

Our choices, since the survey gives only the idea: the value becomes a triangle, whose feet are as
far from it as the variable's terms reach from end to end. Its match with a term is the height at
which the two cross, and the matches at a node are scaled to add up to 1. Nominal values have no
order, so they match all branches equally.
"""

import numpy as np

from mlref.backend import Array, to_device, to_host
from mlref.estimates import TINY, shares
from mlref.fuzzy.sets import Variable
from mlref.fuzzy.terms import Vocabulary
from mlref.induction.tree import Tree
from mlref.kernels.entries import Entries


def overlaps(variable: Variable, values: Array) -> Array:
    r"""$\max_u \min(\tilde x(u), \mu(u))$ for each widened value $\tilde x$ and each term $\mu$.

    Examples:
        >>> print(overlaps(Variable.around("x", [0, 5, 10]), np.array([0])).round(3))
        [[1.    0.667 0.333]]
    """
    # Every number is quartered, which changes no ratio, so that the sums below cannot overflow.
    corners = np.array([(t.a, t.b, t.c, t.d) for t in variable.terms.values()]) / 4
    ends = corners[np.isfinite(corners)]
    a, b, c, d = corners.clip(ends.min(), ends.max()).T
    x = (values[:, None] / 4).clip(ends.min(), ends.max())
    reach = np.ptp(ends) + TINY  # from the value to either foot of its triangle
    # Two slopes whose tops are some way apart cross at 1 − that distance / their two widths.
    below = (b - x) / (reach + (b - a))
    above = (x - c) / (reach + (d - c))
    return 1 - np.maximum(below, above).clip(min=0)


def dangling(tree: Tree, asked: Entries, passed: Entries, stranded: Entries) -> list[Entries]:
    """The entries that found no branch at all, and what is `stranded` of the others.

    An *entry* is a row at a node. Of those that were `asked` their node's test, some parts `passed`
    down to a child, and some were `stranded` because their term has no branch.
    """

    def keys(rows: Array, nodes: Array) -> Array:
        """One number for each pair of a row and a node."""
        return to_host(rows).astype(np.int64) * len(tree) + to_host(nodes)

    stuck = keys(stranded.row, stranded.node)
    lost = np.setdiff1d(stuck, keys(passed.row, tree.parent[to_host(passed.node)]))
    is_lost = np.isin(keys(asked.row, asked.node), lost)
    return [asked.where(to_device(is_lost)), stranded.where(to_device(~np.isin(stuck, lost)))]


def matches(tree: Tree, vocabulary: Vocabulary, cells: Array, copies: Entries) -> Array:
    """The match of each copy of a dangling row, of which there is one at each child of its node."""
    rows, children = to_host(copies.row), to_host(copies.node)
    parents = tree.parent[children]
    match = 1 / tree.n_children[parents]  # equal shares, which a nominal value keeps
    for node in np.unique(parents):
        v = int(tree.tests.column[node])  # the variable that it tests
        here = parents == node
        if v in vocabulary.variables:
            overlap = overlaps(vocabulary.variables[v], cells[rows[here], vocabulary.columns[v][0]])
            first, subsets = tree.first_child[node], tree.tests.subsets[node]
            branches = tree.branch[first : first + tree.n_children[node]]
            terms = [list(subsets[branch]) if subsets else [branch] for branch in branches]
            by_child = shares(np.column_stack([overlap[:, t].max(axis=1) for t in terms]))
            match[here] = by_child[np.arange(len(by_child)), children[here] - first]
    return to_device(match)
