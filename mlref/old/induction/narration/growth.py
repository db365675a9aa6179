"""The working of a growing tree: at each node, the candidates, the winner, or why it is a leaf."""

from collections.abc import Iterator
from typing import Any

import numpy as np

from mlref.backend import Array, to_host
from mlref.data import Header
from mlref.estimates import first_best
from mlref.old.induction.growth import Level
from mlref.old.induction.narration.attribute import Candidate, narrate_attribute
from mlref.old.induction.narration.phrases import (
    census,
    impurity_name,
    impurity_sum,
    place,
    score_title,
    see_more,
)
from mlref.old.induction.narration.record import Record
from mlref.old.induction.node import Node, value_text
from mlref.old.induction.rules import Choice, Reasons, Rules, any_reason
from mlref.old.induction.tree import LEAF, NodeTests, Tree
from mlref.working import Figures, Formula, Step, Working, abridged, decimal

MOST_ATTRIBUTES = 40
MOST_BRANCHES = 30


class GrowthLog:
    """Is told each level's decisions as they are made, and puts them in the lecture's order.

    Args:
        header: The names of the columns and classes.
        rules: The algorithm.
        depth: How many levels of tests to tell in full.
    """

    def __init__(self, header: Header, rules: Rules, depth: int) -> None:
        self.header, self.rules, self.depth = header, rules, depth
        self._steps: dict[int, list[Step]] = {}
        self._stopped: set[int] = set()
        self._values: dict[int, dict[str, Any]] = {}

    def begin_level(self, level: Level, stops: Reasons) -> bool:
        """Note why nodes stop, and say whether the search of the others is wanted."""
        self._level = level
        if level.depth > self.depth:
            return False
        sibling = np.arange(len(level.parent)) - level.parent.searchsorted(level.parent)
        shown = np.isin(level.parent, list(self._steps)) | (level.depth == 0)
        for node in np.flatnonzero(shown & (sibling < MOST_BRANCHES)).tolist():
            counts = level.counts[node]
            steps = self._steps[level.start + node] = [f"{census(counts, self.header)}."]
            self._values[level.start + node] = {"node": level.start + node, "counts": counts}
            if reason := next((why for why, holds in stops.items() if holds[node]), None):
                self._stopped.add(level.start + node)
                steps.append(f"It is a leaf, {self._majority(counts)}, because {reason}.")
        return level.depth < self.depth

    def steps_of(self, number: int) -> list[Step] | None:
        """The steps of a node so far, to be added to; `None` if the node is not shown."""
        return self._steps.get(number)

    def chose(self, record: Record, scores: Any, choice: Choice, tests: NodeTests) -> None:
        """Tell the search of one batch."""
        figures = {name: to_host(values) for name, values in scores._asdict().items()}
        by = next(name for name, values in scores._asdict().items() if values is choice.best)
        shape = choice.best.shape
        out = {why: np.broadcast_to(to_host(mask), shape) for why, mask in choice.unless.items()}
        extras = {name: to_host(values).ravel() for name, values in choice.figures.items()}
        for node, number in enumerate((self._level.start + record.batch.nodes).tolist()):
            if number not in self._steps:
                continue
            mine = {name: values[node] for name, values in figures.items()}
            reasons = {why: mask[node] for why, mask in out.items()}
            counts, steps = self._values[number]["counts"], self._steps[number]
            winner = int(tests.column[node])
            self._values[number].update(column=winner, **mine)

            steps += self._before(counts)
            columns = self._columns_shown(mine[by], winner, steps)
            for column in columns:
                score = {name: float(values[column]) for name, values in mine.items()}
                found = record.candidate(node, column, self.header.attributes[column], score)
                steps.append(self._attribute(found))
            decision: list[Step] = [self._comparison(mine, columns)]
            decision += [Formula(name, [], float(values[node])) for name, values in extras.items()]
            decision += self._ruled_out(reasons)
            decision += self._verdict(counts, mine[by], score_title(by), reasons, winner)
            if not np.isnan(threshold := float(tests.threshold[node])):
                text = value_text(self.header.attributes[winner], threshold)
                origin = record.data.ranks.origin(self.rules.snaps_thresholds)
                decision.append(f"The threshold is {text}, {origin}.")
            steps.append(Working("The choice", decision))

    def _before(self, counts: Array) -> list[Step]:
        impurity = self.rules.impurity
        name, value = impurity_name(impurity), float(impurity.of(counts))
        return [Formula(name, [impurity_sum(counts, impurity)], value)]

    def _attribute(self, found: Candidate) -> Working:
        return narrate_attribute(found, self.header, self.rules.impurity)

    def _columns_shown(self, best: Array, winner: int, steps: list[Step]) -> list[int]:
        if len(best) <= MOST_ATTRIBUTES:
            return list(range(len(best)))
        steps.append(f"Of the {len(best):,} attributes, only those that score highest are shown.")
        highest = np.argsort(-best, kind="stable")[:MOST_ATTRIBUTES].tolist()
        return sorted({*highest, winner} - {LEAF})

    def _comparison(self, scores: dict[str, Array], columns: list[int]) -> Figures:
        names = [name for name in scores if scores[name].dtype != bool and name != "penalty"]
        rows = [
            [
                self.header.attributes[column].name,
                *(decimal(scores[name][column]) for name in names),
            ]
            for column in columns
        ]
        return Figures(["attribute", *(score_title(name) for name in names)], rows)

    def _ruled_out(self, reasons: Reasons) -> Iterator[Step]:
        """Each attribute is listed under the first reason that applies to it."""
        told = np.zeros(len(self.header.attributes), dtype=bool)
        for why, holds in reasons.items():
            if n := np.count_nonzero(holds & ~told):
                names = self._names(holds & ~told)
                yield f"{'Each of ' if n > 1 else ''}{names} is out: {why}."
            told |= holds

    def _verdict(
        self, counts: Array, best: Array, by: str, reasons: Reasons, winner: int
    ) -> Iterator[Step]:
        if winner == LEAF:
            yield f"No attribute is left, so it is a leaf, {self._majority(counts)}."
            return
        attribute, left = self.header.attributes[winner], ~any_reason(reasons)
        tied = left & (best >= best[left].max() - self.rules.tolerance)
        among = "" if left.all() else " of those left"
        yield f"Test {attribute.name}: it has the highest {by}{among}, {decimal(best[winner])}."
        if tied.sum() > 1:
            yield f"It wins as the first of a tie: {self._names(tied)}."

    def _names(self, mask: Array) -> str:
        return abridged(
            [self.header.attributes[c].name for c in np.flatnonzero(mask)], ", ", MOST_ATTRIBUTES
        )

    def _majority(self, counts: Array) -> str:
        return f"predicting {self.header.classes[first_best(counts)]}"

    def working(self, grown: Tree) -> Working:
        """The nodes in the order that a recursion would visit them."""
        working = Working("Growing")
        pending: list[tuple[Node, list[str]]] = [(Node(grown, self.header, 0), [])]
        while pending:
            node, path = pending.pop()
            steps = self._steps[node.number]
            working.steps.append(Working(place(path), steps, self._values[node.number]))
            if len(path) == self.depth and node.number not in self._stopped:
                then = (
                    f"tests {node.attribute.name}"
                    if node.attribute
                    else "finds no test, and is a leaf"
                )
                steps.append(f"It {then}. {see_more(self.depth)}")
            elif node.attribute:
                below = [
                    (child, [*path, f"{node.attribute.name} {c}"])
                    for c, child in node.branches
                    if child
                ]
                steps += self._unshown_branches(node, len(below))
                pending += reversed(below[:MOST_BRANCHES])
        return working

    def _unshown_branches(self, node: Node, filled: int) -> Iterator[Step]:
        if empty := [condition[2:] for condition, child in node.branches if child is None]:
            values, majority = abridged(empty, " or "), self._majority(node.counts)
            yield f"No row here has the value {values}: that makes an empty leaf, {majority}."
        if filled > MOST_BRANCHES:
            yield f"Only the first {MOST_BRANCHES} of its {filled:,} branches are shown."
