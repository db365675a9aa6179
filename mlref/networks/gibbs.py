r"""Gibbs sampling (Geman and Geman, 1984; for networks, Pearl, 1987).

Keep the evidence fixed, and redraw each other variable in turn given all the rest. Only its
Markov blanket matters:

$$P(x \mid \mathrm{rest}) \propto P(x \mid \mathrm{parents}_X) \prod_{Y \in \mathrm{children}(X)}
P(y \mid \mathrm{parents}_Y)$$
"""

from collections.abc import Iterator, Mapping
from typing import NamedTuple

import numpy as np

from mlref.backend import Array
from mlref.errors import InputError
from mlref.networks.node import Nodes
from mlref.networks.sampling import draw


class Schedule(NamedTuple):
    """How many chains run side by side, and how many sweeps of each are thrown away."""

    chains: int
    burn_in: int


def gibbs_sweeps(
    nodes: Nodes, evidence: Mapping[str, int], start: dict[str, Array], random: np.random.Generator
) -> Iterator[dict[str, Array]]:
    """The chains' states after each sweep through the variables, for ever."""
    factors = {name: node.factor.given(evidence) for name, node in nodes.items()}
    for name, factor in factors.items():
        if len(factor.variables) > 1 and np.isinf(factor.logs).any():
            raise InputError(
                f"The table of {name!r} holds zeros, which can trap a Gibbs chain and give a "
                "wrong answer. Use likelihood weighting or elimination."
            )
    holding = {x: [f for f in factors.values() if x in f.variables] for x in nodes}
    state = dict(start)
    while True:
        for name in filter(holding.get, nodes):  # no factor holds an observed variable
            chains = np.arange(len(state[name]))
            logs = np.zeros((len(chains), len(nodes[name].states)))
            for factor in holding[name]:
                others = tuple(other for other in factor.variables if other != name)
                logs += factor.along((*others, name))[*(state[x] for x in others), :, 0]
            state[name] = draw(np.exp(logs - logs.max(axis=1, keepdims=True)), chains, random)
        yield dict(state)
