"""A graph over named variables, and what it says without probabilities, such as d-separation."""

import html
from collections.abc import Callable, Collection, Iterable, Mapping, Sequence
from graphlib import CycleError, TopologicalSorter
from typing import Any, TypeVar

import numpy as np

from mlref.backend import Array
from mlref.errors import InputError, no_such
from mlref.files import FilePath
from mlref.networks import equivalence
from mlref.networks.node import check_distinct

T = TypeVar("T")
Arc = tuple[str, str]
Names = str | Iterable[str]


class Graph:
    """Variables joined by arcs, with no cycle. An equivalence class has undirected edges too.

    Attributes:
        names: The variables, as declared.
        arcs: The pairs (parent, child).
        edges: The pairs that are linked in no particular direction.
        parents: Each variable's parents.
        order: The variables with parents before children.
        note: What the method that learned it left undone, if anything.

    Examples:
        >>> chain = Graph("abc", [("a", "b"), ("b", "c")])
        >>> chain.d_separated("a", "c", given="b"), chain.equivalence_class()
        (True, <Graph of 3 variables: a − b, b − c>)
    """

    note = ""

    def __init__(
        self, names: Iterable[str], arcs: Iterable[Arc] = (), edges: Iterable[Arc] = ()
    ) -> None:
        self.names = tuple(names)
        check_distinct(self.names, "the variables")
        self._places = {name: place for place, name in enumerate(self.names)}
        self.arcs = list(dict.fromkeys(as_pairs(arcs, "arc")))
        self.edges = list(dict.fromkeys(as_pairs(edges, "edge")))
        self.known(name for link in self.arcs + self.edges for name in link)
        self.parents: dict[str, tuple[str, ...]] = dict.fromkeys(self.names, ())
        for parent, child in self.arcs:
            self.parents[child] += (parent,)
        try:
            self.order = tuple(TopologicalSorter(self.parents).static_order())
        except CycleError as error:
            cycle = " → ".join(map(repr, error.args[1]))
            raise InputError(f"The arcs {cycle} form a cycle. Remove or reverse one.") from None

    @staticmethod
    def of(names: Sequence[str], links: Array) -> "Graph":
        """The graph that a matrix stands for. See `mlref.networks.equivalence`."""
        pairs = np.argwhere(links).tolist()
        arcs = [(names[x], names[y]) for x, y in pairs if not links[y, x]]
        edges = [(names[x], names[y]) for x, y in pairs if links[y, x] and x < y]
        return Graph(names, arcs, edges)

    def matrix(self, pairs: Iterable[Arc] | None = None) -> Array:
        """The inverse of `Graph.of`; or with `pairs` of its variables, the matrix of those arcs."""
        own = [*self.arcs, *self.edges, *(edge[::-1] for edge in self.edges)]
        links = np.zeros((len(self.names), len(self.names)), dtype=bool)
        for x, y in own if pairs is None else pairs:
            links[self._places[x], self._places[y]] = True
        return links

    def known(self, names: Names) -> list[str]:
        """One name or several as a list, once it is sure that they are variables here."""
        names = [names] if isinstance(names, str) else list(names)
        for name in names:
            if name not in self._places:
                raise no_such("variable", name, self.names)
        return names

    def children(self, name: str) -> list[str]:
        """The variables that this one is a parent of."""
        self.known(name)
        return [child for parent, child in self.arcs if parent == name]

    def with_ancestors(self, names: Names) -> set[str]:
        """These variables, their parents, their parents' parents, and so on."""
        return reachable(self.known(names), self.parents.__getitem__)

    def markov_blanket(self, name: str) -> list[str]:
        """Parents, children and the children's other parents: given these, nothing else matters."""
        dag = self.directed()
        blanket = {x for child in [name, *dag.children(name)] for x in (child, *dag.parents[child])}
        return [other for other in self.names if other in blanket and other != name]

    def d_separated(self, x: Names, y: Names, given: Names = ()) -> bool:
        """Whether the graph alone makes `x` independent of `y` once `given` is known."""
        xs, ys, zs = map(self.known, (x, y, given))
        check_distinct(xs + ys + zs, "the two sides and what is given")
        return d_separated(self.directed().parents, xs, ys, zs)

    def equivalence_class(self) -> "Graph":
        """The same links, directed only where all equivalent graphs agree."""
        return Graph.of(self.names, equivalence.equivalence_class(self.directed().matrix()))

    def directed(self) -> "Graph":
        """This graph, with a direction for each edge that adds no cycle and no v-structure."""
        if not self.edges:
            return self
        if (dag := equivalence.extension(self.matrix())) is None:
            raise InputError(
                "The edges cannot all be directed without a cycle or a new v-structure, so no "
                "network has this graph. Give some directions as knowledge, or search by score."
            )
        return Graph.of(self.names, dag)

    def to_dot(self, tables: bool = False) -> str:
        """The graph in Graphviz's language. A network can show its CPTs, with `tables`."""
        return self.picture(tables).dot

    def draw(self, path: FilePath, tables: bool = False) -> None:
        """Save the picture as `.svg`, `.png`, `.pdf` or `.dot`."""
        self.picture(tables).save(path)

    def picture(self, tables: bool = False) -> Any:
        """A `Picture`, which shows itself in a notebook."""
        from mlref.display.network_picture import network_picture

        return network_picture(self, tables)

    def _repr_html_(self) -> str:
        from mlref.display.network_picture import network_html

        return network_html(self) + f"<p>{html.escape(self.note)}</p>" * bool(self.note)

    def __repr__(self) -> str:
        links = [f"{x} → {y}" for x, y in self.arcs] + [f"{x} − {y}" for x, y in self.edges]
        text = ", ".join(links[:20]) + ", ..." * (len(links) > 20)
        text = (text or "no arcs") + f". {self.note}" * bool(self.note)
        return f"<{type(self).__name__} of {len(self.names):,} variables: {text}>"


