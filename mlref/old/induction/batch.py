"""Some nodes of one level, with their entries side by side, ready to be counted."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from mlref.backend import Array, array_namespace, to_device, to_host
from mlref.kernels.blocks import block_size
from mlref.kernels.counting import Segments, sort_with_order
from mlref.old.induction.entries import Entries
from mlref.old.induction.growth import Level
from mlref.old.induction.rules import Split
from mlref.old.induction.training import TrainingSet


@dataclass
class Batch:
    """Nodes that are searched together.

    Attributes:
        nodes: Their numbers in the level, on the host. Inside the batch they count from 0.
        root: Which tree each belongs to, on the host.
        weight: The weight of each node.
        entries: Their entries, in order of node.
        classes: The class of each entry.
        by_node: Which stretch of the entries belongs to each node.
    """

    nodes: Array
    root: Array
    weight: Array
    entries: Entries
    classes: Array
    by_node: Segments

    def codes(self, data: TrainingSet, columns: Array) -> Array:
        """The entries' codes in some columns, shape `(columns, entries)`."""
        rows = self.entries.row
        if columns[-1] - columns[0] == len(columns) - 1:  # neighbours need no offsets
            return data.ranks.codes[columns[0] : columns[-1] + 1].take(rows, axis=1)
        return data.ranks.codes.ravel().take(to_device(columns * data.n_rows)[:, None] + rows)


CutWatcher = Callable[[Array, Array, Array, Array], None]
"""Is shown every cut that is tried, for the working: see `narration.record.Record.add_cuts`."""


class BestCuts(NamedTuple):
    """The best cut of some numeric columns. Each array's shape ends in `(columns, nodes)`.

    Attributes:
        below: The class counts below the cut, with the classes first.
        above: Those above it.
        cuts: How many cuts were admissible. If none was, the rest means nothing.
        low: The rank of the value just below the cut.
        high: That of the value just above it.
    """

    below: Array
    above: Array
    cuts: Array
    low: Array
    high: Array


class Offer(NamedTuple):
    """The splits that some columns offer to some nodes of a batch.

    Attributes:
        columns: The columns, on the host. Nominal ones are in rising order.
        split: Its arrays have the leading shape `(columns, nodes)`.
        nodes: Which nodes of the batch, if not all.
        values: For nominal columns, the value number in each row of the tables.
        sides: For nominal values in two groups, masks of the rows that went left and right.
        ranks: For numeric columns, the ranks just below and just above the cut.
    """

    columns: Array
    split: Split
    nodes: Array | None = None
    values: Array | None = None
    sides: Array | None = None
    ranks: tuple[Array, Array] | None = None

    def values_at(self, node: int) -> Array:
        """The value number in each row of one node's tables."""
        assert self.values is not None
        return self.values if self.nodes is None else self.values[node]

    def groups(self, column: int, node: int) -> tuple[tuple[int, ...], ...]:
        """The value numbers that went left and right, at one place of an offer on the host."""
        assert self.sides is not None
        return tuple(
            tuple(self.values_at(node)[side].tolist()) for side in self.sides[:, column, node]
        )

    def grouped(self, left: Array) -> "Offer":
        """This offer with two branches: the values marked `left`, and the other values present."""
        xp, table = array_namespace(left), self.split.table
        sides = xp.stack([left, ~left]) & (table.sum(axis=-1) > 0)
        halves = xp.moveaxis((table * sides[..., None]).sum(axis=-2), 0, -2)
        return self._replace(split=self.split._replace(table=halves), sides=sides)


def batches(data: TrainingSet, level: Level, entries: Entries, wanted: Array) -> Iterator[Batch]:
    """Divide the `wanted` nodes of a level into batches of about one block of entries."""
    xp, nodes = array_namespace(entries.row), np.flatnonzero(wanted)
    if not len(nodes):
        return
    number = np.where(wanted, wanted.cumsum() - 1, len(nodes))  # the others sort to the end
    node, order = sort_with_order(to_device(number).take(entries.node), len(nodes) + 1)
    bounds = to_host(xp.searchsorted(node, xp.arange(len(nodes) + 1, dtype=node.dtype)))

    # A node takes room for its entries, and for a table of class counts in every column.
    room = bounds[:-1] + np.arange(len(nodes)) * (data.n_classes + data.n_columns // 16)
    firsts = np.flatnonzero(np.diff(room // block_size(), prepend=-1)).tolist()
    for first, end in zip(firsts, [*firsts[1:], len(nodes)], strict=True):
        stretch = slice(bounds[first], bounds[end])
        mine = entries.take(order[stretch]).moved(node[stretch] - np.intp(first))
        yield Batch(
            nodes[first:end],
            level.root[nodes[first:end]],
            to_device(level.counts[nodes[first:end]].sum(axis=1)),
            mine,
            data.classes.take(mine.row),
            Segments(to_device(np.diff(bounds[first : end + 1]))),
        )
