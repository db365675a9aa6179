"""Experience: what some data sets were like, and how accurate each learner was on them.

As a CSV file it has a row for each data set: its name, its seven meta-features, and then a column
of accuracies for each learner. `python -m tests.meta.record` writes the two that come with mlref.
"""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import numpy as np

from mlref.backend import Array
from mlref.data import Dataset, Options
from mlref.data.formats import read_sheets
from mlref.data.formats.layout import means_totals
from mlref.data.interpret import Interpreter
from mlref.data.labels import match_labels
from mlref.data.options import Reading
from mlref.errors import InputError, listing, no_such
from mlref.evaluation import Comparison
from mlref.files import FilePath
from mlref.meta.features import MetaFeatures, meta_features

TABLES = {name: Path(__file__).with_name("tables") / f"{name}.csv" for name in ("bundled", "uci")}
"""Results on the real data sets that come with mlref, and on 29 from the UCI repository."""


@dataclass(frozen=True, eq=False)
class Experience:
    """Past results.

    Attributes:
        data: The names of the data sets.
        features: Their meta-features, shape `(data sets, 7)`.
        models: The names of the learners.
        accuracy: Shape `(data sets, learners)`.
    """

    data: Sequence[str]
    features: Array
    models: Sequence[str]
    accuracy: Array

    def __post_init__(self) -> None:
        if len(self.models) < 2 or not self.data:
            raise InputError(
                "A ranking needs the results of two learners on at least one data set."
            )
        if any(len(set(names)) < len(names) for names in (self.data, self.models)):
            raise InputError("Give each data set, and each learner, a name of its own.")
        if not (is_share := (self.accuracy >= 0) & (self.accuracy <= 1)).all():
            d, m = np.argwhere(~is_share)[0]
            raise InputError(
                f"Every result must be an accuracy from 0 to 1, but that of {self.models[m]!r} on "
                f"{self.data[d]!r} is {self.accuracy[d, m]:g}. Mend it, or leave one of them out."
            )
        if not (is_sound := (self.features >= 0) & (self.features < np.inf)).all():
            name = self.data[np.argwhere(~is_sound)[0, 0]]
            raise InputError(f"The meta-features of {name!r} must be numbers from 0 up.")

    @classmethod
    def of(cls, data: Mapping[str, Any], results: Any) -> "Experience":
        """Your own results.

        Args:
            data: By name, each `Dataset` or `(X, y)` pair.
            results: The `Comparison` that `mlref.evaluation.compare` gave for them, or a dict that
                has each learner's accuracies, in the order of `data`.
        """
        if isinstance(results, Comparison):
            if results.metric != "accuracy":
                raise InputError(f"The ranking is by accuracy, not by {results.metric}.")
            results = dict(zip(results.models, results.means(list(data)).T, strict=True))
        if not isinstance(results, Mapping) or any(
            np.shape(scores) != (len(data),) for scores in results.values()
        ):
            raise InputError(f"results must have {len(data)} accuracies for each learner's name.")
        pairs = ((d.X, d.y) if isinstance(d, Dataset) else d for d in data.values())
        features = np.array([meta_features(*pair) for pair in pairs])
        return cls(list(data), features, list(results), np.array([*results.values()], float).T)

    @classmethod
    def read(cls, source: FilePath = "bundled") -> "Experience":
        """A CSV file, or `"bundled"` or `"uci"`."""
        path = TABLES.get(str(source), Path(source))
        if not path.exists():
            raise no_such("file or table of experience", source, TABLES)
        data, columns, numbers = read_scores(path)
        found = match_labels(MetaFeatures._fields, columns)
        if len(features := [place for place in found if place is not None]) < len(found):
            raise InputError(
                f"After the data sets' names, {source} must have the columns "
                f"{listing(MetaFeatures._fields)}. mlref meta record adds them to your results."
            )
        models = [name for place, name in enumerate(columns) if place not in features]
        try:
            return cls(data, numbers[:, features], models, np.delete(numbers, features, axis=1))
        except InputError as error:
            raise InputError(f"{source}: {error}") from None

    def without(self, name: str) -> "Experience":
        """All the other data sets."""
        if name not in self.data:
            raise no_such("data set", name, self.data)
        others = [d for d, other in enumerate(self.data) if other != name]
        names = [self.data[d] for d in others]
        return Experience(names, self.features[others], self.models, self.accuracy[others])


def read_scores(path: Path) -> tuple[list[str], list[str], Array]:
    """The row names, column names and numbers of a CSV file. An empty cell is NaN.

    The row names are in the column `data`, or else in the first. A row called `Average` or the like
    is left out.
    """
    reading = Reading(Options(header=True))
    (sheet,) = read_sheets(path, reading)
    columns, interpreter = list(sheet.columns), Interpreter(sheet, reading)
    if len(columns) < 2 or not columns[0].rows:
        raise InputError(
            f"{path} must have a row of headings, and then a name and some numbers for each data "
            "set, as mlref compare --output writes."
        )
    names = columns.pop(match_labels(["data"], [column.name for column in columns])[0] or 0)
    numbers = np.array([interpreter.numbers(column, forced=True)[1] for column in columns])
    for place, row in np.argwhere(np.isnan(numbers)).tolist():
        if columns[place].cells[row].strip():
            raise columns[place].error(row, "is not a number. Correct it, or delete the column.")
    rows = {row: name.strip() for row, name in enumerate(names.cells) if not means_totals(name)}
    return list(rows.values()), [column.name for column in columns], numbers.T[list(rows)]
