"""Wrappers (Kohavi and John, 1997, "Wrappers for feature subset selection", Artificial
Intelligence 97).

A set of columns is judged by the cross-validated accuracy of the learner that will use them.
*Forward selection* starts with none, and adds the column that helps most. *Backward elimination*
starts with all, and removes the one that is missed least.

Our choices: every set is judged on the same stratified folds. A tie between moves goes to the
earlier column, and a tie between sets to the smaller set. At least one column is kept. Missing
values are left to the learner.
"""

from dataclasses import dataclass
from typing import Any, ClassVar

import numpy as np

from mlref import progress
from mlref.backend import Array
from mlref.data import Examples
from mlref.errors import InputError
from mlref.estimates import first_best
from mlref.estimator import Classifier, inner_model
from mlref.features import narration
from mlref.features.selection import Selector
from mlref.folds import Split, k_fold
from mlref.settings import parameter
from mlref.trees import C45
from mlref.working import Trace

TIE = 1e-12


@dataclass(eq=False, repr=False, kw_only=True)
class Wrapper(Selector):
    """A greedy search, one column at a time. After `fit`, `accuracy_` is that of the chosen set.

    That figure is the best of many, so it flatters. Cross-validate the whole pipeline instead.
    """

    model: Classifier | None = parameter(
        None, "The learner that judges. By default it is C4.5.", such_as="a learner such as C45()"
    )
    keep: int | None = parameter(
        None, "How many columns to end with. By default the accuracy decides.", at_least=1
    )
    folds: int = parameter(5, "How many folds the training rows are divided into.", at_least=2)
    random_state: Any = parameter(0, "The seed that deals the rows into folds.")

    default_model = C45

    adds: ClassVar[bool]
    """Whether a move adds a column, or removes one."""

    most_columns: ClassVar[int]

    def choose_columns(self, training: Examples, trace: Trace | None) -> Array:
        """Make the best move, until there are `keep` columns or no move is worth making."""
        n = training.X.shape[1]
        folds = k_fold(training.y, self.folds, random_state=self.random_state)
        chosen = np.full(n, not self.adds)
        goal = min(self.keep or (n if self.adds else 1), n)
        self.accuracy_ = -np.inf if self.adds else self.judge(training, chosen, folds)
        if trace:
            narration.judge(trace, inner_model(self), len(folds), self.accuracy_)

        for number in range(1, abs(goal - chosen.sum()) + 1):
            moves = np.flatnonzero(chosen != self.adds)
            accuracies: list[float] = []
            for j in moves:
                progress.report(f"Round {number}", len(accuracies) / len(moves))
                tried = chosen.copy()
                tried[j] = self.adds
                accuracies.append(self.judge(training, tried, folds))
            best = int(first_best(accuracies, TIE))
            # To be added, a column must raise the accuracy. It is removed unless that lowers it.
            change = accuracies[best] - self.accuracy_
            is_taken = self.keep is not None or (change > TIE if self.adds else change >= -TIE)
            if trace:
                narration.wrapper_round(trace, number, self.adds, moves, accuracies, best, is_taken)
            if not is_taken:
                break
            chosen[moves[best]] = self.adds
            self.accuracy_ = accuracies[best]
        return np.flatnonzero(chosen)

    def judge(self, training: Examples, chosen: Array, folds: list[Split]) -> float:
        """The cross-validated accuracy of the learner, with only the chosen columns."""
        attributes = [training.X.attributes[j] for j in np.flatnonzero(chosen)]
        data = training.with_columns(attributes, training.X.cells.compress(chosen, axis=1))
        is_right = np.zeros(len(data.y))
        with progress.listening(lambda stage, done: None):  # the inner fits show no progress
            models = inner_model(self).fit_each(data, [fold.train for fold in folds])
            for model, fold in zip(models, folds, strict=True):
                predicted = model._decide(model._probabilities(data.X.cells[fold.test]))
                is_right[fold.test] = predicted == data.y[fold.test]
        return float(np.average(is_right, weights=data.X.weights))

    def validate(self, training: Examples) -> None:
        """Also refuse too many columns."""
        super().validate(training)
        if (n := training.X.shape[1]) > self.most_columns:
            raise InputError(
                f"{self.name} takes at most {self.most_columns} columns, and there are {n:,}. "
                "Put a filter before it: --prepare rank:keep=50 (Ranking(keep=50) in Python)."
            )


@dataclass(eq=False, repr=False, kw_only=True)
class ForwardSelection(Wrapper):
    """Adds columns one at a time, while a learner's cross-validated accuracy rises.

    Examples:
        >>> vote = mlref.datasets.load("vote")
        >>> print(ForwardSelection(keep=1).fit(vote.X, vote.y))
        Columns kept, 1 of 16: physician-fee-freeze.
    """

    name = "Forward selection"
    adds = True
    most_columns = 500


@dataclass(eq=False, repr=False, kw_only=True)
class BackwardElimination(Wrapper):
    """Removes columns one at a time, while a learner's cross-validated accuracy does not fall."""

    name = "Backward elimination"
    adds = False
    most_columns = 100