def d_separated(
    parents: Mapping[T, Collection[T]], xs: Collection[T], ys: Collection[T], given: Collection[T]
) -> bool:
    """Whether `given` blocks every path between `xs` and `ys` (Pearl, 1988).

    This is the test of Lauritzen, Dawid, Larsen and Leimer (1990). Keep only the variables named
    and their ancestors, join each child and its parents to one another (*moralise*), and take
    `given` away. The two sides are d-separated exactly when no path is left.

    Examples:
        >>> parents = {"rain": [], "hose": [], "wet": ["rain", "hose"]}
        >>> d_separated(parents, ["rain"], ["hose"], given=[])
        True
        >>> d_separated(parents, ["rain"], ["hose"], given=["wet"])
        False
    """
    kept = reachable([*xs, *ys, *given], parents.__getitem__)
    joined: dict[T, set[T]] = {variable: set() for variable in kept}
    for child in kept:
        family = {child, *parents[child]}.difference(given)
        for member in family:
            joined[member] |= family
    return reachable(xs, joined.__getitem__).isdisjoint(ys)


def reachable(start: Iterable[T], following: Callable[[T], Iterable[T]]) -> set[T]:
    """The start, what follows it, what follows that, and so on."""
    found = set(start)
    pending = list(found)
    while pending:
        for item in following(pending.pop()):
            if item not in found:
                found.add(item)
                pending.append(item)
    return found


def as_pairs(pairs: Iterable[Any], kind: str) -> list[Arc]:
    """Pairs of names, however they were typed."""
    pairs = list(pairs)
    for pair in pairs:
        if not isinstance(pair, tuple | list) or len(pair) != 2:
            raise InputError(f"Each {kind} must be a pair, as in [('a', 'b')], not {pair!r}.")
    return [(x, y) for x, y in pairs]


def structural_hamming_distance(first: Graph, second: Graph, classes: bool = True) -> int:
    """How many pairs of variables are linked differently (Tsamardinos, Brown and Aliferis, 2006).

    Args:
        first: A graph or a network.
        second: Another, over the same variables.
        classes: Whether to replace a fully directed graph by its equivalence class first, so
            that a direction which no data could tell is not counted as a mistake.

    Examples:
        >>> forward, back = Graph("ab", [("a", "b")]), Graph("ab", [("b", "a")])
        >>> [structural_hamming_distance(forward, back, classes) for classes in (True, False)]
        [0, 1]
    """
    first.known(second.names)
    second.known(first.names)
    graphs = [g.equivalence_class() if classes and not g.edges else g for g in (first, second)]
    one, other = (Graph(first.names, graph.arcs, graph.edges).matrix() for graph in graphs)
    differs = one != other
    return int(np.triu(differs | differs.T).sum())
