"""The small tables that problems are set on, whether drawn at random or a lecturer's own."""

from collections.abc import Mapping, Sequence
from dataclasses import replace
from typing import Any

import numpy as np

from mlref.data import Attribute, Dataset, Labels, as_table
from mlref.data.table import cell_text
from mlref.errors import InputError, listing
from mlref.working import Figures


def dataset(columns: Mapping[str, Sequence[Any]], target: str, classes: Sequence[str]) -> Dataset:
    """Drawn columns and each row's class, in the form that a lecturer's file is read into."""
    names, places = np.unique(classes, return_inverse=True)
    y = Labels.of(Attribute(target, tuple(names.tolist())), places)
    return Dataset(as_table(dict(columns)), y, target)


def printed(data: Dataset) -> Figures:
    """The table as a sheet shows it, with its rows numbered from 1."""
    body = [
        [str(n), *map(cell_text, data.X.attributes, cells), str(label)]
        for n, (cells, label) in enumerate(zip(data.X.cells.tolist(), data.y, strict=True), 1)
    ]
    return Figures(["row", *data.X.names, data.target], body)


def only(kind: str, data: Dataset, least: int = 1) -> Dataset:
    """The `"nominal"` or the `"numeric"` attributes, which must have no missing values."""
    X = data.X.select([a.name for a in data.X.attributes if a.kind == kind])
    if len(X.names) < least:
        raise InputError(
            f"It needs {least} or more {kind} attributes, and the table has {len(X.names)}. "
            "--nominal and --numeric say which columns are which."
        )
    if incomplete := [X.names[j] for j in np.flatnonzero(np.isnan(X.cells).any(axis=0))]:
        raise InputError(
            f"It cannot have missing values, and there are some in {listing(incomplete)}. "
            "Fill them in, or leave those columns out with --ignore."
        )
    return replace(data, X=X)
