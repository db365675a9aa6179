"""The cupy path: on the stand-in everywhere, and on cupy itself where there is a GPU."""

import inspect
import sys
from functools import partial

import joblib
import numpy as np
import pytest

import mlref
from mlref import criteria, estimates, networks
from mlref.backend import has_infinity, one_upload, to_device
from mlref.cli.models import make_model
from mlref.evaluation import cross_validate
from mlref.kernels.blocks import block_size
from mlref.kernels.counting import running_totals
from mlref.pruning import ErrorBased
from mlref.trees import C45, CART, ID3
from tests import standin
from tests.benchmarks.harness import noisy
from tests.generate import random_table

MIXED = [None, 3, None, 12, 400]


def assert_same_on_both(make, X, y):
    expected = make().fit(X, y)
    with mlref.use_backend("cupy"):
        model = make().fit(X, y)
        probabilities = model.predict_proba(X)
    for field in ("parent", "branch", "counts"):
        np.testing.assert_allclose(getattr(model.tree_, field), getattr(expected.tree_, field))
    np.testing.assert_array_equal(model.tree_.tests.column, expected.tree_.tests.column)
    np.testing.assert_array_equal(model.tree_.tests.threshold, expected.tree_.tests.threshold)
    np.testing.assert_allclose(probabilities, expected.predict_proba(X), atol=1e-9)


@pytest.mark.parametrize("gaps", [0, 0.1])
@pytest.mark.parametrize("weighted", [False, True])
@pytest.mark.parametrize(
    ("make", "arity"),
    [
        (C45, MIXED),
        (lambda: C45(min_gap=1.5, laplace=True), [None, None]),
        (ID3, [2, 3, 5, 400]),
        (lambda: CART(pruning=ErrorBased(), min_leaf=3), MIXED),
    ],
)
def test_trees_equal_numpys(cupy, make, arity, gaps, weighted):
    assert_same_on_both(make, *random_table(1, 1500, arity, 3, gaps, weighted, distinct=200))


@pytest.mark.parametrize("seed", range(3))
@pytest.mark.parametrize(
    "model", ["c45", "cart:pruning=none,max_depth=7", "multi-split", "fixed-thresholds"]
)
def test_missing_values_in_columns_of_few_distinct_numbers(cupy, model, seed):
    """Such columns are counted into tables, whose running totals are then fractions."""
    X, y = random_table(seed, 3000, [None] * 4, classes=3, gaps=0.1, distinct=6)
    assert_same_on_both(partial(make_model, model, {}), X, y)


def test_running_totals_never_fall(cupy):
    random = np.random.default_rng(0)
    weights = random.random((50, 300)) * (random.random((50, 300)) < 0.3)
    totals = running_totals(cupy.asarray(weights), axis=1).get()
    np.testing.assert_allclose(totals, weights.cumsum(axis=1), rtol=1e-12, atol=1e-12)
    assert ((np.diff(totals) > 0) == (weights[:, 1:] > 0)).all() and (np.diff(totals) >= 0).all()


def test_a_cupy_that_cannot_compile_gets_one_line(stand_in, monkeypatch):
    def no_compiler(*_):
        raise OSError("libnvrtc.so.12: cannot open shared object file\n" + "details\n" * 99)

    monkeypatch.setattr(stand_in.ndarray, "__add__", no_compiler)
    with (
        pytest.raises(mlref.InputError, match=r"libnvrtc.*cuda12") as error,
        mlref.use_backend("cupy"),
    ):
        pass
    assert "\n" not in str(error.value)


@pytest.mark.parametrize("name", mlref.datasets.names())
def test_bundled_sets_equal_numpys(cupy, name):
    data = mlref.datasets.load(name)
    assert_same_on_both(C45, data.X, data.y)


@pytest.mark.parametrize(
    "formula",
    [
        criteria.gain_ratio,
        criteria.chi_square,
        criteria.g_statistic,
        criteria.gini,
        estimates.laplace,
    ],
)
def test_formulas_take_device_arrays(cupy, formula):
    tables = np.random.default_rng(0).integers(0, 4, size=(50, 3, 2))
    np.testing.assert_allclose(formula(cupy.asarray(tables)).get(), formula(tables), atol=1e-12)


