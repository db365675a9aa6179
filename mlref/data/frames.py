"""From Python's containers to a table: data frames, arrays and lists of rows."""

import math
from collections.abc import Mapping, Sequence
from dataclasses import replace
from datetime import date, datetime, time, timedelta
from decimal import Decimal
from itertools import filterfalse
from numbers import Real
from typing import Any, NamedTuple

import numpy as np

from mlref.backend import Array, has_infinity, to_host
from mlref.data.dates import EPOCH, from_date, is_date
from mlref.data.interpret import Interpreter, without_missing
from mlref.data.labels import label_text
from mlref.data.numbers import is_number
from mlref.data.options import Options, Reading
from mlref.data.table import Attribute, Column, Table
from mlref.data.text import JOINER, Sheet, TextColumn, distinct
from mlref.errors import InputError, no_such

_PLAIN_NUMBERS = {float, int, type(None), np.float64, np.float32, np.int64, np.int32}


class Raw(NamedTuple):
    """One column as it was handed over.

    Attributes:
        name: Its heading.
        values: A one-dimensional array.
        categories: The declared values of a categorical column; empty if it declares none.
        codes: If given, `values` has each different value once, and these are the rows' places.
    """

    name: str
    values: Array
    categories: list[Any] | None = None
    codes: Array | None = None

    def only(self, rows: Any = ...) -> "Raw":
        """Some of the rows, or all of them, with a value for each and no codes."""
        values = self.values[rows if self.codes is None else self.codes[rows]]
        return Raw(self.name, values, self.categories)


def as_table(
    X: Any,
    nominal: Sequence[str | int] = (),
    numeric: Sequence[str | int] = (),
    *,
    decimal: str | None = None,
    dates: str | None = None,
) -> Table:
    """Make a table of a data frame, an array, a list of rows, or a dict of columns.

    Numbers are numeric. Text, booleans and categorical columns are nominal, except for text that
    is plainly measurements or dates, such as `"21.5"`. `None`, NaN, `""` and `"?"` are missing
    values.

    Args:
        X: The data.
        nominal: Names or places of columns that hold categories, even if they are numbers.
        numeric: Names or places of columns that hold numbers. Their other cells are missing.
        decimal: The decimal mark in text, if the cells leave it in doubt.
        dates: Whether the text 01/02/2024 is `"dmy"` or `"mdy"`, if the cells leave it in doubt.

    Examples:
        >>> as_table([[9, "x", 1], [10, "y", 2]], nominal=[2])
        <Table of 2 rows: x0 (numeric), x1 (nominal), x2 (nominal)>
    """
    if not nominal and not numeric and (table := ready_table(X)) is not None:
        return table
    columns, rows, named = raw_columns(X)
    names = [column.name for column in columns]
    said: dict[str, Any] = {"nominal": [], "numeric": [], "decimal": decimal, "dates": dates}
    for kind, keys in (("nominal", nominal), ("numeric", numeric)):
        for key in [keys] if isinstance(keys, str) else keys:
            if str(key) not in names and key not in range(len(names)):
                raise no_such("column", key, names)
            said[kind].append(str(key) if str(key) in names else names[int(key)])
    table = table_of(columns, rows, named, Reading(Options(**said)))
    return replace(table, weights=X.weights) if isinstance(X, Table) else table


def table_of(columns: Sequence[Raw], rows: int, named: bool, reading: Reading) -> Table:
    """Convert some columns, each to the kind that the reading's options or its values say."""
    kinds = dict.fromkeys(reading.options.nominal, "nominal")
    kinds |= dict.fromkeys(reading.options.numeric, "numeric")
    converted = [convert(column, kinds.get(column.name), reading) for column in columns]
    return replace(Table.of(converted, rows, named), reading=reading)


def as_frame(table: Table, library: str, like: Any) -> Any:
    """A table as a `"pandas"` or `"polars"` frame. It takes the index of `like`, if any."""
    if library == "pandas":
        frame = table.to_pandas()
        return frame.set_axis(like.index) if hasattr(like, "iloc") else frame
    import polars as pl

    columns = [
        pl.Series(
            a.name,
            cells if a.kind == "numeric" else a.decode(cells).tolist(),
            None if a.labels is None else pl.Enum(a.labels),
        )
        for a, cells in zip(table.attributes, table.cells.T, strict=True)
    ]
    return pl.DataFrame(columns)


def ready_table(X: Any) -> Table | None:
    """`X` itself if it is a table, and a table that shares its memory if it is all numbers."""
    if isinstance(X, Table):
        return X
    if not (isinstance(X, np.ndarray) and X.ndim == 2 and X.dtype.kind in "fiu"):
        return None
    cells = X.astype(float, copy=False)
    cells = np.asarray(cells.filled(np.nan) if hasattr(cells, "filled") else cells)  # masked
    if has_infinity(cells):
        return None  # the slow way says where
    return Table(tuple(Attribute(f"x{j}") for j in range(X.shape[1])), cells, named=False)


