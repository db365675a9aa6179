"""The kernel for soft cuts, against putting every row to every ramp."""

from itertools import pairwise

import numpy as np
from hypothesis import given, settings
from hypothesis import strategies as st
from pytest import approx

from mlref.criteria import entropy
from mlref.data import examples
from mlref.fuzzy import PengFlach
from mlref.kernels import memberships
from mlref.kernels.ramps import best_ramps, row_blocks
from tests.generate import random_table


def plain_ramps(value, y, weight, deviations):
    """The width, and the table of each cut on a class boundary that leaves 2 on each side."""
    width, tables = deviations * np.cov(value, aweights=weight, bias=True) ** 0.5, []
    for low, high in pairwise(np.unique(value)):
        left = np.clip(0.5 - (value - (low + high) / 2) / width, 0, 1) if width else value <= low
        table = np.array([np.bincount(y, weight * side, 3) for side in (left, 1 - left)])
        if len(set(y[(value == low) | (value == high)])) > 1 and table.sum(axis=1).min() > 2 - 1e-6:
            tables.append(table)
    return width, tables


@settings(max_examples=15)
@given(st.integers(0, 10**6), st.sampled_from([0, 0.5, 3]), st.booleans())
def test_the_best_ramp_of_each_node_and_column(seed, deviations, weighted):
    X, y = random_table(seed, 60, [None] * 3, classes=3, gaps=0.1, weighted=weighted)
    data, parts = examples(X, y), np.split(np.arange(60), [15, 35])
    rows = data.on_backend().rows().only(parts)
    (group,) = rows.groups(np.ones(3, dtype=bool), rows.class_counts().sum(axis=1), np.arange(3))
    cuts, widths = best_ramps(group, PengFlach(width=deviations).ramp_rules())

    for node, column in np.ndindex(3, 3):
        known = parts[node][~np.isnan(X.cells[parts[node], column])]
        mine = X.cells[known, column], data.y[known], data.weights[known]
        width, tables = plain_ramps(*mine, deviations)
        left_over = [table.sum(axis=1) @ entropy(table) / group.weight[node] for table in tables]
        best = next(t for t, h in zip(tables, left_over, strict=True) if h <= min(left_over) + 1e-6)
        assert widths[node, column] == approx(width)
        assert cuts.n_admissible[node, column] == len(tables)
        assert cuts.counts[node, column] == approx(best, abs=1e-9)


def test_blocks_of_rows_fit_even_if_every_row_reaches_every_node(monkeypatch):
    monkeypatch.setattr(memberships, "MAX_PIECES", 100)
    cells = np.arange(20.0).reshape(10, 2)
    blocks = [block for _, block in row_blocks(cells, n_nodes=25)]
    assert [*map(len, blocks)] == [4, 4, 2] and (np.vstack(blocks) == cells).all()
