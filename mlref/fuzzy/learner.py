"""What every fuzzy tree shares: finding the terms, growing by its rules, and pruning."""

from abc import abstractmethod
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from functools import partial
from typing import Any, Self

import numpy as np

from mlref.backend import Array
from mlref.data import Examples, Header
from mlref.data.degrees import fuzzy_class
from mlref.data.frames import raw_column
from mlref.errors import no_such, require
from mlref.estimator import DEPTH, Classifier
from mlref.fuzzy.centres import METHODS
from mlref.fuzzy.narration.growth import FuzzyLog, tell_terms
from mlref.fuzzy.paths import approximation
from mlref.fuzzy.search import FuzzySearch, Measure
from mlref.fuzzy.training import Division, FuzzyTrainingSet
from mlref.fuzzy.variables import Variable
from mlref.fuzzy.vocabulary import MAX_TERMS, Vocabulary
from mlref.old.induction.grower import Pruning
from mlref.old.induction.growth import grow
from mlref.old.induction.learner import with_the_tree
from mlref.old.induction.model import TreeModel
from mlref.old.induction.narration.log import Log
from mlref.old.induction.rules import Reasons, Rules
from mlref.old.induction.tree import Tree
from mlref.old.pruning.counts_alone import by_counts_alone
from mlref.old.pruning.passes import inherited
from mlref.settings import generator
from mlref.working import Step, Working


class FuzzyClassifier(Classifier):
    """A learner whose `y` may also hold memberships, with a column for each class."""

    def fit(self, X: Any, y: Any, sample_weight: Any = None) -> Self:
        """Learn from examples. `y` may also hold memberships, with a column for each class."""
        return super().fit(X, _labels(y), sample_weight)

    def fit_explained(
        self, X: Any, y: Any, sample_weight: Any = None, depth: int = DEPTH
    ) -> Working:
        """Do what `fit` does, and return the working."""
        return super().fit_explained(X, _labels(y), sample_weight, depth)

    def score(self, X: Any, y: Any, sample_weight: Any = None) -> float:
        """The accuracy. A row's true class is its strongest."""
        return super().score(X, _labels(y), sample_weight)


def _labels(y: Any) -> Any:
    if isinstance(y, Mapping):
        return fuzzy_class(y)
    shape = y.shape if hasattr(y, "shape") else raw_column(y, "y").values.shape
    return fuzzy_class(y) if shape[1:2] > (1,) else y


