"""The words in which a fuzzy tree describes a table: a list of terms for each variable.

| The column | Its terms |
|---|---|
| Numeric, with a `Variable` of its name | Those written there |
| Any other numeric column | Learned, around centres |
| Nominal | Its values, each wholly true or false |
| Numeric columns called `Wind:Windy`, `Wind:Calm` | One variable, whose memberships they hold |

A number that no term covers is in the nearest. A constant column has one term, and is never tested.
"""

from collections.abc import Callable, Collection, Iterator, Sequence
from dataclasses import dataclass, replace

import numpy as np

from mlref.backend import Array
from mlref.data import Attribute, Examples, Header
from mlref.data.degrees import check_degrees, term_columns
from mlref.data.labels import match_labels
from mlref.errors import InputError, no_such
from mlref.fuzzy.centres import Column
from mlref.fuzzy.memberships import Slots
from mlref.fuzzy.variables import Variable
from mlref.working import printable

MAX_TERMS = 100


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
        attributes, by_hand = training.X.attributes, _by_column(written, training.X.attributes)
        free = [a.kind == "numeric" and j not in by_hand for j, a in enumerate(attributes)]
        groups = term_columns(
            [a.name * is_free for a, is_free in zip(attributes, free, strict=True)]
        )
        given = {min(terms.values()): (name, terms) for name, terms in groups.items()}
        grouped = {j for terms in groups.values() for j in terms.values()}

        words, columns, variables = [], [], {}
        for j, attribute in enumerate(attributes):
            if j in given:
                name, terms = given[j]
                words.append(Attribute(name, tuple(terms)))
                columns.append(list(terms.values()))
            elif j not in grouped:
                if attribute.labels is None:
                    variable = by_hand.get(j) or _learned(training, j, centres)
                    attribute = Attribute(attribute.name, tuple(map(str, variable.terms)))
                    variables[len(words)] = variable
                words.append(attribute)
                columns.append([j])
        return cls(replace(training.header, attributes=tuple(words)), columns, variables)

    @property
    def n_terms(self) -> Array:
        """How many terms each variable has."""
        return np.array([len(attribute.labels or ()) for attribute in self.header.attributes])

    def legend(self, places: Collection[int]) -> str:
        """What the terms mean, for those of some variables that are numeric columns."""
        return "\n".join(printable(v) for place, v in self.variables.items() if place in places)

    def fuzzify(self, cells: Array) -> list[Slots]:
        """The memberships of some rows, variable by variable."""
        return [self._slots(place, cells) for place in range(len(self.columns))]

    def _slots(self, place: int, cells: Array) -> Slots:
        columns = self.columns[place]
        if place in self.variables:
            return Slots.of(self.variables[place].matches(cells[:, columns[0]]))
        if len(columns) == 1:
            return Slots.crisp(cells[:, columns[0]])
        name = self.header.attributes[place].name
        remedy = " If they are ordinary numbers, take the colon out of their names."
        check_degrees(cells[:, columns], f"the columns '{name}:…'", remedy)
        return Slots.of(cells[:, columns])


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
    name, values = training.X.attributes[j].name, training.X.cells[:, j].copy()
    known = ~np.isnan(values)
    if not known.any() or np.nanmin(values) == np.nanmax(values):
        return Variable.around(name, [0])

    def classes() -> Iterator[Array]:
        for c in range(len(training.header.classes)):
            yield (training.y == c if training.degrees is None else training.degrees[:, c])[known]

    at = centres(Column(values[known], training.weights[known], classes))
    if len(at) > MAX_TERMS:
        raise InputError(
            f"{name!r} would have {len(at):,} terms, and the limit is {MAX_TERMS}. "
            "With this many classes, choose other centres than 'context'."
        )
    return Variable.around(name, at)
