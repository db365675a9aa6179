r"""Rules from a fixed grid (Ishibuchi, Nozaki and Tanaka, 1992, "Distributed representation of
fuzzy rules and its application to pattern classification", Fuzzy Sets and Systems 52).

1. Cover each column's range with evenly spaced triangles. A *cell* has one term of each variable.
2. Take a cell as a premise. A row fires it to the product of its memberships, and $\beta_c$ is the
   total strength of the rows of class $c$.
3. The rule concludes the class of highest $\beta_c$. Its weight is its `certainty`. If no row
   fires the cell, or two classes tie, there is no rule.

The paper tries every cell, which is `cells="all"`. There are too many of those for more than a few
columns. So by default only the cells that some row fits best are tried, as Wang and Mendel (1992)
and Chi, Yan and Pham (1996) do.

Our choices: the outer terms are shoulders, and a nominal column's terms are its values. A missing
value meets every condition, and the cell of its row has no condition on that variable. A row that
fits two terms equally goes to the first. A row that is in several classes counts as in its
strongest.
"""

import itertools
import math
from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import partial
from typing import Literal

import numpy as np

from mlref import progress
from mlref.backend import Array, ArrayLike
from mlref.data import Examples
from mlref.errors import InputError
from mlref.estimates import TOLERANCE, first_best, shares
from mlref.fuzzy.rules import narration
from mlref.fuzzy.rules.base import Condition, FuzzyRule, Premise, RuleBase, RuleLearner, check_work
from mlref.fuzzy.sets import Variable
from mlref.fuzzy.terms import MAX_TERMS, Column, Vocabulary
from mlref.settings import parameter
from mlref.working import Trace

MAX_CELLS = 100_000
"""The most cells of a grid, if all are to be tried."""

ANY = -1
"""In a list of terms, one for each variable: that there is no condition on this variable."""


def evenly(column: Column, k: int) -> Array:
    """`k` centres at equal steps, from a column's least value to its greatest."""
    share = np.linspace(0, 1, k)
    return column.values.min() * (1 - share) + column.values.max() * share


def certainty(beta: ArrayLike) -> float:
    r"""How far the strongest class is ahead of the mean $\bar\beta$ of the others.

    $$\mathrm{CF} = \frac{\beta_{\max} - \bar\beta}{\sum_c \beta_c}$$

    It is 0 if no class is strictly the strongest.

    Examples:
        >>> round(certainty([6, 3, 1]), 3)
        0.4
    """
    best, *others = sorted(shares(beta).tolist(), reverse=True)
    if best - max(others, default=0) < TOLERANCE:
        return 0.0
    mean_of_others = sum(others) / max(len(others), 1)
    return float(best - mean_of_others)  # as shares, both are already divided by Σ β


def premise_of(terms: Sequence[int]) -> Premise:
    """The conditions that a term for each variable stands for."""
    return tuple(Condition(v, (term,)) for v, term in enumerate(terms) if term != ANY)


class Grid:
    """The training rows on a grid. It judges premises, as `base` would fire them."""

    def __init__(self, base: RuleBase, training: Examples) -> None:
        self.base = base
        self.cells = training.X.cells  # the table's values, not the cells of the grid
        self.y, self.weights = training.y, training.weights
        self.conditions = base.conditions(self.cells)
        self.n_terms = [len(a.labels or ()) for a in base.vocabulary.header.attributes]

    def occupied(self) -> list[Premise]:
        """The cells that some row fits best."""
        best = []
        for slots in self.base.vocabulary.fuzzify(self.cells):  # one variable's memberships
            strongest = first_best(slots.degree.T)  # of the few terms that each row is in
            terms = slots.term[strongest, np.arange(len(self.y))]
            best.append(terms - 1)  # slots number the terms from 1; a missing value's 0 becomes ANY
        cells = np.unique(np.column_stack(best), axis=0)
        check_work(cells.size, len(self.y), "Use fewer columns or terms")
        return list(map(premise_of, cells.tolist()))

    def every_cell(self) -> list[Premise]:
        """All the cells."""
        terms = [range(n) if n else [ANY] for n in self.n_terms]
        if (cells := math.prod(map(len, terms))) > MAX_CELLS:
            raise InputError(
                f"This grid has more than {MAX_CELLS:,} cells. Use fewer columns or terms, or try "
                "only the cells that hold a row, with cells='occupied'."
            )
        check_work(cells * len(terms), len(self.y), "Use fewer columns or terms")
        return list(map(premise_of, itertools.product(*terms)))

    def beta(self, premise: Premise) -> Array:
        """The total strength with which the rows of each class fire a premise."""
        rows, strength = self.base.fire(premise, self.conditions)
        return np.bincount(self.y[rows], strength * self.weights[rows], len(self.base.prior))

    def rule(self, premise: Premise) -> FuzzyRule:
        """A premise with its class and its certainty. Classes with no rows are left out of that."""
        beta = self.beta(premise)
        return FuzzyRule(premise, int(beta.argmax()), certainty(beta[self.base.prior > 0]))


@dataclass(eq=False, repr=False, kw_only=True)
class GridLearner(RuleLearner):
    """The terms and the inference of the learners that follow Ishibuchi."""

    variables: Sequence[Variable] = parameter(
        (), "Terms written by hand, for some numeric columns."
    )
    terms: int = parameter(
        3, "How many terms each other numeric column has.", at_least=2, at_most=MAX_TERMS
    )

    # Makes this learner's kind of rule base, given the rules, the prior and the vocabulary.
    base = staticmethod(partial(RuleBase, t_norm="product", weighted=True, measure="certainty"))

    def on_grid(self, training: Examples) -> Grid:
        """The rows that have a class, on the grid."""
        training = training.labelled()
        self.vocabulary_ = Vocabulary.of(training, self.variables, partial(evenly, k=self.terms))
        return Grid(self.base([], shares(training.class_weights), self.vocabulary_), training)


@dataclass(eq=False, repr=False, kw_only=True)
class GridRules(GridLearner):
    """A fuzzy rule for each cell of a fixed grid, weighted by its certainty.

    Examples:
        >>> print(GridRules(terms=2).fit({"x": [0, 2, 8, 10]}, ["a", "a", "b", "b"]).rules_)
        if x is low then class is a (certainty 0.80)
        if x is high then class is b (certainty 0.80)
    """

    cells: Literal["occupied", "all"] = parameter(
        "occupied", "Whether to try only the cells that some row fits best, or all of them."
    )

    name = "Fuzzy rules from a grid"

    def _fit(self, training: Examples, trace: Trace | None) -> None:
        grid = self.on_grid(training)
        cells = grid.occupied() if self.cells == "occupied" else grid.every_cell()
        rules = []
        for done, cell in enumerate(cells):
            progress.report("Making rules", done / len(cells))
            rules.append(grid.rule(cell))
        self.rules_ = replace(grid.base, rules=[rule for rule in rules if rule.truth > 0])
        if trace:
            narration.cells(trace, grid, rules)
