"""Brute force, and what every method must do with every learner."""

from itertools import product

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from hypothesis.extra.numpy import arrays
from scipy import stats

import mlref
from mlref import pruning
from mlref.folds import k_fold
from mlref.pruning.fisher import exact_p_value
from mlref.trees import C45, CART, CTC, ID3, sketch
from tests.generate import random_table
from tests.workings import assert_adds_up

every_method = pytest.mark.parametrize("method", pruning.METHODS.values())


def prunings(node):
    """Every way to prune below a node, as the list of its leaves."""
    yield [node]
    if children := [child for _, child in node.branches if child]:
        for parts in product(*(list(prunings(child)) for child in children)):
            yield [leaf for part in parts for leaf in part]


def small_tree(seed):
    X, y = random_table(seed, 90, [None, None, None], classes=3, distinct=30)
    return CART(max_depth=4, pruning=None).fit(X[:50], y[:50]), X[50:], y[50:]


def reaches(root, row):
    """The numbers of the nodes on a row's path."""
    path = [root]
    while path[-1].attribute:
        value = row[int(path[-1].attribute.name[1:])]
        path.append(path[-1].branches[value > path[-1].threshold].child)
    return {node.number for node in path}


@settings(max_examples=40)
@given(st.integers(0, 10**6))
def test_reduced_error_gives_the_smallest_best_of_all_prunings(seed):
    tree, X, y = small_tree(seed)
    paths = [reaches(tree.root_, row) for row in X]
    wrong = {}
    for leaves in prunings(tree.root_):
        for leaf in leaves:
            if leaf.number not in wrong:
                wrong[leaf.number] = sum(
                    leaf.number in p and c != leaf.majority for p, c in zip(paths, y, strict=True)
                )
    best = min(
        (sum(wrong[n.number] for n in leaves), len(leaves)) for leaves in prunings(tree.root_)
    )
    pruned = tree.pruned(pruning.ReducedError(), X, y)
    assert ((pruned.predict(X) != y).sum(), pruned.n_leaves_) == best


@settings(max_examples=60)
@given(st.integers(0, 10**6), st.sampled_from([0, 0.005, 0.01, 0.013, 0.02, 0.03, 0.04, 0.1]))
def test_cost_complexity_gives_the_smallest_cheapest_of_all_prunings(seed, alpha):
    def cost(leaves):
        return round(sum(leaf.errors for leaf in leaves) / 50 + alpha * len(leaves), 9), len(leaves)

    tree = small_tree(seed)[0]
    pruned = tree.pruned(pruning.CostComplexity(alpha))
    assert cost(max(prunings(pruned.root_), key=len)) == min(map(cost, prunings(tree.root_)))


@pytest.mark.parametrize("block", [32, 2**15])
def test_cost_complexitys_cross_validation_is_that_of_separate_fits(monkeypatch, block):
    monkeypatch.setattr("mlref.kernels.blocks.CPU_BLOCK", block)
    X, y = random_table(3, 200, [None, None, None], distinct=50)
    model = CART(pruning=pruning.CostComplexity(folds=5))
    values = model.fit_explained(X, y)["The sequence of trees"].values
    alphas, wrong = values["alphas"], 0
    for split in k_fold((y == "c1") * 1, 5):
        tree = CART(pruning=None).fit(X[split.train], y[split.train])
        trees = [
            tree.pruned(pruning.CostComplexity(a)) for a in [*np.sqrt(alphas[:-1] * alphas[1:]), 1]
        ]
        wrong += np.array([(t.predict(X[split.test]) != y[split.test]).sum() for t in trees])
    assert values["error_rates"] == pytest.approx(wrong / 200)
    limit = wrong.min() + np.sqrt(wrong.min() * (200 - wrong.min()) / 200)
    assert model.n_leaves_ == values["leaves"][wrong <= limit].min()


@settings(max_examples=30)
@given(st.integers(0, 10**6))
def test_a_pruning_set_picks_the_best_critical_value(seed):
    tree, X, y = small_tree(seed)
    tried = [tree.pruned(pruning.CriticalValue(v)) for v in np.arange(0, 60, 0.25)]
    picked = tree.pruned(pruning.CriticalValue(), X, y)
    assert picked.score(X, y) >= max(other.score(X, y) for other in tried)