def raw_columns(X: Any) -> tuple[list[Raw], int, bool]:
    """The columns of `X`, its number of rows, and whether the names are the user's."""
    if isinstance(X, Table):
        columns = [
            Raw(a.name, a.decode(cells), None if a.labels is None else list(a.labels))
            for a, cells in zip(X.attributes, X.cells.T, strict=True)
        ]
        return columns, len(X), X.named
    if hasattr(X, "toarray"):
        raise TypeError("X is a sparse matrix, but dense data is required. Pass X.toarray().")
    if isinstance(X, list | tuple) and X and all(isinstance(row, Mapping) for row in X):
        X = {name: [row.get(name) for row in X] for name in {k: 0 for row in X for k in row}}
    if isinstance(X, Mapping):
        columns = [raw_column(values, _name(name)) for name, values in X.items()]
        if len({len(column.values) for column in columns}) > 1:
            raise InputError("The columns of X have different lengths.")
        return columns, len(columns[0].values) if columns else 0, True
    if hasattr(X, "columns"):
        return _frame_columns(X)
    array = np.array(X, dtype=object) if isinstance(X, list | tuple) else np.asarray(to_host(X))
    if array.ndim != 2:
        raise InputError(
            f"X must be rows of equal length, but it has the shape {array.shape}. "
            "Reshape your data: one row is [row], and one column is [[x] for x in column]."
        )
    return [Raw(f"x{j}", column) for j, column in enumerate(array.T)], len(array), False


def _frame_columns(X: Any) -> tuple[list[Raw], int, bool]:
    if hasattr(X, "iloc") and X.columns.is_unique:
        return [_pandas_series(series, _name(label)) for label, series in X.items()], len(X), True

    import narwhals.stable.v2 as nw

    try:
        frame = nw.from_native(X, eager_only=True)
    except (TypeError, nw.exceptions.DuplicateError) as error:
        raise InputError(
            f"X must be a frame in memory with distinct column names: {error}"
        ) from None
    columns = [_series(series, _name(series.name)) for series in frame.iter_columns()]
    return columns, len(frame), True


def _name(label: object) -> str:
    return f"x{label}" if isinstance(label, int | np.integer) else str(label)


def raw_column(values: Any, name: str) -> Raw:
    """A series, an array or a list as a column."""
    if hasattr(values, "iloc") and values.ndim == 1:
        return _pandas_series(values, name).only()
    if type(values).__module__.partition(".")[0] in ("polars", "pyarrow"):
        import narwhals.stable.v2 as nw

        series = nw.from_native(values, allow_series=True, pass_through=True)
        if isinstance(series, nw.Series):
            return _series(series, name)
    is_mixed = isinstance(values, list | tuple) and len(set(map(type, values))) > 1
    try:  # left to itself, numpy would turn mixed values into text
        return Raw(name, np.asarray(to_host(values), dtype=object if is_mixed else None))
    except ValueError:
        raise InputError(
            f"{name!r} must hold one value for each row, not lists of different lengths."
        ) from None


def _pandas_series(series: Any, name: str) -> Raw:
    """Through narwhals, a small frame would take longer to read than to learn from."""
    array, codes = series.array, None
    if array.dtype.kind in "fiu":
        return Raw(name, array.to_numpy())
    if array.dtype.name == "category":
        categories = array.categories.tolist()
        values = np.fromiter([*categories, None], dtype=object)  # a missing value has the code -1
        return Raw(name, values, [*filterfalse(is_missing, categories)], array.codes)
    if array.dtype.name in ("str", "string", "bool", "boolean"):
        codes, array = array.factorize(use_na_sentinel=False)
    values = np.asarray(array, dtype=object).copy()
    values[array.isna()] = None
    return Raw(name, values, codes=codes)


def _series(series: Any, name: str) -> Raw:
    """A narwhals series, from polars or pyarrow."""
    import narwhals.stable.v2 as nw

    dtype = series.dtype
    if dtype.is_numeric() and not dtype.is_decimal():
        return Raw(name, (series.cast(nw.Float64) if series.null_count() else series).to_numpy())
    values = np.fromiter(series.to_list(), dtype=object, count=len(series))
    if dtype == nw.Categorical and series.implementation.is_polars():
        return Raw(name, values, [])  # polars shares one list of categories among all columns
    if dtype in (nw.Categorical, nw.Enum):
        return Raw(name, values, [*filterfalse(is_missing, series.cat.get_categories().to_list())])
    return Raw(name, values)


def is_missing(value: Any) -> bool:
    """Whether a Python value stands for a missing value."""
    if isinstance(value, str):
        return value in ("", "?")
    return value is None or type(value).__name__ == "NAType" or bool(value != value)


