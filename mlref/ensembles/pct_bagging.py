"""PCTBagging (Ibarguren, Pérez, Muguerza, Arbelaitz and Yera, 2022): consolidate the top of the
tree, and bag the rest.

Grow a consolidated tree, and keep only a share of its tests, heaviest first. Below them, let each
subsample grow its own C4.5 subtrees. All members then begin with the same questions, which can be
read and explained, and differ where averaging helps most. A share of 0 is bagging, and a share of
1 keeps all of CTC's tests.

Our choice: each member's own subtrees are pruned, and the shared top is not pruned again.
"""

from dataclasses import dataclass

import numpy as np

from mlref.backend import Array, to_host
from mlref.data import Examples
from mlref.ensembles.committee import Committee
from mlref.errors import InputError, require
from mlref.estimator import inner_model
from mlref.induction.growth import Descent
from mlref.induction.tree import Tree
from mlref.kernels.counting import renumber
from mlref.kernels.forests import graft
from mlref.kernels.training_set import Rows, TrainingSet
from mlref.pruning import CostComplexity
from mlref.pruning.held_out import WithPruningSet
from mlref.trees import CTC
from mlref.working import Listing, Step, Working


def heaviest_top(tree: Tree, share: float) -> Tree:
    """The tree cut back to a share of its tests. A parent outweighs its child, so is kept first."""
    inner = np.flatnonzero(~tree.is_leaf)
    ranked = inner[np.argsort(-tree.counts[inner].sum(axis=1).round(9), kind="stable")]
    return tree.cut(np.isin(np.arange(len(tree)), ranked[int(share * len(inner) + 0.5) :]))


@dataclass(eq=False, repr=False, kw_only=True)
class PCTBagging(Committee):
    """Trees that share a consolidated top, which is the fitted model's `top_`.

    Attributes:
        consolidation: The share of CTC's tests that all members keep.
        model: The `CTC` whose subsamples, rules and pruning are used; `CTC()` by default.
    """

    consolidation: float = 0.2
    model: CTC | None = None

    name = "PCTBagging"
    default_model = CTC

    def _fit(self, training: Examples) -> None:
        self._complete(self._ctc().fit_examples(training), training)

    def _ctc(self) -> CTC:
        require("consolidation", self.consolidation, at_least=0, at_most=1)
        ctc = inner_model(self, CTC)
        if isinstance(ctc.pruning, WithPruningSet | CostComplexity):
            raise InputError("PCTBagging sets no rows aside, so use a pruning that needs none.")
        return ctc

    def _complete(self, ctc: CTC, training: Examples) -> None:
        self.top_ = ctc.with_tree(heaviest_top(ctc.tree_, self.consolidation))
        data = training.on_backend()
        self.members_ = [ctc.with_tree(self._member(data, rows)) for rows in ctc.samples_]

    def _member(self, data: TrainingSet, sample: Array) -> Tree:
        """The top, with one subsample's own subtree at each leaf that its rows reach."""
        tree, c45 = self.top_.tree_.tidied(), self.top_
        ends = Descent(tree).ends(data.drawn(sample), data.cells)
        leaves, root = renumber(ends.node, len(tree))
        rows, leaves = Rows(data, ends.moved(root), len(leaves)), to_host(leaves)
        subtrees = c45.grower(rows).grow(rows)  # CTC's own grower is plain C4.5's
        if c45.pruning:
            subtrees = c45.pruning.prune(subtrees, rows, None)
        graft(tree, leaves, subtrees)
        tree.counts[leaves] = subtrees.counts[: len(leaves)]
        return tree.tidied()

    def _fit_explained(self, training: Examples, depth: int) -> list[Step]:
        ctc = self._ctc()
        steps = ctc.explain_examples(training, depth)
        self._complete(ctc, training)
        kept, tests = (model.n_nodes_ - model.n_leaves_ for model in (self.top_, ctc))
        top = f"The heaviest {kept} of its {tests} tests are kept. Each subsample grows the rest."
        return [*steps, Working("The shared top", [top, Listing(self.top_.to_text())])]

    def to_text(self) -> str:
        """The shared top, and then the members."""
        members = super().to_text()
        return f"Every member begins:\n{self.top_.to_text()}\n\n{members}"
