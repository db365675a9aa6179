"""The working of a vote: what each subsample proposed, and what won."""

from collections.abc import Iterator

import numpy as np

from mlref.backend import Array
from mlref.data import Header
from mlref.old.induction.growth import Level
from mlref.old.induction.narration.growth import GrowthLog
from mlref.old.induction.node import value_text
from mlref.old.induction.tree import LEAF, NodeTests
from mlref.working import Figures, Step, Working, abridged

MOST_PROPOSALS = 50


def tell_votes(
    log: GrowthLog,
    level: Level,
    wanted: Array,
    samples: int,
    node: Array,
    sample: Array,
    proposals: NodeTests,
    tests: NodeTests,
) -> None:
    """Add the vote to each node that is shown. A subsample with no rows there proposes a leaf."""
    for at in np.flatnonzero(wanted).tolist():
        if (steps := log.steps_of(level.start + at)) is None:
            continue
        proposed = NodeTests.leaves(samples)
        proposed.put(sample[node == at], proposals.at(node == at))
        values = {"columns": proposed.column, "thresholds": proposed.threshold}
        steps.append(
            Working("The proposals", [*_proposals(log.header, proposed)], values, folded=True)
        )
        steps.append(Working("The vote", [*_vote(log.header, proposed, tests.at(at))]))


def _proposals(header: Header, proposed: NodeTests) -> Iterator[Step]:
    rows = []
    for number in range(min(len(proposed.column), MOST_PROPOSALS)):
        column, threshold, _ = proposed.at(number)
        words = "a leaf" if column == LEAF else header.attributes[column].name
        if not np.isnan(threshold):
            words += f" <= {value_text(header.attributes[column], float(threshold))}"
        rows.append([str(number + 1), words])
    yield Figures(["subsample", "proposes"], rows)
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
