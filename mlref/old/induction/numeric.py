"""The best cut of every numeric column at every node of a batch.

A column with few distinct values is counted like a nominal one, and running totals of its table
give the two sides of every cut. Any other is sorted: see `sweep.py`. Both find the same cut.
"""

from collections.abc import Iterable, Iterator

import numpy as np

from mlref.backend import Array, array_namespace
from mlref.estimates import TOLERANCE, first_best
from mlref.kernels.blocks import block_size
from mlref.kernels.counting import running_totals
from mlref.old.induction.batch import Batch, BestCuts, CutWatcher, Offer
from mlref.old.induction.nominal import value_tables
from mlref.old.induction.rules import Rules, Split
from mlref.old.induction.sweep import Sweep
from mlref.old.induction.training import TrainingSet

_CELLS_PER_ENTRY = 2
"""Sorting one entry takes about as long as scoring this many cells of a table."""

_FEW_ENTRIES = 4000
"""Where there is a sweep anyway, sorting this many more entries is quicker than making tables."""


def numeric_offer(data: TrainingSet, batch: Batch, rules: Rules, watch: CutWatcher | None) -> Offer:
    """The best cut that each numeric column offers to each node."""
    return offer_of(batch, _search(data, batch, rules, watch))


def offer_of(batch: Batch, best_cuts: Iterable[tuple[Array, BestCuts]]) -> Offer:
    """One offer from the best cuts of several blocks of columns."""
    xp = array_namespace(batch.weight)
    blocks, found = zip(*best_cuts, strict=True)
    below, above, cuts, low, high = (xp.concatenate(f, axis=-2) for f in zip(*found, strict=True))
    table = xp.stack([below * (cuts > 0), above + below * (cuts == 0)], axis=1)  # no cut, no split
    split = Split(table.transpose(2, 3, 1, 0), batch.weight, cuts)
    return Offer(np.concatenate(blocks), split, ranks=(low, high))


def _search(
    data: TrainingSet, batch: Batch, rules: Rules, watch: CutWatcher | None
) -> Iterator[tuple[Array, BestCuts]]:
    cells = data.ranks.n_values[data.numeric] * len(batch.nodes) * data.n_classes
    few = (cells <= _CELLS_PER_ENTRY * len(batch.entries)) & (rules.min_gap == 0)
    few &= few.all() or few.sum() * len(batch.entries) > _FEW_ENTRIES
    step = max(1, 2 * block_size() // len(batch.entries))
    for block in _blocks(data.numeric[few], step):
        yield block, cuts_in_tables(rank_tables(data, batch, block), batch, rules, block, watch)
    if not few.all():
        sweep = Sweep(data, batch, rules)
        for block in _blocks(data.numeric[~few], step):
            yield block, sweep.best_cuts(block, watch)


def _blocks(columns: Array, step: int) -> Iterator[Array]:
    return (columns[start : start + step] for start in range(0, len(columns), step))


def rank_tables(data: TrainingSet, batch: Batch, columns: Array) -> Array:
    """Some columns' tables, with the axes as in memory: classes, values, columns, nodes."""
    codes, values = batch.codes(data, columns), max(int(data.ranks.n_values[columns].max()), 1)
    table = value_tables(data, batch.entries, batch.classes, len(batch.nodes), codes, values)
    return table.transpose(3, 2, 0, 1)


def cuts_in_tables(
    table: Array, batch: Batch, rules: Rules, columns: Array, watch: CutWatcher | None
) -> BestCuts:
    """Try a cut after each value, in tables laid out as `rank_tables` gives them."""
    xp, (_, values, _, nodes) = array_namespace(table), table.shape
    below = running_totals(table, axis=1)
    known = below[:, -1]
    above = known[:, None] - below
    left, right = below.sum(axis=0), above.sum(axis=0)
    _, term, total = rules.impurity
    remaining = total(left, term(below).sum(axis=0)) + total(right, term(above).sum(axis=0))

    least = xp.maximum(rules.least_side(known.T).T - TOLERANCE, 0)
    present = table.sum(axis=0) > 0
    admissible = present & (xp.minimum(left, right) > least)
    remaining = xp.where(admissible, remaining / batch.weight, np.inf)
    best = first_best(-remaining.T, rules.tolerance).T
    if watch:
        rank = present * xp.arange(1, values + 1)[:, None, None]
        rank, remaining = (
            a.transpose(1, 2, 0).reshape(len(columns), -1) for a in (rank, remaining)
        )
        watch(columns, xp.arange(nodes).repeat(values), rank, remaining)

    at_best = (slice(None), best, xp.arange(len(columns))[:, None], xp.arange(nodes))
    following = (present & (xp.arange(values)[:, None, None] > best)).argmax(axis=0)
    return BestCuts(below[at_best], above[at_best], admissible.sum(axis=0), best + 1, following + 1)
