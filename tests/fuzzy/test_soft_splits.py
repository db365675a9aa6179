"""Peng and Flach's tree, and Olaru and Wehenkel's, against hand figures and brute force."""

import pickle
from dataclasses import replace
from itertools import pairwise

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from scipy.optimize import least_squares
from sklearn.tree import DecisionTreeRegressor

import mlref
from mlref.criteria import information_gain
from mlref.data import Attribute, Table, examples
from mlref.display import charts
from mlref.estimates import TOLERANCE
from mlref.fuzzy import PengFlach, SoftTree
from mlref.fuzzy.soft.peng_flach import left_weight
from mlref.fuzzy.soft.soft_tree import Targets
from mlref.fuzzy.soft.tuning import Sample, backfit, collapses, held_out_weights, refit
from mlref.induction.rules import Choice
from mlref.pruning import MEstimate, ReducedError
from mlref.trees import C45, CART, ID3
from tests.generate import random_table
from tests.workings import assert_adds_up

BOTH = pytest.mark.parametrize("learner", [PengFlach, SoftTree])
MIXED = [None, 3, None, 5]
seeds = st.integers(0, 10_000)


def slanted(rows, seed=0):
    random = np.random.default_rng(seed)
    X = random.normal(size=(rows, 2))
    return X, (X.sum(axis=1) + random.normal(0, 0.5, rows) > 0) * 1


def memberships(node, cells, weight=1.0):
    """Each node with every row's membership in it, by plain recursion."""
    weight = weight * np.ones(len(cells))
    yield node, weight
    if node.attribute is None:
        return
    value, width = cells[:, node.tree.tests.column[node.number]], node.width
    subsets = node.tree.tests.subsets[node.number]
    if node.threshold is not None:
        left = np.clip(0.5 - (value - node.threshold) / width, 0, 1) if width else None
        left = value <= node.threshold if left is None else left
        parts, missing = [left, 1 - left], np.isnan(value)
    else:
        groups = subsets or [[v] for v in range(len(node.attribute.labels))]
        parts = [np.isin(value, group) for group in groups]
        missing = ~np.any(parts, axis=0)
    family = [(part, child) for part, (_, child) in zip(parts, node.branches, strict=True) if child]
    total = sum(child.weight for _, child in family)
    for part, child in family:
        yield from memberships(child, cells, weight * np.where(missing, child.weight / total, part))


def output(root, cells):
    leaves = [(node, mu) for node, mu in memberships(root, cells) if node.attribute is None]
    return sum(np.multiply.outer(mu, node.label) for node, mu in leaves)


def test_the_weather_table_at_a_soft_cut():
    weather = mlref.datasets.load("weather-numeric")
    temperature, no = weather.X["temperature"], (weather.y == "no") * 1

    def table(width):
        before, on_ramp = temperature < 71.5 - width / 2, abs(temperature - 71.5) < width / 2
        sums = (np.bincount(no, each) for each in (before, on_ramp, on_ramp * temperature))
        left = left_weight(*sums, 71.5, width)
        return np.array([left, np.bincount(no) - left])

    soft, crisp = table(4), table(0)
    assert soft.tolist() == [[4.25, 2], [4.75, 3]]
    assert information_gain([soft, crisp]) == pytest.approx([0.0035, 0.0013], abs=5e-5)

    for width, gain in ((4 / temperature.std(), 0.0035), (0, 0.0013)):
        found = mlref.explain(PengFlach(width=width), weather.X, weather.y)["temperature"].values
        assert found["gains"][found["thresholds"] == 71.5] == pytest.approx([gain], abs=5e-5)


def best_soft_cut(value, y, weight, deviations, min_leaf):
    """The greatest fuzzy gain, by putting every row to every ramp."""
    known = ~np.isnan(value) & (weight > 0)
    share, value, y, weight = (
        weight[known].sum() / weight.sum(),
        value[known],
        y[known],
        weight[known],
    )
    distinct, best = np.unique(value), 0
    for low, high in pairwise(distinct):
        if len(set(y[(value == low) | (value == high)])) > 1:
            width = deviations * np.cov(value, aweights=weight, bias=True) ** 0.5
            left = np.clip(0.5 - (value - (low + high) / 2) / width, 0, 1)
            table = np.array([np.bincount(y, weight * side) for side in (left, 1 - left)])
            if table.sum(axis=1).min() >= min_leaf - 1e-6:
                best = max(best, share * information_gain(table))
    return best


