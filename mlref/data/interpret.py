"""From cells of text to a column of numbers, dates or labels.

Where a column could be read in two ways that give different trees, this asks instead of guessing.
"""

import math
from collections import defaultdict
from collections.abc import Callable, Mapping
from functools import cached_property, partial

import numpy as np

from mlref.backend import Array
from mlref.data.dates import ORDERS, is_date, is_span, parse_date, parse_declared_date
from mlref.data.labels import case_may_matter, loosely, match_labels
from mlref.data.numbers import (
    NA_WORDS,
    decimal_mark,
    is_number,
    marked_cells,
    means_no_number,
    parse_number,
    plain_numbers,
)
from mlref.data.options import Reading
from mlref.data.table import Attribute, Column
from mlref.data.text import Sheet, TextColumn, first_row
from mlref.errors import InputError, listing

Parser = Callable[[str], float | None]

FEW = 12
"""So few distinct values suggest categories, even if most are whole numbers."""


class StrayCells(InputError):
    """Cells that are not numbers or dates, in columns that are. It has a fault for each column."""

    def __init__(self, faults: Mapping[str, str]) -> None:
        super().__init__(faults)
        self.faults = faults

    def __str__(self) -> str:
        names = repr(",".join(self.faults))
        return " ".join(list(self.faults.values())[:FEW]) + (
            f" Correct such cells, or say what to do: --ignore {names} leaves the column out, "
            f"--numeric {names} makes them missing values, and --nominal {names} makes every "
            "cell a category (ignore=, numeric= and nominal= in Python)."
        )


