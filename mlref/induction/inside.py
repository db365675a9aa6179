"""Looking inside a fitted tree: which attributes matter, where rows end, and the tree as code."""

from typing import Any

import numpy as np

from mlref.backend import Array, to_device, to_host
from mlref.criteria import ENTROPY
from mlref.estimates import shares
from mlref.estimator import Classifier
from mlref.induction.growth import Descent
from mlref.induction.tree import Tree
from mlref.kernels.blocks import portions
from mlref.kernels.entries import Entries


class Exportable:
    """A crisp tree or a list of rules, which can be written out to run without mlref."""

    def to_python(self) -> str:
        """The source of a module whose `predict(row)` gives the class of a dict of values."""
        from mlref.display.export import as_python

        return as_python(self)

    def to_sql(self, table: str = "data") -> str:
        """A query that gives the rows of a table, with their class in the column `predicted`."""
        from mlref.display.export import as_sql

        return as_sql(self, table)


class InsideTree(Exportable, Classifier):
    """What a crisp tree can say about itself."""

    tree_: Tree

    @property
    def feature_importances_(self) -> Array:
        r"""Each attribute's share of the decrease in impurity (Breiman et al., 1984).

        A test at node $t$ removes $n_t I(t) - \sum_v n_v I(v)$, over its children $v$. The impurity
        $I$ is CART's own criterion, and otherwise entropy. A tree with no test gives zeros.

        Examples:
            >>> weather = mlref.datasets.load("weather")
            >>> print(mlref.trees.ID3().fit(weather.X, weather.y).feature_importances_.round(3))
            [0.262 0.    0.369 0.369]
        """
        n_columns = len(self.fitted_header().attributes)
        tree, impurity = self.tree_, getattr(self, "impurity", ENTROPY)
        total = tree.counts.sum(axis=1) * impurity.of(tree.counts)  # n_t I(t)
        decrease = (total - tree.sum_over_children(total)).clip(0)
        is_test = ~tree.is_leaf
        return shares(np.bincount(tree.tests.column[is_test], decrease[is_test], n_columns))

    def apply(self, X: Any) -> Array:
        """The number of the leaf that each row reaches, which is its place in `tree_`'s arrays.

        A missing value shares a row among several leaves. It then gets the one with the largest
        share, and of equal shares the lowest number. A row that takes a branch which no training
        row took gets the node above that branch, since that node answers for it.
        """
        cells = self._cells(X)
        descent, nodes = Descent(self.tree_), np.empty(len(cells), dtype=int)
        for some in portions(len(cells), cells_each=cells.shape[1] + len(self.tree_) // 8):
            block = to_device(cells[some])
            ends = descent.ends(Entries.at_root(block), block)
            node, row, share = map(to_host, (ends.node, ends.row, ends.weights))
            if len(row) > len(block):  # some rows were shared out
                order = np.lexsort((node, -share.round(12), row))
                largest = order[np.unique(row[order], return_index=True)[1]]
                node, row = node[largest], row[largest]
            nodes[some][row] = node
        return nodes
