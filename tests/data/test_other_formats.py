"""Workbooks, and the files of Orange, KEEL and libsvm."""

import json
from collections import Counter
from datetime import datetime

import numpy as np
import pytest

import mlref
from mlref import InputError
from mlref.data import read_chunks
from mlref.trees import C45
from tests.shared import SHARED, needs_shared
from tests.workbooks import write_ods, write_xlsx

MAY, JUNE = datetime(2024, 5, 6), datetime(2024, 6, 5, 14, 30)
FLATS = [
    ["size", "let on", "lift", "zone", "rent", "class"],
    [1.234, MAY, True, "007", "1,5", 1],
    [2.125, JUNE, False, "7", "2,5", 2],
    [3, None, True, "007", "3,5", 1],
]
TEXTS = {
    "a.tab": "x1\tx2\tclass\nc\tc\td\n\t\tclass\n0.5\t0\t1\n0\t2\t-1\n1\t0\t1\n3\t4\t-1\n",
    "a.csv": "cD#class,C#x1,C#x2\n1,0.5,0\n-1,0,2\n1,1,0\n-1,3,4\n",
    "a.dat": "@relation a\n@attribute class{1, -1}\n@attribute x1 real[0.0, 3.0]\n"
    "@attribute x2 integer [0,4]\n@inputs x1, x2\n@outputs class\n@data\n"
    "1, 0.5, 0\n-1, 0, 2\n1, 1, 0\n-1, 3, 4\n",
    "a": "# four rows\n+1 1:0.5\n-1 qid:3 2:2 # a remark\n\n1 1:1\n-1\t2:4 1:3\n",
}
ROWS = [[0.5, 0, 1], [0, 2, -1], [1, 0, 1], [3, 4, -1]]


@pytest.fixture(params=[*TEXTS, "a.xlsx", "a.ods"])
def four_rows(request, write, tmp_path):
    if (name := request.param) in TEXTS:
        return write("\ufeff" + TEXTS[name].replace("\n", "\r\n"), name)
    writer = write_ods if name == "a.ods" else write_xlsx
    return writer(tmp_path / name, {"Sheet1": [["x1", "x2", "class"], *ROWS], "Sheet2": []})


def test_whole_in_chunks_and_for_a_model(four_rows):
    whole = mlref.read(four_rows)
    new = mlref.read(four_rows, like=C45().fit(whole.X, whole.y))
    for parts in [whole], [new], list(read_chunks(four_rows, rows=3)):
        assert (parts[0].X.names, parts[0].target) == (["x1", "x2"], "class")
        assert [[*x, int(y)] for p in parts for x, y in zip(p.X, p.y, strict=True)] == ROWS


def test_the_commands(run, four_rows):
    fit = "fit", four_rows, "--min-leaf", 1, "--pruning", "none", "--cv", 0, "--json"
    report = json.loads(run(*fit, "--test", four_rows, "--predict", four_rows).out)
    assert report["predictions"]["predicted"] == ["1", "-1", "1", "-1"]
    assert run("compare", four_rows, "--model", "c45", "--model", "knn", "--folds", 2).status == 0
    learned = run("network", "learn", four_rows, "--prepare", "equal-width:bins=2")
    assert "4 rows of 3 variables" in learned.out


@pytest.mark.parametrize(("writer", "name"), [(write_xlsx, "a.xlsx"), (write_ods, "a.ods")])
@pytest.mark.parametrize("options", [{}, {"decimal": ",", "dates": "dmy"}])
def test_typed_cells_are_not_guessed_again(tmp_path, writer, name, options):
    rows = [[None, "Flats to let"], [], *([None, *row] for row in FLATS)]
    data = mlref.read(writer(tmp_path / name, {"Flats": rows}), **options)
    assert list(data.X) == [
        [1.234, MAY, "TRUE", "007", 1.5],
        [2.125, JUNE, "FALSE", "7", 2.5],
        [3, None, "TRUE", "007", 3.5],
    ]
    assert data.y.tolist() == ["1", "2", "1"]


