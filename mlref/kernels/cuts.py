"""The best cut of every numeric column at every node of a group.

A column with few distinct values is counted like a nominal one, and running totals of its table
give the two sides of every cut. Any other is sorted and swept: see `sweeps.py`.
"""

from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass
from functools import cache, cached_property, partial

import numpy as np

from mlref.backend import Array, array_namespace, to_device, to_host
from mlref.kernels.blocks import block_size, stretches
from mlref.kernels.counting import running_totals
from mlref.kernels.ranks import MISSING
from mlref.kernels.sweeps import Best, CutRules, Watcher, sweep_for
from mlref.kernels.tables import Counted, Won, code_tables
from mlref.kernels.training_set import Group

_CELLS_PER_ENTRY, _CELLS_PER_WEIGHTED_ENTRY = 2, 6
"""Sweeping one entry takes about as long as scoring this many cells of a table."""

_CELLS_PER_CUT = 8
"""Besides a cell for each class, each cut of a table costs as much as this many more."""

_FEW_ENTRIES = 4000
"""Where there is a sweep anyway, sorting this many more entries is quicker than making tables."""

_TABULATED = 2**16
"""The terms of whole counts up to this are looked up in a table."""

Search = Callable[[Watcher | None], Iterable[tuple[Array, Best]]]
"""Gives some blocks of columns, each with its best cuts."""


@dataclass(kw_only=True)
class Cuts(Counted):
    """The best cut of each numeric column at each node. Branch 0 has the values below it.

    Attributes:
        n_admissible: How many cuts it was the best of, shape `(nodes, columns)`.
    """

    n_admissible: Array
    low: Array
    high: Array
    group: Group
    search: Search

    @classmethod
    def found_by(cls, search: Search, group: Group) -> "Cuts":
        """Join the best cuts of all the blocks of a search."""
        xp = array_namespace(group.weight)
        blocks, found = zip(*search(None), strict=True)
        joined = (xp.concatenate(parts, axis=-2) for parts in zip(*found, strict=True))
        below, above, n, low, high = found[0] if len(found) == 1 else joined
        counts = xp.stack([below * (n > 0), above + below * (n == 0)], axis=1)  # no cut, no split
        return cls(
            columns=np.concatenate(blocks),
            counts=counts.transpose(3, 2, 1, 0),
            weight=group.weight[:, None],
            n_admissible=n.T,
            low=low.T,
            high=high.T,
            group=group,
            search=search,
        )

    def _at(self, won: Won) -> tuple[Array, Array, Array]:
        at = to_device(won.places * len(self.low) + won.rows)
        attributes = self.group.attributes_at(won.nodes, self.columns[won.places])
        return to_device(attributes), self.low.T.take(at), self.high.T.take(at)

    def midpoints(self, won: Won) -> Array:
        """For each node that these columns won, the number halfway across its cut."""
        return self.group.data.ranks.midpoint(*self._at(won))

    def last_values_up_to(self, thresholds: Array, won: Won) -> Array:
        """For each such node, the largest training value that is at most its threshold."""
        data, (column, low, high) = self.group.data, self._at(won)
        if data.ranks_by_root is None:
            return data.ranks.last_up_to(column, thresholds, low, high)
        root = to_device(self.group.root[won.nodes])
        return data.ranks_by_root.last_up_to(root, column, thresholds, low, high)

    def every(self, node: int, place: int) -> tuple[Array, Array, int]:
        """One column's admissible cuts at one node: midpoints, impurities left, which is best."""
        column = self.columns[place : place + 1]
        nodes, rank, remaining = self._watched[int(column[0])]
        mine = slice(*nodes.searchsorted([node, node + 1]))
        rank, remaining = rank[mine][rank[mine] != MISSING], remaining[mine][rank[mine] != MISSING]
        cuts = np.flatnonzero(np.isfinite(remaining))
        around = map(to_device, (column, rank[cuts], rank[cuts + 1]))
        best = int(rank[cuts].searchsorted(int(self.low[node, place])))
        return to_host(self.group.data.ranks.midpoint(*around)), remaining[cuts], best

    @cached_property
    def _watched(self) -> dict[int, tuple[Array, Array, Array]]:
        """A fit keeps no cut but the best, so for a working the search is run again."""
        seen = {}

        def watch(columns: Array, node: Array, rank: Array, remaining: Array) -> None:
            lines = zip(columns.tolist(), to_host(rank), to_host(remaining), strict=True)
            nodes = to_host(node)
            seen.update({column: (nodes, ranks, left) for column, ranks, left in lines})

        list(self.search(watch))
        return seen


