"""The working of fixed thresholds, multi-splits and RainForest's passes, in words."""

from collections.abc import Mapping, Sequence
from dataclasses import replace
from itertools import pairwise
from typing import TYPE_CHECKING, Any, cast

import numpy as np

from mlref.backend import Array, to_host
from mlref.data import Attribute
from mlref.data.table import value_text
from mlref.induction.growth import Candidates
from mlref.induction.narration import MOST_ATTRIBUTES, Candidate, GrowthTrace
from mlref.induction.rules import Choice
from mlref.induction.tree import NodeTests, Tree
from mlref.working import Figures, Formula, Trace, Working, abridged, amount, decimal

if TYPE_CHECKING:
    from mlref.scaling.multisplitting import IntervalAttributes, MultiSplits

FIXED = "the best of those that were fixed"


def thresholds(trace: Trace, method: str, rows: int, cuts: Mapping[int, Array]) -> None:
    """List the thresholds of each numeric column."""
    section = trace.section("Fixing the thresholds")
    section.add(f"{method}, from {rows:,} rows. No other cut is tried.")
    for j in list(cuts)[:MOST_ATTRIBUTES]:
        attribute = trace.header.attributes[j]
        texts = [value_text(attribute, cut) for cut in cuts[j].tolist()]
        listed = f": {abridged(texts, ', ', most=8)}" if texts else ""
        section.add(f"{attribute.name} has {len(texts) or 'none'}{listed}.")
    if len(cuts) > MOST_ATTRIBUTES:
        section.add(f"The other {len(cuts) - MOST_ATTRIBUTES:,} columns are cut in the same way.")


def passes(trace: Trace, per_node: int, room: int, costs: Sequence[tuple[int, int]]) -> None:
    """Say how many passes each level took, and why."""
    trace.add(
        f"The AVC sets of one node hold {per_node:,} counts, so the budget has room for "
        f"{room:,} nodes at a time."
    )
    levels = [(depth, nodes, nodes * per_node, n) for depth, (nodes, n) in enumerate(costs) if n]
    if body := [[f"{figure:,}" for figure in level] for level in levels]:
        trace.add(Figures(["depth", "nodes searched", "counts", "passes"], body))
    total = 1 + sum(n for _, n in costs)
    trace.add(f"With the first, which found the values and drew the sample, that makes {total:,}.")


def interval_words(attribute: Attribute, cuts: list[float]) -> tuple[str, ...]:
    """A name for each interval that reads well after an equals sign, such as `up to 70`."""
    texts = [value_text(attribute, cut) for cut in cuts]
    return (f"up to {texts[0]}", *(f"({a}, {b}]" for a, b in pairwise(texts)), f"over {texts[-1]}")


class MultiSplitTrace(GrowthTrace):
    """C4.5's working, which also tells what each number of intervals gains, and what it costs."""

    def __init__(self, trace: Trace, made: "IntervalAttributes") -> None:
        super().__init__(trace, origin=FIXED)
        self.made = made

    def choice(self, candidates: Candidates, scores: Any, choice: Choice, tests: NodeTests) -> None:
        """Tell the choice among the table's own columns, and then the intervals of the winner."""
        super().choice(candidates, scores, choice, tests._replace(column=to_host(choice.winner())))
        for node, column in zip(candidates.group.nodes, tests.column, strict=True):
            steps = self.steps_of(node)
            if steps and isinstance(steps[-1], Working) and column in self.made.definitions:
                j, cuts = self.made.definitions[column]
                names = interval_words(self.header.attributes[j], cuts)
                steps[-1].steps.append(f"Its {len(names)} branches are: {'; '.join(names)}.")

    def attribute(self, found: Candidate) -> Working:
        """The section on one attribute at one node."""
        if found.attribute.labels is not None:
            return super().attribute(found)
        splits = cast("MultiSplits", found.offer.counted)
        figures = splits.cuts, splits.remaining, splits.ways, splits.penalty
        cuts, remaining, ways, penalties = (to_host(each[found.at]) for each in figures)
        if not (used := cuts[np.isfinite(cuts)].tolist()):
            return super().attribute(replace(found, thresholds=np.empty(0)))

        penalty, corrected = found.score["penalty"], found.score["gain"]
        gain, chosen = corrected + penalty, len(used) - 1
        names = list(interval_words(found.attribute, used))
        working = super().attribute(replace(found, branches=names, score={"gain": gain}))
        gains = gain + remaining[chosen] - remaining
        body = [
            [str(k + 2), decimal(g), f"{ways[k]:,.0f}", decimal(g - p), "best" * (k == chosen)]
            for k, (g, p) in enumerate(zip(gains, penalties, strict=True))
            if np.isfinite(g)
        ]
        working.steps.insert(0, Figures(["intervals", "best gain", "ways", "corrected", ""], body))
        if penalty > 0:
            correction = f"log2({ways[chosen]:.0f}) / {amount(found.weight)}"
            working.steps += [
                Formula("MDL correction", [correction], penalty),
                Formula("corrected gain", [f"{decimal(gain)} − {decimal(penalty)}"], corrected),
            ]
        return working

    def grown(self, tree: Tree) -> None:
        """From here on, the working names the attributes that were made."""
        self.header = self.made.header()
        super().grown(tree)
