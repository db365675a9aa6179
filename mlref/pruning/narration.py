"""The working of each pruning method, in words. Every cost and verdict was reached elsewhere."""

from collections.abc import Callable, Iterable, Sequence
from typing import TYPE_CHECKING, Any

import numpy as np

from mlref.backend import Array
from mlref.estimates import first_best
from mlref.induction.narration import branch_into, census, path_to, place, see_more
from mlref.induction.node import Node
from mlref.induction.tree import Tree
from mlref.kernels.entries import NOWHERE
from mlref.kernels.upward import UpwardPass
from mlref.pruning.base import Verdicts, below
from mlref.pruning.held_out import HeldOutErrors, total_while_kept
from mlref.working import (
    Figures,
    Formula,
    Step,
    Trace,
    Working,
    abridged,
    amount,
    decimal,
    fraction,
)

if TYPE_CHECKING:
    from mlref.pruning.cost_complexity import Links

MOST_TREES = 25


class Decisions:
    """A section with a decision for each of some nodes. Deep ones are counted, but not told."""

    def __init__(self, trace: Trace, title: str, introduction: str) -> None:
        self.trace, self._untold = trace.section(title, introduction), 0

    def shallow(self, tree: Tree, nodes: Array) -> list[tuple[int, Node]]:
        """Those of some nodes whose decisions are to be told, each with its place in `nodes`."""
        above, steps = nodes, 0
        while steps < self.trace.depth and (above != NOWHERE).any():
            above, steps = np.where(above == NOWHERE, NOWHERE, tree.parent[above]), steps + 1
        places = np.flatnonzero(above == NOWHERE).tolist()
        self._untold += len(nodes) - len(places)
        return [(at, Node(tree, self.trace.header, int(nodes[at]))) for at in places]

    def end(
        self, if_empty: str = "The tree is a single leaf, so there is nothing to prune."
    ) -> None:
        """Close the section, saying what was left out."""
        if self._untold:
            deeper = f"Deeper decisions, not shown: {self._untold:,}. {see_more(self.trace.depth)}"
            self.trace.steps.insert(1, deeper)
        elif len(self.trace.steps) == 1:
            self.trace.add(if_empty)


# C4.5


def collapse(trace: Trace, tree: Tree, undone: Array, as_leaf: Array, as_subtree: Array) -> None:
    """Tell which subtrees were collapsed. `tree` is as it was before."""
    rule = "A subtree that makes no fewer training errors than a leaf is undone."
    told = Decisions(trace, "Collapsing", rule)
    for _, node in told.shallow(
        tree, np.flatnonzero(undone & ~below(tree, undone) & ~tree.is_leaf)
    ):
        told.trace.add(
            f"{place(path_to(node))}: the subtree's errors are {amount(as_subtree[node.number])} "
            f"and a leaf's {amount(as_leaf[node.number])}, so it becomes a leaf, {node.majority}."
        )
    told.end(if_empty="There is none.")


class ErrorBasedTrace(Decisions):
    """Tells error-based pruning as it goes, since raising changes the tree."""

    def __init__(self, trace: Trace, up: UpwardPass, confidence: float, slack: float) -> None:
        super().__init__(
            trace,
            "Pruning",
            "From the leaves up, a leaf with e errors in n rows is charged U(n, e): the upper "
            f"limit of its errors at confidence {confidence:g}. A subtree costs the sum over its "
            f"leaves. The simpler choice wins unless it costs over {slack:g} more.",
        )
        self._up = up

    def wave(
        self,
        nodes: Array,
        as_leaf: Array,
        as_subtree: Array,
        heaviest: Array,
        if_raised: Array,
        to_leaf: Array,
        to_raise: Array,
    ) -> None:
        """Tell the costs and verdicts of some nodes, before the tree is changed."""
        up, header = self._up, self.trace.header
        for at, node in self.shallow(up.tree, nodes):
            assert node.attribute
            children = _children(node)
            costs = [*map(decimal, up.cost_as_subtree(np.array([c.number for c in children])))]
            charges = [
                cost if child.attribute else _charge(child)
                for child, cost in zip(children, costs, strict=True)
            ]
            sums = dict.fromkeys([abridged(charges, " + "), abridged(costs, " + ")])
            steps: list[Step] = [
                f"{census(node.counts, header)}. It tests {node.attribute.name}.",
                Formula("as a leaf", [_charge(node)], float(as_leaf[at])),
                Formula("as it stands", list(sums), float(as_subtree[at])),
            ]
            branch = Node(up.tree, header, int(heaviest[at]))
            if branch.attribute and np.isfinite(if_raised[at]):
                name = f"with its heaviest branch raised ({branch_into(branch)})"
                steps.append(Formula(name, [], float(if_raised[at])))

            if to_leaf[at]:
                steps.append(f"Prune it to a leaf that predicts {node.majority}.")
            elif to_raise[at]:
                steps.append("Raise that branch into its place, and prune the result afresh.")
            else:
                steps.append("Keep it.")
            figures = {"as_leaf": as_leaf, "as_subtree": as_subtree, "if_raised": if_raised}
            values = {name: float(array[at]) for name, array in figures.items()}
            self.trace.add(Working(place(path_to(node)), steps, values))


def _charge(leaf: Node) -> str:
    return f"U({amount(leaf.weight)}, {amount(leaf.errors)})"


# Methods that weigh up one node at a time


