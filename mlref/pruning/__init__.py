"""Ways to cut back a tree, one to a file.

Give one to a learner, as in `C45(pruning=MinimumError())`, or to a fitted tree, as in
`tree.pruned(MinimumError())`.
"""

from dataclasses import replace

from mlref.errors import InputError
from mlref.induction.learner import Pruner
from mlref.pruning.base import Pruning, bottom_up
from mlref.pruning.cost_complexity import CostComplexity, smallest_within, weakest_links
from mlref.pruning.critical_value import CriticalValue
from mlref.pruning.error_based import SLACK, ErrorBased, collapse, pessimistic_errors
from mlref.pruning.fisher import exact_p_value
from mlref.pruning.mdl import MDL
from mlref.pruning.minimum_error import MEstimate, MinimumError
from mlref.pruning.pessimistic import Pessimistic
from mlref.pruning.public import PUBLIC
from mlref.pruning.reduced_error import ReducedError
from mlref.pruning.significance import ChiSquare, ExactTest, chi_square_p_value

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
    "SLACK",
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
    "bottom_up",
    "chi_square_p_value",
    "collapse",
    "exact_p_value",
    "pessimistic_errors",
    "smallest_within",
    "weakest_links",
]


def by_counts_alone(method: Pruner | None, learner: str) -> Pruner | None:
    """A method for a tree that cannot send its rows down again, such as a fuzzy one.

    Error-based pruning loses its subtree raising. A method that needs rows in any case is refused.
    """
    if isinstance(method, ErrorBased):
        return replace(method, raising=False)
    has_a_price = isinstance(method, CostComplexity) and method.alpha is not None
    if has_a_price or isinstance(method, Pessimistic | MinimumError | MEstimate | None):
        return method
    raise InputError(
        f"{learner} prunes by the tree's counts alone, which {method!r} cannot do. Choose "
        "--pruning (pruning= in Python) from none, error-based, pessimistic, minimum-error, "
        "m-estimate, or cost-complexity with an alpha."
    )
