"""Growing one tree from many subsamples, each of which proposes a test at every node.

The tree itself is grown from the training set, with each row weighted by its mean number of copies
in a subsample. Only to choose a level's tests are its entries dealt out to the subsamples. A
subsample at a node is a *voter*, and the ordinary search treats each voter as a node of its own.
"""

from collections.abc import Callable, Iterator
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from mlref.backend import Array, array_namespace, to_device, to_host
from mlref.kernels.counting import ranges, renumber
from mlref.old.induction.entries import Entries
from mlref.old.induction.grower import Grower, Rows
from mlref.old.induction.growth import Level, root_level
from mlref.old.induction.narration.growth import GrowthLog
from mlref.old.induction.narration.votes import tell_votes
from mlref.old.induction.rules import Reasons, Veto, any_reason
from mlref.old.induction.search import Search
from mlref.old.induction.training import TrainingSet
from mlref.old.induction.tree import NodeTests

Vote = Callable[[Array, Array, Array, int], NodeTests]

_DRAWN_AT_ONCE = 1_000_000
"""Subsamples are searched in panels of about this many rows, which bounds the memory."""


class Panel(NamedTuple):
    """Some subsamples, listed by row: `sample[first[r] : first[r] + copies[r]]` hold row `r`."""

    first: Array
    copies: Array
    sample: Array


class Subsamples:
    """Which subsamples hold each row."""

    def __init__(self, data: TrainingSet, samples: list[Array]) -> None:
        self.data, self.number = data, len(samples)
        step = max(1, _DRAWN_AT_ONCE // max(map(len, samples)))
        self._panels = [self._panel(samples, start, step) for start in range(0, len(samples), step)]
        copies: Array = sum(panel.copies for panel in self._panels)
        self.mean = copies / len(samples)
        drawn = data.at_root.where(self.mean.take(data.at_root.row) > 0)
        weighted = Entries(drawn.node, drawn.row, drawn.weights * self.mean.take(drawn.row))
        self.mean_rows = Rows(data, weighted)

    def _panel(self, samples: list[Array], start: int, step: int) -> Panel:
        samples = samples[start : start + step]
        rows = np.concatenate(samples)
        sample = np.arange(start, start + len(samples)).repeat([len(s) for s in samples])
        copies = np.bincount(rows, minlength=self.data.n_rows)
        in_order = sample[np.argsort(rows, kind="stable")]
        return Panel(*map(to_device, (copies.cumsum() - copies, copies, in_order)))

    def dealt(self, entries: Entries, nodes: int) -> Iterator[tuple[Array, Entries]]:
        """For each panel, its voters as `node * number + sample`, and the entries at each."""
        whole = entries.weights / self.mean.take(entries.row)  # what is here of one copy of the row
        is_whole = not array_namespace(whole).count_nonzero(whole != 1)
        for first, copies, sample in self._panels:
            n = copies.take(entries.row)
            pair = (entries.node * self.number).repeat(n) + sample.take(
                ranges(first.take(entries.row), n)
            )
            voters, voter = renumber(pair, nodes * self.number)
            yield (
                to_host(voters),
                Entries(voter, entries.row.repeat(n), None if is_whole else whole.repeat(n)),
            )


class VotingSearch(Search):
    """Chooses each test by a vote of the subsamples."""

    def __init__(self, grower: "VotingGrower", veto: Veto | None, log: GrowthLog | None) -> None:
        super().__init__(grower.rows.data, grower.rules, veto, log)
        self.samples, self.vote = grower.samples, grower.vote

    def _stops(self, level: Level) -> Reasons:
        """A node too light on average may still be heavy enough in one subsample."""
        return self.rules.stops(level.counts * self.samples.number, level.depth)

    def _tests(self, level: Level, entries: Entries, wanted: Array, is_told: bool) -> NodeTests:
        nodes, entries = len(wanted), entries.where(to_device(wanted).take(entries.node))
        pairs, proposed = [np.zeros(0, dtype=int)], [NodeTests.leaves(0)]
        for voters, dealt in self.samples.dealt(entries, nodes) if len(entries) else []:
            ballot = root_level(self.data, dealt, len(voters))._replace(depth=level.depth)
            searched = ~any_reason(self.rules.stops(ballot.counts, level.depth))
            pairs.append(voters)
            proposed.append(super()._tests(ballot, dealt, searched, is_told=False))
        node, sample = np.divmod(np.concatenate(pairs), self.samples.number)
        proposals = NodeTests.join(proposed)
        tests = self.vote(node, proposals.column, proposals.threshold, nodes)
        if self.log and is_told:
            tell_votes(self.log, level, wanted, self.samples.number, node, sample, proposals, tests)
        return tests


@dataclass(kw_only=True)
class VotingGrower(Grower):
    """A grower whose tests are voted for."""

    samples: Subsamples
    vote: Vote

    def searcher(self, data: TrainingSet, veto: Veto | None, log: GrowthLog | None) -> Search:
        """A search that asks the subsamples."""
        return VotingSearch(self, veto, log)