def best_cuts(group: Group, rules: CutRules) -> Cuts:
    """For each node and numeric column, the class counts on each side of the best admissible cut.

    A row whose value is missing is on neither side.

    Examples:
        >>> rows = training_set("weather-numeric").rows()
        >>> (root,) = rows.groups(np.array([True]), weight=np.array([14.0]), root=np.array([0]))
        >>> rules = mlref.trees.C45().grower(rows).splitter.thresholds
        >>> best_cuts(root, rules).counts[0, 1].tolist()  # humidity, cut at 82.5
        [[6.0, 1.0], [3.0, 4.0]]
    """
    return Cuts.found_by(partial(_search, group, rules), group)


def _search(group: Group, rules: CutRules, watch: Watcher | None) -> Iterator[tuple[Array, Best]]:
    data, entries = group.data, len(group.entries)
    cuts = data.ranks.n_values[data.numeric] * np.int64(len(group.nodes))
    most = entries if group.entries.weight is None else None
    affordable = entries * (_CELLS_PER_ENTRY if most else _CELLS_PER_WEIGHTED_ENTRY)
    few = cuts * (data.n_classes + _CELLS_PER_CUT) <= affordable
    few &= rules.min_gap == 0 and (few.all() or few.sum() * entries > _FEW_ENTRIES)
    counted, swept, step = data.numeric[few], data.numeric[~few], 2 * block_size() // entries
    for columns in (counted[block] for block in stretches(len(counted), step)):
        tables = rank_tables(group, columns)
        yield columns, best_in_tables(tables, group.weight, rules, columns, watch, most)
    if len(swept):
        sweep = sweep_for(group, rules, bool(data.has_missing[swept].any()))
        for columns in (swept[block] for block in stretches(len(swept), step)):
            yield columns, sweep.best_cuts(columns, watch)


def rank_tables(group: Group, columns: Array) -> Array:
    """Tables of numeric columns' distinct values, shape `(nodes, columns, values, classes)`."""
    values = max(int(group.data.ranks.n_values[columns].max()), 1)
    shape = len(group.nodes), values, group.data.n_classes
    return code_tables(group.entries, group.classes, group.codes(columns), shape)


def best_in_tables(
    tables: Array,
    weight: Array,
    rules: CutRules,
    columns: Array,
    watch: Watcher | None,
    most: int | None = None,
) -> Best:
    """Try a cut after each value, in tables such as `rank_tables` gives.

    If the counts are whole numbers, and `most` says how large they can be, terms are looked up.
    """
    table = tables.T  # as it is in memory
    xp, (_, values, _, nodes) = array_namespace(table), table.shape
    _, term, total = rules.impurity
    if most is None or most > _TABULATED or xp is not np:
        below = running_totals(table, axis=1)
    else:
        below, term = table.astype(np.intp).cumsum(axis=1), _tabulated(term).take
    known = below[:, -1]
    above = known[:, None] - below
    left = below.sum(axis=0) + 0.0
    right = above.sum(axis=0) + 0.0
    remaining = total(left, term(below).sum(axis=0)) + total(right, term(above).sum(axis=0))

    present = table.sum(axis=0) > 0
    least = xp.maximum(rules.too_light(known.T + 0.0).T, 0)
    admissible = present & (xp.minimum(left, right) > least)
    remaining = xp.where(admissible, remaining / weight, np.inf)
    best = (remaining <= remaining.min(axis=0) + rules.tolerance).argmax(axis=0)
    if watch:
        rank = present * xp.arange(1, values + 1)[:, None, None]
        lines = (a.transpose(1, 2, 0).reshape(len(columns), -1) for a in (rank, remaining))
        watch(columns, xp.arange(nodes).repeat(values), *lines)

    at_best = (slice(None), best, xp.arange(len(columns))[:, None], xp.arange(nodes))
    following = (present & (xp.arange(values)[:, None, None] > best)).argmax(axis=0)
    counts = below[at_best] + 0.0, above[at_best] + 0.0
    return Best(*counts, admissible.sum(axis=0), best + 1, following + 1)


@cache
def _tabulated(term: Callable[[Array], Array]) -> Array:
    return term(np.arange(_TABULATED + 1.0))
