"""Intervals that hold equally many rows (described by Dougherty, Kohavi and Sahami, 1995).

Equal values cannot be parted, so the counts are seldom exactly equal. Our choices: each cut goes
in the gap that comes nearest to its quantile, the lower gap on a tie, and halfway across it.
Quantiles that choose the same gap make one cut, so there may be fewer intervals than were asked.
"""

from dataclasses import dataclass

import numpy as np

from mlref.backend import Array
from mlref.kernels.counting import count
from mlref.preprocessing.discretiser import Binning, Sample
from mlref.preprocessing.intervals import between
from mlref.preprocessing.phrases import short_table
from mlref.working import Step, amount


@dataclass(eq=False, repr=False, kw_only=True)
class EqualFrequency(Binning):
    """Cuts each column at its quantiles, into at most `bins` intervals.

    Examples:
        >>> EqualFrequency(bins=2).fit([[1], [2], [3], [100]]).cuts_
        {'x0': [2.5]}
    """

    name = "Intervals of equal frequency"

    def cut(self, sample: Sample, steps: list[Step] | None) -> Array:
        """For each quantile, the gap with most nearly that share of the rows below it."""
        values, place = np.unique(sample.values, return_inverse=True)
        running = count([place], [len(values)], sample.weights).cumsum()
        below, wanted = running[:-1], running[-1] * np.arange(1, self.bins) / self.bins
        gap = ((below[:-1] + below[1:]) / 2).searchsorted(wanted)  # the nearest
        cuts = between(values[gap], values[gap + 1])
        if steps is not None:
            found = zip(cuts, wanted, below[gap], strict=True)
            body = ([f"{cut:.6g}", amount(ideal), amount(real)] for cut, ideal, real in found)
            steps += short_table(["cut", "rows wanted below", "rows below"], body, len(cuts))
        return np.unique(cuts)
