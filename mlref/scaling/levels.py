"""RainForest's growth loop: the usual search, but each level is counted in passes over the rows."""

import math
from collections.abc import Iterator

import numpy as np

from mlref.backend import Array, to_device
from mlref.errors import InputError
from mlref.kernels.blocks import block_size
from mlref.old.induction.batch import Batch, Offer
from mlref.old.induction.entries import Entries
from mlref.old.induction.growth import Level, assemble
from mlref.old.induction.narration.growth import GrowthLog
from mlref.old.induction.narration.record import Record
from mlref.old.induction.routing import Descent
from mlref.old.induction.rules import Rules
from mlref.old.induction.training import TrainingSet
from mlref.old.induction.tree import LEAF, NOWHERE, NodeTests, Tree
from mlref.scaling.avc import AVCSets, counts_per_node, empty_blocks
from mlref.scaling.charging import FixedSearch
from mlref.scaling.narration import LevelCost
from mlref.scaling.passes import Spool

BYTES_PER_COUNT = 8

_COPIES = 12
"""Scoring some tables takes about this many times their own memory."""


class SearchInPasses(FixedSearch):
    """Grows a tree from AVC sets.

    Args:
        data: The columns and their thresholds. It holds no rows.
        chunks: The rows, as codes, classes and weights.
        rules: The algorithm.
        budget: How many bytes the AVC sets may take.
        log: Where the working goes, if it was asked for.
    """

    def __init__(
        self, data: TrainingSet, chunks: Spool, rules: Rules, budget: float, log: GrowthLog | None
    ) -> None:
        super().__init__(data, rules, None, log)
        self.chunks, self.per_node = chunks, counts_per_node(data)
        self.at_once = int(budget / (self.per_node * BYTES_PER_COUNT))
        if not self.at_once:
            raise InputError(
                f"The AVC sets of one node hold {self.per_node:,} counts, which need a memory of "
                f"{2 * self.per_node * BYTES_PER_COUNT / 1e6:.2g} megabytes. Allow more than that, "
                "use fewer bins, or leave out columns."
            )
        self._scored_at_once = max(
            1, min(self.at_once // _COPIES, 4 * block_size() // self.per_node)
        )
        self.costs: list[LevelCost] = []
        self._grown: list[tuple[Level, NodeTests]] = []

    def grow(self, counts: Array) -> Tree:
        """The unpruned tree, given the weight of each class at its root."""
        level = Level(0, 0, np.array([NOWHERE]), np.array([0]), counts[None], np.array([0]))
        while True:
            self._children: list[tuple[Array, Array, Array]] = []
            self._grown.append((level, self.choose(level, self.data.at_root)))
            if not self._children:
                return assemble(self._grown)
            level = level.below(*map(np.concatenate, zip(*self._children, strict=True)))

    def _tests(self, level: Level, entries: Entries, wanted: Array, is_told: bool) -> NodeTests:
        """The tests of the `wanted` nodes: those that the rules did not stop for their counts."""
        tests, nodes = NodeTests.leaves(len(wanted)), np.flatnonzero(wanted)
        tree_so_far = assemble([*self._grown, (level, tests)])
        for start in range(0, len(nodes), self.at_once):  # once, if all the AVC sets fit
            sets = self._one_pass(tree_so_far, level, nodes[start : start + self.at_once])
            for part in sets.parts(self._scored_at_once):
                chosen = self._choose_in(part, Record(self.data, part) if is_told else None)
                tests.put(part.nodes, chosen)
                if (chosen.column != LEAF).any():
                    self._children.append(part.children(self.data, chosen))
            del sets, part  # before the next are made
        passes = math.ceil(len(nodes) / self.at_once)
        self.costs.append(LevelCost(len(nodes), len(nodes) * self.per_node, passes))
        return tests

    def _one_pass(self, tree: Tree, level: Level, nodes: Array) -> AVCSets:
        """Send every row down the tree, and count those that reach some nodes of its last level."""
        weight = to_device(level.counts[nodes].sum(axis=1))
        sets, descent = AVCSets(nodes, weight, empty_blocks(self.data, len(nodes))), Descent(tree)
        place = np.full(len(tree), NOWHERE)
        place[level.start + nodes] = np.arange(len(nodes))
        place = to_device(place)

        for chunk in self.chunks:
            codes, classes, weights = (None if a is None else to_device(a) for a in chunk)
            cells = self.grid.decode(codes)
            entries = descent.finish(Entries.at_root(cells, weights), cells)
            entries = entries.moved(place.take(entries.node))
            sets.add(entries.where(entries.node != NOWHERE), codes, classes)
        return sets

    def _nominal_offers(self, batch: Batch) -> Iterator[Offer]:
        assert isinstance(batch, AVCSets)
        return batch.nominal_offers(self.data)

    def _numeric_offers(self, batch: Batch, record: Record | None) -> Iterator[Offer]:
        assert isinstance(batch, AVCSets)
        yield batch.numeric_offer(self.rules, record.add_cuts if record else None)
