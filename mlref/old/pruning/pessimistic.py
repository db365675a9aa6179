"""Pessimistic pruning (Quinlan, 1987, "Simplifying decision trees").

Add half an error to every leaf, and keep a subtree only if it beats a single leaf by more than one
standard error. It works from the root down, and never looks inside a subtree that it has pruned.
This is not C4.5's method, which is in `error_based.py`, though both get called pessimistic.

Our choice: empty leaves are not charged.
"""

from dataclasses import dataclass

import numpy as np

from mlref.backend import Array
from mlref.criteria import errors
from mlref.old.induction.grower import Pruning, Rows
from mlref.old.induction.narration.log import Log
from mlref.old.induction.tree import Tree
from mlref.old.pruning.narration.costs import tell_pessimistic
from mlref.old.pruning.passes import at_most


def standard_error(n: Array, e: Array) -> Array:
    r"""The standard error of a count of $e$ errors in $n$ rows, $\sqrt{e (n - e) / n}$.

    Examples:
        >>> print(f"{standard_error(35, 12):.2f}")  # Mingers (1989)
        2.81
    """
    return np.sqrt(e * np.maximum(n - e, 0) / n)


@dataclass(frozen=True)
class Pessimistic(Pruning):
    r"""Prune a node with $e$ errors, whose $L$ leaves make $E$, if

    $$e + \tfrac12 \le E' + \mathrm{SE}(E'), \qquad E' = E + \tfrac{L}{2}$$

    It has no settings, and needs only the tree's counts.
    """

    takes_forests = True

    def prune(self, tree: Tree, rows: Rows | None, log: Log | None) -> Tree:
        """Each verdict depends only on the unpruned subtree, so all are reached at once."""
        as_leaf = errors(tree.counts) + 1 / 2
        as_subtree = tree.sum_over_leaves(as_leaf)  # E + L/2
        spread = standard_error(tree.counts.sum(axis=1), as_subtree)
        prune = at_most(as_leaf, as_subtree + spread)
        if log:
            tell_pessimistic(log, tree, as_leaf, as_subtree, spread, prune)
        return tree.cut(prune)
