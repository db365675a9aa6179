"""Refilling a branch with all the rows of its parent, as error-based pruning does to raise it.

The answer is that of `pruning.base.refilled`, which grows a copy of the branch. But pruning asks
at every node what a refilled branch would cost, and nearly always leaves it as it is. So no copy is
made until it is wanted, and rows that are sure to end where they already are do not move.
"""

from collections.abc import Iterator
from contextlib import contextmanager
from typing import TYPE_CHECKING

import numpy as np

from mlref.backend import Array, array_namespace, backend_in_use, to_device, to_host, use_backend
from mlref.kernels.counting import count, renumber
from mlref.kernels.entries import NOWHERE, Entries
from mlref.kernels.forests import graft
from mlref.kernels.routing import Children, Paths, Questions, make_children
from mlref.kernels.training_set import Rows, TrainingSet

if TYPE_CHECKING:
    from mlref.induction.tree import Tree

_FEW_ENTRIES = 2**13
"""With fewer entries, a step down costs little more than the array calls that it makes."""

_NO_CHILDREN = Children(np.zeros(0, dtype=int), np.zeros(0, dtype=int))


class Holdings:
    """The training rows of a tree that is being pruned, each kept at the leaf where it ended.

    The rows at a node are found by looking up from there, so the memory does not depend on the
    tree's depth. A *complete* row has no missing value that is tested, and so takes one path only.

    Attributes:
        top: For each node, the highest node above it that was settled before this wave.
        complete: The class counts of the complete rows at each settled node.
        height: The most tests below each settled node.

    Examples:
        >>> rows = training_set("weather").rows()
        >>> tree = mlref.trees.ID3().grower(rows).grow(rows)
        >>> held, root, sunny = Holdings(tree, rows), np.array([0]), np.array([1])
        >>> held.rise_to(np.array([1, 3]), children=np.arange(4, 8), families=np.array([0, 2]))
        >>> held.rise_to(root, children=np.arange(1, 4), families=np.array([0]))
        >>> held.leaves_if_raised(root, sunny)[2].tolist()  # all 14 days, by humidity
        [[3.0, 4.0], [6.0, 1.0]]
    """

    def __init__(self, tree: "Tree", rows: Rows) -> None:
        self.tree, self.data, self._sender = tree, rows.data, _Sender(tree, rows.data)
        self.is_complete = _complete_rows(tree, rows.data)
        self.top, self.height = np.arange(len(tree)), np.zeros(len(tree), dtype=int)
        self._judged = self.top[:0]

        ends, new = self._sender.ends(rows, len(list(tree.levels())) - 1)
        at = np.concatenate([self.top, new.parent])  # an empty branch's rows stay at its parent
        self.resting = ends.moved(to_device(at).take(ends.node)) if len(new.parent) else ends
        self.complete = self._count_complete(tree, self.resting)

    def _count_complete(self, tree: "Tree", ends: Entries) -> Array:
        if self.is_complete is None:
            return tree.counts.copy()
        return Rows(
            self.data, ends.where(self.is_complete.take(ends.row)), len(tree)
        ).class_counts()

    def rise_to(self, nodes: Array, children: Array, families: Array) -> None:
        """Begin a wave, given its nodes' children, and where each family starts among those."""
        above = np.arange(len(self.top))
        above[self._judged] = self.tree.parent[self._judged]
        self.top, self._judged = above.take(self.top), children
        self.complete[nodes] = np.add.reduceat(self.complete[children], families)
        height = self.height[children] * (self.tree.n_children[children] > 0)
        self.height[nodes] = np.maximum.reduceat(height, families) + 1

    def _target(self, nodes: Array, child: Array) -> Array:
        """For each node below one of `nodes`, that one's `child`. For any other, `NOWHERE`."""
        of_node = np.full(len(self.tree) + 1, NOWHERE)  # the last is for the parent of a root
        of_node[nodes] = child
        return of_node.take(self.tree.parent.take(self.top))

    def _moved(self, entries: Entries, target: Array) -> Rows:
        """Some entries at their targets, with the pieces of each row put together again."""
        entries = entries.moved(to_device(target).take(entries.node))
        if self.is_complete is not None:
            entries = entries.merged(len(self.tree), self.data.n_rows)
        return Rows(self.data, entries)

    def leaves_if_raised(self, nodes: Array, child: Array) -> tuple[Array, Array, Array]:
        """The leaves below each inner `child` that could change if it got all its parent's rows.

        Returns:
            For each such leaf: the child that it is below, its number, and its new class counts.
            A branch that has been empty so far has the number `NOWHERE`.
        """
        target = self._target(nodes, child)
        is_sent, is_there = target != NOWHERE, target == self.top
        if self.is_complete is None:
            sent = self.resting.at(to_device(is_sent & ~is_there))
        else:  # new rows change the shares in which the others are divided
            sent = self.resting.at(to_device(is_sent))
            sent = sent.where(~(to_device(is_there).take(sent.node) & self.is_complete[sent.row]))

        with _where_quickest(self._moved(sent, target)) as rows:
            ends, new = self._sender.ends(rows, self.height[child].max(), self.complete)
            leaf, place = renumber(ends.node, len(self.tree) + len(new.parent))
            leaf, counts = (
                to_host(leaf),
                Rows(rows.data, ends.moved(place), len(leaf)).class_counts(),
            )
        old = leaf[: len(leaf) - len(new.parent)]
        counts[: len(old)] += self.complete[old]
        below = self.top.take(np.concatenate([old, new.parent]))
        return below, np.where(leaf < len(self.tree), leaf, NOWHERE), counts

    def raise_branches(self, nodes: Array, child: Array) -> "Tree":
        """Graft a refilled copy of each child's subtree in its parent's place. Gives the copies."""
        target, start = self._target(nodes, child), len(self.tree)
        sent, others = self.resting.parted(to_device(target != NOWHERE).take(self.resting.node))
        with _where_quickest(self._moved(sent, target)) as rows:
            ends, new = self._sender.ends(rows, self.height[child].max())
            copies, number = _copied(self.tree, child, new)
            ends = ends.moved(to_device(number).take(ends.node))
            copies.counts = copies.sum_below(Rows(rows.data, ends, len(copies)).class_counts())
        ends = ends.handed(to_device)
        graft(self.tree, nodes, copies)

        self.resting = Entries.join([others, ends.moved(ends.node + start)])
        self.top = np.concatenate([self.top, np.arange(start, len(self.tree))])
        self.height = np.concatenate([self.height, np.zeros(len(copies), dtype=int)])
        self.complete = np.concatenate([self.complete, self._count_complete(copies, ends)])
        self._sender = _Sender(self.tree, self.data)
        return copies


