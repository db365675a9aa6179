"""Trees among the attributes: Chow and Liu's tree, tree-augmented naive Bayes, and the multinet.

No tree-shaped network gives the data a higher likelihood than this one (Chow and Liu, 1968,
"Approximating discrete probability distributions with dependence trees"):

1. **Weigh** every pair of variables by their mutual information.
2. **Span** the variables by the heaviest links that close no cycle.
3. **Count** each variable's conditional probability table (CPT), given its parent.

`chow_liu` does just that. `TAN` adds the class as a second parent of every attribute, and
`Multinet` learns a tree from each class's own rows.

Our choices: a link with no information is left out, so the result may be several trees. A tie goes
to the earlier child, and then to the parent that was reached first. With missing values, a pair is
weighed on the rows that show both, times those rows' share, as C4.5 weighs a gain. In a new row, a
missing value is marginalised (summed out).
"""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np

from mlref.backend import Array
from mlref.bayes import narration
from mlref.bayes.learner import BayesLearner, check_cells
from mlref.bayes.network_classifier import (
    Drawable,
    NetworkLearner,
    as_variables,
    check_size,
    counted_network,
    with_class,
)
from mlref.criteria import information_gain
from mlref.data import Examples, Table
from mlref.estimates import TINY, first_best, shares
from mlref.kernels.factors import ByClass, score_pairs
from mlref.logs import log
from mlref.networks import Graph, Network
from mlref.networks.cases import as_cases
from mlref.networks.parameters.estimation import Prior, as_prior
from mlref.settings import parameter
from mlref.working import Trace, Working

NOTHING = 1e-12
"""So few bits are rounding, not information."""


def mutual_information(X: Table, y: Array, n_classes: int) -> Array:
    r"""In each class, the bits that one variable tells about another, times $P(c)$.

    The shape is `(classes, variables, variables)`, and the sum over classes is $I(A; B \mid C)$.

    Examples:
        >>> X = mlref.datasets.load("weather").X
        >>> print(f"{mutual_information(X, np.zeros(14), 1)[0, 1, 2]:.3f}")  # temperature, humidity
        0.375
    """
    sizes = [len(attribute.labels or ()) or 1 for attribute in X.attributes]
    check_cells(n_classes * sum(sizes) ** 2, X.attributes)
    total = len(X) if X.weights is None else X.weights.sum()

    def bits(table: Array) -> Array:  # the counts of A by B, in one class
        # P(c) × I(A; B | c), where I(A; B | c) = H(B | c) − H(B | A, c) is an information gain
        return table.sum(axis=(-2, -1)) / (total + TINY) * information_gain(table)

    return score_pairs(bits, ByClass(X.cells, y, n_classes, X.weights).pair_counts(sizes), sizes)


def spanning_tree(weights: Array, root: int = 0) -> list[tuple[int, int]]:
    """The heaviest tree: from the root, add the heaviest link to a new variable (Prim, 1957).

    Examples:
        >>> spanning_tree(np.array([[0, 1, 5], [1, 0, 3], [5, 3, 0]]))  # (parent, child), as found
        [(0, 2), (2, 1)]
    """
    outside = np.ones(len(weights), dtype=bool)
    heaviest = np.zeros(len(weights))  # each variable's best link to the tree so far
    parent = np.full(len(weights), -1)  # and the other end of that link
    arcs = []
    newest = root
    for _ in range(len(weights) - 1):
        outside[newest] = False
        better = outside & (weights[newest] > heaviest + NOTHING)
        heaviest[better] = weights[newest, better]
        parent[better] = newest
        newest = int(first_best(np.where(outside, heaviest, -np.inf), NOTHING))
        if parent[newest] >= 0:
            arcs.append((int(parent[newest]), newest))
    return arcs


def heaviest_tree(names: Sequence[str], weights: Array, root: str | None) -> Graph:
    """The spanning tree of named variables, directed away from the root or else from the first."""
    start = 0 if root is None else names.index(Graph(names).known(root)[0])
    return Graph(names, [(names[a], names[b]) for a, b in spanning_tree(weights, start)])


def chow_liu(
    data: Any, root: str | None = None, prior: Prior = 0.0, *, working: Working | None = None
) -> Network:
    """The tree-shaped network that fits nominal data best.

    Args:
        data: A table, a data set or a frame. Every column is a variable.
        root: The variable that the arcs point away from; the first, by default.
        prior: The pseudo-counts in each cell of the CPTs, or a `Dirichlet`.
        working: A working to write the steps into.

    Examples:
        >>> chow_liu(mlref.datasets.load("cooper-herskovits")).arcs
        [('x1', 'x2'), ('x2', 'x3')]
    """
    cases = as_cases(data)
    [weights] = mutual_information(cases.table(), y=np.zeros(len(cases)), n_classes=1)
    tree = heaviest_tree(cases.names, weights, root)
    if working:
        narration.tree(working, tree, weights)
    return counted_network(tree, cases, as_prior(prior).estimate)


