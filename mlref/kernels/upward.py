"""Working up a tree from its leaves, in waves, while its subtrees are replaced.

A node is *settled* once it has been judged. Each wave holds all nodes whose children are
settled. Raising a branch refills its subtree with more rows, which unsettles it again.
"""

from collections.abc import Callable, Iterator
from typing import TYPE_CHECKING, NamedTuple

import numpy as np

from mlref import progress
from mlref.backend import Array, to_device
from mlref.kernels.entries import NOWHERE, Entries
from mlref.kernels.forests import graft, root_of_each
from mlref.kernels.training_set import Rows

if TYPE_CHECKING:
    from mlref.induction.tree import Tree


class Refilling(NamedTuple):
    """The training rows, and the algorithm's own two ways of sending them down.

    Attributes:
        rows: The rows, at the roots.
        descend: Gives the nodes of a tree at which some rows come to rest.
        regrow: Grows copies of the subtrees below some nodes from other rows. It gives the copies,
            and the original of each of their nodes.
    """

    rows: Rows
    descend: Callable[["Tree", Rows], Entries]
    regrow: Callable[["Tree", Array, Rows], tuple["Tree", Array]]


class UpwardPass:
    """A working copy of a tree, which keeps the total cost of the leaves of each settled subtree.

    Args:
        tree: The tree to prune. It is not changed.
        leaf_cost: What a leaf is charged, from its class counts.
        refilling: Needed only to raise branches.

    Examples:
        >>> tree = mlref.trees.sketch(("a", ("b", [3, 2], [1, 0]), [0, 4])).tree_
        >>> up = UpwardPass(tree, leaf_cost=mlref.criteria.errors)
        >>> [(nodes.tolist(), up.cost_as_subtree(nodes).tolist()) for nodes in up.waves()]
        [([1], [2.0]), ([0], [2.0])]
    """

    def __init__(
        self, tree: "Tree", leaf_cost: Callable[[Array], Array], refilling: Refilling | None = None
    ) -> None:
        self.tree = tree.tidied()
        self._leaf_cost = leaf_cost
        self._own_cost = leaf_cost(self.tree.counts)
        self._cost = self._own_cost.copy()
        self._settled = self.tree.is_leaf
        self._rows = None if refilling is None else _Lift(self.tree, refilling)

    def waves(self) -> Iterator[Array]:
        """Yield the nodes that are ready. Those that are not changed in their turn are kept."""
        tree = self.tree
        while not self._settled.all():
            progress.report("Pruning")
            ready, waiting_for = ~self._settled, tree.parent[~self._settled]
            ready[waiting_for[waiting_for != NOWHERE]] = False  # a child of theirs is not settled
            nodes = np.flatnonzero(ready)
            self._children = tree.children(nodes)
            self._families = tree.n_children[nodes].cumsum() - tree.n_children[nodes]
            self._cost[nodes] = np.add.reduceat(self._cost[self._children], self._families)
            self._settled[nodes] = True
            if self._rows:
                self._rows.lift(nodes)
            yield nodes

    def cost_as_leaf(self, nodes: Array) -> Array:
        """What the nodes would cost as leaves."""
        return self._own_cost[nodes]

    def cost_as_subtree(self, nodes: Array) -> Array:
        """What settled nodes, or those of this wave, cost as they stand."""
        return self._cost[nodes]

    def highest_child(
        self, nodes: Array, figure: Callable[[Array], Array], tolerance: float
    ) -> Array:
        """For each node of this wave, its last child whose counts have the highest `figure`."""
        figures = figure(self.tree.counts[self._children])
        most = np.maximum.reduceat(figures, self._families).repeat(self.tree.n_children[nodes])
        tied = np.where(figures >= most - tolerance, self._children, NOWHERE)
        return np.maximum.reduceat(tied, self._families)

    def cost_if_raised(self, nodes: Array, child: Array) -> Array:
        """What each child's subtree would cost if all of its parent's rows went down it."""
        if self._rows is None:
            return np.full(len(nodes), np.inf)
        cost = self.cost_as_leaf(nodes)  # if the child is a leaf, raising it is making a leaf
        inner = ~self.tree.is_leaf[child]
        if not inner.any():
            return cost
        nodes, child = nodes[inner], child[inner]
        if self._rows.has_missing:  # new rows change the shares of the old, so all must be sent
            trial, _ = self._rows.send(nodes, child)
            cost[inner] = _total_by_root(trial, self._leaf_cost(trial.counts[trial.is_leaf]))
        else:  # the child's own rows stay where they are, and the others join them
            trial, original = self._rows.send(nodes, child, others_only=True)
            old, found = original[trial.is_leaf], original[trial.is_leaf] != NOWHERE
            counts = trial.counts[trial.is_leaf] + self.tree.counts[old] * found[:, None]
            extra = self._leaf_cost(counts) - self._own_cost[old] * found
            cost[inner] = self._cost[child] + _total_by_root(trial, extra)
        return cost

    def make_leaves(self, nodes: Array) -> None:
        """Replace these subtrees by leaves."""
        self.tree.tests.put(nodes, self.tree.tests.leaves(1))
        self.tree.n_children[nodes] = 0
        self._cost[nodes] = self._own_cost[nodes]

    def raise_branches(self, nodes: Array, child: Array) -> None:
        """Put each child's subtree in its parent's place, refilled with all the parent's rows."""
        if not len(nodes):
            return
        assert self._rows
        subtrees = self._rows.refill(nodes, child)
        cost, settled = self._leaf_cost(subtrees.counts), subtrees.is_leaf
        self._settled[nodes], settled[: len(nodes)] = False, True  # the roots stay in `nodes`
        self._own_cost = np.concatenate([self._own_cost, cost])
        self._cost = np.concatenate([self._cost, cost])
        self._settled = np.concatenate([self._settled, settled])
        graft(self.tree, nodes, subtrees)


