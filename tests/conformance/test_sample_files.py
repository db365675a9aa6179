"""Files in the dialects that users bring. The counts are Weka's."""

from collections import Counter
from datetime import datetime

import numpy as np
import pytest

import mlref
from mlref.data import read_table
from mlref.trees import C45
from tests.shared import SHARED, needs_shared

pytestmark = needs_shared
FORMATS = SHARED / "data/formats"


def arff(name):
    return read_table(FORMATS / "arff" / f"{name}.arff")


@pytest.mark.parametrize(
    ("name", "rows", "numeric", "nominal_or_string", "dates", "gaps"),
    [
        ("arff/weather.arff", 14, 2, 3, 0, 0),
        ("arff/labor-missing.arff", 57, 8, 9, 0, 326),
        ("arff/breast-cancer-quoted.arff", 40, 0, 10, 0, 2),
        ("arff/credit-g-spaces.arff", 20, 7, 14, 0, 0),
        ("arff/reuters-string.arff", 3, 0, 2, 0, 0),
        ("arff/airline-date.arff", 24, 1, 0, 1, 0),
        ("arff/mixed-dense-sparse.arff", 21, 2, 4, 1, 6),
        ("arff/australian-sparse.arff", 20, 14, 1, 0, 0),
        ("arff/escapes.arff", 4, 1, 3, 0, 0),
        ("arff/comments-uppercase.arff", 3, 4, 1, 0, 0),
        ("arff/dates.arff", 6, 0, 0, 5, 3),
        ("arff/quoted-spaces.arff", 6, 1, 1, 0, 0),
        ("arff/no-rows.arff", 0, 4, 1, 0, 0),
        ("arff/weights.arff", 5, 1, 2, 0, 1),
        ("arff/accents-crlf.arff", 4, 1, 3, 0, 2),
        ("c45/golf.data", 14, 2, 3, 0, 0),
        ("c45/adult.data", 100, 6, 9, 0, 13),
        ("c45/adult.test", 50, 6, 9, 0, 11),
        ("c45/crx.data", 100, 6, 10, 0, 5),
        ("c45/hypo.data", 100, 7, 23, 0, 181),
        ("c45/hypo.test", 30, 7, 23, 0, 47),
        ("c45/labor-neg.data", 40, 8, 9, 0, 232),
        ("c45/labor-neg.test", 17, 8, 9, 0, 94),
        ("c45/monk1.data", 100, 0, 7, 0, 0),
    ],
)
def test_rows_types_and_gaps(name, rows, numeric, nominal_or_string, dates, gaps):
    table = read_table(FORMATS / name)
    kinds = Counter(attribute.kind for attribute in table.attributes)
    assert (kinds["numeric"], kinds["nominal"], kinds["date"]) == (
        numeric,
        nominal_or_string,
        dates,
    )
    assert (len(table), np.isnan(table.cells).sum()) == (rows, gaps)
    assert mlref.read(FORMATS / name).X.shape == (rows, table.shape[1] - 1)


@pytest.mark.parametrize(
    ("name", "classes"),
    [
        ("golf.names", {"Play": 9, "Don't Play": 5}),
        ("adult.data", {">50K": 25, "<=50K": 75}),
        ("adult.test", {">50K": 14, "<=50K": 36}),
        ("crx.data", {"+": 70, "-": 30}),
        ("hypo.data", {"primary hypothyroid": 2, "compensated hypothyroid": 5, "negative": 93}),
        ("hypo.test", {"compensated hypothyroid": 3, "negative": 27}),
        ("labor-neg.data", {"good": 26, "bad": 14}),
        ("labor-neg.test", {"good": 11, "bad": 6}),
        ("monk1.data", {"0": 58, "1": 42}),
    ],
)
def test_c45_classes(name, classes):
    assert Counter(mlref.read(FORMATS / "c45" / name).y) == classes


def test_pitfall_9_arff_loses_nothing():
    weighted = arff("weights")
    assert weighted.weights.tolist() == [2, 1, 0.25, 3, 1]
    assert list(weighted)[-2:] == [[4, "red", "yes"], [0, "blue", "no"]]
    data = mlref.read(FORMATS / "arff/weights.arff")
    assert C45().fit(data.X, data.y).root_.weight == 7.25

    assert arff("dates")["attr_datetime_local"][2] == datetime(1817, 4, 28, 13, 0)
    assert list(arff("mixed-dense-sparse"))[-2][:6] == ["wall", "r", 4.3, "the", "d", 0]
    assert next(iter(arff("escapes")))[:2] == ['"mean"', r"\"mean\""]
    assert arff("quoted-spaces").attributes[1].labels == ("  yes", "no  ")
    assert arff("accents-crlf")["alerte"].tolist() == ["None", "NA", "?", None]
    assert arff("accents-crlf")["état du ciel"][2] == "l'orage, la grêle"


def test_pitfall_10_a_closing_period_makes_no_new_class():
    data = mlref.read(FORMATS / "c45/adult.data")
    y = mlref.read(FORMATS / "c45/adult.test", like=C45().fit(data.X, data.y)).y
    assert set(y) == set(data.y) == {">50K", "<=50K"}


def test_a_relational_attribute_is_refused_by_its_type():
    with pytest.raises(mlref.InputError, match=r"line 3.*RELATIONAL"):
        arff("relational")


def test_a_sparse_file_whose_class_comes_first_points_to_target():
    data = mlref.read(FORMATS / "arff/australian-sparse.arff")
    with pytest.raises(mlref.InputError, match=r"--target.*'Y'"):
        C45().fit(data.X, data.y)