def _complete_rows(tree: "Tree", data: TrainingSet) -> Array | None:
    """Which rows are sure to take one path only through a tree, or `None` if all are."""
    xp, tests = array_namespace(data.cells), tree.tests.at(~tree.is_leaf)
    if any(tests.subsets):  # a value that is in neither subset counts as missing
        return xp.zeros(data.n_rows, dtype=bool)
    columns = np.unique(tests.column[data.has_missing[tests.column]])
    return ~xp.isnan(data.cells)[:, to_device(columns)].any(axis=1) if len(columns) else None


def _copied(tree: "Tree", tops: Array, new: Children) -> tuple["Tree", Array]:
    """The subtrees below some nodes, with `new` leaves added, and every node's number in them."""
    old = np.concatenate(list(tree.levels(tops)))
    nodes = np.concatenate([old, len(tree) + np.arange(len(new.parent))])
    parent = np.concatenate([tree.parent[old], new.parent])
    branch = np.concatenate([tree.branch[old], new.branch])
    branch[: len(tops)] = 0
    tests = tree.tests.join([tree.tests.at(old), tree.tests.leaves(len(new.parent))])

    number = np.full(len(tree) + len(new.parent), NOWHERE)
    number[old] = np.arange(len(old))
    order = np.lexsort((branch, number[parent]))  # each new leaf goes in among its siblings
    number[nodes[order]] = np.arange(len(nodes))
    counts = np.zeros((len(nodes), 0))
    return tree.of(number[parent[order]], branch[order], counts, tests.at(order)), number


