"""Fitting one learner to several samples at once, as the roots of one forest.

On small data most of a fit is the fixed cost of array operations, which the trees then share. This
is what makes cross-validation and bagging quick. Each tree is the one that a separate fit gives.
"""

from collections.abc import Iterator, Sequence

import numpy as np

from mlref.backend import Array, to_device
from mlref.old.induction.grower import Pruning, Rows
from mlref.old.induction.growth import grow
from mlref.old.induction.rules import Rules
from mlref.old.induction.search import SeparateSearch
from mlref.old.induction.training import TrainingSet
from mlref.old.induction.tree import Tree

CELLS_AT_ONCE = 1_000_000


def trees_from(
    data: TrainingSet, samples: Sequence[Array], rules: Rules, pruning: Pruning | None
) -> Iterator[Tree]:
    """A tree for each list of row numbers, in turn. Every row in them must have a class."""
    step = max(1, CELLS_AT_ONCE // (data.n_rows * data.n_columns))
    for group in (samples[start : start + step] for start in range(0, len(samples), step)):
        root = np.arange(len(group)).repeat([len(rows) for rows in group])
        entries = data.entries_of(np.concatenate(group)).moved(to_device(root))
        search = SeparateSearch(data, rules, entries, len(group))
        forest = rules.after_growing(grow(data, entries, search.choose, len(group)), None)
        yield from (
            pruning.prune(forest, Rows(data, entries), None) if pruning else forest
        ).separated()
