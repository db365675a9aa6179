"""The fuzzy trees beside a plain recursion, beside ID3, and on awkward input."""

import json
import pickle

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from pytest import approx

import mlref
from mlref.criteria import gini, impurity_decrease
from mlref.display.fuzzy_charts import membership_functions
from mlref.evaluation import cross_validate
from mlref.fuzzy import (
    FuzzyID3,
    FuzzyRules,
    Inference,
    Janikow,
    PengFlach,
    SoftTree,
    Trapezoid,
    Triangle,
    Variable,
    YuanShaw,
    fuzzy_class,
)
from mlref.fuzzy.growth import FuzzyRouter
from mlref.fuzzy.id3 import CRITERIA
from mlref.fuzzy.terms import CENTRES, c_means
from mlref.kernels import memberships
from mlref.pruning import CostComplexity, ErrorBased, MinimumError, ReducedError
from mlref.trees import ID3
from tests.fuzzy.plain import Plain, answer, assert_same_tree, dense
from tests.generate import random_table
from tests.workings import assert_adds_up

IRIS, SPORTS = mlref.datasets.load("iris"), mlref.datasets.load("sports")
NO_THRESHOLDS = {"purity": 1, "min_leaf": 0, "min_weight": 0}


def random_memberships(random, rows, terms, missing=0.0):
    degrees = random.random((rows, terms)) * (random.random((rows, terms)) < 0.6)
    degrees[np.arange(rows), random.integers(terms, size=rows)] = random.uniform(0.6, 1, rows)
    degrees[random.random(rows) < missing] = np.nan
    return degrees


@settings(max_examples=60)
@given(
    st.integers(0, 10**6),
    st.sampled_from(list(CRITERIA)),
    st.sampled_from(["min", "product"]),
    *[st.booleans()] * 3,
)
def test_the_tree_and_its_answers_are_the_recursions(
    seed, criterion, t_norm, missing, fuzzy, weighted
):
    random, rows = np.random.default_rng(seed), 40
    variables = [random_memberships(random, rows, terms, 0.15 * missing) for terms in (2, 3, 3)]
    X = {f"v{v}:t{t}": mu for v, terms in enumerate(variables) for t, mu in enumerate(terms.T)}
    X["crisp"] = random.permutation(np.arange(rows) % 3).astype(str).astype(object)
    variables.append(np.eye(3)[X["crisp"].astype(int)])
    classes = random_memberships(random, rows, 3) if fuzzy else np.eye(3)[np.arange(rows) % 3]
    weights = random.choice([0.5, 1, 3], rows) if weighted else np.ones(rows)

    model = FuzzyID3(criterion=criterion, t_norm=t_norm)
    model.fit(X, classes if fuzzy else classes.argmax(axis=1), weights)
    plain = Plain(variables, classes, weights, model).grow(np.ones(rows))
    assert_same_tree(model.root_, plain)
    answers = np.array([answer(plain, [terms[row] for terms in variables]) for row in range(rows)])
    assert model.predict_proba(X) == approx(answers / answers.sum(axis=1, keepdims=True))


@settings(max_examples=25)
@given(st.integers(0, 10**6), st.sampled_from(["min", "product", "lukasiewicz"]))
def test_with_crisp_memberships_it_is_id3(seed, t_norm):
    X, y = random_table(seed, 80, [2, 3, 4, 3], classes=3)
    fuzzy, crisp = FuzzyID3(t_norm=t_norm, **NO_THRESHOLDS).fit(X, y), ID3().fit(X, y)
    new = random_table(seed + 1, 50, [2, 3, 4, 3])[0]
    assert fuzzy.to_text() == crisp.to_text()
    assert fuzzy.predict_proba(new) == approx(crisp.predict_proba(new))

    columns = {f"{a.name}:{v}": (X[a.name] == v) * 1 for a in X.attributes for v in a.labels}
    assert FuzzyID3(t_norm=t_norm, **NO_THRESHOLDS).fit(columns, y).to_text() == crisp.to_text()


def test_a_function_serves_as_the_criterion():
    def by_gini(split):
        return impurity_decrease(split.table, gini)

    weather, model = mlref.datasets.load("weather"), FuzzyID3(criterion=by_gini)
    root = model.fit_explained(weather.X, weather.y)["At the root"]
    assert root.values["merit"] == approx([0.116, 0.019, 0.092, 0.031], abs=5e-4)
    assert "Test outlook: it has the highest merit, 0.116." in root.to_text()
    assert model.score(weather.X, weather.y) == 1


