"""The working of the constructing steps."""

from mlref.backend import Array
from mlref.data import Examples
from mlref.features.constructing.construction import Feature
from mlref.features.constructing.grammar import Expression, Scored
from mlref.features.constructing.votes import Move, Votes
from mlref.induction.narration import census, path_to, place
from mlref.induction.node import Node
from mlref.working import Figures, Formula, Step, Working, amount, decimal


def tell_climb(
    path: list[str], node: Examples, votes: Votes, moves: list[Move], best: Move, feature: Feature
) -> Working:
    """One node of Zheng's tree."""
    rows = [
        [
            ("add " if move.adds else "drop ") + votes.conditions[move.condition].text(node.header),
            f"{move.m} of {move.n}",
            *_figures(move),
        ]
        for move in moves
    ]
    verdict = f"Divide the rows by {feature.attribute.name}."
    if best.worth <= 0:
        verdict = "Nothing saves more bits than it costs, so this is a leaf."
    steps: list[Step] = [
        f"{census(node.class_weights, node.header)}.",
        Figures(["step", "at least", "gain", "cost", "worth"], rows),
        _worth("the highest worth", node.weights.sum(), best),
        verdict,
    ]
    return Working(place(path), steps, {"moves": moves}, folded=len(path) > 0)


def tell_context(node: Node, bar: Scored, new: list[Scored], offered: list[Expression]) -> Working:
    """One context of FICUS: what it had, and what it offers."""
    rows = [
        [each.feature.name, *_figures(each), "yes" if each.feature in offered else "no"]
        for each in new
    ]
    steps: list[Step] = [
        f"{census(node.counts, node.header)}.",
        _worth(f"worth to beat, that of {bar.feature.name}", node.weight, bar),
        Figures(["best new features", "gain", "cost", "worth", "offered"], rows)
        if rows
        else "The grammar builds nothing from these columns.",
    ]
    return Working(place(path_to(node)), steps, folded=node.number > 0)


def tell_credit(
    features: list[Expression], bits: Array, costs: list[float], kept: list[Expression]
) -> Working:
    """Which features the new tree relies on."""
    rows = [
        [feature.name, f"{saved:.1f}", f"{cost:.1f}", "yes" if feature in kept else "no"]
        for feature, saved, cost in zip(features, bits, costs, strict=True)
    ]
    introduction = (
        "A tree is grown with these as further columns. A feature is kept if it saves "
        "more bits there than it costs."
    )
    return Working(
        "The selection", [introduction, Figures(["feature", "bits saved", "cost", "kept"], rows)]
    )


def _figures(score: Move | Scored) -> list[str]:
    return [decimal(score.gain), f"{score.cost:.1f}", f"{score.worth:.1f}".replace("-", "−")]


def _worth(name: str, weight: float, score: Move | Scored) -> Formula:
    gain = f"{score.gain:.5f}".replace("-", "−")
    return Formula(name, [f"{amount(weight)} × {gain} − {decimal(score.cost)}"], score.worth)
