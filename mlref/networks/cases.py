"""Data as networks read it: for each variable, the place of each row's state."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from typing import Any

import numpy as np

from mlref.backend import Array, to_device, to_host
from mlref.data import Attribute, Dataset, Table, as_table
from mlref.data.labels import label_text, match_labels
from mlref.data.validation import checked_weights
from mlref.errors import InputError, listing
from mlref.kernels.counting import count
from mlref.networks.node import Node

GAP = -1

MOST_CODES = 20
"""A numeric column is read as states if it holds at most this many different whole numbers."""


@dataclass(frozen=True, eq=False)
class Cases:
    """Rows of nominal data.

    Attributes:
        names: The variables.
        states: Each one's states.
        codes: Integers of shape `(variables, rows)`: the place of a state, or `GAP`.
        weights: How many cases each row stands for; `None` if each stands for one.
    """

    names: tuple[str, ...]
    states: tuple[tuple[str, ...], ...]
    codes: Array
    weights: Array | None = None

    @cached_property
    def sizes(self) -> list[int]:
        """How many states each variable has."""
        return [len(states) for states in self.states]

    @cached_property
    def total(self) -> float:
        """The number of cases, $N$."""
        return float(len(self) if self.weights is None else self.weights.sum())

    @cached_property
    def gappy(self) -> list[str]:
        """The variables that have a gap."""
        lowest = self.codes.min(axis=1, initial=0).tolist()
        return [name for name, code in zip(self.names, lowest, strict=True) if code == GAP]

    @cached_property
    def on_device(self) -> tuple[Array, Array | None]:
        """The codes and the weights, sent to the backend once."""
        return to_device(self.codes), None if self.weights is None else to_device(self.weights)

    @cached_property
    def widened(self) -> Array:
        """The codes on the backend in at least 16 bits: mixing widths makes arithmetic slow."""
        return self.on_device[0].astype(np.promote_types(self.codes.dtype, np.int16))

    def count(self, variables: Sequence[int]) -> Array:
        """The contingency table of some variables, from the rows in which all are known."""
        codes, weights = self.on_device
        columns, shape = [codes[v] for v in variables], [self.sizes[v] for v in variables]
        if any(self.names[v] in self.gappy for v in variables):
            is_known = sum(column == GAP for column in columns) == 0
            columns = [column[is_known] for column in columns]
            weights = None if weights is None else weights[is_known]
        return to_host(count(columns, shape, weights))

    def counted(self) -> "Cases":
        """The rows whose weight is not 0."""
        return self if self.weights is None else self[self.weights > 0]

    def table(self) -> Table:
        """The rows as an ordinary table."""
        cells = (np.where(self.codes == GAP, np.nan, self.codes) if self.gappy else self.codes).T
        attributes = tuple(map(Attribute, self.names, self.states))
        return Table(attributes, cells.astype(float, copy=False), self.weights)

    def __len__(self) -> int:
        return self.codes.shape[1]

    def __getitem__(self, rows: Any) -> "Cases":
        weights = None if self.weights is None else self.weights[rows]
        return replace(self, codes=self.codes[:, rows], weights=weights)


def code_type(most_states: int) -> Any:
    """The smallest type of integer that holds every code."""
    return np.min_scalar_type(-most_states)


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
        raise InputError(f"The column {name!r} is all gaps, so it has no states. Leave it out.")
    return cases


def cases_for(nodes: Mapping[str, Node], data: Any) -> Cases:
    """Encode data by a network's variables and states. A variable with no column is all gaps."""
    names, states = tuple(nodes), tuple(tuple(node.states) for node in nodes.values())
    if isinstance(data, Cases) and (data.names, data.states) == (names, states):
        return data
    table = _table(data)
    if not (present := [name for name in names if name in table.names]):
        raise InputError(
            f"The data has no column for any variable of the network: {listing(names)}. "
            f"It has {listing(table.names)}."
        )
    most = max(map(len, states))
    found = _encode(table.select(present), max(most, MOST_CODES))
    codes = np.full((len(names), len(table)), GAP, dtype=code_type(most))
    for name, labels, column in zip(found.names, found.states, found.codes, strict=True):
        places = match_labels(labels, nodes[name].states)
        for code, place in enumerate(places):
            if place is None and (column == code).any():
                nodes[name].place(labels[code])  # raises the error that lists the states
        codes[names.index(name)] = np.array([*(p or 0 for p in places), GAP]).take(column)
    return Cases(names, states, codes, found.weights)


def _table(data: Any) -> Table:
    if isinstance(data, Cases):
        return data.table()
    if not isinstance(data, Dataset):
        return as_table(data)
    assert data.y.declaration
    place, code = data.y.declaration.place, {label: k for k, label in enumerate(data.classes)}
    attributes = list(data.X.attributes)
    attributes.insert(place, Attribute(data.target, data.classes))
    cells = np.insert(data.X.cells, place, [code.get(y, np.nan) for y in data.y.tolist()], axis=1)
    return Table(tuple(attributes), cells, data.X.weights)


def _encode(table: Table, most_codes: int) -> Cases:
    numbers = {
        place: _whole_numbers(attribute, table.cells[:, place], most_codes)
        for place, attribute in enumerate(table.attributes)
        if attribute.labels is None
    }
    states = tuple(
        tuple(map(label_text, numbers[place].tolist())) if a.labels is None else a.labels
        for place, a in enumerate(table.attributes)
    )
    codes = np.empty(table.shape[::-1], dtype=code_type(max(1, *map(len, states))))
    for start in range(0, len(table), 2048):  # in blocks, so that transposing stays in the cache
        block = np.fmax(table.cells[start : start + 2048], GAP)
        for place, values in numbers.items():
            column = table.cells[start : start + 2048, place]
            block[:, place] = np.where(np.isnan(column), GAP, values.searchsorted(column))
        codes[:, start : start + 2048] = block.astype(codes.dtype).T
    return Cases(tuple(table.names), states, codes, checked_weights(table.weights, len(table)))


def _whole_numbers(attribute: Attribute, cells: Array, most: int) -> Array:
    values = np.unique(cells[~np.isnan(cells)])
    if attribute.is_date or len(values) > most or (values % 1).any():
        raise InputError(
            f"A network needs states, but the column {attribute.name!r} holds measurements. "
            "Discretise it, leave it out, or name it with --nominal (nominal= in Python)."
        )
    return values
