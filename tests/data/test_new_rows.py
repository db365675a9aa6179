"""A model reads every later file, batch and frame as its training data was read."""

import json

import numpy as np
import pandas as pd
import pytest

import mlref
from mlref import InputError
from mlref.bayes import NaiveBayes
from mlref.streams import VFDT
from mlref.trees import C45, CART


@pytest.fixture
def answers(run, write):
    """The answers by row number. `fit --predict` and `mlref predict` must give the same."""

    def answers(training, new, *options):
        old = write(training.replace(" / ", "\n") + "\n", "training.csv")
        new = write(new.replace(" / ", "\n") + "\n", "new.csv")
        fit = run("fit", old, "--cv", 0, "--save", "m.json", "--predict", new, "--json", *options)
        later = run("predict", "m.json", new, "--json")
        if fit.status:
            assert later.err == fit.err
            raise InputError(fit.err)
        result = json.loads(later.out)
        assert result == json.loads(fit.out)["predictions"]
        return dict(zip(result["rows"], result["predicted"], strict=True))

    return answers


XY = "x1,x2,y / 1,1,a / 2,1,a / 5,4,b / 6,6,b"
CREDIT = "credit,income,ok / Average,30,n / Good,50,y / Average,35,n / Good,60,y"
COMMAS = 'w,z,cls / "1,5",1,a / "1,25",1,a / "2,5",1,b / "2,75",1,b'
DAYS = "day,cls / 25/01/2024,a / 26/02/2024,a / 25/11/2024,b / 26/12/2024,b"
IDS = "id,x,z,cls / 71,1,5,a / 72,2,5,a / 73,50,5,b / 74,60,5,b"


@pytest.mark.parametrize(
    ("training", "new", "options", "expected"),
    [
        (CREDIT, "credit,income / Average,30 / Good,50", [], "ny"),
        (XY, "x1,x2 / 1,1 / 2,3 / 2,1 / 5,5", [], "aaab"),
        (XY, "x1,x2 / 1,1 / , / 5,5", [], "aab"),
        (XY, "A title /  / x2,x1 / 1,1 / 5,5 / Source: a survey", [], "ab"),
        (XY, "5,5", [], "b"),
        (CREDIT, "Good,50", [], "y"),
        ("ink,c" + " / #f00,a / #00f,b" * 2, "ink / #00f / #f00", [], "ba"),
        (COMMAS, 'w,z / "1,125",1', [], "a"),
        (COMMAS, "w,z / 1.12,1", [], "a"),
        ("w;cls / 1,5;a / 1,25;a / 900,5;b / 950;b", "w;cls / 1.125;", [], "b"),
        (DAYS, "day / 01/12/2024", [], "b"),
        (DAYS, "day / 01/30/2024 / 12/01/2024", [], "ab"),
        (IDS, "1,50,5", ["--ignore", "id"], "b"),
        (IDS, "99,1,5,b", ["--ignore", "id"], "a"),
        (IDS, "50,5,b", ["--ignore", "id"], "b"),
        (IDS, "50,5", ["--ignore", "id"], "b"),
        (XY + " / 7,7,b", "x1,x2 / -999,-999.0", ["--missing", "-999"], "b"),
        (XY + " / 7,7,b", "x1,x2 / lost,lost", ["--numeric", "x1,x2"], "b"),
        ("g,c" + " / T,a / F,b" * 2 + " / F,b", "g / t / T", ["--keep-case"], "ba"),
        ("x:y / 1:a / 2:a / 5:b / 6:b", "x:y / 7:", ["--separator", ":"], "b"),
        ("1,2,y / 1,1,a / 2,1,a / 5,4,b / 6,6,b", "1,2 / 5,5", ["--header"], "b"),
        ("1,1,a / 2,1,a / 5,4,b / 6,6,b", "1,2 / 5,5", ["--no-header"], "ab"),
    ],
)
def test_each_row_of_a_file_gets_its_answer(answers, training, new, options, expected):
    assert answers(training, new, *options) == dict(enumerate(expected, start=1))


def test_answers_can_be_pasted_beside_the_rows(answers, run):
    assert answers(XY, "x1,x2 / 1,1 /  / # later / 5,5 / ,") == {1: "a", 4: "b"}
    assert run("predict", "m.json", "new.csv").out.splitlines()[1:] == [
        "1,a,1,0",
        "",
        "",
        "4,b,0,1",
    ]


