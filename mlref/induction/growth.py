"""How every tree is grown (stop, count, score, choose, divide), and how a row goes down it.

The lecture's recursion finishes one child before it starts the next. No node's test depends on its
cousins, so the order does not matter, and we grow a whole level at a time. Each step is then a few
large array operations instead of thousands of small ones.

Start at `Grower`. What differs between trees is passed in to it: the algorithm's rules (see
`rules.py`), a `Splitter` that finds the candidate splits, and a `Router` that sends rows down.
"""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, field
from typing import TYPE_CHECKING, Any, NamedTuple

import numpy as np

from mlref import progress
from mlref.backend import Array, to_device, to_host
from mlref.induction.rules import Attributes, Choice, Reasons, Split, Thresholds, any_reason
from mlref.induction.tree import NodeTests, Tree
from mlref.kernels.blocks import by_blocks
from mlref.kernels.counting import count
from mlref.kernels.cuts import Cuts, best_cuts
from mlref.kernels.entries import LEAF, NOWHERE, Entries
from mlref.kernels.routing import Paths, Questions, make_children
from mlref.kernels.tables import Counted, Scoreboard, Tables, value_tables
from mlref.kernels.training_set import Group, Rows

if TYPE_CHECKING:
    from mlref.induction.learner import Pruner
    from mlref.induction.narration import GrowthTrace


@dataclass
class Grower:
    """Grows a tree by one algorithm's rules.

    Attributes:
        rows: The training rows.
        stop: Says why nodes are leaves, whatever their attributes.
        splitter: Counts the table of each candidate split.
        score: Judges a split by its table.
        choose: Picks a node's attribute by the scores.
        router: Sends each row down its branch.
        pick: Finds the tests of a level in some other way than `best_tests`, as CTC's vote does.
        finish: An algorithm's own last step before pruning.
        trace: Where the working goes, if it was asked for.
        n_expanded: How many nodes have had their attributes scored so far.
    """

    rows: Rows
    stop: Callable[["Level"], Reasons]
    splitter: "Splitter"
    score: Callable[[Any], Any]
    choose: Callable[[Any, Attributes], Choice]
    router: "Router" = field(default_factory=lambda: Router())
    pick: "Callable[[Grower, Level, Array], NodeTests] | None" = None
    finish: "Callable[[Tree, GrowthTrace | None], Tree] | None" = None
    trace: "GrowthTrace | None" = None
    n_expanded: int = 0

    def tree(self, pruning: "Pruner | None") -> Tree:
        """Grow and prune. Some pruning methods first hold rows back, so the method calls `grow`."""
        return pruning.fit(self) if pruning else self.grow(self.rows)

    def grow(self, rows: Rows) -> Tree:
        """The algorithm's unpruned tree."""
        tree = self.grow_levels(rows)
        return self.finish(tree, self.trace) if self.finish else tree

    def grow_levels(self, rows: Rows) -> Tree:
        """The growth loop. It ends when no node of a level gets a test."""
        pick = self.pick or Grower.best_tests
        level = top = self.router.roots(rows)
        grown = []
        while True:
            # Stop: a node that is pure, too small or too deep is a leaf.
            stops = self.stop(level)
            is_open = ~any_reason(stops)
            self.n_expanded += int(is_open.sum())
            progress.report("Growing", 1 - level.counts[is_open].sum() / top.counts.sum())
            if self.trace:
                self.trace.level(level, stops)

            # Count, score and choose: each of the others gets its test, if any is good enough.
            tests = pick(self, level, is_open)
            grown.append(level.with_tests(tests))
            if (tests.column == LEAF).all():
                break

            # Divide: each row goes down its branch, to a node of the next level.
            level = self.router.divide(level, tests)

        tree = assemble(grown)
        if self.trace:
            self.trace.grown(tree)
        return tree

    def best_tests(self, level: "Level", is_open: Array) -> NodeTests:
        """The test of each open node. Any other node is a leaf."""
        tests = NodeTests.leaves(len(is_open))
        for candidates in self.splitter.candidates(level, is_open):  # count
            scores = candidates.scored_by(self.score)  # score
            choice = self.choose(scores, candidates.attributes)  # choose
            chosen = candidates.tests_of(choice.winner())
            tests.put(candidates.group.nodes, chosen)
            if self.trace:
                self.trace.choice(candidates, scores, choice, chosen)
        return tests


