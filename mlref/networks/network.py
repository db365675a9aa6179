r"""A Bayesian network: a graph, and for each variable a CPT given its parents (Pearl, 1988).

$$P(x_1, \dots, x_n) = \prod_i P(x_i \mid \mathrm{parents}_i)$$

A *query* asks for the states $q$ of some targets, given the evidence $e$. Each method in
`inference/` finds $P(q, e)$, and `Network.query` then normalises it.
"""

import math
from collections.abc import Iterable, Iterator, Mapping, Sequence
from typing import Any, NamedTuple

import numpy as np

from mlref.backend import Array
from mlref.data import Table
from mlref.data.table import check_size
from mlref.errors import InputError, listing, no_such, require
from mlref.kernels.blocks import stretches
from mlref.kernels.families import code_type
from mlref.logs import softmax
from mlref.networks import narration
from mlref.networks.cases import Cases, cases_for
from mlref.networks.graph import Graph, Names
from mlref.networks.inference import elimination, propagation, sampling
from mlref.networks.limits import MAX_DRAWN
from mlref.networks.node import (
    Evidence,
    Node,
    Nodes,
    check_cells,
    check_distinct,
    checked,
    configurations,
    evidence_text,
)
from mlref.settings import generator
from mlref.working import Trace, Working

METHODS = ("elimination", "enumeration", "forward", "weighting", "gibbs")


class Network(Graph):
    """A network of nominal variables. `network["wet"]` is a `Node`, with its CPT as an array.

    Attributes:
        nodes: The nodes by name, as declared.

    Examples:
        >>> lawn = Network([
        ...     Node("rain", ["yes", "no"], [0.2, 0.8]),
        ...     Node("wet", ["yes", "no"], {"yes": [0.9, 0.1], "no": [0.4, 0.6]}, parents=["rain"]),
        ... ])
        >>> lawn.query("rain", evidence={"wet": "yes"})
        {'yes': 0.36, 'no': 0.64}
    """

    def __init__(self, nodes: Iterable[Node]) -> None:
        nodes = list(nodes)
        if not nodes or not all(isinstance(node, Node) for node in nodes):
            raise InputError("A network is made from a list of one or more Node objects.")
        arcs = [(parent, node.name) for node in nodes for parent in node.parents]
        super().__init__([node.name for node in nodes], arcs)
        named = {node.name: node for node in nodes}
        self.nodes = {node.name: checked(node, [named[x] for x in node.parents]) for node in nodes}

    def __getitem__(self, name: str) -> Node:
        return self.nodes[self.known([name])[0]]

    def __contains__(self, name: object) -> bool:
        return name in self.nodes

    @property
    def n_parameters(self) -> int:
        """How many numbers are free to choose: all but one in each row of each CPT."""
        return sum(node.table.size - node.table[..., 0].size for node in self.nodes.values())

    def query(
        self,
        targets: Names,
        evidence: Mapping[str, Any] | None = None,
        method: str = "elimination",
        *,
        samples: int = 10_000,
        chains: int = 200,
        burn_in: int = 100,
        random_state: Any = None,
        working: Working | None = None,
    ) -> "Distribution":
        """The probability of each state of a variable, or of several together, given evidence.

        Args:
            targets: A variable, or a list of them.
            evidence: The observed variables' states. Leave out those whose value is missing.
            method: `"elimination"` or `"enumeration"`, which are exact; or `"forward"`,
                `"weighting"` or `"gibbs"`, which sample.
            samples: How many samples to draw.
            chains: How many Gibbs chains share the samples.
            burn_in: How many sweeps of each Gibbs chain are thrown away first.
            random_state: The seed of the samples.
            working: A working to write the steps into. See `explain`.
        """
        trace = Trace(steps=working.steps) if working else None
        targets = self._targets(targets)
        observed = self._observed(evidence)
        # A variable that is no ancestor of a target or of the evidence marginalises to 1.
        relevant = self.with_ancestors([*targets, *observed])
        nodes = {name: self.nodes[name] for name in self.order if name in relevant}
        if trace:
            narration.left_out(trace, [name for name in self.names if name not in relevant])

        if method == "elimination":
            log_joint = elimination.variable_elimination(nodes, targets, observed, trace)
        elif method == "enumeration":
            log_joint = elimination.enumeration(nodes, targets, observed, trace)
        elif method in METHODS:
            sampler = sampling.Sampler(nodes, observed, samples, generator(random_state), trace)
            log_joint = sampler.estimate(targets, method, chains, burn_in)
        else:
            raise no_such("method", method, METHODS)

        # P(q | e) = P(q, e) / P(e), where P(e) = Σ_q P(q, e)
        log_evidence = _log_evidence(nodes, observed, log_joint)
        posterior = np.exp(log_joint - log_evidence)
        answer = Distribution([nodes[name] for name in targets], posterior, math.exp(log_evidence))
        if trace:
            narration.answer(trace, nodes, observed, log_joint, log_evidence, answer)
        return answer

    def explain(
        self, targets: Names, evidence: Mapping[str, Any] | None = None, **options: Any
    ) -> Working:
        """The working of `query`, which takes the same arguments."""
        targets = self.known(targets)
        given = evidence_text(self.nodes, self._observed(evidence))
        working = Working(f"P({', '.join(targets)}{given and ' | '}{given})")
        self.query(targets, evidence, working=working, **options)
        return working

    def most_probable(
        self, evidence: Mapping[str, Any] | None = None, *, working: Working | None = None
    ) -> "Explanation":
        """The most probable explanation: the likeliest states of all the unobserved variables."""
        trace = Trace(steps=working.steps) if working else None
        observed = self._observed(evidence)
        nodes = {name: self.nodes[name] for name in self.order}
        log_joint = elimination.variable_elimination(nodes, (), observed, None)
        log_evidence = _log_evidence(nodes, observed, log_joint)
        states, log_highest = elimination.most_probable_states(nodes, observed, trace)
        explanation = Explanation(states, math.exp(log_highest - log_evidence))
        if trace:
            narration.explanation(trace, explanation, log_highest, log_evidence)
        return explanation

    def sample(self, n: int, random_state: Any = None) -> Table:
        """A table of `n` cases drawn from the network."""
        require("n", n, at_least=0, whole=True)
        check_size(n, len(self.names))
        random = generator(random_state)
        nodes = {name: self.nodes[name] for name in self.order}
        states = tuple(tuple(node.states) for node in self.nodes.values())
        codes = np.empty((len(states), n), dtype=code_type(max(map(len, states))))
        for rows in stretches(n, MAX_DRAWN):
            drawn, _ = sampling.ancestral_sample(nodes, len(codes[0, rows]), {}, random)
            codes[:, rows] = [drawn[name] for name in self.names]
        return Cases(self.names, states, codes).table()

    def log_probability(self, data: Any) -> Array:
        """The natural logarithm of each row's probability. Missing values are marginalised."""
        return propagation.log_probabilities(self.nodes, cases_for(self.nodes, data))

    def log_joint(self, target: str, data: Any) -> Array:
        """ln P(each state of `target`, the rest of the row), of shape `(rows, states)`."""
        self.known([target])
        return propagation.log_probabilities(self.nodes, cases_for(self.nodes, data), target).T

    def posteriors(self, target: str, data: Any) -> Array:
        """`query(target, row)` for every row at once. The target's own column is ignored."""
        log_joint = self.log_joint(target, data)
        if (is_impossible := np.isinf(log_joint.max(axis=1))).any():
            raise InputError(
                f"Row {is_impossible.argmax()} has probability zero, so {target!r} has no "
                "posterior. Fit the network with a prior, so that nothing is impossible."
            )
        return softmax(log_joint, axis=1)

    def _targets(self, names: Names) -> tuple[str, ...]:
        if not (targets := tuple(self.known(names))):
            raise InputError("Name at least one variable to ask about.")
        check_distinct(targets, "the targets")
        cells = math.prod(len(self.nodes[name].states) for name in targets)
        what = f"The answer for {targets[0]!r} and the other targets"
        check_cells(what, cells, "Ask about fewer variables.")
        return targets

    def _observed(self, evidence: Mapping[str, Any] | None) -> Evidence:
        if not isinstance(evidence, Mapping | None):
            raise InputError(f"Evidence is a dict such as {{'rain': 'yes'}}, not {evidence!r}.")
        return {name: self[name].place(state) for name, state in (evidence or {}).items()}


