"""The workings of the soft learners. What they share with crisp trees is told by the grower."""

from collections.abc import Iterator, Sequence
from dataclasses import replace

import numpy as np

from mlref.backend import Array
from mlref.data import Header
from mlref.data.table import value_text
from mlref.estimates import first_best
from mlref.fuzzy.soft.ramps import NumberNode, RampNode, RampRouter
from mlref.fuzzy.soft.tuning import Collapses
from mlref.induction.growth import Level
from mlref.induction.narration import MOST_ROWS, GrowthTrace, place
from mlref.induction.tree import Tree
from mlref.working import Figures, Formula, Step, Trace, Working, abridged, decimal

MOST_TREES = 3
"""How many classes' trees have their fit told."""


def _told(trace: GrowthTrace, level: Level, mask: Array) -> Iterator[tuple[int, list[Step]]]:
    """Those of a level's marked nodes whose search is shown, and their steps so far."""
    if level.depth < trace.depth:
        for node in np.flatnonzero(mask).tolist():
            if steps := trace.steps_of(node):
                yield node, steps


class RampTrace(GrowthTrace):
    """Tells the growth of Peng and Flach's tree."""

    def __init__(self, trace: Trace, router: RampRouter, deviations: float) -> None:
        super().__init__(trace)
        self.router, self.deviations = router, deviations

    def widths(self, level: Level, width: Array) -> None:
        """Say where the widths of a level's ramps came from."""
        for node, steps in _told(self, level, width > 0):
            product = f"{self.deviations:g} × {width[node] / self.deviations:.4g}"
            why = "A row on the ramp counts partly on each side, so the counts above are fractions."
            ramp = Formula("width, from the standard deviation", [product], width[node])
            steps.append(Working("The ramp", [ramp, why], {"width": width[node]}))

    def grown(self, tree: Tree) -> None:
        """An empty leaf answers by all its parent's counts, with the weak pieces."""
        super().grown(self.router.finished(tree)[0])


def fits(
    trace: GrowthTrace, level: Level, width: Array, left: Array, right: Array, error: Array
) -> None:
    """Give the outcome of the search for the widths of a regression tree's ramps."""
    for node, steps in _told(trace, level, ~np.isnan(error)):
        found = {"width": width, "left label": left, "right label": right, "squared error": error}
        values = {name: float(figures[node]) for name, figures in found.items()}
        how = "Golden-section search finds the width, with least-squares labels at each try."
        table = Figures(["", "best"], [[name, decimal(value)] for name, value in values.items()])
        steps.append(Working("The ramp", [how, table], values))


def one_class(trace: Trace, header: Header, number: int) -> Trace | None:
    """The section for one class's tree. Only the first few get one."""
    if number == MOST_TREES:
        trace.section("The other classes", "Their trees are made in the same way.")
    if number >= MOST_TREES:
        return None
    aim = f"The target is 1 for {header.classes[0]}, and 0 for the rest. Its variance is Gini / 2."
    return trace.section(f"The tree for {header.classes[0]}", aim, header=header)


def pruning(trace: Trace, sequence: Collapses, removed: int, allowed: float) -> None:
    """Show the sequence of ever smaller trees, and the choice among them."""
    error, best = sequence.error, int(sequence.error.argmin())
    how = "Tests are collapsed one by one, the one of least squared error first."
    section = trace.section("Pruning", how)
    spaced = np.linspace(0, len(error) - 1, min(len(error), MOST_ROWS)).round().astype(int)
    marks = {best: "least", removed: "chosen"}
    body = [
        [str(len(error) - k), decimal(error[k]), marks.get(k, "")]
        for k in sorted({*spaced, *marks})
    ]
    section.add(Figures(["leaves", "mean absolute error on the pruning set", ""], body))
    limit = f"{decimal(error[best])} + {allowed:g} × {decimal(sequence.standard_error)}"
    section.add(Formula("limit, from the standard error", [limit], sequence.limit(allowed)))
    section.add("The smallest tree within that limit is chosen.")


def tuning(trace: Trace, title: str, errors: list[float]) -> None:
    """Show how the squared error on all the training rows fell."""
    what = "The squared error on all the training rows, after each step that helped:"
    body = [[str(step or "start"), decimal(error)] for step, error in enumerate(errors)]
    trace.add(Working(title, [what, Figures(["step", "squared error"], body)], {"errors": errors}))


def blend(root: RampNode, cells: Array, max_paths: int | None, answer: Array) -> Working:
    """The working of a prediction that blends class shares."""
    likely = np.flatnonzero(answer)
    names = [f"P({root.header.classes[c]})" for c in likely]
    steps = _journey(root, cells, max_paths, dict(zip(names, likely, strict=True)))
    steps.append(f"The prediction is {root.header.classes[first_best(answer)]}.")
    return Working("Classifying one row", steps, {"probabilities": answer})


