"""What every Bayesian classifier shares: discretising, smoothing, and Bayes' rule over blocks."""

from abc import abstractmethod
from collections.abc import Callable
from dataclasses import dataclass, replace
from typing import ClassVar, Literal

import numpy as np

from mlref.backend import Array, array_namespace, to_device, to_host
from mlref.bayes.blocks import stretches
from mlref.bayes.rule import posterior, ruled_out
from mlref.data import Examples, Header
from mlref.errors import no_such, require
from mlref.estimates import m_estimate
from mlref.estimator import Classifier
from mlref.kernels.blocks import keep_freed_memory
from mlref.kernels.counting import count
from mlref.preprocessing import DISCRETISERS
from mlref.preprocessing.discretiser import MAX_BINS
from mlref.preprocessing.intervals import Intervals
from mlref.working import Step, Working

ESTIMATES = ("laplace", "frequency", "m-estimate")


@dataclass(eq=False, repr=False, kw_only=True)
class BayesLearner(Classifier):
    """The settings and methods common to the Bayesian classifiers.

    Attributes:
        estimate: How counts become probabilities, in every table and in the prior: `"laplace"`
            adds 1 to each count, `"frequency"` adds nothing, and `"m-estimate"` shares `m`
            imagined rows equally among the values.
        m: How many rows the m-estimate imagines.
        numbers: How numeric columns are cut into intervals: `"mdl"`, `"equal-width"` or
            `"equal-frequency"`. The cuts are learned in `fit`, from the training rows alone.
        bins: How many intervals the last two make.
    """

    estimate: Literal["laplace", "frequency", "m-estimate"] = "laplace"
    m: float = 2.0
    numbers: str = "mdl"
    bins: int = 10

    densities: ClassVar[tuple[str, ...]] = ()
    """The choices of `numbers` that leave a column numeric."""

    least_block: ClassVar[int] = 2**20
    """The fewest cells to classify at once. Work done once a block wants large blocks."""

    @abstractmethod
    def _learn(self, training: Examples, steps: list[Step] | None) -> None:
        """Learn from examples that are discretised and all have a class."""

    @abstractmethod
    def _log_joint(self) -> Callable[[Array], Array]:
        r"""The function from discretised rows to $\ln P(c, x)$, shape `(classes, rows)`."""

    @abstractmethod
    def _describe(self, header: Header) -> list[Step]:
        """The fitted model, whose discretised columns are in `header`."""

    def check(self) -> None:
        """Refuse bad settings."""
        if self.estimate not in ESTIMATES:
            raise no_such("estimate", self.estimate, ESTIMATES)
        if self.numbers not in (ways := (*self.densities, *DISCRETISERS)):
            raise no_such(f"way for {self.name} to take numbers called", self.numbers, ways)
        require("m", self.m, at_least=0, at_most=1e12)
        require("bins", self.bins, at_least=2, at_most=MAX_BINS, whole=True)

    def imagined(self, values: int) -> float:
        """How many imagined rows are shared among this many values."""
        return {"laplace": values, "frequency": 0, "m-estimate": self.m}[self.estimate]

    def estimated(self, counts: Array) -> Array:
        """Counts as probabilities over their last axis."""
        values = counts.shape[-1]
        return m_estimate(counts, self.imagined(values)) if values else counts

    @property
    def prior_(self) -> Array:
        """$P(c)$, in the order in which the classes were declared."""
        return self.estimated(self.class_counts_)

    def _has_no_rows(self) -> Array:
        """For each class, whether the model knows nothing of it."""
        return self.class_counts_ == 0

    def _fit(self, training: Examples, steps: list[Step] | None = None) -> None:
        self.check()
        keep_freed_memory()
        vars(self).pop("header_", None)  # a fit that fails leaves no half of an earlier model
        self.intervals_: Intervals = self._intervals(training, steps)
        training = self._prepared(training, self.intervals_)
        self.class_counts_: Array = class_counts(training)
        self._learn(training, steps)

    def _intervals(self, training: Examples, steps: list[Step] | None) -> Intervals:
        if self.numbers in self.densities:
            return Intervals(training.X.attributes, {})
        discretiser = DISCRETISERS[self.numbers]()
        if not discretiser.supervised:
            discretiser.set_params(bins=self.bins)
        section = Working(discretiser.name)
        intervals = discretiser.learn(training, None if steps is None else section.steps)
        if steps is not None and intervals.cuts:
            steps.append(section)
        return intervals

    @staticmethod
    def _prepared(training: Examples, intervals: Intervals) -> Examples:
        training = training.labelled()
        return training.with_columns(intervals.after, intervals.apply(training.X.cells))

    def _fit_explained(self, training: Examples, depth: int) -> list[Step]:
        steps: list[Step] = []
        self._fit(training, steps)
        return steps

    def _probabilities(self, cells: Array) -> Array:
        keep_freed_memory()
        log_joint, prior = self._log_joint(), to_device(self.prior_)
        has_no_rows = self._has_no_rows()
        probabilities = np.empty((len(prior), len(cells)))
        for rows in stretches(len(cells), max(cells.shape[1], len(prior)), self.least_block):
            with np.errstate(over="ignore", invalid="ignore"):  # a wild number is just impossible
                joint = log_joint(self.intervals_.apply(cells[rows]))
                if has_no_rows.any():
                    is_out = ruled_out(joint, to_device(has_no_rows))
                    joint = array_namespace(joint).where(is_out, -np.inf, joint)
                probabilities[:, rows] = to_host(posterior(joint, prior))
        return probabilities.T

    def discretised_header(self) -> Header:
        """The columns as the model's tables have them, with intervals for numbers."""
        return replace(self.fitted_header(), attributes=self.intervals_.after)

    def summary(self) -> Working:
        """The fitted model, as tables that a terminal, a notebook or a handout can show."""
        return Working(self.name, self._describe(self.discretised_header()))

    def to_text(self) -> str:
        """The fitted model, in 80 columns."""
        return self.summary().to_text()

    def _repr_html_(self) -> str | None:
        return self.summary().to_html() if hasattr(self, "header_") else None


def class_counts(training: Examples) -> Array:
    """The weight of rows in each class."""
    return count([training.y], [len(training.header.classes)], training.X.weights)
