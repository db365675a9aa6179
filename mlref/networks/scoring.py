"""Scoring families and graphs on data, and never the same family twice."""

import math
from collections.abc import Iterable
from functools import cached_property
from typing import Any

import numpy as np

from mlref.backend import Array
from mlref.errors import InputError, no_such, require
from mlref.networks.cases import Cases
from mlref.networks.equivalence import members
from mlref.networks.limits import MAX_FAMILY
from mlref.networks.parameters import Structure, family_counts, graph_and_cases, require_complete
from mlref.networks.scores import SCORES
from mlref.networks.tally import Tally, counts_where_seen


class Scorer:
    """One score on one set of data. Variables are known by their places."""

    def __init__(self, cases: Cases, score: str, sample_size: float = 1.0) -> None:
        if score not in SCORES:
            raise no_such("score", score, SCORES)
        require("sample_size", sample_size, at_least=1e-12, at_most=1e12)
        require_complete(cases, "Use structural_em (--method structural-em), or drop those rows")
        if score == "bic" and cases.total < 1:  # ln N would be a reward for each parameter
            raise InputError(
                f"The weights add up to {cases.total:g}, but BIC reads them as numbers of cases. "
                "Scale them up."
            )
        self.cases, self.name, self.sample_size = cases, score, sample_size
        self._families: dict[tuple[int, frozenset[int]], float] = {}
        self._extensions: dict[tuple[int, frozenset[int]], Array] = {}

    def of_counts(self, counts: Array) -> float:
        """The score of a family's counts, whose last axis is the child's."""
        table = counts.reshape(-1, counts.shape[-1])
        return float(SCORES[self.name](table, self.cases.total, self.sample_size))

    def family(self, child: int, parents: Iterable[int]) -> float:
        """The score of a variable with these parents."""
        parents = frozenset(parents)
        if (child, parents) not in self._families:
            self._families[child, parents] = self._family(child, parents)
        return self._families[child, parents]

    def graph(self, dag: Array) -> float:
        """The score of a whole graph, given as a matrix."""
        return sum(self.family(child, members(column)) for child, column in enumerate(dag.T))

    def gains(self, child: int, parents: Iterable[int]) -> Array:
        """What each variable would add to the score as one more parent; −∞ for the family's own."""
        parents = frozenset(parents)
        return self.with_each(child, parents) - self.family(child, parents)

    def with_each(self, child: int, parents: Iterable[int]) -> Array:
        """The score with each variable as one more parent; −∞ for the family's own members."""
        parents = frozenset(parents)
        if (child, parents) not in self._extensions:
            scores = self._with_each(child, parents)
            scores[[child, *parents]] = -np.inf
            self._extensions[child, parents] = scores
        return self._extensions[child, parents]

    @cached_property
    def _tally(self) -> Tally:
        return Tally(self.cases, range(len(self.cases.names)), reused=True)

    def _cells(self, child: int, parents: frozenset[int]) -> int:
        return math.prod(self.cases.sizes[v] for v in (child, *parents))

    def _family(self, child: int, parents: frozenset[int]) -> float:
        for parent in parents:
            if (scores := self._extensions.get((child, parents - {parent}))) is not None:
                return float(scores[parent])
        if self._cells(child, parents) <= MAX_FAMILY:
            return self.of_counts(self.cases.count([*sorted(parents), child]))
        # Every score is a sum over the parents' settings, and those with no rows all score alike.
        seen = counts_where_seen(self.cases, sorted(parents), [child])
        settings, score = self._cells(child, parents) // seen.shape[1], SCORES[self.name]
        share, rows = self.sample_size / settings, self.cases.total
        unseen = score(np.zeros_like(seen[:1]), rows, share) * float(settings - len(seen))
        return float(score(seen, rows, share * len(seen)) + unseen)

    def _with_each(self, child: int, parents: frozenset[int]) -> Array:
        tally = self._tally
        if self._cells(child, parents) * tally.sizes.sum() > MAX_FAMILY // 8:
            candidates = range(len(tally.sizes))  # tables this large are faster one at a time
            return np.array([self._family(child, parents | {x} - {child}) for x in candidates])
        # Every score is a sum over the parents' settings. So score the part of the table that
        # has each state of the new parent, with its share of the sample size, and add them up.
        counts = tally.extended([*sorted(parents), child])
        tables = counts.reshape(len(counts), -1, counts.shape[-1])
        share = self.sample_size / tally.sizes.repeat(tally.sizes)
        return np.add.reduceat(SCORES[self.name](tables, self.cases.total, share), tally.starts)


def family_scores(
    structure: Structure, data: Any, score: str = "bic", sample_size: float = 1.0
) -> dict[str, float]:
    """Each variable's part of `score`, which takes the same arguments."""
    graph, cases = graph_and_cases(structure, data)
    scorer = Scorer(cases, score, sample_size)
    return {name: scorer.of_counts(counts) for name, counts in family_counts(graph, cases).items()}


def score(structure: Structure, data: Any, score: str = "bic", sample_size: float = 1.0) -> float:
    """The score of a graph on data without gaps. Higher is better.

    Args:
        structure: A graph, a network or a list of arcs.
        data: A table, a data set or a frame.
        score: `"bic"`, `"aic"`, `"k2"`, `"bdeu"` or `"loglik"`.
        sample_size: BDeu's equivalent sample size.

    Examples:
        >>> data = mlref.datasets.load("cooper-herskovits")
        >>> print(f"{score([('x1', 'x2'), ('x2', 'x3')], data, 'k2'):.6f}")
        -19.922676
    """
    return sum(family_scores(structure, data, score, sample_size).values())
