"""Exact inference for every row of a table at once, each row having its own missing values.

It is variable elimination in which the row is one more variable, `ROW`, that is never eliminated.
Going back through the buckets then gives the posterior of every family in one pass, as a junction
tree does (Lauritzen and Spiegelhalter, 1988), or draws the missing values from their posterior.
"""

from collections.abc import Iterator
from dataclasses import dataclass
from functools import reduce
from typing import cast

import numpy as np

from mlref.backend import Array
from mlref.kernels.blocks import stretches
from mlref.kernels.families import MISSING
from mlref.logs import LOWEST, log
from mlref.networks.cases import Cases
from mlref.networks.inference.elimination import Bucket, Factor, eliminate, min_fill, product
from mlref.networks.inference.sampling import draw
from mlref.networks.limits import MAX_FOR_ROWS
from mlref.networks.node import Node, Nodes

ROW = cast(str, object())
"""The variable whose states are the rows. It equals no name that a user could give."""


@dataclass
class Block:
    """Some rows, and the elimination of the variables that have missing values.

    Attributes:
        cases: The rows.
        seen: The codes of the other variables.
        tables: Each node's CPT, restricted to those.
        buckets: The steps of the elimination.
        logs: The log probability of what each row shows, with a first axis for a variable kept.
    """

    cases: Cases
    seen: dict[str, Array]
    tables: dict[str, Factor]
    buckets: list[Bucket]
    logs: Array

    @property
    def weights(self) -> Array:
        """The weight of each row."""
        return np.ones(len(self.cases)) if self.cases.weights is None else self.cases.weights


def log_probabilities(nodes: Nodes, cases: Cases, keep: str | None = None) -> Array:
    """ln P(row) for each row, or ln P(state of `keep`, row) of shape `(states, rows)`."""
    no_rows = np.empty(0 if keep is None else (len(nodes[keep].states), 0))
    return np.hstack([no_rows, *(block.logs for block in blocks(nodes, cases, keep))])


def blocks(nodes: Nodes, cases: Cases, keep: str | None = None) -> Iterator[Block]:
    """Marginalise the missing values. The variable `keep` stays, and its column is ignored."""
    hidden = [name for name in cases.incomplete if name != keep]
    free = {*hidden, keep}
    scopes = [[name for name in node.family if name in free] for node in nodes.values()]
    order, cells = min_fill(nodes, scopes, hidden)
    for rows in stretches(len(cases), MAX_FOR_ROWS // (cells + sum(cases.sizes))):
        part = cases[rows]
        codes = dict(zip(cases.names, part.codes, strict=True))
        seen = {name: column for name, column in codes.items() if name not in free}
        tables = {name: _restricted(node, seen) for name, node in nodes.items()}
        findings = [_finding(nodes[name], codes[name]) for name in hidden]
        rest, buckets = eliminate([*findings, *tables.values()], order)
        ones = Factor((ROW,), np.zeros(len(part)))  # so that the product has an axis for the rows
        yield Block(part, seen, tables, buckets, product([ones, *rest]).logs)


def _restricted(node: Node, seen: dict[str, Array]) -> Factor:
    """`Factor.given`, with evidence of its own for each row."""
    cpt = Factor(node.family, node.log_table)
    if not (fixed := [name for name in node.family if name in seen]):
        return cpt
    free = [name for name in node.family if name not in seen]
    logs = cpt.along(free + fixed)
    cells = np.ravel_multi_index([seen[name] for name in fixed], logs.shape[len(free) :])
    return Factor((*free, ROW), logs.reshape(*logs.shape[: len(free)], -1).take(cells, axis=-1))


def _finding(node: Node, codes: Array) -> Factor:
    """1 for the state that a row shows and 0 for the others, or 1 for all if it is missing."""
    size = len(node.states)
    choices = np.column_stack([np.eye(size), np.ones(size)])  # MISSING picks the last column
    return Factor((node.name, ROW), log(choices).take(codes, axis=1))


def _conditional(bucket: Bucket) -> Factor:
    """P(the bucket's variable | its other variables, the row): the product over its own sum."""
    reciprocal = Factor(bucket.result.variables, -np.maximum(bucket.result.logs, LOWEST))
    return bucket.product * reciprocal


def posteriors(block: Block) -> dict[Factor, Factor]:
    """For each factor that was in a bucket, P(its variables | the row)."""
    posterior: dict[Factor, Factor] = {}
    for bucket in reversed(block.buckets):
        # P(x, others | row) = P(x | others, row) P(others | row)
        joint = _conditional(bucket)
        if bucket.result in posterior:  # or else there are no others
            joint *= posterior[bucket.result]
        for factor in bucket.factors[1:]:  # the first is the variable's own finding
            absent = [name for name in joint.variables if name not in (*factor.variables, ROW)]
            posterior[factor] = reduce(Factor.sum_out, absent, joint)
    return posterior


def completed(block: Block, random: np.random.Generator) -> Array:
    """The block's codes, with each row's missing values drawn together from their posterior."""
    codes = block.cases.codes.copy()
    column = dict(zip(block.cases.names, codes, strict=True))
    for bucket in reversed(block.buckets):
        rows = np.flatnonzero(column[bucket.variable] == MISSING)
        others = [name for name in bucket.result.variables if name is not ROW]  # all filled by now
        logs = _conditional(bucket).along([ROW, *others, bucket.variable])
        chances = np.exp(logs[rows, *(column[name][rows] for name in others)])
        column[bucket.variable][rows] = draw(chances, np.arange(len(rows)), random)
    return codes
