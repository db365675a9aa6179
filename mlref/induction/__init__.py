"""What all trees share: the growth loop, the tree that it builds, and the learner around them."""

from mlref.induction.growth import Descent, Grower, Router, Splitter
from mlref.induction.learner import TreeLearner
from mlref.induction.node import Node
from mlref.induction.rules import Choice, Split, Thresholds
from mlref.kernels.entries import LEAF

__all__ = [
    "LEAF",
    "Choice",
    "Descent",
    "Grower",
    "Node",
    "Router",
    "Split",
    "Splitter",
    "Thresholds",
    "TreeLearner",
]
