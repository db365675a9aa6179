"""What defines each linear method, and the inputs that they all share."""

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from numpy.testing import assert_allclose
from scipy.stats import chi2_contingency

import mlref
from mlref.data import Attribute
from mlref.display.linear_charts import discriminant_map
from mlref.linear import LDA, Correspondence, Fisher, Majority, MaxEnt, discriminants, encoding
from mlref.linear.discriminants import class_sums, discriminant
from mlref.linear.encoding import Encoding

seeds = given(st.integers(0, 10**6))


def cloud(seed, rows=60, columns=4, classes=3):
    random = np.random.default_rng(seed)
    y = np.arange(rows) % classes
    X = random.normal(size=(rows, columns)) + random.normal(size=(classes, columns))[y]
    return X @ (np.eye(columns) + random.random((columns, columns)) / 2), y, random


@settings(max_examples=20)
@seeds
def test_no_direction_beats_fishers_and_its_eigenvalue_is_its_ratio(seed):
    X, y, random = cloud(seed)

    def ratio(places):
        means = np.array([places[y == c].mean() for c in y])
        return means.var() / (places - means).var()

    model = Fisher(ridge=1e-12).fit(X, y)
    assert_allclose([ratio(axis) for axis in model.project(X).T], model.eigenvalues_, rtol=1e-6)
    assert max(ratio(X @ w) for w in random.normal(size=(10, 4))) < model.eigenvalues_[0]
    assert_allclose(model.predict_proba(X), LDA(ridge=1e-12).fit(X, y).predict_proba(X), atol=1e-8)


@pytest.mark.parametrize("rows", [12, 60])
def test_the_discriminant_of_raw_arrays_is_the_formula_with_few_rows_or_many(rows):
    X, y, random = cloud(0, rows, columns=20)
    X, weights = X * 1000 + 5000, random.integers(1, 4, rows)
    copies, classes = X.repeat(weights, axis=0), y.repeat(weights)
    means = np.array([copies[classes == c].mean(axis=0) for c in range(3)])
    covariance = np.cov((copies - means[classes]).T, bias=True) + np.diag(0.01 * copies.var(axis=0))
    solved = means @ np.linalg.inv(covariance)
    expected = X @ solved.T - (solved * means).sum(axis=1) / 2 + np.log(np.bincount(classes))
    coefficients, biases = discriminant(X, y, weights, ridge=0.01)
    assert_allclose(np.diff(X @ coefficients.T + biases), np.diff(expected), atol=1e-6)


def test_a_column_that_is_constant_within_each_class_decides_and_an_absent_class_never_wins():
    X, y, _ = cloud(0, classes=2)
    X = np.c_[X, y, np.full(60, 0.1), X[:, 0]]
    coefficients, biases = discriminant(X, 2 * y)
    assert ((X @ coefficients.T + biases).argmax(axis=1) == 2 * y).all()
    assert not coefficients[:, 5].any() and biases[1] == -np.inf


def test_the_inertia_is_the_mean_chi_square_of_the_columns_over_the_rows():
    data = mlref.datasets.load("contact-lenses")
    tables = [
        [[np.sum((data.X[a.name] == v) & (data.y == c)) for v in a.labels] for c in data.classes]
        for a in data.X.attributes
    ]
    chi_square = np.mean([chi2_contingency(table).statistic for table in tables])
    assert Correspondence().fit(data.X, data.y).eigenvalues_.sum() == pytest.approx(chi_square / 24)


def test_correspondence_analysis_finds_a_class_in_the_middle_of_a_number():
    x = np.arange(100.0)[:, None]
    y = (x[:, 0] >= 40) & (x[:, 0] < 60)
    assert Correspondence().fit(x, y).score(x, y) == 1 > LDA().fit(x, y).score(x, y)


