"""What the searches by score share: their input, their moves and their result.

During a search a variable is known by its place among the columns, and a graph is a matrix of
booleans: `dag[x, y]` says whether it has the arc x → y.
"""

from collections.abc import Collection
from typing import Any, NamedTuple

from mlref.backend import Array
from mlref.errors import InputError, require
from mlref.kernels.families import Scorer
from mlref.networks import narration
from mlref.networks.cases import Cases, as_cases
from mlref.networks.equivalence import members
from mlref.networks.graph import Graph
from mlref.networks.limits import MAX_PARENTS, MAX_STATES, MAX_VARIABLES
from mlref.networks.network import Network
from mlref.networks.node import table_shape
from mlref.networks.parameters.estimation import Prior, as_prior, fit
from mlref.networks.structure.knowledge import Constraints, Knowledge
from mlref.networks.structure.scores import ChosenScore, Score
from mlref.working import Trace


class Move(NamedTuple):
    """A change to the link between x and y. It may also direct the edges to some `others`."""

    kind: str
    x: int
    y: int
    gain: float
    others: tuple[int, ...] = ()


class Search:
    """The data, the score and the knowledge of one search, checked.

    Attributes:
        names: The variables.
        scorer: The kernel that counts a family's table, and hands it to the score's formula.
        known: The prior knowledge.
        max_parents: The most parents that a variable may be given.
    """

    def __init__(
        self,
        learner: str,
        data: Any,
        score: Score,
        sample_size: float = 1.0,
        knowledge: Knowledge | None = None,
        prior: Prior = 0.0,
        max_parents: int | None = None,
        refuses: Collection[str] = (),
    ) -> None:
        self.learner = learner
        self.cases = learnable_cases(data)
        self.names = self.cases.names
        self.prior = as_prior(prior)
        self.formula = ChosenScore(score, sample_size)
        self.formula.validate(self.cases)
        self.scorer = Scorer(self.cases.counter, self.formula, whole=callable(score))
        self.known = Constraints(knowledge, self.names, learner, refuses)
        self.max_parents = MAX_PARENTS if max_parents is None else max_parents
        require("max_parents", self.max_parents, at_least=0, at_most=MAX_PARENTS, whole=True)
        self.check_start(self.known.required)

    def score(self, dag: Array) -> float:
        """The score of a graph: the sum of its families' scores."""
        return sum(self.scorer.family(y, members(dag[:, y])) for y in range(len(dag)))

    def gains(self, child: int, parents: Collection[int]) -> Array:
        """What each variable would add to the score as one more parent; −∞ for the family's own."""
        return self.scorer.with_each(child, parents) - self.scorer.family(child, parents)

    def deletion_gain(self, child: int, parents: Collection[int], x: int) -> float:
        """What the score would gain if x were no longer one of the parents."""
        return self.scorer.family(child, set(parents) - {x}) - self.scorer.family(child, parents)

    def result(self, dag: Array, trace: Trace | None) -> Network:
        """The network that has the graph found, and CPTs fitted to the data."""
        graph = Graph.of(self.names, dag)
        if trace:
            narration.graph_found(trace, len(graph.arcs), self.score(dag))
        return fit(graph, self.cases, self.prior)

    def check_start(self, dag: Array) -> None:
        """Refuse to start from a graph that the search itself could not make."""
        for child, parents in enumerate(map(members, dag.T)):
            if len(parents) > self.max_parents:
                raise InputError(
                    f"{self.names[child]!r} is given {len(parents)} parents, but the limit is "
                    f"{self.max_parents} (max_parents). Give it fewer."
                )
            table_shape(self.names[child], [self.cases.sizes[v] for v in (*parents, child)])


def learnable_cases(data: Any) -> Cases:
    """The data encoded, unless it has too many columns, or a column of identifiers."""
    cases = as_cases(data)
    if len(cases.names) > MAX_VARIABLES:
        raise InputError(
            f"There are {len(cases.names):,} columns, but the limit for learning arcs is "
            f"{MAX_VARIABLES:,}. Leave some out."
        )
    if (most := max(cases.sizes)) > MAX_STATES:
        raise InputError(
            f"The column {cases.names[cases.sizes.index(most)]!r} has {most:,} states, but the "
            f"limit for learning arcs is {MAX_STATES:,}. Merge some, or leave it out."
        )
    return cases
