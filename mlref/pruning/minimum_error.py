"""Minimum-error pruning (Niblett and Bratko, 1986), and its m-estimate version (Cestnik and
Bratko, 1991).

Estimate how often each node would err on new rows if it were a leaf: its *static* error. Then,
from the leaves up, compare that with the *backed-up* error: its children's, weighted by their
shares of the rows. Prune where the static error is no higher. A small pure leaf looks perfect by
its frequencies, but not by the Laplace estimate, and that is what makes pruning happen.

Our choice: a child's share is its plain share of the rows, as Esposito, Malerba and Semeraro (1997)
have it, where Cestnik and Bratko smooth that too. A tie prunes. A row with a missing value was
shared among the branches when the tree was grown, so the counts may be fractional.
"""

from dataclasses import dataclass, replace

import numpy as np

from mlref.estimates import m_estimate, shares
from mlref.induction.tree import Tree
from mlref.kernels.training_set import Rows
from mlref.pruning import narration
from mlref.pruning.base import Pruning, bottom_up
from mlref.settings import parameter
from mlref.working import Trace


@dataclass(frozen=True)
class MinimumError(Pruning):
    r"""Niblett and Bratko's method. It has no parameters, and needs only the tree's counts.

    A node with $e$ errors among $n$ rows, in a problem with $k$ classes, has the static error

    $$\frac{e + k - 1}{n + k}$$

    which is 1 minus the Laplace estimate of its majority class. The pruned tree still predicts as
    it did, by plain frequencies unless the learner has `laplace=True`.

    Examples:
        >>> iris = mlref.datasets.load("iris")
        >>> mlref.trees.C45(pruning=MinimumError()).fit(iris.X, iris.y).n_leaves_
        5
        >>> tree = mlref.trees.sketch(("b", [3, 2], [1, 0]))  # one test, and its leaves' counts
        >>> tree.pruned(MinimumError()).n_leaves_  # 0.375 static, and 0.413 backed up
        1
    """

    takes_forests = True  # it can prune the trees of several folds in one call

    def prune(self, tree: Tree, rows: Rows | None, trace: Trace | None) -> Tree:
        """The tree with the least estimated error."""
        k = tree.counts.shape[1]
        m = k  # Laplace's estimate adds one pseudo-count to each class
        # static error = 1 − max_c (n_c + m / k) / (n + m)
        static = 1 - m_estimate(tree.counts, m).max(axis=1)
        # backed-up error = Σ_child (n_child / n) × error(child)
        verdicts = bottom_up(tree, static, share=tree.shares)
        if trace:
            narration.minimum_error(trace, tree, verdicts, m)
        return tree.cut(verdicts.prune)


@dataclass(frozen=True)
class MEstimate(Pruning):
    r"""Cestnik and Bratko's version, which does not assume that the classes are equally common.

    $$p_c = \frac{n_c + m \cdot \mathrm{prior}_c}{n + m}, \qquad \mathrm{static} = 1 - \max_c p_c$$

    The prior is each class's share of the whole training set. The pruned tree predicts by these
    $p_c$, so a leaf's class need not be its majority.
    """

    m: float = parameter(
        2.0,
        "How many rows the prior is worth. The default is our choice; tune it on a validation set.",
        at_least=0,
        at_most=1e12,
    )

    def prune(self, tree: Tree, rows: Rows | None, trace: Trace | None) -> Tree:
        """The tree with the least estimated error."""
        prior = shares(tree.counts[tree.roots].sum(axis=0))
        static = 1 - m_estimate(tree.counts, self.m, prior).max(axis=1)
        verdicts = bottom_up(tree, static, share=tree.shares)
        tree = replace(tree, pseudo_counts=self.m * np.asarray(prior))
        if trace:
            narration.minimum_error(trace, tree, verdicts, self.m, prior)
        return tree.cut(verdicts.prune)
