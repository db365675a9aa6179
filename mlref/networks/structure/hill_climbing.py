"""Hill climbing over graphs (Heckerman, Geiger and Chickering, 1995).

1. **Score** every move: adding, deleting or reversing one arc, without making a cycle.
2. **Make** the move that raises the score most and go back to 1, unless none raises it.

A move changes one or two families, so only those are scored again. There are two ways to leave a
local maximum: a *tabu* list (Glover, 1989) walks on downhill without going back to a recent graph,
and a *restart* makes some random moves and climbs again.

Our choices: of moves that tie, the first in column order is made, parent before child and reversals
last, as in bnlearn. A restart makes as many random moves as there are variables. None adds an arc,
since the climb would only take it out again. Missing values are refused.
"""

from collections import deque
from collections.abc import Container
from typing import Any

import numpy as np

from mlref import progress
from mlref.backend import Array
from mlref.errors import InputError, require
from mlref.estimates import TOLERANCE, first_best
from mlref.networks import narration
from mlref.networks.equivalence import members, paths
from mlref.networks.graph import Graph
from mlref.networks.network import Network
from mlref.networks.parameters.estimation import Prior
from mlref.networks.structure.knowledge import Knowledge
from mlref.networks.structure.scores import Score
from mlref.networks.structure.search import Move, Search
from mlref.settings import generator
from mlref.working import Trace, Working


def hill_climb(
    data: Any,
    score: Score = "bic",
    *,
    tabu: int = 0,
    restarts: int = 0,
    start: Graph | None = None,
    max_parents: int | None = None,
    knowledge: Knowledge | None = None,
    sample_size: float = 1.0,
    prior: Prior = 0.0,
    random_state: Any = 0,
    working: Working | None = None,
) -> Network:
    """Learn a network by hill climbing.

    Args:
        data: A table, a data set or a frame, without missing values.
        score: `"bic"`, `"aic"`, `"k2"`, `"bdeu"` or `"loglik"`, or a function, as for `score`.
        tabu: How many recent graphs may not be returned to. The climb ends after this many moves
            in a row without a new best.
        restarts: How many times to shake the best graph and climb again.
        start: The graph to start from, if not the empty one.
        max_parents: The most parents that a variable may have.
        knowledge: What is known of the graph. All seven forms are honoured.
        sample_size: BDeu's equivalent sample size.
        prior: The prior for the result's CPTs, as for `fit`.
        random_state: The seed for the restarts.
        working: A working to write the moves into.

    Examples:
        >>> hill_climb(mlref.datasets.load("cooper-herskovits")).arcs
        [('x1', 'x2'), ('x2', 'x3')]
    """
    require("tabu", tabu, at_least=0, at_most=10**6, whole=True)
    require("restarts", restarts, at_least=0, whole=True)
    trace = Trace(steps=working.steps) if working else None
    random = generator(random_state)
    search = Search("Hill climbing", data, score, sample_size, knowledge, prior, max_parents)
    first = _first_graph(search, start)
    best, moves = climb(Position(search, first), tabu)
    if trace:
        narration.moves(trace, "Climbing", search, first, moves)
    for restart in range(1, restarts + 1):
        position = Position(search, best)
        random_moves = shake(position, random)
        summit, moves = climb(position, tabu)
        if trace:
            narration.moves(trace, f"Restart {restart}", search, best, moves, random_moves)
        if search.score(summit) > search.score(best) + TOLERANCE:
            best = summit
    return search.result(best, trace)


def climb(position: "Position", tabu: int = 0) -> tuple[Array, list[Move]]:
    """The best graph met on the way up from a position, and the moves made."""
    best = position.dag
    below_best = 0.0  # how much lower the present graph scores
    fruitless = 0  # how many moves ago the best was met
    recent: deque[bytes] = deque(maxlen=tabu)
    moves = []
    while move := position.best_move(position.gains(), forbidden=recent):
        is_new_best = move.gain > below_best + TOLERANCE
        if not is_new_best and fruitless == tabu:
            break
        recent.append(position.dag.tobytes())
        position.make(move)
        moves.append(move)
        progress.report(f"Hill climbing, move {len(moves):,}")
        if is_new_best:
            best = position.dag
        below_best = 0.0 if is_new_best else below_best - move.gain
        fruitless = 0 if is_new_best else fruitless + 1
    return best, moves


