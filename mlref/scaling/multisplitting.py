r"""Optimal multi-splitting (Elomaa and Rousu, 1999, "General and efficient multisplitting of
numerical attributes", Machine Learning 36), and C4.5 with such splits.

Which cuts divide a numeric attribute into $k$ intervals with the least impurity? Cutting greedily,
one best cut after another, can miss them. Two facts make an exact answer affordable.

1. The best cuts lie at *boundary points*, where the mixture of classes changes (the same authors'
   "Generalizing boundary points", 2000).
2. The impurity of a split is a sum over its intervals. So the best split into $k$ intervals is a
   last interval, after the best split into $k - 1$ of what lies before it. With within($i, j$)
   as the impurity of the interval from point $i$ to point $j$:

$$\mathrm{best}(k, j) = \min_{i < j}\, [\mathrm{best}(k - 1, i) + \mathrm{within}(i, j)]$$

With $B$ boundary points that takes about $k B^2$ steps. Point 0 is the start of the range, and the
last point is its end. Any further axes of an array are carried along, to do many tables at once.

Our choices: of equally good splits, the one with the fewest intervals wins, and then that whose
last cut is lowest. More intervals nearly always gain more, so in the tree C4.5's MDL correction for
one of $m$ cuts, $\log_2 m$ bits, becomes $\log_2 \binom{m}{k - 1}$ for $k$ intervals. Each must be
as heavy as C4.5 wants each side of a cut to be. Missing values are treated as in C4.5, and no
branch is raised in pruning. The search is quadratic, so the tree takes its cuts from those of
`fixed_thresholds.py`, which loses nothing in a column with at most `bins` distinct values.
"""

from collections.abc import Iterator
from dataclasses import dataclass, replace
from functools import partial
from typing import Any

import numpy as np

from mlref.backend import Array, ArrayLike, array_namespace, to_device, to_host
from mlref.criteria import ENTROPY, Impurity
from mlref.data import Attribute, Examples, Header, examples
from mlref.errors import InputError, require
from mlref.estimates import first_best, shares
from mlref.estimator import inner_model
from mlref.induction.growth import Descent, Offer, Router
from mlref.induction.rules import Split
from mlref.induction.tree import NodeTests
from mlref.kernels.counting import count, running_totals
from mlref.kernels.entries import Entries
from mlref.kernels.grids import interval_tables, marked_points
from mlref.kernels.routing import Questions
from mlref.kernels.tables import Counted, value_tables
from mlref.kernels.training_set import Group
from mlref.preprocessing import between
from mlref.pruning import by_counts_alone
from mlref.scaling import narration
from mlref.scaling.fixed_thresholds import FixedSplitter, FixedThresholds
from mlref.settings import parameter
from mlref.trees import C45
from mlref.working import Trace, Working

MAX_CELLS = 10_000_000
"""The most boundary points, squared, times classes."""

MAX_INTERVALS = 20
_NOISE = 1e-12


def is_boundary(table: ArrayLike) -> Array:
    """Whether the classes are mixed differently in each row of a table and in the next.

    Examples:
        >>> is_boundary([[2, 0], [1, 0], [1, 1], [2, 2], [0, 3]])
        array([False,  True, False,  True])
    """
    mixture = shares(table)
    return ((mixture[1:] - mixture[:-1]) ** 2).sum(axis=-1) > _NOISE**2


def interval_impurities(
    below: Array, impurity: Impurity = ENTROPY, least: Array | float = 0
) -> Array:
    """`within[i, j]`: the impurity of the rows from point `i` to point `j`, times their number.

    Args:
        below: The class counts below each point, shape `(classes, points, ...)`.
        impurity: `ENTROPY` or `GINI`.
        least: An interval must weigh more than this, or its impurity is infinite.

    Examples:
        >>> interval_impurities(np.array([[0, 2, 2], [0, 0, 2]]))  # two yes, and then two no
        array([[inf,  0.,  4.],
               [inf, inf,  0.],
               [inf, inf, inf]])
    """
    xp = array_namespace(below)
    classes, points, *others = below.shape
    if points**2 * classes > MAX_CELLS:
        raise InputError(
            f"{points - 2:,} boundary points in {classes:,} classes need more than the limit of "
            f"{MAX_CELLS:,} counts. Round the numbers, or use fewer bins."
        )
    i, j = (xp.arange(points)[:, None] < xp.arange(points)).nonzero()
    counts = below.take(j, axis=1) - below.take(i, axis=1)
    n = counts.sum(axis=0)
    within = xp.full((points, points, *others), np.inf)
    within[i, j] = xp.where(n > least, impurity.total(n, impurity.term(counts).sum(axis=0)), np.inf)
    return within


