"""Pruning while growing, by a test of significance: chi-square (Quinlan, 1986), or Fisher's exact
test (Niblett, 1987).

An attribute may be tested only if its table would be surprising were branch and class unrelated.
If no attribute's is, the node is a leaf. Chi-square is an approximation that fails on the small
counts near the leaves, which is just where the decision matters; the exact test does not.

Our choices: a numeric attribute is judged by its best cut, with no allowance for that being the
best of many. On a finished tree, each node's own test is judged, from the root down.
"""

from abc import abstractmethod
from dataclasses import dataclass

import numpy as np

from mlref.backend import Array
from mlref.criteria import chi_square
from mlref.errors import require
from mlref.old.induction.grower import Grower, Pruning, Rows
from mlref.old.induction.narration.log import Log
from mlref.old.induction.rules import Veto
from mlref.old.induction.tree import Tree
from mlref.old.pruning.fisher import MOST_TABLES, exact_p_value
from mlref.old.pruning.narration.costs import tell_significance


def chi_square_p_value(table: Array) -> Array:
    """The chance of so large a chi-square if branch and class were unrelated.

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


@dataclass(frozen=True)
class Significance(Pruning):
    """Split only on attributes whose p-value is below `significance`; Quinlan used 0.01."""

    significance: float = 0.01

    def __post_init__(self) -> None:
        require("significance", self.significance, above=0, at_most=1)

    @abstractmethod
    def p_values(self, tables: Array) -> Array:
        """The p-value of each table of shape `(tables, branches, classes)`."""

    def fit(self, grower: Grower) -> Tree:
        """Grow with a veto on every attribute that is not significant."""
        return grower.grow(veto=Veto(self.p_values, self.significance))

    def prune(self, tree: Tree, rows: Rows | None, log: Log | None) -> Tree:
        """Cut a finished tree at the first test on each path that is not significant."""
        p = np.zeros(len(tree))
        for size in np.unique(tree.n_children[~tree.is_leaf]):
            nodes = np.flatnonzero(tree.n_children == size)
            p[nodes] = self.p_values(tree.counts[tree.children(nodes).reshape(-1, size)])
        if log:
            tell_significance(log, tree, p, self.significance)
        return tree.cut(p >= self.significance)


@dataclass(frozen=True)
class ChiSquare(Significance):
    """Quinlan's test, with no correction for continuity."""

    def p_values(self, tables: Array) -> Array:
        """See `chi_square_p_value`."""
        return chi_square_p_value(tables)


@dataclass(frozen=True)
class ExactTest(Significance):
    """Niblett's test.

    Attributes:
        max_tables: The most tables with the same totals that are listed for one p-value. Counts
            that allow more are large, which is where chi-square is good, and are left to it.
    """

    max_tables: int = MOST_TABLES

    def __post_init__(self) -> None:
        super().__post_init__()
        require("max_tables", self.max_tables, at_least=1, at_most=1_000_000, whole=True)

    def p_values(self, tables: Array) -> Array:
        """See `exact_p_value`."""
        exact = np.array([exact_p_value(table, self.max_tables) for table in tables], dtype=float)
        return np.where(np.isnan(exact), chi_square_p_value(tables), exact)

    def approximations(self) -> list[str]:
        """Where chi-square stands in."""
        return [
            f"A p-value that needs over {self.max_tables:,} tables (max_tables) is chi-square's."
        ]
