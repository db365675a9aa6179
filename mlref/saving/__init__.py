"""Fitted models as JSON that describes the model. Loading runs no code from the file.

Each family of models has a module here with its `FORMAT`, `VERSION` and `LEARNERS`, and the
functions `describe` and `restore`. The formats are set out in the site's page on file formats.
"""

import json
from importlib import import_module
from pathlib import Path
from typing import Any

import numpy as np

from mlref.errors import InputError
from mlref.estimator import Classifier
from mlref.files import FilePath, check_ending, open_text, write_whole
from mlref.saving.common import describe_header, name_in, restore_header

_FAMILIES = ["trees", "bayes"]


def _families() -> Any:
    return (import_module(f"mlref.saving.{name}") for name in _FAMILIES)


def savable() -> dict[str, Any]:
    """The learners that `save` takes, by name."""
    return {name: kind for family in _families() for name, kind in family.LEARNERS.items()}


def save(model: Classifier, path: FilePath) -> None:
    """Write a fitted model. If anything fails, an existing file is left as it was."""
    check_ending(path, "json")
    family = next((family for family in _families() if name_in(family.LEARNERS, model)), None)
    if family is None:
        raise InputError(f"{type(model).__name__} is not a learner that mlref can save.")
    document = {
        "format": family.FORMAT,
        "version": family.VERSION,
        "learner": name_in(family.LEARNERS, model),
        **describe_header(model.fitted_header()),
        **family.describe(model),
    }
    fields = ",\n".join(f' "{key}": {_field(value)}' for key, value in document.items())
    write_whole(path, f"{{\n{fields}\n}}\n")


def load(path: FilePath) -> Any:
    """Read a model that `save` wrote.

    Raises:
        InputError: If the file is damaged, is not a model, or needs a newer mlref.
    """
    try:
        with open_text(Path(path)) as file:
            document = json.load(file)
        family = next(family for family in _families() if document["format"] == family.FORMAT)
    except (KeyError, RecursionError, StopIteration, TypeError, ValueError):
        raise InputError(
            f"{path} is not a whole saved model. Make one with mlref fit --save."
        ) from None
    if document.get("version") not in range(1, family.VERSION + 1):  # 2 added optional fields
        raise InputError(
            f"{path} has format version {document.get('version')!r}, and this mlref reads "
            f"versions up to {family.VERSION}. Upgrade mlref."
        )
    try:
        header = restore_header(document)
        model = family.restore(document, header)
    except (ArithmeticError, AttributeError, LookupError, TypeError, ValueError) as error:
        reason = f"{error} is missing" if isinstance(error, KeyError) else error
        raise InputError(f"{path} is damaged ({reason}). Fit and save the model again.") from None
    model.header_ = header
    return model


def _field(value: Any) -> str:
    """A list of records gets a line for each."""
    if isinstance(value, list) and value and isinstance(value[0], dict):
        return "[\n  " + ",\n  ".join(map(_json, value)) + "\n ]"
    return _json(value)


def _json(value: Any) -> str:
    def plain(other: Any) -> Any:
        if isinstance(other, np.generic | np.ndarray):
            return other.tolist()
        raise InputError(
            f"{other!r} cannot be saved: use text or numbers for classes and parameters."
        )

    return json.dumps(value, ensure_ascii=False, default=plain)
