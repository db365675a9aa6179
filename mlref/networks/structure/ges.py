"""Two greedy searches whose states are classes of graphs, so that no direction has to be guessed.

**Greedy equivalence search**, GES (Chickering, 2002), moves among equivalence classes. It inserts
the best link until none helps, and then deletes the best until none helps. Given enough data from
some network, and no hidden variables, it finds that network's class. In the paper's terms, Pa is
the parents of y, and NA is the neighbours of y (across edges) that are adjacent to x.

**The RPDAG search** (Acid and de Campos, 2003) moves among *restricted* partially directed graphs.
One stands for all the graphs with the same links and the same head-to-head patterns x → y ← z,
whether or not x and z are adjacent. It directs only those patterns and what lies below them. The
classes are finer than GES's, and the moves are much simpler.

A class is a matrix of `links`, as in `equivalence.py`.

Our choices: a tie goes to the first move in column order. Missing values are refused.
"""

from collections.abc import Callable, Iterable, Iterator
from typing import Any, NamedTuple

from mlref import progress
from mlref.backend import Array
from mlref.errors import InputError
from mlref.estimates import TOLERANCE
from mlref.networks import narration
from mlref.networks.equivalence import arcs_of, edges_of, equivalence_class, extension, members
from mlref.networks.graph import reachable
from mlref.networks.network import Network
from mlref.networks.parameters.estimation import Prior
from mlref.networks.structure.knowledge import Knowledge
from mlref.networks.structure.search import Move, Search
from mlref.working import Trace, Working


def ges(
    data: Any,
    score: str = "bic",
    *,
    knowledge: Knowledge | None = None,
    sample_size: float = 1.0,
    prior: Prior = 0.0,
    working: Working | None = None,
) -> Network:
    """Learn an equivalence class, and return one of its networks.

    The arguments are those of `hill_climb`, but the score cannot be K2's or a function. Of the
    knowledge, `unlinked` and `independent` are honoured; the other forms tell equivalent graphs
    apart, and are refused.

    Examples:
        >>> ges(mlref.datasets.load("cooper-herskovits")).equivalence_class()
        <Graph of 3 variables: x1 − x2, x2 − x3>
    """
    trace = Trace(steps=working.steps) if working else None
    search = _search_of_classes("GES", data, score, sample_size, knowledge, prior)
    dag = search.known.required  # no arcs
    dag = greedy(search, dag, Phase("Inserting", equivalence_class, insertions, insert), trace)
    dag = greedy(search, dag, Phase("Deleting", equivalence_class, deletions, delete), trace)
    return search.result(dag, trace)


class Phase(NamedTuple):
    """How a search goes from one class to the next.

    Attributes:
        title: Its name in a working.
        class_of: The class of a graph.
        moves: The moves from a class.
        apply: Changes the links by a move, and says whether the move was valid.
    """

    title: str
    class_of: Callable[[Array], Array]
    moves: Callable[[Search, Array], Iterable[Move]]
    apply: Callable[[Array, Move], bool]


def greedy(search: Search, start: Array, phase: Phase, trace: Trace | None) -> Array:
    """Make the best valid move until none raises the score. Returns a graph of the last class."""
    dag = start
    made: list[Move] = []
    while True:
        links = phase.class_of(dag)
        helpful = [move for move in phase.moves(search, links) if move.gain > TOLERANCE]
        for move in sorted(helpful, key=lambda move: (-round(move.gain, 6), move.x, move.y)):
            after = links.copy()
            graph = extension(after) if phase.apply(after, move) else None
            if graph is not None and search.known.separates(graph):
                break
        else:  # no move is valid
            if trace:
                narration.moves(trace, phase.title, search, start, made)
            return dag
        dag = graph
        made.append(move)
        progress.report(f"{search.learner}, move {len(made):,}")


def insertions(search: Search, links: Array) -> Iterator[Move]:
    """Insert(x, y, T): add x → y, and direct the edges from T into y. NA ∪ T must be a clique."""
    arcs, edges = arcs_of(links), edges_of(links)
    adjacent = links | links.T
    for y in range(len(links)):
        neighbours = members(edges[y])
        for clique in cliques(adjacent, neighbours):  # NA ∪ T
            # s(y | Pa ∪ NA ∪ T ∪ {x}) − s(y | Pa ∪ NA ∪ T), for each x
            gains = search.gains(y, [*members(arcs[:, y]), *clique])
            holds_na = ~adjacent[[z for z in neighbours if z not in clique]].any(axis=0)
            for x in members(holds_na & ~adjacent[y] & search.known.allowed[:, y] & (gains > 0)):
                t = tuple(z for z in clique if not adjacent[x, z])
                yield Move("insert", x, y, gains[x], t)


