r"""Approximate inference: draw cases from the network, and count.

- **Forward sampling** (Henrion, 1988) draws each variable from its CPT, parents first, and rejects
  the samples that contradict the evidence.
- **Likelihood weighting** (Fung and Chang, 1989) sets the observed variables instead of drawing
  them, and weights each sample by how likely their states were.
- **Gibbs sampling** (Geman and Geman, 1984; for networks, Pearl, 1987) keeps the evidence fixed,
  and redraws each other variable in turn given all the rest.

All the samples are drawn side by side, so each variable has an array of states.

Our choices: Gibbs sampling runs many chains. Each starts from a weighted sample, and so from a
state that is possible. Those samples also give its estimate of $P(e)$.
"""

import math
from dataclasses import dataclass

import numpy as np

from mlref.backend import Array
from mlref.data.table import check_size
from mlref.errors import InputError, require
from mlref.kernels.counting import count
from mlref.kernels.families import code_type
from mlref.logs import log, log_sum_exp, softmax
from mlref.networks import narration
from mlref.networks.inference.elimination import restricted
from mlref.networks.node import Evidence, Nodes, evidence_text
from mlref.working import Trace

Samples = dict[str, Array]
"""For each variable, the place of its state in each sample."""


def ancestral_sample(
    nodes: Nodes, n: int, evidence: Evidence, random: np.random.Generator
) -> tuple[Samples, Array]:
    """`n` samples in which the evidence is set, and the logarithms of their weights.

    The nodes must come parents first. With no evidence, every weight is 1.
    """
    samples: Samples = {}
    log_weights = np.zeros(n)
    for name, node in nodes.items():
        rows = np.zeros(n, dtype=np.intp)  # the row of the CPT that each sample's parents pick
        for parent in node.parents:
            rows *= len(nodes[parent].states)
            rows += samples[parent]
        if name in evidence:
            samples[name] = np.full(n, evidence[name])
            # w = Π_i P(e_i | parents_i)
            log_weights += node.log_table[..., evidence[name]].take(rows)
        else:
            samples[name] = draw(node.table.reshape(-1, len(node.states)), rows, random)
    return samples, log_weights


def draw(table: Array, rows: Array, random: np.random.Generator) -> Array:
    """A state from each of these rows of a CPT.

    It is how many of the row's cumulative probabilities a uniform random number lies beyond.
    """
    cumulative = table.cumsum(axis=1)
    uniform = random.random(len(rows))
    states = np.zeros(len(rows), dtype=code_type(table.shape[1]))
    for boundary in (cumulative[:, :-1] / cumulative[:, -1:]).T:
        states += uniform >= boundary.take(rows)
    return states


@dataclass
class Sampler:
    """Estimates from `n` samples that agree with some evidence."""

    nodes: Nodes
    evidence: Evidence
    n: int
    random: np.random.Generator
    trace: Trace | None

    def estimate(self, targets: tuple[str, ...], method: str, chains: int, burn_in: int) -> Array:
        """ln P(q, e), with an axis for each target."""
        require("samples", self.n, at_least=1, whole=True)
        check_size(self.n, len(self.nodes))
        if method == "forward":
            samples, log_weights = ancestral_sample(self.nodes, self.n, {}, self.random)
            for name, state in self.evidence.items():
                log_weights[samples[name] != state] = -np.inf  # rejected
        else:
            samples, log_weights = ancestral_sample(self.nodes, self.n, self.evidence, self.random)
        # P(e) ≈ Σ w / n
        log_evidence = log_sum_exp(log_weights) - math.log(self.n)
        if log_evidence == -math.inf:
            raise InputError(
                f"None of {self.n:,} samples fits the evidence "
                f"{evidence_text(self.nodes, self.evidence)}, so its probability is zero or very "
                "small. Use elimination, or more samples."
            )
        shares = softmax(log_weights)
        if method == "gibbs":
            samples = self.gibbs(samples, shares, chains, burn_in)
            shares = np.full(self.n, 1 / self.n)
        elif self.trace:
            narration.weighted_samples(self.trace, self.nodes, method, samples, log_weights, shares)
        # P(q | e) ≈ the share of the weight whose samples have q
        sizes = [len(self.nodes[name].states) for name in targets]
        posterior = count([samples[name] for name in targets], sizes, shares)
        return log(posterior) + log_evidence

    def gibbs(self, starts: Samples, shares: Array, chains: int, burn_in: int) -> Samples:
        """Gibbs sampling: the chains' states after each sweep through the variables."""
        require("chains", chains, at_least=1, whole=True)
        require("burn_in", burn_in, at_least=0, whole=True)
        factors = restricted(self.nodes, (), self.evidence)
        for name, factor in zip(self.nodes, factors, strict=True):
            if len(factor.variables) > 1 and np.isinf(factor.logs).any():
                raise InputError(
                    f"The CPT of {name!r} holds zeros, which can trap a Gibbs chain and give a "
                    "wrong answer. Use likelihood weighting or elimination."
                )
        hidden = [name for name in self.nodes if name not in self.evidence]
        holding = {name: [f for f in factors if name in f.variables] for name in hidden}
        chosen = self.random.choice(self.n, min(chains, self.n), p=shares)
        state = {name: states[chosen] for name, states in starts.items()}
        kept = []
        for sweep in range(burn_in + math.ceil(self.n / len(chosen))):
            for name in hidden:
                # P(x | all the rest) ∝ P(x | its parents) Π_child P(child | the child's parents)
                logs = np.zeros((len(chosen), len(self.nodes[name].states)))
                for factor in holding[name]:
                    others = [other for other in factor.variables if other != name]
                    logs += factor.along([*others, name])[tuple(state[x] for x in others)]
                state[name] = draw(softmax(logs, axis=1), np.arange(len(chosen)), self.random)
            if sweep >= burn_in:
                kept.append(dict(state))
        samples = {x: np.concatenate([states[x] for states in kept])[: self.n] for x in self.nodes}
        if self.trace:
            narration.gibbs_samples(self.trace, self.nodes, samples, self.n, chains, burn_in)
        return samples
