"""The table that every learner reads: numeric and nominal columns, missing values and weights."""

import math
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field, replace
from typing import Any, NamedTuple

import numpy as np

from mlref.backend import Array
from mlref.data.dates import to_date
from mlref.data.options import Reading
from mlref.errors import InputError, no_such
from mlref.working import Figures, Working

MAX_CELLS = 500_000_000
_ROWS_SHOWN, _COLUMNS_SHOWN, _LETTERS_SHOWN = 20, 20, 40


@dataclass(frozen=True)
class Attribute:
    """What a column holds.

    Attributes:
        name: The column's heading.
        labels: The values of a nominal column, in order; `None` if it is numeric.
        is_date: Whether the numbers are dates, in milliseconds since 1970 as in Weka.
    """

    name: str
    labels: tuple[str, ...] | None = None
    is_date: bool = False

    @property
    def kind(self) -> str:
        """`"nominal"`, `"numeric"` or `"date"`."""
        return "nominal" if self.labels is not None else "date" if self.is_date else "numeric"

    def decode(self, cells: Array) -> Array:
        """Stored cells as their owner would write them. A missing label or date is `None`."""
        if self.labels is not None:
            return np.array([*self.labels, None], dtype=object)[np.fmax(cells, -1).astype(int)]
        if self.is_date:
            return np.array([None if np.isnan(ms) else to_date(ms) for ms in cells], dtype=object)
        return cells


Column = tuple[Attribute, Array]


def value_text(attribute: Attribute, value: float) -> str:
    """A number or a date, in the fewest characters that do not misstate it.

    Examples:
        >>> [value_text(Attribute("x"), x) for x in (75.0, 0.1 + 0.2, 1e-9, 16777217.0)]
        ['75', '0.3', '1e-09', '16777217']
    """
    if attribute.is_date:
        moment = to_date(value).isoformat(" ").removesuffix(" 00:00:00")
        return moment.removeprefix("1970-01-01 ")  # a time alone is kept as one on this day
    # Past 15 digits there is only the noise of binary fractions, unless the number is that large.
    return f"{value:.15g}" if abs(value) < 1e9 else repr(value).removesuffix(".0")


def cell_text(attribute: Attribute, cell: float) -> str:
    """A stored cell as it was typed. A missing value is a question mark."""
    if math.isnan(cell):
        return "?"
    return value_text(attribute, cell) if attribute.labels is None else attribute.labels[int(cell)]


def check_size(rows: int, columns: int) -> None:
    """Refuse a table that is too large to hold."""
    if rows * columns > MAX_CELLS:
        raise InputError(
            f"{rows:,} rows of {columns:,} columns are more than the limit of {MAX_CELLS:,} cells. "
            "Take a sample of the rows, or leave out columns."
        )


@dataclass(frozen=True, eq=False, repr=False)
class Table:
    """Rows by columns. `table["age"]` is a column, and `table[10:20]` a table of some rows.

    Attributes:
        attributes: What each column holds.
        cells: Floats of shape `(rows, columns)`: a number, the place of a label in its
            attribute's list, or NaN for a missing value.
        weights: How many cases each row stands for; `None` if each stands for one.
        named: Whether the column names are the user's. If not, columns are matched by position.
        reading: How the cells were read from a file or from text.
    """

    attributes: tuple[Attribute, ...]
    cells: Array
    weights: Array | None = None
    named: bool = True
    reading: Reading = field(default_factory=Reading)

    @classmethod
    def of(cls, columns: Sequence[Column], rows: int, named: bool = True) -> "Table":
        """Put columns side by side."""
        check_size(rows, len(columns))
        cells = np.empty((rows, len(columns)))
        for place, (_, values) in enumerate(columns):
            cells[:, place] = values
        return cls(tuple(attribute for attribute, _ in columns), cells, named=named)

    @property
    def names(self) -> list[str]:
        """The column names."""
        return [attribute.name for attribute in self.attributes]

    @property
    def shape(self) -> tuple[int, int]:
        """Rows and columns."""
        return self.cells.shape

    def index(self, name: str) -> int:
        """The place of the column with this name."""
        if name not in self.names:
            raise no_such("column", name, self.names)
        return self.names.index(name)

    def select(self, names: Sequence[str]) -> "Table":
        """A table of these columns only."""
        places = {name: place for place, name in enumerate(self.names)}
        chosen = [places[name] if name in places else self.index(name) for name in names]
        attributes = tuple(self.attributes[place] for place in chosen)
        return replace(self, attributes=attributes, cells=self.cells.take(chosen, axis=1))

    def __len__(self) -> int:
        return len(self.cells)

    def __getitem__(self, key: Any) -> Any:
        if isinstance(key, str):
            return self.attributes[self.index(key)].decode(self.cells[:, self.index(key)])
        rows, columns = key if isinstance(key, tuple) else (key, ...)
        rows = [rows] if isinstance(rows, int | np.integer) else rows
        weights = None if self.weights is None else self.weights[rows]
        table = replace(self, cells=self.cells[rows], weights=weights)
        if columns is ...:
            return table
        return table.select(np.atleast_1d(np.array(self.names)[columns]).tolist())

    def __iter__(self) -> Iterator[list[Any]]:
        return iter(np.asarray(self).tolist())

    def __array__(self, dtype: Any = None, copy: bool | None = None) -> Array:
        if all(attribute.kind == "numeric" for attribute in self.attributes):
            return np.array(self.cells, dtype=dtype, copy=copy)
        columns = [a.decode(cells) for a, cells in zip(self.attributes, self.cells.T, strict=True)]
        return np.array(columns, dtype=dtype or object).T

    def __repr__(self) -> str:
        columns = ", ".join(f"{a.name} ({a.kind})" for a in self.attributes[:20])
        more = ", ..." if len(self.attributes) > 20 else ""
        return f"<Table of {len(self):,} rows: {columns}{more}>"

    def _repr_html_(self) -> str:
        return _rows_html(self._columns(), self)

    def to_pandas(self) -> Any:
        """A data frame, in which nominal columns are categorical. The weights are not in it."""
        return _frame(self._columns(), len(self))

    def _columns(self) -> list[Column]:
        return list(zip(self.attributes, self.cells.T, strict=True))


