"""fVFDT (Wang, Li, Yan and Chen, 2007, "An incremental fuzzy decision tree classification method
for mining data streams", MLDM).

It is VFDTc with Peng and Flach's soft splits. A row near a threshold goes down both branches, each
with a part of its weight, both in learning and in predicting. Memberships multiply along a path.

Our choices. The threshold is the best crisp one, and is softened afterwards. The ramp's width is a
multiple of the attribute's standard deviation at the leaf. A row is not divided if either piece
would be under `min_membership`, so it reaches at most 1 / `min_membership` leaves. The paper's
threaded search tree holds the same counts as our sorted arrays.
"""

import sys
from dataclasses import dataclass

import numpy as np

from mlref.backend import Array
from mlref.criteria import shares
from mlref.errors import require
from mlref.fuzzy.soft.ramps import RampNode, RampTree
from mlref.streams.nodes import Question, as_tree
from mlref.streams.sorted_values import SortedValues
from mlref.streams.tally import Tally
from mlref.streams.vfdtc import VFDTc


@dataclass(eq=False, repr=False, kw_only=True)
class FuzzyVFDT(VFDTc):
    """A one-pass tree whose numeric tests are soft.

    Attributes:
        width: The width of each ramp, in standard deviations. At 0 the tree is VFDTc's.
        min_membership: The smallest piece that a row is divided into.
    """

    width: float = 0.5
    min_membership: float = 0.05

    name = "fVFDT"

    def soften(self, question: Question, tally: Tally, j: int) -> tuple[Question, Array | None]:
        """Put a ramp around a threshold. A nominal test stays crisp."""
        if not isinstance(tally, SortedValues):
            return question, None
        width = min(self.width * tally.deviation(j), sys.float_info.max)
        soft = question._replace(width=width, min_membership=self.min_membership)
        return soft, tally.table(j, question.threshold, width)[1]

    @property
    def root_(self) -> RampNode:
        """The root, from which a reader can walk the tree. A ramp reads as `<= 71.5 ± 2`."""
        nodes = self._nodes
        tree, order = as_tree(nodes, len(self.classes_))
        questions = (nodes[number].question for number in order)
        widths = np.array([question.width if question else 0 for question in questions])
        return RampNode.root_of(RampTree(tree, widths, shares(tree.counts)), self.header_)

    def _approximations(self, has_numbers: bool) -> list[str]:
        smallest = f"No piece of a row is smaller than {self.min_membership:g} (min_membership)."
        return super()._approximations(has_numbers) + [smallest] * (has_numbers and self.width > 0)

    def _check(self) -> None:
        super()._check()
        require("width", self.width, at_least=0, at_most=100)
        require("min_membership", self.min_membership, at_least=0.001, at_most=0.5)
