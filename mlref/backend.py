"""Where arrays live: in numpy on the CPU, or in cupy on an NVIDIA GPU.

Counting and scoring are written once, against `xp`, which stands for either library. Data
crosses between host and device only through `to_device` and `to_host`.
"""

import sys
from collections.abc import Iterator, Sequence
from contextlib import contextmanager, suppress
from contextvars import ContextVar
from typing import Any, TypeAlias, cast

import numpy as np

from mlref.errors import InputError, no_such

Array: TypeAlias = np.ndarray[Any, np.dtype[Any]]
"""An array of numpy or of cupy, whose arrays have the same methods."""

ArrayLike: TypeAlias = Array | Sequence[float] | Sequence[Sequence[float]] | float
"""What a formula takes: an array, or numbers typed from a slide."""

_library: ContextVar[Any] = ContextVar("backend", default=np)
_kept: ContextVar[list[tuple[Array, Array]] | None] = ContextVar("uploads", default=None)


@contextmanager
def use_backend(name: str) -> Iterator[None]:
    """Count and score on `"numpy"` or `"cupy"` inside a `with` block.

    Raises:
        InputError: If cupy cannot run here, or runs out of memory. There is no quiet return to the
            CPU.
    """
    if name not in ("numpy", "cupy"):
        raise no_such("backend", name, ["numpy", "cupy"])
    token = _library.set(np if name == "numpy" else _start_cupy())
    try:
        yield
    except MemoryError as error:
        if name == "numpy" or not isinstance(error, _library.get().cuda.memory.OutOfMemoryError):
            raise
        raise InputError(
            f"The GPU has too little memory for this data ({error}) Use fewer rows or columns, "
            "a larger card, or the numpy backend."
        ) from None
    finally:
        _library.reset(token)


def _start_cupy() -> Any:
    try:
        import cupy

        # Importing succeeds without a GPU, and allocating without CUDA's compiler and cuBLAS.
        ones = cupy.ones((2, 2)) + 0.0
        (ones @ ones).get()
    except Exception as error:  # each missing library has an error of its own
        reason = str(error).strip().partition("\n")[0]
        raise InputError(
            f"The cupy backend cannot run here ({reason}). It needs an NVIDIA GPU, "
            'its driver, and cupy 14.2 or later: in the clone, run pip install ".[cuda12]" or '
            '".[cuda13]", to match the CUDA version that nvidia-smi shows.'
        ) from None
    return cupy


def backend_in_use() -> Any:
    """numpy, or cupy inside `use_backend("cupy")`."""
    return _library.get()


def array_namespace(array: object) -> Any:
    """The library that owns `array`: cupy for its own arrays, numpy for everything else."""
    cupy = sys.modules.get("cupy")
    return cupy if cupy and isinstance(array, cupy.ndarray) else np


def free_on_device() -> int:
    """How many more bytes cupy may take on the GPU. A limit set on its memory pool is respected."""
    cupy, free = _library.get(), 2**62
    pool = cupy.get_default_memory_pool()
    with suppress(RuntimeError):  # a driver that cannot say sets no bound
        free = cupy.cuda.runtime.memGetInfo()[0] + pool.free_bytes()
    return min(free, (pool.get_limit() or 2**62) - pool.used_bytes())


@contextmanager
def one_upload() -> Iterator[None]:
    """Within one fit or prediction, a table that `has_infinity` took to the GPU stays there."""
    token = _kept.set([])
    try:
        yield
    finally:
        _kept.reset(token)


def has_infinity(cells: Array) -> bool:
    """Whether a table holds an infinite number. It is checked where it is about to be used."""
    kept = _kept.get()
    is_bound_for_gpu = _library.get() is not np and cells.flags.c_contiguous
    if kept == [] and is_bound_for_gpu and 0 < 2 * cells.nbytes < free_on_device():
        kept.append((cells, to_device(cells)))
        cells = kept[0][1]
    return bool(array_namespace(cells).isinf(cells).any())


def to_device(array: Array) -> Array:
    """Hand a host array to the backend in use."""
    xp = _library.get()
    for host, device in _kept.get() or ():
        if xp is not np and (rows := _rows_of(host, array)):
            return device[rows]
    return xp.asarray(array)


def _rows_of(table: Array, part: Array) -> slice | None:
    """Which rows of a table `part` is, if it is a slice of them."""
    if not isinstance(part, np.ndarray) or part.strides != table.strides:
        return None
    first, offset = divmod(part.ctypes.data - table.ctypes.data, table[0].nbytes)
    has_whole_rows = offset == 0 and part.shape[1] == table.shape[1]
    is_inside = 0 <= first <= len(table) - len(part)
    return slice(first, first + len(part)) if has_whole_rows and is_inside else None


def to_host(array: Array) -> Array:
    """Fetch an array of either library as a numpy array."""
    return array if array_namespace(array) is np else cast(Any, array).get()
