r"""Semi-naive Bayes (Kononenko, 1991, "Semi-naive Bayesian classifier").

Naive Bayes can be written as the prior, times a factor for each value $J$ of the row:

$$P(c \mid x) \propto P(c) \prod_J \frac{P(c \mid J)}{P(c)}$$

Where two values together say something else than their two factors do, join them into one. The
joined value is counted from fewer rows, so it is used only if there are rows enough to trust it.

1. **Test** every pair of values: how wrong is independence, and how reliable is that finding?
2. **Join** the most reliable pair, in every row in which both are still unjoined.
3. **Test** the joined value with every single value, and go on from 2.

The test is Kononenko's. Our choices: the naive estimate is rescaled to sum to 1 before it is
compared; a join grows by one value at a time; only rows in which both halves are still unjoined
count towards its reliability; and a tie goes to the earlier values. A missing value has no factor.
"""

import heapq
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Literal, NamedTuple

import numpy as np

from mlref.backend import Array
from mlref.bayes import narration
from mlref.bayes.learner import BayesLearner, check_cells
from mlref.data import Attribute, Examples
from mlref.estimates import TINY, m_estimate, shares
from mlref.kernels.factors import ByClass
from mlref.logs import log
from mlref.settings import parameter
from mlref.working import Trace, Working

NONE = -1
"""What a column holds if its value is missing, or has gone into a joined part."""


def difference(both: Array, first: Array, second: Array, prior: Array) -> Array:
    r"""How far the class probabilities given two values are from what independence predicts.

    The arguments are $P(c \mid J, K)$, $P(c \mid J)$, $P(c \mid K)$ and $P(c)$, classes last.

    Examples:
        >>> half = np.array([0.5, 0.5])  # exclusive-or: only both values together tell anything
        >>> print(difference(np.array([1, 0]), half, half, prior=half))
        0.5
    """
    # naive(c) ∝ P(c | J) P(c | K) / P(c)
    naive = shares(first * second / (prior + TINY))
    # ε = Σ_c P(c) |P(c | J, K) − naive(c)|
    return (prior * abs(both - naive)).sum(axis=-1)


def reliability(epsilon: Array | float, rows: Array | float) -> Array:
    r"""The least chance that a frequency from $N$ rows is within $\varepsilon$ of the truth.

    It follows from Chebyshev's inequality, since such a frequency's variance is at most $1 / 4N$.

    Examples:
        >>> print(reliability(0.5, rows=4))
        0.75
    """
    # 1 − 1 / (4 ε² N)
    return 1 - 1 / (4 * np.square(epsilon) * rows + TINY)


class Join(NamedTuple):
    """A part, a single value to add to it, and the test of that. The most reliable sorts first."""

    doubt: float  # 1 − reliability
    part: int
    single: int
    epsilon: float
    rows: float
    counts: Array  # the class counts of the rows that have both


class Parts:
    """Numbers the parts of rows: the values of each column in turn, and then the joined values.

    Attributes:
        values: For each part, the `(column, value)` pairs that it stands for.
        joins: For each joined part, the part and the single value that it was made from.
        singles: How many parts are single values.
        columns: The column of each single value.
        sizes: How many values each column has. One with none is given one, never seen.
    """

    def __init__(self, attributes: Sequence[Attribute]) -> None:
        self.sizes = [len(attribute.labels or ()) or 1 for attribute in attributes]
        self.values: list[tuple[tuple[int, int], ...]] = [
            ((column, value),) for column, size in enumerate(self.sizes) for value in range(size)
        ]
        self.joins: list[tuple[int, int]] = []
        self.singles = len(self.values)
        self.columns = np.arange(len(self.sizes)).repeat(self.sizes)

    def add(self, part: int, single: int) -> int:
        """Make a new part of two, and give its number."""
        self.values.append(self.values[part] + self.values[single])
        self.joins.append((part, single))
        return len(self.values) - 1

    def held_by(self, cells: Array) -> list[Array]:
        """For each column, the part that it holds in each row, after every join so far."""
        first_parts = np.cumsum(self.sizes) - self.sizes
        held = [
            np.where(np.isnan(values), NONE, values + first).astype(np.int32)
            for values, first in zip(cells.T, first_parts, strict=True)
        ]
        for joined in range(self.singles, len(self.values)):
            self.merge(held, joined)
        return held

    def column_of(self, part: int) -> int:
        """The column that holds a part: that of its first value."""
        return self.values[part][0][0]

    def rows_with(self, held: list[Array], part: int, single: int) -> Array:
        """Which rows still hold both, each as a part of its own."""
        return (held[self.column_of(part)] == part) & (held[self.column_of(single)] == single)

    def merge(self, held: list[Array], joined: int) -> None:
        """Put a joined part in the place of its two halves."""
        part, single = self.joins[joined - self.singles]
        rows = np.flatnonzero(self.rows_with(held, part, single))
        held[self.column_of(part)][rows] = joined
        held[self.column_of(single)][rows] = NONE


