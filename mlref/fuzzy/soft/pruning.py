"""Pruning a soft regression tree, by rows that it was not grown from."""

from typing import NamedTuple

import numpy as np

from mlref.backend import Array
from mlref.data import Examples
from mlref.fuzzy.soft.ramps import RampTree
from mlref.fuzzy.soft.tuning import Sample, paths_of
from mlref.old.pruning.passes import at_most, inherited
from mlref.settings import generator


def held_out_weights(training: Examples, share: float, random_state: int | None) -> Array:
    """How much of each row goes to the pruning set. Every row must have a class.

    The rows are shuffled within each class, and every fifth case, say, is dealt to the pruning set.
    Equal rows stay side by side, so that a row of weight 2 is dealt as two copies of it would be.
    """
    rows = np.ascontiguousarray(np.column_stack([training.X.cells, training.y]))
    _, kind = np.unique(rows.view(f"V{rows[0].nbytes}").ravel(), return_inverse=True)
    order = np.lexsort((generator(random_state).permutation(kind.max() + 1)[kind], training.y))
    held = np.empty(len(order))
    held[order] = np.diff(np.floor(training.weights[order].cumsum() * share + 1e-9), prepend=0)
    return np.minimum(held, training.weights)


class Collapses(NamedTuple):
    """Ever smaller trees. The first is the whole tree, and each of the others has lost one test.

    Attributes:
        order: The test nodes, in the order that they become leaves.
        error: Each tree's mean absolute error on the pruning set.
        standard_error: That of the best tree's mean.
    """

    order: Array
    error: Array
    standard_error: float

    def limit(self, standard_errors: float) -> float:
        """The highest error that is as good as the best."""
        return float(self.error.min() + standard_errors * self.standard_error)

    def choice(self, standard_errors: float) -> int:
        """How many tests to remove: as many as keep the error within the limit."""
        return int(np.flatnonzero(at_most(self.error, self.limit(standard_errors)))[-1])


def collapses(ramps: RampTree, held_out: Sample) -> Collapses:
    """Collapse the test nodes in order of their squared error as leaves, the least first.

    A node's error counts as no more than its parent's, so that children always go first.
    """
    tree, label = ramps.tree, ramps.label
    as_leaf = tree.counts[:, 0] * (1 - label) ** 2 + tree.counts[:, 1] * label**2
    inner = np.flatnonzero(~tree.is_leaf)[::-1]  # on a tie, a child goes before its parent
    order = inner[inherited(tree, as_leaf, np.minimum)[inner].argsort(kind="stable")]

    resting = held_out.memberships(ramps)
    passing = (resting @ paths_of(tree)).tocsc()
    output, weight = resting @ label, held_out.weight / held_out.weight.sum()
    errors = [weight @ abs(held_out.y - output)]
    best = errors[0], output.copy()
    for node in order:
        for child in tree.children(node[None]):  # its rows now get the parent's label
            mine = slice(*passing.indptr[child : child + 2])
            output[passing.indices[mine]] += passing.data[mine] * (label[node] - label[child])
        errors.append(weight @ abs(held_out.y - output))
        if errors[-1] < best[0]:
            best = errors[-1], output.copy()
    variance = weight @ (abs(held_out.y - best[1]) - best[0]) ** 2
    return Collapses(order, np.array(errors), (variance / held_out.weight.sum()) ** 0.5)
