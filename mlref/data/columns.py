"""A file's columns: finding them by name, and deciding what kind each is."""

from collections import Counter
from collections.abc import Iterable, Mapping
from dataclasses import replace

from mlref import progress
from mlref.data.degrees import first_outside, fuzzy_class, term_columns
from mlref.data.formats.layout import filled, is_quantity, skip_margins
from mlref.data.identifiers import (
    identifiers_in,
    is_count,
    is_headed_like_one,
    is_identifier,
    warning_about,
)
from mlref.data.interpret import Interpreter, StrayCells, has_no_kind
from mlref.data.labels import match_labels
from mlref.data.options import Reading
from mlref.data.table import Attribute, Column, Labels, Table
from mlref.data.text import JOINER, Sheet, TextColumn
from mlref.errors import InputError, listing, no_such
from mlref.files import FilePath


class FileColumns:
    """A file's columns of text, with what the user has said about them.

    `known` has what each column held in the file's earlier chunks, or in a model's training set.
    """

    def __init__(
        self, path: FilePath, sheet: Sheet, reading: Reading, known: Mapping[str, Attribute] = {}
    ) -> None:
        self.path, self.sheet, self.reading, self.known = path, sheet, reading, known
        self.columns = {column.name: column for column in sheet.columns}
        if len(self.columns) < len(sheet.columns):
            name = Counter(column.name for column in sheet.columns).most_common(1)[0][0]
            raise InputError(
                f"{path}: two columns are called {name!r}. Give each its own name, or add "
                "--no-header if the first row is data."
            )
        if not self.columns:
            raise InputError(f"{path} has no columns.")
        reading.columns = list(self.columns)
        labels = {name: a.labels for name, a in known.items() if a.labels is not None}
        self.interpreter = Interpreter(sheet, reading, labels)
        if not reading.training:
            self._resolve_options()

    def _resolve_options(self) -> None:
        """Put the columns' own names into the options, and remove the columns to be ignored."""
        given = self.reading.options
        names = {
            option: self.find(getattr(given, option))
            for option in ("nominal", "numeric", "keep", "ignore")
        }
        self.reading.options = replace(given, **names)  # type: ignore[arg-type]
        if both := set(names["nominal"]) & set(names["numeric"]):
            raise InputError(f"{listing(sorted(both))} cannot be both nominal and numeric.")
        for name in names["ignore"]:
            del self.columns[name]
            self.sheet.notes.append(f"Skipped the column {name!r}, as asked.")

    @property
    def rows(self) -> int:
        """How many rows there are."""
        return self.sheet.columns[0].rows

    def find(self, wanted: Iterable[str], strict: bool = True) -> list[str]:
        """The columns that some names mean. Several may be given at once, with commas between."""
        names, found = list(self.columns), []
        for entry in wanted:
            parts = [entry] if match_labels([entry], names) != [None] else entry.split(",")
            places = match_labels(parts, names)
            if strict and None in places:
                raise no_such(f"column in {self.path} called", parts[places.index(None)], names)
            found += [names[place] for place in places if place is not None]
        return list(dict.fromkeys(found))

    def skip_margins(self, target: str | None = None) -> None:
        """Remove a spreadsheet's totals and footnotes. `target` is the class to be learned."""
        if not self.sheet.declared:
            known, nominal = self.interpreter.known, self.reading.options.nominal
            classes = self.columns[target] if target else None
            skip_margins(self.sheet, classes, known, nominal, for_model=bool(self.reading.training))

    def convert(self, column: TextColumn, kind: str | None = None) -> Column:
        """A column as the given kind; or as the user, the file or its cells say, in that order."""
        progress.report(f"Reading column {column.name!r}")
        declared, options = self.sheet.declared.get(column.name), self.reading.options
        forced = column.name in options.numeric
        if column.name in options.nominal:
            kind = kind or "nominal"
        elif forced and not (declared and declared.is_date):
            kind = kind or "numeric"
        earlier = self.known.get(column.name)
        match kind or (declared and declared.kind) or (earlier and _kind(earlier)):
            case "nominal":
                return self.interpreter.labels(column, declared.labels if declared else None)
            case "numeric":
                return self.interpreter.numbers(column, forced)
            case "date":
                return self.interpreter.dates(column, forced)
        return self.interpreter.undeclared(column)

    def take_fuzzy_class(self, name: str, by_default: bool = False) -> Labels | None:
        """Set apart the columns `name:term`, if there are such columns of numbers.

        A class that was taken `by_default`, as the last column, may itself be one of them.
        """
        if name in self.columns and not by_default:
            return None
        groups, names = term_columns(list(self.columns)), list(self.columns)
        name = name.rpartition(":")[0].strip() if by_default else name
        if (found := match_labels([name], list(groups))[0]) is None:
            return None
        name, places = list(groups.items())[found]
        text = [self.columns[names[place]] for place in places.values()]
        kinds = (self.convert(column)[0] for column in text)
        if name not in self.known and any(_kind(a) not in ("numeric", None) for a in kinds):
            return None
        columns = [self.convert(column, "numeric") for column in text]
        for column, (_, cells) in zip(text, columns, strict=True):
            if (row := first_outside(cells)) is not None:
                raise column.error(
                    row, "is not a membership, from 0 to 1. Mend it, or name another --target."
                )
            del self.columns[column.name]
        self.sheet.notes.append(
            f"The class {name!r} is fuzzy. Accuracy, and crisp learners, take each row's strongest."
        )
        return fuzzy_class(Table.of(columns, self.rows))

    def table(self, kinds: Mapping[str, str] = {}) -> Table:
        """The columns as a table, with the file's weights. `kinds` may say what some are."""
        columns, faults = [], dict[str, str]()
        for name, column in self.columns.items():
            try:
                columns.append(self.convert(column, kinds.get(name)))
            except StrayCells as error:  # one message tells of them all
                faults |= error.faults
        if faults:
            raise StrayCells(faults)
        table = Table.of(columns, self.rows, self.sheet.named)
        numeric = {attribute.name for attribute in table.attributes if not attribute.labels}
        marks = self.reading.decimal_marks
        if commas := [name for name in marks if marks[name] == "," and name in numeric]:
            self.sheet.notes.append(f"The decimal mark is a comma in {listing(commas, 3)}.")
        return replace(table, weights=self.sheet.weights, reading=self.reading)

    def attributes(self) -> Table:
        """The columns to learn from. A file that declares no types loses its identifiers."""
        if not self.known and not self.sheet.declared:
            options = self.reading.options
            kept = {*options.keep, *options.nominal, *options.numeric}
            found = [name for name in self.columns if name not in kept and self._identifies(name)]
            self.reading.identifiers = found[: len(self.columns) - 1]  # one attribute must stay
        for name in self.reading.identifiers:
            del self.columns[name]
            self.sheet.notes.append(
                f"Left out {name!r}, which looks like an identifier. To learn from it, add "
                f"--keep {name!r} (keep= in Python)."
            )
        table = self.table()
        if not self.known and (names := identifiers_in(table) or self._short_count(table)):
            self.sheet.notes.append(warning_about(names))
        return table

    def _identifies(self, name: str) -> bool:
        column, is_first = self.columns[name], name == self.reading.columns[0]
        is_unheaded = is_first and self.sheet.named and name == "column 1"
        if is_unheaded and column.joined.replace(JOINER, "").isdigit():
            return True  # a data frame's row numbers
        top = filled(column.joined[:2000].split(JOINER)[:-1])
        if 10 * len(set(top)) < 8 * len(top):
            return False
        are_quantities = 2 * sum(map(is_quantity, top[:9])) > len(top[:9])
        counts = is_first and "".join(top).replace(" ", "").isdigit()
        if are_quantities and not counts and not is_headed_like_one(name):
            return False  # and the column need not be read twice
        as_typed = Interpreter(
            Sheet([column]), Reading(replace(self.reading.options, keep_case=True))
        )
        try:
            return is_identifier(*as_typed.undeclared(column), is_first)
        except StrayCells:  # such as 101, 102, 103b
            return is_headed_like_one(name) and is_identifier(*as_typed.labels(column), is_first)
        except InputError:
            return False  # reading the column in earnest will say what is wrong

    def _short_count(self, table: Table) -> list[str]:
        """The first column, if it counts the rows but could still be data."""
        first, is_kept = table.attributes[0], table.names[0] in self.reading.options.keep
        counts = first.labels is None and first.name == self.reading.columns[0]
        return [first.name] if counts and not is_kept and is_count(table.cells[:, 0]) else []


def _kind(attribute: Attribute) -> str | None:
    return None if has_no_kind(attribute) else attribute.kind
