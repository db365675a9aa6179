"""A saved tree: its settings and its nodes."""

import dataclasses
import math
from operator import index
from typing import Any

import numpy as np

from mlref.data import Header
from mlref.induction.learner import TreeLearner
from mlref.induction.node import n_branches
from mlref.induction.tree import NodeTests, Tree
from mlref.kernels.entries import LEAF, NOWHERE
from mlref.pruning import METHODS
from mlref.saving.common import built, expect, name_in
from mlref.trees import LEARNERS

FORMAT, VERSION = "mlref-tree", 2
_ADJUSTMENTS = {"scale": "scale", "imagined": "pseudo_counts"}
"""The key in the file of each of these attributes of a tree."""


def describe(model: TreeLearner) -> dict[str, Any]:
    """A fitted tree as plain lists and dictionaries."""
    settings = model.get_params(deep=False)
    method = name_in(METHODS, settings["pruning"])
    settings["pruning"] = method and {"method": method, **dataclasses.asdict(settings["pruning"])}
    adjustments = {key: getattr(model.tree_, name) for key, name in _ADJUSTMENTS.items()}
    adjustments = {name: values for name, values in adjustments.items() if values is not None}
    return {"settings": settings, **adjustments, "nodes": _describe_nodes(model.tree_)}


def _describe_nodes(tree: Tree) -> list[dict[str, Any]]:
    nodes = []
    fields = (tree.parent, tree.branch, tree.counts, *tree.tests)
    for parent, branch, counts, column, threshold, subsets in zip(
        *(f.tolist() for f in fields), strict=True
    ):
        node = {} if parent == NOWHERE else {"parent": parent, "branch": branch}
        node["counts"] = counts
        if column != LEAF:
            node["attribute"] = column
        if not math.isnan(threshold):
            node["threshold"] = threshold
        if subsets:
            node["subsets"] = subsets
        nodes.append(node)
    return nodes


def restore(document: dict[str, Any], header: Header) -> TreeLearner:
    """The inverse of `describe`."""
    settings = dict(document["settings"])
    if pruning := settings.get("pruning"):
        settings["pruning"] = built(METHODS[pruning.pop("method")], pruning)
    model = built(LEARNERS[document["learner"]], settings)
    model.tree_ = _tree(document["nodes"], header)
    for name in filter(document.__contains__, _ADJUSTMENTS):
        values = np.array(document[name], dtype=float)
        fits = values.shape == header.classes.shape and ((values >= 0) & (values < 1e100)).all()
        expect(fits, f"{name} does not fit the classes")
        setattr(model.tree_, _ADJUSTMENTS[name], values)
    return model


def _tree(nodes: list[dict[str, Any]], header: Header) -> Tree:
    """The tree, checked so that no row can be sent outside it or round in a circle."""
    tests = NodeTests.leaves(len(nodes))
    for number, node in enumerate(nodes):
        if "attribute" in node:
            expect(node["attribute"] in range(len(header.attributes)), "a test has no attribute")
            tests.column[number] = node["attribute"]
            if (labels := header.attributes[node["attribute"]].labels) is None:
                tests.threshold[number] = node["threshold"]
                expect(math.isfinite(node["threshold"]), "a threshold is not a number")
            elif "subsets" in node:
                left, right = tests.subsets[number] = tuple(map(tuple, node["subsets"]))
                known = all(type(v) is int and 0 <= v < len(labels) for v in left + right)
                expect(known and left and right, "a subset has unknown values")
    parent = np.array([NOWHERE] + [index(node["parent"]) for node in nodes[1:]])
    branch = np.array([0] + [index(node["branch"]) for node in nodes[1:]])
    counts = np.array([node["counts"] for node in nodes], dtype=float)
    expect(counts.shape == (len(nodes), len(header.classes)), "the counts do not fit the classes")
    expect(((counts >= 0) & (counts < 1e200)).all() and counts.any(axis=1).all(), "bad counts")

    step = np.diff(parent)
    in_order = (step > 0) | ((step == 0) & (np.diff(branch) > 0))
    expect(in_order.all() and (parent < np.arange(len(nodes))).all(), "nodes are out of order")
    tree = Tree.of(parent, branch, counts, tests)
    ways = np.zeros(len(tree), dtype=int)
    ways[~tree.is_leaf] = n_branches(tree, header)
    fits = (parent[1:] >= 0) & (branch[1:] >= 0) & (branch[1:] < ways[parent[1:]])
    expect(fits.all() and (tree.n_children >= np.minimum(ways, 2)).all(), "a branch is amiss")
    return tree
