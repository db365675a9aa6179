"""Thresholds fixed once, from a sample (after Catlett, 1991, "Megainduction").

Most of the time that a tree takes goes on sorting each node's rows by each numeric attribute. So:

1. Draw a sample of the rows, and cut each numeric column of it into intervals, once.
2. Grow the tree as usual, but try only those cuts. Counting the rows in each interval then takes
   the place of sorting them.

Every test of a number is still binary and in the data's own units, and an attribute can be tested
again further down. That is the difference from discretising first, which makes it nominal.

Our choices: where several thresholds divide a node's rows alike, the middle one is used; the sample
is of rows, which keep their weights; and a threshold is charged as `charging.py` says.
"""

from dataclasses import dataclass

from mlref.backend import Array
from mlref.data import Examples, Header
from mlref.errors import InputError, no_such, require
from mlref.estimator import inner_model
from mlref.old.induction.grower import Rows
from mlref.old.induction.learner import TreeLearner, with_the_tree
from mlref.old.induction.model import TreeModel
from mlref.old.induction.narration.log import Log
from mlref.old.induction.training import TrainingSet
from mlref.old.induction.tree import Tree
from mlref.old.trees import C45
from mlref.preprocessing import DISCRETISERS
from mlref.scaling.charging import FixedGrower
from mlref.scaling.grid import Grid, Quantiles, Reservoir
from mlref.scaling.narration import tell_thresholds
from mlref.working import Step, Working

MAX_BINS = 1000


@dataclass(eq=False, repr=False, kw_only=True)
class FixedThresholds(TreeModel):
    """A tree that tries only a few thresholds, fixed once from a sample of the rows.

    Attributes:
        model: Whose rules grow and prune the tree: `C45()` by default, `CART()` or `ID3()`.
        numbers: Where the thresholds go: `"equal-frequency"`, `"equal-width"` or `"mdl"`.
        bins: The most intervals in a column. `"mdl"` decides for itself.
        sample_rows: How many rows the thresholds are taken from, if there are more.
        random_state: The seed that draws them.

    Examples:
        >>> iris = mlref.datasets.load("iris")
        >>> tree = FixedThresholds(bins=3).fit(iris.X, iris.y)
        >>> tree.thresholds_["petalwidth"]
        [0.8, 1.55]
    """

    model: TreeLearner | None = None
    numbers: str = "equal-frequency"
    bins: int = 32
    sample_rows: int = 10_000
    random_state: int | None = 0

    name = "A tree with fixed thresholds"
    default_model = C45

    def _fit(self, training: Examples, log: Log | None = None) -> None:
        model, data = self._rules(training), TrainingSet(training)
        data.ranks = self._grid(self._sample(training), data, log)
        grower = FixedGrower(model, Rows(data, data.at_root), log)
        tree = model.pruning.fit(grower) if model.pruning else grower.grow()
        self._keep(model, tree, training.header)

    def _sample(self, training: Examples) -> Examples:
        reservoir = Reservoir(self.sample_rows, self.random_state)
        reservoir.add(training.labelled())
        return reservoir.sample(training.header)

    def _grid(self, sample: Examples, data: TrainingSet, log: Log | None) -> Grid:
        """Cut the sample's columns, and rank the data by those cuts."""
        kind = Quantiles if self.numbers == "equal-frequency" else DISCRETISERS[self.numbers]
        discretiser = kind() if kind.supervised else kind().set_params(bins=self.bins)
        cuts, header = discretiser.learn(sample).cuts, sample.header
        self.thresholds_ = {header.attributes[j].name: cuts[j].tolist() for j in cuts}
        if log and cuts:
            tell_thresholds(log, discretiser.name, len(sample.y), cuts)
        return Grid(sample.X, cuts, data.cells)

    def _rules(self, training: Examples) -> TreeLearner:
        """A fresh copy of the model inside, once all settings are checked."""
        require("bins", self.bins, at_least=2, at_most=MAX_BINS, whole=True)
        require("sample_rows", self.sample_rows, at_least=2, whole=True)
        if self.numbers not in DISCRETISERS:
            raise no_such("way to fix thresholds called", self.numbers, DISCRETISERS)
        model = inner_model(self, TreeLearner)
        if type(model)._fit is not TreeLearner._fit:
            raise InputError(f"{model.name} grows in a way of its own. Use C4.5, CART or ID3.")
        model._check(training)
        if model.min_gap:
            raise InputError("min_gap has no meaning where thresholds are fixed. Leave it at 0.")
        return model

    def _finish(self, model: TreeLearner, grown: Tree, header: Header, log: Log | None) -> None:
        """Take the algorithm's own last step, prune without the rows, and keep the tree."""
        tree = model.after_growing(grown, log)
        self._keep(model, model.pruning.prune(tree, None, log) if model.pruning else tree, header)

    def _keep(self, model: TreeLearner, tree: Tree, header: Header) -> None:
        """Make `model_` an ordinary fitted tree, which does the predicting."""
        self.model_, self.tree_ = model, tree
        model.header_, model.tree_ = header, tree

    def _fit_explained(self, training: Examples, depth: int) -> list[Step]:
        log = Log(training.header, depth)
        self._fit(training, log)
        return with_the_tree(log, self.tree_)

    def _probabilities(self, cells: Array) -> Array:
        return self.model_._probabilities(cells)

    def _explain_row(self, cells: Array) -> Working:
        return self.model_._explain_row(cells)

    def approximations(self) -> list[str]:
        """That not every cut was tried."""
        most = max(map(len, self.thresholds_.values()), default=0)
        remark = f"Only fixed thresholds were tried: at most {most:,} in a column (bins, numbers)."
        return [remark] * bool(self.thresholds_) + super().approximations()
