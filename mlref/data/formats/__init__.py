"""Choosing the reader for a file, by its ending and its first lines."""

import re
from collections.abc import Iterator
from itertools import chain, islice
from pathlib import Path

from mlref.data.formats.arff import read_arff
from mlref.data.formats.c45_files import names_file, read_c45
from mlref.data.formats.delimited import read_delimited
from mlref.data.header import Header
from mlref.data.options import Reading
from mlref.data.text import RowLimit, Sheet
from mlref.errors import InputError
from mlref.files import open_text

_NOT_TEXT = {".xlsx", ".xls", ".ods", ".numbers", ".parquet", ".zip", ".json"}
_ARFF = r"(?i)\A(?:\s|%.*\n)*+@(?:relation|attribute)\s"
_ORANGE_TYPE = r"(?:[cdst]|continuous|discrete|string|time|[^\t,\n]+ [^\t,\n]+)"
_OTHER_FORMATS = {
    "KEEL": r"(?im)\A\s*@relation(?s:.*)^@(?:inputs|outputs?)\s",
    "Orange": rf"\A.*\n(?=(?:.*[\t,])?(?:[cd]|continuous|discrete)[\t,\n])(?:{_ORANGE_TYPE}[\t,])++"
    rf"{_ORANGE_TYPE}\n(?!(?:\w[\t,])++\w\n)(?:[\t, ]|class|meta|ignore|weight|\b[cmiw]\b)*+\n"
    r"|\A(?:.*[\t,])?c[CD]?#\w",
    "libsvm": r"\A(?:#.*\n)*+(?:[-+.,\d]++(?:[ \t]++(?:qid|\d++):[-+.\deE]++)*+ *+(?:#.*)?\n){0,9}?"
    r"[-+.,\d]++(?:[ \t]++(?:qid|\d++):[-+.\deE]++){2,}+ *+(?:#.*)?\n",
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
        raise InputError(f"{path}: mlref reads CSV, TSV, ARFF and C4.5 files. Save it as CSV.")
    if suffix == ".names":
        path = path.with_suffix(".DATA" if path.suffix.isupper() else ".data")
    with open_text(path, encoding) as file:
        if suffix == ".names" or (suffix in (".data", ".test") and names_file(path).exists()):
            yield from read_c45(path, file, encoding, limit)
            return
        head = list(islice(file, 500))
        start, lines = "".join(head)[:100_000] + "\n", chain(head, file)
        is_arff = suffix == ".arff" or re.match(_ARFF, start)
        for name in ["KEEL"] if is_arff else _OTHER_FORMATS:
            if re.search(_OTHER_FORMATS[name], start):
                raise InputError(
                    f"{path} is a file in {name} format, and mlref reads CSV, TSV, ARFF and C4.5 "
                    "files. Save its table as CSV, with one row of column names."
                )
        yield from (
            read_arff(path, lines, limit)
            if is_arff
            else read_delimited(path, lines, reading, limit, like)
        )
