"""CSV files as people save them give the clean file's table, or a message that names the cause."""

import gzip
from datetime import datetime

import numpy as np
import pytest

import mlref
from mlref.data import read_table

CLEAN = """town,size,rent,let
Oslo,41.5,1200,yes
Rome,60,950.25,no
Oslo,35.25,800,no
Rome,72,1500,yes
"""
HEAD, *ROWS = CLEAN.splitlines(keepends=True)
BODY = "".join(ROWS)
SEMICOLONS = CLEAN.replace(",", ";").replace(".", ",")

SAME_AS_CLEAN = {
    "tabs": CLEAN.replace(",", "\t"),
    "bars": CLEAN.replace(",", "|"),
    "spaces": CLEAN.replace(",", "   "),
    "padding": CLEAN.replace(",", " , "),
    "CRLF": CLEAN.replace("\n", "\r\n"),
    "CR": CLEAN.replace("\n", "\r"),
    "semicolons and decimal commas": SEMICOLONS,
    "points for thousands": SEMICOLONS.replace("1200", "1.200").replace("1500", "1.500"),
    "commas for thousands": CLEAN.replace("1200", '"1,200"'),
    "quoted decimal commas": CLEAN.replace("41.5", '"41,5"').replace("35.25", '"35,25"'),
    "currency": CLEAN.replace("1200", '"$1,200.00"').replace("800", "$800"),
    "Excel's hint": "sep=;\n" + SEMICOLONS,
    "a title": "Flats, spring 2024\n\n" + CLEAN,
    "a padded title": "Flats,,,\nExported:,today,,\n,,,\n" + CLEAN,
    "comments": "# flats\n" + HEAD + "# spring\n" + BODY,
    "empty rows": "\n" + HEAD + ",,,\n\n" + BODY + "\n,,,\n",
    "empty margins": "".join(f",{line},,\n" for line in CLEAN.splitlines()),
    "a closing separator": CLEAN.replace("\n", ",\n"),
    "a totals row": CLEAN + "Total,208.75,4450.25,\n",
    "a totals row that counts the class": CLEAN + "TOTAL,208.75,4450.25,4\n",
    "totals under another name": CLEAN + "All flats,208.75,4450.25,\n",
    "totals labelled at the right": CLEAN + ",208.75,4450.25,Total\n",
    "a title as wide as the table": "Flats, spring, north, final\n" + CLEAN,
    "a row of units": HEAD + ",m2,EUR,\n" + BODY,
    "units with dashes for none": HEAD + "-,m2,EUR,-\n" + BODY,
    "units that are all dashes": HEAD + ",-,-,\n" + BODY,
    "a period after a label": CLEAN.replace("1500,yes", "1500,yes."),
    "a footnote": CLEAN + "\nSource: the council,,,\n4 rows\n",
    "the header again": HEAD + "".join(ROWS[:2]) + HEAD + "".join(ROWS[2:]),
    "row numbers": "," + HEAD + "".join(f"{n},{row}" for n, row in enumerate(ROWS)),
    "capitals in the class": CLEAN.replace("1500,yes", "1500,Yes").replace("800,no", "800,NO"),
    "capitals in a column": CLEAN.replace("Rome,72", "ROME ,72"),
}


@pytest.mark.parametrize("variant", SAME_AS_CLEAN)
def test_reads_as_the_clean_file(write, variant):
    data = mlref.read(write(SAME_AS_CLEAN[variant]))
    assert [*data.X.names, data.target] == ["town", "size", "rent", "let"]
    assert [[*row, label] for row, label in zip(data.X, data.y, strict=True)] == [
        ["Oslo", 41.5, 1200, "yes"],
        ["Rome", 60, 950.25, "no"],
        ["Oslo", 35.25, 800, "no"],
        ["Rome", 72, 1500, "yes"],
    ]


def test_what_was_skipped_or_changed_is_noted(write):
    text = "Flats\n" + CLEAN.replace("1500,yes", "1500,Yes") + "Total,1,2,\n"
    assert mlref.read(write(text)).notes == (
        "Skipped line 1: above the table.",
        "Skipped line 7: totals or a footnote.",
        "In 'let', read 'Yes' as 'yes'.",
    )


@pytest.mark.parametrize(
    "text", [BODY, "1,2,0\n3,4,1\n5,6,0\n7,8,1\n", "p,u,a\nq,u,b\np,v,b\nq,v,a\n"]
)
def test_a_file_without_a_header_loses_no_row(write, text):
    data = mlref.read(write(text))
    assert (len(data.X), data.X.names[0], data.X.named) == (4, "column 1", False)


def test_a_sparse_first_row_of_data_is_not_taken_for_a_title(write):
    assert len(read_table(write("Oslo,,,yes\n" + BODY))) == 5


@pytest.mark.parametrize(
    "text", ["x,y\np,a\nq,b\nq,b\nr,\n", "x,z,y\n1,1,a\n1,2,b\n1,1,b\n3,4,a\n"]
)
def test_a_last_row_of_data_is_not_taken_for_a_footnote_or_totals(write, text):
    assert len(read_table(write(text))) == 4


def test_total_is_a_category_where_it_reads_as_one(write):
    table = read_table(write("loss,cost,y\nTotal,5,a\nPartial,1,b\nTotal,7,a\n"))
    assert table["loss"].tolist() == ["Total", "Partial", "Total"]


