"""Resampling against class imbalance, and correcting for it (Weiss and Provost, 2003).

1. Drop rows of the commoner classes, or repeat rows of the rarer, and fit a model to the result.
2. To `correct` its probabilities, multiply each by the class's share of the data over its share of
   the sample, and normalise.

Resampling happens inside `fit`, so cross-validation never tests on a copy of a training row, and
test rows keep their natural proportions. Ties and missing values are left to the model.
"""

from dataclasses import dataclass
from typing import Any, Literal

from mlref.backend import Array
from mlref.data import Examples
from mlref.ensembles import narration
from mlref.ensembles.voting import A_LEARNER
from mlref.estimates import correction, frequency
from mlref.estimator import Classifier, inner_model
from mlref.preprocessing.sampling import Distribution, oversample, undersample
from mlref.settings import generator, parameter
from mlref.trees import C45
from mlref.working import Trace, Working


@dataclass(eq=False, repr=False, kw_only=True)
class Resampled(Classifier):
    """One model, fitted to rows that were under- or oversampled. It is the fitted `model_`."""

    model: Classifier | None = parameter(
        None, "The learner. By default it is C4.5.", such_as=A_LEARNER
    )
    method: Literal["under", "over"] = parameter(
        "under", "Whether to drop rows of the commoner classes, or to repeat rows of the rarer."
    )
    distribution: Distribution = parameter(
        "balanced",
        "The classes in the sample. A number is the share of the rarer of two classes.",
        choices=("balanced",),
        above=0,
        at_most=0.999,
    )
    correct: bool = parameter(
        False,
        "Whether probabilities are put back to the natural proportions. That lowers the error "
        "rate, and gives up the extra recall of the rare class.",
    )
    random_state: Any = parameter(0, "The seed that draws the rows.")

    name = "Resampling"
    default_model = C45

    def _fit(self, training: Examples, trace: Trace | None) -> None:
        draw = undersample if self.method == "under" else oversample
        sample = training.only(draw(training.y, self.distribution, generator(self.random_state)))
        self.scale_ = correction(sample.class_weights, training.class_weights)
        if trace:
            narration.resampling(trace, self.method, training, sample, self.scale_)
        self.model_: Classifier = inner_model(self).fit_examples(sample, trace)

    def _probabilities(self, cells: Array) -> Array:
        probabilities = self.model_._probabilities(cells)
        return frequency(probabilities * self.scale_) if self.correct else probabilities

    def _decide(self, probabilities: Array) -> Array:
        return self.model_._decide(probabilities)

    def _explain_row(self, cells: Array) -> Working:
        inner = self.model_._explain_row(cells)
        if not self.correct:
            return inner
        raw = self.model_._probabilities(cells)[0]
        p = self._probabilities(cells)[0]
        return narration.corrected(inner, self.header_, raw, self.scale_, p, self._decide(p))

    def to_text(self) -> str:
        """The model inside. Its counts are those of the sample."""
        self.fitted_header()
        return str(self.model_)
