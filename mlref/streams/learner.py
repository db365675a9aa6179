"""What every stream learner shares: taking batches, predicting, and looking at the tree."""

from abc import abstractmethod
from dataclasses import dataclass, replace
from typing import Any, Self

import numpy as np

from mlref.backend import Array
from mlref.data import Examples, read_chunks
from mlref.data.batches import labelled, next_batch
from mlref.errors import require
from mlref.estimates import frequency
from mlref.estimator import DEPTH
from mlref.files import FilePath
from mlref.old.induction.model import TreeModel
from mlref.old.induction.tree import Tree
from mlref.streams import narration
from mlref.streams.growth import Growth
from mlref.streams.memory import bytes_used
from mlref.streams.nodes import Question, Sprout, as_tree, descend
from mlref.streams.tally import Rows, Tally, widened
from mlref.working import Listing, Step, Working


@dataclass(eq=False, repr=False, kw_only=True)
class StreamLearner(TreeModel):
    """The settings and methods common to VFDT, VFDTc and fVFDT. They run on the CPU.

    Attributes:
        delta: The chance, at each check, of trusting an attribute that is not the best.
        tau: Once the bound is below this, a tie between attributes is broken.
        n_min: How many rows a leaf takes from one check to the next.
        max_depth: The most tests on the way to a leaf. A stream that is sorted by time could
            otherwise grow one long chain, which every row would have to walk.
        megabytes: The cap on the tree and its statistics. It is enforced after each block of
            `growth.BLOCK_CELLS` cells, so what one block adds may come on top.
    """

    delta: float = 1e-7
    tau: float = 0.05
    n_min: int = 200
    max_depth: int = 100
    megabytes: float = 200

    @abstractmethod
    def tally_numbers(self, columns: Array) -> Tally:
        """What a new leaf will keep about the numeric columns."""

    @abstractmethod
    def _approximations(self, has_numbers: bool) -> list[str]:
        """A sentence for each parameter that trades exactness for time or memory."""

    def patience(self, n: float) -> float:
        """How many more rows a leaf that has seen `n` takes before its next check."""
        return self.n_min

    def soften(self, question: Question, tally: Tally, j: int) -> tuple[Question, Array | None]:
        """The test that is really used, and its table if that differs from the crisp one."""
        return question, None

    def partial_fit(self, X: Any, y: Any, classes: Any = None, sample_weight: Any = None) -> Self:
        """Learn from the next batch of the stream. The first fixes the columns and the settings.

        Args:
            X: The attributes, as for `fit`. New nominal values are welcome in any batch.
            y: The class of each row.
            classes: The classes, if they are known beforehand. Others are added as they turn up.
                Their order decides only which is predicted on a tie.
            sample_weight: How many cases each row stands for.
        """
        if batch := self.encoded(X, y, classes, sample_weight):
            self.partial_fit_examples(batch)
        return self

    def encoded(
        self, X: Any, y: Any, classes: Any = None, sample_weight: Any = None
    ) -> Examples | None:
        """The next batch, numbered as the earlier ones were; `None` if it teaches nothing."""
        header = getattr(self, "header_", None)
        return next_batch(header, X, y, sample_weight, classes, type(self).__name__)

    def partial_fit_examples(self, batch: Examples) -> Self:
        """Learn from a batch that is already encoded."""
        if not hasattr(self, "header_"):
            self._check()
            self.growth_ = Growth(replace(self), batch.X.attributes, getattr(self, "_told", 0))
        self.header_, batch = batch.header, batch.labelled()
        self.growth_.add(Rows(batch.X.cells, batch.y, batch.weights))
        return self

    def restart(self, depth: int | None = None) -> Self:
        """Forget all that was learned. Given a depth, record the checks for `working`."""
        if depth is not None:
            require("depth", depth, at_least=1, whole=True)
        for name in ("header_", "growth_"):
            self.__dict__.pop(name, None)
        self._told = depth or 0
        return self

    def fit(self, X: Any, y: Any, sample_weight: Any = None) -> Self:
        """Start afresh, and learn from the rows in order, as one batch."""
        self.restart().partial_fit(X, y, sample_weight=sample_weight).growth_.catch_up()
        self.header_ = replace(self.header_, n_rows=len(y))
        return self

    def fit_explained(
        self, X: Any, y: Any, sample_weight: Any = None, depth: int = DEPTH
    ) -> Working:
        """Do what `fit` does, and return the working."""
        return self.restart(depth).partial_fit(X, y, sample_weight=sample_weight).working()

    def fit_file(
        self, path: FilePath, target: str | None = None, *, depth: int | None = None, **options: Any
    ) -> Working | None:
        """Start afresh, and learn from a file of any size. Given a depth, return the working."""
        self.restart(depth)
        for chunk in labelled(read_chunks(path, target, **options)):
            self.partial_fit(chunk.X, chunk.y)
        return self.working() if depth else None

    def _fit(self, training: Examples) -> None:
        self.restart().partial_fit_examples(training).growth_.catch_up()

    def _fit_explained(self, training: Examples, depth: int) -> list[Step]:
        return self.restart(depth).partial_fit_examples(training).working().steps

    def _check(self) -> None:
        require("delta", self.delta, above=0, at_most=1)
        require("tau", self.tau, at_least=0)
        require("n_min", self.n_min, at_least=1, whole=True)
        require("max_depth", self.max_depth, at_least=0, whole=True)
        require("megabytes", self.megabytes, above=0)

    @property
    def _nodes(self) -> list[Sprout]:
        self.fitted_header()
        self.growth_.catch_up()
        return self.growth_.nodes

    @property
    def tree_(self) -> Tree:  # type: ignore[override]
        """A copy of the tree as it stands."""
        return as_tree(self._nodes, len(self.header_.classes))[0]

    @property
    def megabytes_(self) -> float:
        """The memory that the tree and its statistics take now."""
        return bytes_used(self._nodes, self.growth_.classes) / 1e6

    def _probabilities(self, cells: Array) -> Array:
        nodes, classes = self._nodes, self.growth_.classes
        probabilities = np.zeros((len(cells), len(self.header_.classes)))
        for number, pieces in descend(nodes, cells):
            answer = self._answer(nodes[number], cells, pieces.row)
            probabilities[pieces.row, :classes] += answer * pieces.membership[:, None]
        return probabilities

    def _answer(
        self, node: Sprout, cells: Array, rows: Array, steps: list[Step] | None = None
    ) -> Array:
        """A node's class probabilities for some rows. For one row, its `steps` can be recorded."""
        answer = frequency(widened(node.counts, self.growth_.classes))
        if steps is not None:
            steps += narration.frequencies(node.counts, answer, self.header_)
        return answer

    def _explain_row(self, cells: Array) -> Working:
        nodes, ends = self._nodes, []
        for number, pieces in descend(nodes, cells):
            steps: list[Step] = []
            answer = self._answer(nodes[number], cells, pieces.row, steps)
            ends.append(narration.End(number, pieces.membership[0], answer.ravel(), steps))
        return narration.prediction(
            nodes, self.header_, cells[0], ends, self._probabilities(cells)[0]
        )

    def approximations(self) -> list[str]:
        """Those that the tree rests on, once it has had `n_min` rows."""
        has_numbers = any(a.labels is None for a in self.fitted_header().attributes)
        return (
            self._approximations(has_numbers) if self._nodes[0].counts.sum() >= self.n_min else []
        )

    def working(self) -> Working:
        """The checks that were recorded since `restart(depth)`, and the tree."""
        nodes = self._nodes
        checks = narration.growing(nodes, self.header_, self.growth_.told, self.delta, self.tau)
        steps: list[Step] = [checks, Working("The tree", [Listing(self.to_text())])]
        return Working(f"{self.name} on {self.growth_.rows:,} rows", steps)
