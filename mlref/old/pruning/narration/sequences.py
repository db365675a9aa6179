"""The workings of methods that pick one tree from a sequence of ever smaller ones."""

from collections.abc import Iterable, Sequence
from typing import NamedTuple

import numpy as np

from mlref.backend import Array
from mlref.old.induction.narration.log import Log
from mlref.old.induction.node import Node
from mlref.old.induction.tree import Tree
from mlref.old.pruning.held_out import total_while_kept
from mlref.old.pruning.narration.costs import tell_nodes
from mlref.working import Figures, Formula, Step, Working, amount, decimal

MOST_TREES = 25


class Links(NamedTuple):
    """For each node, its subtree at the moment when it becomes the weakest link.

    Attributes:
        saved: The training errors that the subtree then saves, $e - E$.
        extra: The leaves that it adds, $L - 1$.
        g: The price at which those balance.
        gone_at: The lowest $g$ of the node and its ancestors.
    """

    saved: Array
    extra: Array
    g: Array
    gone_at: Array


def _sequence(head: Sequence[str], columns: Sequence[Sequence[str]], chosen: int) -> list[Step]:
    """The trees around the chosen one, as a table."""
    rows = [[*row, "chosen" * (at == chosen)] for at, row in enumerate(zip(*columns, strict=True))]
    start = max(0, min(chosen - MOST_TREES // 2, len(rows) - MOST_TREES))
    note = [f"These are {MOST_TREES} of the {len(rows):,} trees."] * (len(rows) > MOST_TREES)
    return [*note, Figures([*head, ""], rows[start : start + MOST_TREES])]


def _leaves(tree: Tree, lasts_until: Array, settings: Array) -> Array:
    return 1 + total_while_kept(lasts_until, np.maximum(tree.n_children - 1, 0), settings)


def tell_critical_value(
    log: Log,
    tree: Tree,
    score: Array,
    strongest: Array,
    value: float,
    tried: tuple[Array, Array] | None,
) -> None:
    """`tried` has each critical value with its errors on the pruning set, if one picked it."""
    if tried:
        values, errors = tried
        leaves = _leaves(tree, strongest, np.nextafter(values, -1))
        columns = [[*map(decimal, values)], [*map(amount, leaves)], [*map(amount, errors)]]
        table = _sequence(
            ["critical value", "leaves", "errors"], columns, int(values.searchsorted(value))
        )
        rule = "The smallest tree with the fewest errors on the pruning set is chosen."
        log.sections.append(Working("The sequence of trees", [rule, *table]))

    def steps(node: Node) -> Iterable[Step]:
        yield Formula("G of its split", [], score[node.number])
        yield Formula("highest G here or below", [], strongest[node.number])

    introduction = f"A node is pruned if no split at or below it has a G of {decimal(value)}."
    tell_nodes(log, tree, strongest < value, introduction, steps, g=score, strongest=strongest)


def tell_cost_complexity(
    log: Log,
    tree: Tree,
    links: Links,
    alphas: Array,
    alpha: float,
    wrong: Array,
    cases: float,
    standard_errors: float,
) -> None:
    """`wrong` has each tree's errors on `cases` held-out rows."""
    leaves = _leaves(tree, links.gone_at, alphas)
    chosen = int(alphas.searchsorted(alpha, "right")) - 1
    head, columns = ["α from", "leaves"], [[f"{a:.4g}" for a in alphas], [*map(amount, leaves)]]
    steps: list[Step] = [
        "As the price α of a leaf rises, each of these is in turn the cheapest tree."
    ]
    values = {"alphas": alphas, "leaves": leaves, "alpha": alpha}
    if cases:
        rates = values["error_rates"] = wrong / cases
        head, columns = [*head, "held-out error"], [*columns, [*map(decimal, rates)]]
        best = float(np.clip(rates.min(), 0, 1))
        sums = f"√({decimal(best)} × {decimal(1 - best)} / {amount(cases)})"
        steps.append(
            Formula(
                "standard error of the lowest error", [sums], (best * (1 - best) / cases) ** 0.5
            )
        )
        steps.append(
            f"The smallest tree within {standard_errors:g} × that of the lowest is chosen."
        )
    log.sections.append(
        Working("The sequence of trees", steps + _sequence(head, columns, chosen), values)
    )

    def node_steps(node: Node) -> Iterable[Step]:
        at, n = node.number, amount(tree.counts[0].sum())
        yield Formula("g", [f"{amount(links.saved[at])} / ({n} × {links.extra[at]})"], links.g[at])

    introduction = (
        "A node's g is the errors that its subtree saves, per training row and extra leaf, once "
        f"the weaker links below it are gone. It is pruned if g is at most α = {alpha:.4g}."
    )
    tell_nodes(log, tree, links.g <= alpha, introduction, node_steps, top_down=True, g=links.g)
