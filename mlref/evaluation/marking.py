"""From labels as a model gives them to `Answers`, in which every class is a number."""

from typing import Any

import numpy as np

from mlref.backend import Array
from mlref.data import Header, Table
from mlref.data.frames import in_order, is_missing, raw_column
from mlref.data.header import NO_CLASS, UNSEEN_CLASS, distinct_classes
from mlref.data.validation import checked_weights, class_array
from mlref.errors import InputError, listing
from mlref.evaluation.answers import Answers


def assess(model: Any, X: Any, y: Any, sample_weight: Any = None) -> Answers:
    """Test a fitted model on some rows. Those with no class are left out.

    Examples:
        >>> from mlref.trees import C45
        >>> iris = mlref.datasets.load("iris")
        >>> assess(C45().fit(iris.X, iris.y), iris.X, iris.y)  # Weka: 147 of 150
        <Accuracy 98.0%, 95% interval 94.3% to 99.3%>
    """
    if sample_weight is None and isinstance(X, Table):
        sample_weight = X.weights
    predicted, proba = ask(model, X)
    return mark(y, predicted, proba, getattr(model, "classes_", None), sample_weight)


def ask(model: Any, X: Any) -> tuple[Array, Array | None]:
    """A fitted model's predictions, and its probabilities if it has any."""
    if hasattr(model, "predict_with_proba"):
        return model.predict_with_proba(X)
    has_proba = hasattr(model, "predict_proba") and hasattr(model, "classes_")
    return model.predict(X), model.predict_proba(X) if has_proba else None


def mark(
    y: Any, predicted: Any, proba: Any = None, classes: Any = None, sample_weight: Any = None
) -> Answers:
    """Set predictions beside the true classes, as a teacher marks a test.

    Args:
        y: The true classes. Rows whose class is missing are left out.
        predicted: The class predicted for each row.
        proba: The probabilities, if there are any, with a column for each of `classes`.
        classes: The model's `classes_`. Other classes that turn up get probability 0.
        sample_weight: What each row counts for.

    Examples:
        >>> mark(["a", "a", "b", None], ["a", "b", "b", "a"]).confusion
        array([[1., 1.],
               [0., 1.]])
    """
    y, predicted = (raw_column(column, "y").values.ravel() for column in (y, predicted))
    if len(y) != len(predicted):
        raise InputError(f"There are {len(y):,} true classes but {len(predicted):,} predictions.")
    known = [] if classes is None else np.asarray(classes).tolist()
    if proba is not None and np.shape(proba) != (len(y), len(known)):
        raise InputError("proba needs a row for each prediction and a column for each of classes=.")
    others = [c[numbered(c, known) == UNSEEN_CLASS] if known else c for c in (y, predicted)]
    new = distinct_classes([label for column in others for label in column.tolist()])[0]
    found = in_order(known + [label for label in new if not is_missing(label)])
    truth, weights = numbered(y, found), checked_weights(sample_weight, len(y))
    weights = np.ones(len(y)) if weights is None else weights
    if not (kept := (truth != NO_CLASS) & (weights > 0)).any():
        raise InputError("No row has a class to test against.")
    guess, proba = placed(predicted[kept], proba, known, found)
    proba = None if proba is None else proba[kept]
    return Answers(class_array(found), truth[kept], guess, proba, weights[kept])


def numbered(labels: Any, classes: Any) -> Array:
    """Each label's place among the classes, or a negative number."""
    return Header((), np.asarray(classes, dtype=object)).class_numbers(labels)


def placed(predicted: Any, proba: Any, known: Any, classes: Any) -> tuple[Array, Array | None]:
    """The answers of a model that knew only some classes, in terms of all the classes."""
    guess = numbered(predicted, classes)
    if (guess < 0).any():
        odd = np.ravel(predicted)[guess.argmin()]
        raise InputError(f"The model predicted {odd}, which is not among {listing(classes)}.")
    if proba is None:
        return guess, None
    columns = np.zeros((len(proba), len(classes)))
    columns[:, numbered(known, classes)] = proba
    return guess, columns
