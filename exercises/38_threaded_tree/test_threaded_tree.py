import numpy as np
import pytest

from mlref.course import Case, check, mistake, same, sizes

FIVE = [(5, 0), (2, 0), (8, 1), (5, 1), (7, 1)]


def tree_of(rows):
    """What the tree must be, from a description of it and not by inserting."""
    values = list(dict.fromkeys(value for value, _ in rows))

    def place(value):
        return None if value is None else values.index(value)

    def node(at, value):
        low = max((v for v in values[:at] if v < value), default=-np.inf)
        high = min((v for v in values[:at] if v > value), default=np.inf)
        return {
            "value": value,
            "counts": [rows.count((value, label)) for label in (0, 1)],
            "left": place(next((v for v in values if low < v < value), None)),
            "right": place(next((v for v in values if value < v < high), None)),
            "previous": place(max((v for v in values if v < value), default=None)),
            "next": place(min((v for v in values if v > value), default=None)),
        }

    return [node(at, value) for at, value in enumerate(values)]


def streams(rng):
    return [
        FIVE,
        *([(rng.randint(1, 9), rng.randint(0, 1)) for _ in range(n)] for n in sizes(1, 9)),
    ]


def insertion(rows, row):
    return Case(tree_of(rows), *row, gives=tree_of([*rows, row]))


@pytest.mark.points(2)
def test_a_value_that_is_already_there(answer, rng):
    cases = [insertion(rows, (rng.choice(rows)[0], rng.randint(0, 1))) for rows in streams(rng)]
    check(answer.insert, cases)


@pytest.mark.points(4)
def test_a_new_value(answer, rng):
    cases = [insertion(rows, (rng.randint(0, 9) + 0.5, rng.randint(0, 1))) for rows in streams(rng)]
    check(answer.insert, [insertion([], (5, 0)), *cases])


@pytest.mark.points(4)
def test_left_counts(answer, rng):
    cases = []
    for rows in streams(rng):
        threads = [
            {k: v for k, v in n.items() if k not in ("left", "right")} for n in tree_of(rows)
        ]
        cuts = sorted({value for value, _ in rows})[:-1]
        counts = [
            [sum(v <= cut and c == label for v, c in rows) for label in (0, 1)] for cut in cuts
        ]
        cases.append(Case(threads, gives=counts))
    check(answer.left_counts, cases)


def column(tree, *keys):
    return [[node[key] for key in keys] for node in tree]


@mistake(
    "insert", "Only the value's own node counts the row. Counting along the path is VFDTc's way."
)
def counts_the_path(got, expected, tree, value, label):
    return np.sum(column(got, "counts")) > np.sum(column(expected, "counts"))


@mistake("insert", "The new node is right. But its neighbours' threads must now lead to it.")
def neighbours_unchanged(got, expected, tree, value, label):
    threads = column(got, "previous", "next")[:-1]
    return same(got[-1], expected[-1]) and threads == column(tree, "previous", "next")


@mistake("left_counts", "Nothing lies above the largest value, so there is no cut after it.")
def cut_after_the_last(got, expected, tree):
    return same(got[:-1], expected)


@mistake("left_counts", "The root is not the smallest value. Follow previous from it first.")
def starts_at_the_root(got, expected, tree):
    return len(got) == sum(node["value"] > tree[0]["value"] for node in tree) < len(expected)
