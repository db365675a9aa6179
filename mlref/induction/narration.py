"""The working of a tree, in words. Every decision and score told here was made elsewhere."""

import math
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np

from mlref.backend import Array, to_device, to_host
from mlref.criteria import ENTROPY, GINI, Impurity, impurity_decrease
from mlref.data import Attribute, Header
from mlref.data.table import value_text
from mlref.estimates import first_best
from mlref.induction.growth import Candidates, Descent, Level, Offer
from mlref.induction.node import Node, conditions
from mlref.induction.rules import Choice, Reasons, any_reason
from mlref.induction.tree import NodeTests, Tree
from mlref.kernels.cuts import Cuts
from mlref.kernels.entries import LEAF, NOWHERE, Entries
from mlref.kernels.tables import Tables, Won
from mlref.working import (
    Figures,
    Formula,
    Step,
    Trace,
    Working,
    abridged,
    amount,
    decimal,
    fraction,
    rows,
)

# Longer lists than these are abridged.
MOST_ATTRIBUTES = 40
MOST_BRANCHES = 30
MOST_ROWS = 20
MOST_PROPOSALS = 50
MOST_LEAVES = 20

MIDPOINT = "the midpoint of its best cut"
SNAPPED = "the largest training value up to the midpoint of its best cut"


# Phrases


def branch_into(node: Node) -> str:
    """The condition on the branch that leads to a node, such as `outlook = sunny`."""
    tree = node.tree
    parent = Node(tree, node.header, tree.parent[node.number])
    assert parent.attribute
    words = conditions(parent.attribute, parent.threshold, tree.tests.subsets[parent.number])
    return f"{parent.attribute.name} {words[tree.branch[node.number]]}"


def path_to(node: Node) -> list[str]:
    """The conditions on the way from the root to a node."""
    path = []
    while (parent := node.tree.parent[node.number]) != NOWHERE:
        path.append(branch_into(node))
        node = Node(node.tree, node.header, parent)
    return path[::-1]


def place(path: Sequence[str]) -> str:
    """A heading for the node at the end of a path."""
    return f"Where {abridged(path, ' and ', most=8)}" if path else "At the root"


def census(counts: Sequence[float] | Array, header: Header) -> str:
    """Such as `14 rows: yes 9, no 5`."""
    present = [f"{c} {amount(n)}" for c, n in zip(header.classes, counts, strict=True) if n > 0]
    return f"{rows(sum(counts))}: {abridged(present, ', ', most=30)}"


def score_title(field: str) -> str:
    """The words for a field of an algorithm's scores."""
    return {"ratio": "gain ratio", "p_value": "p-value"}.get(field, field.replace("_", " "))


def impurity_name(impurity: Impurity) -> str:
    """`entropy` or `Gini`."""
    return "Gini" if impurity is GINI else "entropy"


def impurity_sum(counts: Sequence[float] | Array, impurity: Impurity) -> str:
    """The entropy or Gini impurity with these counts put in."""
    total = sum(counts)
    shares = [fraction(n, total) for n in counts if n > 1e-9]
    if impurity is GINI:
        return "1 − " + abridged([f"({p})²" for p in shares], " − ")
    return "−" + abridged([f"{p} log2({p})" for p in shares], " − ")


def see_more(depth: int) -> str:
    """What is said where a working stops."""
    return (
        f"The working stops at depth {depth}; "
        f"for more, give --explain-depth {depth + 1} (depth={depth + 1} in Python)."
    )


# Growing


