"""Inputs and answers, written as a student would type them."""

import pprint
import textwrap
from collections.abc import Sequence
from typing import Any

import numpy as np

WIDTH = 76


def plain(value: Any) -> Any:
    """A value with numpy's arrays and numbers replaced by Python's own."""
    match value:
        case np.ndarray() | np.generic():
            return value.tolist()
        case dict():
            return {plain(key): plain(part) for key, part in value.items()}
        case list():
            return [plain(part) for part in value]
        case tuple():
            return tuple(plain(part) for part in value)
    return value


def clipped(text: str, most: int = 1500) -> str:
    """Text of a length that someone might read."""
    return text if len(text) <= most else text[:most] + " ..."


def rounded(value: Any, decimals: int) -> Any:
    """A plain value with all of its numbers rounded."""
    match value:
        case float():
            return round(value, decimals) + 0  # adding 0 turns -0.0 into 0.0
        case dict():
            return {key: rounded(part, decimals) for key, part in value.items()}
        case list() | tuple():
            return type(value)(rounded(part, decimals) for part in value)
    return value


def answer_text(value: Any, decimals: int = 3) -> str:
    """An answer, with its numbers rounded.

    Examples:
        >>> print(answer_text({"gain": np.float64(0.24675), "sizes": np.array([5, 4])}))
        {'gain': 0.247, 'sizes': [5, 4]}
    """
    value = rounded(plain(value), decimals)
    return clipped(pprint.pformat(value, width=WIDTH - 10, compact=True, sort_dicts=False))


def call_text(name: str, arguments: Sequence[Any]) -> str:
    """A call that can be pasted into Python.

    Examples:
        >>> print(call_text("entropy", [[9, 5]]))
        entropy([9, 5])
    """
    parts = [
        clipped(pprint.pformat(plain(part), width=WIDTH - 4, compact=True, sort_dicts=False), 4000)
        for part in arguments
    ]
    line = f"{name}({', '.join(parts)})"
    if len(line) <= WIDTH:
        return line
    return "\n".join([f"{name}(", *(textwrap.indent(f"{part},", "    ") for part in parts), ")"])


def labelled(label: str, text: str) -> str:
    """Some lines beside a label."""
    return f"{label:10}" + text.replace("\n", "\n" + " " * 10)
