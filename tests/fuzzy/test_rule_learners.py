"""Fuzzy rules without a tree, against known figures and plain loops."""

import itertools
import math
import re
from dataclasses import astuple

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from pytest import approx

import mlref
from mlref.fuzzy import (
    NEFCLASS,
    ClusterRules,
    FuzzyID3,
    GeneticRules,
    GridRules,
    Inference,
    Variable,
    certainty,
)
from mlref.fuzzy.dangling import overlaps
from mlref.fuzzy.rules.nefclass import corners_of, tuned

IRIS = mlref.datasets.load("iris")
DAYS = {"temperature": [10, 14, 18, 22, 26, 30], "wind": [4, 16, 10, 0, 20, 8]}
SWIM = ["no", "no", "yes", "yes", "no", "yes"]


def cloud(seed, rows=40):
    random = np.random.default_rng(seed)
    X = random.random((rows, 2))
    return X, (X.sum(axis=1) + random.normal(0, 0.2, rows) > 1) * 1


def degrees(model, rule, row):
    variables = model.rules_.vocabulary.variables
    return [float(list(variables[v].terms.values())[t](row[v])) for v, (t,) in rule.conditions]


# The grid


@pytest.mark.parametrize(("terms", "rules", "right"), [(2, 16, 101), (3, 62, 141), (4, 129, 139)])
def test_ishibuchis_figures_for_iris(terms, rules, right):
    """As recalled from Ishibuchi, Nozaki, Yamamoto and Tanaka (1995)."""
    model = GridRules(terms=terms, cells="all").fit(IRIS.X, IRIS.y)
    assert (len(model.rules_.rules), round(150 * model.score(IRIS.X, IRIS.y))) == (rules, right)


def test_the_six_days_by_hand():
    model = GridRules(terms=2).fit(DAYS, SWIM)
    certainties = [0.26 / 1.66, 0.74 / 1.34, 1.36 / 1.44, 0.36 / 1.56]
    assert [rule.truth for rule in model.rules_.rules] == approx(certainties)
    scores = model.explain([25, 5]).values["scores"]
    assert scores == approx([0.1875 * certainties[3], 0.5625 * certainties[2]])


def test_occupied_cells_are_those_of_the_nearest_centres():
    X, y = cloud(0, rows=12)
    nearest = np.rint(3 * (X - X.min(axis=0)) / np.ptp(X, axis=0)).astype(int)
    rules = GridRules(terms=4).fit(X, y).rules_.rules
    assert {tuple(t for _, (t,) in r.conditions) for r in rules} == set(map(tuple, nearest))


def test_a_grid_with_no_rules_is_saved_and_predicts_the_prior(tmp_path):
    mlref.save(GridRules().fit([["a"], ["a"]], ["p", "q"]), tmp_path / "m.json")
    model = mlref.load(tmp_path / "m.json")
    assert "no rules" in str(model) and model.predict_proba([["a"]]).tolist() == [[0.5, 0.5]]


@given(st.lists(st.integers(0, 50), min_size=2, max_size=5), st.integers(1, 9))
def test_certainty_is_a_share_whatever_the_scale(beta, scale):
    assert 0 <= certainty(beta) <= 1
    assert certainty(np.multiply(beta, scale)) == approx(certainty(beta))


@pytest.mark.parametrize(
    ("model", "shape"),
    [
        (GridRules(cells="all"), (20, 30)),
        (GeneticRules(population=10_000), (2500, 2)),
        (ClusterRules(), (70_000, 1)),
        (NEFCLASS(epochs=100_000), (1000, 3)),
    ],
)
def test_too_much_work_is_refused(model, shape):
    X = np.random.default_rng(0).random(shape)
    with pytest.raises(mlref.InputError, match=r"limit|more than"):
        model.fit(X, X[:, 0] > 0.5)


# Clusters


