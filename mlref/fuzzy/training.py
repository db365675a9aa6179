"""A fuzzy training set, which the usual growth loop counts and divides. See `tables.py` too.

An entry's weight is its row's membership in the node. The row's own weight, which counts cases and
may be above 1, multiplies only when counting.
"""

from collections.abc import Iterator
from dataclasses import replace
from typing import NamedTuple

import numpy as np

from mlref.backend import Array, array_namespace, to_host
from mlref.data import Examples
from mlref.fuzzy.branching import NO_BRANCH, Brancher
from mlref.fuzzy.memberships import Memberships, Slots
from mlref.fuzzy.paths import check_size, strongest
from mlref.fuzzy.sets import TNorm
from mlref.fuzzy.vocabulary import Vocabulary
from mlref.kernels.counting import count, renumber
from mlref.old.induction.entries import Entries
from mlref.old.induction.ranks import GAP
from mlref.old.induction.training import TrainingSet
from mlref.old.induction.tree import LEAF, NodeTests


class Division(NamedTuple):
    """How rows go down a tree.

    Attributes:
        t_norm: The AND of a row's membership in a node and its match with a branch.
        shares_missing: Whether a missing value matches each of $n$ branches by $1/n$, or none.
        max_paths: How many pieces of one row may go on at each level; `None` for all.
    """

    t_norm: TNorm
    shares_missing: bool
    max_paths: int | None


class FuzzyTrainingSet(TrainingSet):
    """The columns of the crisp training set are the variables, with each row in its first term.

    Attributes:
        slots: The memberships of each variable, on the host.
        class_slots: The same of the class.
        n_slots: How many slots each variable has.
        nominal: The variables in which every known value is wholly in one term.
        fuzzy: The other variables.
    """

    def __init__(self, training: Examples, vocabulary: Vocabulary, division: Division) -> None:
        self.slots, self.division = vocabulary.fuzzify(training.X.cells), division
        first = np.array([slots.term[0] for slots in self.slots]).T
        cells = np.where(first == GAP, np.nan, first - 1)
        super().__init__(training.with_columns(vocabulary.header.attributes, cells))
        self.row_weights, self.at_root = self.at_root.weight, replace(self.at_root, weight=None)
        self.memberships = Memberships.of(self.slots)

        degrees = training.degrees
        self.class_slots = Slots.crisp(training.y) if degrees is None else Slots.of(degrees)
        self._class, self.class_is_crisp = Memberships.of([self.class_slots]), degrees is None

        self.n_slots = np.array([len(slots.term) for slots in self.slots])
        self._first_slot = self.n_slots.cumsum() - self.n_slots
        is_crisp = np.array([slots.is_crisp for slots in self.slots])
        self.nominal, self.fuzzy = self.nominal[is_crisp[self.nominal]], np.flatnonzero(~is_crisp)

    def slots_of(self, variables: Array, rows: Array) -> Slots:
        """Some rows in neighbouring variables with equal `n_slots`: `(slots, variables, rows)`."""
        first, each = int(self._first_slot[variables[0]]), int(self.n_slots[variables[0]])
        slots, shape = slice(first, first + each * len(variables)), (-1, each, len(rows))
        parts = (array[slots].take(rows, axis=1) for array in self.memberships[:2])
        return Slots(*(part.reshape(*shape).transpose(1, 0, 2) for part in parts))

    def class_memberships(self, rows: Array) -> Iterator[Array]:
        """For each class in turn, the membership of some rows in it."""
        term, degree = (array.take(rows, axis=1) for array in self._class[:2])
        return (((term == c + 1) * degree).sum(axis=0) for c in range(self.n_classes))

    def weighted(self, entries: Entries) -> Entries:
        """The entries as they count: each membership times its row's weight."""
        if self.row_weights is None:
            return entries
        return entries.weighing(entries.weights * self.row_weights.take(entries.row))

    def sizes(self, entries: Entries, nodes: int) -> Array:
        """The total membership of each node."""
        return count([entries.node], [nodes], self.weighted(entries).weight)

    def by_class(self, entries: Entries) -> Iterator[tuple[Array, Entries]]:
        """For each slot of the class: each entry's class, and the entry AND that class."""
        if self.class_is_crisp:
            yield self.classes.take(entries.row), entries
            return
        xp = array_namespace(entries.row)
        for term, degree in zip(self._class.term, self._class.degree, strict=True):
            both = self.division.t_norm(entries.weights, degree.take(entries.row))
            classes = xp.maximum(term.take(entries.row) - 1, 0).astype(np.intp)
            yield classes, entries.weighing(both)

    def class_counts(self, entries: Entries, nodes: int) -> Array:
        r"""$P_c = \sum_j T(x_j, \mu_c(j))$ at each node, on the host."""
        shape, parts = (nodes, self.n_classes), self.by_class(entries)
        return to_host(sum(count([e.node, c], shape, self.weighted(e).weight) for c, e in parts))

    def divide(self, entries: Entries, tests: NodeTests) -> tuple[Array, Array, Entries]:
        """Move entries down one level. Gives each child's parent and branch, and their entries."""
        xp, nodes = array_namespace(entries.row), len(tests.column)
        brancher, max_paths = Brancher(tests, self.division.t_norm), self.division.max_paths
        entries = entries.where((brancher.variable != LEAF).take(entries.node))
        pieces, unknown = brancher.match(entries, self.memberships)
        if brancher.merged is not None:  # a term whose own child was empty joined no branch
            pieces = pieces.where(pieces.branch != NO_BRANCH)

        # There is a child for each (parent, branch) that some known value takes.
        terms = int(self.ranks.n_values.max())
        keys = entries.node.take(pieces.entry) * terms + pieces.branch
        taken, child = renumber(keys, nodes * terms)
        parent, branch = taken // terms, taken % terms
        check_size(len(child) + len(taken) * self.n_classes, max_paths)
        below = brancher.below(entries, pieces.entry, child, pieces.degree)

        # A missing value goes to all the children of its node.
        if len(unknown) and self.division.shares_missing:
            n = xp.bincount(parent, minlength=nodes)
            check_size(len(below) + int(n.take(entries.node.take(unknown)).sum()), max_paths)
            spread = brancher.spread(entries, unknown, n.cumsum() - n, n, 1 / n.take(parent))
            below = Entries.join([below, spread])

        # Pieces of membership 0 or past `max_paths` are dropped, and so is a child with no others.
        below = below.where(below.weights > 0)
        below = below.where(strongest(below, self.n_rows, max_paths))
        filled, child = renumber(below.node, len(taken))
        return to_host(parent.take(filled)), to_host(branch.take(filled)), below.moved(child)
