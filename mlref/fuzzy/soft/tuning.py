"""The later stages of a soft decision tree (`soft_tree.py`): pruning, refitting and backfitting.

The tree's output is the sum, over the nodes where a row ends, of the row's membership there times
the node's label. So all three are algebra on one sparse matrix of memberships, rows by nodes. Rows
are sent down on the backend, and the algebra is done on the CPU.
"""

from dataclasses import replace
from typing import Any, NamedTuple

import numpy as np

from mlref.backend import Array
from mlref.data import Examples
from mlref.fuzzy.sets import ramp
from mlref.fuzzy.soft.ramps import RampTree
from mlref.induction.tree import Tree
from mlref.kernels.entries import NOWHERE
from mlref.kernels.memberships import check_pieces
from mlref.kernels.ramps import WIDEST
from mlref.pruning.base import at_most, inherited
from mlref.settings import generator

MIN_PROGRESS = 1e-3
"""Backfitting has converged when a step removes, or promises, less than this share of the error."""


class Sample(NamedTuple):
    """Some rows, with the number that each should be given."""

    cells: Array
    y: Array
    weight: Array
    max_paths: int | None

    def memberships(self, ramps: RampTree) -> Any:
        """How much of each row ends at each node, as a sparse matrix."""
        blocks, pieces = [], 0
        for rows, ends in ramps.ends(self.cells, self.max_paths):
            blocks.append((ends.weights, ends.row + rows.start, ends.node))
            pieces += len(ends)
            if self.max_paths is None:
                check_pieces(pieces)
        return _sparse(blocks, (len(self.y), len(ramps.tree)))

    def error(self, output: Array) -> float:
        """The sum of the squared errors."""
        return float(self.weight @ (self.y - output) ** 2)

    def least_squares(self, jacobian: Any, output: Array, damping: float) -> Array:
        """The step that minimises `error(output + jacobian @ step) + damping × |step|²`.

        It is found by iterating to convergence, so the work grows only with the pieces of the rows.
        """
        from scipy.sparse import diags_array
        from scipy.sparse.linalg import lsqr

        root = (self.weight / self.weight.sum()) ** 0.5
        problem = diags_array(root) @ jacobian, root * (self.y - output)
        damp = (damping / self.weight.sum()) ** 0.5
        return lsqr(*problem, damp, atol=1e-10, btol=1e-10, iter_lim=10**6)[0]


def _sparse(parts: list[tuple[Array, Array, Array]], shape: tuple[int, int]) -> Any:
    """The matrix of some lists of (values, rows, columns). Values in the same cell add up."""
    from scipy.sparse import csr_array

    value, row, column = map(np.concatenate, zip(*parts, strict=True))
    return csr_array((value, (row, column)), shape=shape)


def paths_of(tree: Tree) -> Any:
    """A sparse matrix whose row for each node marks that node and those above it."""
    node = above = np.arange(len(tree))
    parts = []
    while len(node):
        parts.append((np.ones(len(node)), node, above))
        node, above = node[above > 0], tree.parent[above[above > 0]]
    return _sparse(parts, (len(tree), len(tree)))


# Pruning


def held_out_weights(training: Examples, share: float, random_state: Any) -> Array:
    """How much of each row goes to the pruning set. Every row must have a class.

    The rows are shuffled within each class, and every fifth case, say, is dealt to the pruning set.
    Equal rows stay side by side, so that a row of weight 2 is dealt as two copies of it would be.
    """
    rows = np.column_stack([training.X.cells, training.y]).copy()
    as_bytes = rows.view(f"V{rows[0].nbytes}").ravel()  # so that missing values are equal too
    _, kind = np.unique(as_bytes, return_inverse=True)
    order = np.lexsort((generator(random_state).permutation(kind.max() + 1)[kind], training.y))
    dealt_so_far = np.floor(training.weights[order].cumsum() * share + 1e-9)
    held = np.empty(len(order))
    held[order] = np.diff(dealt_so_far, prepend=0)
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
    passing = (resting @ paths_of(tree)).tocsc()  # each row's membership in every node
    weight = held_out.weight / held_out.weight.sum()
    output = resting @ label
    best_misses = abs(held_out.y - output)
    errors = [weight @ best_misses]
    least = errors[0]
    for node in order:
        for child in tree.children(node[None]):  # its rows now get the parent's label
            column = slice(*passing.indptr[child : child + 2])
            rows, membership = passing.indices[column], passing.data[column]
            output[rows] += membership * (label[node] - label[child])
        misses = abs(held_out.y - output)
        errors.append(weight @ misses)
        if errors[-1] < least:
            least, best_misses = errors[-1], misses
    variance = weight @ (best_misses - least) ** 2
    return Collapses(order, np.array(errors), (variance / held_out.weight.sum()) ** 0.5)