def _log_evidence(nodes: Nodes, evidence: Evidence, log_joint: Array) -> float:
    """ln P(e), from ln P(q, e). Evidence that is impossible is refused."""
    if (total := float(np.logaddexp.reduce(log_joint.ravel()))) == -math.inf:
        raise InputError(
            f"The evidence {evidence_text(nodes, evidence)} has probability zero: the network "
            "says that it cannot happen. Change or drop one of the observations."
        )
    return total


class Distribution(Mapping[Any, float]):
    """A probability for each state: `answer["yes"]`, or `answer["yes", "low"]` for two targets.

    Attributes:
        targets: The variables asked about.
        probabilities: The same numbers as an array, with an axis for each target.
        evidence_probability: $P(e)$. Sampling methods estimate it by likelihood weighting.
    """

    def __init__(
        self, nodes: Sequence[Node], probabilities: Array, evidence_probability: float
    ) -> None:
        self._nodes = nodes
        self.targets = tuple(node.name for node in nodes)
        self.probabilities = probabilities
        self.evidence_probability = evidence_probability

    def __getitem__(self, key: Any) -> float:
        states = key if isinstance(key, tuple) else (key,)
        if len(states) != len(self.targets):
            raise InputError(f"Name one state for each of {listing(self.targets)}, not {key!r}.")
        places = (node.place(state) for node, state in zip(self._nodes, states, strict=True))
        return float(self.probabilities[tuple(places)])

    def __contains__(self, key: object) -> bool:
        return key in iter(self)

    def get(self, key: Any, default: Any = None) -> Any:
        """The probability of a state, or `default` if there is no such state."""
        return dict(self).get(key, default)

    def __iter__(self) -> Iterator[Any]:
        return iter(self._nodes[0].states) if len(self._nodes) == 1 else configurations(self._nodes)

    def __len__(self) -> int:
        return self.probabilities.size

    def __repr__(self) -> str:
        return "{" + ", ".join(f"{state!r}: {p:.4g}" for state, p in self.items()) + "}"


class Explanation(NamedTuple):
    """A state for every unobserved variable, and their joint probability given the evidence."""

    states: dict[str, str]
    probability: float