def plain_centres(points, r):
    """Chiu's procedure, as he states it."""
    P = [sum(math.exp(-4 * math.dist(p, q) ** 2 / r**2) for q in points) for p in points]
    first, centres = max(P), []
    while True:
        k = P.index(top := max(P))
        if top <= 0.15 * first:
            return centres
        if (
            top <= 0.5 * first
            and min(math.dist(points[k], c) for c in centres) / r + top / first < 1
        ):
            P[k] = 0
            continue
        centres.append(points[k])
        for i, p in enumerate(points):
            P[i] -= top * math.exp(-4 * math.dist(p, points[k]) ** 2 / (1.25 * r) ** 2)


@pytest.mark.parametrize(("seed", "r"), list(itertools.product(range(3), (0.35, 0.6))))
def test_the_class_is_that_of_the_nearest_of_chius_centres(seed, r):
    X, y = cloud(seed, rows=60)
    unit = (X - X.min(axis=0)) / np.ptp(X, axis=0)
    centres = [plain_centres(unit[y == c].tolist(), r) for c in (0, 1)]
    distances = [[min(math.dist(p, c) for c in own) for own in centres] for p in unit]
    model = ClusterRules(radius=r, epochs=0).fit(X, y)
    assert len(model.rules_.rules) == sum(map(len, centres))
    assert model.rules_.memberships(X) == approx(np.exp(-4 * np.square(distances) / r**2), abs=1e-6)


def test_an_epoch_goes_down_the_numerical_slope_of_chius_error():
    X, y = cloud(4)
    X = (X - X.min(axis=0)) / np.ptp(X, axis=0)

    def bells(epochs):  # rules by columns by (centre, width)
        base = ClusterRules(epochs=epochs, rate=0.01).fit(X, y).rules_
        terms = [list(variable.terms.values()) for variable in base.vocabulary.variables.values()]
        found = [[astuple(terms[v][t]) for v, (t,) in rule.conditions] for rule in base.rules]
        return np.array(found), np.array([rule.label for rule in base.rules])

    def error(at):
        mu = np.exp(-(((X[:, None] - at[..., 0]) / at[..., 1]) ** 2) / 2).prod(axis=2)
        sides = [(m[labels == c].max(), m[labels != c].max()) for m, c in zip(mu, y, strict=True)]
        return np.mean([(1 - own + rival) ** 2 / 2 for own, rival in sides])

    (start, labels), (after, _) = bells(0), bells(1)
    nudges = 1e-6 * np.eye(start.size).reshape(-1, *start.shape)
    slope = np.array([(error(start + h) - error(start - h)) / 2e-6 for h in nudges])
    assert (start - after).ravel() == approx(0.01 * slope, abs=1e-8)


def test_a_search_for_clusters_that_is_cut_short_says_so():
    assert "per_class=2" in str(ClusterRules(radius=0.1, per_class=2).fit(*cloud(0)))


# The genetic search


def test_the_search_finds_planted_rules_among_noise():
    X = np.random.default_rng(0).random((200, 6))
    y = (X[:, 1] > 0.5) != (X[:, 4] > 0.5)
    planted = {(((1, (a,)), (4, (b,))), int(a != b)) for a in (0, 1) for b in (0, 1)}
    for generations in (0, 100):
        model = GeneticRules(terms=2, population=20, generations=generations).fit(X, y)
        assert (planted <= {rule[:2] for rule in model.rules_.rules}) == (generations > 0)


def test_each_bred_rule_has_ishibuchis_class_and_certainty_and_wins_a_row():
    X, y = cloud(1)
    model = GeneticRules(generations=10).fit(X, y)
    rules = model.rules_.rules
    strength = np.array([[math.prod(degrees(model, rule, row)) for row in X] for rule in rules])
    for rule, s in zip(rules, strength, strict=True):
        own, other = s[y == rule.label].sum(), s[y != rule.label].sum()
        assert rule.truth == approx((own - other) / s.sum())
    support = strength * [[rule.truth] for rule in rules]
    assert (support >= support.max(axis=0) - 1e-6).any(axis=1).all()


def test_more_generations_are_never_worse_on_the_training_rows():
    X, y = cloud(2, rows=80)
    scores = [GeneticRules(generations=n).fit(X, y).score(X, y) for n in (0, 5, 30)]
    assert scores == sorted(scores) and scores[0] < scores[-1]


# NEFCLASS


