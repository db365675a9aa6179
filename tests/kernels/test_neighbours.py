"""The neighbour searches and the distinct rows, against plain loops."""

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from mlref.data import as_table
from mlref.distances import TIE, Metric
from mlref.kernels import neighbours
from mlref.kernels.manhattan import Grid
from mlref.kernels.store import Store
from tests.generate import random_table


def assert_equals_measuring_every_pair(metric, points, queries, k, tie):
    checked = 0
    for block, query, row, distance in neighbours.near_pairs(metric, points, queries, k, tie):
        assert (np.diff(query) >= 0).all()
        for q, point in enumerate(queries[block]):
            every, found = metric.distance(point, points), row[query == q]
            reach = np.sort(every)[:k][-1] * tie
            assert set(np.flatnonzero(every <= reach)) <= set(found)
            assert len(set(found)) == len(found)
            assert distance[query == q].tolist() == every[found].tolist() == sorted(every[found])
            checked += 1
    assert checked == len(queries)


@settings(max_examples=60)
@given(
    seed=st.integers(0, 999),
    rows=st.sampled_from([1, 40, 333]),
    arity=st.lists(st.sampled_from([None, None, 2, 5, 40]), min_size=1, max_size=5),
    missing=st.sampled_from([0, 0.2]),
    k=st.sampled_from([1, 7]),
    power=st.sampled_from([1, 2]),
    skips=st.booleans(),
    tie=st.sampled_from([TIE, 1.1]),
)
def test_the_estimates_miss_no_neighbour(seed, rows, arity, missing, k, power, skips, tie):
    X, _ = random_table(seed, rows, arity, gaps=missing)
    new, _ = random_table(seed + 1, 8, arity, gaps=0.1, distinct=20)
    metric = Metric.of(X, power, skips)
    points, queries = metric.scale(X.cells), metric.scale(new.cells)
    assert_equals_measuring_every_pair(metric, points, queries, k, tie)


@pytest.mark.parametrize("power", [1, 2])
@pytest.mark.parametrize("digits", [1, 9])
def test_the_tree_misses_no_neighbour(monkeypatch, power, digits):
    X = np.random.default_rng(0).normal(size=(5000, 3)).round(digits)
    metric = Metric.of(as_table(X), power)
    monkeypatch.setattr(neighbours, "_by_estimates", None)
    assert_equals_measuring_every_pair(metric, metric.scale(X), metric.scale(X[:1000]), 4, TIE)


@settings(max_examples=20, deadline=None)
@given(
    seed=st.integers(0, 999),
    arity=st.lists(st.sampled_from([None, None, None, 2, 40]), min_size=1, max_size=40),
    missing=st.sampled_from([0, 0.2]),
    k=st.sampled_from([1, 7]),
    skips=st.booleans(),
)
def test_the_grid_misses_no_neighbour(seed, arity, missing, k, skips):
    X, _ = random_table(seed, 1110, arity, gaps=missing, distinct=1000)
    metric = Metric.of(X, 1, skips)
    queries, points = np.split(metric.scale(X.cells), [10])
    grid = Grid.of(metric, points, queries)
    bounds = np.hstack(grid.bounds(slice(10)))[:, :1100].T
    assert (bounds <= grid.most(slice(10), metric.distance(queries, points[:, None]))).all()
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(neighbours, "MANY_POINTS", 10)
        assert_equals_measuring_every_pair(metric, points, queries, k, TIE)


@pytest.mark.parametrize("wild", [1, 100])
def test_points_that_do_not_suit_the_grid_lose_no_neighbour(wild):
    points = np.random.default_rng(0).random((1500, 8))
    points[1:1100] *= 0.001  # one block of queries is spread out, and the next is in a huddle
    points[1:300, 0] *= wild * 1000
    metric = Metric.of(as_table(points), power=1)
    queries = np.vstack([points[1100:]] * 3 + [points[300:400]])
    assert_equals_measuring_every_pair(metric, points, queries, 2, TIE)


@settings(max_examples=20, deadline=None)
@given(
    seed=st.integers(0, 999),
    arity=st.lists(st.sampled_from([None, None, 3, 40]), min_size=1, max_size=5),
    missing=st.sampled_from([0, 0.2]),
)
def test_the_store_knows_the_nearest_as_it_grows(seed, arity, missing):
    X, _ = random_table(seed, 200, arity, gaps=missing)
    random, metric = np.random.default_rng(seed), Metric.of(X)
    points, y = metric.scale(X.cells), random.integers(3, size=200)
    store = Store(metric, points, y, TIE)
    for _ in range(2):
        for row, *ours in store.go_through(np.delete(np.arange(200), store.rows)):
            every, is_same = (
                metric.distance(points[row], points[store.rows]),
                y[store.rows] == y[row],
            )
            true = [every[which].min(initial=np.inf) for which in (is_same, ~is_same)]
            assert all(a == b or a > b > min(true) * TIE for a, b in zip(ours, true, strict=True))
            if random.random() < 0.3:
                store.rows.append(row)


@settings(max_examples=30)
@given(st.integers(0, 999), st.sampled_from([1, 4, 50]))
def test_distinct_rows_are_those_that_a_dictionary_keeps(seed, rows):
    cells = np.random.default_rng(seed).choice([0.5, 2, np.nan], size=(rows, 3))
    seen = {}
    for number, row in enumerate(cells):
        seen.setdefault(str(row), number)
    first, place = neighbours.distinct_rows(cells)
    assert first.tolist() == list(seen.values())
    assert first[place].tolist() == [seen[str(row)] for row in cells]
