"""Conjunctions, disjunctions and M-of-N features (Zheng, 1998 and 2000).

"At least M of these N conditions hold" is a conjunction when M = N, and a disjunction when M = 1,
so one search builds all three. Zheng grows a tree, and at each node climbs to one new feature:

1. Start with the condition that gains most.
2. Drop a condition, if that gives the best feature of its size so far. Otherwise add the best one.
3. Repeat step 2 until it stops paying. Of the features on the way, take the one of most *worth*.
4. Divide the rows by that feature, and climb again on each side.

Our choices: a feature's worth is the bits that it saves less the bits that it costs. The tree is
thrown away, and its features become columns for any learner. Thresholds are those of a C4.5 tree.
A tie goes to the first condition and the lowest M. A missing value meets neither a condition nor
its negation, so a feature is never missing.
"""

import math
from abc import abstractmethod
from dataclasses import dataclass
from typing import ClassVar, NamedTuple

import numpy as np

from mlref.backend import Array, array_namespace, to_device, to_host
from mlref.criteria import information_gain
from mlref.data import Attribute, Examples, Header
from mlref.errors import InputError
from mlref.estimates import TOLERANCE, first_best
from mlref.features import narration
from mlref.features.construction import TRUTH, Construction
from mlref.kernels.blocks import portions
from mlref.kernels.counting import count, running_totals
from mlref.rules import Condition
from mlref.settings import parameter
from mlref.working import Trace

MAX_COUNTS = 200_000_000
"""The limit on conditions times rows, and on conditions times classes times 500."""


class Not(NamedTuple):
    """The negation of a condition."""

    condition: Condition

    def holds(self, cells: Array) -> Array:
        """Which rows meet it."""
        return ~(self.condition.holds(cells) | np.isnan(cells[:, self.condition.column]))

    def text(self, header: Header) -> str:
        """Such as `outlook != sunny`, `windy = false` or `humidity <= 75`."""
        condition = self.condition
        attribute = header.attributes[condition.column]
        if attribute.labels is None:
            return condition._replace(above=not condition.above).text(header)
        if len(attribute.labels) == 2:
            return condition._replace(values=(1 - condition.values[0],)).text(header)
        return f"{attribute.name} != {attribute.labels[condition.values[0]]}"


class AtLeast(NamedTuple):
    """A feature that is true where at least `m` of the `conditions` hold."""

    m: int
    conditions: tuple[Condition | Not, ...]
    header: Header

    def values(self, cells: Array) -> Array:
        """Whether it is true of each row."""
        return np.sum([condition.holds(cells) for condition in self.conditions], axis=0) >= self.m

    @property
    def attribute(self) -> Attribute:
        """A column named by its definition."""
        texts = [condition.text(self.header) for condition in self.conditions]
        if 1 < self.m < len(texts):
            return Attribute(f"at least {self.m} of ({', '.join(texts)})", TRUTH)
        return Attribute(f"({(' or ' if self.m == 1 else ' and ').join(texts)})", TRUTH)


class Part(NamedTuple):
    """The rows at a node of the tree. `meets` has shape `(conditions, rows)`."""

    meets: Array
    y: Array
    weights: Array

    @classmethod
    def of(cls, node: Examples, conditions: list[Condition | Not]) -> "Part":
        """Ask every condition of every row, and number the classes that occur."""
        meets = np.array([condition.holds(node.X.cells) for condition in conditions])
        _, y = np.unique(node.y, return_inverse=True)
        return cls(to_device(meets), to_device(y), to_device(node.weights))


class Move(NamedTuple):
    """The `condition` that is added or dropped, and the feature that this reaches: `m` of `chosen`.

    Conditions go by number, and each even one is followed by its negation.
    """

    condition: int
    chosen: tuple[int, ...]
    m: int
    gain: float
    cost: float
    worth: float

    @property
    def adds(self) -> bool:
        """Whether the condition is added."""
        return self.condition in self.chosen


def check_size(conditions: int, training: Examples) -> None:
    """Refuse a search with too much to count."""
    rows, classes = len(training.y), len(np.unique(training.y))
    if conditions * max(rows, 500 * classes) > MAX_COUNTS:
        raise InputError(
            f"{conditions:,} conditions are too many to search with {rows:,} rows of "
            f"{classes:,} classes. Choose fewer columns first, or sample the rows."
        )


def most_worth(moves: list[Move]) -> int:
    """The place of the move that reaches the feature of most worth."""
    return int(first_best([move.worth for move in moves]))


