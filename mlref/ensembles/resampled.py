"""Training on changed class proportions, and correcting for it (Weiss and Provost, 2003).

As a classifier, resampling happens inside `fit`, so cross-validation never tests on a copy of a
training row, and test rows keep their natural proportions.
"""

from dataclasses import dataclass, replace

from mlref.backend import Array
from mlref.data import Examples
from mlref.errors import no_such
from mlref.estimates import correction, frequency
from mlref.estimator import Classifier, inner_model
from mlref.preprocessing.sampling import Distribution, oversample, undersample
from mlref.settings import generator
from mlref.trees import C45
from mlref.working import Figures, Formula, Step, Working, abridged, amount, decimal

METHODS = {"under": undersample, "over": oversample}


@dataclass(eq=False, repr=False, kw_only=True)
class Resampled(Classifier):
    """One model, fitted to rows that were under- or oversampled. It is the fitted `model_`.

    Attributes:
        model: The learner; C4.5 by default.
        method: `"under"` drops rows of the commoner classes; `"over"` repeats rows of the rarer.
        distribution: `"balanced"`, or the share of the rarer of two classes.
        correct: Whether probabilities are put back to the natural proportions. That lowers the
            error rate, and gives up the extra recall of the rare class.
        random_state: The seed that draws the rows.
    """

    model: Classifier | None = None
    method: str = "under"
    distribution: Distribution = "balanced"
    correct: bool = False
    random_state: int | None = 0

    name = "Resampling"
    default_model = C45

    def _sample(self, training: Examples) -> Examples:
        if self.method not in METHODS:
            raise no_such("resampling method", self.method, METHODS)
        rows = METHODS[self.method](training.y, self.distribution, generator(self.random_state))
        sample = training.only(rows)
        self.scale_ = correction(sample.class_weights, training.class_weights)
        return sample

    def _fit(self, training: Examples) -> None:
        self.model_ = inner_model(self).fit_examples(self._sample(training))

    def _probabilities(self, cells: Array) -> Array:
        probabilities = self.model_._probabilities(cells)
        return frequency(probabilities * self.scale_) if self.correct else probabilities

    def _decide(self, probabilities: Array) -> Array:
        return self.model_._decide(probabilities)

    def _fit_explained(self, training: Examples, depth: int) -> list[Step]:
        sample, self.model_ = self._sample(training), inner_model(self)
        columns = training.header.classes, training.class_weights, sample.class_weights, self.scale_
        rows = [
            [str(c), amount(n), amount(m), decimal(o)] for c, n, m, o in zip(*columns, strict=True)
        ]
        table = Figures(["class", "in the data", "drawn", "correction"], rows)
        return [
            Working(f"{self.method.title()}sampling", [table]),
            *self.model_.explain_examples(sample, depth),
        ]

    def _explain_row(self, cells: Array) -> Working:
        inner = self.model_._explain_row(cells)
        if not self.correct:
            return inner
        raw, answer = self.model_._probabilities(cells)[0], self._probabilities(cells)[0]
        terms = [f"{decimal(p)} × {decimal(o)}" for p, o in zip(raw, self.scale_, strict=True)]
        steps: list[Step] = [
            Formula(f"P({label})", [f"{term} / ({abridged(terms, ' + ')})"], p)
            for label, term, p in zip(self.header_.classes, terms, answer, strict=True)
        ]
        steps.append(f"The prediction is {self.header_.classes[self._decide(answer)]}.")
        parts: list[Step] = [replace(inner, title="On the sample"), Working("Corrected", steps)]
        return Working(inner.title, parts, {"probabilities": answer})

    def to_text(self) -> str:
        """The model inside. Its counts are those of the sample."""
        self.fitted_header()
        return str(self.model_)
