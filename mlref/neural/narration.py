"""The workings of the perceptron and the neural network."""

from collections.abc import Iterable
from typing import TYPE_CHECKING

import numpy as np

from mlref.backend import Array
from mlref.linear.narration import MOST_COLUMNS, SOFTMAX, Layer, factor, grid, weighted_sums
from mlref.logs import log_sum_exp
from mlref.working import Formula, Step, Trace, Working, abridged, decimal

if TYPE_CHECKING:
    from mlref.neural.backpropagation import MLP, Network, Pass
    from mlref.neural.perceptron import Perceptron

MOST_CORRECTIONS = 10


def unit(trace: Trace | None, model: "Perceptron", c: int) -> Trace | None:
    """The section for the unit of class `c`, if it is among the first few."""
    if not trace or c >= MOST_COLUMNS:
        return None
    return trace.section(
        f"The unit for {model.labels_[c]}",
        f"The target t is +1 for {model.labels_[c]}, and −1 otherwise. All weights start at 0. "
        "Where t × score is not above 0, add t times the row, and t to the bias. The first "
        "corrections:",
    )


def corrections(
    trace: Trace, model: "Perceptron", wrong: list[tuple[int, int]], tx: Array, counts: list[int]
) -> None:
    """The first mistakes, each an epoch and a row, and how the training ended."""
    wrong = wrong[:MOST_CORRECTIONS]
    added = tx[[row for _, row in wrong]]
    when = [f"{epoch + 1}, {row + 1}" for epoch, row in wrong]
    head = ["bias", *model.encoding_.names]
    kept = "mean of its weights over all visits" if model.average else "last weights"
    trace.add(
        grid("epoch, visit", when, head, added),
        "The weights after each of them:",
        grid("epoch, visit", when, head, added.cumsum(axis=0)),
        f"Mistakes in each epoch: {abridged([str(count) for count in counts], '; ')}.",
        f"It has not settled, and keeps the {kept}." if counts[-1] else "It has settled.",
    )


def _layers(model: "MLP", network: "Network") -> tuple[Layer, Layer]:
    units = [f"h{number + 1}" for number in range(len(network.b))]
    first = Layer(model.encoding_.names, units, network.W, network.b)
    return first, Layer(units, model.labels_, network.V, network.a)


def weights(model: "MLP") -> Working:
    """Both layers."""
    first, second = _layers(model, model.network_)
    steps: list[Step] = ["From the inputs to the hidden units:", first.table()]
    steps += ["From the hidden units to the classes:", second.table()]
    return Working("The weights", steps)


def forwards(model: "MLP", network: "Network", x: Array, hidden: Array) -> list[Step]:
    """From the inputs of one row to the scores."""
    first, second = _layers(model, network)
    return [
        *weighted_sums("sum of", x, first, network.W @ x + network.b),
        "A hidden unit's value is 1 / (1 + exp(−sum)). Those are the next layer's inputs.",
        *weighted_sums("score of", hidden, second, network.V @ hidden + network.a),
    ]


def first_step(
    trace: Trace, model: "MLP", x: Array, true: int, found: "Pass", old: "Network", new: "Network"
) -> None:
    """The first row of the first batch, forwards and backwards, and the update that follows."""
    labels, names, size = model.labels_, model.encoding_.names, len(found.hidden)
    hidden, probabilities, errors, hidden_errors = (values[0] for values in found[:4])
    step = trace.section("The first step", "Follow the first row through the network.")
    step.section("Forwards", *forwards(model, old, x, hidden), SOFTMAX)

    outputs = np.c_[probabilities, np.arange(len(labels)) == true, errors]
    backwards = step.section(
        "Backwards",
        f"The row's class is {labels[true]}. An output's error is probability − target.",
        grid("", labels, ["probability", "target", "error"], outputs),
        "A hidden unit's error is value × (1 − value) × the weighted sum of those errors.",
    )
    for j, h in enumerate(map(decimal, hidden[:MOST_COLUMNS])):
        terms = [f"{factor(v)} × {factor(e)}" for v, e in zip(old.V[:, j], errors, strict=True)]
        expression = f"{h} × (1 − {h}) × ({abridged(terms, ' + ')})"
        backwards.add(Formula(f"error of h{j + 1}", [expression], hidden_errors[j]))

    mean = f" The step takes the mean slope of {size:,} rows." if size > 1 else ""
    update = step.section(
        "The update",
        f"A weight's slope is the error at its end times the value at its start.{mean} The first "
        "step of gradient descent has no momentum. Here is one weight from each layer.",
    )
    links = [("V", f"h1 to {labels[0]}", errors[0], hidden[0])]
    if names:
        links.append(("W", f"{names[0]} to h1", hidden_errors[0], x[0]))
    for layer, link, error, value in links:
        before, slope, after = (getattr(each, layer)[0, 0] for each in (old, found.gradient, new))
        product = [f"{factor(error)} × {factor(value)}"] if size == 1 else []
        pull = f"({decimal(slope)} + {model.decay:g} × {factor(before)})"
        change = f"{model.rate:g} × {pull if model.decay else factor(slope)}"
        update.add(Formula(f"slope from {link}", product, slope))
        update.add(Formula("its new weight", [f"{decimal(before)} − {change}"], after))


def learning_curve(
    trace: Trace, epochs: list[int], scores: Iterable[Array], classes: Array, weights: Array
) -> None:
    """The loss and the accuracy, given the training rows' scores after each of some epochs."""
    lines = []
    for each in scores:
        losses = log_sum_exp(each, axis=1) - each[np.arange(len(classes)), classes]
        lines.append(np.average([losses, each.argmax(axis=1) == classes], axis=1, weights=weights))
    curve = grid("epoch", epochs, ["loss", "accuracy"], np.array(lines))
    trace.section("Training", "On the training rows:", curve)
