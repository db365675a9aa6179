"""Trees that test several attributes at once."""

from mlref.multivariate.linear_tree import Builder, LinearTree

LEARNERS = {"linear-tree": LinearTree}

__all__ = ["LEARNERS", "Builder", "LinearTree"]
