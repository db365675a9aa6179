"""Pruning while growing, by a test of significance: chi-square (Quinlan, 1986), or Fisher's exact
test (Niblett, 1987).

The null hypothesis is that branch and class are independent. An attribute may be tested only if
its table rejects that. If no attribute's does, the node is a leaf. Chi-square is an approximation
that fails on the small counts near the leaves, which is just where the decision matters; the exact
test does not.

Our choices: a numeric attribute is judged by its best cut, with no allowance for that being the
best of many. On a finished tree, each node's own test is judged, from the root down.
"""

from abc import abstractmethod
from collections.abc import Callable
from dataclasses import dataclass, replace
from functools import partial
from typing import Any, NamedTuple

import numpy as np

from mlref.backend import Array, to_device, to_host
from mlref.criteria import chi_square
from mlref.induction.growth import Grower
from mlref.induction.rules import Attributes, Choice, Split
from mlref.induction.tree import Tree
from mlref.kernels.training_set import Rows
from mlref.pruning import narration
from mlref.pruning.base import Pruning
from mlref.pruning.fisher import MOST_TABLES, exact_p_value
from mlref.settings import parameter
from mlref.working import Trace


def chi_square_p_value(table: Array) -> Array:
    """The chance of so large a chi-square if branch and class were independent.

    Empty branches and absent classes do not count towards the degrees of freedom.

    Examples:
        >>> print(f"{chi_square_p_value([[0, 3], [2, 0]]):.4f}")  # humidity on sunny days
        0.0253
    """
    from scipy.special import chdtrc

    table = np.asarray(table)
    branches, classes = (np.count_nonzero(table.sum(axis=axis), axis=-1) for axis in (-1, -2))
    freedom = np.maximum(branches - 1, 0) * np.maximum(classes - 1, 0)
    return np.where(freedom > 0, chdtrc(np.maximum(freedom, 1), chi_square(table)), 1.0)


class Tested(NamedTuple):
    """An algorithm's own score of a split, with the split's p-value."""

    score: Any
    p_value: Array


@dataclass(frozen=True)
class Significance(Pruning):
    """Split only on attributes whose p-value is below the significance level."""

    significance: float = parameter(
        0.01, "The significance level. Quinlan used 0.01.", above=0, at_most=1
    )

    @abstractmethod
    def p_values(self, tables: Array) -> Array:
        """The p-value of each table of shape `(tables, branches, classes)`."""

    def fit(self, grower: Grower) -> Tree:
        """Grow by the algorithm's rules, ruling out every attribute that is not significant."""
        grower.score = partial(self._score, grower.score)
        grower.choose = partial(self._choose, grower.choose)
        return grower.grow(grower.rows)

    def _score(self, score_split: Callable[[Split], Any], split: Split) -> Tested:
        score = score_split(split)
        possible = to_host(score.possible)
        p = np.ones(possible.shape)
        p[possible] = self.p_values(to_host(split.table)[possible])
        return Tested(score._replace(possible=to_device(p < self.significance)), to_device(p))

    def _choose(
        self, choose: Callable[..., Choice], tested: Tested, attributes: Attributes
    ) -> Choice:
        choice = choose(tested.score, attributes)
        reason = f"its p-value is not below {self.significance:g}"
        return replace(
            choice, unless={reason: tested.p_value >= self.significance, **choice.unless}
        )

    def prune(self, tree: Tree, rows: Rows | None, trace: Trace | None) -> Tree:
        """Cut a finished tree at the first test on each path that is not significant."""
        p = np.zeros(len(tree))
        for size in np.unique(tree.n_children[~tree.is_leaf]):
            nodes = np.flatnonzero(tree.n_children == size)
            p[nodes] = self.p_values(tree.counts[tree.children(nodes).reshape(-1, size)])
        if trace:
            narration.significance(trace, tree, p, self.significance)
        return tree.cut(p >= self.significance)


@dataclass(frozen=True)
class ChiSquare(Significance):
    """Quinlan's test, with no correction for continuity."""

    def p_values(self, tables: Array) -> Array:
        """See `chi_square_p_value`."""
        return chi_square_p_value(tables)


@dataclass(frozen=True)
class ExactTest(Significance):
    """Niblett's test."""

    max_tables: int = parameter(
        MOST_TABLES,
        "The most tables with the same totals that are listed for one p-value. Counts that allow "
        "more are large, which is where chi-square is good, and are left to it.",
        at_least=1,
        at_most=1_000_000,
    )

    def p_values(self, tables: Array) -> Array:
        """See `exact_p_value`."""
        exact = np.array([exact_p_value(table, self.max_tables) for table in tables], dtype=float)
        return np.where(np.isnan(exact), chi_square_p_value(tables), exact)

    def approximations(self) -> list[str]:
        """Where chi-square stands in."""
        return [
            f"A p-value that needs over {self.max_tables:,} tables (max_tables) is chi-square's."
        ]
