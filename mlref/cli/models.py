"""From options on the command line to a learner."""

import dataclasses
from collections.abc import Iterator
from typing import Any

from mlref.cli.catalogue import everything, find
from mlref.cli.settings import SETTINGS
from mlref.cli.values import field_value
from mlref.errors import InputError, no_such
from mlref.estimator import Classifier
from mlref.pruning import METHODS
from mlref.working import abridged


def make_model(name: str, settings: dict[str, Any], seed: int = 0) -> Classifier:
    """The learner with this name. Each setting goes to the outermost part that has it: the
    learner, the model inside it, or the pruning method.

    The name may bring settings of its own, which win over the others.

    Examples:
        >>> make_model("c45:min_leaf=5,pruning=none", {"max_depth": 3})
        C45(min_leaf=5.0, max_depth=3, pruning=None)
    """
    name, own = _parse(name)
    settings = settings | own
    steps = settings.pop("prepare", None)
    costs = settings.pop("cost", None)
    model = _learner(name)
    _configure(model, name, settings, seed)
    if costs is not None:
        from mlref.ensembles import MinimumCost

        model = MinimumCost(model=model, costs=_costs(costs))
    if steps is not None:
        from mlref.pipeline import Pipeline

        names = steps.split("+") if isinstance(steps, str) else steps
        model = Pipeline(prepare=[_step(each, seed) for each in names], model=model)
    return model


def _parse(text: str) -> tuple[str, dict[str, Any]]:
    """A name, and the text of each setting that follows its colon."""
    name, _, own = text.partition(":")
    pairs = (each.partition("=") for each in own.split(",") if each.strip())
    return name, {key.strip().replace("-", "_"): value.strip() for key, _, value in pairs}


def _learner(name: str, listing: str = "LEARNERS") -> Any:
    model = find(name, listing)()
    if hasattr(model, "default_model"):
        model.model = model.default_model()
    return model


def _step(text: str, seed: int) -> Any:
    name, settings = _parse(text)
    step = _learner(name, "PREPARATIONS")
    _configure(step, name, settings, seed)
    return step


def _configure(model: Any, name: str, settings: dict[str, Any], seed: int) -> None:
    """The parts come first, since the other settings may be theirs."""
    for setting in ("inner", "model"):
        if (inner := settings.pop(setting, None)) is not None:
            _set(model, name, "inner", make_model(inner, {}, seed))
    if (members := settings.pop("models", None)) is not None:
        _set(model, name, "models", [make_model(each, {}, seed) for each in members.split("+")])
    if (method := settings.pop("pruning", None)) is not None:
        if method != "none" and method not in METHODS:
            raise no_such("pruning method", method, ["none", *METHODS])
        _set(model, name, "pruning", None if method == "none" else METHODS[method]())
    for part, path in _places(model, "random_state"):
        part.set_params(**{path: seed})
    for setting, value in settings.items():
        _set(model, name, setting, value)


def _places(model: Any, setting: str) -> Iterator[tuple[Any, str]]:
    """Each part of a model that has a setting, outermost first, with the setting's name there."""
    while model is not None:
        names = model.get_params()
        paths = (setting, f"pruning__{setting}", f"inference__{setting}")
        yield from ((model, path) for path in paths if path in names)
        model = names.get("model")


def _set(model: Classifier, name: str, setting: str, value: Any) -> None:
    field = "model" if setting == "inner" else setting
    for part, path in _places(model, field):
        if isinstance(value, str):
            holder, _, last = path.rpartition("__")
            value = field_value(getattr(part, holder) if holder else part, last, value)
        part.set_params(**{path: value})
        return
    owners = [
        f"--{option} {key}"
        for option, kinds in (("model", everything()), ("pruning", METHODS))
        for key, kind in kinds.items()
        if field in (each.name for each in dataclasses.fields(kind))
    ]
    if setting not in SETTINGS or not owners:
        known = [path.rpartition("__")[2] for path in model.get_params()]
        raise no_such(f"setting of {name} called", setting, dict.fromkeys(known))
    flag = "--" + setting.replace("_", "-")
    raise InputError(
        f"{flag} does not apply to this {name} model. It goes with {abridged(owners, ' or ', 6)}."
    )


def _costs(text: str) -> dict[tuple[str, str], float]:
    costs = {}
    for entry in text.strip().removesuffix(";").split(";"):
        pair, _, cost = entry.rpartition("=")
        try:
            true, predicted = pair.split("->")
            costs[true.strip(), predicted.strip()] = float(cost)
        except ValueError:
            raise InputError(
                f"--cost needs 'TRUE->PREDICTED=COST', in quotes, with ; between, not {entry!r}."
            ) from None
    return costs
