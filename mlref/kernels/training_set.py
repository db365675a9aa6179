"""A training set on the backend, and its rows at the nodes of a growing tree."""

import copy
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property
from itertools import pairwise
from typing import NamedTuple

import numpy as np

from mlref.backend import Array, array_namespace, to_device, to_host
from mlref.kernels.blocks import block_size, keep_freed_memory, stretches
from mlref.kernels.counting import Segments, count, ranges, renumber, sort_with_order
from mlref.kernels.entries import Entries
from mlref.kernels.ranks import MISSING, Ranks, RanksByRoot

_DEALT_AT_ONCE = 1_000_000
"""Subsamples are dealt in panels of about this many rows, which bounds the memory."""


class TrainingSet:
    """The cells, classes and weights of some rows, on the backend.

    Args:
        cells: Shape `(rows, columns)`: a number, the number of a label, or NaN.
        classes: The class number of each row, or -1 if it has none.
        weights: The weight of each row, if they are not all 1.
        n_labels: How many labels each column has, or `None` for a numeric one.
        n_classes: How many classes there are.

    Attributes:
        weight: How many cases all the rows stand for. Trees grown side by side have one each.
        numeric: The numeric columns.
        nominal: The nominal columns, from most values to fewest.
        has_missing: Which columns have missing values.
    """

    def __init__(
        self,
        cells: Array,
        classes: Array,
        weights: Array | None,
        n_labels: Sequence[int | None],
        n_classes: int,
    ) -> None:
        keep_freed_memory()
        (self.n_rows, self.n_columns), self.n_classes = cells.shape, n_classes
        self.weight: float | Array = len(cells) if weights is None else float(weights.sum())
        self.is_numeric = np.array([n is None for n in n_labels])
        self._n_labels = np.array([n or 0 for n in n_labels])
        self.numeric, nominal = np.flatnonzero(self.is_numeric), np.flatnonzero(~self.is_numeric)
        self.nominal = nominal[np.argsort(-self._n_labels[nominal], kind="stable")]

        self._given = array_namespace(cells).ascontiguousarray(cells), classes
        self.cells = to_device(self._given[0])
        self.classes = to_device(classes)
        self.weights = None if weights is None else to_device(weights)
        self.has_missing = to_host(array_namespace(self.cells).isnan(self.cells).any(axis=0))
        self.ranks_by_root: RanksByRoot | None = None

    @cached_property
    def ranks(self) -> Ranks:
        """The cells as small integers, which searching needs and pruning does not."""
        return Ranks(self.cells, self.is_numeric, self._n_labels)

    @cached_property
    def on_host(self) -> "TrainingSet":
        """A twin whose cells and classes are on the host, for sending down a few rows there."""
        twin = copy.copy(self)
        twin.cells, twin.classes = map(to_host, self._given)
        return twin

    @cached_property
    def kinds(self) -> tuple[Array, Array]:
        """On the backend, whether each column is numeric, and how many distinct values it has."""
        return to_device(self.is_numeric), to_device(self.ranks.n_values)

    def rows(self) -> "Rows":
        """Every row that has a class, at the root of one tree."""
        return Rows(self, Entries.at_root(self.cells, self.weights).where(self.classes >= 0))

    def drawn(self, numbers: Array) -> Entries:
        """The rows with some numbers, which may repeat, at the root of one tree."""
        return Entries.at_root(self.cells, self.weights).take(to_device(numbers))

    def samples(self, samples: Sequence[Array]) -> "Rows":
        """Each list of row numbers at the root of a tree, as if it were the whole training set."""
        root = np.arange(len(samples)).repeat([len(rows) for rows in samples])
        entries = self.drawn(np.concatenate(samples)).moved(to_device(root))
        data = copy.copy(self)
        data.ranks = self.ranks
        data.weight = count([entries.node], [len(samples)], entries.weight)
        data.ranks_by_root = RanksByRoot(self.ranks, self.numeric, entries, len(samples))
        return Rows(data, entries, len(samples))


