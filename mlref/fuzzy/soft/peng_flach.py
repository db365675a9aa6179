"""Soft discretisation (Peng and Flach, 2001, "Soft discretization to enhance the continuous
decision tree induction", ECML/PKDD workshop notes).

The tree grows as ID3's does, but a numeric attribute is divided by two overlapping fuzzy sets:

1. The width of the overlap stands for the attribute's uncertainty.
2. Each midpoint between two classes is tried as the threshold, where both memberships are 1/2.
   The paper calls it the *cross point*.
3. The threshold of greatest fuzzy gain is the attribute's offer.

A row near the threshold goes down both branches. Its answer blends the leaves that it reaches.

Our choices: the overlap is a straight ramp, half a standard deviation wide; memberships multiply;
a node stops when no branch could be of another class; and the tree is pruned as C4.5's is.
"""

from collections.abc import Iterator
from dataclasses import dataclass, replace

import numpy as np

from mlref.backend import Array, to_host
from mlref.criteria import errors
from mlref.data import Examples
from mlref.errors import InputError, require
from mlref.estimates import TOLERANCE, frequency
from mlref.fuzzy.sets import ramp
from mlref.fuzzy.soft import narration
from mlref.fuzzy.soft.cuts import soft_offers
from mlref.fuzzy.soft.model import RampNode, SoftModel
from mlref.fuzzy.soft.ramps import RampTree, SoftRows
from mlref.old.induction.batch import Batch, Offer
from mlref.old.induction.entries import Entries
from mlref.old.induction.growth import Level
from mlref.old.induction.narration.growth import GrowthLog
from mlref.old.induction.narration.log import Log
from mlref.old.induction.narration.record import Record
from mlref.old.induction.search import Search
from mlref.old.induction.tree import NodeTests
from mlref.old.pruning import ErrorBased, Pruning
from mlref.old.pruning.counts_alone import by_counts_alone
from mlref.old.trees import ID3
from mlref.working import Listing, Step, Working

MAX_CELLS = 10_000_000
"""The most distinct numbers in a column, times classes."""


def ramp_table(values: Array, classes: Array, cross_point: float, width: float) -> Array:
    r"""The table of one soft cut, as one works it out by hand: two branches by classes.

    $$n_{\mathrm{left},\,c} = \sum_{j \text{ of class } c} \mathrm{left}(v_j)$$

    Examples:
        >>> ramp_table([69, 71, 72, 75], classes=[0, 1, 0, 1], cross_point=71.5, width=4)
        array([[1.375, 0.625],
               [0.625, 1.375]])
    """
    left = ramp(np.asarray(values, dtype=float), cross_point, width)
    return np.array([np.bincount(classes, left), np.bincount(classes, 1 - left)])


@dataclass(eq=False, repr=False, kw_only=True)
class PengFlach(SoftModel):
    """A tree with soft thresholds, each placed where the fuzzy gain is greatest.

    Attributes:
        width: Each ramp's width, in standard deviations of its attribute at its node. 0 is crisp.
        pruning: `None`, or a method that needs only the tree's counts. No branch is ever raised.

    Examples:
        >>> iris = mlref.datasets.load("iris")
        >>> print(PengFlach(max_depth=2).fit(iris.X, iris.y))
        petallength <= 2.45 ± 0.44: Iris-setosa (50.0)
        petallength > 2.45 ± 0.44
        |   petalwidth <= 1.65 ± 0.106: Iris-versicolor (51.47/4.0)
        |   petalwidth > 1.65 ± 0.106: Iris-virginica (48.53/2.53)
    """

    width: float = 0.5
    pruning: Pruning | None = ErrorBased()

    name = "Peng and Flach's tree"

    def _fit(self, training: Examples, log: Log | None = None) -> None:
        self._check(training)
        pruning = by_counts_alone(self.pruning, self.name)
        data = SoftRows(self._without_identifiers(training.labelled(), log))
        rules = ID3(min_leaf=self.min_leaf, max_depth=self.max_depth)
        told = GrowthLog(log.header, rules, log.depth) if log else None
        grown, width = data.grow(SoftSearch(data, rules, self.width, told).ramps, self.max_paths)
        if log and told:
            log.sections.append(told.working(grown))
        self.tree_ = pruning.prune(grown, None, log) if pruning else grown
        ramps = RampTree(grown, width, grown.counts).cut_to(self.tree_)
        self.ramps_ = replace(ramps, label=frequency(self.tree_.evidence()))

    def _probabilities(self, cells: Array) -> Array:
        return self.ramps_.output(cells, self.max_paths)

    def _fit_explained(self, training: Examples, depth: int) -> list[Step]:
        log = Log(training.header, depth)
        self._fit(training, log)
        self.header_ = training.header
        return [*log.sections, Working("The tree", [Listing(self.to_text())])]

    def _explain_row(self, cells: Array) -> Working:
        return narration.blend(self.root_, cells, self.max_paths, self._probabilities(cells)[0])

    @property
    def root_(self) -> RampNode:
        """The root, from which a reader can walk the tree."""
        header = self.fitted_header()
        return RampNode.root_of(self.ramps_, header)

    def _check(self, training: Examples) -> None:
        super()._check(training)
        require("width", self.width, at_least=0, at_most=100)


class SoftSearch(Search):
    """ID3's search, to which numeric attributes offer soft cuts of some standard `deviations`."""

    def __init__(
        self, data: SoftRows, rules: ID3, deviations: float, log: GrowthLog | None
    ) -> None:
        super().__init__(data, rules, log=log)
        self.deviations = deviations
        values = int(data.ranks.n_values[data.numeric].max(initial=0))
        if values * data.n_classes > MAX_CELLS:
            raise InputError(
                f"A column of {values:,} distinct numbers and {data.n_classes:,} classes needs "
                f"over {MAX_CELLS:,} running sums. Round the numbers, or take a sample."
            )

    def ramps(self, level: Level, entries: Entries) -> tuple[NodeTests, Array]:
        """The test of each node of the level, and the width of its ramp."""
        self._width = np.zeros(len(level.counts))
        # A soft node is seldom quite pure, so purity alone would stop very few.
        settled = errors(level.counts) < self.rules.min_leaf / 2 - TOLERANCE
        tests = self.choose(level, entries, {"no branch could be of another class": settled})
        narration.tell_widths(self.log, level, self._width, self.deviations)
        return tests, self._width

    def _numeric_offers(self, batch: Batch, record: Record | None) -> Iterator[Offer]:
        watch = record.add_cuts if record else None
        for offer, width in soft_offers(self.data, batch, self.deviations, self.rules, watch):
            self._offered[offer.columns] = to_host(width)
            yield offer

    def _choose_in(self, batch: Batch, record: Record | None) -> NodeTests:
        self._offered = np.zeros((self.data.n_columns + 1, len(batch.nodes)))  # the last is LEAF's
        tests = super()._choose_in(batch, record)
        self._width[batch.nodes] = self._offered[tests.column, np.arange(len(batch.nodes))]
        return tests
