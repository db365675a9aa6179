"""The working of one prediction: the path, and the blend of leaves where a value is unknown."""

import math
from collections.abc import Iterator

import numpy as np

from mlref.backend import Array
from mlref.estimates import first_best
from mlref.old.induction.narration.phrases import branch_into, census, fraction, path_to, place
from mlref.old.induction.node import Node, value_text
from mlref.old.induction.tree import NOWHERE, Tree
from mlref.working import Figures, Formula, Step, Working, abridged, amount, decimal

MOST_LEAVES = 20


def narrate_prediction(
    root: Node, row: Array, ends: dict[int, float], estimates: Array, answer: Array, laplace: bool
) -> Working:
    """Tell what the descent did.

    Args:
        root: The tree.
        row: The row's cells.
        ends: The nodes where the row came to rest, and how much of it reached each.
        estimates: The class probabilities of every node.
        answer: The probabilities that the model gave.
        laplace: Whether those are Laplace estimates.
    """
    classes, best = root.header.classes, int(first_best(answer))
    shown = sorted(ends, key=ends.__getitem__, reverse=True)[:MOST_LEAVES]
    steps, reached = _journey(root, row, shown)
    working = Working("Classifying one row", steps, {"probabilities": answer, "shares": ends})
    likely = np.flatnonzero(answer).tolist()

    if len(ends) == 1:
        evidence = root.tree.evidence(reached[0].number)
        if how := _adjustments(root.tree):
            steps.append(f"With {how}, that makes {census(evidence, root.header)}.")
        for c in likely:
            n_c, n = amount(evidence[c]), amount(evidence.sum())
            estimate = f"({n_c} + 1) / ({n} + {len(classes)})" if laplace else f"{n_c}/{n}"
            steps.append(Formula(f"P({classes[c]})", [estimate], answer[c]))
    else:
        steps.append("The answer blends the leaves, each by the share of the row that reached it.")
        if len(ends) > len(shown):
            steps.append(f"Only the {len(shown)} largest of {len(ends):,} shares are shown.")
        body = [
            [
                " and ".join(path_to(end)),
                *map(decimal, [ends[end.number], *estimates[end.number, likely]]),
            ]
            for end in reached
        ]
        steps.append(Figures(["leaf", "share", *(f"P({classes[c]})" for c in likely)], body))
        for c in likely:
            terms = [
                f"{decimal(ends[end.number])} × {decimal(estimates[end.number, c])}"
                for end in reached
            ]
            blend = abridged(terms, " + ") + " + …" * (len(ends) > len(shown))
            steps.append(Formula(f"P({classes[c]})", [blend], answer[c]))
    steps.append(f"The prediction is {classes[best]}.")
    return working


def _adjustments(tree: Tree) -> str:
    """What is done to a node's counts before it predicts from them, if anything."""
    changes = {
        "the classes scaled to their natural proportions": tree.scale,
        "the imagined rows added": tree.imagined,
    }
    return " and ".join(words for words, change in changes.items() if change is not None)


def _journey(root: Node, row: Array, ends: list[int]) -> tuple[list[Step], list[Node]]:
    """A sentence for each node on the way to the ends, and the ends in the order met."""
    visited = set()
    for number in ends:
        while number != NOWHERE and number not in visited:
            visited.add(number)
            number = int(root.tree.parent[number])
    steps: list[Step] = []
    reached, pending, is_blend = [], [root], len(ends) > 1
    while pending:
        node = pending.pop()
        taken = [child for _, child in node.branches if child and child.number in visited]
        sentence = " ".join(_at(node, row, taken))
        steps.append(Working(place(path_to(node)), [sentence]) if is_blend else sentence)
        reached += [node] * (not taken)
        pending += reversed(taken)
    return [Working("The paths", steps)] if is_blend else steps, reached


def _at(node: Node, row: Array, taken: list[Node]) -> Iterator[str]:
    if (attribute := node.attribute) is None:
        yield f"The leaf here had {census(node.counts, node.header)}."
        return
    cell = float(row[node.tree.tests.column[node.number]])
    if math.isnan(cell):
        yield f"{attribute.name} is unknown" + (" or a new value," if attribute.labels else ",")
    else:
        value = attribute.labels[int(cell)] if attribute.labels else value_text(attribute, cell)
        yield f"{attribute.name} is {value},"
    subsets = node.tree.tests.subsets[node.number]
    in_neither = (
        subsets is not None and not math.isnan(cell) and cell not in subsets[0] + subsets[1]
    )
    if math.isnan(cell) or in_neither:
        children = [child for _, child in node.branches if child]
        shares = [f"{fraction(c.weight, node.weight)} to {branch_into(c)}" for c in children]
        yield (
            "which is in neither group, " * in_neither + "so the row is shared out as the training"
        )
        yield f"rows were: {abridged(shares, '; ')}."
    elif taken:
        yield f"so follow {branch_into(taken[0])}."
    else:
        yield "which no training row here had, so this node answers."
        yield f"It had {census(node.counts, node.header)}."
