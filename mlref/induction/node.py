"""A reader's view of a tree: one node at a time, with names in place of numbers."""

import math
from collections.abc import Iterator
from dataclasses import dataclass
from typing import Any, NamedTuple

import numpy as np

from mlref.backend import Array
from mlref.data import Attribute, Header
from mlref.data.table import value_text
from mlref.estimates import TOLERANCE
from mlref.induction.tree import Tree
from mlref.kernels.entries import LEAF


class Branch(NamedTuple):
    """One answer to a node's test.

    Attributes:
        condition: Such as `"= sunny"` or `"<= 75"`.
        child: Where it leads; `None` for an empty leaf, which no training row reached.
    """

    condition: str
    child: "Node | None"


@dataclass(frozen=True, eq=False, repr=False)
class Node:
    """A node of a fitted tree.

    Examples:
        >>> from mlref.trees import ID3
        >>> weather = mlref.datasets.load("weather")
        >>> root = ID3().fit(weather.X, weather.y).root_
        >>> root.attribute.name, root.class_counts
        ('outlook', {'yes': 9.0, 'no': 5.0})
        >>> [(condition, child.majority) for condition, child in root.branches]
        [('= sunny', 'no'), ('= overcast', 'yes'), ('= rainy', 'yes')]
    """

    tree: Tree
    header: Header
    number: int

    @property
    def counts(self) -> list[float]:
        """The training weight of each class, in the order of the header's classes."""
        return self.tree.counts[self.number].tolist()

    @property
    def class_counts(self) -> dict[Any, float]:
        """The training weight of each class, by name."""
        return dict(zip(self.header.classes.tolist(), self.counts, strict=True))

    @property
    def weight(self) -> float:
        """The weight of all training rows here."""
        return sum(self.counts)

    @property
    def errors(self) -> float:
        """The weight of the training rows that are not of the class that the node predicts."""
        return self.weight - self.counts[self._label]

    @property
    def majority(self) -> Any:
        """The class that the node predicts: the heaviest, and the first on a tie."""
        return self.header.classes[self._label]

    @property
    def _label(self) -> int:
        evidence = self.tree.evidence(self.number).tolist()
        enough = max(evidence) - TOLERANCE
        return next(c for c, n in enumerate(evidence) if n >= enough)

    @property
    def attribute(self) -> Attribute | None:
        """The attribute that is tested; `None` at a leaf."""
        column = self.tree.tests.column[self.number]
        return None if column == LEAF else self.header.attributes[column]

    @property
    def threshold(self) -> float | None:
        """The largest value that takes the first branch, if the attribute is numeric."""
        threshold = float(self.tree.tests.threshold[self.number])
        return None if math.isnan(threshold) else threshold

    @property
    def branches(self) -> list[Branch]:
        """Each answer to the test, in order. A leaf has none."""
        if self.attribute is None:
            return []
        tree, first = self.tree, int(self.tree.first_child[self.number])
        stored = range(first, first + tree.n_children[self.number])
        children = {tree.branch[child]: Node(tree, self.header, child) for child in stored}
        words = conditions(self.attribute, self.threshold, tree.tests.subsets[self.number])
        return [Branch(condition, children.get(place)) for place, condition in enumerate(words)]

    def walk(self) -> Iterator[tuple[int, "Node", Branch]]:
        """Every branch below here, in printing order, with its depth and the node it leaves."""
        pending = [(0, self, branch) for branch in reversed(self.branches)]
        while pending:
            depth, _, (_, child) = step = pending.pop()
            yield step
            if child:
                pending += [(depth + 1, child, branch) for branch in reversed(child.branches)]

    def __repr__(self) -> str:
        what = f"tests {self.attribute.name}" if self.attribute else f"predicts {self.majority}"
        return f"<Node that {what}, {self.class_counts}>"


def conditions(attribute: Attribute, threshold: float | None, subsets: Any) -> list[str]:
    """The words on each branch of a test."""
    if attribute.labels is None:
        assert threshold is not None
        text = value_text(attribute, threshold)
        return [f"<= {text}", f"> {text}"]
    if subsets is None:
        return [f"= {label}" for label in attribute.labels]
    groups = [[attribute.labels[value] for value in values] for values in subsets]
    return [
        f"= {group[0]}" if len(group) == 1 else f"in {{{', '.join(group)}}}" for group in groups
    ]


def n_branches(tree: Tree, header: Header) -> Array:
    """How many branches each inner node has, empty ones included."""
    tests = tree.tests.at(~tree.is_leaf)
    ways = np.array([2 if a.labels is None else len(a.labels) for a in header.attributes])
    branches, grouped = ways[tests.column], tests.subsets.astype(bool)
    branches[grouped] = [len(groups) for groups in tests.subsets[grouped]]
    return branches
