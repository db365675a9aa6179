"""A model solution to exercise 6: numeric thresholds."""

from itertools import pairwise

from mlref.course import gain


def candidates(values):
    return [(low + high) / 2 for low, high in pairwise(sorted(set(values)))]


def best_threshold(values, classes):
    scored = [(t, gain([value <= t for value in values], classes)) for t in candidates(values)]
    return max(scored, key=lambda pair: pair[1], default=None)


MISTAKES = {
    "between_equal_values": ("set(values)", "values"),
    "not_sorted": ("sorted(set(values))", "dict.fromkeys(values)"),
    "rounded_down": ("/ 2", "// 2"),
    "sorted_without_the_classes": ("value in values]", "value in sorted(values)]"),
    "highest_of_equals": ("max(scored", "max(reversed(scored)"),
    "no_candidate": (", default=None", ""),
}
