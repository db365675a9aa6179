"""Feature selection, and its simplest method: ranking the columns by a split criterion.

A *filter* gives each column a score, and keeps the best. `Ranking` scores a column as the root of
a tree would be scored, and `relief.py` has a filter that sees columns in company. For the other
kind of selection, see `wrappers.py`.

As in Weka's `InfoGainAttributeEval`, `Ranking` first cuts a numeric column into intervals by MDL,
so one that is not worth cutting scores 0. Rows with a missing value are shared among the values, in
proportion to how common each is, so a column with many missing values scores low.

Our choices: a tie goes to the earlier column, and kept columns stay in their old order. The cuts
are those of `MDL`, and of Weka's `Discretize` filter. Weka's evaluators take a cut to cost a little
less, and so sometimes make more.
"""

from abc import abstractmethod
from collections.abc import Callable
from dataclasses import dataclass

import numpy as np

from mlref.backend import Array, to_device, to_host
from mlref.criteria import chi_square, gain_ratio, gini, impurity_decrease, information_gain
from mlref.data import Attribute, Examples
from mlref.errors import InputError
from mlref.estimates import shares
from mlref.features import narration
from mlref.kernels.blocks import portions
from mlref.kernels.counting import count
from mlref.preprocessing import MDL, Preparation
from mlref.preprocessing.discretisation import MAX_CELLS
from mlref.settings import parameter
from mlref.working import Trace, abridged, printable


@dataclass(eq=False, repr=False, kw_only=True)
class Selector(Preparation):
    """A step that keeps some of the columns. After `fit`, `columns_` has their places."""

    supervised = True

    @abstractmethod
    def choose_columns(self, training: Examples, trace: Trace | None) -> Array:
        """The places of the columns to keep. Every row has a class."""

    def _fit(self, training: Examples, trace: Trace | None) -> None:
        self.columns_: Array = np.sort(self.choose_columns(training.labelled(), trace))
        if trace:
            trace.add(self.to_text())

    def apply(self, cells: Array) -> Array:
        """The cells of the kept columns."""
        return cells.take(self.columns_, axis=1)

    @property
    def attributes_(self) -> tuple[Attribute, ...]:
        """The kept columns."""
        return tuple(self.header_.attributes[j] for j in self.columns_)

    def to_text(self) -> str:
        """The names of the kept columns."""
        names = abridged([attribute.name for attribute in self.attributes_], ", ")
        return printable(
            f"Columns kept, {len(self.columns_):,} of {self.n_features_in_:,}: {names}."
        )


@dataclass(eq=False, repr=False, kw_only=True)
class Filter(Selector):
    """Gives each column a score, `scores_`, and keeps the best."""

    keep: int = parameter(10, "The most columns to keep.", at_least=1)

    @abstractmethod
    def score_columns(self, training: Examples, trace: Trace | None) -> Array:
        """The score of each column."""

    def choose_columns(self, training: Examples, trace: Trace | None) -> Array:
        """Those with the highest scores."""
        self.scores_: Array = self.score_columns(training, trace)
        ranking = np.argsort(-self.scores_.round(10), kind="stable")
        if trace:
            narration.ranking(trace, ranking, self.scores_, self.keep)
        return ranking[: self.keep]


CRITERIA: dict[str, Callable[[Array], Array]] = {
    "gain_ratio": gain_ratio,
    "gain": information_gain,
    "gini": lambda table: impurity_decrease(table, gini),
    "chi_square": chi_square,
}


@dataclass(eq=False, repr=False, kw_only=True)
class Ranking(Filter):
    """Keeps the columns that a split criterion rates best, each taken alone.

    Examples:
        >>> weather = mlref.datasets.load("weather")
        >>> Ranking(criterion="gain").fit(weather.X, weather.y).scores_.round(3)
        array([0.247, 0.029, 0.152, 0.048])
    """

    criterion: str = parameter(
        "gain_ratio", "What scores a column.", choices=(*CRITERIA, "gain-ratio", "chi-square")
    )

    name = "Ranking the columns"

    def score_columns(self, training: Examples, trace: Trace | None) -> Array:
        """The criterion of each column's table of values by classes."""
        criterion = self.criterion.replace("-", "_")
        X = MDL().prepare(training).X
        n_labels = np.array([len(attribute.labels or ()) for attribute in X.attributes])
        labels, classes = int(n_labels.max()), len(training.header.classes)
        if labels * classes > MAX_CELLS:
            raise InputError(
                f"{X.names[n_labels.argmax()]!r} has {labels:,} labels in {classes:,} classes, "
                f"and the limit is {MAX_CELLS:,} counts. If it is an identifier, leave it out."
            )

        scores = np.zeros(len(n_labels))
        y, weights = to_device(training.y[:, None]), to_device(training.weights[:, None])
        for part in portions(len(scores), cells_each=max(len(X), labels * classes)):
            value = np.nan_to_num(X.cells[:, part], nan=labels)  # "missing" is one more value
            column = np.arange(value.shape[1])
            shape = (len(column), labels + 1, classes)
            tables = count([to_device(column), to_device(value.astype(int)), y], shape, weights)
            known, missing = tables[:, :-1], tables[:, -1:]
            # n_vc + missing_c × n_v / n
            tables = known + missing * shares(known.sum(axis=-1))[..., None]
            scores[part] = to_host(CRITERIA[criterion](tables))
        if trace:
            words = criterion.replace("_", " ")
            trace.add(f"Each column is scored by its {words}. Numbers are first cut by MDL.")
        return np.where(n_labels > 1, scores.clip(min=0), 0)
