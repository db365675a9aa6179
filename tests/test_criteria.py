import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from hypothesis.extra.numpy import arrays
from scipy import stats

from mlref import InputError, criteria, estimates

WEATHER = {  # table, gain, split information, gain ratio (Witten and Frank, recomputed)
    "outlook": ([[2, 3], [4, 0], [3, 2]], 0.2467, 1.5774, 0.1564),
    "temperature": ([[2, 2], [4, 2], [3, 1]], 0.0292, 1.5567, 0.0188),
    "humidity": ([[3, 4], [6, 1]], 0.1518, 1.0, 0.1518),
    "windy": ([[3, 3], [6, 2]], 0.0481, 0.9852, 0.0488),
    "id": ([[1, 0]] * 9 + [[0, 1]] * 5, 0.9403, 3.8074, 0.2470),
}
SHAPES = st.tuples(st.integers(2, 4), st.integers(2, 4))


@pytest.mark.parametrize("name", WEATHER)
def test_the_weather_figures(name):
    table, *expected = WEATHER[name]
    formulas = (criteria.information_gain, criteria.split_information, criteria.gain_ratio)
    assert [formula(table) for formula in formulas] == pytest.approx(expected, abs=5e-5)


@given(arrays(int, SHAPES, elements=st.integers(1, 50)))
def test_against_scipy(table):
    assert criteria.entropy(table) == pytest.approx(stats.entropy(table, base=2, axis=1))
    for formula, kind in ((criteria.chi_square, None), (criteria.g_statistic, "log-likelihood")):
        expected = stats.chi2_contingency(table, correction=False, lambda_=kind).statistic
        assert formula(table) == pytest.approx(expected, abs=1e-9)


@given(arrays(int, SHAPES, elements=st.integers(0, 5)))
def test_empty_branches_and_absent_classes_change_nothing(table):
    for formula in (criteria.information_gain, criteria.gain_ratio, criteria.chi_square):
        assert formula(np.pad(table, 1)) == pytest.approx(formula(table), abs=1e-12)


@given(arrays(float, st.integers(1, 6), elements=st.integers(0, 100)))
def test_the_running_forms_equal_the_plain_ones(counts):
    for of, term, total in (criteria.ENTROPY, criteria.GINI):
        expected = counts.sum() * of(counts)
        assert total(counts.sum(), term(counts).sum()) == pytest.approx(expected, abs=1e-9)


def test_a_pure_node_prints_as_zero_not_minus_zero():
    assert f"{criteria.entropy([4, 0]):.3f}" == "0.000"


def test_estimates():
    assert estimates.laplace([0, 0, 0]) == pytest.approx([1 / 3] * 3)
    assert estimates.frequency([0, 0]) == pytest.approx([0.5, 0.5])
    assert estimates.m_estimate([4, 2], 2, [0.6, 0.4]) == pytest.approx([0.65, 0.35])


@pytest.mark.parametrize(("m", "prior"), [(2, 0.1), (2, [1, 9]), (2, [0.5] * 3), (-2, None)])
def test_the_m_estimate_refuses_what_is_not_a_prior(m, prior):
    with pytest.raises(InputError, match=r"prior|m must"):
        estimates.m_estimate([3, 1], m, prior)
