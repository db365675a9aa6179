"""Sending rows down a fuzzy test: into every branch that they partly belong to."""

from typing import NamedTuple

import numpy as np

from mlref.backend import Array, array_namespace, to_device
from mlref.fuzzy.memberships import Memberships
from mlref.fuzzy.sets import TNorm
from mlref.kernels.counting import count, ranges, renumber
from mlref.old.induction.entries import Entries
from mlref.old.induction.ranks import GAP
from mlref.old.induction.tree import NodeTests

_MAX_TERMS = 2**31

NO_BRANCH = _MAX_TERMS - 1
"""Where a merged test sends a term that is in none of its branches."""


class Pieces(NamedTuple):
    """Parts of some entries: the entry that each is from, its branch, and how well it matches."""

    entry: Array
    branch: Array
    degree: Array

    def where(self, mask: Array) -> "Pieces":
        """The pieces for which `mask` is true."""
        return Pieces(*(field[mask] for field in self))


class Brancher:
    """Puts each entry's row to the test at its node. A test's `subsets` are merged terms."""

    def __init__(self, tests: NodeTests, t_norm: TNorm) -> None:
        self.variable, self.t_norm = to_device(tests.column), t_norm
        merged = [
            (node * _MAX_TERMS + term, branch)
            for node in np.flatnonzero(tests.subsets.astype(bool)).tolist()
            for branch, terms in enumerate(tests.subsets[node])
            for term in terms
        ]
        self.merged = None
        if merged:
            self.merged = to_device(np.array([*sorted(merged), (2**62, 0)]).T.copy())
            self.has_merged = to_device(tests.subsets.astype(bool))

    def match(self, entries: Entries, memberships: Memberships) -> tuple[Pieces, Array]:
        """The pieces of the entries whose value is known, and the places of the other entries."""
        xp, rows = array_namespace(entries.row), memberships.term.shape[1]
        variable = self.variable.take(entries.node)
        first, n_slots = memberships.first.take(variable), memberships.n_slots.take(variable)
        unknown = xp.flatnonzero(memberships.term.take(first * rows + entries.row) == GAP)

        entry = xp.arange(len(entries)).repeat(n_slots)
        cell = ranges(first, n_slots) * rows + entries.row.take(entry)
        term = memberships.term.take(cell)
        used = xp.flatnonzero(term != GAP)
        pieces = Pieces(
            entry.take(used), term.take(used) - np.intp(1), memberships.degree.take(cell[used])
        )
        return (pieces if self.merged is None else self._merge(entries, pieces)), unknown

    def _merge(self, entries: Entries, pieces: Pieces) -> Pieces:
        """Add up the terms of each branch, and those of `NO_BRANCH`."""
        assert self.merged is not None
        xp, (keys, branches) = array_namespace(entries.row), self.merged
        node = entries.node.take(pieces.entry)
        wanted = node * _MAX_TERMS + pieces.branch
        found = xp.searchsorted(keys, wanted)
        branch = xp.where(keys.take(found) == wanted, branches.take(found), NO_BRANCH)
        branch = xp.where(self.has_merged.take(node), branch, pieces.branch)
        pairs, pair = renumber(pieces.entry * _MAX_TERMS + branch, len(entries) * _MAX_TERMS)
        degree = xp.minimum(count([pair], [len(pairs)], pieces.degree), 1)
        return Pieces(pairs // _MAX_TERMS, pairs % _MAX_TERMS, degree)

    def below(self, entries: Entries, entry: Array, child: Array, degree: Array) -> Entries:
        """Some pieces at their children. A piece is there as far as it was above, AND matches."""
        membership = self.t_norm(entries.weights.take(entry), degree)
        return Entries(child, entries.row.take(entry), membership)

    def spread(
        self, entries: Entries, unknown: Array, first_child: Array, n_children: Array, degree: Array
    ) -> Entries:
        """The entries whose value is unknown, at all children of their nodes, to these degrees."""
        places = Entries(entries.node.take(unknown), unknown, None)
        pieces = places.shared_out(first_child, n_children, degree)
        return self.below(entries, pieces.row, pieces.node, pieces.weight)
