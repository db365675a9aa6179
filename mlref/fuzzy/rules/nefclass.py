r"""NEFCLASS (Nauck and Kruse, 1995, "NEFCLASS: a neuro-fuzzy approach for the classification of
data"; 1997, Fuzzy Sets and Systems 89).

A rule base is a network of three layers: columns, rules and classes. The weights into a rule are
its terms, a rule's activation is their minimum, and a class's output is its strongest rule's. Rules
that use the same word share its triangle, so the tuned rules can still be read.

1. **Choose the rules.** Take the cells of a grid that some row fits best. Each concludes the class
   that fires it most. A rule's *performance* is its activation by the rows of that class, less that
   by the other rows. Keep the best few rules of each class.
2. **Pass the error back.** A class's error is its target, 1 or 0, less its output. A rule with the
   activation $o$ has the error $\delta = o (1 - o)$ times that of its class.
3. **Move one triangle** for each rule: that of its weakest condition. If $\delta > 0$ it widens and
   moves towards the row, and otherwise it narrows and moves away: see `moved_triangle`.

A move is not made if a term would pass its neighbour, or cease to overlap it.

Our choices: the parameters' defaults are ours. The moves are averaged over all the rows and made
once an epoch, so the order of the rows does not matter. The epoch with the fewest training errors
is kept, and of those the one with the least squared error. A missing value meets every condition.
Nominal values are not tuned. A row that is in several classes counts as in its strongest.
"""

from dataclasses import dataclass, replace
from functools import partial
from math import inf

import numpy as np

from mlref import progress
from mlref.backend import Array
from mlref.data import Examples
from mlref.estimates import first_best, shares
from mlref.fuzzy.rules import narration
from mlref.fuzzy.rules.base import FuzzyRule, RuleBase, RuleLearner, check_work
from mlref.fuzzy.rules.grid import Grid, evenly
from mlref.fuzzy.sets import Trapezoid, Triangle, Variable
from mlref.fuzzy.terms import MAX_TERMS, Vocabulary
from mlref.settings import parameter
from mlref.working import Trace


def moved_triangle(corners: Array, widen: float, shift: float) -> Array:
    r"""A triangle $(a, b, c)$ after a step, which is in proportion to its width.

    For one row $x$ and the rate $\sigma$, `widen` is $\sigma \delta$, and `shift` is
    $\sigma \delta \operatorname{sgn}(x - b)$.

    Examples:
        >>> print(moved_triangle(np.array([0, 5, 10]), widen=0.02, shift=0.02))
        [ 0.   5.2 10.4]
    """
    a, _, c = corners
    return corners + (c - a) * np.array([shift - widen, shift, shift + widen])


def corners_of(variable: Variable) -> Array:
    """Each term's foot, peak and other foot. A shoulder counts as a symmetrical triangle."""
    low, *inner, high = variable.terms.values()
    left = low.c - (low.d - low.c), low.c, low.d  # a, b, c and d are a trapezoid's corners
    right = high.a, high.b, 2 * high.b - high.a
    return np.array([left, *((t.a, t.b, t.d) for t in inner), right])


def are_in_order(corners: Array) -> bool:
    """Whether these are triangles, each of which overlaps the next and has not passed it."""
    a, b, c = corners.T
    a, c = a[1:], c[:-1]  # a shoulder has no outer foot
    are_triangles = (np.diff(corners) > 0).all()
    none_has_passed = all((np.diff(corner) > 0).all() for corner in (a, b, c))
    overlap = (a < c).all()  # each term starts before the previous one ends
    return bool(are_triangles and none_has_passed and overlap)


def tuned(variable: Variable, steps: Array) -> Variable:
    """A variable after each of its terms has taken its step of `(widen, shift)`, if it may."""
    corners = corners_of(variable)
    for term, step in enumerate(steps):
        trial = corners.copy()
        trial[term] = moved_triangle(corners[term], *step)
        if are_in_order(trial):
            corners = trial
    low, *inner, high = corners.tolist()
    sets = [Trapezoid(-inf, -inf, *low[1:]), *(Triangle(*each) for each in inner)]
    sets.append(Trapezoid(high[0], high[1], inf, inf))
    return replace(variable, terms=dict(zip(variable.terms, sets, strict=True)))


