"""Figures from the papers' examples, and small cases worked by hand."""

import numpy as np
import pytest
from pytest import approx

import mlref
from mlref.criteria import entropy
from mlref.fuzzy import FuzzyID3, Inference, Janikow, Trapezoid, Triangle, Variable, YuanShaw
from mlref.fuzzy.criteria import ambiguity, as_ratio, extended_gain, fuzzy_gain, fuzzy_table
from mlref.fuzzy.id3 import FuzzyDescent
from mlref.fuzzy.refinements import (
    classifiability,
    co_occurrence,
    dependency,
    merged_branches,
    similarity,
)
from mlref.fuzzy.sets import T_NORMS
from mlref.fuzzy.terms import c_means, kohonen
from mlref.kernels.entries import Entries
from mlref.trees import sketch

SPORTS = mlref.datasets.load("sports")
FOUR_PLACES = {"abs": 6e-5}


def scores(model, field, where="At the root"):
    return mlref.explain(model, SPORTS.X, SPORTS.y)[where].values[field]


def blend(inference, strengths):
    tree = sketch(("a", [3, 1], [1, 4])).tree_
    ends = Entries(np.array([1, 2]), np.array([0, 0]), np.array(strengths))
    return FuzzyDescent(tree, inference, None).scores(ends, 1, T_NORMS[inference.g2])[0]


def test_janikows_inference():
    two = blend(Janikow().inference, [min(0.7, 0.6), min(0.3, 0.6)])
    assert two == approx([2.1, 1.8]) and two / two.sum() == approx([0.5385, 0.4615], **FOUR_PLACES)
    equal = Variable("y", {"a": Triangle(9, 10, 11), "b": Triangle(19, 20, 21)})
    unequal = Variable("y", {"a": Trapezoid(8.5, 9.5, 10.5, 11.5), "b": Triangle(19, 20, 21)})
    assert (equal.defuzzify(two), unequal.defuzzify(two)) == approx((14.615, 13.0), abs=5e-4)


def test_umanos_inference():
    two = blend(Inference(), [0.7 * 0.6, 0.3 * 0.6])
    assert two / two.sum() == approx([0.585, 0.415])


@pytest.mark.parametrize(
    ("parameters", "expected"),
    [
        ({"g2": "min"}, [0.6 + 0.2, 0.25 + 0.3]),
        ({"g2": "min", "leaf": "counts"}, [4 * 0.6 + 5 * 0.2, 4 * 0.25 + 5 * 0.3]),
        ({"inside": "majority", "leaf": "counts"}, [0.6 * 3, 0.3 * 4]),
        ({"across": "best", "leaf": "counts"}, [0.6 * 3, 0.6 * 1]),
    ],
)
def test_the_other_operators(parameters, expected):
    assert blend(Inference(**parameters), [0.6, 0.3]) == approx(expected)


def test_the_best_leaf_is_the_strongest_however_narrowly_and_equals_share_the_answer():
    best = Inference(across="best")
    assert blend(best, [0.5, 0.5001]) == approx([0.5001 * 0.2, 0.5001 * 0.8])
    assert blend(best, [0.5, 0.5]) == approx([0.5 * (0.75 + 0.2), 0.5 * (0.25 + 0.8)])


@pytest.mark.parametrize(
    ("g1", "strength"), [("min", 0.6), ("product", 0.42), ("lukasiewicz", 0.3)]
)
def test_g1_joins_the_matches_on_a_path(g1, strength):
    X = {"a:1": [1, 1, 0, 0], "a:2": [0, 0, 1, 1], "b:1": [1, 0, 1, 0], "b:2": [0, 1, 0, 1]}
    tree = FuzzyID3(min_leaf=0, inference=Inference(g1=g1)).fit(X, list("ynnn"))
    working = tree.explain({"a:1": 0.7, "a:2": 0.3, "b:1": 0.6, "b:2": 0.4})
    assert working.values["scores"][1] == approx(strength)


