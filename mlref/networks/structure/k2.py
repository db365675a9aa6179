r"""K2 (Cooper and Herskovits, 1992, "A Bayesian method for the induction of probabilistic networks
from data", Machine Learning 9).

It is told an order of the variables, and a parent must come before its child. No cycle can then
arise, so each variable chooses its parents alone:

1. **Start** with no parents.
2. **Score** each earlier variable as one more parent.
3. **Add** the best and go back to 2, unless it does not raise the score.

The paper's score for variable $i$ is `k2_score` in `scores.py`, which shows how to try another.
$N_{ijk}$ rows have the parents' configuration $j$ and the variable's state $k$, of $r$:

$$g(i, \mathrm{parents}) = \prod_j \frac{(r - 1)!}{(N_{ij} + r - 1)!} \prod_k N_{ijk}!$$

Our choices: a tie goes to the first column of the data, whatever the order.
Missing values are refused.
"""

from collections.abc import Sequence
from dataclasses import replace
from typing import Any

import numpy as np

from mlref import progress
from mlref.backend import Array
from mlref.errors import InputError
from mlref.estimates import TOLERANCE, first_best
from mlref.networks import narration
from mlref.networks.equivalence import members
from mlref.networks.network import Network
from mlref.networks.parameters.estimation import Prior
from mlref.networks.structure.knowledge import Knowledge
from mlref.networks.structure.scores import Score
from mlref.networks.structure.search import Move, Search
from mlref.working import Trace, Working


def k2(
    data: Any,
    order: Sequence[str] | None = None,
    score: Score = "k2",
    *,
    max_parents: int | None = None,
    knowledge: Knowledge | None = None,
    sample_size: float = 1.0,
    prior: Prior = 0.0,
    working: Working | None = None,
) -> Network:
    """Learn a network whose arcs follow an order.

    `order` names every column, parents first; it may be in the `knowledge` instead, all of whose
    forms are honoured. `sample_size` belongs to the score BDeu. `prior` smooths the CPTs of the
    network that is found, and plays no part in the search.

    Examples:
        >>> k2(mlref.datasets.load("cooper-herskovits"), ["x1", "x2", "x3"]).arcs
        [('x1', 'x2'), ('x2', 'x3')]
    """
    trace = Trace(steps=working.steps) if working else None
    knowledge = _with_order(knowledge or Knowledge(), order)
    search = Search("K2", data, score, sample_size, knowledge, prior, max_parents)
    dag = search.known.required.copy()  # no arcs, unless some are known
    moves: list[Move] = []
    for done, name in enumerate(knowledge.order):
        progress.report("K2", done / len(dag))
        moves += choose_parents(search, dag, search.names.index(name))
    if trace:
        narration.moves(trace, "Choosing parents", search, search.known.required, moves)
    return search.result(dag, trace)


def choose_parents(search: Search, dag: Array, child: int) -> list[Move]:
    """Give a variable, in `dag`, the parent that raises its score most, until none does."""
    is_candidate = search.known.allowed[:, child].copy()  # those earlier in the order
    moves = []
    while len(parents := members(dag[:, child])) < search.max_parents:
        new_scores = search.scorer.with_each(child, parents)  # ln g(i, parents + x), for each x
        old_score = search.scorer.family(child, parents)  # ln g(i, parents)
        gains = np.where(is_candidate, new_scores - old_score, -np.inf)
        best = int(first_best(gains))
        if gains[best] <= TOLERANCE:
            break
        is_candidate[best] = False
        dag[best, child] = True
        if search.known.separates(dag):
            moves.append(Move("add", best, child, gains[best]))
        else:  # the arc contradicts an independence that is known
            dag[best, child] = False
    return moves


def _with_order(knowledge: Knowledge, order: Sequence[str] | None) -> Knowledge:
    if order is not None:
        if knowledge.order and list(order) != knowledge.order:
            raise InputError("order and the knowledge's order differ. Give only one.")
        knowledge = replace(knowledge, order=order)
    if not knowledge.order:
        raise InputError("K2 needs an order of all the columns, parents first (--order).")
    return knowledge
