"""Bagging (Breiman, 1996, "Bagging predictors", Machine Learning 24).

Fit one model to each of many bootstrap samples, and average their answers. The accidents of any one
sample cancel out, so an unstable learner such as a tree gains accuracy. What is lost is the single
tree that explained the answer.

Our choice, and Weka's: probabilities are averaged, where the paper mainly counts votes.
"""

from dataclasses import dataclass

from mlref.data import Examples
from mlref.ensembles.committee import Committee
from mlref.estimator import Classifier, inner_model
from mlref.preprocessing.phrases import short_table
from mlref.preprocessing.sampling import Distribution, subsamples
from mlref.settings import generator
from mlref.trees import C45
from mlref.working import Step


@dataclass(eq=False, repr=False, kw_only=True)
class Bagging(Committee):
    """The mean answer of models fitted to different samples.

    Attributes:
        model: The learner; C4.5 by default.
        samples: How many members. `None` takes as many as 99% coverage needs, as CTC does.
        distribution: `"bootstrap"`, or any other that CTC takes.
        size: A sample's share of the rows.
        random_state: The seed that draws the samples.
    """

    model: Classifier | None = None
    samples: int | None = 25
    distribution: Distribution = "bootstrap"
    size: float | None = None
    random_state: int | None = 0

    name = "Bagging"
    default_model = C45

    def _fit(self, training: Examples) -> None:
        random = generator(self.random_state)
        self.samples_ = subsamples(
            training.y, self.distribution, random, self.samples, size=self.size
        )
        self.members_ = list(inner_model(self).fit_each(training, self.samples_))

    def _fit_explained(self, training: Examples, depth: int) -> list[Step]:
        self._fit(training)
        rows = [
            [str(number), f"{len(rows):,}", f"{len(set(rows.tolist())):,}"]
            for number, rows in enumerate(self.samples_, 1)
        ]
        return [
            f"{self.members_[0].name} is fitted to each of {len(self.members_):,} samples.",
            *short_table(["member", "rows drawn", "different rows"], rows, len(rows)),
        ]
