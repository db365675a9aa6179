import pytest

from mlref.course import (
    ATTRIBUTES,
    CLASSES,
    WEATHER_TREE,
    Case,
    check,
    mistake,
    same,
    sizes,
    textbook,
)


def journey(rng, depth, lost=False):
    """A case built backwards from its leaf. If the row is lost, its last branch is left out."""
    tree = leaf = rng.choice(CLASSES)
    row = {name: rng.choice(ATTRIBUTES[name]) for name in rng.sample(list(ATTRIBUTES), depth)}
    for step, name in enumerate(rng.sample(list(row), depth)):
        branches = {value: rng.choice(CLASSES) for value in ATTRIBUTES[name]} | {row[name]: tree}
        if lost and step == 0:
            del branches[row[name]]
        tree = (name, branches)
    default = rng.choice([other for other in CLASSES if other != leaf])
    return Case(tree, row, default, gives=default if lost else leaf)


@pytest.mark.points(5)
def test_classify(answer, rng):
    days = [
        Case(WEATHER_TREE, row, "maybe", gives=play) for row, play in zip(*textbook(), strict=True)
    ]
    check(answer.classify, [*days, *(journey(rng, depth) for depth in sizes(0, 4))])


@pytest.mark.points(2)
def test_a_value_with_no_branch(answer, rng):
    check(answer.classify, [journey(rng, d, lost) for d in sizes(1, 4) for lost in (True, False)])


@pytest.mark.points(3)
def test_accuracy(answer, rng):
    rows, classes = textbook()  # the tree gets all of these right, so we spoil some
    lost = ("hue", {"red": "no"}), [{"hue": "blue"}], ["yes"]
    cases = [Case(*lost, "yes", gives=1.0), Case(*lost, "no", gives=0.0)]
    for n in sizes(1, 14, n=30):
        days, wrong = rng.sample(range(14), n), rng.randint(0, n)
        truth = [classes[day] for day in days]
        for place in rng.sample(range(n), wrong):
            truth[place] = "no" if truth[place] == "yes" else "yes"
        cases.append(
            Case(WEATHER_TREE, [rows[day] for day in days], truth, "yes", gives=1 - wrong / n)
        )
    check(answer.accuracy, cases)


@mistake("classify", "That is a subtree, not a class. Keep going down until you reach a leaf.")
def one_step_only(got, expected, tree, row, default):
    return isinstance(got, tuple)


@mistake("classify", "The tree has no branch for this value. Give the default class.")
def no_default(got, expected, tree, row, default):
    return isinstance(got, KeyError) and expected == default


@mistake("accuracy", "{got} is the error rate. Count the rows that are right.")
def error_rate(got, expected, *_):
    return same(got, 1 - expected)


@mistake("accuracy", "{got} is a percentage. Give a fraction, from 0 to 1.")
def percentage(got, expected, *_):
    return same(got, 100 * expected)
