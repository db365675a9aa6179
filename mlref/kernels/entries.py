"""Which rows are at which nodes.

An *entry* says that a row is at a node with some weight. A row whose value for a test is missing
goes down every branch with a part of its weight, and so becomes several entries.
"""

from collections.abc import Callable, Sequence
from dataclasses import dataclass

import numpy as np

from mlref.backend import Array, array_namespace
from mlref.errors import InputError
from mlref.kernels.counting import count, ranges, sort_with_order

MAX_ENTRIES = 100_000_000

LEAF = -1
"""The attribute that a leaf tests."""

NOWHERE = -1
"""The parent of a root, and the child at the end of an empty branch."""


@dataclass(slots=True)
class Entries:
    """Three arrays on the backend, with one place for each entry.

    Attributes:
        node: Where the entry is.
        row: Its row in the table.
        weight: How much of the row is there; `None` while every weight is 1, which is faster.

    Examples:
        >>> both = Entries.at_root(np.zeros((2, 1)))  # two rows at node 0
        >>> pieces = both.shared_out(np.array([1]), np.array([2]), np.array([1, 0.75, 0.25]))
        >>> print(pieces.node, pieces.row, pieces.weight)
        [1 2 1 2] [0 0 1 1] [0.75 0.25 0.75 0.25]
    """

    node: Array
    row: Array
    weight: Array | None

    @classmethod
    def at_root(cls, cells: Array, weight: Array | None = None) -> "Entries":
        """An entry at node 0 for each row of a table's cells."""
        rows = array_namespace(cells).arange(len(cells))
        return cls(rows * 0, rows, weight)

    def __len__(self) -> int:
        return len(self.row)

    @property
    def weights(self) -> Array:
        """The weights, even if they are all 1."""
        return array_namespace(self.row).ones(len(self)) if self.weight is None else self.weight

    def take(self, places: Array) -> "Entries":
        """The entries at some places."""
        weight = None if self.weight is None else self.weight.take(places)
        return Entries(self.node.take(places), self.row.take(places), weight)

    def where(self, mask: Array) -> "Entries":
        """The entries for which `mask` is true."""
        (places,) = mask.nonzero()
        return self if len(places) == len(mask) else self.take(places)

    def parted(self, mask: Array) -> tuple["Entries", "Entries"]:
        """The entries for which `mask` is true, and the others."""
        chosen = self.where(mask)
        return chosen, self.where(~mask) if len(chosen) else self

    def moved(self, node: Array) -> "Entries":
        """The same rows and weights at other nodes."""
        return Entries(node, self.row, self.weight)

    def handed(self, over: Callable[[Array], Array]) -> "Entries":
        """The same entries on the other side, by `to_host` or `to_device`."""
        weight = None if self.weight is None else over(self.weight)
        return Entries(over(self.node), over(self.row), weight)

    def weighing(self, weight: Array) -> "Entries":
        """The same rows at the same nodes, with other weights."""
        return Entries(self.node, self.row, weight)

    @staticmethod
    def join(parts: Sequence["Entries"]) -> "Entries":
        """Several lists of entries as one."""
        if len(parts) == 1:
            return parts[0]
        xp = array_namespace(parts[0].row)
        weighted = any(part.weight is not None for part in parts)
        return Entries(
            xp.concatenate([part.node for part in parts]),
            xp.concatenate([part.row for part in parts]),
            xp.concatenate([part.weights for part in parts]) if weighted else None,
        )

    def at(self, marked: Array) -> "Entries":
        """The entries at the nodes that are marked."""
        return self.where(marked.take(self.node))

    def shared_out(self, first_child: Array, n_children: Array, share: Array) -> "Entries":
        """Send each entry to all children of its node, each with that child's share of it."""
        copies = n_children.take(self.node)
        if int(copies.sum(dtype=np.int64)) > MAX_ENTRIES:
            raise InputError(
                f"Sharing out rows with missing values would make over {MAX_ENTRIES:,} pieces. "
                "A nominal column has both very many values and missing ones: impute them, group "
                "its values, or leave it out."
            )
        child = ranges(first_child.take(self.node), copies)
        weight = self.weights.repeat(copies) * share.take(child)
        return Entries(child, self.row.repeat(copies), weight)

    def blend(self, answers: Array, rows: int) -> Array:
        """For each row, the `answers` of its nodes, each weighted by how much of it is there."""
        xp = array_namespace(answers)
        if self.weight is None:  # each row is at one node, whole
            node = xp.empty_like(self.node)
            node[self.row] = self.node
            return answers.take(node, axis=0)
        parts = (answer.take(self.node) * self.weight for answer in answers.T)
        return xp.stack([count([self.row], [rows], part) for part in parts], axis=1)

    def merged(self, nodes: int, rows: int) -> "Entries":
        """Add up the pieces of a row that have met again at one node."""
        pair, order = sort_with_order(self.node * np.int64(rows) + self.row, nodes * rows)
        is_first = array_namespace(pair).ones(len(pair), dtype=bool)
        is_first[1:] = pair[1:] != pair[:-1]
        firsts = self.take(order[is_first])
        weight = count([is_first.cumsum() - 1], [len(firsts)], self.weights.take(order))
        return Entries(firsts.node, firsts.row, weight)
