"""Ways to cut back a tree, one to a file.

Give one to a learner, as in `C45(pruning=MinimumError())`, or to a fitted tree, as in
`tree.pruned(MinimumError())`.
"""

from mlref.old.induction.grower import Pruning
from mlref.old.pruning.collapse import collapse
from mlref.old.pruning.cost_complexity import CostComplexity
from mlref.old.pruning.critical_value import CriticalValue
from mlref.old.pruning.error_based import ErrorBased
from mlref.old.pruning.mdl import MDL
from mlref.old.pruning.minimum_error import MEstimate, MinimumError
from mlref.old.pruning.pessimistic import Pessimistic
from mlref.old.pruning.public import PUBLIC
from mlref.old.pruning.reduced_error import ReducedError
from mlref.old.pruning.significance import ChiSquare, ExactTest

METHODS: dict[str, type[Pruning]] = {
    "minimum-error": MinimumError,
    "m-estimate": MEstimate,
    "reduced-error": ReducedError,
    "pessimistic": Pessimistic,
    "error-based": ErrorBased,
    "cost-complexity": CostComplexity,
    "critical-value": CriticalValue,
    "mdl": MDL,
    "public": PUBLIC,
    "chi-square": ChiSquare,
    "exact-test": ExactTest,
}
"""The name of each method on the command line and in saved models."""

__all__ = [
    "MDL",
    "METHODS",
    "PUBLIC",
    "ChiSquare",
    "CostComplexity",
    "CriticalValue",
    "ErrorBased",
    "ExactTest",
    "MEstimate",
    "MinimumError",
    "Pessimistic",
    "Pruning",
    "ReducedError",
    "collapse",
]
