"""The working of fixed thresholds, and of RainForest's passes."""

from collections.abc import Mapping, Sequence
from typing import NamedTuple

from mlref.backend import Array
from mlref.old.induction.narration.log import Log
from mlref.old.induction.node import value_text
from mlref.preprocessing.discretiser import MOST_COLUMNS
from mlref.working import Figures, abridged


class LevelCost(NamedTuple):
    """What one level of a tree took: its nodes that were searched, their counts, and passes."""

    nodes: int
    counts: int
    passes: int


def tell_thresholds(log: Log, method: str, rows: int, cuts: Mapping[int, Array]) -> None:
    """List the thresholds of each numeric column."""
    log.begin("Fixing the thresholds", f"{method}, from {rows:,} rows. No other cut is tried.")
    for j in list(cuts)[:MOST_COLUMNS]:
        attribute = log.header.attributes[j]
        texts = [value_text(attribute, cut) for cut in cuts[j].tolist()]
        listed = f": {abridged(texts, ', ', most=8)}" if texts else ""
        log.add(f"{attribute.name} has {len(texts) or 'none'}{listed}.")
    if len(cuts) > MOST_COLUMNS:
        log.add(f"The other {len(cuts) - MOST_COLUMNS:,} columns are cut in the same way.")


def tell_passes(log: Log, per_node: int, at_once: int, levels: Sequence[LevelCost]) -> None:
    """Say how many passes each level took, and why."""
    log.begin(
        "The passes",
        f"The AVC sets of one node hold {per_node:,} counts, so the budget has room for "
        f"{at_once:,} nodes at a time.",
    )
    body = [[f"{n:,}" for n in (depth, *cost)] for depth, cost in enumerate(levels) if cost.nodes]
    if body:
        log.add(Figures(["depth", "nodes searched", "counts", "passes"], body))
    total = 1 + sum(cost.passes for cost in levels)
    log.add(f"With the first, which found the values and drew the sample, that makes {total:,}.")
