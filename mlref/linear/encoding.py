"""From a mixed table with gaps to *inputs*: plain numbers that can be weighed and added up.

- A number or a date is standardised: its mean is taken off, and it is divided by its standard
  deviation. A column that does not vary becomes 0.
- A nominal column becomes one *indicator* for each of its values: 1 if the row has that value,
  and 0 if it has another.
- A gap becomes the mean of each input: 0 for a number, and the value's share for an indicator.

Our choices: an infinite number, and a value that no training row had, are gaps. A long column of
identifiers, in which no value comes twice, can say nothing of a new row and gives no input.
"""

from collections.abc import Iterator
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from mlref.backend import Array
from mlref.data import Attribute, Table
from mlref.errors import InputError
from mlref.working import abridged, printable

MAX_VALUES = 1000
LONG = 100
"""A column with more values than this, each in one row only, holds identifiers."""

MAX_CELLS = 200_000_000
FARTHEST = 1e6
"""No input is further from 0 than this, so that no sum of them overflows."""


class Indicators(NamedTuple):
    """How one nominal column is encoded.

    Attributes:
        column: Its place in the table.
        values: The values that have an indicator, by their place among the column's labels.
        shares: The share of the rows that has each, among those that have any.
    """

    column: int
    values: Array
    shares: Array

    @classmethod
    def of(cls, table: Table, column: int, weights: Array) -> "Indicators":
        """Choose the values of a column."""
        codes = _codes(table.cells[:, column])
        counts = np.bincount(codes + 1, weights)[1:]
        values = np.flatnonzero(counts)
        if LONG < len(values) == np.count_nonzero(codes >= 0) and counts.max() <= 1:
            values = values[:0]
        if len(values) > MAX_VALUES:
            raise InputError(
                f"Column {table.attributes[column].name!r} has {len(values):,} values, and the "
                f"limit is {MAX_VALUES:,}. Leave it out if it is an identifier, or merge values."
            )
        return cls(column, values, counts[values] / counts[values].sum())

    def write(self, cells: Array, out: Array) -> None:
        """Fill `out`, of shape `(values, rows)`."""
        has = self.values[:, None] == _codes(cells[:, self.column])
        out[:] = has
        out[:, ~has.any(axis=0)] = self.shares[:, None]


def _codes(cells: Array) -> Array:
    return np.fmax(cells, -1).astype(np.intp)  # a gap is −1


@dataclass(frozen=True, eq=False)
class Encoding:
    """What was learned from a training table. Call it on cells to get their inputs.

    The numbers come first among the inputs, and then the indicators.

    Examples:
        >>> table = mlref.data.as_table({"size": [1, 3, None], "colour": ["red", None, "blue"]})
        >>> encoding = Encoding.of(table)
        >>> encoding.names
        ['size', 'colour = blue', 'colour = red']
        >>> print(encoding(table.cells))
        [[-1.   0.   1. ]
         [ 1.   0.5  0.5]
         [ 0.   1.   0. ]]
    """

    attributes: tuple[Attribute, ...]
    numeric: list[int]
    means: Array
    deviations: Array
    nominal: list[Indicators]

    @classmethod
    def of(cls, table: Table) -> "Encoding":
        """Learn the means, the standard deviations and the values, with the table's weights."""
        weights = np.ones(len(table)) if table.weights is None else table.weights
        numeric = [j for j, a in enumerate(table.attributes) if a.labels is None]
        nominal = [j for j, a in enumerate(table.attributes) if a.labels is not None]
        means, deviations = _moments(table.cells, numeric, weights)
        indicators = [Indicators.of(table, j, weights) for j in nominal]
        return cls(table.attributes, numeric, means, deviations, indicators)

    @property
    def width(self) -> int:
        """How many inputs there are."""
        return len(self.numeric) + sum(len(each.values) for each in self.nominal)

    @property
    def names(self) -> list[str]:
        """The name of each input."""
        names = [self.attributes[j].name for j in self.numeric]
        for column, values, _ in self.nominal:
            attribute = self.attributes[column]
            names += [f"{attribute.name} = {(attribute.labels or ())[v]}" for v in values]
        return names

    @property
    def notes(self) -> list[str]:
        """A sentence on the nominal columns that give no input, if there are any."""
        unused = [self.attributes[j].name for j, values, _ in self.nominal if not len(values)]
        words = f"Left out, since no value comes twice: {printable(abridged(unused, ', '))}."
        return [words] if unused else []

    def __call__(self, cells: Array) -> Array:
        """The inputs, of shape `(rows, width)`. Each input's rows lie together in memory."""
        if len(cells) * self.width > MAX_CELLS:
            raise InputError(
                f"{len(cells):,} rows of {self.width:,} inputs are more than the limit of "
                f"{MAX_CELLS:,} cells. Take a sample of the rows, or leave out columns."
            )
        inputs, start = np.empty((self.width, len(cells))), len(self.numeric)
        for rows, numbers in _blocks(cells, self.numeric):
            self._standardise(numbers.T, out=inputs[:start, rows])
        for indicators in self.nominal:
            indicators.write(cells, out=inputs[start : start + len(indicators.values)])
            start += len(indicators.values)
        return inputs.T

    @np.errstate(over="ignore", invalid="ignore")
    def _standardise(self, numbers: Array, out: Array) -> None:
        np.subtract(numbers, self.means[:, None], out=out)
        out /= np.where(self.deviations > 0, self.deviations, np.inf)[:, None]
        if not -FARTHEST <= out.min() <= out.max() <= FARTHEST:  # a NaN fails this too
            out[np.isnan(out) | np.isinf(numbers)] = 0
            out.clip(-FARTHEST, FARTHEST, out=out)


def _blocks(cells: Array, columns: list[int]) -> Iterator[tuple[slice, Array]]:
    """Some columns, in as many rows at a time as the processor's cache holds."""
    size = max(2**16 // cells.shape[1], 64)
    for start in range(0, len(cells) if columns else 0, size):
        rows = slice(start, start + size)
        yield rows, cells[rows] if len(columns) == cells.shape[1] else cells[rows, columns]


@np.errstate(all="ignore")
def _moments(cells: Array, columns: list[int], weights: Array) -> tuple[Array, Array]:
    """The mean and standard deviation of some columns.

    One pass that adds up x and x² does for most. A column with gaps, or one whose squares
    overflow, vanish or cancel, is done again with care.
    """
    first, shares = cells[0, columns], weights / weights.sum()
    means, squares = np.zeros((2, len(columns)))
    for rows, numbers in _blocks(cells, columns):
        moved = numbers - first
        means += shares[rows] @ moved
        squares += shares[rows] @ np.square(moved, out=moved)
    variances = squares - means**2
    means, deviations = first + means, np.sqrt(variances)
    for j in np.flatnonzero(~(variances > 1e-4 * squares + 1e-280)):
        means[j], deviations[j] = _careful_moments(cells[:, columns[j]], weights)
    return means, deviations


def _careful_moments(values: Array, weights: Array) -> tuple[float, float]:
    known = np.isfinite(values)
    if not known.any():
        return 0, 0
    values, shares = values[known], weights[known] / weights[known].sum()
    middle, reach = values.min() / 2 + values.max() / 2, values.max() / 2 - values.min() / 2
    values = (values - middle) / (reach or 1)  # within ±1, so safe to square
    mean = shares @ values
    return middle + reach * mean, reach * np.sqrt(shares @ (values - mean) ** 2)
