r"""C4.5 with optimal multi-splits (Elomaa and Rousu, 1999): see `multisplitting.py`.

A numeric attribute no longer offers its best cut, but its best division into several intervals,
with a branch for each. All else is C4.5's.

More intervals nearly always gain more, so they are paid for. Our choices: C4.5's penalty for naming
one of $m$ cuts, $\log_2 m$ bits, becomes $\log_2 \binom{m}{k - 1}$ for $k$ intervals; each interval
must be as heavy as C4.5 wants each side of a cut to be; and no branch is raised in pruning. The
search is quadratic, so cuts are taken from the fixed thresholds of `fixed_thresholds.py`. That
loses nothing in a column with at most `bins` distinct values.
"""

from collections.abc import Iterator
from dataclasses import dataclass

import numpy as np

from mlref.backend import Array, array_namespace, to_device, to_host
from mlref.data import Examples, Header
from mlref.errors import require
from mlref.estimator import inner_model
from mlref.kernels.blocks import block_size
from mlref.old.induction.batch import Batch, Offer
from mlref.old.induction.growth import grow
from mlref.old.induction.narration.log import Log
from mlref.old.induction.narration.record import Record
from mlref.old.induction.numeric import rank_tables
from mlref.old.induction.routing import Descent
from mlref.old.induction.rules import Split
from mlref.old.induction.search import Search
from mlref.old.induction.tree import NodeTests
from mlref.old.pruning.counts_alone import by_counts_alone
from mlref.old.trees import C45
from mlref.scaling.fixed_thresholds import FixedThresholds
from mlref.scaling.grid import Grid
from mlref.scaling.interval_tests import IntervalSet, IntervalTests
from mlref.scaling.multi_narration import MultiLog, MultiRecord
from mlref.scaling.multi_search import best_multisplits
from mlref.scaling.multisplitting import MAX_INTERVALS
from mlref.working import Working


class MultiSearch(Search):
    """C4.5's search, in which numeric columns offer up to `most` intervals."""

    data: IntervalSet
    rules: C45

    def __init__(self, data: IntervalSet, rules: C45, most: int, log: MultiLog | None) -> None:
        super().__init__(data, rules, None, log)
        assert isinstance(data.ranks, Grid)
        self.most, self.cuts_each = most, data.ranks.cuts_each

    def _numeric_offers(self, batch: Batch, record: Record | None) -> Iterator[Offer]:
        xp, data, nodes = array_namespace(batch.weight), self.data, len(batch.nodes)
        cells = nodes * int(data.ranks.n_values[data.numeric].max()) * data.n_classes
        step = max(1, 8 * block_size() // max(cells, len(batch.entries)))
        for columns in np.split(data.numeric, range(step, len(data.numeric), step)):
            shape = len(columns), nodes
            table = rank_tables(data, batch, columns)
            figures = batch.weight, to_device(self.cuts_each[columns, None])
            weight, each = (xp.broadcast_to(a, shape).ravel() for a in figures)
            table = table.reshape(*table.shape[:2], -1)
            found = best_multisplits(table, weight, each, self.rules, self.most)

            ways = found.ways[xp.maximum(found.intervals - 2, 0), xp.arange(len(weight))]
            table = found.table.reshape(-1, self.most, *shape).transpose(2, 3, 1, 0)
            is_used = xp.arange(1, self.most)[:, None, None] < found.intervals.reshape(shape)
            low, high = (
                a[:-1].reshape(-1, *shape) * is_used for a in (found.ends, found.following)
            )
            cuts = data.ranks.midpoint(to_device(columns)[:, None], low, high)
            self._cuts[:, to_device(columns)] = cuts = xp.where(is_used, cuts, np.inf)
            if isinstance(record, MultiRecord):
                record.add_splits(columns, found, cuts)
            split = Split(table, batch.weight, ways.reshape(shape))
            yield Offer(columns, split, ranks=(low[0], high[0]))

    def _choose_in(self, batch: Batch, record: Record | None) -> NodeTests:
        """Choose as C4.5 does, and make an attribute of each winner that has several cuts."""
        xp, nodes = array_namespace(batch.weight), len(batch.nodes)
        self._cuts = xp.full((self.most - 1, self.data.n_columns, nodes), np.inf)
        tests = super()._choose_in(batch, record and MultiRecord(self.data, batch))
        cuts = to_host(self._cuts[:, to_device(tests.column), xp.arange(nodes)]).T
        several = ~np.isnan(tests.threshold) & (np.isfinite(cuts).sum(axis=1) > 1)
        for node in np.flatnonzero(several).tolist():
            mine = cuts[node, np.isfinite(cuts[node])].tolist()
            tests.column[node] = self.data.made.add(int(tests.column[node]), mine)
        tests.threshold[several] = np.nan
        return tests


@dataclass(eq=False, repr=False, kw_only=True)
class MultiSplit(FixedThresholds):
    """C4.5 whose tests cut a number into the best few intervals, not only into two.

    It also takes the settings of `FixedThresholds`, with twice the `bins` by default. The `model`
    must be a `C45`.

    Attributes:
        max_branches: The most intervals in one test.

    Examples:
        >>> iris = mlref.datasets.load("iris")
        >>> print(MultiSplit(model=C45(max_depth=1), max_branches=3).fit(iris.X, iris.y))
        petalwidth = up to 0.8: Iris-setosa (50.0)
        petalwidth = (0.8, 1.75]: Iris-versicolor (54.0/5.0)
        petalwidth = over 1.75: Iris-virginica (46.0/1.0)
        Only fixed thresholds were tried: at most 42 in a column (bins, numbers).
    """

    bins: int = 64
    max_branches: int = 4

    name = "C4.5 with multi-splits"

    def _fit(self, training: Examples, log: Log | None = None) -> None:
        require("max_branches", self.max_branches, at_least=2, at_most=MAX_INTERVALS, whole=True)
        inner_model(self, C45)
        model = self._rules(training)
        model.pruning = by_counts_alone(model.pruning, "Multi-splitting")
        assert isinstance(model, C45)
        self._made = IntervalTests(training.header, self.max_branches - 1)
        data = IntervalSet(training, self._made)
        data.ranks = self._grid(self._sample(training), data, log)

        told = MultiLog(training.header, model, log.depth) if log else None
        tree = grow(data, data.at_root, MultiSearch(data, model, self.max_branches, told).choose)
        header = self._made.header()
        if log and told:
            log.header = told.header = header
            log.sections.append(told.working(tree))
        self._finish(model, tree, header, log)

    def _tree_header(self) -> Header:
        self.fitted_header()
        return self.model_.header_

    def _probabilities(self, cells: Array) -> Array:
        descent = Descent(self.tree_)
        descent.router = self._made.router(self.tree_.tests)
        return descent.answers(cells, self.model_._estimates())

    def _explain_row(self, cells: Array) -> Working:
        return self.model_._explain_row(self._made.extended(cells[0])[None])
