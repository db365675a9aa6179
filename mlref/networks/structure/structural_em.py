"""Structural EM (Friedman, 1997): learning the graph from rows with missing values.

- **E step:** complete the rows from their posterior under the present network.
- **M step:** climb from the present graph on the completed data, with tabu and restarts, then
  refit the CPTs by EM.

Our choices: the paper computes each candidate family's expected counts exactly. We estimate them
from several weighted completions of each row (Wei and Tanner, 1990), so that the ordinary search
can run. A round is kept only if it raises the score of what was really observed, which is computed
exactly. So on a tie the earlier graph stays.
"""

from dataclasses import replace
from typing import Any

import numpy as np

from mlref.data.table import check_size
from mlref.errors import InputError, require
from mlref.estimates import TOLERANCE
from mlref.networks import narration
from mlref.networks.cases import Cases
from mlref.networks.graph import Graph
from mlref.networks.inference.propagation import blocks, completed
from mlref.networks.network import Network
from mlref.networks.parameters.em import em, expectation
from mlref.networks.parameters.estimation import Prior
from mlref.networks.structure.hill_climbing import hill_climb
from mlref.networks.structure.knowledge import Constraints, Knowledge
from mlref.networks.structure.search import learnable_cases
from mlref.settings import generator
from mlref.working import Trace, Working


def structural_em(
    data: Any,
    score: str = "bic",
    *,
    completions: int = 10,
    max_rounds: int = 10,
    max_iterations: int = 100,
    tabu: int = 10,
    restarts: int = 5,
    max_parents: int | None = None,
    knowledge: Knowledge | None = None,
    prior: Prior = 0.0,
    random_state: Any = 0,
    working: Working | None = None,
) -> Network:
    """Learn a network from data that has missing values.

    Args:
        data: A table, a data set or a frame.
        score: `"bic"` or `"aic"`.
        completions: How many times each row is completed in a round.
        max_rounds: The most rounds. If all are used, the network's `note` says so.
        max_iterations: As for `em`, in each round.
        tabu: As for `hill_climb`.
        restarts: As for `hill_climb`.
        max_parents: As for `hill_climb`.
        knowledge: What is known of the graph. All seven forms are honoured.
        prior: The prior for the CPTs, as for `fit`.
        random_state: The seed for the completions and the restarts.
        working: A working to write the rounds into.
    """
    if score not in ("bic", "aic"):
        raise InputError(f"Structural EM takes the score 'bic' or 'aic', not {score!r}.")
    require("completions", completions, at_least=1, whole=True)
    require("max_rounds", max_rounds, at_least=1, whole=True)
    trace = Trace(steps=working.steps) if working else None
    random = generator(random_state)
    cases = learnable_cases(data)
    check_size(len(cases) * completions, len(cases.names))
    required = Constraints(knowledge, cases.names, "Structural EM").required
    options: dict[str, Any] = {"max_parents": max_parents, "knowledge": knowledge}
    options |= {"tabu": tabu, "restarts": restarts, "random_state": random}

    best = em(Graph.of(cases.names, required), cases, prior, max_iterations=max_iterations)
    reached = observed_score(best, cases, score)
    for number in range(1, max_rounds + 1):
        filled = fill(best, cases, completions, random)  # the E step
        climbing = Working("") if trace else None
        # The slight prior keeps every row possible, so that EM can start from these CPTs.
        climbed = hill_climb(filled, score, start=best, prior=1e-3, working=climbing, **options)
        network = em(
            climbed, cases, prior, start=climbed, max_iterations=max_iterations, tolerance=1e-4
        )
        value = observed_score(network, cases, score)
        is_better = value > reached + TOLERANCE and set(network.arcs) != set(best.arcs)
        if trace and climbing:
            narration.structural_round(trace, number, climbing.steps, reached, value, is_better)
        if not is_better:
            break
        best, reached = network, value
    else:
        best.note = f"The graph was still improving at the limit, max_rounds={max_rounds}."
    return best


def fill(network: Network, cases: Cases, completions: int, random: np.random.Generator) -> Cases:
    """Each row several times, its missing values drawn anew each time, and its weight shared."""
    codes, weights = [], []
    for block in blocks(network.nodes, cases.counted()):
        codes += [completed(block, random) for _ in range(completions)]
        weights += [block.weights] * completions
    return replace(cases, encoded=np.hstack(codes), weights=np.hstack(weights) / completions)


def observed_score(network: Network, cases: Cases, score: str) -> float:
    """BIC or AIC, with the missing values marginalised in the likelihood."""
    _, log_likelihood = expectation(network, cases)
    cost = np.log(cases.total) / 2 if score == "bic" else 1  # of each parameter
    return float(log_likelihood - cost * network.n_parameters)
