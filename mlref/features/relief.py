"""Relief (Kira and Rendell, 1992, "A practical approach to feature selection") and ReliefF
(Kononenko, 1994, "Estimating attributes: analysis and extensions of RELIEF").

Take a row. Find its nearest *hit*, which has the same class, and its nearest *miss*, which has
another. A column gains by how much it differs from the miss, and loses by how much it differs from
the hit. The neighbours are near in all the columns together, so a column that matters only in the
company of another, as in XOR, is noticed. ReliefF averages over $k$ hits, and $k$ misses from each
other class.

As in Robnik-Šikonja and Kononenko (2003) and in Weka, differences are not squared and the distance
is Manhattan's. Our choices: every row is taken once, unless `rows` asks for a sample; rows that tie
for the last place are all averaged; and a missing value differs as `mlref.distances` says.
"""

from dataclasses import dataclass, replace
from typing import Any

import numpy as np

from mlref.backend import Array
from mlref.data import Examples
from mlref.distances import Memory, check_k, check_measuring, check_work
from mlref.estimates import shares
from mlref.features import narration
from mlref.features.selection import Filter
from mlref.kernels.blocks import portions
from mlref.settings import generator, parameter
from mlref.working import Trace


@dataclass(eq=False, repr=False, kw_only=True)
class Relief(Filter):
    """Keeps the columns in which rows differ from their nearest miss but not their nearest hit.

    Examples:
        >>> X = [[a, b, c] for a in (0, 1) for b in (0, 1) for c in (0, 1)]
        >>> Relief().fit(X, [a ^ b for a, b, _ in X]).scores_
        array([ 0.5,  0.5, -1. ])
    """

    rows: int | None = parameter(
        None, "How many rows to take, drawn at random. By default all are taken.", at_least=1
    )
    random_state: Any = parameter(0, "The seed that draws those rows.")

    name = "Relief"

    def score_columns(self, training: Examples, trace: Trace | None) -> Array:
        """How much more a row differs from its misses than from its hits, on average."""
        memory = taken = Memory.of(training, power=1)
        random = generator(self.random_state)
        if self.rows is not None and self.rows < memory.weights.sum():
            times = random.multinomial(self.rows, shares(memory.weights))  # with replacement
            taken = replace(memory, weights=times).only(times > 0)
        self._check_size(training, taken)

        n = taken.weights.sum()
        misses, hits = np.zeros((2, training.X.shape[1]))
        for c in np.unique(memory.y):
            miss, hit = self._differences(taken, memory, c)
            misses += miss / n
            hits += hit / n
        if trace:
            narration.relief(trace, n, misses, hits)
        # W_j = Σ_x (diff(x_j, miss_j) − diff(x_j, hit_j)) / n
        return misses - hits

    def _differences(self, taken: Memory, memory: Memory, c: int) -> tuple[Array, Array]:
        """How much the rows of class `c` differ from their nearest miss, and their nearest hit."""
        rows = taken.only(taken.y == c)
        miss = total_difference(rows, among=memory.only(memory.y != c), k=1)
        hit = total_difference(rows, among=memory.only(memory.y == c), k=1)
        return miss, hit

    def _check_size(self, training: Examples, taken: Memory) -> None:
        check_k(1, training)
        check_work(10 * len(taken.y), *training.X.shape)


@dataclass(eq=False, repr=False, kw_only=True)
class ReliefF(Relief):
    """Relief with k neighbours from every class, which stands up to noise."""

    k: int = parameter(
        10, "How many hits, and how many misses from each other class.", at_least=1, at_most=10**6
    )

    name = "ReliefF"

    def _differences(self, taken: Memory, memory: Memory, c: int) -> tuple[Array, Array]:
        """The nearest rows of class `c` are misses to the other classes, and hits to their own."""
        among = memory.only(memory.y == c)
        others = taken.only(taken.y != c)
        prior = shares(np.bincount(memory.y, memory.weights))
        # A miss counts for P(c) / (1 − P(the row's class)). Rounding must not make that 1/0.
        factor = prior[c] / np.maximum(1 - prior[others.y], prior[c])
        miss = total_difference(replace(others, weights=others.weights * factor), among, self.k)
        hit = total_difference(taken.only(taken.y == c), among, self.k)
        return miss, hit

    def _check_size(self, training: Examples, taken: Memory) -> None:
        super()._check_size(training, taken)
        check_k(self.k, training)
        neighbours = np.bincount(training.y).clip(max=self.k).sum()
        check_measuring(neighbours, *taken.points.shape)


def total_difference(rows: Memory, among: Memory, k: int) -> Array:
    """For each column, a row's mean difference from its `k` nearest, added up over the `rows`."""
    total = np.zeros(rows.points.shape[1])
    for block, near in among.nearest(rows.points, k, own=rows.rows):  # pairs of row and neighbour
        share = near.weight / np.bincount(near.query, near.weight)[near.query]  # 1/k, as a rule
        weight = share * rows.weights[block][near.query]
        for pairs in portions(len(weight), cells_each=len(total)):
            row = rows.points[block][near.query[pairs]]
            neighbour = among.points[near.row[pairs]]
            total += weight[pairs] @ rows.metric.differences(row, neighbour)
    return total
