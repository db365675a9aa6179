"""Each column is read as what it is: an identifier, a label, a missing value, another format."""

import warnings
from datetime import time

import numpy as np
import pandas as pd
import pytest

import mlref
from mlref import InputError
from mlref.data import IdentifierWarning, read_chunks, read_table
from mlref.trees import C45, ID3
from tests.shared import SHARED, needs_shared

SIZES, ILL = [5, 3, 6, 2, 4, 1, 5, 2], ["yes"] * 4 + ["no"] * 4


def table(heading, values):
    rows = zip(values, SIZES * 9, ILL * 9, strict=False)
    return f"{heading},size,ill\n" + "".join(f"{v},{size},{ill}\n" for v, size, ill in rows)


@pytest.mark.parametrize(
    ("heading", "values"),
    [
        ("id", range(1, 9)),
        ("No.", range(1, 9)),
        ("PassengerId", [17, 3, 99, 4, 56, 23, 8, 41]),
        ("patient_ID", [101, 102, "103b", 104, 105, 106]),
        ("Unnamed: 0", range(8)),
        ("day", [f"D{n}" for n in range(6)]),
        ("code", ["aB1", "Ab1", "c", "d", "e", "f"]),
        ("x", range(20)),
    ],
)
def test_an_identifier_is_left_out_unless_it_is_kept(write, heading, values):
    path = write(table(heading, values))
    data = mlref.read(path)
    assert data.X.names == read_table(path).names[:1] == ["size"]
    assert f"--keep {heading!r}" in data.notes[0]
    if heading not in ("patient_ID", "code"):
        kept = mlref.read(path, keep=heading.lower())
        assert (kept.X.names, kept.notes) == ([heading, "size"], ())


@pytest.mark.parametrize(
    ("heading", "values"),
    [
        ("id", range(5)),
        ("id", [1, 1, 2, 2, 3, 3, 4, 4]),
        ("paid", [17, 3, 99, 4, 56, 23, 8, 41]),
        ("id", [0.5, 1.5, 2.25, 3.5, 4.5, 7.5]),
        ("day", [f"2024-03-{day:02}" for day in range(1, 9)]),
        ("hour", [f"{hour}:30" for hour in range(8)]),
        ("x", [n * n for n in range(30)]),
    ],
)
def test_other_columns_stay_without_a_word(write, heading, values):
    data = mlref.read(write(table(heading, values)))
    assert (data.X.names, data.notes) == ([heading, "size"], ())


def test_a_short_count_stays_with_a_warning(write):
    data = mlref.read(write(table("x", range(8))))
    assert data.X.names == ["x", "size"] and "identifier" in data.notes[0]


def test_the_only_attribute_stays(write):
    data = mlref.read(write("id,c\n" + "".join(f"{n},{n // 4}\n" for n in range(8))))
    assert data.X.names == ["id"]


def test_id3_does_not_grow_a_leaf_for_each_day(run, write):
    days = "day,sky,go\nD1,sun,yes\nD2,sun,yes\nD3,sun,no\nD4,rain,no\nD5,rain,no\nD6,rain,no\n"
    out = run("fit", write(days), "--model", "id3", "--cv", 0).out
    assert "sky = sun: yes (3.0/1.0)\nsky = rain: no (3.0)" in out and "Left out 'day'" in out
    assert "day = D1" in run("fit", write(days), "--model", "id3", "--cv", 0, "--keep", "day").out


def test_every_chunk_loses_the_identifier(write):
    chunks = read_chunks(write(table("name", [f"P{n}" for n in range(22)])), rows=10)
    assert [chunk.X.names for chunk in chunks] == [["size"]] * 3


def test_declared_identifiers_are_used_with_a_warning():
    data = mlref.datasets.load("weather-id")
    name = data.X.names[0]
    assert repr(name) in data.notes[0]
    for X in (data.X, pd.DataFrame(list(data.X), columns=data.X.names)):
        with pytest.warns(IdentifierWarning, match=name):
            assert ID3().fit(X, data.y).root_.attribute.name == name
    kept = mlref.datasets.load("weather-id", keep=name)
    with warnings.catch_warnings(action="error"):
        ID3().fit(kept.X, kept.y)


