import numpy as np
import pytest

from mlref.course import Case, check, count_tables, mistake, nested, random_tree, same, sizes
from mlref.estimates import frequency, laplace
from mlref.pruning import MinimumError, bottom_up
from mlref.trees import sketch

BRATKO = ("a", ("b", [3, 2], [1, 0]), ("c", ("d", [1, 1], [0, 1]), [1, 0]))


def trees(rng):
    return [random_tree(rng, tests, classes=rng.choice([2, 2, 3])) for tests in sizes(0, 7)]


def static(counts):
    return 1 - laplace(counts).max(axis=-1)


@pytest.mark.points(2)
def test_class_counts(answer, rng):
    cases = [Case(tree, gives=sketch(tree).root_.counts) for tree in trees(rng)]
    check(answer.class_counts, [Case(BRATKO, gives=[6, 4]), *cases])


@pytest.mark.points(2)
def test_static_error(answer, rng):
    leaves = [[3, 0, 0], *(table[0] for table in count_tables(rng, least=0) if any(table[0]))]
    cases = [Case(leaf, gives=static(leaf)) for leaf in leaves]
    check(answer.static_error, [Case([4, 2], gives=0.375), *cases])


@pytest.mark.points(6)
def test_pruning(answer, rng):
    cases = [Case(BRATKO, gives=(("a", [4, 2], ("c", [1, 2], [1, 0])), 0.378333))]
    for tree in trees(rng):
        model = sketch(tree)
        found = bottom_up(model.tree_, static(model.tree_.counts), model.tree_.shares)
        if not np.isclose(found.as_leaf, found.as_subtree).any():
            pruned = nested(model.pruned(MinimumError()).root_)
            cases.append(Case(tree, gives=(pruned, found.cost[0])))
    check(answer.prune, cases)


@mistake("static_error", "{got} is the plain error rate, e / n. By that a split never looks bad.")
def plain_rate(got, expected, counts):
    return same(got, 1 - frequency(counts).max())


@mistake("static_error", "k counts all the problem's classes, even those with no rows here.")
def only_classes_present(got, expected, counts):
    return same(got, static([count for count in counts if count]))


@mistake("static_error", "{got} is the chance of being right. The error is 1 less that.")
def accuracy(got, expected, counts):
    return same(got, 1 - expected)


@mistake("prune", "The children count equally. Weight each error by the child's share of the rows.")
def not_weighted(got, expected, tree):
    flat = sketch(tree).tree_
    equal = 1 / np.maximum(flat.n_children[flat.parent], 1)
    return same(got[1], bottom_up(flat, static(flat.counts), equal).cost[0])


@mistake("prune", "That backs up each child's static error. Use its error after its own pruning.")
def static_errors_backed_up(got, expected, tree):
    flat = sketch(tree).tree_
    errors = static(flat.counts)
    return same(got[1], min(errors[0], flat.sum_over_children(flat.shares * errors)[0]))


@mistake("prune", "The error is right, but a node that is kept must get its pruned children.")
def old_children(got, expected, tree):
    return same(got, (tree, expected[1]))
