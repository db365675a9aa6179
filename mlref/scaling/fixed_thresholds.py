r"""Thresholds fixed once, from a sample (after Catlett, 1991, "Megainduction").

Most of the time that a tree takes goes on sorting each node's rows by each numeric attribute. So:

1. Draw a sample of the rows.
2. Cut each numeric column of it into intervals, once.
3. Grow the tree by the loop in `induction/growth.py`, but try only those cuts. Counting the rows in
   each interval then takes the place of sorting them.

Every test of a number is still binary and in the data's own units, and an attribute can be tested
again further down. That is the difference from discretising first, which makes it nominal.

Our choices: where several thresholds divide a node's rows alike, the middle one is used. Other
ties, and missing values, are the inner learner's affair. C4.5's MDL correction, $\log_2 m$ bits,
counts all $m$ cuts that the thresholds stand for: a few thresholds find almost as much luck in
noise as all the cuts do, so a correction for only those few would let the tree grow far too large.
"""

from dataclasses import dataclass
from typing import Any, Literal

import numpy as np

from mlref.backend import Array, array_namespace, to_device
from mlref.data import Examples, Header, Table
from mlref.errors import InputError
from mlref.estimates import TOLERANCE
from mlref.estimator import inner_model
from mlref.induction.growth import Grower, Offer, Splitter
from mlref.induction.learner import TreeLearner, TreeModel
from mlref.induction.tree import Tree
from mlref.kernels.cuts import Cuts
from mlref.kernels.grids import Grid
from mlref.kernels.training_set import TrainingSet
from mlref.preprocessing import DISCRETISERS, between
from mlref.scaling import narration
from mlref.settings import generator, parameter
from mlref.trees import C45
from mlref.working import Trace, Working


@dataclass(eq=False, repr=False, kw_only=True)
class FixedThresholds(TreeModel):
    """A tree that tries only a few thresholds, fixed once from a sample of the rows.

    Examples:
        >>> iris = mlref.datasets.load("iris")
        >>> tree = FixedThresholds(bins=3).fit(iris.X, iris.y)
        >>> tree.thresholds_["petalwidth"]
        [0.8, 1.55]
    """

    model: TreeLearner | None = parameter(
        None,
        "Whose rules grow and prune the tree: `C45()` by default, `CART()` or `ID3()`.",
        such_as="a learner such as C45()",
    )
    numbers: Literal["mdl", "equal-width", "equal-frequency"] = parameter(
        "equal-frequency", "How the sample's numeric columns are cut into intervals."
    )
    bins: int = parameter(
        32, 'The most intervals in a column. `"mdl"` decides for itself.', at_least=2, at_most=1000
    )
    sample_rows: int = parameter(
        10_000, "How many rows the thresholds are taken from, if there are more.", at_least=2
    )
    random_state: Any = parameter(0, "The seed that draws the sample.")

    name = "A tree with fixed thresholds"
    default_model = C45

    def _fit(self, training: Examples, trace: Trace | None) -> None:
        model = self.inner_learner()
        grower = self.fixed_grower(model, self.draw_sample(training), training.on_backend(), trace)
        self.keep(model, grower.tree(model.pruning), training.header)

    def inner_learner(self) -> TreeLearner:
        """An unfitted copy of the learner whose rules grow and prune the tree."""
        return inner_model(self, TreeLearner)

    def draw_sample(self, training: Examples) -> Examples:
        """Step 1. The rows of the sample keep their weights."""
        reservoir = Reservoir(self.sample_rows, self.random_state)
        reservoir.add(training.labelled())
        return reservoir.sample(training.header)

    def fixed_grower(
        self, model: TreeLearner, sample: Examples, data: TrainingSet, trace: Trace | None
    ) -> Grower:
        """Steps 2 and 3: the inner learner's growth loop, which is to see only fixed thresholds."""
        kind = DISCRETISERS[self.numbers]
        discretiser = kind() if self.numbers == "mdl" else kind().set_params(bins=self.bins)
        self.thresholds_ = discretiser.fit(sample.X, sample.y).cuts_
        cuts, cuts_each = {}, np.zeros(data.n_columns)
        for j in data.numeric.tolist():
            name, column = sample.X.attributes[j].name, sample.X.cells[:, j]
            values = np.unique(column[~np.isnan(column)])
            all_cuts = between(values[:-1], values[1:])
            if self.numbers == "equal-frequency" and len(values) <= self.bins:
                self.thresholds_[name] = all_cuts.tolist()  # there is room for them all
            cuts[j] = np.array(self.thresholds_[name])
            cuts_each[j] = len(all_cuts) / max(len(cuts[j]), 1)
        if trace and cuts:
            narration.thresholds(trace, discretiser.name, len(sample.y), cuts)

        # All the numbers in an interval get one rank, so no cut can come between them.
        data.ranks = Grid(data.cells, cuts, [len(a.labels or ()) for a in sample.X.attributes])
        grower = model.grower(data.rows(), trace)
        rules = grower.splitter.thresholds
        if rules:
            rules = rules._replace(snaps=False)  # a fixed threshold stays where it is
        grower.splitter = FixedSplitter(rules, grower.splitter.grouping, cuts_each=cuts_each)
        if grower.trace:
            grower.trace.origin = narration.FIXED
        return grower

    def keep(self, model: TreeLearner, tree: Tree, header: Header) -> None:
        """Make `model_` an ordinary fitted tree, which does the predicting."""
        model.header_, model.tree_ = header, tree
        self.model_, self.tree_ = model, tree

    def _probabilities(self, cells: Array) -> Array:
        return self.model_._probabilities(cells)

    def _explain_row(self, cells: Array) -> Working:
        return self.model_._explain_row(cells)

    def validate(self, training: Examples) -> None:
        """Also refuse what the inner learner refuses, and one that does more than grow."""
        super().validate(training)
        model = self.inner_learner()
        if not model.only_grows():
            raise InputError(f"{model.name} grows in a way of its own. Use C4.5, CART or ID3.")
        model.validate(training)
        if isinstance(model, C45) and model.min_gap:
            raise InputError("min_gap has no meaning where thresholds are fixed. Leave it at 0.")

    def approximations(self) -> list[str]:
        """That not every cut was tried."""
        most = max(map(len, self.thresholds_.values()), default=0)
        remark = f"Only fixed thresholds were tried: at most {most:,} in a column (bins, numbers)."
        return [remark] * bool(self.thresholds_) + super().approximations()


