"""A whole comparison: every learner on the same folds of every data set, and the right test."""

import copy
from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager
from dataclasses import dataclass, field
from functools import cached_property
from typing import Any

import numpy as np

from mlref.backend import Array
from mlref.data import Dataset
from mlref.errors import InputError, listing, no_such, require
from mlref.evaluation.choosing import on_many_data_sets, on_one_data_set
from mlref.evaluation.estimate import METRICS, Metric, estimate, measure
from mlref.evaluation.material import Material
from mlref.evaluation.resampling import fold_words
from mlref.evaluation.running import check_model
from mlref.evaluation.verdict import Verdict, as_scores, check_level
from mlref.folds import check_repeats, k_fold
from mlref.progress import as_part
from mlref.settings import generator
from mlref.workers import check_jobs
from mlref.working import Figures, Step, Working, decimal

Cell = tuple[str, str]
"""The names of a data set and a learner."""


@dataclass(eq=False, repr=False)
class Comparison:
    """The results of `compare`. Printing it gives the table and the conclusions.

    Attributes:
        data: The names of the data sets.
        models: The names of the learners.
        metric: What was measured.
        sign: 1 if more of it is better, and -1 if less is. The tests see the scores times this.
        method: How the rows were divided, in words.
        control: The learner that the others are compared with; `None` to compare every pair.
        level: The significance level.
        scores: For each data set and learner, the score of each split: `(repeats, folds)`.
        failures: For each that has no scores, what went wrong.
        remarks: What the cross-validations noted about the data.
    """

    data: list[str]
    models: list[str]
    metric: str
    sign: int
    method: str
    control: str | None
    level: float
    scores: dict[Cell, Array] = field(default_factory=dict)
    failures: dict[Cell, str] = field(default_factory=dict)
    remarks: list[str] = field(default_factory=list)

    def means(self, data: Sequence[str] = (), models: Sequence[str] = ()) -> Array:
        """The mean score, data sets by learners, for all or some of them. A failure is NaN."""
        cells = [[(d, m) for m in models or self.models] for d in data or self.data]
        return np.array([[np.mean(self.scores.get(c, np.nan)) for c in row] for row in cells])

    @cached_property
    def tested(self) -> tuple[list[str], list[str]]:
        """The data sets and the learners that the tests use, for they need a table with no holes.

        What failed throughout is left out. Then so is either each learner or each data set that
        still has a failure, whichever keeps more scores.
        """
        data = [d for d in self.data if any((d, m) in self.scores for m in self.models)]
        models = [m for m in self.models if any((d, m) in self.scores for d in data)]
        choices = [
            (data, [m for m in models if all((d, m) in self.scores for d in data)]),
            ([d for d in data if all((d, m) in self.scores for m in models)], models),
        ]
        return max(choices, key=lambda kept: len(kept[0]) * len(kept[1]) * (len(kept[1]) > 1))

    @cached_property
    def verdicts(self) -> list[Verdict]:
        """The tests that suit the experiment. There are none without two learners to compare."""
        data, models = self.tested
        control = self.control if self.control in models else None
        if len(models) < 2 or not data:
            return []
        if len(data) == 1:
            scores = self.sign * np.array([self.scores[data[0], model] for model in models])
            return on_one_data_set(scores, models, control, self.level)
        return on_many_data_sets(self.sign * self.means(data, models), models, control, self.level)

    @property
    def notes(self) -> list[str]:
        """The remarks, the failures, and what the tests left out."""
        notes = self.remarks + [
            f"{m} failed on {d}: {why}" for (d, m), why in self.failures.items()
        ]
        data, models = self.tested
        left_out = [d for d in self.data if d not in data]
        left_out += [m for m in self.models if m not in models]
        if not self.verdicts:
            notes.append("There is no test, because a test needs the scores of two learners.")
        elif left_out:
            notes.append(f"Left out of the tests because of failures: {listing(left_out)}.")
        return notes

    def report(self, explain: bool = False) -> Working:
        """The table of mean scores, then each test's conclusion or, to `explain`, its working."""
        rows = [
            [name, *("failed" if np.isnan(mean) else decimal(mean) for mean in means)]
            for name, means in zip(self.data, self.means(), strict=True)
        ]
        steps: list[Step] = [Figures(["data", *self.models], rows), *self.notes]
        if self.sign < 0:
            steps.append("Less is better, so in the tests a positive difference is a lower score.")
        steps += [verdict.working if explain else verdict.brief for verdict in self.verdicts]
        return Working(f"Mean {self.metric} by {self.method}", steps)

    @property
    def working(self) -> Working:
        """The table, and each test step by step."""
        return self.report(explain=True)

    def __repr__(self) -> str:
        return repr(self.report())

    def _repr_html_(self) -> str:
        return self.report().to_html()


