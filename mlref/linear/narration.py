"""The workings of the linear classifiers. The neural networks use the general parts too."""

from collections.abc import Callable, Sequence
from typing import TYPE_CHECKING, NamedTuple, TypeAlias

import numpy as np

from mlref.backend import Array
from mlref.linear.encoding import Encoding
from mlref.working import Figures, Formula, Step, Trace, Working, abridged, amount, decimal

if TYPE_CHECKING:
    from mlref.linear.discriminants import Clouds, Projection
    from mlref.linear.learner import LinearClassifier

Names: TypeAlias = Sequence[object] | Array
MOST_ROWS, MOST_COLUMNS = 40, 6
SOFTMAX = "A class's probability is exp(score), divided by the sum of that over all classes."
LDA_WEIGHTS = (
    "A class's weights are the covariance's inverse times its mean. Its bias is ln(prior), less "
    "its weights times the point halfway from the overall mean to its own."
)
FISHER_AXES = (
    "The axes are the eigenvectors of the covariance's inverse times the covariance of the means. "
    "An eigenvalue is the variance between classes along its axis, where the variance inside them "
    "is 1."
)


def grid(
    corner: str, rows: Names, columns: Names, values: Array, show: Callable[[float], str] = decimal
) -> Figures:
    """A table of numbers. A large one is cut short, and says how much is left out."""
    more = [f"{len(columns) - MOST_COLUMNS:,} more"] if len(columns) > MOST_COLUMNS else []
    head = [corner, *map(str, columns[:MOST_COLUMNS]), *more]
    lines = [
        [str(name), *map(show, line[:MOST_COLUMNS]), *["…"] * len(more)]
        for name, line in zip(rows[:MOST_ROWS], values, strict=False)
    ]
    if len(rows) > MOST_ROWS:
        lines.append([f"{len(rows) - MOST_ROWS:,} more", *["…"] * (len(head) - 1)])
    return Figures(head, lines)


def factor(value: float) -> str:
    """A number as it is written inside a formula."""
    text = decimal(value)
    return f"({text})" if text.startswith("−") else text


def spaced(count: int, most: int = 8) -> list[int]:
    """A few of the numbers from 0 to `count`, closer together at the start."""
    return sorted({0, *np.geomspace(1, max(count, 1), most).round().astype(int).clip(0, count)})


def encoding(trace: Trace, learned: Encoding) -> None:
    """How the columns became inputs."""
    section = trace.section("The inputs")
    if learned.numeric:
        names = learned.names[: len(learned.numeric)]
        section.add(
            "A number x becomes (x − mean) / deviation. A missing value becomes 0.",
            grid("", names, ["mean", "deviation"], np.c_[learned.means, learned.deviations]),
        )
    if learned.nominal:
        section.add(
            "One-hot encoding makes each nominal value an input that is 1 or 0. Where the column's "
            "value is missing, each input is its own value's share of the rows."
        )


class Layer(NamedTuple):
    """Named inputs, named units, and weights of shape `(units, inputs)` between them."""

    inputs: Names
    units: Names
    weights: Array
    biases: Array

    def table(self) -> Figures:
        """Each unit's weights, under its bias."""
        values = np.vstack([self.biases, self.weights.T])
        return grid("", ["bias", *self.inputs], self.units, values)


def weights(layer: Layer) -> Working:
    """A fitted linear classifier."""
    rule = "A class's score is its bias plus its weights times the inputs. The highest wins."
    rule += " A number's input is its standardised value."
    return Working("The weights", [rule, layer.table()])


def weighted_sums(quantity: str, x: Array, layer: Layer, sums: Array) -> list[Step]:
    """How one row's inputs add up to each unit's sum."""
    used = np.flatnonzero(x).tolist()
    values = np.c_[np.r_[1, x[used]], np.vstack([layer.biases, layer.weights.T[used]])]
    steps: list[Step] = [
        "Multiply each input by its weight, and add. Inputs that are 0 are left out.",
        grid("", ["bias", *(layer.inputs[j] for j in used)], ["input", *layer.units], values),
    ]
    for unit in np.sort(np.argsort(-sums, kind="stable")[:MOST_COLUMNS]):
        terms = [f"{factor(layer.weights[unit, j])} × {factor(x[j])}" for j in used]
        expression = abridged([decimal(layer.biases[unit]), *terms], " + ")
        steps.append(Formula(f"{quantity} {layer.units[unit]}", [expression], sums[unit]))
    return steps