def gains_after(part: Part, chosen: tuple[int, ...], tried: Array, change: int) -> Array:
    """The gain of "at least M" once each tried condition is added (+1) or dropped (−1).

    The answer has a line for each tried condition, and a column for each M from 1 to the new N.
    """
    meets, y, weights = part
    xp = array_namespace(meets)
    shape = (len(chosen) + change + 1, int(y.max()) + 1)
    votes = meets[xp.asarray(chosen, dtype=int)].sum(axis=0)  # how many conditions each row meets
    gains = []
    for some in portions(len(tried), cells_each=max(len(y), math.prod(shape))):
        after = votes + change * meets[to_device(tried[some])]
        line = xp.arange(len(after))[:, None]
        exactly = count([line, after, y], (len(after), *shape), weights)  # by votes and class
        at_most = running_totals(exactly, axis=1)
        false = at_most[:, :-1]  # fewer than M votes
        true = at_most[:, -1:] - false
        gains.append(to_host(information_gain(xp.stack([true, false], axis=2))))
    return np.concatenate(gains)


@dataclass(eq=False, repr=False, kw_only=True)
class Zheng(Construction):
    """The search that the three kinds of feature share."""

    max_conditions: int = parameter(10, "The most conditions in a feature.", at_least=2, at_most=30)
    patience: int = parameter(
        5, "A climb ends after this many steps that find nothing better.", at_least=1
    )

    sides: ClassVar[tuple[int, ...]] = (0, 1)
    """A condition and its negation gain the same but lead different ways, so both start a climb."""

    @abstractmethod
    def choices_of_m(self, n: int) -> range:
        """What M may be, with `n` conditions."""

    def construct(self, training: Examples, trace: Trace | None) -> list[AtLeast]:
        """Step 4: grow the tree a level at a time, until it has `keep` features."""
        conditions = [each for q in self.questions(training) for each in (q, Not(q))]
        check_size(len(conditions), training)
        if not conditions:
            return []
        found: dict[AtLeast, float] = {}  # each feature's worth, over all the nodes that use it
        level: list[tuple[list[str], Examples]] = [([], training)]  # each node's path and rows
        for _ in range(self.keep):
            impure = [(path, node) for path, node in level if np.ptp(node.y)]
            heaviest = sorted(impure, key=lambda pair: -pair[1].weights.sum())[: self.keep]
            level = []
            for path, node in heaviest:
                moves = self.best_climb(Part.of(node, conditions))
                best = moves[most_worth(moves)]
                feature = AtLeast(best.m, tuple(conditions[c] for c in best.chosen), node.header)
                name = feature.attribute.name
                if trace:
                    narration.climb(trace, path, node, conditions, moves, best, name)
                if best.worth <= 0:
                    continue
                holds = feature.values(node.X.cells)
                level.append(([*path, name], node.only(holds)))
                level.append(([*path, f"not {name}"], node.only(~holds)))
                if len(best.chosen) > 1:  # one condition alone is nothing new
                    found[feature] = found.get(feature, 0) + best.worth
            if len(found) >= self.keep:
                break
        return sorted(found, key=lambda feature: -round(found[feature], 6))

    def best_climb(self, part: Part) -> list[Move]:
        """Of the climbs from each side, the one that reaches the feature of most worth."""
        climbs = [self.climb(part, side) for side in self.sides]
        summits = [moves[most_worth(moves)] for moves in climbs]
        return climbs[most_worth(summits)]

    def climb(self, part: Part, side: int) -> list[Move]:
        """Steps 1 to 3: every move of one climb. Side 1 starts from a negation, and 0 does not."""
        everything = np.arange(len(part.meets))
        moves = [self.best_move(part, None, everything[side::2])]
        while len(moves) - most_worth(moves) <= self.patience:
            last = moves[-1]
            n = len(last.chosen)
            if n > 2:
                drop = self.best_move(part, last, np.array(last.chosen))
                record = max(move.gain for move in moves if len(move.chosen) == n - 1)
                if drop.gain > record + TOLERANCE:  # so the climb never goes round in circles
                    moves.append(drop)
                    continue
            # A chosen condition rules out its negation.
            unused = everything[~np.isin(everything // 2, [c // 2 for c in last.chosen])]
            if n == self.max_conditions or not len(unused):
                break
            moves.append(self.best_move(part, last, unused))  # even if it gains less
        return moves

    def best_move(self, part: Part, last: Move | None, tried: Array) -> Move:
        """The condition, with its M, that gains most. Chosen ones are dropped, and others added."""
        chosen = last.chosen if last else ()
        change = -1 if tried[0] in chosen else +1
        n = len(chosen) + change
        choices = self.choices_of_m(n)
        gains = gains_after(part, chosen, tried, change)[:, choices.start - 1 : choices.stop - 1]
        merit = gains
        if last and change > 0:
            # Adding a condition that changes nothing, as one that others imply, is a last resort.
            merit = np.where(abs(gains - last.gain) < 1e-12, -1, gains)
        line, m = divmod(int(first_best(merit.ravel())), len(choices))
        condition = int(tried[line])
        gain = float(gains[line, m])
        # cost = log2 (C choose N) + log2 (choices of M)
        cost = math.log2(math.comb(len(part.meets), n) * len(choices))
        # worth = W × Gain − cost
        worth = float(part.weights.sum()) * gain - cost
        return Move(
            condition, tuple(sorted({*chosen} ^ {condition})), choices[m], gain, cost, worth
        )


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
