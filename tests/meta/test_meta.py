import json

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from scipy import stats
from sklearn.cross_decomposition import CCA
from sklearn.metrics import mutual_info_score

import mlref
from mlref.bayes import NaiveBayes
from mlref.evaluation import compare
from mlref.linear import LDA
from mlref.meta import Advice, Experience, MetaFeatures, check_ranking, meta_features, rank_learners
from mlref.meta.ranking import mean_ratios, spearman
from mlref.trees import C45
from tests.generate import random_table
from tests.meta.record import REAL, measure
from tests.workings import assert_adds_up


def test_the_counts_and_information_of_vote():
    data = mlref.datasets.load("vote")
    known = ~np.isnan(data.X.cells)
    columns = zip(data.X.cells.T, known.T, strict=True)
    bits = np.mean([mutual_info_score(x[k].astype(int), data.y[k]) for x, k in columns]) / np.log(2)
    expected = [435, 1, 392 / (435 * 16), 0, stats.entropy([168, 267], base=2), bits, 0]
    assert meta_features(data.X, data.y) == pytest.approx(expected)


@pytest.mark.parametrize("name", ["iris", "diabetes"])
def test_canonical_correlation_is_scikit_learns(name):
    data = mlref.datasets.load(name)
    indicators = np.asarray(data.y)[:, None] == np.array(data.classes[1:])
    a, b = CCA(1, tol=1e-14).fit_transform(data.X.cells, indicators.astype(float))
    expected = np.corrcoef(a.ravel(), b.ravel())[0, 1]
    assert meta_features(data.X, data.y).canonical_correlation == pytest.approx(expected, abs=1e-5)


def test_outliers_by_sorting_and_slicing():
    data = mlref.datasets.load("diabetes")
    X, y = data.X[:760], data.y[:760]  # 2.5% is 19 whole rows
    kept = np.sort(X.cells, axis=0)[19:-19].var(axis=0) / X.cells.var(axis=0)
    assert 0 < meta_features(X, y).outliers == (kept < 0.7).mean() < 1


@settings(max_examples=25)
@given(st.integers(0, 10**6))
def test_a_weight_of_two_is_two_copies(seed):
    X, y = random_table(seed, 30, [None, 3, None, 40], classes=3, gaps=0.2)
    X.cells[:, 0] **= 4
    copies = np.random.default_rng(seed).integers(0, 4, 30)
    rows = np.arange(30).repeat(copies)
    assert meta_features(X, y, copies) == pytest.approx(meta_features(X[rows], y[rows]), abs=1e-6)


@pytest.mark.parametrize("y", [["a", None, None], ["a", "a", "a"], ["a", "b", "b"]])
def test_awkward_columns(y):
    X = {
        "huge": [1e308, -1e308, 1e308],
        "tiny": [1e-320, 0, None],
        "flat": [0.1, 0.1, 0.1],
        "empty": [np.nan] * 3,
        "word": [None, None, "q"],
    }
    found = meta_features(X, y)
    assert all(0 <= value <= 1 for value in found[1:])
    assert assert_adds_up(rank_learners(X, y).working) == 3


def test_mean_ratios_by_the_papers_loops():
    a = np.random.default_rng(0).uniform(0.2, 1, (3, 5))
    pairs = [[stats.gmean(a[:, p] / a[:, q]) for q in range(5)] for p in range(5)]
    assert mean_ratios(a) == pytest.approx(np.mean(pairs, axis=1))
    assert np.isfinite(mean_ratios(np.array([[0, 0.5]]))).all()


def test_spearman_is_scipys_with_ties():
    a, b = [1, 2, 2, 5, 4], [3, 3, 1, 9, 3]
    assert spearman(a, b) == pytest.approx(stats.spearmanr(a, b).statistic)
    assert spearman(a, [1] * 5) == 0


def two_worlds():
    """One learner wins on nominal data and the other on numeric. The row counts only distract."""
    nominal = np.arange(12) % 3 == 0
    features = np.zeros((12, 7))
    features[:, 0], features[:, 1] = np.arange(1, 13) * 1000, nominal
    accuracy = np.where(nominal[:, None], [0.9, 0.7], [0.7, 0.9])
    return Experience([f"d{n}" for n in range(12)], features, ["words", "numbers"], accuracy)


