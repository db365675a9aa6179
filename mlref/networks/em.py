"""Learning tables from rows with gaps, by expectation–maximisation (Lauritzen, 1995).

- **E step:** share each row among the ways of filling its gaps, by their posterior under the
  present tables, and count.
- **M step:** estimate the tables from those expected counts as if they were real.

No round lowers the likelihood, times the prior if there is one (Dempster, Laird and Rubin, 1977).
Values are assumed to be missing at random.
"""

from typing import Any

import numpy as np

from mlref import progress
from mlref.backend import Array
from mlref.errors import InputError, require
from mlref.networks.cases import GAP, Cases
from mlref.networks.graph import Graph
from mlref.networks.network import Network
from mlref.networks.parameters import (
    Dirichlet,
    Prior,
    Structure,
    as_prior,
    family_counts,
    from_counts,
    graph_and_cases,
)
from mlref.networks.propagation import blocks, expected_counts
from mlref.settings import generator
from mlref.working import Figures, Working, decimal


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
    """A network with this structure, fitted to data that may have gaps in any column.

    Args:
        structure: A graph or a list of arcs. Or a network, whose states are kept, and which may
            have *hidden* variables that the data has no column for.
        data: A table, a data set or a frame.
        prior: As for `fit`.
        start: The tables to start from. By default they are counted from the rows that show each
            family, plus one; those that hold a hidden variable are random.
        max_iterations: The most rounds.
        tolerance: Stop once a round gains less than this for each row.
        random_state: The seed for the random tables.
        working: A working to write the steps into.

    Examples:
        >>> data = {"a": ["x", "x", "y", None], "b": ["u", "u", "v", "v"]}
        >>> em([("a", "b")], data, tolerance=1e-12)["a"].table.round(2)  # b shows the gap is y
        array([0.5, 0.5])
    """
    require("max_iterations", max_iterations, at_least=1, whole=True)
    require("tolerance", tolerance, at_least=0)
    prior = as_prior(prior)
    graph, cases = graph_and_cases(structure, data)
    network = start or _first_guess(graph, cases, generator(random_state))
    families = [(node.name, node.states, node.parents) for node in network.nodes.values()]
    if families != list(zip(cases.names, cases.states, graph.parents.values(), strict=True)):
        raise InputError("start must have the structure's variables, states and parents, in order.")
    reached, history = -np.inf, []
    for iteration in range(max_iterations):
        progress.report(f"EM, round {iteration + 1}")
        counts, log_likelihood = expectation(network, cases)
        objective = log_likelihood + _log_prior(network, prior)
        network = from_counts(graph, cases, counts, prior)
        history.append(log_likelihood)
        if is_settled := -np.inf < objective < reached + tolerance * cases.total:
            break
        reached = objective
    if not is_settled:
        network.note = f"EM had not settled at its limit, max_iterations={max_iterations}."
    if working:
        rows = [[str(number), decimal(value)] for number, value in enumerate(history, 1)]
        table = Figures(["round", "log-likelihood before it"], rows)
        why = "The last round gained almost nothing." if is_settled else "That is the last allowed."
        working.steps.append(Working("EM", [table, why], {"log_likelihoods": history}))
    return network


def expectation(network: Network, cases: Cases) -> tuple[dict[str, Array], float]:
    """The E step: each family's expected counts, and the log-likelihood of what was seen."""
    counts = {name: np.zeros(node.table.shape) for name, node in network.nodes.items()}
    log_likelihood = 0.0
    for block in blocks(network.nodes, cases.counted()):
        if np.isinf(block.logs).any():
            raise InputError(
                "The starting tables give some rows probability zero. Start from others, or "
                "leave start out."
            )
        log_likelihood += float(block.logs @ block.weights)
        for name, table in expected_counts(network.nodes, block):
            counts[name] += table
    return counts, log_likelihood


def _first_guess(graph: Graph, cases: Cases, random: np.random.Generator) -> Network:
    counts = family_counts(graph, cases)
    hidden = {x for x, codes in zip(cases.names, cases.codes, strict=True) if codes.max() == GAP}
    for name, table in counts.items():
        if hidden & {name, *graph.parents[name]}:  # equal tables would stay equal for ever
            counts[name] = random.exponential(10, table.shape)
    return from_counts(graph, cases, counts, Dirichlet(per_cell=1))


def _log_prior(network: Network, prior: Dirichlet) -> float:
    """The log-likelihood of the prior's imagined rows."""
    if prior == Dirichlet():
        return 0.0
    return sum(prior.alpha(n.table) * float(n.factor.logs.sum()) for n in network.nodes.values())
