"""The working of a stream's tree: the bound at each check, and the way that one row takes."""

import math
from collections.abc import Iterator, Mapping, Sequence
from typing import TYPE_CHECKING, NamedTuple

import numpy as np

from mlref.backend import Array
from mlref.data import Header
from mlref.data.table import value_text
from mlref.estimates import first_best
from mlref.fuzzy.soft.ramps import ramp_conditions
from mlref.induction.narration import census, place, see_more
from mlref.induction.node import conditions
from mlref.streams.bound import Check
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
    from mlref.streams.hoeffding_tree import HoeffdingTree, Path, Question, Sprout

MOST_CHECKS = 40
MOST_NODES = 40
MOST_COLUMNS = 30
MOST_CLASSES = 12

_VERDICTS = {"clear": "split", "tie": "split (tie)", "wait": "wait", "no gain": "wait"}


def growing(tree: "HoeffdingTree", header: Header) -> Working:
    """A section for each node near the root that has been checked."""
    nodes, depth, delta, tau = tree.nodes, tree.told, tree.rules.delta, tree.rules.tau
    working = Working("Growing")
    pending: list[tuple[Sprout, list[str]]] = [(nodes[0], [])]
    for node, path in pending:
        if node.checks:
            steps = [*_checks(node.checks, header), *_last(node, header, delta, tau)]
            working.steps.append(Working(place(path), steps, {"checks": node.checks}))
        if node.question and node.depth + 1 < depth:
            for branch, child in sorted(node.children.items())[:MOST_NODES]:
                pending.append((nodes[child], [*path, _condition(node.question, branch, header)]))
    if hidden := working.steps[MOST_NODES:]:
        working.steps[MOST_NODES:] = [f"{len(hidden):,} more nodes are not shown."]
    if not depth:
        working.steps.append("No checks were recorded. Call restart(depth=3) before learning.")
    elif not working.steps:
        working.steps.append(
            "The root has not been checked yet. That takes n_min rows, of more than one class."
        )
    elif any(node.depth >= depth for node in nodes):
        working.steps.append(see_more(depth))
    return working


def _condition(question: "Question", branch: int, header: Header) -> str:
    attribute = header.attributes[question.column]
    if attribute.labels is not None:
        return f"{attribute.name} = {attribute.labels[branch]}"
    words = conditions(attribute, question.threshold, None)
    if question.width:
        words = ramp_conditions(attribute, question.threshold, question.width)
    return f"{attribute.name} {words[branch]}"


def _checks(checks: Sequence[Check], header: Header) -> Iterator[Step]:
    body = []
    for check in checks:
        gain = check.gains[check.best]
        lead = gain - check.runner_up
        numbers = (f"{abs(x):.3f}" for x in (gain, check.runner_up, lead, check.bound))
        name = "none" if check.verdict == "no gain" else header.attributes[check.best].name
        body.append([amount(check.n), name, *numbers, _VERDICTS[check.verdict]])
    yield Figures(["rows", "best", "gain", "second", "lead", "ε", "verdict"], body)
    if len(checks) == MOST_CHECKS:
        yield f"Only the first {MOST_CHECKS - 1} checks and the last are shown."


def _last(node: "Sprout", header: Header, delta: float, tau: float) -> Iterator[Step]:
    check = node.checks[-1]
    root = f"√(log2({check.classes})² × ln({1 / delta:.10g}) / (2 × {amount(check.n)}))"
    yield Formula("ε at the last check", [root], check.bound)
    name = header.attributes[check.best].name
    lead = f"{name} leads by {decimal(check.gains[check.best] - check.runner_up)}"
    yield {
        "clear": f"{lead}, which is more than ε, so the leaf becomes a test of it.",
        "tie": f"{lead}, which is less than ε. But ε is below τ = {tau:g}, so the tie is broken.",
        "wait": f"{lead}, which is less than ε, and ε is not below τ = {tau:g}. The leaf waits.",
        "no gain": "No attribute gains anything, so the leaf waits.",
    }[check.verdict]
    if (question := node.question) and not math.isnan(question.threshold):
        yield f"The test is {_condition(question, 0, header)}."


