"""Four steps that drop training rows. New rows are never dropped, since each needs a prediction.

- **Outliers** (Tukey, 1977, "Exploratory Data Analysis"). Drop a row that has a number far beyond
  its column's quartiles. Unlike a mean and a deviation, quartiles hardly notice a wild value.
- **A stratified sample.** Keep the same share of every class, at random.
- **Editing** (Wilson, 1972, "Asymptotic properties of nearest neighbor rules using edited data").
  Let each row's $k$ nearest other rows vote. Then drop, all at once, the rows that were outvoted.
- **Condensing** (Hart, 1968, "The condensed nearest neighbor rule"). Put the first row in a
  *store*. Go through the others in order, and add each whose nearest stored row has another class.
  Repeat until a whole pass adds nothing.

Our choices: a missing value is never an outlier, and is as far from other values as
`mlref.distances` says. In editing, a row whose class ties for the most votes stays, and its copies
vote for it. In condensing, a tie between classes counts as a mistake.
"""

from abc import abstractmethod
from dataclasses import dataclass, replace
from typing import Any, NoReturn

import numpy as np

from mlref.backend import Array
from mlref.data import Examples, Table
from mlref.distances import TIE, Memory, check_k, check_work
from mlref.errors import InputError
from mlref.estimates import TOLERANCE
from mlref.kernels.store import Store
from mlref.preprocessing import narration
from mlref.preprocessing.preparation import Preparation
from mlref.preprocessing.sampling import stratified_sample
from mlref.settings import generator, parameter
from mlref.working import Trace


@dataclass(eq=False, repr=False, kw_only=True)
class RowFilter(Preparation):
    """A step that chooses among the training rows. After `fit`, `kept_` has their row numbers.

    A step that uses the classes drops the rows that have none.
    """

    @abstractmethod
    def choose_rows(self, training: Examples, trace: Trace | None) -> Array:
        """A mask of the rows to keep."""

    def _fit(self, training: Examples, trace: Trace | None) -> None:
        numbers = narration.row_numbers(training)
        self.n_rows_ = len(numbers)
        if self.supervised:
            numbers = numbers[training.y >= 0]
            training = training.labelled()._replace(kept=numbers)
        keep = self.choose_rows(training, trace)
        if not (training.y[keep] >= 0).any():
            raise InputError(
                f"{self!r} would drop every row. Use more rows, milder parameters, or no such step."
            )
        self.kept_: Array = numbers[keep]
        if trace:
            narration.rows_kept(trace, self.to_text(), training, keep, by_class=self.supervised)

    def prepare(self, training: Examples, trace: Trace | None = None) -> Examples:
        """`fit_examples`, and then give the examples that are kept."""
        self.fit_examples(training, trace)
        is_kept = np.isin(narration.row_numbers(training), self.kept_)
        return training.only(is_kept)._replace(kept=self.kept_)

    def fit_resample(self, X: Any, y: Any = None, sample_weight: Any = None) -> tuple[Table, Any]:
        """`fit`, and give the rows that are kept: a `Table` with their weights, and their `y`."""
        table = self.prepare(self._examples(X, y, sample_weight)).X
        return table, None if y is None else np.asanyarray(y)[self.kept_]

    def apply(self, cells: Array) -> Array:
        """New rows pass through."""
        return cells

    def transform(self, X: Any) -> NoReturn:
        """Always an error. A transformer cannot drop rows, so it would quietly do nothing."""
        raise InputError(
            f"{type(self).__name__} drops training rows, which transform and scikit-learn's "
            "pipeline cannot do. Use mlref.pipeline.Pipeline(prepare=[...], model=...), or get "
            "the kept rows from fit_resample(X, y)."
        )

    def to_text(self) -> str:
        """How many rows are kept."""
        return f"Training rows kept: {len(self.kept_):,} of {self.n_rows_:,}."


def quartiles(values: Array, weights: Array | None = None) -> Array:
    """The numbers that have a quarter of the weight below them, and a quarter above.

    Examples:
        >>> quartiles(np.array([1, 2, 3, 4, 5, 6, 7, 100]))
        array([2.5, 6.5])
    """
    if weights is None:
        rising = np.sort(values)
        running = np.arange(1.0, len(values) + 1)
    else:
        order = values.argsort()
        rising = values[order]
        running = weights[order].cumsum()
    wanted = running[-1] * np.array([0.25, 0.75])
    # If a quartile falls just between two values, these are the two. Otherwise they are the same.
    below = rising[running.searchsorted(wanted * (1 - 1e-12))]
    above = rising[running.searchsorted(wanted * (1 + 1e-12))]
    return below / 2 + above / 2


