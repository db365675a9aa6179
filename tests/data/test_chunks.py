"""Reading in chunks gives what reading the whole file gives."""

import gzip
import tracemalloc
from pathlib import Path

import numpy as np
import pytest

import mlref
from mlref import InputError
from mlref.data import read_chunks, reading

BUNDLED = Path(mlref.datasets.__file__).parent / "files"


def assert_as_read(path, rows, **options):
    whole, parts = mlref.read(path, **options), list(read_chunks(path, rows=rows, **options))
    assert all(len(part.X) <= rows for part in parts)
    assert parts[-1].X.attributes == whole.X.attributes
    assert parts[-1].y.declaration == whole.y.declaration
    np.testing.assert_array_equal(np.vstack([part.X.cells for part in parts]), whole.X.cells)
    assert [label for part in parts for label in part.y] == whole.y.tolist()
    assert [weight for part in parts for weight in part.weights] == whole.weights.tolist()
    return parts


@pytest.fixture
def write(tmp_path):
    def write(text, name="data.csv"):
        (tmp_path / name).write_text(text, encoding="utf-8")
        return tmp_path / name

    return write


@pytest.mark.parametrize("name", ["labor.arff", "weather-id.arff", "iris.arff"])
@pytest.mark.parametrize("rows", [1, 7, 10_000])
def test_bundled_files(name, rows):
    assert_as_read(BUNDLED / name, rows)


def test_new_labels_are_appended_and_keep_their_first_spelling(write):
    path = write("sky,n,play\nsunny,1,no\nsunny,2,no\nrain,3,yes\nSunny,4,No\nfog,5,maybe\n")
    parts = assert_as_read(path, 2)
    assert [part.X.attributes[0].labels for part in parts] == [
        ("sunny",),
        ("sunny", "rain"),
        ("sunny", "rain", "fog"),
    ]
    assert [part.classes for part in parts] == [("no",), ("no", "yes"), ("no", "yes", "maybe")]


@pytest.mark.parametrize("rows", [1, 2, 3, 4])
def test_a_spreadsheet_with_margins_and_a_row_of_sums(write, rows):
    path = write(
        "Survey of 2024\n\n;a;b;day;kind\n0;1,5;10;25/01/2024;x\n1;1,250;20;01/02/2024;y\n\n"
        "2;2,25;30;02/02/2024;x\n3;1;40;03/02/2024;y\nTotal;6;100;;\nSource: a survey\n"
    )
    parts = assert_as_read(path, rows)
    assert np.vstack([part.X.cells for part in parts])[:, 0].tolist() == [1.5, 1.25, 2.25, 1]
    notes = [note for part in parts for note in part.notes]
    assert sorted(notes) == sorted(mlref.read(path).notes)


def test_weights_sparse_rows_c45_and_gzip(write, tmp_path):
    head = "@relation r\n@attribute a numeric\n@attribute s string\n@attribute c {p,q}\n@data\n"
    rows = "1,u,p\n2,v,q,{3}\n% note\n{1 w, 2 q}\n4,u,p,{0.5}\n5,?,?\n"
    assert_as_read(write(head + rows, "w.arff"), 2)
    (tmp_path / "w.arff.gz").write_bytes(gzip.compress((head + rows).encode()))
    assert_as_read(tmp_path / "w.arff.gz", 3, target="s")
    write("p, q.\na: continuous.\nid: ignore.\nb: discrete 5.\n", "x.names")
    assert_as_read(write("1,i,u,p\n2,j,v,q.\n| note\n?,k,w,p\n", "x.data"), 2)


@pytest.mark.parametrize(
    ("text", "message", "remedy"),
    [
        ("a,c\n2,x\n3,y\n5more,x\n", "line 4: '5more' .* --nominal 'a'", {"nominal": "a"}),
        ("a,b,c\n,1,x\nNA,2,y\n3,3,x\n", "line 4: '3' .* --numeric 'a'", {"numeric": "a"}),
        ("a,c\nAa,x\nbb,y\nAA,x\n", "line 4: 'AA' .* --keep-case", {"keep_case": True}),
        ("a,c\n1/2/2024,x\n1/3/2024,y\n1/30/2024,x\n", "line 2: .* --dates", {"dates": "mdy"}),
    ],
)
def test_a_cell_that_contradicts_the_first_chunk(write, text, message, remedy):
    with pytest.raises(InputError, match="data.csv, " + message):
        list(read_chunks(write(text), rows=2, header=True))
    assert_as_read(write(text), 2, header=True, **remedy)


def test_a_column_of_gaps_may_turn_out_to_hold_words(write):
    assert_as_read(write("a,b,c\n,1,x\n,2,y\nred,3,x\n"), 2)


def test_cells_in_what_seemed_a_margin_are_not_lost(write):
    with pytest.raises(InputError, match=r"line 301: '7' .* beside the table"):
        list(read_chunks(write("1,x,\n2,y,\n" * 150 + "4,y,7\n"), rows=200, header=False))


def test_too_many_labels_are_refused(write, monkeypatch):
    monkeypatch.setattr(reading, "MAX_LABELS", 50)
    path = write("id,n,c\n" + "".join(f"p{n},{n},x\n" for n in range(100)))
    with pytest.raises(InputError, match="--ignore 'id'"):
        list(read_chunks(path, rows=10, keep="id"))
    assert_as_read(path, 10, ignore="id")


def test_memory_does_not_grow_with_the_file(write):
    def peak(rows):
        path = write("a,b,c\n" + "".join(f"{n},{n % 7}.5,{'xy'[n % 2]}\n" for n in range(rows)))
        tracemalloc.start()
        assert sum(len(part.X) for part in read_chunks(path, rows=500)) == rows
        most = tracemalloc.get_traced_memory()[1]
        tracemalloc.stop()
        return most

    assert peak(12_000) < 1.3 * peak(1_500)


MEMBERSHIPS = "x,c:a,c:b\n1,0.2,0.8\n2,0.9,0.1\n"


@pytest.mark.parametrize("last", ["3,,", "3,NA,NA"])
def test_a_fuzzy_class_stays_fuzzy_in_a_chunk_of_gaps(write, last):
    parts = assert_as_read(write(MEMBERSHIPS + last), 2)
    assert [label for part in parts for label in part.y] == ["b", "a", None]


def test_a_late_word_among_memberships_is_named(write):
    with pytest.raises(InputError, match="line 4: 'high' in column 'c:b' is not a number"):
        list(read_chunks(write(MEMBERSHIPS + "3,0,high"), rows=2, header=True))


def test_a_label_that_a_later_chunk_shows_to_be_missing_is_refused(write):
    path = write("colour,x,c\n" + "red,1,a\nNA,2,b\n" * 2 + "red,NA,a\nred,3,b\n")
    with pytest.raises(InputError, match=r"line 6 and below: 'NA' .* Add --missing NA"):
        list(read_chunks(path, rows=4))
    assert_as_read(path, 4, missing=["NA"])
