"""Where the scores of a batch are gathered before the algorithm chooses."""

from typing import Any

import numpy as np

from mlref.backend import Array, array_namespace, to_device, to_host
from mlref.old.induction.batch import Batch, Offer
from mlref.old.induction.training import TrainingSet


class Scoreboard:
    """Gathers the offers, which arrive a few columns at a time, into arrays of nodes by columns."""

    def __init__(self, data: TrainingSet, batch: Batch) -> None:
        self.xp = array_namespace(batch.weight)
        self._shape = (data.n_columns, len(batch.nodes))
        self._ranks = self.xp.zeros((2, *self._shape), dtype=np.intp)
        self._grouped: list[Offer] = []
        self.scores: Any = None

    def enter(self, offer: Offer, score: Any) -> None:
        """Write down the scores of an offer, and what is needed to make its tests."""
        if self.scores is None:
            self.scores = score._make(self.xp.zeros(self._shape, dtype=f.dtype).T for f in score)
        columns = to_device(offer.columns)
        where = columns if offer.nodes is None else (columns[:, None], offer.nodes)
        for board, figures in zip(self.scores, score, strict=True):
            board.T[where] = figures
        if offer.ranks is not None:
            self._ranks[0][where], self._ranks[1][where] = offer.ranks
        if offer.sides is not None:
            self._grouped.append(offer)

    def ranks_of(self, column: Array) -> Array:
        """The ranks around the best cut of one column at each node."""
        return self._ranks[:, column, self.xp.arange(len(column))]

    def subsets_of(self, column: Array) -> Array:
        """The two sets of values at each node whose column was grouped; `None` at the others."""
        subsets = np.full(len(column), None)
        for offer in self._grouped:
            nodes = np.arange(len(column)) if offer.nodes is None else to_host(offer.nodes)
            winners = np.flatnonzero(np.isin(column[nodes], offer.columns))
            if len(winners):
                offer = offer._replace(values=to_host(offer.values), sides=to_host(offer.sides))
                places = np.searchsorted(offer.columns, column[nodes[winners]])
                for place, at in zip(places.tolist(), winners.tolist(), strict=True):
                    subsets[nodes[at]] = offer.groups(place, at)
        return subsets
