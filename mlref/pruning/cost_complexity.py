r"""Cost-complexity pruning with the 1-SE rule, the method of CART (Breiman et al., 1984).

Charge a tree its training error rate plus a price $\alpha$ for each leaf. As $\alpha$ rises from 0,
the cheapest tree shrinks, one *weakest link* at a time, down to the root. That gives a short
sequence of trees. Cross-validation estimates the error of each, and the smallest tree within one
standard error of the best is taken.

Our choice: empty leaves are not charged.
"""

import heapq
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, replace
from typing import Any, NamedTuple

import numpy as np

from mlref.backend import Array
from mlref.criteria import errors
from mlref.folds import k_fold
from mlref.induction.growth import Grower
from mlref.induction.tree import Tree
from mlref.kernels.blocks import portions
from mlref.kernels.training_set import Rows
from mlref.pruning import narration
from mlref.pruning.base import Pruning, at_most, inherited
from mlref.pruning.held_out import held_out_errors, total_while_kept
from mlref.settings import parameter
from mlref.working import Trace

_Heap = list[tuple[float, int]]
"""Links as (-strength, node), so that the strongest is first. Strength is $N g$."""


class Links(NamedTuple):
    """For each node, its subtree at the moment when it becomes the weakest link.

    Attributes:
        saved: The training errors that the subtree then saves, $e - E$.
        extra: The leaves that it adds, $L - 1$.
        g: The price at which those balance.
        gone_at: The lowest $g$ of the node and its ancestors.
    """

    saved: Array
    extra: Array
    g: Array
    gone_at: Array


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
    """

    alpha: float | None = parameter(
        None,
        "The price of a leaf. By default it is picked by cross-validation or, on a fitted tree, by "
        "a pruning set.",
        at_least=0,
    )
    folds: int = parameter(10, "How many folds the cross-validation has.", at_least=2)
    standard_errors: float = parameter(
        1.0, "1 for the 1-SE rule; 0 takes the tree of least error.", at_least=0
    )
    random_state: Any = parameter(0, "The seed that deals the folds.")

    def fit(self, grower: Grower) -> Tree:
        """Grow the tree, and prune it at the price that cross-validation picks."""
        tree = grower.grow(grower.rows)
        has_a_choice = self.alpha is None and len(tree) > 1
        return self._pick(tree, self._folds(grower) if has_a_choice else [], grower.trace)

    def _folds(self, grower: Grower) -> Iterator[tuple[Tree, Rows]]:
        """A tree grown without each fold, and that fold to test it on, several at a time."""
        rows, silent = grower.rows, replace(grower, trace=None)
        splits = k_fold(rows.classes(), self.folds, random_state=self.random_state)
        for some in portions(len(splits), cells_each=5 * len(rows.entries)):
            trees = silent.grow(rows.only([split.train for split in splits[some]]))
            yield trees, rows.only([split.test for split in splits[some]])

    def prune(self, tree: Tree, rows: Rows | None, trace: Trace | None) -> Tree:
        """Prune at the given price, or at the one that `rows` pick."""
        if self.alpha is not None:
            return self._pick(tree, [], trace)
        return self._pick(tree, [(tree, self.needs(rows, "a pruning set, or an alpha"))], trace)

    def _pick(self, tree: Tree, trials: Iterable[tuple[Tree, Rows]], trace: Trace | None) -> Tree:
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
        if trace:
            narration.cost_complexity(
                trace, tree, links, alphas, alpha, wrong, cases, self.standard_errors
            )
        return tree.cut(links.gone_at <= alpha)
