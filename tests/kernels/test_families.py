import itertools
import math

import numpy as np
import pytest

from mlref import InputError, use_backend
from mlref.kernels import bitmaps, families
from mlref.kernels.bitmaps import Bitmaps
from mlref.kernels.families import MISSING, Counter, Scorer, as_codes, distinct
from mlref.kernels.strata import sum_over_strata


def random_rows(seed, rows):
    random = np.random.default_rng(seed)
    sizes = random.choice([1, 2, 2, 3, 5, 18], 7).tolist()
    codes = np.array([random.integers(size, size=rows) for size in sizes], dtype=np.int8)
    return sizes, codes, random.integers(4, size=rows) / 2 if seed % 2 else None


def plain_count(sizes, codes, weights, variables):
    table = np.zeros([sizes[v] for v in variables])
    for row, states in enumerate(codes[variables].T.tolist()):
        if MISSING not in states:
            table[*states] += 1 if weights is None else weights[row]
    return table


def formula(table, q):
    """It depends on which cells share a row, on the number of columns, and on q."""
    return (table**2).sum(axis=(-2, -1)) - (table.sum(axis=-1) ** 1.5).sum(-1) + q * table.shape[-1]


def test_codes_are_the_cells_transposed():
    cells = np.random.default_rng(0).choice([0, 3, 200, np.nan], (5000, 2))
    expected = [
        [MISSING if math.isnan(x) else x for x in cells[:, 0]],
        [MISSING if math.isnan(x) else [0, 3, 200].index(x) for x in cells[:, 1]],
    ]
    assert as_codes(cells, {1: np.array([0, 3, 200])}, 201).tolist() == expected
    assert distinct(cells[:, 1]).tolist() == [0, 3, 200]


@pytest.mark.parametrize("seed", range(4))
def test_a_count_skips_the_rows_in_which_one_of_its_variables_is_missing(seed):
    sizes, codes, weights = random_rows(seed, 60)
    codes[2, ::3] = MISSING
    counter = Counter("abcdefg", sizes, codes, weights, incomplete=["c"])
    for variables in [0], [3, 1], [4, 2, 0]:
        assert np.array_equal(
            counter.count(variables), plain_count(sizes, codes, weights, variables)
        )


@pytest.mark.parametrize("seed", range(6))
def test_a_table_given_some_variables_leaves_out_only_zeros(seed):
    sizes, codes, weights = random_rows(seed, 30)
    for given in [], [6], [6, 0, 3, 4]:
        found = Counter("abcdefg", sizes, codes, weights).count_given(given, [2, 1])
        whole = plain_count(sizes, codes, weights, [*given, 2, 1]).reshape(-1, sizes[2], sizes[1])
        assert np.array_equal(found[found.any(axis=(1, 2))], whole[whole.any(axis=(1, 2))])


@pytest.mark.parametrize("whole", [False, True])
@pytest.mark.parametrize(("seed", "rows"), [*itertools.product(range(4), [20, 700])])
def test_scores_are_the_formula_on_each_plain_table(seed, rows, whole):
    sizes, codes, weights = random_rows(seed, rows)
    scorer = Scorer(Counter("abcdefg", sizes, codes, weights), formula, whole)
    for parents in [], [5], [0, 3, 6]:
        expected = np.full(len(sizes), -np.inf)
        for x in set(range(len(sizes))) - {2, *parents}:
            table = plain_count(sizes, codes, weights, [*parents, x, 2]).reshape(-1, sizes[2])
            expected[x] = formula(table, len(table))
        assert scorer.family(2, [*parents, 1]) == pytest.approx(expected[1])
        assert scorer.with_each(2, parents) == pytest.approx(expected)
        assert scorer.family(2, [*parents, 4]) == pytest.approx(expected[4])


@pytest.mark.parametrize(("seed", "rows"), [*enumerate([1, 63, 64, 65, 129, 700])])
def test_bitmaps_count_as_a_loop_does(seed, rows, monkeypatch):
    monkeypatch.setattr(bitmaps, "CPU_BLOCK", 8)
    monkeypatch.setattr(bitmaps, "MOST_KEPT", 500)
    sizes, codes, _ = random_rows(seed, rows)
    counting = Bitmaps(codes, sizes)
    for family in [], [3], [5, 0], [0, 5], [2, 6, 1]:
        tables = [plain_count(sizes, codes, None, [*family, x]) for x in range(7)]
        assert np.array_equal(counting.count_with_each(family), np.concatenate(tables, axis=-1))
    random = np.random.default_rng(seed)
    *given, counted = random.integers(7, size=(3, 20))
    states = random.integers(np.take(sizes, given))
    for n, found in enumerate(counting.count_where(np.array(given), states, counted)):
        table = plain_count(sizes, codes, None, [given[0][n], given[1][n], counted[n]])
        assert (
            np.trim_zeros(found, "b").tolist() == np.trim_zeros(table[*states[:, n]], "b").tolist()
        )


@pytest.mark.parametrize("rows", [2**16 - 64, 2**16, 2**16 + 1, 2_500_000])
def test_bitmaps_count_past_sixteen_bits(rows):
    counting = Bitmaps(np.ones((2, rows), dtype=np.int8), [2, 2])
    assert counting.count_with_each([1]).tolist() == [[0, 0, 0, 0], [0, rows, 0, rows]]
    one = np.array([[1]])
    assert counting.count_where(one, one, np.array([0])).tolist() == [[0, rows]]


def two_figures(stack):
    """They depend on which cells share a stratum, a row and a column."""
    return (stack.sum(axis=2) ** 2).sum(axis=1), (stack.sum(axis=1) ** 3).sum(axis=1)


@pytest.mark.parametrize("length", [2, 3, 5])
@pytest.mark.parametrize("seed", range(4))
def test_sums_over_strata_are_those_of_each_plain_table(seed, length):
    random = np.random.default_rng(seed)
    sizes = [1, 2, 3, 4, 7, 12, 18]
    codes = random.integers(np.array(sizes)[:, None], size=(7, 90), dtype=np.int8)
    weights = random.integers(4, size=90) / 2 if seed % 2 else None
    tables = [random.permutation(7)[:length].tolist() for _ in range(300 if length == 2 else 40)]
    found = sum_over_strata(Counter("abcdefg", sizes, codes, weights), two_figures, tables)
    for variables, sums in zip(tables, found.T.tolist(), strict=True):
        table = plain_count(sizes, codes, weights, variables)
        assert sums == [f.sum() for f in two_figures(table.reshape(-1, *table.shape[-2:]))]


def test_cupy_counts_a_sparse_table_the_same(cupy):
    sizes, codes, weights = random_rows(1, 9)
    with use_backend("cupy"):
        found = Counter("abcdefg", sizes, codes, weights).count_given([6, 0, 3, 4], [2, 1])
    assert np.array_equal(
        found, Counter("abcdefg", sizes, codes, weights).count_given([6, 0, 3, 4], [2, 1])
    )
    assert len(found) <= 9 < math.prod(sizes[v] for v in [6, 0, 3, 4])


def test_a_table_beyond_the_limit_is_refused(monkeypatch):
    monkeypatch.setattr(families, "MOST_CELLS", 8)
    counter = Counter("ab", [5, 3], np.array([[0, 2, 4], [0, 1, 2]]))
    with pytest.raises(InputError, match="'a', 'b' would have 9 cells, but the limit is 8"):
        counter.count_given([0], [1])
    assert Scorer(counter, formula, whole=True).family(1, [0]) == -math.inf
