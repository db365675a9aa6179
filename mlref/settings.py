"""What classifiers and preparing steps share: their settings, and the columns seen in `fit`."""

import copy
import dataclasses
import sys
from abc import ABC
from collections.abc import Iterator
from functools import partial
from typing import Any, ClassVar, Self

import numpy as np

from mlref.backend import Array
from mlref.data import Header
from mlref.errors import InputError, no_such


@dataclasses.dataclass(eq=False, repr=False)
class Estimator(ABC):
    """A dataclass whose fields are its settings. What `fit` learns ends in `_`."""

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

    def fitted_header(self) -> Header:
        """The columns and classes seen in training, or an error if there was none."""
        if not hasattr(self, "header_"):
            sklearn = sys.modules.get("sklearn.exceptions")
            error = sklearn.NotFittedError if sklearn else InputError
            raise error(f"This {type(self).__name__} is not fitted yet. Call fit(X, y) first.")
        self.header_: Header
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
                raise no_such(f"setting of {type(self).__name__} called", key, self.get_params())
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
