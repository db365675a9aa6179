"""Pruning for trees that cannot send their rows down again: fuzzy trees, and those from a file."""

from dataclasses import replace

from mlref.errors import InputError
from mlref.old.induction.grower import Pruning
from mlref.old.pruning.cost_complexity import CostComplexity
from mlref.old.pruning.error_based import ErrorBased
from mlref.old.pruning.minimum_error import MEstimate, MinimumError
from mlref.old.pruning.pessimistic import Pessimistic


def by_counts_alone(method: Pruning | None, learner: str) -> Pruning | None:
    """The method without its raising of branches, or an error if it needs the rows in any case."""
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
