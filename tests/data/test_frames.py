"""Python's containers all give the same table."""

import copy
import pickle
from datetime import date, datetime

import numpy as np
import pandas as pd
import polars as pl
import pyarrow as pa
import pytest

import mlref
from mlref.data import as_table, examples
from mlref.trees import C45, CART

COLUMNS = {
    "x": [1.5, None, 3.0, float("nan")],
    "n": [1, 2, None, 4],
    "c": ["b", None, "a", "None"],
    "flag": [True, False, True, None],
    "day": [date(2024, 1, 2), None, date(2024, 1, 3), date(1970, 1, 1)],
}
ROWS = [list(row) for row in zip(*COLUMNS.values(), strict=True)]


@pytest.mark.parametrize(
    "X",
    [
        COLUMNS,
        ROWS,
        np.array(ROWS, dtype=object),
        [dict(zip(COLUMNS, row, strict=True)) for row in ROWS],
        pd.DataFrame(COLUMNS),
        pd.DataFrame(COLUMNS).convert_dtypes().astype({"day": "datetime64[ns]"}),
        pl.DataFrame(COLUMNS),
        pl.DataFrame(COLUMNS).cast({"c": pl.Categorical}),
        pa.table(COLUMNS),
    ],
    ids=lambda X: type(X).__module__,
)
def test_numbers_text_and_gaps_as_they_are(X):
    table, nan = mlref.as_table(X), np.nan
    assert [a.labels for a in table.attributes] == [
        None,
        None,
        ("None", "a", "b"),
        ("False", "True"),
        None,
    ]
    expected = [[1.5, 1, 2, 1], [nan, 2, nan, 0], [3, nan, 1, 1], [nan, 4, 0, nan]]
    np.testing.assert_array_equal(table.cells[:, :4], expected)
    assert table[table.names[4]][:2].tolist() == [datetime(2024, 1, 2), None]


@pytest.mark.parametrize(
    "series",
    [list, np.array, pd.Series, pd.Categorical, pl.Series, lambda y: pa.chunked_array([y])],
)
@pytest.mark.parametrize("y", [["q", "q", "p", "p"], [5, 5, 2, 2], [True, True, False, False]])
def test_classes_come_back_as_they_went_in(series, y):
    X = [[1], [2], [8], [9]]
    predicted = C45().fit(X, series(y)).predict(X).tolist()
    assert predicted == y and type(predicted[0]) is type(y[0])


def test_text_of_measurements_is_numeric_but_text_of_codes_is_not():
    table = mlref.as_table(
        pd.DataFrame({"t": ["21.5", "19"], "n": ["34", "?"], "zip": ["01", "02"]})
    )
    assert [a.kind for a in table.attributes] == ["numeric", "numeric", "nominal"]
    assert mlref.as_table(np.array([[9, "x"], [10, "y"]])).attributes[0].kind == "numeric"


def test_text_with_decimal_commas_or_percent_signs_is_numeric():
    table = as_table(pd.DataFrame({"t": ["21,5", "19"], "share": ["12%", "7%"]}))
    assert list(table) == [[21.5, 0.12], [19, 0.07]]


def test_a_question_mark_is_missing_among_categories_too():
    cells = ["b", "?", "", "a"]
    frames = (
        pd.DataFrame({"c": cells}, dtype="category"),
        pl.DataFrame({"c": cells}, {"c": pl.Enum(sorted(cells))}),
    )
    for table in map(as_table, frames):
        assert table.attributes[0].labels == ("a", "b")
        assert list(table) == [["b"], [None], [None], ["a"]]


def test_a_model_from_a_file_reads_a_frame_that_pandas_retyped():
    data = mlref.datasets.load("weather")
    frame = pd.DataFrame(list(data.X), columns=data.X.names).assign(windy=data.X["windy"] == "true")
    assert (C45().fit(data.X, data.y).predict(frame) == data.y).all()


def test_dates_are_split_and_printed_as_dates():
    days = [date(2024, 1, day) for day in (1, 2, 20, 21)]
    assert C45().fit({"day": days}, list("aabb")).to_text().startswith("day <= 2024-01-02: a")


def test_labels_keep_their_declaration_through_slices_and_copies():
    y = mlref.datasets.load("glass").y
    for other in (y[:5], y[[1, 2]], copy.deepcopy(y), pickle.loads(pickle.dumps(y))):
        assert len(other.declaration.classes) == 7
    assert type(y == "tableware") is np.ndarray


@pytest.mark.parametrize(
    ("X", "y", "weights", "message"),
    [
        ([[1], [2]], ["a"], None, "one class for each of the 2 rows"),
        ([[1], [2, 3]], ["a", "b"], None, "rows of equal length"),
        ([[1], [np.inf]], ["a", "b"], None, "Row 1 of X holds inf"),
        ([[1], [2]], [0.5, 1.5], None, "continuous"),
        ([[1], [2]], [None, None], None, "No row has a class"),
        ([[1], [2]], ["a", "b"], [1, "heavy"], "one number for each row"),
        ([[1], [2]], ["a", "b"], [1, -1], "not negative"),
        ([[1], [2]], ["a", "b"], [0.5, 0.5], "Weights count cases"),
        (np.ones((1001, 1)), np.arange(1001), None, "limit is 1,000"),
    ],
)
def test_faults_are_named(X, y, weights, message):
    with pytest.raises(mlref.InputError, match=message):
        CART().fit(X, y, weights)


@pytest.mark.parametrize("dtype", ["object", "str", "string[python]", "category"])
def test_every_kind_of_pandas_text_gives_the_same_cells(dtype):
    frame = pd.DataFrame({"sky": pd.Series(["sun", None, "fog", "sun", "rain"], dtype=dtype)})
    table = as_table(frame)
    assert table.attributes[0].labels == ("fog", "rain", "sun")
    np.testing.assert_array_equal(table.cells[:, 0], [2, np.nan, 0, 2, 1])
    kept = examples(frame, frame["sky"], sample_weight=[1, 1, 0, 1, 1])
    assert kept.X["sky"].tolist() == ["sun", None, "sun", "rain"]
    assert kept.header.classes[kept.y[[0, 3]]].tolist() == ["sun", "rain"]