@settings(max_examples=20)
@seeds
def test_maxent_meets_its_constraints(seed):
    X, y, random = cloud(seed)
    y = np.where(random.random(60) < 0.5, random.permutation(y), y)
    model = MaxEnt(variance=1e9, tolerance=1e-7).fit(X, y)
    X1 = np.c_[np.ones(60), X]
    assert_allclose(model.predict_proba(X).T @ X1, np.eye(3)[y].T @ X1, atol=1e-3)


def test_maxent_says_when_it_stops_short():
    X, y, _ = cloud(0)
    model = MaxEnt(tolerance=1e-300)
    assert "stopped short" in str(model.fit_explained(X, y)) and not model.converged_
    assert "(max_steps=2)" in str(MaxEnt(max_steps=2).fit(X, y))
    assert "max_steps" not in str(MaxEnt().fit(X, y))


def test_maxent_refuses_a_thousand_classes_of_three_thousand_inputs():
    with pytest.raises(mlref.InputError, match="3,000 inputs in 1,000 classes"):
        MaxEnt().fit(np.eye(1000, 3000), [f"c{n}" for n in range(1000)])


def test_the_baseline_counts_weights_and_a_tie_goes_to_the_first():
    assert Majority().fit([[0]] * 3, list("aab"), [1, 1, 3]).predict([[9]]) == ["b"]
    assert Majority().fit([[0]] * 2, list("ba")).predict([[9]]) == ["a"]


@pytest.mark.parametrize(("unit", "offset"), [(1e-300, 0), (8e307, 0), (1, 1.7e12)])
def test_standardising_does_not_depend_on_the_unit(unit, offset):
    table = mlref.Table((Attribute("x"),), np.c_[[-2, 0, 2, np.nan, np.inf]] * unit + offset)
    assert_allclose(Encoding.of(table)(table.cells).ravel(), np.array([-1, 0, 1, 0, 0]) * 1.5**0.5)


def test_identifiers_give_no_input_and_the_model_says_so():
    X = {"id": [f"id{i}" for i in range(5000)], "town": ["big", "small"] * 2500}
    model = LDA().fit(X, np.arange(5000) % 2)
    assert model.encoding_.names == ["town = big", "town = small"]
    assert "Left out, since no value comes twice: id." in str(model)
    with pytest.raises(mlref.InputError, match="'id' has 5,000 values"):
        LDA().fit(X, np.arange(5000) % 2, np.full(5000, 2))


def test_every_value_of_a_column_of_many_has_an_input():
    town = np.arange(1500) % 300
    X, y = {"town": [f"town {n}" for n in town]}, town % 7 < 3
    assert MaxEnt().fit(X, y).score(X, y) == 1


@pytest.mark.parametrize(
    ("module", "limit"), [(encoding, "MAX_CELLS"), (discriminants, "MAX_EQUATIONS")]
)
def test_too_much_is_refused(module, limit, monkeypatch):
    monkeypatch.setattr(module, limit, 3)
    with pytest.raises(mlref.InputError, match=r"[Ll]eave out columns"):
        LDA().fit(*cloud(0)[:2])


@pytest.mark.parametrize("axes", [1, 2])
def test_the_map_shows_each_class_where_it_is_projected(axes):
    X, y, _ = cloud(0)
    model = Fisher(axes=axes).fit(X, y)
    *classes, centres = (c.get_offsets() for c in discriminant_map(model, X, y).axes.collections)
    assert_allclose(classes[2][:, :axes], model.project(X[y == 2]))
    assert_allclose([points.mean(axis=0) for points in classes], centres)
    with pytest.raises(mlref.InputError, match="needs Fisher"):
        discriminant_map(LDA().fit(X, y), X, y)


def test_class_sums_are_a_product_with_the_one_hot_encoding_of_the_classes():
    X, y, random = cloud(0, classes=20)
    weights = random.random(60)
    assert_allclose(class_sums(X, y, weights), np.eye(20)[y].T @ (X * weights[:, None]))
