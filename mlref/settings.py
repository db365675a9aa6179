"""Parameters, each declared once on its dataclass field, and what all estimators share.

Validation, the command line, `mlref methods` and the API pages all follow from the declarations.
"""

import copy
import dataclasses
import inspect
import sys
from abc import ABC
from collections.abc import Collection, Iterator, Mapping
from contextlib import contextmanager
from functools import cache, partial
from numbers import Integral, Real
from types import NoneType, UnionType
from typing import Any, ClassVar, Literal, NamedTuple, Self, TypeVar, Union, get_args, get_origin

import numpy as np

from mlref.backend import Array
from mlref.data import Examples, Header
from mlref.errors import InputError, no_such, require

T = TypeVar("T")


def parameter(
    default: T, meaning: str, *, choices: Collection[str] = (), such_as: str = "", **bounds: float
) -> T:
    """Declare a parameter, as a dataclass field. Its annotation says which types it takes.

    A subclass may give the field another default alone, as in `min_leaf: float = 2`.

    Args:
        default: Its value, unless another is given.
        meaning: A sentence or two for users.
        choices: The words that it takes, unless a `Literal` annotation lists them.
        such_as: For an object, how an error says what is wanted.
        **bounds: For a number, any of `above`, `at_least` and `at_most`.
    """
    declared = {"meaning": meaning, "choices": choices, "such_as": such_as, "bounds": bounds}
    return dataclasses.field(default=default, metadata=declared)


class Parameter(NamedTuple):
    """What is declared of one parameter."""

    name: str
    default: Any
    kinds: tuple[Any, ...]
    meaning: str
    choices: tuple[str, ...]
    bounds: Mapping[str, float]
    such_as: str

    @property
    def values(self) -> str:
        """What may be given, in words, such as `a number above 0`."""
        limits = [f"{word.replace('_', ' ')} {limit:g}" for word, limit in self.bounds.items()]
        numbers = [_KIND_WORDS[kind] for kind in (float, int) if kind in self.kinds][:1]
        numbers = [" ".join([number, " and ".join(limits)]).strip() for number in numbers]
        return ", ".join([*self.choices, *numbers])

    def check(self, value: Any) -> None:
        """Refuse a value of the wrong type, or out of range. Lists are left to their owner."""
        kinds = self.kinds
        if value is None and NoneType in kinds:
            return
        if bool in kinds and isinstance(value, Integral | np.bool_) and value in (0, 1):
            return
        is_number = float in kinds or int in kinds
        is_plain = all(isinstance(kind, type) and kind is not Any for kind in kinds)
        if self.choices and (isinstance(value, str) or (is_plain and not is_number)):
            if not (isinstance(value, str) and value in self.choices):
                raise no_such(f"choice of {self.name} called", value, self.choices)
        elif is_number and (isinstance(value, Real) or {*kinds} <= {float, int, NoneType}):
            require(self.name, value, whole=float not in kinds, **self.bounds)
        elif is_plain and (isinstance(value, type) or not isinstance(value, kinds)):
            wanted = " or ".join(_KIND_WORDS.get(kind) or f"a {kind.__name__}" for kind in kinds)
            raise InputError(f"{self.name} must be {self.such_as or wanted}, not {value!r}.")


_KIND_WORDS = {
    NoneType: "None",
    bool: "True or False",
    str: "text",
    float: "a number",
    int: "a whole number",
}


class Declared:
    """A dataclass whose docstring, and so `help`, lists the parameters that it declares."""

    def __init_subclass__(cls) -> None:
        fields = {name: f for name, f in vars(cls).items() if isinstance(f, dataclasses.Field)}
        lines = [f"    {name}: {f.metadata['meaning']}" for name, f in fields.items() if f.metadata]
        if lines:
            own = inspect.cleandoc(cls.__doc__ or "")
            cls.__doc__ = "\n".join([own, "", "Attributes:", *lines])


@cache
def parameters_of(kind: type) -> dict[str, Parameter]:
    """The parameters of a dataclass, by name.

    Examples:
        >>> parameters_of(mlref.pruning.ErrorBased)["confidence"].bounds
        {'above': 0, 'at_most': 0.5}
    """
    found = {}
    for field in dataclasses.fields(kind):
        inherited = (vars(base).get("__dataclass_fields__", {}) for base in kind.__mro__)
        versions = (fields[field.name].metadata for fields in inherited if field.name in fields)
        declared: Mapping[str, Any] = next(filter(None, versions), {})
        is_union = get_origin(field.type) in (Union, UnionType)
        kinds = get_args(field.type) if is_union else (field.type,)
        words = [word for each in kinds if get_origin(each) is Literal for word in get_args(each)]
        kinds = tuple(str if get_origin(each) is Literal else each for each in kinds)
        found[field.name] = Parameter(
            field.name,
            field.default,
            kinds,
            meaning=declared.get("meaning", ""),
            choices=(*words, *declared.get("choices", ())),
            bounds=declared.get("bounds", {}),
            such_as=declared.get("such_as", ""),
        )
    return found


def check_parameters(instance: object) -> None:
    """Refuse any parameter of a dataclass that breaks its declaration."""
    kind: type = type(instance)
    for name, declared in parameters_of(kind).items():
        if declared.meaning and (value := getattr(instance, name)) is not declared.default:
            declared.check(value)


