"""Hill climbing over graphs (Heckerman, Geiger and Chickering, 1995).

Try adding, deleting and reversing every arc, make the move that raises the score most, and stop
when none does. A move changes one or two families, so only those are scored again.

Two ways to leave a local summit: a *tabu* list (Glover, 1989) walks on downhill without going back
to a recent graph, and a *restart* makes some random moves and climbs again.
"""

from collections import deque
from collections.abc import Container, Iterator
from typing import Any, NamedTuple

import numpy as np

from mlref.backend import Array
from mlref.criteria import TOLERANCE, first_best
from mlref.errors import InputError, require
from mlref.networks.equivalence import members, paths
from mlref.networks.graph import Graph
from mlref.networks.knowledge import Knowledge
from mlref.networks.network import Network
from mlref.networks.parameters import Prior
from mlref.networks.search import Search
from mlref.settings import generator
from mlref.working import Working


def hill_climb(
    data: Any,
    score: str = "bic",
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

    Of moves that tie, the first in column order is made, parent before child and reversals last,
    as in bnlearn.

    Args:
        data: A table, a data set or a frame, without gaps.
        score: `"bic"`, `"aic"`, `"k2"`, `"bdeu"` or `"loglik"`.
        tabu: How many recent graphs may not be returned to. The climb ends after this many moves
            in a row without a new best.
        restarts: How many times to shake the best graph and climb again.
        start: The graph to start from, if not the empty one.
        max_parents: The most parents that a variable may have.
        knowledge: What is known of the graph. All seven forms are honoured.
        sample_size: BDeu's equivalent sample size.
        prior: The prior for the result's tables, as for `fit`.
        random_state: The seed for the restarts.
        working: A working to write the moves into.

    Examples:
        >>> hill_climb(mlref.datasets.load("cooper-herskovits")).arcs
        [('x1', 'x2'), ('x2', 'x3')]
    """
    require("tabu", tabu, at_least=0, at_most=10**6, whole=True)
    require("restarts", restarts, at_least=0, whole=True)
    random = generator(random_state)
    options: dict[str, Any] = {"prior": prior, "max_parents": max_parents}
    search = Search("Hill climbing", data, score, sample_size, knowledge, working, **options)
    best = _first_graph(search, start)
    search.begin("Climbing", best)
    best = climb(search, best, tabu)
    for restart in range(restarts):
        search.begin(f"Restart {restart + 1}", best)
        summit = climb(search, shake(search, best, random), tabu)
        if search.scorer.graph(summit) > search.scorer.graph(best) + TOLERANCE:
            best = summit
    return search.result(best)


class Move(NamedTuple):
    """A change to the arc x → y, and the graph that it leads to."""

    verb: str
    x: int
    y: int
    gain: float
    dag: Array


def climb(search: Search, dag: Array, tabu: int = 0) -> Array:
    """The best graph met on the way up from `dag`."""
    best, below_best, fruitless = dag, 0.0, 0
    recent: deque[bytes] = deque(maxlen=tabu)
    changes = Changes(search)
    while move := best_move(search, dag, changes.of(dag), recent):
        is_new_best = move.gain > below_best + TOLERANCE
        if not is_new_best and fruitless == tabu:
            break
        search.moved(move.verb + " {} → {}", move.x, move.y, gain=move.gain)
        recent.append(dag.tobytes())
        dag = move.dag
        if is_new_best:
            best, below_best, fruitless = dag, 0.0, 0
        else:
            below_best, fruitless = below_best - move.gain, fruitless + 1
    return best


class Changes:
    """The change of score for every move, kept up to date as the graph changes."""

    def __init__(self, search: Search) -> None:
        self.search, n = search, len(search.names)
        self.scored = np.ones((n, n), dtype=bool)  # the graph that `flip` is right for: none yet
        self.flip = np.empty((n, n))  # the gain from adding x → y, or deleting it if it is there
        self.leads = np.zeros((n, n), dtype=bool)

    def of(self, dag: Array) -> Array:
        """Shape `(2, x, y)`: adding or deleting x → y, then reversing it. −∞ if it is illegal."""
        scorer, known = self.search.scorer, self.search.known
        for y in members((dag != self.scored).any(axis=0)):
            parents = set(members(dag[:, y]))
            has_room = len(parents) < self.search.max_parents
            self.flip[:, y] = scorer.gains(y, parents) if has_room else -np.inf
            for x in parents:
                self.flip[x, y] = scorer.family(y, parents - {x}) - scorer.family(y, parents)
        leads = self.leads = self._leads(dag)
        self.scored = dag
        can_add = ~dag & known.allowed & ~leads.T  # y must not lead to x, or there is a cycle
        can_delete = dag & ~known.required
        gains = np.full((2, *dag.shape), -np.inf)
        np.copyto(gains[0], self.flip, where=can_add | can_delete)
        xs, ys = (can_delete & known.allowed.T).nonzero()
        has_detour = (leads[xs] & leads.T[ys]).any(axis=1)  # reversing would close it into a cycle
        gains[1, xs, ys] = np.where(has_detour, -np.inf, self.flip[xs, ys] + self.flip[ys, xs])
        return gains

    def _leads(self, dag: Array) -> Array:
        """Whether x must come before y. After an addition, there is no need to start again."""
        if (self.scored & ~dag).any():
            return paths(dag | self.search.known.earlier)
        for x, y in np.argwhere(dag & ~self.scored):
            above, below = [x, *members(self.leads[:, x])], [y, *members(self.leads[y])]
            self.leads[np.ix_(above, below)] = True
        return self.leads


def best_move(search: Search, dag: Array, gains: Array, tabu: Container[bytes] = ()) -> Move | None:
    """The move with the highest gain that keeps the known independences and is not tabu."""
    for place in _best_first(gains.ravel().copy()):
        reverse, x, y = np.unravel_index(place, gains.shape)
        after = dag.copy()
        after[x, y], after[y, x] = not dag[x, y], reverse
        if after.tobytes() not in tabu and search.known.separates(after):
            verb = "reverse" if reverse else "delete" if dag[x, y] else "add"
            return Move(verb, int(x), int(y), float(gains.flat[place]), after)
    return None


def shake(search: Search, dag: Array, random: np.random.Generator) -> Array:
    """The graph after deleting or reversing random arcs, once for each variable.

    The number is our choice. We add no arcs, since the climb would only take them out again.
    """
    changes = Changes(search)
    for _ in search.names:
        gains = changes.of(dag)
        luck = np.where(dag & np.isfinite(gains), random.random(gains.shape), -np.inf)
        if move := best_move(search, dag, luck):
            gain = gains[int(move.verb == "reverse"), move.x, move.y]
            search.moved(move.verb + " {} → {} at random", move.x, move.y, gain=gain)
            dag = move.dag
    return dag


def _best_first(gains: Array) -> Iterator[int]:
    while gains[place := int(first_best(gains))] > -np.inf:
        yield place
        gains[place] = -np.inf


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
