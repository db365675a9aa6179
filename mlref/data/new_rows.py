"""Reading a file of new rows for a model, in the way that its training data was read."""

from dataclasses import replace
from pathlib import Path
from typing import Any

import numpy as np

from mlref.data.columns import FileColumns
from mlref.data.formats import read_sheets
from mlref.data.formats.layout import is_quantity
from mlref.data.header import Header, match_names
from mlref.data.labels import label_text, match_labels
from mlref.data.numbers import means_no_number
from mlref.data.options import Reading
from mlref.data.table import Attribute, Dataset, Labels
from mlref.data.text import Sheet, TextColumn
from mlref.errors import InputError, listing


def read_like(path: Path, header: Header, options: dict[str, Any]) -> Dataset:
    """The model's columns of a file, each as the kind that it had in training, and any classes."""
    reading = header.reading.for_new_rows(**options)
    (sheet,) = read_sheets(path, reading, like=header)
    known = {attribute.name: attribute for attribute in header.attributes}
    known[header.target] = Attribute(header.target, tuple(map(label_text, header.classes.tolist())))
    _rename(path, sheet, reading, header, known)

    file = FileColumns(path, sheet, reading, known)
    file.skip_margins()
    y: Labels | None
    if header.target in file.columns and header.target not in header.names:
        y = Labels.of(*file.convert(file.columns[header.target], "nominal"))
    elif (y := file.take_fuzzy_class(header.target)) is None:
        y = Labels.of(known[header.target], np.full(file.rows, np.nan))
    file.columns = {name: file.columns[name] for name in header.names}
    X = file.table({attribute.name: attribute.kind for attribute in header.attributes})
    for found, cells, attribute in zip(X.attributes, X.cells.T, header.attributes, strict=True):
        if found.labels and (unseen := header.unseen(attribute, found, cells, f"{path}: ")):
            sheet.notes.append(
                f"In {found.name!r}, not seen in training, and so missing: {listing(unseen, 3)}."
            )
    rows = np.arange(file.rows)
    numbers = 1 + rows + np.searchsorted(sheet.skipped, rows, side="right")
    return Dataset(replace(X, named=header.named), y, header.target, tuple(sheet.notes), numbers)


def _rename(
    path: Path, sheet: Sheet, reading: Reading, header: Header, known: dict[str, Attribute]
) -> None:
    """Call the sheet's columns what the model calls them."""
    found = [column.name for column in sheet.columns]
    if sheet.named and header.named:
        places = dict(zip(known, match_names(list(known), found), strict=True))
        if absent := [name for name in header.names if places[name] is None]:
            raise InputError(
                f"{path} lacks columns that the model needs: {listing(absent)}. It has "
                f"{listing(found)}. If those are a row of data, add --no-header."
            )
        names = {found[place]: name for name, place in places.items() if place is not None}
    else:
        extra = [name for name in reading.options.ignore if name not in header.reading.columns]
        ignored = FileColumns(path, sheet, reading).find(extra, strict=False)
        sheet.columns = [column for column in sheet.columns if column.name not in ignored]
        layout = _layout(path, sheet.columns, header, known)
        names = {column.name: name for column, name in zip(sheet.columns, layout, strict=True)}
    for column in sheet.columns:
        column.name = names.get(column.name, column.name)
    for facts in (sheet.declared, sheet.date_formats):
        facts.update({new: facts[old] for old, new in names.items() if old in facts})  # type: ignore[misc]


def _layout(
    path: Path, columns: list[TextColumn], header: Header, known: dict[str, Attribute]
) -> tuple[str, ...]:
    """What columns without names are: the training file's or the model's, class or not."""
    own = header.names
    own.insert(len(own) if header.target_place < 0 else header.target_place, header.target)
    whole = [own, header.reading.columns] if {*own} <= {*header.reading.columns} else [own]
    options = {
        tuple(name for name in names if name != left_out): None
        for names in whole
        for left_out in (header.target, None)
    }
    layouts = [layout for layout in options if len(layout) == len(columns)]
    if len(layouts) > 1:
        fitting = [
            layout
            for layout in layouts
            if all(_fits(c, known[n]) for c, n in zip(columns, layout, strict=True) if n in known)
        ]
        if len(fitting) != 1:
            raise InputError(
                f"{path} has no header, and its columns could be {listing(layouts[0])} or "
                f"{listing(layouts[1])}. Put a row of column names at its top."
            )
        layouts = fitting
    if not layouts:
        raise InputError(
            f"{path} has {len(columns)} columns, but the model needs {len(header.attributes)}, "
            "with or without the class. Columns without names are matched by position."
        )
    return layouts[0]


def _fits(column: TextColumn, attribute: Attribute) -> bool:
    """Whether a column could be this attribute: it has numbers, or some of the right labels."""
    values = [value or "" for value in column.distinct()[0][:100] if not means_no_number(value)]
    if attribute.labels is None:
        return all(map(is_quantity, values))
    return not values or any(place is not None for place in match_labels(values, attribute.labels))
