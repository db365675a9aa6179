"""Intervals by entropy and minimum description length (Fayyad and Irani, 1993,
"Multi-interval discretization of continuous-valued attributes for classification learning").

Cut where the information gain is highest, as a tree would, and do the same on each side. Keep a
cut only if the bits that it saves in describing the classes pay for describing the cut.

As in Weka, a cut lies halfway between two values, and of equal gains the lowest cut wins.
"""

import math
from dataclasses import dataclass

import numpy as np

from mlref.backend import Array, array_namespace, to_device, to_host
from mlref.criteria import entropy, first_best, information_gain
from mlref.errors import InputError
from mlref.kernels.counting import count, running_totals
from mlref.preprocessing.discretiser import Discretiser, Sample
from mlref.preprocessing.intervals import between
from mlref.preprocessing.phrases import short_table
from mlref.working import Step, amount, decimal

MAX_CELLS = 20_000_000
"""The most distinct values times classes in one column."""


def cost_of_cut(table: Array) -> float:
    r"""The gain that a cut must beat, in bits for each row.

    $$\frac{\log_2 (N - 1) + \log_2 (3^k - 2) - (k H(S) - k_1 H(S_1) - k_2 H(S_2))}{N}$$

    $S$ has $N$ rows of $k$ classes, and its two sides have $k_1$ and $k_2$ classes.

    Args:
        table: The class counts below and above the cut.

    Examples:
        >>> print(f"{cost_of_cut([[6, 1], [3, 4]]):.3f}")  # humidity at 82.5, which gains 0.152
        0.556
    """
    parts = np.array([np.sum(table, axis=0), *table])  # S, S_1, S_2
    n, k, h = parts[0].sum(), (parts > 0).sum(axis=1), entropy(parts)
    delta = math.log2(3 ** int(k[0]) - 2) - (k[0] * h[0] - k[1] * h[1] - k[2] * h[2])
    return float((math.log2(max(n - 1, 1)) + delta) / n)


def best_cut(counts: Array) -> tuple[int, float, Array]:
    """How many values lie below the best cut, its gain, and the class counts of its two sides.

    `counts` has a row for each class and a column for each value, in rising order.
    """
    xp = array_namespace(counts)
    running = running_totals(counts, axis=1)
    tables = xp.stack([running[:, :-1], running[:, -1:] - running[:, :-1]]).transpose(2, 0, 1)
    gains = information_gain(tables)
    best = int(first_best(gains, tolerance=1e-12))
    return best + 1, float(gains[best]), to_host(tables[best])


@dataclass(eq=False, repr=False, kw_only=True)
class MDL(Discretiser):
    """Cuts each column where the class changes, and decides for itself how often.

    A column that tells nothing about the class is left as one interval.

    Examples:
        >>> iris = mlref.datasets.load("iris")
        >>> list(MDL().fit(iris.X, iris.y).cuts_.values())[3]  # the petal's width
        [0.8, 1.75]
    """

    name = "Intervals by minimum description length"
    supervised = True

    def cut(self, sample: Sample, steps: list[Step] | None) -> Array:
        """Divide the values at the best cut, again and again, while that pays."""
        values, counts = _counts_by_value(sample)
        cuts, tried, pending = [], [], [(0, len(values))]
        while pending:
            start, end = pending.pop()
            if end - start < 2:
                continue
            below, gain, table = best_cut(counts[:, start:end])
            middle, cost = start + below, cost_of_cut(table)
            cut, pays = float(between(values[middle - 1], values[middle])), gain > max(cost, 1e-12)
            if pays:
                cuts.append(cut)
                pending += [(middle, end), (start, middle)]
            tried.append((values[start], values[end - 1], table.sum(), cut, gain, cost, pays))
        if steps is not None:
            steps += _told(tried)
        return np.sort(cuts)


def _counts_by_value(sample: Sample) -> tuple[Array, Array]:
    """The distinct values, and on the backend the weight of each class at each."""
    values, place = np.unique(sample.values, return_inverse=True)
    shape = (int(sample.classes.max()) + 1, len(values))
    if math.prod(shape) > MAX_CELLS:
        raise InputError(
            f"A column has {shape[1]:,} distinct numbers in {shape[0]:,} classes, and MDL's limit "
            f"is {MAX_CELLS:,} counts. Round the numbers, or use equal-frequency intervals."
        )
    indices = [to_device(sample.classes), to_device(place)]
    return values, count(indices, shape, to_device(sample.weights))


def _told(tried: list[tuple[float, float, float, float, float, float, bool]]) -> list[Step]:
    body = [
        [f"{a:.6g} to {b:.6g}", amount(n), f"{cut:.6g}", decimal(gain), decimal(cost), verdict]
        for a, b, n, cut, gain, cost, pays in tried
        for verdict in ["cut" if pays else "stop"]
    ]
    return short_table(["values", "rows", "best cut", "gain", "cost", "so"], body, len(body))
