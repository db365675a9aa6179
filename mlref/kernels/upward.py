"""Working up a tree from its leaves, in waves, while its subtrees are replaced.

A node is *settled* once it has been judged. Each wave holds all nodes whose children are
settled. Raising a branch refills its subtree with more rows, which unsettles it again.
"""

from collections.abc import Callable, Iterator
from typing import TYPE_CHECKING

import numpy as np

from mlref import progress
from mlref.backend import Array
from mlref.kernels.entries import NOWHERE
from mlref.kernels.refilling import Holdings
from mlref.kernels.training_set import Rows

if TYPE_CHECKING:
    from mlref.induction.tree import Tree


class UpwardPass:
    """A working copy of a tree, which keeps the total cost of the leaves of each settled subtree.

    Args:
        tree: The tree to prune. It is not changed.
        leaf_cost: What a leaf is charged, from its class counts.
        rows: The training rows, which are needed only to raise branches.

    Examples:
        >>> tree = mlref.trees.sketch(("a", ("b", [3, 2], [1, 0]), [0, 4])).tree_
        >>> up = UpwardPass(tree, leaf_cost=mlref.criteria.errors)
        >>> [(nodes.tolist(), up.cost_as_subtree(nodes).tolist()) for nodes in up.waves()]
        [([1], [2.0]), ([0], [2.0])]
    """

    def __init__(
        self, tree: "Tree", leaf_cost: Callable[[Array], Array], rows: Rows | None = None
    ) -> None:
        self.tree = tree.tidied()
        self._leaf_cost = leaf_cost
        self._own_cost = leaf_cost(self.tree.counts)
        self._cost = self._own_cost.copy()
        self._settled = self.tree.is_leaf
        self._rows = None if rows is None else Holdings(self.tree, rows)

    def waves(self) -> Iterator[Array]:
        """Yield the nodes that are ready. Those that are not changed in their turn are kept."""
        tree = self.tree
        while not self._settled.all():
            progress.report("Pruning")
            ready, waiting_for = ~self._settled, tree.parent[~self._settled]
            ready[waiting_for[waiting_for != NOWHERE]] = False  # a child of theirs is not settled
            nodes = ready.nonzero()[0]
            self._children, sizes = tree.children(nodes), tree.n_children[nodes]
            self._families = sizes.cumsum() - sizes
            self._cost[nodes] = np.add.reduceat(self._cost[self._children], self._families)
            self._settled[nodes] = True
            if self._rows:
                self._rows.rise_to(nodes, self._children, self._families)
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
        below, leaf, counts = self._rows.leaves_if_raised(nodes, child)
        extra = self._leaf_cost(counts) - self._own_cost[leaf] * (leaf != NOWHERE)
        cost[inner] = self._cost[child] + np.bincount(below, extra, len(self.tree))[child]
        return cost

    def make_leaves(self, nodes: Array) -> None:
        """Replace these subtrees by leaves."""
        if not len(nodes):
            return
        self.tree.tests.put(nodes, self.tree.tests.leaves(1))
        self.tree.n_children[nodes] = 0
        self._cost[nodes] = self._own_cost[nodes]

    def raise_branches(self, nodes: Array, child: Array) -> None:
        """Put each child's subtree in its parent's place, refilled with all the parent's rows."""
        if not len(nodes):
            return
        assert self._rows
        subtrees = self._rows.raise_branches(nodes, child)
        cost, settled = self._leaf_cost(subtrees.counts), subtrees.is_leaf
        self._settled[nodes], settled[: len(nodes)] = False, True  # the roots stay in `nodes`
        self._own_cost = np.concatenate([self._own_cost, cost])
        self._cost = np.concatenate([self._cost, cost])
        self._settled = np.concatenate([self._settled, settled])
