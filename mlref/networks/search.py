"""What the searches by score share: their input, their working and their result."""

from collections.abc import Collection, Sequence
from typing import Any

from mlref import progress
from mlref.backend import Array
from mlref.errors import InputError, require
from mlref.networks.cases import as_cases
from mlref.networks.equivalence import members
from mlref.networks.graph import Graph
from mlref.networks.knowledge import FORMS, Constraints, Knowledge
from mlref.networks.limits import MAX_PARENTS
from mlref.networks.network import Network
from mlref.networks.node import table_shape
from mlref.networks.parameters import Prior, as_prior, fit
from mlref.networks.scoring import Scorer
from mlref.networks.tally import check_learnable
from mlref.working import Figures, Working, decimal

MOST_MOVES = 200
"""How many moves one section of a working lists."""

DIRECTED_FORMS = [form for form in FORMS if form not in ("unlinked", "independent")]
"""The knowledge that can hold in one graph and fail in an equivalent one."""


class Search:
    """One run of a search.

    Attributes:
        names: The variables. Everywhere else they are known by their places.
        scorer: The score.
        known: The prior knowledge.
        max_parents: The most parents that a variable may be given.
    """

    def __init__(
        self,
        learner: str,
        data: Any,
        score: str,
        sample_size: float,
        knowledge: Knowledge | None,
        working: Working | None,
        *,
        prior: Prior = 0.0,
        max_parents: int | None = None,
        refuses: Collection[str] = (),
    ) -> None:
        self.cases, self.prior = as_cases(data), as_prior(prior)
        check_learnable(self.cases)
        self.learner, self.names, self.working = learner, self.cases.names, working
        self.scorer = Scorer(self.cases, score, sample_size)
        self.known = Constraints(knowledge, self.names, learner, refuses)
        self.max_parents = MAX_PARENTS if max_parents is None else max_parents
        require("max_parents", self.max_parents, at_least=0, at_most=MAX_PARENTS, whole=True)
        self.check_start(self.known.required)
        self._moves = 0

    @classmethod
    def over_classes(
        cls, learner: str, data: Any, score: str, *rest: Any, prior: Prior
    ) -> "Search":
        """A search that takes equivalent graphs for one."""
        if score == "k2":
            raise InputError(
                f"{learner} needs a score that is equal for equivalent graphs, and K2's is not. "
                "Use bic, aic or bdeu."
            )
        return cls(learner, data, score, *rest, prior=prior, refuses=DIRECTED_FORMS)

    def check_start(self, dag: Array) -> None:
        """Refuse to start from a graph that the search itself could not make."""
        for child, parents in enumerate(map(members, dag.T)):
            if len(parents) > self.max_parents:
                raise InputError(
                    f"{self.names[child]!r} is given {len(parents)} parents, but the limit is "
                    f"{self.max_parents} (max_parents). Give it fewer."
                )
            table_shape(self.names[child], [self.cases.sizes[v] for v in (*parents, child)])

    def begin(self, title: str, dag: Array) -> None:
        """Open a section of the working, at this graph."""
        if self.working:
            self._rows: list[Sequence[str]] = []
            self._values: dict[str, Any] = {"start": self.scorer.graph(dag), "moves": []}
            self._total = self._values["start"]
            opening = f"The {self.scorer.name} score starts at {decimal(self._total)}."
            self._section = Working(title, [opening], self._values)
            self.working.steps.append(self._section)

    def moved(self, words: str, *variables: int, gain: float) -> None:
        """Record a move. `words` has a `{}` for each variable."""
        self._moves += 1
        progress.report(f"{self.learner}, move {self._moves:,}")
        if not self.working:
            return
        move = words.format(*(self.names[v] for v in variables))
        self._total += gain
        self._values["moves"].append((move, float(gain)))
        if not self._rows:
            self._section.steps.append(Figures(["move", "change", "score"], self._rows))
        if len(self._rows) < MOST_MOVES:
            self._rows.append([move, "+" * bool(gain > 1e-9) + _tidy(gain), decimal(self._total)])
        elif len(self._values["moves"]) == MOST_MOVES + 1:
            self._section.steps.append('The later moves are in this section\'s values["moves"].')

    def result(self, dag: Array) -> Network:
        """The network that has the graph found, and tables fitted to the data."""
        graph = Graph.of(self.names, dag)
        if self.working:
            total = self.scorer.graph(dag)
            words = f"The graph has {len(graph.arcs)} arcs and scores {decimal(total)}."
            self.working.steps.append(Working("The result", [words], {"score": total}))
        return fit(graph, self.cases, self.prior)


def _tidy(gain: float) -> str:
    return decimal(round(gain, 8))
