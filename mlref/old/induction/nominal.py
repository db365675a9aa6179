"""The value-by-class table of every nominal column at every node of a batch."""

import math
from collections.abc import Iterator

import numpy as np

from mlref.backend import Array, array_namespace, to_device, to_host
from mlref.errors import InputError
from mlref.kernels.blocks import block_size
from mlref.kernels.counting import count, renumber
from mlref.old.induction.batch import Batch, Offer
from mlref.old.induction.entries import Entries
from mlref.old.induction.ranks import GAP
from mlref.old.induction.rules import Split
from mlref.old.induction.training import TrainingSet

MAX_TABLE_CELLS = 50_000_000

_CHEAP_CELLS = 8192
"""Scoring this many empty cells takes about as long as one more round of array calls."""


def nominal_offers(data: TrainingSet, batch: Batch) -> Iterator[Offer]:
    """Count all nominal columns, together where they have about as many values."""
    nodes, entries = len(batch.nodes), len(batch.entries)
    columns = data.nominal
    while len(columns):
        values = max(int(data.ranks.n_values[columns[0]]), 1)
        if values > 16 and nodes * values > 2 * entries + _CHEAP_CELLS:
            yield from _present_values_only(data, batch, columns[:1])
            columns = columns[1:]
            continue
        most = max(1, 4 * block_size() // max(entries, nodes * values * data.n_classes))
        padding = (values - data.ranks.n_values[columns[:most]]).cumsum() * nodes * data.n_classes
        together = max(1, np.count_nonzero(padding <= _CHEAP_CELLS))
        yield _all_values(data, batch, np.sort(columns[:together]), values)
        columns = columns[together:]


def _all_values(data: TrainingSet, batch: Batch, columns: Array, values: int) -> Offer:
    """Tables with a row for each value, from a single count."""
    xp, nodes = array_namespace(batch.weight), len(batch.nodes)
    codes = batch.codes(data, columns)
    table = value_tables(data, batch.entries, batch.classes, nodes, codes, values)
    return Offer(columns, Split(table, batch.weight), values=xp.arange(values))


def _present_values_only(data: TrainingSet, batch: Batch, column: Array) -> Iterator[Offer]:
    """Tables with a row for each value that occurs at the node.

    A column of identifiers would otherwise need nodes × values rows, nearly all of them empty.
    Nodes with about as many values are scored together, so that little is padding.
    """
    xp, nodes = array_namespace(batch.weight), len(batch.nodes)
    limit, entries = int(data.ranks.n_values[column[0]]) + 1, batch.entries
    code = batch.codes(data, column)[0]
    pairs, pair = renumber(entries.node.astype(np.int64) * limit + code, nodes * limit)
    present = xp.bincount(pairs // limit, minlength=nodes)
    first = present.cumsum() - present
    place = xp.where(code == GAP, 0, pair - first.take(entries.node) + 1)

    size_class = np.ceil(np.log2(to_host(present)) / 2).astype(int)  # 1, 4, 16, 64, ... values
    for size in np.unique(size_class).tolist():
        alike = to_device(size_class == size)
        group, mine = xp.flatnonzero(alike), xp.flatnonzero(alike.take(entries.node))
        width, part = int(present[group].max()), entries.take(mine)
        part = part.moved((alike.cumsum() - 1).take(part.node))
        table = value_tables(data, part, batch.classes[mine], len(group), place[mine][None], width)
        which = xp.minimum(first[group][:, None] + xp.arange(width), len(pairs) - 1)
        values = pairs.take(which) % limit - 1
        yield Offer(column, Split(table, batch.weight[group]), group, values)


def value_tables(
    data: TrainingSet, entries: Entries, classes: Array, nodes: int, codes: Array, values: int
) -> Array:
    """Counts of the known codes, shape `(columns, nodes, values, classes)`.

    In memory the classes and values come first, because summing over a short axis is twenty times
    faster when that axis is the slowest one.
    """
    xp, columns = array_namespace(codes), codes.shape[-2]
    if values * data.n_classes > MAX_TABLE_CELLS:
        raise InputError(
            f"A nominal column with {values:,} values and {data.n_classes:,} classes needs more "
            f"than the limit of {MAX_TABLE_CELLS:,} counts. If it identifies rows, leave it out."
        )
    shape, plane = (data.n_classes, values + 1, columns, nodes), columns * nodes
    cell = codes * np.intp(plane)
    cell += classes * ((values + 1) * plane) + entries.node
    cell += xp.arange(columns)[:, None] * nodes
    table = count([cell], [math.prod(shape)], entries.weight).reshape(shape)
    return table[:, 1:].transpose(2, 3, 1, 0)  # the first row counted the gaps
