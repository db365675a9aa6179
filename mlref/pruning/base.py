"""What a pruning method is, and the passes over a tree that several methods share."""

from abc import ABC, abstractmethod
from collections.abc import Callable
from dataclasses import dataclass
from itertools import pairwise
from typing import Any, ClassVar, NamedTuple

import numpy as np

from mlref.backend import Array
from mlref.errors import InputError
from mlref.induction.growth import Grower, Level, Router, assemble
from mlref.induction.tree import NodeTests, Tree
from mlref.kernels.entries import LEAF, NOWHERE
from mlref.kernels.training_set import Rows
from mlref.settings import Declared, check_parameters
from mlref.working import Trace

TIE = 1e-12
"""Costs this close, relative to their size, are equal. A tie always prunes."""


@dataclass(frozen=True)
class Pruning(Declared, ABC):
    """A pruning method. Subclasses are frozen dataclasses, whose fields are their parameters."""

    takes_forests: ClassVar[bool] = False
    """Whether `fit` only grows and prunes, and `prune` treats each of several trees alone."""

    def __post_init__(self) -> None:
        check_parameters(self)

    @abstractmethod
    def prune(self, tree: Tree, rows: Rows | None, trace: Trace | None) -> Tree:
        """A pruned copy of a tree. Each method says which rows it wants, if any."""

    def fit(self, grower: Grower) -> Tree:
        """Grow a tree and prune it. Methods that set rows aside, or stop early, override this."""
        return self.prune(grower.grow(grower.rows), grower.rows, grower.trace)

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


def at_most(a: Array, b: Array | float) -> Array:
    """Whether `a <= b`, whatever the rounding."""
    return a <= b + TIE * np.maximum(np.abs(b), 1)


class Verdicts(NamedTuple):
    """What `bottom_up` found at each node.

    Attributes:
        as_leaf: The node's cost as a leaf.
        as_subtree: Its cost as it stands, with its children already pruned.
        cost: The lower of the two.
        prune: Whether it is an inner node that should become a leaf.
    """

    as_leaf: Array
    as_subtree: Array
    cost: Array
    prune: Array


def bottom_up(
    tree: Tree, as_leaf: Array, share: Array | float = 1.0, overhead: Array | float = 0.0
) -> Verdicts:
    """From the leaves up, prune wherever a leaf costs no more than the pruned subtree.

    Args:
        tree: The tree.
        as_leaf: Each node's cost as a leaf.
        share: How much of each node's cost its parent bears.
        overhead: What each inner node costs besides its children.
    """
    shares = np.zeros(len(tree)) + share
    as_subtree = np.zeros(len(tree)) + overhead
    cost = np.array(as_leaf, dtype=float)
    prune = np.zeros(len(tree), dtype=bool)
    is_inner = ~tree.is_leaf
    for parents, children in reversed(list(pairwise(tree.levels()))):  # the deepest level first
        # as_subtree(node) = overhead(node) + Σ share(child) × cost(child)
        np.add.at(as_subtree, tree.parent[children], shares[children] * cost[children])
        nodes = parents[is_inner[parents]]
        prune[nodes] = at_most(as_leaf[nodes], as_subtree[nodes])
        cost[nodes] = np.where(prune[nodes], as_leaf[nodes], as_subtree[nodes])
    return Verdicts(as_leaf, as_subtree, cost, prune)


def inherited(tree: Tree, values: Array, combine: np.ufunc) -> Array:
    """Each node's value combined with those of all its ancestors."""
    values = values.copy()
    for nodes in list(tree.levels())[1:]:
        values[nodes] = combine(values[nodes], values[tree.parent[nodes]])
    return values


def below(tree: Tree, marked: Array) -> Array:
    """Which nodes have a marked node somewhere above them."""
    return inherited(tree, marked, np.logical_or)[tree.parent] & (tree.parent != NOWHERE)


def refilled(
    tree: Tree, tops: Array, rows: Rows, visit: Callable[[Level, NodeTests], None] | None = None
) -> tuple[Tree, Array]:
    """Copies of the subtrees below some nodes, which ask the same questions of other rows.

    Args:
        tree: The original.
        tops: The node that each root of `rows` stands for.
        rows: The rows to send down.
        visit: Is shown each level of the copies, with its tests.

    Returns:
        The copies, and the original of each of their nodes: `NOWHERE` for an empty branch.
    """
    router = Router()
    level, originals, layers = router.roots(rows), [tops], []
    while True:
        tests = tree.tests.at(originals[-1])
        tests.column[originals[-1] == NOWHERE] = LEAF
        layers.append(level.with_tests(tests))
        if visit:
            visit(level, tests)
        if (tests.column == LEAF).all():
            return assemble(layers), np.concatenate(originals)
        above, level = level, router.divide(level, tests)
        originals.append(tree.child(originals[-1][level.parent - above.start], level.branch))