def test_the_naive_gain_can_be_negative():
    table = fuzzy_table([[0.6, 0.4], [0.5, 0.5]], np.eye(2), node=[1.0, 0.4])
    assert table.tolist() == [[0.6, 0.4], [0.4, 0.4]]
    gain = extended_gain(table)
    figures = entropy([1, 0.4]), fuzzy_gain([1, 0.4], table), gain, as_ratio(gain, table)
    assert figures == approx((0.8631, -0.1207, 0.0072, 0.0073), **FOUR_PLACES)


@pytest.mark.parametrize(
    ("t_norm", "criterion", "field", "expected"),
    [
        ("min", "gain", "gain", [0.1152, 0.2007, 0.0113, 0.0607]),
        ("min", "extended_gain", "extended_gain", [0.1312, 0.2118, 0.0184, 0.0738]),
        ("product", "gain", "gain", [0.1930, 0.2305, 0.0155, 0.1037]),
        ("product", "gain_ratio", "ratio", [0.1267, 0.1478, 0.0169, 0.1083]),
    ],
)
def test_gains_on_the_sports_table(t_norm, criterion, field, expected):
    model = FuzzyID3(t_norm=t_norm, criterion=criterion)
    assert scores(model, field) == approx(expected, **FOUR_PLACES)


@pytest.mark.parametrize(
    ("alpha", "where", "own", "expected"),
    [
        (0.5, "At the root", None, [0.5175, 0.4804, 0.8400, 0.5508]),
        (0.5, "Where Temperature = Hot", 0.4479, [0.4215, None, 0.5021, 0.5228]),
        (0.5, "Where Temperature = Mild", 0.8274, [0.8501, None, 0.8000, 0.3571]),
        (0, "At the root", None, [0.6217, 0.5611, 0.8648, 0.6586]),
        (0, "Where Temperature = Hot", 0.5075, [0.5168, None, None, None]),
    ],
)
def test_ambiguities_on_the_sports_table(alpha, where, own, expected):
    left, fall = (scores(YuanShaw(alpha=alpha), f, where) for f in ("ambiguity", "reduction"))
    for found, figure in zip([*left, left[0] + fall[0]], [*expected, own], strict=True):
        assert figure is None or found == approx(figure, **FOUR_PLACES)


def rules(**parameters):
    text = str(YuanShaw(**parameters).fit(SPORTS.X, SPORTS.y).rules_)
    for words in ("if ", "Temperature is ", "Outlook is ", "Wind is ", "Plan is ", "truth "):
        text = text.replace(words, "")
    return text.splitlines()


def test_yuan_and_shaws_six_rules():
    six = [
        "Hot and Sunny then Swimming (0.85)",
        "Hot and Cloudy then Swimming (0.72)",
        "Hot and Rain then Weight_lifting (0.73)",
        "Mild and Windy then Weight_lifting (0.81)",
        "Mild and Not_windy then Volleyball (0.78)",
        "Cool then Weight_lifting (0.88)",
    ]
    assert rules(simplify=False) == six
    assert rules() == [*six[:2], "Rain then Weight_lifting (0.89)", *six[3:]]
    assert rules(alpha=0)[0] == "Hot then Swimming (0.67)"


def test_the_rules_miss_cases_2_and_8_and_tie_on_16():
    model = YuanShaw().fit(SPORTS.X, SPORTS.y)
    assert (np.flatnonzero(model.predict(SPORTS.X) != SPORTS.y) + 1).tolist() == [2, 8]
    assert model.explain(SPORTS.X[15]).values["scores"].tolist() == [0.5, 0.5, 0]
    assert model.explain({}).values["scores"].tolist() == [1, 1, 1]  # all conditions are met


