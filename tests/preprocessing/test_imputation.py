import json

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from sklearn.impute import KNNImputer, SimpleImputer
from sklearn.preprocessing import minmax_scale

import mlref
from mlref.datasets import load
from mlref.preprocessing import MeanOrMode, NearestDonors
from tests.generate import random_table
from tests.neighbors import plain
from tests.neighbors.record_weka import ANSWERS


def with_missing(cells, share=0.15):
    return np.where(np.random.default_rng(0).random(cells.shape) < share, np.nan, cells)


@pytest.mark.parametrize("name", ["labor", "soybean"])
def test_means_and_modes_equal_wekas(name):
    X = load(name).X
    expected = np.where(
        np.isnan(X.cells), json.loads(ANSWERS.read_text())["fillers"][name], X.cells
    )
    np.testing.assert_allclose(MeanOrMode().fit_transform(X).cells, expected)


def test_means_equal_scikit_learns_and_come_from_the_training_rows():
    X = with_missing(load("diabetes").X.cells)
    ours, theirs = (step.fit(X[:99]).transform(X[99:]) for step in (MeanOrMode(), SimpleImputer()))
    np.testing.assert_allclose(ours, theirs)


@pytest.mark.parametrize("missing_in_training", [False, True])
def test_donors_equal_scikit_learns_on_scaled_numbers(missing_in_training):
    """The two differ on a donor's own missing values, so here the donors have none."""
    X = minmax_scale(load("diabetes").X.cells)
    new = with_missing(X[:200])
    if missing_in_training:
        X[1::40, 1] = np.nan
        new = X = minmax_scale(X)
    ours, theirs = (step.fit(X).transform(new) for step in (NearestDonors(), KNNImputer()))
    np.testing.assert_allclose(ours, theirs)


@settings(max_examples=25)
@given(st.integers(0, 999), st.sampled_from([0.1, 0.7]), st.integers(1, 4), st.booleans())
def test_donors_equal_a_plain_loop(seed, missing, k, weighted):
    X, _ = random_table(seed, 30, [None, 3, None, 30], gaps=missing, weighted=weighted)
    weights = np.ones(30) if X.weights is None else X.weights
    filled = NearestDonors(k=k).fit_transform(X).cells
    for i, j in np.argwhere(np.isnan(X.cells))[::5]:
        row, knowing = X.cells[i], np.flatnonzero(~np.isnan(X.cells[:, j]))
        apart = [plain.differences(X, row, X.cells[d])[~np.isnan(row)] for d in knowing]
        donors = knowing[plain.nearest([np.linalg.norm(a) for a in apart], weights[knowing], k)]
        values = X.cells[donors, j]
        if X.attributes[j].labels:
            expected = np.bincount(values.astype(int), weights[donors]).round(9).argmax()
        else:
            expected = np.average(values, weights=weights[donors])
        assert filled[i, j] == pytest.approx(expected)


@pytest.mark.parametrize("step", [MeanOrMode, NearestDonors])
def test_empty_columns_unseen_labels_and_huge_numbers(step):
    X = np.array([[np.nan, "a", 1.7e308], [np.nan, "a", 1.7e308], [np.nan, "b", np.nan]], object)
    [row] = step().fit(X).transform([[None, "new", None]])
    assert row == [0, "a", 1.7e308]


@pytest.mark.parametrize("step", [MeanOrMode(), NearestDonors(k=3)])
def test_rounding_does_not_make_a_constant_column_vary(step):
    assert set(step.fit_transform([[1, 0.1], [2, 0.1], [3, 0.1], [4, None]])["x1"]) == {0.1}


@pytest.mark.parametrize("step", [MeanOrMode, NearestDonors])
def test_the_working_counts_the_missing_values_and_the_input_is_left_alone(step):
    X = load("labor").X
    assert "326, in 16 of 16 columns" in mlref.explain(step(), X, None).to_text()
    assert np.isnan(X.cells).sum() == 326


def test_the_working_numbers_rows_as_they_were_given():
    working = NearestDonors(k=1).fit_explained([[1, 1], [2, 2], [3, None]], None, [0, 2, 2])
    assert working.steps[-1].rows[0][0] == "row 3"