@dataclass(eq=False, repr=False, kw_only=True)
class FuzzyTree(FuzzyClassifier, TreeModel, Rules):
    """The settings and methods common to the trees that test linguistic terms.

    Attributes:
        variables: Terms written by hand, for some of the numeric columns.
        terms: How many terms to learn for each of the others.
        centres: How: `"quantiles"`, `"kohonen"`, `"c-means"` or `"context"`.
        max_depth: The most tests on the way to a leaf; `None` for no limit.
        max_paths: `None` for the exact tree. A number asks for a quicker approximation, in which a
            row follows only so many paths at once, its strongest.
        merge: Branches at least this similar are merged (0.8 is usual); `None` for no merging.
        pruning: `None`, or a method that needs only the tree's counts. No branch is ever raised.
        random_state: The seed of Kohonen's method.
        draws: How many values of each column Kohonen's method draws.
    """

    variables: Sequence[Variable] = ()
    terms: int = 5
    centres: str = "c-means"
    max_depth: int | None = None
    max_paths: int | None = None
    merge: float | None = None
    pruning: Pruning | None = None
    random_state: int | None = 0
    draws: int = 1000

    @property
    @abstractmethod
    def division(self) -> Division:
        """How training rows go down the tree."""

    @abstractmethod
    def settled(self, counts: Array, sizes: Array, depth: int) -> Reasons:
        """Why a node needs no test, given its class counts and its total membership."""

    @property
    def least_evidence(self) -> float:
        """Memberships below this are ignored in choosing a test."""
        return 0.0

    def measures(self, data: FuzzyTrainingSet) -> Mapping[str, Measure]:
        """What `score_split` needs to know of the rows themselves, besides their tables."""
        return {}

    def stops(self, counts: Array, depth: int) -> Reasons:
        """The reason for a leaf that all fuzzy trees share."""
        too_deep = self.max_depth is not None and depth >= self.max_depth
        return {"it is at the depth limit": np.full(len(counts), too_deep)}

    def _fit(self, training: Examples) -> None:
        self._grow(training, None)

    def _fit_explained(self, training: Examples, depth: int) -> list[Step]:
        log = Log(training.header, depth)
        self._grow(training, log)
        return with_the_tree(log, self.tree_)

    def _grow(self, training: Examples, log: Log | None) -> None:
        self._check(training)
        training, pruning = training.labelled(), by_counts_alone(self.pruning, self.name)
        centres = partial(METHODS[self.centres], k=self.terms, random=generator(self.random_state))
        if self.centres == "kohonen":
            centres = partial(centres, draws=self.draws)
        self.vocabulary_ = Vocabulary.of(training, self.variables, centres)
        data = FuzzyTrainingSet(training, self.vocabulary_, self.division)

        told = FuzzyLog(self.vocabulary_.header, self, log.depth) if log else None
        grown = grow(data, data.at_root, FuzzySearch(data, self, told).choose)
        self.tree_ = grown.cut(grown.n_children == 0)  # a test may have passed no row on
        if log and told:
            log.header = self.vocabulary_.header
            log.sections += [tell_terms(self.vocabulary_, data.slots), told.working(self.tree_)]
        if pruning:
            self.tree_ = self.tree_.cut(self.tree_.n_children == 1)  # pruning assumes two or more
            pruned = pruning.prune(_adding_up(self.tree_), None, log)
            self.tree_ = replace(pruned, counts=self.tree_.counts[self.tree_.originals(pruned)])

    def _check(self, training: Examples) -> None:
        require("terms", self.terms, at_least=2, at_most=MAX_TERMS, whole=True)
        require("draws", self.draws, at_least=1, at_most=1_000_000, whole=True)
        if self.centres not in METHODS:
            raise no_such("way to find centres called", self.centres, METHODS)
        for name, least in (("max_depth", 0), ("max_paths", 2)):
            if getattr(self, name) is not None:
                require(name, getattr(self, name), at_least=least, whole=True)
        if self.merge is not None:
            require("merge", self.merge, above=0, at_most=1)

    def _tree_header(self) -> Header:
        self.fitted_header()
        return self.vocabulary_.header

    @property
    def variables_(self) -> dict[str, Variable]:
        """The terms of each numeric column, written or learned, by its name."""
        self.fitted_header()
        return {variable.name: variable for variable in self.vocabulary_.variables.values()}

    def legend(self) -> str:
        """What the terms mean, for each numeric column that the tree tests."""
        return self.vocabulary_.legend(set(self.tree_.tests.column.tolist()))

    def approximations(self) -> list[str]:
        """A line for each parameter that cut the work short."""
        lines = []
        if self.centres == "kohonen" and len(self.variables_) > len(self.variables):
            lines.append(f"Kohonen's method learned terms from a sample (draws={self.draws}).")
        if self.depth_ == self.max_depth:
            lines.append(f"The tree reaches its depth limit (max_depth={self.max_depth}).")
        return lines + approximation(self.max_paths)

    def to_text(self) -> str:
        """The tree, with each leaf's `(weight/errors)`, and what its terms mean."""
        return "\n\n".join(filter(None, [super().to_text(), self.legend()]))


def _adding_up(tree: Tree) -> Tree:
    """A copy with counts scaled so that children add up to their parent, as pruning assumes."""
    weight = tree.counts.sum(axis=1)
    family = tree.sum_over_children(weight)
    growth = np.append(1, weight[tree.parent[1:]] / family[tree.parent[1:]])
    return replace(tree, counts=tree.counts * inherited(tree, growth, np.multiply)[:, None])
