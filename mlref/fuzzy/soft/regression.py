"""Growing the soft regression tree of one class. Class 0 has the target 1, and class 1 has 0.

A split should minimise the squared error over its attribute, threshold, width and two labels. That
is done in two steps: the attribute and threshold as if the width were 0, and then the rest. The
first step is CART's, because for targets of 0 and 1 the variance is half the Gini impurity.
"""

import numpy as np

from mlref.backend import Array, array_namespace, to_device, to_host
from mlref.criteria import gini
from mlref.estimates import shares
from mlref.fuzzy.soft import narration
from mlref.fuzzy.soft.ramps import WIDEST, RampTree, SoftRows
from mlref.fuzzy.soft.widths import Targets
from mlref.old.induction.entries import Entries
from mlref.old.induction.growth import Level
from mlref.old.induction.routing import Router
from mlref.old.induction.search import Search
from mlref.old.induction.tree import NodeTests


def squared_error(counts: Array) -> Array:
    r"""The squared error of targets 1 and 0 about their mean, $n\,p\,(1 - p)$.

    Examples:
        >>> print(squared_error(np.array([6, 2])))
        1.5
    """
    return counts.sum(axis=-1) * gini(counts) / 2


def grow_regression(
    data: SoftRows, crisp: Search, min_error: float, max_paths: int | None
) -> RampTree:
    """Grow until each leaf has less than `min_error` of the root's squared error."""
    least = min_error * squared_error(data.class_counts(data.at_root, 1))
    labels = []

    def choose(level: Level, entries: Entries) -> tuple[NodeTests, Array]:
        is_small = squared_error(level.counts) < least
        tests = crisp.choose(level, entries, {"its squared error is small": is_small})
        width, left, right, error = _soften(data, entries, tests)
        labels.append(np.column_stack([left, right]))
        narration.tell_fits(crisp.log, level, width, left, right, error)
        return tests, width

    tree, width = data.grow(choose, max_paths)
    label = np.concatenate(labels)[tree.parent, tree.branch]
    mean = shares(tree.counts)[:, 0]  # the label of the root, and of a nominal test's children
    return RampTree(tree, width, np.where(np.isnan(label), mean, label))


def _soften(data: SoftRows, entries: Entries, tests: NodeTests) -> Array:
    """Each numeric test's best width, its two labels and its error. Other nodes get 0 and NaNs."""
    xp, is_numeric = array_namespace(data.cells), ~np.isnan(tests.threshold)
    found = np.full((4, len(is_numeric)), [[0], [np.nan], [np.nan], [np.nan]])
    if is_numeric.any():
        entries, router = entries.where(to_device(is_numeric).take(entries.node)), Router(tests)
        value = router.values(entries, data.cells)
        entries, value = entries.where(~xp.isnan(value)), value[~xp.isnan(value)]
        with np.errstate(over="ignore"):
            distance = value - router.threshold.take(entries.node)
        node = to_device(is_numeric.cumsum() - 1).take(entries.node)
        targets = Targets(1.0 - data.classes.take(entries.row), entries.weights, node)
        width, fit = targets.best_width(distance.clip(-WIDEST / 2, WIDEST / 2))
        found[:, is_numeric] = to_host(xp.stack([width, *fit]))
    return found