@pytest.mark.parametrize(
    ("training", "new", "options", "message"),
    [
        (CREDIT, "credit,income / A,30 / G,50", [], "No value of 'credit' was seen in training"),
        (IDS.replace(",a", ",0").replace(",b", ",1"), "9,5,1", ["--ignore", "id"], "no header"),
        (XY, "p,q / 1,1 / 2,2", [], "lacks columns"),
    ],
)
def test_doubtful_new_rows_are_refused(answers, training, new, options, message):
    with pytest.raises(InputError, match=message):
        answers(training, new, *options)


@pytest.mark.parametrize(
    ("flag", "text"), [("--header", "x1,x2,y\n5,5,b"), ("--no-header", "5,5,b")]
)
def test_the_header_options_of_predict_and_test(answers, run, write, flag, text):
    answers(XY, "1,1")
    assert run("predict", "m.json", write(text), flag).out.splitlines()[1:] == ["1,b,0,1"]
    training = write("\n".join(XY.split(" / ")[flag == "--no-header" :]), "t.csv")
    report = json.loads(run("fit", training, flag, "--test", write(text), "--json").out)
    assert (report["test"]["rows"], report["test"]["correct"]) == (1, 1)


def test_a_saved_encoding_applies_to_new_files(run, write):
    path = write("town,c\n" + "Köln,a\nOslo,b\n" * 2, encoding="cp1252")
    run("fit", path, "--encoding", "cp1252", "--cv", 0, "--save", "m.json")
    assert mlref.read(path, like=mlref.load("m.json")).X["town"][0] == "Köln"


def test_frames_are_read_as_the_training_file_was(write):
    text = 'w,day,n,cls\n"1,5",25/01/2024,-1,a\n"2,5",26/01/2024,3,b\n'
    data = mlref.read(write(text), missing="-1")
    header = C45().fit(data.X, data.y).header_
    cells = header.encode(pd.DataFrame({"w": ["1,125"], "day": ["02/01/1970"], "n": [-1]}))
    np.testing.assert_array_equal(cells, [[1.125, 86_400_000, np.nan]])
    assert np.isnan(header.encode(np.array([[1.0, 0.0, -1.0]]))[0, 2])


@pytest.mark.parametrize(("fitted_on", "given"), [(bool, int), (int, bool), (bool, float)])
def test_truth_values_and_their_numbers_are_alike(fitted_on, given):
    X = pd.get_dummies(pd.DataFrame({"sky": ["sun", "rain", "fog"] * 2}))
    y = X["sky_sun"]
    model = CART().fit(X.astype(fitted_on), y.astype(fitted_on))
    assert model.predict(X.astype(given)).tolist() == y.tolist()
    assert model.score(X.astype(given), y.astype(given)) == 1


@pytest.mark.parametrize("labels", [[0, 1], [1, 0], [2.5, 7.0], [("a", 1), ("a", 2)]])
def test_a_frames_columns_are_matched_by_label(labels):
    X, y = pd.DataFrame([[1, 9], [2, 8], [8, 2], [9, 1]], columns=labels), list("aabb")
    model = C45().fit(X, y)
    assert model.predict(X[labels[::-1]]).tolist() == model.predict(X.to_numpy()).tolist() == y


def test_a_frame_made_from_an_array_is_matched_by_position():
    X = pd.DataFrame({"age": [1, 2, 8, 9], "pay": [9, 8, 2, 1]})
    assert C45().fit(X, list("aabb")).predict(pd.DataFrame(X.to_numpy())).tolist() == list("aabb")


def test_a_column_of_nothing_but_new_values_is_refused():
    model = C45().fit({"wet": ["yes", "no"] * 3}, list("ababab"))
    with pytest.raises(InputError, match="No value of 'wet' was seen in training"):
        model.predict({"wet": ["Y", "N"]})
    assert model.predict({"wet": ["Y", "no"]}).tolist() == ["a", "b"]