def least_impurities(within: Array, intervals: int) -> Array:
    """`best[k - 1, j]`: the least impurity of `k` intervals that end at point `j`.

    Examples:
        >>> least_impurities(interval_impurities(np.array([[0, 2, 2], [0, 0, 2]])), intervals=2)
        array([[inf,  0.,  4.],
               [inf, inf,  0.]])
    """
    best = [within[0]]
    for _ in range(1, intervals):
        # best(k, j) = min_i [best(k − 1, i) + within(i, j)]
        best.append((best[-1][:, None] + within).min(axis=0))
    return array_namespace(within).stack(best)


def trace_back(within: Array, best: Array, intervals: Array, tolerance: float) -> Array:
    """The point at which each interval of the best split ends, shape `(len(best), tables)`.

    The arrays' last axis is for tables, each with its own number of `intervals`. Those that a
    table does not use are empty, and come last.
    """
    xp = array_namespace(within)
    ends = [xp.full(len(intervals), len(within) - 1)]
    for k in reversed(range(1, len(best))):  # k intervals come before the one that is found
        totals = best[k - 1] + within[:, ends[-1], xp.arange(len(intervals))]
        ends.append(xp.where(k < intervals, first_best(-totals.T, tolerance), ends[-1]))
    return xp.stack(ends[::-1])


def optimal_cuts(
    values: Any,
    classes: Any,
    intervals: int,
    impurity: Impurity = ENTROPY,
    sample_weight: Any = None,
) -> list[float]:
    """The cuts that divide some numbers into at most so many intervals, with the least impurity.

    Each cut is halfway between two values. Rows that lack a value or a class are left out.

    Examples:
        >>> optimal_cuts([1, 2, 3, 4, 5, 6], ["a", "a", "b", "b", "b", "a"], intervals=3)
        [2.5, 5.5]
    """
    require("intervals", intervals, at_least=1, at_most=MAX_INTERVALS, whole=True)
    data = examples({"values": values}, classes, sample_weight).labelled()
    data = data.only(~np.isnan(data.X.cells[:, 0]))
    if not len(data.y):
        return []
    if data.X.attributes[0].labels is not None:
        raise InputError("The values to cut must be numbers.")
    distinct, place = np.unique(data.X.cells[:, 0], return_inverse=True)
    shape = len(distinct), len(data.header.classes)
    table = count([to_device(place), to_device(data.y)], shape, to_device(shares(data.weights)))

    xp = array_namespace(table)
    points = np.concatenate([[0], np.flatnonzero(to_host(is_boundary(table))) + 1, [len(table)]])
    below = running_totals(xp.concatenate([table[:1] * 0, table]), axis=0)[to_device(points)]
    within = interval_impurities(below.T[:, :, None], impurity)
    best = least_impurities(within, intervals)
    fewest = first_best(-best[:, -1].T, _NOISE) + 1
    ends = points[to_host(trace_back(within, best, fewest, _NOISE))[:, 0]]
    cuts = ends[ends < len(distinct)]
    return between(distinct[cuts - 1], distinct[cuts]).tolist()


# The tree