def traffic_of(stand_in, work):
    stand_in.traffic.clear()
    with mlref.use_backend("cupy"):
        result = work()
    return stand_in.traffic.total(), result


def learnable(rows):
    return random_table(0, rows, [None] * 4 + [3, 5], gaps=0.05, distinct=10**6)


@pytest.mark.parametrize(
    "model",
    [
        "cart:pruning=none",
        "c45:pruning=none,threshold_penalty=no",
        "c45:threshold_penalty=no,raising=no",
        "ctc:pruning=none,threshold_penalty=no,samples=5",
        "fuzzy-id3:min_leaf=0.1",
        "janikow:criterion=rough,merge=0.99",
        "yuan-shaw",
        "peng-flach:pruning=none",
        "soft-tree:held_out=0,min_error=0,tuning=none",
        "linear-tree",
        "fixed-thresholds:pruning=none,threshold_penalty=no",
        "multi-split:pruning=none,threshold_penalty=no",
    ],
)
def test_a_trees_traffic_grows_with_levels_not_with_rows_or_nodes(stand_in, model):
    def per_level(rows):
        X, y = learnable(rows)
        tree = make_model(model, {"max_depth": 6})
        traffic, _ = traffic_of(stand_in, lambda: tree.fit(X, y).predict(X))
        return traffic / (tree.depth_ + 1)

    assert 0 < per_level(20_000) < 1.5 * per_level(200)


@pytest.mark.parametrize("model", ["naive-bayes", "naive-bayes:numbers=mdl", "tan", "multinet"])
def test_a_bayes_classifiers_traffic_does_not_grow_with_rows(stand_in, model):
    def traffic(rows):
        X, y = learnable(rows)
        return traffic_of(stand_in, lambda: make_model(model, {}).fit(X, y).predict(X))[0]

    assert 0 < traffic(50_000) <= 1.5 * traffic(500)


@pytest.mark.parametrize("model", ["naive-bayes", "c45"])
def test_an_array_is_uploaded_once_a_call_and_checked_there(stand_in, model):
    X = np.random.default_rng(0).normal(size=(3000, 40))
    model, y = make_model(model, {}), X[:, 0] > 0
    with mlref.use_backend("cupy"):
        for call in (partial(model.fit, X, y), partial(model.predict, X)):
            stand_in.uploads.clear()
            call()
            assert stand_in.uploads[0] == X.nbytes > 5 * sum(stand_in.uploads[1:])
        X[7, 2] = np.inf
        for call in (partial(model.predict, X), partial(model.fit, X, y)):
            with pytest.raises(mlref.InputError, match="holds inf"):
                call()


@pytest.mark.gpu
def test_default_c45_launches_few_kernels_and_seldom_waits():
    emulator = pytest.importorskip("cupy_on_cpu", reason="only cupy on the CPU counts its calls")
    X, y = noisy(20_000)
    with mlref.use_backend("cupy"):
        before = emulator.counters()
        model = C45().fit(X, y)
        used = {name: total - before[name] for name, total in emulator.counters().items()}
    assert str(model) == str(C45().fit(X, y))
    assert used["n_launch"] < 9000 and used["n_d2h"] < 700
    assert used["b_h2d"] < 1.5 * X.nbytes


def test_c45_sorts_flat_and_few_threads_queue_for_a_minimum(stand_in, monkeypatch):
    X, y = noisy(20_000)
    axes, queues = set(), []
    for name in ("sort", "argsort"):
        real = getattr(stand_in.ndarray, name)
        spy = lambda a, *args, real=real, **kw: axes.add(len(a.shape)) or real(a, *args, **kw)  # noqa: E731
        monkeypatch.setattr(stand_in.ndarray, name, spy)

    def minimum_at(target, places, values, real=stand_in.module.minimum.at):
        queues.append(np.bincount(places.get()).max())
        real(target, places, values)

    monkeypatch.setattr(stand_in.module.minimum, "at", minimum_at)
    with mlref.use_backend("cupy"):
        C45().fit(X, y)
    assert axes == {1} and 0 < max(queues) < len(X) / 10


