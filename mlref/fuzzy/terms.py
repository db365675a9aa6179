"""The terms in which a fuzzy tree describes a table, and four ways to learn them.

| The column | Its terms |
|---|---|
| Numeric, with a `Variable` of its name | Those written there |
| Any other numeric column | Learned: centres are found, and `Variable.around` puts a term on each |
| Nominal | Its values, each wholly true or false |
| Numeric columns called `Wind:Windy`, `Wind:Calm` | One variable, whose memberships they hold |

Our choices: a number that no term covers is in the nearest, and missing values play no part in
finding centres. A constant column has one term, and so is never tested.
"""

import itertools
import math
from collections.abc import Callable, Collection, Iterable, Sequence
from dataclasses import dataclass, replace
from typing import NamedTuple

import numpy as np

from mlref.backend import Array, ArrayLike
from mlref.data import Attribute, Examples, Header
from mlref.data.degrees import check_degrees, term_columns
from mlref.data.labels import match_labels
from mlref.errors import InputError, no_such
from mlref.estimates import TINY, shares
from mlref.fuzzy.sets import Variable
from mlref.kernels.memberships import Slots
from mlref.working import printable

MAX_TERMS = 100


class Column(NamedTuple):
    """The rows in which a column is known: values, row weights, and memberships in each class."""

    values: Array
    weights: Array
    classes: Iterable[Array]


@dataclass(frozen=True)
class Vocabulary:
    """The variables of a table, in the order of its columns.

    Attributes:
        header: Each variable as a nominal attribute, whose values are its terms.
        columns: The table's columns that each variable reads.
        variables: The fuzzy sets of each variable that is a numeric column, by its place.
    """

    header: Header
    columns: list[list[int]]
    variables: dict[int, Variable]

    @classmethod
    def of(
        cls, training: Examples, written: Sequence[Variable], centres: Callable[[Column], Array]
    ) -> "Vocabulary":
        """The vocabulary of a training set, given some terms and a way to learn the others."""
        attributes = training.X.attributes
        by_hand = _by_column(written, attributes)
        numeric = {j for j, a in enumerate(attributes) if a.kind == "numeric"} - set(by_hand)
        groups = term_columns([a.name if j in numeric else "" for j, a in enumerate(attributes)])
        group_of = {j: name for name, terms in groups.items() for j in terms.values()}

        words: list[Attribute] = []
        columns, variables = [], {}
        for j, attribute in enumerate(attributes):
            if j in group_of:  # it holds the memberships of one term
                terms = groups[group_of[j]]
                if j == min(terms.values()):
                    words.append(Attribute(group_of[j], tuple(terms)))
                    columns.append(list(terms.values()))
                continue
            if attribute.labels is None:
                variable = by_hand.get(j) or _learned(training, j, centres)
                variables[len(words)] = variable
                attribute = Attribute(attribute.name, tuple(map(str, variable.terms)))
            words.append(attribute)
            columns.append([j])
        return cls(replace(training.header, attributes=tuple(words)), columns, variables)

    def fuzzify(self, cells: Array) -> list[Slots]:
        """For each variable, the membership of each row in each term."""
        memberships = []
        for place, attribute in enumerate(self.header.attributes):
            columns = self.columns[place]
            if place in self.variables:
                memberships.append(Slots.of(self.variables[place].matches(cells[:, columns[0]])))
            elif len(columns) == 1:
                memberships.append(Slots.crisp(cells[:, columns[0]], len(attribute.labels or ())))
            else:
                remedy = " If they are ordinary numbers, take the colon out of their names."
                check_degrees(cells[:, columns], f"the columns '{attribute.name}:…'", remedy)
                memberships.append(Slots.of(cells[:, columns]))
        return memberships

    def legend(self, places: Collection[int]) -> str:
        """What the terms mean, for those of some variables that are numeric columns."""
        return "\n".join(printable(v) for place, v in self.variables.items() if place in places)


def _by_column(written: Sequence[Variable], attributes: Sequence[Attribute]) -> dict[int, Variable]:
    if not isinstance(written, Sequence) or not all(isinstance(v, Variable) for v in written):
        raise InputError(f"variables must be a list of mlref.fuzzy.Variable, not {written!r}.")
    numeric = {a.name: j for j, a in enumerate(attributes) if a.labels is None}
    found = {}
    places = match_labels([variable.name for variable in written], list(numeric))
    for variable, place in zip(written, places, strict=True):
        if place is None:
            raise no_such("numeric column", variable.name, numeric)
        name = list(numeric)[place]  # the column's own spelling
        found[numeric[name]] = replace(variable, name=name)
    return found


def _learned(training: Examples, j: int, centres: Callable[[Column], Array]) -> Variable:
    name = training.X.attributes[j].name
    values = training.X.cells[:, j].copy()
    known = ~np.isnan(values)
    if not known.any() or np.nanmin(values) == np.nanmax(values):
        return Variable.around(name, [0])

    crisp_classes = (training.y == c for c in range(len(training.header.classes)))
    classes = (
        f[known] for f in (crisp_classes if training.degrees is None else training.degrees.T)
    )
    at = centres(Column(values[known], training.weights[known], classes))
    if len(at) > MAX_TERMS:
        raise InputError(
            f"{name!r} would have {len(at):,} terms, and the limit is {MAX_TERMS}. "
            "With this many classes, choose other centres than 'context'."
        )
    return Variable.around(name, at)


