"""Pruning by minimum description length (Mehta, Rissanen and Agrawal, 1995), with the costs that
Rastogi and Shim (1998) use.

To send someone the training classes, send a tree and then each leaf's classes. A larger tree takes
more bits, and its purer leaves take fewer. Keep the tree that makes the whole message shortest.

Our choices: a test with a branch for every value costs only the naming of its attribute, since that
fixes the branches, and each empty leaf one bit. Only the classes present at a node count, and no
part of a cost may be negative, which fractional rows could otherwise make it.
"""

import math
from dataclasses import dataclass

import numpy as np

from mlref.backend import Array
from mlref.criteria import entropy
from mlref.induction.growth import Grower, Level
from mlref.induction.tree import NodeTests, Tree
from mlref.kernels.entries import LEAF, NOWHERE
from mlref.kernels.training_set import Rows
from mlref.pruning import narration
from mlref.pruning.base import Pruning, Verdicts, bottom_up, refilled
from mlref.working import Trace


def data_cost(counts: Array) -> Array:
    r"""The bits that it takes to send the classes of $n$ rows, of which $k$ occur.

    $$C = \sum_c n_c \log_2 \frac{n}{n_c} + \frac{k - 1}{2} \log_2 \frac{n}{2}
    + \log_2 \frac{\pi^{k/2}}{\Gamma(k/2)}$$

    The first term sends the classes, given their shares. The rest sends the shares.

    Examples:
        >>> print(f"{data_cost([9, 5]) + 1:.3f}")  # the weather as one leaf
        17.219
    """
    counts = np.asarray(counts, dtype=float)
    n, k = counts.sum(axis=-1), np.count_nonzero(counts, axis=-1)
    halves = np.maximum(np.arange(counts.shape[-1] + 1), 1) / 2
    constant = np.array([(h * math.log(math.pi) - math.lgamma(h)) / math.log(2) for h in halves])
    shares = (k - 1) / 2 * np.log2(np.maximum(n, 2) / 2) + constant[k]
    return n * entropy(counts) + np.maximum(shares, 0) * (k > 1)


def split_costs(level: Level, tests: NodeTests) -> Array:
    """The bits that name each test of a level: its attribute, and then its cut or its groups."""
    data = level.rows.data
    v = np.maximum(level.rows.distinct_values(tests.column), 2)  # the values at the node

    cut = np.log2(v - 1)
    groups = v + np.log2(1 - 2 ** (1 - v))  # log2(2^v - 2), which cannot overflow this way
    multiway = ~data.is_numeric[tests.column] & ~tests.subsets.astype(bool)
    empty_leaves = data.ranks.n_values[tests.column] - v
    rest = np.where(multiway, empty_leaves, np.where(np.isnan(tests.threshold), groups, cut))
    return (math.log2(data.n_columns) + rest) * (tests.column != LEAF)


def shortest(tree: Tree, split_cost: Array, leaf_cost: Array | None = None) -> Verdicts:
    """Every node costs one bit, which says whether it is a leaf, and then its data or its test."""
    as_leaf = 1 + data_cost(tree.counts) if leaf_cost is None else leaf_cost
    return bottom_up(tree, as_leaf, overhead=1 + split_cost)


@dataclass(frozen=True)
class MDL(Pruning):
    """The pruned tree with the shortest description. C4.5's collapsing is not done first."""

    def fit(self, grower: Grower) -> Tree:
        """Grow the tree, noting the cost of each test as it is chosen."""
        costs: list[Array] = []
        pick = grower.pick or Grower.best_tests

        def pick_and_note(grower: Grower, level: Level, is_open: Array) -> NodeTests:
            tests = pick(grower, level, is_open)
            costs.append(split_costs(level, tests))
            return tests

        grower.pick = pick_and_note
        tree = grower.grow_levels(grower.rows)
        return cut_to_shortest(tree, np.concatenate(costs), grower.trace)

    def prune(self, tree: Tree, rows: Rows | None, trace: Trace | None) -> Tree:
        """Prune a finished tree. Its training `rows` say how many values each test chose among."""
        costs: list[Array] = []

        def note(level: Level, tests: NodeTests) -> None:
            costs.append(split_costs(level, tests))

        _, original = refilled(tree, tree.roots, self.needs(rows, "the training rows"), note)
        is_in_tree = original != NOWHERE
        split_cost = np.zeros(len(tree))
        split_cost[original[is_in_tree]] = np.concatenate(costs)[is_in_tree]
        return cut_to_shortest(tree, split_cost, trace)


def cut_to_shortest(tree: Tree, split_cost: Array, trace: Trace | None) -> Tree:
    """The pruned tree, given the cost of each node's test."""
    verdicts = shortest(tree, split_cost)
    if trace:
        narration.mdl(trace, tree, verdicts, split_cost)
    return tree.cut(verdicts.prune)
