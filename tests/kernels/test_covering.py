"""The ranking of conditions, against trying each in turn."""

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from mlref.kernels import covering
from mlref.rules.cn2 import laplace_accuracy, optimistic_accuracy
from tests.generate import random_table


def merit(counts):
    return laplace_accuracy(counts).round(12) * (counts.sum(axis=-1) >= 2)


def every_condition(cells, nominal, y, weights, parents, negations):
    found = []
    for parent, rows in enumerate(parents):
        for j, x in enumerate(cells[rows].T):
            known = ~np.isnan(x)
            values = np.unique(x[known])
            for value in values if nominal[j] else values[:-1]:
                met = x == value if nominal[j] else x <= value
                for negated in [False, True][: 1 + (negations or not nominal[j])]:
                    some = rows[known & ~met if negated else met]
                    counts = np.bincount(y[some], weights[some], 3)
                    figures = some.tolist(), counts.tolist(), merit(counts)
                    found.append((parent, j, value, negated, *figures))
    return sorted((each for each in found if each[-1]), key=lambda each: -each[-1])


@settings(max_examples=20, deadline=None)
@given(
    seed=st.integers(0, 999),
    arity=st.lists(st.sampled_from([None, None, 3]), min_size=1, max_size=3),
    missing=st.sampled_from([0, 0.2]),
    weights=st.sampled_from([[1.0], [0.25, 1, 3]]),
    negations=st.booleans(),
    limit=st.sampled_from(["FEW_SLOTS", "FEW_SLOTS", "MOST_COUNTS", None]),
)
def test_the_order_is_that_of_trying_every_condition(
    seed, arity, missing, weights, negations, limit
):
    random = np.random.default_rng(seed)
    cells = random_table(seed, 120, arity, gaps=missing, distinct=200)[0].cells
    nominal = np.array([n is not None for n in arity])
    y, weights = random.integers(3, size=120), random.choice(weights, 120)
    with pytest.MonkeyPatch.context() as patch:
        if limit:  # so that a small table is treated as a large one is
            patch.setattr(covering, limit, 0)
        left, rows = covering.Uncovered(cells, nominal, y, weights, 3, negations), np.arange(120)
        for size in 5, 40:  # the counts are mended, and then made afresh
            gone = random.choice(rows, size, replace=False)
            left.set_aside(gone)
            rows = np.setdiff1d(rows, gone)
            assert left.rows.tolist() == rows.tolist()
            assert left.counts.tolist() == np.bincount(y[rows], weights[rows], 3).tolist()
            for parents in [rows], [rows[::3], rows[:2], rows[:20]], []:
                ours = [
                    (*c[:4], c.rows.tolist(), c.counts.tolist(), c.merit)
                    for c in left.best_first(parents, merit, optimistic_accuracy)
                ]
                assert ours == every_condition(cells, nominal, y, weights, parents, negations)
