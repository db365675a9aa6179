"""Nominal columns at a leaf: a count for each column, value and class.

Only the combinations that have occurred are stored. So a leaf need not know what values are still
to come, and a column of identifiers costs no more than its rows.
"""

from dataclasses import dataclass, field, replace
from typing import Self

import numpy as np

from mlref.backend import Array
from mlref.criteria import ENTROPY, TINY, TOLERANCE, entropy
from mlref.kernels.counting import count, renumber
from mlref.streams.tally import Rows, Tally


@dataclass(frozen=True, eq=False)
class ValueCounts(Tally):
    """The papers' $n_{ijk}$, as a sorted list.

    Attributes:
        columns: The nominal columns.
        keys: Each combination as one integer: `pair * classes + class`, where a *pair* is
            `value * len(columns) + column`.
        weights: The weight of each.
        classes: The number of classes in that formula.
    """

    columns: Array
    keys: Array = field(default_factory=lambda: np.empty(0, np.intp))
    weights: Array = field(default_factory=lambda: np.empty(0))
    classes: int = 1

    def plus(self, rows: Rows, classes: int) -> Self:
        """Merge the rows' combinations into the list."""
        pairs = self._pairs(rows.cells)
        row, known = (pairs >= 0).nonzero()[0], pairs[pairs >= 0]
        old_pair, old_y = np.divmod(self.keys, self.classes)
        keys = np.concatenate([old_pair * classes + old_y, known * classes + rows.y.take(row)])
        keys, place = renumber(keys, int(keys.max(initial=0)) + 1)
        weights = count([place], [len(keys)], np.append(self.weights, rows.weights.take(row)))
        return replace(self, keys=keys, weights=weights, classes=classes)

    def _pairs(self, cells: Array) -> Array:
        """The pair in each of our cells, or a negative number for a gap."""
        values = np.fmax(cells.take(self.columns, axis=1), -1).astype(np.intp)
        return values * len(self.columns) + np.arange(len(self.columns))

    def best_splits(self, n: float, least: float) -> tuple[Array, Array]:
        """The gain of a branch for every value."""
        n_columns = len(self.columns)
        pair, y = np.divmod(self.keys, self.classes)
        pairs, branch = renumber(pair, int(pair.max(initial=0)) + 1)
        sizes = count([branch], [len(pairs)], self.weights)
        terms = count([branch], [len(pairs)], ENTROPY.term(self.weights))
        after = count(
            [pairs % n_columns], [n_columns], ENTROPY.total(sizes, terms)
        )  # Σ |S_v| H(S_v)
        known = count([pair % n_columns, y], (n_columns, self.classes), self.weights)
        before = known.sum(axis=1) * entropy(known)  # |S| H(S)
        full_branches = count([pairs % n_columns], [n_columns], sizes >= least - TOLERANCE)
        return (before - after) / n * (full_branches >= 2), np.full(n_columns, np.nan)

    def table(self, j: int, threshold: float) -> tuple[Array, Array]:
        """The values that column `j` has had, and the class counts of each."""
        pair, y = np.divmod(self.keys, self.classes)
        value, column = np.divmod(pair, len(self.columns))
        ours = column == j
        values, branch = np.unique(value[ours], return_inverse=True)
        return values, count([branch, y[ours]], (len(values), self.classes), self.weights[ours])

    def likelihoods(self, cells: Array, classes: int) -> tuple[Array, Array]:
        """Laplace estimates of P(value | class), and which of them each cell needs.

        Returns:
            A table with a column for each class, and each cell's row in it. Gaps and values that
            this leaf has never seen get a row of ones, and so are left out of the product.
        """
        n_columns = len(self.columns)
        pair, y = np.divmod(self.keys, self.classes)
        seen, asked = np.unique(pair), self._pairs(cells)
        needed = np.intersect1d(seen, asked)
        ours = np.isin(pair, needed)
        shape = (len(needed), classes)
        n_vc = count([needed.searchsorted(pair[ours]), y[ours]], shape, self.weights[ours])
        n_c = count([pair % n_columns, y], (n_columns, classes), self.weights)
        values = count([seen % n_columns], [n_columns])
        table = (n_vc + 1) / (n_c + values[:, None] + TINY)[needed % n_columns]
        place = np.where(np.isin(asked, needed), needed.searchsorted(asked), -1)
        return np.vstack([table, np.ones(classes)]), place

    def size(self, classes: int) -> int:
        """Sixteen bytes for each combination."""
        return 16 * len(self.keys)
