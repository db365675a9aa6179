"""The search, against measuring every pair."""

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import mlref
from mlref.data import Attribute, Table, examples
from mlref.distances import Memory, Metric
from mlref.kernels import neighbours
from tests.generate import random_table
from tests.neighbors import plain

ARITIES = st.lists(st.sampled_from([None, None, 2, 5, 40]), min_size=1, max_size=5)


def found_by(memory, queries, k, own=None):
    found = []
    for block, pairs in memory.nearest(queries, k, own):
        found += [sorted(pairs.row[pairs.query == q]) for q in range(len(queries[block]))]
    return found


@settings(max_examples=40)
@given(st.integers(0, 999), ARITIES, st.sampled_from([0, 0.3]))
def test_differences_follow_the_rules(seed, arity, missing):
    X, y = random_table(seed, 6, arity, gaps=missing)
    metric = Memory.of(examples(X, y)).metric
    new = random_table(seed + 1, 6, arity, gaps=missing)[0].cells
    expected = [plain.differences(X, a, b) for a, b in zip(new, X.cells, strict=True)]
    assert np.allclose(metric.differences(metric.scale(new), metric.scale(X.cells)), expected)


@settings(max_examples=120)
@given(
    seed=st.integers(0, 999),
    rows=st.sampled_from([1, 5, 40, 333]),
    arity=ARITIES,
    missing=st.sampled_from([0, 0.2]),
    k=st.sampled_from([1, 2, 7]),
    power=st.sampled_from([1, 2]),
    flags=st.tuples(st.booleans(), st.booleans(), st.booleans()),
)
def test_no_neighbour_is_missed(seed, rows, arity, missing, k, power, flags):
    weighted, skip_gaps, is_own = flags
    X, y = random_table(seed, rows, arity, gaps=missing, weighted=weighted)
    memory = Memory.of(examples(X, y), power, skip_gaps)
    new = random_table(seed + 1, 8, arity, gaps=0.1, distinct=20)[0].cells
    queries = memory.points[:8] if is_own else memory.metric.scale(new)
    for q, got in enumerate(found_by(memory, queries, k, memory.rows[:8] if is_own else None)):
        weights = memory.weights - is_own * (np.arange(len(memory.y)) == q)
        distances = memory.metric.distance(queries[q], memory.points)
        assert got == list(plain.nearest(distances, weights.clip(min=0), k))


def test_single_precision_decides_nothing():
    """Two tight clusters, far from the centre, whose rows differ in the seventh digit."""
    random = np.random.default_rng(0)
    X = random.normal(scale=1e-7, size=(400, 9)) + random.integers(0, 2, (400, 1))
    memory = Memory.of(examples(X, np.zeros(400, int)))
    distances = np.linalg.norm(memory.points[:, None] - memory.points, axis=2) + 9 * np.eye(400)
    assert found_by(memory, memory.points, 1, memory.rows) == distances.argmin(1)[:, None].tolist()


def test_extreme_numbers_are_scaled_without_overflow():
    X = [[-1.7e308, 1e-310, np.inf, 7], [1.7e308, 3e-310, 2, 7], [0, 2e-310, 4, 7]]
    metric = Metric.of(Table(tuple(map(Attribute, "abcd")), np.array(X)))
    points = metric.scale(np.array([[0, 1e308, -np.inf, np.inf]]))
    assert points.tolist() == [[0.5, 1e9, 0, 0]]


@pytest.mark.parametrize("limit", ["MAX_WORK", "MAX_MEASURED"])
def test_too_much_work_is_refused(monkeypatch, limit):
    monkeypatch.setattr(neighbours, limit, 100)
    memory = Memory.of(examples(*random_table(0, 30, [None, 3])))
    with pytest.raises(mlref.InputError, match="a sample"):
        found_by(memory, memory.points, 1)