def test_a_model_of_decimal_commas_reads_typed_numbers(write, tmp_path):
    data = mlref.read(write('size,class\n"1,5",a\n"2,5",b\n'))
    path = write_xlsx(tmp_path / "a.xlsx", {"New": [["Size"], [1.234]]})
    assert list(mlref.read(path, like=C45().fit(data.X, data.y)).X) == [[1.234]]


def test_errors_are_missing_and_a_fault_names_its_row(tmp_path):
    rows = [["n", "sky", "c"], ["#DIV/0!", "sun", "a"], [2, "#N/A", "b"], [3, "two\nlines", "a"]]
    data = mlref.read(write_xlsx(tmp_path / "a.xlsx", {"S": rows}))
    assert np.isnan(data.X.cells).tolist() == [[True, False], [False, True], [False, False]]
    assert "'#DIV/0!', '#N/A'" in data.notes[-1]
    with pytest.raises(InputError, match="line 5: 'few' in column 'n'"):
        mlref.read(write_xlsx(tmp_path / "a.xlsx", {"S": [*rows, ["few", "sun", "b"]]}))


def test_choosing_a_sheet(run, tmp_path):
    sheets = {"Notes": [["Read me"]], "2024": FLATS, "Later": FLATS[:3], "Lists": [["a"]]}
    path = write_xlsx(tmp_path / "a.xlsx", sheets, hidden=["Lists"])
    with pytest.raises(InputError, match=r"'Notes', '2024', 'Later'\. Choose one with --sheet"):
        mlref.read(path)
    with pytest.raises(InputError, match="Did you mean 'Later'"):
        mlref.read(path, sheet="Latr")
    assert (len(mlref.read(path, sheet=2024).X), len(mlref.read(path, sheet="later").X)) == (3, 2)

    run("fit", path, "--sheet", "2024", "--cv", 0, "--save", "m.json")
    other = write_xlsx(tmp_path / "b.xlsx", {"Only": FLATS[:2]})
    assert "Read 3 rows" in run("predict", "m.json", path).err
    assert "Read 2 rows" in run("predict", "m.json", path, "--sheet", "Later").err
    assert "Read 1 row" in run("predict", "m.json", other).err


def test_what_is_no_workbook_or_is_empty(write, tmp_path):
    with pytest.raises(InputError, match="cannot be read as a workbook"):
        mlref.read(write("a,b\n1,x\n", "a.xls"))
    with pytest.raises(InputError, match="is empty"):
        mlref.read(write_xlsx(tmp_path / "a.xlsx", {"Sheet1": []}))


def test_oranges_types_and_roles(write):
    text = (
        "name\tkind\tlegs\tseen\tw\tsize\tage\n"
        "string\tbig\\ cat dog bird\td\tt\tc\tc\t\n"
        "meta\tclass\t\t\tweight\tignore\n"
        "a\tdog\t4\t2024-05-06\t2\t1\t3\n"
        "b\tbig cat\t~\t?\t0.5\t1\t4\n"
    )
    data = mlref.read(write(text, "a.tab"))
    assert (data.target, data.classes) == ("kind", ("big cat", "dog", "bird"))
    assert list(data.X) == [["4", MAY, 3], [None, None, 4]]
    assert data.weights.tolist() == [2, 0.5]
    with pytest.raises(InputError, match=r"line 4: 'fish' .* declared values"):
        mlref.read(write(text.replace("a\tdog", "a\tfish"), "a.tab"))
    with pytest.raises(InputError, match="weight"):
        mlref.read(write(text.replace("0.5", "-1"), "a.tab"))


