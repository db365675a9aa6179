"""What the two soft learners share: a tree whose thresholds are ramps, and how rows go down it.

A row on a ramp (`ramp` in `fuzzy/sets.py`) becomes two pieces, whose weights are its memberships in
the two children. So memberships multiply along a path. Nominal tests and missing values work as in
a crisp tree.

If `max_paths` is set, only so many of a row's pieces, its strongest, go on from each level. A
weaker piece stops at the node that it has reached, and that node answers for it.
"""

import math
from collections.abc import Iterator
from dataclasses import dataclass, replace
from functools import partial
from typing import Any, Self

import numpy as np

from mlref.backend import Array, array_namespace, to_device, to_host
from mlref.data import Attribute, Examples, Header
from mlref.errors import listing
from mlref.estimates import TOLERANCE
from mlref.fuzzy.narration import approximation
from mlref.fuzzy.refinements import originals
from mlref.fuzzy.sets import ramp
from mlref.induction.growth import Descent, Level, Router
from mlref.induction.learner import TreeModel
from mlref.induction.node import Branch, Node, conditions
from mlref.induction.rules import Attributes
from mlref.induction.tree import NodeTests, Tree
from mlref.kernels.entries import Entries
from mlref.kernels.memberships import NO_BRANCH, check_pieces, strongest
from mlref.kernels.ramps import row_blocks
from mlref.kernels.routing import Answers, Questions
from mlref.kernels.training_set import Rows
from mlref.settings import parameter
from mlref.trees.c45 import many_valued
from mlref.working import Trace, decimal

_DAY = 86_400_000


class RampQuestions(Questions):
    """Tests that send a row on a ramp down both branches. `width` has each node's, or 0."""

    def __init__(self, tests: NodeTests, width: Array, max_paths: int | None = None) -> None:
        super().__init__(tests)
        self.width, self.max_paths = to_device(width), max_paths

    def put(self, entries: Entries, cells: Array) -> Answers:
        """The pieces whose value is known, the branch that each takes, and any others."""
        xp = array_namespace(cells)
        is_strong = strongest(entries, len(cells), self.max_paths)
        known, branch, missing = super().put(entries.where(is_strong), cells)
        threshold, width = self.threshold.take(known.node), self.width.take(known.node)
        left = ramp(self.values(known, cells), threshold, width)

        # A row on a ramp takes branch 0 with the share `left`, and a copy takes 1 with the rest.
        on_ramp = (left > 0) & (left < 1)
        first = known.weighing(known.weights * xp.where(on_ramp, left, 1))
        second = known.weighing(known.weights * (1 - left)).where(on_ramp)
        pieces = [first, second]
        branches = [branch * ~on_ramp, xp.ones(len(second), dtype=bool)]
        if weak := entries.where(~is_strong):  # a branch that leads nowhere makes them stop
            pieces.append(weak)
            branches.append(xp.full(len(weak), NO_BRANCH))
        return Answers(Entries.join(pieces), xp.concatenate(branches), missing)


class RampRouter(Router):
    """Divides the rows of a growing tree by its ramps.

    Attributes:
        widths: The width at each node of each level. The learner adds them, as it picks the tests.
    """

    def __init__(self, max_paths: int | None) -> None:
        super().__init__(questions=lambda tests: RampQuestions(tests, self.widths[-1]))
        self.max_paths = max_paths
        self.widths: list[Array] = []
        self._counts: list[Array] = []

    def divide(self, level: Level, tests: NodeTests) -> Level:
        """The next level, with only the pieces that are strong enough to go on."""
        below = super().divide(level, tests)
        self._counts.append(below.counts)
        data, entries, n_nodes = below.rows
        if self.max_paths is None:
            check_pieces(len(entries))
            return below
        whole = 1 if data.weights is None else data.weights.take(entries.row)
        memberships = entries.weighing(entries.weights / whole)
        rows = Rows(
            data, entries.where(strongest(memberships, data.n_rows, self.max_paths)), n_nodes
        )
        return below._replace(rows=rows, counts=rows.class_counts())

    def finished(self, tree: Tree) -> tuple[Tree, Array]:
        """The grown tree, with counts that include the weak pieces, and the width at each node."""
        counts = np.concatenate([tree.counts[:1], *self._counts])
        return replace(tree, counts=counts), np.concatenate(self.widths)


