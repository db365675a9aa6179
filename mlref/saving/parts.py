"""The plain parts that a saved model is built from: numbers, arrays, lists and records.

A part turns a value into JSON and back. On the way back it checks what it is given, and each
container adds its key to a complaint, so that the complaint names the place.
"""

import sys
from collections.abc import Callable, Iterable, Mapping
from dataclasses import dataclass, replace
from types import SimpleNamespace
from typing import Any

import numpy as np

from mlref.backend import Array

ANY_SIZE = sys.float_info.max
LARGE = 1e100
"""No coefficient is larger, so that sums and products of them stay finite."""
_REQUIRED = object()


class DamageError(ValueError):
    """What is wrong with a file, and the path to it, such as `.tree.nodes[3]`."""

    place = ""


def expect(holds: object, otherwise: str) -> None:
    """Check one fact about a file."""
    if not holds:
        raise DamageError(otherwise)


def at(key: str | int, restore: Callable[[Any], Any], entry: Any) -> Any:
    """Restore the entry that a key leads to. Any complaint is about that place."""
    try:
        return restore(entry)
    except (ArithmeticError, AttributeError, LookupError, TypeError, ValueError) as error:
        reason = f"{error} is unknown or missing" if isinstance(error, KeyError) else str(error)
        damage = DamageError(reason)
        damage.place = (f"[{key}]" if type(key) is int else f".{key}") + getattr(error, "place", "")
        raise damage from None


def same(value: Any) -> Any:
    """The value as it is."""
    return value


@dataclass(frozen=True)
class Part:
    """One kind of thing in a file: how to write it, and how to read and check it."""

    describe: Callable[[Any], Any]
    restore: Callable[[Any], Any]
    attribute: str = ""
    default: Any = _REQUIRED

    def of(self, attribute: str) -> "Part":
        """This part, held by a Python attribute that is not named after its key in the file."""
        return replace(self, attribute=attribute)

    def unless(self, default: Any) -> "Part":
        """This part, left out of the file when it has this value."""
        return replace(self, default=default)

    def via(self, forth: Callable[[Any], Any], back: Callable[[Any], Any]) -> "Part":
        """This part, for a value that `forth` turns into its kind, and `back` makes again."""
        return Part(lambda value: self.describe(forth(value)), lambda x: back(self.restore(x)))

    def that(self, holds: Callable[[Any], object], otherwise: str) -> "Part":
        """This part, with one more check."""

        def restore(entry: Any) -> Any:
            if not holds(value := self.restore(entry)):
                raise DamageError(otherwise)
            return value

        return Part(self.describe, restore)


Fields = Iterable[tuple[str, Part]]

TEXT = Part(str, same).that(lambda entry: type(entry) is str, "it must be text")
SWITCH = Part(bool, same).that(lambda entry: type(entry) is bool, "it must be true or false")


def number(low: float = -ANY_SIZE, high: float = ANY_SIZE) -> Part:
    """A number within bounds."""
    wanted = f"it must be a number from {low:g} to {high:g}"
    checked = Part(float, same).that(lambda x: type(x) in (int, float) and low <= x <= high, wanted)
    return checked.via(same, float)


def whole(below: int = 2**53) -> Part:
    """A count of things, or a place among so many."""
    wanted = f"it must be a whole number from 0 to {below - 1}"
    return Part(int, same).that(lambda entry: type(entry) is int and 0 <= entry < below, wanted)


def array(
    *shape: int | None, low: float = -LARGE, high: float = LARGE, nulls: bool = False
) -> Part:
    """Nested lists of numbers. An axis of `None` has any length; `nulls` allows missing values."""
    wanted = " × ".join("some" if length is None else str(length) for length in shape)

    def describe(values: Array) -> Any:
        return np.ma.masked_array(values, np.isnan(values)).tolist()

    def restore(entry: Any) -> Array:
        cells = np.array(entry, dtype=object)
        if not cells.size:  # an empty list does not show its inner axes
            cells = cells.reshape(*cells.shape, *(length or 0 for length in shape[cells.ndim :]))
        fits = [length in (None, found) for length, found in zip(shape, cells.shape, strict=False)]
        is_numeric = {*map(type, cells.ravel())} <= {int, float, type(None)}
        expect(cells.ndim == len(shape) and all(fits), f"it must be {wanted} numbers")
        expect(is_numeric, "it must hold numbers only")
        values = cells.astype(float)
        is_sound = ((low <= values) & (values <= high)) | (np.isnan(values) & nulls)
        if not is_sound.all():
            place = np.argwhere(~is_sound)[0].tolist()
            raise DamageError(f"its entry {place} must be from {low:g} to {high:g}")
        return values

    return Part(describe, restore)


