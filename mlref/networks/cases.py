"""Data as networks read it: for each variable, the place of each row's state."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from itertools import compress
from typing import Any

import numpy as np

from mlref.backend import Array, to_device, to_host
from mlref.data import Attribute, Dataset, Table, as_table
from mlref.data.labels import label_text, match_labels
from mlref.data.validation import checked_weights
from mlref.errors import InputError, listing
from mlref.kernels.families import MISSING, Counter, as_codes, code_type, distinct
from mlref.networks.node import Nodes
from mlref.preprocessing import Intervals

MOST_CODES = 20
"""A numeric column is read as states if it holds at most this many different whole numbers."""


@dataclass(frozen=True, eq=False)
class Cases:
    """Rows of nominal data.

    Attributes:
        names: The variables.
        states: Each one's states.
        encoded: Integers of shape `(variables, rows)`: the place of a state, or `MISSING`.
        weights: How many cases each row stands for; `None` if each stands for one.
    """

    names: tuple[str, ...]
    states: tuple[tuple[str, ...], ...]
    encoded: Array
    weights: Array | None = None

    @cached_property
    def codes(self) -> Array:
        """`encoded` as a numpy array, in case it is on a GPU."""
        return to_host(self.encoded)

    @cached_property
    def sizes(self) -> list[int]:
        """How many states each variable has."""
        return [len(states) for states in self.states]

    @cached_property
    def total(self) -> float:
        """The number of cases, $N$."""
        return float(len(self) if self.weights is None else self.weights.sum())

    @cached_property
    def incomplete(self) -> list[str]:
        """The variables that have a missing value."""
        has_missing = to_host((self.encoded == MISSING).any(axis=1))
        return list(compress(self.names, has_missing))

    @cached_property
    def counter(self) -> Counter:
        """The kernel that counts these rows."""
        return Counter(self.names, self.sizes, self.encoded, self.weights, self.incomplete)

    def count(self, variables: Sequence[int]) -> Array:
        """The contingency table of some variables, from the rows in which none is missing."""
        return self.counter.count(variables)

    def require_complete(self, remedy: str) -> None:
        """Refuse data that has missing values."""
        if self.incomplete:
            raise InputError(f"There are missing values in {listing(self.incomplete)}. {remedy}.")

    def counted(self) -> "Cases":
        """The rows whose weight is not 0."""
        return self if self.weights is None else self[self.weights > 0]

    def table(self) -> Table:
        """The rows as an ordinary table."""
        cells = self.codes.astype(float)
        if self.incomplete:
            cells[self.codes == MISSING] = np.nan
        return Table(tuple(map(Attribute, self.names, self.states)), cells.T, self.weights)

    def __len__(self) -> int:
        return self.encoded.shape[1]

    def __getitem__(self, rows: slice | Array) -> "Cases":
        weights = None if self.weights is None else self.weights[rows]
        return replace(self, encoded=self.codes[:, rows], weights=weights)


def as_cases(data: Any, columns: Sequence[str] | None = None) -> Cases:
    """Encode a table, a data set with its class, a frame, or whatever else `as_table` takes."""
    if isinstance(data, Cases) and columns in (None, data.names):
        return data
    table = _table(data)
    if columns is not None and list(columns) != table.names:
        table = table.select(columns)
    if not all(table.shape):
        raise InputError("The data has no rows or no columns, so there is nothing to learn from.")
    cases = _encode(table, MOST_CODES)
    if 0 in cases.sizes:
        name = cases.names[cases.sizes.index(0)]
        raise InputError(f"Every value of {name!r} is missing, so it has no states. Leave it out.")
    return cases


def cases_for(nodes: Nodes, data: Any) -> Cases:
    """Encode data by a network's states. A variable with no column is missing from every row."""
    names = tuple(nodes)
    states = tuple(tuple(node.states) for node in nodes.values())
    if isinstance(data, Cases) and (data.names, data.states) == (names, states):
        return data
    table = _table(data)
    if not (present := [name for name in names if name in table.names]):
        raise InputError(
            f"The data has no column for any variable of the network: {listing(names)}. "
            f"It has {listing(table.names)}."
        )
    most = max(map(len, states))
    found = _encode(_cut(nodes, table.select(present)), max(most, MOST_CODES))
    codes = np.full((len(names), len(table)), MISSING, dtype=code_type(most))
    for name, labels, column in zip(found.names, found.states, found.codes, strict=True):
        places = match_labels(labels, nodes[name].states)
        for code, place in enumerate(places):
            if place is None and (column == code).any():
                nodes[name].place(labels[code])  # raises the error that lists the states
        codes[names.index(name)] = np.array([*(p or 0 for p in places), MISSING]).take(column)
    return Cases(names, states, codes, found.weights)


def _cut(nodes: Nodes, table: Table) -> Table:
    """The table, with intervals for numbers wherever the network's variable has them."""
    cuts = {
        j: found
        for j, attribute in enumerate(table.attributes)
        if attribute.labels is None and (found := nodes[attribute.name].cuts) is not None
    }
    attributes = tuple(
        Attribute(a.name, tuple(nodes[a.name].states)) if j in cuts else a
        for j, a in enumerate(table.attributes)
    )
    cells = Intervals(table.attributes, cuts).apply(table.cells)
    return replace(table, attributes=attributes, cells=cells)


def _table(data: Any) -> Table:
    if isinstance(data, Cases):
        return data.table()
    if not isinstance(data, Dataset):
        return as_table(data)
    assert data.y.declaration
    place = data.y.declaration.place  # the class goes back among the columns
    code = {label: k for k, label in enumerate(data.classes)}
    attributes = list(data.X.attributes)
    attributes.insert(place, Attribute(data.target, data.classes))
    cells = np.insert(data.X.cells, place, [code.get(y, np.nan) for y in data.y.tolist()], axis=1)
    return Table(tuple(attributes), cells, data.X.weights)


def _encode(table: Table, most_codes: int) -> Cases:
    cells = to_device(table.cells)
    states = []
    numbers = {}  # the values of each numeric column
    for j, attribute in enumerate(table.attributes):
        if attribute.labels is None:
            numbers[j] = _whole_numbers(attribute, distinct(cells[:, j]), most_codes)
            states.append(tuple(map(label_text, numbers[j].tolist())))
        else:
            states.append(attribute.labels)
    codes = as_codes(cells, numbers, max(1, *map(len, states)))
    weights = checked_weights(table.weights, len(table))
    return Cases(tuple(table.names), tuple(states), codes, weights)


def _whole_numbers(attribute: Attribute, values: Array, most: int) -> Array:
    if attribute.is_date or len(values) > most or (values % 1).any():
        raise InputError(
            f"A network needs states, but the column {attribute.name!r} holds measurements. "
            "Discretise it (--prepare equal-frequency:bins=3), leave it out, or name it with "
            "--nominal (nominal= in Python)."
        )
    return values
