"""What earlier exercises build, ready made, so that a mistake in one does not fail the next."""

from collections.abc import Sequence

from mlref.criteria import information_gain
from mlref.data.text import distinct
from mlref.kernels.counting import count


def gain(values: Sequence[object], classes: Sequence[object]) -> float:
    """The information gain of an attribute, given its value and the class in each row.

    It is rounded to nine decimals, so that gains which are equal on paper are equal here.

    Examples:
        >>> gain(["hot", "hot", "cool", "cool"], ["no", "no", "yes", "yes"])
        1.0
    """
    if len(values) != len(classes):
        raise ValueError(f"gain was given {len(values)} values but {len(classes)} classes.")
    if len(values) == 0:
        return 0.0
    (branches, branch), (labels, label) = distinct(values), distinct(classes)
    table = count([branch, label], (len(branches), len(labels)))
    return round(float(information_gain(table)), 9) + 0.0
