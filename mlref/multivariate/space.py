"""The *instance space* of a linear tree: the columns, and the attributes built on the way down.

Built attributes are numbered after the table's columns, in the order of their making. A row holds
only those of its own path, side by side, so memory does not grow with the size of the tree.
"""

from collections.abc import Iterator
from typing import NamedTuple

import numpy as np

from mlref.backend import Array, to_device, to_host
from mlref.data.table import check_size
from mlref.logs import softmax
from mlref.old.induction.entries import Entries
from mlref.old.induction.routing import Descent
from mlref.old.induction.tree import LEAF, Tree


class Discriminant(NamedTuple):
    """The linear discriminant of one node, and the attributes that it builds.

    Attributes:
        number: Its place in the order of making, from 1.
        classes: The classes that it tells apart.
        coefficients: For each of them, a weight for every input and every inherited attribute.
        biases: One for each of them.
        inherited: The attributes built above the node.
        first: The number of its own first attribute.
        decimals: What its attributes are rounded to.
    """

    number: int
    classes: Array
    coefficients: Array
    biases: Array
    inherited: tuple[int, ...]
    first: int
    decimals: int

    @property
    def built(self) -> range:
        """Its attributes: each class's probability. Of two, the second would say nothing new."""
        return range(self.first, self.first + (len(self.classes) if len(self.classes) > 2 else 1))

    def values(self, inputs: Array) -> Array:
        """Its attributes for some rows, of shape `(rows, built)`."""
        probabilities = softmax(self.coefficients @ inputs.T + self.biases[:, None])
        return probabilities[: len(self.built)].T.round(self.decimals)


class Space:
    """The entries at one level of a tree, on the host, with the attributes built for each.

    Attributes:
        node: Where each entry is.
        row: Its row in the table.
        weight: How much of the row is there, if not all.
        built: The attributes built on its path so far, and NaN in the places left over.
    """

    def __init__(self, inputs: Array, weight: Array | None = None) -> None:
        self._inputs, self.weight = np.ascontiguousarray(inputs), weight
        self.row, self.built = np.arange(len(inputs)), np.empty((len(inputs), 0))
        self.node = self.row * 0

    def entries(self) -> Entries:
        """The entries on the backend, each as a row of its own."""
        weight = None if self.weight is None else to_device(self.weight)
        return Entries(to_device(self.node), to_device(np.arange(len(self.row))), weight)

    def follow(self, moved: Entries) -> None:
        """Go where `entries()` have gone, taking the built attributes along."""
        order = np.argsort(to_host(moved.node), kind="stable")
        self.node, source = to_host(moved.node)[order], to_host(moved.row)[order]
        self.row, self.built = self.row[source], self.built.take(source, axis=0)
        self.weight = None if moved.weight is None else to_host(moved.weight)[order]

    def at(self, node: int) -> slice:
        """Which entries are at a node."""
        return slice(*self.node.searchsorted([node, node + 1]))

    def inputs(self, node: int, inherited: int) -> Array:
        """What a discriminant at a node weighs: the columns as numbers, and what is passed down."""
        here = self.at(node)
        return np.hstack([self._inputs.take(self.row[here], axis=0), self.built[here, :inherited]])

    def extend(self, node: int, discriminant: Discriminant) -> None:
        """Give a node's entries the attributes of its discriminant."""
        start = len(discriminant.inherited)
        end = start + len(discriminant.built)
        if end > self.built.shape[1]:
            check_size(len(self.row), 4 * end)  # searching takes several copies
            spare = np.full((len(self.row), end - self.built.shape[1]), np.nan)
            self.built = np.hstack([self.built, spare])
        self.built[self.at(node), start:end] = discriminant.values(self.inputs(node, start))


def descend(
    tree: Tree, discriminants: dict[int, Discriminant], cells: Array, space: Space
) -> Iterator[tuple[Entries, Array, Array]]:
    """Take rows down, building each node's attributes as they pass.

    Yields:
        For each level: the entries that rest there, and what every entry was asked and answered.
    """
    columns = cells.shape[1]
    place = np.zeros(max((d.built.stop for d in discriminants.values()), default=columns), int)
    for each in discriminants.values():
        place[each.built] = len(each.inherited) + np.arange(len(each.built))

    # The descent is shown one column, which holds whatever each entry's own node tests.
    tests = tree.tests._replace(column=np.where(tree.is_leaf, LEAF, 0))
    descent = Descent(Tree.of(tree.parent, tree.branch, tree.counts, tests))
    for level in tree.levels():
        for node in discriminants.keys() & np.flatnonzero(np.bincount(space.node)).tolist():
            space.extend(node, discriminants[node])
        column = tree.tests.column[space.node]
        value, is_built = cells[space.row, np.minimum(column, columns - 1)], column >= columns
        value[is_built] = space.built[is_built.nonzero()[0], place[column[is_built]]]

        descent.is_leaf = to_device(tree.is_leaf | (np.arange(len(tree)) > level[-1]))  # one step
        moved = descent.finish(space.entries(), to_device(value[:, None]))
        has_moved = moved.node > int(level[-1])
        rested = moved.where(~has_moved)
        rows = space.row[to_host(rested.row)]
        yield Entries(to_host(rested.node), rows, to_host(rested.weights)), column, value
        space.follow(moved.where(has_moved))
        if not len(space.row):
            return
