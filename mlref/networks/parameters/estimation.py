r"""Learning the CPTs of a given graph, by counting (Spiegelhalter and Lauritzen, 1990).

$$\theta_{jk} = \frac{N_{jk} + \alpha}{N_j + r \alpha}$$

$N_{jk}$ rows have the parents' configuration $j$ and the state $k$, of $r$. With $\alpha = 0$ this
is maximum likelihood. Otherwise it is the posterior mean under a Dirichlet prior, which acts as a
pseudo-count of $\alpha$ in every cell.

Our choices: a configuration that never occurs gets equal probabilities. Missing values are refused,
since they need `em.py`.
"""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass
from typing import Any

import numpy as np

from mlref.backend import Array
from mlref.errors import require
from mlref.networks import narration
from mlref.networks.cases import Cases, as_cases, cases_for
from mlref.networks.graph import Arc, Graph
from mlref.networks.network import Network
from mlref.networks.node import Node, table_shape
from mlref.settings import check_parameters, parameter
from mlref.working import Trace, Working

Structure = Graph | Iterable[Arc]
"""A graph, a network, or a list of arcs over all the columns of the data."""


@dataclass(frozen=True)
class Dirichlet:
    """A prior, as pseudo-counts. The two kinds add up; with neither, it is maximum likelihood.

    Examples:
        >>> Dirichlet(per_cell=1).estimate(np.array([[3, 0], [0, 0]]))
        array([[0.8, 0.2],
               [0.5, 0.5]])
    """

    per_cell: float = parameter(
        0.0, "The pseudo-count in every cell. 1 is Laplace's estimate.", at_least=0, at_most=1e12
    )
    sample_size: float = parameter(
        0.0, "Pseudo-counts spread evenly over each CPT, as in BDeu.", at_least=0, at_most=1e12
    )

    def __post_init__(self) -> None:
        check_parameters(self)

    def alpha(self, table: Array) -> float:
        """The pseudo-count in one cell of this table."""
        return self.per_cell + self.sample_size / table.size

    def estimate(self, counts: Array) -> Array:
        """A CPT, from counts whose last axis is the variable's."""
        r = counts.shape[-1]
        N_j = counts.sum(axis=-1, keepdims=True)
        alpha = np.where(N_j > 0, self.alpha(counts), 1)  # with no rows, any α > 0 gives 1 / r
        # θ_jk = (N_jk + α) / (N_j + r α)
        return (counts + alpha) / (N_j + r * alpha)


Prior = Dirichlet | float
"""A number is short for `Dirichlet(per_cell=number)`."""


def as_prior(prior: Prior) -> Dirichlet:
    """The prior that a number stands for."""
    if isinstance(prior, Dirichlet):
        return prior
    require("prior", prior, at_least=0, at_most=1e12)
    return Dirichlet(per_cell=prior)


def fit(
    structure: Structure, data: Any, prior: Prior = 0.0, *, working: Working | None = None
) -> Network:
    """A network with this structure, and CPTs counted from data that has no missing values.

    Args:
        structure: A graph, a list of arcs, or a network, whose states are kept.
        data: A table, a data set or a frame, with a column for each variable.
        prior: A `Dirichlet`, or the pseudo-count in each cell. 0 is maximum likelihood.
        working: A working to write the steps into.

    Examples:
        >>> fit([("play", "windy")], mlref.datasets.load("weather")).query("windy", {"play": "no"})
        {'true': 0.6, 'false': 0.4}
    """
    trace = Trace(steps=working.steps) if working else None
    graph, cases = graph_and_cases(structure, data)
    cases.require_complete("Use em, which can learn from such rows")
    counts = family_counts(graph, cases)
    network = from_counts(graph, cases, counts, as_prior(prior))
    if trace:
        narration.counted(trace, network.nodes, counts)
    return network


def graph_and_cases(structure: Structure, data: Any) -> tuple[Graph, Cases]:
    """A fully directed graph, and the data encoded with the same variables in the same order."""
    if isinstance(structure, Network):
        return structure, cases_for(structure.nodes, data)
    if isinstance(structure, Graph):
        return structure.directed(), as_cases(data, structure.names)
    cases = as_cases(data)
    return Graph(cases.names, structure), cases


def family_counts(graph: Graph, cases: Cases) -> dict[str, Array]:
    """Each variable's table of counts, from the rows that show its whole family."""
    place = {name: number for number, name in enumerate(cases.names)}
    families = {name: [place[x] for x in (*graph.parents[name], name)] for name in graph.names}
    for name, family in families.items():
        table_shape(name, [cases.sizes[x] for x in family])
    return {name: cases.count(family) for name, family in families.items()}


def from_counts(
    graph: Graph, cases: Cases, counts: Mapping[str, Array], prior: Dirichlet
) -> Network:
    """The network that these counts, real or expected, estimate."""
    return Network(
        Node(name, states, prior.estimate(counts[name]), graph.parents[name])
        for name, states in zip(cases.names, cases.states, strict=True)
    )