class Level(NamedTuple):
    """The nodes at one depth, numbered from 0.

    Attributes:
        depth: 0 at the roots.
        start: How many nodes the tree has above this level.
        parent: Each node's parent, by its number in the whole tree.
        branch: The parent's branch that leads to each node.
        root: Which tree each node belongs to, since several may grow side by side.
        rows: The training rows at the nodes.
        counts: The weight of each class at each node, shape `(nodes, classes)`.
    """

    depth: int
    start: int
    parent: Array
    branch: Array
    root: Array
    rows: Rows
    counts: Array

    def below(self, parent: Array, branch: Array, rows: Rows, counts: Array) -> "Level":
        """The next level, given each node's parent by its number in this one."""
        start, root = self.start + len(self.counts), self.root[parent]
        return Level(self.depth + 1, start, self.start + parent, branch, root, rows, counts)

    def with_tests(self, tests: NodeTests) -> "Layer":
        """What the finished tree keeps of this level."""
        return self.parent, self.branch, self.counts, tests


Layer = tuple[Array, Array, Array, NodeTests]


def assemble(layers: Sequence[Layer]) -> Tree:
    """The tree of some levels."""
    parent, branch, counts, tests = zip(*layers, strict=True)
    return Tree.of(
        np.concatenate(parent),
        np.concatenate(branch),
        np.concatenate(counts),
        NodeTests.join(tests),
    )


# Counting the candidate splits


class Offer(NamedTuple):
    """The splits that some attributes offer to some nodes.

    Attributes:
        counted: Which attributes and nodes, and what the kernel counted for them.
        split: What is scored.
        complete: Fills in the threshold or the subsets, where one of these attributes has won.
    """

    counted: Counted
    split: Split
    complete: Callable[[Any, NodeTests], None] | None = None


@dataclass
class Splitter:
    """Finds one candidate split for each attribute at each node.

    Attributes:
        thresholds: How a numeric attribute is cut in two.
        grouping: From a nominal attribute's table, marks the values that go left. Without it,
            every value has a branch of its own.
    """

    thresholds: Thresholds | None = None
    grouping: Callable[[Array], Array] | None = None

    def candidates(self, level: Level, is_open: Array) -> Iterator["Candidates"]:
        """Those of the open nodes, for as many nodes at a time as are quick to count together."""
        for group in level.rows.groups(is_open, level.counts.sum(axis=1), level.root):
            yield Candidates(group, self.offers)

    def offers(self, group: Group) -> Iterator[Offer]:
        """Count the rows of some nodes by branch and class. A missing value is on no branch."""
        for tables in value_tables(group):
            yield self.nominal(tables)
        if self.thresholds and len(group.data.numeric):
            yield self.numeric(best_cuts(group, self.thresholds))

    def nominal(self, tables: Tables) -> Offer:
        """A branch for each value, or for each of two groups of values."""
        if self.grouping is None:
            return Offer(tables, Split(tables.counts, tables.weight))
        halves = tables.in_two(self.grouping(tables.counts))
        return Offer(halves, Split(halves.counts, halves.weight), self.set_subsets)

    def numeric(self, cuts: Cuts) -> Offer:
        """A branch for each side of the best cut."""
        return Offer(cuts, Split(cuts.counts, cuts.weight, cuts.n_admissible), self.set_thresholds)

    def set_subsets(self, halves: Tables, tests: NodeTests) -> None:
        """Note which values take each branch."""
        won = halves.won(tests.column)
        tests.subsets[won.nodes] = halves.groups(won)

    def set_thresholds(self, cuts: Cuts, tests: NodeTests) -> None:
        """A threshold is the midpoint of its cut, or the largest training value up to that."""
        won = cuts.won(tests.column)
        threshold = cuts.midpoints(won)
        if self.thresholds and self.thresholds.snaps:
            threshold = cuts.last_values_up_to(threshold, won)
        tests.threshold[won.nodes] = to_host(threshold)