@dataclass(eq=False, repr=False, kw_only=True)
class SemiNaiveBayes(BayesLearner):
    """Naive Bayes, in which values that depend on each other are joined.

    Attributes:
        parts_: The single values and the joined ones.
        counts_: For each of them, the class counts of the rows that have all its values.

    Examples:
        >>> X = [["0", "0"], ["0", "1"], ["1", "0"], ["1", "1"]] * 5  # exclusive-or
        >>> SemiNaiveBayes().fit(X, ["same", "differ", "differ", "same"] * 5).predict(X[:2])
        array(['same', 'differ'], dtype='<U6')
    """

    estimate: Literal["laplace", "frequency", "m-estimate"] = parameter(
        "m-estimate",
        "How counts become probabilities. Pseudo-counts are shared among the classes by the prior. "
        "With laplace, a value that is not joined has the factor that naive Bayes gives it.",
    )
    min_reliability: float = parameter(0.5, "How reliable a join must be.", at_least=0, at_most=1)
    max_joins: int = parameter(500, "The most joins to make.", at_least=0, at_most=2000)

    name = "Semi-naive Bayes"

    def _fit(self, training: Examples, trace: Trace | None) -> None:
        training = self.fit_intervals(training, trace)
        self.fit_prior(training)
        self.parts_ = Parts(training.X.attributes)
        check_cells(len(self.prior_) * self.parts_.singles**2, training.X.attributes)
        joins = self._search(training)
        if trace:
            narration.semi_naive_fit(trace, self, joins)

    def _search(self, training: Examples) -> list[Join]:
        """Make the most reliable join, again and again, while any is reliable enough."""
        X, parts, weights = training.X, self.parts_, training.weights
        pairs = ByClass(X.cells, training.y, len(self.prior_), X.weights).pair_counts(parts.sizes)
        self.counts_: Array = pairs.diagonal(axis1=1, axis2=2).T.copy()  # a value with itself
        queue: list[Join] = []
        for part, column in enumerate(parts.columns):
            self._test(queue, part, pairs[:, part].T, eligible=parts.columns > column)

        held = parts.held_by(X.cells)
        made: list[Join] = []
        while queue and len(made) < self.max_joins:
            join = heapq.heappop(queue)
            rows = weights[parts.rows_with(held, join.part, join.single)].sum()
            if rows < join.rows * (1 - 1e-9):  # other joins took some rows, so it must queue again
                self._offer(queue, join._replace(rows=rows))
                continue
            made.append(join)
            joined = parts.add(join.part, join.single)
            parts.merge(held, joined)
            self.counts_ = np.vstack([self.counts_, join.counts])
            is_used = np.isin(parts.columns, [column for column, _ in parts.values[joined]])
            self._test(queue, joined, self._counts_with(joined, training), eligible=~is_used)
        return made

    def _test(self, queue: list[Join], part: int, both: Array, eligible: Array) -> None:
        """Test a part with each single value, given the class counts of the rows with both."""
        first = self.given(self.counts_[part])
        second = self.given(self.counts_[: self.parts_.singles])
        epsilon = difference(self.given(both), first, second, self.prior_)
        rows = both.sum(axis=1)
        is_reliable = reliability(epsilon, rows) >= self.min_reliability
        for single in np.flatnonzero(eligible & is_reliable).tolist():
            self._offer(queue, Join(0, part, single, epsilon[single], rows[single], both[single]))

    def _offer(self, queue: list[Join], join: Join) -> None:
        """Put a join in the queue by its reliability, if that is high enough."""
        if (trust := reliability(join.epsilon, join.rows)) >= self.min_reliability:
            doubt = round(float(1 - trust), 12)  # so that rounding errors never break a tie
            heapq.heappush(queue, join._replace(doubt=doubt))

    def _counts_with(self, part: int, training: Examples) -> Array:
        """The class counts of each single value, among the rows with all of a part's values."""
        rows = np.arange(len(training.y))
        for column, value in self.parts_.values[part]:
            rows = rows[training.X.cells[rows, column] == value]
        X = training.X[rows]
        among = ByClass(X.cells, training.y[rows], len(self.prior_), X.weights)
        return np.hstack([*among.value_counts(dict(enumerate(self.parts_.sizes))).values()]).T

    def given(self, counts: Array) -> Array:
        r"""$P(c \mid J)$, from the class counts of the rows that have $J$ (Cestnik, 1990).

        The prior shares out the pseudo-counts, so that a rare value's factor is near 1. Equal ones
        would not do: divided by $P(c)$, they favour a rare class once for every column.
        """
        return m_estimate(counts, self.pseudo_counts(len(self.prior_)), self.prior_)

    def given_each_part(self) -> Array:
        r"""$P(c \mid J)$ as the product uses it, shape `(parts, classes)`."""
        given = self.given(self.counts_)
        if self.estimate == "laplace":
            for column in range(len(self.parts_.sizes)):
                values = np.flatnonzero(self.parts_.columns == column)
                # P(c | v) ∝ P(c) P(v | c), as in naive Bayes
                given[values] = shares(self.prior_ * self.smooth(self.counts_[values].T).T)
        return given

    def log_factors(self) -> Array:
        r"""$\ln (P(c \mid J) / P(c))$ for each part and class, and in the last row 0 for `NONE`."""
        factors = self.given_each_part() / (self.prior_ + TINY)
        return log(np.vstack([factors, np.ones(len(self.prior_))]))

    def log_joint(self, cells: Array) -> Array:
        r"""$\ln P(c, x)$, up to a term that is the same for every class."""
        log_factors = self.log_factors()
        # ln P(c) + Σ_J ln (P(c | J) / P(c))
        of_columns = (log_factors.take(parts, axis=0) for parts in self.parts_.held_by(cells))
        return log(self.prior_) + sum(of_columns)

    def summary(self) -> Working:
        """The class probabilities given each joined value, and each single one."""
        return narration.semi_naive_model(self)

    def _explain_row(self, cells: Array) -> Working:
        held = np.concatenate(self.parts_.held_by(self.intervals_.apply(cells)))
        return narration.semi_naive_prediction(self, cells, held[held != NONE].tolist())