def compare(
    models: Mapping[str, Any],
    data: Any,
    folds: int = 10,
    repeats: int = 10,
    *,
    metric: Metric = "accuracy",
    control: str | None = None,
    level: float = 0.05,
    random_state: Any = 0,
    n_jobs: int | None = None,
) -> Comparison:
    """Cross-validate some learners on shared folds, and test whether they differ.

    A learner that fails on a data set is recorded in `failures`, and the others go on.

    Args:
        models: The learners by name.
        data: A `Dataset` or an `(X, y)` pair, or a dict of them by name.
        folds: How many folds.
        repeats: How many times to cross-validate.
        metric: `"accuracy"`, `"kappa"`, `"macro_f"`, `"auc"`, `"log_loss"`, or a function of
            `Answers` of which more is better, such as `lambda answers: -answers.cost(costs)`.
        control: The name of a learner to compare the others with, instead of every pair.
        level: The significance level, for all the comparisons together.
        random_state: The seed. Each data set gets the folds that `cross_validate` would give it.
        n_jobs: How many worker processes, or -1 for every core. The result does not depend on it.
    """
    settings = folds, repeats, control, level, random_state, n_jobs
    return compare_by_each([metric], models, data, *settings)[0]


def compare_by_each(
    metrics: Sequence[Metric],
    models: Mapping[str, Any],
    data: Any,
    folds: int,
    repeats: int,
    control: str | None,
    level: float,
    random_state: Any,
    n_jobs: int | None,
) -> list[Comparison]:
    """What `compare` gives for each of several metrics, from one set of fits."""
    data = data if isinstance(data, Mapping) else {"data": data}
    _check(models, data, folds, repeats, control, level, n_jobs)
    measures = [measure(metric) for metric in metrics]
    method, start = fold_words(folds, repeats), generator(random_state)
    results = [
        Comparison(list(data), list(models), named, METRICS.get(named, 1), method, control, level)
        for named in (metric if isinstance(metric, str) else "score" for metric in metrics)
    ]
    for number, (name, source) in enumerate(data.items()):
        with _recording_failure(results, [(name, model) for model in models]):
            material = Material(*((source.X, source.y) if isinstance(source, Dataset) else source))
            random = copy.deepcopy(start)
            splits = k_fold(material.truth, folds, repeats, random_state=random)
            notes: list[str] = []
            for step, (label, model) in enumerate(models.items(), number * len(models)):
                with _recording_failure(results, [(name, label)]):
                    with as_part(f"{label} on {name}", step, len(data) * len(models)):
                        seeds = copy.deepcopy(random)
                        answers = estimate(model, material, splits, repeats, method, seeds, n_jobs)
                    notes = answers.notes
                    for result, score in zip(results, measures, strict=True):
                        with _recording_failure([result], [(name, label)]):
                            result.scores[name, label] = as_scores(answers.scores(score))
            if len(splits) < folds * repeats:
                notes = [f"It has only enough rows for {len(splits) // repeats} folds.", *notes]
            for result in results:
                result.remarks += [f"{name}: {note}" for note in notes]
    return results


@contextmanager
def _recording_failure(results: Sequence[Comparison], cells: Sequence[Cell]) -> Iterator[None]:
    """Whatever a learner or a data set raises, the other results stand."""
    try:
        yield
    except Exception as error:
        kind = "" if isinstance(error, InputError) else f"{type(error).__name__}: "
        for result in results:
            result.failures |= dict.fromkeys(cells, kind + " ".join(str(error).split()))


def _check(
    models: Any,
    data: Mapping[str, Any],
    folds: int,
    repeats: int,
    control: str | None,
    level: float,
    n_jobs: int | None,
) -> None:
    """Find mistakes in the settings before any long work."""
    if not isinstance(models, Mapping) or not models:
        raise InputError('models must name each learner, as in {"c45": C45(), "cart": CART()}.')
    for model in models.values():
        check_model(model)
    is_data = [
        isinstance(d, Dataset) or (isinstance(d, tuple) and len(d) == 2) for d in data.values()
    ]
    if not is_data or not all(is_data):
        raise InputError("data must be a Dataset or an (X, y) pair, or a dict of them by name.")
    if control is not None and control not in models:
        raise no_such("learner", control, models)
    require("folds", folds, at_least=2, whole=True)
    check_repeats(repeats)
    check_level(level)
    check_jobs(n_jobs)
