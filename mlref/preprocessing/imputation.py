"""Imputation: filling in missing values.

The simplest filling is the column's mean, or its mode if it is nominal. That is Weka's
`ReplaceMissingValues`. A better one asks only the *donors*: the $k$ nearest training rows that know
the value (Troyanskaya et al., 2001; Batista and Monard, 2003, "An analysis of four missing data
treatment methods for supervised learning"). The class is not used, since a new row has none.

Our choices: as in Weka, a tie for the mode goes to the label declared first, and a column with no
known value is filled with 0, or with its first label if it has any. The distance to a donor is over
the columns that the incomplete row knows. Rows that tie for the last place are all donors.
"""

from dataclasses import dataclass

import numpy as np

from mlref.backend import Array
from mlref.data import Attribute, Examples
from mlref.distances import Memory, Neighbours, check_k, distinct_rows
from mlref.estimates import TOLERANCE, first_best
from mlref.kernels.counting import count
from mlref.preprocessing import narration
from mlref.preprocessing.preparation import Preparation
from mlref.settings import parameter
from mlref.working import Trace, amount


def mean_or_mode(attribute: Attribute, values: Array, weights: Array) -> float:
    """The mean of a column's known numbers, or its commonest known label.

    Examples:
        >>> mean_or_mode(Attribute("age"), np.array([20, np.nan, 50]), np.array([2, 1, 1]))
        30.0
    """
    known = np.isfinite(values)
    if not known.any():
        return np.nan if attribute.labels == () else 0.0
    values = values[known]
    weights = halved(weights[known], weights[known].sum())
    if attribute.labels is not None:
        return float(first_best(np.bincount(values.astype(int), weights), tolerance=1e-12))
    # mean = Σ_i w_i x_i / Σ_i w_i
    mean = weights @ values / weights.sum()
    return float(mean.clip(values.min(), values.max()))  # rounding must not make a constant vary


def halved(weights: Array, total: Array) -> Array:
    """Weights halved until their total is at most 1. That is exact, and no mean then overflows."""
    return weights / 2 ** np.ceil(np.log2(total))


@dataclass(eq=False, repr=False, kw_only=True)
class MeanOrMode(Preparation):
    """Fills each missing value with its column's mean, or its commonest label.

    Examples:
        >>> list(MeanOrMode().fit_transform([[1, "a"], [None, "a"], [4, None], [4, "b"]]))
        [[1.0, 'a'], [3.0, 'a'], [4.0, 'a'], [4.0, 'b']]
    """

    name = "Imputing by the mean or mode"

    def _fit(self, training: Examples, trace: Trace | None) -> None:
        X, weights = training.X, training.weights
        columns = zip(X.attributes, X.cells.T, strict=True)
        self.typical_ = np.array([mean_or_mode(a, values, weights) for a, values in columns])
        self.n_missing_ = weights @ np.isnan(X.cells)
        if trace:
            narration.means_and_modes(trace, self.to_text(), self.n_missing_, self.typical_)

    def apply(self, cells: Array) -> Array:
        """The cells, with each missing value filled."""
        return np.where(np.isnan(cells), self.typical_, cells)

    def to_text(self) -> str:
        """How many missing values the training rows had."""
        filled = amount(self.n_missing_.sum())
        columns = f"{np.count_nonzero(self.n_missing_):,} of {len(self.n_missing_):,} columns"
        return f"Missing values filled in the training rows: {filled}, in {columns}."


@dataclass(eq=False, repr=False, kw_only=True)
class NearestDonors(MeanOrMode):
    """Fills each missing value from the nearest rows that know it.

    Examples:
        >>> rows = [[1, 10], [2, 20], [8, 80], [9, 90], [7, None]]
        >>> list(NearestDonors(k=2).fit_transform(rows))[-1]
        [7.0, 85.0]
    """

    k: int = parameter(5, "How many donors a missing value has.", at_least=1, at_most=10**6)

    name = "Imputing from the nearest rows"

    def _fit(self, training: Examples, trace: Trace | None) -> None:
        training = training._replace(y=np.zeros_like(training.y))  # the class plays no part
        check_k(self.k, training)
        super()._fit(training, None)  # for a value that has no donors
        self.memory_ = Memory.of(training, skip_gaps=True)
        self.cells_ = training.X.cells[self.memory_.rows]
        if trace:
            filled = self.apply(training.X.cells)
            narration.donors(trace, self.to_text(), training, self.k, filled, self.typical_)

    def apply(self, cells: Array) -> Array:
        """The cells, with each missing value filled. Copies of a row share one search."""
        filled = super().apply(cells)
        is_missing = np.isnan(cells)
        rows = np.flatnonzero(is_missing.any(axis=1) & ~is_missing.all(axis=1))
        first, place = distinct_rows(cells[rows])
        filled[rows] = self._from_donors(cells[rows[first]])[place]
        return filled

    def _from_donors(self, cells: Array) -> Array:
        filled = super().apply(cells)
        points = self.memory_.metric.scale(cells)
        knows = ~np.isnan(self.cells_)  # stored rows by columns
        wanted = np.isnan(cells) & knows.any(axis=0)

        def fill(rows: Array, j: int, donors: Neighbours) -> None:
            """Fill column `j` in those of some rows that have donors."""
            served, query = np.unique(donors.query, return_inverse=True)
            if len(served):
                filled[rows[served], j] = self._means_or_modes(j, donors._replace(query=query))
                wanted[rows[served], j] = False

        # A row's nearest few rows mostly hold k donors for every value that it lacks.
        for block, near in self.memory_.nearest(points, 2 * self.k + 4):
            rows = np.arange(len(cells))[block]
            for j in np.flatnonzero(wanted[rows].any(axis=0)).tolist():
                donors = near.only(wanted[rows, j][near.query] & knows[near.row, j]).first(self.k)
                has_k = np.bincount(donors.query, donors.weight) >= self.k - TOLERANCE
                fill(rows, j, donors.only(has_k[donors.query]))

        # Where they do not, search among all the rows that know the column.
        for j in np.flatnonzero(wanted.any(axis=0)).tolist():
            rows = np.flatnonzero(wanted[:, j])
            knowing = np.flatnonzero(knows[:, j])
            for block, donors in self.memory_.only(knowing).nearest(points[rows], self.k):
                fill(rows[block], j, donors._replace(row=knowing[donors.row]))
        return filled

    def _means_or_modes(self, j: int, donors: Neighbours) -> Array:
        """`mean_or_mode` of column `j`, among the donors of each query."""
        query = donors.query
        values = self.cells_[donors.row, j]
        weights = halved(donors.weight, np.bincount(query, donors.weight)[query])
        if self.attributes_[j].labels is None:
            means = np.bincount(query, weights * values) / np.bincount(query, weights)
            return means.clip(self.memory_.metric.low[j], self.memory_.metric.high[j])
        labels, place = np.unique(values, return_inverse=True)
        votes = count([query, place], (query.max() + 1, len(labels)), weights)
        return labels[first_best(votes, tolerance=1e-12)]
