"""RainForest (Gehrke, Ramakrishnan and Ganti, 2000, "RainForest: a framework for fast decision tree
construction of large datasets", Data Mining and Knowledge Discovery 4).

A tree algorithm chooses a node's test from its AVC sets alone (see `avc.py`), so the rows need not
be in memory. For each level of the tree:

1. Pass over the rows, a chunk at a time. Send each down the tree so far, and count it in the AVC
   sets of the node that it reaches.
2. Let the algorithm's own rules choose each node's test from those sets.

If a level's AVC sets do not fit in memory, take as many nodes as do, and pass again for the rest.
This is the paper's RF-Read, and is in `levels.py`. It changes how the counts are got, not the tree.

Our choices: numbers have fixed thresholds (see `fixed_thresholds.py`), where the paper counts every
distinct value; and pruning goes by the tree's counts alone, so no branch is raised.
"""

from collections.abc import Iterable
from dataclasses import dataclass
from typing import Any

from mlref.data import Examples
from mlref.data.reading import read_chunks
from mlref.errors import require
from mlref.files import FilePath
from mlref.kernels.blocks import block_size
from mlref.old.induction.learner import TreeLearner, with_the_tree
from mlref.old.induction.narration.growth import GrowthLog
from mlref.old.induction.narration.log import Log
from mlref.old.induction.training import TrainingSet
from mlref.old.pruning.counts_alone import by_counts_alone
from mlref.scaling.fixed_thresholds import FixedThresholds
from mlref.scaling.grid import Reservoir
from mlref.scaling.levels import SearchInPasses
from mlref.scaling.narration import tell_passes
from mlref.scaling.passes import chunk_examples, encode, spool, survey
from mlref.working import Working

MEGABYTE = 10**6
FEWEST_ROWS = 200
"""The smallest chunk. A file's first chunk must show what kind each column is."""

_BYTES_PER_CELL = 160
"""About what a cell takes at its largest, as text that is being read."""


@dataclass(eq=False, repr=False, kw_only=True)
class RainForest(FixedThresholds):
    """A tree grown in passes over a file of any length, within a memory budget.

    It also takes the settings of `FixedThresholds`, and before pruning it gives the same tree.

    Attributes:
        memory: The budget in megabytes: half for AVC sets, and half for the chunk of rows in hand
            and for scoring. Python itself, the tree, the labels and the sample come on top.

    Examples:
        >>> tree = RainForest(memory=1)
        >>> tree.fit_file(mlref.datasets.path("weather"))
        >>> tree.root_.attribute.name, tree.depth_, tree.n_passes_
        ('outlook', 2, 3)
    """

    memory: float = 256

    name = "RainForest"

    def fit_file(
        self, path: FilePath, target: str | None = None, *, depth: int | None = None, **options: Any
    ) -> Working | None:
        """Learn from a file without holding it. It takes temporary files of 10 bytes a cell.

        Args:
            path: Any file that `mlref.read` takes.
            target: The class column. By default it is the one declared, or else the last.
            depth: If given, the working is returned, to this depth.
            **options: The options of `mlref.read`.
        """
        if depth is not None:
            require("depth", depth, at_least=1, whole=True)
        first = chunk_examples(next(read_chunks(path, target, FEWEST_ROWS, **options)))
        model, log = self._rules(first), Log(first.header, depth) if depth else None
        chunks = read_chunks(path, target, self.chunk_rows(first.X.shape[1]), **options)
        self._grow(model, map(chunk_examples, chunks), log, on_disk=True)
        self.header_ = self.model_.header_
        title = f"{self.name} on {self.n_rows_:,} rows"
        return Working(title, with_the_tree(log, self.tree_)) if log else None

    def _fit(self, training: Examples, log: Log | None = None) -> None:
        model, step = self._rules(training), self.chunk_rows(training.X.shape[1])
        chunks = (training.only(slice(at, at + step)) for at in range(0, len(training.y), step))
        self._grow(model, chunks, log, on_disk=False)

    def _grow(
        self, model: TreeLearner, chunks: Iterable[Examples], log: Log | None, on_disk: bool
    ) -> None:
        with spool(on_disk) as coded:
            with spool(on_disk) as rows:
                reservoir = Reservoir(self.sample_rows, self.random_state)
                sample, self.n_rows_, counts = survey(chunks, reservoir, rows)
                header, data = sample.header, TrainingSet(sample.only([]))  # columns, but no rows
                if log:
                    log.header = header
                data.weight, data.ranks = counts.sum(), self._grid(sample, data, log)
                del reservoir, sample
                encode(rows, data.ranks, coded)

            told = GrowthLog(header, model, log.depth) if log else None
            search = SearchInPasses(data, coded, model, self.memory / 2 * MEGABYTE, told)
            tree = search.grow(counts)
        self.n_passes_ = 1 + sum(cost.passes for cost in search.costs)
        if log and told:
            tell_passes(log, search.per_node, search.at_once, search.costs)
            log.sections.append(told.working(tree))
        self._finish(model, tree, header, log)

    def _rules(self, training: Examples) -> TreeLearner:
        require("memory", self.memory, above=0, at_most=MEGABYTE)
        model = super()._rules(training)
        model.pruning = by_counts_alone(model.pruning, self.name)
        return model

    def chunk_rows(self, attributes: int) -> int:
        """As many rows as a quarter of the budget holds, but no more than are quick to work on."""
        cells = min(self.memory / 4 * MEGABYTE / _BYTES_PER_CELL, 8 * block_size())
        return max(FEWEST_ROWS, int(cells / (attributes + 1)))