def test_an_epoch_is_the_mean_of_nauck_and_kruses_steps():
    X, y = cloud(3)
    model = NEFCLASS(epochs=0, rate=0.1).fit(X, y)
    base = model.rules_
    before = [corners_of(variable) for variable in base.vocabulary.variables.values()]
    expected, errors = np.array(before), []
    for row, label in zip(X, y, strict=True):
        met = {rule: degrees(model, rule, row) for rule in base.rules}
        outputs = [max(min(d) for rule, d in met.items() if rule.label == c) for c in (0, 1)]
        errors.append([(c == label) - outputs[c] for c in (0, 1)])
        for rule, d in met.items():
            delta = min(d) * (1 - min(d)) * errors[-1][rule.label]
            v, (t,) = rule.conditions[d.index(min(d))]
            a, b, c = before[v][t]
            step = 0.1 * delta * (c - a)
            db = step * np.sign(row[v] - b)
            expected[v, t] += np.array([db - step, db, db + step]) / len(X)
    after = model.after_epoch(base, X, np.array(errors) / len(X)).vocabulary.variables
    for v, variable in after.items():  # a shoulder has no outer foot
        assert corners_of(variable).ravel()[1:-1] == approx(expected[v].ravel()[1:-1])
        assert corners_of(variable) != approx(before[v])


def test_tuning_lowers_the_training_error():
    X = np.linspace(0, 1, 40)[:, None]
    y = X[:, 0] > 0.42  # the terms start out crossing at 0.5
    scores = [NEFCLASS(terms=2, epochs=n).fit(X, y).score(X, y) for n in (0, 50)]
    assert scores[0] < scores[1]


@settings(max_examples=30)
@given(st.lists(st.floats(-1, 1), min_size=8, max_size=8))
def test_tuned_terms_stay_in_order_and_leave_no_hole(steps):
    variable = tuned(Variable.around("x", [0, 1, 2, 3]), np.reshape(steps, (4, 2)))
    assert (np.diff(corners_of(variable)[:, 1]) > 0).all()
    assert variable.memberships(np.linspace(-9, 12, 500)).any(axis=1).all()


# A value with no branch

X_TERMS = Variable.around("x", [0, 5, 10])
WAYS = "node", "match"


def test_overlaps_are_the_highest_crossings():
    u, values = np.linspace(0, 10, 20_001), np.array([0, 2, 6.5, 10])
    widened = 1 - abs(u - values[:, None]) / 10
    crossings = np.minimum(widened[:, :, None], X_TERMS.memberships(u)).max(axis=1)
    assert overlaps(X_TERMS, values) == approx(crossings, abs=1e-3)


def test_only_a_value_with_no_branch_at_all_is_matched():
    X, y = {"x": [5] * 2 + [10] * 6}, ["a"] * 2 + ["b"] * 6
    models = (FuzzyID3(variables=[X_TERMS], inference=Inference(no_branch=w)) for w in WAYS)
    node, match = (m.fit(X, y).predict_proba({"x": [0, 2.5, -9, None, 8]})[:, 0] for m in models)
    assert node == approx([0.25, 0.625, 0.25, 0.5, 0.4])
    assert match == approx([2 / 3, 0.625, 2 / 3, 0.5, 0.4])


def test_a_nominal_value_with_no_branch_matches_all_equally():
    X = {"first": list("aaaaaaaabbbbbbbb"), "second": list("ppqqqqqqrrqqqqqq")}
    y = list("xxyyyyyyzzzzzzzz")
    models = (FuzzyID3(inference=Inference(no_branch=way)).fit(X, y) for way in WAYS)
    node, match = (model.predict_proba([["a", "r"]])[0] for model in models)
    assert (node, match) == (approx([0.25, 0.75, 0]), approx([0.5, 0.5, 0]))


def test_a_centre_is_named_by_its_row_in_the_table_that_was_given():
    X, y = {"x": [5, 5, 0, 1, 2, 8, 9, 10]}, [None, None, *"aaabbb"]
    text = mlref.explain(ClusterRules(), X, y).to_text()
    assert re.findall(r"^\W*([ab])\W+(\d+)\W", text, re.MULTILINE)[:2] == [("a", "4"), ("b", "7")]
