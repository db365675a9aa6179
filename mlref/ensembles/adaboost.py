r"""AdaBoost (Freund and Schapire, 1997, "A decision-theoretic generalization of on-line learning
and an application to boosting"; for many classes, Zhu, Zou, Rosset and Hastie, 2009).

Fit a learner again and again. In each round:

1. Fit a member to the weighted rows.
2. Find its **error**, the share of the weight that is on the rows it gets wrong.
3. Give it a **say** $\alpha$, the weight of its vote. A smaller error earns a larger say.
4. Make the rows that it got wrong heavier, so that the next member attends to them.

To classify a row, each member votes for one class, with its say.

Freund and Schapire's **M1** needs each member to be right on over half the weight. Zhu and others'
**SAMME** asks only that it beats guessing among the $K$ classes. With two classes they are one.

The details are those of Weka's AdaBoostM1. The weights keep their first total, because to a tree
they are numbers of rows. A member with no errors, or too many, ends the boosting and is dropped,
unless it is the first, which then answers alone. Probabilities are in proportion to $e^{votes}$.

Our choices: the default tries M1, which suits strong learners better, and starts again with SAMME
if a member proves too weak. A tied vote goes to the class declared first. Missing values are left
to the members.
"""

import math
from dataclasses import dataclass, replace
from typing import Literal, NamedTuple

import numpy as np

from mlref.backend import Array
from mlref.data import Examples
from mlref.ensembles import narration
from mlref.ensembles.inside import InsideEnsemble
from mlref.ensembles.voting import A_LEARNER, choices
from mlref.estimates import TOLERANCE
from mlref.estimator import Classifier, inner_model
from mlref.logs import softmax
from mlref.progress import as_part
from mlref.settings import parameter
from mlref.trees import C45
from mlref.working import Trace, Working


def weighted_error(weights: Array, wrong: Array) -> float:
    r"""The share of the weight that is on the rows marked `wrong`, $\varepsilon$.

    Examples:
        >>> weighted_error(np.array([3.0, 1, 1]), np.array([False, False, True]))
        0.2
    """
    return float(weights @ wrong / weights.sum())


def say(error: float, classes: int = 2) -> float:
    r"""What a member's vote is worth. It is 0 for one that is no better than guessing.

    $$\alpha = \ln \frac{1 - \varepsilon}{\varepsilon} + \ln (K - 1)$$

    Examples:
        >>> print(f"{say(0.2):.3f}, {say(0.5):.3f}, {say(0.5, classes=3):.3f}")
        1.386, 0.000, 0.693
    """
    return math.log((1 - error) / error) + math.log(classes - 1)


def reweighted(weights: Array, wrong: Array, alpha: float) -> Array:
    r"""Multiply the wrong rows' weights by $e^\alpha$, and scale all back to the same total.

    Examples:
        >>> reweighted(np.ones(5), np.array([0, 0, 0, 0, 1]), say(0.2))  # now half is on the last
        array([0.625, 0.625, 0.625, 0.625, 2.5  ])
    """
    raised = weights * np.exp(alpha * wrong)
    return raised * (weights.sum() / raised.sum())


class Round(NamedTuple):
    """What one round gave. The member that ends the boosting has a say of 0."""

    member: Classifier
    n_wrong: int
    error: float
    say: float


@dataclass(eq=False, repr=False, kw_only=True)
class AdaBoost(InsideEnsemble):
    """A weighted vote of models, each fitted with more weight on the rows that the last got wrong.

    The fitted `members_` had the weighted `errors_`, and their votes are worth `says_`.

    Examples:
        >>> weather = mlref.datasets.load("weather")
        >>> print(AdaBoost(model=C45(max_depth=1), rounds=2).fit(weather.X, weather.y))
        The weighted vote of 2 members.
          1: error 0.357, say 0.588, 1 leaf
          2: error 0.278, say 0.956, 3 leaves, first testing outlook
    """

    model: Classifier | None = parameter(
        None, "The learner. By default it is C4.5.", such_as=A_LEARNER
    )
    rounds: int = parameter(10, "The most members that are fitted.", at_least=1)
    variant: Literal["auto", "m1", "samme"] = parameter(
        "auto", "Which algorithm. `auto` is M1, unless a member is too weak for it."
    )

    name = "AdaBoost"
    default_model = C45

    def _fit(self, training: Examples, trace: Trace | None) -> None:
        classes = max(int(np.count_nonzero(training.class_weights)), 2)
        n_steps = len(trace.steps) if trace else 0  # where to cut the working, if M1 fails
        rounds = self.boost(training, classes if self.variant == "samme" else 2, trace)
        if self.variant == "auto" and classes > 2 and rounds[-1].error >= 1 / 2 - TOLERANCE:
            if trace:
                narration.start_again(trace, n_steps, len(rounds), classes)
            rounds = self.boost(training, classes, trace)

        kept = [each for each in rounds if each.say > 0]
        if not kept:  # the first member answers alone
            kept = [rounds[0]._replace(say=1.0)]
        self.members_ = [each.member for each in kept]
        self.errors_ = [each.error for each in kept]
        self.says_ = [each.say for each in kept]

    def boost(self, training: Examples, classes: int, trace: Trace | None) -> list[Round]:
        """Run the rounds. M1 is the case `classes=2`."""
        rows = training.labelled()
        rounds = []
        for number in range(1, self.rounds + 1):
            with as_part("Boosting", number - 1, self.rounds):
                member = inner_model(self).fit_examples(rows)
            wrong = choices(member, rows.X.cells) != rows.y
            error = weighted_error(rows.weights, wrong)
            if not TOLERANCE < error < 1 - 1 / classes - TOLERANCE:  # perfect, or too weak
                rounds.append(Round(member, wrong.sum(), error, say=0.0))
                break

            alpha = say(error, classes)
            rounds.append(Round(member, wrong.sum(), error, alpha))
            weights = reweighted(rows.weights, wrong, alpha)
            if trace:
                narration.last_round(trace, training, rounds, classes, wrong, rows.weights, weights)
            rows = rows._replace(X=replace(rows.X, weights=weights))
        if trace:
            narration.all_rounds(trace, rounds, classes)
        return rounds

    def _votes(self, cells: Array) -> Array:
        """For each row and class, the total say of the members that pick it."""
        votes = np.zeros((len(cells), len(self.header_.classes)))
        for member, alpha in zip(self.members_, self.says_, strict=True):
            votes[np.arange(len(cells)), choices(member, cells)] += alpha
        return votes

    def _probabilities(self, cells: Array) -> Array:
        if len(self.members_) == 1:
            return self.members_[0]._probabilities(cells)
        return softmax(self._votes(cells), axis=1)

    def _explain_row(self, cells: Array) -> Working:
        if len(self.members_) == 1:
            return self.members_[0]._explain_row(cells)
        picks = np.concatenate([choices(member, cells) for member in self.members_])
        votes = self._votes(cells)[0]
        answer = self._probabilities(cells)[0]
        return narration.weighted_vote(self.header_.classes, picks, self.says_, votes, answer)

    def to_text(self) -> str:
        """Each member's error, say and size; or the whole member, if there is only one."""
        self.fitted_header()
        return narration.boosted(self.members_, self.errors_, self.says_)
