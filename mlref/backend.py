"""Where arrays live: in numpy on the CPU, or in cupy on an NVIDIA GPU.

Counting and scoring are written once, against `xp`, which stands for either library. Data
crosses between host and device only through `to_device` and `to_host`.
"""

import sys
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from contextvars import ContextVar
from typing import Any, TypeAlias, cast

import numpy as np

from mlref.errors import InputError, no_such

Array: TypeAlias = np.ndarray[Any, np.dtype[Any]]
"""An array of numpy or of cupy, whose arrays have the same methods."""

ArrayLike: TypeAlias = Array | Sequence[float] | Sequence[Sequence[float]] | float
"""What a formula takes: an array, or numbers typed from a slide."""

_library: ContextVar[Any] = ContextVar("backend", default=np)


@contextmanager
def use_backend(name: str) -> Iterator[None]:
    """Count and score on `"numpy"` or `"cupy"` inside a `with` block.

    Raises:
        InputError: If cupy cannot run here. There is no quiet return to the CPU.
    """
    if name not in ("numpy", "cupy"):
        raise no_such("backend", name, ["numpy", "cupy"])
    token = _library.set(np if name == "numpy" else _start_cupy())
    try:
        yield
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


def to_device(array: Array) -> Array:
    """Hand a host array to the backend in use."""
    return _library.get().asarray(array)


def to_host(array: Array) -> Array:
    """Fetch an array of either library as a numpy array."""
    return array if array_namespace(array) is np else cast(Any, array).get()
