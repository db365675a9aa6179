"""The table of values by classes, for every nominal column at every node of a group."""

import math
from collections.abc import Iterator
from dataclasses import dataclass, replace
from itertools import compress
from typing import Any, NamedTuple

import numpy as np

from mlref.backend import Array, array_namespace, to_device, to_host
from mlref.errors import InputError
from mlref.kernels.blocks import block_size
from mlref.kernels.counting import count, renumber, wide_enough
from mlref.kernels.entries import Entries
from mlref.kernels.ranks import MISSING
from mlref.kernels.training_set import Group

MAX_TABLE_CELLS = 50_000_000

_CHEAP_CELLS = 8192
"""Scoring this many empty cells takes about as long as one more round of array calls."""


class Won(NamedTuple):
    """The nodes of a group whose winner is among some `Counted` columns. All are on the host.

    Attributes:
        nodes: Their numbers in the group.
        rows: Their places on the first axis of the counts.
        places: Their winners' places on the second.
    """

    nodes: Array
    rows: Array
    places: Array


@dataclass(kw_only=True)
class Counted:
    """The count tables of some columns at some nodes of a group.

    Attributes:
        columns: Which columns, on the host.
        nodes: Which nodes of the group, if not all.
        counts: Shape `(nodes, columns, branches, classes)`, for the rows whose value is known.
        weight: The weight of each node, missing values and all, shape `(nodes, 1)`.
    """

    columns: Array
    nodes: Array | None = None
    counts: Array
    weight: Array

    def part_of(self, figures: Array) -> Array:
        """What belongs to these nodes and columns, of an array with a place for all of them."""
        return figures[self._where]

    @property
    def _where(self) -> Any:
        return slice(None) if self.nodes is None else self.nodes[:, None], to_device(self.columns)

    def place_of(self, node: int, column: int) -> tuple[int, int] | None:
        """Where the table of a node and a column is among these, if it is."""
        if column not in self.columns:
            return None
        rows = (
            [node] if self.nodes is None else np.flatnonzero(to_host(self.nodes) == node).tolist()
        )
        return (rows[0], self.columns.tolist().index(column)) if rows else None

    def won(self, winner: Array) -> Won:
        """Where these columns won, given each node's winner on the host."""
        nodes = np.arange(len(winner)) if self.nodes is None else to_host(self.nodes)
        rows, places = (winner[nodes, None] == self.columns).nonzero()
        return Won(nodes[rows], rows, places)


@dataclass(kw_only=True)
class Tables(Counted):
    """The tables of nominal columns.

    Attributes:
        values: The number of the value on each branch, for all the nodes or for each.
        sides: If the values were put in two groups, masks of those on the left and on the right.
    """

    values: Array
    sides: Array | None = None

    def in_two(self, left: Array) -> "Tables":
        """The tables with two branches: the values marked `left`, and the others that occur."""
        xp, table = array_namespace(left), self.counts.T  # as it is in memory
        left = xp.ascontiguousarray(left.T)
        sides = xp.stack([left, ~left]) & (table.sum(axis=0) > 0)
        halves = xp.stack([(table * side).sum(axis=1) for side in sides + 0.0], axis=1)
        return replace(self, counts=halves.T, sides=sides.transpose(0, 3, 2, 1))

    def groups(self, won: Won) -> Array:
        """For each node that these columns won, the value numbers on the left and on the right."""
        assert self.sides is not None
        values, sides = to_host(self.values), to_host(self.sides)
        own = values[won.rows] if self.nodes is not None else np.tile(values, (len(won.rows), 1))
        left, right = sides[:, won.rows, won.places].tolist()
        subsets = np.full(len(won.nodes), None)
        for at, mine in enumerate(own.tolist()):
            subsets[at] = tuple(compress(mine, left[at])), tuple(compress(mine, right[at]))
        return subsets


