"""Fisher's exact test, for tables of any shape (Freeman and Halton, 1951)."""

from functools import lru_cache

import numpy as np

from mlref.backend import Array
from mlref.kernels.counting import ranges

MOST_TABLES = 20_000


def exact_p_value(table: Array, max_tables: int = MOST_TABLES) -> float | None:
    r"""The chance of a table no more probable than this one, among all with the same totals.

    $$P(\mathrm{table}) = \frac{\prod_v n_v!\; \prod_c n_c!}{n!\; \prod_{v, c} n_{vc}!}$$

    Fractional counts are rounded. The answer is `None` if there are over `max_tables` tables.

    Examples:
        >>> round(exact_p_value([[0, 3], [2, 0]]), 4)  # humidity on sunny days
        0.1
    """
    from scipy.special import gammaln

    table = np.rint(table).astype(int)
    rows, columns = (tuple(sorted(filter(None, table.sum(axis=a).tolist()))) for a in (1, 0))
    if min(len(rows), len(columns)) < 2:
        return 1.0
    longer, shorter = sorted([rows, columns], key=len, reverse=True)
    if (every := _every_table(longer, shorter, max_tables)) is None:
        return None
    chance = np.exp(every.min() - every)  # only the cells' factorials differ between the tables
    return float(chance[every >= gammaln(table + 1).sum() - 1e-7].sum() / chance.sum())


@lru_cache(maxsize=128)
def _every_table(rows: tuple[int, ...], columns: tuple[int, ...], most: int) -> Array | None:
    """For each table with these totals, the log of the product of its cells' factorials.

    The tables are filled in cell by cell, each partial table becoming one for every count that
    the next cell could hold.
    """
    from scipy.special import gammaln

    unused, logs = np.array([columns]), np.zeros(1)  # what each column has still to place
    for total in rows:
        wanted = np.full(len(logs), total)  # what this row has still to take
        for column in range(len(columns)):
            least = np.maximum(wanted - unused[:, column + 1 :].sum(axis=1), 0)
            ways = np.minimum(wanted, unused[:, column]) - least + 1
            if ways.sum() > most:
                return None
            cell = ranges(least, ways)
            unused, wanted = unused.repeat(ways, axis=0), wanted.repeat(ways) - cell
            unused[:, column] -= cell
            logs = logs.repeat(ways) + gammaln(cell + 1)
    return logs