@dataclass(eq=False, repr=False, kw_only=True)
class NEFCLASS(RuleLearner):
    """A few fuzzy rules from a grid, whose triangles are tuned as a network's weights are."""

    terms: int = parameter(
        3, "How many terms each numeric column has.", at_least=2, at_most=MAX_TERMS
    )
    per_class: int = parameter(10, "The most rules for one class.", at_least=1, at_most=1000)
    epochs: int = parameter(50, "How many times the terms are moved.", at_least=0, at_most=100_000)
    rate: float = parameter(0.5, "The learning rate.", above=0, at_most=100)

    name = "NEFCLASS"
    base = staticmethod(partial(RuleBase, measure=""))

    def _fit(self, training: Examples, trace: Trace | None) -> None:
        training = training.labelled()
        # The outer peaks are one step inside the range.
        vocabulary = Vocabulary.of(training, (), lambda c: evenly(c, self.terms + 2)[1:-1])
        grid = Grid(self.base([], shares(training.class_weights), vocabulary), training)
        chosen = self.best_per_class(grid)
        base = replace(grid.base, rules=list(chosen))
        conditions = sum(len(rule.conditions) for rule in chosen)
        check_work(conditions * self.epochs, len(grid.y), "Lower epochs or per_class")

        targets = training.y[:, None] == np.arange(len(base.prior))
        share = shares(training.weights)
        history: list[tuple[float, float]] = []
        for epoch in range(self.epochs + 1):
            progress.report("Tuning the terms", epoch / (self.epochs + 1))
            outputs = base.memberships(training.X.cells)
            errors = targets - outputs
            answers = np.where(outputs.any(axis=1, keepdims=True), shares(outputs), base.prior)
            is_wrong = first_best(answers) != training.y
            error_rate = share @ is_wrong
            squared_error = share @ (errors**2).sum(axis=1)
            score = round(error_rate, 12), round(squared_error, 12)  # the second breaks a tie
            if not history or score < min(history):
                self.rules_ = base
                self.vocabulary_ = base.vocabulary
            history.append(score)
            base = self.after_epoch(base, training.X.cells, errors * share[:, None])
        if trace:
            narration.tuning(trace, grid.base, chosen, history)

    def best_per_class(self, grid: Grid) -> dict[FuzzyRule, float]:
        """Step 1: the rules that are kept, each with its performance."""
        performance = {}
        for cell in grid.occupied():
            beta = grid.beta(cell)
            label = int(first_best(shares(beta)))
            # β_label − (Σ β − β_label): its own class's activation, less the others'
            performance[FuzzyRule(cell, label)] = round(2 * beta[label] - beta.sum(), 9)
        best_first = sorted(performance, key=lambda rule: -performance[rule])
        chosen = []
        for label in sorted({rule.label for rule in performance}):
            chosen += [rule for rule in best_first if rule.label == label][: self.per_class]
        return {rule: performance[rule] for rule in chosen}

    def after_epoch(self, base: RuleBase, cells: Array, errors: Array) -> RuleBase:
        """Steps 2 and 3, given each row's error in each class, times its share of the rows."""
        vocabulary = base.vocabulary
        conditions = base.conditions(cells)
        variables = dict(vocabulary.variables)  # the numeric ones, by their numbers v
        peaks = {v: corners_of(each)[:, 1] for v, each in variables.items() if len(each.terms) > 1}
        steps = {v: np.zeros((len(peaks[v]), 2)) for v in peaks}  # each term's (widen, shift)
        for rule in (rule for rule in base.rules if rule.conditions):
            rows, degrees = conditions.met(rule.conditions)
            o = degrees.min(axis=0)  # the rule's activation by each of those rows
            weakest = first_best(-degrees.T)  # and the condition that gave that minimum
            delta = o * (1 - o) * errors[rows, rule.label]
            for i in np.unique(weakest):
                v, (term,) = rule.conditions[i]
                if v in peaks:
                    x = cells[rows, vocabulary.columns[v][0]]
                    side = (x > peaks[v][term]) * 1 - (x < peaks[v][term])  # sgn(x − b)
                    blamed = delta * (weakest == i)
                    steps[v][term] += blamed.sum(), blamed @ side
        for v in steps:
            variables[v] = tuned(variables[v], self.rate * steps[v])
        return replace(base, vocabulary=replace(vocabulary, variables=variables))
