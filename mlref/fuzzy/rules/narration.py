"""The workings of the learners of fuzzy rules, in words."""

import math
from collections.abc import Sequence
from typing import TYPE_CHECKING

from mlref.data import Examples
from mlref.estimates import first_best
from mlref.preprocessing import row_numbers
from mlref.working import Listing, Step, Trace, amount, decimal, short_table

if TYPE_CHECKING:
    from mlref.fuzzy.rules.base import FuzzyRule, RuleBase
    from mlref.fuzzy.rules.genetic import GeneticRules
    from mlref.fuzzy.rules.grid import Grid


def terms(trace: Trace, base: "RuleBase") -> None:
    """What the terms of the numeric columns mean, if there are any."""
    if legend := base.vocabulary.legend(base.vocabulary.variables):
        trace.section("The terms", Listing(legend))


def cells(trace: Trace, grid: "Grid", rules: Sequence["FuzzyRule"]) -> None:
    """How strongly each class fires each cell, and the rule that follows."""
    lines = (
        [
            grid.base.words(rule) if rule.truth else grid.base.words(rule).rpartition(" then ")[0],
            *map(amount, grid.beta(rule.conditions)),
            decimal(rule.truth) if rule.truth else "no rule",
        ]
        for rule in rules
    )
    terms(trace, grid.base)
    trace.section(
        "The cells",
        f"Cells tried: {len(rules):,}. Under each class is β, the total strength of its rows. The "
        "certainty is the highest β less the mean of the others, over the sum of all.",
        *short_table(["cell", *map(str, trace.header.classes), "certainty"], lines, len(rules)),
    )


def centres(
    trace: Trace,
    radius: float,
    training: Examples,
    found: Sequence[tuple[int, float]],
    errors: Sequence[float],
) -> None:
    """Each centre with the potential that it had, and then how the tuning went."""
    numbers = row_numbers(training) + 1
    lines = (
        [str(trace.header.classes[training.y[row]]), f"{numbers[row]:,}", decimal(potential)]
        for row, potential in found
    )
    trace.section(
        "The centres",
        f"Each class is clustered alone, with the radius {radius:g}. The row of highest "
        "potential becomes a centre, and then takes potential from the rows near it.",
        *short_table(["class", "row", "potential"], lines, len(found)),
    )
    course = _course(
        ["epoch", "mean error"], [[error] for error in errors], errors.index(min(errors))
    )
    trace.section("Tuning the bells", *course)


def _course(head: list[str], history: Sequence[Sequence[float]], best: int) -> list[Step]:
    """About ten lines of a search's history, with the kept one and the last among them."""
    last = len(history) - 1
    shown = sorted({*range(0, last, math.ceil(len(history) / 10)), best, last})
    lines = ([f"{i:,}", *map(decimal, history[i])] for i in shown)
    return [*short_table(head, lines, len(shown)), f"The model is that of {head[0]} {best:,}."]


def generations(
    trace: Trace,
    model: "GeneticRules",
    history: Sequence[float],
    winners: Sequence[tuple["FuzzyRule", float, float]],
) -> None:
    """How the accuracy went, and the fitness of the best generation's rules."""
    terms(trace, model.rules_)
    head, best = ["generation", "training accuracy"], int(first_best(history))
    trace.section("The search", *_course(head, [[each] for each in history], best))
    lines = (
        [model.rules_.words(rule), *map(amount, (right, wrong, right - model.penalty * wrong))]
        for rule, right, wrong in winners
    )
    trace.section(
        "The best generation",
        f"Of its {model.population:,} rules, those that win some row are kept.",
        *short_table(["rule", "right", "wrong", "fitness"], lines, len(winners)),
    )


def tuning(
    trace: Trace,
    base: "RuleBase",
    chosen: dict["FuzzyRule", float],
    history: Sequence[tuple[float, float]],
) -> None:
    """The terms at the start, the rules that are chosen, and how the errors went."""
    terms(trace, base)
    lines = ([base.words(rule), decimal(performance)] for rule, performance in chosen.items())
    trace.section(
        "Choosing the rules",
        "A rule's performance is its activation by rows of its class, less that by other rows.",
        *short_table(["rule", "performance"], lines, len(chosen)),
    )
    head = ["epoch", "training error rate", "mean squared error"]
    trace.section("Tuning the terms", *_course(head, history, history.index(min(history))))