class GrowthTrace(Trace):
    """Is told each level's decisions as they are made, and puts them in the lecture's order.

    A family with other scores overrides `before` and `attribute`.

    Args:
        trace: The working that it adds to.
        impurity: What the algorithm's splits lower.
        origin: Where a threshold comes from, in words.
    """

    def __init__(self, trace: Trace, impurity: Impurity = ENTROPY, origin: str = MIDPOINT) -> None:
        super().__init__(trace.header, trace.depth, trace.steps)
        self.impurity, self.origin = impurity, origin
        self._steps: dict[int, list[Step]] = {}
        self._values: dict[int, dict[str, Any]] = {}
        self._stopped: set[int] = set()

    def level(self, level: Level, stops: Reasons) -> None:
        """Begin the nodes of a level, and say why some are leaves."""
        self._start, self._is_told = level.start, level.depth < self.depth
        if level.depth > self.depth:
            return
        sibling = np.arange(len(level.parent)) - level.parent.searchsorted(level.parent)
        shown = np.isin(level.parent, list(self._steps)) | (level.depth == 0)
        for node in np.flatnonzero(shown & (sibling < MOST_BRANCHES)).tolist():
            number, counts = level.start + node, level.counts[node]
            steps = self._steps[number] = [f"{census(counts, self.header)}."]
            self._values[number] = {"node": number, "counts": counts}
            if reason := next((why for why, holds in stops.items() if holds[node]), None):
                self._stopped.add(number)
                steps.append(f"It is a leaf, {self._majority(counts)}, because {reason}.")

    def steps_of(self, node: int) -> list[Step] | None:
        """The steps so far of a node of this level, to be added to; `None` if it is not shown."""
        return self._steps.get(self._start + node)

    def header_at(self, node: int) -> Header:
        """The attributes that a node of the tree chooses among. A linear tree's differ by node."""
        return self.header

    def choice(self, candidates: Candidates, scores: Any, choice: Choice, tests: NodeTests) -> None:
        """Tell how the tests of a group of nodes were chosen."""
        if not self._is_told:
            return
        offers = list(candidates.offers(candidates.group))  # a fit does not keep its tables
        by = next(name for name, values in _fields(scores) if values is choice.best)
        figures = {name: to_host(values) for name, values in _fields(scores)}
        shape = choice.best.shape
        out = {why: np.broadcast_to(to_host(mask), shape) for why, mask in choice.unless.items()}
        extras = {name: to_host(values).ravel() for name, values in choice.figures.items()}
        for node, number in enumerate((self._start + candidates.group.nodes).tolist()):
            if number not in self._steps:
                continue
            self.header = self.header_at(number)
            width = len(self.header.attributes)
            mine = {name: values[node, :width] for name, values in figures.items()}
            reasons = {why: mask[node, :width] for why, mask in out.items()}
            counts, steps = self._values[number]["counts"], self._steps[number]
            winner = int(tests.column[node])
            self._values[number].update(column=winner, **mine)

            steps += self.before(counts)
            columns = _columns_shown(mine[by], winner, steps)
            for column in columns:
                score = {name: float(values[column]) for name, values in mine.items()}
                attribute = self.header.attributes[column]
                steps.append(self.attribute(_candidate(offers, node, column, attribute, score)))
            decision: list[Step] = [self._comparison(mine, columns)]
            decision += [Formula(name, [], float(values[node])) for name, values in extras.items()]
            decision += self._ruled_out(reasons)
            if winner == LEAF:
                decision.append(f"No attribute is left, so it is a leaf, {self._majority(counts)}.")
            else:
                decision += self._verdict(mine[by], by, reasons, winner, choice.tolerance)
            if not np.isnan(threshold := float(tests.threshold[node])):
                text = value_text(self.header.attributes[winner], threshold)
                decision.append(f"The threshold is {text}, {self.origin}.")
            steps.append(Working("The choice", decision))

    def before(self, counts: Array) -> list[Step]:
        """What is said of a node before its attributes."""
        name, value = impurity_name(self.impurity), float(self.impurity.of(counts))
        return [Formula(name, [impurity_sum(counts, self.impurity)], value)]

    def attribute(self, found: "Candidate") -> Working:
        """The section on one attribute at one node: its cuts, its table and its scores."""
        values: dict[str, Any] = dict(found.score)
        working = Working(found.attribute.name, values=values, folded=True)
        sizes = found.table.sum(axis=1)
        if found.thresholds is not None and not len(found.thresholds):
            working.steps.append("No cut between its values leaves enough rows on both sides.")
        elif np.count_nonzero(sizes) < 2:
            working.steps.append("It cannot divide these rows: they do not differ in it.")
        else:
            before = float(self.impurity.of(found.table.sum(axis=0)))
            if found.thresholds is not None:
                gains = before * sizes.sum() / found.weight - found.remaining
                values.update(thresholds=found.thresholds, gains=gains, best=found.best)
                working.steps += _cuts(found, found.thresholds, gains)
            working.steps += count_table(found, self.header, self.impurity)
            working.steps += (
                gain_steps(found, before, self.impurity) if "gain" in found.score else []
            )
        return working

    def _comparison(self, scores: dict[str, Array], columns: list[int]) -> Figures:
        names = [name for name in scores if scores[name].dtype != bool and name != "penalty"]
        body = [
            [self.header.attributes[c].name, *(decimal(scores[name][c]) for name in names)]
            for c in columns
        ]
        return Figures(["attribute", *map(score_title, names)], body)

    def _ruled_out(self, reasons: Reasons) -> Iterator[Step]:
        """Each attribute is listed under the first reason that applies to it."""
        told = np.zeros(len(self.header.attributes), dtype=bool)
        for why, holds in reasons.items():
            if n := np.count_nonzero(holds & ~told):
                yield f"{'Each of ' if n > 1 else ''}{self._names(holds & ~told)} is out: {why}."
            told |= holds

    def _verdict(
        self, best: Array, by: str, reasons: Reasons, winner: int, tolerance: float
    ) -> Iterator[Step]:
        name, left = self.header.attributes[winner].name, ~any_reason(reasons)
        among = "" if left.all() else " of those left"
        yield f"Test {name}: it has the highest {score_title(by)}{among}, {decimal(best[winner])}."
        tied = left & (best >= best[left].max() - tolerance)
        if tied.sum() > 1:
            yield f"It wins as the first of a tie: {self._names(tied)}."

    def _names(self, mask: Array) -> str:
        names = [self.header.attributes[c].name for c in np.flatnonzero(mask)]
        return abridged(names, ", ", MOST_ATTRIBUTES)

    def _majority(self, counts: Any) -> str:
        return f"predicting {self.header.classes[first_best(counts)]}"

    def votes(
        self,
        is_open: Array,
        samples: int,
        node: Array,
        sample: Array,
        proposals: NodeTests,
        tests: NodeTests,
    ) -> None:
        """Tell a vote, given the node and the subsample of each proposal."""
        for at in np.flatnonzero(is_open & self._is_told).tolist():
            if (steps := self.steps_of(at)) is None:
                continue
            proposed = NodeTests.leaves(samples)  # a subsample with no rows here proposes a leaf
            proposed.put(sample[node == at], proposals.at(node == at))
            values = {"columns": proposed.column, "thresholds": proposed.threshold}
            listed = [*_proposals(self.header, proposed)]
            steps.append(Working("The proposals", listed, values, folded=True))
            steps.append(Working("The vote", [*_vote(self.header, proposed, tests.at(at))]))

    def grown(self, tree: Tree) -> None:
        """Add the nodes to the working, in the order that a recursion would visit them."""
        root = Node(tree, self.header, 0)
        self.add(growing := Working("Growing", values={"root": root}))
        pending: list[tuple[Node, list[str]]] = [(root, [])]
        while pending:
            node, path = pending.pop()
            steps, tested = self._steps[node.number], node.attribute
            growing.steps.append(Working(place(path), steps, self._values[node.number]))
            if len(path) == self.depth and node.number not in self._stopped:
                then = f"tests {tested.name}" if tested else "is a leaf, as no test qualifies"
                steps.append(f"It {then}. {see_more(self.depth)}")
            elif tested:
                below = [
                    (child, [*path, f"{tested.name} {c}"]) for c, child in node.branches if child
                ]
                steps += self._unshown_branches(node, len(below))
                pending += reversed(below[:MOST_BRANCHES])

    def _unshown_branches(self, node: Node, filled: int) -> Iterator[Step]:
        if empty := [condition[2:] for condition, child in node.branches if child is None]:
            values, majority = abridged(empty, " or "), self._majority(node.counts)
            yield f"No row here has the value {values}: that makes an empty leaf, {majority}."
        if filled > MOST_BRANCHES:
            yield f"Only the first {MOST_BRANCHES} of its {filled:,} branches are shown."


