"""What a tree algorithm tells the grower. Each method is one of the textbook's rules.

Every method works on many nodes at once: its arrays have leading axes for nodes and attributes,
which the formulas simply carry along.
"""

from abc import ABC, abstractmethod
from collections.abc import Callable, Mapping
from dataclasses import dataclass, field
from typing import Any, NamedTuple

from mlref.backend import Array, array_namespace
from mlref.criteria import ENTROPY, Impurity, errors
from mlref.estimates import TOLERANCE, first_best
from mlref.old.induction.narration.log import Log
from mlref.old.induction.tree import LEAF, Tree

Reasons = Mapping[str, Array]
"""Each reason in words, with a mask of where it holds. The working quotes these words."""


class Split(NamedTuple):
    """One way to divide a node's rows.

    Attributes:
        table: Branches by classes, for the rows whose value is known.
        weight: The weight of all the node's rows, $W$.
        cuts: For a numeric attribute, the number of cuts of which this was the best; else `None`.
    """

    table: Array
    weight: Array
    cuts: Array | None = None

    @property
    def known(self) -> Array:
        """The weight of the rows whose value is known."""
        return self.table.sum(axis=(-2, -1))

    def has_two_branches_of(self, least: float) -> Array:
        """Whether at least two branches have this much weight."""
        sizes = self.table.sum(axis=-1)
        return (sizes > max(least - TOLERANCE, 0)).sum(axis=-1) >= 2


class Attributes(NamedTuple):
    """What is known of each attribute from the whole training set."""

    is_numeric: Array
    n_values: Array
    n_rows: Array


class Veto(NamedTuple):
    """Rules out the splits whose p-value, worked out on the host, is not below a level."""

    p_values: Callable[[Array], Array]
    level: float


@dataclass
class Choice:
    """The attribute with the highest score wins, unless something rules it out.

    Attributes:
        best: The field of the scores to go by, shape `(nodes, attributes)`.
        unless: What rules an attribute out.
        figures: Other numbers that the choice used, one for each node, for the working.
    """

    best: Array
    unless: Reasons
    figures: Mapping[str, Array] = field(default_factory=dict)

    def winner(self, tolerance: float) -> Array:
        """Each node's attribute, the first on a tie, or `LEAF` if all are ruled out."""
        xp = array_namespace(self.best)
        out = any_reason(self.unless)
        winner = first_best(xp.where(out, -xp.inf, self.best), tolerance)
        return xp.where(out.all(axis=-1), LEAF, winner)


def any_reason(reasons: Reasons) -> Array:
    """Where at least one of the reasons holds."""
    first, *others = reasons.values()
    for mask in others:
        first = first | mask
    return first


class Rules(ABC):
    """An algorithm must say how to score a split and how to choose. The rest have defaults."""

    min_leaf: float
    max_depth: int | None

    min_gap: float = 0.0
    """Numbers this close are never separated."""

    tolerance = TOLERANCE
    """Scores this close are a tie."""

    snaps_thresholds = False
    """Whether a threshold moves down from a midpoint to the nearest training value."""

    is_binary = False
    """Whether every test has two branches."""

    @property
    def impurity(self) -> Impurity:
        """What the best cut of a numeric attribute minimises."""
        return ENTROPY

    def stops(self, counts: Array, depth: int) -> Reasons:
        """Why a node would be a leaf without looking at any attribute."""
        weight = counts.sum(axis=-1)
        too_deep = self.max_depth is not None and depth >= self.max_depth
        return {
            "all its rows have one class": errors(counts) < TOLERANCE,
            "it has too few rows to fill two branches": weight < 2 * self.min_leaf - TOLERANCE,
            "it is at the depth limit": array_namespace(counts).full(weight.shape, too_deep),
        }

    def least_side(self, known: Array) -> Array:
        """The least weight on each side of a cut, given the class counts of the known values."""
        return array_namespace(known).full(known.shape[:-1], self.min_leaf)

    def group_values(self, table: Array) -> Array | None:
        """Which values of a nominal attribute go left, or `None` for one branch each."""
        return None

    def after_growing(self, tree: Tree, log: Log | None) -> Tree:
        """An algorithm's own last step before pruning."""
        return tree

    @abstractmethod
    def score_split(self, split: Split) -> Any:
        """A named tuple of the figures that judge a split, with a mask called `possible`."""

    @abstractmethod
    def choose(self, score: Any, attributes: Attributes) -> Choice:
        """How to pick a test from the scores, each of shape `(nodes, attributes)`."""
