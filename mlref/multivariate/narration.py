"""The working of a linear tree: C4.5's, with each discriminant written out where it is built."""

from copy import copy
from dataclasses import replace
from typing import Any

import numpy as np

from mlref.backend import Array
from mlref.data import Attribute, Header
from mlref.linear import Encoding
from mlref.multivariate.space import Discriminant
from mlref.old.induction.narration.growth import GrowthLog
from mlref.old.induction.narration.log import Log
from mlref.old.induction.narration.prediction import narrate_prediction
from mlref.old.induction.narration.record import Record
from mlref.old.induction.node import Node
from mlref.old.induction.rules import Choice, Rules
from mlref.old.induction.tree import NOWHERE, NodeTests
from mlref.working import Formula, Listing, Step, Working, abridged, amount, decimal, printable

MOST_TERMS = 40


def definition(discriminant: Discriminant, encoding: Encoding, header: Header) -> str:
    """A discriminant's attributes as formulas, in the columns' own units."""
    numbers = len(encoding.numeric)
    names = encoding.names[:numbers] + [f"[{name}]" for name in encoding.names[numbers:]]
    names += [header.attributes[column].name for column in discriminant.inherited]
    weights, biases = discriminant.coefficients.copy(), discriminant.biases
    with np.errstate(over="ignore", invalid="ignore"):  # undo the standardising
        weights[:, :numbers] /= np.where(encoding.deviations > 0, encoding.deviations, np.inf)
        biases = biases - weights[:, :numbers] @ encoding.means
        if len(weights) == 2:
            score = _sum(biases[0] - biases[1], weights[0] - weights[1], names)
            return printable(f"{header.attributes[discriminant.first].name} = sigmoid({score})")
    labels = header.classes[discriminant.classes]
    scores = zip(labels, biases, weights, strict=True)
    lines = [printable(f"  {label}: {_sum(bias, line, names)}") for label, bias, line in scores]
    return "\n".join([f"P{discriminant.number} = softmax of the scores", *lines])


def _sum(bias: float, weights: Array, names: list[str]) -> str:
    pairs = zip(weights, names, strict=True)
    terms = [f"{'-' if w < 0 else '+'} {abs(w):.4g} {name}" for w, name in pairs if w]
    return abridged([f"{bias:.4g}", *terms], " ", MOST_TERMS)


class LinearLog(GrowthLog):
    """Tells each node as C4.5 would, but in that node's own instance space.

    Attributes:
        paths: The attributes built on the way to each node of the level. The grower sets it.
    """

    def __init__(
        self,
        log: Log,
        rules: Rules,
        encoding: Encoding,
        attributes: list[Attribute],
        discriminants: dict[int, Discriminant],
    ) -> None:
        super().__init__(log.header, rules, log.depth)
        self._encoding, self._attributes, self._discriminants = encoding, attributes, discriminants
        self.paths: list[tuple[int, ...]] = []

    def chose(self, record: Record, scores: Any, choice: Choice, tests: NodeTests) -> None:
        """Tell each node's discriminant, and then its search."""
        for node in record.batch.nodes.tolist():
            number = self._level.start + node
            if (steps := self.steps_of(number)) is None:
                continue
            steps += self._building(self._discriminants.get(number))
            attributes = (*self.header.attributes, *(self._attributes[c] for c in self.paths[node]))
            one, width = copy(self), len(attributes)
            one.header, one._steps = replace(self.header, attributes=attributes), {number: steps}
            mine = scores._make(figures[:, :width] for figures in scores)
            unless = {why: mask[:, :width] for why, mask in choice.unless.items()}
            GrowthLog.chose(one, record, mine, Choice(mine.ratio, unless, choice.figures), tests)

    def _building(self, discriminant: Discriminant | None) -> list[Step]:
        if discriminant is None:
            return ["No discriminant is built here: that needs two classes with enough rows."]
        header = replace(self.header, attributes=tuple(self._attributes))
        return [
            "A linear discriminant is fitted to these rows. Its probabilities are new attributes:",
            Listing(definition(discriminant, self._encoding, header)),
        ]


def prediction(
    root: Node,
    encoding: Encoding,
    discriminants: dict[int, Discriminant],
    row: Array,
    ends: dict[int, float],
    estimates: Array,
    answer: Array,
) -> Working:
    """The attributes built for one row, and then its path."""
    tree, header = root.tree, root.header
    working = narrate_prediction(root, row, ends, estimates, answer, laplace=False)
    end = next(iter(ends))
    if len(ends) == 1 and tree.parent[end] != NOWHERE:  # the leaf's plain frequencies are smoothed
        above, counts = estimates[tree.parent[end]], tree.counts[end]
        working.steps[:] = [step for step in working.steps if not isinstance(step, Formula)]
        working.steps[-1:-1] = [
            "One more row is imagined, shared out by the probabilities at the node above.",
            *(
                Formula(
                    f"P({header.classes[c]})",
                    [f"({amount(counts[c])} + {decimal(above[c])}) / ({amount(counts.sum())} + 1)"],
                    answer[c],
                )
                for c in np.flatnonzero(answer)
            ),
        ]
    passed = tree.sum_below(np.isin(np.arange(len(tree)), list(ends))) > 0
    texts = [definition(d, encoding, header) for n, d in discriminants.items() if passed[n]]
    if texts:
        working.steps[:0] = ["These attributes are built on the way:", Listing("\n".join(texts))]
    return working