class Reservoir:
    """A fair sample of rows that go by only once.

    Each row draws a random ticket, and the rows with the lowest tickets so far are kept. The
    sample is therefore the same however the rows are divided into chunks.
    """

    def __init__(self, size: int, random_state: Any) -> None:
        self._size = size
        self._random = generator(random_state)
        self._kept: list[Array] = []

    def add(self, chunk: Examples) -> None:
        """Let some rows go by."""
        fields = [self._random.random(len(chunk.y)), chunk.X.cells, chunk.y, chunk.weights]
        if self._kept:
            fields = [np.concatenate(pair) for pair in zip(self._kept, fields, strict=True)]
        self._kept = fields
        if len(tickets := fields[0]) > self._size:
            lowest = np.sort(tickets.argpartition(self._size)[: self._size])
            self._kept = [field[lowest] for field in fields]

    def sample(self, header: Header) -> Examples:
        """The rows that are kept."""
        _, cells, y, weights = self._kept
        return Examples(Table(header.attributes, cells, weights), y, header)


@dataclass(kw_only=True)
class FixedSplitter(Splitter):
    """The usual splits, but one threshold of column `j` stands for `cuts_each[j]` cuts."""

    cuts_each: Array

    def numeric(self, cuts: Cuts) -> Offer:
        """A branch for each side of the best threshold."""
        offer = super().numeric(cuts)
        m = self.cuts_stood_for(cuts.n_admissible, cuts.columns, offer.split.known)
        return offer._replace(split=offer.split._replace(cuts=m))

    def cuts_stood_for(self, tried: Array, columns: Array, known: Array) -> Array:
        """About how many cuts `known` rows would have had, where so many thresholds were `tried`.

        Examples:
            >>> splitter = FixedSplitter(cuts_each=np.array([10.0]))
            >>> splitter.cuts_stood_for(np.array(3), np.array([0]), known=np.array([100, 9]))
            array([30.,  8.])
        """
        xp = array_namespace(tried)
        cuts = xp.minimum(tried * to_device(self.cuts_each[columns]), known - 1)  # n rows: n − 1
        return xp.maximum(tried, (cuts + TOLERANCE) // 1)
