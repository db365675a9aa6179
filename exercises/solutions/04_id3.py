"""A model solution to exercise 4: the recursive ID3."""

from collections import Counter

from mlref.course import gain


def best_attribute(rows, classes):
    return max(rows[0], key=lambda name: gain([row[name] for row in rows], classes))


def id3(rows, classes):
    attribute = best_attribute(rows, classes)
    values = [row[attribute] for row in rows]
    if gain(values, classes) == 0:
        return Counter(classes).most_common(1)[0][0]
    branches = {}
    for value in dict.fromkeys(values):
        chosen = [i for i in range(len(rows)) if values[i] == value]
        branches[value] = id3([rows[i] for i in chosen], [classes[i] for i in chosen])
    return attribute, branches


MISTAKES = {
    "lowest_gain": ("max(", "min("),
    "last_of_equals": ("max(rows[0]", "max(reversed(rows[0])"),
    "never_stops": ("gain(values, classes) == 0", "len(set(classes)) == 1"),
    "splits_for_nothing": (
        "gain(values, classes) == 0",
        "len(set(classes)) == 1 or len(set(values)) == 1",
    ),
    "not_the_majority": ("Counter(classes).most_common(1)[0][0]", "classes[0]"),
    "no_recursion": (
        "id3([rows[i] for i in chosen], [classes[i] for i in chosen])",
        "Counter(classes[i] for i in chosen).most_common(1)[0][0]",
    ),
}