@dataclass(frozen=True, eq=False)
class RampTree:
    """A tree, with two more arrays that have a place for each node.

    Attributes:
        tree: The tests and the fuzzy class counts. A threshold is the middle of its ramp.
        width: The width of each node's ramp, or 0.
        label: What each node answers: class shares, or one number in a regression tree.
    """

    tree: Tree
    width: Array
    label: Array

    def cut_to(self, pruned: Tree) -> "RampTree":
        """A pruned copy of `tree`, with the widths and labels that its nodes had."""
        original = originals(self.tree, pruned)
        return RampTree(pruned, self.width[original] * ~pruned.is_leaf, self.label[original])

    def output(self, cells: Array, max_paths: int | None) -> Array:
        """For each row, the sum of membership times label over the nodes where it ends."""
        labels = self.label.reshape(len(self.tree), -1)
        output = np.empty((len(cells), labels.shape[1]))
        for rows, ends in self.ends(cells, max_paths):
            output[rows] = ends.blend(labels, len(output[rows]))
        return output

    def ends(self, cells: Array, max_paths: int | None) -> Iterator[tuple[slice, Entries]]:
        """For some rows at a time: where their pieces end, and their memberships, on the host."""
        descent = Descent(self.tree, partial(RampQuestions, width=self.width, max_paths=max_paths))
        for rows, block in row_blocks(cells, len(self.tree)):
            ends = descent.ends(Entries.at_root(block), block)
            yield rows, Entries(to_host(ends.node), to_host(ends.row), to_host(ends.weights))


@dataclass(eq=False, repr=False, kw_only=True)
class SoftModel(TreeModel):
    """The parameters common to `PengFlach` and `SoftTree`."""

    min_leaf: float = parameter(2, "A test needs two branches with this weight of rows.", above=0)
    max_depth: int | None = parameter(None, "The most tests on the way to a leaf.", at_least=0)
    max_paths: int | None = parameter(
        None,
        "A number asks for a quicker approximation, in which only so many pieces of a row, its "
        "strongest, go on from each level. By default the tree is exact.",
        at_least=1,
    )

    def validate(self, training: Examples) -> None:
        """Also refuse weights that add up to too little for any test."""
        super().validate(training)
        needed = f"two branches of min_leaf={self.min_leaf:g}"
        training.check_weights_count_cases(2 * self.min_leaf - TOLERANCE, needed)

    def approximations(self) -> list[str]:
        """Whether rows follow only some paths, and which columns were ignored."""
        return approximation(self.max_paths) + self._ignored

    def without_identifiers(self, training: Examples, trace: Trace | None) -> Examples:
        """Blank each nominal column that has over ten values, and a value for every few rows.

        Such a column would win every contest, and tell nothing about a new row.
        """
        attributes = training.X.attributes
        values = np.array([len(attribute.labels or ()) for attribute in attributes])
        blank = (values > 10) & many_valued(Attributes(values == 0, values, training.weights.sum()))
        self._ignored: list[str] = []
        if not blank.any():
            return training
        names = listing(attributes[column].name for column in np.flatnonzero(blank))
        self._ignored = [f"These have so many values that they are ignored: {names}."]
        if trace:
            trace.section("Identifiers", *self._ignored)
        kept = [
            replace(a, labels=("",)) if out else a for a, out in zip(attributes, blank, strict=True)
        ]
        return training.with_columns(kept, np.where(blank, np.nan, training.X.cells))


# A reader's view


@dataclass(frozen=True, eq=False, repr=False)
class RampNode(Node):
    """A node whose ramp reads as `<= 71.5 ± 2`: it runs from 69.5 to 73.5."""

    ramps: RampTree

    @classmethod
    def root_of(cls, ramps: RampTree, header: Header) -> Self:
        """The top of a tree."""
        return cls(ramps.tree, header, 0, ramps)

    @property
    def width(self) -> float:
        """The width of the node's ramp, or 0."""
        return float(self.ramps.width[self.number])

    @property
    def label(self) -> Array:
        """What the node answers."""
        return self.ramps.label[self.number]

    @property
    def branches(self) -> list[Branch]:
        """Each answer to the test, in order. A leaf has none."""
        crisp = super().branches
        words = [condition for condition, _ in crisp]
        if self.width:
            assert self.attribute and self.threshold is not None
            words = ramp_conditions(self.attribute, self.threshold, self.width)
        children = [child and replace(self, number=child.number) for _, child in crisp]
        return list(map(Branch, words, children))


class NumberNode(RampNode):
    """A node of a regression tree. Where a leaf would show its class, it shows its label."""

    @property
    def majority(self) -> Any:
        """The label, as text."""
        return decimal(round(float(self.label), 3))

    @property
    def errors(self) -> float:
        """A number is neither right nor wrong."""
        return 0.0


def ramp_conditions(attribute: Attribute, threshold: float, width: float) -> list[str]:
    """The words on the two branches, with the threshold rounded to a few digits.

    Examples:
        >>> ramp_conditions(Attribute("temperature"), 71.51234, 4)
        ['<= 71.51 ± 2', '> 71.51 ± 2']
        >>> ramp_conditions(Attribute("v"), 5.5, 244)[0]
        '<= 5.5 ± 122'
    """
    if attribute.is_date:
        threshold = round(threshold, -3)
        reach = f"{width / 2 / _DAY:.3g} days"
    else:
        scale = min(width, max(abs(threshold), width / 100))
        threshold = round(threshold, max(2 - math.floor(math.log10(scale)), 0))
        reach = f"{width / 2:.3g}"
    return [f"{words} ± {reach}" for words in conditions(attribute, threshold, None)]
