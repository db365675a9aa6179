"""Grow a tree by hand, beside the choices of ID3 and C4.5, and send a row down it.

The reader's tests are handed to the growth loop in place of an algorithm's, as CTC's vote is. The
state keeps each under its node's path, which is the branches from the root, such as `/0/1`.
"""

from functools import lru_cache
from html import escape
from typing import Any, NamedTuple

import numpy as np

from mlref.backend import Array
from mlref.criteria import ENTROPY
from mlref.data.table import value_text
from mlref.display.picture import COLOURS, GREY
from mlref.display.trees import Drawing
from mlref.induction import narration
from mlref.induction.growth import Grower, Level
from mlref.induction.learner import TreeLearner
from mlref.induction.node import Node, conditions
from mlref.induction.rules import Split, any_reason
from mlref.induction.tree import NodeTests, Tree
from mlref.kernels.counting import count
from mlref.kernels.entries import LEAF, NOWHERE, Entries
from mlref.lab.explorables.page import Page, link
from mlref.lab.explorables.plot import Axis, Plot
from mlref.lab.explorables.tables import Source, chosen_table, edit_cells, starting_row
from mlref.trees import C45, ID3
from mlref.working import Formula, Step, decimal, percent

MOST_VALUES = 30
"""A test with more branches could not be drawn."""

Tests = tuple[tuple[str, int, float | None], ...]
"""The path, the column and any threshold of each test."""

_PLAIN = C45(threshold_penalty=False)  # its scores are the plain gain and gain ratio


class Grown(NamedTuple):
    """A tree, with the path of each node and the level that it is in."""

    model: TreeLearner
    paths: list[str]
    levels: list[Level]


def show(page: Page) -> None:
    """The tree beside the node in hand, and then one row's way down."""
    source = chosen_table(page, "weather-numeric")
    _edit_tests(page)
    tests = tuple((path, *test) for path, test in page.state.get("tests", {}).items())
    model, paths, _ = grown(source, tests)
    if page.changed == "node":
        page.forget("attribute", "threshold")
    if page.changed == "attribute":
        page.forget("threshold")
    number = int(page.number("node", 0, 0, len(paths) - 1))

    with page.inside("columns"):
        with page.inside():
            page.heading("Your tree")
            nodes = range(len(paths))
            links = [f"n{n} [{link('node', n, 'Pick this node')}]" for n in nodes]
            page.graph(Drawing(model.root_, nodes, marked=number).dot(), "Your tree", links)
            for name, tree in ("Yours", model), ("C4.5's", _c45(source)):
                accuracy = tree.score(source.X, source.header.classes[source.training.y])
                leaves = f"{tree.n_leaves_} {'leaf' if tree.n_leaves_ == 1 else 'leaves'}"
                page.say(f"{name} has {leaves}, and gets {percent(accuracy)} of the rows right.")
        with page.inside():
            _show_node(page, source, tests, number)
    _send_row(page, source, model)


def _edit_tests(page: Page) -> None:
    """Act on the buttons. Whatever was below a node goes when its test does."""
    if page.changed in ("split", "leaf"):
        path, *test = page.state["offer"]
        tests = page.state.get("tests", {})
        kept = {other: tests[other] for other in tests if not f"{other}/".startswith(f"{path}/")}
        page.state["tests"] = kept | ({path: test} if page.changed == "split" else {})
    if page.changed == "restart":
        page.forget("tests", "node", "attribute", "threshold")


@lru_cache(4)
def _c45(source: Source) -> C45:
    return C45().fit_examples(source.training)


@lru_cache(4)
def grown(source: Source, tests: Tests) -> Grown:
    """The tree that has these tests."""
    wanted = {path: (column, threshold) for path, column, threshold in tests}
    paths: list[str] = []
    levels: list[Level] = []

    def pick(grower: Grower, level: Level, is_open: Array) -> NodeTests:
        for parent, branch in zip(level.parent, level.branch, strict=True):
            paths.append("" if parent == NOWHERE else f"{paths[parent]}/{branch}")
            levels.append(level)
        picked = [wanted.get(path, (LEAF, None)) for path in paths[level.start :]]
        columns, thresholds = zip(*picked, strict=True)
        return NodeTests.of(np.array(columns))._replace(threshold=np.array(thresholds, float))

    grower = C45().grower(source.training.on_backend().rows())
    grower.pick = pick
    return Grown(_c45(source).with_tree(grower.grow_levels(grower.rows)), paths, levels)


@lru_cache(16)
def _choice(learner: type[TreeLearner], source: Source, tests: Tests, number: int) -> NodeTests:
    """The test that an algorithm would put at one node of the reader's tree."""
    level = grown(source, tests).levels[number]
    grower = learner().grower(level.rows)
    is_this = level.start + np.arange(len(level.counts)) == number
    is_open = is_this & ~any_reason(grower.stop(level))
    can_test = grower.splitter.thresholds or any(a.labels for a in source.X.attributes)
    if not (can_test and is_open.any()):
        return NodeTests.leaves(1).at(0)
    return grower.best_tests(level, is_open).at(number - level.start)


