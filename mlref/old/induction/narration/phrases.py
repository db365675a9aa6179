"""Phrases and formulas that recur in the working of a tree."""

from collections.abc import Sequence

from mlref.criteria import GINI, Impurity
from mlref.data import Header
from mlref.old.induction.node import Node, conditions
from mlref.old.induction.tree import NOWHERE
from mlref.working import abridged, amount


def branch_into(node: Node) -> str:
    """The condition on the branch that leads to a node, such as `outlook = sunny`."""
    tree = node.tree
    parent = Node(tree, node.header, tree.parent[node.number])
    assert parent.attribute
    subsets, branch = tree.tests.subsets[parent.number], tree.branch[node.number]
    return (
        f"{parent.attribute.name} {conditions(parent.attribute, parent.threshold, subsets)[branch]}"
    )


def path_to(node: Node) -> list[str]:
    """The conditions on the way from the root to a node."""
    path = []
    while (parent := node.tree.parent[node.number]) != NOWHERE:
        path.append(branch_into(node))
        node = Node(node.tree, node.header, parent)
    return path[::-1]


def place(path: Sequence[str]) -> str:
    """A heading for the node at the end of a path."""
    return f"Where {abridged(path, ' and ', most=8)}" if path else "At the root"


def rows(weight: float) -> str:
    """Such as `14 rows`."""
    return f"{amount(weight)} row{'s' * (amount(weight) != '1')}"


def census(counts: Sequence[float], header: Header) -> str:
    """Such as `14 rows: yes 9, no 5`."""
    present = [f"{c} {amount(n)}" for c, n in zip(header.classes, counts, strict=True) if n > 0]
    return f"{rows(sum(counts))}: {abridged(present, ', ', most=30)}"


def fraction(part: float, whole: float) -> str:
    """Such as `9/14`."""
    return f"{amount(part)}/{amount(whole)}"


def score_title(field: str) -> str:
    """The words for a field of an algorithm's scores."""
    return {"ratio": "gain ratio", "p_value": "p-value"}.get(field, field.replace("_", " "))


def impurity_name(impurity: Impurity) -> str:
    """`entropy` or `Gini`."""
    return "Gini" if impurity is GINI else "entropy"


def impurity_sum(counts: Sequence[float], impurity: Impurity) -> str:
    """The entropy or Gini impurity with these counts put in."""
    total = sum(counts)
    shares = [fraction(n, total) for n in counts if n > 1e-9]
    if impurity is GINI:
        return "1 − " + abridged([f"({p})²" for p in shares], " − ")
    return "−" + abridged([f"{p} log2({p})" for p in shares], " − ")


def see_more(depth: int) -> str:
    """What is said where a working stops."""
    return (
        f"The working stops at depth {depth}; "
        f"for more, give --explain-depth {depth + 1} (depth={depth + 1} in Python)."
    )
