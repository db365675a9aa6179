r"""Discriminant analysis: three ways to find a linear classifier's weights from the classes' means.

**Linear discriminant analysis**, or LDA (Fisher, 1936; for several classes, Rao, 1948). Suppose
that each class is a normal cloud with its own mean $\mu_c$, and that all the clouds have one shape,
the covariance $\Sigma$. In Bayes' rule the squared terms then cancel, and leave a linear score:

$$s_c(x) = \mu_c^T \Sigma^{-1} x - \tfrac12 \mu_c^T \Sigma^{-1} \mu_c + \ln P(c)$$

**Fisher's discriminant** (the same papers) draws a map, and a row takes the nearest class on it.
Its axes are the directions $w$ along which the means are furthest apart, compared with the scatter
inside the classes. With $B$ as the covariance of the means, they maximise

$$J(w) = \frac{w^T B w}{w^T \Sigma w}$$

They are the eigenvectors of $\Sigma^{-1} B$, and each eigenvalue is its direction's $J$. With two
classes there is just one, $w \propto \Sigma^{-1} (\mu_2 - \mu_1)$.

**Discriminant correspondence analysis** (Abdi, 2007) draws such a map for nominal columns. Count
each value in each class. A class's counts over their total are its *profile*. The axes show most of
the chi-square distances between profiles, $d^2 = \sum_j (a_j - b_j)^2 / m_j$, where $m_j$ is value
$j$'s share of all the counts. A row's one-hot encoding is a profile too, so it has a place there.

Our choices: $\Sigma$ is the maximum-likelihood estimate. It has no inverse if an input is constant
or follows from others, so a *ridge* is added to its diagonal, much as in Friedman (1989). Rows are
measured from their overall mean, which changes every class's score by the same amount. A map
ignores the priors, so Fisher's discriminant with every axis is LDA with equal priors. For ties and
missing values, see `learner.py` and `encoding.py`.
"""

from dataclasses import dataclass
from typing import Any, NamedTuple

import numpy as np

from mlref.backend import Array
from mlref.data import Examples
from mlref.errors import InputError
from mlref.linear import narration
from mlref.linear.encoding import MAX_VALUES
from mlref.linear.learner import LinearClassifier
from mlref.logs import log
from mlref.preprocessing import EqualFrequency
from mlref.settings import parameter
from mlref.working import Step, Trace, Working

MAX_EQUATIONS = 5000
RIDGE = 1e-6
RIDGE_MEANING = (
    "The share of each input's variance that is added to the covariance. Raise it towards 1 when "
    "there are few rows for the number of inputs."
)


def class_sums(inputs: Array, classes: Array, weights: Array) -> Array:
    """Each input's weighted sum in each class, of shape `(classes, inputs)`."""
    members = (classes == c for c in range(classes.max() + 1))
    return np.array([weights[rows] @ inputs[rows] for rows in members])


class Clouds(NamedTuple):
    """Where the classes are, and how the rows scatter around them.

    Attributes:
        priors: Each class's share of the weight.
        centre: The mean of all rows.
        means: Each class's mean less the centre, shape `(classes, inputs)`.
        scatter: Each row less its class's mean, times the root of its share of the weight.
    """

    priors: Array
    centre: Array
    means: Array
    scatter: Array

    @classmethod
    def of(cls, inputs: Array, classes: Array, weights: Array | None = None) -> "Clouds":
        """Measure finite inputs of shape `(rows, inputs)`, whose classes are numbered from 0."""
        weights = np.ones(len(classes)) if weights is None else weights
        shares = weights / weights.sum()
        priors = np.bincount(classes, shares)
        x = np.subtract(inputs, inputs[0], dtype=float)  # so that a constant input is exactly 0
        means = class_sums(x, classes, shares) / np.where(priors > 0, priors, 1)[:, None]
        centre = priors @ means
        x -= means[classes]
        x *= np.sqrt(shares)[:, None]
        return cls(priors, inputs[0] + centre, means - centre, scatter=x)

    def covariance(self) -> Array:
        r"""The pooled covariance, $\Sigma = \frac1N \sum_i (x_i - \mu_{c_i})(x_i - \mu_{c_i})^T$.

        Examples:
            >>> rows = np.array([[0, 0], [2, 2], [4, 0], [6, 0]])
            >>> print(Clouds.of(rows, classes=np.array([0, 0, 1, 1])).covariance())
            [[1.  0.5]
             [0.5 0.5]]
        """
        return self.scatter.T @ self.scatter

    def solve(self, ridge: float) -> Array:
        r"""$\Sigma^{-1} \mu_c$ for each class, with the ridge added to $\Sigma$."""
        rows, columns = self.scatter.shape
        if min(rows, columns) > MAX_EQUATIONS:
            raise InputError(
                f"A discriminant needs at most {MAX_EQUATIONS:,} inputs or {MAX_EQUATIONS:,} rows, "
                f"not {columns:,} and {rows:,}. Leave out columns, or use maxent."
            )
        variances = (self.scatter**2).sum(axis=0) + self.priors @ self.means**2  # within + between
        extra = ridge * np.where(variances > 1e-280, variances, 1)
        if columns <= rows:
            return np.linalg.solve(self.covariance() + np.diag(extra), self.means.T).T
        # Woodbury's identity gives the same from one equation for each row, not for each input.
        scaled = self.scatter / extra
        system = scaled @ self.scatter.T + np.eye(rows)
        return self.means / extra - np.linalg.solve(system, scaled @ self.means.T).T @ scaled

    def discriminant(self, ridge: float = RIDGE) -> tuple[Array, Array]:
        """LDA's weights, of shape `(classes, inputs)`, and its biases."""
        # w_c = Σ⁻¹ μ_c
        coefficients = self.solve(ridge)
        # b_c = ln P(c) − w_c · (the point halfway from the overall mean to the class's mean)
        halfway = self.centre + self.means / 2
        return coefficients, log(self.priors) - (coefficients * halfway).sum(axis=1)


