"""What a pruning method is given, and what it must supply.

Most methods only cut back a finished tree. Some set rows aside first, some grow further trees to
cross-validate, and some stop growth early, so a method is handed the means to grow.
"""

from abc import ABC, abstractmethod
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import partial
from typing import Any, ClassVar, NamedTuple

import numpy as np

from mlref.backend import Array, to_device, to_host
from mlref.errors import InputError
from mlref.old.induction.entries import Entries
from mlref.old.induction.growth import Level, grow
from mlref.old.induction.narration.growth import GrowthLog
from mlref.old.induction.narration.log import Log
from mlref.old.induction.rules import Reasons, Rules, Veto
from mlref.old.induction.search import Search
from mlref.old.induction.training import TrainingSet
from mlref.old.induction.tree import NodeTests, Tree

Choose = Callable[[Level, Entries, Reasons], NodeTests]
"""Gives a level's tests. The reasons, if any, close some of its nodes unsearched."""


class Rows(NamedTuple):
    """Some rows of a data set, as entries at the roots of a tree."""

    data: TrainingSet
    entries: Entries

    def classes(self) -> Array:
        """On the host, the class of every row of the data set, or -1 if it is not among these."""
        classes, rows = np.full(self.data.n_rows, -1), to_host(self.entries.row)
        classes[rows] = to_host(self.data.classes)[rows]
        return classes

    def only(self, parts: Sequence[Array]) -> "Rows":
        """The rows with some numbers, each list of numbers at a root of its own."""
        chosen = []
        for root, numbers in enumerate(parts):
            wanted = np.zeros(self.data.n_rows, dtype=bool)
            wanted[numbers] = True
            entries = self.entries.where(to_device(wanted).take(self.entries.row))
            chosen.append(entries.moved(entries.node + root))
        return Rows(self.data, Entries.join(chosen))


@dataclass
class Grower:
    """Grows trees by one learner's rules.

    Attributes:
        rules: The learner.
        rows: Its training rows.
        log: Where the working goes, if it was asked for.
        expanded: How many nodes have had their attributes searched.
    """

    rules: Rules
    rows: Rows
    log: Log | None = None
    expanded: int = 0

    def grow(self, rows: Rows | None = None, veto: Veto | None = None) -> Tree:
        """The learner's unpruned tree, from all its training rows or from some."""
        return self.rules.after_growing(self.grow_raw(rows, veto), self.log)

    def grow_raw(
        self,
        rows: Rows | None = None,
        veto: Veto | None = None,
        around: Callable[[Choose, Level, Entries], NodeTests] | None = None,
    ) -> Tree:
        """The tree as it grew, not even collapsed. `around` may step in at each level."""
        data, entries = rows or self.rows
        told = GrowthLog(self.log.header, self.rules, self.log.depth) if self.log else None
        search = self.searcher(data, veto, told)
        tree = grow(data, entries, partial(around, search.choose) if around else search.choose)
        self.expanded += search.expanded
        if self.log and told:
            self.log.sections.append(told.working(tree))
        return tree

    def grow_forest(self, rows: Rows, roots: int) -> Tree:
        """An unpruned tree from each root, all grown together, with no working."""
        forest = grow(*rows, self.searcher(rows.data, None, None).choose, roots)
        return self.rules.after_growing(forest, None)

    def searcher(self, data: TrainingSet, veto: Veto | None, log: GrowthLog | None) -> Search:
        """What chooses the tests."""
        return Search(data, self.rules, veto, log)


@dataclass(frozen=True)
class Pruning(ABC):
    """A pruning method. Subclasses are frozen dataclasses, whose fields are their settings."""

    takes_forests: ClassVar[bool] = False
    """Whether `fit` only grows and prunes, and `prune` treats each of several trees alone."""

    @abstractmethod
    def prune(self, tree: Tree, rows: Rows | None, log: Log | None) -> Tree:
        """A pruned copy of a tree. Each method says which rows it wants, if any."""

    def fit(self, grower: Grower) -> Tree:
        """Grow a tree and prune it."""
        return self.prune(grower.grow(), grower.rows, grower.log)

    def approximations(self) -> list[str]:
        """A sentence for each parameter that makes the method approximate."""
        return []

    def __call__(self, model: Any, X: Any = None, y: Any = None) -> Any:
        """The same as `model.pruned(self, X, y)`. scikit-learn requires this of a default."""
        return model.pruned(self, X, y)

    def needs(self, rows: Rows | None, which: str) -> Rows:
        """The rows, or an error that asks for them."""
        if rows is None or not len(rows.entries):
            raise InputError(
                f"{self!r} needs {which}, and got no row with a known class. "
                "Pass them as pruned(method, X, y)."
            )
        return rows
