"""Learning on partitions (Chan and Stolfo, 1995, "A comparative evaluation of voting and
meta-learning on partitioned data").

Divide the rows into parts, fit a model to each part, and let the models vote. No fit needs another
part's rows, so the fits can run on different cores or machines, and each is sent only its own rows.
The price is that each member learns from less data.

Our choices: every part has its share of each class; a row goes whole into one part, whatever its
weight; and with fewer rows than parts, each row is a part. Ties and missing values are as in
`voting.py`. The paper's arbiters and combiners, which learn how to pool the answers, are left out:
see `stacking.py` for that idea.
"""

from dataclasses import dataclass
from typing import Any, Literal

import numpy as np

from mlref import progress
from mlref.data import Examples
from mlref.ensembles import narration
from mlref.ensembles.voting import A_LEARNER, N_JOBS, RULE, Committee, fit_one
from mlref.estimator import Classifier, inner_model
from mlref.folds import k_fold
from mlref.settings import parameter
from mlref.trees import C45
from mlref.workers import share_out
from mlref.working import Trace


@dataclass(eq=False, repr=False, kw_only=True)
class Partitioned(Committee):
    """The pooled answer of models fitted to separate parts of the rows, side by side."""

    model: Classifier | None = parameter(
        None, "The learner. By default it is C4.5.", such_as=A_LEARNER
    )
    parts: int = parameter(4, "How many parts. Their rows are the fitted `parts_`.", at_least=2)
    rule: Literal["mean", "majority"] = parameter("mean", RULE)
    n_jobs: int | None = parameter(None, N_JOBS)
    random_state: Any = parameter(0, "The seed that deals the rows.")

    name = "Learning on partitions"
    default_model = C45

    def _fit(self, training: Examples, trace: Trace | None) -> None:
        self.parts_ = [np.flatnonzero(training.y >= 0)]
        if len(self.parts_[0]) > 1:  # the parts are the test sets of a cross-validation
            splits = k_fold(training.y, self.parts, random_state=self.random_state)
            self.parts_ = [split.test for split in splits]

        tasks = ((inner_model(self), training.only(rows)) for rows in self.parts_)
        self.members_ = []
        for member in share_out(fit_one, tasks, self.n_jobs):
            self.members_.append(member)
            progress.report("Fitting the parts", len(self.members_) / len(self.parts_))
        if trace:
            narration.parts(trace, training, self.members_[0], self.parts_)
