"""The majority baseline, which Weka calls ZeroR. A learner that cannot beat it has learned nothing.

Our choices: the probabilities are the classes' plain shares, where Weka adds 1 to each count, and
a tie goes to the class declared first.
"""

from dataclasses import dataclass

import numpy as np

from mlref.backend import Array
from mlref.data import Examples
from mlref.estimator import Classifier
from mlref.linear import narration
from mlref.working import Step, Trace, Working, percent, printable


@dataclass(eq=False, repr=False, kw_only=True)
class Majority(Classifier):
    """The baseline: always the commonest class, whatever the row holds.

    Examples:
        >>> weather = mlref.datasets.load("weather")
        >>> print(Majority().fit(weather.X, weather.y))
        Always yes, the class of 64.3% of the training rows.
    """

    name = "The majority baseline"

    def _fit(self, training: Examples, trace: Trace | None) -> None:
        counts = training.class_weights
        self.shares_: Array = counts / counts.sum()

    def _probabilities(self, cells: Array) -> Array:
        return np.tile(self.shares_, (len(cells), 1))

    def conclusion(self) -> list[Step]:
        shares = narration.grid("", self.header_.classes, ["share"], self.shares_[:, None])
        return [shares, self.to_text()]

    def _explain_row(self, cells: Array) -> Working:
        return Working(f"{self.name} on one row", ["The row is not looked at.", self.to_text()])

    def to_text(self) -> str:
        """The class and its share."""
        classes = self.fitted_header().classes
        best = int(self._decide(self.shares_))
        share = percent(self.shares_[best])
        return f"Always {printable(classes[best])}, the class of {share} of the training rows."