def _frame(columns: Sequence[Column], rows: int) -> Any:
    import pandas as pd  # type: ignore[import-untyped]

    series: dict[str, Any] = {}
    for attribute, cells in columns:
        values = attribute.decode(cells)
        if attribute.labels is not None:
            series[attribute.name] = pd.Categorical(values, categories=attribute.labels)
        else:
            series[attribute.name] = values.astype("M8[us]" if attribute.is_date else float)
    return pd.DataFrame(series, index=range(rows))


def _rows_html(columns: list[Column], table: Table) -> str:
    """The first and last rows and columns, with `?` for a missing value."""
    title = f"{len(table):,} × {len(columns):,} (rows × columns)"
    if table.weights is not None:
        columns = [*columns, (Attribute("(weight)"), table.weights)]
    rows = _ends(len(table), _ROWS_SHOWN)
    shown = [["", *("…" if row is None else str(row) for row in rows)]]
    for place in _ends(len(columns), _COLUMNS_SHOWN):
        if place is None:
            shown.append(["…"] * (1 + len(rows)))
            continue
        attribute, cells = columns[place]
        texts = ["…" if row is None else cell_text(attribute, float(cells[row])) for row in rows]
        shown.append([_cut(text) for text in [attribute.name, *texts]])
    head, *body = zip(*shown, strict=True)
    return Working(title, [Figures(head, body)]).to_html()


def _ends(count: int, most: int) -> list[int | None]:
    """All the places, or some from each end with `None` between them."""
    half = most // 2
    return [*range(count)] if count <= most else [*range(half), None, *range(count - half, count)]


def _cut(text: str) -> str:
    return text if len(text) <= _LETTERS_SHOWN else text[: _LETTERS_SHOWN - 1] + "…"


class Declaration(NamedTuple):
    """A class column's name, its classes in order, and its place among its file's columns."""

    name: str
    classes: tuple[str, ...]
    place: int


class Labels(np.ndarray[Any, Any]):
    """A class column: an ordinary array that remembers how its file declared the classes.

    The declaration matters. C4.5 counts classes that never occur, and ties go to the first.

    Attributes:
        degrees: If the class is fuzzy, each row's membership in each declared class. The labels
            are then the strongest classes.
    """

    declaration: Declaration | None
    degrees: Array | None = None

    @classmethod
    def of(cls, attribute: Attribute, cells: Array, place: int = -1) -> "Labels":
        """The labels of a nominal column, which had this place among its file's columns."""
        labels = attribute.decode(cells).view(cls)
        labels.declaration = Declaration(attribute.name, attribute.labels or (), place)
        return labels

    def __array_finalize__(self, source: Any) -> None:
        self.declaration = getattr(source, "declaration", None)

    def __getitem__(self, key: Any) -> Any:
        part = super().__getitem__(key)
        if self.degrees is not None and isinstance(part, Labels) and part.ndim == 1:
            part.degrees = self.degrees[key]
        return part

    def __array_wrap__(self, array: Any, context: Any = None, return_scalar: bool = False) -> Any:
        plain = np.asarray(array)  # what is computed from labels, as in y == "yes", is not labels
        return plain[()] if return_scalar else plain

    def __reduce__(self) -> Any:
        return np.asarray(self).view, (Labels,), (self.declaration, self.degrees)

    def __setstate__(self, state: Any) -> None:
        self.declaration, self.degrees = state


@dataclass(frozen=True, eq=False)
class Dataset:
    """A table with one column set apart as the class.

    Attributes:
        X: The attributes. It carries the row weights, so `fit(data.X, data.y)` uses them.
        y: The class of each row, as typed; `None` where it is missing.
        target: The name of the class column.
        notes: What the reader skipped or interpreted, one sentence each.
        row_numbers: For rows read `like` a model's, each one's number in the file. The first row
            below the header is 1, and empty lines count.
    """

    X: Table
    y: Labels = field(repr=False)
    target: str
    notes: tuple[str, ...] = ()
    row_numbers: Array = field(default_factory=lambda: np.zeros(0, dtype=int), repr=False)

    @property
    def weights(self) -> Array:
        """The weight of each row."""
        return np.ones(len(self.X)) if self.X.weights is None else self.X.weights

    @property
    def classes(self) -> tuple[str, ...]:
        """The classes, in the file's order."""
        assert self.y.declaration
        return self.y.declaration.classes

    def _repr_html_(self) -> str:
        return _rows_html(self._columns(), self.X)

    def to_pandas(self) -> Any:
        """A data frame of the attributes and then the class. The weights are not in it."""
        return _frame(self._columns(), len(self.X))

    def _columns(self) -> list[Column]:
        places = {label: place for place, label in enumerate(self.classes)}
        cells = np.array([places.get(label, np.nan) for label in self.y.tolist()], dtype=float)
        return [*self.X._columns(), (Attribute(self.target, self.classes), cells)]
