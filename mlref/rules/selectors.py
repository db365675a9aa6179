"""Every condition that a rule could add, and the rows that each would leave it."""

from typing import NamedTuple

import numpy as np

from mlref.backend import Array
from mlref.data import Examples
from mlref.kernels.blocks import keep_freed_memory
from mlref.kernels.counting import count, renumber
from mlref.rules.rule_list import Condition


class Offers(NamedTuple):
    """The conditions that could be added to one rule.

    Each value that its rows have gives two: `= value` and nothing if it is nominal, or `<= value`
    and `> value` if it is a number. So the last two arrays have shape `(values, 2)`.

    Attributes:
        values: The values, by their numbers in `Selectors`.
        cover: The weight of the rows that meet each condition; 0 where there is no condition.
        right: The weight of the commonest class among them.
    """

    values: Array
    cover: Array
    right: Array


class Selectors:
    """Numbers the distinct values of all columns in one sequence, each column's in rising order.

    One count of those numbers, and its running sum, then serve every condition.
    """

    def __init__(self, training: Examples) -> None:
        keep_freed_memory()
        self._training, start, values = training, 0, []
        self._numbers = np.empty(training.X.shape, dtype=np.intp)
        for column, cells in enumerate(training.X.cells.T):
            distinct, place = np.unique(cells, return_inverse=True)  # any NaN comes last, once
            self._numbers[:, column] = start + place
            values.append(distinct)
            start += len(distinct)
        self._values = np.concatenate(values)
        self._columns = np.arange(len(values)).repeat([len(distinct) for distinct in values])
        self._is_nominal = np.array([a.labels is not None for a in training.X.attributes])

    def offers(self, rows: Array) -> Offers:
        """What each condition would leave of some rows."""
        training, numbers = self._training, self._numbers.take(rows, axis=0)
        values, place = renumber(numbers.ravel(), len(self._values))
        place, y = place.reshape(numbers.shape), training.y[rows]
        is_known = ~np.isnan(self._values.take(values))
        sizes = np.bincount(self._columns.take(values))
        ends, is_nominal = sizes.cumsum(), self._is_nominal.repeat(sizes)

        cover, right = np.zeros((2, 2, len(values)))
        for c in np.unique(y):
            weights = None if training.X.weights is None else training.weights[rows[y == c], None]
            at = count([place[y == c]], [len(values)], weights) * is_known
            running = at.cumsum()
            at_end = running[ends - 1]
            up_to = running - np.append(0, at_end[:-1]).repeat(sizes)
            met = np.stack([np.where(is_nominal, at, up_to), at_end.repeat(sizes) - running])
            cover += met
            np.maximum(right, met, out=right)
        cover[0] *= is_nominal | (cover[1] > 0)  # a threshold lies between two of the values
        cover[1] *= ~is_nominal
        return Offers(values, cover.T, right.T)

    def condition(self, number: int, above: bool) -> Condition:
        """One of the two conditions that a value gives."""
        column, value = int(self._columns[number]), float(self._values[number])
        if self._is_nominal[column]:
            return Condition(column, (int(value),))
        return Condition(column, (), value, above)

    def meeting(self, test: Condition, rows: Array) -> tuple[Array, Array]:
        """Those of some rows that meet a condition, and their class counts."""
        rows = test.among(self._training.X.cells, rows)
        return rows, self._training.class_weights_of(rows)
