import numpy as np
import pytest

from mlref.course import Case, check, mistake, same, sizes
from mlref.fuzzy import ramp


def share(value, threshold, width):
    return float(ramp(np.array([value]), threshold, width)[0])


def ramps(rng, widths):
    triples = [(rng.randint(0, n), rng.randint(0, n), rng.choice(widths)) for n in sizes(2, 12)]
    return [Case(*triple, gives=share(*triple)) for triple in triples]


@pytest.mark.points(3)
def test_left(answer, rng):
    check(answer.left, [Case(71, 71.5, 4, gives=0.625), *ramps(rng, [1, 4, 5, 10])])


@pytest.mark.points(2)
def test_left_with_no_width(answer, rng):
    check(answer.left, [Case(3, 3, 0, gives=1), *ramps(rng, [0, 0, 4])])


def planted(rng, row, depth, paths, path=()):
    """A random tree. Each leaf's label, and the row's shares on the way to it, go into `paths`."""
    if depth == 0:
        paths.append((rng.randint(0, 10) / 10, path))
        return paths[-1][0]
    column, threshold, width = rng.randrange(2), rng.randint(2, 4), rng.choice([4, 5, 10])
    left = share(row[column], threshold, width)
    children = [planted(rng, row, depth - 1, paths, (*path, s)) for s in (left, 1 - left)]
    return (column, threshold, width, *children)


def trees(rng, depths):
    for depth in depths:
        row, paths = [rng.randint(0, 6), rng.randint(0, 6)], []
        tree = planted(rng, row, depth, paths)
        yield Case(tree, row, gives=float(sum(label * np.prod(path) for label, path in paths)))


@pytest.mark.points(2)
def test_output_of_one_test(answer, rng):
    cases = [
        Case((0, 71.5, 4, 1.0, 0.2), [71], gives=0.7),
        Case((0, 3, 0, 0.9, 0.2), [3], gives=0.9),
    ]
    check(answer.output, [*cases, *trees(rng, sizes(0, 1))])


@pytest.mark.points(3)
def test_output_of_deeper_trees(answer, rng):
    check(answer.output, list(trees(rng, sizes(2, 3))))


@mistake("left", "{got} is not a share. Beyond the ends of the ramp, it stays at 0 or 1.")
def not_clipped(got, expected, value, threshold, width):
    return not 0 <= got <= 1


@mistake("left", "{got} is the share that goes right. Small values go left.")
def sides_swapped(got, expected, value, threshold, width):
    return width > 0 and same(got, 1 - expected)


@mistake("left", "The width is that of the whole ramp: it reaches w/2 on each side of T.")
def twice_as_wide(got, expected, value, threshold, width):
    return width > 0 and same(got, share(value, threshold, 2 * width))


@mistake("output", "{got} is the label of one leaf. A row on a ramp goes down both branches.")
def one_path(got, expected, tree, row):
    while isinstance(tree, tuple):
        tree = tree[3] if row[tree[0]] <= tree[1] else tree[4]
    return same(got, tree)
