"""Which values semi-naive Bayes joins (Kononenko, 1991).

The test of a join is Kononenko's. The rest is our choice: the naive estimate is rescaled to sum
to 1 before it is compared; the most reliable join is made first; a join grows by one value at a
time; and only rows in which both halves are still unjoined count towards its reliability.
"""

import heapq
from collections.abc import Callable, Iterator
from typing import NamedTuple

import numpy as np

from mlref.backend import Array, to_device, to_host
from mlref.bayes.graphical import attribute_cases
from mlref.bayes.pairs import pair_counts
from mlref.bayes.parts import Parts
from mlref.criteria import TINY, shares
from mlref.data import Examples
from mlref.kernels.counting import count


def difference(both: Array, first: Array, second: Array, prior: Array) -> Array:
    r"""How far the class probabilities given two values are from what independence predicts.

    $$\varepsilon = \sum_c P(c) \left| P(c \mid J, K)
    - \frac{1}{Z} \frac{P(c \mid J) P(c \mid K)}{P(c)} \right|$$

    Each argument holds class probabilities on its last axis, and $Z$ makes the last term's sum 1.

    Examples:
        >>> half = np.array([0.5, 0.5])  # exclusive-or: only both values together tell anything
        >>> print(difference(np.array([1, 0]), half, half, prior=half))
        0.5
    """
    naive = shares(first * second / (prior + TINY))
    return (prior * abs(both - naive)).sum(axis=-1)


def reliability(epsilon: Array, rows: Array) -> Array:
    r"""The least chance that a frequency from $N$ rows is within $\varepsilon$ of the truth.

    It follows from Chebyshev's inequality, since such a frequency's variance is at most $1 / 4N$.

    $$1 - \frac{1}{4 \varepsilon^2 N}$$

    Examples:
        >>> print(reliability(0.5, rows=4))
        0.75
    """
    return 1 - 1 / (4 * epsilon**2 * rows + TINY)


class Join(NamedTuple):
    """A part, a single value to add to it, and the test of that. The most reliable sorts first."""

    doubt: float  # 1 - reliability
    part: int
    single: int
    epsilon: float
    rows: float
    counts: Array


class Joiner:
    """The search for joins.

    Attributes:
        parts: The single values, and the joins made so far.
        counts: For each part, the class counts of the rows that have all its values.
    """

    def __init__(
        self, training: Examples, given: Callable[[Array], Array], prior: Array, least: float
    ) -> None:
        self._training, self._given, self._prior, self._least = training, given, prior, least
        cases = attribute_cases(training.header, training.X.cells, training.X.weights)
        self._pairs = pair_counts(cases, training.y, len(prior)).transpose(1, 2, 0)
        self._alone = self._pairs.diagonal().T
        self.parts, self.counts = Parts(training.header.attributes), list(self._alone.copy())
        self._singles = self.parts.of_rows(cases.codes)
        self._weights = training.weights
        self._queue: list[Join] = []

    def joins(self) -> Iterator[Join]:
        """Make the most reliable join, again and again, while any is reliable enough."""
        parts, held = self.parts, self._singles.copy()
        for part, column in enumerate(parts.columns):
            self._offer(part, self._pairs[part], parts.columns > column)
        while self._queue:
            join = heapq.heappop(self._queue)
            rows = self._weights[parts.rows_with(held, join.part, join.single)].sum()
            if rows < join.rows * (1 - 1e-9):  # other joins took some rows, so it must queue again
                self._enqueue(join.part, join.single, join.epsilon, rows, join.counts)
                continue
            joined = parts.add(join.part, join.single)
            parts.merge(held, joined)
            self.counts.append(join.counts.copy())
            yield join
            used = [column for column, _ in parts.values[joined]]
            self._offer(joined, self._counts_with(joined), ~np.isin(parts.columns, used))

    def _offer(self, part: int, both: Array, eligible: Array) -> None:
        """Test a part with each single value, given the class counts of the rows with both."""
        together, first, second = map(self._given, (both, self.counts[part], self._alone))
        epsilon, rows = difference(together, first, second, self._prior), both.sum(axis=-1)
        for single in np.flatnonzero(eligible & (reliability(epsilon, rows) >= self._least)):
            self._enqueue(part, int(single), epsilon[single], rows[single], both[single])

    def _enqueue(self, part: int, single: int, epsilon: float, rows: float, counts: Array) -> None:
        if (trust := reliability(epsilon, rows)) >= self._least:
            doubt = round(float(1 - trust), 12)  # so that rounding never breaks a tie
            heapq.heappush(self._queue, Join(doubt, part, single, epsilon, rows, counts))

    def _counts_with(self, part: int) -> Array:
        """The class counts of each single value, among the rows with all of a part's values."""
        table, rows = self._training.X, np.arange(len(self._weights))
        for column, value in self.parts.values[part]:
            rows = rows[table.cells[rows, column] == value]
        indices = [
            to_device(self._singles.take(rows, axis=1) + 1),
            to_device(self._training.y[rows]),
        ]
        weights = None if table.weights is None else to_device(table.weights[rows])
        shape = (1 + self.parts.singles, len(self._prior))  # the gaps are counted first
        return to_host(count(indices, shape, weights))[1:]
