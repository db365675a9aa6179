"""A tree whose thresholds are ramps, and how rows go down it.

A row on a ramp becomes two entries, whose weights are its memberships in the two children. So
memberships multiply along a path. Nominal tests and gaps work as in a crisp tree.

If `max_paths` is set, only so many of a row's pieces, its strongest, go on from each level. A
weaker piece stops at the node that it has reached, and that node answers for it.
"""

from collections.abc import Callable, Iterator
from dataclasses import dataclass

import numpy as np

from mlref.backend import Array, array_namespace, to_device, to_host
from mlref.fuzzy.paths import check_size, rows_at_once, strongest
from mlref.fuzzy.sets import ramp
from mlref.kernels.blocks import block_size
from mlref.old.induction.entries import Entries
from mlref.old.induction.growth import Level, grow
from mlref.old.induction.routing import Descent, Router, divide
from mlref.old.induction.training import TrainingSet
from mlref.old.induction.tree import NodeTests, Tree

WIDEST = 1e300
"""No ramp is wider, so that arithmetic on widths cannot overflow."""


@dataclass(frozen=True, eq=False)
class RampTree:
    """A tree, with two more arrays that have a place for each node.

    Attributes:
        tree: The tests and the fuzzy class counts. A threshold is the middle of its ramp.
        width: The width of each node's ramp, or 0.
        label: What each node answers: class shares, or one number in a regression tree.
    """

    tree: Tree
    width: Array
    label: Array

    def cut_to(self, pruned: Tree) -> "RampTree":
        """A pruned copy of `tree`, with the widths and labels that its nodes had."""
        original = self.tree.originals(pruned)
        return RampTree(pruned, self.width[original] * ~pruned.is_leaf, self.label[original])

    def output(self, cells: Array, max_paths: int | None) -> Array:
        """For each row, the sum of membership times label over the nodes where it rests."""
        labels = self.label.reshape(len(self.tree), -1)
        output = np.empty((len(cells), labels.shape[1]))
        for rows, ends in self.ends(cells, max_paths):
            output[rows] = ends.blend(labels, len(output[rows]))
        return output

    def ends(self, cells: Array, max_paths: int | None) -> Iterator[tuple[slice, Entries]]:
        """Each block of rows, and on the host, where its pieces come to rest and their sizes."""
        descent, step = Descent(self.tree), min(block_size() // 4, rows_at_once(self.tree))
        descent.router = router = _BoundedRouter(self.tree.tests, self.width, max_paths)
        for start in range(0, len(cells), step):
            rows, router.stopped = slice(start, start + step), []
            block = to_device(np.ascontiguousarray(cells[rows]))
            ends = Entries.join([descent.finish(Entries.at_root(block), block), *router.stopped])
            yield rows, Entries(*map(to_host, (ends.node, ends.row, ends.weights)))


class SoftRouter(Router):
    """Sends an entry that is on a ramp down both branches."""

    def __init__(self, tests: NodeTests, width: Array) -> None:
        super().__init__(tests)
        self.width = to_device(width)

    def branches(self, entries: Entries, cells: Array) -> tuple[Entries, Array, Entries | None]:
        """The pieces that can answer, the branch that each takes, and the others, if any."""
        xp = array_namespace(cells)
        known, branch, unknown = super().branches(entries, cells)
        threshold, width = self.threshold.take(known.node), self.width.take(known.node)
        left = ramp(self.values(known, cells), threshold, width)

        on_ramp = (left > 0) & (left < 1)
        first = Entries(known.node, known.row, known.weights * xp.where(on_ramp, left, 1))
        second = Entries(known.node, known.row, known.weights * (1 - left)).where(on_ramp)
        branch = xp.concatenate([branch * ~on_ramp, xp.ones(len(second), dtype=np.intp)])
        return Entries.join([first, second]), branch, unknown


class _BoundedRouter(SoftRouter):
    """Sets aside the pieces that are too weak to go on."""

    def __init__(self, tests: NodeTests, width: Array, max_paths: int | None) -> None:
        super().__init__(tests, width)
        self.max_paths = max_paths
        self.stopped: list[Entries] = []

    def branches(self, entries: Entries, cells: Array) -> tuple[Entries, Array, Entries | None]:
        strong = strongest(entries, len(cells), self.max_paths)
        self.stopped.append(entries.where(~strong))
        return super().branches(entries.where(strong), cells)


SoftChooser = Callable[[Level, Entries], tuple[NodeTests, Array]]
"""Gives a level's tests, and the widths of their ramps."""


class SoftRows(TrainingSet):
    """A training set whose rows are divided softly."""

    def grow(self, choose: SoftChooser, max_paths: int | None) -> tuple[Tree, Array]:
        """A tree from the usual growth loop, and the width at each of its nodes."""
        self._widths: list[Array] = []
        whole = self._everything.weights

        def choose_for_the_strong(level: Level, entries: Entries) -> NodeTests:
            check_size(len(entries), max_paths)
            members = Entries(entries.node, entries.row, entries.weights / whole.take(entries.row))
            self._strong = entries.where(strongest(members, self.n_rows, max_paths))
            level = level._replace(counts=self.class_counts(self._strong, len(level.counts)))
            tests, width = choose(level, self._strong)
            self._widths.append(width)
            return tests

        return grow(self, self.at_root, choose_for_the_strong), np.concatenate(self._widths)

    def divide(self, entries: Entries, tests: NodeTests) -> tuple[Array, Array, Entries]:
        """Move those of the entries that were strong enough down one level."""
        return divide(self._strong, tests, self.cells, SoftRouter(tests, self._widths[-1]))
