"""The steps of `mlref fit` for a learner that reads a file in chunks, and never holds it."""

from collections.abc import Iterable
from pathlib import Path
from typing import Any

import numpy as np

from mlref import progress
from mlref.cli.run import Run
from mlref.cli.sources import Summary
from mlref.cli.terminal import progress_bar, wrapped
from mlref.cli.testing import confusion_measures, measures_text
from mlref.data import Dataset, read_chunks
from mlref.kernels.counting import count
from mlref.working import Working


class FileRun(Run):
    """A stream learner reads the file once, and is tested on each row before it learns from it.

    Any other learner with a `fit_file` is left to read it, and one more pass describes the file
    and tests the model on it, `chunk_rows` at a time, within the learner's own budget.
    """

    learner: Any

    def __init__(self, learner: Any, as_json: bool, wants_estimate: bool) -> None:
        super().__init__(learner, as_json)
        self.wants_estimate = wants_estimate
        self.training: dict[str, Any] | None = None
        self.tested: dict[str, Any] | None = None

    def learn(
        self, path: Path, source: str, depth: int | None, reading: dict[str, Any]
    ) -> Working | None:
        """Fit the model, and then say how the file was read."""
        summary = Summary()

        def chunks(rows: int | None = None) -> Iterable[Dataset]:
            return map(summary.add, read_chunks(path, rows=rows, **reading))

        with progress_bar():
            if hasattr(self.learner, "partial_fit"):
                steps = self._learn_in_one_pass(chunks(), depth)
            else:
                steps = self.learner.fit_file(path, depth=depth, **reading)
                rows = self.learner.chunk_rows(self.learner.n_features_in_)
                self.training = self._assess(chunks(rows))
        self.show_data(source, summary.values())
        return steps

    def _learn_in_one_pass(self, chunks: Iterable[Dataset], depth: int | None) -> Working | None:
        from mlref.data.batches import labelled
        from mlref.streams import prequential

        model = self.learner.restart(depth)
        if not self.wants_estimate:
            for chunk in labelled(chunks):
                model.partial_fit(chunk.X, chunk.y)
        elif len((result := prequential(model, labelled(chunks))).rows):
            self.tested = confusion_measures(result.confusion, result.classes)
        return model.working() if depth else None

    def _assess(self, chunks: Iterable[Dataset]) -> dict[str, Any]:
        header = self.learner.header_
        confusion = np.zeros([len(header.classes)] * 2)
        for chunk in chunks:
            progress.report(f"Testing: {confusion.sum():,.0f} rows")
            truth, guess = map(header.class_numbers, (chunk.y, self.learner.predict(chunk.X)))
            known = truth >= 0
            confusion += count([truth[known], guess[known]], confusion.shape, chunk.weights[known])
        return confusion_measures(confusion, header.classes)

    def on_training_rows(self) -> dict[str, Any] | None:
        """A stream's rows are gone."""
        return self.training

    def estimate(self, folds: int, seed: int, jobs: int) -> None:
        """Report the test-then-train accuracy, if there is one."""
        if self.tested:
            self.report["test_then_train"] = self.tested
            self.say(
                "",
                measures_text("Testing rows, a group at a time, before learning them", self.tested),
            )
        else:
            advice = f"To load the file and cross-validate, add --cv {folds}."
            self.say(
                "", wrapped(f"The file was read in chunks, and no rows were held out. {advice}")
            )
