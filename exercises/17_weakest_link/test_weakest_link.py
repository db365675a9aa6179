import numpy as np
import pytest

from mlref.course import Case, check, mistake, nested, random_tree, same, sizes
from mlref.criteria import errors
from mlref.pruning import CostComplexity, smallest_within, weakest_links
from mlref.trees import sketch

BRATKO = ("a", ("b", [3, 2], [1, 0]), ("c", ("d", [1, 1], [0, 1]), [1, 0]))
MINGERS = ("a", ("b", [8, 3], [2, 6]), ("c", [7, 2], [3, 4]))  # e = 15, E = 10 and L = 4


def trees(rng):
    return [random_tree(rng, tests, classes=rng.choice([2, 2, 3])) for tests in sizes(1, 7)]


def parts(subtree):
    """The errors that a subtree saves, its leaves, and its rows."""
    model = sketch(subtree)
    wrong = errors(model.tree_.counts)
    return wrong[0] - wrong[model.tree_.is_leaf].sum(), model.n_leaves_, model.root_.weight


@pytest.mark.points(3)
def test_price(answer, rng):
    cases = [Case(MINGERS, 200, gives=1 / 120), Case(("c", [1, 2], [1, 0]), 10, gives=0.1)]
    for subtree in trees(rng):
        saved, leaves, rows = parts(subtree)
        n_rows = int(rows) + rng.randint(0, 20)
        cases.append(Case(subtree, n_rows, gives=saved / n_rows / (leaves - 1)))
    check(answer.price, cases)


@pytest.mark.points(5)
def test_the_sequence(answer, rng):
    cases = [Case(BRATKO, gives=[(0, ("a", [4, 2], ("c", [1, 2], [1, 0]))), (0.05, [6, 4])])]
    twins = ("a", ("b", [9, 0], [0, 1]), ("c", [1, 0], [0, 9]))
    for tree in [twins, *trees(rng)]:
        model = sketch(tree)
        alphas = np.unique(weakest_links(model.tree_).gone_at).tolist()
        steps = [(a, nested(model.pruned(CostComplexity(alpha=a)).root_)) for a in alphas]
        cases.append(Case(tree, gives=steps))
    check(answer.sequence, cases)


@pytest.mark.points(2)
def test_the_one_se_rule(answer, rng):
    cases = [Case([0.2, 0.23, 0.3], 100, gives=1), Case([0.2, 0.3, 0.23, 0.4], 100, gives=2)]
    cases += [Case([0.0, 0.0, 0.1], 50, gives=1), Case([0.4, 0.455], 100, gives=0)]
    for size in sizes(2, 8):
        rates, n = [x / 100 for x in rng.sample(range(15, 30), size)], rng.choice([50, 100, 300])
        choices = {smallest_within(np.array(rates), n, width) for width in (0.99, 1.01)}
        if len(choices) == 1:
            cases.append(Case(rates, n, gives=choices.pop()))
    check(answer.one_se_choice, cases)


@mistake("price", "Divide by L - 1. Pruning leaves one leaf, so it saves one fewer than L.")
def all_the_leaves(got, expected, subtree, n_rows):
    leaves = parts(subtree)[1]
    return same(got, expected * (leaves - 1) / leaves)


@mistake("price", "N is n_rows, the rows of the whole tree, and not just those of this subtree.")
def own_rows(got, expected, subtree, n_rows):
    return same(got, expected * n_rows / parts(subtree)[2])


@mistake("sequence", "Only the first tree has alpha 0. It has already lost each node whose g is 0.")
def starts_unpruned(got, expected, tree):
    return same(got[0], (0, tree)) and same(got[1:], expected)


@mistake("sequence", "The sequence stops too soon. Its last tree is a single leaf.")
def no_last_leaf(got, expected, tree):
    return same(got, expected[:-1])


@mistake("one_se_choice", "That is the tree of least error. A smaller one is within one SE of it.")
def least_error(got, expected, rates, n_scored):
    return rates[got] == min(rates)


@mistake("one_se_choice", "That is the largest tree within one SE. The smallest is the last.")
def largest_within(got, expected, rates, n_scored):
    return got == len(rates) - 1 - smallest_within(np.array(rates[::-1]), n_scored)
