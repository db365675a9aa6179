r"""How sure is each arc? MCMC over orders of the variables (Friedman and Koller, 2003).

Given an order, each variable chooses its parents alone, so a sum over all the graphs that fit the
order becomes a product of small sums:

$$P(D \mid \prec) \propto \prod_i \sum_{U \prec X_i} \mathrm{score}(X_i, U)$$

An arc's probability given the order is the share of its child's sum that has it. A Markov chain
visits orders in proportion to $P(D \mid \prec)$, and those shares are averaged.

All orders are equally likely beforehand, and so are all parent sets. As the paper points out, a
graph that fits many orders therefore counts many times.

Our choices. The paper's chain swaps two variables, which is seldom accepted once there are many
rows. Ours is a Gibbs sampler: it takes each variable out in turn, and draws a new place for it. The
burn-in is annealed, so that a poor start does not trap it. Several chains start from random orders,
and the result says how well they agree. Missing values are refused.
"""

import itertools
import math
from collections.abc import Iterator
from dataclasses import dataclass
from typing import Any

import numpy as np

from mlref import progress
from mlref.backend import Array
from mlref.errors import require
from mlref.estimates import TOLERANCE
from mlref.kernels.counting import count
from mlref.logs import LOWEST, log, softmax
from mlref.networks import narration
from mlref.networks.equivalence import members
from mlref.networks.graph import Arc
from mlref.networks.node import check_cells
from mlref.networks.structure.knowledge import Knowledge
from mlref.networks.structure.scores import Score
from mlref.networks.structure.search import Search
from mlref.settings import generator
from mlref.working import Figures, Trace, Working

MOST_SCORED, MOST_KEPT = 2**20, 2**16
"""How many parent sets it is affordable to score, and to add up at every step."""

FEW_CANDIDATES = 15
"""How many candidate parents a variable has by default, if all are not affordable."""

NEGLIGIBLE = 1e-4
"""Parent sets are dropped if together they add less than this share to any order's sum."""

AGREEMENT = 0.25
"""Chains agree if no arc's probability differs among them by more than this."""

FIRST_TEMPERATURE = 100
"""The burn-in divides log probabilities by this at first, and by 1 at its end."""

ParentSets = dict[tuple[int, ...], float]
"""The log score of each set of parents that one variable may have."""


def order_mcmc(
    data: Any,
    score: Score = "bdeu",
    *,
    steps: int | None = None,
    burn_in: int | None = None,
    chains: int = 4,
    max_parents: int = 3,
    candidates: int | None = None,
    knowledge: Knowledge | None = None,
    sample_size: float = 1.0,
    random_state: Any = 0,
    working: Working | None = None,
) -> "ArcPosteriors":
    """The posterior probability of each arc.

    Args:
        data: A table, a data set or a frame, without missing values.
        score: `"bdeu"` or `"k2"`; or `"bic"`, which approximates them.
        steps: How many steps each chain makes after the burn-in; by default 200 for each variable.
            A step moves one variable, and the order is averaged once in each sweep through them.
        burn_in: How many to make first, and throw away; by default 100 for each variable.
        chains: How many chains to run and compare.
        max_parents: The most parents that a variable may have.
        candidates: How many possible parents each variable has: those that score best alone. Arcs
            from the others get no probability. By default all, if that is affordable, and
            otherwise 15: those in its best parent sets, if all sets could at least be scored.
        knowledge: What is known of the graph. `independent` is refused, since it does not
            divide among the families.
        sample_size: BDeu's equivalent sample size.
        random_state: The chains' seed.
        working: A working to write the chains' progress into.
    """
    trace = Trace(steps=working.steps) if working else None
    options: dict[str, Any] = {"max_parents": max_parents, "refuses": ["independent"]}
    search = Search("Order MCMC", data, score, sample_size, knowledge, **options)
    random = generator(random_state)
    n = len(search.names)
    steps = 200 * n if steps is None else steps
    burn_in = 100 * n if burn_in is None else burn_in
    require("steps", steps, at_least=1, whole=True)
    require("burn_in", burn_in, at_least=0, whole=True)
    require("chains", chains, at_least=2, at_most=100, whole=True)
    families = Families(search, candidates)

    shares = np.zeros((chains, n, n))  # each chain's mean of P(x → y | order, data)
    changes = 0
    log_likelihoods: dict[int, list[float]] = {}  # at twenty steps of each chain
    for chain in range(chains):
        visits = walk(families, search.known.earlier, burn_in, random)
        for step, (order, has_changed) in enumerate(itertools.islice(visits, burn_in + steps)):
            if step >= burn_in:
                changes += has_changed
                if (step - burn_in) % n == 0:
                    shares[chain] += families.arc_shares(order) / math.ceil(steps / n)
            if step % math.ceil((burn_in + steps) / 20) == 0:
                progress.report("Order MCMC", (chain + step / (burn_in + steps)) / chains)
                log_likelihoods.setdefault(step, []).append(families.log_likelihood(order))
    result = _summary(search, families, shares, changes / (chains * steps))
    if trace:
        narration.chains(trace, log_likelihoods, burn_in, result)
    return result


