"""The yes-or-no questions that logical features are made of."""

from typing import NamedTuple

import numpy as np

from mlref.backend import Array
from mlref.data import Examples, Header
from mlref.rules.rule_list import Condition
from mlref.trees import C45


def questions(training: Examples, thresholds: int = 4, depth: int = 6) -> list[Condition]:
    """A condition for each nominal value of more than one row, and for thresholds on numbers.

    Those are the top few of each column in a C4.5 tree of some depth. A column with two values
    needs only one: the other is its negation.
    """
    found, weights = [], training.weights
    cuts = _thresholds(training, depth)
    for column, attribute in enumerate(training.X.attributes):
        if attribute.labels is None:
            found += [Condition(column, (), t, above=True) for t in cuts[column][:thresholds]]
            continue
        cells = training.X.cells[:, column]
        known = ~np.isnan(cells)
        weight = np.bincount(cells[known].astype(int), weights[known])
        values = np.flatnonzero((weight > 1) & (weight < weight.sum())).tolist()
        values = values[-1:] if len(attribute.labels) == 2 else values
        found += [Condition(column, (value,)) for value in values]
    return found


def _thresholds(training: Examples, depth: int) -> dict[int, list[float]]:
    """Where a tree on the numeric columns alone cuts each of them, from the root down."""
    numeric = {j: a for j, a in enumerate(training.X.attributes) if a.labels is None}
    if not numeric:
        return {}
    numbers = training.with_columns([*numeric.values()], training.X.cells[:, [*numeric]])
    tests = C45(pruning=None, max_depth=depth).fit_examples(numbers).tree_.tests
    return {
        column: [*dict.fromkeys(tests.threshold[tests.column == place].tolist())]
        for place, column in enumerate(numeric)
    }


class Not(NamedTuple):
    """The negation of a condition. An unknown value meets neither."""

    condition: Condition

    def holds(self, cells: Array) -> Array:
        """Which rows meet it."""
        return ~(self.condition.holds(cells) | np.isnan(cells[:, self.condition.column]))

    def text(self, header: Header) -> str:
        """Such as `outlook != sunny`, `windy = false` or `humidity <= 75`."""
        condition, attribute = self.condition, header.attributes[self.condition.column]
        if attribute.labels is None:
            return condition._replace(above=not condition.above).text(header)
        if len(attribute.labels) == 2:
            return condition._replace(values=(1 - condition.values[0],)).text(header)
        return f"{attribute.name} != {attribute.labels[condition.values[0]]}"
