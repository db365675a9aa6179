r"""Looking ahead (Dong and Kothari, 2001, IEEE Trans. Fuzzy Systems 9).

The classes AABB and ABAB along a line have the same entropy, but one more test separates the first
and not the second. The look-ahead measures this *texture*: in each child, how often do rows that
are near each other, by the other variables, have the same class?

Our choices: classifiability is scaled to run from −1 to 1, and "near" is within three times the
mean distance from a training row to its nearest neighbour. It runs on the CPU.
"""

from collections.abc import Iterator, Sequence

import numpy as np

from mlref.backend import Array, to_device, to_host
from mlref.errors import InputError
from mlref.estimates import TINY, TOLERANCE, shares
from mlref.fuzzy.training import FuzzyTrainingSet
from mlref.old.induction.batch import Batch

MAX_WORK = 3_000_000_000
"""The most rows × rows × terms: 5,000 rows of 20 variables fit."""

_PAIRS_AT_ONCE = 2**20


def co_occurrence(near: Array, these: Array, those: Array) -> Array:
    r"""$W_{ab} = \sum \mu_a(x)\, \mu_b(y)$, over the ordered pairs $x, y$ that are near.

    Args:
        near: Which pairs are, shape `(these, those)`.
        these: The class memberships of the rows $x$, shape `(..., these, classes)`.
        those: The same of the rows $y$.

    Examples:
        >>> near = abs(np.arange(4) - np.arange(4)[:, None]) == 1  # four rows in a line
        >>> AABB = np.array([[1, 0], [1, 0], [0, 1], [0, 1]])
        >>> print(co_occurrence(near, AABB, AABB))
        [[2 1]
         [1 2]]
    """
    return these.swapaxes(-1, -2) @ (near @ those)


def classifiability(W: Array) -> Array:
    """The pairs that agree in class, less those that do not, as a share of all pairs.

    Examples:
        >>> print(classifiability([[[2, 1], [1, 2]], [[0, 3], [3, 0]]]).round(3))  # AABB, ABAB
        [ 0.333 -1.   ]
    """
    agree, pairs = np.trace(W, axis1=-2, axis2=-1), np.sum(W, axis=(-2, -1))
    return (agree - (pairs - agree)) / (pairs + TINY)


class LookAhead:
    """The texture that each variable would leave. Pairs of rows are taken in blocks."""

    def __init__(self, data: FuzzyTrainingSet) -> None:
        n_terms = data.ranks.n_values.tolist()
        if data.n_rows**2 * (sum(n_terms) + data.n_classes**2 // 8) > MAX_WORK:
            raise InputError(
                f"The look-ahead compares every pair of rows, and {data.n_rows:,} rows of "
                f"{sum(n_terms):,} terms are too many. Take a sample, or set look_ahead to 0."
            )
        self.data = data
        self.terms = [slots.dense(n) for slots, n in zip(data.slots, n_terms, strict=True)]
        self.classes = data.class_slots.dense(data.n_classes)
        self.weights = (
            np.ones(data.n_rows) if data.row_weights is None else to_host(data.row_weights)
        )
        nearest = np.concatenate([D.min(axis=1) for _, D in _all_distances(self.terms)])
        self.radius = 3 * nearest.mean() + TOLERANCE

    def textures(self, batch: Batch) -> Array:
        """The mean classifiability of the children, shape `(variables, nodes)`."""
        ends = to_host(batch.by_node.starts)[1:]
        rows, x = (np.split(to_host(a), ends) for a in (batch.entries.row, batch.entries.weights))
        return to_device(np.array(list(map(self._at_node, rows, x))).T)

    def _at_node(self, rows: Array, x: Array) -> list[float]:
        terms, weights = [t[rows] for t in self.terms], self.weights[rows]
        children = [self.data.division.t_norm(t.T, x) for t in terms]
        inside = [np.minimum(c[..., None], self.classes[rows]) * weights[:, None] for c in children]
        W = [0] * len(terms)
        for block, by_all in _all_distances(terms):
            for v, mu in enumerate(inside):
                by_the_others = by_all - _distances(terms[v], block)
                W[v] += co_occurrence(by_the_others <= self.radius, mu[:, block], mu)
        return [shares(c @ weights) @ classifiability(w) for c, w in zip(children, W, strict=True)]


def _distances(memberships: Array, block: slice) -> Array:
    """From some rows to all: the sum of the differences between their memberships."""
    from scipy.spatial.distance import cdist

    return cdist(memberships[block], memberships, "cityblock")


def _all_distances(terms: Sequence[Array]) -> Iterator[tuple[slice, Array]]:
    """The distances by all variables, a block of rows at a time. No row is near itself."""
    memberships = np.hstack(terms)
    step = max(1, _PAIRS_AT_ONCE // len(memberships))
    for start in range(0, len(memberships), step):
        block = slice(start, start + step)
        distances = _distances(memberships, block)
        np.fill_diagonal(distances[:, block], 1e300)
        yield block, distances
