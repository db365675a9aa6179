"""Classical classification in readable Python that shows its working."""

from importlib import import_module
from importlib.util import find_spec
from types import ModuleType

from mlref import datasets
from mlref.backend import use_backend
from mlref.data import Table, as_table, read
from mlref.errors import InputError
from mlref.estimator import explain
from mlref.saving import load, save


def __getattr__(name: str) -> ModuleType:
    """A family is imported on first use, so `mlref.trees.C45` needs only `import mlref`."""
    if name.startswith("_") or not name.isidentifier() or not find_spec(f"mlref.{name}"):
        raise AttributeError(f"module 'mlref' has no attribute {name!r}")
    return import_module(f"mlref.{name}")


__all__ = [
    "InputError",
    "Table",
    "as_table",
    "datasets",
    "explain",
    "load",
    "read",
    "save",
    "use_backend",
]