_ROOT = "The attribute that a tree's arcs point away from. By default it is the first."


@dataclass(eq=False, repr=False, kw_only=True)
class TAN(NetworkLearner):
    r"""Naive Bayes, with a tree among the attributes (Friedman, Geiger and Goldszmidt, 1997).

    $$P(c \mid x) \propto P(c) \prod_j P(x_j \mid c, x_{\mathrm{parent}(j)})$$

    The product is worked out by inference in `network_`: see `network_classifier.py`. The paper
    smooths each CPT towards its variable's marginal. We smooth as in naive Bayes, as Weka does.

    Examples:
        >>> weather = mlref.datasets.load("weather")
        >>> TAN().fit(weather.X, weather.y).network_.parents["humidity"]
        ('play', 'temperature')
    """

    root: str | None = parameter(None, _ROOT)

    name = "Tree-augmented naive Bayes"

    def _fit(self, training: Examples, trace: Trace | None) -> None:
        training = self.fit_intervals(training, trace)
        self.fit_prior(training)
        check_size(training.X)
        # I(A; B | C) = Σ_c P(c) × I(A; B | c)
        weights = mutual_information(training.X, training.y, len(self.prior_)).sum(axis=0)
        tree = heaviest_tree(training.X.names, weights, self.root)
        if trace:
            narration.tan_tree(trace, tree, weights)
        data = with_class(training)
        naive_arcs = [(data.names[-1], attribute) for attribute in tree.names]
        self.fit_tables(Graph(data.names, naive_arcs + tree.arcs), data)


@dataclass(eq=False, repr=False, kw_only=True)
class Multinet(BayesLearner, Drawable):
    r"""A tree-shaped network for each class (Geiger and Heckerman, 1996).

    Two attributes may depend on each other in one class and not in another. So each class has its
    own tree $P_c$, and $P(c \mid x) \propto P(c) \, P_c(x)$.

    Attributes:
        networks_: The trees, in the order in which the classes were declared.

    Examples:
        >>> X = [["0", "0"], ["0", "1"], ["1", "0"], ["1", "1"]]  # exclusive-or
        >>> Multinet().fit(X, ["same", "differ", "differ", "same"]).predict(X).tolist()
        ['same', 'differ', 'differ', 'same']
    """

    root: str | None = parameter(None, _ROOT)

    name = "Bayesian multinet"

    def _fit(self, training: Examples, trace: Trace | None) -> None:
        training = self.fit_intervals(training, trace)
        self.fit_prior(training)
        check_size(training.X)
        cases = as_cases(as_variables(training.header, training.X.cells, training.X.weights))
        information = mutual_information(training.X, training.y, len(self.prior_))
        self.networks_: list[Network] = []
        for c, share in enumerate(shares(self.class_counts_)):
            weights = information[c] / (share + TINY)  # I(A; B | c)
            tree = heaviest_tree(cases.names, weights, self.root)
            if trace:
                narration.multinet_tree(trace, c, tree, weights)
            self.networks_.append(counted_network(tree, cases[training.y == c], self.smooth))

    def log_joint(self, cells: Array) -> Array:
        r"""$\ln P(c) + \ln P_c(x)$, shape `(rows, classes)`."""
        rows = as_variables(self.discretised_header(), cells)
        likelihoods = [network.log_probability(rows) for network in self.networks_]
        return log(self.prior_) + np.column_stack(likelihoods)

    def graph(self) -> Graph:
        """The trees side by side, with the class after each attribute's name."""
        trees = list(zip(self.fitted_header().classes, self.networks_, strict=True))
        names = [f"{name} | {label}" for label, tree in trees for name in tree.names]
        arcs = [(f"{a} | {label}", f"{b} | {label}") for label, tree in trees for a, b in tree.arcs]
        return Graph(names, arcs)

    def summary(self) -> Working:
        """The prior, and each class's tree with its CPTs."""
        return narration.multinet_model(self)

    def _explain_row(self, cells: Array) -> Working:
        row = as_variables(self.discretised_header(), self.intervals_.apply(cells))
        return narration.multinet_prediction(self, cells, row)