def value_tables(group: Group) -> Iterator[Tables]:
    """For each node and nominal column, the weight of each class among the rows with each value.

    They come a few columns at a time. A value that no row of a node has may be left out.

    Examples:
        >>> rows = training_set("weather").rows()
        >>> (root,) = rows.groups(np.array([True]), weight=np.array([14.0]), root=np.array([0]))
        >>> next(value_tables(root)).counts[0, 0].tolist()  # outlook, by yes and no
        [[2.0, 3.0], [4.0, 0.0], [3.0, 2.0]]
    """
    data, nodes, entries = group.data, len(group.nodes), len(group.entries)
    xp, columns = array_namespace(group.weight), data.nominal
    while len(columns):  # those with about as many values are counted together
        values = max(int(data.ranks.n_values[columns[0]]), 1)
        if values > 16 and nodes * values > 2 * entries + _CHEAP_CELLS:
            yield from _present_values_only(group, columns[:1])
            columns = columns[1:]
            continue
        most = max(1, 4 * block_size() // max(entries, nodes * values * data.n_classes))
        padding = (values - data.ranks.n_values[columns[:most]]).cumsum() * nodes * data.n_classes
        together = max(1, int(np.count_nonzero(padding <= _CHEAP_CELLS)))
        some, columns = np.sort(columns[:together]), columns[together:]
        shape = nodes, values, data.n_classes
        counts = code_tables(group.entries, group.classes, group.codes(some), shape)
        yield Tables(
            columns=some, counts=counts, weight=group.weight[:, None], values=xp.arange(values)
        )


def _present_values_only(group: Group, column: Array) -> Iterator[Tables]:
    """Tables with a row for each value that occurs at the node.

    A column of identifiers would otherwise need nodes × values rows, nearly all of them empty.
    Nodes with about as many values are scored together, so that little is padding.
    """
    xp, nodes, entries = array_namespace(group.weight), len(group.nodes), group.entries
    limit, code = int(group.data.ranks.n_values[column[0]]) + 1, group.codes(column)[0]
    pairs, pair = renumber(entries.node * np.int64(limit) + code, nodes * limit)
    present = xp.bincount(pairs // limit, minlength=nodes)
    first = present.cumsum() - present
    place = xp.where(code == MISSING, 0, pair - first.take(entries.node) + 1)

    size_class = np.ceil(np.log2(to_host(present)) / 2).astype(int)  # 1, 4, 16, 64, ... values
    for size in np.unique(size_class).tolist():
        alike = to_device(size_class == size)
        some, mine = xp.flatnonzero(alike), xp.flatnonzero(alike.take(entries.node))
        width, part = int(present[some].max()), entries.take(mine)
        part = part.moved((alike.cumsum() - 1).take(part.node))
        shape = len(some), width, group.data.n_classes
        counts = code_tables(part, group.classes[mine], place[mine][None], shape)
        which = xp.minimum(first[some][:, None] + xp.arange(width), len(pairs) - 1)
        values, weight = pairs.take(which) % limit - 1, group.weight[some][:, None]
        yield Tables(columns=column, nodes=some, counts=counts, weight=weight, values=values)


def code_tables(entries: Entries, classes: Array, codes: Array, shape: tuple[int, ...]) -> Array:
    """Count `codes` of shape `(columns, entries)` into shape `(nodes, columns, values, classes)`.

    `shape` gives the nodes, values and classes. In memory the classes and values come first,
    because summing over a short axis is twenty times faster when that axis is the slowest one.
    """
    xp, columns, (nodes, values, n_classes) = array_namespace(codes), codes.shape[-2], shape
    if values * n_classes > MAX_TABLE_CELLS:
        raise InputError(
            f"A nominal column with {values:,} values and {n_classes:,} classes needs more "
            f"than the limit of {MAX_TABLE_CELLS:,} counts. If it identifies rows, leave it out."
        )
    in_memory, plane = (n_classes, values + 1, columns, nodes), columns * nodes
    kind = wide_enough(math.prod(in_memory))
    cell = codes.astype(kind, copy=False) * plane
    cell += (classes * ((values + 1) * plane) + entries.node).astype(kind)
    cell += xp.arange(0, plane, nodes, dtype=kind)[:, None]
    table = count([cell], [math.prod(in_memory)], entries.weight).reshape(in_memory)
    return table[:, 1:].transpose(3, 2, 1, 0)  # the first row counted the missing values


class Scoreboard:
    """Gathers scores that come a few columns at a time into arrays of shape `(nodes, columns)`.

    Attributes:
        scores: A named tuple of such arrays, of the type that was entered.
    """

    def __init__(self, nodes: int, columns: int) -> None:
        self._shape = columns, nodes  # so that each column's scores lie together in memory
        self.scores: Any = None

    def enter(self, counted: Counted, score: Any) -> None:
        """Write down the named tuple of figures that some tables scored. It may hold another."""
        if counted.nodes is None and counted.columns.tolist() == list(range(self._shape[0])):
            self.scores = score  # they are all there at once
            return
        if self.scores is None:
            self.scores = self._blank(score)
        self._write(self.scores, counted._where, score)

    def _blank(self, score: Any) -> Any:
        if isinstance(score, tuple):
            return type(score)(*map(self._blank, score))
        return array_namespace(score).zeros(self._shape, dtype=score.dtype).T

    def _write(self, boards: Any, where: Any, score: Any) -> None:
        for board, figures in zip(boards, score, strict=True):
            if isinstance(figures, tuple):
                self._write(board, where, figures)
            else:
                board[where] = figures