def verdict(labels: Array, scores: Array, probabilities: Array, answer: object) -> list[Step]:
    """From the scores to the class."""
    order = np.argsort(-scores, kind="stable")
    table = grid("", labels[order], ["score", "probability"], np.c_[scores, probabilities][order])
    return [SOFTMAX, table, f"The prediction is {answer}."]


def clouds(trace: Trace, model: "LinearClassifier", found: "Clouds", use: str) -> None:
    """What LDA and Fisher's discriminant measure, and the `use` that is made of it."""
    names = model.encoding_.names
    trace.section(
        "The classes",
        "Each class's share of the rows, and its mean less the mean of all rows:",
        grid("", ["prior", *names], model.labels_, np.vstack([found.priors, found.means.T])),
        "The covariance of the rows, each measured from the mean of its own class:",
        grid("", names, names, found.scatter[:, :MOST_ROWS].T @ found.scatter[:, :MOST_COLUMNS]),
    )
    trace.add(use)


def intervals(trace: Trace, steps: list[Step]) -> None:
    """How correspondence analysis cut the numeric columns, if there are any."""
    if steps:
        trace.add(Working("Numbers become intervals", steps, folded=True))


def profiles(trace: Trace, model: "Projection", table: Array, residuals: Array) -> None:
    """The table that correspondence analysis draws."""
    trace.section(
        "The table",
        "Count each value in each class:",
        grid("", model.encoding_.names, model.labels_, table.T, amount),
        "Divide the table by its total. With e as the product of a cell's two margins, its "
        "residual is (cell − e) / √e:",
        grid("", model.encoding_.names, model.labels_, residuals.T),
        Formula("inertia, the sum of their squares", [], (residuals**2).sum()),
        "The axes are the residuals' singular vectors. They share the inertia among them.",
    )


def _axis_names(model: "Projection") -> list[str]:
    return [f"axis {number + 1}" for number in range(model.centres_.shape[1])]


def whole_map(model: "Projection") -> Working:
    """The axes, and the classes' centres."""
    if not (axes := _axis_names(model)):
        return Working("The map", ["No axis parts the classes, so all are equally likely."])
    values = model.eigenvalues_
    steps: list[Step] = [
        grid("", ["eigenvalue", "share"], axes, np.array([values, values / values.sum()])),
        "The weight of each input on each axis:",
        grid("", model.encoding_.names, axes, model.directions_),
        "A row takes the class of the nearest centre:",
        grid("", model.labels_, axes, model.centres_),
    ]
    return Working("The map", steps)


def place_on_map(model: "Projection", x: Array, point: Array) -> list[Step]:
    """Where one row is, and how far from each centre."""
    biases = -model.origin_ @ model.directions_
    layer = Layer(model.encoding_.names, _axis_names(model), model.directions_.T, biases)
    distances = np.linalg.norm(model.centres_ - point, axis=1)
    return [
        *weighted_sums("place on", x, layer, point),
        "The nearer a class's centre is to that point, the higher is its score.",
        grid("", model.labels_, ["distance"], distances[:, None]),
    ]


def descent(trace: Trace, history: Sequence[tuple[float, float]], converged: bool) -> None:
    """How maximum entropy's loss fell."""
    shown = spaced(len(history) - 1)
    trace.section(
        "The search",
        "Start with every weight at 0, so that each row gets the classes' shares. The loss is the "
        "mean of −ln P(true class), plus the penalty on the weights. Lower it by L-BFGS, a "
        "refinement of gradient descent.",
        grid("step", shown, ["loss", "steepest slope"], np.array(history)[shown]),
        "No slope is above the tolerance." if converged else "It stopped short of the tolerance.",
    )


def constraints(trace: Trace, model: "LinearClassifier", observed: Array, expected: Array) -> None:
    """The totals that maximum entropy must match."""
    trace.section(
        "The constraints",
        "The total of each input in each class, as observed:",
        grid("", model.encoding_.names, model.labels_, observed.T),
        "As the model expects it. The difference from the observed total is the weight divided by "
        "the prior's variance:",
        grid("", model.encoding_.names, model.labels_, expected.T),
    )
