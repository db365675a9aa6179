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
from mlref.kernels.forests import graft
from mlref.kernels.training_set import Rows
from mlref.kernels.trials import Trials, complete_rows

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
        self._rows = None if refilling is None else _Holdings(self.tree, refilling)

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
                complete = self._rows.complete
                complete[nodes] = np.add.reduceat(complete[self._children], self._families)
            yield nodes
            if self._rows:
                self._rows.lift(self._children)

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
        rows = self._rows
        old, new = rows.trials.outcome(rows.newcomers(nodes, child), rows.complete)
        extra = self._leaf_cost(np.concatenate([old.counts + rows.complete[old.node], new.counts]))
        extra[: len(old.node)] -= self._own_cost[old.node]
        below = rows.top.take(np.concatenate([old.node, new.node]))
        cost[inner] = self._cost[child] + np.bincount(below, extra, len(self.tree))[child]
        return cost

    def make_leaves(self, nodes: Array) -> None:
        """Replace these subtrees by leaves."""
        self.tree.tests.put(nodes, self.tree.tests.leaves(1))
        self.tree.n_children[nodes] = 0
        self._cost[nodes] = self._own_cost[nodes]
        if self._rows:
            self._rows.trials.make_leaves(nodes)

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


class _Holdings:
    """The training rows, each kept at the leaf where it first came to rest.

    The rows at a node are found by looking up from there, so the memory does not depend on the
    tree's depth. A *complete* row has no missing value that is tested, and so takes one path only.

    Attributes:
        top: For each node, the highest node above it that was settled before this wave.
        complete: The class counts of the complete rows at each settled node.
    """

    def __init__(self, tree: "Tree", refilling: Refilling) -> None:
        rows, self._descend, self._regrow = refilling
        self.tree, self.data = tree, rows.data
        self.is_complete = complete_rows(tree, rows.data)
        self.resting = self._descend(tree, rows)
        self.top, self.complete = np.arange(len(tree)), self._count_complete(tree, self.resting)
        self.trials = Trials(tree, self.data)

    def _count_complete(self, tree: "Tree", ends: Entries) -> Array:
        if self.is_complete is None:
            return tree.counts.copy()
        return Rows(self.data, ends.where(self.is_complete.take(ends.row)), len(tree)).class_counts()

    def lift(self, children: Array) -> None:
        """Note that the parents of these nodes have been judged."""
        above = np.arange(len(self.top))
        above[children] = self.tree.parent[children]
        self.top = above.take(self.top)

    def _bound_for(self, nodes: Array, target: Array) -> Array:
        """For each node below one of `nodes`, that one's `target`. For any other, `NOWHERE`."""
        of_node = np.full(len(self.tree) + 1, NOWHERE)  # the last is for the parent of a root
        of_node[nodes] = target
        return of_node.take(self.tree.parent.take(self.top))

    def _whole(self, pieces: Entries) -> Entries:
        return pieces if self.is_complete is None else pieces.merged(len(self.tree), self.data.n_rows)

    def newcomers(self, nodes: Array, child: Array) -> Entries:
        """At each child, all its parent's rows but the complete ones that it already has."""
        target = self._bound_for(nodes, child)
        is_sent, is_there = target != NOWHERE, target == self.top
        if self.is_complete is None:
            sent = self.resting.at(to_device(is_sent & ~is_there))
        else:  # new rows change the shares in which the others are divided
            sent = self.resting.at(to_device(is_sent))
            sent = sent.where(~(to_device(is_there).take(sent.node) & self.is_complete.take(sent.row)))
        return self._whole(sent.moved(to_device(target).take(sent.node)))

    def raise_branches(self, nodes: Array, child: Array) -> "Tree":
        """Graft a copy of each child's subtree, refilled, in its parent's place. Gives the copies."""
        root = to_device(self._bound_for(nodes, np.arange(len(nodes)))).take(self.resting.node)
        sent = self._whole(self.resting.moved(root).where(root != NOWHERE))
        rows = Rows(self.data, sent, len(nodes))
        subtrees, _ = self._regrow(self.tree, child, rows)
        ends, start = self._descend(subtrees, rows), len(self.tree)
        graft(self.tree, nodes, subtrees)

        others = self.resting.where(root == NOWHERE)
        self.resting = Entries.join([others, ends.moved(ends.node + start)])
        self.top = np.concatenate([self.top, np.arange(start, len(self.tree))])
        self.complete = np.concatenate([self.complete, self._count_complete(subtrees, ends)])
        self.trials = Trials(self.tree, self.data)
        return subtrees
