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

from mlref.backend import Array, to_device, to_host
from mlref.criteria import entropy
from mlref.kernels.counting import count, renumber
from mlref.old.induction.entries import Entries
from mlref.old.induction.grower import Choose, Grower, Pruning, Rows
from mlref.old.induction.growth import Copy, Level, grow
from mlref.old.induction.narration.log import Log
from mlref.old.induction.ranks import GAP
from mlref.old.induction.training import TrainingSet
from mlref.old.induction.tree import LEAF, NodeTests, Tree
from mlref.old.pruning.narration.costs import tell_mdl
from mlref.old.pruning.passes import Verdicts, bottom_up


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


def split_costs(data: TrainingSet, entries: Entries, tests: NodeTests) -> Array:
    """The bits that name each test of a level: its attribute, and then its cut or its groups."""
    nodes, limit = len(tests.column), int(data.ranks.n_values.max()) + 1
    column = to_device(tests.column)
    entries = entries.where((column != LEAF).take(entries.node))
    code = data.ranks.codes.ravel().take(column.take(entries.node) * data.n_rows + entries.row)
    pairs, _ = renumber(entries.node * limit + code, nodes * limit)
    v = np.maximum(to_host(count([pairs // limit], [nodes], (pairs % limit != GAP) * 1.0)), 2)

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

        def choose_and_note(choose: Choose, level: Level, entries: Entries) -> NodeTests:
            tests = choose(level, entries, {})
            costs.append(split_costs(grower.rows.data, entries, tests))
            return tests

        tree = grower.grow_raw(around=choose_and_note)
        return cut_to_shortest(tree, np.concatenate(costs), grower.log)

    def prune(self, tree: Tree, rows: Rows | None, log: Log | None) -> Tree:
        """Prune a finished tree. Its training `rows` say how many values each test chose among."""
        data, entries = self.needs(rows, "the training rows")
        costs: list[Array] = []

        def copy_and_note(level: Level, entries: Entries) -> NodeTests:
            tests = copy.tests(level, entries)
            costs.append(split_costs(data, entries, tests))
            return tests

        copy = Copy(tree, tree.roots)
        grow(data, entries, copy_and_note, len(tree.roots))
        by_node = np.zeros(len(tree) + 1)  # the spare last place is for branches that were empty
        by_node[copy.originals] = np.concatenate(costs)
        return cut_to_shortest(tree, by_node[:-1], log)


def cut_to_shortest(tree: Tree, split_cost: Array, log: Log | None) -> Tree:
    """The pruned tree, given the cost of each node's test."""
    verdicts = shortest(tree, split_cost)
    if log:
        tell_mdl(log, tree, verdicts, split_cost)
    return tree.cut(verdicts.prune)