def shake(position: "Position", random: np.random.Generator) -> list[Move]:
    """Delete or reverse a random arc, once for each variable."""
    moves = []
    for _ in range(len(position.dag)):
        gains = position.gains()
        luck = np.where(position.dag & np.isfinite(gains), random.random(gains.shape), -np.inf)
        if move := position.best_move(luck):
            position.make(move)
            moves.append(move)
    return moves


class Position:
    """A graph on the way, and the moves that can be made from it.

    Attributes:
        dag: Whether the graph has the arc x → y.
        change: The change of score from adding x → y, or from deleting it if it is there.
        leads: Whether x must come before y, because of a path or of what is known.
    """

    def __init__(self, search: Search, dag: Array) -> None:
        self.search = search
        self.dag = dag
        self.leads = paths(dag | search.known.earlier)
        self.change = np.empty(dag.shape)
        for child in range(len(dag)):
            self._score_family(child)

    def gains(self) -> Array:
        """Shape `(2, x, y)`: adding or deleting x → y, then reversing it. −∞ if it is illegal."""
        known = self.search.known
        can_add = ~self.dag & known.allowed & ~self.leads.T  # a path from y to x would be a cycle
        can_delete = self.dag & ~known.required
        gains = np.full((2, *self.dag.shape), -np.inf)
        np.copyto(gains[0], self.change, where=can_add | can_delete)
        # To reverse is to delete x → y and add y → x. A longer path from x to y would be a cycle.
        x, y = (can_delete & known.allowed.T).nonzero()
        has_detour = (self.leads[x] & self.leads.T[y]).any(axis=1)
        gains[1, x, y] = np.where(has_detour, -np.inf, self.change[x, y] + self.change[y, x])
        return gains

    def best_move(self, merits: Array, forbidden: Container[bytes] = ()) -> Move | None:
        """The move of highest merit that keeps the known independences and is not forbidden."""
        remaining = merits.flatten()
        while remaining[place := first_best(remaining)] > -np.inf:
            is_reversal, x, y = map(int, np.unravel_index(place, merits.shape))
            if is_reversal:
                move = Move("reverse", x, y, self.change[x, y] + self.change[y, x])
            else:
                move = Move("delete" if self.dag[x, y] else "add", x, y, self.change[x, y])
            after = self._after(move)
            if after.tobytes() not in forbidden and self.search.known.separates(after):
                return move
            remaining[place] = -np.inf
        return None

    def make(self, move: Move) -> None:
        """Go to the graph that a move leads to."""
        self.dag = self._after(move)
        self._score_family(move.y)
        if move.kind == "reverse":
            self._score_family(move.x)
        if move.kind == "add":  # x and all that is above it now lead to y and all below it
            above = [move.x, *members(self.leads[:, move.x])]
            self.leads[above] |= self.leads[move.y]
            self.leads[above, move.y] = True
        else:
            self.leads = paths(self.dag | self.search.known.earlier)

    def _after(self, move: Move) -> Array:
        dag = self.dag.copy()
        dag[move.x, move.y] = move.kind == "add"
        dag[move.y, move.x] = move.kind == "reverse"
        return dag

    def _score_family(self, child: int) -> None:
        parents = members(self.dag[:, child])
        has_room = len(parents) < self.search.max_parents
        self.change[:, child] = self.search.gains(child, parents) if has_room else -np.inf
        for x in parents:
            self.change[x, child] = self.search.deletion_gain(child, parents, x)


def _first_graph(search: Search, start: Graph | None) -> Array:
    known = search.known
    if start is None:
        return known.required
    dag = Graph(search.names, start.directed().arcs).matrix() | known.required
    is_cyclic = paths(dag | known.earlier).diagonal().any()
    if is_cyclic or (dag & ~known.allowed).any() or not known.separates(dag):
        raise InputError("The graph to start from contradicts the knowledge. Change one of them.")
    search.check_start(dag)
    return dag