def _fields(scores: Any) -> Iterator[tuple[str, Array]]:
    """The arrays of a named tuple, and of any named tuple inside it."""
    for name, values in scores._asdict().items():
        yield from _fields(values) if isinstance(values, tuple) else [(name, values)]


def _columns_shown(best: Array, winner: int, steps: list[Step]) -> list[int]:
    if len(best) <= MOST_ATTRIBUTES:
        return list(range(len(best)))
    steps.append(f"Of the {len(best):,} attributes, only those that score highest are shown.")
    highest = np.argsort(-best, kind="stable")[:MOST_ATTRIBUTES].tolist()
    return sorted({*highest, winner} - {LEAF})


# One attribute at one node


@dataclass
class Candidate:
    """The split that one attribute offered to one node.

    Attributes:
        attribute: Which.
        branches: A name for each row of the table.
        table: Branches by classes, for the rows whose value is known.
        weight: The weight of all the node's rows.
        score: The algorithm's scores, by name.
        offer: The splits that were counted together with this one.
        at: Its place among them.
        thresholds: For a numeric attribute, the midpoint of each admissible cut.
        remaining: The impurity that each of those cuts leaves, per row of the node.
        best: The midpoint of the best cut.
    """

    attribute: Attribute
    branches: list[str]
    table: Array
    weight: float
    score: dict[str, float]
    offer: Offer
    at: tuple[int, int]
    thresholds: Array | None = None
    remaining: Array | None = None
    best: float = np.nan


