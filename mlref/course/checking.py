"""Trying a student's function on many inputs, and explaining the smallest that it gets wrong."""

import io
import textwrap
from collections.abc import Callable, Iterable, Sequence
from contextlib import redirect_stdout, suppress
from numbers import Real
from typing import Any, NamedTuple

from mlref.course.answer import Crash, Feedback, Function
from mlref.course.showing import WIDTH, answer_text, call_text, clipped, labelled, plain, rounded

TOLERANCE = 1e-3
"""Numbers this close are the same answer, so a book's three decimals will do."""


class Case:
    """Some arguments, and what a right function gives for them: `Case([9, 5], gives=0.940)`."""

    def __init__(self, *arguments: Any, gives: Any) -> None:
        self.arguments, self.expected = arguments, plain(gives)


class Mistake(NamedTuple):
    """A known misconception about one function. See `mistake`."""

    function: str
    message: str
    test: Callable[..., Any]

    def explains(self, got: Any, case: Case) -> bool:
        """Whether someone with this misconception would have given that answer."""
        try:
            return bool(self.test(got, case.expected, *case.arguments))
        except Exception:  # an answer of a kind that the test cannot even look at
            return False


def mistake(function: str, message: str) -> Callable[[Callable[..., Any]], Mistake]:
    """Decorate a test for a misconception, at the top level of an exercise's test file.

    The test is called as `test(got, expected, *arguments)`, where `got` is the wrong answer, or
    the exception that was raised. It says whether the misconception would lead to `got`.

    Args:
        function: The name of the student's function that it is about.
        message: What to tell the student. `{got}` stands for their answer.
    """
    return lambda test: Mistake(function, message, test)


def same(got: Any, expected: Any, tolerance: float = TOLERANCE) -> bool:
    """Whether an answer is the expected one. Lists, tuples and arrays are interchangeable.

    Examples:
        >>> same((np.float64(0.24675), {"a": [1]}), [0.247, {"a": (1.0,)}]), same("1", 1)
        (True, False)
    """
    got, expected = plain(got), plain(expected)
    if isinstance(expected, dict):
        alike = isinstance(got, dict) and got.keys() == expected.keys()
        return alike and all(same(got[key], expected[key], tolerance) for key in expected)
    if isinstance(expected, list | tuple):
        alike = isinstance(got, list | tuple) and len(got) == len(expected)
        return alike and all(same(*pair, tolerance) for pair in zip(got, expected, strict=True))
    if isinstance(expected, int | float) and not isinstance(expected, bool):
        margin = tolerance * (1 + 1e-6)  # in binary, 0.247 - 0.246 is a shade over 0.001
        return isinstance(got, Real) and expected - margin <= float(got) <= expected + margin
    return type(got) is type(expected) and got == expected


def check(function: Function, cases: Iterable[Case], tolerance: float = TOLERANCE) -> None:
    """Fail, in words that help, unless the function gives what each case expects.

    Args:
        function: One of the student's, such as `answer.entropy`.
        cases: What to try. They are tried from the shortest to the longest.
        tolerance: How far a number may be from the expected one.
    """
    cases = sorted(cases, key=lambda case: (len(text := repr(case.arguments)), text))
    if not cases:
        raise ValueError("check was given no cases, so it would pass any answer.")
    failures: list[tuple[Any, Case]] = []
    for case in cases:
        try:
            got = plain(function(*case.arguments))
        except Crash as crash:
            got = crash
        if not same(got, case.expected, tolerance):
            failures.append((got, case))
            if len(failures) == 20:  # enough to tell one misconception from another
                break
    if failures:
        raise Feedback(_explanation(function, failures, tolerance))


def _explanation(function: Function, failures: Sequence[tuple[Any, Case]], tolerance: float) -> str:
    got, case = failures[0]
    decimals = _decimals_to_show(got, case.expected, tolerance)
    got_text = answer_text(got, decimals)
    lines = [
        call_text(function.name, case.arguments),
        labelled("expected", answer_text(case.expected, decimals)),
        got.account if isinstance(got, Crash) else labelled("but got", got_text),
    ]
    if printed := _printed(function, case):
        lines.append(labelled("printed", printed))
    if known := _diagnosis(function.mistakes, failures):
        lines.append(textwrap.fill(known.message.replace("{got}", got_text), WIDTH))
    elif got is None:
        lines.append("Nothing came back. Does every way through the function end in a return?")
    elif all(same(got, case.expected, 10 * tolerance) for got, case in failures):
        lines.append(
            f"That is close, but not within {tolerance:g}. Is a number rounded on the way?"
        )
    return "\n".join(lines)


def _decimals_to_show(got: Any, expected: Any, tolerance: float) -> int:
    """Three, or as many as it takes to see that the two are further apart than is allowed."""
    decimals = 3
    while decimals < 17 and same(rounded(got, decimals), rounded(expected, decimals), tolerance):
        decimals += 1
    return decimals


def _diagnosis(mistakes: Sequence[Mistake], failures: Sequence[tuple[Any, Case]]) -> Mistake | None:
    """The misconception that explains the first failure and the most others.

    One small input can match by chance, so it must explain half of those that failed that way.
    """
    crashed = isinstance(failures[0][0], Crash)
    alike = [
        (got.error if crashed else got, case)
        for got, case in failures
        if isinstance(got, Crash) == crashed
    ]
    explained = {
        known: sum(known.explains(*failure) for failure in alike)
        for known in mistakes
        if known.explains(*alike[0])
    }
    best = max(explained, key=explained.__getitem__, default=None)
    return best if best and 2 * explained[best] >= len(alike) else None


def _printed(function: Function, case: Case) -> str:
    """What the student's own `print` calls say on this one input."""
    with redirect_stdout(io.StringIO()) as output, suppress(Feedback):
        function(*case.arguments)
    return clipped(output.getvalue().rstrip(), 600)
