"""What an expert knows about the graph before any data is seen."""

import itertools
from collections.abc import Collection, Sequence
from dataclasses import dataclass
from graphlib import CycleError, TopologicalSorter
from typing import Any

import numpy as np

from mlref.backend import Array
from mlref.errors import InputError, listing
from mlref.networks.equivalence import members, paths
from mlref.networks.graph import Arc, Graph, as_pairs, d_separated
from mlref.networks.node import check_distinct


@dataclass(frozen=True, kw_only=True)
class Knowledge:
    """The seven forms of prior knowledge. A learner honours each, or refuses it by name.

    Attributes:
        roots: Variables that have no parents.
        leaves: Variables that have no children.
        causes: Pairs (cause, effect) that must be arcs.
        unlinked: Pairs that have no arc either way.
        independent: Triples (x, y, given) that the graph must d-separate.
        before: Pairs (earlier, later). Some order of the graph must agree with all of them, so
            no path leads from the later to the earlier.
        order: All the variables, with parents before children.

    Raises:
        InputError: If the statements contradict each other. It names them.

    Examples:
        >>> Knowledge(roots=["age"], causes=[("diet", "age")])  # doctest: +NORMALIZE_WHITESPACE
        Traceback (most recent call last):
        mlref.errors.InputError: The knowledge contradicts itself: 'diet' causes 'age', but 'age'
        is a root. Drop one of these.
    """

    roots: Sequence[str] = ()
    leaves: Sequence[str] = ()
    causes: Sequence[Arc] = ()
    unlinked: Sequence[Arc] = ()
    independent: Sequence[tuple[str, str, Sequence[str]]] = ()
    before: Sequence[Arc] = ()
    order: Sequence[str] = ()

    def __post_init__(self) -> None:
        for form in ("roots", "leaves", "order"):
            object.__setattr__(self, form, _names(getattr(self, form)))
        for form in ("causes", "unlinked", "before"):
            object.__setattr__(self, form, as_pairs(getattr(self, form), f"item of {form}"))
        object.__setattr__(self, "independent", [_triple(item) for item in self.independent])
        check_distinct(self.order, "the variables of the order")
        if conflict := self._against_a_cause() or self._cycle() or self._dependence():
            raise InputError(f"The knowledge contradicts itself: {conflict}. Drop one of these.")

    @property
    def variables(self) -> list[str]:
        """Every variable that is mentioned."""
        groups = [self.roots, self.leaves, self.order, *self.causes, *self.unlinked, *self.before]
        groups += [(x, y, *given) for x, y, given in self.independent]
        return list(dict.fromkeys(itertools.chain(*groups)))

    @property
    def precedence(self) -> dict[Arc, str]:
        """Each pair that is known to be in order, and the statement that says so."""
        said = [
            (itertools.pairwise(self.order), "the order has {!r} before {!r}"),
            (self.before, "{!r} is before {!r}"),
            (self.causes, "{!r} causes {!r}"),
        ]
        return {(x, y): words.format(x, y) for pairs, words in said for x, y in pairs}

    def _against_a_cause(self) -> str | None:
        for x, y in self.causes:
            for clash, words in [
                (y in self.roots, f"{y!r} is a root"),
                (x in self.leaves, f"{x!r} is a leaf"),
                ((x, y) in self.unlinked or (y, x) in self.unlinked, "the two are unlinked"),
            ]:
                if clash:
                    return f"{x!r} causes {y!r}, but {words}"
        return None

    def _cycle(self) -> str | None:
        sorter: TopologicalSorter[str] = TopologicalSorter()
        precedence = self.precedence
        for earlier, later in precedence:
            sorter.add(later, earlier)
        try:
            sorter.prepare()
        except CycleError as error:
            steps = [precedence[pair] for pair in itertools.pairwise(error.args[1])]
            return ", and ".join(steps) + ", which makes a cycle"
        return None

    def _dependence(self) -> str | None:
        required = Graph(self.variables, self.causes)
        for x, y, given in self.independent:
            if not required.d_separated(x, y, given):
                near = required.with_ancestors([x, y, *given])
                arcs = ", ".join(f"{a!r} → {b!r}" for a, b in self.causes if b in near)
                return (
                    f"{x!r} is independent of {y!r} given {listing(given) or 'nothing'}, "
                    f"but the causes {arcs} connect them"
                )
        return None


def _names(names: Any) -> list[str]:
    return [names] if isinstance(names, str) else list(names)


def _triple(item: Any) -> tuple[str, str, list[str]]:
    if not isinstance(item, tuple | list) or len(item) != 3:
        raise InputError(f"An independence is (x, y, [the variables given]), not {item!r}.")
    return item[0], item[1], _names(item[2])


class Constraints:
    """Knowledge as a search uses it, with variables known by their places.

    Attributes:
        required: The arcs that must be there, as a matrix.
        allowed: The arcs that may be.
        earlier: Whether x is known to come before y.
        independent: The triples that the graph must d-separate.
    """

    def __init__(
        self,
        knowledge: Knowledge | None,
        names: Sequence[str],
        learner: str,
        refuses: Collection[str] = (),
    ) -> None:
        knowledge = Knowledge() if knowledge is None else knowledge
        if not isinstance(knowledge, Knowledge):
            raise InputError(f"knowledge must be a Knowledge(...), not {knowledge!r}.")
        if refused := [form for form in refuses if getattr(knowledge, form)]:
            raise InputError(
                f"{learner} cannot honour knowledge of the form {listing(refused)}. "
                "Leave that out, or use hill climbing, which honours every form."
            )
        graph = Graph(names)
        graph.known(knowledge.variables)
        if knowledge.order and (absent := [x for x in names if x not in knowledge.order]):
            raise InputError(
                f"The order leaves out {listing(absent)}. Name every column, or give a partial "
                "order with before."
            )
        place = {name: number for number, name in enumerate(names)}
        self.required = graph.matrix(knowledge.causes)
        self.earlier = paths(graph.matrix(knowledge.precedence))
        unlinked = graph.matrix(knowledge.unlinked)
        self.allowed = ~(self.earlier.T | unlinked | unlinked.T | np.eye(len(names), dtype=bool))
        self.allowed[:, [place[name] for name in knowledge.roots]] = False
        self.allowed[[place[name] for name in knowledge.leaves]] = False
        self.independent = [
            ([place[x]], [place[y]], [place[z] for z in given])
            for x, y, given in knowledge.independent
        ]

    def separates(self, dag: Array) -> bool:
        """Whether a graph has all the independences that are known."""
        if not self.independent:
            return True
        parents = dict(enumerate(map(members, dag.T)))
        return all(d_separated(parents, *statement) for statement in self.independent)
