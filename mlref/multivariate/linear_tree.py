"""The linear tree, Ltree (Gama and Brazdil, 1999).

At each node a linear discriminant is fitted to the rows there, and its class probabilities become
new attributes. C4.5 then chooses among old and new alike, so a test may be slanted or parallel to
an axis. The new attributes are passed down, to be tested again or weighed by later discriminants.
A leaf's probabilities are smoothed by those of the nodes above it.

Our choices: the discriminant is `mlref.linear`'s, which fills gaps with means, so a built attribute
is always known. Thresholds are midpoints. Pruning is C4.5's, without raising, since a raised branch
would lose the attributes of the node that it replaces. The smoothing is an m-estimate with m = 1.
"""

from dataclasses import dataclass, replace

import numpy as np

from mlref.backend import Array
from mlref.data import Examples, Header
from mlref.errors import require
from mlref.linear import Encoding
from mlref.multivariate import narration
from mlref.multivariate.growing import LinearGrower
from mlref.multivariate.space import Discriminant, Space, descend
from mlref.old.induction.entries import Entries
from mlref.old.induction.learner import with_the_tree
from mlref.old.induction.model import TreeModel
from mlref.old.induction.narration.log import Log
from mlref.old.induction.tree import LEAF, Tree
from mlref.old.pruning import ErrorBased, collapse
from mlref.old.trees import C45
from mlref.working import Listing, Step, Working

_CELLS_AT_ONCE = 2**20


def smoothed(counts: Array, above: Array) -> Array:
    r"""A node's class probabilities: its counts, and one imagined row shared out as its parent's.

    $$P(c \mid \mathrm{node}) = \frac{n_c + P(c \mid \mathrm{parent})}{n + 1}$$

    Examples:
        >>> print(smoothed(np.array([3, 0]), above=np.array([0.6, 0.4])))
        [0.9 0.1]
    """
    return (counts + above) / (counts.sum(axis=-1, keepdims=True) + 1)


class _Rules(C45):
    snaps_thresholds = False  # the middle of a gap between classes is the best guess


@dataclass(eq=False, repr=False, kw_only=True)
class LinearTree(TreeModel):
    """A tree whose tests may be slanted: it builds linear discriminants as it grows.

    Attributes:
        rows_per_input: A class takes part in a node's discriminant if it has more than this
            many rows there for each input.
        min_leaf: A test needs two branches with at least this weight of rows.
        max_depth: The most tests on the way to a leaf; `None` for no limit.
        confidence: That of C4.5's pruning. Less prunes more.
        decimals: Built attributes are rounded to this many places, so that no test divides
            probabilities that are all but 0 or 1, and a threshold can be printed in full.

    Examples:
        >>> points = np.random.default_rng(0).random((300, 2))
        >>> y = points[:, 0] > points[:, 1]
        >>> C45().fit(points, y).n_leaves_, LinearTree().fit(points, y).n_leaves_
        (12, 4)
    """

    rows_per_input: float = 3
    min_leaf: float = 2
    max_depth: int | None = None
    confidence: float = 0.25
    decimals: int = 4

    name = "A linear tree"

    def _fit(self, training: Examples, log: Log | None = None) -> None:
        require("rows_per_input", self.rows_per_input, at_least=1)
        require("decimals", self.decimals, at_least=1, at_most=12, whole=True)
        rules = _Rules(min_leaf=self.min_leaf, max_depth=self.max_depth)
        pruning = ErrorBased(self.confidence, raising=False)
        rules._check(training)
        training = training.labelled()
        self.encoding_ = Encoding.of(training.X)
        grower = LinearGrower(training, self.encoding_, rules, self.rows_per_input, self.decimals)
        told = None
        if log:
            told = narration.LinearLog(
                log, rules, self.encoding_, grower.attributes, grower.discriminants
            )
        grown = grower.grow(told)

        self.space_ = replace(training.header, attributes=tuple(grower.attributes))
        if log and told:
            log.header = told.header = self.space_
            log.sections.append(told.working(grown))
        self.tree_ = pruning.prune(collapse(grown, log), None, log)
        self.discriminants_ = _still_needed(grower.discriminants, grown, self.tree_)

    def _tree_header(self) -> Header:
        self.fitted_header()
        return self.space_

    def _estimates(self) -> Array:
        """The class probabilities of every node."""
        tree = self.tree_
        estimates = tree.counts / tree.counts[0].sum()  # right for the root
        for nodes in list(tree.levels())[1:]:
            estimates[nodes] = smoothed(tree.counts[nodes], estimates[tree.parent[nodes]])
        return estimates

    def _descend(self, cells: Array) -> tuple[Entries, Array, Array]:
        """Where some rows come to rest, and the attributes and values tested on the way."""
        levels = descend(self.tree_, self.discriminants_, cells, Space(self.encoding_(cells)))
        ends, columns, values = zip(*levels, strict=True)
        return Entries.join(ends), np.concatenate(columns), np.concatenate(values)

    def _probabilities(self, cells: Array) -> Array:
        estimates = self._estimates()
        probabilities = np.empty((len(cells), estimates.shape[1]))
        step = max(_CELLS_AT_ONCE // (self.encoding_.width + estimates.shape[1]), 256)
        for start in range(0, len(cells), step):
            block = probabilities[start : start + step]
            ends, _, _ = self._descend(cells[start : start + step])
            block[:] = ends.blend(estimates, len(block))
        return probabilities

    def _fit_explained(self, training: Examples, depth: int) -> list[Step]:
        log = Log(training.header, depth)
        self._fit(training, log)
        steps = with_the_tree(log, self.tree_)
        if self.discriminants_:
            steps.append(Working("Its discriminants", [Listing(self._definitions())]))
        return steps

    def _explain_row(self, cells: Array) -> Working:
        ends, columns, values = self._descend(cells)
        row = np.full(len(self.space_.attributes), np.nan)
        row[columns[columns != LEAF]] = values[columns != LEAF]
        shares = dict(zip(ends.node.tolist(), ends.weights.tolist(), strict=True))
        return narration.prediction(
            self.root_,
            self.encoding_,
            self.discriminants_,
            row,
            shares,
            self._estimates(),
            self._probabilities(cells)[0],
        )

    def to_text(self) -> str:
        """The tree, and then the definitions of the attributes that it built."""
        return f"{super().to_text()}\n\n{self._definitions()}".rstrip()

    def _definitions(self) -> str:
        needed = self.discriminants_.values()
        lines = [narration.definition(d, self.encoding_, self.space_) for d in needed]
        if lines:
            lines.append(f"Built attributes are rounded (decimals={self.decimals}).")
        return "\n".join(lines + self.encoding_.notes)


def _still_needed(
    discriminants: dict[int, Discriminant], grown: Tree, pruned: Tree
) -> dict[int, Discriminant]:
    """By node of the pruned tree, the discriminants that some test depends on."""
    # Attributes are numbered in the order built, so a test below depends on all up to its own.
    latest = pruned.sum_below(pruned.tests.column, np.maximum)
    return {
        node: discriminants[old]
        for node, old in enumerate(grown.originals(pruned).tolist())
        if old in discriminants and latest[node] >= discriminants[old].first
    }
