"""The working of one attribute at one node: its cuts, its table and its scores."""

from collections.abc import Iterator
from dataclasses import dataclass
from typing import Any

import numpy as np

from mlref.backend import Array
from mlref.criteria import ENTROPY, Impurity
from mlref.data import Attribute, Header
from mlref.old.induction.narration.phrases import fraction, impurity_name, impurity_sum, rows
from mlref.old.induction.node import value_text
from mlref.working import Figures, Formula, Step, Working, abridged, amount, decimal

MOST_ROWS = 20
"""Longer tables of values or of cuts are abridged."""


@dataclass
class Candidate:
    """What the search found for one attribute at one node.

    Attributes:
        attribute: Which.
        branches: A name for each row of the table.
        table: Branches by classes, for the rows whose value is known.
        weight: The weight of all the node's rows.
        score: The algorithm's scores, by name.
        split: The splits that were scored together with this one.
        at: Its place among them.
        thresholds: For a numeric attribute, the midpoint of each admissible cut.
        remaining: The impurity that each of those cuts leaves, per row of the node.
        best: The midpoint of the best cut.
    """

    attribute: Attribute
    branches: list[str]
    table: Array
    weight: float
    score: dict[str, float]
    split: Any = None
    at: tuple[int, int] = (0, 0)
    thresholds: Array | None = None
    remaining: Array | None = None
    best: float = np.nan


def narrate_attribute(found: Candidate, header: Header, impurity: Impurity) -> Working:
    """The section on one attribute."""
    values: dict[str, Array] = dict(found.score)
    working = Working(found.attribute.name, values=values, folded=True)
    sizes = found.table.sum(axis=1)
    if found.thresholds is not None and not len(found.thresholds):
        working.steps.append("No cut between its values leaves enough rows on both sides.")
    elif np.count_nonzero(sizes) < 2:
        working.steps.append("It cannot divide these rows: they do not differ in it.")
    else:
        before = float(impurity.of(found.table.sum(axis=0)))
        if found.thresholds is not None:
            gains = before * sizes.sum() / found.weight - found.remaining
            values.update(thresholds=found.thresholds, gains=gains, best=found.best)
            working.steps += _cuts(found, found.thresholds, gains)
        working.steps += _table(found, header, impurity)
        working.steps += _scores(found, before, impurity) if "gain" in found.score else []
    return working


def _cuts(found: Candidate, thresholds: Array, gains: Array) -> Iterator[Step]:
    total, best = len(thresholds), int(np.searchsorted(thresholds, found.best))
    shown = np.unique(
        [*np.linspace(0, total - 1, min(total, MOST_ROWS - 1)).round().astype(int), best]
    )
    cuts = "One cut leaves" if total == 1 else f"{total:,} cuts leave"
    sample = f" These are {len(shown)} of them." if len(shown) < total else ""
    yield f"{cuts} enough rows on both sides.{sample}"
    yield Figures(
        ["cut at", "gain", ""],
        [
            [
                value_text(found.attribute, float(thresholds[i])),
                decimal(gains[i]),
                "best" * bool(i == best),
            ]
            for i in shown
        ],
    )


def _table(found: Candidate, header: Header, impurity: Impurity) -> Iterator[Step]:
    classes, filled = (
        np.flatnonzero(found.table.sum(axis=0)),
        np.flatnonzero(found.table.sum(axis=1)),
    )
    body = [
        [
            found.branches[b],
            *map(amount, found.table[b, classes]),
            decimal(impurity.of(found.table[b])),
        ]
        for b in filled[:MOST_ROWS]
    ]
    yield Figures(["", *map(str, header.classes[classes]), impurity_name(impurity)], body)
    if len(filled) > MOST_ROWS:
        yield f"{len(filled) - MOST_ROWS:,} more values are not shown."


def _scores(found: Candidate, before: float, impurity: Impurity) -> Iterator[Step]:
    table, score = found.table[found.table.sum(axis=1) > 0], found.score
    sizes = table.sum(axis=1).tolist()
    known, unknown = sum(sizes), found.weight - sum(sizes)
    terms = [
        f"{fraction(n, known)} × {decimal(i)}"
        for n, i in zip(sizes, impurity.of(table), strict=True)
    ]
    gain = f"{decimal(before)} − ({abridged(terms, ' + ')})"
    if unknown > 1e-9 * found.weight:
        yield f"The value is unknown for {rows(unknown)}, so only the share that is known gains."
        name = f"{impurity_name(impurity)} of the known rows"
        yield Formula(name, [impurity_sum(table.sum(axis=0).tolist(), impurity)], before)
        gain, sizes = f"{fraction(known, found.weight)} × ({gain})", [*sizes, unknown]

    if penalty := score.get("penalty", 0):
        assert found.thresholds is not None
        yield Formula("gain at the best cut", [gain], score["gain"] + penalty)
        cuts = int(found.split.cuts[found.at])
        if cuts > len(found.thresholds):
            yield f"Without fixed thresholds, these rows would have had about {cuts:,} cuts."
        charge = f"log2({cuts}) / {amount(found.weight)}"
        yield Formula("penalty for choosing it", [charge], penalty)
        gain = f"{decimal(score['gain'] + penalty)} − {decimal(penalty)}"
    yield Formula("gain", [gain], score["gain"])

    if "ratio" in score:
        information = score["split_information"]
        yield Formula("split information", [impurity_sum(sizes, ENTROPY)], information)
        yield Formula(
            "gain ratio", [f"{decimal(score['gain'])} / {decimal(information)}"], score["ratio"]
        )
