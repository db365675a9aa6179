"""Charts about a learner. Each returns a `Chart`, which a notebook shows and `save` writes."""

import dataclasses
from itertools import cycle
from typing import Any

import numpy as np

from mlref.data import Table, as_table
from mlref.display.picture import COLOURS, GREY, MARKERS, PAPER, Chart, plot_library
from mlref.display.text import printable
from mlref.errors import InputError
from mlref.estimator import Classifier, explain
from mlref.induction.learner import TreeLearner

MOST_POINTS = 2000


def gain_curve(model: TreeLearner, X: Any, y: Any, attribute: str) -> Chart:
    """The gain of every cut of a numeric attribute at the root, as the learner computed it."""
    root = explain(model, as_table(X).select([attribute]), y, depth=1)["At the root"]
    values = root.sections[0].values if root.sections else {}
    if "gains" not in values:
        raise InputError(f"{attribute!r} has no cut at the root. It must be numeric, and vary.")
    thresholds, gains = values["thresholds"], values["gains"]
    best = thresholds.searchsorted(values["best"])
    chart = Chart()
    with chart.style():
        axes = chart.axes
        axes.plot(thresholds, gains, marker="." if len(gains) < 60 else "", label="each cut")
        label = f"best: {thresholds[best]:.6g}"
        axes.plot(thresholds[best], gains[best], "D", color=COLOURS[5], label=label)
        if values.get("penalty"):
            axes.axhline(values["penalty"], color=GREY, linestyle="--", label="penalty")
        axes.set(xlabel=f"threshold on {printable(attribute)}", ylabel="gain", ylim=(0, None))
        axes.legend()
    return chart


def decision_regions(model: Classifier, X: Any, y: Any, columns: list[str] | None = None) -> Chart:
    """What a fitted model predicts over the plane of two numeric columns, with rows on top.

    Args:
        model: A fitted model.
        X: The rows to show.
        y: Their classes.
        columns: Which two columns, if the model has more. Its others are taken as missing.
    """
    chart = Chart(5.6, 4.4)
    with chart.style():
        _draw_regions(chart.axes, model, X, y, columns, shaded=False)
    return chart


def crisp_and_soft(
    crisp: Classifier, soft: Classifier, X: Any, y: Any, columns: list[str] | None = None
) -> Chart:
    """Two models' `decision_regions` side by side. The less sure a model is, the paler the tint."""
    chart = Chart(8.0, 4.2)
    with chart.style():
        chart.axes.remove()
        panels = chart.figure.subplots(1, 2, sharey=True)
        for axes, model in zip(panels, (crisp, soft), strict=True):
            _draw_regions(axes, model, X, y, columns, shaded=True)
            axes.set_title(model.name, fontsize="medium")
            axes.label_outer()
    chart.axes = panels[1]
    return chart


def _draw_regions(
    axes: Any, model: Classifier, X: Any, y: Any, columns: list[str] | None, shaded: bool
) -> None:
    header = model.fitted_header()
    table = Table(header.attributes, header.encode(X), named=header.named)
    places = [table.index(name) for name in columns or table.names]
    if len(places) != 2 or any(header.attributes[place].labels is not None for place in places):
        raise InputError("Decision regions need two numeric columns: name them with columns=[...].")
    points, truth = table.cells[:, places], header.class_numbers(y)
    low, high = np.nanmin(points, axis=0), np.nanmax(points, axis=0)
    margin = np.where(high > low, 0.04 * (high - low), 1)
    across, up = np.linspace(low - margin, high + margin, 400).T

    grid = np.full((len(across) * len(up), len(header.attributes)), np.nan)
    grid[:, places] = np.stack(np.meshgrid(across, up), axis=-1).reshape(-1, 2)
    predicted, probabilities = model.predict_with_proba(dataclasses.replace(table, cells=grid))
    colours = [colour for colour, _ in zip(cycle(COLOURS), header.classes)]
    tints = plot_library("matplotlib.colors").to_rgba_array(colours, alpha=0.25)
    image = tints[header.class_numbers(predicted)]
    if shaded and len(colours) > 1:  # by the winner's lead over the runner-up
        second, first = np.sort(probabilities, axis=1)[:, -2:].T
        image[:, 3] = 0.45 * (first - second)

    image, extent = image.reshape(len(up), -1, 4), (across[0], across[-1], up[0], up[-1])
    axes.imshow(image, extent=extent, origin="lower", aspect="auto", interpolation="nearest")
    every = len(points) // MOST_POINTS + 1
    handles = [
        axes.scatter(
            *points[truth == c][::every].T,
            s=16,
            color=colour,
            marker=marker,
            edgecolors=PAPER,
            linewidths=0.3,
        )
        for c, (colour, marker) in enumerate(zip(colours, cycle(MARKERS)))
    ]
    axes.set(xlabel=printable(table.names[places[0]]), ylabel=printable(table.names[places[1]]))
    if not axes.figure.legends:
        labels = [printable(label) for label in header.classes]
        axes.figure.legend(handles, labels, loc="outside upper center", ncols=4)


def error_by_size(model: TreeLearner, X: Any, y: Any, X_test: Any, y_test: Any) -> Chart:
    """Training and test error against the number of leaves, as the depth limit is raised.

    The trees are left unpruned, so that overfitting shows.
    """
    deepest = dataclasses.replace(model, pruning=None).fit(X, y).depth_
    depths = np.linspace(0, deepest, min(deepest + 1, 40)).round().astype(int).tolist()
    trees = [dataclasses.replace(model, pruning=None, max_depth=d).fit(X, y) for d in depths]
    leaves = [tree.n_leaves_ for tree in trees]
    training = [1 - tree.score(X, y) for tree in trees]
    test = [1 - tree.score(X_test, y_test) for tree in trees]
    chart = Chart()
    with chart.style():
        axes = chart.axes
        axes.plot(leaves, training, "o-", markersize=4, label="training rows")
        axes.plot(leaves, test, "^--", markersize=4, label="test rows")
        axes.set(xlabel="leaves", ylabel="error rate", ylim=(0, None))
        axes.legend()
    return chart