def table(*shape: int | None) -> Part:
    """Counts or weights, which are not negative."""
    return array(*shape, low=0, high=LARGE**2)


def places(length: int | None, below: int = 2**53) -> Part:
    """An array of places among so many things, such as the class of each row."""
    numbers = array(length, low=0, high=below - 1)
    wholes = numbers.that(lambda values: not (values % 1).any(), "the numbers must be whole")
    return wholes.via(same, lambda values: values.astype(np.int64))


def rising(numbers: Part) -> Part:
    """An array in strict order."""
    return numbers.that(lambda values: (values[1:] > values[:-1]).all(), "the numbers must rise")


def some(members: Part) -> Part:
    """A list or an array that is not empty."""
    return members.that(len, "it must not be empty")


def list_of(member: Part, length: int | None = None, make: Any = list) -> Part:
    """A list of parts of one kind."""

    def restore(entry: Any) -> Any:
        expect(type(entry) is list, "it must be a list")
        expect(length in (None, len(entry)), f"it must have {length} entries")
        return make([at(place, member.restore, each) for place, each in enumerate(entry)])

    return Part(lambda values: [member.describe(value) for value in values], restore)


def keyed(members: Mapping[Any, Part], every: bool = True) -> Part:
    """A dictionary, such as a table for each column. Without `every`, it may lack some keys."""

    def restore(entry: Any) -> dict[Any, Any]:
        expect(type(entry) is dict, "it must be an object, in braces")
        keys = {str(key): key for key in members if every or str(key) in entry}
        for odd in sorted(keys.keys() ^ entry.keys()):
            raise DamageError(f"{odd!r} " + ("is missing" if odd in keys else "does not belong"))
        return {key: at(text, members[key].restore, entry[text]) for text, key in keys.items()}

    return Part(lambda held: {str(key): members[key].describe(held[key]) for key in held}, restore)


def record(make: Callable[..., Any] = SimpleNamespace, /, **fields: Part) -> Part:
    """An object with named parts. `make` is called with them."""

    def restore(entry: Any) -> Any:
        restore_fields(entry, found := SimpleNamespace(), fields.items())
        return make(**vars(found))

    return Part(lambda value: describe_fields(value, fields.items()), restore)


def aligned(whole: Part, *attributes: str) -> Part:
    """A record in which some arrays have an entry each for the same things."""
    return whole.that(
        lambda value: len({len(getattr(value, name)) for name in attributes}) == 1,
        "its lists must be of one length",
    )


def describe_fields(value: Any, fields: Fields, ending: str = "") -> dict[str, Any]:
    """The parts of an object. Each is in the attribute whose name is its key and the `ending`."""
    entry = {}
    for key, part in fields:
        held = getattr(value, part.attribute or key + ending)
        if type(held) is not type(part.default) or held != part.default:
            entry[key] = part.describe(held)
    return entry


def restore_fields(entry: Any, value: Any, fields: Fields, ending: str = "") -> None:
    """The inverse of `describe_fields`. Each attribute is set before the next part is asked for."""
    expect(type(entry) is dict, "it must be an object, in braces")
    unread = dict(entry)
    for key, part in fields:
        held = at(key, part.restore, unread.pop(key)) if key in entry else part.default
        if held is _REQUIRED:
            raise DamageError(f"{key!r} is missing")
        setattr(value, part.attribute or key + ending, held)
    for key in unread:
        raise DamageError(f"{key!r} does not belong there")
