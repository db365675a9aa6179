"""The workings of methods that weigh up one node at a time."""

from collections.abc import Callable, Iterable
from typing import Any

import numpy as np

from mlref.backend import Array
from mlref.estimates import first_best
from mlref.old.induction.narration.log import Log
from mlref.old.induction.narration.phrases import census, fraction, path_to, place
from mlref.old.induction.node import Node
from mlref.old.induction.tree import Tree
from mlref.old.pruning.held_out import HeldOutErrors
from mlref.old.pruning.passes import Verdicts, below
from mlref.working import Formula, Step, Working, abridged, amount, decimal


def tell_nodes(
    log: Log,
    tree: Tree,
    prune: Array,
    introduction: str,
    steps: Callable[[Node], Iterable[Step]],
    top_down: bool = False,
    **values: Array,
) -> None:
    """A section for each inner node, in the order of the pass, with `steps` and the verdict."""
    log.begin("Pruning", introduction)
    nodes = np.flatnonzero(~tree.is_leaf & ~(top_down & below(tree, prune)))
    for _, node in log.shallow(tree, nodes if top_down else nodes[::-1]):
        assert node.attribute
        opening = f"{census(node.counts, log.header)}. It tests {node.attribute.name}."
        verdict = f"Prune it to a leaf, {node.majority}." if prune[node.number] else "Keep it."
        mine = {name: float(array[node.number]) for name, array in values.items()}
        log.add(Working(place(path_to(node)), [opening, *steps(node), verdict], mine))
    log.end(if_empty="The tree is a single leaf, so there is nothing to prune.")


def _children(node: Node) -> list[Node]:
    return [child for _, child in node.branches if child]


def _costs(verdicts: Verdicts) -> dict[str, Any]:
    return {"as_leaf": verdicts.as_leaf, "as_subtree": verdicts.as_subtree}


def tell_minimum_error(
    log: Log, tree: Tree, verdicts: Verdicts, m: float | None = None, prior: Array = None
) -> None:
    """By the Laplace estimate, or by the m-estimate if `m` is given."""
    k = tree.counts.shape[1]

    def static(node: Node) -> str:
        n = amount(node.weight)
        if m is None:
            return f"({amount(node.weight - max(node.counts))} + {k} − 1) / ({n} + {k})"
        c = first_best(node.counts + m * prior)
        return f"1 − ({amount(node.counts[c])} + {m:g} × {decimal(prior[c])}) / ({n} + {m:g})"

    def steps(node: Node) -> Iterable[Step]:
        children = _children(node)
        for child in children[:12]:
            if child.attribute is None:
                name = f"error of the leaf ({path_to(child)[-1]})"
                yield Formula(name, [static(child)], verdicts.cost[child.number])
        terms = [
            f"{fraction(c.weight, node.weight)} × {decimal(verdicts.cost[c.number])}"
            for c in children
        ]
        yield Formula("backed-up error", [abridged(terms, " + ")], verdicts.as_subtree[node.number])
        yield Formula("static error", [static(node)], verdicts.as_leaf[node.number])

    estimate = (
        "(e + k − 1) / (n + k)" if m is None else f"1 less its highest m-estimate, with m = {m:g}"
    )
    introduction = (
        f"A node's static error is {estimate}. From the leaves up, it is pruned if that is no "
        "higher than the error backed up from its children."
    )
    tell_nodes(log, tree, verdicts.prune, introduction, steps, **_costs(verdicts))


def tell_reduced_error(log: Log, tree: Tree, verdicts: Verdicts, errors: HeldOutErrors) -> None:
    """In errors on the pruning set."""

    def steps(node: Node) -> Iterable[Step]:
        at = node.number
        terms = [amount(verdicts.cost[child.number]) for child in _children(node)]
        terms += [amount(errors.stranded[at])] * bool(errors.stranded[at])
        yield f"Pruning rows that reach it: {amount(errors.reached[at])}."
        total = f"{abridged(terms, ' + ')} = {amount(verdicts.as_subtree[at])}"
        yield f"Errors on them as it stands: {total}."
        yield f"Errors as a leaf that predicts {node.majority}: {amount(verdicts.as_leaf[at])}."

    introduction = "From the leaves up, a node is pruned if a leaf errs no more on the pruning set."
    tell_nodes(log, tree, verdicts.prune, introduction, steps, **_costs(verdicts))


def tell_pessimistic(
    log: Log, tree: Tree, as_leaf: Array, as_subtree: Array, spread: Array, prune: Array
) -> None:
    """From the root down, leaving out what lies below a pruned node."""
    leaves = tree.sum_over_leaves(np.ones(len(tree)))

    def steps(node: Node) -> Iterable[Step]:
        at, n = node.number, amount(node.weight)
        charged, plain = amount(as_subtree[at]), amount(as_subtree[at] - leaves[at] / 2)
        yield Formula("as it stands", [f"{plain} + {leaves[at]:.0f}/2"], as_subtree[at])
        root = [f"√({charged} × ({n} − {charged}) / {n})"] * bool(spread[at])
        yield Formula("its standard error", root, spread[at])
        yield Formula("as a leaf", [f"{amount(as_leaf[at] - 0.5)} + 1/2"], as_leaf[at])

    introduction = (
        "Each leaf is charged its errors and a half. From the root down, a node is pruned if a "
        "leaf costs no more than its subtree plus one standard error."
    )
    figures = {"as_leaf": as_leaf, "as_subtree": as_subtree, "standard_error": spread}
    tell_nodes(log, tree, prune, introduction, steps, top_down=True, **figures)


def tell_mdl(log: Log, tree: Tree, verdicts: Verdicts, split_cost: Array) -> None:
    """In bits."""

    def steps(node: Node) -> Iterable[Step]:
        at = node.number
        terms = [
            "1",
            decimal(split_cost[at]),
            *(decimal(verdicts.cost[c.number]) for c in _children(node)),
        ]
        yield Formula("as it stands", [abridged(terms, " + ")], verdicts.as_subtree[at])
        yield Formula(
            "as a leaf", [f"1 + {decimal(verdicts.as_leaf[at] - 1)}"], verdicts.as_leaf[at]
        )

    introduction = (
        "A leaf costs one bit and then its rows' classes. A subtree costs one bit, its test, and "
        "its children. From the leaves up, the shorter is kept."
    )
    tell_nodes(log, tree, verdicts.prune, introduction, steps, **_costs(verdicts))


def tell_significance(log: Log, tree: Tree, p: Array, level: float) -> None:
    """For a finished tree. During growth, the p-values are in each node's own working."""
    introduction = f"From the root down, a test is kept if its p-value is below {level:g}."

    def steps(node: Node) -> Iterable[Step]:
        yield Formula("p", [], p[node.number])

    tell_nodes(log, tree, p >= level, introduction, steps, top_down=True, p=p)