def _nodes(
    trace: Trace,
    tree: Tree,
    prune: Array,
    introduction: str,
    steps: Callable[[Node], Iterable[Step]],
    top_down: bool = False,
    **values: Array,
) -> None:
    """A section for each inner node, in the order of the pass, with `steps` and the verdict."""
    told = Decisions(trace, "Pruning", introduction)
    nodes = np.flatnonzero(~tree.is_leaf & ~(top_down & below(tree, prune)))
    for _, node in told.shallow(tree, nodes if top_down else nodes[::-1]):
        assert node.attribute
        opening = f"{census(node.counts, trace.header)}. It tests {node.attribute.name}."
        verdict = (
            f"Prune it to a leaf that predicts {node.majority}."
            if prune[node.number]
            else "Keep it."
        )
        mine = {name: float(array[node.number]) for name, array in values.items()}
        told.trace.add(Working(place(path_to(node)), [opening, *steps(node), verdict], mine))
    told.end()


def _children(node: Node) -> list[Node]:
    return [child for _, child in node.branches if child]


def _costs(verdicts: Verdicts) -> dict[str, Any]:
    return {"as_leaf": verdicts.as_leaf, "as_subtree": verdicts.as_subtree}


def minimum_error(
    trace: Trace, tree: Tree, verdicts: Verdicts, m: float, prior: Array | None = None
) -> None:
    """By the m-estimate. With no prior and one pseudo-count for each class, it is Laplace's."""
    k = tree.counts.shape[1]
    is_laplace = prior is None and m == k
    shares = np.full(k, 1 / k) if prior is None else prior

    def static(node: Node) -> str:
        n = amount(node.weight)
        if is_laplace:
            return f"({amount(node.weight - max(node.counts))} + {k} − 1) / ({n} + {k})"
        c = int(first_best(node.counts + m * shares))
        return f"1 − ({amount(node.counts[c])} + {m:g} × {decimal(shares[c])}) / ({n} + {m:g})"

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
        "(e + k − 1) / (n + k)" if is_laplace else f"1 minus its highest m-estimate, with m = {m:g}"
    )
    introduction = (
        f"A node's static error is {estimate}. From the leaves up, it is pruned if that is no "
        "higher than the error backed up from its children."
    )
    _nodes(trace, tree, verdicts.prune, introduction, steps, **_costs(verdicts))


def reduced_error(trace: Trace, tree: Tree, verdicts: Verdicts, errors: HeldOutErrors) -> None:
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
    _nodes(trace, tree, verdicts.prune, introduction, steps, **_costs(verdicts))


def pessimistic(
    trace: Trace, tree: Tree, as_leaf: Array, as_subtree: Array, spread: Array, prune: Array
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
    _nodes(trace, tree, prune, introduction, steps, top_down=True, **figures)


def mdl(trace: Trace, tree: Tree, verdicts: Verdicts, split_cost: Array) -> None:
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
    _nodes(trace, tree, verdicts.prune, introduction, steps, **_costs(verdicts))


def significance(trace: Trace, tree: Tree, p: Array, level: float) -> None:
    """For a finished tree. During growth, the p-values are in each node's own working."""
    introduction = f"From the root down, a test is kept if its p-value is below {level:g}."

    def steps(node: Node) -> Iterable[Step]:
        yield Formula("p", [], p[node.number])

    _nodes(trace, tree, p >= level, introduction, steps, top_down=True, p=p)


# Methods that pick one tree from a sequence of ever smaller ones


def _sequence(head: Sequence[str], columns: Sequence[Sequence[str]], chosen: int) -> list[Step]:
    """The trees around the chosen one, as a table."""
    rows = [[*row, "chosen" * (at == chosen)] for at, row in enumerate(zip(*columns, strict=True))]
    start = max(0, min(chosen - MOST_TREES // 2, len(rows) - MOST_TREES))
    note = [f"These are {MOST_TREES} of the {len(rows):,} trees."] * (len(rows) > MOST_TREES)
    return [*note, Figures([*head, ""], rows[start : start + MOST_TREES])]


def _leaves(tree: Tree, lasts_until: Array, limits: Array) -> Array:
    return 1 + total_while_kept(lasts_until, np.maximum(tree.n_children - 1, 0), limits)


def critical_value(
    trace: Trace,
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
        trace.add(Working("The sequence of trees", [rule, *table]))

    def steps(node: Node) -> Iterable[Step]:
        yield Formula("G of its split", [], score[node.number])
        yield Formula("highest G here or below", [], strongest[node.number])

    introduction = f"A node is pruned if no split at or below it has a G of {decimal(value)}."
    _nodes(trace, tree, strongest < value, introduction, steps, g=score, strongest=strongest)


def cost_complexity(
    trace: Trace,
    tree: Tree,
    links: "Links",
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
    trace.add(Working("The sequence of trees", steps + _sequence(head, columns, chosen), values))

    def node_steps(node: Node) -> Iterable[Step]:
        at, n = node.number, amount(tree.counts[0].sum())
        yield Formula("g", [f"{amount(links.saved[at])} / ({n} × {links.extra[at]})"], links.g[at])

    introduction = (
        "A node's g is the errors that its subtree saves, per training row and extra leaf, once "
        f"the weaker links below it are gone. It is pruned if g is at most α = {alpha:.4g}."
    )
    _nodes(trace, tree, links.g <= alpha, introduction, node_steps, top_down=True, g=links.g)
