"""The working of the preparing steps, in words."""

from collections.abc import Sequence
from itertools import pairwise

import numpy as np

from mlref.backend import Array
from mlref.data import Attribute, Examples
from mlref.data.table import value_text
from mlref.working import (
    MOST_LINES,
    Formula,
    Step,
    Trace,
    Working,
    abridged,
    amount,
    decimal,
    short_table,
)

MOST_COLUMNS = 40


def row_numbers(training: Examples) -> Array:
    """Each row's place among those that were given, some of which may have been dropped."""
    return np.arange(len(training.y)) if training.kept is None else training.kept


def cell_text(attribute: Attribute, cell: float) -> str:
    """A cell for reading: a label, a date, a number to six digits, or ? if it is missing."""
    if np.isnan(cell):
        return "?"
    if attribute.labels is not None:
        return attribute.labels[int(cell)]
    return value_text(attribute, round(cell, -3)) if attribute.is_date else f"{cell:.6g}"


def interval_names(attribute: Attribute, cuts: Sequence[float]) -> tuple[str, ...]:
    """A label for each interval, with enough digits to tell the cuts apart.

    Examples:
        >>> interval_names(Attribute("humidity"), [70, 82.5])
        ('<= 70', '(70, 82.5]', '> 82.5')
    """
    if not len(cuts):
        return ("any",)
    spellings = [[f"{cut:.{digits}g}" for cut in cuts] for digits in (6, 12, 17)]
    if attribute.is_date:
        spellings.insert(0, [value_text(attribute, cut) for cut in cuts])
    texts = next(texts for texts in spellings if len(set(texts)) == len(cuts))
    return (f"<= {texts[0]}", *(f"({a}, {b}]" for a, b in pairwise(texts)), f"> {texts[-1]}")


def column_cut(trace: Trace, attribute: Attribute, steps: list[Step], cuts: Array) -> None:
    """One column's section: how its cuts were found, and its intervals."""
    names = abridged(interval_names(attribute, cuts.tolist()), "; ")
    verdict = f"The intervals: {names}." if len(cuts) else "It is not cut."
    trace.add(Working(attribute.name, [*steps, verdict], {"cuts": cuts}))


def other_columns_cut(trace: Trace, columns: int) -> None:
    """Count the columns that have no section."""
    if columns > MOST_COLUMNS:
        trace.add(f"The other {columns - MOST_COLUMNS:,} columns are cut in the same way.")


def equal_width(trace: Trace, low: float, high: float, bins: int, width: float) -> None:
    """The width of an interval."""
    trace.add(Formula("width", [f"({high:.6g} − {low:.6g}) / {bins}"], width))


def equal_frequency(trace: Trace, cuts: Array, wanted: Array, below: Array) -> None:
    """How near each cut comes to its quantile."""
    lines = ([f"{cut:.6g}", amount(wanted[i]), amount(below[i])] for i, cut in enumerate(cuts))
    trace.add(*short_table(["cut", "rows wanted below", "rows below"], lines, len(cuts)))


def mdl_line(
    values: Array, table: Array, cut: float, gain: float, cost: float, pays: bool
) -> list[str]:
    """The best cut of some values, as a line for `mdl`."""
    figures = [amount(table.sum()), f"{cut:.6g}", decimal(gain), decimal(cost)]
    return [f"{values[0]:.6g} to {values[-1]:.6g}", *figures, "cut" if pays else "stop"]


def mdl(trace: Trace, lines: list[list[str]]) -> None:
    """Every cut that was tried."""
    trace.add(*short_table(["values", "rows", "best cut", "gain", "cost", "so"], lines, len(lines)))


def means_and_modes(trace: Trace, summary: str, n_missing: Array, typical: Array) -> None:
    """What fills each column that has missing values."""
    lines = [
        [a.name, amount(n), "mode" if a.labels else "mean", cell_text(a, value)]
        for a, n, value in zip(trace.header.attributes, n_missing, typical, strict=True)
        if n
    ]
    head = ["column", "missing", "filled with", "value"]
    trace.add(summary, *short_table(head, lines, len(lines)))


def donors(
    trace: Trace, summary: str, training: Examples, k: int, filled: Array, typical: Array
) -> None:
    """What fills each missing value, beside the whole column's mean or mode."""
    numbers = row_numbers(training) + 1
    missing = np.argwhere(np.isnan(training.X.cells))
    lines = []
    for i, j in missing[:MOST_LINES]:
        attribute = training.X.attributes[j]
        fillings = [cell_text(attribute, filled[i, j]), cell_text(attribute, typical[j])]
        lines.append([f"row {numbers[i]}", attribute.name, *fillings])
    head = ["missing in", "column", f"from the nearest {k}", "from all rows"]
    trace.add(summary, *short_table(head, lines, len(missing)))


def rows_kept(trace: Trace, summary: str, training: Examples, keep: Array, by_class: bool) -> None:
    """How many rows a filter keeps."""
    if by_class:
        classes = trace.header.classes
        weights = zip(classes, training.class_weights, training.class_weights_of(keep), strict=True)
        lines = ([str(label), amount(before), amount(after)] for label, before, after in weights)
        trace.add(*short_table(["class", "before", "after"], lines, len(classes)))
    trace.add(summary)


def fences(trace: Trace, factor: float, found: Sequence[tuple[str, Sequence[float], int]]) -> None:
    """Each column's quartiles and fences, and how many outliers it has."""
    lines = (
        [name, *(f"{x:.6g}" if np.isfinite(x) else "none" for x in figures), f"{outliers:,}"]
        for name, figures, outliers in found
    )
    head = ["column", "Q1", "Q3", "low fence", "high fence", "outliers"]
    trace.add(f"Fences stand {factor:g} × (Q3 − Q1) beyond the quartiles.")
    trace.add(*short_table(head, lines, len(found)))


def editing(
    trace: Trace, training: Examples, k: int, keep: Array, own: Array, winner: Array, most: Array
) -> None:
    """The votes on each row that is dropped."""
    numbers = row_numbers(training) + 1
    names = [str(label) for label in trace.header.classes]
    dropped = np.flatnonzero(~keep)
    lines = (
        [f"row {numbers[i]}", names[y], amount(own[i]), names[winner[i]], amount(most[i])]
        for i, y in zip(dropped, training.y[dropped], strict=True)
    )
    head = ["dropped", "its class", "votes for", "outvoted by", "votes against"]
    trace.add(f"The nearest {k} other rows vote on each row's class.")
    trace.add(*short_table(head, lines, len(dropped)))


def condensing(trace: Trace, training: Examples, passes: list[Array]) -> None:
    """The rows that each pass adds to the store."""
    numbers = row_numbers(training) + 1
    lines = (
        [f"pass {p}", f"{len(rows):,}", abridged([str(n) for n in numbers[rows]], ", ", most=8)]
        for p, rows in enumerate(passes, 1)
    )
    trace.add(f"The store starts with row {numbers[0]}, and gains each row it gets wrong.")
    trace.add(*short_table(["", "added", "rows"], lines, len(passes)))
