"""VFDTc (Gama, Rocha and Medas, 2003, "Accurate decision trees for mining high-speed data
streams", KDD).

It adds two things to VFDT. A leaf keeps every number that it has seen, so any threshold can be
chosen. And a leaf predicts by naive Bayes, from the counts that it is keeping anyway.

Our choices. A check takes time in proportion to the leaf's rows, so a large leaf waits until it has
grown by the share `min_growth`. The whole fit then takes linear time, and with two classes and the
usual settings no split comes any later. Naive Bayes uses Laplace estimates, and takes its prior
from the leaf's class counts. A young leaf has too few rows to fill the intervals of a number, so
their counts are smoothed towards the class's normal density. Nominal columns have no such help, so
a new leaf leaves them out until it has more than `n_min` rows of its own.
"""

from dataclasses import dataclass, replace

import numpy as np

from mlref.backend import Array
from mlref.bayes import posterior
from mlref.errors import InputError, require
from mlref.logs import log
from mlref.streams import narration
from mlref.streams.learner import StreamLearner
from mlref.streams.nodes import Sprout
from mlref.streams.sorted_values import SortedValues
from mlref.streams.tally import Tally
from mlref.streams.value_counts import ValueCounts
from mlref.working import Step


@dataclass(eq=False, repr=False, kw_only=True)
class VFDTc(StreamLearner):
    """A one-pass tree with exact thresholds, and naive Bayes at its leaves.

    Attributes:
        naive_bayes: Whether leaves predict by naive Bayes, or by their class counts alone.
        bins: How many equal intervals naive Bayes divides a numeric column into.
        m: How many pseudo-counts each class shares among them as its normal density would.
        min_growth: The share by which a leaf must grow from one check to the next, if that is more
            than `n_min` rows. At 0 it is checked every `n_min` rows, as in the paper.

    Examples:
        >>> iris = mlref.datasets.load("iris")
        >>> tree = VFDTc().fit(iris.X, iris.y)  # too few rows for a split
        >>> print(tree.n_leaves_, f"{tree.score(iris.X, iris.y):.2f}")
        1 0.95
    """

    naive_bayes: bool = True
    bins: int = 10
    m: float = 50
    min_growth: float = 1 / 16

    name = "VFDTc"

    def tally_numbers(self, columns: Array) -> Tally:
        """Every value, in order."""
        return replace(SortedValues.empty(columns), bins=self.bins, m=self.m)

    def patience(self, n: float) -> float:
        """`n_min` rows, or the share `min_growth` of those so far if that is more."""
        return max(self.n_min, n * self.min_growth)

    def _approximations(self, has_numbers: bool) -> list[str]:
        """The intervals of naive Bayes, and the checks that a large leaf skips."""
        stated = []
        if has_numbers and self.naive_bayes:
            stated.append(f"Naive Bayes counts a number in equal intervals (bins={self.bins}).")
        if max(node.counts.sum() for node in self._nodes) * self.min_growth > self.n_min:
            stated.append(
                f"A large leaf is checked as it grows by a share (min_growth={self.min_growth:g})."
            )
        return stated

    def _answer(
        self, node: Sprout, cells: Array, rows: Array, steps: list[Step] | None = None
    ) -> Array:
        """P(c) × ∏ P(x_j | c), normalised. A leaf with no statistics has only P(c) to go on."""
        prior = super()._answer(node, cells, rows, steps)
        if not self.naive_bayes or node.statistics is None or not node.statistics.counts.any():
            return prior
        tallies = node.statistics.up_to_date(len(prior))
        if node.depth and node.statistics.counts.sum() <= self.n_min:
            tallies = [tally for tally in tallies if isinstance(tally, SortedValues)]
        if not tallies:
            return prior
        ours, factors = cells.take(rows, axis=0), {}
        log_joint = np.tile(log(prior), (len(rows), 1))
        for tally in tallies:
            assert isinstance(tally, ValueCounts | SortedValues)
            likelihoods, places = tally.likelihoods(ours, len(prior))
            logs = np.log(likelihoods)
            for column, place in zip(tally.columns.tolist(), places.T, strict=True):
                log_joint += logs.take(place, axis=0)
                factors[column] = likelihoods[place[0]]
        answer = posterior(log_joint, prior)
        if steps is not None:
            steps += narration.naive_bayes(prior, factors, ours[0], answer[0], self.header_)
        return answer

    def _check(self) -> None:
        super()._check()
        require("bins", self.bins, at_least=2, at_most=1000, whole=True)
        require("m", self.m, at_least=0, at_most=1e12)
        require("min_growth", self.min_growth, at_least=0, at_most=1)
        if not isinstance(self.naive_bayes, bool | np.bool_):
            raise InputError(f"naive_bayes must be True or False, not {self.naive_bayes!r}.")
