"""A strict stand-in for cupy, for machines without a GPU. Its results are never GPU results.

Its arrays refuse to mix with host arrays, it offers only names that cupy offers, and it counts
what would cross to or from a device, or wait for one, in `traffic`. `uploads` has their bytes.
"""

import operator
from collections import Counter
from types import ModuleType, SimpleNamespace

import numpy as np

FUNCTIONS = [
    "arange", "argsort", "ascontiguousarray", "atleast_2d", "bincount", "broadcast_to",
    "concatenate", "count_nonzero", "empty", "empty_like", "exp", "flatnonzero", "fmax",
    "frexp", "full", "isinf", "isnan", "ldexp", "log", "log2", "maximum", "moveaxis", "negative",
    "ones", "right_shift", "searchsorted", "stack", "subtract", "take_along_axis", "unique",
    "where", "zeros", "zeros_like",
]  # fmt: skip
METHODS = [
    "all", "any", "argmax", "argsort", "astype", "clip", "copy", "cumsum", "max", "min", "nonzero",
    "ravel", "repeat", "reshape", "round", "sort", "squeeze", "sum", "take", "transpose",
    "view",
]  # fmt: skip
WAITS = {"bincount", "flatnonzero", "nonzero", "repeat", "unique"}
TAKE_LISTS = {"concatenate", "stack"}

traffic, uploads = Counter(), []


class ndarray:
    __array_ufunc__ = None  # makes numpy refuse `host + device`

    def __init__(self, array):
        self._array = np.asarray(array)

    shape = property(lambda self: self._array.shape)
    size = property(lambda self: self._array.size)
    dtype = property(lambda self: self._array.dtype)
    T = property(lambda self: ndarray(self._array.T))

    def get(self):
        traffic["to host"] += 1
        return self._array.copy()

    def __array__(self, *args, **kwargs):
        raise TypeError("Implicit conversion to a numpy array is not allowed. Use .get().")

    def __len__(self):
        return len(self._array)

    def __iter__(self):
        return (ndarray(part) for part in self._array)

    def __getitem__(self, key):
        return ndarray(self._array[_key(key)])

    def __setitem__(self, key, value):
        self._array[_key(key)] = _unwrap(value)

    def __bool__(self):
        return bool(self.get())

    def __int__(self):
        return int(self.get())

    def __float__(self):
        return float(self.get())


def _unwrap(value, lists=False):
    if isinstance(value, ndarray):
        return value._array
    if isinstance(value, tuple) or (lists and isinstance(value, list)):
        return type(value)(_unwrap(item) for item in value)
    if isinstance(value, np.ndarray | list):
        raise TypeError(f"A host {type(value).__name__} was mixed with device arrays.")
    return value


def _wrap(value):
    if isinstance(value, tuple):
        return tuple(map(_wrap, value))
    return None if value is None else ndarray(value)


def _key(key):
    key = _unwrap(key)
    parts = key if isinstance(key, tuple) else (key,)
    traffic["waits"] += any(getattr(part, "dtype", None) == np.bool_ for part in parts)
    return key


def _strict(function, name=""):
    def call(*args, **kwargs):
        assert kwargs.get("kind", "stable") == "stable" and not {"mode", "stable"} & set(kwargs)
        traffic["waits"] += name in WAITS
        if name == "cumsum" and args[0].dtype.kind == "f":
            raise TypeError("cupy's cumsum of floats is not monotone. Use running_totals.")
        args = [_unwrap(argument, lists=name in TAKE_LISTS) for argument in args]
        return _wrap(function(*args, **{key: _unwrap(value) for key, value in kwargs.items()}))

    return call


def _asarray(values, dtype=None):
    if isinstance(values, ndarray):
        return ndarray(np.asarray(values._array, dtype=dtype))
    traffic["to device"] += 1
    array = np.array(values, dtype=dtype)
    uploads.append(array.nbytes)
    if array.dtype.kind not in "biuf":
        raise TypeError("A device holds numbers only.")
    return ndarray(array)


for _name in METHODS:
    setattr(ndarray, _name, _strict(getattr(np.ndarray, _name), _name))
for _name in [
    "add",
    "sub",
    "mul",
    "truediv",
    "floordiv",
    "mod",
    "pow",
    "matmul",
    "and",
    "or",
    "xor",
    "lshift",
    "rshift",
]:
    for _form in (f"__{_name}__", f"__r{_name}__", f"__i{_name}__"):
        setattr(ndarray, _form, _strict(getattr(np.ndarray, _form)))
for _name in ["lt", "le", "gt", "ge", "eq", "ne", "neg", "invert", "abs"]:
    setattr(ndarray, f"__{_name}__", _strict(getattr(operator, _name)))

module = ModuleType("cupy")
module.ndarray, module.asarray, module.inf = ndarray, _asarray, np.inf
for _name in [*FUNCTIONS, "add", "minimum"]:
    setattr(module, _name, _strict(getattr(np, _name), _name))
module.add.reduceat = _strict(np.add.reduceat)
module.cuda = SimpleNamespace(
    runtime=SimpleNamespace(memGetInfo=lambda: (80 * 2**30, 80 * 2**30)),
    memory=SimpleNamespace(OutOfMemoryError=type("OutOfMemoryError", (MemoryError,), {})),
)
module.get_default_memory_pool = lambda: SimpleNamespace(
    get_limit=int, used_bytes=int, free_bytes=int
)
module.add.at = _strict(np.add.at)


def _minimum_at(target, places, values):
    if target.dtype.kind == "f":
        raise TypeError("cupy's minimum.at rounds floats to 32 bits. Use minimum_by_group.")
    np.minimum.at(target, places, values)


module.minimum.at = _strict(_minimum_at)
