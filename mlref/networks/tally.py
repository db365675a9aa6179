"""The counting kernel of structure learning: one table, extended by each of many variables.

A search keeps asking "and what if this family had one more member?". Counting for each candidate
costs a pass over the rows. Here several columns are packed into one, whose value names their
combination of states. One pass counts them jointly, and a small matrix product then adds that up
into a table for each.
"""

import math
from collections.abc import Iterable, Sequence
from functools import lru_cache
from itertools import accumulate

import numpy as np

from mlref.backend import Array, array_namespace, to_host
from mlref.errors import InputError, listing
from mlref.kernels.blocks import keep_freed_memory
from mlref.kernels.counting import count, renumber
from mlref.networks.cases import Cases
from mlref.networks.limits import MAX_STATES, MAX_VARIABLES, check_cells

MOST_PACKED = 128
"""How many combinations of states a packed column may have."""


def check_learnable(cases: Cases) -> None:
    """Refuse data that is too wide for a search, or that has a column of identifiers."""
    if len(cases.names) > MAX_VARIABLES:
        raise InputError(
            f"There are {len(cases.names):,} columns, but the limit for learning arcs is "
            f"{MAX_VARIABLES:,}. Leave some out."
        )
    if (most := max(cases.sizes)) > MAX_STATES:
        raise InputError(
            f"The column {cases.names[cases.sizes.index(most)]!r} has {most:,} states, but the "
            f"limit for learning arcs is {MAX_STATES:,}. Merge some, or leave it out."
        )


def counts_where_seen(cases: Cases, given: Sequence[int], variables: Sequence[int]) -> Array:
    """Counts of shape `(the settings of given that occur, *the sizes of the variables)`.

    There are no more such settings than rows, however large the whole table would be.
    """
    setting, settings = np.zeros(len(cases), dtype=np.intp), 1
    for v in given:
        seen, setting = renumber(
            setting * cases.sizes[v] + cases.codes[v], settings * cases.sizes[v]
        )
        settings = len(seen)
    shape = [settings, *(cases.sizes[v] for v in variables)]
    names = listing(cases.names[v] for v in (*given, *variables))
    check_cells(f"The counts of {names}", math.prod(shape), "Merge states, or leave a column out.")
    return count([setting, *(cases.codes[v] for v in variables)], shape, cases.weights)


class Tally:
    """Some variables of data without gaps, packed for counting.

    If it is `reused` for many families, its own totals are counted first, which shortens each.

    Attributes:
        sizes: Their numbers of states.
        starts: Where each one's states begin on the first axis of `extended`.
    """

    def __init__(self, cases: Cases, variables: Iterable[int], reused: bool = False) -> None:
        keep_freed_memory()
        self.cases, variables = cases, list(variables)
        self.sizes = np.array([cases.sizes[v] for v in variables])
        self.starts = self.sizes.cumsum() - self.sizes
        most = min(MOST_PACKED, len(cases) // 32)  # few rows would leave large tables empty
        groups: list[list[int]] = []
        for variable in variables:
            joined = [*groups[-1], variable] if groups else []
            if 0 < len(joined) <= 16 and math.prod(cases.sizes[v] for v in joined) <= most:
                groups[-1] = joined
            else:
                groups.append([variable])

        # The groups' combinations are numbered in one sequence, so that one count serves them all.
        self._unpackings = [_unpacking(*(cases.sizes[v] for v in group)) for group in groups]
        self._bounds = [0, *accumulate(unpacking.shape[1] for unpacking in self._unpackings)]
        kind = np.int16 if self._bounds[-1] < 2**15 else np.int32  # less memory to pass over
        self._packed = array_namespace(cases.widened).empty((len(groups), len(cases)), dtype=kind)
        for place, group in enumerate(groups):
            self._packed[place] = self._pack(group, kind) + self._bounds[place]
        is_worth_it = reused and cases.weights is None
        self._totals = to_host(count([self._packed], self._bounds[-1:])) if is_worth_it else None

    def extended(self, family: Sequence[int]) -> Array:
        """Counts of shape `(all the variables' states, end to end; *the family's sizes)`."""
        shape, width = [self.cases.sizes[v] for v in family], self._bounds[-1]
        cells, packed = math.prod(shape), self._packed
        base = self._pack(family, np.int16 if cells * width < 2**15 else np.int32)

        # One setting of the family often holds most of the rows. Count only the others, and get
        # its counts by subtraction. With weights that would leave rounding where there should be 0.
        if self._totals is not None:
            usual = int(count([base[:: len(base) // 500 + 1]], [cells]).argmax())
            (rows,) = (base != usual).nonzero()
            base, packed = base.take(rows), packed.take(rows, axis=1)
        joint = count([base * width + packed], [cells * width], self.cases.on_device[1])
        joint = to_host(joint).reshape(cells, width)
        if self._totals is not None:
            joint[usual] = self._totals - joint.sum(axis=0)

        # A stack of small products: one large one would wait for threads to start.
        stack = joint.reshape(-1, shape[-1], width).transpose(0, 2, 1)
        parts = [
            u @ stack[:, at : at + u.shape[1]]
            for u, at in zip(self._unpackings, self._bounds, strict=False)
        ]
        return np.concatenate(parts, axis=1).transpose(1, 0, 2).reshape(-1, *shape)

    def _pack(self, variables: Sequence[int], kind: type) -> Array:
        codes = self.cases.widened
        packed = codes[variables[0]].astype(kind)
        for variable in variables[1:]:
            packed *= self.cases.sizes[variable]
            packed += codes[variable]
        return packed


@lru_cache(maxsize=256)
def _unpacking(*sizes: int) -> Array:
    """A row for each state of each variable, with a 1 under the combinations that have it."""
    states = np.indices(sizes).reshape(len(sizes), -1)
    rows = [codes == np.arange(size)[:, None] for codes, size in zip(states, sizes, strict=True)]
    return np.concatenate(rows).astype(float)
