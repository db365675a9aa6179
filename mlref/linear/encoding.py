r"""From a mixed table to *inputs*: plain numbers that can be multiplied by weights and added up.

- **Standardising.** A number or a date $x$ becomes $(x - \text{mean}) / \text{deviation}$.
- **One-hot encoding.** A nominal column becomes an input for each of its values, which is 1 if the
  row has that value, and 0 if it has another.
- **A missing value** becomes the input's mean: 0 for a number, and for a nominal value its share.

Our choices: a column that does not vary becomes 0. An infinite number, and a value that no training
row had, count as missing. A column of identifiers says nothing of a new row, and gives no input.
"""

from dataclasses import dataclass
from typing import NamedTuple, Self

import numpy as np

from mlref.backend import Array
from mlref.data import Attribute, Table
from mlref.errors import InputError
from mlref.working import abridged, printable

MAX_VALUES = 1000
MAX_CELLS = 200_000_000
IDENTIFIERS = 100  # a column with more values than this, each in one row only, holds identifiers
FARTHEST = 1e6  # no input is further from 0 than this, so that no sum of inputs overflows


def mean_and_deviation(numbers: Array, weights: Array) -> tuple[Array, Array]:
    """The weighted mean and standard deviation of each column's finite values, or else 0."""
    known = np.isfinite(numbers)
    low = numbers.min(axis=0, where=known, initial=np.finfo(float).max)
    high = numbers.max(axis=0, where=known, initial=np.finfo(float).min)
    middle = low / 2 + high / 2
    reach = np.maximum(high / 2 - low / 2, 0)

    # Bring each column within ±1, where no square overflows.
    x = np.where(known, numbers - middle, 0)
    x /= np.where(reach > 0, reach, 1)
    total = np.where(reach > 0, weights @ known, 1)
    mean = weights @ x / total
    variance = weights @ ((x - mean) ** 2 * known) / total
    return middle + reach * mean, reach * np.sqrt(variance)


class OneHot(NamedTuple):
    """A nominal column, its `values` that have an input, and their `shares` of the known values."""

    column: int
    values: Array
    shares: Array

    @classmethod
    def of(cls, table: Table, column: int, weights: Array) -> "OneHot":
        """Count the values of a column."""
        codes = table.cells[:, column]
        known = codes >= 0
        counts = np.bincount(codes[known].astype(int), weights[known])
        values = np.flatnonzero(counts)
        if len(values) > IDENTIFIERS and len(values) == known.sum() and counts.max() <= 1:
            values = values[:0]  # no value comes twice, so none gets an input
        if len(values) > MAX_VALUES:
            raise InputError(
                f"Column {table.attributes[column].name!r} has {len(values):,} values, and the "
                f"limit is {MAX_VALUES:,}. Leave it out if it is an identifier, or merge values."
            )
        return cls(column, values, counts[values] / counts[values].sum())

    def inputs(self, cells: Array) -> Array:
        """The column's inputs, of shape `(rows, values)`."""
        inputs = (cells[:, [self.column]] == self.values).astype(float)
        inputs[inputs @ np.ones(len(self.values)) == 0] = self.shares  # the rows with no value
        return inputs


@dataclass(frozen=True, eq=False)
class Encoding:
    """What was learned from a training table. Call it on cells to get their inputs.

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
    nominal: list[OneHot]

    @classmethod
    def of(cls, table: Table) -> Self:
        """Learn the means, the standard deviations and the values, with the table's weights."""
        weights = np.ones(len(table)) if table.weights is None else table.weights
        numeric = [j for j, a in enumerate(table.attributes) if a.labels is None]
        nominal = [j for j, a in enumerate(table.attributes) if a.labels is not None]
        means, deviations = mean_and_deviation(table.cells[:, numeric], weights)
        one_hot = [OneHot.of(table, j, weights) for j in nominal]
        encoding = cls(table.attributes, numeric, means, deviations, one_hot)
        if len(table) * encoding.width > MAX_CELLS:
            raise InputError(
                f"{len(table):,} rows of {encoding.width:,} inputs are more than the limit of "
                f"{MAX_CELLS:,} cells. Take a sample of the rows, or leave out columns."
            )
        return encoding

    @np.errstate(over="ignore", invalid="ignore")
    def __call__(self, cells: Array) -> Array:
        """The inputs, of shape `(rows, width)`. The standardised numbers come first."""
        numbers = cells[:, self.numeric]
        z = numbers - self.means
        z /= np.where(self.deviations > 0, self.deviations, np.inf)  # a constant becomes 0
        z[np.isnan(z) | np.isinf(numbers)] = 0
        z.clip(-FARTHEST, FARTHEST, out=z)
        return np.hstack([z, *(column.inputs(cells) for column in self.nominal)])

    @property
    def width(self) -> int:
        """How many inputs there are."""
        return len(self.numeric) + sum(len(column.values) for column in self.nominal)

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
