"""Counting by class and summing over columns, against plain loops."""

from itertools import product

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import mlref
from mlref.kernels import blocks
from mlref.kernels.factors import ByClass, by_portions, score_pairs, sum_of_curves, sum_of_entries

SIZES = [3, 1, 4, 3]
SEEDS = st.integers(0, 10**6)
FEW = settings(max_examples=8)


@pytest.fixture(autouse=True, params=["numpy", "stand-in"])
def small_blocks_on_each_backend(request, monkeypatch, stand_in):
    monkeypatch.setattr(blocks, "CPU_BLOCK", 16)
    monkeypatch.setattr(blocks, "GPU_BLOCK", 16)
    with mlref.use_backend("numpy" if request.param == "numpy" else "cupy"):
        yield


def some_rows(seed):
    random = np.random.default_rng(seed)
    n = random.integers(1, 40)
    cells = random.integers(0, SIZES, (n, len(SIZES))).astype(float)
    cells[random.random(cells.shape) < random.choice([0, 0.2])] = np.nan
    weights = random.uniform(0.5, 2, n) if seed % 2 else None
    return ByClass(cells, random.integers(0, 3, n), 3, weights)


def weights_of(rows):
    return np.ones(len(rows.y)) if rows.weights is None else rows.weights


def pair_table(rows, c, a, b):
    table = np.zeros((SIZES[a], SIZES[b]))
    for row, y, weight in zip(rows.cells, rows.y, weights_of(rows), strict=True):
        if y == c and not np.isnan(row[a] + row[b]):
            table[int(row[a]), int(row[b])] += weight
    return table


@FEW
@given(SEEDS)
def test_value_counts(seed):
    rows = some_rows(seed)
    counts = rows.value_counts({0: 3, 2: 4})
    for c, j in product(range(3), [0, 2]):
        np.testing.assert_allclose(counts[j][c], pair_table(rows, c, j, j).diagonal())


@FEW
@given(SEEDS)
def test_pair_counts_and_their_scores(seed):
    def score(table):
        return (table[..., 0, :] ** 2).sum(axis=-1) + table[..., -1].sum(axis=-1)

    rows = some_rows(seed)
    counts = rows.pair_counts(SIZES)
    scores = score_pairs(score, counts, SIZES)
    for c in range(3):
        tables = [[pair_table(rows, c, a, b) for b in range(4)] for a in range(4)]
        np.testing.assert_allclose(counts[c], np.block(tables))
        np.testing.assert_allclose(scores[c], [[score(table) for table in row] for row in tables])


@FEW
@given(SEEDS)
def test_moments_far_from_zero(seed):
    rows = some_rows(seed)
    weight, mean, squares = rows._replace(cells=rows.cells + 1e9).moments([0, 2])
    for c, (i, j) in product(range(3), enumerate([0, 2])):
        own = (rows.y == c) & ~np.isnan(rows.cells[:, j])
        x, w = rows.cells[own, j], weights_of(rows)[own]
        assert weight[c, i] == pytest.approx(w.sum())
        if own.any():
            assert mean[c, i] - 1e9 == pytest.approx(w @ x / w.sum(), abs=1e-6)
            assert squares[c, i] == pytest.approx(w @ (x - w @ x / w.sum()) ** 2, abs=1e-9)


@FEW
@given(SEEDS, st.sampled_from([[], [0, 2], [0, 1, 2, 3]]))
def test_sum_of_entries(seed, columns):
    cells = some_rows(seed).cells
    tables = {j: np.random.default_rng(j).random((3, SIZES[j])) for j in columns}
    expected = np.zeros((len(cells), 3))
    for i, j in product(range(len(cells)), columns):
        if not np.isnan(cells[i, j]):
            expected[i] += tables[j][:, int(cells[i, j])]
    np.testing.assert_allclose(sum_of_entries(cells, tables, 3), expected)


CURVES = {
    "parabola": lambda x, at, s: s - ((x - at) / s) ** 2,
    "quartic": lambda x, at, s: ((x - at) / s) ** 4,
    "parabola with a floor": lambda x, at, s: (((x - at) / s) ** 2).clip(0, 4),
    "line": lambda x, at, s: (x - at) / s,
}


@pytest.mark.parametrize("name", CURVES)
@FEW
@given(seed=SEEDS)
def test_sum_of_curves(name, seed):
    cells, curve = some_rows(seed).cells + 1e9, CURVES[name]
    location, scale = np.random.default_rng(seed).uniform(0.5, 2, (2, 3, 2))
    location += 1e9
    expected = np.zeros((len(cells), 3))
    for i, (k, j) in product(range(len(cells)), enumerate([0, 2])):
        if not np.isnan(cells[i, j]):
            expected[i] += curve(cells[i, j], location[:, k], scale[:, k])
    found = sum_of_curves(curve, cells, [0, 2], location, scale, location[0])
    np.testing.assert_allclose(found, expected, atol=1e-9)


def test_by_portions():
    cells = np.arange(600.0).reshape(200, 3)
    np.testing.assert_array_equal(by_portions(lambda x: x[:, :2] * 2, cells, 2), cells[:, :2] * 2)
