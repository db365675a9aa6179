"""PUBLIC: MDL pruning during growth (Rastogi and Shim, 1998).

Much of a full tree is grown only to be pruned. PUBLIC prunes after every level instead. It cannot
know what a node that is still waiting will cost in the end, but it knows the least that it could
cost. If a subtree loses to a leaf even on that generous reckoning, it is sure to lose, and nothing
more in it need be grown. The result is exactly the tree that `MDL` gives.

Our choice: the bound is widened to hold for tests with more than two branches.
"""

import math
from dataclasses import dataclass
from typing import Literal

import numpy as np

from mlref.backend import Array
from mlref.induction.growth import Grower, Layer, Level, assemble
from mlref.induction.rules import Reasons
from mlref.induction.tree import NodeTests, Tree
from mlref.pruning.base import at_most, below
from mlref.pruning.mdl import MDL, cut_to_shortest, data_cost, shortest, split_costs
from mlref.settings import parameter


def least_subtree_cost(counts: Array, attributes: int, branches: int = 2) -> Array:
    r"""The least that any subtree with a split could cost at a node.

    With $L$ leaves it needs $s \ge (L - 1) / (\mathrm{branches} - 1)$ splits. Its leaves can
    predict only the $L$ largest classes, and each row of the others takes at least one bit:

    $$\min_L \; L + s\,(1 + \log_2 a) + n_{L+1} + \dots + n_k$$

    Examples:
        >>> print(least_subtree_cost([50, 30, 6, 2], attributes=4))  # with two splits
        11.0
    """
    counts = np.sort(np.asarray(counts, dtype=float), axis=-1)[..., ::-1]
    counts = np.concatenate([counts, 0 * counts[..., :1]], axis=-1)
    beyond = (counts.sum(axis=-1, keepdims=True) - counts.cumsum(axis=-1))[..., 1:]
    leaves = np.arange(2, counts.shape[-1] + 1)
    splits = np.ceil((leaves - 1) / (branches - 1))
    return (leaves + splits * (1 + math.log2(attributes)) + beyond).min(axis=-1)


@dataclass(frozen=True)
class PUBLIC(MDL):
    """The tree of `MDL`, for less work: compare the models' `n_expanded_`."""

    bound: Literal["1", "S"] = parameter(
        "S",
        '`"1"` reckons a waiting node at one bit. `"S"` also allows for the splits that it would '
        "need, and so gives up on more nodes.",
    )

    def fit(self, grower: Grower) -> Tree:
        """Grow the tree, stopping also at the nodes that can no longer matter."""
        data, is_binary = grower.rows.data, grower.splitter.grouping is not None
        branches = 2 if is_binary else max([2, *data.ranks.n_values[data.nominal]])
        stop, pick = grower.stop, grower.pick or Grower.best_tests
        grown: list[Layer] = []
        costs: list[Array] = []

        def stop_where_hopeless(level: Level) -> Reasons:
            n_waiting = len(level.counts)
            so_far = assemble([*grown, level.with_tests(NodeTests.leaves(n_waiting))])
            waiting = slice(level.start, None)

            # A waiting node will cost at least the lower of a leaf and the cheapest subtree.
            cost = 1 + data_cost(so_far.counts)
            least_split = np.ones(n_waiting)
            if self.bound == "S":
                least_split = least_subtree_cost(level.counts, data.n_columns, branches)
            is_best_as_leaf = at_most(cost[waiting], least_split)
            cost[waiting] = np.minimum(cost[waiting], least_split)

            verdicts = shortest(so_far, np.concatenate([*costs, np.zeros(n_waiting)]), cost)
            return {
                **stop(level),
                "no subtree here could take fewer bits": is_best_as_leaf,
                "a node above it is sure to be pruned": below(so_far, verdicts.prune)[waiting],
            }

        def pick_and_note(grower: Grower, level: Level, is_open: Array) -> NodeTests:
            tests = pick(grower, level, is_open)
            grown.append(level.with_tests(tests))
            costs.append(split_costs(level, tests))
            return tests

        grower.stop, grower.pick = stop_where_hopeless, pick_and_note
        tree = grower.grow_levels(grower.rows)
        return cut_to_shortest(tree, np.concatenate(costs), grower.trace)
