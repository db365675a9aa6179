import numpy as np
import pytest

from mlref.course import Case, check, mistake, nested, random_tree, same, sizes
from mlref.pruning import ReducedError
from mlref.trees import sketch

BRATKO = ("a", ("b", [3, 2], [1, 0]), ("c", ("d", [1, 1], [0, 1]), [1, 0]))
HELD_OUT = ("a", ("b", [2, 1], [0, 1]), ("c", ("d", [0, 1], [0, 1]), [2, 0]))


def pruning_set(rng, tree):
    if isinstance(tree, list):
        return [rng.randint(0, 1 + count // 2) for count in tree]
    return tree[0], *(pruning_set(rng, child) for child in tree[1:])


def rows_in(held_out, path):
    """Each row that a tree counts: the branches that it takes, and its class."""
    if isinstance(held_out, list):
        yield from ((path, f"class {c}") for c, n in enumerate(held_out, 1) for _ in range(n))
    else:
        for branch, child in enumerate(held_out[1:], 1):
            yield from rows_in(child, path | {held_out[0]: str(branch)})


def table(model, held_out):
    paths, classes = zip(*rows_in(held_out, {}), strict=True)
    names = [attribute.name for attribute in model.header_.attributes]
    return {name: [path.get(name, "1") for path in paths] for name in names}, list(classes)


def errors(tree, held_out):
    model = sketch(tree)
    X, y = table(model, held_out)
    return np.count_nonzero(model.predict(X) != np.array(y))


def pruned(tree, held_out):
    model = sketch(tree)
    return nested(model.pruned(ReducedError(), *table(model, held_out)).root_)


def pairs(rng):
    for tests in sizes(0, 7):
        tree = random_tree(rng, tests, classes=rng.choice([2, 2, 3]))
        if any(rows_in(held_out := pruning_set(rng, tree), {})):
            yield tree, held_out


@pytest.mark.points(4)
def test_errors(answer, rng):
    cases = [Case(*pair, gives=errors(*pair)) for pair in pairs(rng)]
    check(answer.errors, [Case(BRATKO, HELD_OUT, gives=3), *cases])


@pytest.mark.points(6)
def test_pruning(answer, rng):
    cases = [Case(*pair, gives=pruned(*pair)) for pair in pairs(rng)]
    cases.append(Case(BRATKO, HELD_OUT, gives=("a", [4, 2], ("c", [1, 2], [1, 0]))))
    unreached = ("a", ("b", [3, 0], [0, 1]), [0, 2]), ("a", ("b", [0, 0], [0, 0]), [0, 1])
    check(answer.prune, [Case(*unreached, gives=("a", [3, 1], [0, 2])), *cases])


def leaves(tree):
    return [tree] if isinstance(tree, list) else [x for child in tree[1:] for x in leaves(child)]


def shape(tree):
    return "leaf" if isinstance(tree, list) else (tree[0], *map(shape, tree[1:]))


@mistake("errors", "The pruning set is choosing each leaf's class. The growing rows choose it.")
def relabelled(got, expected, tree, held_out):
    return got == sum(sum(leaf) - max(leaf) for leaf in leaves(held_out))


@mistake("errors", "Those are the errors on the growing rows. Count them on the pruning set.")
def training_errors(got, expected, tree, held_out):
    return got == errors(tree, tree)


@mistake("prune", "A subtree is kept that does no better than a leaf. A tie prunes.")
def ties_kept(got, expected, tree, held_out):
    is_larger = len(leaves(got)) > len(leaves(expected))
    return is_larger and errors(got, held_out) == errors(expected, held_out)


@mistake("prune", "The right nodes are pruned, but a new leaf must count the growing rows.")
def wrong_counts(got, expected, tree, held_out):
    return shape(got) == shape(expected)
