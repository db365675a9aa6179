r"""A Bayesian network: a graph, and for each variable a table given its parents (Pearl, 1988).

$$P(x_1, \dots, x_n) = \prod_i P(x_i \mid \mathrm{parents}_i)$$
"""

from collections.abc import Iterable, Mapping, Sequence
from typing import Any

import numpy as np

from mlref.backend import Array
from mlref.data import Table
from mlref.data.table import check_size
from mlref.errors import InputError, require
from mlref.networks.cases import Cases, cases_for, code_type
from mlref.networks.distribution import Distribution, Explanation
from mlref.networks.factor import log_sum
from mlref.networks.gibbs import Schedule
from mlref.networks.graph import Graph, Names
from mlref.networks.narration import QueryLog
from mlref.networks.node import Node, check_distinct, checked
from mlref.networks.propagation import blocks
from mlref.networks.queries import Query
from mlref.networks.sampling import weighted_sample
from mlref.settings import generator
from mlref.working import Working

Evidence = Mapping[str, Any] | None


class Network(Graph):
    """A network of nominal variables. `network["wet"]` is a `Node`, with its table as an array.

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
        """How many numbers are free to choose: all but one in each row of each table."""
        return sum(node.table.size - node.table[..., 0].size for node in self.nodes.values())

    def query(
        self,
        targets: Names,
        evidence: Evidence = None,
        method: str = "elimination",
        *,
        samples: int = 10_000,
        chains: int = 200,
        burn_in: int = 100,
        random_state: Any = None,
        working: Working | None = None,
    ) -> Distribution:
        """The probability of each state of a variable, or of several together, given evidence.

        Args:
            targets: A variable, or a list of them.
            evidence: The observed variables' states.
            method: `"elimination"` or `"enumeration"`, which are exact; or `"forward"`,
                `"weighting"` or `"gibbs"`, which sample.
            samples: How many samples to draw.
            chains: How many Gibbs chains share the samples.
            burn_in: How many sweeps of each Gibbs chain are thrown away first.
            random_state: The seed of the samples.
            working: A working to write the steps into. See `explain`.
        """
        if not (targets := self.known(targets)):
            raise InputError("Name at least one variable to ask about.")
        check_distinct(targets, "the targets")
        relevant = self.with_ancestors([*targets, *self._observed(evidence)])
        query = self._query(targets, evidence, relevant, working)
        return query.answer(method, samples, Schedule(chains, burn_in), random_state)

    def explain(self, targets: Names, evidence: Evidence = None, **options: Any) -> Working:
        """The working of `query`, which takes the same arguments."""
        targets = self.known(targets)
        given = ", ".join(f"{x} = {self[x].states[k]}" for x, k in self._observed(evidence).items())
        working = Working(f"P({', '.join(targets)}{given and ' | '}{given})")
        self.query(targets, evidence, working=working, **options)
        return working

    def most_probable(
        self, evidence: Evidence = None, *, working: Working | None = None
    ) -> Explanation:
        """The most probable explanation: the likeliest states of all the unobserved variables."""
        return self._query([], evidence, set(self.names), working).most_probable()

    def sample(self, n: int, random_state: Any = None) -> Table:
        """A table of `n` cases drawn from the network."""
        require("n", n, at_least=0, whole=True)
        check_size(n, len(self.names))
        random, nodes = generator(random_state), {name: self.nodes[name] for name in self.order}
        states = tuple(tuple(node.states) for node in self.nodes.values())
        codes = np.empty((len(states), n), dtype=code_type(max(map(len, states))))
        for start in range(0, n, 2**15):  # in blocks that stay in the cache
            sample, _ = weighted_sample(nodes, min(2**15, n - start), {}, random)
            codes[:, start : start + 2**15] = [sample[name] for name in self.names]
        return Cases(self.names, states, codes).table()

    def log_probability(self, data: Any) -> Array:
        """The natural logarithm of each row's probability. Its gaps are summed out."""
        return self._logs(data, None, ())

    def log_joint(self, target: str, data: Any) -> Array:
        """ln P(each state of `target`, the rest of the row), of shape `(rows, states)`."""
        return self._logs(data, target, (len(self[target].states),)).T

    def posteriors(self, target: str, data: Any) -> Array:
        """`query(target, row)` for every row at once. The target's own column is ignored."""
        logs = self.log_joint(target, data).T
        if np.isinf(totals := log_sum(logs)).any():
            raise InputError(
                f"Row {totals.argmin()} has probability zero, so {target!r} has no posterior. "
                "Fit the network with a prior, so that nothing is impossible."
            )
        return np.exp(logs - totals).T

    def _logs(self, data: Any, keep: str | None, shape: tuple[int, ...]) -> Array:
        parts = [block.logs for block in blocks(self.nodes, cases_for(self.nodes, data), keep)]
        return np.concatenate([np.empty((*shape, 0)), *parts], axis=-1)

    def _observed(self, evidence: Evidence) -> dict[str, int]:
        if not isinstance(evidence, Mapping | None):
            raise InputError(f"Evidence is a dict such as {{'rain': 'yes'}}, not {evidence!r}.")
        return {name: self[name].place(state) for name, state in (evidence or {}).items()}

    def _query(
        self, targets: Sequence[str], evidence: Evidence, kept: set[str], working: Working | None
    ) -> Query:
        nodes = {name: self.nodes[name] for name in self.order if name in kept}
        observed = self._observed(evidence)
        dropped = [name for name in self.names if name not in kept]
        log = QueryLog(working, nodes, observed, dropped) if working else None
        return Query(nodes, tuple(targets), observed, log)
