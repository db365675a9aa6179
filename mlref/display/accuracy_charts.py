"""Charts of how well models do. Each takes results by name, and returns a `Chart`."""

from collections.abc import Mapping, Sequence
from itertools import cycle
from typing import Any

import numpy as np

from mlref.display.picture import COLOURS, GREY, INK, MARKERS, Chart
from mlref.display.text import printable
from mlref.evaluation import Answers, LearningCurve


def roc_chart(results: Mapping[str, Answers], positive: Any) -> Chart:
    """Each model's ROC curve for one class against the rest."""
    chart = Chart(4.6, 4.2)
    with chart.style():
        axes, lines, labels = chart.axes, [], []
        axes.plot([0, 1], [0, 1], color=GREY, linewidth=0.8)
        for (name, answers), dashes in zip(results.items(), cycle(["-", "--", "-.", ":"])):
            curve = answers.roc(positive)
            lines += axes.plot(curve.false_positive_rate, curve.true_positive_rate, dashes)
            labels.append(f"{printable(name)}: AUC {curve.area:.3f}")
        axes.set(xlabel="false positive rate", ylabel="true positive rate", aspect="equal")
        axes.legend(lines, labels, loc="lower right")
    return chart


def learning_curve_chart(curves: Mapping[str, LearningCurve]) -> Chart:
    """Accuracy against the number of training rows, with its 95% interval shaded."""
    chart = Chart()
    with chart.style():
        axes, lines = chart.axes, []
        for curve, marker in zip(curves.values(), cycle(MARKERS)):
            lines += axes.plot(curve.sizes, curve.accuracy, marker=marker, markersize=4)
            low, high = np.transpose([result.interval() for result in curve.estimates])
            axes.fill_between(curve.sizes, low, high, color=lines[-1].get_color(), alpha=0.15, lw=0)
        axes.set(xlabel="training rows", ylabel="accuracy")
        axes.legend(lines, map(printable, curves), loc="lower right")
    return chart


def rejection_chart(
    along: Sequence[float], rates: Sequence[Mapping[str, float]], label: str, level: float = 0.05
) -> Chart:
    """How often each test rejects, from one `rejection_rates` for each value `along` the bottom."""
    chart = Chart(6.6, 3.8)
    with chart.style():
        axes = chart.axes
        axes.axhline(level, color=GREY, linewidth=0.8, label=f"the level, {level:g}")
        for number, (test, marker) in enumerate(zip(rates[0], cycle(MARKERS))):
            own = {"color": INK, "linestyle": "--"} if number >= len(COLOURS) else {}
            axes.plot(along, [r[test] for r in rates], marker=marker, ms=5, label=test, **own)
        axes.set(xlabel=printable(label), ylabel="share of trials that reject", xticks=along)
        chart.figure.legend(loc="outside right center")
    return chart
