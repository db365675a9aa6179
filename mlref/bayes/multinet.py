r"""A Bayesian multinet (Geiger and Heckerman, 1996) of Chow and Liu's (1968) trees.

Two attributes may depend on each other in one class and not in another. TAN has one tree for all
classes; a multinet learns a tree from each class's own rows:

$$P(c \mid x) \propto P(c) \, P_c(x)$$
"""

from collections.abc import Callable
from dataclasses import dataclass

import numpy as np

from mlref.backend import Array, to_device
from mlref.bayes.dependence_tree import best_tree, mutual_information
from mlref.bayes.graphical import GraphLearner, attribute_cases
from mlref.bayes.narration import graphs as narration
from mlref.bayes.narration.phrases import MOST, class_names, more, prior_table, section
from mlref.criteria import TINY, shares
from mlref.data import Examples, Header
from mlref.logs import log
from mlref.networks.graph import Graph
from mlref.networks.network import Network
from mlref.working import Step, Working


@dataclass(eq=False, repr=False, kw_only=True)
class Multinet(GraphLearner):
    """A tree-shaped network for each class. They are in `networks_`, in the order declared.

    Attributes:
        root: The attribute that each tree's arcs point away from; the first, by default.

    Examples:
        >>> X = [["0", "0"], ["0", "1"], ["1", "0"], ["1", "1"]]  # exclusive-or
        >>> Multinet().fit(X, ["same", "differ", "differ", "same"]).predict(X).tolist()
        ['same', 'differ', 'differ', 'same']
    """

    root: str | None = None

    name = "Bayesian multinet"

    def _learn(self, training: Examples, steps: list[Step] | None) -> None:
        cases, classes = self._training_cases(training), class_names(training.header)
        information = mutual_information(cases, training.y, len(classes))
        information /= shares(self.class_counts_)[:, None, None] + TINY  # within each class
        self.networks_: list[Network] = []
        for c, label in enumerate(classes):
            working = section(steps if c < MOST else None, f"The tree for {label}")
            tree = best_tree(cases.names, information[c], self.root, working)
            self.networks_.append(self._with_tables(tree, cases[training.y == c]))

    def _log_joint(self) -> Callable[[Array], Array]:
        header, log_prior = self.discretised_header(), log(self.prior_)[:, None]

        def of(cells: Array) -> Array:
            cases = attribute_cases(header, cells)
            likelihoods = [network.log_probability(cases) for network in self.networks_]
            return to_device(log_prior + np.stack(likelihoods))

        return of

    def graph(self) -> Graph:
        """The trees side by side, with the class after each attribute's name."""
        trees = list(zip(class_names(self.fitted_header()), self.networks_, strict=True))
        names = [f"{name} | {label}" for label, tree in trees for name in tree.names]
        arcs = [(f"{a} | {label}", f"{b} | {label}") for label, tree in trees for a, b in tree.arcs]
        return Graph(names, arcs)

    def _describe(self, header: Header) -> list[Step]:
        trees = dict(zip(class_names(header)[:MOST], self.networks_, strict=False))
        parents = narration.families({f"parent in {label}": tree for label, tree in trees.items()})
        parts = [
            Working(label, narration.tables(tree), folded=True) for label, tree in trees.items()
        ]
        return [prior_table(self, header), parents, *parts, *more(len(self.networks_), "classes")]

    def _explain_row(self, cells: Array) -> Working:
        row = attribute_cases(self.discretised_header(), self.intervals_.apply(cells))
        return narration.multinet_prediction(self, cells, self.networks_, row)
