"""Each kernel that trees use does what a plain loop does, however small its blocks are."""

import math
from collections import Counter
from itertools import combinations, pairwise, product
from unittest import mock

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from mlref.criteria import ENTROPY, GINI, Impurity, errors, information_gain
from mlref.data import examples
from mlref.induction.growth import Descent
from mlref.induction.rules import Thresholds
from mlref.induction.tree import NodeTests
from mlref.kernels.blocks import by_blocks
from mlref.kernels.cuts import best_cuts
from mlref.kernels.drawn import Drawn, side_by_side
from mlref.kernels.entries import Entries
from mlref.kernels.forests import graft, separated
from mlref.kernels.groupings import best_cut_of_orders, best_grouping, every_table
from mlref.kernels.routing import Paths, Questions, make_children
from mlref.kernels.sweeps import ByChanges, ByCounts, ByKnownChanges
from mlref.kernels.tables import value_tables
from mlref.kernels.training_set import Rows, Subsamples
from mlref.kernels.upward import UpwardPass
from mlref.pruning.base import refilled
from mlref.trees import C45, CART, ID3
from tests.generate import random_table

SEEDS, BLOCKS = st.integers(0, 10**6), st.sampled_from([8, 2**15])
NODES, CLASSES = 4, 3


def scattered(seed, arity, distinct=9, classes=CLASSES, gaps=0.2):
    """Some rows with missing values, at random nodes, weighted if the seed is odd."""
    X, y = random_table(seed, 60, arity, classes, gaps, seed % 2 == 1, distinct=distinct)
    data, entries, _ = examples(X, y, None).on_backend().rows()
    node = np.random.default_rng(seed).permutation(len(entries)) % NODES
    return Rows(data, entries.moved(node), NODES)


def listed(entries):
    return list(zip(entries.node.tolist(), entries.row.tolist(), entries.weights, strict=True))


def counted(rows, node, is_wanted=lambda cells: True):
    counts = np.zeros(rows.data.n_classes)
    for at, row, weight in listed(rows.entries):
        if at == node and is_wanted(rows.data.cells[row]):
            counts[rows.data.classes[row]] += weight
    return counts


def groups(rows):
    return rows.groups(np.ones(NODES, bool), rows.class_counts().sum(axis=1), np.zeros(NODES, int))


def blocks_of(size):
    return mock.patch("mlref.kernels.blocks.CPU_BLOCK", size)


def known_values(rows, node, column):
    cells = (rows.data.cells[row, column] for at, row, _ in listed(rows.entries) if at == node)
    return sorted({cell for cell in cells if not math.isnan(cell)})


@given(SEEDS, BLOCKS)
def test_ranks_class_counts_and_distinct_values(seed, block):
    with blocks_of(block):
        rows = scattered(seed, [None, 4, None])
        ranks, cells = rows.data.ranks, rows.data.cells
    for column in (0, 2):
        in_order = sorted({cell for cell in cells[:, column] if not math.isnan(cell)})
        expected = [0 if math.isnan(x) else in_order.index(x) + 1 for x in cells[:, column]]
        assert ranks.codes[column].tolist() == expected
    assert np.allclose(rows.class_counts(), [counted(rows, node) for node in range(NODES)])
    columns = [0, 1, 2, 1]
    expected = [len(known_values(rows, node, column)) for node, column in enumerate(columns)]
    assert rows.distinct_values(np.array(columns)).tolist() == expected


@given(SEEDS, BLOCKS, st.sampled_from([0, 8192]))
def test_value_tables(seed, block, cheap_cells):
    rows, found = scattered(seed, [2, 200, 5]), Counter()
    with blocks_of(block), mock.patch("mlref.kernels.tables._CHEAP_CELLS", cheap_cells):
        for group in groups(rows):
            for tables in value_tables(group):
                for row, place, branch, c in zip(*tables.counts.nonzero(), strict=True):
                    node = group.nodes[row if tables.nodes is None else tables.nodes[row]]
                    value = (tables.values if tables.nodes is None else tables.values[row])[branch]
                    key = node, tables.columns[place], value, c
                    found[key] += tables.counts[row, place, branch, c]
    expected = Counter()
    for node, row, weight in listed(rows.entries):
        for column, value in enumerate(rows.data.cells[row]):
            if not math.isnan(value):
                expected[node, column, value, rows.data.classes[row]] += weight
    assert found == pytest.approx(expected)


