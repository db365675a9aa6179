r"""The maximum entropy classifier (Jaynes, 1957; Berger, Della Pietra and Della Pietra, 1996).

Each input $j$ and class $c$ give a *constraint*. Over the training rows, the total of the input
that the model expects in the class must be the total that was observed there:

$$\sum_i P(c \mid x_i)\, x_{ij} = \sum_{i \in c} x_{ij}$$

Of all models that meet the constraints, take the most uniform: the one of highest entropy. It has
the form $P(c \mid x) \propto e^{w_c^T x + b_c}$, and its weights are those that make the training
classes most likely. So it is also called multinomial logistic regression.

Our choices: when the classes can be parted exactly, the weights would grow for ever. A normal
prior on each weight but the biases prevents it (Chen and Rosenfeld, 1999). The weights are found by
scipy's L-BFGS (Nocedal, 1980), which is gradient descent that also estimates the curvature, and so
takes far fewer steps. For ties and missing values, see `learner.py` and `encoding.py`.
"""

from dataclasses import dataclass

import numpy as np

from mlref.backend import Array
from mlref.data import Examples
from mlref.errors import InputError
from mlref.linear import narration
from mlref.linear.discriminants import class_sums
from mlref.linear.learner import LinearClassifier
from mlref.logs import log_sum_exp, softmax
from mlref.progress import report
from mlref.settings import parameter
from mlref.working import Trace

MAX_WORK = 4 * 10**9
"""The most classes times (inputs + 20) times (rows + 500), which is about what one step takes."""


def loss_and_gradient(
    weights: Array, inputs: Array, classes: Array, shares: Array, penalty: float
) -> tuple[float, Array]:
    """What is minimised, and its slope for each weight.

    Args:
        weights: For each class in turn, its bias and then its coefficients.
        inputs: Shape `(rows, inputs)`.
        classes: Each row's class, from 0 up.
        shares: Each row's share $r_i$ of the total weight.
        penalty: λ.

    Examples:
        >>> inputs, classes, shares = np.array([[1.0], [3]]), np.array([0, 1]), np.full(2, 0.5)
        >>> loss, gradient = loss_and_gradient(np.zeros(4), inputs, classes, shares, penalty=0)
        >>> print(f"{loss:.3f}", gradient)
        0.693 [ 0.   0.5  0.  -0.5]
    """
    b, W = biases_and_coefficients(weights, inputs.shape[1])
    scores = W @ inputs.T + b[:, None]  # (classes, rows)
    true = classes, np.arange(len(classes))  # where each row's own class is

    # L = −Σ_i r_i ln P(c_i | x_i) + λ/2 Σ_cj w_cj²
    log_p = scores - log_sum_exp(scores)
    loss = -shares @ log_p[true] + penalty / 2 * (W**2).sum()

    # ∂L/∂w_cj = Σ_i r_i (P(c | x_i) − [c_i = c]) x_ij + λ w_cj: expected less observed
    errors = np.exp(log_p)
    errors[true] -= 1
    errors *= shares
    gradient = np.column_stack([errors.sum(axis=1), errors @ inputs + penalty * W])
    return loss, gradient.ravel()


def biases_and_coefficients(weights: Array, n_inputs: int) -> tuple[Array, Array]:
    """The two parts of the one long vector that an optimiser works on."""
    by_class = weights.reshape(-1, 1 + n_inputs)
    return by_class[:, 0], by_class[:, 1:]


@dataclass(eq=False, repr=False, kw_only=True)
class MaxEnt(LinearClassifier):
    """Maximum entropy, or logistic regression: the most uniform model that fits the totals.

    Attributes:
        converged_: Whether the search met its tolerance. If not, the printed model says so.

    Examples:
        >>> rows, classes = [["a"]] * 4 + [["b"]] * 2, ["yes", "yes", "yes", "no", "yes", "no"]
        >>> print(MaxEnt(variance=1e6).fit(rows, classes).predict_proba([["a"], ["b"]]).round(2))
        [[0.25 0.75]
         [0.5  0.5 ]]
    """

    variance: float = parameter(
        1.0, "The variance of the prior on each weight. Less keeps the weights smaller.", above=0
    )
    tolerance: float = parameter(
        1e-4, "The search stops when no part of the gradient is larger.", above=0, at_most=1
    )
    max_steps: int = parameter(2000, "The most steps that the search may take.", at_least=1)

    name = "Maximum entropy"

    def _fit(self, training: Examples, trace: Trace | None) -> None:
        from scipy.optimize import minimize

        inputs, classes, row_weights = self.encode(training, trace)
        n_rows, n_inputs = inputs.shape
        check_work(n_rows, n_inputs, len(self.labels_))
        total = float(row_weights.sum())
        shares = row_weights / total
        penalty = 1 / max(self.variance * total, 1e-8)  # λ = 1 / (σ² N)

        # Start with no coefficients, and the biases that give every row the classes' shares.
        biases = np.log(np.maximum(np.bincount(classes, shares), 1e-300))
        start = np.column_stack([biases, np.zeros((len(biases), n_inputs))]).ravel()

        # Descend until no slope is above the tolerance, or for max_steps steps.
        problem = inputs, classes, shares, penalty
        history = []  # the loss and the steepest slope after each step, for the working

        def note(weights: Array) -> None:
            report("Fitting the weights")
            if trace:
                loss, gradient = loss_and_gradient(weights, *problem)
                history.append((loss, np.abs(gradient).max()))

        note(start)
        stop = {"gtol": self.tolerance, "ftol": 0, "maxiter": self.max_steps, "maxfun": np.inf}
        best = minimize(
            loss_and_gradient, start, problem, "L-BFGS-B", jac=True, callback=note, options=stop
        )
        self.converged_ = bool(np.abs(best.jac).max() <= self.tolerance)
        self.biases_, self.coefficients_ = biases_and_coefficients(best.x, n_inputs)
        if trace:
            p = softmax(self.class_scores(inputs), axis=1)
            expected = (p * row_weights[:, None]).T @ inputs
            narration.descent(trace, history, self.converged_)
            narration.constraints(trace, self, class_sums(inputs, classes, row_weights), expected)

    def approximations(self) -> list[str]:
        short = f"The search stopped short of its tolerance (max_steps={self.max_steps})."
        return super().approximations() + ([] if self.converged_ else [short])


def check_work(rows: int, inputs: int, classes: int) -> None:
    """Refuse a search in which every step would be slow."""
    if classes * (inputs + 20) * (rows + 500) > MAX_WORK:
        raise InputError(
            f"Maximum entropy would take too long on {rows:,} rows of {inputs:,} inputs in "
            f"{classes:,} classes. Take a sample of the rows, leave out columns, or use lda."
        )