def _candidate(
    offers: list[Offer], node: int, column: int, attribute: Attribute, score: dict[str, float]
) -> Candidate:
    offer, (row, at) = next(
        (o, found_at) for o in offers if (found_at := o.counted.place_of(node, column))
    )
    counted, split = offer.counted, offer.split
    table, weight = to_host(split.table[row, at]), float(split.weight[row, 0])
    found = Candidate(attribute, [], table, weight, score, offer, (row, at))
    if isinstance(counted, Cuts):
        found.thresholds, found.remaining, best = counted.every(row, at)
        if len(found.thresholds):
            found.best = float(found.thresholds[best])
            found.branches = conditions(attribute, found.best, None)
    elif isinstance(counted, Tables) and counted.sides is not None:
        (groups,) = counted.groups(Won(np.array([node]), np.array([row]), np.array([at])))
        words = conditions(attribute, None, groups)
        found.branches = [word.removeprefix("= ").removeprefix("in ") for word in words]
    elif isinstance(counted, Tables):
        values = to_host(counted.values if counted.nodes is None else counted.values[row])
        labels = attribute.labels or ()
        found.branches = [labels[v] if 0 <= v < len(labels) else "" for v in values]
    return found


def _cuts(found: Candidate, thresholds: Array, gains: Array) -> Iterator[Step]:
    total, best = len(thresholds), int(np.searchsorted(thresholds, found.best))
    spread = np.linspace(0, total - 1, min(total, MOST_ROWS - 1)).round().astype(int)
    shown = np.unique([*spread, best]).tolist()
    cuts = "One cut leaves" if total == 1 else f"{total:,} cuts leave"
    sample = f" These are {len(shown)} of them." if len(shown) < total else ""
    yield f"{cuts} enough rows on both sides.{sample}"
    body = [
        [value_text(found.attribute, float(thresholds[i])), decimal(gains[i]), "best" * (i == best)]
        for i in shown
    ]
    yield Figures(["cut at", "gain", ""], body)


def count_table(found: Candidate, header: Header, impurity: Impurity) -> Iterator[Step]:
    """The table of branches by classes, with each branch's impurity."""
    table = found.table
    classes, filled = np.flatnonzero(table.sum(axis=0)), np.flatnonzero(table.sum(axis=1))
    body = [
        [found.branches[b], *map(amount, table[b, classes]), decimal(float(impurity.of(table[b])))]
        for b in filled[:MOST_ROWS]
    ]
    yield Figures(["", *map(str, header.classes[classes]), impurity_name(impurity)], body)
    if len(filled) > MOST_ROWS:
        yield f"{len(filled) - MOST_ROWS:,} more values are not shown."


