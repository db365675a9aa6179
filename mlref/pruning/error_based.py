"""Error-based pruning, the method of C4.5 (Quinlan, 1993, chapter 4).

A leaf's training error is optimistic, because the tree was built to fit those very rows. So each
leaf is charged an upper confidence limit on its errors. Small leaves are charged the most for their
size, and a subtree of small leaves can cost more than one leaf in its place. From the leaves up,
each node becomes the cheapest of three things:

- a leaf (*subtree replacement*);
- its heaviest branch, refilled with all the node's rows, which go down its tests as they did in
  growing (*subtree raising*);
- the subtree as it stands.

They are listed from the simplest, and a simpler one wins unless it costs over 0.1 errors more.

The details are those of Weka's J48, which takes $z$ from the normal distribution where Quinlan's
program interpolates it from a short table.
"""

from dataclasses import dataclass
from statistics import NormalDist

import numpy as np

from mlref.backend import Array, ArrayLike
from mlref.criteria import errors
from mlref.estimates import TINY, TOLERANCE
from mlref.induction.tree import Tree
from mlref.kernels.training_set import Rows
from mlref.kernels.upward import UpwardPass
from mlref.pruning import narration
from mlref.pruning.base import Pruning
from mlref.settings import parameter
from mlref.working import Trace

SLACK = 0.1
"""The simpler choice wins unless it costs this many errors more."""


def collapse(tree: Tree, trace: Trace | None = None) -> Tree:
    """Undo every subtree that makes no fewer training errors than a leaf would.

    C4.5 does this as soon as the tree is grown, even if it is not to be pruned.
    """
    as_leaf = errors(tree.counts)
    as_subtree = tree.sum_over_leaves(as_leaf)
    is_useless = as_subtree >= as_leaf - 1e-3  # J48's allowance for fractional rows
    if trace:
        narration.collapse(trace, tree, is_useless, as_leaf, as_subtree)
    return tree.cut(is_useless)


def pessimistic_errors(n: ArrayLike, e: ArrayLike, confidence: float = 0.25) -> Array:
    r"""The upper confidence limit on the errors of a leaf that gets $e$ of its $n$ rows wrong.

    With no errors the limit is exact: $n (1 - \mathrm{CF}^{1/n})$. From one error up it is the
    normal approximation, with $f = (e + 1/2) / n$ and $z$ the quantile of $1 - \mathrm{CF}$:

    $$n \cdot \frac{f + z^2/2n + z \sqrt{f(1 - f)/n + z^2/4n^2}}{1 + z^2/n}$$

    Between 0 and 1 errors, which fractional rows allow, it is the straight line between the two.

    Examples:
        >>> pessimistic_errors([6, 9, 1], 0).sum().round(3)  # the book's three pure leaves
        np.float64(3.273)
        >>> pessimistic_errors(16, 1).round(3)  # one leaf in their place costs less
        np.float64(2.476)
    """
    n, e = np.asarray(n) + TINY, np.asarray(e)  # so that an empty leaf costs 0
    z = NormalDist().inv_cdf(1 - confidence)
    with_none = n * (1 - confidence ** (1 / n))

    m = np.maximum(n, 1)  # the formula's n, since one error needs one row
    f = np.minimum((np.maximum(e, 1) + 0.5) / m, 1)
    spread = z * np.sqrt(f * (1 - f) / m + z**2 / (4 * m**2))
    with_some = m * (f + z**2 / (2 * m) + spread) / (1 + z**2 / m)  # at f = 1, all m rows

    limit = np.where(e < 1, with_none + e * (with_some - with_none), with_some)
    return limit[()]  # a number, if numbers were given


@dataclass(frozen=True)
class ErrorBased(Pruning):
    """From the leaves up, keep the cheapest of a leaf, the subtree, and its heaviest branch."""

    confidence: float = parameter(
        0.25,
        "CF, the chance that the true errors exceed the limit. A lower one prunes more.",
        above=0,
        at_most=0.5,
    )
    raising: bool = parameter(True, "Whether a node's heaviest branch may take its place.")

    takes_forests = True

    def leaf_cost(self, counts: Array) -> Array:
        """What a leaf with these class counts is charged."""
        return pessimistic_errors(counts.sum(axis=-1), errors(counts), self.confidence)

    def prune(self, tree: Tree, rows: Rows | None, trace: Trace | None) -> Tree:
        """The pruned tree. Raising needs the training `rows`; without it, the counts are enough."""
        rows = self.needs(rows, "the training rows, or raising=False") if self.raising else None
        up = UpwardPass(tree, self.leaf_cost, rows)
        told = narration.ErrorBasedTrace(trace, up, self.confidence, SLACK) if trace else None

        for nodes in up.waves():  # the nodes whose children have all been judged
            as_leaf = up.cost_as_leaf(nodes)
            as_subtree = up.cost_as_subtree(nodes)
            heaviest = up.highest_child(nodes, _weight, TOLERANCE)  # the last, if several tie
            if_raised = up.cost_if_raised(nodes, heaviest)  # infinite without raising

            to_leaf = _no_worse(as_leaf, as_subtree) & _no_worse(as_leaf, if_raised)
            to_raise = ~to_leaf & _no_worse(if_raised, as_subtree)
            if told:
                told.wave(nodes, as_leaf, as_subtree, heaviest, if_raised, to_leaf, to_raise)

            up.make_leaves(nodes[to_leaf])
            up.raise_branches(nodes[to_raise], heaviest[to_raise])  # these are then judged afresh

        if told:
            told.end()
        return up.tree.tidied()


def _no_worse(simpler: Array, other: Array) -> Array:
    return simpler < other + SLACK + TOLERANCE


def _weight(counts: Array) -> Array:
    return counts.sum(axis=-1)
