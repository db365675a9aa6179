"""Equivalence classes: the graphs that state the same independences.

Here a graph is a square matrix of booleans. `links[x, y]` alone is the *arc* x → y. With
`links[y, x]` too it is the *edge* x − y, whose direction is open.
"""

import itertools
from collections.abc import Callable, Iterator

import numpy as np

from mlref.backend import Array


def arcs_of(links: Array) -> Array:
    """The links that have a direction."""
    return links & ~links.T


def edges_of(links: Array) -> Array:
    """The links that have none, each marked both ways."""
    return links & links.T


def members(mask: Array) -> list[int]:
    """The places where a row or a column is true."""
    return mask.nonzero()[0].tolist()


def paths(links: Array) -> Array:
    """Whether one or more steps lead from x to y: the transitive closure (Warshall, 1962)."""
    leads = links.copy()
    for middle in np.flatnonzero(links.any(axis=0) & links.any(axis=1)):
        leads[leads[:, middle]] |= leads[middle]  # what leads to it leads wherever it does
    return leads


def is_clique(adjacent: Array, variables: list[int]) -> bool:
    """Whether every two of these variables are adjacent."""
    return all(adjacent[x, y] for place, x in enumerate(variables) for y in variables[:place])


def equivalence_class(dag: Array) -> Array:
    """The graph that keeps an arc only if every equivalent graph has it: the CPDAG.

    Two graphs are equivalent when they have the same links and the same *v-structures*, which
    are x → y ← z with x and z not adjacent (Verma and Pearl, 1990). So keep those arcs, forget
    all other directions, and put back the ones that follow.
    """
    adjacent = dag | dag.T
    links = adjacent.copy()
    for y in range(len(dag)):
        for x, z in itertools.combinations(members(dag[:, y]), 2):
            if not adjacent[x, z]:
                links[y, x] = links[y, z] = False
    follow_meek(links)
    return links


def follow_meek(links: Array, may: Callable[[int, int, str], bool] = lambda *_: True) -> None:
    """Direct, in place, each edge whose direction follows, if `may(x, y, reason)` agrees."""
    changed = True
    while changed:
        changed = False
        for x, y, reason in _forced(links.copy()):
            if links[x, y] and links[y, x] and may(x, y, reason):
                links[y, x] = False
                changed = True


def _forced(links: Array) -> Iterator[tuple[int, int, str]]:
    """Meek's (1995) four rules for when x − y must be x → y."""
    arcs, edges = arcs_of(links), edges_of(links)
    adjacent = links | links.T
    for x, y in np.argwhere(edges).tolist():
        if (arcs[:, x] & ~adjacent[y]).any():  # z → x − y, with z and y apart
            yield x, y, "the other way would make a new v-structure"
        elif (arcs[x] & arcs[:, y]).any():  # x → z → y
            yield x, y, "the other way would make a cycle"
        elif between := members(adjacent[x] & arcs[:, y]):
            third = not is_clique(adjacent, [z for z in between if edges[x, z]])  # x − z → y twice
            fourth = arcs[edges[x] & ~adjacent[y]][:, between].any()  # x − w → z → y
            if third or fourth:
                yield x, y, "the other way would lead to a cycle or a new v-structure"


def extension(links: Array) -> Array | None:
    """A direction for every edge that makes no cycle and no new v-structure, if there is one.

    Dor and Tarsi (1992): find a variable that could come last, point its edges at it, set it
    aside, and repeat. We take the last such variable, so that arcs tend to follow column order.
    """
    dag = arcs_of(links)
    adjacent = links | links.T
    rest = links.copy()  # the links among the variables that are waiting
    waiting = list(reversed(range(len(links))))

    def can_be_last(y: int) -> bool:
        """No arc leaves y, and the far end of each edge is adjacent to all else around y."""
        around = members(rest[y] | rest[:, y])
        return all(
            rest[x, y] and all(adjacent[x, z] for z in around if z != x) for x in members(rest[y])
        )

    while waiting:
        if (last := next(filter(can_be_last, waiting), None)) is None:
            return None
        dag[:, last] |= rest[:, last]
        rest[last] = rest[:, last] = False
        waiting.remove(last)
    return dag