def convert(raw: Raw, kind: str | None, reading: Reading) -> Column:
    """A column as `"nominal"`, `"numeric"`, `"date"`, or as it comes."""
    dtype, forced = raw.values.dtype, raw.name in reading.options.numeric
    if dtype.kind == "c":
        raise InputError(f"Complex data not supported: column {raw.name!r} holds complex numbers.")
    if dtype.kind in "Mm":
        raw = raw._replace(values=raw.values.astype(f"{dtype.kind}8[us]").astype(object))
    if kind == "nominal" or (kind is None and raw.categories is not None):
        return _nominal(raw, *_distinct(raw), reading)
    plain = _PLAIN_NUMBERS | {bool, np.bool_} if kind == "numeric" else _PLAIN_NUMBERS
    types = map(type, raw.values) if raw.values.dtype == object else [dtype.type]
    if dtype.kind in "fiu" or plain.issuperset(types):
        numbers = _finite(raw.name, raw.only().values, forced)
        return Attribute(raw.name), without_missing(numbers, reading)

    found, codes = _distinct(raw)
    known = [value for value in found if not is_missing(value)]
    if known and all(_milliseconds(value) is not None for value in known):
        cells = np.array([math.nan if is_missing(v) else _milliseconds(v) for v in found]).take(
            codes
        )
        if isinstance(known[0], timedelta):
            return Attribute(raw.name), cells / 1000  # a length of time, in seconds
        return Attribute(raw.name, is_date=True), cells
    if kind is None and not _may_be_numbers(found, untyped=dtype.kind == "U"):
        return _nominal(raw, found, codes, reading)

    texts = np.array(["" if is_missing(value) else str(value) for value in found], dtype=object)
    column = TextColumn(raw.name, JOINER.join(texts.take(codes)), range(len(codes)), "Row {} of X")
    interpreter = Interpreter(Sheet([column]), reading)
    if kind is not None:
        return (interpreter.dates if kind == "date" else interpreter.numbers)(column, forced)
    return interpreter.quantities(column) or _nominal(raw, found, codes, reading)


def _distinct(raw: Raw) -> tuple[list[Any], Array]:
    values = raw.values.tolist()
    try:
        return distinct(values) if raw.codes is None else (values, raw.codes)
    except TypeError as error:
        raise TypeError(
            f"Column {raw.name!r}: each argument must be a string, a number or a date ({error})."
        ) from None


def _may_be_numbers(found: list[Any], untyped: bool) -> bool:
    """Whether to read a column as a file's would be. Text of whole numbers is taken for codes."""
    if untyped or "?" in found:  # an array of text, or a frame whose reader did not know `?`
        return True
    for value in found[:1000]:
        if (
            isinstance(value, Real | Decimal)
            and not isinstance(value, bool)
            and not is_missing(value)
        ):
            return True
        if isinstance(value, str) and {*".,%"} & {*value} and is_number(value):
            return True
    return any(isinstance(value, str) and is_date(value) for value in found[:3])


def _nominal(raw: Raw, found: list[Any], codes: Array, reading: Reading) -> Column:
    if missing := reading.options.missing:
        found = [None if label_text(value) in missing else value for value in found]
    declared = [label_text(category) for category in raw.categories or []]
    known = [value for value in found if not is_missing(value)]
    labels = tuple(dict.fromkeys(declared or map(label_text, in_order(known))))
    place = {label: number for number, label in enumerate(labels)}
    cells = [
        math.nan if value is None else place.get(label_text(value), math.nan) for value in found
    ]
    return Attribute(raw.name, labels), np.array(cells, dtype=float).take(codes)


def in_order(values: list[Any]) -> list[Any]:
    """Values sorted, with numbers before text, so that the order of the rows does not matter."""
    return sorted(values, key=lambda v: (0, v) if isinstance(v, Real) else (1, str(v)))


def _finite(name: str, values: Array, forced: bool) -> Array:
    try:
        numbers = values.astype(float)
    except OverflowError:  # a whole number of hundreds of digits
        numbers = np.array([math.inf if abs(v or 0) > 1e308 else v for v in values], dtype=float)
    infinite = np.isinf(numbers)
    if not infinite.any():
        return numbers
    if not forced:
        raise InputError(
            f"Row {infinite.argmax()} of X holds inf, or a number beyond 1e308, in column "
            f"{name!r}. Replace it by a finite number, or by NaN if it is missing."
        )
    return np.where(infinite, np.nan, numbers)


def _milliseconds(value: Any) -> float | None:
    """A date, a time of day, a length of time or a pandas period as a number; otherwise `None`."""
    match getattr(value, "start_time", value):
        case datetime() as moment:
            return from_date(moment)
        case date() as day:
            return from_date(datetime.combine(day, time()))
        case time() as hour:
            return from_date(datetime.combine(EPOCH, hour))
        case timedelta() as length:
            return length / timedelta(milliseconds=1)
    return None