def generator(random_state: Any) -> "np.random.Generator":
    """The source of random numbers that a `random_state` stands for."""
    try:
        return np.random.default_rng(random_state)
    except (TypeError, ValueError):
        raise InputError(
            f"random_state must be a whole number from 0 up, or None, not {random_state!r}."
        ) from None


@dataclasses.dataclass(eq=False, repr=False)
class Estimator(Declared, ABC):
    """A dataclass whose fields are its parameters. What `fit` learns ends in `_`."""

    name: ClassVar[str]
    """What textbooks call the algorithm."""

    @property
    def n_features_in_(self) -> int:
        """How many attributes the model was fitted on."""
        return len(self.header_.attributes)

    @property
    def feature_names_in_(self) -> Array:
        """Their names, if they had any."""
        if not self.header_.named:
            raise AttributeError("The model was fitted on columns without names.")
        return np.array([attribute.name for attribute in self.header_.attributes], dtype=object)

    @feature_names_in_.setter
    def feature_names_in_(self, names: None) -> None:
        """shap sets this to `None` before it passes plain arrays, which are matched by position."""
        if names is not None:
            raise AttributeError("The names come from the data. Rename its columns, and fit again.")

    def validate(self, training: Examples) -> None:
        """Refuse parameters that cannot be used. A subclass adds what its data must satisfy."""
        check_parameters(self)

    @contextmanager
    def fitting(self, training: Examples) -> Iterator[None]:
        """Check, and take the header of the examples. A fit that then fails leaves no model."""
        self.validate(training)
        self.header_: Header = training.header
        try:
            yield
        except BaseException:
            del self.header_
            raise

    def fitted_header(self) -> Header:
        """The columns and classes seen in training, or an error if there was none."""
        if not hasattr(self, "header_"):
            sklearn = sys.modules.get("sklearn.exceptions")
            error = sklearn.NotFittedError if sklearn else InputError
            raise error(f"This {type(self).__name__} is not fitted yet. Call fit(X, y) first.")
        return self.header_

    def _cells(self, X: Any) -> Array:
        return self.fitted_header().encode(X, model=type(self).__name__)

    def get_params(self, deep: bool = True) -> dict[str, Any]:
        """The parameters. With `deep`, also those inside them, such as `pruning__confidence`."""
        return dict(_all_parts(self)) if deep else _parts(self)

    def set_params(self, **settings: Any) -> Self:
        """Change parameters, by the names that `get_params` gives."""
        for key in sorted(settings, key=len):  # `pruning` comes before `pruning__confidence`
            if key not in self.get_params():
                raise no_such(f"parameter of {type(self).__name__} called", key, self.get_params())
            name, *path = key.split("__")
            setattr(self, name, _changed(getattr(self, name), path, settings[key]))
        return self

    def get_metadata_routing(self) -> Any:
        """For scikit-learn: which methods take `sample_weight`, and whether they want it."""
        from sklearn.utils.metadata_routing import MetadataRequest

        if hasattr(self, "_metadata_request"):
            return copy.deepcopy(self._metadata_request)
        request = MetadataRequest(owner=type(self).__name__)
        for method in filter(partial(hasattr, self), ("fit", "partial_fit", "score")):
            getattr(request, method).add_request(param="sample_weight", alias=None)
        return request

    def set_fit_request(self, *, sample_weight: bool | str | None) -> Self:
        """Say whether scikit-learn's metadata routing should pass the weights to `fit`."""
        return self._request("fit", sample_weight)

    def _request(self, method: str, alias: bool | str | None) -> Self:
        self._metadata_request: Any = self.get_metadata_routing()  # `sklearn.clone` keeps this
        getattr(self._metadata_request, method).add_request(param="sample_weight", alias=alias)
        return self

    def __repr__(self) -> str:
        changed = [
            f"{field.name}={getattr(self, field.name)!r}"
            for field in dataclasses.fields(self)
            if repr(getattr(self, field.name)) != repr(field.default)
        ]
        return f"{type(self).__name__}({', '.join(changed)})"


def _parts(whole: Any) -> dict[str, Any]:
    """The fields of a dataclass, or the members of a list of them, by name."""
    if isinstance(whole, list | tuple) and all(map(dataclasses.is_dataclass, whole)):
        return {str(place): member for place, member in enumerate(whole)}
    if dataclasses.is_dataclass(whole) and not isinstance(whole, type):
        return {field.name: getattr(whole, field.name) for field in dataclasses.fields(whole)}
    return {}


def _all_parts(whole: Any) -> Iterator[tuple[str, Any]]:
    for name, part in _parts(whole).items():
        yield name, part
        yield from ((f"{name}__{inner}", value) for inner, value in _all_parts(part))


def _changed(whole: Any, path: list[str], value: Any) -> Any:
    """A copy with the part at the end of a path replaced. The original may be frozen, or shared."""
    if not path:
        return value
    change = {path[0]: _changed(_parts(whole)[path[0]], path[1:], value)}
    if isinstance(whole, list | tuple):
        return list((_parts(whole) | change).values())
    return dataclasses.replace(whole, **change)
