"""How a tree holds a test with several thresholds: as a nominal attribute made for that node."""

from dataclasses import replace
from itertools import pairwise

import numpy as np

from mlref.backend import Array, array_namespace, to_device
from mlref.data import Attribute, Examples, Header
from mlref.old.induction.entries import Entries
from mlref.old.induction.node import value_text
from mlref.old.induction.routing import Router, divide
from mlref.old.induction.training import TrainingSet
from mlref.old.induction.tree import NodeTests


def interval_words(attribute: Attribute, cuts: list[float]) -> tuple[str, ...]:
    """A name for each interval that reads well after an equals sign.

    Examples:
        >>> interval_words(Attribute("humidity"), [70.0, 82.5])
        ('up to 70', '(70, 82.5]', 'over 82.5')
    """
    texts = [value_text(attribute, cut) for cut in cuts]
    return (f"up to {texts[0]}", *(f"({a}, {b}]" for a, b in pairwise(texts)), f"over {texts[-1]}")


class IntervalTests:
    """The attributes made so far. They are numbered after the table's own columns."""

    def __init__(self, header: Header, most_cuts: int) -> None:
        self._header, self._most_cuts = header, most_cuts
        self._sources: list[int] = []
        self._cuts: list[list[float]] = []

    def add(self, column: int, cuts: list[float]) -> int:
        """Make an attribute from the intervals of a column, and give its number."""
        self._sources.append(column)
        self._cuts.append(cuts)
        return len(self._header.attributes) + len(self._cuts) - 1

    def header(self) -> Header:
        """The table's columns, and then the attributes made."""
        own = self._header.attributes
        pairs = zip(self._sources, self._cuts, strict=True)
        made = (Attribute(own[j].name, interval_words(own[j], cuts)) for j, cuts in pairs)
        return replace(self._header, attributes=(*own, *made))

    def extended(self, row: Array) -> Array:
        """One row's cells, and then its value in each attribute made."""
        values = row[self._sources]
        places = [np.searchsorted(c, value) for c, value in zip(self._cuts, values, strict=True)]
        return np.concatenate([row, np.where(np.isnan(values), np.nan, places)])

    def router(self, tests: NodeTests) -> Router:
        """What sends rows down some tests."""
        own = len(self._header.attributes)
        column, cuts = tests.column.copy(), np.full((self._most_cuts, len(tests.column)), np.inf)
        for node in np.flatnonzero(column >= own).tolist():
            made = column[node] - own
            column[node], cuts[: len(self._cuts[made]), node] = (
                self._sources[made],
                self._cuts[made],
            )
        return _IntervalRouter(tests._replace(column=column), cuts)


class _IntervalRouter(Router):
    """Works out a row's interval only when the row reaches the node."""

    def __init__(self, tests: NodeTests, cuts: Array) -> None:
        super().__init__(tests)
        self._cuts = to_device(cuts)

    def values(self, entries: Entries, cells: Array) -> Array:
        xp, value = array_namespace(cells), super().values(entries, cells)
        cuts = self._cuts.take(entries.node, axis=1)
        return xp.where((cuts[0] < np.inf) & ~xp.isnan(value), (value > cuts).sum(axis=0), value)


class IntervalSet(TrainingSet):
    """A training set that can be divided by the attributes `made`."""

    def __init__(self, examples: Examples, made: IntervalTests) -> None:
        super().__init__(examples)
        self.made = made

    def divide(self, entries: Entries, tests: NodeTests) -> tuple[Array, Array, Entries]:
        """Move entries down one level."""
        return divide(entries, tests, self.cells, self.made.router(tests))
