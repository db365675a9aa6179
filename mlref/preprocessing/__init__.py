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
    MOST_LINES,
    cell_text,
    left_out,
    row_numbers,
    short_table,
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
    "DISCRETISERS", "MAX_BINS", "MDL", "MOST_COLUMNS", "MOST_LINES", "PREPARATIONS", "Condensing",
    "Discretiser", "Distribution", "EqualFrequency", "EqualWidth", "InterquartileRange",
    "Intervals", "MeanOrMode", "NearestDonors", "Preparation", "RowFilter", "Sample",
    "StratifiedSample", "WilsonEditing", "between", "cell_text", "cost_of_cut", "left_out",
    "oversample", "row_numbers", "samples_for_coverage", "short_table", "subsamples", "undersample",
]  # fmt: skip