@pytest.mark.parametrize("learner", [FuzzyID3, Janikow, YuanShaw, FuzzyRules])
def test_the_defaults_learn_from_a_raw_table(learner):
    assert cross_validate(learner(), IRIS.X, IRIS.y, folds=3).accuracy > 0.85


@pytest.mark.parametrize("centres", CENTRES)
def test_centres_find_three_heaps_whatever_the_unit(centres):
    y = np.arange(300) % 3
    x = np.array([0, 10, 20])[y] + np.random.default_rng(0).normal(size=300)
    for unit in (1, 1e-200, 1e200):
        model = FuzzyID3(terms=3, centres=centres).fit({"x": x * unit}, y)
        low, medium, high = model.variables_["x"].terms.values()
        assert np.array([low.c, medium.b, high.b]) / unit == approx([0, 10, 20], abs=1.5)


@pytest.mark.parametrize("centres", CENTRES)
@pytest.mark.parametrize("rows", [200, 20_000])
def test_a_rare_flag_keeps_its_own_term(centres, rows):
    flag = (np.arange(rows) < 6) * 1
    model = FuzzyID3(centres=centres, purity=1).fit({"x": flag}, flag)
    assert model.score({"x": flag}, flag) == 1


def test_c_means_sees_every_row_of_a_long_column():
    x = np.random.default_rng(0).exponential(size=3000).round(3) ** 3
    v = np.quantile(x, [0.25, 0.75], method="inverted_cdf")
    while True:
        u = np.abs(x - v[::-1, None]) ** 2 / ((x - v[:, None]) ** 2).sum(axis=0)
        v, before = u**2 @ x / (u**2).sum(axis=1), v
        if np.abs(v - before).max() <= 1e-3 * np.ptp(x):
            break
    low, high = FuzzyID3(terms=2).fit({"x": x}, x > 1).variables_["x"].terms.values()
    assert [low.c, high.b] == approx(v)


def test_c_means_runs_until_it_settles():
    x = np.linspace(0, 1, 201)
    centres = np.sort(c_means(np.linspace(0, 0.1, 12), x))
    assert centres == approx(1 - centres[::-1], abs=1e-3)  # the values are symmetric


def test_kohonens_draws_are_a_parameter_that_the_model_states():
    model = YuanShaw(draws=1).fit({"x": [0, 1, 2, 3, 10]}, list("aabbb"))
    low, medium, high = model.variables_["x"].terms.values()
    assert [low.c, medium.b, high.b] == [1, 5, 10]  # the median pulls 0 half way to 2
    assert "draws=1)" in str(model)
    assert "draws" not in YuanShaw().fit(SPORTS.X, SPORTS.y).to_text()


def test_the_default_is_exact_where_rows_follow_many_paths():
    X, y = random_table(0, 60, [None] * 6, gaps=0.1, distinct=1000)
    model = FuzzyID3(terms=2, t_norm="min").fit(X, y)
    variables, classes = dense(model, X), np.asarray(y)[:, None] == model.header_.classes
    plain = Plain(variables, classes * 1.0, np.ones(60), model).grow(np.ones(60))
    assert_same_tree(model.root_, plain)
    answers = np.array([answer(plain, [terms[row] for terms in variables]) for row in range(60)])
    assert model.predict_proba(X) == approx(answers)
    assert FuzzyID3(terms=2, t_norm="min", max_paths=8).fit(X, y).predict_proba(X) != approx(
        answers
    )


@pytest.mark.parametrize("learner", [FuzzyID3, Janikow, YuanShaw, PengFlach, SoftTree])
def test_too_many_pieces_are_refused_and_max_paths_is_a_stated_remedy(learner, monkeypatch):
    X, y = random_table(0, 200, [None] * 4, gaps=0.2, distinct=1000)
    exact = learner().fit(X, y)
    answers = exact.predict_proba(X)
    monkeypatch.setattr(memberships, "MAX_PIECES", 220)
    assert exact.predict_proba(X) == approx(answers)  # a few rows at a time
    with pytest.raises(mlref.InputError, match=r"over 220 pieces.*max_paths=8"):
        learner().fit(X, y)
    assert "max_paths" not in exact.to_text()
    assert "approximation" in (text := str(learner(max_paths=8).fit(X, y)))
    assert "max_paths=8" in text


