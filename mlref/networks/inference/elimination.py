r"""Exact inference by variable elimination (Zhang and Poole, 1994; Dechter, 1999).

The probability of the targets' states $q$ with the evidence $e$ is a sum over the states $h$ of
the other, *hidden*, variables:

$$P(q, e) = \sum_h \prod_i P(x_i \mid \mathrm{parents}_i)$$

*Enumeration* works that out as it stands. But a sum can be pushed past every factor that does not
hold its variable:

$$\sum_a \sum_b P(a) P(b \mid a) P(c \mid b) = \sum_b P(c \mid b) \sum_a P(a) P(b \mid a)$$

1. **Restrict** each CPT to the evidence, which makes it a *factor*.
2. **Order** the hidden variables, so that the factors stay small.
3. **Eliminate** each in turn: multiply the factors that hold it, and marginalise it (sum it out).
4. **Multiply** the factors that are left, which hold only targets.

With a maximum in place of each sum, the same steps find the most probable explanation.

Our choices: the order is min-fill's. Its ties go to the product with fewer cells, and then to the
variable that comes first in `Graph.order`. Of explanations that tie, the variable eliminated last
takes its first state, then the one before it, and so on. Leave a missing value out of the evidence.
"""

import heapq
import math
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass
from functools import reduce
from operator import mul
from typing import NamedTuple

import numpy as np

from mlref.backend import Array, ArrayLike
from mlref.errors import InputError
from mlref.estimates import first_best
from mlref.logs import log
from mlref.networks import narration
from mlref.networks.limits import MAX_IN_ALL, MAX_PARENTS
from mlref.networks.node import Evidence, Nodes, check_cells
from mlref.working import Trace


@dataclass(eq=False)
class Factor:
    """A number for each combination of some variables' states.

    Attributes:
        variables: A name for each axis.
        logs: The numbers' logarithms, so that no long product underflows.

    Examples:
        >>> rain = Factor.of(["rain"], [0.2, 0.8])
        >>> wet = Factor.of(["rain", "wet"], [[0.9, 0.1], [0.4, 0.6]])
        >>> (rain * wet).sum_out("rain").values
        array([0.5, 0.5])
    """

    variables: tuple[str, ...]
    logs: Array

    @classmethod
    def of(cls, variables: Sequence[str], values: ArrayLike) -> "Factor":
        """A factor from its plain numbers."""
        return cls(tuple(variables), log(np.asarray(values, dtype=float)))

    @property
    def values(self) -> Array:
        """The plain numbers."""
        return np.exp(self.logs)

    def given(self, evidence: Evidence) -> "Factor":
        """The part that agrees with the evidence."""
        part = tuple([evidence.get(name, slice(None)) for name in self.variables])
        return Factor(self._without(evidence), self.logs[part])

    def __mul__(self, other: "Factor") -> "Factor":
        """The product of the entries that agree on the shared variables."""
        variables = other._without(self.variables) + self.variables
        return Factor(variables, self.logs + other.along(variables))

    def sum_out(self, name: str) -> "Factor":
        """Marginalise a variable: the sum over its states, which for logarithms is log-sum-exp."""
        axis = self.variables.index(name)
        return Factor(self._without([name]), np.logaddexp.reduce(self.logs, axis))

    def max_out(self, name: str) -> "Factor":
        """The maximum over a variable's states."""
        return Factor(self._without([name]), self.logs.max(self.variables.index(name)))

    def along(self, variables: Sequence[str]) -> Array:
        """`logs`, with its axes in this order, and one of length 1 for a variable that it lacks."""
        axes = [self.variables.index(name) for name in variables if name in self.variables]
        spread = tuple([slice(None) if name in self.variables else None for name in variables])
        return self.logs.transpose(axes)[spread]

    def _without(self, names: Iterable[str]) -> tuple[str, ...]:
        return tuple([name for name in self.variables if name not in names])


def product(factors: Sequence[Factor]) -> Factor:
    """Some factors multiplied together."""
    return reduce(mul, factors)


def variable_elimination(
    nodes: Nodes, targets: Sequence[str], evidence: Evidence, trace: Trace | None
) -> Array:
    """ln P(q, e), with an axis for each target."""
    hidden = [name for name in nodes if name not in targets and name not in evidence]
    factors = restricted(nodes, targets, evidence)
    order, _ = min_fill(nodes, [factor.variables for factor in factors], hidden)
    rest, buckets = eliminate(factors, order)
    if trace:
        narration.elimination(trace, nodes, evidence, factors, buckets, rest)
    return product(rest).along(targets)


def restricted(nodes: Nodes, targets: Sequence[str], evidence: Evidence) -> list[Factor]:
    """Each CPT given the evidence, and a factor that makes an observed target certain."""
    factors = [Factor(node.family, node.log_table).given(evidence) for node in nodes.values()]
    for name in targets:
        if name in evidence:
            factors.append(Factor.of([name], np.arange(len(nodes[name].states)) == evidence[name]))
    return factors


class Bucket(NamedTuple):
    """One step: the factors that held a variable, their product, and what was left without it."""

    variable: str
    factors: list[Factor]
    product: Factor
    result: Factor