@dataclass(eq=False, repr=False, kw_only=True)
class InterquartileRange(RowFilter):
    """Drops the training rows that have a number far beyond its column's quartiles.

    Examples:
        >>> InterquartileRange().fit([[1], [2], [3], [100], [4], [5], [6], [7]]).kept_
        array([0, 1, 2, 4, 5, 6, 7])
    """

    factor: float = parameter(
        3.0,
        'How many interquartile ranges is too far. Tukey calls 1.5 "outside", and 3 "far out".',
        at_least=0,
        at_most=1e6,
    )

    name = "Dropping outliers"

    def choose_rows(self, training: Examples, trace: Trace | None) -> Array:
        """The rows whose numbers are all inside their columns' *fences*."""
        X = training.X
        keep = np.ones(len(X), dtype=bool)
        found = []
        for attribute, values in zip(X.attributes, X.cells.T, strict=True):
            known = np.isfinite(values)
            if attribute.labels is not None or not known.any():
                continue
            weights = None if X.weights is None else X.weights[known]
            q1, q3 = quartiles(values[known], weights).tolist()
            # The fences are Q1 − f (Q3 − Q1) and Q3 + f (Q3 − Q1). If the quartiles are equal, as
            # in a column that is mostly 0, there are none: they would shut out every other value.
            reach = self.factor * (q3 - q1) if q1 < q3 else np.inf
            low, high = q1 - reach, q3 + reach
            is_outlier = (values < low) | (values > high)
            keep &= ~is_outlier
            found.append((attribute.name, (q1, q3, low, high), int(is_outlier.sum())))
        if trace:
            narration.fences(trace, self.factor, found)
        return keep


@dataclass(eq=False, repr=False, kw_only=True)
class StratifiedSample(RowFilter):
    """Keeps a random share of each class, and at least one row. A row is drawn with all its weight.

    Examples:
        >>> _, y = StratifiedSample(size=0.5).fit_resample(np.eye(6), list("aaaabb"))
        >>> print(y)
        ['a' 'a' 'b']
    """

    size: float = parameter(0.5, "The share of the rows to keep.", above=0, at_most=1)
    random_state: Any = parameter(0, "The seed that draws the sample.")

    name = "A stratified sample"
    supervised = True

    def choose_rows(self, training: Examples, trace: Trace | None) -> Array:
        """The rows that are drawn."""
        keep = np.zeros(len(training.y), dtype=bool)
        keep[stratified_sample(training.y, self.size, generator(self.random_state))] = True
        if trace:
            trace.add(f"A share of {self.size:g} of each class is drawn, without replacement.")
        return keep


@dataclass(eq=False, repr=False, kw_only=True)
class WilsonEditing(RowFilter):
    """Drops the training rows whose neighbours vote for another class.

    Examples:
        >>> X = [[1], [2], [3], [4], [5], [11], [12], [13]]
        >>> WilsonEditing().fit(X, list("aabaabbb")).kept_
        array([0, 1, 3, 4, 5, 6, 7])
    """

    k: int = parameter(3, "How many neighbours vote.", at_least=1, at_most=10**6)

    name = "Wilson's editing"
    supervised = True

    def choose_rows(self, training: Examples, trace: Trace | None) -> Array:
        """The rows whose own class gets as many votes as any."""
        check_k(self.k, training)
        memory, place = Memory.with_places(training)  # copies of a row share one place
        own, most = np.zeros((2, len(memory.y)))  # the votes for its class, and for the winner
        winner = np.zeros_like(memory.y)
        for block, neighbours in memory.nearest(memory.points, self.k, own=memory.rows):
            y = memory.y[block]
            votes = neighbours.votes(memory.y, (len(y), len(training.header.classes)))
            own[block] = votes[np.arange(len(y)), y]
            most[block] = votes.max(axis=1)
            winner[block] = votes.argmax(axis=1)
        keep = (own >= most - TOLERANCE)[place]
        if trace:
            narration.editing(trace, training, self.k, keep, own[place], winner[place], most[place])
        return keep


@dataclass(eq=False, repr=False, kw_only=True)
class Condensing(RowFilter):
    """Keeps only the training rows that the nearest-neighbour rule needs.

    Examples:
        >>> Condensing().fit([[1], [2], [4], [5], [8], [9]], list("aaabbb")).kept_
        array([0, 2, 3])
    """

    name = "Hart's condensing"
    supervised = True

    def choose_rows(self, training: Examples, trace: Trace | None) -> Array:
        """The store, once a whole pass has added nothing to it."""
        memory = Memory.of(training)
        check_work(10 * len(memory.y), *memory.points.shape)
        store = Store(memory.metric, memory.points, memory.y, TIE)
        store.rows.append(0)
        passes: list[Array] = []  # the rows that each pass adds
        while not passes or len(passes[-1]):
            size = len(store.rows)
            rest = np.delete(np.arange(len(memory.y)), store.rows)
            # How far each row is from the nearest stored row of its class, and of another.
            for row, to_same, to_other in store.go_through(rest):
                if to_other <= to_same * TIE:
                    store.rows.append(row)
            passes.append(memory.rows[store.rows[size:]])
        if trace:
            narration.condensing(trace, training, passes)
        return np.isin(np.arange(len(training.y)), memory.rows[store.rows])

    def prepare(self, training: Examples, trace: Trace | None = None) -> Examples:
        """The stored rows, each with weight 1, because its copies would not have been added."""
        kept = super().prepare(training, trace)
        return kept._replace(X=replace(kept.X, weights=None))
