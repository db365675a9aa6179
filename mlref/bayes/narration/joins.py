"""Semi-naive Bayes written out: its joins, and the product for one row."""

from collections.abc import Sequence
from typing import TYPE_CHECKING

from mlref.backend import Array
from mlref.bayes.joining import Join
from mlref.bayes.narration import phrases
from mlref.bayes.narration.phrases import MOST, Factor, more
from mlref.bayes.parts import NONE
from mlref.data import Header
from mlref.working import Figures, Formula, Step, Working, amount, decimal

if TYPE_CHECKING:
    from mlref.bayes.semi_naive import SemiNaiveBayes


def _name(model: "SemiNaiveBayes", header: Header, part: int) -> str:
    values = sorted(model.parts_.values[part])
    return " and ".join(phrases.condition(header.attributes[j], value) for j, value in values)


def _estimates(
    model: "SemiNaiveBayes", header: Header, parts: Sequence[int], given: Array
) -> Figures:
    body = [
        [_name(model, header, part), amount(counts.sum()), *map(decimal, given[part])]
        for part in parts
        if (counts := model.counts_[part]).any()
    ]
    return Figures(["P(class | ·)", "rows", *phrases.class_names(header)], body)


def fitting(model: "SemiNaiveBayes", header: Header, joins: Sequence[Join]) -> list[Step]:
    """Each join in the order made, with the difference, the rows and the reliability it had."""
    parts, steps = model.parts_, list[Step]([phrases.prior_table(model, header)])
    given = model.given(model.counts_)
    for number, join in enumerate(joins[:MOST]):
        joined, epsilon, rows = parts.singles + number, join.epsilon, join.rows
        reliability = 1 - join.doubt
        test = f"1 − 1 / (4 × {decimal(epsilon)}² × {amount(rows)})"
        told: list[Step] = [
            _estimates(model, header, [join.part, join.single, joined], given),
            f"Independence would be wrong by {decimal(epsilon)}, in {amount(rows)} unjoined rows.",
            Formula("reliability", [test], reliability),
        ]
        values = {"difference": epsilon, "rows": rows, "reliability": reliability}
        steps.append(Working(f"Join {_name(model, header, joined)}", told, values))
    ending = f"No further join has a reliability of {model.min_reliability:g}."
    if len(joins) == model.max_joins:
        ending = f"The limit of {model.max_joins} joins is reached."
    return [*steps, *more(len(joins), "joins"), ending]


def model(model: "SemiNaiveBayes", header: Header) -> list[Step]:
    """The class probabilities given each joined value, and each single one."""
    steps: list[Step] = [phrases.prior_table(model, header)]
    everything, singles = range(len(model.counts_)), model.parts_.singles
    given = model.given_each_part()
    for kind, parts in ("Joined", everything[singles:]), ("Single", everything[:singles]):
        table = _estimates(model, header, parts[:MOST], given) if parts else "There are none."
        steps.append(Working(f"{kind} values", [table, *more(len(parts), "values")]))
    if len(model.parts_.joins) == model.max_joins > 0:
        steps.append(f"The search stopped at its limit, max_joins={model.max_joins}.")
    return steps


def prediction(model: "SemiNaiveBayes", cells: Array) -> Working:
    """One factor for each part of the row."""
    header, ratios = model.discretised_header(), model.log_ratios()
    held = model.held(model.intervals_.apply(cells))[:, 0]
    factors = [
        Factor.of(_name(model, header, part), ratios[:, part])
        for part in held[held != NONE].tolist()
    ]
    note = "Each factor after the prior is P(class | its values) / P(class)."
    return phrases.product(model, cells, [phrases.prior_factor(model), *factors], [note])