def test_the_nearest_data_sets_see_what_the_average_cannot():
    advice = Advice.of(MetaFeatures(4500, 0.9, 0.5, 0, 0, 0, 0), two_worlds())
    assert advice.ranks == {"words": 1, "numbers": 2}
    assert list(advice.neighbours) == ["d3", "d6", "d0"]
    assert advice.neighbours["d3"] == pytest.approx(500 / 11_000 + 0.1)
    check = check_ranking(two_worlds())
    assert check.correlations.mean(axis=0) == pytest.approx([1, 1 / 3])
    assert check.losses.mean(axis=0) == pytest.approx([0, 0.2 / 3])


def test_a_data_set_never_advises_itself():
    past = two_worlds()
    past.accuracy[4] = [1, 0]
    assert check_ranking(past, k=1).correlations[4] == pytest.approx([-1, -1])


def test_the_tables_are_what_their_script_gives():
    fresh = measure(map(mlref.datasets.path, REAL), ["c45", "naive-bayes", "knn", "lda"])
    for past in map(Experience.read, ["bundled", "uci"]):
        rows = [past.data.index(name) for name in REAL]
        columns = [past.models.index(name) for name in fresh.models]
        np.testing.assert_allclose(past.features[rows], fresh.features, atol=1e-5)
        np.testing.assert_allclose(past.accuracy[rows][:, columns], fresh.accuracy, atol=1e-6)


def test_your_own_results_by_command_and_in_python(run, tmp_path):
    names, models = ["iris", "labor", "weather"], {"c45": C45(), "naive-bayes": NaiveBayes()}
    options = ["--model", "c45", "--model", "naive-bayes", "--repeats", 1]
    run("compare", *names, *options, "--output", "means.csv")
    saved = run("meta", "record", *names[::-1], "--results", "means.csv", "--output", "past.csv")
    assert saved.status == 0
    data = {name: mlref.datasets.load(name) for name in names}
    past, vote = Experience.of(data, compare(models, data, repeats=1)), mlref.datasets.load("vote")
    expected = rank_learners(vote.X, vote.y, past, k=2)
    found = json.loads(run("meta", "rank", "vote", "--experience=past.csv", "--k=2", "--json").out)
    assert found["ranks"] == expected.ranks
    assert found["nearest"] == pytest.approx(expected.neighbours)
    assert "average ranking" in run("meta", "check", "--experience", "past.csv").out


def test_the_commands_need_no_preparation(run):
    assert "iris (0.000)" in run("meta", "rank", "iris").out
    assert "iris" not in run("meta", "rank", "iris", "--without", "iris", "--explain").out
    assert json.loads(run("meta", "describe", "vote", "--json").out)["vote"]["rows"] == 435


HEAD = "data," + ",".join(MetaFeatures._fields)


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("", "data.csv is empty"),
        ("data,a,b\nx,0.5,0.6\n", "mlref meta record"),
        (f"{HEAD},a,b\nx,1,0,0,0,0,0,0,0.5\n", "line 2 has 9 cells"),
        (f"{HEAD},a,b\nx,1,0,0,0,0,0,0,0.5,good\n", "line 2: 'good' in column 'b'"),
        (f"{HEAD},a,b\nx,1,0,0,0,0,0,0,0.5,\n", "'b' on 'x'"),
        (f"{HEAD},a,b\nx,1,0,0,0,0,0,0,50,60\n", "from 0 to 1"),
        (f"{HEAD},a,b\nx,,0,0,0,0,0,0,0.5,0.6\n", "meta-features of 'x'"),
        (f"{HEAD},a,a\nx,1,0,0,0,0,0,0,0.5,0.6\n", "name of its own"),
        (f"{HEAD},a\nx,1,0,0,0,0,0,0,0.5\n", "two learners"),
        (f"{HEAD},a,b\n", "row of headings"),
    ],
)
def test_faulty_files(run, write, text, message):
    result = run("meta", "rank", "iris", "--experience", write(text))
    assert result.status == 1 and message in result.err


def test_only_accuracies_are_taken():
    data = {"iris": mlref.datasets.load("iris")}
    losses = compare({"a": C45(), "b": LDA()}, data, 2, 1, metric="log_loss")
    with pytest.raises(mlref.InputError, match="not by log_loss"):
        Experience.of(data, losses)
    with pytest.raises(mlref.InputError, match="1 accuracies"):
        Experience.of(data, {"a": [0.5, 0.5], "b": [0.5]})
