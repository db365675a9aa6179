"""A row that could be data is data. Where two readings are likely, the line is named."""

from datetime import datetime

import pytest

import mlref
from mlref import InputError
from mlref.data import read_chunks


@pytest.fixture
def read(write):
    """Read some lines, given with / between them."""

    def read(text, name="data.csv", **options):
        return mlref.read(write(text.replace(" / ", "\n") + "\n", name), **options)

    return read


FRAUD = "cover,age,claims,fraud / Partial,30,1,0 / Total,45,2,1 / None,22,0,0 / Partial,51,3,0"
SIZES = "town,size,rent,let / Oslo,40,1200,1 / Rome,60,900,0 / Oslo,35,800,1 / Rome,70,1500,0"


@pytest.mark.parametrize(
    ("text", "options", "first_column"),
    [
        (FRAUD + " / Total,38,1,1", {}, ["Partial", "Total", "None", "Partial", "Total"]),
        (
            "g,n,c / Good,1,0 / Poor,2,1 / Good,4,0 / Average,3,1",
            {},
            ["Good", "Poor", "Good", "Average"],
        ),
        ("x,z,y / 1,1,a / 1,2,b / 1,1,b / 3,4,a", {}, [1, 1, 1, 3]),
        ("x,z,y / 1,1,0 / 1,2,1 / 1,1,0 / 3,4,1", {}, [1, 1, 1, 3]),
        ("ref,n,c / #101,1,a / #102,2, / #101,3,b", {}, ["#101", "#102", "#101"]),
        ("ink,c / #ff0000,a / #0000ff,b / #00ff00,", {}, ["#ff0000", "#0000ff", "#00ff00"]),
        ("c,ref,n / a,#1,2 / b,#2, / a,#1,", {"target": "c"}, ["#1", "#2", "#1"]),
        ("town,n,c / New York,1,a / Oslo,2,b / New York,,", {}, ["New York", "Oslo", "New York"]),
        ("kind,c / Type: A,a / Type: B,b / Type: A,b", {}, ["Type: A", "Type: B", "Type: A"]),
        (
            "rain,windy,play / rain,calm,stay / dry,windy,play / rain,windy,play / dry,calm,play",
            {"header": True},
            ["rain", "dry", "rain", "dry"],
        ),
        ("Age,Smoker,Sick / 30,smoker,yes / 40,non,no / 50,smoker,no", {}, [30, 40, 50]),
        ("Oslo,,,yes / Rome,1,2,no / Oslo,3,4,yes", {}, ["Oslo", "Rome", "Oslo"]),
        ("x,u / y,v" + " / x,u / y,v" * 2, {}, ["x", "y"] * 3),
        ("a,b / x,u" + " / y,v / z,w" * 9 + " / x,u", {}, ["x", *"yz" * 9, "x"]),
        ("0,1,2,a / 1,2,1,b / 2,0,2,a / 3,1,0,b", {}, [0, 1, 2, 3]),
        ('note,n,c / "two / lines, or so",1,a / one,2,b', {}, ["two\nlines, or so", "one"]),
    ],
)
def test_rows_that_could_be_data(read, text, options, first_column):
    data = read(text, **options)
    assert data.X[data.X.names[0]].tolist() == first_column


def test_rows_called_total_are_data_in_every_chunk(write):
    path = write((FRAUD + " / Total,38,1,1").replace(" / ", "\n"))
    assert [len(chunk.X) for chunk in read_chunks(path, rows=2)] == [2, 2, 1]


@pytest.mark.parametrize("options", [{"header": True}, {}])
def test_a_word_for_missing_in_the_first_row_does_not_make_it_the_header(read, options):
    text = "name,age,cls / p1,unknown,c / p2,30,a / p3,31,b / p4,33,a / p5,35,b"
    data = read(text, missing="unknown", **options)
    assert data.X.names == ["name", "age"]
    assert data.X["age"].tolist() == pytest.approx([float("nan"), 30, 31, 33, 35], nan_ok=True)
    with pytest.raises(InputError, match="line 2: 'unknown' in column 'age' is not a number"):
        read(text, **options)


@pytest.mark.parametrize(
    "foot",
    [
        "Total,205,4400,",
        "Total,205,4400,2",
        "TOTAL,205,4400,4",
        ",205,4400,Total",
        "All flats,205,4400,",
        "Average,51.25,1100,",
        "Total,205,4400,2 /  / Source: the council,,, / 4 rows",
    ],
)
def test_real_totals_and_footnotes_are_skipped(read, foot):
    data, clean = read(f"{SIZES} / {foot}"), read(SIZES)
    assert (data.X.attributes, list(data.X)) == (clean.X.attributes, list(clean.X))
    assert data.classes == ("1", "0")


def test_subtotals_and_headings_inside_the_table_are_skipped(read):
    rows = SIZES.split(" / ")
    text = " / ".join([*rows[:3], "Subtotal,100,2100,", "The south,,,", *rows[3:]])
    assert list(read(text).X) == list(read(SIZES).X)


