"""Critical-value pruning (Mingers, 1987, Journal of the Operational Research Society 38).

Each split has a score, which says how strongly it relates its branches to the classes. Prune a
node if its score is below a critical value, unless some split beneath it reaches that value. A
weak split is thus forgiven for opening the way to a strong one.

Our choice: when no value is given, a pruning set picks it. Mingers also weighs the significance of
the whole tree.
"""

import math
from dataclasses import dataclass

import numpy as np

from mlref.backend import Array
from mlref.criteria import entropy
from mlref.errors import require
from mlref.old.induction.grower import Grower, Pruning, Rows
from mlref.old.induction.narration.log import Log
from mlref.old.induction.tree import Tree
from mlref.old.pruning.held_out import WithPruningSet, held_out_errors, total_while_kept
from mlref.old.pruning.narration.sequences import tell_critical_value
from mlref.old.pruning.passes import at_most


def split_scores(tree: Tree) -> Array:
    """The G statistic of each node's split: twice the information that it removes, in nats."""
    bits = tree.counts.sum(axis=1) * entropy(tree.counts)
    return 2 * math.log(2) * np.maximum(bits - tree.sum_over_children(bits), 0) * ~tree.is_leaf


@dataclass(frozen=True)
class CriticalValue(WithPruningSet):
    """Prune every subtree in which no split scores `critical_value`.

    Attributes:
        critical_value: The least G to keep. `None` picks the best by a pruning set.
    """

    critical_value: float | None = None

    def __post_init__(self) -> None:
        super().__post_init__()
        if self.critical_value is not None:
            require("critical_value", self.critical_value, at_least=0)

    def fit(self, grower: Grower) -> Tree:
        """Rows are set aside only if a value must be picked."""
        if self.critical_value is None:
            return super().fit(grower)
        return Pruning.fit(self, grower)

    def prune(self, tree: Tree, rows: Rows | None, log: Log | None) -> Tree:
        """Prune at the given value, or at the one that errs least on `rows`."""
        score = split_scores(tree)
        strongest = tree.sum_below(score, np.maximum)
        value, tried = self.critical_value, None
        if value is None:
            held_out = held_out_errors(tree, self.needs(rows, "a pruning set, or a critical value"))
            values = np.append(np.unique(strongest[~tree.is_leaf]), np.inf)
            just_under = np.nextafter(values, -1)  # a split that scores exactly the value is kept
            saved = total_while_kept(strongest, held_out.saved_by_test(tree), just_under)
            errors = held_out.as_leaf[tree.roots].sum() - saved
            value = values[at_most(errors, errors.min())].max()  # the smallest of the best trees
            tried = values, errors
        if log:
            tell_critical_value(log, tree, score, strongest, value, tried)
        return tree.cut(strongest < value)
