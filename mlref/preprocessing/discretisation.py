"""Discretisation: cutting each numeric column into intervals, which makes it nominal.

*Equal width* and *equal frequency* (described by Dougherty, Kohavi and Sahami, 1995) ignore the
classes, and must be told how many intervals to make. *Minimum description length*, or MDL (Fayyad
and Irani, 1993, "Multi-interval discretization of continuous-valued attributes for classification
learning"), decides for itself:

1. Find the cut with the highest information gain, as a tree would.
2. Keep it only if the bits that it saves in describing the classes pay for describing the cut.
3. If it is kept, do the same on each side of it.

Our choices: a value on a cut belongs below it. As in Weka, a cut that is chosen between two values
lies halfway, and a tie between cuts goes to the lowest. A missing value has no part in choosing
the cuts, and stays missing.
"""

import math
from abc import abstractmethod
from collections.abc import Mapping
from dataclasses import dataclass, replace
from functools import cached_property
from typing import Any, NamedTuple

import numpy as np

from mlref.backend import Array, ArrayLike, array_namespace, to_device, to_host
from mlref.criteria import entropy, information_gain
from mlref.data import Attribute, Examples
from mlref.errors import InputError
from mlref.estimates import first_best
from mlref.kernels.counting import count, running_totals
from mlref.preprocessing import narration
from mlref.preprocessing.narration import MOST_COLUMNS, interval_names
from mlref.preprocessing.preparation import Preparation
from mlref.settings import parameter
from mlref.working import Trace, abridged, printable

MAX_BINS = 10_000
MAX_CELLS = 20_000_000
"""For MDL, the most distinct values times classes in one column."""


@dataclass(frozen=True, eq=False)
class Intervals:
    """The columns `before` they are cut, and the rising `cuts` of each numeric one by its place."""

    before: tuple[Attribute, ...]
    cuts: Mapping[int, Array]

    @cached_property
    def after(self) -> tuple[Attribute, ...]:
        """The columns once they are cut."""
        return tuple(
            Attribute(a.name, interval_names(a, self.cuts[j].tolist())) if j in self.cuts else a
            for j, a in enumerate(self.before)
        )

    def apply(self, cells: Array) -> Array:
        """Replace each number by the place of its interval, which is how many cuts lie below it."""
        if not self.cuts:
            return cells
        cells = cells.copy()
        for j, cuts in self.cuts.items():
            cells[:, j] = np.where(np.isnan(cells[:, j]), np.nan, cuts.searchsorted(cells[:, j]))
        return cells


class Sample(NamedTuple):
    """The rows in which one column is known: its values, their weights and their class numbers."""

    values: Array
    weights: Array
    classes: Array


@dataclass(eq=False, repr=False, kw_only=True)
class Discretiser(Preparation):
    """Turns every numeric column into a nominal one. Other columns pass through."""

    codes: bool = parameter(
        False, "Whether `transform` gives an array of interval numbers, instead of a `Table`."
    )

    @abstractmethod
    def cut(self, sample: Sample, trace: Trace | None) -> Array:
        """The rising cuts of one column, which has at least two distinct values."""

    def _fit(self, training: Examples, trace: Trace | None) -> None:
        is_usable = (training.y >= 0) | (not self.supervised)
        cuts: dict[int, Array] = {}
        for j, attribute in enumerate(training.X.attributes):
            if attribute.labels is not None:
                continue
            values = training.X.cells[:, j]
            known = is_usable & ~np.isnan(values)
            sample = Sample(values[known], training.weights[known], training.y[known])
            varies = known.any() and sample.values.min() < sample.values.max()
            told = replace(trace, steps=[]) if trace and len(cuts) < MOST_COLUMNS else None
            cuts[j] = self.cut(sample, told) if varies else np.empty(0)
            if trace and told:
                narration.column_cut(trace, attribute, told.steps, cuts[j])
        if trace:
            narration.other_columns_cut(trace, len(cuts))
        self.intervals_ = Intervals(training.X.attributes, cuts)

    def learn(self, training: Examples, trace: Trace | None = None) -> Intervals:
        """`fit_examples`, for a learner that wants only the intervals."""
        return self.fit_examples(training, trace).intervals_

    def apply(self, cells: Array) -> Array:
        """The place of each number's interval. The two outer intervals are unbounded."""
        return self.intervals_.apply(cells)

    def transform(self, X: Any) -> Any:
        """`X` with intervals for numbers."""
        table = super().transform(X)
        return table.cells if self.codes else table

    @property
    def attributes_(self) -> tuple[Attribute, ...]:
        """The columns, with a label for each interval."""
        return self.intervals_.after

    @property
    def cuts_(self) -> dict[str, list[float]]:
        """The cuts of each numeric column, by name."""
        return {self.attributes_[j].name: cuts.tolist() for j, cuts in self.intervals_.cuts.items()}

    def to_text(self) -> str:
        """The intervals of each column."""
        cut = [self.attributes_[j] for j in self.intervals_.cuts]
        lines = [f"{a.name}: {abridged(a.labels or (), '; ')}" for a in cut[:MOST_COLUMNS]]
        return "\n".join([f"{len(cut):,} columns are cut.", *map(printable, lines)])


