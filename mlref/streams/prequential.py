"""Test, then train (Dawid, 1984, "Statistical theory: the prequential approach", JRSS A 147).

Each row is classified before the model learns from it. So every row is a fair test, none is kept
from training, and one pass does both.

Our choice: rows are tested in groups, since one at a time would be slow. By default a group is a
twentieth of the rows so far, so the model being tested is never far behind.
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
    """

    classes: Array
    confusion: Array
    rows: Array
    running_accuracy: Array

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
    model: StreamLearner, batches: Iterable[Dataset | tuple[Any, Any]], group: int | None = None
) -> Prequential:
    """Test a model on each row of a stream, and then teach it that row.

    The model goes on from what it knows. If that is nothing, the first group is not tested.

    Args:
        model: A stream learner. It ends as `partial_fit` would have left it.
        batches: Pairs `(X, y)`, or the chunks that `mlref.data.read_chunks` gives.
        group: How many rows to test at a time, at most. 1 is the strict method.

    Examples:
        >>> from mlref.streams import VFDTc
        >>> prequential(VFDTc(), [mlref.datasets.load("vote")], group=1)
        <Test-then-train accuracy 91.7% on 434 rows>
    """
    if not isinstance(model, StreamLearner):
        raise InputError(f"prequential needs a stream learner, such as VFDT(), not {model!r}.")
    if group is not None:
        require("group", group, at_least=1, whole=True)
    confusion, rows, accuracies = np.zeros((0, 0)), [0], []
    for given in batches:
        X, y = (given.X, given.y) if isinstance(given, Dataset) else given
        header = getattr(model, "header_", None)
        if (batch := next_batch(header, X, y, None, None, type(model).__name__)) is None:
            continue
        batch, start = batch.labelled(), 0
        confusion = np.pad(confusion, (0, len(batch.header.classes) - len(confusion)))
        while start < len(batch.y):
            end = min(start + (group or rows[-1] // 20 + 1), len(batch.y))
            part = batch.only(np.arange(start, end))
            if hasattr(model, "header_"):
                confusion += _tested(model, part)
                rows.append(rows[-1] + len(part.y))
                accuracies.append(confusion.trace() / confusion.sum())
            model.partial_fit_examples(part)
            start = end
    classes = model.fitted_header().classes
    return Prequential(classes, confusion, np.array(rows[1:]), np.array(accuracies))


def _tested(model: StreamLearner, rows: Examples) -> Array:
    model.header_ = rows.header  # it may list labels and classes that are still to come
    guesses = model._decide(model._probabilities(rows.X.cells))
    return count([rows.y, guesses], [len(rows.header.classes)] * 2, rows.weights)
