"""From options on the command line to a learner."""

from collections.abc import Collection, Iterator, Sequence
from contextlib import suppress
from itertools import pairwise
from types import NoneType
from typing import Any

from mlref.cli.catalogue import described, find, owners, with_parts
from mlref.cli.options import Option
from mlref.errors import InputError, no_such
from mlref.estimator import Classifier
from mlref.pruning import METHODS
from mlref.settings import Parameter, parameters_of
from mlref.working import abridged

PARTS = {
    "prepare": Option(
        list[str], "A step before the model, such as impute or relief:keep=5. Repeat it.", "STEP"
    ),
    "pruning": Option(str, f"Trees: none, {', '.join(METHODS)}.", "METHOD"),
    "inner": Option(str, "bagging, adaboost and the like: the model inside.", "NAME"),
    "models": Option(str, "voting, stacking: the models inside, as in c45+knn.", "NAMES"),
    "cost": Option(str, "Decide by least expected cost: 'TRUE->PREDICTED=COST;...'.", "COSTS"),
}
"""The options that put a model together. Every other one is a declared parameter."""

_TRUTH = {"": True, "true": True, "yes": True, "false": False, "no": False}
_READERS: dict[type, tuple[str, Any]] = {
    NoneType: ("none", {"none": None}.__getitem__),
    bool: ("true or false", _TRUTH.__getitem__),
    int: ("a whole number", int),
    float: ("a number", float),
}


def model_options(words: Sequence[str], taken: Collection[str]) -> dict[str, Option]:
    """The options of a command line: an option for each parameter that its `words` name.

    The help lists the parameters of the chosen model. Looking no further than is needed spares
    most commands the time that it takes to import every family.
    """
    words = [part for word in words for part in word.split("=", word.startswith("--"))]
    flags = {word[2:].replace("-", "_") for word in words if word.startswith("--")}
    wanted = {flag.removeprefix("no_") for flag in flags} - {*taken, *PARTS, "help"}
    found: dict[str, Parameter] = {}
    if {"--help", "-h"} & {*words} or len(words) < 2:
        given = dict(pairwise(words))
        found = with_parts(find(_parse(given.get("--model", "c45"))[0]))
        if method := METHODS.get(given.get("--pruning", "")):
            found |= parameters_of(method)
    for _, parameters in owners() if wanted else ():
        found = parameters | found
        if wanted <= found.keys():
            break
    hidden = {*taken, *PARTS, "random_state", "folds"}  # --folds would be mistaken for --cv
    return PARTS | {name: _option(found[name]) for name in found if name not in hidden}


def _option(declared: Parameter) -> Option:
    if bool in declared.kinds:
        flag = declared.name.replace("_", "-")
        return Option(bool, described(declared), flags=f"--{flag}/--no-{flag}")
    return Option(str, described(declared), "VALUE")


def value_of(declared: Parameter, text: str) -> Any:
    """What `name=text` means. The method itself checks ranges and choices.

    Examples:
        >>> declared = parameters_of(mlref.trees.C45)
        >>> value_of(declared["min_leaf"], "5"), value_of(declared["max_depth"], "none")
        (5.0, None)
    """
    kinds = (NoneType, int) if declared.name == "random_state" else declared.kinds
    readers = [_READERS[kind] for kind in kinds if kind in _READERS]
    for _, read in readers:
        with suppress(KeyError, ValueError):
            return read(text.lower())
    if str in kinds or Any in kinds:
        return text
    if not readers:
        raise InputError(f"{declared.name} holds Python objects, so it can be set only in Python.")
    wanted = " or ".join(words for words, _ in readers)
    raise InputError(f"{declared.name}= needs {wanted} after it, not {text!r}.")


def make_model(name: str, settings: dict[str, Any], seed: int = 0) -> Classifier:
    """The learner with this name. Each parameter goes to the outermost part that has it: the
    learner, the model inside it, or the pruning method.

    The name may bring parameters of its own, which win over the others.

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
    """A name, and the text of each parameter that follows its colon."""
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
    """The parts come first, since the other parameters may be theirs."""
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
    """Each part of a model that has a parameter, outermost first, with its name there."""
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
            owner: type = type(getattr(part, holder) if holder else part)
            value = value_of(parameters_of(owner)[last], value)
        part.set_params(**{path: value})
        return
    others = [words for words, parameters in owners() if field in parameters]
    if not others:
        known = [path.rpartition("__")[2] for path in model.get_params()]
        raise no_such(f"parameter of {name} called", setting, dict.fromkeys(known))
    flag = "--" + setting.replace("_", "-")
    raise InputError(
        f"{flag} does not apply to this {name} model. It goes with {abridged(others, ' or ', 6)}."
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
