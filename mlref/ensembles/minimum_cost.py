"""Deciding by cost instead of by probability (Elkan, 2001, "The foundations of cost-sensitive
learning").

If missing an illness costs ten times as much as a false alarm, the best answer is not the likeliest
class but the one with the least expected cost. The model's probabilities stay as they are.

Our choices: a tie goes to the class declared first, and missing values are left to the model.
"""

from dataclasses import dataclass
from typing import Any

from mlref.backend import Array
from mlref.data import Examples
from mlref.data.costs import cost_matrix
from mlref.ensembles import narration
from mlref.ensembles.voting import A_LEARNER
from mlref.estimates import first_best
from mlref.estimator import Classifier, inner_model
from mlref.settings import parameter
from mlref.trees import C45
from mlref.working import Trace, Working


def expected_costs(probabilities: Array, costs: Array) -> Array:
    r"""What each answer $j$ would cost on average, $\sum_i p_i \, \mathrm{cost}_{ij}$.

    Examples:
        >>> expected_costs(np.array([0.8, 0.2]), np.array([[0, 1], [10, 0]]))  # well, ill
        array([2. , 0.8])
    """
    return probabilities @ costs


@dataclass(eq=False, repr=False, kw_only=True)
class MinimumCost(Classifier):
    """A model that predicts the class of least expected cost."""

    model: Classifier | None = parameter(
        None, "The learner. By default it is C4.5.", such_as=A_LEARNER
    )
    costs: Any = parameter(
        None,
        "The costs, as `{(true, predicted): cost}`, where a mistake that is not listed costs 1; or "
        "as a matrix with a row for each true class, in the order of `classes_`.",
    )

    name = "Minimum expected cost"
    default_model = C45

    def _fit(self, training: Examples, trace: Trace | None) -> None:
        costs = cost_matrix({} if self.costs is None else self.costs, self.classes_.tolist())
        place = self.header_.class_order.argsort()  # of each of the header's classes in `classes_`
        self.costs_ = costs[place][:, place]
        self.model_: Classifier = inner_model(self).fit_examples(training, trace)

    def _probabilities(self, cells: Array) -> Array:
        return self.model_._probabilities(cells)

    def _decide(self, probabilities: Array) -> Array:
        scale = abs(self.costs_).max() or 1  # so that the unit of cost does not decide ties
        return first_best(-expected_costs(probabilities, self.costs_) / scale, tolerance=1e-12)

    def _explain_row(self, cells: Array) -> Working:
        p = self._probabilities(cells)[0]
        expected = expected_costs(p, self.costs_)
        inner = self.model_._explain_row(cells)
        return narration.by_cost(inner, self.header_, p, self.costs_, expected, self._decide(p))

    def to_text(self) -> str:
        """The model inside. Its leaves show their likeliest class, not their cheapest."""
        self.fitted_header()
        return str(self.model_)