# Finding the centres


def quantiles(values: Array, k: int, weights: Array | None = None) -> Array:
    """The middle value of each of `k` equally heavy parts.

    Examples:
        >>> print(quantiles(np.arange(1, 10), 3))
        [2 5 8]
    """
    middles = (np.arange(k) + 0.5) / k
    if weights is None or (weights == 1).all():
        return np.sort(values)[np.ceil(middles * len(values) - 1e-9).astype(int) - 1]
    order = values.argsort()
    totals = weights[order].cumsum()
    return values[order][totals.searchsorted(middles * totals[-1] * (1 - 1e-12))]


def kohonen(centres: Iterable[float], inputs: Iterable[float]) -> Array:
    r"""Each input pulls only its nearest centre towards it (Kohonen, 1988; Yuan and Shaw, 1995).

    $$m \leftarrow m + \eta_t (x - m)$$

    The rate falls as $\eta_t = 1/2, 1/3, \dots$, which is our choice.

    Examples:
        >>> print(kohonen([0, 5, 10], [1, 9, 4, 10, 0, 6]).round(4))
        [0.4167 4.9286 9.7333]
    """
    m = [float(centre) for centre in centres]
    for t, x in enumerate(inputs, 2):
        distances = [abs(x - centre) for centre in m]
        nearest = distances.index(min(distances))
        m[nearest] += x / t - m[nearest] / t
    return np.array(m)


def c_means(
    centres: ArrayLike,
    values: ArrayLike,
    context: ArrayLike = 1.0,
    weights: ArrayLike = 1.0,
    rounds: int | None = None,
    tolerance: float = 1e-6,
) -> Array:
    r"""Fuzzy c-means (Bezdek, 1981), within a context (Pedrycz and Sosnowski, 2000).

    Each value $x_j$ shares its membership $f_j$ in the context among the centres, by nearness.
    Each centre then moves to the mean of what it holds. With $f_j = 1$ this is plain c-means. It
    stops when no centre moves by more than `tolerance` times the range, or after any `rounds`.

    $$u_{ij} = \frac{f_j}{\sum_l (d_{ij} / d_{lj})^2}, \qquad
    v_i = \frac{\sum_j u_{ij}^2 x_j}{\sum_j u_{ij}^2}$$

    Examples:
        >>> print(c_means([0.5, 4.5], [0, 1, 4, 5], context=[1, 0.5, 0.5, 1]).round(4))
        [0.1881 4.8119]
    """
    scale = np.abs(values).max() or 1  # squares of very large or small numbers would not fit
    v = np.asarray(centres) / scale
    x = np.asarray(values) / scale
    settled = max(tolerance * np.ptp(x), 1e-12)  # a smaller move may be mere rounding
    for _ in itertools.islice(itertools.count(), rounds):
        nearness = 1 / ((x - v[:, None]) ** 2 + TINY)  # 1 / d_ij²
        u = nearness / nearness.sum(axis=0) * context
        before = v
        v = shares(u**2 * weights) @ x
        if not np.abs(v - before).max() > settled:
            break
    return v * scale


def by_quantiles(column: Column, k: int) -> Array:
    """Quantiles. If one value fills several parts, those of the distinct values are used."""
    centres = quantiles(column.values, k, column.weights)
    return centres if len(set(centres)) == k else quantiles(np.unique(column.values), k)


def by_kohonen(column: Column, k: int, random: np.random.Generator, draws: int) -> Array:
    """Kohonen's centres, started evenly over the range. The draws are quantiles, shuffled."""
    values = quantiles(column.values, draws, column.weights)
    share = np.linspace(0, 1, k)
    start = column.values.min() * (1 - share) + column.values.max() * share
    return kohonen(start, random.permutation(values).tolist())


def by_c_means(column: Column, k: int) -> Array:
    """The centres of c-means, started at the quantiles."""
    x, place = np.unique(column.values, return_inverse=True)  # equal values act as one heavier one
    weights = np.bincount(place, column.weights)
    return c_means(np.unique(by_quantiles(column, k)), x, weights=weights, tolerance=1e-3)


def by_context(column: Column, k: int) -> Array:
    """c-means once for each class, with enough centres each to make at least `k`.

    The context multiplies $u_{ij}$, so it acts as a row weight of $f_j^2$.
    """
    contexts = [f for f in column.classes if f.any()]
    each = math.ceil(k / len(contexts))
    parts = (Column(column.values[f > 0], (column.weights * f**2)[f > 0], ()) for f in contexts)
    return np.concatenate([by_c_means(part, each) for part in parts])


CENTRES: dict[str, Callable[..., Array]] = {
    "quantiles": by_quantiles,
    "kohonen": by_kohonen,
    "c-means": by_c_means,
    "context": by_context,
}
