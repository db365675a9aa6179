"""The steps of `mlref fit`, on a file that is read whole."""

from pathlib import Path
from typing import Any

from mlref.cli.predict import Predictions
from mlref.cli.sources import summarise, summary_text
from mlref.cli.terminal import progress_bar, width, wrapped
from mlref.cli.testing import accuracy_text, answers_of, measures, measures_text
from mlref.data import read
from mlref.errors import InputError
from mlref.estimator import Classifier
from mlref.evaluation import assess, cross_validate
from mlref.files import write_whole
from mlref.working import Working

_SIZES = {"leaves": "n_leaves_", "size": "n_nodes_", "depth": "depth_"}


def unwrapped(model: Any) -> Any:
    """The learner at the end of a pipeline, fitted if the pipeline is; or the model itself."""
    return getattr(model, "model_", model.model) if hasattr(model, "prepare") else model


class Run:
    """The steps of one fit. Each prints its part at once, and adds it to the report for --json."""

    def __init__(self, learner: Classifier, as_json: bool) -> None:
        self.learner, self.as_json = learner, as_json
        self.report: dict[str, Any] = {}

    def say(self, *lines: str) -> None:
        """Print now, even into a pipe: the next step may take long."""
        if not self.as_json:
            print("\n".join(lines), flush=True)

    def learn(
        self, path: Path, source: str, depth: int | None, reading: dict[str, Any]
    ) -> Working | None:
        """Read the file and fit the model. Given a depth, record the working to that depth."""
        with progress_bar():
            self.data = read(path, **reading)
        self.show_data(source, summarise(self.data))
        with progress_bar():
            if depth:
                return self.learner.fit_explained(self.data.X, self.data.y, depth=depth)
            self.learner.fit(self.data.X, self.data.y)
        return None

    def show_data(self, source: str, summary: dict[str, Any]) -> None:
        """Say how the file was read."""
        self.report["data"] = summary
        self.say(summary_text(source, summary))

    def on_training_rows(self) -> dict[str, Any] | None:
        """How the model does on the rows that it learned from, if they can be had."""
        return measures(assess(self.learner, self.data.X, self.data.y), self.learner.header_)

    def show_model(self, steps: Working | None, **saved: Path | None) -> None:
        """Print the model or its working, its accuracy on its own rows, and what was saved."""
        model, report = self.learner, self.report
        report["model"] = {"text": model.to_text(), "approximations": model.approximations()}
        if steps:
            report["working"] = steps.to_text(width())
        self.say("", report.get("working", report["model"]["text"]), "")
        for sentence in model.approximations():
            self.say(wrapped(sentence))
        tree = unwrapped(model)
        if sizes := {
            name: getattr(tree, key) for name, key in _SIZES.items() if hasattr(tree, key)
        }:
            report["model"] |= sizes
            self.say(" ".join(f"{name.title()}: {size:,}." for name, size in sizes.items()))
        if training := self.on_training_rows():
            report["training"] = training
            self.say(accuracy_text("On the training rows", training))
        for what, file in saved.items():
            if file:
                self.say(wrapped(f"Saved the {what} in {file}."))

    def test(self, path: Path, source: str) -> None:
        """Report on a file of rows whose classes are known."""
        with progress_bar():
            predictions = Predictions.of(self.learner, path)
        answers = answers_of(predictions, source)
        self.report["test"] = measures(answers, self.learner.header_, predictions.rows.notes)
        self.say("", measures_text(f"On {source}", self.report["test"]))

    def estimate(self, folds: int, seed: int, jobs: int) -> None:
        """Report on rows that each fold's model has not seen, or say why that cannot be done."""
        X, y = self.data.X, self.data.y
        try:
            with progress_bar():
                result = cross_validate(self.learner, X, y, folds, random_state=seed, n_jobs=jobs)
        except InputError as error:  # the model itself is sound
            self.report["cross_validation"] = {"error": str(error)}
            self.say("", wrapped(f"There is no cross-validation. {error}"))
            return
        figures = measures(result, self.learner.header_, result.notes)
        self.report["cross_validation"] = {"folds": len(result.splits), "seed": seed, **figures}
        self.say("", measures_text(f"By {result.method}", figures))

    def predict(self, path: Path, output: Path | None) -> Predictions:
        """Classify a file's rows, and write the answers if a file is named for them."""
        with progress_bar():
            predictions = Predictions.of(self.learner, path)
        if output:
            write_whole(output, predictions.as_csv())
        return predictions

    def show_predictions(self, predictions: Predictions, output: Path | None) -> None:
        """Print the answers, or where they went."""
        self.say("", *map(wrapped, predictions.rows.notes))
        if self.as_json:
            self.report["predictions"] = predictions.as_json()
        elif output:
            self.say(wrapped(f"Wrote {len(predictions.predicted):,} predictions to {output}."))
        else:
            self.say(predictions.as_csv().rstrip("\n"))
