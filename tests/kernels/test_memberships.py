"""The kernel for memberships, against loops over whole tables."""

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from pytest import approx

from mlref.induction.tree import NodeTests
from mlref.kernels import memberships
from mlref.kernels.entries import Entries
from mlref.kernels.memberships import (
    NO_BRANCH,
    Conditions,
    FuzzyTrainingSet,
    Memberships,
    Slots,
    TermQuestions,
    check_pieces,
    node_sizes,
    strongest,
    within_memory,
)
from mlref.kernels.training_set import Rows

ROWS, NODES = 20, 6
seeds = st.integers(0, 10**6)


def table(random, n_terms, most):
    """Each row is in up to `most` terms, or wholly in one. A row in none is a missing value."""
    degrees = np.zeros((ROWS, n_terms))
    for row in np.flatnonzero(random.random(ROWS) < 0.9):
        degrees[row, random.integers(n_terms, size=most)] = random.random(most) if most > 1 else 1
    return degrees


def some_entries(random, n=40):
    node = np.r_[np.arange(NODES), random.choice(NODES, n - NODES, p=[0.75, *[0.05] * 5])]
    return Entries(node, random.integers(ROWS, size=n), random.uniform(0.1, 1, n))


def each(entries):
    return zip(entries.node, entries.row, entries.weight, strict=True)


@settings(max_examples=10)
@given(seeds, st.sampled_from([1, 2]))
def test_blocks_add_up_by_node_term_and_class(seed, class_slots):
    random = np.random.default_rng(seed)
    shapes = [(3, 2), (4, 1), (2000, 1), (5, 2), (2, 1), (2000, 2), (3, 3)]
    tables, labels = [table(random, *shape) for shape in shapes], table(random, 3, class_slots)
    labels[~labels.any(axis=1), 0] = 1
    weights, entries = random.random(ROWS), some_entries(random)
    data = FuzzyTrainingSet([*map(Slots.of, tables)], Slots.of(labels), weights)
    rows = Rows(data, entries, NODES)

    expected, sizes = [np.zeros((NODES, n, 3)) for n, _ in shapes], np.zeros(NODES)
    for node, row, x in each(entries):
        sizes[node] += weights[row] * x
        for sums, mu in zip(expected, tables, strict=True):
            sums[node] += weights[row] * x * np.outer(mu[row], labels[row])
    assert node_sizes(rows) == approx(sizes)

    (group,) = rows.groups(np.ones(NODES, dtype=bool), sizes, np.zeros(NODES, dtype=int))
    found = [np.zeros_like(sums) for sums in expected]
    for terms, classes in data.blocks(group, data.classes_of(group.entries, NODES)):
        x = terms.entries.weights
        sums = terms.totals(x * classes.degree[:, None] * terms.degree, classes)
        for node, place, term, c in zip(*sums.nonzero(), strict=True):
            at = (
                (node, term)
                if terms.nodes is None
                else (terms.nodes[node], terms.values[node, term])
            )
            found[terms.columns[place]][*at, c] += sums[node, place, term, c]

        least = terms.least(x)
        for slot, place, entry in np.ndindex(least.shape):
            term, node = terms.term[:, place], terms.entries.node
            alike = (term == term[slot, entry]).any(axis=0) & (node == node[entry])
            assert least[slot, place, entry] == (x[alike].min() if term[slot, entry] else 0)
    for sums, plain in zip(found, expected, strict=True):
        np.testing.assert_allclose(sums, plain, atol=1e-12)


@settings(max_examples=20)
@given(seeds, st.booleans())
def test_an_entry_matches_each_branch_by_its_terms(seed, merges):
    random = np.random.default_rng(seed)
    tables, entries = [table(random, 4, most) for most in (3, 1, 2)], some_entries(random)
    tests = NodeTests.of(random.integers(3, size=NODES))
    tests.subsets[0] = ((0, 3), (1,)) if merges else None
    matches = TermQuestions(tests).put(entries, Memberships([*map(Slots.of, tables)]))

    known, missing = [], []
    for node, row, x in each(entries):
        mu = tables[tests.column[node]][row]
        missing += [] if mu.any() else [(node, row, x)]
        by_branch = {0: min(mu[0] + mu[3], 1), 1: mu[1], NO_BRANCH: mu[2]}
        by_branch = by_branch if tests.subsets[node] else dict(enumerate(mu))
        known += [
            ((node, row, x), branch, degree) for branch, degree in by_branch.items() if degree
        ]
    assert list(zip(each(matches.known), matches.branch, matches.degree, strict=True)) == known
    assert list(each(matches.missing)) == missing
    assert list(matches.on_branches().branch) == [b for _, b, _ in known if b != NO_BRANCH]


@settings(max_examples=20)
@given(seeds, st.sampled_from([0, 1]), st.sampled_from([0, 1]))
def test_the_rows_that_meet_conditions(seed, missing, all_but):
    random = np.random.default_rng(seed)
    tables, conditions = [table(random, 3, 2) for _ in range(2)], [(0, (0, 2)), (1, (1,))]
    plain = np.array(
        [
            [min(mu[list(terms)].sum(), 1) if mu.any() else missing for mu in tables[variable]]
            for variable, terms in conditions
        ]
    )
    rows, degrees = Conditions([*map(Slots.of, tables)], missing).met(conditions, all_but)
    assert rows.tolist() == [row for row in range(ROWS) if sum(plain[:, row] == 0) <= all_but]
    assert degrees == approx(plain[:, rows])


@settings(max_examples=20)
@given(seeds, st.integers(1, 4))
def test_each_rows_strongest_pieces_are_kept(seed, most):
    random = np.random.default_rng(seed)
    entries = some_entries(random, 80).weighing(random.integers(1, 6, 80) / 5)
    kept = []
    for row in range(ROWS):
        kept += sorted(np.flatnonzero(entries.row == row), key=lambda i: -entries.weight[i])[:most]
    assert np.flatnonzero(strongest(entries, ROWS, most)).tolist() == sorted(kept)


@pytest.mark.parametrize("limit", [3, 10, 1000])
def test_rows_are_answered_as_many_at_a_time_as_fit(limit, monkeypatch):
    def doubled(rows):
        check_pieces(3 * len(rows))
        return 2 * rows

    monkeypatch.setattr(memberships, "MAX_PIECES", limit)
    cells = np.arange(50.0).reshape(25, 2)
    assert within_memory(doubled, cells, width=2).tolist() == (2 * cells).tolist()
