r"""Cost-complexity pruning with the 1-SE rule, the method of CART (Breiman et al., 1984).

Charge a tree its training error rate plus a price $\alpha$ for each leaf. As $\alpha$ rises from 0,
the cheapest tree shrinks, one *weakest link* at a time, down to the root. That gives a short
sequence of trees. Cross-validation estimates the error of each, and the smallest tree within one
standard error of the best is taken.

Our choice: empty leaves are not charged.
"""

import heapq
from collections.abc import Iterable
from dataclasses import dataclass

import numpy as np

from mlref.backend import Array
from mlref.criteria import errors
from mlref.errors import require
from mlref.folds import k_fold
from mlref.old.induction.grower import Grower, Pruning, Rows
from mlref.old.induction.narration.log import Log
from mlref.old.induction.tree import Tree
from mlref.old.pruning.held_out import held_out_errors, total_while_kept
from mlref.old.pruning.narration.sequences import Links, tell_cost_complexity
from mlref.old.pruning.passes import at_most, inherited

_ROWS_AT_ONCE = 200_000
"""Folds are grown side by side up to this many rows, which is what makes small data quick."""

_Heap = list[tuple[float, int]]
"""Links as (-strength, node), so that the strongest is first. Strength is $N g$."""


def price(saved: Array, extra: Array, rows: Array) -> Array:
    r"""The price of a leaf at which a subtree stops paying for its extra leaves.

    $$g = \frac{e - E}{N\,(L - 1)}$$

    The subtree has $L$ leaves and makes $E$ errors, where one leaf would make $e$. The whole tree
    has $N$ rows.

    Examples:
        >>> print(price(saved=4 - 3, extra=3 - 1, rows=10))
        0.05
    """
    return np.round(saved / np.maximum(extra, 1) / rows, 12)  # so that equal prices tie


def weakest_links(tree: Tree) -> Links:
    """Each node's $g$ when it becomes the weakest link, and the price at which it is pruned."""
    saved, extra = _subtrees_when_weakest(tree)
    rows = inherited(tree, tree.counts.sum(axis=1), np.maximum)  # N, from each node's own root
    g = np.where(tree.is_leaf, 0, price(saved, extra, rows))
    gone_at = inherited(tree, g, np.minimum)  # a node goes with its first ancestor to go
    return Links(saved, extra, g, gone_at)


def _subtrees_when_weakest(tree: Tree) -> tuple[Array, Array]:
    """$e - E$ and $L - 1$ of what is left below each node when its own turn comes.

    The book prunes the node of least $g$, works out every $g$ afresh, and repeats. One pass upwards
    gives the same answer. A link that is stronger than one above it never gets a turn of its own:
    it is still standing when that one goes. So start from a node's own split, and take in the
    strongest link below for as long as that is the stronger.
    """
    wrong = errors(tree.counts)
    saved = np.maximum(wrong - tree.sum_over_children(wrong), 0).tolist()
    extra, parent = (tree.n_children - 1).tolist(), tree.parent.tolist()
    below: dict[int, _Heap] = {}
    for node in np.flatnonzero(~tree.is_leaf)[::-1].tolist():
        links = below.pop(node, [])
        while links and -links[0][0] > saved[node] / extra[node]:
            _, strongest = heapq.heappop(links)
            saved[node] += saved[strongest]
            extra[node] += extra[strongest]
        heapq.heappush(links, (-saved[node] / extra[node], node))
        below[parent[node]] = _merged(links, below.get(parent[node], []))
    return np.array(saved), np.array(extra)


def _merged(heap: _Heap, other: _Heap) -> _Heap:
    """The larger heap, with the smaller poured into it."""
    if len(heap) < len(other):
        heap, other = other, heap
    for entry in other:
        heapq.heappush(heap, entry)
    return heap


def smallest_within(rates: Array, cases: float, standard_errors: float = 1) -> int:
    r"""The last of some error rates that is within the lowest's $\sqrt{R (1 - R) / M}$.

    Examples:
        >>> smallest_within(np.array([0.20, 0.23, 0.30]), cases=100)  # SE = 0.04
        1
    """
    best = np.clip(rates.min(), 0, 1)
    limit = best + standard_errors * np.sqrt(best * (1 - best) / cases)
    return int(np.flatnonzero(at_most(rates, limit))[-1])


@dataclass(frozen=True)
class CostComplexity(Pruning):
    """The cheapest tree at a price for each leaf. scikit-learn's `ccp_alpha` differs: it charges
    impurity, not errors.

    Attributes:
        alpha: The price. `None` picks it by cross-validation or, on a fitted tree, a pruning set.
        folds: How many folds.
        standard_errors: 1 for the 1-SE rule; 0 takes the tree of least error.
        random_state: The seed that deals the folds.
    """

    alpha: float | None = None
    folds: int = 10
    standard_errors: float = 1.0
    random_state: int | None = 0

    def __post_init__(self) -> None:
        require("folds", self.folds, at_least=2, whole=True)
        require("standard_errors", self.standard_errors, at_least=0)
        if self.alpha is not None:
            require("alpha", self.alpha, at_least=0)

    def fit(self, grower: Grower) -> Tree:
        """Grow the tree, and one more without each fold, to be tested on that fold."""
        tree = grower.grow()
        if self.alpha is not None or len(tree) == 1:
            return self._pick(tree, [], grower.log)
        splits = k_fold(grower.rows.classes(), self.folds, random_state=self.random_state)
        step = max(1, _ROWS_AT_ONCE // len(grower.rows.entries))
        groups = (splits[start : start + step] for start in range(0, len(splits), step))
        trials = (
            (
                grower.grow_forest(grower.rows.only([split.train for split in group]), len(group)),
                grower.rows.only([split.test for split in group]),
            )
            for group in groups
        )
        return self._pick(tree, trials, grower.log)

    def prune(self, tree: Tree, rows: Rows | None, log: Log | None) -> Tree:
        """Prune at the given price, or at the one that `rows` pick."""
        if self.alpha is not None:
            return self._pick(tree, [], log)
        return self._pick(tree, [(tree, self.needs(rows, "a pruning set, or an alpha"))], log)

    def _pick(self, tree: Tree, trials: Iterable[tuple[Tree, Rows]], log: Log | None) -> Tree:
        links = weakest_links(tree)
        alphas = np.unique(links.gone_at)  # 0, then one for each smaller tree
        typical = np.append(np.sqrt(alphas[:-1] * alphas[1:]), np.inf)  # between each and the next

        wrong, cases = np.zeros(len(alphas)), 0.0
        for trees, rows in trials:
            held_out = held_out_errors(trees, rows)
            gone_at = links.gone_at if trees is tree else weakest_links(trees).gone_at
            saved = total_while_kept(gone_at, held_out.saved_by_test(trees), typical)
            wrong += held_out.as_leaf[trees.roots].sum() - saved
            cases += held_out.reached[trees.roots].sum()

        alpha = np.round(self.alpha or 0.0, 12)  # as each g is, so that a tie prunes
        if cases:
            alpha = alphas[smallest_within(wrong / cases, cases, self.standard_errors)]
        if log:
            tell_cost_complexity(
                log, tree, links, alphas, alpha, wrong, cases, self.standard_errors
            )
        return tree.cut(links.gone_at <= alpha)
