"""What recurs in the workings: an estimate with its counts put in, and the last step."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from mlref.backend import Array, to_host
from mlref.bayes.learner import BayesLearner
from mlref.bayes.rule import ruled_out
from mlref.criteria import first_best
from mlref.data import Attribute, Header
from mlref.induction.node import value_text
from mlref.logs import log
from mlref.working import Figures, Formula, Step, Working, abridged, amount, fraction, from_log

MOST = 40
"""How many attributes, values or classes are told."""


class Factor(NamedTuple):
    """One line of a product: its name, how it is written for each class, and its logarithms."""

    name: str
    texts: Sequence[str]
    logs: Array

    @classmethod
    def of(cls, name: str, logs: Array) -> "Factor":
        """A factor that is written in decimals."""
        return cls(name, [from_log(value) for value in logs], logs)


def ratio(model: BayesLearner, counts: Array, place: int) -> str:
    """The estimate for one of some counts, as a fraction that includes the imagined rows."""
    extra = model.imagined(len(counts))
    if counts.sum() + extra == 0:
        return fraction(1, len(counts))
    return fraction(counts[place] + extra / len(counts), counts.sum() + extra)


def smoothing(model: BayesLearner) -> str:
    """A sentence on how counts became probabilities."""
    return {
        "laplace": "Every count has 1 added to it (Laplace's estimate).",
        "frequency": "Each probability is a plain frequency.",
        "m-estimate": f"Each set of counts has m = {model.m:g} rows shared equally among it.",
    }[model.estimate]


def class_names(header: Header) -> list[str]:
    """The classes as text."""
    return [str(label) for label in header.classes]


def condition(attribute: Attribute, cell: float) -> str:
    """Such as `outlook = sunny`, `humidity <= 82.5` or `humidity = 90`."""
    value = value_text(attribute, cell) if attribute.labels is None else attribute.labels[int(cell)]
    return f"{attribute.name} {value if value[:2] in ('<=', '> ') else '= ' + value}"


def more(total: int, what: str) -> list[Step]:
    """A sentence on what was left out, if anything was."""
    return [f"{total - MOST:,} more {what} are not shown."] * (total > MOST)


def prior_factor(model: BayesLearner) -> Factor:
    """The first line of a product."""
    counts = model.class_counts_
    return Factor("prior", [ratio(model, counts, c) for c in range(len(counts))], log(model.prior_))


def product(
    model: BayesLearner, cells: Array, factors: Sequence[Factor], notes: Sequence[Step] = ()
) -> Working:
    """The working of one prediction, from its factors."""
    header = model.discretised_header()
    classes, answer = class_names(header), model._probabilities(cells)[0]
    with np.errstate(over="ignore", invalid="ignore"):
        logs = to_host(model._log_joint()(model.intervals_.apply(cells)))[:, 0]
    products = [from_log(value) for value in logs]
    body = [[factor.name, *factor.texts] for factor in factors[: MOST + 1]]
    steps: list[Step] = []
    gaps = [a.name for a, cell in zip(header.attributes, cells[0], strict=True) if np.isnan(cell)]
    if gaps:
        steps.append(f"Unknown, or with a value not seen in training: {abridged(gaps, ', ')}.")
    steps += [*notes, Figures(["factor", *classes], [*body, ["product", *products]])]
    steps += more(len(factors) - 1, "factors")

    is_out = ruled_out(logs[:, None], model._has_no_rows())[:, 0] & (logs > -np.inf)
    if is_out.any():
        names = abridged([classes[c] for c in np.flatnonzero(is_out)], ", ")
        steps.append(f"A class with no training rows may not win, so these count as 0: {names}.")
        products = ["0" if out else text for out, text in zip(is_out, products, strict=True)]

    if logs[~is_out].max() > -np.inf:
        total = abridged(products, " + ")
        for c in np.sort(np.argsort(-answer, kind="stable")[:MOST]):
            steps.append(
                Formula(f"P({classes[c]} | row)", [f"{products[c]} / ({total})"], answer[c])
            )
    else:
        steps.append("Every product is 0, so the answer is the prior.")
    steps.append(f"The prediction is {classes[first_best(answer)]}.")
    values = {"probabilities": answer, "log_products": logs}
    values["log_factors"] = {factor.name: factor.logs for factor in factors}
    return Working("Classifying one row", steps, values)


def prior_table(model: BayesLearner, header: Header) -> Figures:
    """The rows in each class, and the prior made of them."""
    body = [["rows", *map(amount, model.class_counts_)], ["P(class)", *prior_factor(model).texts]]
    return Figures(["", *class_names(header)], body)


def section(steps: list[Step] | None, title: str) -> Working | None:
    """A new section at the end of the steps, if a working is being recorded."""
    if steps is None:
        return None
    steps.append(working := Working(title))
    return working