def discriminant(
    inputs: Array, classes: Array, weights: Array | None = None, ridge: float = RIDGE
) -> tuple[Array, Array]:
    """LDA's weights and biases from plain arrays. A class with no rows has the bias −∞.

    Examples:
        >>> rows = np.array([[0, 0], [2, 2], [4, 0], [6, 0]])
        >>> coefficients, biases = discriminant(rows, classes=np.array([0, 0, 1, 1]))
        >>> print((coefficients[1] - coefficients[0]).round(2), (biases[1] - biases[0]).round(2))
        [ 10. -12.] -24.0
    """
    return Clouds.of(inputs, classes, weights).discriminant(ridge)


@dataclass(eq=False, repr=False, kw_only=True)
class LDA(LinearClassifier):
    """Linear discriminant analysis: normal classes that share one covariance.

    Examples:
        >>> iris = mlref.datasets.load("iris")
        >>> LDA().fit(iris.X, iris.y).score(iris.X, iris.y)
        0.98
    """

    ridge: float = parameter(RIDGE, RIDGE_MEANING, at_least=1e-12, at_most=1e12)

    name = "Linear discriminant analysis"

    def _fit(self, training: Examples, trace: Trace | None) -> None:
        clouds = Clouds.of(*self.encode(training, trace))
        self.coefficients_, self.biases_ = clouds.discriminant(self.ridge)
        if trace:
            narration.clouds(trace, self, clouds, narration.LDA_WEIGHTS)


@dataclass(eq=False, repr=False, kw_only=True)
class Projection(LinearClassifier):
    """A classifier that places a row on a map, and takes the class whose centre is nearest.

    Attributes:
        eigenvalues_: How well each axis parts the classes, best first.
        directions_: The weight of each input on each axis, shape `(inputs, axes)`.
        centres_: Where each class is, shape `(classes, axes)`.
    """

    axes: int | None = parameter(
        None, "The most axes to keep. There are never more than the classes less one.", at_least=1
    )

    def project(self, X: Any) -> Array:
        """Where rows are on the map, as an array of shape `(rows, axes)`."""
        return (self.inputs(self._cells(X)) - self.origin_) @ self.directions_

    def _best_axes(self, matrix: Array) -> Array:
        """Keep a symmetric matrix's largest eigenvalues. Gives their eigenvectors as columns."""
        values, vectors = np.linalg.eigh(matrix)
        useful = np.flatnonzero(values > 1e-12 * max(values.max(), 1))[::-1]
        best = useful[: len(values) - 1][: self.axes]
        self.eigenvalues_ = values[best]
        return vectors[:, best]

    def _draw_map(self, origin: Array, directions: Array, means: Array, variance: float) -> None:
        """Keep the map, and make each class a normal cloud with this variance along every axis."""
        self.origin_ = origin
        # An axis could point either way. Turn it so that the first class is not above 0.
        self.directions_ = directions * np.where(means[0] @ directions > 0, -1, 1)
        self.centres_ = means @ self.directions_

        # A point z scores −|z − m_c|² / (2 variance) for the centre m_c. Its |z|² is the same for
        # every class, and the rest is linear: s_c = (z · m_c − |m_c|² / 2) / variance.
        self.coefficients_ = self.centres_ @ self.directions_.T / variance
        half_squares = (self.centres_**2).sum(axis=1) / 2
        self.biases_ = -half_squares / variance - self.coefficients_ @ origin

    def explain_scores(self, x: Array) -> list[Step]:
        return narration.place_on_map(self, x, (x - self.origin_) @ self.directions_)

    def summary(self) -> Working:
        return narration.whole_map(self)


