"""Inference for every row of a table at once, each row having its own gaps.

It is variable elimination with an axis for the rows. Going back through the buckets then gives
the posterior of every family in one pass, as a junction tree does (Lauritzen and Spiegelhalter,
1988), or draws the gaps from their joint posterior.
"""

from collections.abc import Iterator
from dataclasses import dataclass
from functools import reduce

import numpy as np

from mlref.backend import Array
from mlref.kernels.counting import count
from mlref.logs import log
from mlref.networks.cases import GAP, Cases
from mlref.networks.elimination import Bucket, eliminate
from mlref.networks.factor import LOWEST, Factor, product
from mlref.networks.node import Nodes
from mlref.networks.ordering import min_fill
from mlref.networks.sampling import draw

_BLOCK = 2**21
"""How many cells the factors of one block of rows may have."""


@dataclass
class Block:
    """Some rows, and the elimination of the variables that they do not all show.

    Attributes:
        cases: The rows.
        seen: The codes of the variables that have no gap.
        tables: Each node's table, with those variables fixed.
        buckets: The steps of the elimination.
        rest: The product of the factors that were left.
    """

    cases: Cases
    seen: dict[str, Array]
    tables: dict[str, Factor]
    buckets: list[Bucket]
    rest: Factor

    @property
    def weights(self) -> Array:
        """The weight of each row."""
        return np.ones(len(self.cases)) if self.cases.weights is None else self.cases.weights

    @property
    def logs(self) -> Array:
        """The log probability of what each row shows, with a first axis for a variable kept."""
        return np.broadcast_to(self.rest.logs, (*self.rest.logs.shape[:-1], len(self.cases)))


def blocks(nodes: Nodes, cases: Cases, keep: str | None = None) -> Iterator[Block]:
    """Sum out the gaps, a block of rows at a time. The column `keep` is ignored and not summed."""
    sizes = dict(zip(cases.names, cases.sizes, strict=True))
    hidden = [name for name in cases.gappy if name != keep]
    free = {*hidden, keep}
    plan = min_fill([[v for v in n.family if v in free] for n in nodes.values()], sizes, hidden)
    rows = max(1, _BLOCK // (plan.cells + sum(cases.sizes)))
    for start in range(0, len(cases), rows):
        part = cases[start : start + rows]
        codes = dict(zip(cases.names, part.codes, strict=True))
        seen = {name: column for name, column in codes.items() if name not in free}
        tables = {name: _fixed(node.factor, seen) for name, node in nodes.items()}
        findings = [_finding(name, sizes[name], codes[name]) for name in hidden]
        rest, buckets = eliminate([*findings, *tables.values()], plan.order)
        yield Block(part, seen, tables, buckets, product(rest))


def _finding(name: str, size: int, codes: Array) -> Factor:
    """1 for the state that a row shows and 0 for the others, or 1 for all if it has a gap."""
    return Factor((name,), log(np.c_[np.eye(size), np.ones(size)]).take(codes, axis=1))


def _fixed(factor: Factor, seen: dict[str, Array]) -> Factor:
    """`Factor.given`, with a state for each row."""
    if seen.keys().isdisjoint(factor.variables):
        return factor
    free = tuple(name for name in factor.variables if name not in seen)
    fixed = tuple(name for name in factor.variables if name in seen)
    logs = factor.along(free + fixed)[..., 0]
    cells = np.ravel_multi_index([seen[name] for name in fixed], logs.shape[len(free) :])
    return Factor(free, logs.reshape(*logs.shape[: len(free)], -1).take(cells, axis=-1))


def _conditional(bucket: Bucket) -> Factor:
    """P(the bucket's variable | its other variables, the row): the product over its own sum."""
    result = Factor(bucket.result.variables, -np.maximum(bucket.result.logs, LOWEST))
    return bucket.product * result


def expected_counts(nodes: Nodes, block: Block) -> Iterator[tuple[str, Array]]:
    """Each family's table of counts, a row with gaps being shared out by its posterior."""
    posterior: dict[Factor, Factor] = {}  # for a factor, the posterior of its variables
    for bucket in reversed(block.buckets):
        joint = _conditional(bucket)
        if bucket.result.variables:
            joint *= posterior[bucket.result]
        for factor in bucket.factors[1:]:  # the first is the variable's own finding
            others = [name for name in joint.variables if name not in factor.variables]
            posterior[factor] = reduce(Factor.sum_out, others, joint)
    weights = block.weights
    for name, table in block.tables.items():
        free = table.variables
        shares = np.exp(posterior[table].along(free)) if free else np.ones(len(weights))
        if free == nodes[name].family:
            yield name, shares @ weights
        else:
            grids = dict(zip(free, np.indices(shares.shape, sparse=True), strict=False))
            axes = [grids[v] if v in grids else block.seen[v] for v in nodes[name].family]
            *axes, amounts = np.broadcast_arrays(*axes, shares * weights)
            yield name, count(axes, nodes[name].table.shape, amounts)


def completed(block: Block, random: np.random.Generator) -> Array:
    """The block's codes, with each row's gaps drawn together from their posterior."""
    codes = block.cases.codes.copy()
    column = dict(zip(block.cases.names, codes, strict=True))
    rows = np.arange(len(block.cases))
    for bucket in reversed(block.buckets):
        later, gaps = bucket.result.variables, rows[column[bucket.variable] == GAP]
        logs = _conditional(bucket).along((*later, bucket.variable))
        chances = np.exp(np.moveaxis(logs, -1, 0)[gaps, *(column[name][gaps] for name in later)])
        column[bucket.variable][gaps] = draw(chances, np.arange(len(gaps)), random)
    return codes
