"""A random sample in which each class keeps its share of the rows, to within one row.

Our choices: no class is left out, however small. A row is drawn whole, with its weight.
"""

from dataclasses import dataclass

import numpy as np

from mlref.backend import Array
from mlref.data import Examples
from mlref.errors import require
from mlref.preprocessing.row_filter import RowFilter
from mlref.preprocessing.sampling import stratified_sample
from mlref.settings import generator
from mlref.working import Step


@dataclass(eq=False, repr=False, kw_only=True)
class StratifiedSample(RowFilter):
    """Keeps a random share of the training rows of each class.

    Attributes:
        size: The share to keep.
        random_state: The seed of the draw.

    Examples:
        >>> _, y = StratifiedSample(size=0.5).fit_resample(np.eye(6), list("aaaabb"))
        >>> print(y)
        ['a' 'a' 'b']
    """

    size: float = 0.5
    random_state: int | None = 0

    name = "A stratified sample"
    supervised = True

    def _choose(self, training: Examples, numbers: Array, steps: list[Step] | None) -> Array:
        require("size", self.size, above=0, at_most=1)
        keep = np.zeros(len(numbers), dtype=bool)
        keep[stratified_sample(training.y, self.size, generator(self.random_state))] = True
        if steps is not None:
            steps.append(f"A share of {self.size:g} of each class is drawn, without replacement.")
        return keep
