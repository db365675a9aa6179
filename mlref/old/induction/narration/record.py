"""What the search of one batch computed, kept so that it can be told node by node."""

from dataclasses import dataclass, field
from typing import Any

import numpy as np

from mlref.backend import Array, to_device, to_host
from mlref.data import Attribute
from mlref.old.induction.batch import Batch, Offer
from mlref.old.induction.narration.attribute import Candidate
from mlref.old.induction.node import conditions
from mlref.old.induction.ranks import GAP
from mlref.old.induction.training import TrainingSet


@dataclass
class Record:
    """Everything is copied to the host as it arrives."""

    data: TrainingSet
    batch: Batch
    _offers: dict[int, list[tuple[int, Offer]]] = field(default_factory=dict)
    _cuts: dict[int, tuple[Array, Array, Array]] = field(default_factory=dict)

    def add_offer(self, offer: Offer) -> None:
        """Keep the tables of some columns."""
        offer = _on_host(offer)
        for place, column in enumerate(offer.columns.tolist()):
            self._offers.setdefault(column, []).append((place, offer))

    def add_cuts(self, columns: Array, node: Array, rank: Array, remaining: Array) -> None:
        """Keep every cut of some columns. The arrays have a row for each, in order of node.

        Args:
            columns: The columns.
            node: The node of each place in a row.
            rank: The value before each cut, or `GAP` where the place holds none.
            remaining: The impurity left by the cut, per row; infinite if it is not admissible.
        """
        node = to_host(node)
        for column, ranks, left in zip(
            columns.tolist(), to_host(rank), to_host(remaining), strict=True
        ):
            self._cuts[column] = node, ranks, left

    def candidate(
        self, node: int, column: int, attribute: Attribute, score: dict[str, float]
    ) -> Candidate:
        """What was found for a column at one of the batch's nodes."""
        place, offer, at = next(
            (place, offer, node if offer.nodes is None else int(offer.nodes.searchsorted(node)))
            for place, offer in self._offers[column]
            if offer.nodes is None or node in offer.nodes
        )
        table, weight = offer.split.table[place, at], float(offer.split.weight[at])
        found = Candidate(attribute, [], table, weight, score, offer.split, (place, at))
        if offer.ranks is not None:
            self._fill_in_cuts(found, node, column, offer.ranks[0][place, at])
        elif offer.sides is not None:
            groups = offer.groups(place, at)
            found.branches = [
                c.removeprefix("= ").removeprefix("in ")
                for c in conditions(attribute, None, groups)
            ]
        else:
            labels = attribute.labels or ()
            found.branches = [
                labels[v] if 0 <= v < len(labels) else "" for v in offer.values_at(at)
            ]
        return found

    def _fill_in_cuts(self, found: Candidate, node: int, column: int, best_rank: int) -> None:
        nodes, rank, remaining = self._cuts[column]
        mine = slice(*nodes.searchsorted([node, node + 1]))
        rank, remaining = rank[mine][rank[mine] != GAP], remaining[mine][rank[mine] != GAP]
        cuts = np.flatnonzero(np.isfinite(remaining))
        ranks = to_device(rank[cuts]), to_device(rank[cuts + 1])
        found.thresholds = to_host(self.data.ranks.midpoint(to_device(np.array([column])), *ranks))
        found.remaining = remaining[cuts]
        if len(cuts):
            found.best = float(found.thresholds[rank[cuts].searchsorted(best_rank)])
            found.branches = conditions(found.attribute, found.best, None)


def _on_host(value: Any) -> Any:
    """Arrays, and tuples of them at any depth, on the host."""
    if not isinstance(value, tuple):
        return to_host(value)
    return getattr(value, "_make", tuple)(map(_on_host, value))
