"""Figures are from Demšar (2006), recomputed to more digits, or from scipy."""

import itertools

import numpy as np
import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st
from pytest import approx
from scipy import stats

from mlref import InputError
from mlref import evaluation as ev
from mlref.display.comparison_charts import critical_difference_diagram, joined
from mlref.evaluation import rank
from mlref.evaluation.significance.rank_tests import chance_of_at_most

AUC = ev.published_scores("demsar-auc")
TABLE = np.column_stack(list(AUC.values()))


def test_wilcoxon_and_signs():
    verdict = ev.wilcoxon(AUC["C4.5+m"], AUC["C4.5"])
    assert (verdict.statistic, verdict.pvalue) == approx((12, 0.01101), abs=1e-5)
    assert "R+ = 93 and R− = 12" in verdict.working.to_text()
    assert "= −2.542" in verdict.working.to_text() and verdict.conclusion.startswith("A is better")
    ranks = np.arange(1, 15)
    assert 2 * chance_of_at_most(21, ranks) < 0.05 < 2 * chance_of_at_most(22, ranks)
    signs = ev.sign_test(AUC["C4.5+m"], AUC["C4.5"])
    assert (signs.statistic, signs.pvalue) == approx((11, 0.0574), abs=5e-5)
    assert not signs.significant


@given(st.lists(st.integers(-4, 4), min_size=2, max_size=8), st.sampled_from(["split", "drop"]))
def test_few_data_sets_get_the_p_of_counting_every_assignment_of_signs(d, zeros):
    d = np.array(d)
    kept = d[d != 0]
    draws = (d == 0).sum() // 2 * 2 if zeros == "split" else 0
    ranks = stats.rankdata(abs(kept)) + draws
    sums = [abs(np.dot(ranks, s)) for s in itertools.product([-1, 1], repeat=len(kept))]
    expected = np.mean(np.array(sums) >= abs(ranks @ np.sign(kept)))
    assert ev.wilcoxon(d, 0 * d, zeros=zeros).pvalue == approx(expected)


def test_five_wins_of_five_are_not_enough():
    verdict = ev.wilcoxon([1, 2, 3, 4, 5], [0] * 5)
    assert verdict.pvalue == 1 / 16 and "so few data sets" in verdict.conclusion


@pytest.mark.parametrize("zeros", ["split", "drop"])
def test_pitfall_36_draws_are_not_evidence(zeros):
    a, b = [0.8] * 5 + [0.6] * 5 + [0.7] * 30, [0.7] * 40
    assert ev.sign_test(a, b, zeros=zeros).pvalue == 1
    assert [ev.wilcoxon(a, b, zeros=zeros, exact=e).pvalue for e in (True, False)] == [1, 1]


@pytest.mark.parametrize("scores", [AUC, TABLE, pd.DataFrame(AUC)])
def test_friedman_and_iman_davenport(scores):
    chi2, f = ev.friedman(scores), ev.iman_davenport(scores)
    assert (chi2.statistic, chi2.pvalue) == approx((9.27857, 0.02581), abs=1e-5)
    assert (f.statistic, f.pvalue) == approx((3.68631, 0.01982), abs=1e-5)


def test_the_tie_as_the_paper_prints_it():
    tied = TABLE.round(3)
    statistics = ev.friedman(tied).statistic, ev.iman_davenport(tied).statistic
    assert statistics == approx((9.857, 3.987), abs=5e-4)


def test_without_ties_friedman_is_scipys():
    scores = np.random.default_rng(0).random((9, 5))
    assert ev.friedman(scores).pvalue == approx(stats.friedmanchisquare(*scores.T).pvalue)


@given(st.lists(st.integers(0, 5), min_size=1))
def test_ranks_are_scipys(values):
    assert rank(values).tolist() == stats.rankdata(values).tolist()