@dataclass(eq=False, repr=False, kw_only=True)
class MultiSplit(FixedThresholds):
    """C4.5 whose tests cut a number into the best few intervals, not only into two.

    Examples:
        >>> iris = mlref.datasets.load("iris")
        >>> print(MultiSplit(model=C45(max_depth=1), max_branches=3).fit(iris.X, iris.y))
        petalwidth = up to 0.8: Iris-setosa (50.0)
        petalwidth = (0.8, 1.75]: Iris-versicolor (54.0/5.0)
        petalwidth = over 1.75: Iris-virginica (46.0/1.0)
        Only fixed thresholds were tried: at most 42 in a column (bins, numbers).
    """

    model: C45 | None = parameter(
        None, "The `C45` whose rules grow and prune the tree.", such_as="a learner such as C45()"
    )
    bins: int = 64
    max_branches: int = parameter(
        4, "The most intervals in one test.", at_least=2, at_most=MAX_INTERVALS
    )

    name = "C4.5 with multi-splits"

    def _fit(self, training: Examples, trace: Trace | None) -> None:
        model = self.inner_learner()
        grower = self.fixed_grower(model, self.draw_sample(training), training.on_backend(), trace)
        self.made_ = IntervalAttributes(training.header)
        grower.splitter = MultiSplitter(
            **vars(grower.splitter),
            most=self.max_branches,
            is_corrected=model.threshold_penalty,
            made=self.made_,
        )
        grower.router = Router(partial(IntervalQuestions, self.made_))
        grower.trace = narration.MultiSplitTrace(trace, self.made_) if trace else None
        tree = grower.tree(model.pruning)
        self.keep(model, tree, self.made_.header())

    def inner_learner(self) -> C45:
        """C4.5, pruning by the tree's counts alone."""
        model = inner_model(self, C45)
        return replace(model, pruning=by_counts_alone(model.pruning, "Multi-splitting"))

    def tree_header(self) -> Header:
        """The table's columns, and then the attributes made of their intervals."""
        self.fitted_header()
        return self.model_.header_

    def _probabilities(self, cells: Array) -> Array:
        descent = Descent(self.tree_, partial(IntervalQuestions, self.made_))
        return descent.answers(cells, self.model_.node_probabilities())

    def _explain_row(self, cells: Array) -> Working:
        return self.model_._explain_row(self.made_.extended(cells[0])[None])


@dataclass(kw_only=True)
class MultiSplits(Counted):
    """The best multi-split of some columns at some nodes. Shapes begin with `(nodes, columns)`.

    Attributes:
        cuts: Its thresholds, and infinity for those that it does not use.
        remaining: The least entropy that 2, 3, ... intervals leave, per row of the node.
        ways: The number of ways to choose the cuts of that many intervals.
        penalty: The MDL correction for that choice.
    """

    cuts: Array
    remaining: Array
    ways: Array
    penalty: Array


@dataclass(kw_only=True)
class MultiSplitter(FixedSplitter):
    """A numeric attribute offers its best division into at `most` so many intervals."""

    most: int
    is_corrected: bool
    made: "IntervalAttributes"

    def offers(self, group: Group) -> Iterator[Offer]:
        """Count the rows of some nodes by branch and class."""
        for tables in value_tables(group):
            yield self.nominal(tables)
        for columns, table in interval_tables(group):
            yield self.multisplits(group, columns, table)

    def multisplits(self, group: Group, columns: Array, table: Array) -> Offer:
        """The best splits of some tables, whose shape is `(nodes, columns, values, classes)`."""
        assert self.thresholds
        xp = array_namespace(table)
        weight = group.weight[:, None]
        n_values = table.shape[2]
        below = running_totals(xp.concatenate([table[:, :, :1] * 0, table], axis=2), axis=2)
        least = xp.maximum(self.thresholds.too_light(below[:, :, -1]), 0)

        # The MDL correction for k intervals is log2(C(m, k − 1)) / W.
        occurs = table.sum(axis=-1) > 0
        left = below[:, :, 1:].sum(axis=-1)  # the weight on each side of each cut
        right = left[..., -1:] - left
        tried = (occurs & (xp.minimum(left, right) > least[..., None])).sum(axis=-1)
        ways = ways_to_cut(self.cuts_stood_for(tried, columns, left[..., -1]), self.most)
        penalty = xp.log2(ways) / weight[..., None] * self.is_corrected

        # Find the best 2, 3, ... intervals, and take the number that is best after its correction.
        remaining = xp.full(ways.shape, np.inf)
        ends = xp.full((*least.shape, self.most + 1), n_values)  # how many values lie below each
        ends[..., 0] = 0
        for node, column, points in marked_points(table, is_boundary):
            counts = xp.moveaxis(below[node, column, points] / weight[node], -1, 0)
            within = interval_impurities(counts, least=least[node, column] / weight[node, 0])
            best = least_impurities(within, self.most)
            remaining[node, column] = best[1:, -1].T
            corrected = remaining[node, column] + penalty[node, column]
            k = xp.where(corrected.min(axis=-1) < np.inf, first_best(-corrected) + 2, 1)
            chosen = trace_back(within, best, k, self.thresholds.tolerance)
            ends[node, column, 1:] = xp.take_along_axis(points, chosen, axis=0).T

        # A cut lies between the last value of an interval and the next value that occurs.
        is_cut = ends[..., 1:-1] < n_values
        low = ends[..., 1:-1] * is_cut
        high = 1 + (occurs[:, :, None] & (xp.arange(n_values) >= low[..., None])).argmax(axis=-1)
        cuts = group.data.ranks.midpoint(to_device(columns)[:, None], low, high)

        at_ends = xp.take_along_axis(below, ends[..., None], axis=2)
        found = MultiSplits(
            columns=columns,
            counts=at_ends[:, :, 1:] - at_ends[:, :, :-1],
            weight=weight,
            cuts=xp.where(is_cut, cuts, np.inf),
            remaining=remaining,
            ways=ways,
            penalty=penalty,
        )
        ways_chosen = xp.take_along_axis(ways, is_cut[..., 1:].sum(axis=-1)[..., None], axis=-1)
        return Offer(found, Split(found.counts, weight, ways_chosen[..., 0]), self.set_intervals)

    def set_intervals(self, found: MultiSplits, tests: NodeTests) -> None:
        """One cut is an ordinary threshold. Several make a nominal attribute, which is tested."""
        won = found.won(tests.column)
        for node, cuts in zip(won.nodes, to_host(found.cuts)[won.rows, won.places], strict=True):
            cuts = cuts[np.isfinite(cuts)]
            if len(cuts) == 1:
                tests.threshold[node] = cuts[0]
            else:
                tests.column[node] = self.made.add(int(tests.column[node]), cuts.tolist())


