"""Choosing the tests of a fuzzy tree: the crisp search, given fuzzy tables."""

from collections.abc import Callable, Iterator, Mapping
from dataclasses import replace
from typing import TYPE_CHECKING

import numpy as np

from mlref.backend import Array, array_namespace, to_device, to_host
from mlref.fuzzy.merging import merged_branches
from mlref.fuzzy.narration.growth import FuzzyLog
from mlref.fuzzy.tables import fuzzy_offers
from mlref.fuzzy.training import FuzzyTrainingSet
from mlref.old.induction.batch import Batch, Offer
from mlref.old.induction.entries import Entries
from mlref.old.induction.growth import Level
from mlref.old.induction.narration.record import Record
from mlref.old.induction.rules import Reasons
from mlref.old.induction.search import Search
from mlref.old.induction.tree import LEAF, NodeTests

if TYPE_CHECKING:
    from mlref.fuzzy.learner import FuzzyTree

Measure = Callable[[Batch], Array]
"""Works out a figure from the rows themselves, shape `(variables, nodes)`."""


class FuzzySearch(Search):
    """Also remembers each node's path, since a variable is tested only once on it."""

    data: FuzzyTrainingSet
    rules: "FuzzyTree"
    log: FuzzyLog | None

    def __init__(self, data: FuzzyTrainingSet, rules: "FuzzyTree", log: FuzzyLog | None) -> None:
        super().__init__(data, rules, None, log)
        self._measures: Mapping[str, Measure] = {"used": self._used, **rules.measures(data)}
        self._paths = np.zeros((1, 0), dtype=int)

    def choose(self, level: Level, entries: Entries, closed: Reasons | None = None) -> NodeTests:
        """The test of each node of the level."""
        if level.depth:
            self._paths = self._paths[level.parent - (level.start - len(self._paths))]
        sizes = to_host(self.data.sizes(entries, len(level.counts)))
        tests = super().choose(level, entries, self.rules.settled(level.counts, sizes, level.depth))
        if self.log:
            self.log.tell_sizes(level, sizes, self.rules.least_evidence)
        self._paths = np.column_stack([self._paths, tests.column])
        if self.rules.merge is not None and (tests.column != LEAF).any():
            self._merge(level, entries, tests, self.rules.merge)
        return tests

    def _used(self, batch: Batch) -> Array:
        used = np.zeros((self.data.n_columns, len(batch.nodes)), dtype=bool)
        used[self._paths[batch.nodes].T, np.arange(len(batch.nodes))] = True
        return to_device(used)

    def _offers(self, batch: Batch, record: Record | None) -> Iterator[Offer]:
        figures = {name: measure(batch) for name, measure in self._measures.items()}
        least = self.rules.least_evidence
        if least and self._paths.shape[1]:  # below the root it applies to the path, not the terms
            x = batch.entries.weights
            batch, least = replace(batch, entries=batch.entries.weighing(x * (x >= least))), 0
        for offer in fuzzy_offers(self.data, batch, least):
            columns = to_device(offer.columns)
            where = columns if offer.nodes is None else (columns[:, None], offer.nodes)
            mine = {name: values[where] for name, values in figures.items()}
            yield offer._replace(split=offer.split._replace(figures=mine))  # type: ignore[call-arg]

    def _threshold(self, batch: Batch, column: Array, low: Array, high: Array) -> Array:
        return array_namespace(column).full(column.shape, np.nan)

    def _merge(self, level: Level, entries: Entries, tests: NodeTests, least: float) -> None:
        """Try the tests, and group the terms whose children turn out alike."""
        parent, term, below = self.data.divide(entries, tests)
        if not len(parent):
            return
        counts = self.data.class_counts(below, len(parent))
        for family in np.split(np.arange(len(parent)), np.flatnonzero(np.diff(parent)) + 1):
            groups = merged_branches(counts[family], least)
            node = parent[family[0]]
            if self.log:
                self.log.tell_merging(level.start + node, term[family], counts[family], groups)
            if len(groups) < len(family):
                subsets = tuple(tuple(term[family[group]].tolist()) for group in groups)
                tests.subsets[node] = subsets
