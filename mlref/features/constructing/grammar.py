"""The language of FICUS's features: constructors, and the expressions that they build."""

from collections.abc import Callable, Iterator, Sequence
from typing import NamedTuple

import numpy as np

from mlref.backend import Array
from mlref.data import Attribute, Examples
from mlref.features.constructing.construction import TRUTH
from mlref.rules.rule_list import Condition

KINDS = ("number", "truth", "label")


class Constructor(NamedTuple):
    """One rule of the grammar: a way to make a feature from two others.

    Attributes:
        pattern: How to write it, with `{}` for each argument.
        function: Computes it from two arrays.
        takes: The kind of both arguments: `"number"`, `"truth"` or `"label"`.
        gives: The kind of the result: `"number"` or `"truth"`.
        ordered: Whether swapping the arguments gives a feature that splits the rows differently.
        repeats: Whether both arguments may be the same feature.
    """

    pattern: str
    function: Callable[[Array, Array], Array]
    takes: str = "number"
    gives: str = "number"
    ordered: bool = False
    repeats: bool = False

    @property
    def is_well_typed(self) -> bool:
        """Whether it takes and gives kinds that it may."""
        return self.takes in KINDS and self.gives in ("number", "truth")


ARITHMETIC = (
    Constructor("({} + {})", np.add),
    Constructor("({} - {})", np.subtract),
    Constructor("({} * {})", np.multiply, repeats=True),
    Constructor("({} / {})", np.divide, ordered=True),
)
LOGIC = (
    Constructor("({} and {})", np.logical_and, "truth", "truth"),
    Constructor("({} or {})", np.logical_or, "truth", "truth"),
    Constructor("({} and not {})", np.greater, "truth", "truth", ordered=True),
    Constructor("({} xor {})", np.logical_xor, "truth", "truth"),
    Constructor("({} = {})", np.equal, "label", "truth"),
)
GRAMMARS = {"all": ARITHMETIC + LOGIC, "arithmetic": ARITHMETIC, "logic": LOGIC}


class Expression(NamedTuple):
    """A column, a condition on one, or a constructor applied to two expressions.

    Attributes:
        attribute: Its name, and its labels if it has any.
        kind: One of `KINDS`.
        rule: The column's place, the condition, or the constructor.
        parts: A constructor's arguments.
        size: How many columns and conditions it mentions.
    """

    attribute: Attribute
    kind: str
    rule: int | Condition | Constructor
    parts: tuple["Expression", ...] = ()
    size: int = 1

    @property
    def name(self) -> str:
        """How it is written."""
        return self.attribute.name

    def values(self, cells: Array) -> Array:
        """Its value for each row. A number that is not finite, as after dividing by 0, is a gap."""
        return evaluate([self], cells)[:, 0]


def evaluate(features: Sequence[Expression], cells: Array) -> Array:
    """The cells of some features. A part that several share is computed once."""
    known: dict[int, Array] = {}

    def values(feature: Expression) -> Array:
        if id(feature) not in known:
            if isinstance(rule := feature.rule, Constructor):
                known[id(feature)] = rule.function(*map(values, feature.parts))
            else:
                known[id(feature)] = cells[:, rule] if isinstance(rule, int) else rule.holds(cells)
        return known[id(feature)]

    with np.errstate(all="ignore"):
        columns = np.array([values(feature) for feature in features], dtype=float)
    columns[np.isinf(columns)] = np.nan
    return columns.T


class Scored(NamedTuple):
    """A feature in a context. Its `worth` is the context's weight times `gain`, less `cost`."""

    feature: Expression
    gain: float
    cost: float
    worth: float


def primitives(training: Examples, questions: list[Condition]) -> list[Expression]:
    """What there is to build with at first: the columns, and conditions on them."""
    columns = [
        Expression(attribute, "number" if attribute.labels is None else "label", place)
        for place, attribute in enumerate(training.X.attributes)
    ]
    return columns + [
        Expression(Attribute(condition.text(training.header), TRUTH), "truth", condition)
        for condition in questions
    ]


def compose(
    grammar: Sequence[Constructor], new: Sequence[Expression], old: Sequence[Expression]
) -> Iterator[Expression]:
    """Every feature that one constructor makes from a `new` one and any other, new or old."""
    for place, a in enumerate(new):
        for b in [*new[place:], *old]:
            if a.kind != b.kind or a.attribute.labels != b.attribute.labels:
                continue
            pair = sorted([a, b], key=lambda part: part.name)
            for rule in grammar:
                if rule.takes == a.kind and (a is not b or rule.repeats):
                    yield _applied(rule, *pair)
                    if rule.ordered and a is not b:
                        yield _applied(rule, *reversed(pair))


def _applied(rule: Constructor, a: Expression, b: Expression) -> Expression:
    name = rule.pattern.format(a.name, b.name)
    attribute = Attribute(name, TRUTH if rule.gives == "truth" else None)
    return Expression(attribute, rule.gives, rule, (a, b), a.size + b.size)
