"""Reduced-error pruning (Quinlan, 1987, "Simplifying decision trees").

Instead of estimating a subtree's errors on new rows, count them, on rows that were set aside. The
result is the smallest pruned tree with the fewest errors on that pruning set. The price is that
the tree is grown from fewer rows, and that a subtree which no pruning row reaches is lost.

Our choice: a third of the rows are set aside.
"""

from dataclasses import dataclass

from mlref.induction.tree import Tree
from mlref.kernels.training_set import Rows
from mlref.pruning import narration
from mlref.pruning.base import bottom_up
from mlref.pruning.held_out import WithPruningSet, held_out_errors
from mlref.working import Trace


@dataclass(frozen=True, kw_only=True)
class ReducedError(WithPruningSet):
    """From the leaves up, prune where a leaf makes no more errors on the pruning set."""

    def prune(self, tree: Tree, rows: Rows | None, trace: Trace | None) -> Tree:
        """Prune by `rows`, which the tree should not have been grown from."""
        errors = held_out_errors(tree, self.needs(rows, "a pruning set"))
        verdicts = bottom_up(tree, errors.as_leaf, overhead=errors.stranded)
        if trace:
            narration.reduced_error(trace, tree, verdicts, errors)
        return tree.cut(verdicts.prune)
