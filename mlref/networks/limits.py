"""How large things may get. Each limit is checked before any memory is taken."""

MAX_TABLE = 2**24
"""Cells in one CPT, or in one factor of an elimination."""

MAX_IN_ALL = 2**27
"""Cells in all the factors of an elimination."""

MAX_IN_FILE = 2**25
"""Cells in all the CPTs of a file, where one `default` row can stand for millions."""

MAX_FOR_ROWS = 2**21
"""Cells in all the factors of the rows that are eliminated together. Further rows wait."""

MAX_DRAWN = 2**15
"""Cases that `sample` draws together. Further cases wait."""

MAX_PARENTS = 30
"""Parents of one variable. Only variables with a single state can reach it before `MAX_TABLE`."""

MAX_STATES = 1000
"""States of a variable whose arcs are to be learned."""

MAX_VARIABLES = 1000
"""Variables whose arcs are to be learned."""