@settings(max_examples=10)
@given(seeds, st.sampled_from([0.2, 0.5, 3]), st.sampled_from([0, 0.15]), st.booleans())
def test_every_node_has_the_cut_of_greatest_fuzzy_gain(seed, width, missing, weighted):
    X, y = random_table(seed, 50, [None] * 2, classes=3, gaps=missing, weighted=weighted)
    data = examples(X, y)
    model = PengFlach(width=width, pruning=None, max_depth=4).fit(X, y)
    for node, weight in memberships(model.root_, X.cells, data.weights):
        assert node.counts == pytest.approx(np.bincount(data.y, weight, 3), abs=1e-9)
        if node.attribute:
            known = ~np.isnan(value := X[node.attribute.name])
            left = np.clip(0.5 - (value[known] - node.threshold) / node.width, 0, 1)
            table = [np.bincount(data.y[known], weight[known] * s) for s in (left, 1 - left)]
            gain = weight[known].sum() / weight.sum() * information_gain(table)
            best = max(best_soft_cut(v, data.y, weight, width, 2) for v in X.cells.T)
            assert gain == pytest.approx(best, abs=1e-5)


@pytest.mark.parametrize("width", [0, 1e-12, 1e-5])
@pytest.mark.parametrize("name", ["iris", "glass"])
def test_no_width_gives_the_crisp_tree(name, width):
    data = mlref.datasets.load(name)
    soft = PengFlach(width=width, pruning=None, min_leaf=1).fit(data.X, data.y).tree_
    grower = CART(criterion="entropy").grower(examples(data.X, data.y).on_backend().rows())
    grower.splitter.thresholds = grower.splitter.thresholds._replace(tolerance=TOLERANCE)
    grower.choose = lambda score, _: Choice(score.gain, {"impossible": ~score.possible})
    crisp = grower.tree(pruning=None)
    np.testing.assert_array_equal(soft.tests.column, crisp.tests.column)
    np.testing.assert_array_equal(soft.tests.threshold, crisp.tests.threshold)


def test_on_nominal_attributes_it_is_id3():
    data = mlref.datasets.load("contact-lenses")
    soft = PengFlach(pruning=None, min_leaf=1).fit(data.X, data.y)
    assert soft.to_text() == ID3().fit(data.X, data.y).to_text()


V, Y = np.arange(6.0), np.array([1, 1, 0.8, 0.3, 0, 0])


def test_the_six_row_example_step_by_step():
    rows = Targets(Y, np.ones(6), np.zeros(6, int))
    crisp = np.ravel(rows.best_labels(V <= 2.5))
    assert crisp == pytest.approx([0.9333, 0.1, 0.0867], abs=5e-5)
    width, fit = rows.best_width(V - 2.5)
    assert width == pytest.approx([2], abs=1e-3)
    assert np.ravel(fit)[:2] == pytest.approx([1.0167, 0.0167], abs=5e-5)
    assert fit.error == pytest.approx([0.00333], abs=5e-6)


@pytest.mark.parametrize(
    ("tuning", "threshold", "labels"),
    [(None, 2.5, [1.0167, 0.0167]), ("refit", 2.5, [1.0167, 0.0167]), ("backfit", 2.6, [1, 0])],
)
def test_the_six_row_example_through_the_learner(tuning, threshold, labels):
    """A target of 0.8 is eight rows of the class and two of the other."""
    model = SoftTree(max_depth=1, held_out=0, tuning=tuning)
    root = model.fit(np.c_[[*V, *V]], ["a"] * 6 + ["b"] * 6, 10 * np.r_[Y, 1 - Y]).root_
    assert (root.threshold, root.width) == pytest.approx((threshold, 2), abs=2e-3)
    assert [child.label for _, child in root.branches] == pytest.approx(labels, abs=3e-4)


def test_backfitting_the_six_rows_leaves_no_error():
    start = SoftTree(max_depth=1, held_out=0, tuning=None)
    start.fit(np.c_[[*V, *V]], ["a"] * 6 + ["b"] * 6, 10 * np.r_[Y, 1 - Y])
    _, errors = backfit(start.trees_[0], Sample(V[:, None], Y, np.ones(6), None))
    assert errors[0] == pytest.approx(0.00333, abs=5e-6)
    assert errors[-1] == pytest.approx(0, abs=1e-12)


