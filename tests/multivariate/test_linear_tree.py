"""The linear tree against scikit-learn's discriminant, C4.5, and a plain recursive descent."""

import pickle
import re

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from sklearn.discriminant_analysis import LinearDiscriminantAnalysis

import mlref
from mlref.multivariate import LinearTree
from mlref.pruning import ErrorBased
from mlref.trees import C45
from tests.workings import assert_adds_up

IRIS = mlref.datasets.load("iris")


def mixed(rows=400, seed=0, missing=0.1):
    """Three classes. Which slanted boundary applies depends on a nominal column."""
    random = np.random.default_rng(seed)
    x, kind = random.normal(size=(3, rows)), random.choice(list("pqr"), rows)
    score = np.where(kind == "p", x[0] + x[1], x[2] - 2 * x[0]) + random.normal(0, 0.3, rows)
    x[random.random(x.shape) < missing] = np.nan
    kind = np.where(random.random(rows) < missing, None, kind)
    table = mlref.data.as_table({"a": x[0], "b": x[1], "c": x[2], "kind": kind})
    return table, np.searchsorted([-1, 1], score)


def test_a_slanted_plane_takes_a_few_tests():
    X = np.random.default_rng(0).normal(size=(4000, 5))
    y = X @ [3, -2, 1, 2, -1] > 0
    model, plain = LinearTree().fit(X[:1000], y[:1000]), C45().fit(X[:1000], y[:1000])
    assert model.root_.attribute.name == "P1(False)"
    assert model.n_leaves_ < 10 and model.score(X[1000:], y[1000:]) > 0.98
    assert plain.n_leaves_ > 40 and plain.score(X[1000:], y[1000:]) < 0.9


def test_each_node_fits_its_own_discriminant():
    random = np.random.default_rng(0)
    X = random.uniform(-1, 1, (6000, 3))
    y = np.where(X[:, 0] > 0, X[:, 1] + X[:, 2] > 0, 2 + (X[:, 1] > X[:, 2]))
    y[(y == 1) | (y == 3)] = 1  # one class on both sides, so no single discriminant will do
    model = LinearTree().fit(X[:2000], y[:2000])
    assert LinearDiscriminantAnalysis().fit(X[:2000], y[:2000]).score(X[2000:], y[2000:]) < 0.9
    assert model.score(X[2000:], y[2000:]) > 0.96 and len(model.discriminants_) > 1


def test_the_root_builds_the_probabilities_of_lda():
    model = LinearTree().fit(IRIS.X, IRIS.y)
    built = model.discriminants_[0].values(model.encoding_(IRIS.X.cells))
    expected = LinearDiscriminantAnalysis(solver="lsqr").fit(IRIS.X.cells, IRIS.y)
    np.testing.assert_allclose(built, expected.predict_proba(IRIS.X.cells), atol=2e-4)


def test_attributes_are_passed_down():
    model = LinearTree().fit(IRIS.X, IRIS.y)
    below_the_root = [node.attribute.name for depth, node, _ in model.root_.walk() if depth]
    assert any(name.startswith("P1(") for name in below_the_root)
    deeper = list(LinearTree().fit(*mixed()).discriminants_.values())[1]
    assert deeper.inherited == (4, 5, 6) and deeper.coefficients[:, -3:].any()


def test_the_printed_formula_gives_the_attribute():
    X = np.random.default_rng(0).normal([10, -300], [1, 50], (300, 2))
    model = LinearTree(max_depth=1).fit(X, X[:, 0] - 10 > (X[:, 1] + 300) / 50)
    formula = re.search(r"sigmoid\((.*)\)", model.to_text())[1].replace(" x", " * x")
    printed = 1 / (1 + np.exp(-eval(formula, {"x0": X[:, 0], "x1": X[:, 1]})))
    built = model.discriminants_[0].values(model.encoding_(X))[:, 0]
    np.testing.assert_allclose(printed, built, atol=0.01)


@pytest.mark.parametrize("name", ["vote", "soybean", "labor", "glass"])
def test_without_discriminants_it_is_c45(name):
    data = mlref.datasets.load(name)
    ours = LinearTree(rows_per_input=1e9).fit(data.X, data.y).tree_
    theirs = C45(pruning=ErrorBased(raising=False)).fit(data.X, data.y).tree_
    np.testing.assert_array_equal(ours.tests.column, theirs.tests.column)
    np.testing.assert_allclose(ours.counts, theirs.counts)