def plain_cuts(rows, node, column, least):
    for low, high in pairwise(known_values(rows, node, column)):
        below = counted(rows, node, lambda cells, low=low: cells[column] <= low)
        above = counted(rows, node, lambda cells, high=high: cells[column] >= high)
        if min(below.sum(), above.sum()) > least - 1e-6:
            yield below, above


def collision_entropy(counts):
    return -np.log2(1 - GINI.of(counts))


RENYI = Impurity(
    collision_entropy, GINI.term, lambda n, s: -n * np.log2((s + 1e-99) / (n * n + 1e-99))
)


@pytest.mark.parametrize("gaps", [0, 0.2])
@pytest.mark.parametrize("classes", [3, 14])
@given(SEEDS, BLOCKS, st.sampled_from([3, 50]), st.sampled_from([ENTROPY, GINI, RENYI]))
def test_best_cuts(gaps, classes, seed, block, distinct, impurity):
    rows = scattered(seed, [None, None], distinct, classes, gaps)
    rules = Thresholds(impurity, lambda known: np.full(known.shape[:-1], 2.0))
    with blocks_of(block):
        found = [(group, best_cuts(group, rules)) for group in groups(rows)]
    for group, cuts in found:
        for (row, place), n in np.ndenumerate(cuts.n_admissible):
            node = group.nodes[row]
            plain = list(plain_cuts(rows, node, cuts.columns[place], least=2))
            assert n == len(plain)
            left = [sum(side.sum() * impurity.of(side) for side in cut) for cut in plain]
            left = np.array(left) / counted(rows, node).sum()
            best = [cut for cut, i in zip(plain, left, strict=True) if i <= left.min() + 1e-6]
            assert not plain or np.allclose(cuts.counts[row, place], best[0])


@given(SEEDS, st.sampled_from([2, 14]), st.sampled_from([ENTROPY, GINI]), st.sampled_from([0, 2.5]))
def test_the_three_sweeps_score_every_cut_alike(seed, classes, impurity, min_gap):
    rows = scattered(2 * seed, [None, None], 50, classes, gaps=0)
    rules = Thresholds(impurity, lambda known: np.full(known.shape[:-1], 2.0), min_gap)
    (group,), seen = groups(rows), []
    for way in (ByCounts, ByChanges, ByKnownChanges):
        way(group, rules).best_cuts(np.arange(2), lambda *shown: seen.append(shown[-1]))
    assert np.allclose(seen[0], seen[1]) and np.allclose(seen[0], seen[2])


@given(SEEDS, BLOCKS, st.sampled_from([ENTROPY, GINI]))
def test_best_cuts_of_drawn_attributes_in_bootstrap_samples(seed, block, impurity):
    random = np.random.default_rng(seed)
    X, y = random_table(seed, 40, [None, 3, None, None], CLASSES, distinct=50)
    samples = random.integers(40, size=(NODES, 40))
    ((rows, left_out),) = side_by_side(examples(X, y, None).on_backend(), samples)
    for node, sample in enumerate(samples):
        assert {r: w for at, r, w in listed(rows.entries) if at == node} == Counter(sample)
        assert {r for at, r, _ in listed(left_out) if at == node} == set(range(40)) - set(sample)

    rules = Thresholds(impurity, lambda known: np.full(known.shape[:-1], 2.0))
    with blocks_of(block):
        drawn = [Drawn(g, random.integers(4, size=(len(g.nodes), 2))) for g in groups(rows)]
        found = [(group, best_cuts(group, rules)) for group in drawn]
    for group, cuts in found:
        for (row, place), n in np.ndenumerate(cuts.n_admissible):
            column = int(group.attributes_at(row, cuts.columns[place]))
            plain = [] if column == 1 else list(plain_cuts(rows, group.nodes[row], column, least=2))
            assert n == len(plain)
            left = np.array([sum(side.sum() * impurity.of(side) for side in cut) for cut in plain])
            best = [cut for cut, i in zip(plain, left, strict=True) if i <= left.min() + 40e-6]
            assert not plain or np.allclose(cuts.counts[row, place], best[0])


