"""The working of a linear tree: C4.5's, with each discriminant written out where it is built."""

from dataclasses import replace
from typing import TYPE_CHECKING

import numpy as np

from mlref.backend import Array
from mlref.data import Header
from mlref.induction import narration
from mlref.induction.growth import Level
from mlref.induction.rules import Reasons, any_reason
from mlref.induction.tree import Tree
from mlref.linear import Encoding
from mlref.working import Formula, Listing, Trace, Working, abridged, amount, decimal, printable

if TYPE_CHECKING:
    from mlref.multivariate.linear_tree import Builder, Discriminant, LinearTree

MOST_TERMS = 40
_FITTED = "A linear discriminant is fitted to these rows. Its probabilities are new attributes:"


def definitions(model: "LinearTree") -> str:
    """The formulas of all the attributes that a fitted tree needs."""
    lines = [definition(d, model.encoding_, model.space_) for d in model.discriminants_.values()]
    if lines:
        lines.append(f"Built attributes are rounded (decimals={model.decimals}).")
    return "\n".join(lines + model.encoding_.notes)


def definition(discriminant: "Discriminant", encoding: Encoding, header: Header) -> str:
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
            return printable(f"{header.attributes[discriminant.built[0]].name} = sigmoid({score})")
    labels = header.classes[discriminant.classes]
    scores = zip(labels, biases, weights, strict=True)
    lines = [printable(f"  {label}: {_sum(bias, line, names)}") for label, bias, line in scores]
    return "\n".join([f"P{discriminant.number} = softmax of the scores", *lines])


def _sum(bias: float, weights: Array, names: list[str]) -> str:
    pairs = zip(weights, names, strict=True)
    terms = [f"{'-' if w < 0 else '+'} {abs(w):.4g} {name}" for w, name in pairs if w]
    return abridged([f"{bias:.4g}", *terms], " ", MOST_TERMS)


class LinearTrace(narration.GrowthTrace):
    """Tells each node as C4.5 would, but in that node's own instance space."""

    def __init__(self, trace: Trace, builder: "Builder") -> None:
        super().__init__(trace)
        self.builder = builder

    def level(self, level: Level, stops: Reasons) -> None:
        """Begin the nodes of a level, and tell their discriminants."""
        super().level(level, stops)
        for node in np.flatnonzero(~any_reason(stops) & (level.depth < self.depth)).tolist():
            if (steps := self.steps_of(node)) is None:
                continue
            if found := self.builder.discriminants.get(level.start + node):
                text = definition(found, self.builder.model.encoding_, self.builder.header())
                steps += [_FITTED, Listing(text)]
            else:
                steps += ["No discriminant is built here: that needs two classes with enough rows."]

    def header_at(self, node: int) -> Header:
        """The table's columns, and the attributes built on the way to a node."""
        own = self.builder.training.header
        built = (self.builder.attributes[column] for column in self.builder.paths[node])
        return replace(own, attributes=(*own.attributes, *built))

    def grown(self, tree: Tree) -> None:
        """From here on, the working names every attribute that was built."""
        self.header = self.builder.header()
        super().grown(self.builder.renumbered(tree))


def prediction(model: "LinearTree", row: Array, answer: Array) -> Working:
    """The attributes built for one row, which holds them all, and then its path."""
    tree, header, estimates = model.tree_, model.space_, model.node_probabilities()
    working = narration.prediction(model.root_, row, estimates, answer, laplace=False)
    ends = list(working.values["shares"])
    if len(ends) == 1 and ends[0]:  # below the root, a node's frequencies are smoothed
        above, counts = estimates[tree.parent[ends[0]]], tree.counts[ends[0]]
        *path, verdict = (step for step in working.steps if not isinstance(step, Formula))
        working.steps = [*path, "One pseudo-count is shared out as the node above would predict."]
        for c in np.flatnonzero(answer):
            estimate = f"({amount(counts[c])} + {decimal(above[c])}) / ({amount(counts.sum())} + 1)"
            working.steps.append(Formula(f"P({header.classes[c]})", [estimate], answer[c]))
        working.steps.append(verdict)
    passed = tree.sum_below(np.isin(np.arange(len(tree)), ends)) > 0
    met = (found for node, found in model.discriminants_.items() if passed[node])
    if texts := [definition(found, model.encoding_, header) for found in met]:
        working.steps[:0] = ["These attributes are built on the way:", Listing("\n".join(texts))]
    return working