def walk(
    families: "Families", earlier: Array, burn_in: int, random: np.random.Generator
) -> Iterator[tuple[list[int], bool]]:
    """One chain's order after each step, for ever, and whether the step changed it.

    `earlier[x, y]` says that x is known to come before y.
    """
    n = len(earlier)
    order = np.argsort(earlier.sum(axis=0) + random.random(n)).tolist()  # a random legal order
    for step in itertools.count():
        variable = step % n
        others = [x for x in order if x != variable]
        # It may go anywhere after those known to be earlier, and before those known to be later.
        first = max(members(earlier[others, variable]), default=-1) + 1
        last = min(members(earlier[variable, others]), default=n - 1)
        logs = families.of_each_place(variable, others)[first : last + 1]
        temperature = FIRST_TEMPERATURE ** (1 - step / burn_in) if step < burn_in else 1
        # P(place) ∝ P(data | order)^(1 / temperature)
        place = first + random.choice(len(logs), p=softmax(logs / temperature))
        has_changed = order[place] != variable
        order = [*others[:place], variable, *others[place:]]
        yield order, has_changed


class Families:
    """Every parent set that each variable may have, scored once before the chains start.

    Attributes:
        children: The variable that each set belongs to.
        parents: Shape `(max_parents, sets)`, padded with a dummy, `n`, that is always first.
        scores: The log score of each set.
        candidates: The most candidate parents that a variable has.
        unconsidered: Whether x → y is allowed, but x is not one of y's candidates.
    """

    def __init__(self, search: Search, candidates: int | None) -> None:
        n = self.n = len(search.names)
        width = max(1, min(search.max_parents, n - 1))

        def n_sets(candidates: int) -> int:
            return n * sum(math.comb(min(candidates, n - 1), size) for size in range(width + 1))

        tries_all = candidates is None and n_sets(n) <= MOST_SCORED
        if candidates is None:
            candidates = n if tries_all else FEW_CANDIDATES
        require("candidates", candidates, at_least=1, whole=True)
        remedy = "Lower max_parents or candidates."
        check_cells("The list of parent sets", n_sets(candidates) * width, remedy)

        # A pool is a variable's possible parents, best first. The first few are its candidates.
        pools = [_best_alone(search, child) for child in range(n)]
        sets = [_parent_sets(search, child, pools[child][:candidates]) for child in range(n)]
        if tries_all and sum(map(len, sets)) > MOST_KEPT:
            candidates = FEW_CANDIDATES
            pools = [_best_together(pools[child], sets[child]) for child in range(n)]
            sets = [_parent_sets(search, child, pools[child][:candidates]) for child in range(n)]

        self.candidates = min(candidates, n - 1)
        self.unconsidered = np.zeros((n, n), dtype=bool)
        for child, pool in enumerate(pools):
            self.unconsidered[pool[candidates:], child] = True
        self.children = np.arange(n).repeat([len(own) for own in sets])
        self.scores = np.array([score for own in sets for score in own.values()])
        padded = [parents + (n,) * (width - len(parents)) for own in sets for parents in own]
        self.parents = np.array(list(zip(*padded, strict=True)))

    def of_each_place(self, variable: int, others: list[int]) -> Array:
        """ln P(data | order) with the variable first, second, and so on among the others."""
        position = self._positions(others)
        last_parent = position[self.parents].max(axis=0)  # as if the variable came first

        # Another child may use the variable as a parent only if it comes after the variable.
        fits = np.flatnonzero(last_parent < position[self.children])
        fits_without = fits[(self.parents.take(fits, axis=1) != variable).all(axis=0)]
        if_after = self._log_sums(fits, self.children)[others]
        if_before = self._log_sums(fits_without, self.children)[others]
        before = np.append(0, if_before.cumsum())  # for each place, the children before it
        after = np.append(if_after[::-1].cumsum()[::-1], 0)

        # One of the variable's own sets fits at every place after its last parent.
        new_here = self._log_sums(np.flatnonzero(self.children == variable), last_parent + 1)
        return before + np.logaddexp.accumulate(new_here) + after

    def log_likelihood(self, order: list[int]) -> float:
        """ln P(data | order)."""
        return float(self._fitting(order)[1].sum())

    def arc_shares(self, order: list[int]) -> Array:
        """P(x → y | order, data), as a matrix."""
        sets, sums = self._fitting(order)
        shares = np.exp(self.scores[sets] - sums[self.children[sets]])
        indices = [self.parents[:, sets], self.children[sets]]
        return count(indices, (self.n + 1, self.n), shares)[: self.n]

    def _fitting(self, order: list[int]) -> tuple[Array, Array]:
        """The sets that lie wholly before their child, and the logarithm of each child's sum."""
        position = self._positions(order)
        sets = np.flatnonzero(position[self.parents].max(axis=0) < position[self.children])
        return sets, self._log_sums(sets, self.children)

    def _log_sums(self, sets: Array, group_of: Array) -> Array:
        """The log-sum-exp of these sets' scores, within each of `n` groups."""
        scores, groups = self.scores[sets], group_of[sets]
        largest = np.full(self.n, LOWEST)
        np.maximum.at(largest, groups, scores)
        return largest + log(count([groups], [self.n], np.exp(scores - largest[groups])))

    def _positions(self, order: list[int]) -> Array:
        """Each variable's place in the order. It is −1 for one that is absent, and the dummy."""
        position = np.full(self.n + 1, -1)
        position[order] = np.arange(len(order))
        return position


