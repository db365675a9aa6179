"""Tables, and how files and Python's containers become them."""

from mlref.data.frames import as_table
from mlref.data.header import Header
from mlref.data.identifiers import IdentifierWarning
from mlref.data.options import Options
from mlref.data.reading import read, read_chunks, read_table
from mlref.data.table import Attribute, Dataset, Labels, Table
from mlref.data.validation import Examples, examples

__all__ = [
    "Attribute",
    "Dataset",
    "Examples",
    "Header",
    "IdentifierWarning",
    "Labels",
    "Options",
    "Table",
    "as_table",
    "examples",
    "read",
    "read_chunks",
    "read_table",
]
