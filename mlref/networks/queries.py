"""Answering a query: from names and states to factors, through one method, and back."""

import itertools
import math
from collections.abc import Mapping, Sequence
from dataclasses import dataclass

import numpy as np

from mlref.backend import Array
from mlref.data.table import check_size
from mlref.errors import InputError, no_such, require
from mlref.kernels.counting import count
from mlref.logs import log
from mlref.networks import gibbs
from mlref.networks.distribution import Distribution, Explanation
from mlref.networks.elimination import eliminate, trace_back
from mlref.networks.enumeration import enumerate_joint
from mlref.networks.factor import Factor, log_sum, product
from mlref.networks.limits import check_cells
from mlref.networks.narration import QueryLog
from mlref.networks.node import Nodes
from mlref.networks.ordering import min_fill
from mlref.networks.sampling import weighted_sample
from mlref.settings import generator

METHODS = ("elimination", "enumeration", "forward", "weighting", "gibbs")


@dataclass
class Query:
    """A question to a network.

    Attributes:
        nodes: The part of the network that matters.
        targets: The variables asked about.
        evidence: The place of each observed variable's state.
        log: Where to write the working, if it is wanted.
    """

    nodes: Nodes
    targets: tuple[str, ...]
    evidence: Mapping[str, int]
    log: QueryLog | None = None

    def __post_init__(self) -> None:
        self.sizes = {name: len(node.states) for name, node in self.nodes.items()}
        self.hidden = [x for x in self.nodes if x not in self.evidence and x not in self.targets]
        self.shape = [self.sizes[name] for name in self.targets]
        if self.targets:
            what = f"The answer for {self.targets[0]!r} and the other targets"
            check_cells(what, math.prod(self.shape), "Ask about fewer variables.")

    def answer(
        self, method: str, samples: int, schedule: gibbs.Schedule, random_state: object
    ) -> Distribution:
        r"""$P(q \mid e) = P(q, e) / \sum_{q'} P(q', e)$, with $P(q, e)$ by the method named."""
        if method not in METHODS:
            raise no_such("method", method, METHODS)
        if method == "elimination":
            logs = self._eliminated().along(self.targets)[..., 0]
        elif method == "enumeration":
            logs = self._enumerated().along(self.targets)[..., 0]
        else:
            logs = self._sampled(method, samples, schedule, generator(random_state))
        total = self._possible(log_sum(logs.ravel()))
        targets = [self.nodes[name] for name in self.targets]
        answer = Distribution(targets, np.exp(logs - total), math.exp(total))
        if self.log:
            self.log.answer(logs, answer)
        return answer

    def most_probable(self) -> Explanation:
        """Elimination with a maximum in place of each sum (Pearl, 1988; Dechter, 1999)."""
        factors = self._factors()
        order = self._order(factors)
        total = self._possible(product(eliminate(factors, order)[0]).logs[0])
        rest, buckets = eliminate(factors, order, Factor.max_out)
        best, highest = trace_back(buckets), product(rest).logs[0]
        states = {name: self.nodes[name].states[best[name]] for name in self.hidden}
        explanation = Explanation(states, math.exp(highest - total))
        if self.log:
            self.log.elimination(factors, buckets, rest, "Maximise over")
            self.log.explanation(explanation, highest, total)
        return explanation

    def _factors(self) -> list[Factor]:
        factors = [node.factor.given(self.evidence) for node in self.nodes.values()]
        return factors + [  # a target that was observed is certain
            Factor.of([name], np.arange(self.sizes[name]) == self.evidence[name])
            for name in self.targets
            if name in self.evidence
        ]

    def _order(self, factors: Sequence[Factor]) -> list[str]:
        return min_fill([factor.variables for factor in factors], self.sizes, self.hidden).order

    def _eliminated(self) -> Factor:
        factors = self._factors()
        rest, buckets = eliminate(factors, self._order(factors))
        if self.log:
            self.log.elimination(factors, buckets, rest, "Sum out")
        return product(rest)

    def _enumerated(self) -> Factor:
        cells = math.prod(self.shape + [self.sizes[name] for name in self.hidden])
        check_cells(f"The joint table for {self.targets[0]!r}", cells, "Use elimination.")
        factors = self._factors()
        joint, summed = enumerate_joint(factors, self.hidden)
        if self.log:
            self.log.enumeration(factors, joint, self.hidden)
        return summed

    def _sampled(
        self, method: str, n: int, schedule: gibbs.Schedule, random: np.random.Generator
    ) -> Array:
        require("samples", n, at_least=1, whole=True)
        check_size(n, len(self.nodes))
        fixed = {} if method == "forward" else self.evidence
        sample, log_weights = weighted_sample(self.nodes, n, fixed, random)
        for name, state in self.evidence.items():
            log_weights[sample[name] != state] = -np.inf  # forward sampling rejects these
        if (total := log_sum(log_weights)) == -np.inf:
            raise InputError(
                f"None of {n:,} samples fits the evidence {self._evidence_text()}, so its "
                "probability is zero or very small. Use elimination, or more samples."
            )
        weights = np.exp(log_weights - total)
        if method == "gibbs":
            sample = self._chained(sample, weights, schedule, random)
            log_weights, weights = np.zeros(n), np.full(n, 1 / n)
        if self.log:
            self.log.samples(method, sample, np.exp(log_weights), weights, schedule)
        shares = count([sample[name] for name in self.targets], self.shape, weights)
        return log(shares) + total - math.log(n)

    def _chained(
        self,
        sample: dict[str, Array],
        weights: Array,
        schedule: gibbs.Schedule,
        random: np.random.Generator,
    ) -> dict[str, Array]:
        """As many Gibbs samples. Each chain starts from a weighted one, so at a possible state."""
        require("chains", schedule.chains, at_least=1, whole=True)
        require("burn_in", schedule.burn_in, at_least=0, whole=True)
        n = len(weights)
        chosen = random.choice(n, min(schedule.chains, n), p=weights)
        start = {name: states[chosen] for name, states in sample.items()}
        chains = gibbs.gibbs_sweeps(self.nodes, self.evidence, start, random)
        end = schedule.burn_in + math.ceil(n / len(chosen))
        sweeps = list(itertools.islice(chains, schedule.burn_in, end))
        return {x: np.concatenate([sweep[x] for sweep in sweeps])[:n] for x in self.nodes}

    def _possible(self, log_probability: float) -> float:
        if log_probability == -np.inf:
            raise InputError(
                f"The evidence {self._evidence_text()} has probability zero: the network says "
                "that it cannot happen. Change or drop one of the observations."
            )
        return log_probability

    def _evidence_text(self) -> str:
        return ", ".join(f"{x} = {self.nodes[x].states[k]}" for x, k in self.evidence.items())
