"""Fuzzy ID3 (Umano et al., 1994, FUZZ-IEEE; Janikow, 1998, IEEE Trans. SMC-B 28).

It is ID3 with three changes.

1. A number is described by overlapping terms, and a test has a branch for each term.
2. A row goes down every branch that it partly matches, and counts there by its membership.
3. A node is hardly ever pure, so thresholds stop the growth.

A new row reaches several leaves, and their answers are blended: see `inference.py`.

Our choices: the default thresholds; C4.5's `min_leaf`, which keeps identifiers out; that a node
whose variables say nothing about the class is a leaf, as in ID3; and that an empty branch answers
as its parent would.
"""

from collections.abc import Mapping
from dataclasses import dataclass
from functools import partial
from typing import Any

from mlref.backend import Array
from mlref.criteria import entropy
from mlref.data import Examples
from mlref.errors import InputError, no_such, require
from mlref.estimates import TOLERANCE, shares
from mlref.fuzzy.criteria import extended_gain
from mlref.fuzzy.inference import Inference
from mlref.fuzzy.learner import FuzzyTree
from mlref.fuzzy.look_ahead import LookAhead
from mlref.fuzzy.narration.prediction import tell_inference
from mlref.fuzzy.rough import dependencies
from mlref.fuzzy.scores import CRITERIA, loses_tie, score_of
from mlref.fuzzy.search import Measure
from mlref.fuzzy.sets import t_norm_called
from mlref.fuzzy.training import Division, FuzzyTrainingSet
from mlref.old.induction.rules import Attributes, Choice, Reasons, any_reason
from mlref.working import Working


@dataclass(eq=False, repr=False, kw_only=True)
class FuzzyID3(FuzzyTree):
    """Umano's fuzzy ID3: memberships multiply, and a leaf holds its class shares.

    It also takes the settings of `FuzzyTree`.

    Attributes:
        criterion: `"gain"`, `"gain_ratio"`, `"extended_gain"`, `"extended_ratio"`, `"ambiguity"`
            or `"rough"`.
        t_norm: The AND of growing: `"product"`, `"min"` or `"lukasiewicz"`.
        purity: A node is a leaf once one class has this share of it.
        min_leaf: A test needs two branches with at least this total membership.
        min_weight: A node with less total membership than this is a leaf.
        min_entropy: So is one with less entropy than this.
        look_ahead: How much the children's classifiability adds to the criterion (1 is usual).
        inference: How the leaves' answers are blended.

    Examples:
        >>> iris = mlref.datasets.load("iris")
        >>> print(FuzzyID3(terms=3, max_depth=1).fit(iris.X, iris.y))
        petallength = low: Iris-setosa (53.03/4.07)
        petallength = medium: Iris-versicolor (53.11/12.43)
        petallength = high: Iris-virginica (43.85/5.25)
        <BLANKLINE>
        petallength: low up to 1.4749, medium at 4.3524, high from 5.7026
        The tree reaches its depth limit (max_depth=1).
    """

    criterion: str = "gain"
    t_norm: str = "product"
    purity: float = 0.99
    min_leaf: float = 2.0
    min_weight: float = 2.0
    min_entropy: float = 0.0
    look_ahead: float = 0.0
    inference: Inference = Inference()

    name = "Fuzzy ID3"

    def settled(self, counts: Array, sizes: Array, depth: int) -> Reasons:
        """Umano's two thresholds, and Janikow's."""
        share = shares(counts).max(axis=-1)
        return {
            f"one class has at least {self.purity:.4g} of it": share >= self.purity - TOLERANCE,
            "its membership is below min_weight": sizes < self.min_weight - TOLERANCE,
            "its entropy is below min_entropy": entropy(counts) < self.min_entropy - TOLERANCE,
        }

    def score_split(self, split: Any) -> Any:
        """The criterion's figures, of which the last decides."""
        figures = CRITERIA[self.criterion](split)
        tells = split.known_share * extended_gain(split.table) >= TOLERANCE
        if self.look_ahead:
            *_, merit = figures.values()
            texture = split.figures["classifiability"]
            figures |= {"classifiability": texture, "total": merit + self.look_ahead * texture}
            tells |= texture > 0
        possible = split.has_two_branches_of(self.min_leaf)
        return score_of(used=split.figures["used"], possible=possible, tells=tells, **figures)

    def choose(self, score: Any, attributes: Attributes) -> Choice:
        """The unused variable with the highest score."""
        unless = {
            "it is already tested on this path": score.used,
            "it does not fill two branches": ~score.possible,
            "it says nothing about the class": ~score.tells,
        }
        if score._fields[-1] == "dependency":  # on noisy data it is often 0 for every variable
            unless["another with the same dependency gains more"] = loses_tie(
                score.dependency, score.gain, out=any_reason(unless)
            )
        return Choice(best=score[-1], unless=unless)

    def measures(self, data: FuzzyTrainingSet) -> Mapping[str, Measure]:
        """The two figures that a table does not give."""
        measures: dict[str, Measure] = {}
        if self.criterion == "rough":
            measures["dependency"] = partial(dependencies, data)
        if self.look_ahead:
            measures["classifiability"] = LookAhead(data).textures
        return measures

    @property
    def division(self) -> Division:
        """A missing value matches each of n branches by 1/n."""
        return Division(t_norm_called(self.t_norm), True, self.max_paths)

    def _probabilities(self, cells: Array) -> Array:
        return self.inference.probabilities(self.tree_, self.vocabulary_, self.max_paths, cells)

    def _explain_row(self, cells: Array) -> Working:
        return tell_inference(self.inference, self.tree_, self.vocabulary_, self.max_paths, cells)

    def _check(self, training: Examples) -> None:
        super()._check(training)
        if self.criterion not in CRITERIA:
            raise no_such("criterion", self.criterion, CRITERIA)
        require("purity", self.purity, above=0, at_most=1)
        for name in ("min_leaf", "min_weight", "min_entropy", "look_ahead"):
            require(name, getattr(self, name), at_least=0, at_most=1e100)
        if not isinstance(self.inference, Inference):
            raise InputError(f"inference must be an Inference(), not {self.inference!r}.")
        least = max(self.min_weight, 2 * self.min_leaf) - TOLERANCE
        training.check_weights_count_cases(least, "min_weight and two branches of min_leaf")


@dataclass(eq=False, repr=False, kw_only=True)
class Janikow(FuzzyID3):
    """Janikow's fuzzy ID3: AND is min, entropy stops it, and a leaf holds its class counts."""

    t_norm: str = "min"
    purity: float = 1.0
    min_entropy: float = 0.2
    inference: Inference = Inference(g1="min", leaf="counts")

    name = "Janikow's fuzzy ID3"
