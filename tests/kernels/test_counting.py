from itertools import accumulate

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

import mlref
from mlref.backend import to_device, to_host
from mlref.kernels.counting import (
    Segments,
    count,
    last_at_most,
    minimum_by_group,
    renumber,
    sort_with_order,
)

GROUPS = st.lists(st.lists(st.integers(-9, 9), min_size=1, max_size=5), min_size=1, max_size=5)


@given(st.lists(st.integers(0, 7), min_size=1), st.sampled_from([8, 2**40, 2**62]))
def test_sorting_and_renumbering_at_every_key_width(keys, limit):
    keys = np.array(keys, dtype=np.int64) * (limit // 8)
    ordered, places = sort_with_order(keys, limit)
    assert places.tolist() == sorted(range(len(keys)), key=keys.__getitem__)
    assert ordered.tolist() == sorted(keys)
    distinct, place = renumber(keys, limit)
    assert distinct.tolist() == sorted(set(keys)) and (distinct[place] == keys).all()


@given(GROUPS)
def test_segments_do_what_a_loop_does(groups):
    segments, flat = Segments(np.array([len(g) for g in groups])), np.concatenate(groups)
    running = [total for group in groups for total in accumulate(group)]
    assert segments.running_sum(flat).tolist() == running
    assert segments.steps(np.array(running)).tolist() == flat.tolist()
    remaining = [sum(group[i + 1 :]) for group in groups for i in range(len(group))]
    assert segments.remaining_sum(flat).tolist() == remaining
    lowest = segments.first_lowest(flat[None] * 1.0, 0.5)[0] - segments.starts
    assert lowest.tolist() == [group.index(min(group)) for group in groups]


@given(st.lists(st.integers(0, 20), min_size=1).map(sorted), st.integers(0, 20))
def test_binary_search(values, target):
    found = last_at_most(np.array(values), np.array([0]), np.array([len(values) - 1]), target)
    assert found[0] == max([0] + [i for i, value in enumerate(values) if value <= target])


def test_weights_of_any_shape_that_broadcasts():
    index = np.array([[0, 1], [1, 1]])
    assert count([index], [2], np.array([[1.0, 2], [3, 4]])).tolist() == [1, 9]
    assert count([index], [2], np.array([1.0, 2])).tolist() == [1, 5]


@pytest.mark.parametrize("backend", ["numpy", "cupy"])
def test_minima_keep_every_digit(cupy, backend):
    random = np.random.default_rng(0)
    values = random.choice([-0.7, 0.7, 1e300, np.inf], 60) * (1 + 1e-12 * random.random(60))
    group = random.integers(20, size=60)
    rows = abs(values).reshape(2, 30)
    with mlref.use_backend(backend):
        lowest = to_host(minimum_by_group(to_device(group), 21, to_device(values)))
        first = to_host(Segments(to_device(np.full(10, 3))).first_lowest(to_device(rows), 0))
    assert lowest.tolist() == [min(values[group == g], default=np.inf) for g in range(21)]
    assert (first.ravel() % 3).tolist() == rows.reshape(20, 3).argmin(axis=1).tolist()
