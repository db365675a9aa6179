"""What every tree learner shares: fitting by its rules, predicting, and looking at the tree."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from typing import Any, Self

import numpy as np

from mlref.backend import Array, to_device, to_host
from mlref.data import Examples
from mlref.data.validation import examples_like
from mlref.errors import InputError, require
from mlref.estimates import TOLERANCE, correction, frequency, laplace
from mlref.estimator import DEPTH
from mlref.old.induction.entries import Entries
from mlref.old.induction.forest import trees_from
from mlref.old.induction.grower import Grower, Pruning, Rows
from mlref.old.induction.model import TreeModel
from mlref.old.induction.narration.log import Log
from mlref.old.induction.narration.prediction import narrate_prediction
from mlref.old.induction.node import Node
from mlref.old.induction.routing import Descent
from mlref.old.induction.rules import Rules
from mlref.old.induction.training import TrainingSet
from mlref.old.induction.tree import Tree
from mlref.working import Listing, Step, Working


@dataclass(eq=False, repr=False, kw_only=True)
class TreeLearner(TreeModel, Rules):
    """The settings and methods common to ID3, C4.5 and CART.

    Attributes:
        pruning: A method from `mlref.pruning`, or `None` to leave the tree as it grew.
        min_leaf: A test needs two branches with at least this weight of rows.
        max_depth: The most tests on the way to a leaf; `None` for no limit.
        min_gain: A test must gain at least this much.
        laplace: Whether leaves give Laplace estimates instead of plain frequencies.
    """

    pruning: Pruning | None = None
    min_leaf: float = 1
    max_depth: int | None = None
    min_gain: float = 0.0
    laplace: bool = False

    def _fit(self, training: Examples, log: Log | None = None) -> None:
        self._check(training)
        grower = self._grower(training, log)
        self.tree_ = self.pruning.fit(grower) if self.pruning else grower.grow()
        self.n_expanded_ = grower.expanded

    def fit_each(self, training: Examples, samples: Sequence[Array]) -> Iterator[Self]:
        """A fresh copy fitted to each list of row numbers, side by side where that is possible."""
        self._check(training)
        # A subclass with a `_fit` of its own, such as CTC, must have it called.
        is_plain = type(self)._fit is TreeLearner._fit and training.X.weights is None
        if not is_plain or (self.pruning and not self.pruning.takes_forests):
            yield from super().fit_each(training, samples)
            return
        for tree in trees_from(TrainingSet(training), samples, self, self.pruning):
            model = replace(self)
            model.header_, model.tree_ = training.header, tree
            yield model

    def _grower(self, training: Examples, log: Log | None) -> Grower:
        data = TrainingSet(training)
        return Grower(self, Rows(data, data.at_root), log)

    def _check(self, training: Examples) -> None:
        require("min_leaf", self.min_leaf, above=0)
        require("min_gain", self.min_gain, at_least=0)
        if self.max_depth is not None:
            require("max_depth", self.max_depth, at_least=0, whole=True)
        if self.pruning is not None:
            _check_method(self.pruning)
        needed = f"two branches of min_leaf={self.min_leaf:g}"
        training.check_weights_count_cases(2 * self.min_leaf - TOLERANCE, needed)

    def _probabilities(self, cells: Array) -> Array:
        """Each row's leaves, blended by how much of the row reaches each."""
        return Descent(self.tree_).answers(cells, self._estimates())

    def approximations(self) -> list[str]:
        """Those of the pruning method."""
        return self.pruning.approximations() if self.pruning else []

    def _estimates(self) -> Array:
        return (laplace if self.laplace else frequency)(self.tree_.evidence())

    def _fit_explained(self, training: Examples, depth: int) -> list[Step]:
        log = Log(training.header, depth)
        self._fit(training, log)
        return with_the_tree(log, self.tree_)

    def _explain_row(self, cells: Array) -> Working:
        row = to_device(np.ascontiguousarray(cells))
        ends = Descent(self.tree_).finish(Entries.at_root(row), row)
        shares = dict(zip(to_host(ends.node).tolist(), to_host(ends.weights).tolist(), strict=True))
        answer = self._probabilities(cells)[0]
        return narrate_prediction(
            self.root_, cells[0], shares, self._estimates(), answer, self.laplace
        )

    def pruned(self, method: Pruning, X: Any = None, y: Any = None) -> Self:
        """A pruned copy of this fitted tree.

        Args:
            method: Any method from `mlref.pruning`.
            X: The rows that the method needs: a pruning set, the training rows, or none.
            y: Their classes.
        """
        return self._pruned(method, X, y, None)

    def explain_pruning(
        self, method: Pruning, X: Any = None, y: Any = None, depth: int = DEPTH
    ) -> Working:
        """The working of `pruned`."""
        log = Log(self.fitted_header(), depth)
        tree = self._pruned(method, X, y, log).tree_
        return Working(f"Pruning by {method!r}", with_the_tree(log, tree))

    def _pruned(self, method: Pruning, X: Any, y: Any, log: Log | None) -> Self:
        header, rows = self.fitted_header(), None
        _check_method(method)
        if X is not None and len(X):
            data = TrainingSet(examples_like(header, X, y))
            rows = Rows(data, data.at_root)
        return self.with_tree(method.prune(self.tree_, rows, log), pruning=method)

    def corrected(self, natural: Any) -> Self:
        """A copy for use where the classes are not in the proportions that it was trained on.

        Args:
            natural: The classes of a fair sample, or a dict with each class's count or share.
        """
        shares = self.fitted_header().class_totals(natural)
        return self.with_tree(replace(self.tree_, scale=correction(self.tree_.counts[0], shares)))

    def with_tree(self, tree: Tree, **settings: Any) -> Self:
        """A fitted copy of this model that holds another tree over the same columns."""
        model = replace(self, **settings)
        model.header_, model.tree_ = self.header_, tree
        return model


def with_the_tree(log: Log, tree: Tree) -> list[Step]:
    """The sections of a working, and then the tree that they led to."""
    from mlref.display.trees import tree_text

    return [*log.sections, Working("The tree", [Listing(tree_text(Node(tree, log.header, 0)))])]


def _check_method(method: object) -> None:
    if not isinstance(method, Pruning):
        raise InputError(
            f"pruning must be None or a method such as mlref.pruning.ErrorBased(), not {method!r}."
        )