def test_the_extremes():
    assert ev.friedman(np.ones((5, 3))).pvalue == ev.iman_davenport(np.ones((5, 3))).pvalue == 1
    unanimous = ev.iman_davenport([[1, 2, 3]] * 10)
    assert (unanimous.statistic, unanimous.pvalue, unanimous.effect_size) == (np.inf, 0, 1)


def test_nemenyi():
    strict, loose = ev.nemenyi(AUC), ev.nemenyi(AUC, level=0.1)
    assert list(strict.mean_ranks.values()) == approx([3.143, 2.000, 2.893, 1.964], abs=5e-4)
    assert (strict.critical_difference, loose.critical_difference) == approx((1.25, 1.12), abs=5e-3)
    assert strict.findings == [] and loose.findings == [("C4.5+m", "C4.5"), ("C4.5+m+cf", "C4.5")]


@pytest.mark.parametrize(
    ("level", "table"),
    [
        (0.05, [1.960, 2.343, 2.569, 2.728, 2.850, 2.949, 3.031, 3.102, 3.164]),
        (0.10, [1.645, 2.052, 2.291, 2.459, 2.589, 2.693, 2.780, 2.855, 2.920]),
    ],
)
def test_nemenyis_table(level, table):
    assert [ev.nemenyi_q(k, level) for k in range(2, 11)] == approx(table, abs=1e-3)


def test_against_a_control():
    dunn, holm = ev.bonferroni_dunn(AUC, "C4.5"), ev.holm(AUC, "C4.5")
    assert dunn.critical_difference == approx(1.168, abs=5e-4)
    assert dunn.findings == [("C4.5+m+cf", "C4.5")] and "2.394 × 0.488" in dunn.working.to_text()
    assert [p.statistic for p in holm.pairs] == approx([2.342, 0.512, 2.415], abs=5e-4)
    assert [p.unadjusted for p in holm.pairs] == approx([0.019, 0.608, 0.016], abs=5e-4)
    assert [p.pvalue < 0.05 for p in holm.pairs] == [True, False, True]


@given(st.lists(st.sampled_from([0.001, 0.011, 0.013, 0.02, 0.03, 0.2]), min_size=1, max_size=6))
def test_adjusted_p_values_reject_what_holms_procedure_does(pvalues):
    rejected = 0
    while rejected < len(pvalues) and sorted(pvalues)[rejected] < 0.05 / (len(pvalues) - rejected):
        rejected += 1
    adjusted = ev.holm_adjusted(pvalues)
    assert sorted(np.compress(adjusted < 0.05, pvalues)) == sorted(pvalues)[:rejected]


def test_the_diagram_joins_the_groups_of_the_papers_figure_1():
    bars = joined(ev.nemenyi(AUC, level=0.1))
    assert bars == [["C4.5+m+cf", "C4.5+m", "C4.5+cf"], ["C4.5+cf", "C4.5"]]
    assert joined(ev.bonferroni_dunn(AUC)) == [["C4.5+m", "C4.5+cf", "C4.5"]]
    svg = critical_difference_diagram(ev.nemenyi(TABLE, names=["$x^$", "<b>", "_c", "d"])).to_svg()
    assert "CD = 1.25" in svg and "$x^$ (3.14)" in svg and "&lt;b&gt;" in svg


@pytest.mark.parametrize(
    ("call", "message"),
    [
        (lambda: ev.friedman([1, 2, 3]), "a row for each data set"),
        (lambda: ev.friedman([["iris", 1], ["vote", 2]]), "must be numbers"),
        (lambda: ev.friedman(TABLE, names="aabc"), "different name"),
        (lambda: ev.holm(AUC, "C45"), "Did you mean 'C4.5'"),
        (lambda: ev.wilcoxon(TABLE, TABLE), "one score for each data set"),
        (lambda: ev.holm_adjusted([5]), "from 0 to 1"),
    ],
)
def test_mistakes(call, message):
    with pytest.raises(InputError, match=message):
        call()
