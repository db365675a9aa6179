"""Faults that users of similar libraries have met. 9 and 10 are in `conformance/`."""

import copy
import os
import pickle
import subprocess
import sys

import numpy as np
import pandas as pd
import pytest

import mlref
from mlref.pruning import ErrorBased
from mlref.trees import C45, CART, ID3

COLOURS = [["red"]] * 3 + [["blue"]] * 2, list("aaabb")
both = pytest.mark.parametrize("learner", [C45, CART])


def test_1_a_real_category_is_not_read_as_missing(write):
    path = write("sauce,n,y\nNone,1,a\nhot,NA,b\nNA,n/a,a\n?,4,b\n,5,a\n")
    X = mlref.read(path).X
    assert X["sauce"].tolist() == ["None", "hot", "NA", None, None]
    np.testing.assert_array_equal(X["n"], [1, np.nan, np.nan, 4, 5])
    assert mlref.read(path, missing=["NA"]).X.attributes[0].labels == ("None", "hot")


def test_2_integer_codes_are_nominal_only_when_declared(write):
    zones, y = [1, 1, 2, 2, 3, 3], list("aabbaa")
    rows = "".join(f"{zone},{label}\n" for zone, label in zip(zones, y, strict=True))
    write("a, b.\nzone: 1, 2, 3.", "z.names")
    for X in (
        mlref.read(write("zone,y\n" + rows), nominal=["zone"]).X,
        mlref.read(
            write("@attribute zone {1,2,3}\n@attribute y {a,b}\n@data\n" + rows, "z.arff")
        ).X,
        mlref.read(write(rows, "z.data")).X,
        pd.DataFrame({"zone": pd.Categorical(zones)}),
        mlref.as_table({"zone": zones}, nominal=["zone"]),
    ):
        assert (
            C45().fit(X, y).to_text() == "zone = 1: a (2.0)\nzone = 2: b (2.0)\nzone = 3: a (2.0)"
        )
    assert "zone (numeric)" in repr(mlref.read(write("zone,y\n" + rows)).X)


def test_3_mixed_rows_keep_their_numbers():
    model = CART(pruning=None).fit([[9, "x"], [10, "y"], [100, "x"]], list("aab"))
    assert model.root_.threshold == 55


def test_4_a_stray_cell_is_an_error_that_names_it(write):
    path = write("temp,y\n21.5,a\n19,b\nabout 20,a\n23,b\n18,a\n")
    with pytest.raises(
        mlref.InputError, match=r"line 4: 'about 20' in column 'temp'.*--numeric.*--nominal"
    ):
        mlref.read(path)
    np.testing.assert_array_equal(
        mlref.read(path, numeric="temp").X["temp"], [21.5, 19, np.nan, 23, 18]
    )
    assert len(mlref.read(path, nominal="temp").X.attributes[0].labels) == 5
    with pytest.raises(mlref.InputError, match="Row 2 of X: 'about 20' in column 'temp'"):
        C45().fit(pd.read_csv(path)[["temp"]], list("ababa"))


@pytest.mark.parametrize("labels", [("yes", "no"), ("T", "F"), ("TRUE", "FALSE"), ("01", "02")])
def test_5_labels_stay_as_typed(write, labels):
    data = mlref.read(write("x,y\n1,{0}\n2,{0}\n8,{1}\n9,{1}\n".format(*labels)))
    model = C45().fit(data.X, data.y)
    assert tuple(model.predict([[0], [10]])) == labels
    assert model.to_text() == "x <= 2: {} (2.0)\nx > 2: {} (2.0)".format(*labels)


def test_6_columns_are_matched_by_name():
    frame = pd.DataFrame({"age": [20, 21, 60, 61], "pay": [90, 10, 90, 10]})
    model = C45().fit(frame, list("aabb"))
    assert model.predict(frame[["pay", "age"]]).tolist() == list("aabb")
    with pytest.raises(mlref.InputError, match=r"lacks columns.*'age'"):
        model.predict(frame.rename(columns={"age": "years"}))


