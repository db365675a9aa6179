"""Steps that prepare a table for a learner."""

from mlref.preprocessing.discretisation import (
    MAX_BINS,
    MDL,
    Discretiser,
    EqualFrequency,
    EqualWidth,
    Intervals,
    Sample,
    between,
    cost_of_cut,
)
from mlref.preprocessing.imputation import MeanOrMode, NearestDonors
from mlref.preprocessing.narration import (
    MOST_COLUMNS,
    cell_text,
    row_numbers,
)
from mlref.preprocessing.preparation import Preparation
from mlref.preprocessing.row_filters import (
    Condensing,
    InterquartileRange,
    RowFilter,
    StratifiedSample,
    WilsonEditing,
)
from mlref.preprocessing.sampling import (
    Distribution,
    oversample,
    samples_for_coverage,
    subsamples,
    undersample,
)

DISCRETISERS: dict[str, type[Discretiser]] = {
    "mdl": MDL,
    "equal-width": EqualWidth,
    "equal-frequency": EqualFrequency,
}

PREPARATIONS: dict[str, type[Preparation]] = {
    **DISCRETISERS,
    "impute": MeanOrMode,
    "impute-knn": NearestDonors,
    "outliers": InterquartileRange,
    "edit": WilsonEditing,
    "sample": StratifiedSample,
    "condense": Condensing,
}
"""The name of each step on the command line."""

__all__ = [
    "DISCRETISERS", "MAX_BINS", "MDL", "MOST_COLUMNS", "PREPARATIONS", "Condensing",
    "Discretiser", "Distribution", "EqualFrequency", "EqualWidth", "InterquartileRange",
    "Intervals", "MeanOrMode", "NearestDonors", "Preparation", "RowFilter", "Sample",
    "StratifiedSample", "WilsonEditing", "between", "cell_text", "cost_of_cut",
    "oversample", "row_numbers", "samples_for_coverage", "subsamples", "undersample",
]  # fmt: skip