@pytest.mark.filterwarnings("ignore::mlref.data.IdentifierWarning")
def test_new_values_are_expected_of_an_identifier():
    X = {"name": list("pqrstuvw"), "x": [1, 2, 3, 4, 6, 7, 8, 9]}
    model = C45().fit(X, list("aaaabbbb"))
    assert model.predict({"name": list("ijkl"), "x": [1, 2, 8, 9]}).tolist() == list("aabb")


@pytest.mark.parametrize("kind", [NaiveBayes, VFDT])
class TestLaterBatches:
    def test_capitals_matter_as_they_do_in_fit(self, kind):
        model = kind().partial_fit([["yes"], ["no"]], ["p", "q"]).partial_fit([["Yes"]], ["P"])
        assert {*model.header_.attributes[0].labels} == {"yes", "no", "Yes"}
        assert model.classes_.tolist() == ["P", "p", "q"]

    def test_capitals_do_not_matter_after_a_file(self, kind, write):
        data = mlref.read(write("wet,n,c\nyes,1,p\nno,2,q\n"), missing="?!")
        model = kind().partial_fit(data.X, data.y).partial_fit([["Yes", 3], ["?!", 4]], ["P", "?!"])
        assert model.header_.attributes[0].labels == ("yes", "no")
        assert model.classes_.tolist() == ["p", "q"]

    @pytest.mark.parametrize("X", [[], np.zeros((0, 1)), pd.DataFrame({"x0": []})])
    def test_an_empty_one_changes_nothing(self, kind, X):
        model = kind().partial_fit([["yes"], ["no"]], ["p", "q"])
        before = model.to_text()
        assert model.partial_fit(X, []).to_text() == before


FILMS = "title,cost,hit / Up,10,y / Cats,90,n / Jaws,9,y / Heat,20,y / Cars,120,n / Big,18,y"
CARS = "doors,seats,ok / 2,2,n / 3,4,n / 4,2,n / 2,4,n / 3,2,n" + " / 5more,more,y" * 3
SKY = "sun,weak,n / sun,high,n / rain,weak,y / rain,high,y / sun,weak,n / rain,weak,y"
ONE = "x;y / 1,1;a / 1,2;a / 1,8;b / 1,9;b"
HOURS = "at,y / 2024-01-01 08:00,a / 2024-01-01 09:00,a / 2024-01-01 21:00,b / 2024-01-01 23:00,b"


@pytest.mark.parametrize(
    ("training", "new", "options", "expected"),
    [
        (FILMS, "title,cost,hit / Alien: Two,97, / Dune,5, / Tron: Three,8,", [], "nyy"),
        (FILMS, "title,cost,hit / Dune,97, / Star Wars,,", [], "ny"),
        (XY, "x1,x2 / 1,1 / second batch, / 5,5", [], "a b"),
        (XY, "x1,x2 /  / 1,1 / second batch, /  / 5,5", [], " a  b"),
        (CARS, "doors,seats,ok / 5more,more, / 2,2, / 3,4,", [], "ynn"),
        (CARS, "doors,seats / 5more,more / 2,2 / 3,4", [], "ynn"),
        (ONE, "x / 1,15 / 1,85", [], "ab"),
        (ONE, "1,15 / 1,85", [], "ab"),
        (HOURS, "at / 2024-01-01 08:30 / 2024-01-01 22:00", [], "ab"),
        ("leaf size,y / 1,a / 2,a / 5,b / 6,b", "leaf size / 1 / 6", [], "ab"),
        (SKY, "sun,calm / rain,high / rain,high", [], "nyy"),
        (
            "x;z;y / 1,5;1;a / 2,5;1;a / 5,5;1;b / 6,5;1;b",
            "x,z / 1.5,1 / 5.5,1",
            ["--decimal", ","],
            "ab",
        ),
        (DAYS, "day / 01/25/2024 / 12/26/2024", ["--dates", "dmy"], "ab"),
    ],
)
def test_each_answer_has_the_number_of_its_row(answers, training, new, options, expected):
    numbered = {row: label for row, label in enumerate(expected, start=1) if label != " "}
    assert answers(training, new, *options) == numbered


def test_a_first_row_of_unseen_values_is_not_taken_for_a_header(answers):
    with pytest.raises(InputError, match="line 1 could be column names or a row of data"):
        answers(SKY, "fog,calm / rain,high / rain,high")