def test_only_rows_of_the_checked_table_are_found_on_the_device(stand_in):
    X = np.arange(40.0).reshape(10, 4)
    with mlref.use_backend("cupy"), one_upload():
        assert not has_infinity(X[2:8])
        for part in (X[3:6], X[:4], X[6:], X[2:8, 1:], X[2:8, :3], X[2:8:2], X[3], X[2:8].T):
            assert to_device(part).get().tolist() == part.tolist()
    assert stand_in.traffic["to device"] == 8


def test_blocks_fit_the_free_memory_and_running_out_is_explained(stand_in, monkeypatch):
    cuda, sizes = stand_in.module.cuda, []
    for gigabytes in (80, 8, 1):
        monkeypatch.setattr(cuda.runtime, "memGetInfo", lambda free=gigabytes << 30: (free, free))
        with mlref.use_backend("cupy"):
            sizes.append(block_size())
    assert sizes == [2**25, 2**23, 2**20]
    with pytest.raises(mlref.InputError, match="too little memory"), mlref.use_backend("cupy"):
        raise cuda.memory.OutOfMemoryError("Out of memory allocating 9 bytes.")


@pytest.mark.parametrize("learn", [networks.hill_climb, networks.pc, networks.ges])
def test_a_network_searchs_traffic_does_not_grow_with_rows(stand_in, learn):
    truth = networks.load("heart-disease")
    few, many = (truth.sample(rows, random_state=0) for rows in (20_000, 200_000))
    traffic = [traffic_of(stand_in, partial(learn, table))[0] for table in (few, many)]
    assert 0 < traffic[1] <= 1.5 * traffic[0]


@pytest.mark.parametrize("model", ["c45", "ctc:samples=5", "fuzzy-id3", "naive-bayes", "bayes-net"])
def test_workers_give_numpys_result(cupy, model):
    data, model = mlref.datasets.load("labor"), make_model(model, {})
    # The stand-in lives in this process only. Real cupy starts afresh in each worker.
    workers = "threading" if cupy is standin.module else "loky"
    with mlref.use_backend("cupy"), joblib.parallel_config(workers):
        found = cross_validate(model, data.X, data.y, 2, n_jobs=2).probabilities
    expected = cross_validate(model, data.X, data.y, 2).probabilities
    np.testing.assert_allclose(found, expected, atol=1e-9)


def test_the_stand_in_refuses_what_cupy_refuses(stand_in):
    device, host = stand_in.module.arange(3), np.arange(3)
    for mistake in (lambda: device + host, lambda: host * device, lambda: np.asarray(device)):
        with pytest.raises(TypeError):
            mistake()
    assert not hasattr(stand_in.module.minimum, "reduceat")


def test_the_stand_in_offers_only_what_cupy_offers():
    real = pytest.importorskip("cupy", reason="cupy is not installed (it imports without a GPU)")
    assert [name for name in standin.FUNCTIONS if not hasattr(real, name)] == []
    assert [name for name in standin.METHODS if not hasattr(real.ndarray, name)] == []
    assert {"weights", "minlength"} <= set(inspect.signature(real.bincount).parameters)
    assert {"axis", "kind"} <= set(inspect.signature(real.argsort).parameters)
    assert "return_inverse" in inspect.signature(real.unique).parameters


def test_asking_for_cupy_without_it_says_what_to_install(monkeypatch):
    monkeypatch.setitem(sys.modules, "cupy", None)
    with pytest.raises(mlref.InputError, match="cuda12"), mlref.use_backend("cupy"):
        pass


def test_an_unknown_backend_is_refused():
    with pytest.raises(mlref.InputError, match="Did you mean 'cupy'"), mlref.use_backend("cuppy"):
        pass


def test_the_gpu_benchmark_runs_on_the_stand_in(stand_in, capsys):
    from tests.benchmarks import gpu

    gpu.measure([200], deadline=np.inf)
    assert capsys.readouterr().out.count("200 rows |") == len(gpu.WORK)