@settings(max_examples=60)
@given(
    st.sampled_from([ID3, C45, CART, CTC]),
    st.integers(0, 10**6),
    st.sampled_from([2, 5]),
    st.sampled_from([0, 0.15]),
)
def test_public_gives_the_mdl_tree_with_no_more_expansions(learner, seed, classes, gaps):
    arity = [2, 3, 6, 4] if learner is ID3 else [None, 3, None]
    X, y = random_table(seed, 400, arity, classes, gaps, weighted=seed % 3 == 0, distinct=8)
    methods = pruning.MDL(), pruning.PUBLIC("1"), pruning.PUBLIC("S")
    full, one, several = (learner(pruning=method).fit(X, y) for method in methods)
    assert full.to_text() == one.to_text() == several.to_text()
    assert full.n_expanded_ >= one.n_expanded_ >= several.n_expanded_


def test_public_saves_work_and_mdl_agrees_on_a_fitted_tree():
    data = mlref.datasets.load("diabetes")
    methods = pruning.MDL(), pruning.PUBLIC("1"), pruning.PUBLIC("S")
    full, one, several = (CART(pruning=method).fit(data.X, data.y) for method in methods)
    assert full.n_expanded_ > one.n_expanded_ > several.n_expanded_
    unpruned = CART(pruning=None).fit(data.X, data.y)
    assert unpruned.pruned(pruning.MDL(), data.X, data.y).to_text() == full.to_text()


@given(arrays(int, (2, 2), elements=st.integers(0, 40)))
def test_the_exact_test_against_scipy(table):
    assert exact_p_value(table) == pytest.approx(stats.fisher_exact(table).pvalue)


def test_a_table_too_large_to_list_is_left_to_chi_square():
    table = np.array([[[90, 60, 70], [60, 80, 75], [70, 70, 95]]])
    assert exact_p_value(table[0]) is None
    assert pruning.ExactTest().p_values(table) == pytest.approx(
        stats.chi2_contingency(table[0]).pvalue
    )


@every_method
@pytest.mark.parametrize("learner", [ID3, C45, CART, CTC])
def test_every_method_with_every_learner(method, learner, tmp_path):
    data = mlref.datasets.load("vote" if learner is ID3 else "labor")
    model = learner(pruning=method())
    text = model.fit(data.X, data.y).to_text()
    assert_adds_up(model.fit_explained(data.X, data.y))
    assert model.to_text() == text
    assert model.n_nodes_ <= learner(pruning=None).fit(data.X, data.y).n_nodes_
    mlref.save(model, tmp_path / "m.json")
    loaded = mlref.load(tmp_path / "m.json")
    assert (loaded.pruning, loaded.to_text()) == (method(), text)


@every_method
def test_pruning_a_fitted_tree_leaves_it_unchanged(method):
    data = mlref.datasets.load("soybean")
    tree = CART(pruning=None).fit(data.X[::2], data.y[::2])
    before, rows = tree.to_text(), slice(0 if method is pruning.ErrorBased else 1, None, 2)
    pruned = tree.pruned(method(), data.X[rows], data.y[rows])
    assert tree.to_text() == before and 1 < pruned.n_leaves_ < tree.n_leaves_
    assert_adds_up(tree.explain_pruning(method(), data.X[rows], data.y[rows]))


@every_method
def test_every_method_on_cupy(method, cupy):
    data = mlref.datasets.load("labor")
    with mlref.use_backend("cupy"):
        on_device = [learner(pruning=method()).fit(data.X, data.y) for learner in (CART, CTC)]
    for model in on_device:
        assert model.to_text() == model.fit(data.X, data.y).to_text()


def test_error_based_pruning_of_a_fitted_tree_is_c45s():
    data = mlref.datasets.load("labor")
    tree = C45(pruning=None).fit(data.X, data.y)
    assert (
        tree.pruned(pruning.ErrorBased(), data.X, data.y).to_text()
        == C45().fit(data.X, data.y).to_text()
    )


@pytest.mark.parametrize(
    ("mistake", "message"),
    [
        (
            lambda: sketch(("a", [1, 0], [0, 1])).pruned(pruning.ReducedError()),
            "needs a pruning set",
        ),
        (
            lambda: sketch(("a", [1, 0], [0, 1])).pruned(pruning.ReducedError(), [["1"]], [None]),
            "no row with a known class",
        ),
        (lambda: sketch(("a", [1, 0], [0, 1])).pruned(pruning.ErrorBased()), "raising=False"),
        (
            lambda: sketch(("a", [1, 0], [0, 1])).pruned(pruning.MinimumError),
            "must be None or a method",
        ),
        (
            lambda: C45(pruning=pruning.ReducedError(held_out=0.1)).fit([[1], [2]], [0, 1]),
            "would be empty",
        ),
        (lambda: sketch(("a", [1, 0], [1])), "a count for every class"),
        (lambda: pruning.PUBLIC("V"), "no choice of bound"),
    ],
)
def test_mistakes_say_what_to_change(mistake, message):
    with pytest.raises(mlref.InputError, match=message):
        mistake()