def contest(
    roots: Sequence[NumberNode], cells: Array, max_paths: int | None, header: Header, answer: Array
) -> Working:
    """The working of a prediction by one regression tree for each class."""
    steps: list[Step] = [
        Working(
            f"The tree for {root.header.classes[0]}",
            _journey(root, cells, max_paths, {"output": 0}),
        )
        for root in roots[:MOST_ROWS]
    ]
    if len(roots) > MOST_ROWS:
        steps.append(f"Only the first {MOST_ROWS} of {len(roots):,} trees are shown.")
    rule = "The output is clipped to between 0 and 1, and any other class gets the rest."
    if len(roots) > 1:
        rule = "The outputs are clipped to between 0 and 1, and scaled to add up to 1."
    body = [[str(header.classes[c]), decimal(answer[c])] for c in np.flatnonzero(answer)]
    verdict = f"The prediction is {header.classes[first_best(answer)]}."
    steps.append(Working("The answer", [rule, Figures(["class", "probability"], body), verdict]))
    return Working("Classifying one row", steps, {"probabilities": answer})


def _journey(
    root: RampNode, cells: Array, max_paths: int | None, outputs: dict[str, int]
) -> list[Step]:
    """How each test divides the row, and the sums that give the `outputs`: places in a label."""
    ((_, ends),) = root.ramps.ends(cells, max_paths)
    heaviest = ends.node[np.argsort(-ends.weights, kind="stable")[:MOST_ROWS]]
    membership = root.tree.sum_below(np.bincount(ends.node, ends.weights, len(root.tree)))
    is_shown = root.tree.sum_below(np.isin(np.arange(len(root.tree)), heaviest)) > 0
    labels = root.ramps.label.reshape(len(root.tree), -1)[:, list(outputs.values())]

    tests: list[Step] = []
    rests: dict[int, str] = {}
    pending: list[tuple[RampNode, list[str]]] = [(root, [])]
    while pending:
        node, path = pending.pop()
        if node.number in heaviest:
            weak = " (too weak to go on)" if node.attribute else ""
            rests[node.number] = (" and ".join(path) or "the root") + weak
            continue
        assert node.attribute
        taken = [(f"{node.attribute.name} {c}", child) for c, child in node.branches if child]
        taken = [(words, child) for words, child in taken if membership[child.number]]
        parts = {
            words: membership[child.number] / membership[node.number] for words, child in taken
        }
        tests.append(Working(place(path), list(_division(node, cells[0], parts))))
        below = [(words, child.number) for words, child in taken if is_shown[child.number]]
        pending += [(replace(node, number=n), [*path, words]) for words, n in reversed(below)]

    steps: list[Step] = [Working("The paths", tests)] if tests else []
    more = len(ends) > len(rests)
    sums: list[Step] = [
        "Memberships multiply along each path." + " Only the largest are shown." * more
    ]
    body = [[words, *map(decimal, [membership[n], *labels[n]])] for n, words in rests.items()]
    heads = ["label"] if isinstance(root, NumberNode) else outputs
    sums.append(Figures(["leaf", "membership", *heads], body))
    for column, name in enumerate(outputs):
        terms = [f"{decimal(membership[n])} × {_signed(labels[n, column])}" for n in rests]
        total = float(ends.weights @ labels[ends.node, column])
        sums.append(Formula(name, [abridged(terms, " + ") + " + …" * more], total))
    return [*steps, Working("The leaves", sums)]


def _division(node: RampNode, row: Array, parts: dict[str, float]) -> Iterator[Step]:
    """What one test does with the row. `parts` has the share of each branch that it takes."""
    attribute, cell = node.attribute, float(row[node.tree.tests.column[node.number]])
    assert attribute
    if np.isnan(cell) or (attribute.labels and len(parts) > 1):
        shares = abridged([f"{decimal(share)} to {words}" for words, share in parts.items()], "; ")
        yield f"{attribute.name} is missing or new here, so the row is shared out: {shares}."
        return
    value = attribute.labels[int(cell)] if attribute.labels else value_text(attribute, cell)
    if len(parts) == 1:
        yield f"{attribute.name} is {value}, so follow {next(iter(parts))}."
        return
    assert node.threshold is not None
    yield f"{attribute.name} is {value}, which is on the ramp, so follow both branches."
    past = f"{cell:.12g} − {node.threshold:.6g}" if abs(cell) < 1e3 * node.width else None
    past = past or f"{cell - node.threshold:.4g}"
    share = f"0.5 − ({past}) / {node.width:.4g}".replace("− -", "+ ").replace("(-", "(−")
    yield Formula("share on the left", [share], next(iter(parts.values())))


def _signed(number: float) -> str:
    return f"({decimal(number)})" if number < -1e-12 else decimal(number)
