"""Choosing the reader for a file, by its ending and its first lines."""

import re
from collections.abc import Iterator
from itertools import chain, islice
from pathlib import Path

from mlref.data.formats import libsvm, workbooks
from mlref.data.formats.arff import read_arff
from mlref.data.formats.c45_files import names_file, read_c45
from mlref.data.formats.delimited import read_delimited
from mlref.data.formats.orange import header_places, read_orange
from mlref.data.header import Header
from mlref.data.options import Reading
from mlref.data.text import RowLimit, Sheet
from mlref.errors import InputError
from mlref.files import open_text

_NOT_TEXT = {".numbers": "Numbers", ".parquet": "Parquet", ".zip": "ZIP", ".json": "JSON"}
_ARFF = r"(?i)\A(?:\s|%.*\n)*+@(?:relation|attribute)\s"
_OTHER_FORMATS = {
    "JSON or JSON Lines": r'\A\s*+(?:\[\s*+)*+\{\s*+"|\A\s*+\[\s*+\[|\A\[[^]\n]*+\]\n\[',
    "XML or HTML": r"(?i)\A\s*<(?:\?xml|!doctype|html|table)\b",
    "BIF or Hugin network": r"(?m)^(?:network\s[^{,;]*+|net\s*+)\{",
    "Markdown or SQL table": r"(?m)\A(?:.*\n){0,5}?[|+ ]*+:?-{3,}+:? *+[|+][-|+: ]*+$",
    "Matrix Market": r"\A%%MatrixMarket",
    "LaTeX": r"(?m)^\\begin\{tabular",
    "SQL": r"(?im)^(?:create table|insert into) [^,\n]*\(",
}
"""How files of the formats that mlref does not read begin. Read as CSV, they would be nonsense."""


def read_sheets(
    path: Path, reading: Reading, limit: RowLimit | None = None, like: Header | None = None
) -> Iterator[Sheet]:
    """The cells of a file of any format, a chunk at a time, or all at once without a `limit`.

    Rows for a model to classify are read `like` its training set.
    """
    suffix, encoding = Path(path.name.lower().removesuffix(".gz")).suffix, reading.options.encoding
    if suffix in _NOT_TEXT:
        raise _not_read(path, _NOT_TEXT[suffix])
    if suffix in workbooks.ENDINGS:
        yield from workbooks.read_workbook(path, reading, limit, like)
        return
    if suffix == ".names":
        path = path.with_suffix(".DATA" if path.suffix.isupper() else ".data")
    with open_text(path, encoding) as file:
        if suffix == ".names" or (suffix in (".data", ".test") and names_file(path).exists()):
            yield from read_c45(path, file, encoding, limit)
            return
        head = list(islice(file, 500))
        start, lines = "".join(head)[:100_000] + "\n", chain(head, file)
        if suffix == ".arff" or re.match(_ARFF, start):
            yield from read_arff(path, lines, limit)
        elif suffix in libsvm.ENDINGS or libsvm.START.match(start):
            yield from libsvm.read_libsvm(path, file, limit, like)
        elif header_places(head):
            yield from read_orange(path, head, lines, reading, limit)
        else:
            for name, pattern in _OTHER_FORMATS.items():
                if re.search(pattern, start):
                    raise _not_read(path, name)
            yield from read_delimited(path, lines, reading, limit, like)


def _not_read(path: Path, name: str) -> InputError:
    return InputError(
        f"{path} is a file in {name} format, which mlref does not read as a table. Save its "
        "table as CSV or .xlsx, with one row of column names."
    )
