"""Looking at a fitted tree of any kind: its size, its text and its picture."""

from dataclasses import dataclass
from typing import Any

import numpy as np

from mlref.data import Header
from mlref.estimator import Classifier
from mlref.files import FilePath
from mlref.old.induction.node import Node, n_branches
from mlref.old.induction.tree import Tree


@dataclass(eq=False, repr=False, kw_only=True)
class TreeModel(Classifier):
    """A classifier whose `_fit` sets `tree_`."""

    @property
    def root_(self) -> Node:
        """The root, from which a reader can walk the tree."""
        header = self._tree_header()
        self.tree_: Tree
        return Node(self.tree_, header, 0)

    def _tree_header(self) -> Header:
        """The attributes that the tree tests: the table's columns, unless it makes its own."""
        return self.fitted_header()

    @property
    def n_nodes_(self) -> int:
        """The size of the tree. As in Weka, empty leaves count."""
        return 1 + int(n_branches(self.tree_, self._tree_header()).sum())

    @property
    def n_leaves_(self) -> int:
        """The number of leaves, empty ones included."""
        return self.n_nodes_ - int(np.count_nonzero(~self.tree_.is_leaf))

    @property
    def depth_(self) -> int:
        """The most tests on the way to a leaf."""
        return sum(1 for _ in self.tree_.levels()) - 1

    def to_text(self) -> str:
        """The tree as Weka's J48 prints it. A leaf shows its `(weight/errors)`."""
        from mlref.display.trees import tree_text

        return tree_text(self.root_)

    def to_dot(self, max_nodes: int = 50) -> str:
        """The tree in Graphviz's language. Past `max_nodes`, the lightest subtrees are folded."""
        from mlref.display.trees import tree_dot

        return tree_dot(self.root_, max_nodes)

    def plot(self, path: FilePath | None = None, max_nodes: int = 50) -> Any:
        """A `Picture` of the tree, saved if a `.svg`, `.png`, `.pdf` or `.dot` path is given."""
        from mlref.display.picture import GraphPicture

        picture = GraphPicture(self.to_dot(max_nodes))
        if path is not None:
            picture.save(path)
        return picture

    def _repr_html_(self) -> str | None:
        from mlref.display.trees import tree_html

        return tree_html(self.root_) if hasattr(self, "tree_") else None