def test_7_categories_are_matched_by_label(write):
    head = "@attribute c {{{}}}\n@attribute y {{a,b}}\n@data\n"
    train = mlref.read(write(head.format("red,blue") + "red,a\nred,a\nblue,b\nblue,b\n", "a.arff"))
    model = C45().fit(train.X, train.y)
    test = mlref.read(write(head.format("blue,red") + "red,a\nblue,b\n", "b.arff"))
    assert model.predict(test.X).tolist() == ["a", "b"]
    assert model.predict(mlref.read(write("c\nblue\n"), like=model).X).tolist() == ["b"]


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig"])
def test_8_decoding_does_not_depend_on_the_machine(write, encoding):
    path = write("état,y\n" + "dégagé,a\ngris,b\n" * 2, encoding=encoding)
    ascii_locale = {"LC_ALL": "C", "PYTHONUTF8": "0", "PYTHONCOERCECLOCALE": "0"}
    command = [sys.executable, "-m", "mlref", "fit", path]
    result = subprocess.run(command, env=os.environ | ascii_locale, capture_output=True, check=True)
    assert "\nétat = dégagé: a (2.0)" in result.stdout.decode()


@pytest.mark.parametrize("learner", [ID3, C45, CART])
@pytest.mark.parametrize("colour", ["green", None, np.nan])
def test_11_and_12_an_unseen_or_missing_category_blends_the_branches(learner, colour):
    model = learner().fit(*COLOURS)
    assert model.n_leaves_ == 2
    assert model.predict([[colour]]).tolist() == ["a"]
    assert model.predict_proba([[colour]])[0] == pytest.approx([0.6, 0.4])


@both
@pytest.mark.parametrize(
    ("low", "high"), [(16777216, 16777217), (0, 1e-9), (1, 1 + 2**-52), (1e308, 1.7e308)]
)
def test_13_a_columns_unit_never_changes_the_tree(learner, low, high):
    X = [[low], [low], [high], [high]]
    assert learner().fit(X, list("aabb")).predict(X).tolist() == list("aabb")


@both
def test_14_a_value_on_the_threshold_goes_left(learner, tmp_path):
    model = learner().fit([[0.1], [0.1], [0.3], [0.3]], list("aabb"))
    mlref.save(model, tmp_path / "m.json")
    threshold = model.root_.threshold
    for tree in (model, mlref.load(tmp_path / "m.json")):
        assert tree.predict([[threshold], [np.nextafter(threshold, 1)]]).tolist() == ["a", "b"]


@both
@pytest.mark.parametrize("seed", range(3))
def test_15_the_first_of_two_identical_columns_wins(learner, seed, cupy):
    x = np.random.default_rng(seed).permutation(40) / 7
    for backend in ("numpy", "cupy"):
        with mlref.use_backend(backend):
            assert learner().fit({"p": x, "q": x}, x > 3).root_.attribute.name == "p"


def test_16_a_tree_1500_levels_deep_works(tmp_path):
    X = np.arange(3002.0)[:, None]
    y = X[:, 0].astype(int) // 2 % 2
    model = CART(criterion="entropy", pruning=ErrorBased()).fit(X, y)
    assert model.depth_ == 1500
    mlref.save(model, tmp_path / "m.json")
    text = model.to_text()
    assert len(text.splitlines()) == 3000
    for other in (
        copy.deepcopy(model),
        pickle.loads(pickle.dumps(model)),
        mlref.load(tmp_path / "m.json"),
    ):
        assert other.to_text() == text
        assert (other.predict(X) == y).all()
    plain = C45(pruning=None, criterion="gain", threshold_penalty=False).fit(X, y)
    assert plain.depth_ > 100


@both
@pytest.mark.parametrize("labels", [["top", "low", "mid"], [9, 3, 7]])
def test_17_any_labels_and_any_number_of_classes(learner, labels):
    X, y = [[x] for x in range(9)], [label for label in labels for _ in range(3)]
    model = learner().fit(X, y)
    assert model.predict(X).tolist() == y
    assert model.classes_.tolist() == sorted(labels)
    assert model.classes_[model.predict_proba(X).argmax(axis=1)].tolist() == y


@both
def test_18_weight_zero_is_leaving_the_row_out(learner):
    weighted = learner().fit([[1], [1], [2], [9], [9]], list("aabbb"), [1, 1, 0, 1, 1])
    assert weighted.to_text() == learner().fit([[1], [1], [9], [9]], list("aabb")).to_text()
    unseen = learner().fit([["p"], ["p"], ["r"], ["q"], ["q"]], list("aacbb"), [1, 1, 0, 1, 1])
    assert (unseen.n_leaves_, unseen.classes_.tolist()) == (2, ["a", "b"])
