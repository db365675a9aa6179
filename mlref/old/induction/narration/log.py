"""Where the steps that follow growing write their working."""

from dataclasses import dataclass, field

import numpy as np

from mlref.backend import Array
from mlref.data import Header
from mlref.old.induction.narration.phrases import see_more
from mlref.old.induction.node import Node
from mlref.old.induction.tree import NOWHERE, Tree
from mlref.working import Step, Working


@dataclass
class Log:
    """The sections of a fit's working so far.

    Attributes:
        header: The names of the columns and classes.
        depth: Decisions at nodes this deep, or deeper, are counted but not told.
        sections: One for growing, then one for each later step.
    """

    header: Header
    depth: int
    sections: list[Working] = field(default_factory=list)
    _untold: int = 0

    def begin(self, title: str, introduction: str) -> None:
        """Start a section."""
        self.sections.append(Working(title, [introduction]))
        self._untold = 0

    def add(self, step: Step) -> None:
        """Add a step to the current section."""
        self.sections[-1].steps.append(step)

    def shallow(self, tree: Tree, nodes: Array) -> list[tuple[int, Node]]:
        """Those of some nodes whose decisions are to be told, each with its place in `nodes`."""
        above, steps = nodes, 0
        while steps < self.depth and (above != NOWHERE).any():
            above, steps = np.where(above == NOWHERE, NOWHERE, tree.parent[above]), steps + 1
        places = np.flatnonzero(above == NOWHERE).tolist()
        self._untold += len(nodes) - len(places)
        return [(place, Node(tree, self.header, int(nodes[place]))) for place in places]

    def end(self, if_empty: str) -> None:
        """Close the current section, saying what was left out."""
        steps = self.sections[-1].steps
        if self._untold:
            steps.insert(
                1, f"Deeper decisions, not shown: {self._untold:,}. {see_more(self.depth)}"
            )
        elif len(steps) == 1:
            steps.append(if_empty)
