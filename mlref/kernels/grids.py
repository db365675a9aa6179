"""Counting numbers by the intervals between fixed thresholds, in memory or a chunk at a time."""

from collections.abc import Callable, Iterator, Mapping, Sequence
from copy import copy

import numpy as np

from mlref.backend import Array, array_namespace, to_device, to_host
from mlref.kernels.blocks import block_size, stretches
from mlref.kernels.cuts import Cuts, best_in_tables, rank_tables
from mlref.kernels.entries import Entries
from mlref.kernels.ranks import MISSING, Ranks
from mlref.kernels.sweeps import CutRules
from mlref.kernels.tables import Tables
from mlref.kernels.training_set import Group, Rows, TrainingSet


class Grid(Ranks):
    """Ranks that need no sorting: a number's rank is the place of its interval, from 1.

    Examples:
        >>> grid = Grid(np.array([[65.0], [70], [np.nan], [96]]), {0: np.array([70, 80])}, [0])
        >>> print(grid.codes)
        [[1 1 0 3]]
    """

    def __init__(self, cells: Array, cuts: Mapping[int, Array], n_labels: Sequence[int]) -> None:
        # A code stands for a missing value, a label's number, or the upper end of an interval.
        meanings = [
            [np.nan, *cuts[j], np.finfo(float).max] if j in cuts else [np.nan, *range(n)]
            for j, n in enumerate(n_labels)
        ]
        sizes = np.array([len(column) for column in meanings])
        starts = sizes.cumsum() - sizes
        self.n_values = sizes - 1
        self._distinct = to_device(np.concatenate(meanings))
        self._rank_zero = to_device(starts)
        self._cuts = {j: self._distinct[starts[j] + 1 :][: len(cuts[j])] for j in cuts}
        self.codes = self._encode(cells).astype(np.int32)

    def _encode(self, cells: Array) -> Array:
        xp, columns = array_namespace(cells), cells.T.copy()
        is_missing = xp.isnan(columns)
        for j, cuts in self._cuts.items():
            columns[j] = xp.searchsorted(cuts, columns[j])
        return xp.where(is_missing, MISSING, columns + 1)

    def encode(self, cells: Array) -> Array:
        """Some host cells as codes of one or two bytes, shape `(columns, rows)`."""
        smallest = np.min_scalar_type(self.n_values.max())
        return to_host(self._encode(to_device(cells)).astype(smallest))

    def decode(self, codes: Array) -> Array:
        """Cells that answer every possible test as the encoded ones did."""
        return self._distinct.take(codes.T + self._rank_zero)

    def midpoint(self, column: Array, low: Array, high: Array) -> Array:
        """The middle one of the thresholds that lie between two intervals."""
        return self.value(column, (low + high) // 2)


def interval_tables(group: Group) -> Iterator[tuple[Array, Array]]:
    """A few numeric columns at a time, with their tables: `(nodes, columns, ranks, classes)`."""
    data = group.data
    cells = len(group.nodes) * int(data.ranks.n_values[data.numeric].max(initial=0))
    step = 8 * block_size() // max(cells * data.n_classes, len(group.entries))
    for some in stretches(len(data.numeric), step):
        yield data.numeric[some], rank_tables(group, data.numeric[some])


def marked_points(table: Array, mark: Callable[[Array], Array]) -> Iterator[tuple[Array, ...]]:
    """In each of some `interval_tables`, the points between filled rows that `mark` picks out.

    Yields:
        For some tables with about as many points: their nodes, their columns, and how many rows
        lie below each point, shape `(points, tables)`. The start of a table is a point, and so is
        its end, which is repeated as padding. Tables with no other point are left out.

    Examples:
        >>> table = np.array([[[[1, 0], [0, 0], [1, 0], [0, 1]]]])
        >>> ((_, _, below),) = marked_points(table, lambda rows: rows[1:, 0] != rows[:-1, 0])
        >>> below.ravel()
        array([0, 3, 4])
    """
    xp, (nodes, columns, rows, classes) = array_namespace(table), table.shape
    owner, row = (table.T.sum(axis=0) > 0).reshape(rows, -1).T.nonzero()
    filled = table.T.reshape(classes, -1).take(row * (columns * nodes) + owner, axis=1).T
    (before,) = (mark(filled) & (owner[1:] == owner[:-1])).nonzero()
    if not len(before):
        return
    number = xp.bincount(owner.take(before), minlength=columns * nodes)
    first, on_host = number.cumsum() - number, to_host(number)

    by_size = np.argsort(on_host, kind="stable")[np.count_nonzero(on_host == 0) :]
    while len(by_size):
        widest = int(on_host[by_size[-1]]) + 2
        step = max(1, 4 * block_size() // (widest**2 * classes))
        some, by_size = to_device(by_size[-step:]), by_size[:-step]
        point = xp.arange(widest)[:, None]
        place = before.take(xp.minimum(first[some] + point - 1, len(before) - 1))
        below = xp.where(point > number[some], rows, row.take(place) + 1) * (point > 0)
        yield some % nodes, some // nodes, below


class AVCSets(Group):
    """A group that keeps, in place of its entries, a table of values by classes for each column.

    Attributes:
        blocks: Columns of one kind and about as many values, with their tables. Those have the
            shape `(classes, 1 + values, columns, nodes)`, and count missing values in front.

    Examples:
        >>> data = training_set("weather")
        >>> root = AVCSets(data, nodes=np.array([0]), weight=np.array([14.0]))
        >>> root.add(data.rows().entries, data.ranks.codes, data.classes)
        >>> next(root.value_tables()).counts[0, 0].tolist()  # humidity, by yes and no
        [[3.0, 4.0], [6.0, 1.0]]
    """

    def __init__(self, data: TrainingSet, nodes: Array, weight: Array) -> None:
        self.data, self.nodes, self.weight = data, nodes, to_device(weight)
        xp, values = array_namespace(data.cells), np.maximum(data.ranks.n_values, 1)
        kind = np.where(data.is_numeric, -1, np.ceil(np.log2(values)))  # 1, 2, 4, 8, ... labels
        self.blocks: list[tuple[Array, Array]] = []
        for columns in (np.flatnonzero(kind == each) for each in np.unique(kind)):
            shape = data.n_classes, 1 + int(values[columns].max()), len(columns), len(nodes)
            self.blocks.append((columns, xp.zeros(shape)))

    @property
    def counts_per_node(self) -> int:
        """How many numbers the tables of one node hold."""
        return sum(int(np.prod(table.shape[:-1])) for _, table in self.blocks)

    def add(self, entries: Entries, codes: Array, classes: Array) -> None:
        """Count some entries of a chunk, given the codes and the classes of its rows."""
        xp, nodes = array_namespace(codes), len(self.nodes)
        codes, classes = codes.take(entries.row, axis=1), classes.take(entries.row).astype(np.intp)
        for columns, table in self.blocks:
            code = codes if len(self.blocks) == 1 else codes[to_device(columns)]
            place = xp.arange(len(columns))[:, None] * nodes + entries.node
            cell = (classes * table.shape[1] + code) * (len(columns) * nodes) + place
            weight = xp.broadcast_to(entries.weights, cell.shape).ravel()
            xp.add.at(table.ravel(), cell.ravel(), weight)  # in place, so no second table is made

    def parts(self, room: int) -> Iterator["AVCSets"]:
        """The same sets, as many nodes at a time as can be scored in the memory of `room` nodes."""
        step = min(room // 12, 4 * block_size() // self.counts_per_node)  # scoring makes 12 copies
        for some in stretches(len(self.nodes), step):
            part = copy(self)
            part.nodes, part.weight = self.nodes[some], self.weight[some]
            part.blocks = [(columns, table[..., some]) for columns, table in self.blocks]
            yield part

    def value_tables(self) -> Iterator[Tables]:
        """What `tables.value_tables` would find in the entries."""
        weight = self.weight[:, None]
        for columns, table in self.blocks:
            if not self.data.is_numeric[columns[0]]:
                values = array_namespace(table).arange(table.shape[1] - 1)
                yield Tables(columns=columns, counts=table[:, 1:].T, weight=weight, values=values)

    def best_cuts(self, rules: CutRules) -> Cuts:
        """What `cuts.best_cuts` would find in the entries."""
        columns, table = self.blocks[0]
        search = table[:, 1:].T, self.weight, rules, columns
        return Cuts.found_by(lambda watch: [(columns, best_in_tables(*search, watch))], self)

    def as_rows(self, column: Array) -> Rows:
        """Each count in the table of each node's `column`, as one heavy row with that one cell."""
        found = []
        for columns, table in self.blocks:
            nodes = np.flatnonzero(np.isin(column, columns))
            places, nodes = to_device(columns.searchsorted(column[nodes])), to_device(nodes)
            chosen = table[:, :, places, nodes]
            classes, code, which = filled = chosen.nonzero()
            found.append((nodes.take(which), code, classes, chosen[filled]))
        xp = array_namespace(self.weight)
        node, code, classes, weight = (xp.concatenate(field) for field in zip(*found, strict=True))
        data = copy(self.data)  # routing reads only its cells and its classes
        data.cells = data.ranks.value(to_device(column).take(node), code)[:, None]
        data.classes = classes
        return Rows(data, Entries(node, xp.arange(len(node)), weight), len(self.nodes))
