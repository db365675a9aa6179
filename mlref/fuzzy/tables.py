"""Counting the fuzzy table of every variable, at every node of a batch.

`criteria.fuzzy_table` says what one table is. This gives the same numbers for many at once.
"""

from collections.abc import Iterator, Mapping
from dataclasses import replace
from typing import Any, NamedTuple

import numpy as np

from mlref.backend import Array, array_namespace
from mlref.estimates import TINY
from mlref.fuzzy.training import FuzzyTrainingSet
from mlref.kernels.blocks import block_size
from mlref.kernels.counting import count
from mlref.old.induction.batch import Batch, Offer
from mlref.old.induction.nominal import nominal_offers, value_tables
from mlref.old.induction.ranks import GAP
from mlref.old.induction.rules import Split


class FuzzySplit(NamedTuple):
    r"""One variable at one node. Each array has leading axes for variables and nodes.

    Attributes:
        table: Terms by classes: $\sum_j T(x_j, \mu_v(j), \mu_c(j))$, over the rows $j$.
        weight: The total of the node's class counts.
        known: The node's class counts, less the rows whose value is unknown.
        sizes: The membership of each term's branch, whatever the class.
        figures: What was measured on the rows themselves, by name.
    """

    table: Array
    weight: Array
    known: Array
    sizes: Array
    figures: Mapping[str, Array] = {}

    @property
    def known_share(self) -> Array:
        """How much of the node has a value."""
        return self.known.sum(axis=-1) / (self.weight + TINY)

    def has_two_branches_of(self, least: float) -> Array:
        """Whether at least two branches have this much membership."""
        return Split(self.sizes[..., None], self.weight).has_two_branches_of(least)


def fuzzy_offers(data: FuzzyTrainingSet, batch: Batch, least_evidence: float) -> Iterator[Offer]:
    """The `FuzzySplit`s of a few variables at a time. Terms below `least_evidence` count as 0."""
    whole = _offers(data, batch, least_evidence)
    if data.class_is_crisp:
        yield from whole
        return

    # A fuzzy class is counted as several crisp ones, and their tables are added up. They need not
    # add up to the rows, so the sizes still come from the whole.
    batches = (replace(batch, classes=c, entries=e) for c, e in data.by_class(batch.entries))
    parts = (_offers(data, part, least_evidence) for part in batches)
    for offer, *others in zip(whole, *parts, strict=True):
        splits: list[Any] = [other.split for other in others]
        yield offer._replace(
            split=offer.split._replace(
                table=sum(split.table for split in splits),
                weight=sum(split.weight for split in splits),
                known=sum(split.known for split in splits),
            )
        )


def _offers(data: FuzzyTrainingSet, batch: Batch, least_evidence: float) -> Iterator[Offer]:
    """The same, when each entry has just one class."""
    xp, nodes, classes = array_namespace(batch.weight), len(batch.nodes), batch.classes
    entries, weighted = batch.entries, data.weighted(batch.entries)
    counts = count([entries.node, classes], (nodes, data.n_classes), weighted.weight)

    def split(table: Array, known: Array, some_nodes: Array | None = None) -> Any:
        weight = (counts if some_nodes is None else counts[some_nodes]).sum(axis=1)
        return FuzzySplit(table, weight, known, sizes=table.sum(axis=-1))

    for offer in nominal_offers(data, replace(batch, entries=weighted)):
        table = offer.split.table
        yield offer._replace(split=split(table, table.sum(axis=-2), offer.nodes))

    for variables in _blocks(data, batch):
        term, degree = data.slots_of(variables, entries.row)
        if least_evidence:
            degree *= degree >= least_evidence
        both = entries.weighing(data.division.t_norm(degree, entries.weights))  # term AND node
        terms = int(data.ranks.n_values[variables].max())
        table = value_tables(data, data.weighted(both), classes, nodes, term, terms)
        known = xp.broadcast_to(counts, (len(variables), *counts.shape))
        if data.has_gaps[variables].any():
            known = value_tables(data, weighted, classes, nodes, term[0] != GAP, 1)[:, :, 0]
        yield Offer(variables, split(table, known), values=xp.arange(terms))


def _blocks(data: FuzzyTrainingSet, batch: Batch) -> Iterator[Array]:
    """The fuzzy variables, in groups of neighbours that have as many slots and fit the cache."""
    fuzzy = data.fuzzy
    ends = np.flatnonzero((np.diff(fuzzy) > 1) | (np.diff(data.n_slots[fuzzy]) != 0)) + 1
    for alike in np.split(fuzzy, ends) if len(fuzzy) else []:
        degrees = int(data.n_slots[alike[0]]) * len(batch.entries)
        cells = len(batch.nodes) * data.n_classes * int(data.ranks.n_values[alike].max())
        step = max(1, 2 * block_size() // max(degrees, cells // 2))
        yield from (alike[start : start + step] for start in range(0, len(alike), step))
