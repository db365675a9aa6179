r"""The support vector machine (Cortes and Vapnik, 1995, "Support-vector networks").

Call two classes $y = +1$ and $y = -1$. Of all the boundaries between them, take the one with the
widest *margin*, at a price $C$ for each unit by which a row strays inside it. A row $x$ then scores

$$f(x) = b + \sum_i \beta_i K(x_i, x)$$

The *kernel* $K$ says how alike two rows are, and $b$ is the *bias*. The *coefficient* $\beta_i$ is
the textbooks' $y_i \alpha_i$. It is 0 for a training row that lies beyond the margin, and the other
rows are the *support vectors*. The coefficients solve the *dual problem*, which is to maximise

$$\sum_i y_i \beta_i - \tfrac12 \sum_{i,j} \beta_i \beta_j K(x_i, x_j)
\quad \text{where } \sum_i \beta_i = 0 \text{ and } 0 \le y_i \beta_i \le C$$

*Sequential minimal optimisation*, or SMO (Platt, 1998), solves this two rows at a time. The two are
chosen as in LIBSVM (Fan, Chen and Lin, 2005). Each pair of classes has a machine, and they vote.

Our choices: a row's weight multiplies its $C$. The polynomial kernel has the constant 1. The method
has no probabilities of its own. Ours are the softmax of the votes times the mean of $|f|$, which
for two classes is the sigmoid of $f$. For ties and missing values, see `learner.py` and
`encoding.py`.
"""

from collections.abc import Callable
from dataclasses import dataclass
from itertools import combinations
from typing import Any, Literal, NamedTuple

import numpy as np

from mlref import progress
from mlref.backend import Array
from mlref.data import Examples
from mlref.errors import InputError
from mlref.kernels.blocks import portions
from mlref.kernels.remembering import remembered
from mlref.linear import svm_narration as narration
from mlref.linear.encoding import mean_and_deviation
from mlref.linear.learner import LinearClassifier
from mlref.preprocessing import row_numbers
from mlref.settings import parameter
from mlref.working import Step, Trace, Working

MAX_ROWS, MAX_CLASSES = 20_000, 100
MAX_WORK = 10**11
"""The most rows² × inputs, which is what the kernel of every pair of rows takes."""


class Kernel(NamedTuple):
    """How alike two rows are. Each kind is a dot product in some space of features.

    Examples:
        >>> x, z = np.array([[1, 2]]), np.array([[2, 0]])
        >>> [Kernel(kind, 0.5, 2).table(x, z).round(3).item() for kind in ("polynomial", "rbf")]
        [4.0, 0.082]
    """

    kind: str = "linear"
    gamma: float = 1.0
    degree: int = 3

    def __call__(self, xz: Array, xx: Array, zz: Array) -> Array:
        """$K(x, z)$, from the dot products x · z, x · x and z · z."""
        if self.kind == "linear":
            return xz
        if self.kind == "polynomial":
            return (self.gamma * xz + 1) ** self.degree
        squared_distance = np.maximum(xx + zz - 2 * xz, 0)  # |x − z|²
        return np.exp(-self.gamma * squared_distance)

    def table(self, X: Array, Z: Array) -> Array:
        """The kernel of each row of `X` with each row of `Z`."""
        return self(X @ Z.T, np.vecdot(X, X)[:, None], np.vecdot(Z, Z))


class Move(NamedTuple):
    """One step of SMO, which raises row i's coefficient by `step` and lowers row j's as much."""

    i: int
    j: int
    violation: float
    curvature: float
    step: float