@dataclass(eq=False, repr=False, kw_only=True)
class EqualWidth(Discretiser):
    """Divides each column's range into `bins` equal parts. One outlier can leave most empty.

    Examples:
        >>> weather = mlref.datasets.load("weather-numeric")  # temperatures from 64 to 85
        >>> EqualWidth(bins=3).fit(weather.X).cuts_["temperature"]
        [71.0, 78.0]
    """

    bins: int = parameter(10, "How many intervals to make.", at_least=2, at_most=MAX_BINS)

    name = "Intervals of equal width"

    def cut(self, sample: Sample, trace: Trace | None) -> Array:
        """A cut after each width but the last."""
        low, high = sample.values.min(), sample.values.max()
        # width = (max − min) / bins. All is halved, since max − min itself could overflow.
        half_width = (high / 2 - low / 2) / self.bins
        if trace:
            narration.equal_width(trace, low, high, self.bins, 2 * float(half_width))
        # cut_i = min + i × width
        return np.unique(2 * (low / 2 + np.arange(1, self.bins) * half_width))


def between(below: Array, above: Array) -> Array:
    """The cut between two neighbouring values: halfway, unless no float lies between them."""
    middle = below / 2 + above / 2
    return np.where(middle < above, middle, below)


@dataclass(eq=False, repr=False, kw_only=True)
class EqualFrequency(Discretiser):
    """Cuts each column at its quantiles, so that the intervals hold about equally many rows.

    Equal values cannot be parted. Two quantiles may then share a cut, which makes fewer intervals.

    Examples:
        >>> EqualFrequency(bins=2).fit([[1], [2], [3], [100]]).cuts_
        {'x0': [2.5]}
    """

    bins: int = parameter(10, "The most intervals to make.", at_least=2, at_most=MAX_BINS)

    name = "Intervals of equal frequency"

    def cut(self, sample: Sample, trace: Trace | None) -> Array:
        """For each quantile, the cut with most nearly that share of the rows below it."""
        values, place = np.unique(sample.values, return_inverse=True)
        running = np.bincount(place, sample.weights).cumsum()
        below = running[:-1]  # the weight below each possible cut
        wanted = running[-1] * np.arange(1, self.bins) / self.bins
        halfway = (below[:-1] + below[1:]) / 2  # past this, the next cut is the nearer
        nearest = halfway.searchsorted(wanted)
        cuts = between(values[nearest], values[nearest + 1])
        if trace:
            narration.equal_frequency(trace, cuts, wanted, below[nearest])
        return np.unique(cuts)


def cost_of_cut(table: ArrayLike) -> float:
    """The gain that a cut must beat, in bits for each row, given the class counts of its two sides.

    Examples:
        >>> print(f"{cost_of_cut([[6, 1], [3, 4]]):.3f}")  # humidity at 82.5, which gains 0.152
        0.556
    """
    sides = np.asarray(table)
    parts = np.array([sides.sum(axis=0), *sides])  # all the rows S, and the sides S_1 and S_2
    n = sides.sum()
    k, k1, k2 = (parts > 0).sum(axis=1).tolist()  # how many classes each part has
    h, h1, h2 = entropy(parts)
    # Δ = log2(3^k − 2) − (k H(S) − k_1 H(S_1) − k_2 H(S_2))
    delta = math.log2(3**k - 2) - (k * h - k1 * h1 - k2 * h2)
    # cost = (log2(N − 1) + Δ) / N
    return float((math.log2(max(n - 1, 1)) + delta) / n)


def best_cut(counts: Array) -> tuple[int, float, Array]:
    """How many values lie below the cut that gains most, its gain, and its table.

    `counts` has shape `(values, classes)`, with the values in rising order.
    """
    running = running_totals(counts, axis=0)
    below = running[:-1]
    above = running[-1] - below
    tables = array_namespace(counts).stack([below, above], axis=1)  # cuts by sides by classes
    gains = information_gain(tables)
    best = int(first_best(gains, tolerance=1e-12))
    return best + 1, float(gains[best]), to_host(tables[best])


@dataclass(eq=False, repr=False, kw_only=True)
class MDL(Discretiser):
    """Cuts each column where the class changes. One that tells nothing about it is not cut.

    Examples:
        >>> iris = mlref.datasets.load("iris")
        >>> list(MDL().fit(iris.X, iris.y).cuts_.values())[3]  # the petal's width
        [0.8, 1.75]
    """

    name = "Intervals by minimum description length"
    supervised = True

    def cut(self, sample: Sample, trace: Trace | None) -> Array:
        """Divide the values at the best cut, again and again, while that pays."""
        values, place = np.unique(sample.values, return_inverse=True)
        shape = (int(sample.classes.max()) + 1, len(values))
        if math.prod(shape) > MAX_CELLS:
            raise InputError(
                f"A column has {shape[1]:,} distinct numbers in {shape[0]:,} classes, and MDL's "
                f"limit is {MAX_CELLS:,} counts. Round the numbers, or use equal-frequency "
                "intervals."
            )
        indices = [to_device(sample.classes), to_device(place)]
        counts = count(indices, shape, to_device(sample.weights)).T  # values by classes

        cuts, tried = [], []
        pending = [(0, len(values))]  # the stretches of the values that are still to be tried
        while pending:
            start, end = pending.pop()
            if end - start < 2:
                continue
            n_below, gain, table = best_cut(counts[start:end])  # step 1
            middle = start + n_below
            cut = float(between(values[middle - 1], values[middle]))
            cost = cost_of_cut(table)
            pays = gain > max(cost, 1e-12)  # step 2
            if pays:
                cuts.append(cut)
                pending += [(middle, end), (start, middle)]  # step 3
            if trace:
                tried.append(narration.mdl_line(values[start:end], table, cut, gain, cost, pays))
        if trace:
            narration.mdl(trace, tried)
        return np.sort(cuts)