def test_one_message_names_every_column_with_stray_text(run, write):
    path = write(
        "ticket,berth,sex,lived\n1101,3,f,1\n2207,4,m,0\nQX 31,B5,f,1\n4410,7,m,0\n1101,9,f,1"
    )
    error = run("fit", path).err
    assert error.count("line 4") == 2 and "--ignore 'ticket,berth'" in error
    assert "sex = f: 1" in run("fit", path, "--cv", 0, "--ignore", "ticket,berth").out


def test_a_heading_with_a_comma_is_one_name(write):
    path = write('"a,b",a,b,c\n1,2,3,x\n4,5,6,y\n')
    assert mlref.read(path, ignore="a,b").X.names == ["a", "b"]


@pytest.mark.parametrize("pair", [("T", "t"), ("Y", "y"), ("RRYY", "rryy")])
def test_codes_that_differ_in_case_are_not_merged(write, pair):
    path = write("allele,cls\n" + "{},tall\n{},short\n".format(*pair) * 2)
    with pytest.raises(InputError, match=f"line 3: '{pair[1]}'.* '{pair[0]}'.*--keep-case"):
        mlref.read(path)
    assert mlref.read(path, keep_case=True).X.attributes[0].labels == pair


@pytest.mark.parametrize("cells", [("Yes", "yes", "no"), ("T", "t", "F"), ("M", "m", "F")])
def test_words_that_differ_in_case_are_merged(write, cells):
    path = write("a,cls\n" + "{},p\n{},p\n{},q\n".format(*cells) * 2)
    assert mlref.read(path).X.attributes[0].labels == (cells[0], cells[2])


@pytest.mark.parametrize(
    ("text", "first", "classes"),
    [
        ("colour,size,cls\nred,1,a\nNA,2,b\nblue,NA,NA", ["red", None, "blue"], ["a", "b", None]),
        ("colour,cls\n'red',a\nnan,b\n'blue',a", ["'red'", None, "'blue'"], ["a", "b", "a"]),
        (
            '"area","n","cls"\n"NA",NA,"a"\nNA,2,"b"\n"EU",3,NA',
            ["NA", None, "EU"],
            ["a", "b", None],
        ),
        ("area,n,cls\nNA,1,a\nEU,2,b\nNA,,a", ["NA", "EU", "NA"], ["a", "b", "a"]),
        ("sauce,n,cls\nNone,None,a\nhot,2,b\nhot,3,a", ["None", "hot", "hot"], ["a", "b", "a"]),
        ("x,cls\n1,None\n2,1\n3,2\n4,None", [1, 2, 3, 4], ["None", "1", "2", "None"]),
        ("x,cls\n1,NA\n2,1\n3,2\n4,1", [1, 2, 3, 4], [None, "1", "2", "1"]),
    ],
)
def test_a_word_is_a_missing_value_where_the_file_uses_it_so(write, text, first, classes):
    data = mlref.read(write(text))
    assert (data.X[data.X.names[0]].tolist(), data.y.tolist()) == (first, classes)


@pytest.mark.parametrize(
    "text",
    [
        '"a" "b" "cls"\n"1" 5 6 "x"\n',
        '"a","b","cls"\n"1",5,6,"x"\n"2",7,8,"y"\n',
        "a\tb\tcls\n1\t5\t6\tx\n2\t7\t8\ty\n4\t7\t9\ty\n",
    ],
)
def test_rs_write_table(write, text):
    data = mlref.read(write(text))
    assert (data.X.names, next(iter(data.X)), data.y[0]) == (["a", "b"], [5, 6], "x")


def test_arff_under_another_ending(write):
    text = mlref.datasets.path("weather").read_text("utf-8")
    assert list(mlref.read(write(text, "w.txt")).X) == list(mlref.datasets.load("weather").X)