def smo(
    X: Array,
    y: Array,
    C: Array | float,
    kernel: Kernel,
    tolerance: float = 1e-5,
    max_steps: int = 200_000,
) -> tuple[Array, float, list[Move]]:
    """Each row's coefficient, the bias, and the steps that led there. `y` is +1 or −1.

    Examples:
        >>> X, y = np.array([[3, 3], [4, 3], [1, 1], [0, 1]]), np.array([1, 1, -1, -1])
        >>> print(*smo(X, y, C=10, kernel=Kernel("linear"))[:2])
        [ 0.25  0.   -0.25  0.  ] -2.0
    """
    xx = np.vecdot(X, X)
    # K(i) is the kernel of row i with every row. It is worked out when it is first needed.
    K: Callable[[int], Array] = remembered(lambda i: kernel(X @ X[i], xx, xx[i]), len(X))
    diagonal = kernel(xx, xx, xx)  # K(x_i, x_i)
    low, high = np.minimum(y * C, 0), np.maximum(y * C, 0)  # the limits of β, from 0 ≤ y β ≤ C
    beta = np.zeros(len(y))
    residual = y.astype(float)  # y_i − Σ_j β_j K(x_j, x_i): the bias that puts row i on the margin
    moves: list[Move] = []
    while True:
        # A row whose β can rise needs b ≥ its residual. One whose β can fall needs b ≤ it.
        floors = np.where(beta < high, residual, -np.inf)
        ceilings = np.where(beta > low, residual, np.inf)
        i = int(floors.argmax())
        if floors[i] - ceilings.min() < tolerance or len(moves) == max_steps:
            bias = float(floors[i] + ceilings.min()) / 2
            return beta, bias, moves

        # No b suits them all. Pair the highest floor with the ceiling that promises most gain:
        # a step t adds violation × t − curvature × t²/2 to the dual.
        violation = np.maximum(floors[i] - ceilings, 0)
        curvature = np.maximum(diagonal[i] + diagonal - 2 * K(i), 1e-12)
        gain = violation**2 / curvature  # twice what the best step, violation / curvature, adds
        j = int(gain.argmax())

        # Move until the two residuals meet, or until either coefficient reaches its limit.
        step = min(violation[j] / curvature[j], high[i] - beta[i], beta[j] - low[j])
        beta[i] += step
        beta[j] -= step
        residual -= step * (K(i) - K(j))
        moves.append(Move(i, j, violation[j], curvature[j], step))
        progress.report("Optimising pairs of rows")


class Machine(NamedTuple):
    """The score $f$ of one pair of classes. `vectors` are places among the model's `vectors_`."""

    vectors: Array
    coefficients: Array
    bias: float


