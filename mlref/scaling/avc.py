"""AVC sets: for one node and one Attribute, the weight of each Value in each Class.

They are all that a tree algorithm ever asks of a node's rows, and their size does not depend on
how many rows there are.
"""

from collections.abc import Iterator
from typing import NamedTuple

import numpy as np

from mlref.backend import Array, array_namespace, to_device, to_host
from mlref.kernels.counting import count
from mlref.old.induction.batch import Batch, CutWatcher, Offer
from mlref.old.induction.entries import Entries
from mlref.old.induction.numeric import cuts_in_tables, offer_of
from mlref.old.induction.routing import divide
from mlref.old.induction.rules import Rules, Split
from mlref.old.induction.training import TrainingSet
from mlref.old.induction.tree import LEAF, NodeTests


class Block(NamedTuple):
    """The AVC sets of some columns of one kind, with about as many values.

    Attributes:
        columns: Which, in rising order, on the host.
        table: Weights of shape `(classes, 1 + values, columns, nodes)`. Value 0 is the gap.
    """

    columns: Array
    table: Array


def empty_blocks(data: TrainingSet, nodes: int) -> list[Block]:
    """AVC sets of every column at some nodes, with nothing counted. Numeric ones come first."""
    xp, values, blocks = array_namespace(data.cells), np.maximum(data.ranks.n_values, 1), []
    kind = np.where(data.is_numeric, -1, np.ceil(np.log2(values)))  # 1, 2, 4, 8, ... labels
    for columns in (np.flatnonzero(kind == each) for each in np.unique(kind)):
        shape = data.n_classes, 1 + int(values[columns].max()), len(columns), nodes
        blocks.append(Block(columns, xp.zeros(shape)))
    return blocks


def counts_per_node(data: TrainingSet) -> int:
    """How many numbers the AVC sets of one node hold."""
    shapes = (block.table.shape for block in empty_blocks(data, nodes=0))
    return sum(classes * values * columns for classes, values, columns, _ in shapes)


class AVCSets(Batch):
    """Some nodes of a level, as a batch that has tables in place of entries."""

    def __init__(self, nodes: Array, weight: Array, blocks: list[Block]) -> None:
        self.nodes, self.weight, self.blocks = nodes, weight, blocks

    def add(self, entries: Entries, codes: Array, classes: Array) -> None:
        """Count some entries of a chunk, whose `codes` have the shape `(columns, rows)`."""
        xp, nodes = array_namespace(codes), len(self.nodes)
        codes, classes = codes.take(entries.row, axis=1), classes.take(entries.row).astype(np.intp)
        for columns, table in self.blocks:
            code = codes if len(self.blocks) == 1 else codes[to_device(columns)]
            place = xp.arange(len(columns))[:, None] * nodes + entries.node
            cell = (classes * table.shape[1] + code) * (len(columns) * nodes) + place
            weight = xp.broadcast_to(entries.weights, cell.shape).ravel()
            xp.add.at(table.ravel(), cell.ravel(), weight)  # in place, so no second table is made

    def nominal_offers(self, data: TrainingSet) -> Iterator[Offer]:
        """The AVC set of a nominal attribute is the table of its split."""
        for columns, table in self.blocks:
            if not data.is_numeric[columns[0]]:
                split = Split(table[:, 1:].transpose(2, 3, 1, 0), self.weight)
                yield Offer(columns, split, values=array_namespace(table).arange(len(table[0]) - 1))

    def numeric_offer(self, rules: Rules, watch: CutWatcher | None) -> Offer:
        """That of a numeric attribute gives the two sides of every cut."""
        columns, table = self.blocks[0]
        cuts = cuts_in_tables(table[:, 1:], self, rules, columns, watch)
        return offer_of(self, [(columns, cuts)])

    def parts(self, nodes: int) -> Iterator["AVCSets"]:
        """The same sets, so many nodes at a time."""
        for part in (slice(start, start + nodes) for start in range(0, len(self.nodes), nodes)):
            blocks = [Block(c, table[..., part]) for c, table in self.blocks]
            yield AVCSets(self.nodes[part], self.weight[part], blocks)

    def children(self, data: TrainingSet, tests: NodeTests) -> tuple[Array, Array, Array]:
        """The parent, the branch and the class counts of each child, with no pass over the rows.

        Each count in the tested attribute's AVC set is sent down as if it were one heavy row.
        """
        found = []
        for columns, table in self.blocks:
            nodes = np.flatnonzero(np.isin(tests.column, columns))
            places, nodes = to_device(columns.searchsorted(tests.column[nodes])), to_device(nodes)
            tested = table[:, :, places, nodes]
            classes, code, which = filled = tested.nonzero()
            found.append((nodes.take(which), code, classes, tested[filled]))
        xp = array_namespace(self.weight)
        node, code, classes, weight = (xp.concatenate(field) for field in zip(*found, strict=True))

        cells = data.ranks.value(to_device(tests.column).take(node), code)[:, None]
        of_that_cell = tests._replace(column=np.where(tests.column == LEAF, LEAF, 0))
        entries = Entries(node, xp.arange(len(node)), weight)
        parent, branch, below = divide(entries, of_that_cell, cells)
        shape = len(parent), data.n_classes
        counts = count([below.node, classes.take(below.row)], shape, below.weight)
        return self.nodes[parent], branch, to_host(counts)
