"""Conjunctions, disjunctions and M-of-N features (Zheng, 1998 and 2000).

"At least M of these N conditions hold" is a conjunction when M = N, and a disjunction when M = 1,
so one search builds all three. Zheng grows a tree, and at each node climbs to one new feature by
adding or dropping a condition at a time, preferring features that take few bits to write down.

Our choices: the tree is thrown away, and its features become columns for any learner. A feature's
worth is the bits that it saves less the bits that it costs. Thresholds are those of a C4.5 tree.
An unknown value meets no condition, so a feature has no gaps.
"""

from abc import abstractmethod
from dataclasses import dataclass
from typing import ClassVar, NamedTuple

import numpy as np

from mlref.backend import Array
from mlref.criteria import first_best
from mlref.data import Attribute, Examples, Header
from mlref.errors import require
from mlref.features.constructing.climb import Climb
from mlref.features.constructing.conditions import Not, questions
from mlref.features.constructing.construction import TRUTH, Construction, Feature
from mlref.features.constructing.narration import tell_climb
from mlref.features.constructing.votes import Votes
from mlref.rules.rule_list import Condition
from mlref.working import Step


class AtLeast(NamedTuple):
    """True where at least `m` of the `conditions` hold."""

    m: int
    conditions: tuple[Condition | Not, ...]
    header: Header

    def values(self, cells: Array) -> Array:
        """Whether it is true of each row."""
        return sum(condition.holds(cells) for condition in self.conditions) >= self.m

    @property
    def attribute(self) -> Attribute:
        """A column named by its definition."""
        texts = [condition.text(self.header) for condition in self.conditions]
        if 1 < self.m < len(texts):
            return Attribute(f"at least {self.m} of ({', '.join(texts)})", TRUTH)
        return Attribute(f"({(' or ' if self.m == 1 else ' and ').join(texts)})", TRUTH)


class Part(NamedTuple):
    """A node of the tree: the tests that lead to it, in words, and its rows."""

    path: list[str]
    rows: Array


@dataclass(eq=False, repr=False, kw_only=True)
class Zheng(Construction):
    """What the three kinds of feature share.

    Attributes:
        max_conditions: The most conditions in one feature.
        patience: A climb ends after this many steps that find nothing better.
    """

    max_conditions: int = 10
    patience: int = 5

    limits = (*Construction.limits, "max_conditions", "patience")

    sides: ClassVar[tuple[int, ...]] = (0, 1)
    """A condition and its negation gain the same but lead different ways, so both start a climb."""

    @abstractmethod
    def choices_of_m(self, n: int) -> range:
        """What M may be, with `n` conditions."""

    def _construct(self, training: Examples, steps: list[Step] | None) -> list[Feature]:
        require("max_conditions", self.max_conditions, at_least=2, at_most=30, whole=True)
        require("patience", self.patience, at_least=1, whole=True)
        votes = Votes(training, questions(training, self.thresholds, self.threshold_depth))
        found: dict[AtLeast, float] = {}
        level = [Part([], np.arange(len(training.y)))] if votes.conditions else []
        for _ in range(self.keep):  # a level at a time, and only its heaviest impure nodes
            level = [node for node in level if np.ptp(training.y[node.rows])]
            level = sorted(level, key=lambda node: -training.weights[node.rows].sum())[: self.keep]
            if not level or len(found) >= self.keep:
                break
            climbs, below = self._climbs(training, votes, [node.rows for node in level]), []
            for (path, rows), climb in zip(level, climbs, strict=True):
                chosen = tuple(votes.conditions[c] for c in climb.best.chosen)
                test, node = AtLeast(climb.best.m, chosen, training.header), training.only(rows)
                if steps is not None:
                    steps.append(tell_climb(path, node, votes, climb.moves, climb.best, test))
                if climb.best.worth > 0:
                    holds, name = test.values(node.X.cells), test.attribute.name
                    below += [Part([*path, name], rows[holds])]
                    below += [Part([*path, f"not {name}"], rows[~holds])]
                    if len(test.conditions) > 1:  # one condition alone is nothing new
                        found[test] = found.get(test, 0) + climb.best.worth
            level = below
        return [*sorted(found, key=lambda test: -round(found[test], 6))]

    def _climbs(self, training: Examples, votes: Votes, level: list[Array]) -> list[Climb]:
        """The best climb at each node of a level. They step together, to share the counting."""
        side = np.arange(len(votes.conditions)) % 2
        weights = [float(training.weights[rows].sum()) for rows in level]
        nodes = [
            [
                Climb(self.choices_of_m, self.max_conditions, weight, side == s, self.patience)
                for s in self.sides
            ]
            for weight in weights
        ]
        climbs = [climb for node in nodes for climb in node]
        votes.begin([rows for rows in level for _ in self.sides])
        while climbs:
            gains = votes.gains(np.array([climb.chosen for climb in climbs]))
            moves = [climb.step(mine) for climb, mine in zip(climbs, gains, strict=True)]
            votes.change(moves)
            climbs = [climb for climb, move in zip(climbs, moves, strict=True) if move]
        return [node[first_best([climb.best.worth for climb in node])] for node in nodes]


@dataclass(eq=False, repr=False, kw_only=True)
class Conjunctions(Zheng):
    """Adds columns that say whether all of some conditions hold."""

    name = "Conjunctions"

    def choices_of_m(self, n: int) -> range:
        """All of them."""
        return range(n, n + 1)


@dataclass(eq=False, repr=False, kw_only=True)
class Disjunctions(Zheng):
    """Adds columns that say whether any of some conditions holds."""

    name = "Disjunctions"

    def choices_of_m(self, n: int) -> range:
        """One of them."""
        return range(1, 2)


@dataclass(eq=False, repr=False, kw_only=True)
class MOfN(Zheng):
    """Adds columns that say whether at least M of N conditions hold.

    Examples:
        >>> from itertools import product
        >>> ballots = list(product(["no", "yes"], repeat=3)) * 10
        >>> print(MOfN().fit(ballots, [ballot.count("yes") >= 2 for ballot in ballots]))
        1 feature added
          at least 2 of (x0 = yes, x1 = yes, x2 = yes)
    """

    name = "M-of-N features"
    sides = (0,)  # negating every condition gives the same split, with another M

    def choices_of_m(self, n: int) -> range:
        """Any number of them."""
        return range(1, n + 1)
