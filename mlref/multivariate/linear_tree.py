"""The linear tree, Ltree (Gama and Brazdil, 1999, "Linear tree", Intelligent Data Analysis 3).

It grows by the loop in `induction/growth.py`, with one more step at each node:

1. **Build.** Fit a linear discriminant to the node's rows. Its class probabilities become new
   attributes.
2. **Choose** as C4.5 does, among old and new alike. A test may be slanted, or parallel to an axis.
3. **Divide** the rows, and pass the new attributes down with them, to be tested again or weighed by
   later discriminants.

To predict, a row goes down the tree and has the same attributes built on its way. A leaf's
probabilities are smoothed by those of the nodes above it.

Our choices: the discriminant is `mlref.linear`'s, which takes a missing value to be the mean, so a
built attribute is always known. Other missing values, and ties, are treated as in C4.5, and a
column of the table comes before a built one. Thresholds are midpoints. Pruning is C4.5's without
raising, since a raised branch would lose the attributes of the node that it replaces.
"""

from collections.abc import Callable, Iterator
from dataclasses import dataclass, replace
from typing import NamedTuple

import numpy as np

from mlref.backend import Array, to_device, to_host
from mlref.criteria import ENTROPY
from mlref.data import Attribute, Examples, Header
from mlref.data.table import check_size
from mlref.estimates import TOLERANCE
from mlref.induction.growth import Level, Router, Splitter
from mlref.induction.learner import TreeModel
from mlref.induction.rules import Reasons, Thresholds, any_reason
from mlref.induction.tree import NodeTests, Tree
from mlref.kernels.blocks import portions
from mlref.kernels.entries import Entries
from mlref.kernels.training_set import Rows
from mlref.linear import Encoding, discriminant
from mlref.logs import softmax
from mlref.multivariate import narration
from mlref.pruning import ErrorBased, collapse
from mlref.settings import parameter
from mlref.trees import C45
from mlref.working import Listing, Step, Trace, Working