class Candidates:
    """The candidate splits of a group of nodes."""

    def __init__(self, group: Group, offers: Callable[[Group], Iterator[Offer]]) -> None:
        self.group, self.offers = group, offers
        self.attributes = Attributes(*group.data.kinds, group.training_weight)
        self._incomplete: list[tuple[Callable[[Any, NodeTests], None], Counted]] = []

    def scored_by(self, score: Callable[[Split], Any]) -> Any:
        """The scores of them all: a named tuple of arrays of shape `(nodes, attributes)`."""
        board = Scoreboard(len(self.group.nodes), self.group.data.n_columns)
        for counted, split, complete in self.offers(self.group):
            board.enter(counted, score(split))
            if complete:
                self._incomplete.append((complete, counted))
        return board.scores

    def tests_of(self, winner: Array) -> NodeTests:
        """The test of each node, given its winning attribute."""
        tests = NodeTests.of(to_host(winner))
        for complete, counted in self._incomplete:
            complete(counted, tests)
        return tests


# Sending rows down


@dataclass
class Router:
    """Sends the rows of a growing tree down their branches.

    Attributes:
        questions: Puts the nodes' tests to rows.
    """

    questions: Callable[[NodeTests], Questions] = Questions

    def class_counts(self, rows: Rows) -> Array:
        """The weight of each class at each node."""
        return rows.class_counts()

    def roots(self, rows: Rows) -> Level:
        """The top level."""
        roots = np.arange(rows.n_nodes)
        parent, branch = np.full_like(roots, NOWHERE), np.zeros_like(roots)
        return Level(0, 0, parent, branch, roots, rows, self.class_counts(rows))

    def divide(self, level: Level, tests: NodeTests) -> Level:
        """The next level, which has a child for each branch that some row takes."""
        data, entries, n_nodes = level.rows
        questions = self.questions(tests)
        known, branch, missing = questions.put(entries.at(questions.is_test), data.cells)
        children, below = make_children(known, branch, n_nodes)
        n_children = len(children.parent)

        # A row whose value is missing enters every child, by the child's share of the known rows.
        if missing:
            child_weight = count([below.node], [n_children], below.weight)
            known_weight = count([children.parent], [n_nodes], child_weight)
            share = child_weight / known_weight.take(children.parent)
            below = Entries.join([below, children.shared_out(missing, share, n_nodes)])

        rows = Rows(data, below, n_children)
        parent, branch = to_host(children.parent), to_host(children.branch)
        return level.below(parent, branch, rows, self.class_counts(rows))


class Descent:
    """Takes rows down a finished tree."""

    def __init__(self, tree: Tree, questions: Callable[[NodeTests], Questions] = Questions) -> None:
        self.questions = questions(tree.tests)
        self.paths = Paths(tree)
        self.share = to_device(tree.shares)

    def ends(self, entries: Entries, cells: Array) -> Entries:
        """The nodes where the rows end, and how much of each row ends there."""
        ended = []
        while True:
            at_leaves, entries = entries.parted(self.paths.is_leaf.take(entries.node))
            ended.append(at_leaves)
            if not len(entries):
                return Entries.join(ended)
            known, branch, missing = self.questions.put(entries, cells)

            # A row whose branch no training row took goes no further, so this node answers for it.
            entries, stranded = self.paths.follow(known, branch)
            if stranded:
                ended.append(stranded)

            # A row whose value is missing is shared among the children as the training rows were.
            if missing:
                entries = Entries.join([entries, self.paths.shared_out(missing, self.share)])

    def answers(self, cells: Array, estimates: Array) -> Array:
        """For each row, the `estimates` of the nodes where it ends, weighted by its shares."""
        by_node = to_device(estimates)

        def answer(rows: Array) -> Array:
            return self.ends(Entries.at_root(rows), rows).blend(by_node, len(rows))

        return by_blocks(answer, cells, width=estimates.shape[1])