def plain_descent(model, node, known, inputs, above):
    """One row's probabilities, by recursion. `known` has its attributes by name."""
    if discriminant := model.discriminants_.get(node.number):
        names = [attribute.name for attribute in node.header.attributes]
        weighed = np.r_[inputs, [known[names[c]] for c in discriminant.inherited]]
        values = discriminant.values(weighed[None])[0]
        known = known | {names[c]: v for c, v in zip(discriminant.built, values, strict=True)}
    here = (np.array(node.counts) + above) / (node.weight + 1)
    if node.attribute is None:
        return here
    value, children = known[node.attribute.name], [child for _, child in node.branches]
    if np.isnan(value):
        parts = [(child.weight / node.weight, child) for child in children if child]
        return sum(share * plain_descent(model, c, known, inputs, here) for share, c in parts)
    child = children[int(value if node.threshold is None else value > node.threshold)]
    return plain_descent(model, child, known, inputs, here) if child else here


@settings(max_examples=6)
@given(st.integers(0, 1000))
def test_predictions_are_those_of_a_plain_recursion(seed):
    model, (X, _) = LinearTree().fit(*mixed(seed=seed)), mixed(60, seed + 1, missing=0.25)
    prior = np.array(model.root_.counts) / model.root_.weight
    expected = [
        plain_descent(model, model.root_, dict(zip(X.names, row, strict=True)), inputs, prior)
        for row, inputs in zip(X.cells, model.encoding_(X.cells), strict=True)
    ]
    np.testing.assert_allclose(model.predict_proba(X), expected)


def test_training_rows_come_to_rest_where_they_were_counted():
    X, y = mixed(missing=0.2)
    model = LinearTree().fit(X, y)
    counts = np.zeros_like(model.tree_.counts)
    for node, rows, share in model.ends(X.cells):
        np.add.at(counts[node], y[rows], share)
    np.testing.assert_allclose(counts, model.tree_.counts * model.tree_.is_leaf[:, None], atol=1e-9)


def test_cupy_gives_the_same(cupy):
    X, y = mixed()
    expected = LinearTree().fit(X, y)
    with mlref.use_backend("cupy"):
        model = LinearTree()
        model.fit_explained(X, y, depth=1)
        np.testing.assert_allclose(model.predict_proba(X), expected.predict_proba(X))
    assert model.to_text() == expected.to_text()


def test_the_workings_add_up():
    (X, y), model = mixed(), LinearTree()
    working = model.fit_explained(X, y)
    assert assert_adds_up(working) and "P1 = softmax" in working["At the root"].to_text()
    assert model.to_text() == LinearTree().fit(X, y).to_text()
    for row in range(10):
        assert assert_adds_up(model.explain(X[row]))


@pytest.mark.parametrize(
    ("X", "y"),
    [
        ([[None, 1]] * 30, ["p", "q"] * 15),
        ([[f"id{i}"] for i in range(200)], ["p", "q"] * 100),
        ([[1e308, 2e-310], [-1e308, 1e-310], [0, 0]] * 20, ["p", "q", None] * 20),
    ],
)
def test_awkward_tables(X, y):
    model = LinearTree()
    assert model.fit_explained(X, y).to_text() and model.explain(X[0]).to_text()
    np.testing.assert_allclose(model.predict_proba(X).sum(axis=1), 1)


def test_size_picture_and_pickle(tmp_path):
    model = pickle.loads(pickle.dumps(LinearTree().fit(IRIS.X, IRIS.y)))
    assert model.n_nodes_ == 2 * model.n_leaves_ - 1 and model.depth_ >= 2
    model.plot(tmp_path / "tree.dot", max_nodes=5)
    assert "P1(" in (tmp_path / "tree.dot").read_text(encoding="utf-8")


@pytest.mark.parametrize("name", ["rows_per_input", "min_leaf", "max_depth", "confidence"])
def test_bad_parameters(name):
    with pytest.raises(mlref.InputError, match=f"{name} must be"):
        LinearTree(**{name: -1}).fit(IRIS.X, IRIS.y)


def test_the_command(run):
    result = run("fit", "iris", "--model", "linear-tree", "--explain")
    assert result.status == 0 and "softmax" in result.out


def test_the_rounding_of_built_attributes_is_set_and_stated():
    iris = mlref.datasets.load("iris")
    model = LinearTree(decimals=2).fit(iris.X, iris.y)
    doubled = 200 * model.tree_.tests.threshold[~model.tree_.is_leaf]  # midway between hundredths
    assert doubled == pytest.approx(doubled.round()) and "(decimals=2)" in model.to_text()
