"""Improving a soft regression tree as a whole: refitting and backfitting.

The tree's output is the sum, over the nodes where a row comes to rest, of the row's membership
there times the node's label. Rows are sent down on the backend. The algebra is done on the CPU.
"""

from dataclasses import replace
from typing import Any, NamedTuple

import numpy as np

from mlref.backend import Array
from mlref.fuzzy.paths import check_size
from mlref.fuzzy.sets import ramp
from mlref.fuzzy.soft.ramps import WIDEST, RampTree
from mlref.old.induction.tree import NOWHERE, Tree

MIN_PROGRESS = 1e-3
"""Backfitting has converged when a step removes, or promises, less than this share of the error."""


class Sample(NamedTuple):
    """Some rows, with the number that each should be given."""

    cells: Array
    y: Array
    weight: Array
    max_paths: int | None

    def memberships(self, ramps: RampTree) -> Any:
        """How much of each row rests at each node, as a sparse matrix."""
        blocks, pieces = [], 0
        for rows, ends in ramps.ends(self.cells, self.max_paths):
            blocks.append((ends.weight, ends.row + rows.start, ends.node))
            pieces += len(ends)
            check_size(pieces, self.max_paths)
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


def refit(ramps: RampTree, rows: Sample) -> tuple[RampTree, list[float]]:
    """Give the leaves the labels of least squared error. The output is linear in them.

    Returns:
        The tree, and its squared error before and after.
    """
    resting, leaves = rows.memberships(ramps), ramps.tree.is_leaf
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
    resting, total = rows.memberships(ramps), rows.weight.sum()
    damping = max(1.0, total / 1e6)
    errors = [rows.error(resting @ ramps.label)]
    while True:
        jacobian, output = _jacobian(ramps, resting, rows.cells), resting @ ramps.label
        step = rows.least_squares(jacobian, output, damping)
        trial = _moved(ramps, step, bounds)
        reached = rows.memberships(trial)
        error = rows.error(reached @ trial.label)
        enough = MIN_PROGRESS * errors[-1] + 1e-13 * total  # the second term is for rounding
        if error < errors[-1]:
            progress = errors[-1] - error
            ramps, resting, damping = trial, reached, damping / 10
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
    row, left, column = row[on_ramp], left[on_ramp], (soft.cumsum() - 1)[node[on_ramp]]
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