def gain_steps(found: Candidate, before: float, impurity: Impurity) -> Iterator[Step]:
    """The gain, and any correction and gain ratio, with the counts put in."""
    table, score = found.table[found.table.sum(axis=1) > 0], found.score
    sizes = table.sum(axis=1).tolist()
    known = sum(sizes)
    missing = found.weight - known
    after = zip(sizes, impurity.of(table), strict=True)
    terms = [f"{fraction(n, known)} × {decimal(i)}" for n, i in after]
    gain = f"{decimal(before)} − ({abridged(terms, ' + ')})"
    if missing > 1e-9 * found.weight:
        yield f"The value is missing in {rows(missing)}, so only the share that is known gains."
        name = f"{impurity_name(impurity)} of the known rows"
        yield Formula(name, [impurity_sum(table.sum(axis=0).tolist(), impurity)], before)
        gain = f"{fraction(known, found.weight)} × ({gain})"
        sizes.append(missing)

    # An algorithm may have a gain of its own, and then these figures do not lead to it.
    worked_out = known / found.weight * impurity_decrease(table, impurity.of)
    if abs(worked_out - score.get("penalty", 0) - score["gain"]) > 1e-6:
        gain = ""
    elif penalty := score.get("penalty", 0):
        assert found.thresholds is not None and found.offer.split.cuts is not None
        yield Formula("gain at the best cut", [gain], score["gain"] + penalty)
        cuts = int(found.offer.split.cuts[found.at])
        if cuts > len(found.thresholds):
            yield f"Without fixed thresholds, these rows would have had about {cuts:,} cuts."
        yield Formula("MDL correction", [f"log2({cuts}) / {amount(found.weight)}"], penalty)
        gain = f"{decimal(score['gain'] + penalty)} − {decimal(penalty)}"
    yield Formula("gain", [gain] if gain else [], score["gain"])

    if "ratio" in score:
        information = score["split_information"]
        yield Formula("split information", [impurity_sum(sizes, ENTROPY)], information)
        quotient = f"{decimal(score['gain'])} / {decimal(information)}"
        yield Formula("gain ratio", [quotient], score["ratio"])


# A vote


def _proposals(header: Header, proposed: NodeTests) -> Iterator[Step]:
    body = []
    for number in range(min(len(proposed.column), MOST_PROPOSALS)):
        column, threshold, _ = proposed.at(number)
        words = "a leaf" if column == LEAF else header.attributes[column].name
        if not np.isnan(threshold):
            words += f" <= {value_text(header.attributes[column], float(threshold))}"
        body.append([str(number + 1), words])
    yield Figures(["subsample", "proposes"], body)
    if len(proposed.column) > MOST_PROPOSALS:
        yield f"{len(proposed.column) - MOST_PROPOSALS:,} more subsamples are not shown."


def _vote(header: Header, proposed: NodeTests, test: NodeTests) -> Iterator[Step]:
    if test.column == LEAF:
        yield "Every subsample proposes a leaf, so it is one."
        return
    columns, votes = np.unique(proposed.column[proposed.column != LEAF], return_counts=True)
    yield Figures(
        ["attribute", "votes"],
        [[header.attributes[c].name, str(n)] for c, n in zip(columns, votes, strict=True)],
    )
    if leaves := np.count_nonzero(proposed.column == LEAF):
        yield f"Proposals of a leaf, which are not votes: {leaves}."
    attribute, is_tie = header.attributes[test.column], (votes == votes.max()).sum() > 1
    yield f"Test {attribute.name}: it {'is the first with' if is_tie else 'has'} the most votes."
    if attribute.labels is None:
        thresholds = np.sort(proposed.threshold[proposed.column == test.column]).tolist()
        listed = abridged([value_text(attribute, t) for t in thresholds], ", ", most=20)
        median = value_text(attribute, float(test.threshold))
        yield f"The threshold is {median}, the lower median of those proposed: {listed}."


# A prediction


