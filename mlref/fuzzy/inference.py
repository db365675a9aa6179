"""From the many leaves that a row reaches to one answer: Janikow's (1998) four operators.

| Operator | Job | Choices |
|---|---|---|
| $g_0$ | Matches a value to one branch | Its membership; if unknown, $1/n$ of $n$ branches |
| $g_1$ | Joins the matches on a path into the leaf's strength $s_l$ | A t-norm |
| $g_2$ | Passes that strength to what the leaf holds | Product or min |
| $g_3$ | Combines, inside a leaf and then across leaves | All classes or one; all leaves or one |

Our choices: a piece that meets an empty branch, or that `max_paths` stops, is answered by the node
that it has reached. A count is not a degree of truth, so $g_2$ applies to a leaf's class shares,
and the leaf's size multiplies the result. Classes that tie under min are told apart by the product.
"""

from dataclasses import dataclass, replace
from typing import NamedTuple

import numpy as np

from mlref.backend import Array, array_namespace, to_device, to_host
from mlref.errors import no_such
from mlref.estimates import TINY, TOLERANCE, first_best, shares
from mlref.fuzzy.branching import Brancher
from mlref.fuzzy.memberships import Memberships
from mlref.fuzzy.paths import fit_in_memory, strongest
from mlref.fuzzy.sets import T_NORMS
from mlref.fuzzy.vocabulary import Vocabulary
from mlref.kernels.blocks import block_size
from mlref.kernels.counting import count, minimum_by_group
from mlref.old.induction.entries import Entries
from mlref.old.induction.tree import NOWHERE, Tree, find_child

_CHOICES = {
    "g1": list(T_NORMS),
    "g2": ["product", "min"],
    "leaf": ["shares", "counts"],
    "inside": ["all", "majority"],
    "across": ["sum", "best"],
}


class Held(NamedTuple):
    """What each node holds: its class shares $p_{lc}$, and the size $n_l$ that multiplies them."""

    shares: Array
    size: Array


def break_ties(scores: Array, evidence: Array) -> Array:
    """Classes that tie for a row's highest score keep it in proportion to other `evidence`.

    Examples:
        >>> print(break_ties(np.array([[0.6, 0.6, 0.2]]), np.array([1, 2, 7])))
        [[0.3 0.6 0.2]]
    """
    tied = scores >= scores.max(axis=1, keepdims=True) * (1 - TOLERANCE)
    most = (evidence * tied).max(axis=1, keepdims=True)
    return np.where(tied & (most > 0), scores * (evidence * tied / (most + TINY)), scores)


