"""Reporting how a model did on rows whose classes are known."""

from collections.abc import Sequence
from typing import Any

from mlref.backend import Array
from mlref.cli.predict import Predictions
from mlref.cli.terminal import width, wrapped
from mlref.data import Header
from mlref.data.header import NO_CLASS
from mlref.errors import InputError
from mlref.evaluation import Answers, mark, metrics
from mlref.working import Figures, Working, decimal, percent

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
