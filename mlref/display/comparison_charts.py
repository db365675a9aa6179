"""Charts of a comparison between learners."""

import math
from dataclasses import replace
from itertools import cycle

import numpy as np

from mlref.display.picture import COLOURS, GREY, INK, MARKERS, Chart
from mlref.display.text import printable
from mlref.errors import InputError
from mlref.evaluation import Comparison, Family, Posterior, nemenyi


def comparison_chart(result: Comparison) -> Chart:
    """The picture that suits an experiment: a posterior, ranks, or else the scores themselves."""
    (data, models), last = result.tested, result.verdicts[-1] if result.verdicts else None
    if isinstance(last, Posterior) and last.scale > 0:
        return posterior_chart(last)
    if len(data) > 1 and len(models) > 2:
        if not isinstance(last, Family):  # no difference was shown, so one bar joins them all
            scores = result.sign * result.means(data, models)
            last = replace(nemenyi(scores, level=result.level, names=models), pairs=[])
        return critical_difference_diagram(last)
    return fold_chart(result) if len(result.data) == 1 else mean_chart(result)


def critical_difference_diagram(test: Family) -> Chart:
    """Mean ranks on a line, with a bar under learners that are not shown to differ (Demšar, 2006).

    Args:
        test: The result of `nemenyi`. That of `holm` or `bonferroni_dunn` has one bar, which joins
            the control to those not shown to differ from it.
    """
    if not isinstance(test, Family) or test.mean_ranks is None:
        raise InputError("The diagram needs the result of nemenyi, holm or bonferroni_dunn.")
    ranks, bars = test.mean_ranks, joined(test)
    names, k = sorted(ranks, key=ranks.__getitem__), len(ranks)
    half, top = math.ceil(k / 2), 0.5 * len(bars) + 0.8
    chart = Chart(5.0 + 0.14 * max(map(len, names)), 0.9 + 0.27 * (top + half + 1))
    with chart.style():
        axes = chart.axes
        for place, name in enumerate(names):
            on_left = place < half
            edge, depth = (0.9, top + place) if on_left else (k + 0.1, top + k - 1 - place)
            axes.plot([ranks[name], ranks[name], edge], [0, depth, depth], color=INK, linewidth=0.8)
            label = f"{printable(name)} ({ranks[name]:.2f})"
            side, offset = ("right", (-4, 0)) if on_left else ("left", (4, 0))
            axes.annotate(
                label,
                (edge, depth),
                offset,
                textcoords="offset points",
                ha=side,
                va="center",
                annotation_clip=False,
            )
        for row, group in enumerate(bars, 1):
            ends = [ranks[group[0]] - 0.02, ranks[group[-1]] + 0.02]
            axes.plot(ends, [0.5 * row] * 2, color=COLOURS[0], linewidth=3.5)
        reach = 1 + (test.critical_difference or 0)
        if test.critical_difference:
            axes.plot([1, reach], [-1.6, -1.6], "|-", color=COLOURS[5])
            axes.text((1 + reach) / 2, -1.8, f"CD = {reach - 1:.2f}", ha="center", va="bottom")
        axes.set(xlim=(0.9, max(k, reach) + 0.1), ylim=(top + half - 0.5, -2.5), yticks=[])
        axes.spines[["left", "bottom"]].set_visible(False)
        axes.spines["top"].set(visible=True, position=("data", 0), bounds=(1, k))
        axes.xaxis.tick_top()
        axes.set(xticks=range(1, k + 1), xlabel="mean rank (1 is best)")
    return chart


def joined(test: Family) -> list[list[str]]:
    """The groups that the diagram's bars join, each from its best learner to its worst."""
    ranks = test.mean_ranks or {}
    names, differ = sorted(ranks, key=ranks.__getitem__), set(map(frozenset, test.findings))
    if 0 < len(test.pairs) < math.comb(len(names), 2):  # every pair holds the control
        groups = [[name for name in names if {name, test.pairs[0].b} not in differ]]
    else:
        groups = []
        for start, best in enumerate(names):
            group = [name for name in names[start:] if {best, name} not in differ]
            if not groups or group[-1] != groups[-1][-1]:  # or it lies within the last
                groups.append(group)
    return [group for group in groups if len(group) > 1]


def posterior_chart(posterior: Posterior) -> Chart:
    """The belief about the true difference, with its three outcomes shaded."""
    from scipy.stats import t

    if posterior.scale == 0:
        raise InputError("The difference is the same in every fold, so there is no curve to draw.")
    (a, b), rope = map(printable, posterior.names), posterior.rope
    belief = t(posterior.freedom, posterior.effect_size, posterior.scale)
    low, high = posterior.interval(0.999)
    regions = [
        (min(low, -2 * rope), -rope, f"{b} better: {posterior.b_better:.3f}", COLOURS[1]),
        (-rope, rope, f"within {rope:g}: {posterior.equivalent:.3f}", GREY),
        (rope, max(high, 2 * rope), f"{a} better: {posterior.a_better:.3f}", COLOURS[0]),
    ]
    chart = Chart()
    with chart.style():
        axes, areas = chart.axes, []
        for start, end, _, colour in regions:
            x = np.linspace(start, end, 200)
            areas.append(axes.fill_between(x, belief.pdf(x), color=colour, alpha=0.6, linewidth=0))
        for edge in (-rope, rope):
            axes.axvline(edge, color=INK, linewidth=0.8, linestyle="--")
        axes.set(xlabel=f"the lead of {a} over {b}", ylabel="density", ylim=(0, None))
        chart.figure.legend(areas, [region[2] for region in regions], loc="outside upper center")
    return chart


def fold_chart(result: Comparison) -> Chart:
    """The spread of each learner's scores over the folds of the first data set, and their mean."""
    scores = {m: s.ravel() for (d, m), s in result.scores.items() if d == result.data[0]}
    chart = Chart(6.0, 1.0 + 0.45 * len(scores))
    with chart.style():
        axes = chart.axes
        for row, folds in enumerate(scores.values()):
            spread = row + np.linspace(-0.2, 0.2, len(folds))  # so that equal scores all show
            axes.plot(folds, spread, ".", color=COLOURS[0], alpha=0.5)
            axes.plot(folds.mean(), row, "D", color=COLOURS[5])
        axes.set_yticks(range(len(scores)), map(printable, scores))
        axes.set(ylim=(len(scores) - 0.5, -0.5))
        axes.set(xlabel=f"{result.metric} in each fold (the diamond is the mean)")
    return chart


def mean_chart(result: Comparison) -> Chart:
    """Each learner's mean score on each data set."""
    chart = Chart(6.0, 1.4 + 0.25 * len(result.data))
    with chart.style():
        axes, rows = chart.axes, range(len(result.data))
        dots = [axes.plot(x, rows, mark)[0] for x, mark in zip(result.means().T, cycle(MARKERS))]
        axes.set_yticks(rows, map(printable, result.data))
        axes.set(xlabel=f"mean {result.metric}", ylim=(len(rows) - 0.5, -0.5))
        axes.grid(axis="y", color=GREY, alpha=0.3)
        chart.figure.legend(
            dots, map(printable, result.models), loc="outside upper center", ncols=2
        )
    return chart