class End(NamedTuple):
    """A node where a row ended, the way there, how much arrived, its answer, and the working."""

    node: "Sprout"
    path: "Path"
    membership: float
    answer: Array
    steps: list[Step]


def prediction(header: Header, row: Array, ends: Sequence[End], answer: Array) -> Working:
    """The path to each end, that node's answer, and the blend if there are several."""
    working = Working("Classifying one row", values={"probabilities": answer})
    ends = sorted(ends, key=lambda end: -end.membership)
    for end in ends:
        path = [_condition(question, branch, header) for question, branch in end.path]
        steps: list[Step] = [_turn(question, branch, header, row) for question, branch in end.path]
        if question := end.node.question:
            steps.append(f"{_cell(header, question.column, row)}, which has no branch here.")
        steps += end.steps
        if len(ends) == 1:
            working.steps += steps
        else:
            arrival = f"The row's membership here is {decimal(end.membership)}."
            working.steps.append(Working(place(path), [*steps, arrival]))
    if len(ends) > 1:
        blend = Working("The blend")
        for c in _likeliest(answer):
            terms = [f"{decimal(end.membership)} × {decimal(end.answer[c])}" for end in ends]
            blend.steps.append(
                Formula(f"P({header.classes[c]})", [abridged(terms, " + ")], answer[c])
            )
        working.steps.append(blend)
    verdict = f"The prediction is {header.classes[first_best(answer)]}."
    (working.sections[-1] if len(ends) > 1 else working).steps.append(verdict)
    return working


def _cell(header: Header, column: int, row: Array) -> str:
    attribute, cell = header.attributes[column], float(row[column])
    if math.isnan(cell):
        return f"{attribute.name} is missing"
    value = attribute.labels[int(cell)] if attribute.labels else value_text(attribute, cell)
    return f"{attribute.name} is {value}"


def _turn(question: "Question", branch: int, header: Header, row: Array) -> str:
    cell, condition = _cell(header, question.column, row), _condition(question, branch, header)
    value = float(row[question.column])
    if math.isnan(value):
        return f"{cell}, so follow the branch that was heaviest, {condition}."
    if abs(value - question.threshold) < question.width / 2:
        return f"{cell}, which is on the ramp {condition}."
    return f"{cell}, so follow {condition}."


def _likeliest(probabilities: Array) -> list[int]:
    classes = np.argsort(-probabilities, kind="stable")[:MOST_CLASSES]
    return sorted(classes[probabilities[classes] > 0].tolist())


def frequencies(trace: Trace, counts: Array, answer: Array) -> None:
    """A node's class counts as probabilities."""
    trace.add(f"This node has {census(counts, trace.header)}.")
    for c in _likeliest(answer):
        share = fraction(counts[c], counts.sum())
        trace.add(Formula(f"P({trace.header.classes[c]})", [share], answer[c]))


def naive_bayes(
    trace: Trace, prior: Array, logs: Mapping[int, Array], row: Array, answer: Array
) -> None:
    """The factors of naive Bayes at a leaf, given their logarithms, and their product."""
    classes = _likeliest(answer)
    lines = {"the prior": prior}
    lines |= {_cell(trace.header, j, row): np.exp(logs[j]) for j in sorted(logs)[:MOST_COLUMNS]}
    lines["product, normalised"] = answer
    body = [[name, *map(decimal, numbers[classes])] for name, numbers in lines.items()]
    trace.add(
        "Naive Bayes multiplies each by the chance, in that class, of each value or its interval."
        + f" The first {MOST_COLUMNS} columns are shown." * (len(logs) > MOST_COLUMNS),
        Figures(["", *(str(trace.header.classes[c]) for c in classes)], body),
    )