def _total_by_root(forest: "Tree", leaf_values: Array) -> Array:
    return np.bincount(root_of_each(forest)[forest.is_leaf], leaf_values)


class _Lift:
    """The training rows, each kept at the highest settled node above its leaf.

    Keeping them in one place only, and lifting them as waves pass, makes the memory independent
    of the tree's depth.
    """

    def __init__(self, tree: "Tree", refilling: Refilling) -> None:
        rows, self._descend, self._regrow = refilling
        self.tree, self.data = tree, rows.data
        tested = tree.tests.at(~tree.is_leaf)
        self.has_missing = rows.data.has_missing[tested.column].any() or any(tested.subsets)
        self._resting = self._descend(tree, rows)
        self._lifted = self._resting.take(self._resting.row[:0])

    def _numbering(self, nodes: Array) -> Array:
        """Each node's place in `nodes`, or `NOWHERE`, which at index -1 also stands for itself."""
        number = np.full(len(self.tree) + 1, NOWHERE)
        number[nodes] = np.arange(len(nodes))
        return number

    def lift(self, nodes: Array) -> None:
        """Move the rows of the nodes' children up to the nodes."""
        rows = Entries.join([self._resting, self._lifted])
        rising = to_device(self._numbering(nodes)[self.tree.parent] != NOWHERE).take(rows.node)
        self._resting, self._at_children = rows.where(~rising), rows.where(rising)
        parent = to_device(self.tree.parent).take(self._at_children.node)
        self._lifted = self._at_children.moved(parent)
        if self.has_missing:
            self._lifted = self._lifted.merged(len(self.tree), self.data.n_rows)

    def send(self, nodes: Array, child: Array, others_only: bool = False) -> tuple["Tree", Array]:
        """Grow a copy of each child's subtree from its parent's rows.

        Returns:
            The copies, and the original of each of their nodes: `NOWHERE` for an empty branch.
        """
        root = to_device(self._numbering(nodes)).take(self._lifted.node)
        wanted = root != NOWHERE
        if others_only:
            wanted &= to_device(child).take(root) != self._at_children.node
        entries = self._lifted.moved(root).where(wanted)
        return self._regrow(self.tree, child, Rows(self.data, entries, len(nodes)))

    def refill(self, nodes: Array, child: Array) -> "Tree":
        """The raised subtrees. Their rows return to their leaves, numbered as after grafting."""
        subtrees, _ = self.send(nodes, child)
        root = to_device(self._numbering(nodes)).take(self._lifted.node)
        entries = self._lifted.moved(root).where(root != NOWHERE)
        entries = self._descend(subtrees, Rows(self.data, entries, len(nodes)))
        stay = self._lifted.where(root == NOWHERE)
        self._lifted = Entries.join([stay, entries.moved(entries.node + len(self.tree))])
        return subtrees