@dataclass(eq=False, repr=False, kw_only=True)
class LinearTree(TreeModel):
    """A tree whose tests may be slanted: it builds linear discriminants as it grows.

    Examples:
        >>> points = np.random.default_rng(0).random((300, 2))
        >>> y = points[:, 0] > points[:, 1]
        >>> C45().fit(points, y).n_leaves_, LinearTree().fit(points, y).n_leaves_
        (12, 4)
    """

    rows_per_input: float = parameter(
        3, "A class needs more rows than this for each input to join a discriminant.", at_least=1
    )
    min_leaf: float = parameter(2, "A test needs two branches with this weight of rows.", above=0)
    max_depth: int | None = parameter(None, "The most tests on the way to a leaf.", at_least=0)
    confidence: float = parameter(
        0.25, "The confidence of C4.5's pruning. A lower one prunes more.", above=0, at_most=0.5
    )
    decimals: int = parameter(
        4,
        "Built attributes are rounded to this many places, so that no test divides probabilities "
        "that are all but 0 or 1, and a threshold can be printed in full.",
        at_least=1,
        at_most=12,
    )

    name = "A linear tree"

    def _fit(self, training: Examples, trace: Trace | None) -> None:
        c45 = C45(min_leaf=self.min_leaf, max_depth=self.max_depth)
        c45.validate(training)
        training = training.labelled()
        self.encoding_ = Encoding.of(training.X)
        builder = Builder(self, training, c45.stops)

        grower = c45.grower(training.on_backend().rows())
        grower.router = builder  # steps 1 and 3
        grower.splitter = Splitter(Thresholds(ENTROPY, c45.least_side))  # step 2, with midpoints
        grower.trace = narration.LinearTrace(trace, builder) if trace else None
        grown = builder.renumbered(grower.grow_levels(grower.rows))

        pruning = ErrorBased(self.confidence, raising=False)
        self.tree_ = pruning.prune(collapse(grown, grower.trace), None, grower.trace)
        self.space_ = builder.header()
        self.discriminants_ = _still_needed(builder.discriminants, grown, self.tree_)

    def _probabilities(self, cells: Array) -> Array:
        estimates = self.node_probabilities()
        probabilities = np.zeros((len(cells), estimates.shape[1]))
        for some in portions(len(cells), cells_each=self.encoding_.width + estimates.shape[1]):
            for node, rows, share in self.ends(cells[some]):
                probabilities[some][rows] += share[:, None] * estimates[node]
        return probabilities

    def ends(self, cells: Array) -> Iterator[tuple[int, Array, Array]]:
        """Each node where some rows end, with those rows, and how much of each ends there."""
        tree, shares = self.tree_, self.tree_.shares
        built: tuple[int, ...] = ()
        pending = [(0, np.arange(len(cells)), np.ones(len(cells)), self.encoding_(cells), built)]
        while pending:
            node, rows, share, inputs, built = pending.pop()
            column, threshold, _ = tree.tests.at(node)
            if not tree.n_children[node]:
                yield node, rows, share
                continue
            if found := self.discriminants_.get(node):
                inputs, built = np.hstack([inputs, found.values(inputs)]), found.passed_down
            if column in built:
                value = inputs[:, self.encoding_.width + built.index(column)]
            else:
                value = cells[rows, column]
            branch = value if np.isnan(threshold) else value > threshold

            # A row whose value is missing is shared among the children as the training rows were.
            is_missing = np.isnan(value)
            is_stranded = ~is_missing
            for child in tree.first_child[node] + np.arange(tree.n_children[node]):
                goes = np.flatnonzero(is_missing | (branch == tree.branch[child]))
                is_stranded[goes] = False
                if len(goes):
                    part = share[goes] * np.where(is_missing[goes], shares[child], 1)
                    pending.append((child, rows[goes], part, inputs[goes], built))
            if is_stranded.any():  # no training row took its branch, so this node answers
                yield node, rows[is_stranded], share[is_stranded]

    def node_probabilities(self) -> Array:
        """Each node's m-estimate of each class, with m = 1 and its parent's estimate as prior."""
        tree = self.tree_
        estimates = tree.counts / tree.counts[0].sum()  # right for the root
        for nodes in list(tree.levels())[1:]:
            # P(c | node) = (n_c + P(c | parent)) / (n + 1)
            n_c, prior = tree.counts[nodes], estimates[tree.parent[nodes]]
            estimates[nodes] = (n_c + prior) / (n_c.sum(axis=1, keepdims=True) + 1)
        return estimates

    def _explain_row(self, cells: Array) -> Working:
        row = np.full((1, len(self.space_.attributes)), np.nan)
        row[:, : cells.shape[1]] = cells
        inputs = self.encoding_(cells)
        for found in self.discriminants_.values():
            row[:, found.built] = found.values(np.hstack([inputs, row[:, found.inherited]]))
        return narration.prediction(self, row, self._probabilities(cells)[0])

    def tree_header(self) -> Header:
        """The table's columns, and then the attributes that were built."""
        self.fitted_header()
        return self.space_

    def to_text(self) -> str:
        """The tree, and then the definitions of the attributes that it built."""
        return f"{super().to_text()}\n\n{narration.definitions(self)}".rstrip()

    def conclusion(self) -> list[Step]:
        """A working ends with the tree, and its discriminants."""
        steps: list[Step] = [Working("The tree", [Listing(TreeModel.to_text(self))])]
        if self.discriminants_:
            steps.append(Working("Its discriminants", [Listing(narration.definitions(self))]))
        return steps


class Discriminant(NamedTuple):
    """The linear discriminant of one node.

    Attributes:
        number: Its place in the order of building, from 1.
        classes: The classes that it tells apart.
        coefficients: For each of them, a weight for every input and every inherited attribute.
        biases: One for each of them.
        inherited: The numbers of the attributes that were built above the node.
        built: Those of its own: each class's probability, but of two classes only the first's.
        decimals: What they are rounded to.
    """

    number: int
    classes: Array
    coefficients: Array
    biases: Array
    inherited: tuple[int, ...]
    built: range
    decimals: int

    @property
    def passed_down(self) -> tuple[int, ...]:
        """All the built attributes that rows have at its node."""
        return (*self.inherited, *self.built)

    def values(self, inputs: Array) -> Array:
        """Its attributes for some rows, of shape `(rows, built)`."""
        probabilities = softmax(self.coefficients @ inputs.T + self.biases[:, None])
        return probabilities[: len(self.built)].T.round(self.decimals)


