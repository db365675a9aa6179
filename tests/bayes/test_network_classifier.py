import numpy as np
import pandas as pd
import pytest
from sklearn.base import clone

import mlref
from mlref import networks
from mlref.bayes import NaiveBayes, NetworkClassifier
from mlref.networks import Graph, Network, Node
from tests.generate import random_table

# Tan, Steinbach and Kumar's heart-disease network, without the chest pain.
HEART = Network(
    [
        Node("exercise", ["yes", "no"], [0.7, 0.3]),
        Node("diet", ["healthy", "unhealthy"], [0.25, 0.75]),
        Node(
            "disease",
            ["yes", "no"],
            [[0.25, 0.75], [0.45, 0.55], [0.55, 0.45], [0.75, 0.25]],
            ["exercise", "diet"],
        ),
        Node("pressure", ["high", "low"], [[0.85, 0.15], [0.2, 0.8]], ["disease"]),
    ]
)


def patients(n):
    sample = HEART.sample(n, random_state=0)
    frame = pd.DataFrame(list(sample), columns=sample.names)
    return frame, frame.pop("disease")


@pytest.mark.parametrize("from_file", [False, True])
def test_a_networks_own_tables_give_the_books_answers(from_file, tmp_path):
    networks.write_bif(HEART, tmp_path / "heart.bif")
    model = NetworkClassifier(
        structure=tmp_path / "heart.bif" if from_file else HEART, keep_tables=True
    )
    X, y = patients(50)
    mlref.save(model.fit(X, y), tmp_path / "m.json")
    rows = [[None, None, None], [None, None, "high"], ["yes", "healthy", "high"]]
    loaded = mlref.load(tmp_path / "m.json")
    for each in (model, loaded, clone(loaded).fit(X, y)):
        assert each.predict_proba(rows)[:, 1] == pytest.approx([0.49, 0.8033, 0.5862], abs=5e-5)


def test_variables_without_a_column_are_marginalised_and_other_columns_ignored():
    X, y = patients(50)
    X = X[["pressure"]].assign(age=np.arange(50.0))
    model = NetworkClassifier(structure=HEART, keep_tables=True).fit(X, y)
    assert model.predict_proba([["high", 3]])[0, 1] == pytest.approx(0.8033, abs=5e-5)
    factors = model.explain(["high", 3]).values["log_factors"]
    assert np.exp(sum(factors.values())) == pytest.approx([0.51 * 0.2, 0.49 * 0.85])


def test_kept_tables_may_predict_a_class_that_has_no_rows():
    y = pd.Series(pd.Categorical(["no", "no"], ["no", "yes"]), name="disease")
    model = NetworkClassifier(structure=HEART, keep_tables=True).fit(
        {"pressure": ["low", "high"]}, y
    )
    assert model.predict_proba([["high"]])[0, 1] == pytest.approx(0.8033, abs=5e-5)


def test_the_naive_graph_is_naive_bayes():
    X, y = random_table(0, 300, [None, 3, 4], classes=3, gaps=0.2, weighted=True)
    model = NetworkClassifier(structure=[("class", name) for name in X.names]).fit(X, y)
    expected = NaiveBayes(numbers="mdl").fit(X, y).predict_proba(X)
    np.testing.assert_allclose(model.predict_proba(X), expected)


@pytest.mark.parametrize("search", ["hill-climb", "tabu", "k2"])
def test_augmenting_finds_the_link_that_the_class_makes(search):
    X, y = (
        {"a": list("uuvv") * 20, "b": list("pqpq") * 20, "c": list("xxxxyyyy") * 10},
        list("sdds") * 20,
    )
    model = NetworkClassifier(structure=search).fit(X, y)
    assert set(model.network_.arcs) == {("a", "b"), *(("class", name) for name in X)}
    assert model.score(X, y) == 1


def test_a_free_search_and_an_equivalence_class_recover_the_true_posterior():
    X, y = patients(20_000)
    for structure in ("tabu", networks.pc(X.assign(disease=y))):
        model = NetworkClassifier(structure=structure, augment=False).fit(X, y)
        assert set(model.network_.arcs) == set(HEART.arcs)
        answer = model.predict_proba([["yes", "healthy", "high"]])
        assert answer[0, 1] == pytest.approx(0.5862, abs=0.03)


@pytest.mark.parametrize(
    ("parameters", "column", "message"),
    [
        ({"structure": "hillclimb"}, ["high", "low"], "Did you mean 'hill-climb'"),
        ({"structure": Graph(["pressure"])}, ["high", "low"], "no variable for the class"),
        ({"structure": HEART}, ["high", "low"], "no column for the graph's variable 'exercise'"),
        ({"structure": [("disease", "presure")]}, ["high", "low"], "Did you mean 'pressure'"),
        ({"keep_tables": True}, ["high", "low"], "needs a structure with tables"),
        ({"structure": HEART, "keep_tables": True}, ["high", "mild"], "no state 'mild'"),
        ({"structure": HEART, "keep_tables": True}, [0, 1], "'pressure' is numeric"),
    ],
)
def test_mistakes_are_named(parameters, column, message):
    with pytest.raises(mlref.InputError, match=message):
        NetworkClassifier(**parameters).fit(
            {"pressure": column}, pd.Series(["yes", "no"], name="disease")
        )
