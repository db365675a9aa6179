"""Relief (Kira and Rendell, 1992, "A practical approach to feature selection") and ReliefF
(Kononenko, 1994, "Estimating attributes: analysis and extensions of RELIEF").

Take a row. Find its nearest *hit*, which has the same class, and its nearest *miss*, which has
another. A column gains by how much it differs from the miss, and loses by how much it differs from
the hit. The neighbours are near in all the columns together, so a column that matters only in the
company of another, as in XOR, is noticed. ReliefF averages over $k$ hits, and $k$ misses from each
other class.

As in Robnik-Šikonja and Kononenko (2003) and in Weka, differences are not squared and the distance
is Manhattan's. Our choices: every row is taken once, unless `rows` asks for a sample; rows that tie
for the last place are all averaged; and a gap differs as `mlref.distances` says.
"""

from dataclasses import dataclass, replace

import numpy as np

from mlref.backend import Array
from mlref.criteria import shares
from mlref.data import Examples
from mlref.distances import Memory, check_k, check_measuring, check_work, in_cache
from mlref.errors import require
from mlref.features.selector import Filter
from mlref.preprocessing.phrases import short_table
from mlref.settings import generator
from mlref.working import Step, amount, decimal


def miss_weight(prior: Array, own: Array, other: int) -> Array:
    r"""How much the misses from another class count: $P(\text{other}) / (1 - P(\text{own}))$.

    Examples:
        >>> print(f"{miss_weight(np.array([0.5, 0.3, 0.2]), own=0, other=1):.1f}")
        0.6
    """
    return prior[other] / np.maximum(1 - prior[own], prior[other])  # the same, but never 1/0


def total_difference(rows: Memory, among: Memory, k: int) -> Array:
    """For each column, how much a row differs from its `k` nearest `among` some others, on
    average, added up over the `rows` by their weights."""
    total = np.zeros(rows.points.shape[1])
    for block, near in among.nearest(rows.points, k, own=rows.rows):
        share = near.weight / np.bincount(near.query, near.weight)[near.query]
        weight, points = share * rows.weights[block][near.query], rows.points[block]
        for part in in_cache(len(weight), len(total)):
            a, b = points.take(near.query[part], 0), among.points.take(near.row[part], 0)
            total += weight[part] @ rows.metric.differences(a, b)
    return total


@dataclass(eq=False, repr=False, kw_only=True)
class Relief(Filter):
    """Keeps the columns in which rows differ from their nearest miss but not their nearest hit.

    Attributes:
        rows: How many rows to take, drawn at random; `None` for all. The time is in proportion.
        random_state: The seed of that draw.

    Examples:
        >>> X = [[a, b, c] for a in (0, 1) for b in (0, 1) for c in (0, 1)]
        >>> Relief().fit(X, [a ^ b for a, b, _ in X]).scores_
        array([ 0.5,  0.5, -1. ])
    """

    rows: int | None = None
    random_state: int | None = 0

    name = "Relief"

    def _score(self, training: Examples, steps: list[Step] | None) -> Array:
        memory = Memory.of(training, power=1)
        taken = self._taken(memory)
        self._check(training, taken)
        misses, hits = np.zeros((2, memory.points.shape[1]))
        for c in np.unique(memory.y):
            miss, hit = self._differences(taken, memory, c)
            misses += miss / taken.weights.sum()
            hits += hit / taken.weights.sum()
        if steps is not None:
            steps += _told(training.X.names, taken, misses, hits)
        return misses - hits

    def _differences(self, taken: Memory, memory: Memory, c: int) -> tuple[Array, Array]:
        """How much the rows of class `c` differ from their nearest miss, and their nearest hit."""
        rows = taken.only(taken.y == c)
        miss = total_difference(rows, among=memory.only(memory.y != c), k=1)
        hit = total_difference(rows, among=memory.only(memory.y == c), k=1)
        return miss, hit

    def _taken(self, memory: Memory) -> Memory:
        """The rows to take: all, or a sample that is drawn by weight, with replacement."""
        random = generator(self.random_state)
        if self.rows is not None:
            require("rows", self.rows, at_least=1, whole=True)
        if self.rows is None or self.rows >= memory.weights.sum():
            return memory
        times = random.multinomial(self.rows, shares(memory.weights))
        return replace(memory, weights=times).only(times > 0)

    def _check(self, training: Examples, taken: Memory) -> None:
        check_k(1, training)
        check_work(10 * len(taken.y), *training.X.shape)


@dataclass(eq=False, repr=False, kw_only=True)
class ReliefF(Relief):
    """Relief with k neighbours from every class, which stands up to noise.

    Attributes:
        k: How many hits, and how many misses from each other class.
    """

    k: int = 10

    name = "ReliefF"

    def _differences(self, taken: Memory, memory: Memory, c: int) -> tuple[Array, Array]:
        """The nearest rows of class `c` are misses to the other classes, and hits to their own."""
        prior = shares(np.bincount(memory.y, memory.weights))
        others, among = taken.only(taken.y != c), memory.only(memory.y == c)
        others = replace(others, weights=others.weights * miss_weight(prior, others.y, c))
        miss = total_difference(others, among, self.k)
        hit = total_difference(taken.only(taken.y == c), among, self.k)
        return miss, hit

    def _check(self, training: Examples, taken: Memory) -> None:
        super()._check(training, taken)
        check_k(self.k, training)
        neighbours = np.bincount(training.y).clip(max=self.k).sum()
        check_measuring(neighbours, *taken.points.shape)


def _told(names: list[str], taken: Memory, misses: Array, hits: Array) -> list[Step]:
    lines = ([name, *map(decimal, d)] for name, *d in zip(names, misses, hits, strict=True))
    return [
        f"{amount(taken.weights.sum())} rows are taken. On average, each differs by this much:",
        *short_table(["column", "from its misses", "from its hits"], lines, len(names)),
        "The score is the first less the second.",
    ]