def test_rules_state_the_limits_of_their_tree():
    assert "max_depth=3" in str(FuzzyRules().fit(IRIS.X, IRIS.y))
    text = str(FuzzyRules(model=FuzzyID3(max_paths=2, max_depth=9)).fit(IRIS.X, IRIS.y))
    assert "max_paths=2" in text and "max_depth" not in text


@pytest.mark.parametrize("option", [{}, {"max_paths": 8}, {"t_norm": "lukasiewicz"}], ids=str)
def test_merging_where_a_term_has_no_child_of_its_own(option):
    data = mlref.datasets.load("diabetes")
    model = Janikow(merge=0.8, **option).fit(data.X, data.y)
    tree, inner = model.tree_, np.flatnonzero(~model.tree_.is_leaf)
    branches = [len(tree.tests.subsets[node] or range(5)) for node in tree.parent[1:]]
    assert any(tree.tests.subsets[inner]) and (tree.branch[1:] < branches).all()
    assert model.score(data.X, data.y) > 0.75  # the majority is 0.65


@pytest.mark.parametrize("g1", ["min", "product"])
@pytest.mark.parametrize("leaf", ["shares", "counts"])
@pytest.mark.parametrize("across", ["sum", "best"])
def test_under_min_the_commoner_class_of_the_leaves_wins(g1, leaf, across):
    X = {"x:low": [1] * 10 + [0] * 10, "x:high": [0] * 10 + [1] * 10}
    inference = Inference(g1=g1, g2="min", leaf=leaf, across=across)
    for depth in (0, 1):
        model = Janikow(inference=inference, max_depth=depth).fit(X, list("aaaabbbbbbaaabbbbbbb"))
        for row in ({"x:low": 1, "x:high": 0}, {"x:low": 0.2, "x:high": 0.1}):
            working = model.explain(row)
            assert working.values["probabilities"][1] > 0.59 and assert_adds_up(working)


def test_a_level_holds_at_most_max_paths_entries_for_each_row(monkeypatch):
    most, divide = [], FuzzyRouter.divide

    def watched(self, level, tests):
        below = divide(self, level, tests)
        most.append(np.bincount(below.rows.entries.row).max())
        return below

    monkeypatch.setattr(FuzzyRouter, "divide", watched)
    X, y = random_table(0, 300, [None] * 9, gaps=0.1, distinct=1000)
    model = FuzzyID3(terms=2, max_paths=4).fit(X, y)
    assert len(most) > 5 and max(most) == 4
    # Pieces past the limit are answered where they stop, so no part of a row is lost.
    assert model.explain({}).values["scores"].sum() == approx(1)


def test_looking_ahead_finds_xor_among_noise():
    X = np.random.default_rng(1).integers(2, size=(64, 8)).astype(str)
    X[:, 6], X[:, 7] = np.arange(64) % 2, np.arange(64) // 2 % 2
    y = X[:, 6] != X[:, 7]
    plain, ahead = (FuzzyID3(look_ahead=weight).fit(X, y) for weight in (0, 1))
    assert plain.root_.attribute.name not in ("x6", "x7")
    assert ahead.root_.attribute.name in ("x6", "x7") and ahead.n_leaves_ == 4 < plain.n_leaves_


def test_the_texture_is_that_of_a_loop_over_pairs():
    cells, classes = SPORTS.X.cells, SPORTS.y.degrees
    pairs = [(x, y) for x in range(16) for y in range(16) if x != y]
    distance = np.abs(cells[:, None] - cells)
    radius = 3 * np.sort(distance.sum(axis=2))[:, 1].mean()
    expected = []
    for columns in ([0, 1, 2], [3, 4, 5], [6, 7], [8, 9]):
        others, L = np.delete(distance, columns, axis=2).sum(axis=2), []
        for child in cells.T[columns]:
            mu = np.minimum(child[:, None], classes)
            W = sum(np.outer(mu[x], mu[y]) for x, y in pairs if others[x, y] <= radius + 1e-9)
            L.append((2 * W.trace() - W.sum()) / W.sum())
        expected.append(np.average(L, weights=cells[:, columns].sum(axis=0)))
    root = mlref.explain(FuzzyID3(look_ahead=1), SPORTS.X, SPORTS.y)["At the root"].values
    assert root["classifiability"] == approx(expected)
    assert root["total"] == approx(root["gain"] + expected)


