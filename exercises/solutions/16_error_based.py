"""A model solution to exercise 16: error-based pruning."""

from math import sqrt

CF = 0.25
Z = 0.67449
SLACK = 0.1


def class_counts(tree):
    if isinstance(tree, list):
        return tree
    return [sum(column) for column in zip(*map(class_counts, tree[1:]), strict=True)]


def charge(n, e):
    if e == 0:
        return n * (1 - CF ** (1 / n))
    f = (e + 0.5) / n
    spread = Z * sqrt(f * (1 - f) / n + Z**2 / (4 * n**2))
    return n * (f + Z**2 / (2 * n) + spread) / (1 + Z**2 / n)


def cost(tree):
    if isinstance(tree, list):
        return charge(sum(tree), sum(tree) - max(tree))
    return sum(cost(child) for child in tree[1:])


def prune(tree):
    if isinstance(tree, list):
        return tree
    leaf, subtree = class_counts(tree), (tree[0], *map(prune, tree[1:]))
    return leaf if cost(leaf) <= cost(subtree) + SLACK else subtree


MISTAKES = {
    "a_rate": ("n * (f + ", "(f + "),
    "pure_is_free": ("n * (1 - CF ** (1 / n))", "0"),
    "averaged": ("cost(child)", "cost(child) * sum(class_counts(child)) / sum(class_counts(tree))"),
    "no_slack": (" + SLACK", ""),
    "only_the_root": ("(tree[0], *map(prune, tree[1:]))", "tree"),
}
