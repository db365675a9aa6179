"""What the leaves of a subtree would hold if it were refilled, found without building the copy.

Error-based pruning asks this at every node, and nearly always leaves the subtree as it is. The
rows that are already there and take one path only would take it again, so only the others are sent.
"""

from typing import TYPE_CHECKING, NamedTuple

import numpy as np

from mlref.backend import Array, array_namespace, to_device, to_host
from mlref.kernels.counting import count, renumber
from mlref.kernels.entries import Entries
from mlref.kernels.routing import Paths, Questions, make_children
from mlref.kernels.training_set import Rows, TrainingSet

if TYPE_CHECKING:
    from mlref.induction.tree import Tree


class Arrivals(NamedTuple):
    """The class `counts` of the rows that reach some leaves, each named by a `node`, on the host."""

    node: Array
    counts: Array


def complete_rows(tree: "Tree", data: TrainingSet) -> Array | None:
    """Which rows are sure to take one path only through a tree, or `None` if all are."""
    xp, tests = array_namespace(data.cells), tree.tests.at(~tree.is_leaf)
    if any(tests.subsets):  # a value that is in neither subset counts as missing
        return xp.zeros(data.n_rows, dtype=bool)
    columns = np.unique(tests.column[data.has_missing[tests.column]])
    if not len(columns):
        return None
    return ~xp.isnan(data.cells)[:, to_device(columns)].any(axis=1)


class Trials:
    """Sends further rows down the subtrees of a tree.

    Examples:
        >>> weather, data = mlref.datasets.load("weather"), training_set("weather")
        >>> tree = mlref.trees.ID3().fit(weather.X, weather.y).tree_
        >>> overcast = Entries(node=np.ones(4, int), row=np.array([2, 6, 11, 12]), weight=None)
        >>> Trials(tree, data).outcome(overcast, tree.counts)[0]  # down the test of humidity
        Arrivals(node=array([4, 5]), counts=array([[2., 0.],
               [2., 0.]]))
    """

    def __init__(self, tree: "Tree", data: TrainingSet) -> None:
        self.tree, self.data, self.xp = tree, data, array_namespace(data.cells)
        self.paths, self.questions = Paths(tree), Questions(tree.tests.at(np.arange(len(tree))))
        tested = tree.tests.column[~tree.is_leaf]
        self.is_plain = not self.questions.any_nominal and not data.has_missing[tested].any()
        self.next = to_device(tree.first_child.copy())
        self.make_leaves(np.flatnonzero(tree.is_leaf))

    def make_leaves(self, nodes: Array) -> None:
        """Note some new leaves. Each gets a test that all rows pass, and that leads to itself."""
        nodes = to_device(nodes)
        self.paths.is_leaf[nodes] = True
        if self.is_plain:
            self.next[nodes] = nodes
            self.questions.column[nodes], self.questions.threshold[nodes] = 0, np.inf

    def outcome(self, entries: Entries, complete: Array) -> tuple[Arrivals, Arrivals]:
        """Where the entries end: at old leaves, and at empty branches, named by their parents.

        Args:
            entries: Rows at the tops of some subtrees, none of which is a leaf.
            complete: The class counts of the rows at each node that are not sent again.
        """
        nothing = Arrivals(np.zeros(0, dtype=int), complete[:0])
        ends, new = (self._slide(entries), None) if self.is_plain else self._walk(entries, complete)
        leaves, place = renumber(ends.node, len(self.tree))
        counts = Rows(self.data, ends.moved(place), len(leaves)).class_counts()
        return Arrivals(to_host(leaves), counts), new or nothing

    def _slide(self, entries: Entries) -> Entries:
        """Go down through thresholds alone, looking ever more seldom for the rows that are done."""
        cells, ended, steps = self.data.cells, [], 2
        column, threshold = self.questions.column, self.questions.threshold
        while True:
            node, start = entries.node, entries.row * cells.shape[1]
            for _ in range(steps):
                is_above = cells.take(start + column.take(node)) > threshold.take(node)
                node = self.next.take(node) + is_above
            done, entries = entries.moved(node).parted(self.paths.is_leaf.take(node))
            ended.append(done)
            if not len(entries):
                return Entries.join(ended)
            steps += 2

    def _walk(self, entries: Entries, complete: Array) -> tuple[Entries, Arrivals | None]:
        """Go down a level at a time, since the rows that arrive change the branches' shares."""
        nodes, ended, stranded, divided = len(self.tree), [], [], []
        known_weight = None  # of each node's rows whose value is known, where any is missing
        while True:
            known, branch, missing = self.questions.put(entries, self.data.cells)
            entries, stuck = self.paths.follow(known, branch)
            if stuck:
                stranded.append(stuck)
            if missing:
                if known_weight is None:
                    parent, stays = to_device(self.tree.parent), to_device(complete.sum(axis=1))
                    known_weight = stays + 1e-100  # so that a node with no rows divides by something
                known_weight += count([known.node], [nodes], known.weight)
                weight = stays + count([entries.node], [nodes], entries.weight)
                pieces = self.paths.shared_out(missing, weight / known_weight.take(parent))
                entries = Entries.join([entries, pieces])
                divided.append(missing)
            done, entries = entries.parted(self.paths.is_leaf.take(entries.node))
            ended.append(done)
            if not len(entries):
                break
        if not stranded:
            return Entries.join(ended), None

        known, branch, _ = self.questions.put(Entries.join(stranded), self.data.cells)
        children, arrived = make_children(known, branch, nodes)
        if known_weight is not None:
            weight = count([arrived.node], [len(children.parent)], arrived.weight)
            share = weight / known_weight.take(children.parent)
            arrived = Entries.join([arrived, children.shared_out(Entries.join(divided), share, nodes)])
        counts = Rows(self.data, arrived, len(children.parent)).class_counts()
        return Entries.join(ended), Arrivals(to_host(children.parent), counts)