def eliminate(
    factors: Iterable[Factor],
    order: Sequence[str],
    remove: Callable[[Factor, str], Factor] = Factor.sum_out,
) -> tuple[list[Factor], list[Bucket]]:
    """Remove some variables from a product of factors. Returns the factors left, and the steps."""
    turn = {variable: place for place, variable in enumerate(order)}
    waiting: list[list[Factor]] = [[] for _ in range(len(order) + 1)]  # the last is for the rest

    def put(factor: Factor) -> None:
        """A factor waits for the first of its variables to be eliminated."""
        turns = [turn[name] for name in factor.variables if name in turn]
        waiting[min(turns) if turns else -1].append(factor)

    for factor in factors:
        put(factor)
    buckets = []
    for variable, held in zip(order, waiting, strict=False):
        joint = product(held)
        result = remove(joint, variable)
        put(result)
        buckets.append(Bucket(variable, held, joint, result))
    return waiting[-1], buckets


def min_fill(
    nodes: Nodes, scopes: Iterable[Sequence[str]], hidden: Sequence[str]
) -> tuple[list[str], int]:
    """Eliminate next the variable that joins the fewest pairs not joined yet (Kjærulff, 1990).

    A *scope* is a factor's variables. Two are *joined* when a scope holds both, and eliminating one
    joins all its neighbours. Returns the order, and how many cells its products have in all.

    Examples:
        >>> nodes = {name: mlref.networks.Node(name, [0, 1], None) for name in "abcd"}
        >>> min_fill(nodes, ["ab", "bc", "bd"], hidden=["b", "c", "d"])
        (['c', 'd', 'b'], 12)
    """
    joined: dict[str, set[str]] = {}  # each variable counts as joined to itself
    for scope in scopes:
        for name in scope:
            joined.setdefault(name, set()).update(scope)
    places = {name: place for place, name in enumerate(hidden)}

    def cost(name: str) -> tuple[float, int, int, str]:
        """The heuristic, and to break ties, the cells of the product and the variable's place."""
        around = joined[name]  # the variables of its product
        if len(around) > 2 * MAX_PARENTS:  # no such product could be held, so do not count pairs
            return math.inf, len(around), places[name], name
        fill = sum([len(around - joined[other]) for other in around]) // 2  # the new pairs
        return fill, math.prod([len(nodes[x].states) for x in around]), places[name], name

    # This is min(hidden, key=cost), again and again. The queue spares us most of the counting.
    costs = {name: cost(name) for name in hidden}
    queue = sorted(costs.values())
    order = []
    in_all = 0
    remedy = "Observe more variables, or estimate the answer by likelihood weighting."
    while costs:
        entry = heapq.heappop(queue)
        fill, cells, _, name = entry
        if costs.get(name) != entry:
            continue  # its cost has changed since, and it is in the queue again
        if fill == math.inf:
            raise InputError(f"Eliminating {name!r} would join {cells:,} variables. {remedy}")
        in_all += cells
        check_cells(f"The factor that eliminates {name!r}", cells, remedy)
        check_cells(f"The factors up to that of {name!r}", in_all, remedy, MAX_IN_ALL)
        order.append(name)
        del costs[name]
        around = joined.pop(name) - {name}
        for other in around:
            joined[other].remove(name)
            joined[other] |= around
        # Its neighbours' costs change. If it joined new pairs, so may those of their neighbours.
        changed = around.union(*(joined[other] for other in around)) if fill else around
        for other in changed & costs.keys():
            costs[other] = cost(other)
            heapq.heappush(queue, costs[other])
    return order, in_all


def most_probable_states(
    nodes: Nodes, evidence: Evidence, trace: Trace | None
) -> tuple[dict[str, str], float]:
    """The states h of the unobserved variables that make P(h, e) highest, and its logarithm."""
    hidden = [name for name in nodes if name not in evidence]
    factors = restricted(nodes, (), evidence)
    order, _ = min_fill(nodes, [factor.variables for factor in factors], hidden)
    rest, buckets = eliminate(factors, order, Factor.max_out)
    if trace:
        narration.elimination(trace, nodes, evidence, factors, buckets, rest, maximising=True)
    # The last variable eliminated depends on no other, so its best state can be read off. That
    # settles the one before it, and so on.
    best: dict[str, int] = {}
    for bucket in reversed(buckets):
        best[bucket.variable] = int(first_best(bucket.product.given(best).logs, tolerance=1e-12))
    return {name: nodes[name].states[best[name]] for name in hidden}, float(product(rest).logs)


def enumeration(
    nodes: Nodes, targets: Sequence[str], evidence: Evidence, trace: Trace | None
) -> Array:
    """ln P(q, e) by the definition: write out the whole joint distribution, and add up."""
    hidden = [name for name in nodes if name not in targets and name not in evidence]
    cells = math.prod(len(nodes[name].states) for name in (*targets, *hidden))
    check_cells(f"The joint table for {targets[0]!r}", cells, "Use elimination.")
    factors = restricted(nodes, targets, evidence)
    joint = product(factors)
    if trace:
        narration.enumeration(trace, nodes, evidence, factors, joint, hidden)
    for name in hidden:
        joint = joint.sum_out(name)
    return joint.along(targets)