# Tuning


def refit(ramps: RampTree, rows: Sample) -> tuple[RampTree, list[float]]:
    """Give the leaves the labels of least squared error. The output is linear in them.

    Returns:
        The tree, and its squared error before and after.
    """
    resting = rows.memberships(ramps)
    leaves = ramps.tree.is_leaf
    label = ramps.label.copy()
    label[leaves] += rows.least_squares(resting[:, leaves], resting @ label, 0)
    errors = [rows.error(resting @ each) for each in (ramps.label, label)]
    return replace(ramps, label=label), errors


def backfit(ramps: RampTree, rows: Sample) -> tuple[RampTree, list[float]]:
    """Tune all labels, thresholds and widths by Levenberg and Marquardt's method.

    Each step solves the least-squares problem of the tangent to the output, with a penalty on the
    step's length. The penalty is eased after a step that helps, and stiffened after one that fails.

    Returns:
        The tree, and its squared error at the start and after each step that helped.
    """
    bounds = np.fmin.reduce(rows.cells), np.fmax.reduce(rows.cells)
    resting = rows.memberships(ramps)
    total = rows.weight.sum()
    damping = max(1.0, total / 1e6)
    errors = [rows.error(resting @ ramps.label)]
    while True:
        output = resting @ ramps.label
        jacobian = _jacobian(ramps, resting, rows.cells)
        step = rows.least_squares(jacobian, output, damping)
        trial = _moved(ramps, step, bounds)
        reached = rows.memberships(trial)
        error = rows.error(reached @ trial.label)
        enough = MIN_PROGRESS * errors[-1] + 1e-13 * total  # the second term is for rounding
        if error < errors[-1]:
            progress = errors[-1] - error
            ramps, resting = trial, reached
            damping /= 10
            errors.append(error)
        else:  # a shorter step can promise no more than this one did
            progress = errors[-1] - rows.error(output + jacobian @ step)
            damping *= 10
        if not progress > enough:
            return ramps, errors


def _jacobian(ramps: RampTree, resting: Any, cells: Array) -> Any:
    r"""How each row's output changes with each leaf's label, each threshold, and each width.

    A threshold moves in units of its width, and a width by a factor, so that no attribute's scale
    matters. Then $\mathrm{left}$ changes at the rates 1 and $1/2 - \mathrm{left}$ on the ramp.
    """
    from scipy.sparse import hstack

    tree, soft = ramps.tree, ramps.width > 0
    passing = (resting @ paths_of(tree).multiply(ramps.label[:, None])).tocoo()
    row, child = passing.coords  # with the part of the row's output that comes through the child
    node = tree.parent[child]
    value = cells[row, tree.tests.column[node]]
    left = ramp(value, tree.tests.threshold[node], ramps.width[node])
    on_ramp = (left > 0) & (left < 1) & (node != NOWHERE)

    # What a child passes up is in proportion to its share: `left`, or 1 − left, which falls.
    row, left = row[on_ramp], left[on_ramp]
    column = (soft.cumsum() - 1)[node[on_ramp]]
    rate = passing.data[on_ramp] / (left - tree.branch[child[on_ramp]])
    parts = [(rate, row, column), (rate * (0.5 - left), row, column + soft.sum())]
    return hstack([resting[:, tree.is_leaf], _sparse(parts, (len(cells), 2 * soft.sum()))], "csr")


def _moved(ramps: RampTree, step: Array, bounds: tuple[Array, Array]) -> RampTree:
    """The tree after a step. No threshold leaves the `bounds` of its column's values."""
    tree, soft = ramps.tree, ramps.width > 0
    label, threshold, width = ramps.label.copy(), tree.tests.threshold.copy(), ramps.width.copy()
    label[tree.is_leaf] += step[: tree.is_leaf.sum()]
    shift, stretch = step[tree.is_leaf.sum() :].clip(-1, 1).reshape(2, -1)
    low, high = (bound[tree.tests.column[soft]] for bound in bounds)
    with np.errstate(over="ignore"):
        threshold[soft] = (threshold[soft] + shift * width[soft]).clip(low, high)
    width[soft] = np.minimum(width[soft] * np.exp(stretch), WIDEST)
    return RampTree(replace(tree, tests=tree.tests._replace(threshold=threshold)), width, label)
