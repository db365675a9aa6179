"""Consolidated Tree Construction (Pérez, Muguerza, Arbelaitz, Gurrutxaga and Martín, 2007).

To learn a rare class, one can train on a balanced subsample, but that throws most rows away. Many
subsamples together waste nothing, but a tree for each explains nothing. CTC grows *one* tree from
all of them. At each node:

1. Every subsample proposes the test that C4.5 would choose for its own rows there, or a leaf.
2. The node is a leaf only if all propose a leaf.
3. Otherwise the attribute with most votes wins, with the median of the thresholds proposed for it.
4. Every subsample is divided by that test.

A node's counts are the mean over the subsamples, and the tree is pruned on those as C4.5's is.

The details are those of J48Consolidated. Our choices: rows with unknown values are shared out, not
discarded; and a raised branch is judged on the same mean counts as the rest.
"""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import Any

import numpy as np

from mlref.backend import Array
from mlref.data import Examples
from mlref.errors import InputError
from mlref.estimates import correction
from mlref.kernels.counting import count
from mlref.old.induction.grower import Grower
from mlref.old.induction.narration.log import Log
from mlref.old.induction.training import TrainingSet
from mlref.old.induction.tree import LEAF, NodeTests
from mlref.old.induction.voting import Subsamples, VotingGrower
from mlref.old.trees.c45 import C45
from mlref.preprocessing.sampling import Distribution, subsamples
from mlref.settings import generator


def vote(node: Array, column: Array, threshold: Array, nodes: int) -> NodeTests:
    """The test of each node, from proposals that each name a node, a column and a threshold.

    A whole level votes at once. A tie goes to the first column.

    Examples:
        >>> at_root, thresholds = np.zeros(4, dtype=int), np.array([7.0, 1.0, 5.0, np.nan])
        >>> tests = vote(at_root, np.array([2, 0, 2, LEAF]), thresholds, nodes=1)
        >>> print(tests.column, tests.threshold)
        [2] [5.]
    """
    is_vote = column != LEAF  # proposing a leaf is not a vote
    node, column, threshold = node[is_vote], column[is_vote], threshold[is_vote]
    votes = count([node, column], (nodes, column.max(initial=0) + 1))
    winner = np.where(votes.any(axis=1), votes.argmax(axis=1), LEAF)

    agrees = column == winner[node]
    median = lower_medians(threshold[agrees], node[agrees], nodes)
    return NodeTests(winner, median, subsets=np.full(nodes, None))


def lower_medians(values: Array, group: Array, groups: int) -> Array:
    """The middle value of each group, or the lower of two middle ones. An empty group has NaN.

    Examples:
        >>> lower_medians(np.array([7.0, 1.0, 5.0]), group=np.array([0, 2, 0]), groups=3)
        array([ 5., nan,  1.])
    """
    in_order = values[np.lexsort((values, group))]  # group after group, and rising within each
    sizes = np.bincount(group, minlength=groups)
    middle = sizes.cumsum() - sizes + (sizes - 1) // 2
    medians = np.full(groups, np.nan)
    medians[sizes > 0] = in_order[middle[sizes > 0]]
    return medians


@dataclass(eq=False, repr=False, kw_only=True)
class CTC(C45):
    """One C4.5 tree, agreed on by many subsamples. It also takes all of C4.5's settings.

    Attributes:
        samples: How many subsamples, or a list with the row numbers of each. By default, as many
            as `coverage` needs.
        distribution: The classes in a subsample: `"balanced"`, `"stratified"`, `"bootstrap"`, or
            the share of the rarer of two classes.
        size: A subsample's share of the rows; by default the largest possible.
        coverage: The chance that a row of the least sampled class is in some subsample.
        correct: Whether leaves predict for the data's own class proportions, not the subsamples'.
        random_state: The seed that draws the subsamples.

    Examples:
        >>> data = mlref.datasets.load("diabetes")  # 500 negative, 268 positive
        >>> model = CTC().fit(data.X, data.y)
        >>> len(model.samples_), model.tree_.counts[0].round()
        (6, array([268., 268.]))
    """

    samples: int | Sequence[Any] | None = None
    distribution: Distribution = "balanced"
    size: float | None = None
    coverage: float = 0.99
    correct: bool = False
    random_state: int | None = 0

    name = "CTC"

    def _fit(self, training: Examples, log: Log | None = None) -> None:
        super()._fit(training, log)
        if self.correct:
            scale = correction(self.tree_.counts[0], training.class_weights)
            self.tree_ = replace(self.tree_, scale=scale)

    def _grower(self, training: Examples, log: Log | None) -> Grower:
        self.samples_ = self._draw(training)
        samples = Subsamples(TrainingSet(training), self.samples_)
        return VotingGrower(self, samples.mean_rows, log, samples=samples, vote=vote)

    def _draw(self, training: Examples) -> list[Array]:
        given: Any = self.samples
        if given is None or np.isscalar(given):
            return self._draw_afresh(training.y, given)
        samples = [training.rows_numbered(rows) for rows in given]
        if not samples or not all(map(len, samples)):
            raise InputError("Give at least one subsample, each with a row that has a class.")
        return samples

    def _draw_afresh(self, y: Array, number: Any) -> list[Array]:
        random = generator(self.random_state)
        return subsamples(
            y, self.distribution, random, number, self.coverage, self.size, self.min_leaf
        )
