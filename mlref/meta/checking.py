"""Is the advice any good? Leave one data set out, as Brazdil, Soares and da Costa (2003) do.

Rank the learners for each data set from the others alone, and compare that with their true order
there. The baseline is the **average ranking**, by mean rank over all the others, which does not
look at the new data set at all. Meta-features are worth having only if they beat it.
"""

from dataclasses import dataclass

import numpy as np

from mlref.backend import Array
from mlref.criteria import TINY
from mlref.errors import InputError
from mlref.evaluation import Verdict, wilcoxon
from mlref.evaluation.ranks import rank
from mlref.meta.experience import Experience
from mlref.meta.features import MetaFeatures
from mlref.meta.ranking import Advice, K
from mlref.working import Figures, Working, decimal

METHODS = ["nearest data sets", "average ranking"]


def spearman(a: Array, b: Array) -> float:
    """The correlation between two lists' ranks (Spearman, 1904); 0 if either is all one value.

    Examples:
        >>> print(f"{spearman([1, 2, 3, 4], [1, 3, 2, 4]):.1f}")
        0.8
    """
    a, b = (rank(values) - (len(values) + 1) / 2 for values in (a, b))
    return float(a @ b / (np.sqrt((a @ a) * (b @ b)) + TINY))


@dataclass(frozen=True, eq=False, repr=False)
class Check:
    """The result of `check_ranking`. Each array has a row for each data set, and two columns: for
    the nearest data sets, and for the average ranking.

    Attributes:
        correlations: Spearman's correlation between the advice and the true order.
        losses: How much less accurate the first choice was than the best learner.
    """

    correlations: Array
    losses: Array

    @property
    def verdict(self) -> Verdict:
        """Wilcoxon's test of whether the two methods' correlations differ."""
        return wilcoxon(*self.correlations.T, names=METHODS)

    @property
    def working(self) -> Working:
        """The means, and the test."""
        means = zip(METHODS, self.correlations.mean(axis=0), self.losses.mean(axis=0), strict=True)
        rows = [[method, decimal(rho), decimal(loss)] for method, rho, loss in means]
        table = Figures(["advice", "mean correlation", "accuracy lost by the first choice"], rows)
        title = f"Leaving out each of {len(self.losses):,} data sets"
        return Working(title, [table, self.verdict.brief])

    def __repr__(self) -> str:
        return repr(self.working)


def check_ranking(experience: Experience, k: int = K) -> Check:
    """How well the `k` nearest data sets, and the average ranking, foretell each one's results."""
    if len(experience.data) < 3:
        raise InputError("To leave out one data set at a time, the experience needs at least 3.")
    ranks = np.array([rank(-accuracy) for accuracy in experience.accuracy])
    correlations, losses = [], []
    for d, (name, truth) in enumerate(zip(experience.data, experience.accuracy, strict=True)):
        nearest = Advice.of(MetaFeatures(*experience.features[d]), experience.without(name), k)
        advice = nearest.ratios, ranks[d] - ranks.sum(axis=0)  # in both, more is better
        correlations.append([spearman(scores, truth) for scores in advice])
        losses.append([truth.max() - truth[scores.argmax()] for scores in advice])
    return Check(np.array(correlations), np.array(losses))