def prediction(root: Node, cells: Array, estimates: Array, answer: Array, laplace: bool) -> Working:
    """The path of one row, and the blend of leaves where a value is missing.

    Args:
        root: The tree.
        cells: The row, shape `(1, columns)`.
        estimates: The class probabilities of every node.
        answer: The probabilities that the model gave.
        laplace: Whether those are Laplace estimates.
    """
    row = to_device(cells.copy())
    pieces = Descent(root.tree).ends(Entries.at_root(row), row)
    ends = dict(zip(to_host(pieces.node).tolist(), to_host(pieces.weights).tolist(), strict=True))
    classes, best = root.header.classes, int(first_best(answer))
    shown = sorted(ends, key=ends.__getitem__, reverse=True)[:MOST_LEAVES]
    steps, reached = _journey(root, cells[0], shown)
    working = Working("Classifying one row", steps, {"probabilities": answer, "shares": ends})
    likely = np.flatnonzero(answer).tolist()

    if len(ends) == 1:
        evidence = root.tree.evidence(reached[0].number)
        if how := _adjustments(root.tree):
            steps.append(f"With {how}, that makes {census(evidence, root.header)}.")
        for c in likely:
            n_c, n = amount(evidence[c]), amount(evidence.sum())
            estimate = f"({n_c} + 1) / ({n} + {len(classes)})" if laplace else f"{n_c}/{n}"
            steps.append(Formula(f"P({classes[c]})", [estimate], answer[c]))
    else:
        steps.append("The answer blends the leaves, each by the share of the row that reached it.")
        if len(ends) > len(shown):
            steps.append(f"Only the {len(shown)} largest of {len(ends):,} shares are shown.")
        body = [
            [
                " and ".join(path_to(end)),
                *map(decimal, [ends[end.number], *estimates[end.number, likely]]),
            ]
            for end in reached
        ]
        steps.append(Figures(["leaf", "share", *(f"P({classes[c]})" for c in likely)], body))
        for c in likely:
            terms = [
                f"{decimal(ends[end.number])} × {decimal(estimates[end.number, c])}"
                for end in reached
            ]
            blend = abridged(terms, " + ") + " + …" * (len(ends) > len(shown))
            steps.append(Formula(f"P({classes[c]})", [blend], answer[c]))
    steps.append(f"The prediction is {classes[best]}.")
    return working


def _adjustments(tree: Tree) -> str:
    """What is done to a node's counts before it predicts from them, if anything."""
    changes = {
        "the classes scaled to their natural proportions": tree.scale,
        "the pseudo-counts added": tree.pseudo_counts,
    }
    return " and ".join(words for words, change in changes.items() if change is not None)


def _journey(root: Node, row: Array, ends: list[int]) -> tuple[list[Step], list[Node]]:
    """A sentence for each node on the way to the ends, and the ends in the order met."""
    visited = set()
    for number in ends:
        while number != NOWHERE and number not in visited:
            visited.add(number)
            number = int(root.tree.parent[number])
    steps: list[Step] = []
    reached, pending, is_blend = [], [root], len(ends) > 1
    while pending:
        node = pending.pop()
        taken = [child for _, child in node.branches if child and child.number in visited]
        sentence = " ".join(_at(node, row, taken))
        steps.append(Working(place(path_to(node)), [sentence]) if is_blend else sentence)
        reached += [node] * (not taken)
        pending += reversed(taken)
    return [Working("The paths", steps)] if is_blend else steps, reached


def _at(node: Node, row: Array, taken: list[Node]) -> Iterator[str]:
    if (attribute := node.attribute) is None:
        yield f"The leaf here had {census(node.counts, node.header)}."
        return
    cell = float(row[node.tree.tests.column[node.number]])
    if math.isnan(cell):
        yield f"{attribute.name} is missing" + (" or a new value," if attribute.labels else ",")
    else:
        value = attribute.labels[int(cell)] if attribute.labels else value_text(attribute, cell)
        yield f"{attribute.name} is {value},"
    subsets = node.tree.tests.subsets[node.number]
    in_neither = (
        subsets is not None and not math.isnan(cell) and cell not in subsets[0] + subsets[1]
    )
    if math.isnan(cell) or in_neither:
        children = [child for _, child in node.branches if child]
        shares = [f"{fraction(c.weight, node.weight)} to {branch_into(c)}" for c in children]
        yield (
            "which is in neither group, " * in_neither + "so the row is shared out as the training"
        )
        yield f"rows were: {abridged(shares, '; ')}."
    elif taken:
        yield f"so follow {branch_into(taken[0])}."
    else:
        yield "which no training row here had, so this node answers."
        yield f"It had {census(node.counts, node.header)}."
