r"""Rules from clusters (Chiu, 1997, "Extracting fuzzy rules from data for function approximation
and pattern classification"), found by subtractive clustering (Chiu, 1994).

Scale each column to run from 0 to 1, and take the rows of one class at a time.

1. A row's *potential* is high if many rows are within the radius $r$ of it:
   $P_i = \sum_j e^{-4 d_{ij}^2 / r^2}$, where $d_{ij}$ is the distance from row $i$ to row $j$.
2. The row of highest potential becomes a centre, if it passes the test in `subtractive`.
3. That potential is subtracted from the rows near the centre. Go back to step 2.

Each centre gives the rule "if the row is near this centre, then it has this class". Its strength
$e^{-4 d^2 / r^2}$ is a product of Gaussian *bells*, one on each column. Those are the rule's terms.

4. Tune the bells by gradient descent. A row's error is $\frac12 (1 - \mu_c + \mu_{\neg c})^2$,
   from the strongest rule of its own class and the strongest of any other.

Our choices: the bells stay symmetrical, where Chiu's chapter gives each side its own width. The
gradient is averaged over all the rows, the epoch of least error is kept, and no bell shrinks below
a tenth of its first width. A class has at most `per_class` rules. In clustering, nominal and
missing values differ as `mlref.distances` says. A rule asks for its centre's very value of a
nominal column, and has no condition where the centre lacks a value. After that, a missing value
meets every condition. A tie goes to the earlier row. A row that is in several classes counts as in
its strongest.
"""

import math
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from functools import partial
from itertools import islice

import numpy as np

from mlref import progress
from mlref.backend import Array
from mlref.data import Examples
from mlref.distances import Memory, Metric
from mlref.errors import InputError
from mlref.estimates import first_best, shares
from mlref.fuzzy.rules import narration
from mlref.fuzzy.rules.base import MAX_WORK, FuzzyRule, RuleBase, RuleLearner, check_work
from mlref.fuzzy.rules.grid import ANY, premise_of
from mlref.fuzzy.sets import Gaussian, Variable
from mlref.fuzzy.terms import Vocabulary
from mlref.settings import parameter
from mlref.working import Trace

SQUASH, ACCEPT, REJECT = 1.25, 0.5, 0.15
"""The defaults of Chiu's own program. A centre takes potential from rows within `SQUASH` radii.
A potential above `ACCEPT` times the first centre's makes a centre, and one below `REJECT` times it
ends the search."""


def subtractive(
    distances: Callable[[int], Array], weights: Array, radius: float
) -> Iterator[tuple[int, float]]:
    """Each centre's row, and the potential that it had. `distances(i)` are those from row `i`.

    Examples:
        >>> x = np.array([0, 0.1, 0.2, 0.9, 1])
        >>> [row for row, _ in subtractive(lambda i: abs(x - x[i]), np.ones(5), radius=0.5)]
        [1, 4]
    """

    def nearness(i: int, r: float) -> Array:
        return np.exp(-4 * (distances(i) / r) ** 2)

    potential = np.array([nearness(i, radius) @ weights for i in range(len(weights))])
    first = potential.max()
    centres: list[int] = []
    while potential.max() > REJECT * first:
        row = int(first_best(potential / first))
        height = float(potential[row])
        # A middling potential is enough only if the row is far from every centre.
        to_nearest = distances(row)[centres].min(initial=np.inf)
        if height > ACCEPT * first or height / first + to_nearest / radius >= 1:
            yield row, height
            centres.append(row)
            potential -= height * nearness(row, SQUASH * radius)
        potential[row] = 0


def strengths(rows: Memory, centres: Array, widths: Array) -> Array:
    """How strongly each row fires each rule, shape `(rows, rules)`."""
    mu = []
    for centre, width in zip(centres, widths, strict=True):
        z = np.nan_to_num((rows.points - centre) / width)  # 0 where a value is missing
        differs = z[:, rows.metric.nominal].any(axis=1)  # another nominal value stops the rule
        mu.append(np.exp(-(z**2).sum(axis=1) / 2) * ~differs)
    return np.column_stack(mu)


def gradient(rows: Memory, labels: Array, centres: Array, widths: Array) -> tuple[float, Array]:
    """The mean error, and its slopes by the centres and by the widths: `(2, rules, columns)`."""
    mu = strengths(rows, centres, widths)
    is_own = labels == rows.y[:, None]
    own, rival = mu * is_own, mu * ~is_own
    shortfall = 1 - own.max(axis=1) + rival.max(axis=1)  # 1 − μ_c + μ_¬c
    share = shares(rows.weights)

    slopes = np.zeros((2, *centres.shape))
    for sign, side in ((-1, own), (1, rival)):
        rule = side.argmax(axis=1)  # only the strongest rule of each side has a slope
        z = np.nan_to_num((rows.points - centres[rule]) / widths[rule])
        by_mu = sign * share * shortfall  # ∂error/∂μ
        # ∂μ/∂centre = μ z / width, and ∂μ/∂width = μ z² / width
        by_centre = (by_mu * side.max(axis=1))[:, None] * z / widths[rule]
        np.add.at(slopes[0], rule, by_centre)  # add each row's slope to its rule's
        np.add.at(slopes[1], rule, by_centre * z)
    return float(share @ shortfall**2 / 2), slopes