@dataclass(eq=False, repr=False, kw_only=True)
class Fisher(Projection):
    """Fisher's discriminant: the nearest class along the directions that best part the classes.

    Examples:
        >>> iris = mlref.datasets.load("iris")
        >>> fisher = Fisher().fit(iris.X, iris.y)
        >>> print(fisher.eigenvalues_.round(2), fisher.project(iris.X).shape)
        [32.27  0.28] (150, 2)
    """

    ridge: float = parameter(RIDGE, RIDGE_MEANING, at_least=1e-12, at_most=1e12)

    name = "Fisher's discriminant"

    def _fit(self, training: Examples, trace: Trace | None) -> None:
        clouds = Clouds.of(*self.encode(training, trace))

        # B = MᵀM, where each row of M is a class's mean times the root of its prior. So Σ⁻¹B has
        # the eigenvalues of MΣ⁻¹Mᵀ, which is symmetric and has only one row for each class.
        roots = np.sqrt(clouds.priors)[:, None]
        M = roots * clouds.means
        solved = (roots * clouds.solve(self.ridge)).T  # Σ⁻¹Mᵀ
        vectors = self._best_axes(M @ solved)

        # w = Σ⁻¹Mᵀ v / √J for each eigenvector v, which makes the variance inside a class 1
        directions = solved @ vectors / np.sqrt(self.eigenvalues_)
        self._draw_map(clouds.centre, directions, clouds.means, variance=1)
        if trace:
            narration.clouds(trace, self, clouds, narration.FISHER_AXES)


def residuals(table: Array) -> Array:
    r"""How far each cell is from independence: $S_{cj} = (p_{cj} - r_c m_j) / \sqrt{r_c m_j}$.

    $p$ is the table over its total, and $r$ and $m$ are its margins. The squares add up to the
    *inertia*, which is chi-square over the total.

    Examples:
        >>> outlook = np.array([[2, 4, 3], [3, 0, 2]])  # yes and no, by sunny, overcast, rainy
        >>> print(f"{(residuals(outlook) ** 2).sum() * 14:.3f}")
        3.547
    """
    p = table / table.sum()
    roots = np.outer(np.sqrt(p.sum(axis=1)), np.sqrt(p.sum(axis=0)))  # √(r_c m_j)
    return p / roots - roots


@dataclass(eq=False, repr=False, kw_only=True)
class Correspondence(Projection):
    """Discriminant correspondence analysis: the class with the nearest profile of values.

    The method has no probabilities of its own. Ours are those of normal clouds of variance $1/n$,
    which is the variance on any axis of a row of $n$ independent columns.

    Examples:
        >>> lenses = mlref.datasets.load("contact-lenses")
        >>> print(Correspondence().fit(lenses.X, lenses.y).eigenvalues_.round(3))
        [0.166 0.105]
    """

    bins: int = parameter(
        5, "Numbers are cut into this many equally full intervals.", at_least=2, at_most=MAX_VALUES
    )

    name = "Discriminant correspondence analysis"

    def _fit(self, training: Examples, trace: Trace | None) -> None:
        self.discretiser_ = EqualFrequency(bins=self.bins)
        cutting = Trace(trace.header, trace.depth) if trace else None
        nominal = self.discretiser_.prepare(training.labelled(), cutting)
        if trace and cutting:
            narration.intervals(trace, cutting.steps)
        inputs, classes, weights = self.encode(nominal, trace)

        table = class_sums(inputs, classes, weights)  # classes by values
        mean_row = table.sum(axis=0) / weights.sum()
        means = table / np.bincount(classes, weights)[:, None] - mean_row
        n = max(mean_row.sum(), 1)  # how many columns there are, since each adds 1 to a row

        # The axes are the singular vectors of the residuals, and value j lies at v_j / √m_j.
        S = residuals(table)
        vectors = self._best_axes(S @ S.T)
        singular_vectors = S.T @ vectors / np.sqrt(self.eigenvalues_)
        places = singular_vectors / np.sqrt(mean_row / n)[:, None]

        # A row lies at the mean of the places of its n values.
        self._draw_map(mean_row, places / n, means, variance=1 / n)
        if trace:
            narration.profiles(trace, self, table, S)

    def inputs(self, cells: Array) -> Array:
        """The one-hot encoding of new rows, once their numbers are cut into intervals."""
        return self.encoding_(self.discretiser_.apply(cells))