@dataclass(eq=False, repr=False, kw_only=True)
class SVM(LinearClassifier):
    """A support vector machine: the boundary with the widest margin, for up to 20,000 rows.

    Attributes:
        support_: Which training rows are support vectors, counted from 0.
        vectors_: Their inputs.
        machines_: One for each of the `pairs()` of classes.
        gamma_: The γ that was used.

    Examples:
        >>> iris = mlref.datasets.load("iris")
        >>> model = SVM().fit(iris.X, iris.y)
        >>> print(len(model.support_), f"{model.score(iris.X, iris.y):.3f}")
        51 0.973
    """

    kernel: Literal["rbf", "linear", "polynomial"] = parameter(
        "rbf", "How alike two rows are: exp(−γ |x − z|²), x · z, or (γ x · z + 1) to the degree."
    )
    c: float = parameter(
        1.0, "The price C of a row inside the margin. Less widens it.", at_least=1e-6, at_most=1e12
    )
    gamma: float | None = parameter(
        None,
        "The kernel's γ. By default, 1 over the inputs' total variance, but at most 1.",
        above=0,
        at_most=1e6,
    )
    degree: int = parameter(3, "The degree of the polynomial kernel.", at_least=1, at_most=10)
    tolerance: float = parameter(
        1e-5, "SMO stops when no two rows disagree on the bias by this much.", above=0, at_most=1
    )
    max_steps: int = parameter(200_000, "The most steps for one pair of classes.", at_least=1)

    name = "A support vector machine"

    def _fit(self, training: Examples, trace: Trace | None) -> None:
        inputs, classes, weights = self.encode(training, trace)
        check_size(len(inputs), self.encoding_.width, len(self.labels_))
        numbers = row_numbers(training)[training.y >= 0]  # where each row was in the user's table
        _, deviations = mean_and_deviation(inputs, weights)
        variance = float((deviations**2).sum())
        self.gamma_ = self.gamma or 1 / max(variance, 1)

        machines = []
        self.converged_ = True
        for first, second in self.pairs():
            rows = np.flatnonzero((classes == first) | (classes == second))
            y = np.where(classes[rows] == first, 1, -1)
            C = self.c * weights[rows]
            beta, bias, moves = smo(
                inputs[rows], y, C, self.similarity(), self.tolerance, self.max_steps
            )
            is_support = abs(beta) > 1e-12 * abs(beta).max()  # anything less is rounding error
            machines.append(Machine(rows[is_support], beta[is_support], bias))
            self.converged_ &= len(moves) < self.max_steps
            if trace:
                narration.solving(trace, self, (first, second), numbers[rows], moves, bias)

        # Keep only the rows that some machine uses, and number them afresh in each machine.
        kept = np.array(sorted({row for each in machines for row in each.vectors}), dtype=int)
        self.support_, self.vectors_ = numbers[kept], inputs[kept]
        self.machines_ = [m._replace(vectors=kept.searchsorted(m.vectors)) for m in machines]

    def pairs(self) -> list[tuple[int, int]]:
        """Each machine's two classes, as places in `labels_`. The first is its +1."""
        return list(combinations(range(len(self.labels_)), 2))

    def similarity(self) -> Kernel:
        """The kernel, with its γ and degree."""
        return Kernel(self.kernel, self.gamma_, self.degree)

    def pair_scores(self, X: Any) -> Array:
        """Each machine's score $f$ of some rows, of shape `(rows, pairs)`."""
        cells = self._cells(X)
        return self.machine_scores(self.inputs(cells))

    def machine_scores(self, inputs: Array) -> Array:
        """`pair_scores`, for rows that are already inputs."""
        f = np.empty((len(inputs), len(self.machines_)))
        for rows in portions(len(inputs), cells_each=len(self.vectors_)):
            K = self.similarity().table(self.vectors_, inputs[rows])
            for place, (vectors, beta, b) in enumerate(self.machines_):
                f[rows, place] = b + beta @ K[vectors]
        return f

    def class_scores(self, inputs: Array) -> Array:
        """Each class's votes, times the mean of $|f|$, which says how sure the machines are."""
        f = self.machine_scores(inputs)
        votes = np.zeros((len(f), len(self.labels_)))
        for (first, second), score in zip(self.pairs(), f.T, strict=True):
            votes[:, first] += score > 0
            votes[:, second] += score <= 0
        n_machines = max(len(self.machines_), 1)  # with only one class there are none
        return votes * abs(f).sum(axis=1, keepdims=True) / n_machines

    def explain_scores(self, x: Array) -> list[Step]:
        return narration.scores(self, x)

    def summary(self) -> Working:
        return narration.machines(self)

    def approximations(self) -> list[str]:
        short = f"SMO stopped short of its tolerance (max_steps={self.max_steps}). Try a lower c."
        return super().approximations() + ([] if self.converged_ else [short])


def check_size(rows: int, inputs: int, classes: int) -> None:
    """Refuse a table on which SMO would take many minutes."""
    most = min(MAX_ROWS, int((MAX_WORK / max(inputs, 1)) ** 0.5))
    if rows > most or classes > MAX_CLASSES:
        raise InputError(
            f"A support vector machine takes at most {most:,} rows of {inputs:,} inputs in "
            f"{MAX_CLASSES} classes, not {rows:,} in {classes:,}. Use maxent, or take a sample "
            "first: --prepare sample (StratifiedSample in Python)."
        )
