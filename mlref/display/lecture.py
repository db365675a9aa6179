"""The whole story of a fit, to teach from: the table, the working, the picture and predictions."""

import inspect
from dataclasses import replace
from importlib.util import find_spec
from typing import Any

import numpy as np

from mlref.data import Header, Table
from mlref.data.table import cell_text
from mlref.display.picture import GraphPicture
from mlref.estimator import DEPTH, Classifier
from mlref.evaluation import Tuned
from mlref.evaluation.fitting import rows_of
from mlref.pipeline import Pipeline
from mlref.working import Figures, Illustration, Step, Working, amount

MOST_ROWS, MOST_COLUMNS, MOST_PREDICTIONS = 60, 30, 20
MOST_NODES, MOST_LINKS = 25, 100
"""A larger picture could not be read on paper."""


def lecture(model: Classifier, X: Any, y: Any, new: Any = None, depth: int = DEPTH) -> Working:
    """Fit a model, and give its working with the table, the picture and some predictions.

    Args:
        model: Any mlref learner.
        X: The attributes, as for `fit`.
        y: The classes.
        new: Rows to classify, as for `predict`.
        depth: How many levels of a tree to tell.
    """
    working = model.fit_explained(X, y, depth=depth)
    return completed(working, model, X, y, len(y), new)


def completed(
    working: Working, model: Classifier, X: Any, y: Any, length: int, new: Any
) -> Working:
    """The lecture on a model that is fitted already. `X` and `y` begin a table of this `length`."""
    header = model.fitted_header()
    table = Working("The table", _table(header, X, list(y[:MOST_ROWS]), length))
    return replace(
        working, steps=[table, *_titled(working), *_picture(model), *_answers(model, new)]
    )


def unwrapped(model: Any) -> Any:
    """The learner inside a pipeline or a search, fitted if that is; or the model itself."""
    is_wrapper = isinstance(model, Pipeline | Tuned)
    return unwrapped(getattr(model, "model_", model.model)) if is_wrapper else model


def drawn(model: Any, nodes: int) -> GraphPicture:
    """The picture of a tree, with at most so many nodes, or of a network."""
    takes_limit = "max_nodes" in inspect.signature(model.plot).parameters
    return model.plot(**({"max_nodes": nodes} if takes_limit else {}))


def _titled(working: Working) -> list[Step]:
    """What a working says before its first section needs a title, now that it follows the table."""
    start = [*(isinstance(step, Working) for step in working.steps), True].index(True)
    return [Working("Learning", working.steps[:start])] * (start > 0) + working.steps[start:]


def _table(header: Header, X: Any, classes: list[Any], length: int) -> list[Step]:
    head = ["row", *header.names[:MOST_COLUMNS], header.target]
    cells = header.encode(rows_of(X, np.arange(len(classes))))
    body = [
        [str(n), *_texts(header, row), "?" if label is None else str(label)]
        for n, (row, label) in enumerate(zip(cells, classes, strict=True), start=1)
    ]
    if isinstance(X, Table) and X.weights is not None:
        head.append("weight")
        body = [[*row, amount(weight)] for row, weight in zip(body, X.weights, strict=False)]
    return [
        Figures(head, body, given=True),
        *_left_out(length - len(body), "rows"),
        *_left_out(len(header.names) - MOST_COLUMNS, "attributes"),
    ]


def _texts(header: Header, row: Any) -> list[str]:
    return list(map(cell_text, header.attributes[:MOST_COLUMNS], row.tolist()))


def _left_out(count: int, what: str) -> list[str]:
    return [f"{count:,} more {what} are not shown."] * (count > 0)


def _picture(model: Classifier) -> list[Step]:
    if not hasattr(learner := unwrapped(model), "plot"):
        return []
    step: Step = Illustration(picture := drawn(learner, MOST_NODES), "The fitted model")
    if find_spec("pygraphviz") is None:
        step = "Pictures need pygraphviz. Install it with: pip install pygraphviz"
    elif picture.dot.count(" -> ") > MOST_LINKS:
        step = f"It has over {MOST_LINKS} links, which is too many for a page. --plot draws it."
    return [Working("The picture", [step])]


def _answers(model: Classifier, new: Any) -> list[Step]:
    if new is None:
        return []
    header = model.fitted_header()
    rows = Table(header.attributes, header.encode(new), named=header.named)
    sections: list[Step] = []
    for n in range(min(len(rows), MOST_PREDICTIONS)):
        cells = _texts(header, rows.cells[n])
        row = Figures(["row", *header.names[:MOST_COLUMNS]], [[str(n + 1), *cells]], given=True)
        working = model.explain(rows[n])
        title = f"Classifying new row {n + 1}"
        sections.append(replace(working, title=title, steps=[row, *working.steps]))
    return [Working("Predictions", [*_left_out(len(rows) - len(sections), "new rows"), *sections])]
