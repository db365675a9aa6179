"""Classify a row of numbers by naive Bayes, with a normal density for each class."""

import math
from dataclasses import replace
from random import Random

import numpy as np

from mlref.bayes import NaiveBayes, log_density
from mlref.course.exams.problems import Choice, Number, Problem
from mlref.course.exams.problems.grow_tree import CLASSES, TARGET
from mlref.course.exams.tables import dataset, only, printed
from mlref.course.exams.ties import tie
from mlref.data import Dataset
from mlref.data.table import cell_text
from mlref.errors import InputError
from mlref.estimates import shares
from mlref.working import Figures, Working

MARGIN, TIE = 0.2, 0.03

_BY_N = "You divided the variance by n. Divide it by n − 1."
_VARIANCE = "That is the variance. The deviation is its square root."
_UNSCALED = "You left out the division by σ √(2π)."
_NO_PRIOR = "You left out the prior. It is the first factor of each product."


def make(rng: Random) -> Problem:
    """Draw seven rows with whole means, until one class leads clearly but not by everything."""

    def around(mean: int, n: int) -> list[int]:
        while sum(offsets := rng.sample(range(-5, 6), n)):
            pass
        return [mean + offset for offset in offsets]

    while True:
        sizes = rng.sample([3, 4], 2)
        classes = [label for label, n in zip(CLASSES, sizes, strict=True) for _ in range(n)]
        columns = {
            name: [x for n in sizes for x in around(least + rng.randint(0, 6), n)]
            for name, least in (("height", 20), ("leaves", 8))
        }
        problem = on_table(dataset(columns, TARGET, classes), rng, MARGIN)
        p = problem.solution.sections[-1].values["probabilities"]
        # The new row is like the first class, which would win too often to be worth asking.
        if not problem.warnings and p.min() > 0.1 and (p.argmax() or rng.random() < 0.15):
            return problem


def on_table(data: Dataset, rng: Random, margin: float = TIE) -> Problem:
    """The problem on the table's first two numeric attributes."""
    data = only("numeric", data)
    data = replace(data, X=data.X.select(data.X.names[:2]))
    names, cells = data.X.names, data.X.cells
    model = NaiveBayes(estimate="frequency")
    fitting = model.fit_explained(data.X, data.y)
    mean, deviation = model.normals_.mean, model.normals_.deviation
    if (deviation != model.moments_.deviation(unbiased=True)).any() or not deviation.all():
        raise InputError(f"In every class, the values of {' and of '.join(names)} must vary.")

    # The new row's numbers are among those of one class, whose densities are asked for.
    classes = [str(label) for label in model.header_.classes]
    own = cells[data.y == model.header_.classes[0]]
    new = [float(rng.choice(column.tolist())) for column in own.T]
    working = model.explain(new)
    p = shares(np.exp(working.values["log_products"]))
    by_n = deviation[0] * math.sqrt(1 - 1 / len(own))
    densities = np.exp(log_density(np.array(new), mean[0], np.array([deviation[0], by_n])))

    def density(j: int) -> Number:
        right, wrong = densities[:, j]
        slips = {_BY_N: wrong, _UNSCALED: right * deviation[0, j] * math.sqrt(2 * math.pi)}
        return _to_three_digits(f"density of {names[j]} in {classes[0]}", right, slips)

    slips = {_BY_N: by_n[0], _VARIANCE: deviation[0, 0] ** 2}
    checkpoints = [
        _to_three_digits(f"deviation of {names[0]} in {classes[0]}", deviation[0, 0], slips),
        *map(density, range(len(names))),
        Number(
            f"P({classes[0]} | row)",
            p[0],
            tolerance=0.01,
            marks=3,
            mistakes={_NO_PRIOR: shares(p / model.prior_)[0]},
        ),
        Choice("prediction", classes[p.argmax()], classes),
    ]
    task = (
        f"Use naive Bayes to predict the column “{data.target}” in the last row. The priors are "
        "plain frequencies. The factor of a number x is its normal density in the class, "
        "exp(−(x − μ)² / (2σ²)) / (σ √(2π)), where the variance σ² divides by n − 1."
    )
    table, last = printed(data), [str(len(cells) + 1), *map(cell_text, data.X.attributes, new), ""]
    question = Working("Classify these numbers", [task, Figures(table.head, [*table.rows, last])])
    solution = Working("Naive Bayes with normal densities", [*fitting.sections, working])
    return Problem(question, solution, checkpoints, tie("The likeliest classes", p, margin))


def _to_three_digits(label: str, value: float, mistakes: dict[str, float]) -> Number:
    decimals = max(2 - math.floor(math.log10(value)), 0)
    return Number(label, value, tolerance=0.01 * float(value), decimals=decimals, mistakes=mistakes)