@pytest.mark.parametrize(
    "option",
    [
        {"purity": 0.8},
        {"min_weight": 20},
        {"min_entropy": 0.7},
        {"merge": 0.8},
        {"pruning": ErrorBased()},
        {"pruning": MinimumError()},
    ],
)
@pytest.mark.parametrize("learner", [FuzzyID3, Janikow])
def test_each_way_to_keep_a_tree_small(learner, option):
    whole, small = (learner(**s).fit(IRIS.X, IRIS.y) for s in ({}, option))
    assert 2 < small.n_leaves_ < whole.n_leaves_ and small.score(IRIS.X, IRIS.y) > 0.9


@pytest.mark.parametrize("learner", [FuzzyID3, Janikow, YuanShaw])
def test_a_value_that_no_term_covers_is_in_the_nearest(learner):
    terms = {
        "low": Triangle(60, 90, 120),
        "high": Triangle(130, 150, 180),
        "very high": Trapezoid(150, 170, 180, 180),
    }
    X, y = {"x": [90, 90, 90, 20, 150, 150, 175, 200]}, list("aaaabbcc")
    model = learner(variables=[Variable("x", terms)]).fit(X, y)
    counts = [child.counts for _, child in model.root_.branches]
    assert np.array(counts) == approx(np.array([[4, 0, 0], [0, 2, 1 / 6], [0, 0, 2]]))
    beyond = {"x": [-1e308, 60, 120, 124, 126, 130, 181, 1e308]}
    assert "".join(model.predict(beyond)) == "aaaabbcc"
    assert model.predict_proba({"x": [181]}).tolist() == [[0, 0, 1]]


@pytest.mark.parametrize(
    ("model", "X", "y", "message"),
    [
        (
            FuzzyID3(),
            {"a:x": [0, 1.2], "a:y": [1, 0]},
            [0, 1],
            "row 2 of the columns 'a:…' has 1.2",
        ),
        (FuzzyID3(), [[1], [2]], [[0, 1], [-0.5, 1]], "row 2 of the class"),
        (FuzzyID3(variables=[Variable.around("agee", [1])]), {"age": [1]}, [0], "mean 'age'"),
        (FuzzyID3(pruning=ReducedError()), [[1]], [0], "counts alone"),
        (FuzzyID3(t_norm="max"), [[1]], [0], "t_norm called 'max'"),
        (FuzzyID3(criterion=3), [[1]], [0], "criterion called 3"),
        (FuzzyID3(criterion=lambda split: split.table.max()), IRIS.X, IRIS.y, "from the end"),
        (FuzzyID3(look_ahead=1), np.arange(40_000)[:, None], [0, 1] * 20_000, "every pair"),
    ],
)
def test_mistakes(model, X, y, message):
    with pytest.raises(mlref.InputError, match=message):
        model.fit(X, y)


def test_a_fuzzy_class_follows_its_rows():
    rows = np.arange(3, 16)
    y = pickle.loads(pickle.dumps(SPORTS.y))[rows]
    assert y.degrees.tolist() == SPORTS.y.degrees[3:].tolist()
    split = cross_validate(FuzzyID3(), SPORTS.X, SPORTS.y, folds=2)
    train, test = split.splits[0].train, split.splits[0].test
    alone = FuzzyID3().fit(SPORTS.X[train], SPORTS.y[train])
    assert split.probabilities[test] == approx(alone.predict_proba(SPORTS.X[test]))
    assert fuzzy_class([[0, 0], [np.nan, 1], [0.2, 0.1]]).tolist() == [None, None, "0"]


@pytest.mark.parametrize("learner", [FuzzyID3, YuanShaw, FuzzyRules])
def test_a_table_of_memberships_serves_as_y(learner):
    y = dict(zip(SPORTS.y.declaration.classes, SPORTS.y.degrees.T, strict=True))
    model, expected = learner().fit(SPORTS.X, y), learner().fit(SPORTS.X, SPORTS.y)
    assert model.predict_proba(SPORTS.X) == approx(expected.predict_proba(SPORTS.X))
    assert model.score(SPORTS.X, y) == expected.score(SPORTS.X, SPORTS.y)


