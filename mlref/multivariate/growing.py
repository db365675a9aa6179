"""Growing a linear tree: at each node build attributes, let C4.5 choose, and pass them down."""

import numpy as np

from mlref.backend import to_device
from mlref.criteria import TOLERANCE
from mlref.data import Attribute, Examples
from mlref.data.table import check_size
from mlref.linear import Encoding, discriminant
from mlref.multivariate.narration import LinearLog
from mlref.multivariate.space import Discriminant, Space
from mlref.old.induction.growth import Level, assemble, root_level
from mlref.old.induction.rules import Attributes, Rules, any_reason
from mlref.old.induction.search import Search
from mlref.old.induction.training import TrainingSet
from mlref.old.induction.tree import LEAF, NodeTests, Tree


class LinearGrower:
    """Grows one tree.

    Attributes:
        attributes: The table's columns, and then every attribute built so far.
        discriminants: Those built so far, by the number of their node.
    """

    def __init__(
        self,
        training: Examples,
        encoding: Encoding,
        rules: Rules,
        rows_per_input: float,
        decimals: int,
    ) -> None:
        self.training, self.rules, self.rows_per_input = training, rules, rows_per_input
        self.decimals = decimals
        self.attributes = list(training.X.attributes)
        self.discriminants: dict[int, Discriminant] = {}
        self._space = Space(encoding(training.X.cells), training.X.weights)
        # One indicator of each nominal column follows from its others.
        self._n_inputs = encoding.width - sum(len(each.values) > 0 for each in encoding.nominal)

    def grow(self, log: LinearLog | None) -> Tree:
        """The unpruned tree."""
        data, space = TrainingSet(self.training), self._space
        level, search = root_level(data, data.at_root, 1), _Search(data, self.rules, log=log)
        paths: list[tuple[int, ...]] = [()]  # the attributes built on the way to each node
        grown = []
        while True:
            # Build: each node that may be split gets its discriminant's attributes.
            is_open = ~any_reason(self.rules.stops(level.counts, level.depth))
            for node in np.flatnonzero(is_open).tolist():
                paths[node] += self._build(level, node, paths[node])
            if log:
                log.paths = paths

            # Choose, as C4.5 does, among the columns and all that was built on the way.
            data, entries = search.look_at(self._table()), space.entries()
            tests = search.choose(level, entries)
            grown.append((level, self._renumbered(tests, paths)))
            if (tests.column == LEAF).all():
                return assemble(grown)

            # Divide, and pass the built attributes down with the rows.
            parent, branch, entries = data.divide(entries, tests)
            level = level.below(parent, branch, data.class_counts(entries, len(parent)))
            paths = [paths[above] for above in parent]
            space.follow(entries)

    def _build(self, level: Level, node: int, inherited: tuple[int, ...]) -> tuple[int, ...]:
        """Fit a discriminant to the classes that have enough rows, and add its attributes."""
        space, here = self._space, self._space.at(node)
        least = self.rows_per_input * (self._n_inputs + len(inherited))
        is_common = level.counts[node] > least + TOLERANCE
        if is_common.sum() < 2 or not self._n_inputs:
            return ()
        y = self.training.y[space.row[here]]
        used = is_common[y]
        coefficients, biases = discriminant(
            space.inputs(node, len(inherited))[used],
            (is_common.cumsum() - 1)[y[used]],
            None if space.weight is None else space.weight[here][used],
        )
        number, classes = len(self.discriminants) + 1, np.flatnonzero(is_common)
        first = len(self.attributes)
        found = Discriminant(number, classes, coefficients, biases, inherited, first, self.decimals)
        self.discriminants[level.start + node] = found
        labels = self.training.header.classes[classes[: len(found.built)]]
        self.attributes += [Attribute(f"P{number}({label})") for label in labels]
        space.extend(node, found)
        return tuple(found.built)

    def _table(self) -> Examples:
        """The level's entries as rows, with their built attributes as further numeric columns."""
        check_size(len(self._space.row), self.training.X.shape[1])  # gaps multiply the entries
        rows, built = self.training.only(self._space.row), self._space.built
        attributes = [*rows.X.attributes, *[Attribute("built")] * built.shape[1]]
        return rows.with_columns(attributes, np.hstack([rows.X.cells, built]))

    def _renumbered(self, tests: NodeTests, paths: list[tuple[int, ...]]) -> NodeTests:
        """The tests, with each built attribute known by its number, not its place on the path."""
        columns, tests = self.training.X.shape[1], tests.at(np.arange(len(paths)))
        for node in np.flatnonzero(tests.column >= columns):
            tests.column[node] = paths[node][tests.column[node] - columns]
            tests.threshold[node] = tests.threshold[node].round(self.decimals + 1)
        return tests


class _Search(Search):
    """A search whose table changes from level to level."""

    def look_at(self, table: Examples) -> TrainingSet:
        data = self.data = TrainingSet(table)
        kinds, n_values = to_device(data.is_numeric), to_device(data.ranks.n_values)
        self.attributes = Attributes(kinds, n_values, self.attributes.n_rows)
        return data
