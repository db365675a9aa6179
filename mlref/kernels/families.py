"""Contingency tables of nominal variables, and a formula's value on each family's table.

A search for a network keeps asking "and what if this family had one more parent?". Counting for
each candidate costs a pass over the rows. Here several columns are packed into one, whose value
names their combination of states. One pass counts them jointly, a small matrix product adds that up
into a table for each, and one call of the formula scores all the tables. Small families
are counted by `bitmaps.py` instead.
"""

import math
from collections.abc import Callable, Collection, Iterable, Mapping, Sequence
from functools import cached_property, lru_cache
from typing import Any

import numpy as np

from mlref.backend import Array, array_namespace, to_device, to_host
from mlref.errors import InputError, listing
from mlref.kernels.bitmaps import Bitmaps
from mlref.kernels.blocks import block_size, keep_freed_memory, stretches
from mlref.kernels.counting import count, renumber

MISSING = -1

MOST_WHOLE = 2**20
"""Cells in a table that is counted whole. Of more, only the rows that are not 0 are counted."""

MOST_CELLS = 2**24
"""Cells in those rows."""

MOST_PACKED = 128
"""Combinations of states in a packed column."""

MOST_BY_BITS = 32
"""Cells, doubled for each parent, in a family that is counted by bitmaps."""


def code_type(most_states: int) -> np.dtype[Any]:
    """The smallest type of integer that holds every code."""
    return np.min_scalar_type(-most_states)


def distinct(column: Array) -> Array:
    """The different numbers in a column on the backend, in order and without NaN, on the host.

    Examples:
        >>> distinct(np.array([7, np.nan, 2, 7])).tolist()
        [2.0, 7.0]
    """
    xp = array_namespace(column)
    return to_host(xp.unique(column[~xp.isnan(column)]))


