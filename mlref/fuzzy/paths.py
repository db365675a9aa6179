"""How many paths rows follow.

A row that is partly in two terms goes down both branches, so its pieces can double at every level.
All of them are followed, and a tree that would not fit in memory is refused. `max_paths` asks for
an approximation instead, in which each row follows only its strongest paths.
"""

import numpy as np

from mlref.backend import Array, array_namespace
from mlref.errors import InputError
from mlref.kernels.counting import sort_with_order
from mlref.old.induction.entries import Entries
from mlref.old.induction.tree import Tree

MAX_PIECES = 25_000_000
"""The most pieces of rows, and class counts, that are held at once. They take about 3 GB."""

_GRADES = 2**20
"""Memberships are compared on a logarithmic scale of this many steps, which hides rounding."""


def fit_in_memory(pieces: int) -> bool:
    """Whether so many pieces can be held at once."""
    return pieces <= MAX_PIECES


def check_size(pieces: int, max_paths: int | None) -> None:
    """Refuse an exact tree that needs too many pieces. `max_paths` sets a bound of its own."""
    if max_paths is None and not fit_in_memory(pieces):
        raise InputError(
            f"Rows go down several branches at once, and this tree would hold over {MAX_PIECES:,} "
            "pieces of them. Set max_depth, take a sample, or set max_paths=8 for an approximate "
            "tree in which each row follows only its 8 strongest paths."
        )


def rows_at_once(tree: Tree) -> int:
    """How many rows can be classified together, even if each of them reaches every node."""
    return max(1, MAX_PIECES // len(tree))


def approximation(max_paths: int | None) -> list[str]:
    """What a printed model says about `max_paths`, which is nothing if the model is exact."""
    words = "This is an approximation: a row follows only its strongest paths"
    return [] if max_paths is None else [f"{words} (max_paths={max_paths})."]


def strongest(entries: Entries, rows: int, most: int | None) -> Array:
    """Which entries are among the `most` heaviest of their row. The earlier wins a tie.

    Args:
        entries: The pieces of some rows. Their weights are memberships, from 0 to 1.
        rows: A number above every row number.
        most: The limit, or `None` for no limit.

    Examples:
        >>> pieces = Entries(np.arange(4), np.array([0, 0, 0, 1]), np.array([0.1, 0.6, 0.3, 0.05]))
        >>> print(strongest(pieces, rows=2, most=2))
        [False  True  True  True]
    """
    xp = array_namespace(entries.row)
    kept = xp.ones(len(entries), dtype=bool)
    if most is None or len(entries) <= most:
        return kept
    pieces = xp.bincount(entries.row, minlength=rows)
    crowded = xp.flatnonzero((pieces > most).take(entries.row))
    if not len(crowded):
        return kept

    # One sort puts each crowded row's pieces together, from the strongest to the weakest.
    halvings = -xp.log2(entries.weights.take(crowded) + 1e-300)
    grade = (halvings * 1024 + 0.5).clip(0, _GRADES - 1).astype(np.int64)
    keys, order = sort_with_order(entries.row.take(crowded) * _GRADES + grade, rows * _GRADES)
    row = keys // _GRADES
    too_weak = row[most:] == row[:-most]  # `most` pieces of the same row come before it
    kept[crowded.take(order[most:][too_weak])] = False
    return kept
