from itertools import islice

import numpy as np
import pytest

from mlref.course import Case, check, mistake, nested, random_tree, same, sizes
from mlref.pruning import SLACK, ErrorBased, bottom_up, pessimistic_errors
from mlref.trees import sketch

QUINLAN = ("a", [6, 0], [9, 0], [0, 1])
METHOD = ErrorBased(raising=False)


def trees(rng):
    return [random_tree(rng, tests, classes=rng.choice([2, 2, 3])) for tests in sizes(0, 7)]


def leaves(tree):
    flat = sketch(tree).tree_
    return flat.counts[flat.is_leaf]


def extra_costs(tree):
    """How much more each test costs as a leaf than as it stands."""
    sections = sketch(tree).explain_pruning(METHOD, depth=10)["Pruning"].sections
    return np.array([part.values["as_leaf"] - part.values["as_subtree"] for part in sections])


def close_calls(rng):
    """Single tests that only the slack prunes."""
    while True:
        tree = random_tree(rng, 1)
        counts = np.array(tree[1:])
        if 0.01 < METHOD.leaf_cost(counts.sum(axis=0)) - METHOD.leaf_cost(counts).sum() < 0.09:
            yield tree


@pytest.mark.points(3)
def test_charge(answer, rng):
    pairs = [(n, rng.randint(0, n // 2)) for n in sizes(1, 60)]
    cases = [Case(*pair, gives=pessimistic_errors(*pair)) for pair in pairs]
    check(answer.charge, [Case(6, 0, gives=1.237797), Case(16, 1, gives=2.475723), *cases])


@pytest.mark.points(2)
def test_cost(answer, rng):
    cases = [Case(tree, gives=METHOD.leaf_cost(leaves(tree)).sum()) for tree in trees(rng)]
    check(answer.cost, [Case(QUINLAN, gives=3.272601), *cases])


@pytest.mark.points(5)
def test_pruning(answer, rng):
    cases = [Case(QUINLAN, gives=[15, 1])]
    for tree in [*trees(rng), *islice(close_calls(rng), 5)]:
        if all(abs(extra_costs(tree) - SLACK) > 0.001):
            cases.append(Case(tree, gives=nested(sketch(tree).pruned(METHOD).root_)))
    check(answer.prune, cases)


@mistake("charge", "{got} is an error rate. The charge is a number of errors: multiply by n.")
def a_rate(got, expected, n, e):
    return same(got, expected / n)


@mistake("charge", "A leaf with no errors is still charged: it may just have been lucky.")
def pure_is_free(got, expected, n, e):
    return e == 0 and got == 0


@mistake("cost", "The charges are averaged. They are numbers of errors, so just add them up.")
def averaged(got, expected, tree):
    counts = leaves(tree)
    return same(got, np.average(METHOD.leaf_cost(counts), weights=counts.sum(axis=1)))


@mistake("prune", "The leaf costs a little more here, but by less than SLACK, so it wins.")
def no_slack(got, expected, tree):
    model = sketch(tree)
    found = bottom_up(model.tree_, METHOD.leaf_cost(model.tree_.counts))
    return same(got, nested(model.with_tree(model.tree_.cut(found.prune)).root_))


@mistake("prune", "Only the root is judged. Prune each child first, and then judge the node.")
def only_the_root(got, expected, tree):
    is_deep = any(isinstance(child, tuple) for child in tree[1:])
    as_leaf = sketch(tree).root_.counts
    is_cheaper = METHOD.leaf_cost(np.array(as_leaf)) <= METHOD.leaf_cost(leaves(tree)).sum() + SLACK
    return is_deep and same(got, as_leaf if is_cheaper else tree)