def as_codes(cells: Array, values: Mapping[int, Array], most_states: int) -> Array:
    """Cells on the backend transposed into integers: NaN is `MISSING`, a listed value its place.

    Examples:
        >>> as_codes(np.array([[1, 70], [np.nan, 50]]), {1: np.array([50, 70])}, 2).tolist()
        [[1, -1], [1, 0]]
    """
    xp = array_namespace(cells)
    values = {j: to_device(in_order) for j, in_order in values.items()}
    codes = xp.empty(cells.shape[::-1], dtype=code_type(most_states))
    for rows in stretches(len(cells), max(block_size() // len(codes), 2048)):
        block = xp.fmax(cells[rows], MISSING)
        for j, in_order in values.items():
            column = cells[rows, j]
            block[:, j] = xp.where(xp.isnan(column), MISSING, xp.searchsorted(in_order, column))
        codes[:, rows] = block.astype(codes.dtype).T
    return codes


class Counter:
    """The contingency table of any of some variables, whose codes go to the backend once.

    Examples:
        >>> codes = np.array([[0, 0, 1, 1, 1], [0, 0, 0, 1, MISSING]])
        >>> Counter(["windy", "play"], [2, 2], codes, incomplete=["play"]).count([0, 1]).tolist()
        [[2.0, 0.0], [1.0, 1.0]]
    """

    def __init__(
        self,
        names: Sequence[str],
        sizes: Sequence[int],
        codes: Array,
        weights: Array | None = None,
        incomplete: Collection[str] = (),
    ) -> None:
        self.names, self.sizes = names, sizes
        self.incomplete = set(incomplete)
        self.codes, self.rows = to_device(codes), codes.shape[1]
        self.weights = None if weights is None else to_device(weights)

    @cached_property
    def bitmaps(self) -> Bitmaps:
        """The same rows, as a bitmap for each state."""
        return Bitmaps(self.codes, self.sizes)

    @cached_property
    def wide(self) -> Array:
        """The codes in at least 16 bits, since adding integers of two types is slow."""
        return self.codes.astype(np.promote_types(self.codes.dtype, np.int16), copy=False)

    @cached_property
    def suits_bitmaps(self) -> bool:
        """Whether bitmaps can count these rows, in no more memory than a table of floats."""
        is_plain = self.weights is None and not self.incomplete
        is_compact = sum(self.sizes) <= 64 * len(self.sizes)
        return is_plain and is_compact and array_namespace(self.codes) is np

    def count(self, variables: Sequence[int]) -> Array:
        """A table with an axis for each variable, from the rows in which none is missing."""
        shape = [self.sizes[v] for v in variables]
        columns = [self.wide[v] for v in variables]
        weights = self.weights
        if any(self.names[v] in self.incomplete for v in variables):
            is_known = sum(column == MISSING for column in columns) == 0
            columns = [column[is_known] for column in columns]
            weights = None if weights is None else weights[is_known]
        return to_host(count([_pack(columns, shape)], [math.prod(shape)], weights)).reshape(shape)

    def count_given(self, given: Sequence[int], variables: Sequence[int]) -> Array:
        """A table of shape `(configurations of given, *the variables' sizes)`, of complete data.

        A large table leaves out the configurations that never occur.
        """
        shape = [self.sizes[v] for v in variables]
        q = math.prod(self.sizes[v] for v in given)
        if q <= self.rows and q * math.prod(shape) <= MOST_WHOLE:
            return self.count([*given, *variables]).reshape(q, *shape)
        j = array_namespace(self.codes).zeros(self.rows, dtype=np.intp)
        q = 1
        for v in given:
            seen, j = renumber(j * np.int64(self.sizes[v]) + self.codes[v], q * self.sizes[v])
            q = len(seen)
        if (cells := q * math.prod(shape)) > MOST_CELLS:
            raise InputError(
                f"The counts of {listing(self.names[v] for v in (*given, *variables))} would have "
                f"{cells:,} cells, but the limit is {MOST_CELLS:,}. Merge states, or leave a "
                "column out."
            )
        return to_host(count([j, *(self.codes[v] for v in variables)], [q, *shape], self.weights))


class Scorer:
    """`formula(table, q)` of any family's table of counts, worked out no more than once.

    A table has a row for each of the parents' `q` configurations, and a column for each state of
    the child. Rows of zeros may be added or left out, and tables stacked on a first axis, unless
    the formula needs them `whole`. Then a table of over `MOST_CELLS` scores −∞.

    Examples:
        >>> counter = Counter("abc", [2, 2, 2], np.array([[0, 0, 1], [0, 1, 0], [0, 0, 1]]))
        >>> majority = Scorer(counter, lambda table, q: table.max(axis=-1).sum(axis=-1))
        >>> majority.family(2, []), majority.with_each(2, []).tolist()
        (2.0, [3.0, 2.0, -inf])
    """

    def __init__(
        self, counter: Counter, formula: Callable[[Array, Any], Any], whole: bool = False
    ) -> None:
        self.counter, self.formula, self.whole = counter, formula, whole
        self._families: dict[tuple[int, frozenset[int]], float] = {}
        self._extensions: dict[tuple[int, frozenset[int]], Array] = {}

    def family(self, child: int, parents: Iterable[int]) -> float:
        """The score of a variable with these parents."""
        key = child, frozenset(parents)
        if key not in self._families:
            self._families[key] = self._family(*key)
        return self._families[key]

    def with_each(self, child: int, parents: Iterable[int]) -> Array:
        """The score with each variable as one more parent; −∞ for the family's own members."""
        key = child, frozenset(parents)
        if key not in self._extensions:
            self._extensions[key] = self._with_each(*key)
            self._extensions[key][[child, *key[1]]] = -np.inf
        return self._extensions[key]

    def _family(self, child: int, parents: frozenset[int]) -> float:
        for parent in parents:
            if (scores := self._extensions.get((child, parents - {parent}))) is not None:
                return float(scores[parent])
        q = math.prod(self.counter.sizes[v] for v in parents)
        if self.whole and q * self.counter.sizes[child] <= MOST_CELLS:
            table = self.counter.count([*sorted(parents), child]).reshape(q, -1)
        elif self.whole:
            return -math.inf
        else:
            table = self.counter.count_given(sorted(parents), [child])
        return float(self.formula(table, float(q)))

    def _with_each(self, child: int, parents: frozenset[int]) -> Array:
        sizes = self.counter.sizes
        q, r = math.prod(sizes[v] for v in parents), sizes[child]
        if self.whole or q * r * sum(sizes) > MOST_WHOLE // 8:  # large ones are faster one by one
            return np.array(
                [self._family(child, parents | {x} - {child}) for x in range(len(sizes))]
            )
        by_bits = self.counter.suits_bitmaps and q * r * 2 ** len(parents) <= MOST_BY_BITS
        counting = self.counter.bitmaps if by_bits else self._packed
        found = counting.count_with_each([child, *sorted(parents)]).reshape(r, q, -1)
        alone = found[..., : sizes[0]].sum(axis=-1, keepdims=True)  # with a parent of one state
        counts = np.concatenate([found, alone, np.zeros((r, q, 1))], axis=-1)
        scores = np.empty(len(sizes) + 1)
        for variables, their_sizes, states in self._stacks:
            tables = counts.take(states, axis=2).reshape(r, -1, len(variables)).T
            scores[variables] = self.formula(tables, q * their_sizes)
        self._families.setdefault((child, parents), float(scores[-1]))
        return scores[:-1]

    @cached_property
    def _packed(self) -> "_Packed":
        return _Packed(self.counter)

    @cached_property
    def _stacks(self) -> list[tuple[Array, Array, Array]]:
        """Variables of like size, those sizes, and where their states are among all. −1 pads."""
        sizes = np.array([*self.counter.sizes, 1])
        bands = np.searchsorted([4, 16, 64, 256], sizes)
        stacks = []
        for band in set(bands.tolist()):
            (variables,) = (bands == band).nonzero()
            own = sizes[variables]
            state = np.arange(own.max())[:, None]
            places = np.where(state < own, sizes.cumsum()[variables] - own + state, -1)
            stacks.append((variables, own.astype(float), places))
        return stacks


class _Packed:
    """All the variables of complete data, packed for counting."""

    def __init__(self, counter: Counter) -> None:
        keep_freed_memory()
        self.sizes, self.weights = counter.sizes, counter.weights
        self.codes, rows = counter.wide, counter.rows
        most = min(MOST_PACKED, rows // 32)  # few rows would leave large tables empty
        groups = [[0]]
        for variable in range(1, len(self.sizes)):
            joined = [*groups[-1], variable]
            if len(joined) <= 16 and math.prod(self.sizes[v] for v in joined) <= most:
                groups[-1] = joined
            else:
                groups.append([variable])

        # The groups' combinations are numbered in one sequence, so that one count serves them all.
        self.unpackings = [_unpacking(*(self.sizes[v] for v in group)) for group in groups]
        *self.starts, self.width = np.cumsum([0, *(u.shape[1] for u in self.unpackings)]).tolist()
        kind = np.int16 if self.width < 2**15 else np.int32  # less memory to pass over
        self.columns = array_namespace(self.codes).empty((len(groups), rows), dtype=kind)
        for place, group in enumerate(groups):
            self.columns[place] = self._pack(group)
            self.columns[place] += self.starts[place]
        self.totals = to_host(count([self.columns], [self.width])) if self.weights is None else None

    def count_with_each(self, family: Sequence[int]) -> Array:
        """Counts of shape `(the family's configurations, every variable's states end to end)`."""
        cells = math.prod(self.sizes[v] for v in family)
        base = self._pack(family, room=self.width)
        columns = self.columns

        # One cell of the family often holds most of the rows. Count only the others, and get its
        # counts by subtraction. With weights that would leave rounding where there should be 0.
        if self.totals is not None:
            usual = int(count([base[:: len(base) // 500 + 1]], [cells]).argmax())
            (rows,) = (base != usual).nonzero()
            base, columns = base.take(rows), columns.take(rows, axis=1)
        joint = to_host(count([base * self.width + columns], [cells * self.width], self.weights))
        joint = joint.reshape(cells, self.width)
        if self.totals is not None:
            joint[usual] = self.totals - joint.sum(axis=0)

        # A stack of small products: one large one would wait for threads to start.
        stack = joint.reshape(-1, cells if cells <= 128 else self.sizes[family[-1]], self.width)
        parts = [
            stack[..., start : start + unpacking.shape[1]] @ unpacking.T
            for unpacking, start in zip(self.unpackings, self.starts, strict=True)
        ]
        return np.concatenate(parts, axis=-1).reshape(cells, -1)

    def _pack(self, variables: Sequence[int], room: int = 1) -> Array:
        return _pack([self.codes[v] for v in variables], [self.sizes[v] for v in variables], room)


def _pack(columns: Sequence[Array], sizes: Sequence[int], room: int = 1) -> Array:
    """Each row's combination of states, in a small type that can hold `room` times as much."""
    packed = columns[0].astype(code_type(max(math.prod(sizes) * room + 1, 2**15)))
    for column, size in zip(columns[1:], sizes[1:], strict=True):
        packed *= size
        packed += column
    return packed


@lru_cache(maxsize=256)
def _unpacking(*sizes: int) -> Array:
    """A row for each state of each variable, with a 1 under the combinations that have it."""
    states = np.indices(sizes).reshape(len(sizes), -1)
    rows = [codes == np.arange(size)[:, None] for codes, size in zip(states, sizes, strict=True)]
    return np.concatenate(rows).astype(float)
