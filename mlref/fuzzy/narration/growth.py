"""The working of a growing fuzzy tree: the terms, some memberships, and each variable's table."""

from collections.abc import Iterator, Sequence
from typing import Any

import numpy as np

from mlref.backend import Array
from mlref.criteria import ENTROPY, entropy
from mlref.estimates import first_best, shares
from mlref.fuzzy.criteria import ambiguity
from mlref.fuzzy.memberships import Slots
from mlref.fuzzy.merging import similarity
from mlref.fuzzy.vocabulary import Vocabulary
from mlref.old.induction.growth import Level
from mlref.old.induction.narration.attribute import MOST_ROWS, Candidate
from mlref.old.induction.narration.growth import MOST_ATTRIBUTES, GrowthLog
from mlref.old.induction.narration.phrases import census, fraction, impurity_sum
from mlref.old.induction.ranks import GAP
from mlref.working import Figures, Formula, Step, Working, abridged, amount, decimal

_FIRST_ROWS = 2


def tell_terms(vocabulary: Vocabulary, slots: Sequence[Slots]) -> Working:
    """Where the terms lie, and the memberships of the first rows."""
    steps: list[Step] = [f"{v}." for v in list(vocabulary.variables.values())[:MOST_ATTRIBUTES]]
    steps += ["These are the memberships of the first rows.", memberships(vocabulary, slots)]
    return Working("The terms", steps)


def memberships(vocabulary: Vocabulary, slots: Sequence[Slots], only: Any = None) -> Figures:
    """A line for each variable, or for those in `only`, and a column for each of the first rows."""
    rows = range(min(slots[0].term.shape[1], _FIRST_ROWS))
    places = list(range(len(slots)) if only is None else only)[:MOST_ATTRIBUTES]
    lines = []
    for place in places:
        attribute, (term, degree) = vocabulary.header.attributes[place], slots[place]
        labels = attribute.labels or ()
        cells = (zip(term[:, row], degree[:, row], strict=True) for row in rows)
        words = ([f"{labels[t - 1]} {amount(d)}" for t, d in cell if t != GAP] for cell in cells)
        lines.append([attribute.name, *(abridged(w, ", ", 6) or "unknown" for w in words)])
    return Figures(["", *(f"row {row + 1}" if len(rows) > 1 else "terms" for row in rows)], lines)


class FuzzyLog(GrowthLog):
    """Tells a variable's fuzzy table, and the figures of whichever criterion was used."""

    def tell_sizes(self, level: Level, sizes: Array, least_evidence: float) -> None:
        """Open each node with its membership, and the truth level of its strongest class."""
        for node, (counts, size) in enumerate(zip(level.counts, sizes, strict=True)):
            if steps := self.steps_of(level.start + node):
                classes = census(counts, self.header).partition(": ")[2]
                best = first_best(shares(counts))
                name = f"truth level of {self.header.classes[best]}"
                truth = Formula(name, [fraction(counts[best], size)], counts[best] / size)
                steps[:1] = [f"Its membership is {amount(size)}: {classes}.", truth]
                if least_evidence and any(isinstance(step, Working) for step in steps):
                    where = "this node" if level.depth else "a term"
                    weak = f"a row that is less than {least_evidence:g} in {where}"
                    steps.insert(2, f"In the tables, {weak} counts as 0 there.")

    def tell_merging(self, node: int, terms: Array, table: Array, groups: list[list[int]]) -> None:
        """The similarity of each pair of a node's branches, and which of them are merged."""
        if not (steps := self.steps_of(node)) or "column" not in self._values[node]:
            return
        labels = self.header.attributes[self._values[node]["column"]].labels or ()
        names, alike = [labels[term] for term in terms], similarity(table[:MOST_ROWS])
        rows = [[name, *map(decimal, row)] for name, row in zip(names, alike, strict=False)]
        merged = [abridged([names[b] for b in group], " with ") for group in groups if group[1:]]
        verdict = f"Merge {abridged(merged, '; and ')}." if merged else "No branches are merged."
        told: list[Step] = [Figures(["similarity", *names[:MOST_ROWS]], rows), verdict]
        steps.append(Working("Merging", told, {"similarity": alike}))

    def _before(self, counts: Array) -> list[Step]:
        return []  # each variable has its own, from the rows that it knows

    def _attribute(self, found: Candidate) -> Working:
        working = Working(found.attribute.name, values=found.score, folded=True)
        if found.score["used"]:
            working.steps.append("It is already tested on this path.")
        elif not found.score["possible"]:
            working.steps.append("It does not fill two branches.")
        else:
            working.values = {**found.score, "table": found.table}
            working.steps += self._scores(found)
        return working

    def _scores(self, found: Candidate) -> Iterator[Step]:
        score, filled = found.score, np.flatnonzero(found.table.sum(axis=1))
        table, known = found.table[filled], found.split.known[found.at]
        by_ambiguity = "ambiguity" in score
        name, measure = ("ambiguity", ambiguity) if by_ambiguity else ("entropy", entropy)
        sizes = found.split.sizes[found.at][filled] if by_ambiguity else table.sum(axis=1)
        classes = np.flatnonzero(table.sum(axis=0))
        body = [
            [found.branches[term], *map(amount, row[classes]), amount(size), decimal(measure(row))]
            for term, row, size in zip(filled[:MOST_ROWS], table, sizes, strict=False)
        ]
        yield Figures(["", *map(str, self.header.classes[classes]), "size", name], body)
        if len(filled) > MOST_ROWS:
            yield f"{len(filled) - MOST_ROWS:,} more terms are not shown."

        counts = table.sum(axis=0) if "extended_gain" in score else known
        spelled = _ambiguity_sum(counts) if by_ambiguity else [impurity_sum(counts, ENTROPY)]
        yield Formula(f"{name} before", spelled, float(measure(counts)))
        parts = zip(sizes, measure(table), strict=True)
        left = abridged([f"{fraction(n, sizes.sum())} × {decimal(h)}" for n, h in parts], " + ")
        if by_ambiguity:
            yield Formula("ambiguity", [left], score["ambiguity"])
            left = decimal(score["ambiguity"])
        fall = f"{decimal(measure(counts))} − " + (left if by_ambiguity else f"({left})")
        if known.sum() < found.weight * (1 - 1e-9):
            fall = f"{fraction(known.sum(), found.weight)} × ({fall})"
        field = next(field for field in ("reduction", "extended_gain", "gain") if field in score)
        yield Formula(field.replace("_", " "), [fall], score[field])
        if "ratio" in score:
            ratio = f"{decimal(score[field])} / {decimal(entropy(sizes))}"
            yield Formula("split information", [impurity_sum(sizes, ENTROPY)], entropy(sizes))
            yield Formula("gain ratio", [ratio], score["ratio"])
        if "dependency" in score:
            yield Formula(
                "dependency: the share that is in the positive region", [], score["dependency"]
            )
        if "total" in score:
            *_, merit, texture, total = score.values()
            yield Formula("classifiability: agreeing less differing pairs, as a share", [], texture)
            weight = f"{self.rules.look_ahead:g}"  # type: ignore[attr-defined]
            yield Formula("total", [f"{decimal(merit)} + {weight} × ({decimal(texture)})"], total)


def _ambiguity_sum(counts: Array) -> list[str]:
    falling = np.sort(counts[counts > 0])[::-1]
    p = [*falling / falling[0], 0]
    terms = [f"({decimal(p[i])} − {decimal(p[i + 1])}) × ln({i + 1})" for i in range(len(p) - 1)]
    return [f"G({abridged([*map(amount, falling)], ', ')})", abridged(terms, " + ")]
