"""A tree as lines of text, in the layout of Weka's J48."""

import math

from mlref.criteria import TOLERANCE
from mlref.display.safe import printable
from mlref.induction.node import Node


def tree_text(root: Node) -> str:
    """One line for each branch, indented by its depth."""
    if root.attribute is None:
        return printable(_leaf_text(root))
    lines = []
    for depth, node, (condition, child) in root.walk():
        assert node.attribute
        line = f"{'|   ' * depth}{node.attribute.name} {condition}"
        if child is None:
            line += f": {node.majority} (0.0)"
        elif child.attribute is None:
            line += _leaf_text(child)
        lines.append(printable(line))
    return "\n".join(lines)


def _leaf_text(leaf: Node) -> str:
    errors = f"/{_rounded(leaf.errors)}" if leaf.errors > TOLERANCE else ""
    return f": {leaf.majority} ({_rounded(leaf.weight)}{errors})"


def _rounded(weight: float) -> float:
    """To two decimals, with halves rounded up as Java does, whatever the order of adding."""
    return math.floor(round(weight * 100, 7) + 0.5) / 100
