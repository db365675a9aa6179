"""Error-based pruning, the method of C4.5 (Quinlan, 1993, chapter 4).

A leaf's training errors flatter it, because the tree was built to fit those very rows. So each
leaf is charged the most errors that it could plausibly make. Small leaves are charged the most
for their size, and a subtree of small leaves can cost more than one leaf in its place.

The details are those of Weka's J48, which takes $z$ from the normal distribution where Quinlan's
program interpolates it from a short table.
"""

from dataclasses import dataclass
from statistics import NormalDist

import numpy as np

from mlref.backend import Array
from mlref.criteria import errors
from mlref.errors import require
from mlref.estimates import TINY, TOLERANCE
from mlref.old.induction.grower import Pruning, Rows
from mlref.old.induction.narration.log import Log
from mlref.old.induction.tree import Tree
from mlref.old.induction.upward import UpwardPass
from mlref.old.pruning.narration.c45 import Wave, narrated

SLACK = 0.1
"""The simpler choice wins unless it costs this many errors more."""


def pessimistic_errors(n: Array, e: Array, confidence: float = 0.25) -> Array:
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
    n, e = np.asarray(n) + TINY, np.asarray(e)
    z = NormalDist().inv_cdf(1 - confidence)
    with_none = n * (1 - confidence ** (1 / n))

    m = np.maximum(n, 1)  # one error needs one row
    f = np.minimum((np.maximum(e, 1) + 0.5) / m, 1)
    spread = z * np.sqrt(f * (1 - f) / m + z**2 / (4 * m**2))
    with_some = m * (f + z**2 / (2 * m) + spread) / (1 + z**2 / m)  # at f = 1, all m rows

    return np.where(e < 1, with_none + e * (with_some - with_none), with_some)[
        ()
    ]  # a number for numbers


@dataclass(frozen=True)
class ErrorBased(Pruning):
    """From the leaves up, keep the cheapest of a leaf, the subtree, and its heaviest branch.

    Attributes:
        confidence: CF, the chance that the true errors exceed the charge. Less prunes more.
        raising: Whether a node's heaviest branch may take its place, with all its rows.
    """

    confidence: float = 0.25
    raising: bool = True

    takes_forests = True

    def __post_init__(self) -> None:
        require("confidence", self.confidence, above=0, at_most=0.5)

    def leaf_cost(self, counts: Array) -> Array:
        """What a leaf with these class counts is charged."""
        return pessimistic_errors(counts.sum(axis=-1), errors(counts), self.confidence)

    def prune(self, tree: Tree, rows: Rows | None, log: Log | None) -> Tree:
        """The pruned tree. Raising needs the training `rows`; without it, the counts are enough."""
        rows = self.needs(rows, "the training rows, or raising=False") if self.raising else None
        up = UpwardPass(tree, self.leaf_cost, rows)
        with narrated(log, up, self.confidence, SLACK) as tell:
            for nodes in up.waves():
                as_leaf = up.cost_as_leaf(nodes)
                as_subtree = up.cost_as_subtree(nodes)
                heaviest = up.heaviest_child(nodes)
                if_raised = up.cost_if_raised(nodes, heaviest)  # infinite without raising

                to_leaf = _no_worse(as_leaf, as_subtree) & _no_worse(as_leaf, if_raised)
                to_raise = ~to_leaf & _no_worse(if_raised, as_subtree)
                tell(Wave(nodes, as_leaf, as_subtree, heaviest, if_raised, to_leaf, to_raise))

                up.make_leaves(nodes[to_leaf])
                up.raise_branches(nodes[to_raise], heaviest[to_raise])
        return up.tree.tidied()


def _no_worse(simpler: Array, other: Array) -> Array:
    return simpler < other + SLACK + TOLERANCE