def test_a_few_numbers_beside_a_recurring_word_are_categories(write):
    table = read_table(write("doors,y\n" + "2,a\n3,b\n4,a\n5more,b\n" * 3))
    assert table.attributes[0].labels == ("2", "3", "4", "5more")


def test_bands_with_underscores_are_not_numbers(write):
    assert read_table(write("age,y\n18_24,a\n25_34,b\n")).attributes[0].kind == "nominal"


@pytest.mark.parametrize(
    "days",
    [
        ("2024-03-01", "2024-03-25"),
        ("01/03/2024", "25/03/2024"),
        ("3/1/24", "3/25/24"),
        ("01.03.2024", "25.03.2024"),
        ("1 Mar 2024", '"March 25, 2024"'),
        ("2024-03-01T01:00:00+01:00", "2024/03/25 12:00 AM"),
    ],
)
def test_date_spellings(write, days):
    table = read_table(write("day,y\n{},a\n{},b\n".format(*days)))
    assert table["day"].tolist() == [datetime(2024, 3, 1), datetime(2024, 3, 25)]


@pytest.mark.parametrize(
    ("text", "message", "remedy", "first_cell"),
    [
        ("x;y\n1.234;a\n987;b\n", "line 2: '1.234'.*--decimal", {"decimal": ","}, 1234),
        (
            "d,y\n01/02/2024,a\n03/04/2024,b\n",
            "line 2.*--dates",
            {"dates": "mdy"},
            datetime(2024, 1, 2),
        ),
        ("g,y\nAA,a\nAa,b\naa,a\n", "line 3: 'Aa'.*--keep-case", {"keep_case": True}, "AA"),
        ("2019,2020,y\n" + "1,2,a\n3,4,b\n" * 2, "line 1.*--header", {"header": True}, 1),
    ],
)
def test_ambiguity_is_named_and_its_remedy_works(write, text, message, remedy, first_cell):
    with pytest.raises(mlref.InputError, match=message):
        read_table(write(text))
    assert next(iter(read_table(write(text), **remedy)))[0] == first_cell


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("", "is empty"),
        ("x\n1\n2\n", "one column"),
        (CLEAN + "Oslo,1,2,3,yes\n", "line 6 has 5 cells"),
        (HEAD + "Oslo,1\n" + BODY, "line 2 has 2 cells"),
        (HEAD + "Oslo\n" + BODY, "line 2 has 1 cell"),
        (CLEAN + "Oslo,12", "line 6 has 2 cells"),
        (HEAD + 'Oslo,1,2,"yes\n' + BODY, "line 2: a quotation mark is never closed"),
        ("a,a,y\n1,2,p\n", "two columns are called 'a'"),
        (CLEAN.replace("41.5", "big"), "line 2: 'big'"),
        (CLEAN.replace("60", "inf"), "line 3: 'inf' in column 'size'"),
        (CLEAN.replace("60", "#DIV/0!"), "line 3: '#DIV/0!'"),
    ],
)
def test_faults_are_named(write, text, message):
    with pytest.raises(mlref.InputError, match=message):
        mlref.read(write(text))


@pytest.mark.parametrize("encoding", ["cp1252", "utf-16", "utf-16-le"])
def test_other_encodings_name_the_option(write, encoding):
    path = write(CLEAN.replace("Rome", "Köln"), encoding=encoding)
    with pytest.raises(mlref.InputError, match="--encoding"):
        mlref.read(path)
    assert mlref.read(path, encoding=encoding).X["town"][1] == "Köln"


def test_target_ignore_and_gzip(tmp_path):
    (tmp_path / "a.csv.gz").write_bytes(gzip.compress(CLEAN.encode()))
    data = mlref.read(tmp_path / "a.csv.gz", target="Town", ignore=["size"])
    assert (data.target, data.X.names, data.classes) == ("town", ["rent", "let"], ("Oslo", "Rome"))
    with pytest.raises(mlref.InputError, match="Did you mean 'rent'"):
        mlref.read(tmp_path / "a.csv.gz", target="rant")


def test_a_long_file_keeps_every_row_and_its_line_numbers(write):
    rows = [f"{n},{n % 3}\n" for n in range(30_000)]
    np.testing.assert_array_equal(mlref.read(write("x,y\n" + "".join(rows))).X["x"], range(30_000))
    rows[25_000] = "oops,1\n"
    with pytest.raises(mlref.InputError, match="line 25002: 'oops'"):
        mlref.read(write("x,y\n" + "".join(rows)))


def test_a_table_past_the_limit_is_refused(write, monkeypatch):
    monkeypatch.setattr("mlref.data.table.MAX_CELLS", 10)
    with pytest.raises(mlref.InputError, match="limit of 10 cells"):
        mlref.read(write(CLEAN))


def test_decimal_commas_are_noted(write):
    assert mlref.read(write(SEMICOLONS)).notes == (
        "Cells are separated by ';'.",
        "The decimal mark is a comma in 'size', 'rent'.",
    )


def test_a_dash_that_is_a_label_is_not_taken_for_units(write):
    data = mlref.read(write("x,sign\n-,-\n1,+\n2,-\n3,+\n4,-\n"))
    assert data.y.tolist() == ["-", "+", "-", "+", "-"]