@given(SEEDS)
def test_best_grouping(seed):
    table = np.random.default_rng(seed).integers(0, 3, (5, 3)) * 1.0
    table[:2, 0] += 1

    def gain(left):
        return information_gain([table[left].sum(axis=0), table[~left].sum(axis=0)])

    every = [np.isin(range(5), some) for n in range(5) for some in combinations(range(5), n)]
    (left,) = best_grouping(table[None], np.array([True]), information_gain, 1e-12)
    assert gain(left) == pytest.approx(max(map(gain, every)))

    keys = np.random.default_rng(seed).random((5, 2))
    cuts = [key <= limit for key in keys.T for limit in key]
    tables, wanted = np.stack([table, table]), np.array([False, True])
    none, left = best_cut_of_orders(tables, wanted, np.stack([keys, keys]), information_gain, 1e-12)
    assert gain(left) == pytest.approx(max(map(gain, cuts))) and not none.any()


@given(st.lists(st.integers(0, 2), min_size=6, max_size=6))
def test_every_table(cells):
    rows, columns = (np.reshape(cells, (2, 3)).sum(axis=axis) for axis in (1, 0))
    tops = (np.array(top) for top in product(*(range(n + 1) for n in columns)))
    plain = [(top**2 + (columns - top) ** 2).sum() for top in tops if top.sum() == rows[0]]
    assert sorted(every_table(tuple(rows), tuple(columns), np.square, 1000)) == sorted(plain)


@given(SEEDS)
def test_questions_and_children(seed):
    rows = scattered(seed, [None, 4])
    cells, middle = rows.data.cells, np.nanmedian(rows.data.cells[:, 0])
    tests = NodeTests.of(np.array([0, 1, 1, 0]))
    tests.threshold[[0, 3]], tests.subsets[2] = middle, ((0, 3), (1,))

    def branch_of(node, row):
        value = cells[row, tests.column[node]]
        if math.isnan(value):
            return None
        if node == 2:
            return {0: 0, 3: 0, 1: 1}.get(value)
        return value if node == 1 else value > middle

    expected = {row: (node, branch_of(node, row)) for node, row, _ in listed(rows.entries)}
    known, branch, missing = Questions(tests).put(rows.entries, cells)
    children, moved = make_children(known, branch, NODES)
    found = {row: (children.parent[at], children.branch[at]) for at, row, _ in listed(moved)}
    assert found | {row: (node, None) for node, row, _ in listed(missing)} == expected

    share = np.random.default_rng(seed).random(len(children.parent))
    pieces = [
        (child, row, weight * share[child])
        for node, row, weight in listed(missing)
        for child in np.flatnonzero(children.parent == node)
    ]
    assert listed(children.shared_out(missing, share, NODES)) == pieces


@given(SEEDS)
def test_pieces_of_rows_merge_and_blend(seed):
    random = np.random.default_rng(seed)
    pieces = Entries(random.integers(0, 3, 20), random.integers(0, 5, 20), random.random(20))
    answers, totals, blend = random.random((3, 2)), Counter(), np.zeros((5, 2))
    for node, row, weight in listed(pieces):
        totals[node, row] += weight
        blend[row] += weight * answers[node]
    assert {(n, row): w for n, row, w in listed(pieces.merged(3, 5))} == pytest.approx(totals)
    assert np.allclose(pieces.blend(answers, 5), blend)
    with blocks_of(4):
        assert np.array_equal(by_blocks(lambda rows: rows[:, ::-1], blend, 2), blend[:, ::-1])


@given(SEEDS, st.sampled_from([30, 10**6]))
def test_subsamples_are_dealt_their_own_rows(seed, at_once):
    data = scattered(2 * seed, [3]).data
    samples = list(np.random.default_rng(seed).integers(0, data.n_rows, (5, 20)))
    with mock.patch("mlref.kernels.training_set._DEALT_AT_ONCE", at_once):
        dealer = Subsamples(data, samples)
    mean = dealer.mean_rows.entries
    rows, found = Rows(data, mean.moved(mean.row % 2), 2), Counter()
    for (node, sample), own in dealer.dealt(rows, wanted=np.array([False, True])):
        for at, row, weight in listed(own.entries):
            found[node[at], sample[at], row] += weight
    odd = [(1, s, row) for s, sample in enumerate(samples) for row in sample if row % 2]
    assert found == pytest.approx(Counter(odd))


