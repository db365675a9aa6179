"""The steps of `mlref fit`: learning, and reporting how the model did."""

from collections.abc import Iterable, Sequence
from dataclasses import replace
from pathlib import Path
from typing import Any

import numpy as np

from mlref import progress
from mlref.backend import Array
from mlref.cli.predict import Predictions
from mlref.cli.sources import Summary, summarise, summary_text
from mlref.cli.terminal import progress_bar, width, wrapped
from mlref.data import Dataset, Header, read, read_chunks
from mlref.data.header import NO_CLASS
from mlref.display.lecture import MOST_ROWS, completed, unwrapped
from mlref.errors import InputError
from mlref.estimator import Classifier
from mlref.evaluation import Answers, assess, cross_validate, mark, metrics
from mlref.files import write_whole
from mlref.kernels.counting import count
from mlref.working import Figures, Working, abridged, decimal, percent

_MOST_CLASSES = 40


def answers_of(predictions: Predictions, source: str) -> Answers:
    """A file's predictions, marked against its class column."""
    model, y = predictions.model, predictions.rows.y
    if (model.header_.class_numbers(y) == NO_CLASS).all():
        raise InputError(
            f"{source} has no classes in a column {model.header_.target!r} to test against. "
            "To classify its rows, use --predict."
        )
    proba, weights = predictions.probabilities, predictions.rows.X.weights
    return mark(y, predictions.predicted, proba, model.classes_, weights)


def measures(answers: Answers, header: Header, notes: Sequence[str] = ()) -> dict[str, Any]:
    """Plain values, with the classes as declared. Those new to the model come last, as rows."""
    answers = answers.in_order(header.classes.tolist())
    matrix = answers.confusion
    return confusion_measures(matrix, answers.classes) | {
        "interval": answers.interval(),
        "auc": _auc(answers),
        "log_loss": answers.log_loss,
        "confusion": matrix[:, : len(header.classes)].tolist(),
        "notes": list(notes),
    }


def _auc(answers: Answers) -> float | None:
    try:
        return answers.auc
    except InputError:  # no model was tested on rows of two classes
        return None


def confusion_measures(matrix: Array, classes: Array) -> dict[str, Any]:
    """Those of the `measures` that follow from a confusion matrix alone."""
    return {
        "rows": matrix.sum(),
        "correct": matrix.trace(),
        "accuracy": min(metrics.accuracy(matrix), 1.0),
        "interval": None,
        "kappa": metrics.kappa(matrix),
        "auc": None,
        "log_loss": None,
        "classes": classes.tolist(),
        "confusion": matrix.tolist(),
        "precision": metrics.precision(matrix).tolist(),
        "recall": metrics.recall(matrix).tolist(),
        "f_measure": metrics.f_measure(matrix).tolist(),
        "notes": [],
    }


def accuracy_text(where: str, result: dict[str, Any]) -> str:
    """One sentence."""
    share = (
        f"{result['correct']:,.10g} of {result['rows']:,.10g} right ({percent(result['accuracy'])})"
    )
    return wrapped(f"{where}: {share}.")


def measures_text(where: str, result: dict[str, Any]) -> str:
    """The accuracy and its interval, the notes, and the confusion matrix."""
    facts = (
        "95% interval: {} to {}. ".format(*map(percent, result["interval"]))
        if result["interval"]
        else ""
    )
    facts += f"Kappa: {decimal(result['kappa'])}."
    facts += "" if result["auc"] is None else f" AUC: {decimal(result['auc'])}."
    lines = [accuracy_text(where, result), *map(wrapped, [facts, *result["notes"]]), ""]
    return "\n".join([*lines, _confusion_text(result)])


def _confusion_text(result: dict[str, Any]) -> str:
    """True classes down the side, numbered predictions along the top, and each class's measures."""
    if len(result["classes"]) > _MOST_CLASSES:
        return wrapped("The confusion matrix is too large to print: --json has it.")
    columns = range(1, len(result["confusion"][0]) + 1)
    rows = [["true \\ predicted", *map(str, columns), "precision", "recall", "F"]]
    for c, (label, counts) in enumerate(zip(result["classes"], result["confusion"], strict=True)):
        scores = (decimal(result[name][c]) for name in ("precision", "recall", "f_measure"))
        rows.append([f"{c + 1} {label}", *(f"{count:.10g}" for count in counts), *scores])
    return Working("", [Figures(rows[0], rows[1:])]).to_text(width())  # in panels, if it is wide


