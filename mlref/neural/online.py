"""What learners share that meet their rows one after another: which rows, and in what order.

Our choices: a heavy row does not take a longer step, which could undo all that was learned.
It is visited more often. Before shuffling, equal rows are merged and all are sorted, so the result
depends on the seed, but not on the order of the file or on whether copies were given as weights.
"""

from dataclasses import dataclass, replace

import numpy as np

from mlref.backend import Array
from mlref.data import Examples
from mlref.errors import require
from mlref.linear.learner import ScoringClassifier
from mlref.working import Step

MAX_EPOCHS = 1_000_000


def visits(due: Array) -> Array:
    """The row numbers of one *epoch*: each row as often as is due, rounded, and at least once.

    Examples:
        >>> print(visits(np.array([1.0, 3.0, 1.0])), visits(np.array([0.1, 3.9])))
        [0 1 1 1 2] [0 1 1 1 1]
    """
    return np.repeat(np.arange(len(due)), np.maximum(due.round(), 1).astype(int))


def drawn_visits(due: Array, random: np.random.Generator) -> Array:
    """The same, rounded up or down at random, so that on average each row gets just what is due.

    Examples:
        >>> print(drawn_visits(np.array([0.1, 3.9]), np.random.default_rng(0)))
        [1 1 1 1]
    """
    if not (due % 1).any() and due.all():
        return visits(due)
    return due.cumsum()[:-1].searchsorted(np.arange(round(due.sum())) + random.random())


def epochs_to_run(asked: int | None, usual: int) -> int:
    """The number of epochs that was asked for, if any, once it is checked."""
    epochs = usual if asked is None else asked
    require("epochs", epochs, at_least=1, at_most=MAX_EPOCHS, whole=True)
    return epochs


def _merged(training: Examples) -> Examples:
    whole = np.empty((len(training.y), training.X.shape[1] + 1))
    whole[:, :-1], whole[:, -1] = training.X.cells, training.y
    as_bytes = whole.view(f"V{whole.strides[0]}").ravel()
    _, first, copies = np.unique(as_bytes, return_index=True, return_inverse=True)
    distinct = training.only(first)
    return distinct._replace(X=replace(distinct.X, weights=np.bincount(copies, training.weights)))


@dataclass(eq=False, repr=False, kw_only=True)
class OnlineClassifier(ScoringClassifier):
    """A classifier that corrects its weights as it goes through the rows.

    Attributes:
        shuffle: Whether to visit the rows in a random order, instead of the order given.
        mean_visits: In an epoch a row is visited as often as its weight. But if the weights are
            not whole, or their mean is above this, they are first scaled to this mean.
        random_state: The seed.
    """

    shuffle: bool = True
    mean_visits: int = 5
    random_state: int | None = 0

    def _fit(self, training: Examples, steps: list[Step] | None = None) -> None:
        require("mean_visits", self.mean_visits, at_least=1, at_most=1000, whole=True)
        super()._fit(_merged(training) if self.shuffle else training, steps)

    def _due(self, weights: Array) -> Array:
        """How many visits each row should get in an epoch."""
        self.is_scaled_ = bool(weights.mean() > self.mean_visits or (weights % 1).any())
        return weights / weights.mean() * self.mean_visits if self.is_scaled_ else weights

    def _order(self, rows: Array, random: np.random.Generator) -> Array:
        return random.permutation(rows) if self.shuffle else rows

    def approximations(self) -> list[str]:
        scaled = f"An epoch's visits to each row were scaled (mean_visits={self.mean_visits})."
        return super().approximations() + [scaled] * self.is_scaled_
