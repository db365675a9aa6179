"""Numeric splits at scale: fixed thresholds, multi-splits, and growing from a file in passes."""

from mlref.scaling.fixed_thresholds import FixedThresholds
from mlref.scaling.multisplitting import (
    MultiSplit,
    interval_impurities,
    is_boundary,
    least_impurities,
    optimal_cuts,
)
from mlref.scaling.rainforest import Passes, RainForest

LEARNERS = {
    "fixed-thresholds": FixedThresholds,
    "multi-split": MultiSplit,
    "rainforest": RainForest,
}
"""The name of each learner on the command line."""

__all__ = [
    "LEARNERS",
    "FixedThresholds",
    "MultiSplit",
    "Passes",
    "RainForest",
    "interval_impurities",
    "is_boundary",
    "least_impurities",
    "optimal_cuts",
]
