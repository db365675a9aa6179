"""C4.5 with other split criteria, to compare them as Mingers did (1989, "An empirical comparison of
selection measures for decision-tree induction", Machine Learning 3).

Only the choice among attributes changes: the one with the highest *merit* wins.

- `chi_square`, `g` and `gini` are formulas over the split's count table, in `criteria.py`.
- `relief` looks at the node's rows. It favours an attribute in which near rows of different classes
  differ, so it can see one that matters only together with another.
- `random` takes a random number as the merit. It shows how much the choice matters at all.

Our choices: whatever the criterion, an attribute's best cut is the one that gains most, and there
is no MDL correction and no rule about the average gain. A table holds only the known values, so
chi-square and G shrink with the missing ones, and Gini is scaled to do the same. The statistics are
not corrected for their degrees of freedom, so they favour many values as the gain does.
"""

from collections.abc import Callable, Iterator
from dataclasses import dataclass, replace
from functools import partial
from typing import TYPE_CHECKING, NamedTuple

import numpy as np

from mlref.backend import Array, to_device, to_host
from mlref.criteria import chi_square, g_statistic, gini, impurity_decrease, information_gain
from mlref.distances import TIE, Metric
from mlref.errors import InputError
from mlref.estimates import TOLERANCE
from mlref.induction.growth import Grower, Offer, Splitter
from mlref.induction.rules import Attributes, Choice, Split
from mlref.kernels.training_set import Group
from mlref.settings import generator

if TYPE_CHECKING:
    from mlref.trees.c45 import C45

FORMULAS: dict[str, Callable[[Split], Array]] = {
    "chi_square": lambda split: chi_square(split.table),
    "g": lambda split: g_statistic(split.table),
    "gini": lambda split: split.known / split.weight * impurity_decrease(split.table, gini),
}

RELIEF_ROWS = 100
"""At a larger node, Relief takes this many rows, evenly spaced, and finds their neighbours."""


class Score(NamedTuple):
    """How a split is judged. The `gain` is there for `min_gain`, and to compare with."""

    gain: Array
    merit: Array
    possible: Array


def with_criterion(grower: Grower, c45: "C45") -> Grower:
    """C4.5's growth loop, with its scoring and choosing replaced."""
    splitter = grower.splitter
    if c45.criterion == "relief":
        splitter = ByRows(splitter.thresholds, merits=relief)
    elif c45.criterion == "random":
        seed = int(generator(c45.random_state).integers(2**31))
        splitter = ByRows(splitter.thresholds, merits=partial(by_lot, seed))
    if grower.trace:
        grower.trace.add(f"An attribute's merit is its score by the criterion {c45.criterion}.")
    return replace(
        grower, splitter=splitter, score=partial(score_split, c45), choose=partial(choose, c45)
    )


def score_split(c45: "C45", split: Split) -> Score:
    """The merit of a split."""
    merit = FORMULAS[c45.criterion](split) if c45.criterion in FORMULAS else split.merit
    if merit is None:
        raise InputError(
            f"criterion={c45.criterion} needs each node's rows, and this method shows C4.5 only "
            f"counts. Use c45 alone, or one of gain_ratio, gain, {', '.join(FORMULAS)}."
        )
    gain = split.known / split.weight * information_gain(split.table)
    return Score(gain, merit, possible=split.has_two_branches_of(c45.min_leaf))


def choose(c45: "C45", score: Score, attributes: Attributes) -> Choice:
    """The highest merit. `relief` and `random` may pick a test that gains nothing by itself."""
    return Choice(
        best=score.merit,
        unless={
            "it does not fill two branches": ~score.possible,
            "it gains nothing": (score.gain < TOLERANCE) & (c45.criterion in FORMULAS),
            "it gains less than min_gain": score.gain < c45.min_gain - TOLERANCE,
        },
    )


@dataclass(kw_only=True)
class ByRows(Splitter):
    """Gives each split its attribute's merit, which is worked out from the node's rows.

    Attributes:
        merits: Takes a node's cells, classes and weights, and which columns are nominal.
    """

    merits: Callable[[Array, Array, Array, Array], Array]

    def offers(self, group: Group) -> Iterator[Offer]:
        """The usual splits, with their merits."""
        # A group holds the rows of several nodes, one node after another. Take them apart.
        ends = to_host(group.by_node.starts)[1:]
        cells = np.split(to_host(group.data.cells[group.entries.row]), ends)
        classes = np.split(to_host(group.classes), ends)
        weights = np.split(to_host(group.entries.weights), ends)
        nominal = ~group.data.is_numeric
        each = [self.merits(*node, nominal) for node in zip(cells, classes, weights, strict=True)]
        merits = to_device(np.array(each))  # nodes by attributes
        for offer in super().offers(group):
            merit = offer.counted.part_of(merits)  # of the nodes and attributes in this offer
            yield offer._replace(split=offer.split._replace(merit=merit))


def relief(cells: Array, y: Array, weights: Array, nominal: Array) -> Array:
    """How much more a row differs from its nearest miss than from its nearest hit, on average.

    A *hit* has the row's class, and a *miss* has another. This is `features/relief.py` for one
    node, with numbers scaled by their range there. Neighbours that tie are averaged.

    Examples:
        >>> X = np.array([[a, b, c] for a in (0, 1) for b in (0, 1) for c in (0, 1)])
        >>> relief(X, X[:, 0] ^ X[:, 1], np.ones(8), nominal=np.ones(3, dtype=bool))
        array([ 0.5,  0.5, -1. ])
    """
    metric = Metric(nominal, low=np.fmin.reduce(cells), high=np.fmax.reduce(cells))
    points = metric.scale(cells)  # from 0 to 1
    taken = np.unique(np.linspace(0, len(y) - 1, RELIEF_ROWS).round().astype(int))
    total = np.zeros(cells.shape[1])
    for i in taken:
        apart = metric.differences(points[i], points)  # from every row, in every column
        distance = apart.sum(axis=1)
        is_miss = y != y[i]
        is_hit = (y == y[i]) & (np.arange(len(y)) != i)
        for sign, among in ((+1, is_miss), (-1, is_hit)):
            if among.any():
                nearest = among & (distance <= distance[among].min() * TIE)
                total += sign * weights[i] * apart[nearest].mean(axis=0)
    return total / weights[taken].sum()


def by_lot(seed: int, cells: Array, y: Array, weights: Array, nominal: Array) -> Array:
    """A random number for each attribute.

    The node's class counts join the seed, so the order in which nodes are grown does not matter.
    """
    counts = np.bincount(y, weights) * 1000  # a seed is whole, and weights may be fractions
    return np.random.default_rng([seed, *map(round, counts.tolist())]).random(cells.shape[1])
