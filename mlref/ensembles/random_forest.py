"""Random forests (Breiman, 2001, "Random forests", Machine Learning 45).

Bagged trees are much alike, since a strong attribute heads nearly all of them, and averaging cannot
cancel the mistakes that they share. A random forest makes them differ:

1. Draw a bootstrap sample for each tree.
2. Grow a CART tree from it, unpruned. At each node, draw a few attributes at random, and let only
   those compete.
3. Classify a row by the mean of the trees' probabilities, as in `voting.py`.

About 37% of the rows are *out of bag* for a tree: its sample missed them. Classifying each row by
only the trees that never saw it gives the *out-of-bag error*, an estimate that needs no test set.

Our choices: as in scikit-learn and Weka, probabilities are averaged, where Breiman counts votes,
and a node that none of its attributes can divide draws again. A tie goes to the attribute drawn
first. Missing values are shared out as in `trees/cart.py`. Rows are drawn with equal chances, and
keep their weights. Importance is the decrease in impurity, not the paper's shuffling of a column.
"""

import math
from dataclasses import dataclass
from functools import partial
from typing import Any, Literal

import numpy as np

from mlref.backend import Array, to_device, to_host
from mlref.data import Examples
from mlref.ensembles import narration
from mlref.ensembles.voting import Committee
from mlref.errors import InputError
from mlref.estimates import first_best, frequency
from mlref.induction.growth import Candidates, Descent, Grower, Level
from mlref.induction.tree import NodeTests
from mlref.kernels.drawn import Drawn, side_by_side
from mlref.kernels.entries import LEAF
from mlref.kernels.forests import separated
from mlref.preprocessing.sampling import subsamples
from mlref.settings import generator, parameter
from mlref.trees import CART
from mlref.working import Trace, percent


@dataclass(eq=False, repr=False, kw_only=True)
class RandomForest(Committee):
    """Bagged CART trees, in which each node chooses among a few random attributes.

    A fitted forest has `members_`, `feature_importances_` and `oob_error_`. That is `None` if every
    tree saw every row.

    Examples:
        >>> iris = mlref.datasets.load("iris")
        >>> RandomForest().fit(iris.X, iris.y).oob_error_ < 0.07
        True
    """

    trees: int = parameter(100, "How many trees.", at_least=1)
    attributes: int | None = parameter(
        None,
        "How many attributes a node draws. By default, the square root of their number.",
        at_least=1,
    )
    criterion: Literal["gini", "entropy"] = parameter("gini", "The impurity to lower.")
    min_leaf: float = parameter(1, "A test needs two branches with this weight of rows.", above=0)
    max_depth: int | None = parameter(None, "The most tests on the way to a leaf.", at_least=0)
    random_state: Any = parameter(0, "The seed that draws the samples and the attributes.")

    name = "Random forest"

    def _fit(self, training: Examples, trace: Trace | None) -> None:
        random = generator(self.random_state)
        data = training.on_backend()
        cart = self._cart()
        cart.header_ = training.header
        self.members_ = []
        votes = np.zeros((data.n_rows, data.n_classes))  # of the trees that did not see each row

        # Step 1.
        self.samples_ = subsamples(training.y, "bootstrap", random, self.trees)
        for rows, out_of_bag in side_by_side(data, self.samples_):
            # Step 2, for several trees at once. Only the picking of tests differs from CART's.
            grower = cart.grower(rows)
            grower.pick = partial(self._best_of_drawn, random)
            grown = grower.grow(rows)  # these trees, stored as one with several roots
            self.members_ += [cart.with_tree(tree) for tree in separated(grown)]

            # Each tree adds its probabilities to the votes of the rows that it did not see.
            if len(out_of_bag):
                leaves = Descent(grown).ends(out_of_bag, data.cells)
                class_shares = to_device(frequency(grown.counts))
                votes += to_host(leaves.blend(class_shares, data.n_rows))

        self.oob_error_ = out_of_bag_error(votes, training.y, training.weights)
        if trace:
            narration.forest(trace, self, training, votes)

    def _best_of_drawn(
        self, random: "np.random.Generator", grower: Grower, level: Level, is_open: Array
    ) -> NodeTests:
        """The test of each node of a level: CART's choice among the node's own few attributes.

        It stands in for `best_tests` in `induction/growth.py`. An *open* node still needs a test.
        """
        n_nodes, n_columns = len(is_open), level.rows.data.n_columns
        few = self.n_drawn()
        shuffled = random.random((n_nodes, n_columns)).argsort(axis=1)  # an order for each node
        tests = NodeTests.leaves(n_nodes)
        for start in range(0, n_columns, few):
            for group in level.rows.groups(is_open, level.counts.sum(axis=1), level.root):
                drawn = Drawn(group, shuffled[group.nodes, start : start + few])
                candidates = Candidates(drawn, grower.splitter.offers)  # count
                scores = candidates.scored_by(grower.score)  # score
                choice = grower.choose(scores, candidates.attributes)  # choose
                chosen = candidates.tests_of(choice.winner())
                # The winner is known by its place among the few. Find its column in the table.
                column = drawn.attributes_at(np.arange(len(group.nodes)), chosen.column)
                tests.put(group.nodes, chosen._replace(column=column))

            # A node that none of those attributes could divide draws the next few.
            is_open = is_open & (tests.column == LEAF)
            if not is_open.any():
                break
        return tests

    def n_drawn(self) -> int:
        """How many attributes a node draws."""
        return self.attributes or math.isqrt(len(self.header_.attributes))

    def _cart(self) -> CART:
        return CART(
            pruning=None, criterion=self.criterion, min_leaf=self.min_leaf, max_depth=self.max_depth
        )

    def validate(self, training: Examples) -> None:
        """Also refuse what CART refuses, and drawing more attributes than there are."""
        super().validate(training)
        self._cart().validate(training)
        if (self.attributes or 0) > (n_columns := len(training.X.attributes)):
            raise InputError(
                f"attributes={self.attributes} is more than the {n_columns} that the data has. "
                "Lower it, or leave it out."
            )

    def to_text(self) -> str:
        """The trees, the out-of-bag error and the most important attributes."""
        trees = super().to_text()
        error = "unknown" if self.oob_error_ is None else percent(self.oob_error_)
        ranked = narration.most_important(self.header_, self.feature_importances_)
        return f"{trees}\n\nThe out-of-bag error is {error}.\n{ranked}"


def out_of_bag_error(votes: Array, y: Array, weights: Array) -> float | None:
    """The share of rows that their out-of-bag `votes` get wrong, among the rows that have any.

    Examples:
        >>> out_of_bag_error(np.array([[2, 1], [0, 0], [3, 0]]), np.array([0, 0, 1]), np.ones(3))
        0.5
    """
    tested = weights * votes.any(axis=1)  # a row with no votes counts for nothing
    is_wrong = first_best(votes) != y
    return float(np.average(is_wrong, weights=tested)) if tested.any() else None
