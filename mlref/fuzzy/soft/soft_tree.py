"""Soft decision trees (Olaru and Wehenkel, 2003, "A complete fuzzy decision tree technique",
Fuzzy Sets and Systems 138).

Each class gets a regression tree, which should give 1 for that class's rows and 0 for the others.
One tree does for two classes. Each is made in three stages:

1. **Grow** it on most of the rows, learning the width of every ramp (`regression.py`).
2. **Prune** it by the other rows (`pruning.py`).
3. Tune it on all the rows: **refit** its labels, or **backfit** its ramps too (`tuning.py`).

Our choices: the stopping rules and the share that is held out; a ramp grows no wider than its
node's values reach; nominal attributes are grouped as in CART, and gaps are shared out as in C4.5;
and outputs are clipped to [0, 1] and scaled to add to 1.
"""

from dataclasses import dataclass, replace
from typing import Literal

import numpy as np

from mlref.backend import Array
from mlref.data import Examples, Header
from mlref.errors import no_such, require
from mlref.estimates import shares
from mlref.estimator import Classifier
from mlref.fuzzy.soft import narration
from mlref.fuzzy.soft.model import NumberNode, SoftModel
from mlref.fuzzy.soft.pruning import collapses, held_out_weights
from mlref.fuzzy.soft.ramps import RampTree, SoftRows
from mlref.fuzzy.soft.regression import grow_regression
from mlref.fuzzy.soft.tuning import Sample, backfit, refit
from mlref.old.induction.narration.growth import GrowthLog
from mlref.old.induction.narration.log import Log
from mlref.old.induction.search import Search
from mlref.old.trees import CART
from mlref.working import Listing, Step, Working, printable

TUNINGS = {"backfit": backfit, "refit": refit}


