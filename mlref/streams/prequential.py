"""Test, then train (Dawid, 1984, "Statistical theory: the prequential approach", JRSS A 147).

Each row is classified before the model learns from it. So every row is a fair test, none is kept
from training, and one pass does both.

Given a detector from `drift.py`, the model starts afresh whenever that finds drift. It then learns
again from the rows since the warning began, which are likely to belong to the new concept.

Our choice: rows are tested in groups, since one at a time would be slow. By default a group is a
twentieth of the rows so far, or since the last drift, so the model is never far behind.
"""

from collections.abc import Iterable
from dataclasses import dataclass
from typing import Any

import numpy as np

from mlref.backend import Array
from mlref.data import Dataset, Examples
from mlref.data.batches import next_batch
from mlref.errors import InputError, require
from mlref.kernels.counting import count
from mlref.streams.drift import DDM
from mlref.streams.learner import StreamLearner
from mlref.working import percent


@dataclass(frozen=True, eq=False, repr=False)
class Prequential:
    """How a model did on a stream as it learned.

    Attributes:
        classes: The classes, in the stream's order.
        confusion: The weight of the rows tested, by true class and predicted class.
        rows: How many rows had been tested at the end of each group.
        running_accuracy: The accuracy over all those rows.
        drifts: How many rows had been tested at each drift that was detected.
    """

    classes: Array
    confusion: Array
    rows: Array
    running_accuracy: Array
    drifts: tuple[int, ...] = ()

    @property
    def accuracy(self) -> float:
        """The share of all tested rows that were predicted rightly."""
        if not len(self.rows):
            raise InputError("No row was tested, since the first is needed to start learning.")
        return float(self.running_accuracy[-1])

    def __repr__(self) -> str:
        if not len(self.rows):
            return "<Test-then-train accuracy of no rows>"
        what = f"{percent(self.accuracy)} on {self.rows[-1]:,} rows"
        if len(self.rows) < self.rows[-1]:
            what += f", tested in {len(self.rows):,} groups"
        return f"<Test-then-train accuracy {what}>"


def prequential(
    model: StreamLearner,
    batches: Iterable[Dataset | tuple[Any, Any]],
    group: int | None = None,
    detector: DDM | None = None,
) -> Prequential:
    """Test a model on each row of a stream, and then teach it that row.

    The model goes on from what it knows. If that is nothing, the first group is not tested.

    Args:
        model: A stream learner. It ends as `partial_fit` would have left it.
        batches: Pairs `(X, y)`, or the chunks that `mlref.data.read_chunks` gives.
        group: How many rows to test at a time, at most. 1 is the strict method.
        detector: Is told of each test, whatever the row's weight. On drift, the model restarts.

    Examples:
        >>> from mlref.streams import VFDTc
        >>> prequential(VFDTc(), [mlref.datasets.load("vote")], group=1)
        <Test-then-train accuracy 91.7% on 434 rows>
    """
    if not isinstance(model, StreamLearner):
        raise InputError(f"prequential needs a stream learner, such as VFDT(), not {model!r}.")
    if group is not None:
        require("group", group, at_least=1, whole=True)
    if not isinstance(detector, DDM | None):
        raise InputError(f"detector must be DDM() or None, not {detector!r}.")
    confusion = np.zeros((0, 0))  # it grows as classes turn up
    tested = [0]  # how many rows had been tested by the end of each group
    drifts = [0]  # and at each drift
    accuracies = []
    warned: list[Examples] = []  # the rows since the warning began
    for given in batches:
        X, y = (given.X, given.y) if isinstance(given, Dataset) else given
        header = getattr(model, "header_", None)
        if (batch := next_batch(header, X, y, None, None, type(model).__name__)) is None:
            continue
        batch = batch.labelled()
        confusion = np.pad(confusion, (0, len(batch.header.classes) - len(confusion)))
        start = 0
        while start < len(batch.y):
            size = group or (tested[-1] - drifts[-1]) // 20 + 1
            part = batch.only(np.arange(start, min(start + size, len(batch.y))))

            # Test, unless the model has learned nothing yet.
            has_drifted = False
            if hasattr(model, "header_"):
                guesses = _guesses(model, part)
                if detector:
                    part = _watched(detector, part, guesses, warned)
                    has_drifted = detector.state == "drift"
                confusion += count([part.y, guesses[: len(part.y)]], confusion.shape, part.weights)
                tested.append(tested[-1] + len(part.y))
                accuracies.append(confusion.trace() / confusion.sum())

            # Then train.
            if has_drifted:
                drifts.append(tested[-1])
                model.forget()
                while warned:
                    model.partial_fit_examples(warned.pop(0))
            else:
                model.partial_fit_examples(part)
            start += len(part.y)
    classes = model.fitted_header().classes
    rows = np.array(tested[1:])
    return Prequential(classes, confusion, rows, np.array(accuracies), tuple(drifts[1:]))


def _guesses(model: StreamLearner, rows: Examples) -> Array:
    model.header_ = rows.header  # it may list labels and classes that are still to come
    return model._decide(model._probabilities(rows.X.cells))


def _watched(detector: DDM, rows: Examples, guesses: Array, warned: list[Examples]) -> Examples:
    """The rows up to the first drift, if any. Those since the warning are left in `warned`."""
    first = 0  # the row after the last stable one
    for end, is_wrong in enumerate((guesses != rows.y).tolist(), 1):
        if detector.update(is_wrong) == "stable":
            first = end
            warned.clear()
        elif detector.state == "drift":
            break
    if first < end:
        warned.append(rows.only(np.arange(first, end)))
    return rows.only(np.arange(end))
