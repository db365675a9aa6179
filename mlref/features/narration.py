"""The working of choosing and constructing features, in words."""

from collections.abc import Sequence
from typing import TYPE_CHECKING

import numpy as np

from mlref.backend import Array
from mlref.data import Examples
from mlref.estimator import Classifier
from mlref.induction.narration import census, path_to, place
from mlref.induction.node import Node
from mlref.rules import Condition
from mlref.working import Figures, Formula, Step, Trace, Working, amount, decimal, short_table

if TYPE_CHECKING:
    from mlref.features.ficus import Expression, Scored
    from mlref.features.zheng import Move, Not


def ranking(trace: Trace, order: Array, scores: Array, keep: int) -> None:
    """A filter's scores, best first."""
    lines = (
        [trace.header.attributes[j].name, decimal(scores[j]), "keep" if rank < keep else "drop"]
        for rank, j in enumerate(order)
    )
    trace.add(*short_table(["column", "score", "so"], lines, len(order)))


def relief(trace: Trace, taken: float, misses: Array, hits: Array) -> None:
    """The two halves of Relief's scores."""
    columns = zip(trace.header.attributes, misses, hits, strict=True)
    lines = ([a.name, decimal(miss), decimal(hit)] for a, miss, hit in columns)
    trace.add(f"{amount(taken)} rows are taken. On average, each differs by this much:")
    trace.add(*short_table(["column", "from its misses", "from its hits"], lines, len(hits)))
    trace.add("The score is the first less the second.")


def judge(trace: Trace, model: Classifier, folds: int, accuracy: float) -> None:
    """How a wrapper judges, and where it starts."""
    start = f" With all of them, the accuracy is {decimal(accuracy)}." if accuracy >= 0 else ""
    trace.add(f"Each set of columns is judged by {model!r}, in {folds} folds.{start}")


def wrapper_round(
    trace: Trace, number: int, adds: bool, moves: Array, scores: list[float], best: int, taken: bool
) -> None:
    """The accuracy after each move that a wrapper could make."""
    names = [trace.header.attributes[j].name for j in moves]
    verb = "add" if adds else "remove"
    lines = ([names[i], decimal(scores[i])] for i in np.argsort(np.negative(scores), kind="stable"))
    move = f"{verb} {names[best]}, for" if taken else "stop, as the best is"
    title = f"Round {number}: {move} {decimal(scores[best])}"
    table = short_table([verb, "accuracy"], lines, len(moves))
    trace.add(Working(title, table, {"accuracy": scores[best]}, folded=True))


def climb(
    trace: Trace,
    path: list[str],
    node: Examples,
    conditions: "Sequence[Condition | Not]",
    moves: "list[Move]",
    best: "Move",
    feature: str,
) -> None:
    """One node of Zheng's tree."""
    lines = []
    for move in moves:
        step = ("add " if move.adds else "drop ") + conditions[move.condition].text(trace.header)
        lines.append([step, f"{move.m} of {len(move.chosen)}", *_figures(move)])
    steps: list[Step] = [
        f"{census(node.class_weights, trace.header)}.",
        Figures(["step", "at least", "gain", "cost", "worth"], lines),
        _worth("the highest worth", node.weights.sum(), best),
        f"Divide the rows by {feature}."
        if best.worth > 0
        else "Nothing saves more bits than it costs, so this is a leaf.",
    ]
    trace.add(Working(place(path), steps, {"moves": moves}, folded=len(path) > 0))


def context(
    trace: Trace, node: Node, bar: "Scored", new: "list[Scored]", offered: "list[Expression]"
) -> None:
    """One context of FICUS: what it had, and what it offers."""
    lines = [
        [each.feature.name, *_figures(each), "yes" if each.feature in offered else "no"]
        for each in new
    ]
    steps: list[Step] = [
        f"{census(node.counts, node.header)}.",
        _worth(f"worth to beat, that of {bar.feature.name}", node.weight, bar),
        Figures(["best new features", "gain", "cost", "worth", "offered"], lines)
        if lines
        else "The grammar builds nothing from these columns.",
    ]
    trace.add(Working(place(path_to(node)), steps, folded=node.number > 0))


def selection(
    trace: Trace,
    offers: "list[Expression]",
    bits: Array,
    costs: list[float],
    kept: "list[Expression]",
) -> None:
    """Which features FICUS's new tree relies on."""
    lines = [
        [feature.name, f"{saved:.1f}", f"{cost:.1f}", "yes" if feature in kept else "no"]
        for feature, saved, cost in zip(offers, bits, costs, strict=True)
    ]
    trace.section(
        "The selection",
        "A tree is grown with these as further columns. A feature is kept if it saves "
        "more bits there than it costs.",
        Figures(["feature", "bits saved", "cost", "kept"], lines),
    )


def _figures(score: "Move | Scored") -> list[str]:
    return [decimal(score.gain), f"{score.cost:.1f}", f"{score.worth:.1f}".replace("-", "−")]


def _worth(name: str, weight: float, score: "Move | Scored") -> Formula:
    gain = f"{score.gain:.5f}".replace("-", "−")
    return Formula(name, [f"{amount(weight)} × {gain} − {decimal(score.cost)}"], score.worth)
