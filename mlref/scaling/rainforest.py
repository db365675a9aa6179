"""RainForest (Gehrke, Ramakrishnan and Ganti, 2000, "RainForest: a framework for fast decision tree
construction of large datasets", Data Mining and Knowledge Discovery 4).

An *AVC set* is, for one node and one Attribute, the weight of each Value in each Class. A tree
algorithm asks nothing else of a node's rows, and the size of a set does not depend on how many
there are. So the rows need not be in memory. For each level of the loop in `induction/growth.py`:

1. Pass over the rows, a chunk at a time. Send each down the tree so far, and count it in the AVC
   sets of the node that it reaches.
2. Let the algorithm's own rules choose each node's test from those sets.
3. Read the class counts of the node's children from the set of the attribute that it tests.

If a level's AVC sets do not fit in memory, take as many nodes as do, and pass again for the rest.
This is the paper's RF-Read. It changes how the counts are got, and not the tree: ties and missing
values are treated as the inner learner treats them.

Our choices: numbers have fixed thresholds (see `fixed_thresholds.py`), where the paper counts every
distinct value. Pruning goes by the tree's counts alone, so no branch is raised. Reading text takes
far longer than counting it, so a file is read once, and the passes go over a temporary copy.
"""

import pickle
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, replace
from tempfile import TemporaryFile
from typing import IO, Any

import numpy as np

from mlref import progress
from mlref.backend import Array, to_device
from mlref.data import Dataset, Examples, read_chunks
from mlref.data.batches import next_batch
from mlref.data.reading import CHUNK_CELLS
from mlref.errors import InputError, require
from mlref.files import FilePath
from mlref.induction.growth import (
    Candidates,
    Descent,
    Grower,
    Layer,
    Level,
    Offer,
    Router,
    Splitter,
    assemble,
)
from mlref.induction.learner import TreeLearner
from mlref.induction.tree import NodeTests, Tree
from mlref.kernels.blocks import stretches
from mlref.kernels.entries import LEAF, NOWHERE, Entries
from mlref.kernels.grids import AVCSets, Grid
from mlref.kernels.training_set import Group, Rows, TrainingSet
from mlref.pruning import by_counts_alone
from mlref.scaling import narration
from mlref.scaling.fixed_thresholds import FixedThresholds, Reservoir
from mlref.settings import check_parameters, parameter
from mlref.working import Trace, Working

MEGABYTE = 10**6
BYTES_PER_COUNT = 8
BYTES_PER_CELL = 160  # at its largest, as text that is being read
FEWEST_ROWS = 200  # in a chunk, since a file's first must show what kind each column is
MAX_VALUES = 10_000  # in a nominal column

Chunk = tuple[Array, Array, Array | None]
"""Some rows: their cells or the codes of those, their classes, and any weights."""


