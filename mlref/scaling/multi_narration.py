"""The working of a multi-split: what each number of intervals gains, and what it costs."""

from dataclasses import dataclass, field
from typing import Any, NamedTuple

import numpy as np

from mlref.backend import Array, to_host
from mlref.data import Attribute
from mlref.old.induction.narration.attribute import Candidate
from mlref.old.induction.narration.growth import GrowthLog
from mlref.old.induction.narration.record import Record
from mlref.old.induction.rules import Choice
from mlref.old.induction.tree import NodeTests
from mlref.scaling.interval_tests import interval_words
from mlref.scaling.multi_search import MultiSplits
from mlref.working import Figures, Formula, Step, Working, amount, decimal


class Told(NamedTuple):
    """The steps before and after a column's table, and the names of its intervals."""

    before: list[Step]
    after: list[Step]
    names: list[str]


@dataclass
class MultiRecord(Record):
    """Also keeps, for each numeric column, the figures of every number of intervals."""

    _splits: dict[int, tuple[Array, ...]] = field(default_factory=dict)
    told: dict[int, dict[int, Told]] = field(default_factory=dict)

    def add_splits(self, columns: Array, found: MultiSplits, cuts: Array) -> None:
        """Keep what the search found in some columns."""
        shape = -1, len(columns), len(self.batch.nodes)
        arrays = found.remaining, found.ways, found.penalty, cuts
        figures = [to_host(a).reshape(shape) for a in arrays]
        for place, column in enumerate(columns.tolist()):
            self._splits[column] = tuple(a[:, place] for a in figures)

    def candidate(
        self, node: int, column: int, attribute: Attribute, score: dict[str, float]
    ) -> Candidate:
        """What was found for a column. The steps before and after its table go into `told`."""
        if attribute.labels is not None:
            return super().candidate(node, column, attribute, score)
        ((place, offer),) = self._offers[column]
        remaining, ways, charges, cuts = (a[:, node] for a in self._splits[column])
        table, weight = offer.split.table[place, node], float(offer.split.weight[node])
        if not (cuts := cuts[np.isfinite(cuts)].tolist()):
            return Candidate(attribute, [], table, weight, score, thresholds=np.empty(0))

        chosen, names = len(cuts) - 1, list(interval_words(attribute, cuts))
        gain, penalty = score["gain"] + score["penalty"], score["penalty"]
        gains = gain + remaining[chosen] - remaining
        body = [
            [str(k + 2), decimal(g), f"{ways[k]:,.0f}", decimal(g - c), "best" * (k == chosen)]
            for k, (g, c) in enumerate(zip(gains, charges, strict=True))
            if np.isfinite(g)
        ]
        before: list[Step] = [Figures(["intervals", "best gain", "ways", "less penalty", ""], body)]
        after: list[Step] = [
            Formula("penalty", [f"log2({ways[chosen]:.0f}) / {amount(weight)}"], penalty),
            Formula("gain that is left", [f"{decimal(gain)} − {decimal(penalty)}"], score["gain"]),
        ]
        self.told.setdefault(node, {})[column] = Told(before, after * (penalty > 0), names)
        return Candidate(attribute, names, table, weight, {"gain": gain})


class MultiLog(GrowthLog):
    """The working of growth, with those steps put in."""

    def chose(self, record: Record, scores: Any, choice: Choice, tests: NodeTests) -> None:
        """Tell the search of one batch."""
        super().chose(record, scores, choice, tests)
        assert isinstance(record, MultiRecord)
        for node, columns in record.told.items():
            at_node = Working("", self._steps[self._level.start + record.batch.nodes[node]])
            *sections, decision = at_node.sections
            by_name = {section.title: section for section in sections}
            for column, (before, after, names) in columns.items():
                section = by_name[self.header.attributes[column].name]
                section.steps = [*before, *section.steps, *after]
                if column == tests.column[node] and len(names) > 2:
                    decision.steps[-1] = f"Its {len(names)} branches are: {'; '.join(names)}."
