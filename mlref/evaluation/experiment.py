"""A whole comparison: every learner on the same folds of every data set, and the right test.

|                | two learners        | more                                              |
|----------------|---------------------|---------------------------------------------------|
| one data set   | corrected t, Bayes  | corrected t of each pair, with Holm's adjustment  |
| many data sets | Wilcoxon            | Friedman, and then Nemenyi, or Holm for a control |

Our choice: a learner that fails on a data set has a missing score there, and the others go on.
"""

import copy
import csv
from collections.abc import Iterable, Iterator, Mapping, Sequence
from contextlib import contextmanager
from dataclasses import dataclass, field
from functools import cached_property
from pathlib import Path
from typing import Any

import numpy as np

from mlref import datasets
from mlref.backend import Array
from mlref.data import Dataset
from mlref.errors import InputError, listing, no_such, require
from mlref.evaluation import narration
from mlref.evaluation.cross_validation import METRICS, Metric, estimate, measure
from mlref.evaluation.fitting import FoldData, check_model
from mlref.evaluation.significance.post_hoc import holm, nemenyi, pairwise_t
from mlref.evaluation.significance.rank_tests import FEW, friedman, iman_davenport, wilcoxon
from mlref.evaluation.significance.t_tests import bayesian_t, paired_t
from mlref.evaluation.significance.verdict import Verdict, as_scores, check_level
from mlref.folds import check_repeats, k_fold
from mlref.progress import as_part
from mlref.settings import generator
from mlref.workers import check_jobs
from mlref.working import Working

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
        """The data sets and the learners that the tests use, since no score may be missing.

        What failed throughout is left out. Then so is either each learner or each data set that
        still has a failure, whichever keeps more scores.
        """
        data = [d for d in self.data if any((d, m) in self.scores for m in self.models)]
        models = [m for m in self.models if any((d, m) in self.scores for d in data)]
        choices = [
            (data, [m for m in models if all((d, m) in self.scores for d in data)]),
            ([d for d in data if all((d, m) in self.scores for m in models)], models),
        ]
        # A choice that leaves a single learner is worth nothing.
        return max(choices, key=lambda kept: len(kept[0]) * len(kept[1]) * (len(kept[1]) > 1))

    @cached_property
    def verdicts(self) -> list[Verdict]:
        """The tests that suit the experiment. There are none without two learners to compare."""
        data, models = self.tested
        control = self.control if self.control in models else None
        if len(models) < 2 or not data:
            return []
        options: dict[str, Any] = {"level": self.level, "names": models}

        if len(data) == 1:  # the scores are learners by repeats by folds
            scores = self.sign * np.array([self.scores[data[0], model] for model in models])
            if len(models) > 2:
                return [pairwise_t(scores, control, **options)]
            a, b = scores
            return [paired_t(a, b, **options), bayesian_t(a, b, **options)]

        means = self.sign * self.means(data, models)
        if len(models) == 2:
            return [wilcoxon(*means.T, **options)]
        omnibus = (friedman if len(data) < FEW else iman_davenport)(means, **options)
        if not omnibus.significant:
            return [omnibus]
        if control is None:
            return [omnibus, nemenyi(means, **options)]
        return [omnibus, holm(means, control, **options)]

    @property
    def notes(self) -> list[str]:
        """The remarks, the failures, and what the tests left out."""
        notes = list(self.remarks)
        notes += [f"{m} failed on {d}: {why}" for (d, m), why in self.failures.items()]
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
        return narration.comparison(self, explain)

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
    design = folds, repeats, control, level, random_state, n_jobs
    return compare_by_each([metric], models, data, *design)[0]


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
    _check_models_and_data(models, data, control)
    require("folds", folds, at_least=2, whole=True)
    check_repeats(repeats)
    check_level(level)
    check_jobs(n_jobs)
    measures = [measure(metric) for metric in metrics]
    method = narration.cross_validation(folds, repeats)
    start = generator(random_state)
    results = [
        Comparison(list(data), list(models), named, METRICS.get(named, 1), method, control, level)
        for named in (metric if isinstance(metric, str) else "score" for metric in metrics)
    ]

    # The random numbers are copied, so that no result depends on what was run before it.
    for number, (name, source) in enumerate(data.items()):
        splits = []
        with _recording_failure(results, name, models):
            rows = FoldData.of(*((source.X, source.y) if isinstance(source, Dataset) else source))
            random = copy.deepcopy(start)
            splits = k_fold(rows.truth, folds, repeats, random_state=random)
        if not splits:
            continue
        notes: list[str] = []
        for step, (label, model) in enumerate(models.items(), number * len(models)):
            part = as_part(f"{label} on {name}", step, len(data) * len(models))
            with _recording_failure(results, name, [label]), part:
                seeds = copy.deepcopy(random)
                answers = estimate(model, rows, splits, repeats, method, seeds, n_jobs)
                notes = answers.notes
                for result, score in zip(results, measures, strict=True):
                    with _recording_failure([result], name, [label]):
                        result.scores[name, label] = as_scores(answers.scores(score))
        if len(splits) < folds * repeats:
            notes = [f"It has only enough rows for {len(splits) // repeats} folds.", *notes]
        for result in results:
            result.remarks += [f"{name}: {note}" for note in notes]
    return results


@contextmanager
def _recording_failure(
    results: list[Comparison], data: str, models: Iterable[str]
) -> Iterator[None]:
    """Whatever a learner or a data set raises, the other results stand."""
    try:
        yield
    except Exception as error:
        kind = "" if isinstance(error, InputError) else f"{type(error).__name__}: "
        message = kind + " ".join(str(error).split())
        for result in results:
            result.failures |= {(data, model): message for model in models}


def _check_models_and_data(models: Any, data: Mapping[str, Any], control: str | None) -> None:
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


def published_scores(name: str) -> dict[str, Array]:
    """The scores of each learner in a published comparison, to try the tests on.

    Args:
        name: `"demsar-auc"`, four variants of C4.5 on 14 data sets (Demšar, 2006, Table 6); or
            `"moons-10x10cv-auc"`, two support vector machines on 10 × 10 folds (scikit-learn's
            example "Statistical comparison of models using grid search").

    Examples:
        >>> list(published_scores("demsar-auc"))
        ['C4.5', 'C4.5+m', 'C4.5+cf', 'C4.5+m+cf']
    """
    label_columns = {"demsar-auc": 1, "moons-10x10cv-auc": 2}
    if name not in label_columns:
        raise no_such("table of scores", name, label_columns)
    path = Path(datasets.__file__).with_name("files") / f"{name}.csv"
    lines = path.read_text(encoding="utf-8").splitlines()
    columns = list(zip(*csv.reader(line for line in lines if line[0] != "%"), strict=True))
    return {head: np.array(cells, dtype=float) for head, *cells in columns[label_columns[name] :]}
