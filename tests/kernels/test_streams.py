"""Counts that take rows in batches, against plain loops."""

from collections import defaultdict

import numpy as np
import pytest

from mlref.kernels.streams import SortedColumns, SparseCounts

CASES = pytest.mark.parametrize(
    ("seed", "missing", "weighted"), [(0, 0, 0), (1, 0.2, 0), (2, 0, 1), (3, 0.2, 1)]
)


def stream(seed, missing, weighted):
    """Forty rows. The third class comes only in the second half."""
    random = np.random.default_rng(seed)
    cells = np.where(random.random((40, 3)) < missing, np.nan, random.integers(9, size=(40, 3)))
    y = np.r_[random.integers(2, size=20), random.integers(3, size=20)]
    return cells, y, random.random(40) if weighted else np.ones(40)


@CASES
def test_sparse_counts(seed, missing, weighted):
    cells, y, weights = stream(seed, missing, weighted)
    counts = SparseCounts(3).plus(cells[:20], y[:20], weights[:20], classes=2)
    counts = counts.plus(cells[20:], y[20:], weights[20:], classes=3)
    expected = defaultdict(lambda: np.zeros(3))
    for row, j in np.argwhere(~np.isnan(cells)):
        expected[j, cells[row, j]][y[row]] += weights[row]

    column, value, _, _ = counts.branches()
    assert sorted(zip(column, value, strict=True)) == sorted(expected)
    asked = np.r_[cells[:9], [[99, np.nan, 0]]]
    taken, place = counts.find(asked)
    table = counts.table(taken, classes=3)
    for (row, j), cell in np.ndenumerate(asked):
        if (j, cell) in expected:
            np.testing.assert_allclose(table[place[row, j]], expected[j, cell])
        else:
            assert place[row, j] == -1


@CASES
def test_sorted_columns(seed, missing, weighted):
    cells, y, weights = stream(seed, missing, weighted)
    columns = SortedColumns.empty(3).plus(cells[:20], y[:20], weights[:20])
    columns = columns.plus(cells[20:], y[20:], weights[20:])
    np.testing.assert_equal(columns.values, np.sort(cells.T))
    left, change = np.broadcast_arrays(*columns.sweep(np.square))
    for j, values in enumerate(cells.T):
        for cut in np.unique(values[~np.isnan(values)]):
            below, above = (np.bincount(y, weights * s, 3) for s in (values <= cut, values > cut))
            at = j, np.count_nonzero(values <= cut) - 1
            assert left[at] == pytest.approx(below.sum())
            assert change[at] == pytest.approx(sum(below**2 + above**2 - (below + above) ** 2))
