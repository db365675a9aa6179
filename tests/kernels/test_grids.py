"""Counting by fixed intervals, against plain loops."""

from itertools import pairwise

import numpy as np
import pytest

from mlref.kernels.grids import AVCSets, Grid, interval_tables, marked_points
from mlref.kernels.training_set import Rows, TrainingSet

CUTS = {0: np.array([1.0, 2.5]), 2: np.array([0.0, 1, 3])}
SEEDS = pytest.mark.parametrize("seed", range(5))


def rows_at_three_nodes(seed):
    """Two numeric columns around a nominal one, and each column's table at each node."""
    random = np.random.default_rng(seed)
    cells = np.where(random.random((60, 3)) < 0.1, np.nan, random.integers(5, size=(60, 3)))
    y, weights, node = random.integers(2, size=60), random.random(60), np.arange(60) % 3
    data = TrainingSet(cells, y, weights, [None, 5, None], 2)
    data.ranks = Grid(cells, CUTS, [0, 5, 0])
    tables = np.zeros((3, 3, 6, 2))  # missing values are counted in front
    for (row, j), cell in np.ndenumerate(cells):
        place = sum(cell > CUTS[j]) if j in CUTS else cell
        tables[node[row], j, 0 if np.isnan(cell) else 1 + int(place), y[row]] += weights[row]
    return Rows(data, data.rows().entries.moved(node), 3), tables


@SEEDS
def test_decoded_cells_answer_every_threshold_alike(seed):
    data = rows_at_three_nodes(seed)[0].data
    decoded = data.ranks.decode(data.ranks.encode(data.cells))
    np.testing.assert_equal(decoded[:, 1], data.cells[:, 1])
    assert (np.isnan(decoded) == np.isnan(data.cells)).all()
    for j, cuts in CUTS.items():
        assert ((decoded[:, [j]] <= cuts) == (data.cells[:, [j]] <= cuts)).all()


@SEEDS
def test_interval_tables(seed):
    rows, expected = rows_at_three_nodes(seed)
    (group,) = rows.groups(np.ones(3, bool), rows.class_counts().sum(axis=1), np.zeros(3, int))
    ((columns, tables),) = interval_tables(group)
    np.testing.assert_allclose(tables, expected[:, columns, 1:5])


@SEEDS
def test_avc_sets_counted_in_two_chunks(seed):
    rows, expected = rows_at_three_nodes(seed)
    sets = AVCSets(rows.data, np.arange(3), rows.class_counts().sum(axis=1))
    for chunk in np.split(np.arange(60), [25]):
        sets.add(rows.entries.take(chunk), rows.data.ranks.codes, rows.data.classes)
    for part in sets.parts(room=1):
        (tables,) = part.value_tables()
        np.testing.assert_allclose(tables.counts[:, 0], expected[part.nodes, 1, 1:])

    data, entries, _ = sets.as_rows(np.arange(3))  # node j asks for column j
    found = np.zeros((3, 6, 2))
    for j, (cell,), y, weight in zip(
        entries.node, data.cells, data.classes, entries.weight, strict=True
    ):
        place = sum(cell > CUTS[j]) if j in CUTS else cell
        found[j, 0 if np.isnan(cell) else 1 + int(place), y] += weight
    np.testing.assert_allclose(found, expected[range(3), range(3)])


@SEEDS
def test_marked_points(seed):
    tables = np.random.default_rng(seed).integers(2, size=(6, 4, 5, 2))
    expected = {}
    for at in np.ndindex(6, 4):
        filled = np.flatnonzero(tables[at].any(axis=1))
        if points := [a + 1 for a, b in pairwise(filled) if tables[at][a, 0] != tables[at][b, 0]]:
            expected[at] = [0, *points, 5]
    found = {
        (node, column): sorted(set(points))
        for nodes, columns, below in marked_points(tables, lambda rows: rows[1:, 0] != rows[:-1, 0])
        for node, column, points in zip(nodes, columns, below.T, strict=True)
    }
    assert found == expected
