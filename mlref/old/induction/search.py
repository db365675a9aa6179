"""Choosing the tests of one level: count every attribute, then let the algorithm score and pick."""

from collections import namedtuple
from collections.abc import Iterator
from functools import cache
from typing import Any

import numpy as np

from mlref import progress
from mlref.backend import Array, array_namespace, to_device, to_host
from mlref.kernels.counting import count
from mlref.old.induction.batch import Batch, Offer, batches
from mlref.old.induction.entries import Entries
from mlref.old.induction.growth import Level
from mlref.old.induction.narration.growth import GrowthLog
from mlref.old.induction.narration.record import Record
from mlref.old.induction.nominal import nominal_offers
from mlref.old.induction.numeric import numeric_offer
from mlref.old.induction.ranks import RanksByRoot
from mlref.old.induction.rules import Attributes, Reasons, Rules, Split, Veto, any_reason
from mlref.old.induction.scoreboard import Scoreboard
from mlref.old.induction.training import TrainingSet
from mlref.old.induction.tree import LEAF, NodeTests


class Search:
    """Applies an algorithm's rules to the levels of a growing tree."""

    def __init__(
        self,
        data: TrainingSet,
        rules: Rules,
        veto: Veto | None = None,
        log: GrowthLog | None = None,
    ) -> None:
        self.data, self.rules, self.veto, self.log = data, rules, veto, log
        self.expanded = 0
        self.attributes = Attributes(
            to_device(data.is_numeric), to_device(data.ranks.n_values), data.weight
        )

    def choose(self, level: Level, entries: Entries, closed: Reasons | None = None) -> NodeTests:
        """The test of each node of the level. `closed` has further reasons to make leaves."""
        stops = {**self._stops(level), **(closed or {})}
        wanted = ~any_reason(stops)
        is_told = bool(self.log and self.log.begin_level(level, stops))
        self.expanded += int(wanted.sum())
        if level.depth == 0:
            self._weight = level.counts.sum()
        progress.report("Growing", 1 - level.counts[wanted].sum() / self._weight)
        return self._tests(level, entries, wanted, is_told)

    def _stops(self, level: Level) -> Reasons:
        return self.rules.stops(level.counts, level.depth)

    def _tests(self, level: Level, entries: Entries, wanted: Array, is_told: bool) -> NodeTests:
        tests = NodeTests.leaves(len(level.counts))
        for batch in batches(self.data, level, entries, wanted):
            record = Record(self.data, batch) if is_told else None
            tests.put(batch.nodes, self._choose_in(batch, record))
        return tests

    def _choose_in(self, batch: Batch, record: Record | None) -> NodeTests:
        board = Scoreboard(self.data, batch)
        for offer in self._offers(batch, record):
            board.enter(offer, self._score(offer.split))
            if record:
                record.add_offer(offer)
        choice = self.rules.choose(board.scores, self._attributes(batch))
        if self.veto:
            unlikely = board.scores.p_value >= self.veto.level
            choice.unless = {
                f"its p-value is not below {self.veto.level:g}": unlikely,
                **choice.unless,
            }
        winner = choice.winner(self.rules.tolerance)

        column, threshold = to_host(winner), self._threshold(batch, winner, *board.ranks_of(winner))
        tests = NodeTests(column, to_host(threshold), board.subsets_of(column))
        if self.log and record:
            self.log.chose(record, board.scores, choice, tests)
        return tests

    def _score(self, split: Split) -> Any:
        """The algorithm's scores. Under a veto, only significant splits are `possible`."""
        score = self.rules.score_split(split)
        if self.veto is None:
            return score
        possible = to_host(score.possible)
        p = np.ones(possible.shape)
        p[possible] = self.veto.p_values(to_host(split.table)[possible])
        score = score._replace(possible=to_device(p < self.veto.level))
        return _with_p_value(score._fields)(*score, to_device(p))

    def _offers(self, batch: Batch, record: Record | None) -> Iterator[Offer]:
        for offer in self._nominal_offers(batch):
            left = self.rules.group_values(offer.split.table)
            yield offer if left is None else offer.grouped(left)
        if len(self.data.numeric):
            yield from self._numeric_offers(batch, record)

    def _nominal_offers(self, batch: Batch) -> Iterator[Offer]:
        return nominal_offers(self.data, batch)

    def _numeric_offers(self, batch: Batch, record: Record | None) -> Iterator[Offer]:
        yield numeric_offer(self.data, batch, self.rules, record.add_cuts if record else None)

    def _threshold(self, batch: Batch, column: Array, low: Array, high: Array) -> Array:
        """The threshold between two ranks; NaN at a leaf or a nominal test."""
        xp = array_namespace(column)
        numeric = (column != LEAF) & self.attributes.is_numeric.take(column)
        low, high = low * numeric, high * numeric
        threshold = self.data.ranks.midpoint(column, low, high)
        if self.rules.snaps_thresholds:
            threshold = self._snap(batch, column, threshold, low, high)
        return xp.where(numeric, threshold, np.nan)

    def _attributes(self, batch: Batch) -> Attributes:
        return self.attributes

    def _snap(self, batch: Batch, *cut: Array) -> Array:
        return self.data.ranks.snap(*cut)


class SeparateSearch(Search):
    """For trees that grow side by side, each as if its own rows were the whole training set."""

    def __init__(self, data: TrainingSet, rules: Rules, entries: Entries, roots: int) -> None:
        super().__init__(data, rules)
        self._n_rows = count([entries.node], [roots], entries.weight)
        self._ranks = RanksByRoot(data.ranks, data.numeric, entries, roots)

    def _attributes(self, batch: Batch) -> Attributes:
        return self.attributes._replace(n_rows=self._n_rows.take(to_device(batch.root))[:, None])

    def _snap(self, batch: Batch, *cut: Array) -> Array:
        return self._ranks.snap(to_device(batch.root), *cut)


@cache
def _with_p_value(fields: tuple[str, ...]) -> Any:
    return namedtuple("Score", [*fields, "p_value"])
