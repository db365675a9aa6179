r"""Semi-naive Bayes (Kononenko, 1991, "Semi-naive Bayesian classifier").

Naive Bayes can be written as the prior, times a factor for each value $J$ of the row:

$$P(c \mid x) \propto P(c) \prod_J \frac{P(c \mid J)}{P(c)}$$

Where two values together say something else than their two factors do, join them into one. The
joined value is counted from fewer rows, so it is used only if there are rows enough to trust it.
`joining.py` decides that.
"""

from collections.abc import Callable
from dataclasses import dataclass
from itertools import islice
from typing import Literal

import numpy as np

from mlref.backend import Array, to_device
from mlref.bayes.graphical import attribute_cases
from mlref.bayes.joining import Joiner
from mlref.bayes.learner import BayesLearner
from mlref.bayes.narration import joins as narration
from mlref.bayes.parts import Parts
from mlref.criteria import TINY, shares
from mlref.data import Examples, Header
from mlref.errors import require
from mlref.estimates import m_estimate
from mlref.logs import log
from mlref.working import Step, Working

MAX_JOINS = 2000


@dataclass(eq=False, repr=False, kw_only=True)
class SemiNaiveBayes(BayesLearner):
    """Naive Bayes, in which values that depend on each other are joined.

    Attributes:
        estimate: As for naive Bayes, but the pseudo-counts of $P(c \\mid J)$ are shared by the
            prior (Cestnik, 1990), so that a rare value's factor is near 1. With `"laplace"` there
            are as many as classes, and a value that is not joined has naive Bayes's own factor.
        min_reliability: How reliable a join must be.
        max_joins: The most joins to make.

    Examples:
        >>> X = [["0", "0"], ["0", "1"], ["1", "0"], ["1", "1"]] * 5  # exclusive-or
        >>> SemiNaiveBayes().fit(X, ["same", "differ", "differ", "same"] * 5).predict(X[:2])
        array(['same', 'differ'], dtype='<U6')
    """

    estimate: Literal["laplace", "frequency", "m-estimate"] = "m-estimate"
    min_reliability: float = 0.5
    max_joins: int = 500

    name = "Semi-naive Bayes"

    def check(self) -> None:
        """Refuse bad settings."""
        super().check()
        require("min_reliability", self.min_reliability, at_least=0, at_most=1)
        require("max_joins", self.max_joins, at_least=0, at_most=MAX_JOINS, whole=True)

    def given(self, counts: Array) -> Array:
        r"""$P(c \mid J)$, from the class counts of the rows that have $J$.

        Equal pseudo-counts would not do: divided by $P(c)$, they favour a rare class once for
        every column.
        """
        return m_estimate(counts, self.imagined(counts.shape[-1]), self.prior_)

    def given_each_part(self) -> Array:
        r"""$P(c \mid J)$ as the product uses it, shape `(parts, classes)`."""
        given = self.given(self.counts_)
        if self.estimate == "laplace":
            for column in np.unique(self.parts_.columns):
                values = np.flatnonzero(self.parts_.columns == column)
                likelihood = self.estimated(self.counts_[values].T).T  # P(v | c)
                given[values] = shares(self.prior_ * likelihood)
        return given

    def _learn(self, training: Examples, steps: list[Step] | None) -> None:
        joiner = Joiner(training, self.given, self.prior_, self.min_reliability)
        joins = list(islice(joiner.joins(), self.max_joins))
        self.parts_: Parts = joiner.parts
        self.counts_: Array = np.array(joiner.counts)
        if steps is not None:
            steps += narration.fitting(self, training.header, joins)

    def log_ratios(self) -> Array:
        r"""$\ln (P(c \mid J) / P(c))$ for each class and part, and last a 0 for no part at all."""
        ratios = self.given_each_part() / (self.prior_ + TINY)
        return log(np.vstack([ratios, np.ones(len(self.prior_))]).T)

    def held(self, cells: Array) -> Array:
        """The parts of some discretised rows, shape `(columns, rows)`."""
        return self.parts_.of_rows(attribute_cases(self.discretised_header(), cells).codes)

    def _log_joint(self) -> Callable[[Array], Array]:
        log_prior, ratios = log(self.prior_)[:, None], self.log_ratios()
        return lambda cells: to_device(
            log_prior + sum(ratios.take(parts, axis=1) for parts in self.held(cells))
        )

    def _describe(self, header: Header) -> list[Step]:
        return narration.model(self, header)

    def _explain_row(self, cells: Array) -> Working:
        return narration.prediction(self, cells)