class Interpreter:
    """Converts the columns of one sheet. What it decides goes into the reading and the notes.

    `known` has the labels of each column in the file's earlier chunks, or in a model's training.
    """

    def __init__(
        self, sheet: Sheet, reading: Reading, known: Mapping[str, tuple[str, ...]] = {}
    ) -> None:
        self.sheet, self.reading, self.options, self.known = sheet, reading, reading.options, known
        self._among_numbers: dict[str, bool] = {}

    def undeclared(self, column: TextColumn) -> Column:
        """A column as whatever its cells suggest."""
        if column.has_codes:
            return self.labels(column)
        if (numbers := self._plain_numbers(column)) is not None:
            return Attribute(column.name), numbers
        values, codes = self._distinct(column)
        return self._quantities(column, values, codes) or self._labels(column, values, codes)

    def quantities(self, column: TextColumn) -> Column | None:
        """A column as numbers or as dates, if that is what most of its cells are."""
        return self._quantities(column, *self._distinct(column))

    def _quantities(
        self, column: TextColumn, values: list[str | None], codes: Array
    ) -> Column | None:
        if _mostly(is_number, values, codes) and not _few_categories(values, codes):
            return self.numbers(column)
        if _mostly(is_date, values, codes) and not any(is_span(value or "") for value in values):
            return self.dates(column)
        return None

    def numbers(self, column: TextColumn, forced: bool = False) -> Column:
        """A numeric column. If `forced`, what is not a number is a missing value, not an error."""
        numbers = self._plain_numbers(column)
        if numbers is None:
            parse = partial(parse_number, mark=self._decimal_mark(column))
            numbers = without_missing(self._parsed(column, parse, "number", forced), self.reading)
        return Attribute(column.name), numbers

    def dates(self, column: TextColumn, forced: bool = False) -> Column:
        """A column of dates."""
        parse: Parser
        if pattern := self.sheet.date_formats.get(column.name):
            parse = partial(parse_declared_date, pattern=pattern)
            if pattern[:2] in ("%d", "%m"):
                self.reading.date_orders[column.name] = "dmy" if pattern[1] == "d" else "mdy"
        else:
            parse = partial(parse_date, order=self._date_order(column))
        return Attribute(column.name, is_date=True), self._parsed(column, parse, "date", forced)

    def labels(self, column: TextColumn, declared: tuple[str, ...] | None = None) -> Column:
        """A nominal column, with the declared labels or else those found, in order."""
        values, codes = self._distinct(column)
        if not declared:
            return self._labels(column, values, codes)
        places = match_labels([value or "" for value in values], declared)
        for code, (value, place) in enumerate(zip(values, places, strict=True)):
            if value is not None and place is None:
                problem = f"is not one of its declared values, {listing(declared)}. Declare it, "
                raise column.error(first_row(codes, code), problem + "correct it, or write ?.")
        places = [None if value is None else p for value, p in zip(values, places, strict=True)]
        return Attribute(column.name, declared), np.array(places, dtype=float).take(codes)

    def _distinct(self, column: TextColumn) -> tuple[list[str | None], Array]:
        values, codes = column.distinct()
        return [None if value in self.options.missing else value for value in values], codes

    def _plain_numbers(self, column: TextColumn) -> Array | None:
        if any(cell in column.joined for cell in self.options.missing):
            return None
        numbers = plain_numbers(column, self._decimal_mark(column))
        return None if numbers is None else without_missing(numbers, self.reading)

    def _parsed(self, column: TextColumn, parse: Parser, kind: str, forced: bool) -> Array:
        values, codes = self._distinct(column)
        parsed = [math.nan if means_no_number(value) else parse(value or "") for value in values]
        strays = [code for code, x in enumerate(parsed) if x is None or math.isinf(x)]
        if strays and not forced:
            problem = f"is not a {kind}."
            if (
                kind == "number"
                and parsed[strays[0]] is None
                and is_number(values[strays[0]] or "")
            ):
                problem = f"is not a number with the decimal mark {self._decimal_mark(column)!r}."
                problem += " If the mark is the other, use --decimal." * bool(
                    self.reading.separator
                )
            fault = column.error(first_row(codes, strays[0]), problem)
            raise StrayCells({column.name: str(fault)})
        numbers = np.array(parsed, dtype=float)
        if strays:
            numbers[strays] = np.nan
            words = listing((values[code] for code in strays), 3)
            self.sheet.notes.append(f"In {column.name!r}, read as missing values: {words}.")
        return numbers.take(codes)

    def _labels(self, column: TextColumn, values: list[str | None], codes: Array) -> Column:
        known = self.known.get(column.name, ())
        if column.name not in self.sheet.declared:
            if missing := self._words_for_missing(column, values, known):
                values = [None if value in missing else value for value in values]
                self.sheet.notes.append(
                    f"In {column.name!r}, read as missing values: {listing(missing)}."
                )
            if not self.options.keep_case and not self.reading.training:
                values = self._respelled(column, values, codes, known)
        labels = tuple(value for value in dict.fromkeys((*known, *values)) if value is not None)
        place: dict[str | None, int] = {label: number for number, label in enumerate(labels)}
        cells = np.array([place.get(value, np.nan) for value in values], dtype=float).take(codes)
        return Attribute(column.name, labels), cells

    def _words_for_missing(
        self, column: TextColumn, values: list[str | None], known: tuple[str, ...]
    ) -> list[str]:
        """Which of a column's words such as `NA` the file also uses for a missing number."""
        self._check_still_labels(column, known)
        words = [v for v in values if v and means_no_number(v) and v not in known]
        others = [v for v in (*known, *values) if v and not means_no_number(v)] if words else []
        if others and all(map(is_number, others)):
            return [word for word in words if word.lower() != "none"]  # as in None, 1, 2
        words = [word for word in words if word.lower() in NA_WORDS]
        if words and self._marks_missing_otherwise(column):
            return []
        for word in words:
            if word not in self.reading.missing and self._stands_among_numbers(word):
                self.reading.missing.append(word)
        return [word for word in words if word in self.reading.missing]

    def _marks_missing_otherwise(self, column: TextColumn) -> bool:
        """Whether a column has a way of its own to say that a value is missing."""
        quoted = self.sheet.quoted
        is_quoted = column.name in quoted and len(quoted) < len(self.sheet.columns)
        return is_quoted or "?" in column.cells

    def _check_still_labels(self, column: TextColumn, known: tuple[str, ...]) -> None:
        """Refuse a chunk which shows that a label of an earlier one was a missing value."""
        for word in () if self.reading.training else NA_WORDS.intersection(map(str.lower, known)):
            label = next(label for label in known if label.lower() == word)
            if self._stands_among_numbers(label) and not self._marks_missing_otherwise(column):
                raise InputError(
                    f"{column.where(0)} and below: {label!r} stands for a "
                    f"missing number, but further up it was read as a value of {column.name!r}. "
                    f"Add --missing {label} (missing= in Python)."
                )

    def _stands_among_numbers(self, word: str) -> bool:
        if word not in self._among_numbers:
            self._among_numbers[word] = any(_has_among_numbers(c, word) for c in self.sheet.columns)
        return self._among_numbers[word]

    def _respelled(
        self, column: TextColumn, values: list[str | None], codes: Array, known: tuple[str, ...]
    ) -> list[str | None]:
        """Give labels that differ only in capitals or spacing their commonest spelling.

        A spelling that is `known` from an earlier chunk stays.
        """
        if max(len(values), len(known)) > max(1000, column.rows // 2):
            return values  # identifiers, not words that were typed again and again
        alike: dict[str, dict[str, float]] = defaultdict(dict)
        for value, rows in zip(values, np.bincount(codes).tolist(), strict=True):
            if value is not None:
                alike[loosely(value)][value] = rows
        for label in known:
            alike[loosely(label)][label] = math.inf
        usual: dict[str | None, str] = {}
        for spellings in (spellings for spellings in alike.values() if len(spellings) > 1):
            best, *others = sorted(spellings, key=spellings.__getitem__, reverse=True)
            if not (others := [other for other in others if spellings[other] < math.inf]):
                continue
            if case_may_matter(list(spellings), alike):
                raise column.error(
                    first_row(codes, values.index(others[0])),
                    f"differs from {best!r} only in its capitals. If they are one value, spell "
                    "them alike; if not, add --keep-case (keep_case=True in Python).",
                )
            usual |= dict.fromkeys(others, best)
            self.sheet.notes.append(f"In {column.name!r}, read {listing(others)} as {best!r}.")
        return [usual.get(value, value) for value in values]

    def _decimal_mark(self, column: TextColumn) -> str:
        marks = self.reading.decimal_marks
        if column.mark or (self.sheet.declared and not self.reading.separator):  # as ARFF is
            return column.mark or "."
        if mark := self.options.decimal:
            return (self._is_saved("decimal") and decimal_mark(column)) or mark
        if mark := marks.get(column.name) or decimal_mark(column) or self._likely_mark(column):
            marks[column.name] = mark
        return mark or "."

    def _is_saved(self, option: str) -> bool:
        """Whether an option is the training file's, which the cells of this one may overrule."""
        training = self.reading.training
        return bool(training and getattr(training.options, option) == getattr(self.options, option))

    def _likely_mark(self, column: TextColumn) -> str | None:
        """The decimal mark of a column that proves none, or `None` if it makes no difference."""
        doubtful = next(filter(is_number, marked_cells(column)), None)  # such as 1,234
        if doubtful is None:
            return None
        separator, training = self.reading.separator, self.reading.training or Reading()
        trained = training.decimal_marks.get(column.name)
        if trained and (trained in doubtful or separator in (None, training.separator)):
            return trained
        if (
            len(marks := self._proven_marks or {*training.decimal_marks.values()}) == 1
            and not trained
        ):
            return next(iter(marks))
        # Semicolons come from places with decimal commas.
        if not marks and (separator in (",", None) or (separator != ";" and "." in doubtful)):
            return "."
        raise column.error(
            [column.clean(cell) for cell in column.cells].index(doubtful),
            "could have a decimal mark or a thousands separator. Say which the decimal mark is, "
            "with --decimal , or --decimal . (decimal= in Python).",
        )

    @cached_property
    def _proven_marks(self) -> set[str]:
        marks = [*map(decimal_mark, self.sheet.columns), *self.reading.decimal_marks.values()]
        return {mark for mark in marks if mark}

    def _date_order(self, column: TextColumn) -> str:
        said = None if self._is_saved("dates") else self.options.dates
        if order := said or self.reading.date_orders.get(column.name):
            return order
        values, codes = self._distinct(column)
        doubtful = None
        for code, value in enumerate(values):
            day_first, month_first = (parse_date(value or "", order) for order in ORDERS)
            if (day_first is None) != (month_first is None):
                order = "mdy" if day_first is None else "dmy"
                return self.reading.date_orders.setdefault(column.name, order)
            if doubtful is None and day_first != month_first:
                doubtful = code
        training = self.reading.training or Reading()
        trained = self.options.dates or training.date_orders.get(column.name)
        if doubtful is None or trained:
            return trained or "dmy"
        raise column.error(
            first_row(codes, doubtful),
            "could have the day or the month first. Say which, with --dates dmy or --dates mdy "
            "(dates= in Python).",
        )


def without_missing(numbers: Array, reading: Reading) -> Array:
    """Numbers in which those that the user has called missing values, such as -999, are NaN."""
    for cell in reading.options.missing:
        if (mark := parse_number(cell, reading.options.decimal or ".")) is not None:
            numbers = np.where(numbers == mark, np.nan, numbers)
    return numbers


def has_no_kind(attribute: Attribute) -> bool:
    """Whether a column has held nothing but missing values and words such as `NA`."""
    return attribute.labels is not None and all(map(means_no_number, attribute.labels))


def _has_among_numbers(column: TextColumn, word: str) -> bool:
    if word not in column.joined or word not in (cells := column.distinct()[0]):
        return False
    numbers = [cell or "" for cell in cells[:100] if not means_no_number(cell)]
    return bool(numbers) and all(is_number(cell) or is_date(cell) for cell in numbers)


def _mostly(test: Callable[[str], bool], values: list[str | None], codes: Array) -> bool:
    """Whether most filled cells pass a test, or most of many distinct ones. A sample decides."""
    filled = [code for code, value in enumerate(values) if not means_no_number(value)]
    filled = filled[:: len(filled) // 500 + 1]
    passed = np.array([test(values[code] or "") for code in filled])
    rows = np.bincount(codes)[filled]
    return bool(
        2 * (rows * passed).sum() > rows.sum() or (len(filled) > FEW and passed.mean() > 0.5)
    )


def _few_categories(values: list[str | None], codes: Array) -> bool:
    """Whether a few whole numbers stand beside words that recur, as in 2, 3, 4, `5more`."""
    if len(values) > FEW:
        return False
    words = [
        code
        for code, value in enumerate(values)
        if not (means_no_number(value) or is_number(value or ""))
    ]
    whole = all(value.isdigit() for value in values if value and is_number(value))
    return whole and bool(words) and np.bincount(codes)[words].min() >= max(3, len(codes) // 50)