def test_a_regression_split_is_carts_and_then_the_best_width():
    X, y = slanted(2000)
    root = SoftTree(max_depth=1, held_out=0, tuning=None).fit(X, y).root_
    stump = DecisionTreeRegressor(max_depth=1).fit(X, y).tree_
    assert root.threshold == pytest.approx(stump.threshold[0], abs=1e-6)

    def error(width):
        left = np.clip(0.5 - (X[:, stump.feature[0]] - root.threshold) / width, 0, 1)
        return np.linalg.lstsq(np.c_[left, 1 - left], y)[1][0]

    assert error(root.width) <= min(map(error, np.linspace(0.05, 6, 120))) + 1e-3


def grown(X, y, **parameters):
    return SoftTree(held_out=0, tuning=None, **parameters).fit(X, y)


def with_ramps(model, ramps):
    model.trees_ = {0: ramps}
    return model.root_


@settings(max_examples=5)
@given(seeds)
def test_the_pruning_errors_are_those_of_the_smaller_trees(seed):
    X, y = random_table(seed, 90, MIXED, gaps=0.1)
    model, cells, target = grown(X[:60], y[:60], max_depth=4), X.cells[60:], (y[60:] == "c0") * 1.0
    ramps = model.trees_[0]
    sequence = collapses(ramps, Sample(cells, target, np.ones(30), None))
    misses = []
    for k in range(len(sequence.error)):
        tree = ramps.tree.cut(np.isin(np.arange(len(ramps.tree)), sequence.order[:k]))
        assert np.count_nonzero(~tree.is_leaf) == len(sequence.order) - k
        misses.append(abs(target - output(with_ramps(model, ramps.cut_to(tree)), cells)))
    errors = np.mean(misses, axis=1)
    assert sequence.error == pytest.approx(errors)
    limits = [errors.min() + m.std() / 30**0.5 for m in misses if m.mean() < errors.min() + 1e-12]
    assert sequence.choice(1) in [np.flatnonzero(errors <= limit + 1e-12)[-1] for limit in limits]


def test_refitting_is_least_squares():
    X, y = random_table(3, 200, MIXED, gaps=0.1, weighted=True)
    model, target, root = grown(X, y, max_depth=3), (y == "c0") * 1.0, X.weights**0.5
    design = np.array([mu for n, mu in memberships(model.root_, X.cells) if not n.attribute]).T
    labels = np.linalg.lstsq(design * root[:, None], target * root)[0]
    ramps, _ = refit(model.trees_[0], Sample(X.cells, target, X.weights, None))
    assert output(with_ramps(model, ramps), X.cells) == pytest.approx(design @ labels)


def test_backfitting_does_as_well_as_a_general_optimiser():
    X, y = slanted(1500)
    X[::9, 0] = np.nan
    model, target = grown(X, y, max_depth=2), 1.0 - y
    start = model.trees_[0]

    def misses(p):
        tests = start.tree.tests._replace(threshold=np.r_[p[:3], [np.nan] * 4])
        ramps = replace(start, tree=replace(start.tree, tests=tests), width=p[3:10], label=p[10:])
        return target - output(with_ramps(model, ramps), X)

    first = np.r_[start.tree.tests.threshold[:3], start.width, start.label]
    tuned, errors = backfit(start, Sample(X, target, np.ones(1500), None))
    assert errors == sorted(errors, reverse=True) and errors[-1] < 0.99 * errors[0]
    assert errors[-1] == pytest.approx(((target - output(with_ramps(model, tuned), X)) ** 2).sum())
    assert errors[-1] < 1.005 * 2 * least_squares(misses, first, max_nfev=30).cost


def test_backfitting_goes_on_until_it_has_converged():
    X, y = slanted(60)
    rows = Sample(X, 1.0 - y, np.ones(60), None)
    tuned, errors = backfit(grown(X, y, max_depth=3).trees_[0], rows)
    assert errors[-1] < 0.95 * errors[10] and backfit(tuned, rows)[1][-1] > 0.99 * errors[-1]


@settings(max_examples=5)
@given(seeds)
def test_predictions_are_membership_times_label(seed):
    X, y = random_table(seed, 120, [None, None, 2], gaps=0.1)
    peng, soft = (kind().fit(X, y) for kind in (PengFlach, SoftTree))
    assert peng.predict_proba(X) == pytest.approx(output(peng.root_, X.cells))
    assert soft.predict_proba(X)[:, 0] == pytest.approx(output(soft.root_, X.cells).clip(0, 1))


