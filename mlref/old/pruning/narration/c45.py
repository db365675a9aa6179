"""The workings of C4.5's collapsing and error-based pruning."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager
from functools import partial
from typing import NamedTuple

import numpy as np

from mlref.backend import Array
from mlref.old.induction.narration.log import Log
from mlref.old.induction.narration.phrases import branch_into, census, path_to, place
from mlref.old.induction.node import Node
from mlref.old.induction.tree import Tree
from mlref.old.induction.upward import UpwardPass
from mlref.old.pruning.passes import below
from mlref.working import Formula, Step, Working, abridged, amount, decimal


def tell_collapse(log: Log, tree: Tree, undone: Array, as_leaf: Array, as_subtree: Array) -> None:
    """Tell which subtrees were collapsed. `tree` is as it was before."""
    log.begin("Collapsing", "A subtree that makes no fewer training errors than a leaf is undone.")
    for _, node in log.shallow(tree, np.flatnonzero(undone & ~below(tree, undone) & ~tree.is_leaf)):
        log.add(
            f"{place(path_to(node))}: the subtree's errors are {amount(as_subtree[node.number])} "
            f"and a leaf's {amount(as_leaf[node.number])}, so it becomes a leaf, {node.majority}."
        )
    log.end(if_empty="There is none.")


class Wave(NamedTuple):
    """The costs and verdicts of one wave of error-based pruning."""

    nodes: Array
    as_leaf: Array
    as_subtree: Array
    heaviest: Array
    if_raised: Array
    to_leaf: Array
    to_raise: Array


@contextmanager
def narrated(
    log: Log | None, up: UpwardPass, confidence: float, slack: float
) -> Iterator[Callable[[Wave], None]]:
    """Gives the function that tells each wave of error-based pruning, if there is a log."""
    if log is None:
        yield lambda wave: None
        return
    log.begin(
        "Pruning",
        "From the leaves up, a leaf with e errors in n rows is charged U(n, e): the upper limit "
        f"of its errors at confidence {confidence:g}. A subtree costs the sum over its leaves. "
        f"The simpler choice wins unless it costs over {slack:g} more.",
    )
    yield partial(_tell_wave, log, up)
    log.end(if_empty="The tree is a single leaf, so there is nothing to prune.")


def _tell_wave(log: Log, up: UpwardPass, wave: Wave) -> None:
    """Tell one wave, before the tree is changed."""
    for at, node in log.shallow(up.tree, wave.nodes):
        assert node.attribute
        values = {
            name: float(getattr(wave, name)[at]) for name in ("as_leaf", "as_subtree", "if_raised")
        }
        children = [child for _, child in node.branches if child]
        costs = [decimal(up.cost_as_subtree(child.number)) for child in children]
        charges = [
            cost if child.attribute else _charge(child)
            for child, cost in zip(children, costs, strict=True)
        ]
        sums = dict.fromkeys([abridged(charges, " + "), abridged(costs, " + ")])
        steps: list[Step] = [
            f"{census(node.counts, log.header)}. It tests {node.attribute.name}.",
            Formula("as a leaf", [_charge(node)], values["as_leaf"]),
            Formula("as it stands", list(sums), values["as_subtree"]),
        ]
        heaviest = Node(up.tree, log.header, int(wave.heaviest[at]))
        if heaviest.attribute and np.isfinite(values["if_raised"]):
            name = f"with its heaviest branch raised ({branch_into(heaviest)})"
            steps.append(Formula(name, [], values["if_raised"]))

        if wave.to_leaf[at]:
            steps.append(f"Prune it to a leaf, {node.majority}.")
        elif wave.to_raise[at]:
            steps.append("Raise that branch into its place, and prune the result afresh.")
        else:
            steps.append("Keep it.")
        log.add(Working(place(path_to(node)), steps, values))


def _charge(leaf: Node) -> str:
    return f"U({amount(leaf.weight)}, {amount(leaf.errors)})"
