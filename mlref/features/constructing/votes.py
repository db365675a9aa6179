"""Counting for Zheng's search: what one condition more, or one fewer, would do at every node.

A row's *votes* are how many of its node's chosen conditions it meets. A further condition lifts a
row to $m$ votes only if the row has $m - 1$ and meets it. Taking one away drops a row below $m$
only if it has exactly $m$ and meets it. So one count of condition by votes by class scores every
change, for every $m$.
"""

from typing import NamedTuple

import numpy as np

from mlref.backend import Array, array_namespace, to_device, to_host
from mlref.criteria import information_gain
from mlref.data import Examples
from mlref.errors import InputError
from mlref.features.constructing.conditions import Not
from mlref.kernels.blocks import block_size
from mlref.kernels.counting import count, running_totals
from mlref.rules.rule_list import Condition

MAX_COUNTS = 200_000_000
"""The limit on conditions times rows, and on conditions times classes times 500."""

_YES, _NO, _UNKNOWN = range(3)


class Move(NamedTuple):
    """One step of a climb, and the feature that it reaches.

    Attributes:
        condition: The condition that is added or dropped.
        chosen: The feature's conditions.
        m: How many of them must hold.
        gain: Its information gain.
        cost: The bits that it takes to write down.
        worth: The bits that it saves over all the node's rows, less that cost.
    """

    condition: int
    chosen: tuple[int, ...]
    m: int
    gain: float
    cost: float
    worth: float

    @property
    def n(self) -> int:
        """How many conditions the feature has."""
        return len(self.chosen)

    @property
    def adds(self) -> bool:
        """Whether the condition is added."""
        return self.condition in self.chosen


class Votes:
    """Holds every row's answer to every question, and its votes at the level being searched.

    Attributes:
        conditions: Each question, followed by its negation.
    """

    def __init__(self, training: Examples, questions: list[Condition]) -> None:
        present, classes = np.unique(training.y, return_inverse=True)
        cells, self._n_classes = training.X.cells, len(present)
        if 2 * len(questions) * max(len(cells), 500 * len(present)) > MAX_COUNTS:
            raise InputError(
                f"{2 * len(questions):,} conditions are too many to search with {len(cells):,} "
                f"rows of {len(present):,} classes. Choose fewer columns first, or sample the rows."
            )
        self.conditions = [each for question in questions for each in (question, Not(question))]
        answers = np.empty((len(questions), len(cells)), dtype=np.int8)
        for answer, question in zip(answers, questions, strict=True):
            answer[:] = np.where(question.holds(cells), _YES, _NO)
            answer[np.isnan(cells[:, question.column])] = _UNKNOWN
        self._all_answers, self._all_classes = to_device(answers), to_device(classes)
        self._all_weights = None if training.X.weights is None else to_device(training.weights)

    def begin(self, nodes: list[Array]) -> None:
        """Start some nodes, given the rows of each, with no condition chosen."""
        self._row = to_device(np.concatenate(nodes))
        self._node = to_device(np.arange(len(nodes)).repeat([len(rows) for rows in nodes]))
        self._votes = self._row * 0

    def change(self, moves: list[Move | None]) -> None:
        """Make each node's move. A node with none leaves, and the others are numbered afresh."""
        changes = np.array([(m.condition, 1 if m.adds else -1) if m else (0, 0) for m in moves]).T
        number = np.abs(changes[1]).cumsum() - 1
        condition, sign, node = to_device(np.vstack([changes, number])).take(self._node, axis=1)
        meets = self._all_answers[condition // 2, self._row] == condition % 2
        (stay,) = sign.nonzero()
        self._votes = (self._votes + sign * meets).take(stay)
        self._row, self._node = self._row.take(stay), node.take(stay)

    def gains(self, chosen: Array) -> Array:
        """The gain of "at least $m$" if each condition were added, or dropped if it is `chosen`.

        Args:
            chosen: A mask of shape `(nodes, conditions)`.

        Returns:
            On the host, shape `(nodes, conditions, m)`, with $m$ counted from 1.
        """
        xp, most = array_namespace(self._row), int(chosen.sum(axis=1).max()) + 1
        shape = (self._n_classes, most + 1, len(chosen))
        group = (self._all_classes.take(self._row) * shape[1] + self._votes) * shape[2] + self._node
        weight = None if self._all_weights is None else self._all_weights.take(self._row)
        exactly = count([group], [int(np.prod(shape))], weight).reshape(*shape, 1)
        at_most = running_totals(exactly, axis=1)
        total = at_most[:, -1:]
        at_least = (total - at_most)[:, :-1]

        gains, is_chosen = [], to_device(chosen)
        step = max(1, 2 * block_size() // max(len(group), exactly.size))
        for start in range(0, len(self._all_answers), step):
            answers = self._all_answers[start : start + step].take(self._row, axis=1)
            place = xp.arange(len(answers))[:, None]
            met = count([group[None], place, answers], (exactly.size, len(answers), 3), weight)
            met = met[..., :_UNKNOWN].reshape(*shape, -1)  # classes, votes, nodes, conditions
            dropping = is_chosen[:, 2 * start : 2 * (start + step)]
            true = at_least + xp.where(dropping, -met[:, 1:], met[:, :-1])
            table = xp.maximum(xp.stack([true, total - true]), 0)
            gains.append(information_gain(table.transpose(3, 4, 2, 0, 1)))
        return to_host(xp.concatenate(gains, axis=1))
