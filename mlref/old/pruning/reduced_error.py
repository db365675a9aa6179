"""Reduced-error pruning (Quinlan, 1987, "Simplifying decision trees").

Instead of estimating a subtree's errors on new rows, count them, on rows that were set aside. The
result is the smallest pruned tree with the fewest errors on that pruning set. The price is that
the tree is grown from fewer rows, and that a subtree which no pruning row reaches is lost.

Our choice: a third of the rows are set aside.
"""

from dataclasses import dataclass

from mlref.old.induction.grower import Rows
from mlref.old.induction.narration.log import Log
from mlref.old.induction.tree import Tree
from mlref.old.pruning.held_out import WithPruningSet, held_out_errors
from mlref.old.pruning.narration.costs import tell_reduced_error
from mlref.old.pruning.passes import bottom_up


@dataclass(frozen=True, kw_only=True)
class ReducedError(WithPruningSet):
    """From the leaves up, prune where a leaf makes no more errors on the pruning set."""

    def prune(self, tree: Tree, rows: Rows | None, log: Log | None) -> Tree:
        """Prune by `rows`, which the tree should not have been grown from."""
        errors = held_out_errors(tree, self.needs(rows, "a pruning set"))
        verdicts = bottom_up(tree, errors.as_leaf, overhead=errors.stranded)
        if log:
            tell_reduced_error(log, tree, verdicts, errors)
        return tree.cut(verdicts.prune)