def test_kohonens_centres_and_their_terms():
    centres = kohonen([0, 5, 10], [1, 9, 4, 10, 0, 6])
    assert centres == approx([0.4167, 4.9286, 9.7333], **FOUR_PLACES)
    terms = Variable.around("x", [0, 5, 10]).memberships([-9, 1, 5, 99])
    assert terms == approx(np.array([[1, 0, 0], [0.8, 0.2, 0], [0, 1, 0], [0, 0, 1]]))


def test_jensen_and_shens_dependencies():
    data, inf = mlref.datasets.load("jensen-shen"), np.inf
    terms = {"N": Trapezoid(-inf, -inf, -0.5, 0), "Z": Triangle(-0.5, 0, 0.5)}
    variables = {name: Variable(name, terms) for name in "abc"}
    classes = np.asarray(data.y)[:, None] == np.array(["no", "yes"])
    for names, sixths in {"a": 2, "b": 2.4, "c": 1.6, "ab": 3.4, "bc": 3.2, "abc": 3.4}.items():
        memberships = [variables[name].memberships(data.X[name]) for name in names]
        assert 6 * dependency(memberships, classes) == approx(sixths)
    tree = FuzzyID3(variables=list(variables.values()), criterion="rough", min_leaf=0)
    root = mlref.explain(tree, data.X, data.y)["At the root"].values
    assert 6 * root["dependency"] == approx([2, 2.4, 1.6]) and root["column"] == 1


def test_texture_tells_aabb_from_abab():
    near = abs(np.arange(4) - np.arange(4)[:, None]) == 1
    aabb, abab = np.eye(2)[[0, 0, 1, 1]], np.eye(2)[[0, 1, 0, 1]]
    assert co_occurrence(near, aabb, aabb).tolist() == [[2, 1], [1, 2]]
    W = [co_occurrence(near, classes, classes) for classes in (aabb, abab)]
    assert classifiability(W) == approx([1 / 3, -1])
    assert entropy(aabb.sum(axis=0)) == entropy(abab.sum(axis=0))


def test_sunny_merges_with_cloudy():
    table = fuzzy_table(SPORTS.X.cells[:, :3], SPORTS.y.degrees)
    pairs = similarity(table)[[0, 1, 0], [1, 2, 2]]
    assert pairs == approx([0.7335, 0.6827, 0.5227], **FOUR_PLACES)
    assert merged_branches(table, 0.7) == [[0, 1], [2]]
    assert merged_branches(table, 0.6) == [[0], [1], [2]]  # only one would be left

    outlook = SPORTS.X[:, :3]
    tree = FuzzyID3(t_norm="min", merge=0.7).fit(outlook, SPORTS.y)
    told = mlref.explain(tree, outlook, SPORTS.y)["Merging"]
    assert told.values["similarity"] == approx(similarity(table))
    assert told.steps[-1] == "Merge Sunny with Cloudy."
    (words, merged), _ = tree.root_.branches
    either = np.minimum(outlook.cells[:, :2].sum(axis=1, keepdims=True), 1)
    assert words == "in {Sunny, Cloudy}" and tree.n_leaves_ == 2
    assert merged.counts == approx(np.minimum(either, SPORTS.y.degrees).sum(axis=0))
    day = {"Outlook:Sunny": 0.5, "Outlook:Cloudy": 0.5, "Outlook:Rain": 0}
    assert tree.explain(day).values["scores"] == approx(np.divide(merged.counts, merged.weight))


def test_clustering_in_a_context():
    x, f = [0, 1, 4, 5], np.array([1, 0.5, 0.5, 1])
    assert c_means([0.5, 4.5], x, f, rounds=1) == approx([0.1984, 4.8016], **FOUR_PLACES)
    assert c_means([0.5, 4.5], x, f) == approx([0.1881, 4.8119], **FOUR_PLACES)
    assert c_means([0, 5], [0, 5]).tolist() == approx([0, 5])  # a value on a centre


def test_ambiguity_runs_from_0_to_the_logarithm_of_the_classes():
    assert ambiguity([[0, 0, 0], [0, 7, 0], [2, 2, 2]]) == approx([0, 0, np.log(3)])
