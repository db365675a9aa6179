"""The part of a saved model that every family shares: its columns and classes."""

import dataclasses
from collections.abc import Mapping
from operator import index
from typing import Any

from mlref.data import Attribute, Header
from mlref.data.dates import ORDERS
from mlref.data.options import Options, Reading
from mlref.data.validation import class_array
from mlref.settings import parameters_of


def built(kind: Any, parameters: dict[str, Any]) -> Any:
    """A learner or a pruning method with its saved parameters. A switch may be any JSON value."""
    switches = [name for name, p in parameters_of(kind).items() if p.kinds == (bool,)]
    return kind(**{n: bool(value) if n in switches else value for n, value in parameters.items()})


def expect(holds: object, otherwise: str) -> None:
    """Check one fact about a file that is being loaded."""
    if not holds:
        raise ValueError(otherwise)


def name_in(kinds: Mapping[str, Any], instance: object) -> str | None:
    """The name under which an instance's own class is listed."""
    return next((name for name, kind in kinds.items() if type(instance) is kind), None)


def describe_header(header: Header) -> dict[str, Any]:
    """The columns and classes as plain values."""
    return {
        "named": header.named,
        "attributes": [
            {"name": a.name, "type": a.kind} | ({} if a.labels is None else {"values": a.labels})
            for a in header.attributes
        ],
        "target": {
            "name": header.target,
            "place": header.target_place,
            "classes": header.classes.tolist(),
        },
        "rows": header.n_rows,
        "reading": _unusual(header.reading) | {"options": _unusual(header.reading.options)},
    }


def restore_header(document: dict[str, Any]) -> Header:
    """The inverse of `describe_header`."""
    attributes = tuple(map(_attribute, document["attributes"]))
    target, classes = document["target"], document["target"]["classes"]
    expect(
        all(isinstance(c, str | int | float) for c in classes), "a class is not text or a number"
    )
    expect(0 < len(classes) == len(set(classes)) and attributes, "no classes, or no attributes")
    expect(target["place"] in range(-1, len(attributes) + 1), "the class's place is out of range")
    named, name, place = bool(document["named"]), str(target["name"]), int(target["place"])
    reading, rows = _reading(document.get("reading", {})), index(document.get("rows", 0))
    return Header(attributes, class_array(classes), named, name, place, reading, rows)


def _unusual(record: Any) -> dict[str, Any]:
    """The fields of a dataclass that differ from their defaults, less any earlier reading."""
    default = type(record)()
    names = (field.name for field in dataclasses.fields(record) if field.name != "training")
    return {
        name: value for name in names if (value := getattr(record, name)) != getattr(default, name)
    }


def _reading(entry: dict[str, Any]) -> Reading:
    reading = Reading(training=None, options=Options(**entry.pop("options", {})), **entry)
    options, lists = reading.options, (reading.columns, reading.identifiers, reading.missing)
    texts = [options.encoding or "", options.separator or "", *(x for each in lists for x in each)]
    expect(all(type(each) is list for each in lists), "the reading is amiss")
    expect(all(type(text) is str for text in texts), "the reading is amiss")
    expect(options.header in (None, True, False), "the reading is amiss")
    expect({*reading.decimal_marks.values()} <= {".", ","}, "a decimal mark is unknown")
    expect({*reading.date_orders.values()} <= {*ORDERS}, "a date order is unknown")
    return reading


def _attribute(entry: dict[str, Any]) -> Attribute:
    expect(entry["type"] in ("nominal", "numeric", "date"), "an attribute has no known type")
    labels = tuple(map(str, entry["values"])) if entry["type"] == "nominal" else None
    return Attribute(str(entry["name"]), labels, is_date=entry["type"] == "date")
