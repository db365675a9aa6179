"""Classify a row by its nearest neighbour, and by the vote of the nearest three."""

from collections import Counter
from random import Random
from typing import Any

import numpy as np

from mlref.course.exams.problems import Choice, Number, Problem
from mlref.course.exams.problems.grow_tree import ATTRIBUTES, CLASSES, TARGET, TIE
from mlref.course.exams.tables import dataset, printed
from mlref.course.exams.ties import tie
from mlref.data import Dataset
from mlref.data.table import cell_text
from mlref.errors import InputError
from mlref.neighbors import KNearestNeighbors
from mlref.working import Figures, Working, decimal

ROWS, K = 7, 3
MARGIN = 0.03

_SQUARED = "That is the sum of the squares. Take its square root."
_MANHATTAN = "You added up the differences. Square them first, and take the root of the sum."
_UNSCALED = "You did not scale the numbers. Divide each difference by its column's range."


def make(rng: Random) -> Problem:
    """Draw tables, with ranges that are easy to divide by, until the vote is not unanimous."""

    def column(low: int, step: int) -> list[int]:
        steps = [0, 10, *rng.choices(range(1, 10), k=ROWS - 2)]
        return [low + step * n for n in rng.sample(steps, ROWS)]

    while True:
        columns: dict[str, list[Any]] = {
            "height": column(rng.randrange(10, 50, 10), 10),
            "weeks": column(rng.randint(1, 9), 1),
            "pot": rng.choices(ATTRIBUTES["pot"], k=ROWS),
        }
        classes = rng.choices(CLASSES, k=ROWS)
        if min(map(classes.count, CLASSES)) >= 3 and len(set(columns["pot"])) == 2:
            problem = on_table(dataset(columns, TARGET, classes), rng, MARGIN)
            if not problem.warnings and len(problem.solution.values["votes"]) == 2:
                return problem


def on_table(data: Dataset, rng: Random, margin: float = TIE) -> Problem:
    """The problem for a new row that is made of the table's values, with no tie if one turns up."""
    if len(data.y) <= K:
        raise InputError(f"It needs more than {K} rows.")
    for _ in range(20):
        problem = _problem(data, [rng.randrange(len(data.y)) for _ in data.X.names], margin)
        if not problem.warnings:
            break
    return problem


def _problem(data: Dataset, donors: list[int], margin: float) -> Problem:
    """The new row takes its value in column j from row `donors[j]`."""
    rows, classes = list(data.X), [str(label) for label in data.y]
    cells = data.X.cells[donors, range(len(donors))]
    model = KNearestNeighbors(k=K)
    scaling = model.fit_explained(data.X, data.y)
    metric = model.memory_.metric
    apart = metric.differences(metric.scale(cells[None])[0], metric.scale(data.X.cells))
    distances = np.linalg.norm(apart, axis=1)
    unscaled = np.linalg.norm(apart * np.where(metric.nominal, 1, metric.high - metric.low), axis=1)
    order = np.argsort(distances, kind="stable")
    votes = Counter(classes[i] for i in order[:K])

    def distance(label: str, i: int) -> Number:
        slips = {_SQUARED: distances[i] ** 2, _MANHATTAN: apart[i].sum(), _UNSCALED: unscaled[i]}
        return Number(label, distances[i], mistakes=slips)

    query = {name: rows[donors[j]][j] for j, name in enumerate(data.X.names)}
    options = sorted(set(classes))
    checkpoints = [
        distance("distance to row 1", 0),
        Number(
            "nearest row", order[0] + 1, decimals=0, mistakes={_UNSCALED: unscaled.argmin() + 1}
        ),
        Choice("prediction, k = 1", classes[order[0]], options),
        distance("distance to the third nearest", order[K - 1]),
        Choice(f"prediction, k = {K}", str(model.predict([query])[0]), options, marks=2),
    ]
    task = (
        f"Predict the column “{data.target}” in the last row from its k nearest neighbours, with "
        f"k = 1 and with k = {K}. Scale each numeric column so that it runs from 0 to 1. Labels "
        "differ by 0 if they are the same, and otherwise by 1. Use the Euclidean distance."
    )
    if np.isnan(data.X.cells).any():
        task += (
            " A question mark is a missing value. It differs from a scaled number x by the larger "
            "of x and 1 − x, and from anything else by 1."
        )
    table, new = printed(data), [str(len(rows) + 1), *map(cell_text, data.X.attributes, cells), ""]
    question = Working("Ask the neighbours", [task, Figures(table.head, [*table.rows, new])])

    lines = [[str(i + 1), *map(decimal, [*apart[i], distances[i]])] for i in range(len(rows))]
    every = Working("Every row's differences", [Figures(["row", *data.X.names, "distance"], lines)])
    nearest = f"Row {order[0] + 1} is nearest, so with k = 1 the prediction is {classes[order[0]]}."
    every.steps.append(nearest)
    steps = [*scaling.steps, every, model.explain(query)]

    warnings = tie("The nearest two rows", -distances, margin)
    warnings += tie("The third and fourth nearest rows", -distances[order[K - 1 :]], margin)
    warnings += tie("The votes", list(votes.values()), 1)
    warnings += ["The new row is already in the table."] * bool(distances.min() == 0)
    return Problem(
        question, Working("The neighbours", steps, {"votes": votes}), checkpoints, warnings
    )