def test_pruning_keeps_each_nodes_own_ramp():
    X, y = slanted(400)
    whole, pruned = (PengFlach(**kept).fit(X, y) for kept in ({"pruning": None}, {}))
    lines = [[line.partition(":")[0] for line in str(m).splitlines()] for m in (whole, pruned)]
    assert set(lines[1]) < set(lines[0])
    assert PengFlach(pruning=MEstimate()).fit(X, y).predict_proba(X).min() > 0


def test_pieces_are_bounded_and_none_is_lost():
    X, y = slanted(300)
    model = PengFlach(width=4, pruning=None, max_paths=2).fit(X, y)
    tree = model.tree_
    assert model.depth_ > 4 and tree.counts[tree.is_leaf].sum() < 299
    ((_, ends),) = model.ramps_.ends(X, 2)
    assert np.bincount(ends.row).max() <= 2 * model.depth_ + 2
    assert np.bincount(ends.row, ends.weight) == pytest.approx(1)
    assert "too weak to go on" in model.explain([0, 0]).to_text(width=500)


def test_there_is_a_tree_for_each_class_but_one_does_for_two():
    iris = mlref.datasets.load("iris")
    assert list(SoftTree().fit(iris.X, iris.y).trees_) == [0, 1, 2]
    two = SoftTree().fit(iris.X[50:], iris.y[50:])
    assert list(two.trees_) == [1] and not two.predict_proba(iris.X)[:, 0].any()


def test_the_pruning_set_has_its_share_of_each_class():
    iris = mlref.datasets.load("iris")
    data = examples(iris.X, iris.y)
    first, second = (held_out_weights(data, 0.2, seed) for seed in (0, 1))
    assert np.bincount(data.y, first).tolist() == [10, 10, 10] and (first != second).any()


@BOTH
def test_it_beats_a_crisp_tree_on_a_slanted_boundary(learner):
    scores = [m().fit(*slanted(300)).score(*slanted(3000, seed=1)) for m in (learner, C45)]
    assert scores[0] > scores[1]


@BOTH
@pytest.mark.parametrize("seed", range(3))
def test_a_weight_of_two_is_two_copies(learner, seed):
    X, y = random_table(seed, 80, MIXED, classes=3, gaps=0.1)
    copies = np.random.default_rng(seed).integers(1, 4, 80)
    rows = np.arange(80).repeat(copies)
    weighted, repeated = learner().fit(X, y, copies), learner().fit(X[rows], y[rows])
    assert weighted.predict_proba(X) == pytest.approx(repeated.predict_proba(X), abs=1e-3)


@BOTH
@pytest.mark.parametrize("scale", [2.0**-900, 2.0**900])
def test_the_scale_of_the_numbers_does_not_matter(learner, scale):
    X, y = slanted(150)
    model = learner(**({"held_out": 0} if learner is SoftTree else {}), max_depth=3)
    expected = model.fit(X, y).predict_proba(X)
    assert model.fit(X * scale, y).predict_proba(X * scale) == pytest.approx(expected)


def odd_tables():
    X, y = slanted(60)
    days = np.datetime64("2020-01-01") + (X[:, 0] * 50).astype("timedelta64[D]")
    yield from {
        "one row": ([[1.0]], ["a"]),
        "one class": (X, ["a"] * 60),
        "constant": (np.ones((60, 1)), y),
        "a column of missing values": (np.c_[X, np.full(60, np.nan)], y),
        "nothing but missing values": (np.full((60, 1), np.nan), y),
        "the largest numbers": (np.tanh(X) * 1.79e308, y),
        "the smallest numbers": (np.round(X * 3) * 5e-324, y),
        "neighbouring numbers": (1 + np.round(X * 3) * 2.0**-52, y),
        "dates": ({"day": days}, y),
        "rows with no class": (X, [None, *"ab"] * 20),
        "only identifiers": ({"id": [f"r{i}" for i in range(60)]}, y),
        "enormous weights": (X, y, np.where(y, 1e10, 1e5)),
    }.items()


