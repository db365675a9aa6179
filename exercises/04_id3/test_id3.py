import pytest

from mlref.course import WEATHER_TREE, Case, check, gain, mistake, nominal_rows, textbook
from mlref.estimates import first_best
from mlref.trees import ID3


def gains(rows, classes):
    return {name: gain([row[name] for row in rows], classes) for name in rows[0]}


def nested(node):
    if node.attribute is None:
        return node.majority
    children = zip(node.attribute.labels, node.branches, strict=True)
    return node.attribute.name, {value: nested(child) for value, (_, child) in children if child}


def trees(rng, pure):
    """Cases whose leaves are all pure, or are not. None has a leaf in which classes tie."""
    for rows, classes in nominal_rows(rng):
        root = ID3().fit({name: [row[name] for row in rows] for name in rows[0]}, classes).root_
        nodes = [root, *(child for _, _, (_, child) in root.walk() if child)]
        leaves = [node for node in nodes if node.attribute is None]
        tied = any(leaf.counts.count(max(leaf.counts)) > 1 for leaf in leaves)
        if not tied and pure == all(leaf.errors == 0 for leaf in leaves):
            yield Case(rows, classes, gives=nested(root))


def hard_to_tell():
    """Rows that differ, in ways that say nothing about the class, or very little."""
    red, blue, mixed = [{"hue": "red"}], [{"hue": "blue"}], ["no", "yes", "yes"]
    yield Case(red * 3 + blue * 3, mixed * 2, gives="yes")
    slight = ("hue", {"red": "yes", "blue": "yes"})
    yield Case(red * 3 + blue * 5, [*mixed, *mixed, "no", "yes"], gives=slight)
    small = [row | {"size": "small"} for row in red * 3 + blue * 3]
    big = [row | {"size": "big"} for row in red + blue]
    below = ("size", {"small": "yes", "big": "no"})
    yield Case(small + big, [*mixed, *mixed, "no", "no"], gives=below)


@pytest.mark.points(3)
def test_best_attribute(answer, rng):
    cases = [Case(*textbook(), gives="outlook")]
    for rows, classes in nominal_rows(rng):
        best = first_best(list(gains(rows, classes).values()))
        cases.append(Case(rows, classes, gives=list(rows[0])[best]))
    check(answer.best_attribute, cases)


@pytest.mark.points(5)
def test_trees_with_pure_leaves(answer, rng):
    check(answer.id3, [Case(*textbook(), gives=WEATHER_TREE), *trees(rng, pure=True)])


@pytest.mark.points(2)
def test_rows_that_no_attribute_can_tell_apart(answer, rng):
    alike = Case([{"hue": "red"}] * 3, ["no", "yes", "yes"], gives="yes")
    check(answer.id3, [alike, *hard_to_tell(), *trees(rng, pure=False)])


def shape(tree):
    if isinstance(tree, str):
        return "leaf"
    return tree[0], {value: shape(subtree) for value, subtree in tree[1].items()}


@mistake("best_attribute", "That attribute has the lowest gain. ID3 takes the highest.")
def lowest_gain(got, expected, rows, classes):
    scores = gains(rows, classes)
    return scores[got] == min(scores.values()) < scores[expected]


@mistake("best_attribute", "Two attributes tie here, and the first should win. Is it > or >= ?")
def last_of_equals(got, expected, rows, classes):
    scores = gains(rows, classes)
    return scores[got] == scores[expected]


@mistake("id3", "The recursion never ends. Make a leaf whenever the best gain is 0, pure or not.")
def never_stops(got, expected, rows, classes):
    return isinstance(got, RecursionError)


def has_more_tests(got, expected):
    if isinstance(expected, str):
        return not isinstance(got, str)
    branches = expected[1].items()
    return got[0] == expected[0] and any(has_more_tests(got[1][v], tree) for v, tree in branches)


@mistake("id3", "A test here gains nothing. Make a leaf, even if the rows and classes differ.")
def splits_for_nothing(got, expected, rows, classes):
    return has_more_tests(got, expected)


@mistake("id3", "The tests are right, but a leaf is not. A leaf is the most common class.")
def not_the_majority(got, expected, rows, classes):
    return shape(got) == shape(expected)


@mistake("id3", "The tree stops after one test. Each branch needs a tree of its own: call id3.")
def no_recursion(got, expected, rows, classes):
    is_stump = got[0] == expected[0] and set(shape(got)[1].values()) == {"leaf"}
    return is_stump and shape(got) != shape(expected)
