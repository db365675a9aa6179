"""Collapsing: undoing splits that did not lower the training error (Quinlan, 1993)."""

from mlref.criteria import errors
from mlref.old.induction.narration.log import Log
from mlref.old.induction.tree import Tree
from mlref.old.pruning.narration.c45 import tell_collapse

SLACK = 1e-3


def collapse(tree: Tree, log: Log | None = None) -> Tree:
    """A copy in which every subtree that makes no fewer errors than a leaf would is that leaf."""
    as_leaf = errors(tree.counts)
    as_subtree = tree.sum_over_leaves(as_leaf)
    useless = as_subtree >= as_leaf - SLACK
    if log:
        tell_collapse(log, tree, useless, as_leaf, as_subtree)
    return tree.cut(useless)
