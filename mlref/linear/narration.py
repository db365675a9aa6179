"""The workings of the linear classifiers. The networks use the general parts too."""

from collections.abc import Callable, Iterable, Sequence
from typing import Any

import numpy as np

from mlref.backend import Array
from mlref.linear.encoding import Encoding
from mlref.working import Figures, Formula, Step, Working, abridged, amount, decimal

MOST_ROWS, MOST_COLUMNS = 40, 6
SOFTMAX = "A class's probability is exp(score), divided by the sum of that over all classes."


def grid(
    corner: str,
    rows: Any,
    columns: Iterable[Any],
    values: Array,
    show: Callable[[float], str] = decimal,
) -> Figures:
    """A table of numbers. A large one is cut short, and says how much is left out."""
    head = [str(name) for name in columns]
    more = [f"{len(head) - MOST_COLUMNS:,} more"] * (len(head) > MOST_COLUMNS)
    lines = [
        [str(name), *map(show, line[:MOST_COLUMNS]), *["…"] * len(more)]
        for name, line in zip(rows[:MOST_ROWS], values, strict=False)
    ]
    head = [corner, *head[:MOST_COLUMNS], *more]
    if len(rows) > MOST_ROWS:
        lines.append([f"{len(rows) - MOST_ROWS:,} more", *["…"] * (len(head) - 1)])
    return Figures(head, lines)


def factor(value: float) -> str:
    """A number as it is written inside a formula."""
    text = decimal(value)
    return f"({text})" if text.startswith("−") else text


def encoding(learned: Encoding) -> Working:
    """How the columns became inputs."""
    steps: list[Step] = []
    if learned.numeric:
        names = learned.names[: len(learned.numeric)]
        moments = np.c_[learned.means, learned.deviations]
        steps += [
            "A number x becomes (x − mean) / deviation. A gap becomes 0.",
            grid("", names, ["mean", "deviation"], moments),
        ]
    if learned.nominal:
        steps.append(
            "Each nominal value becomes an input that is 1 or 0. "
            "A gap becomes the value's share of the rows."
        )
    return Working("The inputs", steps)


def layer(names: Sequence[str], units: Iterable[Any], weights: Array, biases: Array) -> Figures:
    """The weights from some inputs to some units, under the units' biases."""
    return grid("", ["bias", *names], units, np.vstack([biases, weights.T]))


def weighted_sums(
    quantity: str,
    inputs: Array,
    sums: Array,
    names: Sequence[str],
    units: Any,
    weights: Array,
    biases: Array,
) -> list[Step]:
    """How one row's inputs add up to each unit's sum."""
    used = np.flatnonzero(inputs).tolist()
    values = np.c_[np.r_[1, inputs[used]], np.vstack([biases, weights.T[used]])]
    steps: list[Step] = [
        "Multiply each input by its weight, and add. Inputs that are 0 are left out.",
        grid("", ["bias", *(names[j] for j in used)], ["input", *units], values),
    ]
    for unit in np.sort(np.argsort(-sums, kind="stable")[:MOST_COLUMNS]):
        terms = [f"{factor(weights[unit, j])} × {factor(inputs[j])}" for j in used]
        expression = abridged([decimal(biases[unit]), *terms], " + ")
        steps.append(Formula(f"{quantity} {units[unit]}", [expression], sums[unit]))
    return steps


def verdict(labels: Array, scores: Array, probabilities: Array, answer: Any) -> list[Step]:
    """From the scores to the class."""
    order = np.argsort(-scores, kind="stable")
    return [
        SOFTMAX,
        grid("", labels[order], ["score", "probability"], np.c_[scores, probabilities][order]),
        f"The prediction is {answer}.",
    ]


def clouds(
    names: list[str], labels: Array, priors: Array, centre: Array, means: Array, scatter: Array
) -> Working:
    """What both discriminants measure."""
    covariance = scatter[:, :MOST_ROWS].T @ scatter[:, :MOST_COLUMNS]
    steps: list[Step] = [
        "Each class's share of the rows, and its mean less the mean of all rows:",
        grid("", ["prior", *names], labels, np.vstack([priors, means.T])),
        "The covariance of the rows, each measured from the mean of its own class:",
        grid("", names, names, covariance),
    ]
    return Working("The classes", steps)


def profiles(names: list[str], labels: Array, table: Array, residuals: Array) -> Working:
    """The table that correspondence analysis draws."""
    steps: list[Step] = [
        "Count each value in each class:",
        grid("", names, labels, table.T, amount),
        "Divide the table by its total. With e as the product of a cell's two margins, its "
        "residual is (cell − e) / √e:",
        grid("", names, labels, residuals.T),
        Formula("inertia, the sum of their squares", [], (residuals**2).sum()),
        "The axes are the residuals' singular vectors. They share the inertia among them.",
    ]
    return Working("The table", steps)


def spaced(count: int, most: int = 8) -> list[int]:
    """A few of the numbers from 0 to `count`, closer together at the start."""
    return sorted({0, *np.geomspace(1, max(count, 1), most).round().astype(int).clip(0, count)})


def descent(history: Sequence[tuple[float, float]], converged: bool) -> Working:
    """How the loss fell."""
    shown = spaced(len(history) - 1)
    steps: list[Step] = [
        "Start with every weight at 0, so that each row gets the classes' shares. The loss is the "
        "mean of −ln P(true class), plus the penalty on the weights. Go downhill.",
        grid("step", shown, ["loss", "steepest slope"], np.array(history)[shown]),
        "No slope is above the tolerance." if converged else "It stopped short of the tolerance.",
    ]
    return Working("The search", steps)


def constraints(names: list[str], labels: Array, observed: Array, expected: Array) -> Working:
    """The totals that maximum entropy must match."""
    steps: list[Step] = [
        "The total of each input in each class, as observed:",
        grid("", names, labels, observed.T),
        "As the model expects it. The difference from the observed total is the weight divided by "
        "the prior's variance:",
        grid("", names, labels, expected.T),
    ]
    return Working("The constraints", steps)
