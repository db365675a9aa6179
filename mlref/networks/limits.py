"""How large things may get. Each limit is checked before any memory is taken."""

from mlref.errors import InputError

MAX_TABLE = 2**24
"""Cells in one variable's table, or in one factor of an elimination."""

MAX_IN_ALL = 2**27
"""Cells in all the factors of an elimination."""

MAX_IN_FILE = 2**25
"""Cells in all the tables of a file, where one `default` row can stand for millions."""

MAX_PARENTS = 30
"""Parents of one variable. Only variables with a single state can reach it before `MAX_TABLE`."""

MAX_FAMILY = 2**20
"""Cells that a search or a test counts whole. Of more, it counts only the settings that occur."""

MAX_STATES = 1000
"""States of a variable whose arcs are to be learned."""

MAX_VARIABLES = 1000
"""Variables whose arcs are to be learned."""


def check_cells(what: str, cells: int, remedy: str, limit: int = MAX_TABLE) -> None:
    """Refuse something that would have too many cells."""
    if cells > limit:
        size = f"{cells:,}" if cells < 10**30 else "over 10^30"
        raise InputError(f"{what} would have {size} cells, but the limit is {limit:,}. {remedy}")