@dataclass(eq=False, repr=False, kw_only=True)
class SoftTree(SoftModel):
    """A regression tree for each class, which learns how soft each threshold should be.

    Attributes:
        min_error: A node with less than this share of the root's squared error is a leaf.
        held_out: The share of the rows that is kept for pruning. At 0, nothing is pruned.
        standard_errors: How far above the least pruning error a smaller tree may be.
        tuning: `"backfit"`, `"refit"` or `None`.
        random_state: The seed that chooses the pruning set.

    Examples:
        >>> iris = mlref.datasets.load("iris")
        >>> print(SoftTree().fit(iris.X[50:], iris.y[50:]))
        Membership in Iris-versicolor
        petalwidth <= 1.652 ± 0.193: 0.972 (40.87)
        petalwidth > 1.652 ± 0.193: 0.000 (39.13)
    """

    min_leaf: float = 1
    min_error: float = 0.005
    held_out: float = 0.2
    standard_errors: float = 1
    tuning: Literal["backfit", "refit"] | None = "backfit"
    random_state: int | None = 0

    name = "A soft decision tree"

    def _fit(self, training: Examples, log: Log | None = None) -> None:
        self._check(training)
        training = self._without_identifiers(training.labelled(), log)
        held = held_out_weights(training, self.held_out, self.random_state)
        self.prior_ = shares(training.class_weights)
        present = np.flatnonzero(self.prior_).tolist()
        self.trees_: dict[int, RampTree] = {}
        for c in present if len(present) > 2 else present[:1]:
            with narration.one_class(log, _against_the_rest(training.header, c)) as its_log:
                self.trees_[c] = self._tree_for(c, training, held, its_log)
        self.tree_ = self.trees_[present[0]].tree

    def _tree_for(self, c: int, training: Examples, held: Array, log: Log | None) -> RampTree:
        """Grow, prune and tune the tree of one class."""
        cells, y = training.X.cells, (training.y == c) * 1.0
        ramps = self._grown(c, training, training.weights - held, log)

        if (out := held > 0).any():
            sequence = collapses(ramps, Sample(cells[out], y[out], held[out], self.max_paths))
            removed = sequence.choice(self.standard_errors)
            narration.tell_pruning(log, sequence, removed, self.standard_errors)
            collapsed = np.isin(np.arange(len(ramps.tree)), sequence.order[:removed])
            ramps = ramps.cut_to(ramps.tree.cut(collapsed))

        if self.tuning:
            rows = Sample(cells, y, training.weights, self.max_paths)
            ramps, errors = TUNINGS[self.tuning](ramps, rows)
            narration.tell_tuning(log, f"{self.tuning.title()}ting", errors)
        return ramps

    def _grown(self, c: int, training: Examples, weights: Array, log: Log | None) -> RampTree:
        table, header = replace(training.X, weights=weights), _against_the_rest(training.header, c)
        data = SoftRows(Examples(table, (training.y != c) * 1, header).only(weights > 0))
        rules = CART(min_leaf=self.min_leaf, max_depth=self.max_depth)
        told = GrowthLog(log.header, rules, log.depth) if log else None
        ramps = grow_regression(data, Search(data, rules, log=told), self.min_error, self.max_paths)
        if log and told:
            log.sections.append(told.working(ramps.tree))
        return ramps

    def _probabilities(self, cells: Array) -> Array:
        output, present = np.zeros((len(cells), len(self.prior_))), np.flatnonzero(self.prior_)
        for c, ramps in self.trees_.items():
            output[:, [c]] = ramps.output(cells, self.max_paths).clip(0, 1)
        if len(present) == 2:
            output[:, present[1]] = 1 - output[:, present[0]]
        return shares(np.where(output.any(axis=1, keepdims=True), output, self.prior_))

    def _fit_explained(self, training: Examples, depth: int) -> list[Step]:
        log = Log(training.header, depth)
        self._fit(training, log)
        self.header_ = training.header
        return [*log.sections, Working("The trees", [Listing(self.to_text())])]

    def _explain_row(self, cells: Array) -> Working:
        answer = self._probabilities(cells)[0]
        return narration.contest(self.roots_, cells, self.max_paths, self.header_, answer)

    @property
    def roots_(self) -> list[NumberNode]:
        """The root of each tree. `root_` is the first."""
        header = self.fitted_header()
        return [NumberNode.root_of(t, _against_the_rest(header, c)) for c, t in self.trees_.items()]

    @property
    def root_(self) -> NumberNode:
        """The root of the first class's tree."""
        return self.roots_[0]

    @property
    def n_nodes_(self) -> int:
        """The size of all the trees together."""
        return sum(len(ramps.tree) for ramps in self.trees_.values())

    @property
    def n_leaves_(self) -> int:
        """The number of leaves in all the trees."""
        return sum(int(ramps.tree.is_leaf.sum()) for ramps in self.trees_.values())

    @property
    def depth_(self) -> int:
        """The most tests on the way to a leaf, in any tree."""
        return max(len(list(ramps.tree.levels())) for ramps in self.trees_.values()) - 1

    def to_text(self) -> str:
        """Each class's tree. A leaf shows its label and `(the weight that it was grown from)`."""
        from mlref.display.trees import tree_text

        return "\n\n".join(
            f"Membership in {printable(root.header.classes[0])}\n{tree_text(root)}"
            for root in self.roots_
        )

    def to_dot(self, max_nodes: int = 50) -> str:
        """The trees in Graphviz's language, with `max_nodes` shared among them."""
        from mlref.display.trees import forest_dot

        return forest_dot(self.roots_, max_nodes)

    def _repr_html_(self) -> str | None:
        return Classifier._repr_html_(self)  # the text, since one tree's picture would mislead

    def _check(self, training: Examples) -> None:
        super()._check(training)
        require("min_error", self.min_error, at_least=0, at_most=1)
        require("held_out", self.held_out, at_least=0, at_most=0.9)
        require("standard_errors", self.standard_errors, at_least=0, at_most=100)
        if self.tuning not in [None, *TUNINGS]:
            raise no_such("tuning called", self.tuning, TUNINGS)


def _against_the_rest(header: Header, c: int) -> Header:
    return replace(header, classes=np.array([header.classes[c], "the rest"], dtype=object))