def test_the_working_says_which_evidence_its_tables_ignore():
    working = YuanShaw().fit_explained(SPORTS.X, SPORTS.y)
    assert "less than 0.5 in a term counts as 0" in working["At the root"].to_text()
    hot = working["Where Temperature = Hot"].to_text()  # the node itself has 4.1, 2.3 and 1.2
    assert "less than 0.5 in this node" in hot and "G(4, 2, 1)" in hot
    assert "counts as 0" not in working["Where Temperature = Cool"].to_text()


def test_rules_explain_only_the_terms_that_they_use():
    model = FuzzyRules(model=FuzzyID3(terms=3, centres="quantiles", max_depth=3))
    model.fit(IRIS.X, IRIS.y)
    assert "sepallength" in model.model_.to_text() and "sepallength" not in model.to_text()


def test_a_written_variable_takes_the_name_of_its_column():
    model = FuzzyID3(variables=[Variable.around("Age", [1, 2])]).fit(
        {"age": [1, 2] * 2}, [0, 1] * 2
    )
    assert list(model.variables_) == ["age"]


def test_a_file_of_memberships(run, write):
    text = "a:lo;a:hi;k:yes;k:no\n" + "0,9;0,1;1;0\n0,2;0,8;0,25;0,75\n" * 4
    file = write(text)
    for target in ([], ["--target", "K"]):
        options = ["--model", "fuzzy-id3", "--test", file, "--json", *target]
        report = json.loads(run("fit", file, *options).out)
        assert report["model"]["text"].startswith("a = lo: yes (4.4/0.6)")
        assert report["test"]["accuracy"] == 1
    status, _, err = run("fit", write(text + "1;0;1,5;0\n"))
    assert status == 1 and "line 10" in err and "not a membership" in err


@pytest.mark.parametrize(
    "model",
    [FuzzyID3(criterion=criterion) for criterion in CRITERIA]
    + [Janikow(merge=0.8), YuanShaw(), FuzzyID3(look_ahead=1, max_depth=2)]
    + [Janikow(max_depth=2, max_paths=2, inference=Inference(g2="min", across="best"))],
    ids=repr,
)
def test_cupy_gives_numpys_result(cupy, model):
    X, y = random_table(3, 150, [None, 3, None, 30, None], classes=3, gaps=0.1, weighted=True)
    for data in ((X, y), (SPORTS.X, SPORTS.y)):
        with mlref.use_backend("cupy"):
            working = model.fit_explained(*data).to_text()
            answers, row = model.predict_proba(data[0]), model.explain(data[0][0]).to_text()
        assert working == model.fit_explained(*data).to_text()
        assert answers == approx(model.predict_proba(data[0]))
        assert row == model.explain(data[0][0]).to_text()


def test_a_node_whose_pieces_are_all_too_weak_to_go_on_is_a_leaf():
    X, y = random_table(1, 200, [None] * 6, gaps=0.1, distinct=6)
    tree = Janikow(terms=3, max_paths=4, min_leaf=0, min_weight=0).fit(X, y).tree_
    assert (tree.is_leaf == (tree.n_children == 0)).all()


def test_pruning_a_test_that_max_paths_left_with_one_branch():
    X, y = random_table(1, 200, [None] * 6, gaps=0.1, distinct=6)
    model = Janikow(terms=3, max_paths=2, min_leaf=0, min_weight=0)
    assert 1 in model.fit(X, y).tree_.n_children
    model.pruning = CostComplexity(alpha=0.001)
    assert 1 not in model.fit(X, y).tree_.n_children and model.depth_ > 0


def test_the_picture_of_a_variable_draws_its_memberships():
    x = Variable("$a<b$", {"_low": Triangle(0, 1, 3), "high": Triangle(1, 3, 4)})
    chart = membership_functions(x, [2, np.nan])
    low, high, _ = chart.axes.lines
    assert [np.interp(1.5, *line.get_data()) for line in (low, high)] == approx([0.75, 0.25])
    assert "$a&lt;b$" in chart.to_svg() and "_low" in chart.to_svg()
