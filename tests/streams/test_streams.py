"""Hoeffding trees: known figures, a slow rewrite, river's answers, and any cutting into batches."""

import json
import math
import pickle
import tracemalloc
from itertools import pairwise
from statistics import NormalDist

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import mlref
from mlref import InputError
from mlref.bayes import NaiveBayes
from mlref.criteria import information_gain
from mlref.kernels.streams import SortedColumns
from mlref.streams import VFDT, FuzzyVFDT, VFDTc, hoeffding_bound, hoeffding_tree, prequential
from mlref.streams.hoeffding_tree import Batch, Question
from mlref.streams.vfdt import SortedValues
from tests.benchmarks.harness import noisy
from tests.streams import record_river
from tests.streams.plain import Plain

EVERY = pytest.mark.parametrize("kind", [VFDT, VFDTc, FuzzyVFDT])
EAGER = {"n_min": 15, "delta": 0.05, "tau": 0.2}


def mixed(rows, seed=0, classes=3, missing=0.1):
    """Lists of two numbers and two labels. Some labels, and the last class, come only late."""
    random = np.random.default_rng(seed)
    X, y = [], []
    for n in range(rows):
        a, b = round(random.normal(), 1), float(random.integers(6))
        colour = "zyxwv"[random.integers(2 + 3 * n // rows)]
        shape = "pq"[random.integers(2)]
        score = (a > 0) + (colour in "zw") + (b > 3 and shape == "p") + (random.random() < 0.15)
        y.append(f"class {score % (classes if 3 * n > rows else 2)}")
        X.append([None if n and random.random() < missing else v for v in (a, colour, b, shape)])
    return X, y


def tally(values, y):
    rows = Batch(np.c_[np.array(values, float)], np.array(y), np.ones(len(y)))
    return SortedValues(np.array([0]), SortedColumns.empty(1)).plus(rows, 2)


def test_the_figures_of_the_bound():
    assert [round(hoeffding_bound(n), 4) for n in (200, 1000)] == [0.2007, 0.0898]
    assert hoeffding_bound(3224) < 0.05 < hoeffding_bound(3223)
    assert hoeffding_bound(200, classes=4) == pytest.approx(2 * 0.2007, abs=1e-4)


@EVERY
def test_two_equal_attributes_tie_until_row_3400(kind):
    y = np.arange(3400) % 2
    X = np.c_[y, y]
    model = kind().partial_fit(X[:3399], y[:3399])
    assert model.n_leaves_ == 1
    assert model.partial_fit(X[3399:], y[3399:]).root_.attribute.name == "x0"
    checks = mlref.explain(kind(), X, y)["At the root"].values["checks"]
    assert [check.n for check in checks] == list(range(200, 3401, 200))
    assert [check.verdict for check in checks] == ["wait"] * 16 + ["tie"]
    assert "0.201" in mlref.explain(kind(), X, y).to_text()


def test_the_five_values_of_the_search_trees():
    five = tally([5, 2, 8, 5, 7], [0, 0, 1, 1, 1])
    assert five.table(Question(0, 5))[1].tolist() == [[2, 1], [0, 2]]  # the root of VFDTc's tree
    lefts = [five.table(Question(0, value))[1][0] for value in (2, 5, 7)]
    assert np.array(lefts).tolist() == [[1, 0], [2, 1], [2, 2]]
    assert (lefts[1] - lefts[0]).tolist() == [1, 1]  # the root of fVFDT's
    assert five.gains(n=5, least=1)[0, [0, 2, 3]] == pytest.approx(
        [0.3219, 0.4200, 0.1710], abs=5e-5
    )


def test_the_soft_cut_of_temperature():
    weather = mlref.datasets.load("weather-numeric")
    temperature = tally(weather.X["temperature"], (weather.y == "no") * 1)
    soft, crisp = (temperature.table(Question(0, 71.5, width=width))[1] for width in (4, 0))
    assert soft.tolist() == [[4.25, 2], [4.75, 3]]
    assert information_gain([soft, crisp]) == pytest.approx([0.0035, 0.0013], abs=5e-5)


def questions_of(node, path=()):
    found = {}
    if node and node.attribute:
        threshold = node.threshold and pytest.approx(node.threshold)
        found[path] = (int(node.attribute.name[1:]), threshold)
        for key, (_, child) in zip(node.attribute.labels or (0, 1), node.branches, strict=True):
            found |= questions_of(child, (*path, key))
    return found


@pytest.mark.parametrize("kind", [VFDT, VFDTc])
@pytest.mark.parametrize(
    ("seed", "missing", "weighted"), [(0, 0, 0), (1, 0.1, 0), (2, 0, 1), (3, 0.1, 1)]
)
def test_against_one_row_at_a_time(kind, seed, missing, weighted):
    X, y = mixed(700, seed, missing=missing)
    weights = np.random.default_rng(seed).uniform(0.2, 2, len(y)) if weighted else np.ones(len(y))
    plain = Plain(exact=kind is VFDTc, **EAGER)
    for row in zip(X, y, weights.tolist(), strict=True):
        plain.learn(*row)
    assert len(plain.tests()) > 3
    assert questions_of(kind(**EAGER).fit(X, y, weights).root_) == plain.tests()


@pytest.mark.parametrize(("kind", "leaves"), [(VFDT, "mc"), (VFDTc, "nba")])
def test_against_river(kind, leaves):
    record, leads = json.loads(record_river.FILE.read_text()), []
    for name, X, y, X_test, y_test in record_river.streams():
        river, model = record[f"{name}, {leaves}"], kind()
        working = model.fit_explained(X, y)
        leads.append(model.score(X_test, y_test) - river["accuracy"])
        assert model.tree_.tests.column[0] == river["root"]
        if name == "nominal":  # the gains are then the very same
            assert working["At the root"].values["checks"][-1].n == river["first_split"]
    assert np.mean(leads[:3]) > -0.01 and leads[3] == 0  # one stream alone varies by two points


@EVERY
@pytest.mark.parametrize("megabytes", [200, 0.03])
@settings(max_examples=4)
@given(seed=st.integers(0, 99), cuts=st.lists(st.integers(1, 500), max_size=8), ask=st.booleans())
def test_the_tree_does_not_depend_on_the_batches(kind, megabytes, seed, cuts, ask):
    X, y = mixed(500, seed)
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(hoeffding_tree, "REVIEW_CELLS", 400)
        whole, model = (
            kind(megabytes=megabytes, **EAGER).fit(X, y),
            kind(megabytes=megabytes, **EAGER),
        )
        for start, end in pairwise([0, *sorted(cuts), 500]):
            model.partial_fit(X[start:end], y[start:end], classes=sorted(set(y)))
            if ask:
                model = pickle.loads(pickle.dumps(model))
                model.predict(X[:5])
    assert model.to_text() == whole.to_text()
    assert model.predict_proba(X) == pytest.approx(whole.predict_proba(X))


@EVERY
def test_files_in_chunks_and_classes_that_come_late(kind, write):
    X, y = mixed(900)
    lines = (
        ",".join("" if v is None else str(v) for v in [*x, c]) for x, c in zip(X, y, strict=True)
    )
    path = write("a,colour,b,shape,class\n" + "\n".join(lines))
    data, model = mlref.read(path), kind(**EAGER)
    working = model.fit_file(path, rows=37, depth=2)
    assert working.to_text() == mlref.explain(kind(**EAGER), data.X, data.y, depth=2).to_text()
    assert model.classes_.tolist() == ["class 0", "class 1", "class 2"]


def test_a_value_that_is_new_at_a_test_gets_a_branch():
    model = VFDT().partial_fit([["a"], ["b"]] * 100, ["no", "yes"] * 100)
    model.partial_fit([["c"]] * 3, ["maybe"] * 3)
    assert model.to_text() == "x0 = a: no (100.0)\nx0 = b: yes (100.0)\nx0 = c: maybe (3.0)"
    assert model.predict([["c"], [None], ["never seen"]]).tolist() == ["maybe", "no", "no"]


def test_a_stream_sorted_by_time_does_not_grow_an_endless_chain():
    time = np.arange(4000)
    assert VFDT(n_min=20, delta=0.1).fit(time[:, None], time // 15 % 2).depth_ == 100


def test_the_caller_may_reuse_its_arrays():
    X, y = noisy(5000, columns=5)
    model, buffer = VFDT(), np.empty((100, 5))
    for start in range(0, 5000, 100):
        buffer[:] = X[start : start + 100]
        model.partial_fit(buffer, y[start : start + 100])
    assert model.to_text() == VFDT().fit(X, y).to_text()


@pytest.mark.parametrize(("kind", "megabytes"), [(VFDT, 0.08), (VFDTc, 0.5), (FuzzyVFDT, 0.5)])
def test_memory_stays_under_the_cap(kind, megabytes, monkeypatch):
    monkeypatch.setattr(hoeffding_tree, "REVIEW_CELLS", 8000)
    X, y = noisy(20_000, columns=8)
    free = kind(tau=0.13).fit(X, y)
    tracemalloc.start()
    model = kind(tau=0.13, megabytes=megabytes)
    for start in range(0, len(y), 1000):  # a block at a time
        assert (
            model.partial_fit(X[start : start + 1000], y[start : start + 1000]).megabytes_
            <= megabytes
        )
    held = tracemalloc.get_traced_memory()[0]
    accuracy, leaves = model.score(X, y), model.n_leaves_
    del model
    really_used = held - tracemalloc.get_traced_memory()[0]
    tracemalloc.stop()
    assert really_used <= megabytes * 1e6 < free.megabytes_ * 1e6
    assert leaves > 8 and accuracy > free.score(X, y) - 0.05


def test_a_leaf_that_was_switched_off_comes_back_when_it_errs(monkeypatch):
    monkeypatch.setattr(hoeffding_tree, "REVIEW_CELLS", 400)
    random = np.random.default_rng(0)
    X = random.random((8000, 2))
    y = np.where(X[:, 0] < 0.5, 0, 1)
    y[4000:] = np.where(X[4000:, 0] < 0.5, X[4000:, 1] < 0.5, 1)  # the left side changes
    model = VFDTc(megabytes=0.05, naive_bayes=False).partial_fit(X[:4000], y[:4000])
    assert "x1" not in model.to_text()
    assert "x1" in model.partial_fit(X[4000:], y[4000:]).to_text()


def test_an_unsplit_leaf_is_naive_bayes():
    vote = mlref.datasets.load("vote")
    ours = VFDTc(n_min=100, delta=1e-300).fit(vote.X, vote.y).predict_proba(vote.X)
    theirs = NaiveBayes().fit(vote.X, vote.y).predict_proba(vote.X)
    odds = (ours[:, 0] / ours[:, 1]) / (theirs[:, 0] / theirs[:, 1])
    assert odds == pytest.approx((267 / 168) / (268 / 169))  # only its prior is not smoothed


def test_naive_bayes_on_intervals_by_hand():
    model = VFDTc(m=0).fit([[0.0], [1], [1], [9], [None]], ["a", "a", "b", "b", "b"])
    a, b = 2 / 5 * (2 + 1) / (2 + 3), 3 / 5 * (1 + 1) / (2 + 3)  # three intervals, each 3 wide
    assert model.predict_proba([[2.5], [-7], [None]])[:, 0] == pytest.approx(
        [a / (a + b)] * 2 + [0.4]
    )
    assert "0.600" in model.explain([2.5]).to_text()


def test_the_intervals_are_smoothed_towards_a_normal_density():
    x, y = np.array([0.0, 1, 1, 9]), np.array(["a", "a", "b", "b"])
    products = []
    for own in x[:2], x[2:]:
        values, weights = [*own, *x], [1, 1, *[1 / 4] * 4]  # one more row, spread as all are
        mean = np.average(values, weights=weights)
        deviation = np.average((values - mean) ** 2, weights=weights) ** 0.5
        share = NormalDist(mean, deviation).cdf(4.5)
        products.append(((own < 4.5).sum() + 1 + 50 * share) / (2 + 2 + 50))
    answer = VFDTc(bins=2).fit(x[:, None], y).predict_proba([[2.5]])[0]
    assert answer == pytest.approx(products / np.sum(products))


def test_a_new_leaf_uses_its_numbers_at_once():
    random = np.random.default_rng(0)
    X = random.normal(size=(2300, 2))
    y = np.where(X[:, 0] > 0, 0, np.where(X[:, 1] > 0, 1, 2))
    model = VFDTc().fit(X[:400], y[:400])
    assert model.n_leaves_ == 2
    assert model.score(X[400:], y[400:]) > 0.9  # the leaves' majorities would get 0.75


def test_vfdtc_keeps_up_with_river_on_correlated_columns():
    X, y, X_test, y_test = record_river.correlated()
    river = json.loads(record_river.FILE.read_text())["correlated"]
    assert VFDTc().fit(X, y).score(X_test, y_test) > river["accuracy"] - 0.015


def test_the_approximations_are_parameters_and_the_tree_states_them():
    x = np.tile(np.arange(200.0), 20)[:, None]
    y = x[:, 0] > 100
    assert VFDT(thresholds=200).fit(x, y).root_.threshold == 100
    assert "(thresholds=16)" in str(VFDT().fit(x, y))
    assert "(bins=10)" in str(VFDTc().fit(x, y))
    y = np.arange(8400) % 3  # two equal columns tie until the bound falls below tau, at row 8,099
    checks = mlref.explain(VFDTc(min_growth=0), np.c_[y, y], y)["At the root"].values["checks"]
    assert checks[-1].n == 8200
    assert "(min_growth=0.0625)" in str(VFDTc().fit(np.c_[y, y], y))
    assert "groups" in repr(prequential(VFDT(), [(x, x[:, 0] > 100)]))


def test_no_width_is_vfdtc_and_a_ramp_blends_two_leaves():
    X, y = mixed(900)
    assert FuzzyVFDT(width=0, **EAGER).fit(X, y).to_text() == VFDTc(**EAGER).fit(X, y).to_text()
    x = np.tile(np.arange(10.0), 20)
    model = FuzzyVFDT(width=1, naive_bayes=False).fit(x[:, None], x > 4)
    width = math.sqrt(99 / 12)
    assert f"<= 4.5 ± {width / 2:.3g}: False (100.0/6.52)" in model.to_text()
    assert f"4.5 ± {width / 2:.3g}" in model.to_dot()
    left, wrong = 0.5 + 0.5 / width, (0.5 - 0.5 / width) / 5
    assert model.predict_proba([[4]])[0, 0] == pytest.approx(
        left * (1 - wrong) + (1 - left) * wrong
    )
    assert len(model.explain([4])["The blend"].steps) == 3


def test_a_row_has_few_pieces_and_they_add_up():
    X, y = noisy(3000, columns=5)
    model = FuzzyVFDT(width=6, min_membership=0.2, **EAGER).fit(X, y)
    assert model.predict_proba(X).sum(axis=1) == pytest.approx(1)
    assert 1 < max(len(model.explain(row).sections) - 1 for row in X[:10]) <= 5


@EVERY
def test_prequential_is_the_plain_loop(kind):
    X, y = mixed(150)
    model, right = kind(**EAGER).partial_fit(X[:1], y[:1], sorted(set(y))), 0
    for x, label in zip(X[1:], y[1:], strict=True):
        right += model.predict([x])[0] == label
        model.partial_fit([x], [label])
    tested = kind(**EAGER)
    result = prequential(tested, [(X[:60], y[:60]), (X[60:], y[60:])], group=1)
    assert (result.confusion.sum(), result.accuracy) == (149, pytest.approx(right / 149))
    assert tested.to_text() == model.to_text()


@EVERY
@pytest.mark.filterwarnings("error")
def test_awkward_columns(kind):
    random, n = np.random.default_rng(0), 600
    y = random.integers(2, size=n)
    X = {
        "huge": (y + random.random(n) - 1) * 1.7e308,
        "tiny": random.integers(3, size=n) * 5e-324,
        "constant": np.ones(n),
        "empty": np.full(n, np.nan),
        "late": np.where(np.arange(n) < 300, np.nan, y),
        "id": [f"row {i}" for i in range(n)],
    }
    model = kind().fit(X, y)
    assert model.root_.attribute.name == "huge" and model.score(X, y) > 0.9
    assert model.predict_proba(X).sum(axis=1) == pytest.approx(1)
    assert "is missing" in model.explain({"tiny": 0}).to_text()
    assert kind().fit([[1.0]], ["a"]).predict([[2.0]]).tolist() == ["a"]
    assert kind(n_min=1).fit([[1.0], [2], [3]], [0, 1, 0], [1e11, 1e-90, 1]).n_leaves_ >= 1
    assert "digraph" in model.to_dot()


def test_later_batches_with_nothing_to_teach_and_with_other_columns():
    model = VFDT().partial_fit({"a": [1, 2], "b": ["u", "v"]}, ["x", "y"], classes=["z", "y", "x"])
    model.partial_fit({"b": [], "a": []}, []).partial_fit({"b": ["u"], "a": [3]}, [None])
    assert model.to_text() == ": y (2.0/1.0)" and model.classes_.tolist() == ["x", "y", "z"]
    with pytest.raises(InputError, match="lacks columns"):
        model.partial_fit({"a": [1]}, ["x"])
    with pytest.raises(InputError, match="is not a number"):
        model.partial_fit({"a": ["many"], "b": ["u"]}, ["x"])


@pytest.mark.parametrize(
    "parameter",
    [
        {"delta": 0},
        {"tau": -1},
        {"n_min": 0.5},
        {"megabytes": 0},
        {"width": -1},
        {"naive_bayes": "x"},
    ],
)
def test_bad_parameters(parameter):
    with pytest.raises(InputError, match=next(iter(parameter))):
        FuzzyVFDT(**parameter).fit([[1]], [0])


@EVERY
def test_it_stays_on_the_cpu_under_cupy(kind, cupy):
    X, y = mixed(300)
    with mlref.use_backend("cupy"):
        inside = kind(**EAGER).fit(X, y).predict_proba(X)
    assert (inside == kind(**EAGER).fit(X, y).predict_proba(X)).all()
