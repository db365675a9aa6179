"""Steps that prepare the data, and then a learner, as one classifier.

Because the steps are part of the fit, a cross-validation learns them afresh in every fold. Choosing
features or imputing before the folds are drawn would let the test rows leak into training.
"""

from collections.abc import Sequence
from dataclasses import dataclass, replace

from mlref.backend import Array
from mlref.data import Examples
from mlref.errors import InputError
from mlref.estimator import Classifier, inner_model
from mlref.preprocessing import Preparation
from mlref.settings import parameter
from mlref.trees import C45
from mlref.working import Trace, Working


@dataclass(eq=False, repr=False, kw_only=True)
class Pipeline(Classifier):
    """A learner that is fitted to prepared data.

    Examples:
        >>> from mlref.preprocessing import MDL
        >>> from mlref.trees import ID3
        >>> iris = mlref.datasets.load("iris")
        >>> Pipeline(prepare=[MDL()], model=ID3()).fit(iris.X, iris.y).model_.root_.attribute.name
        'petalwidth'
    """

    prepare: Sequence[Preparation] = parameter(
        (), "The steps from `mlref.preprocessing` and `mlref.features`, in the order of use."
    )
    model: Classifier | None = parameter(
        None, "The learner. By default it is C4.5.", such_as="a learner such as C45()"
    )

    name = "A pipeline"
    default_model = C45

    def _fit(self, training: Examples, trace: Trace | None) -> None:
        self.model_: Classifier = inner_model(self)
        self.prepare_ = [replace(step) for step in self.prepare]  # unfitted copies
        for step in self.prepare_:
            section = trace.section(step.name, header=training.header) if trace else None
            training = step.prepare(training, section)
        section = trace.section(self.model_.name, header=training.header) if trace else None
        self.model_.fit_examples(training, section)

    def _prepared(self, cells: Array) -> Array:
        for step in self.prepare_:
            cells = step.apply(cells)
        return cells

    def _probabilities(self, cells: Array) -> Array:
        return self.model_._probabilities(self._prepared(cells))

    def _decide(self, probabilities: Array) -> Array:
        return self.model_._decide(probabilities)

    def _explain_row(self, cells: Array) -> Working:
        working = self.model_._explain_row(self._prepared(cells))
        working.steps[:0] = [f"The row goes through: {step.name}." for step in self.prepare_]
        return working

    def to_text(self) -> str:
        """What each step learned, and then the model."""
        self.fitted_header()
        parts = [f"{step.name}.\n{step.to_text()}" for step in self.prepare_]
        return "\n\n".join([*parts, self.model_.to_text()])

    def validate(self, training: Examples) -> None:
        """Also refuse anything but a list of steps."""
        super().validate(training)
        is_list = isinstance(self.prepare, Sequence)
        if not is_list or not all(isinstance(step, Preparation) for step in self.prepare):
            raise InputError(
                f"prepare must be a list of steps, such as [MDL()], not {self.prepare!r}."
            )