def shape(tree, node=0):
    children = tree.children(np.array([node]))
    return tree.tests.column[node], [(tree.branch[c], shape(tree, c)) for c in children]


def grown(rows):
    return ID3().grower(rows).grow(rows)


@given(SEEDS)
def test_forests_come_apart_and_graft(seed):
    rows = scattered(seed, [3, 4, 2])
    forest = grown(rows)
    trees = separated(forest)
    assert [shape(tree) for tree in trees] == [shape(forest, root) for root in range(NODES)]
    leaf = np.flatnonzero(trees[0].is_leaf)[-1:]
    graft(trees[0], leaf, trees[1])
    assert shape(trees[0], leaf[0]) == shape(trees[1])


@given(SEEDS)
def test_paths_and_the_upward_pass(seed):
    tree = grown(scattered(seed, [5, 4, 2]).data.rows())
    inner = np.flatnonzero(~tree.is_leaf)
    child = {(tree.parent[node], tree.branch[node]): node for node in range(len(tree))}
    entries = Entries(inner, np.arange(len(inner)), None)
    moved, stranded = Paths(tree).follow(entries, np.ones(len(inner), int))
    assert moved.node.tolist() == [child[node, 1] for node in inner if (node, 1) in child]
    stuck = stranded.node.tolist() if stranded else []
    assert stuck == [node for node in inner if (node, 1) not in child]

    def cost(node):
        below = tree.children(np.array([node]))
        return sum(map(cost, below)) if len(below) else errors(tree.counts[node])

    up, seen = UpwardPass(tree, errors), set(np.flatnonzero(tree.is_leaf))
    for nodes in up.waves():
        assert set(tree.children(nodes)) <= seen
        assert np.allclose(up.cost_as_subtree(nodes), [cost(node) for node in nodes])
        seen |= set(nodes)
    assert len(seen) == len(tree)


@mock.patch("mlref.kernels.refilling._FEW_ENTRIES", 80)
@given(SEEDS, st.sampled_from([C45, CART]), st.sampled_from([0, 0.1]), st.booleans())
def test_a_raised_branch_is_the_copy_that_its_parents_rows_would_grow(seed, learner, gaps, mixed):
    rows = scattered(seed, [None, None, *[6, 9] * mixed], 50, gaps=gaps).data.rows()
    tree = learner(min_leaf=1).grower(rows).grow_levels(rows)

    def cost(counts):
        return np.sqrt(counts).sum(axis=-1)

    def plain_copy(node, child):
        entries, path = rows.entries, [node]
        while path[-1] != 0:
            path.append(up.tree.parent[path[-1]])
        stump = up.tree.cut(np.arange(len(up.tree)) == node)
        place = 0  # where the node is, once the tree has been cut and numbered afresh
        for step in path[-2::-1]:
            (place,) = stump.child(np.array([place]), up.tree.branch[[step]])
        ends = Descent(stump).ends(entries, rows.data.cells)
        ends = ends.where(ends.node == place)
        return refilled(up.tree, np.array([child]), Rows(rows.data, ends.moved(ends.node * 0)))[0]

    up, raised = UpwardPass(tree, cost, rows), 0
    for nodes in up.waves():
        child = up.tree.first_child[nodes] + up.tree.n_children[nodes] - 1
        copies = [plain_copy(*pair) for pair in zip(nodes, child, strict=True)]
        expected = [cost(copy.counts[copy.is_leaf]).sum() for copy in copies]
        assert np.allclose(up.cost_if_raised(nodes, child), expected)
        if raised < 2 and not up.tree.is_leaf[child[0]]:
            raised += 1
            up.raise_branches(nodes[:1], child[:1])
            assert shape(up.tree, nodes[0]) == shape(copies[0])
            below = np.concatenate(list(up.tree.levels(nodes[:1])))
            assert np.allclose(up.tree.counts[below], copies[0].counts)
        up.make_leaves(nodes[2::3])
