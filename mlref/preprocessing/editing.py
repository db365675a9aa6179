"""Editing out class noise (Wilson, 1972, "Asymptotic properties of nearest neighbor rules using
edited data", IEEE Transactions on Systems, Man, and Cybernetics 2).

Let each row's $k$ nearest other rows vote. Then drop, all at once, the rows that were outvoted.

Our choices: a row whose class ties for the most votes stays, and a row's copies vote for it.
"""

from dataclasses import dataclass

import numpy as np

from mlref.backend import Array
from mlref.criteria import TOLERANCE
from mlref.data import Examples
from mlref.distances import Memory, check_k
from mlref.preprocessing.phrases import short_table
from mlref.preprocessing.row_filter import RowFilter
from mlref.working import Step, amount


@dataclass(eq=False, repr=False, kw_only=True)
class WilsonEditing(RowFilter):
    """Drops the training rows whose neighbours vote for another class.

    Attributes:
        k: How many neighbours vote.

    Examples:
        >>> X = [[1], [2], [3], [4], [5], [11], [12], [13]]
        >>> WilsonEditing().fit(X, list("aabaabbb")).kept_
        array([0, 1, 3, 4, 5, 6, 7])
    """

    k: int = 3

    name = "Wilson's editing"
    supervised = True

    def _choose(self, training: Examples, numbers: Array, steps: list[Step] | None) -> Array:
        check_k(self.k, training)
        memory, place = Memory.with_places(training)
        names = [str(label) for label in training.header.classes]
        own, most = np.zeros((2, len(memory.y)))
        rival = np.zeros_like(memory.y)
        for block, neighbours in memory.nearest(memory.points, self.k, own=memory.rows):
            y = memory.y[block]
            votes = neighbours.votes(memory.y, (len(y), len(names)))
            own[block], most[block] = votes[np.arange(len(y)), y], votes.max(axis=1)
            rival[block] = votes.argmax(axis=1)
        keep = (own >= most - TOLERANCE)[place]

        if steps is not None:
            lines = (
                [f"row {n}", names[memory.y[i]], amount(own[i]), names[rival[i]], amount(most[i])]
                for n, i in zip(numbers[~keep], place[~keep], strict=True)
            )
            steps.append(f"The nearest {self.k} other rows vote on each row's class.")
            head = ["dropped", "its class", "votes", "outvoted by", "votes"]
            steps += short_table(head, lines, int((~keep).sum()))
        return keep
