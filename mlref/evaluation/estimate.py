"""The answers from every split of the rows, pooled."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, field
from typing import Any

import numpy as np

from mlref import progress
from mlref.backend import Array
from mlref.errors import InputError, listing, no_such
from mlref.evaluation.answers import Answers
from mlref.evaluation.material import Material
from mlref.evaluation.running import run
from mlref.folds import Split
from mlref.working import Figures, Step, Working, amount, decimal

Metric = str | Callable[[Answers], float]
"""The name of a measure, or a function of `Answers`."""

METRICS = {"accuracy": 1, "kappa": 1, "macro_f": 1, "auc": 1, "log_loss": -1}
"""The measures that have names, with 1 if more is better and -1 if less is."""

_MOST_SPLITS_TOLD = 20


@dataclass(frozen=True, eq=False, repr=False, kw_only=True)
class Estimate(Answers):
    """`Answers` from models that had not seen the rows. It has every measure that they have.

    The answers are in order of repeat, and then of row. After one cross-validation of rows that
    all have a class, `probabilities[i]` is therefore that of row `i` of `X`.

    Attributes:
        method: How the rows were divided, in words.
        splits: The divisions.
        rows: The row of `X` that each answer is about.
        places: For each split, where its answers are.
        notes: What a reader of the figures should know, one sentence each.
    """

    method: str
    splits: Sequence[Split]
    rows: Array
    places: Sequence[Array]
    notes: list[str] = field(default_factory=list)

    def by_split(self) -> list[Answers]:
        """The answers of each split alone."""
        return [
            Answers(
                self.classes,
                self.truth[mine],
                self.guess[mine],
                None if self.probabilities is None else self.probabilities[mine],
                self.weights[mine],
            )
            for mine in self.places
        ]

    @property
    def auc(self) -> float:
        """The mean AUC of the splits whose test rows have two classes or more.

        Pooling would rank one model's probabilities against another's. A fold that holds out more
        of a class has learned that it is rarer, so even guessing the majority would fall below ½.
        """
        areas = [part.auc for part in self.by_split() if len(np.unique(part.truth)) > 1]
        if not areas:
            raise InputError("AUC needs a fold with test rows of two classes. Use fewer folds.")
        return float(np.mean(areas))

    def scores(self, metric: Metric = "accuracy") -> Array:
        """A measure for each split, shape `(repeats, folds)`."""
        return np.reshape(list(map(measure(metric), self.by_split())), (self.repeats, -1))

    @property
    def working(self) -> Working:
        """The accuracy of each split, the pooled confusion matrix, and what follows from it."""
        parts = self.by_split()[:_MOST_SPLITS_TOLD]
        rows = [
            [str(n), amount(p.confusion.sum()), amount(p.confusion.trace()), decimal(p.accuracy)]
            for n, p in enumerate(parts, 1)
        ]
        steps: list[Step] = [*self.notes, Figures(["split", "tested", "right", "accuracy"], rows)]
        if len(parts) < len(self.splits):
            steps.append(f"These are the first of {len(self.splits):,} splits; scores() has all.")
        if self.repeats > 1:
            steps.append(f"The counts below are means over the {self.repeats} repeats.")
        return Working(f"Accuracy by {self.method}", [*steps, *self._steps()])


def measure(metric: Metric) -> Callable[[Answers], float]:
    """The function that a metric stands for."""
    if callable(metric):
        return metric
    if metric not in METRICS:
        raise no_such("metric", metric, METRICS)
    return lambda answers: getattr(answers, metric)


def estimate(
    model: Any,
    material: Material,
    splits: Sequence[Split],
    repeats: int,
    method: str,
    random: np.random.Generator,
    n_jobs: int | None,
) -> Estimate:
    """Fit and test on every split, and pool the answers."""
    outcomes = []
    for outcome in run(model, material.supply(model), splits, random, n_jobs):
        outcomes.append(outcome)
        progress.report("Testing", len(outcomes) / len(splits))
    guesses, probabilities = zip(*outcomes, strict=True)

    sizes = [len(split.test) for split in splits]
    rows = np.concatenate([split.test for split in splits])
    repeat = np.repeat(np.arange(len(splits)) * repeats // len(splits), sizes)
    order = np.argsort(repeat * len(material.truth) + rows, kind="stable")
    rows, has_proba = rows[order], all(part is not None for part in probabilities)
    return Estimate(
        classes=material.classes,
        truth=material.truth[rows],
        guess=np.concatenate(guesses)[order],
        probabilities=np.concatenate(probabilities)[order] if has_proba else None,
        weights=np.ones(len(rows)) if material.weights is None else material.weights[rows],
        repeats=repeats,
        method=method,
        splits=splits,
        rows=rows,
        places=np.split(np.argsort(order), np.cumsum(sizes)[:-1]),
        notes=_notes(material, len(splits) // repeats),
    )


def _notes(material: Material, folds: int) -> list[str]:
    truth, notes = material.truth, []
    sizes = np.bincount(truth[truth >= 0], minlength=len(material.classes))
    if left_out := np.count_nonzero(truth < 0):
        notes.append(f"Rows with no class or no weight, which took no part: {left_out:,}.")
    if len(rare := material.classes[(sizes > 1) & (sizes < folds)]) and folds < sizes.sum():
        notes.append(f"Classes with too few rows to be tested in every fold: {listing(rare)}.")
    if len(single := material.classes[sizes == 1]):
        notes.append(f"Classes with one row, never both learned and tested: {listing(single)}.")
    return notes
