"""The training set as the grower wants it: on the backend, and ranked when that is first needed."""

from functools import cached_property

import numpy as np

from mlref.backend import Array, array_namespace, to_device, to_host
from mlref.data import Examples
from mlref.kernels.blocks import keep_freed_memory
from mlref.kernels.counting import count
from mlref.old.induction.entries import Entries
from mlref.old.induction.ranks import Ranks
from mlref.old.induction.routing import divide
from mlref.old.induction.tree import NodeTests


class TrainingSet:
    """Everything that growing and pruning need to know about the data.

    Attributes:
        cells: The table's cells, shape `(rows, columns)`.
        classes: The class number of each row.
        weight: How many cases all the rows stand for.
        numeric: The numeric columns.
        nominal: The nominal columns, from most values to fewest.
        has_gaps: Which columns have unknown values.
        at_root: An entry at node 0 for each row whose class is known.
    """

    def __init__(self, examples: Examples) -> None:
        keep_freed_memory()
        attributes, weights = examples.X.attributes, examples.X.weights
        self.n_rows, self.n_columns = examples.X.shape
        self.weight = float(examples.weights.sum())
        self.n_classes = len(examples.header.classes)
        self.is_numeric = np.array([attribute.labels is None for attribute in attributes])
        self._n_labels = np.array([len(attribute.labels or ()) for attribute in attributes])
        self.numeric, nominal = np.flatnonzero(self.is_numeric), np.flatnonzero(~self.is_numeric)
        self.nominal = nominal[np.argsort(-self._n_labels[nominal], kind="stable")]

        self.cells = to_device(np.ascontiguousarray(examples.X.cells))
        self.classes = to_device(examples.y)
        self.has_gaps = to_host(array_namespace(self.cells).isnan(self.cells).any(axis=0))
        self._everything = Entries.at_root(
            self.cells, None if weights is None else to_device(weights)
        )
        self.at_root = self._everything.where(self.classes >= 0)

    @cached_property
    def ranks(self) -> Ranks:
        """The cells as small integers, which searching needs and pruning does not."""
        return Ranks(self.cells, self.is_numeric, self._n_labels)

    def entries_of(self, rows: Array) -> Entries:
        """An entry at node 0 for each of some row numbers on the host, which may repeat."""
        return self._everything.take(to_device(rows))

    def class_counts(self, entries: Entries, nodes: int) -> Array:
        """The weight of each class at each node, on the host."""
        classes = self.classes.take(entries.row)
        return to_host(count([entries.node, classes], (nodes, self.n_classes), entries.weight))

    def divide(self, entries: Entries, tests: NodeTests) -> tuple[Array, Array, Entries]:
        """Move entries down one level: see `routing.divide`. Fuzzy data has its own way."""
        return divide(entries, tests, self.cells)
