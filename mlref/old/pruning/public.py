"""PUBLIC: MDL pruning during growth (Rastogi and Shim, 1998).

Much of a full tree is grown only to be pruned. PUBLIC prunes after every level instead. It cannot
know what a node that is still waiting will cost in the end, but it knows the least that it could
cost. If a subtree loses to a leaf even on that generous reckoning, it is sure to lose, and nothing
more in it need be grown. The result is exactly the tree that `MDL` gives.

Our choice: the bound is widened to hold for tests with more than two branches.
"""

import math
from dataclasses import dataclass

import numpy as np

from mlref.backend import Array
from mlref.errors import no_such
from mlref.old.induction.entries import Entries
from mlref.old.induction.grower import Choose, Grower
from mlref.old.induction.growth import Level, assemble
from mlref.old.induction.tree import NodeTests, Tree
from mlref.old.pruning.mdl import MDL, cut_to_shortest, data_cost, shortest, split_costs
from mlref.old.pruning.passes import at_most, below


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
    """The tree of `MDL`, for less work: compare the models' `n_expanded_`.

    Attributes:
        bound: `"1"` reckons a waiting node at one bit. `"S"` also allows for the splits that it
            would need, and so gives up on more nodes.
    """

    bound: str = "S"

    def __post_init__(self) -> None:
        if self.bound not in ("1", "S"):
            raise no_such("bound for PUBLIC called", self.bound, ["1", "S"])

    def fit(self, grower: Grower) -> Tree:
        """Before each level is searched, close the nodes that can no longer matter."""
        data = grower.rows.data
        branches = max([2, *data.ranks.n_values[data.nominal] * (not grower.rules.is_binary)])
        grown: list[tuple[Level, NodeTests]] = []
        costs: list[Array] = []

        def choose_where_hope_remains(choose: Choose, level: Level, entries: Entries) -> NodeTests:
            waiting, nodes = slice(level.start, None), len(level.counts)
            tree = assemble([*grown, (level, NodeTests.leaves(nodes))])
            as_leaf = 1 + data_cost(tree.counts)
            split = (
                least_subtree_cost(level.counts, data.n_columns, branches)
                if self.bound == "S"
                else 1
            )
            hopeless = at_most(as_leaf[waiting], split)
            as_leaf[waiting] = np.minimum(as_leaf[waiting], split)

            verdicts = shortest(tree, np.concatenate([*costs, np.zeros(nodes)]), as_leaf)
            closed = {
                "no subtree here could take fewer bits": hopeless,
                "a node above it is sure to be pruned": below(tree, verdicts.prune)[waiting],
            }
            tests = choose(level, entries, closed)
            grown.append((level, tests))
            costs.append(split_costs(data, entries, tests))
            return tests

        tree = grower.grow_raw(around=choose_where_hope_remains)
        return cut_to_shortest(tree, np.concatenate(costs), grower.log)