class Rows(NamedTuple):
    """Some rows of a training set, as entries at so many nodes.

    Examples:
        >>> rows = training_set("weather").rows()
        >>> rows.only([np.arange(4), np.arange(4, 14)]).class_counts()  # yes and no
        array([[2., 2.],
               [7., 3.]])
    """

    data: TrainingSet
    entries: Entries
    n_nodes: int = 1

    def class_counts(self) -> Array:
        """The weight of each class at each node, on the host."""
        data, entries, n_nodes = self
        classes = data.classes.take(entries.row)
        return to_host(count([entries.node, classes], (n_nodes, data.n_classes), entries.weight))

    def classes(self) -> Array:
        """On the host, the class of every row of the data set, or -1 if it is not among these."""
        classes, rows = np.full(self.data.n_rows, -1), to_host(self.entries.row)
        classes[rows] = to_host(self.data.classes)[rows]
        return classes

    def only(self, parts: Sequence[Array]) -> "Rows":
        """The rows with some numbers, each list of numbers at a root of its own."""
        chosen = []
        for root, numbers in enumerate(parts):
            wanted = np.zeros(self.data.n_rows, dtype=bool)
            wanted[numbers] = True
            entries = self.entries.where(to_device(wanted).take(self.entries.row))
            chosen.append(entries.moved(entries.node + root))
        return Rows(self.data, Entries.join(chosen), len(parts))

    def distinct_values(self, column: Array) -> Array:
        """On the host, how many different known values each node's rows have in its own column."""
        data, entries, n_nodes = self
        column, limit = to_device(column), int(data.ranks.n_values.max()) + 1
        entries = entries.at(column >= 0)
        code = data.ranks.codes.ravel().take(column.take(entries.node) * data.n_rows + entries.row)
        pairs, _ = renumber(entries.node * np.int64(limit) + code, n_nodes * limit)
        return to_host(count([pairs // limit], [n_nodes], (pairs % limit != MISSING) * 1.0))

    def groups(self, wanted: Array, weight: Array, root: Array) -> Iterator["Group"]:
        """The `wanted` nodes, in groups of about one block of entries.

        Args:
            wanted: A mask of the nodes.
            weight: Each node's weight.
            root: The tree that each belongs to.
        """
        data, entries, _ = self
        xp, nodes = array_namespace(entries.row), wanted.nonzero()[0]
        if not len(nodes):
            return
        number = np.where(wanted, wanted.cumsum() - 1, len(nodes))  # the others sort to the end
        node, order = sort_with_order(to_device(number).take(entries.node), len(nodes) + 1)
        bounds = to_host(xp.searchsorted(node, xp.arange(len(nodes) + 1, dtype=node.dtype)))

        # A node takes room for its entries, and for a table of class counts in every column.
        room = bounds[:-1] + np.arange(len(nodes)) * (data.n_classes + data.n_columns // 16)
        block, sizes = room // block_size(), bounds[1:] - bounds[:-1]
        ends = ((block[1:] != block[:-1]).nonzero()[0] + 1).tolist()
        for first, end in pairwise([0, *ends, len(nodes)]):
            stretch, some = slice(bounds[first], bounds[end]), nodes[first:end]
            places = order[stretch]
            weights = None if entries.weight is None else entries.weight.take(places)
            mine = Entries(node[stretch] - np.intp(first), entries.row.take(places), weights)
            by_node = Segments(to_device(sizes[first:end]))
            classes = data.classes.take(mine.row)
            yield Group(data, some, root[some], to_device(weight[some]), mine, classes, by_node)


@dataclass
class Group:
    """Some nodes of one level, with their entries side by side, ready to be counted together.

    Attributes:
        data: The training set.
        nodes: Their numbers in the level, on the host. Inside the group they count from 0.
        root: Which tree each belongs to, on the host.
        weight: The weight of each node.
        entries: Their entries, in order of node.
        classes: The class of each entry.
        by_node: Which stretch of the entries belongs to each node.
    """

    data: TrainingSet
    nodes: Array
    root: Array
    weight: Array
    entries: Entries
    classes: Array
    by_node: Segments

    @property
    def training_weight(self) -> float | Array:
        """The weight of the whole training set of each node's tree, shape `(nodes, 1)`."""
        weight = self.data.weight
        return weight if isinstance(weight, int | float) else weight[to_device(self.root), None]

    def attributes_at(self, nodes: Array, columns: Array) -> Array:
        """Which attribute each of some nodes has in its column. See `drawn.py`."""
        return columns

    def codes(self, columns: Array) -> Array:
        """The entries' codes in some columns, shape `(columns, entries)`."""
        codes, rows = self.data.ranks.codes, self.entries.row
        if self.data.n_rows > 2 * max(len(rows), block_size()) and array_namespace(rows) is np:
            return self._every_code[columns]
        if columns[-1] - columns[0] == len(columns) - 1:  # neighbours need no offsets
            return codes[columns[0] : columns[-1] + 1].take(rows, axis=1)
        if self.data.n_rows < 4 * len(rows):  # copying whole columns then costs less than offsets
            return codes[to_device(columns)].take(rows, axis=1)
        return codes.ravel().take(to_device(columns * self.data.n_rows)[:, None] + rows)

    @cached_property
    def _every_code(self) -> Array:
        """Rows that lie far apart miss the processor's cache, so each is fetched once, whole."""
        by_row, rows = self.data.ranks.codes_by_row, self.entries.row
        codes = np.empty((self.data.n_columns, len(rows)), dtype=by_row.dtype)
        for some in stretches(len(rows), block_size() // len(codes)):
            codes[:, some] = by_row.take(rows[some], axis=0).T
        return codes


class Subsamples:
    """Which of many subsamples hold each row, so that one tree's rows can be dealt out to them all.

    Attributes:
        mean_rows: Every row that some subsample has, weighted by its mean number of copies.

    Examples:
        >>> data = training_set("weather")
        >>> two = Subsamples(data, [np.array([0, 1, 2]), np.array([2, 3])])
        >>> ((_, rows),) = two.dealt(two.mean_rows, wanted=np.array([True]))
        >>> two.mean_rows.class_counts().tolist(), rows.class_counts().tolist()
        ([[1.5, 1.0]], [[1.0, 2.0], [2.0, 0.0]])
    """

    def __init__(self, data: TrainingSet, samples: Sequence[Array]) -> None:
        self._data, self._number = data, len(samples)
        step = max(1, _DEALT_AT_ONCE // max(map(len, samples)))
        self._panels = [self._panel(samples, at, step) for at in range(0, len(samples), step)]
        self._mean = sum(copies for _, copies, _ in self._panels) / to_device(
            np.array(len(samples))
        )
        rows = data.rows().entries
        drawn = rows.where(self._mean.take(rows.row) > 0)
        self.mean_rows = Rows(data, drawn.weighing(drawn.weights * self._mean.take(drawn.row)))

    def _panel(self, samples: Sequence[Array], start: int, step: int) -> tuple[Array, ...]:
        """Some subsamples, by row: `sample[first[r] : first[r] + copies[r]]` hold row `r`."""
        samples = samples[start : start + step]
        rows = np.concatenate(samples)
        sample = np.arange(start, start + len(samples)).repeat([len(s) for s in samples])
        copies = np.bincount(rows, minlength=self._data.n_rows)
        in_order = sample[np.argsort(rows, kind="stable")]
        return tuple(map(to_device, (copies.cumsum() - copies, copies, in_order)))

    def dealt(self, rows: Rows, wanted: Array) -> Iterator[tuple[Array, Rows]]:
        """Each subsample's own rows at each `wanted` node, as a node of their own.

        Yields:
            For some subsamples at a time: each new node's old node and subsample, shape
            `(2, new nodes)`, and the rows at the new nodes.
        """
        entries = rows.entries.at(to_device(wanted))
        if not len(entries):
            return
        whole = entries.weights / self._mean.take(entries.row)  # what is here of one copy
        is_whole = not array_namespace(whole).count_nonzero(whole != 1)
        for first, copies, sample in self._panels:
            n = copies.take(entries.row)
            holder = sample.take(ranges(first.take(entries.row), n))
            pair = (entries.node * np.int64(self._number)).repeat(n) + holder
            pairs, node = renumber(pair, rows.n_nodes * self._number)
            own = Entries(node, entries.row.repeat(n), None if is_whole else whole.repeat(n))
            yield (
                np.array(np.divmod(to_host(pairs), self._number)),
                Rows(self._data, own, len(pairs)),
            )