_SIZES = {"leaves": "n_leaves_", "size": "n_nodes_", "depth": "depth_"}


class Run:
    """The steps of one fit. Each prints its part at once, and adds it to the report for --json."""

    def __init__(self, learner: Classifier, as_json: bool) -> None:
        self.learner, self.as_json = learner, as_json
        self.report: dict[str, Any] = {}
        self.data: Dataset
        self.held_out: dict[str, Answers] = {}  # the answers about rows that were not learned from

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

    def lecture(self, steps: Working, new_rows: Path | None) -> Working:
        """The working, with the table, the picture and the working of a file's rows."""
        new = read(new_rows, like=self.learner).X if new_rows else None
        X, y, length = self.data.X, self.data.y, self.report["data"]["rows"]
        return completed(steps, self.learner, X, y, length, new)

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
        self.held_out[source] = answers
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
        self.held_out["cross-validation"] = result
        figures = measures(result, self.learner.header_, result.notes)
        self.report["cross_validation"] = {"folds": len(result.splits), "seed": seed, **figures}
        self.say("", measures_text(f"By {result.method}", figures))

    def draw_reliability(self, path: Path) -> None:
        """Draw how far the probabilities of the test and the cross-validation can be trusted."""
        from mlref.display.reliability_chart import reliability_chart

        if not self.held_out:
            raise InputError(
                f"No rows were held out to draw {path} from. Add --test FILE or --cv K."
            )
        reliability_chart(self.held_out).save(path)
        self.say("", wrapped(f"Saved the reliability diagram in {path}."))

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


class FileRun(Run):
    """A stream learner reads the file once, and is tested on each row before it learns from it.

    Any other learner with a `fit_file` is left to read it, and one more pass describes the file
    and tests the model on it, `chunk_rows` at a time, within the learner's own budget.
    """

    learner: Any

    def __init__(self, learner: Any, as_json: bool, wants_estimate: bool, drift: bool) -> None:
        super().__init__(learner, as_json)
        self.wants_estimate, self.drift = wants_estimate, drift
        self.training: dict[str, Any] | None = None
        self.tested: dict[str, Any] | None = None

    def learn(
        self, path: Path, source: str, depth: int | None, reading: dict[str, Any]
    ) -> Working | None:
        """Fit the model, and then say how the file was read."""
        summary = Summary()

        def chunks(rows: int | None = None) -> Iterable[Dataset]:
            for n, chunk in enumerate(read_chunks(path, rows=rows, **reading)):
                if n == 0:
                    self.data = replace(chunk, X=chunk.X[:MOST_ROWS], y=chunk.y[:MOST_ROWS].copy())
                yield summary.add(chunk)

        with progress_bar():
            if hasattr(self.learner, "partial_fit"):
                steps = self._learn_in_one_pass(chunks(), depth)
            else:
                steps = self.learner.fit_file(path, depth=depth, **reading)
                rows = self.learner.chunk_rows(self.learner.n_features_in_)
                self.training = self._assess(chunks(rows))
        self.show_data(source, summary.values())
        if drifts := self.report.get("drifts"):
            places = abridged([f"{n:,}" for n in drifts], "; ")
            self.say("", wrapped(f"Drift restarted the model after so many tests: {places}."))
        elif self.drift:
            self.say("", "No drift was found.")
        return steps

    def _learn_in_one_pass(self, chunks: Iterable[Dataset], depth: int | None) -> Working | None:
        from mlref.data.batches import labelled
        from mlref.streams import DDM, prequential

        model = self.learner.restart(depth)
        if not (self.wants_estimate or self.drift):
            for chunk in labelled(chunks):
                model.partial_fit(chunk.X, chunk.y)
        else:
            result = prequential(model, labelled(chunks), detector=DDM() if self.drift else None)
            if len(result.rows):
                self.tested = confusion_measures(result.confusion, result.classes)
            if self.drift:
                self.report["drifts"] = list(result.drifts)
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