@pytest.mark.parametrize(
    ("text", "message"),
    [
        (SIZES + " / Average,51.25,1100,0.5", "line 6: 'Average'.* --nominal 'town'"),
        ("x,z,y / 1,1,1 / 1,2,1 / 1,1,0 / 3,4,2", "line 5: .* could be totals or data"),
        ('item,size,cls / tv,5,a / ",6,b / ",7,a / fan,8,b', "line 3: a quotation mark"),
        ('item,cls / tv,a / "big,b / "small,a / fan,b', "line 3: a quotation mark"),
        ("smoker,sport,sick / smoker,yes,sick / non,no,well / smoker,no,sick", "line 1.*--header"),
        ("Smoker,Sport,Sick / smoker,yes,sick / non,no,well / smoker,no,sick", "line 1.*--header"),
        ("y,2019,2020,2021 / a,1,2,3 / b,3,4,5 / a,2,2,1", "line 1.*--header"),
        ("5.1,unknown,a / 4.9,3,a / 6.2,2,b / 6,2.5,b", "line 1.*--no-header"),
        (
            "Weather, daily / sky,play" + " / sun,yes / rain,no" * 3,
            "line 2 could be the column names",
        ),
        ("w,cls / 1,5,a / 2,25,b", "line 2 has 3 cells"),
    ],
)
def test_doubt_is_refused_by_its_line(read, text, message):
    with pytest.raises(InputError, match=message):
        read(text)


def test_the_option_that_a_refusal_names_keeps_the_row(read):
    assert len(read(SIZES + " / Average,51.25,1100,0.5", nominal="town").X) == 5


def test_a_remark_beside_the_table_is_not_the_class(read):
    data = read("a,b,cls, / 1,2,x, / 2,3,y,check this / 3,4,x,")
    assert (data.X.names, data.y.tolist()) == (["a", "b"], ["x", "y", "x"])
    assert data.notes == ("Skipped column 4: remarks without a heading.",)


@pytest.mark.parametrize(
    ("text", "problem"),
    [
        ("a,cls,remark / 1,x, / 2,y,check this / 3,x,", "'remark', is empty in 2 of the 3 rows"),
        ("a,cls, / 1,x,fine / 2,y,check this / 3,x,fine", "'column 3', has no heading"),
        ("cls,a,tag / x,1,r1 / y,2,r2 / x,1,r3 / x,3,r4 / y,4,r5", "has 5 different values in 5"),
    ],
)
def test_a_last_column_that_is_unlike_a_class_needs_a_target(read, text, problem):
    with pytest.raises(InputError, match=f"{problem}.*--target"):
        read(text)
    assert read(text, target="cls").y.tolist()[:3] == ["x", "y", "x"]


ARFF = "@relation r / @attribute a {} / @attribute c {{p,q}} / "


def test_an_arff_row_on_the_data_line(read):
    assert read(ARFF.format("real") + "@DATA 1,p / 2,q", "a.arff").X["a"].tolist() == [1, 2]


def test_arff_escapes(read):
    data = read(ARFF.format("string") + r"@data / 'a\u001Eb\101\7',p / '\ud83d\ude00',q", "a.arff")
    assert data.X["a"].tolist() == ["a\x1ebA\a", "\N{GRINNING FACE}"]


def test_arff_years_of_two_digits_lie_within_80_years_back_and_20_ahead(read):
    now = datetime.now().year
    years = [now - 70, now + 10]
    rows = "".join(f" / 01/02/{year % 100:02},p" for year in years) + " / 01/02/1900,q"
    data = read(ARFF.format("date dd/MM/yy") + "@data" + rows, "a.arff")
    assert data.X["a"].tolist() == [datetime(year, 2, 1) for year in [*years, 1900]]


@pytest.mark.parametrize(
    ("text", "names", "first_column"),
    [
        ("0,1,2 / 1.5,2.2,0 / 2.5,3.1,1 / 1.1,2.4,0", ["0", "1"], [1.5, 2.5, 1.1]),
        (",0,1,2 / 0,5,2,0 / 1,2,3,1 / 2,1,2,0", ["0", "1"], [5, 2, 1]),
        ("Author,Ann, / Date,2024-03-01, / ,, / a,b,c / 1,2,x / 2,3,y", ["a", "b"], [1, 2]),
        ("My data,, / 1,2,x / 2,3,y / 3,4,x", ["column 1", "column 2"], [1, 2, 3]),
        ("# x y cls / 1 2 0 / 2 3 1 / 3 4 0", ["column 1", "column 2"], [1, 2, 3]),
        ('n,t,c / 1,"Good, warm / Back soon, thanks",p / 2,ok,n / 3,ok,p', ["n", "t"], [1, 2, 3]),
        ("s,c / 2010-11,x / 2011-12,y / 2012-13,x", ["s"], ["2010-11", "2011-12", "2012-13"]),
        ("t,c / 18:30,x / 23:45,y / 25:30,x", ["t"], ["18:30", "23:45", "25:30"]),
    ],
)
def test_files_as_other_programs_write_them(read, text, names, first_column):
    data = read(text)
    assert data.X.names == names
    assert data.X[names[0]].tolist() == first_column


def test_whole_numbers_that_count_from_zero_could_be_names_or_data(read):
    with pytest.raises(InputError, match="line 1 could be column names or a row of data"):
        read("0,1,2 / 1,0,1 / 2,1,0")


def test_a_header_is_not_given_up_for_a_row_of_stray_cells(read):
    text = "lead,zinc,cls / <0.1,<0.5,low / 3.0,1.5,high / 4.0,2.2,high / 1.5,1.1,mid"
    with pytest.raises(InputError, match=r"line 2: '<0\.1' in column 'lead' is not a number"):
        read(text, header=True)
    with pytest.raises(InputError, match="line 2 could be the column names"):
        read(text)
