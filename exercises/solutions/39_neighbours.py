"""A model solution to exercise 39: nearest neighbours on mixed columns."""

import math


def difference(a, b, limits):
    if limits is None:
        return 0 if a == b and a is not None else 1
    low, high = limits
    known = [(x - low) / (high - low) for x in (a, b) if x is not None]
    if len(known) == 2:
        return abs(known[0] - known[1])
    return max(known[0], 1 - known[0]) if known else 1


def classify(new, rows, classes, ranges, k):
    distances = [math.hypot(*map(difference, new, row, ranges)) for row in rows]
    nearest = sorted(range(len(rows)), key=distances.__getitem__)[:k]
    votes = [classes[i] for i in nearest]
    return max(votes, key=votes.count)


MISTAKES = {
    "not_scaled": ("abs(known[0] - known[1])", "abs(a - b)"),
    "missing_values_match": (" and a is not None", ""),
    "missing_always_one": ("max(known[0], 1 - known[0]) if known else 1", "1"),
    "only_the_nearest": ("[:k]", "[:1]"),
}
