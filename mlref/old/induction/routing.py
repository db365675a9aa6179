"""Sending rows down: one level while a tree grows, or all the way through a finished tree."""

import numpy as np

from mlref.backend import Array, array_namespace, to_device, to_host
from mlref.kernels.blocks import block_size
from mlref.kernels.counting import count, renumber
from mlref.old.induction.entries import Entries
from mlref.old.induction.tree import LEAF, NOWHERE, NodeTests, Tree, find_child

_MAX_VALUES = 2**31


class Router:
    """Puts each entry's row to the test at its node."""

    def __init__(self, tests: NodeTests) -> None:
        self.column = to_device(tests.column)
        self.threshold = to_device(tests.threshold)
        self.any_nominal = np.isnan(tests.threshold[tests.column != LEAF]).any()
        self.subset_keys = None
        two_way = tests.subsets.astype(bool)
        if two_way.any():  # one sorted list of (node, value, branch), each packed into an integer
            keys = [
                (node * _MAX_VALUES + value) * 2 + branch
                for node in np.flatnonzero(two_way).tolist()
                for branch, values in enumerate(tests.subsets[node])
                for value in values
            ]
            self.subset_keys = to_device(np.sort([*keys, np.iinfo(np.int64).max]))
            self.two_way = to_device(two_way)

    def values(self, entries: Entries, cells: Array) -> Array:
        """What each entry's row holds in the attribute that its node tests."""
        return cells.ravel().take(entries.row * cells.shape[1] + self.column.take(entries.node))

    def branches(self, entries: Entries, cells: Array) -> tuple[Entries, Array, Entries | None]:
        """The entries that can answer, the branch that each takes, and the others, if any.

        No entry may be at a leaf.
        """
        xp = array_namespace(cells)
        value, threshold = self.values(entries, cells), self.threshold.take(entries.node)
        branch, unknown = value > threshold, xp.isnan(value)
        if self.any_nominal:  # the branch is the value's own number; fmax passes over NaN
            branch = xp.fmax(value * xp.isnan(threshold), branch).astype(np.intp)
        if self.subset_keys is not None:  # a value in neither subset is as good as unknown
            wanted, two_way = entries.node * _MAX_VALUES + branch, self.two_way.take(entries.node)
            key = self.subset_keys.take(xp.searchsorted(self.subset_keys, wanted * 2))
            branch, unknown = (
                xp.where(two_way, key % 2, branch),
                unknown | two_way & (key // 2 != wanted),
            )
        if not xp.count_nonzero(unknown):
            return entries, branch, None
        (known,) = (~unknown).nonzero()
        return entries.take(known), branch.take(known), entries.where(unknown)


def divide(
    entries: Entries, tests: NodeTests, cells: Array, router: Router | None = None
) -> tuple[Array, Array, Entries]:
    """Move entries down one level, making a child for each branch that some row takes.

    A row whose value is unknown enters every child, in proportion to the known rows there.

    Returns:
        Each child's parent and branch, on the host, and the entries at the children.
    """
    xp, nodes, router = array_namespace(cells), len(tests.column), router or Router(tests)
    tested = entries.where((router.column != LEAF).take(entries.node))
    known, branch, unknown = router.branches(tested, cells)

    width = int(branch.max()) + 1 if router.any_nominal and len(known) else 2
    taken, child = renumber(known.node * width + branch, nodes * width)
    parent, below = taken // width, known.moved(child)
    if unknown:
        weight = count([child], [len(taken)], known.weight)
        share = weight / count([parent], [nodes], weight).take(parent)
        n_children = xp.bincount(parent, minlength=nodes)
        pieces = unknown.shared_out(n_children.cumsum() - n_children, n_children, share)
        below = Entries.join([below, pieces])
    return to_host(parent), to_host(taken % width), below


class Descent:
    """Takes rows through a finished tree, sharing out unknowns by the training weights."""

    def __init__(self, tree: Tree) -> None:
        self.router = Router(tree.tests)
        self.is_leaf = to_device(tree.is_leaf)
        self.share = to_device(tree.shares)
        self.branch = to_device(tree.branch)
        self.first_child = to_device(tree.first_child)
        self.n_children = to_device(tree.n_children)

    def finish(self, entries: Entries, cells: Array) -> Entries:
        """Where the entries come to rest: at a leaf, or at a node whose branch is empty."""
        rested = []
        while True:
            at_leaf = self.is_leaf.take(entries.node)
            rested.append(entries.where(at_leaf))
            if len(rested[-1]) == len(entries):
                return Entries.join(rested)
            known, branch, unknown = self.router.branches(entries.where(~at_leaf), cells)
            first = self.first_child.take(known.node)
            if self.router.any_nominal:  # some branches may be empty
                child = find_child(first, self.n_children.take(known.node), self.branch, branch)
                rested.append(known.where(child == NOWHERE))
                entries = known.moved(child).where(child != NOWHERE)
            else:
                entries = known.moved(first + branch)
            if unknown:
                pieces = unknown.shared_out(self.first_child, self.n_children, self.share)
                entries = Entries.join([entries, pieces])

    def answers(self, cells: Array, estimates: Array) -> Array:
        """For each of some rows on the host, the blended `estimates` of the nodes it reaches."""
        answers, step = np.empty((len(cells), estimates.shape[1])), block_size() // 2
        estimates = to_device(estimates)
        for start in range(0, len(cells), step):
            block = to_device(np.ascontiguousarray(cells[start : start + step]))
            ends = self.finish(Entries.at_root(block), block)
            answers[start : start + step] = to_host(ends.blend(estimates, len(block)))
        return answers
