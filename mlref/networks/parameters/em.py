"""Learning CPTs from rows with missing values, by expectation–maximisation (Lauritzen, 1995).

- **E step:** share each row among the ways of completing it, by their posterior under the present
  CPTs, and count.
- **M step:** estimate the CPTs from those expected counts as if they were real.

No round lowers the likelihood, times the prior if there is one (Dempster, Laird and Rubin, 1977).
Values are assumed to be missing at random. The posteriors come from `inference/propagation.py`.

Our choices: the first CPTs are counted from the rows that show each family, with a pseudo-count of
1. Those that hold a hidden variable are random, since equal rows would stay equal for ever.
"""

from typing import Any

import numpy as np

from mlref import progress
from mlref.backend import Array
from mlref.errors import InputError, require
from mlref.kernels.counting import count
from mlref.kernels.families import MISSING
from mlref.networks import narration
from mlref.networks.cases import Cases, cases_for
from mlref.networks.graph import Graph
from mlref.networks.inference.elimination import Factor
from mlref.networks.inference.propagation import ROW, Block, blocks, posteriors
from mlref.networks.network import Network
from mlref.networks.node import Node
from mlref.networks.parameters.estimation import (
    Dirichlet,
    Prior,
    Structure,
    as_prior,
    family_counts,
    from_counts,
    graph_and_cases,
)
from mlref.settings import generator
from mlref.working import Trace, Working


def em(
    structure: Structure,
    data: Any,
    prior: Prior = 0.0,
    *,
    start: Network | None = None,
    max_iterations: int = 100,
    tolerance: float = 1e-6,
    random_state: Any = 0,
    working: Working | None = None,
) -> Network:
    """A network with this structure, fitted to data that may have missing values in any column.

    Args:
        structure: A graph or a list of arcs. Or a network, whose states are kept, and which may
            have *hidden* variables that the data has no column for.
        data: A table, a data set or a frame.
        prior: As for `fit`.
        start: The CPTs to start from. By default they are counted, or random for a hidden variable.
        max_iterations: The most rounds.
        tolerance: Stop once a round gains less than this for each row.
        random_state: The seed for the random CPTs.
        working: A working to write the steps into.

    Examples:
        >>> data = {"a": ["x", "x", "y", None], "b": ["u", "u", "v", "v"]}
        >>> em([("a", "b")], data, tolerance=1e-12)["a"].table.round(2)  # b shows the last is y
        array([0.5, 0.5])
    """
    require("max_iterations", max_iterations, at_least=1, whole=True)
    require("tolerance", tolerance, at_least=0)
    trace = Trace(steps=working.steps) if working else None
    prior = as_prior(prior)
    graph, cases = graph_and_cases(structure, data)
    network = start or _first_guess(graph, cases, generator(random_state))
    families = [(node.name, node.states, node.parents) for node in network.nodes.values()]
    if families != list(zip(cases.names, cases.states, graph.parents.values(), strict=True)):
        raise InputError("start must have the structure's variables, states and parents, in order.")

    reached = -np.inf
    log_likelihoods = []
    for iteration in range(max_iterations):
        progress.report(f"EM, round {iteration + 1}")
        counts, log_likelihood = expectation(network, cases)  # the E step
        log_likelihoods.append(log_likelihood)
        objective = log_likelihood + _log_prior(network, prior)
        network = from_counts(graph, cases, counts, prior)  # the M step
        is_settled = -np.inf < objective < reached + tolerance * cases.total
        if is_settled:
            break
        reached = objective
    else:
        network.note = f"EM had not settled at its limit, max_iterations={max_iterations}."
    if trace:
        narration.em(trace, log_likelihoods, is_settled)
    return network


def expectation(network: Network, data: Any) -> tuple[dict[str, Array], float]:
    """The E step: each family's expected counts, and the log-likelihood of what was observed."""
    counts = {name: np.zeros(node.table.shape) for name, node in network.nodes.items()}
    log_likelihood = 0.0
    for block in blocks(network.nodes, cases_for(network.nodes, data).counted()):
        if np.isinf(block.logs).any():
            raise InputError(
                "The starting CPTs give some rows probability zero. Start from others, or "
                "leave start out."
            )
        log_likelihood += float(block.logs @ block.weights)
        posterior = posteriors(block)
        certain = Factor((ROW,), np.zeros(len(block.cases)))  # for a family with nothing missing
        for name, node in network.nodes.items():
            counts[name] += _expected_counts(
                node, block, posterior.get(block.tables[name], certain)
            )
    return counts, log_likelihood


def _expected_counts(node: Node, block: Block, posterior: Factor) -> Array:
    """E[N_jk] = Σ_rows weight × P(configuration j, state k | row)."""
    free = [name for name in node.family if name not in block.seen]
    shares = np.exp(posterior.along([*free, ROW]))
    if len(free) == len(node.family):
        return shares @ block.weights
    # A share's cell has the row's own state for a variable that is seen, and each state otherwise.
    states = block.seen | dict(zip(free, np.indices(shares.shape, sparse=True), strict=False))
    *cells, amounts = np.broadcast_arrays(*(states[x] for x in node.family), shares * block.weights)
    return count(cells, node.table.shape, amounts)


def _first_guess(graph: Graph, cases: Cases, random: np.random.Generator) -> Network:
    counts = family_counts(graph, cases)
    hidden = {x for x, row in zip(cases.names, cases.codes, strict=True) if row.max() == MISSING}
    for name, table in counts.items():
        if hidden & {name, *graph.parents[name]}:
            counts[name] = np.asarray(random.exponential(10, table.shape))
    return from_counts(graph, cases, counts, Dirichlet(per_cell=1))


def _log_prior(network: Network, prior: Dirichlet) -> float:
    """Σ α ln θ over every cell: the log-likelihood of the pseudo-counts."""
    if prior == Dirichlet():
        return 0.0
    return sum(prior.alpha(n.table) * float(n.log_table.sum()) for n in network.nodes.values())
