import tracemalloc
from dataclasses import replace

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import mlref
from mlref.kernels import training_set
from mlref.pruning import CostComplexity, ErrorBased, MEstimate, MinimumError, Pessimistic
from mlref.scaling import FixedThresholds, RainForest
from mlref.scaling.rainforest import Spool
from mlref.trees import C45, CART, ID3
from tests.benchmarks.harness import noisy
from tests.generate import random_table
from tests.weka import write_arff


def assert_same_tree(ours, theirs):
    ours, theirs = ours.tree_, theirs.tree_
    np.testing.assert_equal(tuple(ours.tests), tuple(theirs.tests))
    np.testing.assert_equal((ours.parent, ours.branch), (theirs.parent, theirs.branch))
    np.testing.assert_allclose(ours.counts, theirs.counts, atol=1e-9)


TABLES = {
    "seed": st.integers(0, 999),
    "classes": st.integers(2, 4),
    "missing": st.sampled_from([0, 0.15]),
    "weighted": st.booleans(),
    "memory": st.sampled_from([0.02, 256]),
}


@settings(max_examples=25)
@given(model=st.sampled_from([ID3(), C45(pruning=None), CART(pruning=None)]), **TABLES)
def test_on_nominal_columns_it_is_the_tree_grown_in_memory(
    model, seed, classes, missing, weighted, memory
):
    X, y = random_table(seed, 250, [2, 7, 3, 4], classes, missing, weighted)
    y[::17] = None
    assert_same_tree(RainForest(model=model, memory=memory).fit(X, y), model.fit(X, y))


@settings(max_examples=25)
@given(model=st.sampled_from([C45(pruning=None), CART(pruning=None, min_leaf=3)]), **TABLES)
def test_on_fixed_thresholds_it_is_the_tree_grown_in_memory(
    model, seed, classes, missing, weighted, memory
):
    X, y = random_table(seed, 250, [None, 3, None], classes, missing, weighted, distinct=30)
    common = {"model": model, "bins": 8, "sample_rows": 60}
    assert_same_tree(
        RainForest(memory=memory, **common).fit(X, y), FixedThresholds(**common).fit(X, y)
    )


@pytest.mark.parametrize("name", ["vote", "soybean"])
@pytest.mark.parametrize(
    "pruning",
    [ErrorBased(raising=False), Pessimistic(), MinimumError(), MEstimate(), CostComplexity(0.01)],
)
def test_a_real_file_gives_c45s_pruned_tree(name, pruning):
    data, tree = mlref.datasets.load(name), RainForest(model=C45(pruning=pruning), memory=1)
    assert tree.fit_file(mlref.datasets.path(name)) is None
    expected = C45(pruning=pruning).fit(data.X, data.y)
    assert tree.to_text() == expected.to_text()
    np.testing.assert_allclose(tree.predict_proba(data.X), expected.predict_proba(data.X))


def test_a_file_with_late_values_and_chunks_without_a_class(write):
    random, lines = np.random.default_rng(0), ["id,kind,answer,size"]
    for row in range(1300):
        kind, size = random.integers(2 + row // 400), random.normal()
        answer = ["no", "yes", "late"][2 if kind == 3 else int(size + random.normal() > kind)]
        answer = "" if row < 200 or row >= 1200 else answer
        lines.append(f"r{row},k{kind},{answer},{size if row % 9 else ''}")
    path, model = write("\n".join(lines)), C45(pruning=None)
    data, tree = mlref.read(path, "answer", ignore="id"), RainForest(model=model, memory=0.02)
    working = tree.fit_file(path, "answer", depth=2, ignore="id")
    assert_same_tree(tree, FixedThresholds(model=model).fit(data.X, data.y))
    assert (working.title, tree.header_.attributes) == (
        "RainForest on 1,300 rows",
        data.X.attributes,
    )
    assert working["Growing"].to_text() == (
        mlref.explain(FixedThresholds(model=model), data.X, data.y, depth=2)["Growing"].to_text()
    )


def test_a_file_with_a_number_that_marks_missing_values(write):
    rows = (f"k{n * 7 % (2 + n // 200)},{-99 if n % 5 else n % 9},{n % 9 > 4}" for n in range(700))
    path, model = write("kind,size,answer\n" + "\n".join(rows)), C45(pruning=None)
    data, tree = mlref.read(path, missing="-99"), RainForest(model=model, memory=0.02)
    tree.fit_file(path, missing="-99")
    assert tree.to_text() == FixedThresholds(model=model).fit(data.X, data.y).to_text()


def test_the_weights_of_a_file_count(write):
    head = "@relation r\n@attribute a {p,q}\n@attribute c {x,y}\n@data\n"
    tree = RainForest()
    tree.fit_file(write(head + "p,x,{5}\np,y\nq,y,{2.5}\nq,x,{0}\n" * 2, "w.arff"))
    assert tree.to_text() == "a = p: x (12.0/2.0)\na = q: y (5.0)"


def test_one_pass_a_level_and_more_only_when_the_sets_do_not_fit(monkeypatch, write):
    X = np.array(np.meshgrid(*[["p", "q"]] * 4)).reshape(4, -1).T
    y, reads, read = (X == "p").sum(axis=1) % 2, [], Spool.__iter__  # parity needs a full tree
    path = write("a,b,c,d,y\n" + "\n".join(",".join(row) for row in np.c_[X, y.astype(str)]))
    monkeypatch.setattr(Spool, "__iter__", lambda self: reads.append(1) or read(self))
    one_node = 2 * 8 * 4 * (2 * 3) / 1e6  # with the chunk's half; 2 classes, 2 values and missing
    for nodes, passes in [(8, 1 + 1 + 1 + 1), (3, 1 + 1 + 2 + 3), (1, 1 + 2 + 4 + 8)]:
        reads.clear()
        tree = RainForest(model=CART(pruning=None), memory=(nodes + 0.5) * one_node)
        tree.fit_file(path)
        assert (tree.n_leaves_, tree.n_passes_, len(reads)) == (16, 1 + passes, 1 + passes)
        assert tree.fit(X, y).n_passes_ == 1 + passes


def test_memory_stays_within_a_budget_far_below_the_files_size(tmp_path, monkeypatch):
    monkeypatch.setattr(
        training_set, "keep_freed_memory", lambda: None
    )  # a block that is never used
    path, tree = tmp_path / "large.arff", RainForest(model=C45(max_depth=4), memory=1)
    write_arff(path, *noisy(15_000, 10))
    tree.sample_rows = 500
    replace(tree).fit_file(mlref.datasets.path("iris"))  # so that imports are not counted
    tracemalloc.start()
    tree.fit_file(path)
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    assert peak < 1e6 < path.stat().st_size / 2


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("a,c\n1,\n2,\n", "nothing to learn from"),
        ("a,c\n", "no rows|nothing to learn from"),
        ("id,c\n" + "".join(f"r{n},{'xy'[n % 2]}\n" for n in range(10_001)), "--ignore"),
    ],
    ids=["no class", "no rows", "identifiers"],
)
def test_files_that_cannot_be_learned_from_are_refused(write, text, message):
    with pytest.raises(mlref.InputError, match=message):
        RainForest().fit_file(write(text))
