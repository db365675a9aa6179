"""Ranking learners by the nearest data sets (Brazdil, Soares and da Costa, 2003, "Ranking learning
algorithms: using IBL and meta-learning on accuracy and time results", Machine Learning 50).

This is nearest neighbours one level up: a whole data set is a row, and its meta-features are the
columns. Find the $k$ past data sets that are most like the new one, and rank the learners by how
they did there. No learner is run. `check_ranking` tests the advice as the paper does.

Our choices: only accuracy counts, which is the paper's ratio with its price on time set to 0; an
accuracy below 0.001 is raised to that, so that ratios exist; and a meta-feature on which all past
data sets agree is left out of the distance. Of data sets that are equally near, the earlier is
taken; learners that tie share the mean of their ranks; and a missing accuracy is refused.
"""

from dataclasses import dataclass
from typing import Any

import numpy as np

from mlref.backend import Array
from mlref.errors import InputError, require
from mlref.estimates import TINY
from mlref.evaluation import Verdict, rank, wilcoxon
from mlref.meta.features import Experience, MetaFeatures, meta_features
from mlref.working import Figures, Formula, Step, Working, abridged, amount, decimal

K = 3
_LEAST_ACCURACY = 0.001
METHODS = ["nearest data sets", "average ranking"]


def differences(new: Array, past: Array) -> Array:
    r"""The terms of the distance from each past data set: $|v - v_d| / (\max v_d - \min v_d)$.

    Examples:
        >>> differences(np.array([200, 0.5]), past=np.array([[100, 0], [500, 1]]))
        array([[0.25, 0.5 ],
               [0.75, 0.5 ]])
    """
    spread = np.ptp(past, axis=0)
    return np.abs(new - past) / np.where(spread > 0, spread, np.inf)


def mean_ratios(accuracy: Array) -> Array:
    r"""How each learner $p$ compares with all $m$ learners $q$, over $k$ data sets $d$.

    $$\mathrm{ratio}_p = \frac1m \sum_q \Bigl( \prod_d \frac{a_{dp}}{a_{dq}} \Bigr)^{1/k}$$

    Examples:
        >>> mean_ratios(np.array([[0.9, 0.4], [0.8, 0.45]]))  # on average, twice as accurate
        array([1.5 , 0.75])
    """
    geometric_mean = np.exp(np.log(np.maximum(accuracy, _LEAST_ACCURACY)).mean(axis=0))
    return geometric_mean * (1 / geometric_mean).mean()


@dataclass(frozen=True, eq=False, repr=False)
class Advice:
    """A ranking of learners for one data set. Print it, or its `working`.

    Attributes:
        features: The data set's meta-features.
        experience: What the ranking rests on.
        nearest: The places there of the nearest data sets, nearest first.
        terms: For each of those, each meta-feature's part of the distance.
        ratios: The mean ratio of each of `experience.models`. More is better.
    """

    features: MetaFeatures
    experience: Experience
    nearest: Array
    terms: Array
    ratios: Array

    @classmethod
    def of(cls, features: MetaFeatures, experience: Experience, k: int = K) -> "Advice":
        """Find the `k` nearest data sets, or all if there are fewer, and pool their results."""
        require("k", k, at_least=1, whole=True)
        terms = differences(np.array(features), experience.features)
        nearest = terms.sum(axis=1).argsort(kind="stable")[:k]
        ratios = mean_ratios(experience.accuracy[nearest])
        return cls(features, experience, nearest, terms[nearest], ratios)

    @property
    def ranks(self) -> dict[str, float]:
        """Each learner's rank, best first. Ties share the mean of their ranks."""
        ranks = zip(self.experience.models, rank(-self.ratios).tolist(), strict=True)
        return dict(sorted(ranks, key=lambda pair: pair[1]))

    @property
    def neighbours(self) -> dict[str, float]:
        """The distance of each of the nearest data sets."""
        names = [self.experience.data[d] for d in self.nearest]
        return dict(zip(names, self.terms.sum(axis=1).tolist(), strict=True))

    @property
    def brief(self) -> Working:
        """The ranking, beside the accuracies that it comes from."""
        past = self.experience
        rows = []
        for model, place in self.ranks.items():
            m = past.models.index(model)
            figures = map(decimal, [self.ratios[m], *past.accuracy[self.nearest, m]])
            rows.append([model, amount(place), *figures])
        near = abridged([f"{name} ({decimal(d)})" for name, d in self.neighbours.items()], ", ")
        steps: list[Step] = [
            f"The nearest of {len(past.data):,} past data sets, with their distances: {near}.",
            Figures(["model", "rank", "ratio", *self.neighbours], rows),
            "This is an order in which to try the learners. Only a test can choose among them.",
        ]
        return Working("The ranking", steps, {"ranks": self.ranks})

    @property
    def working(self) -> Working:
        """The meta-features, the distances, and then the ranking."""
        past = self.experience.features
        names = list(self.neighbours)
        table = np.column_stack([self.features, *past[self.nearest], np.ptp(past, axis=0)])
        sums = [
            Formula(f"distance from {name}", [" + ".join(map(decimal, terms))], terms.sum())
            for name, terms in zip(names, self.terms, strict=False)
        ]
        words = "Each difference is divided by the range of its meta-feature in the past data sets."
        steps: list[Step] = [features_table(["this", *names, "range"], table.T), words, *sums]
        return Working("Ranking learners", [Working("The distances", steps), self.brief])

    def __repr__(self) -> str:
        return repr(self.brief)


def features_table(names: list[str], features: Any) -> Figures:
    """Some data sets' meta-features, with a column for each data set."""
    rows = []
    for field, values in zip(MetaFeatures._fields, np.transpose(features), strict=True):
        label = "missing values" if field == "gaps" else field.replace("_", " ")
        rows.append([label, *map(amount if field == "rows" else decimal, values)])
    return Figures(["meta-feature", *names], rows)


def rank_learners(X: Any, y: Any, experience: Experience | None = None, k: int = K) -> Advice:
    """Which learners to try first on a data set.

    Args:
        X: The attributes, as for `fit`.
        y: The classes.
        experience: Past results; by default those on the data sets that come with mlref.
        k: How many of the past data sets to go by.

    Examples:
        >>> weather = mlref.datasets.load("weather")
        >>> list(rank_learners(weather.X, weather.y, k=1).neighbours)
        ['contact-lenses']
    """
    if not isinstance(experience, Experience | None):
        raise InputError(f"experience must be as Experience.read gives it, not {experience!r}.")
    return Advice.of(meta_features(X, y), experience or Experience.read(), k)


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
    """Leave out each data set in turn, and compare the advice for it with the true order.

    The baseline is the **average ranking**, by mean rank over all the other data sets, which does
    not look at the new one at all. Meta-features are worth having only if they beat it.
    """
    if len(experience.data) < 3:
        raise InputError("To leave out one data set at a time, the experience needs at least 3.")
    ranks = np.array([rank(-accuracy) for accuracy in experience.accuracy])
    correlations, losses = [], []
    for d, (name, truth) in enumerate(zip(experience.data, experience.accuracy, strict=True)):
        nearest = Advice.of(MetaFeatures(*experience.features[d]), experience.without(name), k)
        rank_elsewhere = ranks.sum(axis=0) - ranks[d]
        advice = nearest.ratios, -rank_elsewhere  # in both, more is better
        correlations.append([spearman(scores, truth) for scores in advice])
        losses.append([truth.max() - truth[scores.argmax()] for scores in advice])
    return Check(np.array(correlations), np.array(losses))
