"""Meta-features: a few numbers that describe a whole data set (Brazdil, Soares and da Costa, 2003,
"Ranking learning algorithms", Machine Learning 50).

Each of the paper's seven stands for something that learners differ over: scale, nominal columns,
missing values, outliers, class imbalance, informative values, and classes that a plane can part.
An `Experience` holds those of past data sets, beside each learner's accuracy on them.

Our choices: rows count by their weights, and only if they have a class. A measure of numeric or of
nominal columns is 0 where there are none. Infinite numbers are outliers, and otherwise left out as
missing values are. For the canonical correlation, a missing value takes its column's mean.
"""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np

from mlref.backend import Array
from mlref.criteria import entropy
from mlref.data import Dataset, Options, examples
from mlref.data.formats import read_sheets
from mlref.data.formats.layout import means_totals
from mlref.data.interpret import Interpreter
from mlref.data.labels import match_labels
from mlref.data.options import Reading
from mlref.errors import InputError, listing, no_such
from mlref.estimates import TINY
from mlref.evaluation import Comparison
from mlref.files import FilePath
from mlref.linear import RIDGE, Clouds

TABLES = {name: Path(__file__).with_name("tables") / f"{name}.csv" for name in ("bundled", "uci")}
"""Results on the real data sets that come with mlref, and on 29 from the UCI repository."""

TRIMMED = 0.025
"""The share of the weight that is cut from each end of a column, in the test for outliers."""


class MetaFeatures(NamedTuple):
    """A data set in seven numbers.

    Attributes:
        rows: How many rows.
        nominal: The share of the columns that are nominal.
        gaps: The share of the cells that are missing values.
        outliers: The share of the numeric columns that have outliers.
        class_entropy: The entropy of the class, in bits.
        mutual_information: The mean information that a nominal column gives about the class.
        canonical_correlation: How well the best sum of numeric columns follows the class.
    """

    rows: float
    nominal: float
    gaps: float
    outliers: float
    class_entropy: float
    mutual_information: float
    canonical_correlation: float


def meta_features(X: Any, y: Any, sample_weight: Any = None) -> MetaFeatures:
    """Describe a data set, which is given as it would be to `fit`.

    Examples:
        >>> weather = mlref.datasets.load("weather")
        >>> found = meta_features(weather.X, weather.y)
        >>> print(f"{found.class_entropy:.3f} {found.mutual_information:.3f}")
        0.940 0.119
    """
    data = examples(X, y, sample_weight).labelled()
    cells, classes, weights = data.X.cells, data.y, data.weights
    is_nominal = np.array([attribute.labels is not None for attribute in data.X.attributes])
    nominal = cells.T[is_nominal]
    numeric = cells.T[~is_nominal]
    return MetaFeatures(
        rows=float(weights.sum()),
        nominal=float(is_nominal.mean()),
        gaps=float(np.average(np.isnan(cells).mean(axis=1), weights=weights)),
        outliers=_mean([has_outliers(column, weights) for column in numeric]),
        class_entropy=float(entropy(data.class_weights)),
        mutual_information=_mean([mutual_information(c, classes, weights) for c in nominal]),
        canonical_correlation=canonical_correlation(numeric.T, classes, weights),
    )


def has_outliers(column: Array, weights: Array) -> bool:
    """Whether trimming the most extreme 5% of a column leaves less than 0.7 of its variance.

    Examples:
        >>> has_outliers(np.arange(40.0), np.ones(40)), has_outliers(np.r_[:39, 400], np.ones(40))
        (False, True)
    """
    if np.isinf(column).any():
        return True
    order = column.argsort()[: np.count_nonzero(~np.isnan(column))]  # missing values sort last
    values = _scaled(column[order])
    weights = weights[order]
    total = weights.sum()
    running = np.clip(weights.cumsum(), TRIMMED * total, (1 - TRIMMED) * total)
    trimmed = np.diff(running, prepend=TRIMMED * total)  # what is left of each row's weight
    return _variance(values, trimmed) < 0.7 * _variance(values, weights)


def mutual_information(column: Array, classes: Array, weights: Array) -> float:
    """$H(A) + H(C) - H(A, C)$ over the rows whose value is known. It is the information gain.

    Examples:
        >>> mutual_information(np.array([0, 0, 1, 1]), np.array([1, 1, 0, 0]), np.ones(4))
        1.0
    """
    from scipy.sparse import csr_array  # a table of many values by many classes is mostly empty

    known = ~np.isnan(column)
    if not known.any():
        return 0.0
    table = csr_array((weights[known], (column[known].astype(int), classes[known])))
    information = entropy(table.sum(axis=1)) + entropy(table.sum(axis=0)) - entropy(table.data)
    return max(float(information), 0.0)


def canonical_correlation(numbers: Array, classes: Array, weights: Array) -> float:
    r"""$\sqrt{\lambda / (1 + \lambda)}$, where $\lambda$ is the most that any sum of the columns
    varies between the classes, for each unit that it varies within them.

    Examples:
        >>> numbers = np.array([[0.0], [2], [2], [4]])
        >>> print(f"{canonical_correlation(numbers, np.array([0, 0, 1, 1]), np.ones(4)):.3f}")
        0.707
    """
    if not numbers.shape[1]:
        return 0.0
    known = np.isfinite(numbers)
    numbers = _scaled(np.where(known, numbers, 0))
    means = weights @ numbers / (weights @ known + TINY)
    clouds = Clouds.of(np.where(known, numbers, means), classes, weights)
    root = np.sqrt(clouds.priors)
    between_over_within = root[:, None] * (clouds.means @ clouds.solve(RIDGE).T) * root
    largest = max(np.linalg.eigvalsh(between_over_within)[-1], 0)
    return float(np.sqrt(largest / (1 + largest)))


def _scaled(numbers: Array) -> Array:
    """Each column divided by its largest size, so that no square overflows."""
    largest = np.abs(numbers).max(axis=0, initial=0)
    return numbers / np.where(largest > 0, largest, 1)


def _variance(values: Array, weights: Array) -> float:
    shares = weights / (weights.sum() + TINY)
    values = values - values[:1]  # so that a constant has a variance of exactly 0
    return float(shares @ (values - shares @ values) ** 2)


def _mean(values: list[Any]) -> float:
    return float(np.mean(values)) if values else 0.0


@dataclass(frozen=True, eq=False)
class Experience:
    """Past results: what some data sets were like, and how accurate each learner was on them.

    As a CSV file it has a row for each data set: its name, its seven meta-features, and then each
    learner's accuracy. `python -m tests.meta.record` writes the two files that come with mlref.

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
    columns = list(sheet.columns)
    if len(columns) < 2 or not columns[0].rows:
        raise InputError(
            f"{path} must have a row of headings, and then a name and some numbers for each data "
            "set, as mlref compare --output writes."
        )
    names = columns.pop(match_labels(["data"], [column.name for column in columns])[0] or 0)
    interpreter = Interpreter(sheet, reading)
    numbers = np.array([interpreter.numbers(column, forced=True)[1] for column in columns])
    for place, row in np.argwhere(np.isnan(numbers)).tolist():
        if columns[place].cells[row].strip():
            raise columns[place].error(row, "is not a number. Correct it, or delete the column.")
    rows = {row: name.strip() for row, name in enumerate(names.cells) if not means_totals(name)}
    return list(rows.values()), [column.name for column in columns], numbers.T[list(rows)]
