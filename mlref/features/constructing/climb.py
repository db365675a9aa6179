"""Zheng's greedy search for one feature at one node: add or drop a condition at a time."""

import math
from collections.abc import Callable

import numpy as np

from mlref.backend import Array
from mlref.criteria import TOLERANCE, first_best
from mlref.features.constructing.votes import Move


def coding_cost(n: int, conditions: int, choices_of_m: int = 1) -> float:
    r"""The bits that it takes to name $N$ of the $C$ conditions, and one of the choices of $M$.

    $$\mathrm{cost} = \log_2 \binom{C}{N} + \log_2 \mathrm{choices}$$

    Examples:
        >>> print(f"{coding_cost(3, 16, choices_of_m=3):.2f}")
        10.71
    """
    return math.log2(math.comb(conditions, n) * choices_of_m)


class Climb:
    """The search at one node. Conditions go by number, each followed by its negation.

    Args:
        choices_of_m: What M may be, with some number of conditions.
        most: The most conditions.
        weight: The weight of the node's rows.
        first: Which conditions the climb may start from.
        patience: The climb ends after this many steps that find nothing better.
    """

    def __init__(
        self,
        choices_of_m: Callable[[int], range],
        most: int,
        weight: float,
        first: Array,
        patience: int,
    ) -> None:
        self.choices_of_m, self.most, self.weight, self.first = choices_of_m, most, weight, first
        self.patience = patience
        self.chosen = np.zeros(len(first), dtype=bool)
        self.moves: list[Move] = []

    @property
    def best(self) -> Move:
        """The move that reached the feature of most worth."""
        return self.moves[first_best([move.worth for move in self.moves])]

    def step(self, gains: Array) -> Move | None:
        """Make one move, or give `None` when the climb is over.

        Args:
            gains: What each change would gain, of shape `(conditions, m)`.
        """
        move = None if self._is_stale() else self._drop(gains) or self._add(gains)
        if move:
            self.chosen[move.condition] = move.adds
            self.moves.append(move)
        return move

    def _is_stale(self) -> bool:
        return len(self.moves) > self.patience and self.best in self.moves[: -self.patience]

    def _drop(self, gains: Array) -> Move | None:
        """The best drop, if it beats all features of that size so far. So there are no loops."""
        n = int(self.chosen.sum()) - 1
        if n < 2:
            return None
        move = self._best_move(gains, self.chosen, n)
        record = max(earlier.gain for earlier in self.moves if earlier.n == n)
        return move if move.gain > record + TOLERANCE else None

    def _add(self, gains: Array) -> Move | None:
        """The best addition, even if it gains less. A chosen condition rules out its negation."""
        n = int(self.chosen.sum()) + 1
        allowed = self.first if n == 1 else ~self.chosen.reshape(-1, 2).any(axis=1).repeat(2)
        return self._best_move(gains, allowed, n) if n <= self.most and allowed.any() else None

    def _best_move(self, gains: Array, allowed: Array, n: int) -> Move:
        """The allowed change, with its M, that gains most. It leaves `n` conditions."""
        choices, places = self.choices_of_m(n), np.flatnonzero(allowed)
        gains = gains[places, choices.start - 1 : choices.stop - 1]
        # Adding a condition that changes nothing, as one that the others imply, is a last resort.
        is_idle = n > self.chosen.sum() > 0 and np.abs(gains - self.moves[-1].gain) < 1e-12
        place, m = divmod(int(first_best(np.where(is_idle, -1, gains).ravel())), len(choices))
        condition, gain = int(places[place]), float(gains[place, m])
        chosen = sorted({*np.flatnonzero(self.chosen).tolist()} ^ {condition})
        cost = coding_cost(n, len(allowed), len(choices))
        return Move(condition, tuple(chosen), choices[m], gain, cost, self.weight * gain - cost)
