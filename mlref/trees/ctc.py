"""Consolidated Tree Construction (Pérez, Muguerza, Arbelaitz, Gurrutxaga and Martín, 2007).

Under class imbalance one can train on a balanced subsample, but that throws most rows away. Many
subsamples together waste nothing, but a tree for each explains nothing. CTC grows *one* tree from
all of them. At each node:

1. Every subsample proposes the test that C4.5 would choose for its own rows there, or a leaf.
   One that has no rows there proposes nothing.
2. The node is a leaf only if all propose a leaf.
3. Otherwise the attribute with most votes wins, with the median of the thresholds proposed for it.
4. Every subsample is divided by that test.

A node's counts are the mean over the subsamples. The tree is pruned on those, and predicts from
them, just as in `c45.py`. The subsamples are drawn in `preprocessing/sampling.py`.

The details are those of J48Consolidated: a tied vote goes to the first attribute, and of two middle
thresholds the lower is the median. Tied classes and rows with no class are treated as in C4.5.

Our choices: a row with a missing value is not discarded. It is shared among the branches as in
C4.5, by their shares of all the subsamples' rows together. When pruning tries a branch in its
parent's place (*subtree raising*), that too is judged on the mean counts.
"""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import partial
from typing import Any

import numpy as np

from mlref.backend import Array
from mlref.data import Examples
from mlref.errors import InputError
from mlref.estimates import correction
from mlref.induction.growth import Grower, Level
from mlref.induction.rules import Reasons, any_reason
from mlref.induction.tree import NodeTests
from mlref.kernels.counting import count
from mlref.kernels.entries import LEAF
from mlref.kernels.training_set import Subsamples
from mlref.preprocessing.sampling import Distribution, subsamples
from mlref.settings import generator, parameter
from mlref.trees.c45 import C45
from mlref.working import Trace


@dataclass(eq=False, repr=False, kw_only=True)
class CTC(C45):
    """One C4.5 tree, agreed on by many subsamples.

    Examples:
        >>> data = mlref.datasets.load("diabetes")  # 500 negative, 268 positive
        >>> model = CTC().fit(data.X, data.y)
        >>> len(model.samples_), model.tree_.counts[0].round()
        (6, array([268., 268.]))
    """

    samples: int | Sequence[Any] | None = parameter(
        None,
        "How many subsamples, or a list with the row numbers of each. By default, as many as "
        "`coverage` needs.",
        at_least=1,
    )
    distribution: Distribution = parameter(
        "balanced",
        "The classes in a subsample. A number is the share of the rarer of two classes.",
        choices=("balanced", "stratified", "bootstrap"),
        above=0,
        at_most=0.999,
    )
    size: float | None = parameter(
        None, "A subsample's share of the rows. By default, the largest possible.", above=0
    )
    coverage: float = parameter(
        0.99,
        "The chance that a row of the least sampled class is in some subsample.",
        above=0,
        at_most=0.999999,
    )
    correct: bool = parameter(
        False, "Whether leaves predict for the data's own class proportions, not the subsamples'."
    )
    random_state: Any = parameter(0, "The seed that draws the subsamples.")

    name = "CTC"

    def _fit(self, training: Examples, trace: Trace | None) -> None:
        self.samples_ = self._draw(training)
        samples = Subsamples(training.on_backend(), self.samples_)

        # Since step 4 divides all subsamples by one test, a row is at the same node in them all.
        # So the loop divides each row only once, weighted by its mean number of copies in one.
        grower = self.grower(samples.mean_rows, trace)
        grower.stop = self._stops_in_every_subsample
        grower.pick = partial(self._consolidated_tests, samples)
        self.tree_ = grower.tree(self.pruning)
        self.n_expanded_ = grower.n_expanded

        if self.correct:
            scale = correction(self.tree_.counts[0], training.class_weights)
            self.tree_ = replace(self.tree_, scale=scale)

    def _stops_in_every_subsample(self, level: Level) -> Reasons:
        """A shortcut: if C4.5 would stop on all the subsamples together, each proposes a leaf."""
        totals = level.counts * len(self.samples_)  # the mean counts, times how many there are
        return self.stops(level._replace(counts=totals))

    def _consolidated_tests(
        self, samples: Subsamples, grower: Grower, level: Level, is_open: Array
    ) -> NodeTests:
        """The test of each node of a level."""
        if not is_open.any():
            return NodeTests.leaves(len(is_open))

        # Step 1. A voter is one subsample at one node where it has rows. C4.5 treats each voter as
        # the root of a tree of its own. They come in batches, so that their rows fit in memory.
        plain_c45 = replace(grower, trace=None)
        voters, proposals = [], []
        for batch, rows in samples.dealt(level.rows, is_open):
            own = plain_c45.router.roots(rows)._replace(depth=level.depth)
            voters.append(batch)  # shape (2, voters): the node of each, and its subsample
            proposals.append(plain_c45.best_tests(own, is_open=~any_reason(self.stops(own))))
        node, sample = np.concatenate(voters, axis=1)
        proposed = NodeTests.join(proposals)

        # Steps 2 and 3.
        tests = vote(node, proposed.column, proposed.threshold, len(is_open))
        if grower.trace:
            grower.trace.votes(is_open, len(self.samples_), node, sample, proposed, tests)
        return tests

    def _draw(self, training: Examples) -> list[Array]:
        """The row numbers of each subsample."""
        given: Any = self.samples
        if given is None or np.isscalar(given):
            return subsamples(
                training.y,
                self.distribution,
                generator(self.random_state),
                number=given,  # type: ignore[arg-type]
                coverage=self.coverage,
                size=self.size,
                least=self.min_leaf,
            )
        samples = [training.rows_numbered(rows) for rows in given]
        if not samples or not all(map(len, samples)):
            raise InputError("Give at least one subsample, each with a row that has a class.")
        return samples


def vote(node: Array, column: Array, threshold: Array, nodes: int) -> NodeTests:
    """The test of each node, from proposals that each name a node, a column and a threshold.

    Examples:
        >>> at_root, thresholds = np.zeros(4, dtype=int), np.array([7.0, 1.0, 5.0, np.nan])
        >>> tests = vote(at_root, np.array([2, 0, 2, LEAF]), thresholds, nodes=1)
        >>> print(tests.column, tests.threshold)
        [2] [5.]
    """
    # Step 2. Proposing a leaf is not a vote, and a node with no votes is a leaf.
    is_vote = column != LEAF
    node, column, threshold = node[is_vote], column[is_vote], threshold[is_vote]
    votes = count([node, column], (nodes, column.max(initial=0) + 1))  # nodes by attributes

    # Step 3. The attribute with most votes wins, and `argmax` takes the first of a tie.
    winner = np.where(votes.any(axis=1), votes.argmax(axis=1), LEAF)
    is_for_winner = column == winner[node]
    median = lower_medians(threshold[is_for_winner], node[is_for_winner], nodes)
    return NodeTests.of(winner)._replace(threshold=median)


def lower_medians(values: Array, group: Array, groups: int) -> Array:
    """The middle value of each group, or the lower of two middle ones. An empty group has NaN.

    Examples:
        >>> lower_medians(np.array([7.0, 1.0, 5.0]), group=np.array([0, 2, 0]), groups=3)
        array([ 5., nan,  1.])
    """
    in_order = values[np.lexsort((values, group))]  # group after group, and rising within each
    sizes = np.bincount(group, minlength=groups)
    first = sizes.cumsum() - sizes
    middle = first + (sizes - 1) // 2
    medians = np.full(groups, np.nan)
    medians[sizes > 0] = in_order[middle[sizes > 0]]
    return medians
