"""Fitted models as JSON that describes the model. Loading runs no code from the file.

`learners.py` and `steps.py` declare what is saved of each method, in the parts of `parts.py` and
`structures.py`. The format is set out in the site's page on file formats.
"""

import json
import zlib
from importlib import import_module
from pathlib import Path
from typing import Any

from mlref.errors import InputError
from mlref.estimator import Classifier
from mlref.files import FilePath, check_ending, open_text, write_whole
from mlref.saving import older
from mlref.saving.header import HEADER
from mlref.saving.parts import DamageError, Part, at, expect, same
from mlref.working import printable

FORMAT, VERSION = "mlref-model", 1
_FORMATS = {
    FORMAT: (VERSION, same),
    "mlref-tree": (2, older.from_tree),
    "mlref-bayes": (2, older.from_bayes),
}
"""Each format's latest version, and what puts a file of it into today's format."""
_ENVELOPE = ("format", "version", "checksums")
_as_json = json.JSONEncoder(ensure_ascii=False).encode


def save(model: Classifier, path: FilePath) -> None:
    """Write a fitted model. If anything fails, an existing file is left as it was.

    Raises:
        InputError: If the model is not fitted, or would need code of your own to predict.
    """
    check_ending(path, "json")
    if not isinstance(model, Classifier):
        raise InputError(f"{type(model).__name__} is not a learner that mlref can save.")
    header = model.fitted_header()
    try:
        body = {"data": HEADER.describe(header), **_model(header).describe(model)}
        checksums = {key: _checksum(value) for key, value in body.items()}
        text = _text({"format": FORMAT, "version": VERSION, **body, "checksums": checksums})
        written = json.loads(text)
        del written["checksums"]  # they are fresh, and would take longest to check
        _restore(written)  # a file that would not load is never written
    except DamageError as error:
        raise InputError(f"This {type(model).__name__} cannot be saved: {_said(error)}.") from None
    write_whole(path, text + "\n")


def load(path: FilePath) -> Any:
    """Read a model that `save` wrote, in this version of mlref or an earlier one.

    Raises:
        InputError: If the file is damaged, is not a model, or needs a newer mlref.
    """
    try:
        with open_text(Path(path)) as file:
            document = json.load(file)
        latest, migrated = _FORMATS[document["format"]]
    except (KeyError, RecursionError, TypeError, ValueError) as error:
        fault = f" (see line {error.lineno:,})" if isinstance(error, json.JSONDecodeError) else ""
        raise InputError(
            f"{path} is not a whole saved model{fault}. Make one with mlref fit --save."
        ) from None
    if document.get("version") not in range(1, latest + 1):
        raise InputError(
            f"{path} has format version {document.get('version')!r}, and this mlref reads "
            f"versions up to {latest}. Upgrade mlref."
        )
    try:
        return at("", lambda old: _restore(migrated(old)), document)
    except (DamageError, RecursionError) as error:
        reason = _said(error) if isinstance(error, DamageError) else "it is nested too deeply"
        raise InputError(f"{path} is damaged ({reason}). Fit and save the model again.") from None


def _model(header: Any) -> Part:
    """The families are imported only now, so that `import mlref` stays quick."""
    import_module("mlref.saving.learners")
    import_module("mlref.saving.steps")
    return import_module("mlref.saving.models").inner(header)


def _restore(document: dict[str, Any]) -> Any:
    body = {key: document[key] for key in document if key not in _ENVELOPE}
    header = at("data", HEADER.restore, body["data"])
    model = _model(header).restore({key: body[key] for key in body if key != "data"})
    if "checksums" in document:  # they come last, since the other checks name a finer place
        for key in body | document["checksums"]:
            is_unchanged = document["checksums"].get(key) == _checksum(body.get(key))
            expect(is_unchanged, f"{key!r} does not match its checksum, so it was changed")
    return model


def _checksum(value: Any) -> int:
    return zlib.crc32(json.dumps(value, sort_keys=True).encode())


def _said(error: DamageError) -> str:
    place, reason = error.place.lstrip("."), str(error).rstrip(".")
    return printable(f"at {place}: {reason}" if place else reason)


def _text(value: Any, indent: str = "") -> str:
    """JSON in which a list of records gets a line for each."""
    if not _has_records(value):
        return _as_json(value)
    inside = indent + " "
    if isinstance(value, list):
        lines, (start, end) = [_text(each, inside) for each in value], "[]"
    else:
        lines, (start, end) = [f"{_text(k)}: {_text(v, inside)}" for k, v in value.items()], "{}"
    return f"{start}\n{inside}" + f",\n{inside}".join(lines) + f"\n{indent}{end}"


def _has_records(value: Any) -> bool:
    if isinstance(value, list):
        return bool(value) and (isinstance(value[0], dict) or _has_records(value[0]))
    return isinstance(value, dict) and any(map(_has_records, value.values()))
