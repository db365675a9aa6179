"""Nominal columns in naive Bayes: count each value in each class, and divide."""

from collections.abc import Callable, Sequence

import numpy as np

from mlref.backend import Array, array_namespace, to_device, to_host
from mlref.bayes.blocks import blocks, check_cells, chosen
from mlref.data import Examples
from mlref.kernels.counting import count
from mlref.logs import log


def value_counts(training: Examples, columns: Sequence[int]) -> list[Array]:
    """A table for each of some nominal columns, shape `(classes, values)`. Gaps are not counted.

    Examples:
        >>> weather = mlref.datasets.load("weather")
        >>> value_counts(mlref.data.examples(weather.X, weather.y), [0])[0]  # outlook
        array([[2., 4., 3.],
               [3., 0., 2.]])
    """
    attributes = [training.X.attributes[j] for j in columns]
    sizes = np.array([len(attribute.labels or ()) for attribute in attributes])
    shape = (len(training.header.classes), int((sizes + 1).sum()))
    check_cells(shape[0] * shape[1], attributes[sizes.argmax()].name, int(sizes.max()))
    slots = Slots(sizes)
    total: Array = 0
    for cells, y, weights in blocks(training, columns, least=shape[0] * shape[1]):
        total += count([y, slots.of(cells)], shape, weights)
    return slots.tables(to_host(total))


def log_likelihood(columns: Sequence[int], tables: Sequence[Array]) -> Callable[[Array], Array]:
    r"""The function from rows to $\sum_j \ln P(x_j \mid c)$, shape `(classes, rows)`.

    Args:
        columns: The places of the nominal columns.
        tables: For each, $P(v \mid c)$, shape `(classes, values)`.
    """
    slots = Slots(np.array([table.shape[1] for table in tables]))
    gap = np.ones((len(tables[0]), 1))  # a factor of 1 is a factor left out
    logs = to_device(log(np.hstack([part for table in tables for part in (gap, table)])))
    xp = array_namespace(logs)

    def of(cells: Array) -> Array:
        slot = slots.of(chosen(cells, columns))
        return xp.stack([of_class.take(slot).sum(axis=0) for of_class in logs])

    return of


class Slots:
    """The tables of all columns side by side, so that one operation counts or reads them all.

    Each column has a slot for a gap, and then one for each value.
    """

    def __init__(self, sizes: Array) -> None:
        self.sizes = sizes
        self.starts = (sizes + 1).cumsum() - sizes
        self._starts = to_device(self.starts[:, None])

    def of(self, cells: Array) -> Array:
        """The slot of each cell, shape `(columns, rows)`."""
        codes = array_namespace(cells).fmax(cells, -1.0)  # fmax passes over NaN
        slots = codes.T.astype(np.intp, order="C")
        slots += self._starts
        return slots

    def tables(self, joined: Array) -> list[Array]:
        """Each column's own table, without its gaps."""
        return [joined[:, a : a + n] for a, n in zip(self.starts, self.sizes, strict=True)]