def _best_alone(search: Search, child: int) -> list[int]:
    """The parents that a variable may have but need not, by their score with the required ones."""
    required = members(search.known.required[:, child])
    ranked = np.argsort(-search.scorer.with_each(child, required), kind="stable").tolist()
    return [x for x in ranked if search.known.allowed[x, child] and x not in required]


def _best_together(pool: list[int], sets: ParentSets) -> list[int]:
    """The same parents, by the best set that each is in."""
    best = {x: sets[parents] for parents in sorted(sets, key=sets.__getitem__) for x in parents}
    return sorted(pool, key=lambda x: -best.get(x, -math.inf))


def _parent_sets(search: Search, child: int, pool: list[int]) -> ParentSets:
    """The score of the required parents with each subset of the pool, unless it is negligible.

    Any order that a set fits, its subsets fit too. So a set adds no larger a share to any order's
    sum than its score over its best subset's.
    """
    progress.report("Scoring parent sets", child / len(search.names))
    required = tuple(members(search.known.required[:, child]))
    scores: ParentSets = {(): search.scorer.family(child, required)}
    best = dict(scores)  # of each set and its subsets
    for size in range(1, search.max_parents - len(required) + 1):
        for extra in itertools.combinations(pool, size):
            with_each = search.scorer.with_each(child, required + extra[:-1])
            scores[extra] = float(with_each[extra[-1]])
            subsets = itertools.combinations(extra, size - 1)
            best[extra] = max(scores[extra], *(best[subset] for subset in subsets))
    share = {extra: math.exp(scores[extra] - best[extra]) for extra in scores}
    ranked = sorted(share, key=share.__getitem__)
    dropped = np.cumsum([share[extra] for extra in ranked]).searchsorted(NEGLIGIBLE)
    return {required + extra: scores[extra] for extra in ranked[dropped:]}


