r"""The maximum entropy classifier (Jaynes, 1957; Berger, Della Pietra and Della Pietra, 1996).

Each input $j$ and class $c$ give a *constraint*. Over the training rows, the total of the input
that the model expects in the class must be the total that was observed there:

$$\sum_i P(c \mid x_i)\, x_{ij} = \sum_{i \in c} x_{ij}$$

Of all models that meet the constraints, take the most uniform: the one of highest entropy. It has
the form $P(c \mid x) \propto e^{w_c^T x + b_c}$, and its weights are those that make the training
classes most likely. So it is also called multinomial logistic regression.

Our choices: when the classes can be parted exactly, the weights would grow for ever. A normal
prior on each weight but the biases prevents it (Chen and Rosenfeld, 1999). The weights are found by
L-BFGS, which takes far fewer steps than the iterative scaling of the first papers.
"""

from dataclasses import dataclass
from functools import partial

import numpy as np

from mlref.backend import Array
from mlref.errors import InputError, require
from mlref.linear import narration
from mlref.linear.descent import Point, descend
from mlref.linear.lda import class_sums
from mlref.linear.learner import LinearClassifier, Rows
from mlref.progress import report
from mlref.working import Step

MAX_WORK = 4 * 10**9
"""The most classes times (inputs + 20) times (rows + 500), which is about what one step takes."""


def loss(weights: Array, rows: Rows, penalty: float) -> Point:
    r"""What is minimised, and its gradient, which is *expected less observed*, plus $\lambda w$.

    $$L = -\sum_i r_i \ln P(c_i \mid x_i) + \frac{\lambda}{2} \sum_{c, j} w_{cj}^2$$

    Args:
        weights: One line for each class: its bias, and then its coefficients.
        rows: The rows, whose own weights $r_i$ add up to 1.
        penalty: $\lambda$.

    Examples:
        >>> rows = Rows(np.array([[1.0], [3.0]]), np.array([0, 1]), np.array([0.5, 0.5]))
        >>> _, value, gradient = loss(np.zeros((2, 2)), rows, penalty=0)
        >>> print(f"{value:.3f}", gradient[:, 1])
        0.693 [ 0.5 -0.5]
    """
    biases, coefficients = weights[:, :1], weights[:, 1:]
    n = len(rows.classes)
    true = rows.classes * n + np.arange(n)  # where each row's own class is, in a flattened table
    table = coefficients @ rows.inputs.T
    table += biases
    table -= table.max(axis=0)
    own_scores = table.take(true)
    totals = np.exp(table, out=table).sum(axis=0)
    value = rows.weights @ (np.log(totals) - own_scores)  # −ln P(c | x), even where P rounds to 0
    table *= rows.weights / totals  # expected
    table.ravel()[true] -= rows.weights  # less observed
    gradient = np.column_stack([table.sum(axis=1), table @ rows.inputs + penalty * coefficients])
    return Point(weights, value + penalty / 2 * np.vdot(coefficients, coefficients), gradient)


@dataclass(eq=False, repr=False, kw_only=True)
class MaxEnt(LinearClassifier):
    """Maximum entropy, or logistic regression: the most uniform model that fits the totals.

    Attributes:
        variance: The variance of the prior on each weight. Less keeps the weights smaller.
        tolerance: The search stops when no part of the gradient is larger.
        max_steps: The most steps that it may take.
        converged_: Whether it got there. If not, the printed model says so.

    Examples:
        >>> rows, classes = [["a"]] * 4 + [["b"]] * 2, ["yes", "yes", "yes", "no", "yes", "no"]
        >>> print(MaxEnt(variance=1e6).fit(rows, classes).predict_proba([["a"], ["b"]]).round(2))
        [[0.25 0.75]
         [0.5  0.5 ]]
    """

    variance: float = 1.0
    tolerance: float = 1e-4
    max_steps: int = 2000

    name = "Maximum entropy"

    def _learn(self, rows: Rows, steps: list[Step] | None) -> None:
        require("variance", self.variance, above=0)
        require("tolerance", self.tolerance, above=0, at_most=1)
        require("max_steps", self.max_steps, at_least=1, whole=True)
        _check_work(len(self.labels_), *rows.inputs.shape)
        total = float(rows.weights.sum())
        rows = rows._replace(weights=rows.weights / total)
        penalty = 1 / max(self.variance * total, 1e-8)
        priors = np.bincount(rows.classes, rows.weights)
        start = np.zeros((len(priors), 1 + rows.inputs.shape[1]))
        start[:, 0] = np.log(np.maximum(priors, 1e-300))

        history = []
        for point in descend(partial(loss, rows=rows, penalty=penalty), start):
            report("Fitting the weights")
            history.append((point.value, np.abs(point.gradient).max()))
            self.converged_ = bool(history[-1][1] <= self.tolerance)
            if self.converged_ or len(history) > self.max_steps:
                break
        self._keep(point.place[:, 1:], point.place[:, 0])
        if steps is not None:
            observed = class_sums(*rows) * total
            expected = observed + (point.gradient[:, 1:] - penalty * self.coefficients_) * total
            steps += [
                narration.descent(history, self.converged_),
                narration.constraints(self.encoding_.names, self.labels_, observed, expected),
            ]

    def approximations(self) -> list[str]:
        short = f"The search stopped short of its tolerance (max_steps={self.max_steps})."
        return super().approximations() + [short] * (not self.converged_)


def _check_work(classes: int, rows: int, inputs: int) -> None:
    if classes * (inputs + 20) * (rows + 500) > MAX_WORK:
        raise InputError(
            f"Maximum entropy would take too long on {rows:,} rows of {inputs:,} inputs in "
            f"{classes:,} classes. Take a sample of the rows, leave out columns, or use lda."
        )
