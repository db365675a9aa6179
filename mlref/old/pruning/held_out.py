"""Judging a tree by rows that it was not grown from: a *pruning set*."""

from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from mlref.backend import Array, to_host
from mlref.errors import InputError, require
from mlref.estimates import first_best
from mlref.folds import random_splits
from mlref.kernels.counting import count
from mlref.old.induction.grower import Grower, Pruning, Rows
from mlref.old.induction.routing import Descent
from mlref.old.induction.tree import Tree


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
    """Send a pruning set down a tree. A row with a gap is shared out, and so are its errors."""
    ends = Descent(tree).finish(rows.entries, rows.data.cells)
    classes = rows.data.classes.take(ends.row)
    resting = to_host(count([ends.node, classes], tree.counts.shape, ends.weight))
    passing = tree.sum_below(resting)
    label = np.arange(len(tree)), first_best(tree.counts)
    reached = passing.sum(axis=1)
    stranded = (resting.sum(axis=1) - resting[label]) * ~tree.is_leaf
    return HeldOutErrors(reached, reached - passing[label], stranded)


def total_while_kept(lasts_until: Array, amounts: Array, settings: Array) -> Array:
    """For each setting, the total of `amounts` over the nodes that last beyond it."""
    order = np.argsort(lasts_until)
    beyond = np.append(amounts[order][::-1].cumsum()[::-1], 0)
    return beyond[np.searchsorted(lasts_until[order], settings, side="right")]


@dataclass(frozen=True, kw_only=True)
class WithPruningSet(Pruning):
    """A method that sets some rows aside before growing, with each class in proportion.

    Attributes:
        held_out: The share of the rows to set aside.
        random_state: The seed that chooses them.
    """

    held_out: float = 1 / 3
    random_state: int | None = 0

    def __post_init__(self) -> None:
        require("held_out", self.held_out, above=0, at_most=0.9)

    def fit(self, grower: Grower) -> Tree:
        """Grow on most of the rows, and prune by the rest."""
        if round(self.held_out * len(grower.rows.entries)) == 0 or len(grower.rows.entries) < 2:
            raise InputError(
                f"The pruning set would be empty: {self.held_out:.0%} of {len(grower.rows.entries)}"
                " rows. Raise held_out, or use a method that needs none, such as minimum-error."
            )
        (split,) = random_splits(
            grower.rows.classes(), self.held_out, random_state=self.random_state
        )
        tree = grower.grow(grower.rows.only([split.train]))
        return self.prune(tree, grower.rows.only([split.test]), grower.log)
