"""The working of RISE, in words."""

from collections.abc import Sequence
from typing import TYPE_CHECKING

from mlref.backend import Array
from mlref.data import Header
from mlref.data.table import value_text
from mlref.estimates import TOLERANCE
from mlref.working import (
    MOST_LINES,
    Formula,
    Step,
    Trace,
    Working,
    abridged,
    amount,
    decimal,
    left_out,
    printable,
    short_table,
)

if TYPE_CHECKING:
    from mlref.rules.rise import RISE, Exemplar, Range, Round

MOST_TRIALS = 5
"""How many of a round's trials a working tells for each level of depth that is asked for."""


def _condition(condition: "Range", header: Header) -> str:
    attribute = header.attributes[condition.column]
    if attribute.labels is not None:
        return f"{attribute.name} = {(*attribute.labels, '?')[int(condition.low)]}"
    low, high = (value_text(attribute, end) for end in condition[1:])
    return f"{attribute.name} = {low}" if low == high else f"{low} <= {attribute.name} <= {high}"


def _rule(rule: "Exemplar", header: Header) -> str:
    premise = " and ".join(_condition(each, header) for each in rule.conditions) or "anything"
    return f"if {premise} then {header.classes[rule.label]}"


def listing(rules: "Sequence[Exemplar]", header: Header) -> str:
    """The rules, from the one that won most rows."""
    lines = []
    for rule in sorted(rules, key=lambda rule: -rule.won)[:MOST_LINES]:
        wrong = rule.won - rule.right
        tally = amount(rule.won) + f"/{amount(wrong)}" * (wrong > TOLERANCE)
        lines.append(printable(f"{_rule(rule, header)} ({tally})"))
    return "\n".join([*lines, *left_out(len(rules))])


def rounds(trace: Trace, history: "Sequence[Round]", total: float) -> None:
    """The first trials of each round."""
    trace.add(
        "Each row starts as a rule. Without its own rule, the nearest one is right on "
        f"{amount(history[0].right)} of {amount(total)} rows."
    )
    for number, (trials, right) in enumerate(history[1:], 1):
        section = trace.section(f"Round {number}")
        for old, new, gain in trials[: MOST_TRIALS * trace.depth]:
            change = f"{amount(gain)} {'more' if gain > 0 else 'fewer'}"
            section.add(
                f"Widen “{_rule(old, trace.header)}” to “{_rule(new, trace.header)}”. Rows right: "
                f"{change if abs(gain) > TOLERANCE else 'as many'}, so it is "
                f"{'kept' if gain > -TOLERANCE else 'undone'}."
            )
        kept = sum(gain > -TOLERANCE for _, _, gain in trials)
        section.add(
            f"In all, {kept:,} of {len(trials):,} changes are kept, and the rules are right on "
            f"{amount(right)} of {amount(total)} rows."
        )
    trace.add("The last round brought no gain, so learning stops. Equal rules are merged.")


def prediction(model: "RISE", row: Array, rule: "Exemplar") -> Working:
    """How far one row is from the rule that wins it."""
    header, box = model.header_, model.boxes_of([rule])
    [(_, distance)] = model.distances(box, row)
    delta = [abs(model.difference(j, box[:, j], row[:, j]).item()) for j, _, _ in rule.conditions]
    lines = ([_condition(c, header), decimal(delta[i])] for i, c in enumerate(rule.conditions))
    squares = abridged([f"{decimal(d)}²" for d in delta if d], " + ")
    estimate = f"({amount(rule.right)} + 1) / ({amount(rule.won)} + {len(header.classes)})"
    steps: list[Step] = [
        f"The nearest of the {len(model.rules_):,} rules is: {_rule(rule, header)}.",
        *short_table(["condition", "difference from the row"], lines, len(delta)),
        Formula("distance", [squares] if squares else [], distance.item()),
        Formula("its Laplace accuracy", [estimate], model.accuracy([rule])[0]),
        "Of rules that are equally near, the most accurate wins. The prediction is "
        f"{header.classes[rule.label]}.",
    ]
    return Working("Classifying one row", steps)
