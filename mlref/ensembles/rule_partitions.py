"""Rule sets from partitions (Domingos, 1996, "Using partitioning to speed up specific-to-general
rule induction").

RISE takes time in proportion to the square of the rows, so $p$ parts take about $1/p$ of the time
of the whole. Each part's rule set votes for the class that it predicts. The vote's weight is the
Laplace accuracy of the rule that answers for the row, so a well-tried rule outweighs a doubtful
one.

Our choices: a class's probability is its share of the weight. The rows are dealt as in
`partitions.py`. An ordered list can vote too, by its first rule that covers the row.
"""

from collections.abc import Iterator
from dataclasses import dataclass
from typing import Literal, cast

import numpy as np

from mlref.backend import Array
from mlref.data import Examples
from mlref.ensembles import narration
from mlref.ensembles.partitions import Partitioned
from mlref.ensembles.voting import choices
from mlref.estimates import first_best, shares
from mlref.estimator import Classifier, inner_model
from mlref.rules import RISE, RuleList
from mlref.settings import parameter
from mlref.working import Formula, Step, Working, decimal, short_table


def ballots(member: Classifier, cells: Array) -> tuple[Array, Array]:
    """For each row, the class and the Laplace accuracy of the rule that answers for it."""
    if isinstance(member, RISE):
        return member.verdicts(cells)
    return choices(member, cells), member._probabilities(cells).max(axis=1)


@dataclass(eq=False, repr=False, kw_only=True)
class PartitionedRules(Partitioned):
    """Rule sets learned from separate parts of the rows, which vote by their rules' accuracy.

    Examples:
        >>> iris = mlref.datasets.load("iris")
        >>> PartitionedRules(parts=3).fit(iris.X, iris.y).predict(iris.X[:1]).tolist()
        ['Iris-setosa']
    """

    model: Classifier | None = parameter(
        None, "The rule learner. By default it is RISE.", such_as="a learner such as CN2()"
    )
    rule: Literal["laplace", "majority"] = parameter(  # type: ignore[assignment]
        "laplace", "Whether a vote weighs the `laplace` accuracy of its rule, or all are equal."
    )

    name = "Rule sets from partitions"
    default_model = RISE  # type: ignore[assignment]

    def validate(self, training: Examples) -> None:
        """Also refuse a learner that makes no rules."""
        super().validate(training)
        inner_model(self, RISE | RuleList)

    def _answers(self, cells: Array) -> Iterator[Array]:
        """Each member's vote: its weight for the class that it picks, and 0 for the others."""
        for member in self.members_:
            label, accuracy = ballots(member, cells)
            vote = label[:, None] == np.arange(len(self.header_.classes))
            yield vote * (accuracy[:, None] if self.rule == "laplace" else 1.0)

    def _probabilities(self, cells: Array) -> Array:
        return shares(super()._probabilities(cells))

    def _explain_row(self, cells: Array) -> Working:
        classes, p = self.header_.classes, self._probabilities(cells)[0]
        votes = np.concatenate(list(self._answers(cells)))
        lines = (
            [str(number), str(classes[vote.argmax()]), decimal(vote.max())]
            for number, vote in enumerate(votes, 1)
        )
        steps: list[Step] = short_table(["rule set", "votes for", "weight"], lines, len(votes))
        for c in np.flatnonzero(p):
            share = f"{decimal(votes[:, c].sum())} / {decimal(votes.sum())}"
            steps.append(Formula(f"P({classes[c]})", [share], p[c]))
        steps.append(f"The prediction is {classes[first_best(p)]}.")
        return Working("Classifying one row", steps, {"probabilities": p})

    def to_text(self) -> str:
        """The size of each rule set."""
        self.fitted_header()
        weight = "the Laplace accuracy of its winning rule" if self.rule == "laplace" else "1"
        members = cast(list[RISE | RuleList], self.members_)
        sizes = [f"{m.name}, {len(m.rules_):,} rule{'s' * (len(m.rules_) > 1)}" for m in members]
        return narration.roll(f"Each rule set's vote weighs {weight}.", sizes)
