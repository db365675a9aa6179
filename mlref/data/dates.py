"""Dates as people write them. A tree treats a date as a number, as Weka does."""

import re
from contextlib import suppress
from datetime import datetime, timedelta

EPOCH = datetime(1970, 1, 1)
ORDERS = ("dmy", "mdy")
_MONTHS = ["jan", "feb", "mar", "apr", "may", "jun", "jul", "aug", "sep", "oct", "nov", "dec"]
_DATE = re.compile(
    r"(?P<a>\d{1,4}|[a-z]{3,9})(?P<between>[-/. ]) ?(?P<b>\d{1,2}|[a-z]{3,9})(?:st|nd|rd|th)?"
    r"[-/., ] ?(?P<c>\d{1,4})"
    r"(?:[ ,t]+(?P<hour>\d\d?):(?P<minute>\d\d)(?::(?P<second>\d\d(?:\.\d+)?))? ?(?P<half>[ap]m)?)?"
)


def to_date(milliseconds: float) -> datetime:
    """The moment that a cell of a date column stands for."""
    return EPOCH + timedelta(milliseconds=milliseconds)


def from_date(moment: datetime) -> float:
    """The cell that stands for a moment. One with no time zone is taken to be in UTC."""
    since = moment.replace(tzinfo=None) - EPOCH - (moment.utcoffset() or timedelta())
    return since / timedelta(milliseconds=1)


def parse_date(text: str, order: str = "dmy") -> float | None:
    """The milliseconds since 1970 that `text` names, if it is a date.

    Args:
        text: Such as `2024-03-01`, `1.3.2024`, `03/01/24 2:30 PM` or `1 March 2024`. A month such
            as `2024-03` stands for its first day, and a time alone for that time on day 0.
        order: `"dmy"` or `"mdy"`, for when only numbers are given and the year is last.

    Examples:
        >>> parse_date("01/02/1970", "mdy"), parse_date("Jan 2, 1970"), parse_date("10-14-19x")
        (86400000.0, 86400000.0, None)
    """
    if re.match(r"\d\d?:\d\d", text):
        text = f"1970-01-01 {text}"
    elif re.fullmatch(r"(19|20)\d\d-\d\d", text):
        text += "-01"
    try:
        if re.match(r"\d{4}-\d\d-\d\d", text):
            return from_date(datetime.fromisoformat(text))
    except ValueError:
        pass  # perhaps a time such as 2:30 PM follows
    match = _DATE.fullmatch(text.lower())
    try:
        return _milliseconds(match, order) if match else None
    except ValueError:  # there is no such day
        return None


def is_date(text: str) -> bool:
    """Whether `text` is a date with either the day or the month first."""
    has_digits = any(map(str.isdigit, text))
    return has_digits and any(parse_date(text, order) is not None for order in ORDERS)


def is_span(text: str) -> bool:
    """Whether `text` is a season or a duration that no date is spelled like.

    Examples:
        >>> [is_span(text) for text in ("2012-13", "25:30", "2011-12", "2024-13")]
        [True, True, False, False]
    """
    season = re.fullmatch(r"\d\d(\d\d)-(\d\d)", text)
    is_season = season is not None and (int(season[1]) + 1) % 100 == int(season[2])
    return (is_season or bool(re.fullmatch(r"\d+(:[0-5]\d){1,2}", text))) and not is_date(text)


def _milliseconds(match: re.Match[str], order: str) -> float:
    a, b, c = match["a"], match["b"], match["c"]
    if a.isdigit() and len(a) == 4:
        year, month, day = a, b, c
    elif a.isalpha() or (order == "mdy" and b.isdigit() and match["between"] != "."):
        month, day, year = a, b, c
    else:
        day, month, year = a, b, c
    if len(year) not in (2, 4) or (match["between"] == "." and len(a + b + c) < 6):
        raise ValueError("a code or a version number, such as 1.2.10")
    century = 0 if len(year) == 4 else 1900 if int(year) >= 69 else 2000
    hour = int(match["hour"] or 0)
    if match["half"]:
        hour = hour % 12 + 12 * (match["half"] == "pm")
    number = int(month) if month.isdigit() else _MONTHS.index(month[:3]) + 1
    moment = datetime(century + int(year), number, int(day), hour, int(match["minute"] or 0))
    return from_date(moment) + 1000 * float(match["second"] or 0)


def parse_declared_date(text: str, pattern: str) -> float | None:
    """A date in the `strptime` format that its file declares.

    As in Weka, a year of two digits lies in the century that began 80 years ago, and one of four
    digits is taken as it stands.
    """
    for each in (pattern, pattern.replace("%y", "%Y")):
        with suppress(ValueError):
            moment = datetime.strptime(text, each)
            if "%y" in each:
                first = datetime.now().year - 80
                moment = moment.replace(year=first + (moment.year - first) % 100)
            return from_date(moment)
    return None