@dataclass(frozen=True)
class ArcPosteriors:
    """`posteriors["smoke", "lung"]` is the probability of the arc smoke → lung.

    It is NaN for an arc that was never considered.

    Attributes:
        probabilities: The same for every arc that was considered, likeliest first.
        acceptance: The share of steps that changed the order. Near 0, the chains hardly moved.
        spread: For each of those arcs, its highest probability in any chain less its lowest.
        unconsidered: The arcs whose parent was not among its child's candidates.
        candidates: The most candidate parents that a variable had.
    """

    probabilities: dict[Arc, float]
    acceptance: float
    spread: dict[Arc, float]
    unconsidered: frozenset[Arc]
    candidates: int

    @property
    def arcs(self) -> list[Arc]:
        """The arcs that are more likely there than not. They need not form a network."""
        return [arc for arc, p in self.probabilities.items() if p > 0.5 + TOLERANCE]

    @property
    def disagreement(self) -> float:
        """The largest spread of any arc."""
        return max(self.spread.values(), default=0.0)

    @property
    def notes(self) -> list[str]:
        """How far the probabilities can be trusted, in words."""
        notes = [f"The chains agree on every arc to within {self.disagreement:.2f}."]
        if self.disagreement > AGREEMENT:
            notes = [
                f"The chains disagree by up to {self.disagreement:.2f}. Do not trust an arc with a "
                "wide spread, or raise steps and burn_in (--steps, --burn-in)."
            ]
        if self.unconsidered:
            notes.append(
                f"Each variable had only {self.candidates} candidate parents. The other "
                f"{len(self.unconsidered):,} arcs have no probability, and these figures assume "
                "that they are absent. To consider more, raise candidates (--candidates)."
            )
        return notes

    def table(self) -> Figures:
        """The arcs whose probability is at least 0.05."""
        rows = [
            [" → ".join(arc), f"{p:.3f}", f"{self.spread[arc]:.2f}"]
            for arc, p in self.probabilities.items()
            if p >= 0.05
        ]
        return Figures(["arc", "probability", "spread"], rows)

    def __getitem__(self, arc: Arc) -> float:
        return math.nan if arc in self.unconsidered else self.probabilities[arc]

    def __repr__(self) -> str:
        return Working("The arcs", [self.table(), *self.notes]).to_text()


def _summary(search: Search, families: Families, shares: Array, acceptance: float) -> ArcPosteriors:
    names = search.names
    mean = shares.mean(axis=0).clip(max=1)
    spread = np.ptp(shares, axis=0)
    pairs = sorted(itertools.permutations(range(len(names)), 2), key=lambda pair: -mean[pair])
    arcs = {(names[x], names[y]): (x, y) for x, y in pairs}
    considered = {arc: pair for arc, pair in arcs.items() if not families.unconsidered[pair]}
    return ArcPosteriors(
        probabilities={arc: float(mean[pair]) for arc, pair in considered.items()},
        acceptance=acceptance,
        spread={arc: float(spread[pair]) for arc, pair in considered.items()},
        unconsidered=frozenset(arcs.keys() - considered.keys()),
        candidates=families.candidates,
    )
