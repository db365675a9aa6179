"""Structural EM (Friedman, 1997): learning the graph from rows with gaps.

- **E step:** fill the gaps from their posterior under the present network.
- **M step:** climb from the present graph on the filled data, with tabu and restarts, then refit
  the tables by EM.

The paper computes each candidate family's expected counts exactly. We estimate them from several
weighted completions of each row (Wei and Tanner, 1990), so that the ordinary search can run. A
round is kept only if it raises the score of what was really seen, which is computed exactly.
"""

from dataclasses import replace
from typing import Any

import numpy as np

from mlref.criteria import TOLERANCE
from mlref.data.table import check_size
from mlref.errors import InputError, require
from mlref.networks.cases import Cases, as_cases
from mlref.networks.em import em, expectation
from mlref.networks.graph import Graph
from mlref.networks.hill_climbing import hill_climb
from mlref.networks.knowledge import Constraints, Knowledge
from mlref.networks.network import Network
from mlref.networks.parameters import Prior
from mlref.networks.propagation import blocks, completed
from mlref.networks.tally import check_learnable
from mlref.settings import generator
from mlref.working import Working, decimal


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
    """Learn a network from data that has gaps.

    Args:
        data: A table, a data set or a frame.
        score: `"bic"` or `"aic"`.
        completions: How many times each row is filled in a round.
        max_rounds: The most rounds. If all are used, the network's `note` says so.
        max_iterations: As for `em`, in each round.
        tabu: As for `hill_climb`.
        restarts: As for `hill_climb`.
        max_parents: As for `hill_climb`.
        knowledge: What is known of the graph. All seven forms are honoured.
        prior: The prior for the tables, as for `fit`.
        random_state: The seed for the completions and the restarts.
        working: A working to write the rounds into.
    """
    if score not in ("bic", "aic"):
        raise InputError(f"Structural EM takes the score 'bic' or 'aic', not {score!r}.")
    require("completions", completions, at_least=1, whole=True)
    require("max_rounds", max_rounds, at_least=1, whole=True)
    cases, random = as_cases(data), generator(random_state)
    check_learnable(cases)
    check_size(len(cases) * completions, len(cases.names))
    required = Constraints(knowledge, cases.names, "Structural EM").required
    options: dict[str, Any] = {"max_parents": max_parents, "knowledge": knowledge}
    options |= {"tabu": tabu, "restarts": restarts, "random_state": random}

    best = em(Graph.of(cases.names, required), cases, prior, max_iterations=max_iterations)
    reached = observed_score(best, cases, score)
    for number in range(1, max_rounds + 1):
        section = working and Working(f"Round {number}", folded=number > 1)
        filled = fill(best, cases, completions, random)
        # The slight prior keeps every row possible, so that EM can start from these tables.
        climbed = hill_climb(filled, score, start=best, prior=1e-3, working=section, **options)
        network = em(
            climbed, cases, prior, start=climbed, max_iterations=max_iterations, tolerance=1e-4
        )
        value = observed_score(network, cases, score)
        is_better = value > reached + TOLERANCE and set(network.arcs) != set(best.arcs)
        if working and section:
            section.values = {"observed": value, "kept": is_better}
            section.steps.append(
                f"On what was really seen, the score goes from {decimal(reached)} to "
                f"{decimal(value)}. {'Keep this graph' if is_better else 'No better graph: stop'}."
            )
            working.steps.append(section)
        if not is_better:
            break
        best, reached = network, value
    else:
        best.note = f"The graph was still improving at the limit, max_rounds={max_rounds}."
    return best


def fill(network: Network, cases: Cases, completions: int, random: np.random.Generator) -> Cases:
    """Each row several times, with its gaps drawn anew each time and its weight shared out."""
    codes, weights = [], []
    for block in blocks(network.nodes, cases.counted()):
        codes += [completed(block, random) for _ in range(completions)]
        weights += [block.weights] * completions
    return replace(cases, codes=np.hstack(codes), weights=np.hstack(weights) / completions)


def observed_score(network: Network, cases: Cases, score: str) -> float:
    """BIC or AIC, with the gaps summed out of the likelihood."""
    cost = np.log(cases.total) / 2 if score == "bic" else 1
    return float(expectation(network, cases)[1] - cost * network.n_parameters)