@BOTH
@pytest.mark.filterwarnings("error")
@pytest.mark.parametrize("name", dict(odd_tables()))
def test_odd_tables(learner, name):
    X, *rest = dict(odd_tables())[name]
    model = learner()
    assert model.fit_explained(X, *rest).to_text() and model.to_dot()
    assert model.predict_proba(X).sum(axis=1) == pytest.approx(1)
    assert model.explain(mlref.data.as_table(X)[0]).to_text()


@BOTH
def test_an_identifier_is_ignored(learner):
    X, y = slanted(90)
    model = learner()
    working = model.fit_explained({"id": [f"r{i}" for i in range(90)], "x": X[:, 0]}, y)
    assert model.root_.attribute.name == "x" and "'id'" in working["Identifiers"].to_text()


@pytest.mark.parametrize(
    ("model", "message"),
    [
        (PengFlach(width=-1), "width must be"),
        (PengFlach(pruning=ReducedError()), "counts alone"),
        (PengFlach(max_paths=0), "max_paths must be"),
        (SoftTree(min_leaf=0), "min_leaf must be"),
        (SoftTree(held_out=1), "held_out must be"),
        (SoftTree(tuning="backfitting"), "Did you mean 'backfit'"),
    ],
)
def test_bad_parameters(model, message):
    with pytest.raises(mlref.InputError, match=message):
        model.fit(*slanted(20))


def test_too_many_running_sums_are_refused():
    with pytest.raises(mlref.InputError, match="Round the numbers"):
        PengFlach().fit(np.c_[:20_000], np.arange(20_000) % 1000)


@BOTH
@pytest.mark.parametrize("max_paths", [None, 3])
def test_cupy_gives_numpys_model(learner, max_paths, cupy):
    X, y = random_table(1, 150, MIXED, classes=3, gaps=0.1, weighted=True)
    model = learner(max_paths=max_paths)
    expected, text = model.fit(X, y).predict_proba(X), model.to_text()
    with mlref.use_backend("cupy"):
        assert model.fit_explained(X, y).to_text() and model.explain(X[0]).to_text()
        assert model.predict_proba(X) == pytest.approx(expected, abs=1e-6)
    assert model.to_text() == text


@BOTH
def test_transfers_follow_levels_and_not_nodes(learner, stand_in):
    parameters = {"tuning": None, "held_out": 0} if learner is SoftTree else {"pruning": None}
    with mlref.use_backend("cupy"):
        model = learner(max_depth=7, **parameters).fit(*slanted(3000))
    assert model.n_nodes_ > 80 and stand_in.traffic["to host"] < 15 * 8


@BOTH
def test_the_workings_add_up_and_end_in_the_models_own_answers(learner):
    data = mlref.datasets.load("iris")
    model = learner()
    working = model.fit_explained(data.X, data.y)
    assert assert_adds_up(working) > 10 and working["The ramp"].values["width"] >= 0
    assert model.to_text() == learner().fit(data.X, data.y).to_text()
    for row in (data.X[70], data.X[133], [6, 3, None, None]):
        assert assert_adds_up(model.explain(row)) >= 2
    assert "share on the left" in model.explain([6, 3, 5, 1.65]).to_text()


@BOTH
def test_pictures_and_pickles(learner):
    X, y = random_table(0, 200, [None, None], classes=3)
    X = Table((Attribute("a -> n1\n  n2"), Attribute("<b>")), X.cells)
    model = pickle.loads(pickle.dumps(learner().fit(X, y)))
    svg = model.plot(max_nodes=1000).to_svg()
    assert svg.count('class="node"') == model.n_nodes_ and "a &#45;&gt; n1" in svg and "±" in svg
    assert model.plot(max_nodes=9).to_svg().count('class="node"') <= 9


def test_the_chart_shades_by_how_sure_each_model_is():
    X, y = slanted(100)
    chart = charts.crisp_and_soft(CART(max_depth=1).fit(X, y), PengFlach().fit(X, y), X, y)
    crisp, soft = (np.unique(axes.images[0].get_array()[..., 3]) for axes in chart.figure.axes)
    assert len(crisp) == 2 and len(soft) > 100


@pytest.mark.parametrize("name", ["peng-flach:width=1", "soft-tree:tuning=none"])
def test_the_command(run, name):
    result = run("fit", "iris", "--model", name, "--explain", "--cv", "0", "--plot", "tree.dot")
    assert result.status == 0 and "The ramp" in result.out and "±" in result.out