@dataclass(frozen=True, kw_only=True)
class Inference:
    r"""The operators. The defaults are Umano's: $\mathrm{score}_c = \sum_l s_l\, p_{lc}$.

    Attributes:
        g1: `"product"`, `"min"` or `"lukasiewicz"`.
        g2: `"product"` or `"min"`.
        leaf: What a leaf holds: its class `"shares"`, or its `"counts"`, so that its size matters.
        inside: Whether `"all"` its classes speak, or only its `"majority"`.
        across: Whether to `"sum"` over the leaves, or only over the `"best"`, the strongest.
    """

    g1: str = "product"
    g2: str = "product"
    leaf: str = "shares"
    inside: str = "all"
    across: str = "sum"

    def __post_init__(self) -> None:
        for name, choices in _CHOICES.items():
            if getattr(self, name) not in choices:
                raise no_such(f"choice of {name} called", getattr(self, name), choices)

    def held(self, tree: Tree) -> Held:
        """What each node holds, on the backend. An inner node has the size of its average leaf."""
        p, size = shares(tree.evidence()), np.ones(len(tree))
        if self.leaf == "counts":
            size = tree.sum_over_leaves(tree.counts.sum(axis=1)) / tree.sum_over_leaves(size)
        if self.inside == "majority":
            p = p * (np.arange(p.shape[1]) == first_best(p)[:, None])
        return Held(to_device(np.asfortranarray(p)), to_device(size))

    def answering(self, ends: Entries, rows: int) -> Entries:
        """The pieces that have a say: all, or each row's strongest and any that tie with it."""
        if self.across == "sum":
            return ends
        best = -minimum_by_group(ends.row, rows, -ends.weights)
        return ends.where(ends.weights >= best.take(ends.row) * (1 - TOLERANCE))

    def scores(self, ends: Entries, held: Held, rows: int) -> Array:
        r"""Each row's $\mathrm{score}_c = \sum_l n_l\, g_2(s_l, p_{lc})$, from where it ends."""
        ends = self.answering(ends, rows)
        g2, size = T_NORMS[self.g2], held.size.take(ends.node)
        passed = (size * g2(ends.weights, p.take(ends.node)) for p in held.shares.T)
        return array_namespace(size).stack([count([ends.row], [rows], p) for p in passed], axis=1)

    def probabilities(
        self, tree: Tree, vocabulary: Vocabulary, max_paths: int | None, cells: Array
    ) -> Array:
        """Each row's scores, scaled to add up to 1. If they are all 0, the root answers."""
        held, descent = self.held(tree), FuzzyDescent(tree, self.g1, max_paths)
        scores = np.empty((len(cells), tree.counts.shape[1]))
        step = max(256, 16 * block_size() // max(cells.shape[1], 32))
        start = 0
        while start < len(cells):
            block = cells[start : start + step]
            ends = descent.finish(Memberships.of(vocabulary.fuzzify(block)))
            if ends is None:
                step = len(block) // 2
                continue
            found = to_host(self.scores(ends, held, len(block)))
            if self.g2 == "min":  # it gives the same to every class whose share is above s_l
                by_product = replace(self, g2="product").scores(ends, held, len(block))
                found = break_ties(found, to_host(by_product))
            scores[start : start + step] = found
            start += step
        scores[~scores.any(axis=1)] = tree.evidence(0)
        return shares(scores)


class FuzzyDescent:
    """Takes rows through a finished tree: $g_0$ and $g_1$."""

    def __init__(self, tree: Tree, g1: str, max_paths: int | None) -> None:
        self.brancher, self.max_paths = Brancher(tree.tests, T_NORMS[g1]), max_paths
        self.is_leaf, self.branch = to_device(tree.is_leaf), to_device(tree.branch)
        self.first_child, self.n_children = to_device(tree.first_child), to_device(tree.n_children)
        self.gap_degree = to_device(1 / np.maximum(tree.n_children[tree.parent], 1))

    def finish(self, memberships: Memberships) -> Entries | None:
        """Where each row's pieces come to rest, with their strengths as weights.

        It gives `None` if the rows have too many pieces to go down together.
        """
        entries, rested = Entries.at_root(memberships.term.T), []
        rows, brancher = len(entries), self.brancher
        while True:
            goes_on = ~self.is_leaf.take(entries.node) & strongest(entries, rows, self.max_paths)
            rested.append(entries.where(~goes_on))
            if not len(entries := entries.where(goes_on)):
                return Entries.join(rested)
            most = sum(map(len, rested)) + int(self.n_children.take(entries.node).sum())
            if rows > 1 and not fit_in_memory(most):
                return None
            (entry, branch, degree), unknown = brancher.match(entries, memberships)
            node = entries.node.take(entry)
            family = self.first_child.take(node), self.n_children.take(node)
            child = find_child(*family, self.branch, branch)
            pieces = brancher.below(entries, entry, child, degree)
            rested.append(pieces.moved(node).where(child == NOWHERE))
            parts = [pieces.where(child != NOWHERE)]
            if len(unknown):
                everyone = self.first_child, self.n_children, self.gap_degree
                parts.append(brancher.spread(entries, unknown, *everyone))
            entries = Entries.join(parts)