def insert(links: Array, move: Move) -> bool:
    """Valid if every path from y to x along edges and arcs passes through NA ∪ T."""
    x, y = move.x, move.y
    na = members(links[y] & links[:, y] & (links[x] | links[:, x]))
    blocking = {*na, *move.others}
    if x in reachable([y], lambda z: set(members(links[z])) - blocking):
        return False
    links[x, y] = True
    links[y, list(move.others)] = False
    return True


def deletions(search: Search, links: Array) -> Iterator[Move]:
    """Delete(x, y, H): unlink x and y, and direct their edges into H. NA − H must be a clique."""
    arcs, edges = arcs_of(links), edges_of(links)
    adjacent = links | links.T
    for y in range(len(links)):
        for x in members(links[:, y]):
            na = members(edges[y] & adjacent[x])
            for clique in cliques(adjacent, na):  # NA − H
                # s(y | Pa ∪ (NA − H) − {x}) − s(y | Pa ∪ (NA − H) ∪ {x})
                gain = search.deletion_gain(y, {*members(arcs[:, y]), *clique, x}, x)
                h = tuple(z for z in na if z not in clique)
                yield Move("delete edge", x, y, gain, h)


def delete(links: Array, move: Move) -> bool:
    """Always valid."""
    x, y = move.x, move.y
    links[x, y] = links[y, x] = False
    for z in move.others:
        links[z, y] = False
        if links[x, z]:
            links[z, x] = False
    return True


def cliques(adjacent: Array, variables: list[int]) -> Iterator[list[int]]:
    """Every subset of the variables, the empty one included, whose members are all adjacent."""
    yield []
    for place, first in enumerate(variables):
        for rest in cliques(adjacent, [z for z in variables[place + 1 :] if adjacent[first, z]]):
            yield [first, *rest]


def rpdag_search(
    data: Any,
    score: str = "bic",
    *,
    knowledge: Knowledge | None = None,
    sample_size: float = 1.0,
    prior: Prior = 0.0,
    working: Working | None = None,
) -> Network:
    """Climb through restricted PDAGs, and return a network of the last. See `ges` for arguments.

    Examples:
        >>> rpdag_search(mlref.datasets.load("cooper-herskovits")).equivalence_class()
        <Graph of 3 variables: x1 − x2, x2 − x3>
    """
    trace = Trace(steps=working.steps) if working else None
    search = _search_of_classes("The RPDAG search", data, score, sample_size, knowledge, prior)
    climbing = Phase("Climbing", restricted_pdag, rpdag_moves, apply_to_rpdag)
    return search.result(greedy(search, search.known.required, climbing, trace), trace)


def restricted_pdag(dag: Array) -> Array:
    """A graph's class: an arc becomes an edge unless a head-to-head pattern is at or above it."""
    patterns = members(dag.sum(axis=0) > 1)
    links = dag | dag.T
    for y in reachable(patterns, lambda z: members(dag[z])):
        links[y, dag[:, y]] = False
    return links


def rpdag_moves(search: Search, links: Array) -> Iterator[Move]:
    """The five kinds of move. Each changes the parents of y alone."""
    arcs, edges = arcs_of(links), edges_of(links)
    has_parents = set(arcs.nonzero()[1].tolist())
    for y in range(len(links)):
        parents = members(arcs[:, y])
        is_free = ~(links[y] | links[:, y]) & search.known.allowed[:, y]
        gains = search.gains(y, parents)
        for x in members(is_free & (gains > 0)):
            yield Move("add" if parents or x in has_parents else "add edge", x, y, gains[x])
        for z in members(edges[y]):
            gains = search.gains(y, [z])
            for x in members(is_free & (gains > 0)):
                yield Move("add", x, y, gains[x], (z,))  # the pattern x → y ← z
            yield Move("delete edge", z, y, search.deletion_gain(y, [z], z))
        for x in parents:
            yield Move("delete", x, y, search.deletion_gain(y, parents, x))


def apply_to_rpdag(links: Array, move: Move) -> bool:
    """An addition is valid unless y leads back to x, along edges and arcs."""
    if move.kind in ("delete", "delete edge"):
        return delete(links, move)
    links[move.y, list(move.others)] = False  # y − z becomes z → y
    if move.x in reachable([move.y], lambda z: members(links[z])):
        return False
    links[move.x, move.y] = True
    links[move.y, move.x] = move.kind == "add edge"
    return True


def _search_of_classes(
    learner: str, data: Any, score: str, size: float, knowledge: Knowledge | None, prior: Prior
) -> Search:
    """A search that refuses whatever can tell one graph of a class from another."""
    if score == "k2" or callable(score):
        raise InputError(
            f"{learner} needs a score that is known to be equal for equivalent graphs. "
            "Use bic, aic or bdeu."
        )
    refused = "roots", "leaves", "causes", "before", "order"
    return Search(learner, data, score, size, knowledge, prior, refuses=refused)