def ways_to_cut(cuts: Array, intervals: int) -> Array:
    r"""In how many ways $m$ possible cuts make $k = 2, 3, \ldots$ intervals: $\binom{m}{k - 1}$.

    Examples:
        >>> ways_to_cut(np.array(5), intervals=4)
        array([ 5., 10., 10.])
    """
    xp = array_namespace(cuts)
    ways = [cuts * 1.0]
    for chosen in range(1, intervals - 1):
        ways.append(ways[-1] * (cuts - chosen) / (chosen + 1))
    return xp.maximum(xp.stack(ways, axis=-1), 1)


class IntervalAttributes:
    """The nominal attributes made for tests with several cuts, numbered after the table's own."""

    def __init__(self, own: Header) -> None:
        self.own = own
        self.definitions: dict[int, tuple[int, list[float]]] = {}

    def add(self, column: int, cuts: list[float]) -> int:
        """Make an attribute of the intervals of a column, and give its number."""
        number = len(self.own.attributes) + len(self.definitions)
        self.definitions[number] = column, cuts
        return number

    def header(self) -> Header:
        """The table's columns, and then the attributes made."""
        attributes = list(self.own.attributes)
        for j, cuts in self.definitions.values():
            labels = narration.interval_words(attributes[j], cuts)
            attributes.append(Attribute(attributes[j].name, labels))
        return replace(self.own, attributes=tuple(attributes))

    def extended(self, row: Array) -> Array:
        """One row's cells, and then its value in each attribute made."""
        made = self.definitions.values()
        values = [np.nan if np.isnan(row[j]) else np.searchsorted(cuts, row[j]) for j, cuts in made]
        return np.append(row, values)


class IntervalQuestions(Questions):
    """Works out a row's interval only when the row reaches the node that asks for it."""

    def __init__(self, made: IntervalAttributes, tests: NodeTests) -> None:
        column = tests.column.copy()
        cuts = np.full((MAX_INTERVALS, len(column)), np.inf)
        for node in np.flatnonzero(column >= len(made.own.attributes)):
            column[node], mine = made.definitions[column[node]]
            cuts[: len(mine), node] = mine
        super().__init__(tests._replace(column=column))
        self.cuts = to_device(cuts[np.isfinite(cuts).any(axis=1)])

    def values(self, entries: Entries, cells: Array) -> Array:
        """The number of the interval, at a node that has several cuts; elsewhere the cell."""
        xp = array_namespace(cells)
        value = super().values(entries, cells)
        cuts = self.cuts.take(entries.node, axis=1)
        has_interval = (cuts < np.inf).any(axis=0) & ~xp.isnan(value)
        return xp.where(has_interval, (value > cuts).sum(axis=0), value)
