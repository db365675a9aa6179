r"""Tests of conditional independence.

Split the rows into *strata* by the states of what is given, work out $\chi^2$ or $G$ in each, and
add them up. If x and y are independent in every stratum, the sum follows a $\chi^2$ distribution.
$G = 2 N \cdot I(x; y \mid \mathrm{given})$ in nats, so its test is the mutual-information test.
"""

import math
from collections.abc import Sequence
from typing import Any, NamedTuple

import numpy as np

from mlref.backend import Array
from mlref.criteria import chi_square, g_statistic
from mlref.errors import no_such
from mlref.networks.cases import as_cases
from mlref.networks.limits import check_cells
from mlref.networks.node import check_distinct
from mlref.networks.parameters import require_complete

TESTS = {"mi": g_statistic, "chi2": chi_square}


class Independence(NamedTuple):
    """A test's statistic, its degrees of freedom, and the chance of one as large by luck."""

    statistic: float
    df: int
    pvalue: float


def check_test(test: str) -> None:
    """Refuse an unknown test."""
    if test not in TESTS:
        raise no_such("test", test, TESTS)


def judge(
    tables: Array, strata: int, y_sizes: Array, test: str, adjust: bool
) -> list[Independence]:
    """Several tests at once.

    Args:
        tables: Counts of shape `(tests, strata, x, y)`, padded with zeros on the last axis.
        strata: How many there are, with any empty ones that the tables leave out.
        y_sizes: How many states y really has in each test.
        test: `"mi"` or `"chi2"`.
        adjust: Whether the degrees of freedom leave out empty strata, rows and columns.
    """
    from scipy.special import chdtrc

    statistic = np.maximum(TESTS[test](tables).sum(axis=1), 0)
    if adjust:
        x_free, y_free = (np.maximum(tables.any(axis).sum(axis=-1) - 1, 0) for axis in (3, 2))
        df = (x_free * y_free).sum(axis=1)
    else:
        df = strata * (tables.shape[2] - 1) * (y_sizes - 1)
    pvalue = np.where(df > 0, chdtrc(df, statistic), 1.0)
    return list(map(Independence, statistic.tolist(), df.tolist(), pvalue.tolist()))


def independence_test(
    data: Any, x: str, y: str, given: Sequence[str] = (), test: str = "mi", adjust: bool = False
) -> Independence:
    """Is `x` independent of `y` given some other columns? A small p-value says no.

    Args:
        data: A table, a data set or a frame, without gaps in these columns.
        x: One column.
        y: Another.
        given: The columns to hold fixed.
        test: `"mi"` for mutual information, or `"chi2"` for Pearson's test.
        adjust: Whether the degrees of freedom leave out empty strata, rows and columns.

    Examples:
        >>> weather = mlref.datasets.load("weather")
        >>> result = independence_test(weather, "outlook", "play", test="chi2")
        >>> print(f"{result.statistic:.3f} {result.df} {result.pvalue:.3f}")
        3.547 2 0.170
    """
    check_test(test)
    names = [*([given] if isinstance(given, str) else given), x, y]
    check_distinct(names, "x, y and what is given")
    cases = as_cases(data, names)
    require_complete(cases, "Drop those rows")
    what = f"The table for testing {x!r} against {y!r}"
    check_cells(what, math.prod(cases.sizes), "Give fewer variables.")
    tables = cases.count(range(len(names))).reshape(1, -1, *cases.sizes[-2:])
    return judge(tables, tables.shape[1], np.array(cases.sizes[-1:]), test, adjust)[0]
