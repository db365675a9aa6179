"""Judging a tree by rows that it was not grown from: a validation set, or *pruning set*."""

from dataclasses import dataclass
from typing import Any, NamedTuple

import numpy as np

from mlref.backend import Array, to_host
from mlref.errors import InputError
from mlref.estimates import first_best
from mlref.folds import random_splits
from mlref.induction.growth import Descent, Grower
from mlref.induction.tree import Tree
from mlref.kernels.counting import count
from mlref.kernels.training_set import Rows
from mlref.pruning.base import Pruning
from mlref.settings import parameter


class HeldOutErrors(NamedTuple):
    """The errors that each node makes on a pruning set, with its label from the growing set.

    Attributes:
        reached: The weight of the pruning rows that reach the node.
        as_leaf: Its errors on all of them.
        stranded: Its errors on those that take an empty branch, which it answers either way.
    """

    reached: Array
    as_leaf: Array
    stranded: Array

    def saved_by_test(self, tree: Tree) -> Array:
        """How many fewer errors each inner node's children make, as leaves, than it does."""
        return (self.as_leaf - self.stranded - tree.sum_over_children(self.as_leaf)) * ~tree.is_leaf


def held_out_errors(tree: Tree, rows: Rows) -> HeldOutErrors:
    """Send a pruning set down a tree. A row with a missing value is shared out, errors and all."""
    ends = Descent(tree).ends(rows.entries, rows.data.cells)
    classes = rows.data.classes.take(ends.row)
    resting = to_host(count([ends.node, classes], tree.counts.shape, ends.weight))
    passing = tree.sum_below(resting)
    label = np.arange(len(tree)), first_best(tree.counts)
    reached = passing.sum(axis=1)
    stranded = (resting.sum(axis=1) - resting[label]) * ~tree.is_leaf
    return HeldOutErrors(reached, reached - passing[label], stranded)


def total_while_kept(lasts_until: Array, amounts: Array, limits: Array) -> Array:
    """For each of some limits, the total of `amounts` over the nodes that last beyond it."""
    order = np.argsort(lasts_until)
    beyond = np.append(amounts[order][::-1].cumsum()[::-1], 0)
    return beyond[np.searchsorted(lasts_until[order], limits, side="right")]


@dataclass(frozen=True, kw_only=True)
class WithPruningSet(Pruning):
    """A method that sets some rows aside before growing, with each class in proportion."""

    held_out: float = parameter(1 / 3, "The share of the rows to set aside.", above=0, at_most=0.9)
    random_state: Any = parameter(0, "The seed that chooses them.")

    def fit(self, grower: Grower) -> Tree:
        """Grow on most of the rows, and prune by the rest."""
        rows, n = grower.rows, len(grower.rows.entries)
        if round(self.held_out * n) == 0 or n < 2:
            raise InputError(
                f"The pruning set would be empty: {self.held_out:.0%} of {n} rows. "
                "Raise held_out, or use a method that needs none, such as minimum-error."
            )
        (split,) = random_splits(rows.classes(), self.held_out, random_state=self.random_state)
        tree = grower.grow(rows.only([split.train]))
        return self.prune(tree, rows.only([split.test]), grower.trace)