def named(bells: list[Gaussian]) -> dict[str, Gaussian]:
    """Different bells by their names, which have as few digits as tell them apart."""
    for digits in range(3, 19):
        terms = {f"near {b.centre:.{digits + 1}g} ± {b.width:.{digits - 1}g}": b for b in bells}
        if len(terms) == len(bells):
            break
    return terms


@dataclass(eq=False, repr=False, kw_only=True)
class ClusterRules(RuleLearner):
    """A fuzzy rule for each cluster of each class, with terms of its own.

    Examples:
        >>> print(ClusterRules(epochs=0).fit({"x": [0, 1, 2, 8, 9, 10]}, list("aaabbb")))
        if x is near 1 ± 1.8 then class is a
        if x is near 9 ± 1.8 then class is b
    """

    radius: float = parameter(
        0.5,
        "How far a cluster reaches, as a share of each column's range. Less gives more rules.",
        at_least=0.001,
        at_most=100,
    )
    per_class: int = parameter(20, "The most rules for one class.", at_least=1, at_most=1000)
    epochs: int = parameter(50, "How many times the bells are moved.", at_least=0, at_most=100_000)
    rate: float = parameter(0.05, "The learning rate.", above=0, at_most=100)

    name = "Fuzzy rules from clusters"
    base = staticmethod(partial(RuleBase, t_norm="product", measure=""))

    def _fit(self, training: Examples, trace: Trace | None) -> None:
        training = training.labelled()
        if (np.bincount(training.y) ** 2.0).sum() * training.X.shape[1] > MAX_WORK:
            raise InputError(
                "Clustering compares every pair of rows in a class, and these are over the limit "
                f"of {MAX_WORK:,} pairs times columns. Take a sample."
            )

        # Steps 1 to 3.
        memory = Memory.of(training, power=2)  # the scaled rows, with the Euclidean distance
        found = []
        for c in np.unique(training.y):
            progress.report("Finding clusters", c / len(training.header.classes))
            found += self.centres(memory.only(memory.y == c))
        centre_rows = [row for row, _ in found]
        labels = training.y[centre_rows]
        centres = memory.metric.scale(training.X.cells[centre_rows])
        check_work(centres.size * self.epochs, len(memory.y), "Lower epochs or per_class")

        # Step 4.
        width = self.radius / math.sqrt(8)  # so that the bells multiply to exp(−4 d² / r²)
        widths = np.full(centres.shape, width)
        errors: list[float] = []
        for epoch in range(self.epochs + 1):
            progress.report("Tuning the bells", epoch / (self.epochs + 1))
            error, (by_centre, by_width) = gradient(memory, labels, centres, widths)
            if error < min(errors, default=np.inf):
                best = centres, widths
            errors.append(error)
            centres = centres - self.rate * by_centre
            widths = np.maximum(widths - self.rate * by_width, width / 10)
        self.rules_ = self.projected(training, memory.metric, labels, *best)
        if trace:
            narration.centres(trace, self.radius, training, found, errors)

    def centres(self, rows: Memory) -> list[tuple[int, float]]:
        """The centres of one class, by their places in the training set, and their potentials."""

        def distances(i: int) -> Array:
            d = rows.metric.distance(rows.points[i], rows.points)
            d[i] = 0  # even where it lacks a value
            return d

        found = islice(subtractive(distances, rows.weights, self.radius), self.per_class)
        return [(int(rows.rows[i]), potential) for i, potential in found]

    def projected(
        self, training: Examples, metric: Metric, labels: Array, centres: Array, widths: Array
    ) -> RuleBase:
        """A rule for each centre, whose terms are its bells in the columns' own units."""
        # Each rule's term in each column. That of a nominal column is its centre's value.
        terms = np.where(metric.nominal, np.nan_to_num(centres, nan=ANY), ANY).round().astype(int)
        variables = []
        for j in np.flatnonzero(~metric.nominal):
            name = training.X.attributes[j].name
            span = metric.high[j] - metric.low[j]
            places: dict[Gaussian, int] = {}  # rules with equal bells share a term
            for i in np.flatnonzero(~np.isnan(centres[:, j]) & (span > 0)):
                at = metric.low[j] + centres[i, j] * span
                bell = Gaussian(float(at), float(widths[i, j] * span))
                terms[i, j] = places.setdefault(bell, len(places))
            unused = Variable.around(name, [0])
            variables.append(Variable(name, named(list(places))) if places else unused)
        rules = [FuzzyRule(premise_of(terms[i].tolist()), int(c)) for i, c in enumerate(labels)]
        self.vocabulary_ = Vocabulary.of(training, variables, lambda column: column.values)
        return self.base(rules, shares(training.class_weights), self.vocabulary_)

    def approximations(self) -> list[str]:
        """Whether the search for clusters was cut short."""
        most = np.bincount([rule.label for rule in self.rules_.rules]).max()
        words = f"A class reaches its limit of rules (per_class={self.per_class})."
        return [words] if most == self.per_class else []

    def to_text(self) -> str:
        """The rules. Each term gives its bell's centre and width."""
        self.fitted_header()
        return str(self.rules_)
