"""Ranking the columns by a split criterion: each is scored as the root of a tree would be.

As in Weka's `InfoGainAttributeEval`, a numeric column is first cut into intervals by MDL, so one
that is not worth cutting scores 0. Rows with a gap are shared among the values, in proportion to
how common each is, so a column with many gaps scores low.

Our choice: the cuts are those of `MDL`, and of Weka's `Discretize` filter. Weka's evaluators charge
a little less for a cut, and so sometimes make more.
"""

from collections.abc import Callable, Iterator
from dataclasses import dataclass
from typing import Literal

import numpy as np

from mlref.backend import Array, array_namespace, to_device, to_host
from mlref.criteria import chi_square, gain_ratio, gini, impurity_decrease, information_gain, shares
from mlref.data import Examples, Table
from mlref.errors import InputError, no_such
from mlref.features.selector import Filter
from mlref.kernels.blocks import block_size
from mlref.kernels.counting import count
from mlref.preprocessing import MDL
from mlref.preprocessing.fayyad_irani import MAX_CELLS
from mlref.working import Step

CRITERIA: dict[str, Callable[[Array], Array]] = {
    "gain_ratio": gain_ratio,
    "gain": information_gain,
    "gini": lambda table: impurity_decrease(table, gini),
    "chi_square": chi_square,
}


def share_out(table: Array, unknown: Array) -> Array:
    r"""Add the rows whose value is unknown to a table: $n_{vc} + u_c\, n_v / n$.

    Examples:
        >>> share_out(np.array([[3, 0], [0, 1]]), unknown=np.array([0, 4]))
        array([[3., 3.],
               [0., 2.]])
    """
    return table + shares(table.sum(axis=-1))[..., None] * unknown[..., None, :]


@dataclass(eq=False, repr=False, kw_only=True)
class Ranking(Filter):
    """Keeps the columns that a split criterion rates best, each taken alone.

    Attributes:
        criterion: `"gain_ratio"`, `"gain"`, `"gini"` or `"chi_square"`.

    Examples:
        >>> weather = mlref.datasets.load("weather")
        >>> Ranking(criterion="gain").fit(weather.X, weather.y).scores_.round(3)
        array([0.247, 0.029, 0.152, 0.048])
    """

    criterion: Literal["gain_ratio", "gain", "gini", "chi_square"] = "gain_ratio"

    name = "Ranking the columns"

    def _score(self, training: Examples, steps: list[Step] | None) -> Array:
        if (criterion := str(self.criterion).replace("-", "_")) not in CRITERIA:
            raise no_such("criterion", self.criterion, CRITERIA)
        scores = np.zeros(training.X.shape[1])
        for columns, tables in _tables(MDL().prepare(training)):
            tables = share_out(tables[:, 1:], unknown=tables[:, 0])
            scores[columns] = to_host(CRITERIA[criterion](tables))
        if steps is not None:
            words = criterion.replace("_", " ")
            steps.append(f"Each column is scored by its {words}. Numbers are first cut by MDL.")
        return scores.clip(min=0)


def _tables(training: Examples) -> Iterator[tuple[Array, Array]]:
    """Blocks of columns that have equally many labels, and their tables. Branch 0 has the gaps."""
    X, classes = training.X, len(training.header.classes)
    n_labels = np.array([len(attribute.labels or ()) for attribute in X.attributes])
    _check_size(X, n_labels, classes)
    y, weights = to_device(training.y), None if X.weights is None else to_device(X.weights)
    xp, cells = array_namespace(y), to_device(np.ascontiguousarray(X.cells.T))
    for labels in np.unique(n_labels[n_labels > 1]).tolist():
        alike = np.flatnonzero(n_labels == labels)
        step = block_size() // max(len(X), labels * classes) + 1
        for columns in np.split(alike, range(step, len(alike), step)):
            branch = xp.fmax(cells[to_device(columns)] + 1, 0).astype(np.intp)
            indices = [xp.arange(len(columns))[:, None], branch, y]
            yield columns, count(indices, (len(columns), labels + 1, classes), weights)


def _check_size(X: Table, n_labels: Array, classes: int) -> None:
    if n_labels.max() * classes > MAX_CELLS:
        raise InputError(
            f"{X.names[n_labels.argmax()]!r} has {n_labels.max():,} labels in {classes:,} classes, "
            f"and the limit is {MAX_CELLS:,} counts. If it is an identifier, leave it out."
        )
