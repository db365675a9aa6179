r"""A genetic search for a rule base (Ishibuchi, Nakashima and Murata, 1999, "Performance evaluation
of fuzzy classifier systems for multidimensional pattern classification problems", IEEE Trans.
SMC-B 29).

An individual is one premise, with a gene for each variable: a term of the grid, or "don't care".
Its class and its certainty are not genes, but are worked out as in `grid.py`. The population is the
rule base, so the rules compete for rows. This is called the Michigan approach.

1. **Start** with random premises.
2. **Judge.** Classify the training rows. A row is *won* by the rule whose strength times certainty
   is highest. A rule's fitness is the rows that it wins and gets right, less a `penalty` for each
   that it wins and gets wrong.
3. **Select** pairs of parents, with chances in proportion to their fitness above the least.
4. **Cross** each pair, by taking each gene from either parent, and **mutate** a few genes.
5. **Replace** the least fit fifth of the rules by the children, and go back to step 2.

The answer is the generation that got the most rows right.

Our choices: the parameters' defaults are ours. A random gene is "don't care" so often that a random
premise has about two conditions, since a long one fits no row. A pair has one child. A tie goes to
the earlier rule or generation. Rules that win no training row are dropped from the answer.
"""

from dataclasses import dataclass, replace
from typing import Any

import numpy as np

from mlref import progress
from mlref.backend import Array, ArrayLike
from mlref.data import Examples
from mlref.errors import InputError
from mlref.estimates import TINY, TOLERANCE, first_best, shares
from mlref.fuzzy.rules import narration
from mlref.fuzzy.rules.base import FuzzyRule, check_work
from mlref.fuzzy.rules.grid import ANY, Grid, GridLearner, premise_of
from mlref.settings import generator, parameter
from mlref.working import Trace

MAX_SUPPORTS = 20_000_000
"""The most rules × training rows."""


def chances(fitness: ArrayLike) -> Array:
    r"""The roulette wheel: $P(R) = (f(R) - f_{\min}) / \sum_S (f(S) - f_{\min})$.

    If all are equally fit, they are equally likely.

    Examples:
        >>> print(chances([5, 2, 3]))
        [0.75 0.   0.25]
    """
    above = np.asarray(fitness) - np.min(fitness)
    return shares(above if above.any() else above + 1)


def wins(grid: Grid, rules: list[FuzzyRule], support: Array) -> tuple[Array, Array]:
    """The weight of the rows that each rule wins and gets right, and that it wins and gets wrong.

    `support` is each rule's strength times its certainty, shape `(rules, rows)`.
    """
    highest = support.max(axis=0)
    winner = first_best((support / (highest + TINY)).T)  # scaled, or tiny supports would all tie
    won = grid.weights * (highest > 0)  # a row that fires no rule is won by none
    is_right = np.array([rule.label for rule in rules])[winner] == grid.y
    right = np.bincount(winner, won * is_right, len(rules))
    wrong = np.bincount(winner, won * ~is_right, len(rules))
    return right, wrong


@dataclass(eq=False, repr=False, kw_only=True)
class GeneticRules(GridLearner):
    """Short fuzzy rules on a fixed grid, bred by a genetic algorithm."""

    terms: int = 5
    population: int = parameter(60, "How many rules compete.", at_least=2, at_most=10_000)
    generations: int = parameter(
        200, "How many times the least fit are replaced.", at_least=0, at_most=100_000
    )
    mutation: float = parameter(
        0.1, "The chance that a child's gene is drawn afresh.", at_least=0, at_most=1
    )
    penalty: float = parameter(
        1.0, "What a wrong row costs a rule, where a right one earns 1.", at_least=0, at_most=1e6
    )
    random_state: Any = parameter(0, "The seed of the search.")

    name = "Fuzzy rules by a genetic search"

    def _fit(self, training: Examples, trace: Trace | None) -> None:
        grid = self.on_grid(training)
        random = generator(self.random_state)
        self._check_size(len(grid.y))
        genes = self.random_genes(grid, self.population, random)  # step 1
        rules = [FuzzyRule((), 0)] * self.population  # blank, until they are worked out below
        support = np.zeros((self.population, len(grid.y)))
        new = np.arange(self.population)  # the individuals whose genes have changed
        history: list[float] = []

        for generation in range(self.generations + 1):
            progress.report("Breeding rules", generation / (self.generations + 1))
            for i in new:
                rules[i] = grid.rule(premise_of(genes[i].tolist()))
                rows, strength = grid.base.fire(rules[i].conditions, grid.conditions)
                support[i] = 0
                support[i, rows] = strength * rules[i].truth

            right, wrong = wins(grid, rules, support)  # step 2
            accuracy = right.sum() / grid.weights.sum()
            if accuracy > max(history, default=-1) + TOLERANCE:
                winners = np.flatnonzero(right + wrong)
                best = [(rules[i], right[i], wrong[i]) for i in winners]
            history.append(accuracy)

            # Steps 3 to 5.
            fitness = right - self.penalty * wrong
            least_fit_first = np.argsort(fitness, kind="stable")
            new = least_fit_first[: max(self.population // 5, 1)]
            genes[new] = self.children(grid, genes, fitness, len(new), random)

        best.sort(key=lambda entry: (entry[0].label, -entry[1]))  # by class, and most right first
        self.rules_ = replace(grid.base, rules=[rule for rule, _, _ in best])
        if trace:
            narration.generations(trace, self, history, best)

    def random_genes(self, grid: Grid, n: int, random: np.random.Generator) -> Array:
        """The genes of `n` random premises, shape `(n, variables)`."""
        n_terms = np.array(grid.n_terms)
        terms = (random.random((n, len(n_terms))) * n_terms).astype(int)
        cares = random.random(terms.shape) < 2 / max(len(n_terms), 3)  # about two genes in each
        return np.where(cares & (n_terms > 1), terms, ANY)

    def children(
        self, grid: Grid, genes: Array, fitness: Array, n: int, random: np.random.Generator
    ) -> Array:
        """The genes of `n` children: selection, uniform crossover and mutation."""
        mothers, fathers = genes[random.choice(len(genes), (2, n), p=chances(fitness))]
        crossed = np.where(random.random(mothers.shape) < 0.5, mothers, fathers)
        mutates = random.random(crossed.shape) < self.mutation
        return np.where(mutates, self.random_genes(grid, n, random), crossed)

    def _check_size(self, rows: int) -> None:
        if self.population * rows > MAX_SUPPORTS:
            raise InputError(
                f"{self.population:,} rules on {rows:,} rows are over the limit of "
                f"{MAX_SUPPORTS:,} rules times rows. Lower population, or take a sample."
            )
        check_work(self.population * self.generations, rows, "Lower population or generations")