@dataclass(eq=False, repr=False, kw_only=True)
class RainForest(FixedThresholds):
    """A tree grown in passes over a file of any length, within a memory budget.

    Before pruning, it is the tree of `FixedThresholds`.

    Examples:
        >>> tree = RainForest(memory=1)
        >>> tree.fit_file(mlref.datasets.path("weather"))
        >>> tree.root_.attribute.name, tree.depth_, tree.n_passes_
        ('outlook', 2, 3)
    """

    memory: float = parameter(
        256,
        "The budget in megabytes: half for AVC sets, and half for the chunk of rows in hand and "
        "for scoring. Python itself, the tree, the labels and the sample come on top.",
        above=0,
        at_most=1e6,
    )

    name = "RainForest"

    def _fit(self, training: Examples, trace: Trace | None) -> None:
        _check_values(training)
        self.n_rows_ = len(training.y)
        rows = training.labelled()
        step = self.chunk_rows(rows.X.shape[1])
        parts = map(rows.only, np.split(np.arange(len(rows.y)), range(step, len(rows.y), step)))
        chunks = ((part.X.cells, part.y, part.X.weights) for part in parts)
        grower, passes = self._prepare(
            self.draw_sample(rows), rows.class_weights, chunks, coded=[], trace=trace
        )
        self._grow(grower, passes)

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
        check_parameters(self)
        if depth is not None:
            require("depth", depth, at_least=1, whole=True)
        n_columns = next(read_chunks(path, target, FEWEST_ROWS, **options)).X.shape[1]
        chunks = read_chunks(path, target, self.chunk_rows(n_columns), **options)
        with TemporaryFile() as numbers, TemporaryFile() as codes:
            copy = Spool(numbers)
            sample, class_weights = self._first_pass(chunks, copy)
            trace = Trace(sample.header, depth) if depth else None
            with self.fitting(sample.only(np.arange(0))):
                grower, passes = self._prepare(sample, class_weights, copy, Spool(codes), trace)
                del sample  # the budget has no room for it
                self._grow(grower, passes)
        title = f"{self.name} on {self.n_rows_:,} rows"
        return Working(title, [*trace.steps, *self.conclusion()]) if trace else None

    def _first_pass(self, chunks: Iterable[Dataset], copy: "Spool") -> tuple[Examples, Array]:
        """Copy the rows that have a class, draw the sample, and total the weight of each class."""
        reservoir = Reservoir(self.sample_rows, self.random_state)
        header, class_weights, self.n_rows_ = None, np.zeros(0), 0
        for chunk in chunks:
            _check_values(chunk)
            self.n_rows_ += int(np.count_nonzero(chunk.weights))
            progress.report(f"Reading: {self.n_rows_:,} rows")
            if all(label is None for label in chunk.y[chunk.weights > 0]):
                continue
            if batch := next_batch(header, chunk.X, chunk.y, None, None, self.name):
                if header is None:
                    self.validate(batch)  # before the rest of the file is read
                header, batch = batch.header, batch.labelled()
                class_weights = np.pad(class_weights, (0, len(header.classes) - len(class_weights)))
                class_weights += batch.class_weights
                reservoir.add(batch)
                copy.append((batch.X.cells, batch.y, batch.X.weights))
        if header is None:
            raise InputError("No row has a class and a weight, so there is nothing to learn from.")
        # The last chunk lists every value, even those that only rows without a class have.
        header = replace(header, attributes=chunk.X.attributes, n_rows=self.n_rows_)
        return reservoir.sample(header), class_weights

    def _prepare(
        self,
        sample: Examples,
        class_weights: Array,
        chunks: Iterable[Chunk],
        coded: "list[Chunk] | Spool",
        trace: Trace | None,
    ) -> tuple[Grower, "Passes"]:
        """Fix the thresholds, and put the chunks into `coded` with an interval for each number."""
        data = sample.only(np.arange(0)).on_backend()  # the columns, but no rows
        data.weight = class_weights.sum()
        grower = self.fixed_grower(self.inner_learner(), sample, data, trace)
        passes = Passes(data, coded, class_weights, budget=self.memory / 2 * MEGABYTE)
        for cells, classes, weights in chunks:
            coded.append((passes.grid.encode(cells), classes.astype(np.int16), weights))
        return grower, passes

    def _grow(self, grower: Grower, passes: "Passes") -> None:
        """Run the growth loop, with passes in place of rows."""
        model = self.inner_learner()
        section = grower.trace.section("The passes") if grower.trace else None
        grower.pick, grower.router = passes.best_tests, passes
        self.keep(model, grower.tree(model.pruning), self.header_)
        self.n_passes_ = 1 + sum(n_passes for _, n_passes in passes.costs)
        if section:
            narration.passes(section, passes.counts_per_node, passes.room, passes.costs)

    def inner_learner(self) -> TreeLearner:
        """The inner learner, pruning by the tree's counts alone."""
        model = super().inner_learner()
        return replace(model, pruning=by_counts_alone(model.pruning, self.name))

    def chunk_rows(self, attributes: int) -> int:
        """As many rows as a quarter of the budget holds, but no more than a usual chunk has."""
        cells = min(self.memory / 4 * MEGABYTE / BYTES_PER_CELL, CHUNK_CELLS)
        return max(FEWEST_ROWS, int(cells / (attributes + 1)))


