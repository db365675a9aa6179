"""Working on large arrays a block at a time, so that the work stays in the processor's cache."""

from collections.abc import Callable, Iterator

import numpy as np

from mlref.backend import Array, backend_in_use, free_on_device, to_device, to_host

CPU_BLOCK, GPU_BLOCK = 2**15, 2**25

_BYTES_A_CELL = 1024
"""A GPU keeps this much free for each cell of a block, which is four times what a sweep takes."""


def block_size() -> int:
    """How many cells to work on at once: what a CPU's cache holds, or what keeps a GPU busy."""
    if backend_in_use() is np:
        return CPU_BLOCK
    room = max(free_on_device() // _BYTES_A_CELL, CPU_BLOCK)
    return min(GPU_BLOCK, 1 << room.bit_length() - 1)


def stretches(items: int, step: int) -> Iterator[slice]:
    """Slices that cover so many items, `step` at a time and at least one."""
    step = max(step, 1)
    return (slice(start, start + step) for start in range(0, items, step))


def portions(items: int, cells_each: int, least_cells: int = 0) -> Iterator[slice]:
    """Slices that cover so many items, each with as many as can be held in memory with ease.

    Examples:
        >>> list(portions(5, cells_each=400_000))
        [slice(0, 2, None), slice(2, 4, None), slice(4, 6, None)]
    """
    return stretches(items, max(32 * CPU_BLOCK, least_cells) // max(cells_each, 1))


def by_blocks(answer: Callable[[Array], Array], cells: Array, width: int) -> Array:
    """`answer(cells)`, which has `width` numbers for each row, worked out on the backend.

    Examples:
        >>> by_blocks(lambda rows: rows * 2, np.array([[1.0], [2.0]]), width=1).tolist()
        [[2.0], [4.0]]
    """
    answers = np.empty((len(cells), width))
    for rows in stretches(len(cells), block_size() // 2):
        answers[rows] = to_host(answer(to_device(np.ascontiguousarray(cells[rows]))))
    return answers


def keep_freed_memory() -> None:
    """Spare the kernels a page fault for every temporary array.

    glibc hands freed memory back to the system until it has seen one large block freed, and then
    keeps blocks up to that size. This block is never written to, so it costs nothing.
    """
    np.empty(30 * 2**20, dtype=np.uint8)
