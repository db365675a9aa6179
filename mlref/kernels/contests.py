"""Many rules that compete to be nearest to many rows. On the CPU."""

from collections.abc import Callable, Iterator, Sequence

import numpy as np

from mlref.backend import Array
from mlref.kernels.blocks import CPU_BLOCK, keep_freed_memory, stretches


def sums_of_squares(
    difference: Callable[[int, Array, Array], Array], rules: Array, rows: Array, room: int = 0
) -> Iterator[tuple[slice, Array]]:
    """A few rules at a time, and for each of them and each row, the sum of the squared differences.

    Args:
        difference: From a column's number, some rules' parts for it and its values, a new array of
            rules by rows.
        rules: Each rule's part for each column.
        rows: Each row's value in each column.
        room: How many more cells than rows `difference` needs for a rule.

    Examples:
        >>> rules, rows = np.array([[0.0, 0], [3, 0]]), np.array([[3.0, 4]])
        >>> [(_, sums)] = sums_of_squares(lambda j, a, x: a[:, None] - x, rules, rows)
        >>> sums.tolist()
        [[25.0], [16.0]]
    """
    keep_freed_memory()
    columns = np.ascontiguousarray(rows.T)
    for part in stretches(len(rules), CPU_BLOCK // (len(rows) + room + 1)):
        total = np.zeros((len(rules[part]), len(rows)))
        with np.errstate():  # which puts the buffer's size back
            np.setbufsize(256)  # or numpy would copy what it broadcasts
            for j, values in enumerate(columns):
                delta = difference(j, rules[part, j], values)
                total += np.square(delta, out=delta)
        yield part, total


class Contest:
    """For each row, the `winner`: the first of the rules that have the lowest score for it.

    Examples:
        >>> contest = Contest(np.array([[1, 5, 5], [2, 2, 2]]))
        >>> print(contest.winner, *contest.changes(0, np.array([3, 1, 5])))
        [0 1 1] [0 1] [1 0]
    """

    def __init__(self, scores: Sequence[Array]) -> None:
        """Each rule has an array of scores."""
        self._table = np.column_stack(scores)
        self.winner, self._lowest = self._table.argmin(axis=1), self._table.min(axis=1)

    def changes(self, rule: int, scores: Array) -> tuple[Array, Array]:
        """The rows that could change hands if a rule had these scores, and their new winners."""
        rows = ((self.winner == rule) | (scores <= self._lowest)).nonzero()[0]
        table = self._table.take(rows, axis=0)
        table[:, rule] = scores.take(rows)
        self._last = rule, scores, rows, table.argmin(axis=1)
        return self._last[2:]

    def accept(self) -> None:
        """Make the changes that were last asked about."""
        rule, scores, rows, winners = self._last
        self._table[:, rule] = scores
        self.winner[rows], self._lowest[rows] = winners, self._table[rows, winners]