@contextmanager
def _where_quickest(rows: Rows) -> Iterator[Rows]:
    """The same rows, but on the host if they are too few to be worth a GPU's while."""
    if backend_in_use() is np or len(rows.entries) >= _FEW_ENTRIES:
        yield rows
        return
    with use_backend("numpy"):
        yield Rows(rows.data.on_host, rows.entries.handed(to_host))


class _Sender:
    """Sends rows down the subtrees of a tree, whose nodes may meanwhile become leaves."""

    def __init__(self, tree: "Tree", data: TrainingSet) -> None:
        self.tree, is_test = tree, ~tree.is_leaf
        has_missing = data.has_missing[tree.tests.column[is_test]].any()
        self.is_plain = not has_missing and not np.isnan(tree.tests.threshold[is_test]).any()
        self._ways: dict[object, tuple[Questions, Paths]] = {}  # for each backend

    def ends(self, rows: Rows, height: int, stay: Array | None = None) -> tuple[Entries, Children]:
        """Where some rows end, and the empty branches that they fill, numbered after the nodes.

        Args:
            rows: Rows at the tops of some subtrees.
            height: The most tests that any can meet.
            stay: The class counts of further rows that are at each node already.
        """
        if self.is_plain:
            return self._slide(rows.entries, rows.data.cells, height), _NO_CHILDREN
        weight = np.zeros(len(self.tree)) if stay is None else stay @ np.ones(stay.shape[1])
        return self._walk(rows.entries, rows.data.cells, to_device(weight))

    def _slide(self, entries: Entries, cells: Array, height: int) -> Entries:
        """Go down through thresholds alone. A leaf has a test that leads every row to itself."""
        tree, is_leaf, ended = self.tree, self.tree.is_leaf, []
        column = to_device(np.maximum(tree.tests.column, 0))
        threshold = to_device(tree.tests.threshold)  # nothing is above a leaf's NaN
        first = to_device(np.where(is_leaf, np.arange(len(tree)), tree.first_child))
        node, start = entries.node, entries.row * cells.shape[1]
        for step in range(1, height + 1):
            node = first.take(node) + (cells.take(start + column.take(node)) > threshold.take(node))
            if step % 3 == 0 and len(node) > _FEW_ENTRIES // 8 and array_namespace(node) is np:
                done, entries = entries.moved(node).parted(is_leaf.take(node))
                ended.append(done)
                node, start = entries.node, entries.row * cells.shape[1]
        return Entries.join([*ended, entries.moved(node)])

    def _walk(self, entries: Entries, cells: Array, stay: Array) -> tuple[Entries, Children]:
        """Go down a level at a time, since the rows that arrive change the branches' shares."""
        tree, nodes, xp = self.tree, len(self.tree), array_namespace(cells)
        if xp not in self._ways:
            self._ways[xp] = Questions(tree.tests), Paths(tree)
        (questions, paths), is_leaf = self._ways[xp], to_device(tree.is_leaf)
        parent, ended, stranded, divided = to_device(tree.parent), [], [], []
        known_weight = stay + 1e-100  # of each node's known values, which is never quite 0
        while True:
            done, entries = entries.parted(is_leaf.take(entries.node))
            ended.append(done)
            if not len(entries):
                break
            known, branch, missing = questions.put(entries, cells)
            entries, stuck = paths.follow(known, branch)
            if stuck:
                stranded.append(stuck)
            if missing:
                known_weight += count([known.node], [nodes], known.weight)
                weight = stay + count([entries.node], [nodes], entries.weight)
                pieces = paths.shared_out(missing, weight / known_weight.take(parent))
                entries = Entries.join([entries, pieces])
                divided.append(missing)
        if not stranded:
            return Entries.join(ended), _NO_CHILDREN

        known, branch, _ = questions.put(Entries.join(stranded), cells)
        new, arrived = make_children(known, branch, nodes)
        if divided:
            weight = count([arrived.node], [len(new.parent)], arrived.weight)
            pieces = new.shared_out(Entries.join(divided), weight / known_weight[new.parent], nodes)
            arrived = Entries.join([arrived, pieces])
        ended.append(arrived.moved(arrived.node + nodes))
        return Entries.join(ended), Children(*map(to_host, new))