class Builder(Router):
    """Divides rows as C4.5 does, and builds attributes for them at the nodes that they reach.

    Each level gets a table of its own, with a row for each piece of a training row. After the
    original columns it has only the attributes of that piece's own path, so it stays narrow.

    Attributes:
        attributes: The original columns, and then every attribute built so far.
        discriminants: Those built so far, by the number of their node.
        paths: For each node so far, the built attributes that its rows have.
    """

    def __init__(self, model: LinearTree, training: Examples, stop: Callable[[Level], Reasons]):
        super().__init__()
        self.model, self.training, self.stop = model, training, stop
        self.attributes = list(training.X.attributes)
        self.discriminants: dict[int, Discriminant] = {}
        self.paths: list[tuple[int, ...]] = []
        self.inputs = model.encoding_(training.X.cells)
        self.row = np.arange(len(training.y))  # the training row behind each row of the table
        self.built = np.empty((len(training.y), 0))  # and the values built for it, or NaN

    def roots(self, rows: Rows) -> Level:
        """The top level, with its attributes built."""
        self.paths.append(())
        return self.build(super().roots(rows))

    def divide(self, level: Level, tests: NodeTests) -> Level:
        """The next level. Each node inherits its parent's attributes, and builds its own."""
        below = super().divide(level, tests)
        self.paths += [self.paths[parent] for parent in below.parent]
        return self.build(below)

    def build(self, level: Level) -> Level:
        """The level with a new table, in which each node that may be split has new attributes."""
        data, entries, n_nodes = level.rows
        entries = entries.take(to_device(np.argsort(to_host(entries.node), kind="stable")))
        self.row, self.built = self.row[to_host(entries.row)], self.built[to_host(entries.row)]
        starts = to_host(entries.node).searchsorted(np.arange(n_nodes + 1))
        weights = to_host(entries.weights)
        for node in np.flatnonzero(~any_reason(self.stop(level))).tolist():
            here = slice(starts[node], starts[node + 1])
            self.build_at(level.start + node, level.counts[node], here, weights[here])

        check_size(len(self.row), self.training.X.shape[1])  # missing values multiply the pieces
        pieces = self.training.only(self.row)
        attributes = [*pieces.X.attributes, *[Attribute("built")] * self.built.shape[1]]
        cells = np.hstack([pieces.X.cells, self.built])
        table = pieces.with_columns(attributes, cells).on_backend()
        table.weight = data.weight
        entries = Entries(entries.node, to_device(np.arange(len(self.row))), entries.weight)
        return level._replace(rows=Rows(table, entries, n_nodes))

    def build_at(self, node: int, counts: Array, here: slice, weights: Array) -> None:
        """Fit a discriminant to the classes that have enough rows here, and add its attributes."""
        encoding, inherited = self.model.encoding_, self.paths[node]
        # One indicator of each nominal column follows from its others, and so does not count.
        n_inputs = encoding.width - sum(len(each.values) > 0 for each in encoding.nominal)
        is_common = counts > self.model.rows_per_input * (n_inputs + len(inherited)) + TOLERANCE
        classes = np.flatnonzero(is_common)
        if len(classes) < 2 or not n_inputs:
            return
        inputs = np.hstack([self.inputs[self.row[here]], self.built[here, : len(inherited)]])
        y = self.training.y[self.row[here]]
        used = is_common[y]
        w, b = discriminant(inputs[used], classes.searchsorted(y[used]), weights[used])

        number, first = len(self.discriminants) + 1, len(self.attributes)
        labels = self.training.header.classes[classes if len(classes) > 2 else classes[:1]]
        self.attributes += [Attribute(f"P{number}({label})") for label in labels]
        built = range(first, len(self.attributes))
        found = Discriminant(number, classes, w, b, inherited, built, self.model.decimals)
        self.discriminants[node], self.paths[node] = found, found.passed_down

        if (width := len(found.passed_down)) > self.built.shape[1]:
            check_size(len(self.row), 4 * width)  # searching takes several copies
            spare = np.full((len(self.row), width - self.built.shape[1]), np.nan)
            self.built = np.hstack([self.built, spare])
        self.built[here, len(inherited) : width] = found.values(inputs)

    def header(self) -> Header:
        """The tree's whole instance space."""
        return replace(self.training.header, attributes=tuple(self.attributes))

    def renumbered(self, tree: Tree) -> Tree:
        """A grown tree, with each built attribute known by its number, not its place on a path."""
        n_columns, tests = self.training.X.shape[1], tree.tests.at(np.arange(len(tree)))
        for node in np.flatnonzero(tests.column >= n_columns):
            tests.column[node] = self.paths[node][tests.column[node] - n_columns]
            tests.threshold[node] = tests.threshold[node].round(self.model.decimals + 1)
        return replace(tree, tests=tests)


def _still_needed(
    discriminants: dict[int, Discriminant], grown: Tree, pruned: Tree
) -> dict[int, Discriminant]:
    """By node of the pruned tree, the discriminants that some test depends on."""
    original = np.zeros(len(pruned), dtype=int)
    for nodes in list(pruned.levels())[1:]:
        original[nodes] = grown.child(original[pruned.parent[nodes]], pruned.branch[nodes])
    # Attributes are numbered in the order built, so a test below depends on all up to its own.
    latest = pruned.sum_below(pruned.tests.column, np.maximum)
    return {
        node: discriminants[old]
        for node, old in enumerate(original.tolist())
        if old in discriminants and latest[node] >= discriminants[old].built[0]
    }
