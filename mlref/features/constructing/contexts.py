"""What FICUS asks of C4.5: where to look for features, what each gains, and which were used."""

from collections.abc import Iterator, Sequence
from dataclasses import replace

import numpy as np

from mlref.backend import Array, to_host
from mlref.criteria import entropy
from mlref.data import Examples
from mlref.features.constructing.grammar import Expression, evaluate
from mlref.induction.growth import Descent
from mlref.induction.node import Node
from mlref.induction.tree import Tree
from mlref.kernels.counting import count
from mlref.pruning.base import inherited
from mlref.trees import C45


def contexts(model: C45, training: Examples, most: int) -> Iterator[tuple[Node, Array]]:
    """The nodes of a fitted tree with the most uncertainty, and each row's weight at them."""
    tree, data = model.tree_, training.on_backend()
    ends = Descent(tree).ends(data.rows().entries, data.cells)
    end, row, weight = to_host(ends.node), to_host(ends.row), to_host(ends.weights)
    bits = _bits(tree).round(6)
    for node in np.argsort(-bits, kind="stable")[: min(most, np.count_nonzero(bits))].tolist():
        is_below = inherited(tree, np.arange(len(tree)) == node, np.logical_or)
        yield Node(tree, model.header_, node), count([row], [data.n_rows], weight * is_below[end])


def weighted(training: Examples, weights: Array) -> Examples:
    """The rows that have some weight, with those weights."""
    is_plain = np.isin(weights, (0, 1)).all()  # rows without weights are counted faster
    table = replace(training.X, weights=None if is_plain else weights)
    return training._replace(X=table).only(weights > 0)


def gains(context: Examples, features: Sequence[Expression]) -> list[float]:
    """What C4.5 would make of each feature at a node with these rows: a number at its best cut."""
    if not features:
        return []
    attributes, cells = [f.attribute for f in features], evaluate(features, context.X.cells)
    c45 = C45().grower(context.with_columns(attributes, cells).on_backend().rows())
    (candidates,) = c45.splitter.candidates(c45.router.roots(c45.rows), is_open=np.array([True]))
    score = candidates.scored_by(c45.score)
    return to_host(score.gain * score.possible)[0].tolist()


def credit(tree: Tree, columns: int) -> Array:
    """The bits that each column saves, over all the nodes that test it."""
    inner = ~tree.is_leaf
    saved = _bits(tree) - tree.sum_over_children(_bits(tree))
    return np.bincount(tree.tests.column[inner], saved[inner], columns)


def _bits(tree: Tree) -> Array:
    return tree.counts.sum(axis=1) * entropy(tree.counts)
