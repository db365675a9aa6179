"""Working up a tree from its leaves, in waves, for pruning methods that may raise a branch.

A node is *settled* once it has been judged. Each wave holds all nodes whose children are
settled. Raising a branch refills its subtree with more rows, which unsettles it again.
"""

from collections.abc import Callable, Iterator

import numpy as np

from mlref import progress
from mlref.backend import Array, to_device
from mlref.estimates import TOLERANCE
from mlref.old.induction.entries import Entries
from mlref.old.induction.grower import Rows
from mlref.old.induction.growth import Copy, grow
from mlref.old.induction.routing import Descent
from mlref.old.induction.training import TrainingSet
from mlref.old.induction.tree import NOWHERE, Tree

LeafCost = Callable[[Array], Array]
"""What a leaf is charged, from its class counts."""


class UpwardPass:
    """A working copy of a tree, with the cost of each settled subtree.

    Args:
        tree: The tree to prune. It is not changed.
        leaf_cost: What a leaf is charged. A subtree costs the sum over its leaves.
        rows: The training rows, which are needed only to raise branches.
    """

    def __init__(self, tree: Tree, leaf_cost: LeafCost, rows: Rows | None = None) -> None:
        self.tree = tree.tidied()
        self._leaf_cost = leaf_cost
        self._own_cost = leaf_cost(self.tree.counts)
        self._cost = self._own_cost.copy()
        self._settled = self.tree.is_leaf
        self._rows = None if rows is None else _Lift(self.tree, *rows)

    def waves(self) -> Iterator[Array]:
        """Yield the nodes that are ready. Those that are not changed in their turn are kept."""
        tree = self.tree
        while not self._settled.all():
            ready = np.append(~self._settled, False)  # the spare last place is NOWHERE's own
            ready[tree.parent[ready[:-1]]] = False  # their child is still waiting
            nodes = np.flatnonzero(ready)
            self._children = tree.children(nodes)
            self._families = tree.n_children[nodes].cumsum() - tree.n_children[nodes]
            self._cost[nodes] = np.add.reduceat(self._cost[self._children], self._families)
            self._settled[nodes] = True
            if self._rows:
                self._rows.lift(nodes)
            progress.report("Pruning")
            yield nodes

    def cost_as_leaf(self, nodes: Array) -> Array:
        """What the nodes would cost as leaves."""
        return self._own_cost[nodes]

    def cost_as_subtree(self, nodes: Array) -> Array:
        """What settled nodes, or those of this wave, cost as they stand."""
        return self._cost[nodes]

    def heaviest_child(self, nodes: Array) -> Array:
        """The heaviest child of each node of this wave; the last, if several tie."""
        weight = self.tree.counts[self._children].sum(axis=1)
        most = np.maximum.reduceat(weight, self._families).repeat(self.tree.n_children[nodes])
        tied = np.where(weight >= most - TOLERANCE, self._children, NOWHERE)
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
        if self._rows.has_unknowns:  # new rows change the shares of the old, so all must be sent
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
        self.tree.make_leaves(nodes)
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
        self.tree.graft(nodes, subtrees)


def _total_by_root(forest: Tree, leaf_values: Array) -> Array:
    return np.bincount(forest.root_of_each()[forest.is_leaf], leaf_values)


class _Lift:
    """The training rows, each kept at the highest settled node above its leaf.

    Keeping them in one place only, and lifting them as waves pass, makes the memory independent
    of the tree's depth.
    """

    def __init__(self, tree: Tree, data: TrainingSet, entries: Entries) -> None:
        self.tree, self.data = tree, data
        tested = tree.tests.at(~tree.is_leaf)
        self.has_unknowns = data.has_gaps[tested.column].any() or tested.subsets.astype(bool).any()
        self._resting = Descent(tree).finish(entries, data.cells)
        self._lifted = self._resting.take(self._resting.row[:0])

    def _numbering(self, nodes: Array) -> Array:
        """Each node's place in `nodes`, or `NOWHERE`. The spare last place is NOWHERE's own."""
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
        if self.has_unknowns:
            self._lifted = self._lifted.merged(len(self.tree), self.data.n_rows)

    def send(self, nodes: Array, child: Array, others_only: bool = False) -> tuple[Tree, Array]:
        """Grow a copy of each child's subtree from its parent's rows.

        Returns:
            The copies, and the original of each of their nodes: `NOWHERE` for an empty branch.
        """
        root = to_device(self._numbering(nodes)).take(self._lifted.node)
        wanted = root != NOWHERE
        if others_only:
            wanted &= to_device(child).take(root) != self._at_children.node
        copy, entries = Copy(self.tree, child), self._lifted.moved(root).where(wanted)
        return grow(self.data, entries, copy.tests, roots=len(nodes)), copy.originals

    def refill(self, nodes: Array, child: Array) -> Tree:
        """The raised subtrees. Their rows return to their leaves, numbered as after grafting."""
        subtrees, _ = self.send(nodes, child)
        root = to_device(self._numbering(nodes)).take(self._lifted.node)
        entries = self._lifted.moved(root).where(root != NOWHERE)
        entries = Descent(subtrees).finish(entries, self.data.cells)
        stay = self._lifted.where(root == NOWHERE)
        self._lifted = Entries.join([stay, entries.moved(entries.node + len(self.tree))])
        return subtrees
