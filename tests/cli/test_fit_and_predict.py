import csv
import io
import json

import pytest

TRAIN = "zone,size,let\n" + "01,10,yes\n01,20,yes\n02,30,no\n02,40,no\n" * 2


def test_fit_says_how_it_read_the_file_and_prints_the_tree(run, write):
    write("Flats\n" + TRAIN.replace("01,10", "01,") + "02,50,\n")
    status, out, err = run("fit", "data.csv", "--nominal", "zone")
    assert (status, err) == (0, "")
    assert out.splitlines()[:10] == [
        "Read 9 rows from data.csv.",
        "  class    let (yes 4, no 4)",
        "  numeric  size",
        "  nominal  zone",
        "  missing  2 (size 2)",
        "  note     Skipped line 1: above the table.",
        "  note     Rows with no class, which are not learned from: 1.",
        "",
        "zone = 01: yes (4.0)",
        "zone = 02: no (4.0)",
    ]


@pytest.mark.parametrize(
    ("options", "leaves"),  # as J48 with the same options
    [([], 61), (["--pruning", "none"], 121), (["--no-raising"], 70), (["--max-depth", "0"], 1)],
)
def test_settings_reach_the_model(run, options, leaves):
    assert json.loads(run("fit", "soybean", "--json", *options).out)["model"]["leaves"] == leaves


def test_test_reports_accuracy_and_confusion_with_new_classes(run, write):
    write(TRAIN)
    write("LET;size;zone\nYes;1;1\nno;1;1\nmaybe;99;2\n;5;1\n", "test.csv")
    out = run("fit", "data.csv", "--test", "test.csv").out
    assert "On test.csv: 1 of 3 right (33.3%)." in out
    result = json.loads(run("fit", "data.csv", "--test", "test.csv", "--json").out)["test"]
    assert (result["classes"], result["confusion"]) == (
        ["yes", "no", "maybe"],
        [[1, 0], [1, 0], [0, 1]],
    )


@pytest.mark.parametrize(
    "new", ["size,note,zone\n1,x,02\n1,y,\n", "02,1\n,1\n", "02,1,no\n,1,no\n"]
)
def test_save_then_predict_reads_columns_as_in_training(run, write, new):
    write(TRAIN), write(new, "new.csv")
    expected = "row,predicted,P(no),P(yes)\n1,no,1,0\n2,yes,0.5,0.5\n"
    out = run(
        "fit", "data.csv", "--nominal", "zone", "--save", "m.json", "--predict", "new.csv"
    ).out
    assert out.endswith(expected)
    assert run("predict", "m.json", "new.csv").out == expected
    assert json.loads(run("predict", "m.json", "new.csv", "--json").out)["predicted"] == [
        "no",
        "yes",
    ]


def test_users_text_stays_text(run, write, tmp_path):
    write("[red]x,y\n" + "1,=1+1\n9,\x1b[2J\n" * 2)
    out = run("fit", "data.csv", "--predict", "data.csv", "--output", "p.csv").out
    assert "[red]x <= 1: =1+1 (2.0)" in out and "\x1b" not in out
    assert list(csv.reader(io.StringIO((tmp_path / "p.csv").read_text())))[1][1] == "'=1+1"


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        ("fit wether", "Did you mean 'weather'?"),
        ("fit dta.csv", "Did you mean 'data.csv'?"),
        ("fit .", "Is a directory"),
        ("fit iris --model id3", "--model c45"),
        ("fit iris --model zzz", "Choose from 'id3', 'c45', 'cart'"),
        ("fit iris --model cart --confidence 0.1", "with --pruning error-based"),
        ("fit iris --target sepallength", "--target"),
        ("fit iris --test weather", "lacks columns"),
        ("fit iris --output p.csv", "needs --predict"),
        ("fit iris --save nowhere/m.json", "a folder that exists"),
        ("fit data.csv --save data.csv", "already in use"),
        ("fit data.csv --encoding nonsense", "no encoding"),
        ("predict data.csv data.csv", "not a whole saved model"),
        ("predict m.json data.csv", "m.json: No such file"),
    ],
)
def test_a_mistake_gets_one_line_and_loses_nothing(run, write, arguments, message):
    path = write(TRAIN)
    status, _, err = run(*arguments.split())
    assert status == 1 and message in err and err.count("\n") == 1
    assert path.read_text() == TRAIN


def test_the_cupy_backend_prints_the_same(run, cupy):
    assert run("fit", "labor", "--backend", "cupy") == run("fit", "labor")


def test_long_work_on_a_terminal_shows_progress(run, monkeypatch):
    monkeypatch.setattr("mlref.cli.terminal.PATIENCE", 0)
    monkeypatch.setattr("sys.stderr.isatty", lambda: True)
    monkeypatch.setenv("TERM", "xterm")
    assert "Growing" in run("fit", "iris", "--pruning", "none").err


def test_datasets_lists_names_with_credit(run):
    assert "Cendrowska" in run("datasets").out
