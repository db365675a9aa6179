import json
from contextlib import suppress
from pathlib import Path

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import mlref
from mlref.bayes import NaiveBayes
from mlref.pruning import ErrorBased
from mlref.trees import C45, CART, ID3

VERSION_1 = Path(__file__).with_name("saved") / "version-1.json"


@pytest.mark.parametrize(
    ("model", "name"),
    [(ID3(), "soybean"), (C45(laplace=True), "labor"), (CART(pruning=ErrorBased(0.4)), "soybean")],
)
def test_a_saved_tree_comes_back_whole(model, name, tmp_path):
    data = mlref.datasets.load(name)
    mlref.save(model.fit(data.X, data.y), tmp_path / "m.json")
    loaded = mlref.load(tmp_path / "m.json")
    assert (repr(loaded), loaded.to_text()) == (repr(model), model.to_text())
    np.testing.assert_array_equal(loaded.predict_proba(data.X), model.predict_proba(data.X))


@pytest.mark.parametrize("y", [[3, 3, 7, 7], [True, True, False, False], ["é", "é", 1, 1]])
def test_classes_keep_their_types(y, tmp_path):
    X = [[1], [2], [8], [9]]
    mlref.save(C45(min_leaf=np.int64(2)).fit(X, y), tmp_path / "m.json")
    assert repr(mlref.load(tmp_path / "m.json").predict(X).tolist()) == repr(y)


def test_a_model_of_some_of_a_files_columns_loads(tmp_path):
    data = mlref.datasets.load("weather")
    mlref.save(C45().fit(data.X.select(["windy"]), data.y), tmp_path / "m.json")
    assert mlref.load(tmp_path / "m.json").feature_names_in_.tolist() == ["windy"]


def test_format_version_1_opens():
    model = mlref.load(VERSION_1)
    assert model.to_text().splitlines() == [
        "outlook in {sunny, rainy}",
        "|   humidity <= 82.5: yes (5.0/1.0)",
        "|   humidity > 82.5: no (5.0/1.0)",
        "outlook = overcast: yes (4.0)",
    ]
    assert model.predict_proba([["rainy", 90]])[0] == pytest.approx([0.8, 0.2])


def test_a_failed_save_leaves_the_old_file(tmp_path, monkeypatch):
    def disk_full(_):
        raise OSError(28, "No space left on device")

    (tmp_path / "m.json").write_text("old")
    monkeypatch.setattr("os.fsync", disk_full)
    with pytest.raises(OSError, match=r"m\.json"):
        mlref.save(mlref.load(VERSION_1), tmp_path / "m.json")
    assert [(p.name, p.read_text()) for p in tmp_path.iterdir()] == [("m.json", "old")]


@pytest.mark.parametrize(
    ("old", "new", "message"),
    [
        ('"version": 1', '"version": 3', "Upgrade mlref"),
        ('"nodes"', '"nodes', "not a whole saved model"),
        ('"cart"', '"os.system"', "damaged"),
        ('"parent": 1, "branch": 1', '"parent": 4, "branch": 1', "out of order"),
    ],
)
def test_a_bad_file_is_named(write, old, new, message):
    with pytest.raises(mlref.InputError, match=message):
        mlref.load(write(VERSION_1.read_text().replace(old, new), "m.json"))


@settings(max_examples=300)
@given(st.data())
def test_any_damage_gives_a_working_tree_or_a_clear_error(tmp_path_factory, data):
    document = holder = json.loads(VERSION_1.read_text())
    while True:
        key = data.draw(
            st.sampled_from(list(holder) if isinstance(holder, dict) else range(len(holder)))
        )
        if not isinstance(holder[key], dict | list) or not data.draw(st.integers(0, 5)):
            break
        holder = holder[key]
    holder[key] = data.draw(st.sampled_from([None, -1, 0, 1, 2, 10**30, 0.5, "x", [], {}, [[]]]))
    path = tmp_path_factory.getbasetemp() / "damaged.json"
    path.write_text(json.dumps(document))
    with suppress(mlref.InputError):
        model = mlref.load(path)
        assert model.to_text()
        assert model.predict_proba([["rainy", 90], [None, None]]).shape == (2, 2)


FORMAT_1 = VERSION_1.with_name("format-1")
"""One model of each learner, and its answers, as commit b9d43a3 wrote them."""


@pytest.mark.parametrize(
    ("name", "then"), json.loads((FORMAT_1 / "answers.json").read_text()).items()
)
def test_every_learner_saved_in_format_1_predicts_as_it_did(name, then):
    model, data = mlref.load(FORMAT_1 / f"{name}.json"), mlref.datasets.load(then["data"])
    assert model.predict(data.X).tolist() == then["predicted"]
    np.testing.assert_allclose(model.predict_proba(data.X), then["probabilities"], atol=1e-11)


@pytest.mark.parametrize(("model", "name"), [(C45(), "raising"), (NaiveBayes(), "unbiased")])
@pytest.mark.parametrize("value", ["1", '"yes"'])
def test_a_switch_that_was_saved_as_any_true_value_opens(model, name, value, tmp_path):
    data, path = mlref.datasets.load("iris"), tmp_path / "model.json"
    mlref.save(model.fit(data.X, data.y), path)
    assert f'"{name}": true' in path.read_text()
    path.write_text(path.read_text().replace(f'"{name}": true', f'"{name}": {value}'))
    assert (mlref.load(path).predict_proba(data.X) == model.predict_proba(data.X)).all()
