"""Soft discretisation (Peng and Flach, 2001, "Soft discretization to enhance the continuous
decision tree induction", ECML/PKDD workshop notes).

The tree grows as ID3's does, but a numeric attribute is divided by two overlapping fuzzy sets:

1. The width of the overlap stands for the attribute's uncertainty.
2. Each midpoint between two classes is tried as the threshold, where both memberships are 1/2.
   The paper calls it the *cross point*.
3. The threshold of greatest fuzzy gain is the attribute's offer.

A row near the threshold goes down both branches. Its answer blends the leaves that it reaches.

Our choices: the overlap is a straight ramp, half a standard deviation wide; memberships multiply;
a node stops when no branch could be of another class; and the tree is pruned as C4.5's is. A tie
goes to the lowest threshold and the first attribute. A missing value is shared out as in C4.5.
"""

from collections.abc import Iterator
from dataclasses import dataclass, replace
from functools import partial

import numpy as np

from mlref.backend import Array, to_host
from mlref.criteria import ENTROPY, errors
from mlref.data import Examples
from mlref.estimates import TINY, TOLERANCE, frequency
from mlref.fuzzy.soft import narration
from mlref.fuzzy.soft.ramps import RampNode, RampRouter, RampTree, SoftModel
from mlref.induction.growth import Candidates, Grower, Level, Offer, Splitter
from mlref.induction.learner import Pruner
from mlref.induction.rules import Reasons
from mlref.induction.tree import NodeTests
from mlref.kernels.cuts import Cuts
from mlref.kernels.ramps import RampRules, best_ramps
from mlref.kernels.training_set import Group
from mlref.pruning import ErrorBased, by_counts_alone
from mlref.settings import parameter
from mlref.trees.id3 import ID3
from mlref.working import Trace, Working


def left_weight(before: Array, m: Array, s: Array, threshold: Array, width: Array) -> Array:
    r"""How much of one class goes left at a soft cut. The rest of it goes right.

    $$\sum_j \mathrm{left}(v_j)
    = \mathrm{before} + \sum_{j \text{ on the ramp}} \left(\frac12 - \frac{v_j - T}{w}\right)
    = \mathrm{before} + \frac{m}{2} - \frac{s - m T}{w}$$

    Args:
        before: How many of the class's rows lie before the ramp.
        m: How many lie on it.
        s: The sum of the values of those.
        threshold: $T$.
        width: $w$.

    Examples:
        >>> left_weight(3, 2, 70 + 72, threshold=71.5, width=4)  # yes, by the weather's temperature
        4.25
    """
    return before + m / 2 - (s - m * threshold) / (width + TINY)


@dataclass(eq=False, repr=False, kw_only=True)
class PengFlach(SoftModel):
    """A tree with soft thresholds, each placed where the fuzzy gain is greatest.

    Examples:
        >>> iris = mlref.datasets.load("iris")
        >>> print(PengFlach(max_depth=2).fit(iris.X, iris.y))
        petallength <= 2.45 ± 0.44: Iris-setosa (50.0)
        petallength > 2.45 ± 0.44
        |   petalwidth <= 1.65 ± 0.106: Iris-versicolor (51.47/4.0)
        |   petalwidth > 1.65 ± 0.106: Iris-virginica (48.53/2.53)
    """

    width: float = parameter(
        0.5,
        "Each ramp's width, in standard deviations of its attribute at its node. 0 is crisp.",
        at_least=0,
        at_most=100,
    )
    pruning: Pruner | None = parameter(
        ErrorBased(),
        "A method that needs only the tree's counts, or `None`. No branch is ever raised.",
        such_as="None or a method such as mlref.pruning.ErrorBased()",
    )

    name = "Peng and Flach's tree"

    def _fit(self, training: Examples, trace: Trace | None) -> None:
        pruning = by_counts_alone(self.pruning, self.name)
        training = self.without_identifiers(training.labelled(), trace)
        id3 = ID3(min_leaf=self.min_leaf, max_depth=self.max_depth)
        splitter = RampSplitter(rules=self.ramp_rules())
        router = RampRouter(self.max_paths)
        told = narration.RampTrace(trace, router, self.width) if trace else None

        def stops(level: Level) -> Reasons:
            is_settled = errors(level.counts) < self.min_leaf / 2 - TOLERANCE  # it is seldom pure
            return {**id3.stops(level), "no branch could be of another class": is_settled}

        def soft_tests(grower: Grower, level: Level, is_open: Array) -> NodeTests:
            tests = grower.best_tests(level, is_open)
            router.widths.append(splitter.width)
            if told:
                told.widths(level, splitter.width)
            return tests

        rows = training.on_backend().rows()
        grower = Grower(
            rows, stops, splitter, id3.score_split, id3.choose, router, soft_tests, trace=told
        )
        grown, width = router.finished(grower.grow(rows))

        self.tree_ = pruning.prune(grown, None, trace) if pruning else grown
        ramps = RampTree(grown, width, grown.counts).cut_to(self.tree_)
        self.ramps_ = replace(ramps, label=frequency(self.tree_.evidence()))

    def ramp_rules(self) -> RampRules:
        """Steps 1 to 3: the best cut leaves the least entropy, and `min_leaf` on each side."""
        return RampRules(self.width, left_weight, ENTROPY, self.min_leaf - TOLERANCE, TOLERANCE)

    def _probabilities(self, cells: Array) -> Array:
        """The class shares of the leaves, blended by the row's memberships in them."""
        return self.ramps_.output(cells, self.max_paths)

    def _explain_row(self, cells: Array) -> Working:
        return narration.blend(self.root_, cells, self.max_paths, self._probabilities(cells)[0])

    @property
    def root_(self) -> RampNode:
        """The root, from which a reader can walk the tree."""
        header = self.fitted_header()
        return RampNode.root_of(self.ramps_, header)


@dataclass(kw_only=True)
class RampSplitter(Splitter):
    """Offers a branch for each nominal value, as ID3 does, and the best soft cut of each number.

    Attributes:
        width: Once a level has its tests, the width of the ramp at each of its nodes.
    """

    rules: RampRules

    def candidates(self, level: Level, is_open: Array) -> Iterator[Candidates]:
        """Those of the open nodes."""
        self.width = np.zeros(len(is_open))
        return super().candidates(level, is_open)

    def offers(self, group: Group) -> Iterator[Offer]:
        """Count the rows of some nodes. One on a ramp counts partly on each side."""
        yield from super().offers(group)
        if len(group.data.numeric):
            cuts, widths = best_ramps(group, self.rules)
            yield self.numeric(cuts)._replace(complete=partial(self.set_ramps, widths))

    def set_ramps(self, widths: Array, cuts: Cuts, tests: NodeTests) -> None:
        """Note the threshold and the width, wherever a soft cut has won."""
        self.set_thresholds(cuts, tests)
        won = cuts.won(tests.column)
        self.width[cuts.group.nodes[won.nodes]] = to_host(widths)[won.rows, won.places]