@pytest.mark.parametrize(
    ("name", "text"),
    [
        ("JSON", '{"a": 1, "c": "x"}\n{"a": 2, "c": "y"}\n'),
        ("JSON", '[\n {"a": 1, "c": "x"},\n {"a": 2, "c": "y"}\n]'),
        ("JSON", '[1, 2, "x"]\n[3, 4, "y"]\n'),
        ("Markdown", "| a | c |\n|---|:-:|\n| 1 | x |\n"),
        ("Markdown", "a | c\n--- | ---\n1 | x\n"),
        ("HTML", "<table>\n<tr><td>1,5</td></tr>\n"),
        ("BIF", "network asia {\n}\nvariable a {\n type discrete [ 2 ] { yes, no };\n}\n"),
        ("SQL", "INSERT INTO t VALUES (1, 'x');\nINSERT INTO t VALUES (2, 'y');\n"),
    ],
)
def test_other_formats_are_refused_by_name(write, name, text):
    with pytest.raises(InputError, match=f"is a file in .*{name}.* format"):
        mlref.read(write(text, "data.txt"))


@pytest.mark.parametrize(
    "text",
    [
        "u,v\nc,d\nc,c\nd,d\nc,d\n",
        "n start end\n1 10:30 11:45\n2 9:15 11:45\n",
        "n,D#4\nx,A4\ny,A4\n",
    ],
)
def test_tables_that_resemble_other_formats_are_read(write, text):
    assert len(read_table(write(text))) == text.count("\n") - 1


@needs_shared
@pytest.mark.parametrize(
    ("file", "name"),
    [
        ("asia.net", "Hugin"),
        ("dog-problem.xml", "XML"),
    ],
)
def test_real_files_of_other_formats(file, name):
    with pytest.raises(InputError, match=f"is a file in .*{name}.* format"):
        mlref.read(SHARED / "data/formats/other" / file)


@pytest.mark.parametrize(
    ("column", "test"),
    [
        ([time(8), time(9, 30), time(15), time(16)], "t <= 09:30:00"),
        (["08:00", "9:30", "15:00", "16:00"], "t <= 09:30:00"),
        (pd.period_range("2024-01", periods=4, freq="M"), "t <= 2024-02-01"),
        (["2024-01-01", "2024-01-05", "2024-02-01", "2024-03-01"], "t <= 2024-01-05"),
        (["25/01/2024", "01/02/2024", "01/03/2024", "02/03/2024"], "t <= 2024-02-01"),
        (pd.to_timedelta([1, 2, 8, 9], unit="min"), "t <= 120"),
    ],
)
def test_times_in_a_frame_are_ordered(column, test):
    frame = pd.DataFrame({"t": column})
    model = C45().fit(frame, list("aabb"))
    assert model.to_text().startswith(test + ": a")
    assert model.predict(frame[::-1]).tolist() == list("bbaa")


@pytest.mark.parametrize("X", [[[10**400], [1]], np.array([[10**400], [None]], dtype=object)])
def test_a_number_too_large_for_a_float_is_refused(X):
    with pytest.raises(InputError, match=r"Row 0 of X holds .* beyond 1e308"):
        C45().fit(X, ["a", "b"])


def test_ignoring_the_only_attribute_is_not_blamed_on_the_separator(write):
    with pytest.raises(InputError, match="are ignored"):
        mlref.read(write("temp,ill\n36,no\n39,yes\n"), ignore=["temp"])


def test_numbers_as_accounts_and_typesetters_write_them(write):
    data = mlref.read(write("x;y\n$(1,200.50);a\n($3.25);b\n$ (4.00);a\n12\u2009345.5;b\n"))
    assert list(data.X) == [[-1200.5], [-3.25], [-4], [12345.5]]


def test_a_late_cell_with_the_other_decimal_mark_is_named(write):
    path = write("x,y\n" + '"1,250",a\n' * 1500 + '"0,5",b\n')
    with pytest.raises(InputError, match=r"line 1502: '0,5' .* decimal mark '\.'.* --decimal"):
        mlref.read(path)
    assert mlref.read(path, decimal=",").X.cells[-2:, 0].tolist() == [1.25, 0.5]