def _show_node(page: Page, source: Source, tests: Tests, number: int) -> None:
    """The controls that try a test at a node, its working, and what the algorithms would do."""
    model, paths, levels = grown(source, tests)
    node, level = Node(model.tree_, source.header, number), levels[number]
    entries = level.rows.entries.where(level.rows.entries.node == number - level.start)
    page.heading(narration.place(narration.path_to(node)))
    page.say(f"{narration.census(node.counts, source.header)}.")
    with page.inside("controls"):
        column = page.select("attribute", "Try a test of", source.X.names, _tested(node))
    attribute = source.X.attributes[column]

    values, tables = _counts(source, entries, column)
    threshold = None
    with page.inside():
        if attribute.labels is None and len(values) > 1:
            own = node.threshold if node.attribute == attribute else None
            threshold = _drag_threshold(page, attribute.name, values, tables, node.weight, own)
            is_left = values <= threshold
            tables = np.array([tables[is_left].sum(axis=0), tables[~is_left].sum(axis=0)])
            branches = conditions(attribute, threshold, None)
        else:
            branches = [attribute.labels[int(v)] if attribute.labels else "" for v in values]
    divides = 2 <= int(np.count_nonzero(tables.sum(axis=1))) <= MOST_VALUES
    page.state["offer"] = [paths[number], column, threshold]
    with page.inside("controls"):
        page.button("split", "Split on this test", divides)
        page.button("leaf", "Make it a leaf", node.attribute is not None)
        page.button("restart", "Start again", bool(tests))

    steps: list[Step] = [f"A test needs rows in at least 2 branches, and {MOST_VALUES} at most."]
    if divides:
        scores = _PLAIN.score_split(Split(tables, np.array(node.weight)))._asdict()
        found = narration.Candidate(attribute, branches, tables, node.weight, scores, *_NO_OFFER)
        before = float(ENTROPY.of(tables.sum(axis=0)))
        entropy = narration.impurity_sum(node.counts, ENTROPY)
        steps = [Formula("entropy", [entropy], float(ENTROPY.of(np.array(node.counts))))]
        steps += narration.count_table(found, source.header, ENTROPY)
        steps += narration.gain_steps(found, before, ENTROPY)
    page.working(f"The working for {attribute.name}", steps)

    choices = {"ID3, which tests no numbers": ID3, "C4.5, before it prunes": C45}
    words = [
        [name, _words(source, _choice(kind, source, tests, number))]
        for name, kind in choices.items()
    ]
    page.table(["Algorithm", "Its choice at this node"], words)


_NO_OFFER: Any = None, (0, 0)  # only the MDL correction looks at these


def _tested(node: Node) -> int:
    return max(int(node.tree.tests.column[node.number]), 0)


def _words(source: Source, test: NodeTests) -> str:
    if test.column == LEAF:
        return "a leaf"
    attribute = source.X.attributes[test.column]
    cut = "" if attribute.labels else f" <= {value_text(attribute, float(test.threshold))}"
    return escape(attribute.name + cut)


def _counts(source: Source, entries: Entries, column: int) -> tuple[Array, Array]:
    """The values that a column has at a node, in order, and the class counts of each."""
    known = entries.where(~np.isnan(source.X.cells[entries.row, column]))
    values, place = np.unique(source.X.cells[known.row, column], return_inverse=True)
    shape = len(values), len(source.header.classes)
    return values, count([place, source.training.y[known.row]], shape, known.weights)


def _drag_threshold(
    page: Page, name: str, values: Array, counts: Array, weight: float, own: float | None
) -> float:
    """The gain of every cut, above the rows, with a handle. It starts at the best cut."""
    left = counts.cumsum(axis=0)[:-1]
    sides = np.stack([left, np.maximum(counts.sum(axis=0) - left, 0)], axis=1)
    gains = _PLAIN.score_split(Split(sides, np.array(weight))).gain
    best = float(values[gains.argmax() :][:2].mean())

    top = max(gains.max(), 0.01) * 1.1
    plot = Plot(Axis(name, values), Axis("gain", [0, top]))
    threshold = best if own is None else own
    if "threshold" in page.state:
        threshold = plot.x.rounded(page.number("threshold", best, values[0], values[-1]))
    plot.line(values.repeat(2)[1:-1], gains.repeat(2), GREY)
    value, label = np.nonzero(counts)
    plot.dots(values[value], top * 0.05 * (1 + label % len(COLOURS)), label)
    plot.upright(threshold)
    plot.handle("threshold", "The threshold", threshold, "threshold", "currentColor")
    plot.show(page, f"The gain of each threshold. The highest is {decimal(gains.max())}.")
    return threshold


def _send_row(page: Page, source: Source, model: TreeLearner) -> None:
    page.heading("Send a row down")
    with page.inside("controls"):
        row = starting_row(page, source)
        edit_cells(page, row, sorted(set(model.tree_.tests.column.tolist()) - {LEAF}))
    working = model.explain(row)
    with page.inside("columns"):
        dot = Drawing(model.root_, range(len(model.tree_))).dot()
        page.graph(dot, "The row's way down", lit_paths(model.tree_, working.values["shares"]))
        page.working(working.title, working.steps)


def lit_paths(tree: Tree, ends: dict[int, float]) -> list[str]:
    """Statements of DOT that mark the paths to some nodes, each by how much of a row ends there."""
    arriving = np.zeros(len(tree))
    arriving[list(ends)] = list(ends.values())
    passing = tree.sum_below(arriving).clip(max=1)
    ink = f'color="{COLOURS[5]}"'
    lines = []
    for node, share in ends.items():
        lines.append(
            f'n{node} [{ink} penwidth=2] s{node} [shape=plain label="{share:.3f}" font{ink}]'
        )
        lines.append(f"n{node} -> s{node} [{ink} style=dotted arrowhead=none]")
    for node in np.flatnonzero(passing)[1:]:
        lines.append(
            f"n{tree.parent[node]} -> n{node} [{ink} penwidth={1 + 4 * passing[node]:.1f}]"
        )
    return lines