class Passes(Router):
    """Stands in for the rows in the growth loop: it finds each level's tests, and its children.

    Attributes:
        room: How many nodes' AVC sets fit in the budget, which is in bytes.
        costs: For each level so far, how many nodes were searched, and in how many passes.
    """

    def __init__(
        self, data: TrainingSet, chunks: Iterable[Chunk], class_weights: Array, budget: float
    ) -> None:
        assert isinstance(data.ranks, Grid)
        self.data, self.grid, self.chunks = data, data.ranks, chunks
        self.class_weights = class_weights
        self.counts_per_node = AVCSets(data, np.arange(0), np.zeros(0)).counts_per_node
        self.room = int(budget / (self.counts_per_node * BYTES_PER_COUNT))
        if not self.room:
            raise InputError(
                f"The AVC sets of one node hold {self.counts_per_node:,} counts, which need a "
                f"memory of {2 * self.counts_per_node * BYTES_PER_COUNT / MEGABYTE:.2g} megabytes. "
                "Allow more than that, use fewer bins, or leave out columns."
            )
        self.costs: list[tuple[int, int]] = []
        self.layers: list[Layer] = []
        self.children: list[tuple[Array, Array, Array]] = []

    def class_counts(self, rows: Rows) -> Array:
        """Those of the root, which the first pass found."""
        return self.class_weights[None]

    def best_tests(self, grower: Grower, level: Level, is_open: Array) -> NodeTests:
        """The test of each open node of a level."""
        tests = NodeTests.leaves(len(is_open))
        tree_so_far = assemble([*self.layers, level.with_tests(tests)])
        open_nodes = np.flatnonzero(is_open)
        turns = [open_nodes[some] for some in stretches(len(open_nodes), self.room)]
        for nodes in turns:  # once, if all the AVC sets fit
            sets = self.one_pass(tree_so_far, level, nodes)  # step 1
            by_sets = replace(grower, splitter=AVCSplitter(inner=grower.splitter, sets=sets))
            tests.put(nodes, by_sets.best_tests(level, is_open).at(nodes))  # step 2
            self.note_children(sets, tests)  # step 3
            del sets, by_sets  # before the next are made
        self.layers.append(level.with_tests(tests))
        self.costs.append((len(open_nodes), len(turns)))
        return tests

    def one_pass(self, tree: Tree, level: Level, nodes: Array) -> list[AVCSets]:
        """Send every row down the tree, and count those that reach some nodes of its last level."""
        sets = AVCSets(self.data, nodes, weight=level.counts[nodes].sum(axis=1))
        place = np.full(len(tree), NOWHERE)
        place[level.start + nodes] = np.arange(len(nodes))
        place, descent = to_device(place), Descent(tree)
        for codes, classes, weights in self.chunks:
            codes = to_device(codes)
            cells = self.grid.decode(codes)
            at_root = Entries.at_root(cells, None if weights is None else to_device(weights))
            ends = descent.ends(at_root, cells)
            ends = ends.moved(place.take(ends.node))
            sets.add(ends.where(ends.node != NOWHERE), codes, to_device(classes))
        return list(sets.parts(self.room))

    def note_children(self, sets: list[AVCSets], tests: NodeTests) -> None:
        """Each count in the tested attribute's AVC set goes down as if it were one heavy row."""
        router = Router()
        for part in sets:
            mine = tests.at(part.nodes)
            if (mine.column != LEAF).any():
                nodes = router.roots(part.as_rows(mine.column))
                mine.column[mine.column != LEAF] = 0  # those rows have no other column
                below = router.divide(nodes, mine)
                self.children.append((part.nodes[below.parent], below.branch, below.counts))

    def divide(self, level: Level, tests: NodeTests) -> Level:
        """The next level, from the children that were noted."""
        parent, branch, counts = map(np.concatenate, zip(*self.children, strict=True))
        self.children = []
        return level.below(parent, branch, level.rows, counts)


@dataclass(kw_only=True)
class AVCSplitter(Splitter):
    """Finds the splits of the `inner` splitter in AVC sets, instead of counting rows."""

    inner: Splitter
    sets: list[AVCSets]

    def candidates(self, level: Level, is_open: Array) -> Iterator[Candidates]:
        """Those of the nodes whose sets these are."""
        return (Candidates(part, self.offers) for part in self.sets)

    def offers(self, group: Group) -> Iterator[Offer]:
        """A nominal attribute's set is its table. A numeric one's gives both sides of every cut."""
        assert isinstance(group, AVCSets)
        for tables in group.value_tables():
            yield self.inner.nominal(tables)
        if self.inner.thresholds and len(group.data.numeric):
            yield self.inner.numeric(group.best_cuts(self.inner.thresholds))


@dataclass
class Spool:
    """A list of chunks that is kept in a file. Once it has been read, no more may be added."""

    file: IO[bytes]
    length: int = 0

    def append(self, chunk: Chunk) -> None:
        """Add a chunk at the end."""
        pickle.dump(chunk, self.file)
        self.length += 1

    def __iter__(self) -> Iterator[Chunk]:
        self.file.seek(0)
        return (pickle.load(self.file) for _ in range(self.length))


def _check_values(rows: Dataset | Examples) -> None:
    for attribute in rows.X.attributes:
        if len(attribute.labels or ()) > MAX_VALUES:
            raise InputError(
                f"{attribute.name!r} has over {MAX_VALUES:,} values, which is RainForest's limit: "
                "every node would count them all. If they are identifiers, leave the column out "
                "with --ignore (ignore= in Python)."
            )
