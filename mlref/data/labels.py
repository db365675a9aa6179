"""Labels as people type them: `Yes` beside `yes`, or `1` beside `1.0`."""

import re
import unicodedata
from collections.abc import Iterable, Sequence

_TRUTH = {"true": "1", "false": "0"}
_SHORT_WORDS = {"no", "ok", "ja"}
_INITIALS = ({"y", "n"}, {"t", "f"}, {"m", "f"})


def label_text(value: object) -> str:
    """A Python value as a label. Whole numbers are alike whatever their type."""
    return str(int(value)) if isinstance(value, float) and value.is_integer() else str(value)


def loosely(label: str, keep_case: bool = False) -> str:
    """What is left of a label without its capitals, extra spaces and a closing `.0` or period.

    Examples:
        >>> loosely("New  York "), loosely("1.0"), loosely(">50K.")
        ('new york', '1', '>50k')
    """
    label = " ".join(unicodedata.normalize("NFC", label if keep_case else label.casefold()).split())
    if label.endswith(".") and label[-2:-1].isalpha():
        return label[:-1]
    return re.sub(r"^(-?\d+)[.,]0+$", r"\1", label) if label.endswith("0") else label


def match_labels(
    labels: Iterable[str], known: Sequence[str], keep_case: bool = False
) -> list[int | None]:
    """Each label's place among the known ones: exactly, or else loosely if only one fits.

    Examples:
        >>> match_labels(["no", "YES", "maybe"], ["yes", "no"])
        [1, 0, None]
        >>> match_labels(["1", "0"], ["True", "False"])
        [0, 1]
    """
    exact = {label: place for place, label in enumerate(known)}
    labels = list(labels)
    if all(label in exact for label in labels):
        return [exact[label] for label in labels]
    are_truth_values = all(loosely(label) in ("true", "false", "1", "0") for label in known)

    def key(label: str) -> str:
        loose = loosely(label, keep_case)
        return _TRUTH.get(loose.lower(), loose) if are_truth_values else loose

    places: dict[str, int | None] = {}
    for place, label in enumerate(map(key, known)):
        places[label] = None if label in places else place
    return [exact[label] if label in exact else places.get(key(label)) for label in labels]


def case_may_matter(spellings: Sequence[str], all_labels: Iterable[str]) -> bool:
    """Whether spellings that are loosely equal could still be different codes, as `Aa` and `AA`.

    Examples:
        >>> case_may_matter(["Y", "y"], ["y", "n"]), case_may_matter(["T", "t"], ["t"])
        (False, True)
    """
    if len({tuple(c.isupper() for c in s if c.isalpha()) for s in spellings}) == 1:
        return False  # they differ only in spaces or in how they close
    if len(word := loosely(spellings[0])) < 3:
        codes = {label for label in all_labels if len(label) < 3} - _SHORT_WORDS
        return bool(codes) and codes not in _INITIALS
    return bool(re.fullmatch(r"((.)\2+)+", word) or re.search("[a-z][A-Z]", " ".join(spellings)))