@pytest.mark.parametrize(
    "header",
    [
        "x;kind;y\nc;d;d\n\n;class;\n",
        "x;kind;y\n;;\nc;d;d\n \n;class;\n",
        "Animals, by size\n\nx;kind;y\nc;d;d\n;c;\n",
        "sep=;\nx;kind;y\n;;\n;class;\n",
        "Animals;;\nC#x;cD#kind;D#y\n",
    ],
)
def test_oranges_header_among_titles_and_empty_lines(write, header):
    data = mlref.read(write(header + "1,5;dog;p\n2,125;cat;q\n"))
    assert (data.X.names, data.y.tolist()) == (["x", "y"], ["dog", "cat"])
    assert list(data.X) == [[1.5, "p"], [2.125, "q"]]


def test_a_sentence_full_of_commas_does_not_make_oranges_header_a_title(write):
    data = mlref.read(write('D#text,cD#kind\n"a, b, c, d, e, f",dog\n'))
    assert (data.target, list(data.X)) == ("kind", [["a, b, c, d, e, f"]])


def test_an_empty_line_can_be_oranges_roles(write):
    data = mlref.read(write("a\tb\nd\td\n\nm\tc\n\tw\n", "a.tab"))
    assert (list(data.X), data.y.tolist()) == ([["m"], [None]], ["c", "w"])


def test_oranges_doubtful_decimal_mark_is_asked_for(write):
    path = write("C#x;cD#kind\n1,250;dog\n2,125;cat\n")
    with pytest.raises(InputError, match="--decimal"):
        mlref.read(path)
    assert list(mlref.read(path, decimal=",").X) == [[1.25], [2.125]]


def test_keels_missing_values_and_unused_attributes(write):
    text = TEXTS["a.dat"].replace("x1, x2", "x1").replace("0.5", "<null>")
    data = mlref.read(write(text, "a.dat"))
    assert data.X.names == ["x1"] and np.isnan(data.X.cells[0, 0])
    with pytest.raises(InputError, match="line 6: 'klass' is not declared"):
        mlref.read(write(text.replace("@outputs class", "@outputs klass"), "a.dat"))


def test_new_libsvm_rows_may_be_narrower_or_wider_and_have_no_class(write):
    data = mlref.read(write("1 0:1 3:2\n2 1:5\n", "a.txt"))
    model = C45().fit(data.X, data.y)
    assert list(mlref.read(write("1:7\n", "b.svm"), like=model).X) == [[0, 7, 0, 0]]
    assert list(mlref.read(write("2 3:1 9:1\n", "b.txt"), like=model).X) == [[0, 0, 0, 1]]


@pytest.mark.parametrize(
    ("row", "message"),
    [
        ("1,2 1:1", "line 2: a row in libsvm's format is one class"),
        ("1 1:1 1:2", "line 2: .* each index once"),
        ("1 1:much", "line 2: 'much' in column 'x1'"),
        ("1 3000000:1", "line 2 has the index 3,000,000"),
    ],
)
def test_faults_in_libsvm_rows(write, row, message):
    with pytest.raises(InputError, match=message):
        mlref.read(write(f"1 1:1 2:1\n{row}\n", "a.txt"))


@needs_shared
@pytest.mark.parametrize(
    ("file", "shape", "classes"),
    [
        ("iris.tab", (150, 4), [50, 50, 50]),
        ("heart_disease.tab", (303, 13), [139, 164]),
        ("ecoli1.dat", (336, 7), [77, 259]),
        ("heart_scale", (270, 13), [120, 150]),
    ],
)
def test_published_files(file, shape, classes):
    data = mlref.read(SHARED / "data/formats/other" / file)
    assert (data.X.shape, sorted(Counter(data.y.tolist()).values())) == (shape, classes)


def test_libsvm_as_scikit_learn_writes_it(tmp_path):
    datasets = pytest.importorskip("sklearn.datasets")
    random = np.random.default_rng(0)
    X = random.normal(size=(30, 6)).round(5) * (random.random((30, 6)) < 0.4)
    datasets.dump_svmlight_file(X, np.arange(30) % 3, str(tmp_path / "a.txt"))
    np.testing.assert_allclose(mlref.read(tmp_path / "a.txt").X.cells, X)
