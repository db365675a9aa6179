"""The names of learners and preparing steps. A family is imported only when it is looked in."""

import re
from collections.abc import Iterator
from importlib import import_module
from typing import Annotated, Any

import typer

from mlref.cli.terminal import wrapped
from mlref.errors import InputError, no_such
from mlref.pruning import METHODS
from mlref.settings import Parameter, parameters_of

_FAMILIES = {
    "LEARNERS": [
        "trees",
        "bayes",
        "rules",
        "linear",
        "neighbors",
        "neural",
        "fuzzy",
        "streams",
        "multivariate",
        "scaling",
        "ensembles",
    ],
    "PREPARATIONS": ["preprocessing", "features"],
}
_NOUNS = {"LEARNERS": "model", "PREPARATIONS": "preparing step"}
_OPTIONS = {"LEARNERS": "--model", "PREPARATIONS": "--prepare"}


def everything(listing: str = "LEARNERS") -> dict[str, Any]:
    """All the `"LEARNERS"`, or all the `"PREPARATIONS"`, by name."""
    families = (_family(name, listing) for name in _FAMILIES[listing])
    return {name: kind for family in families for name, kind in family.items()}


def find(name: str, listing: str = "LEARNERS") -> Any:
    """The class with this name."""
    key = _key(name)
    for family in _FAMILIES[listing]:
        if kind := _family(family, listing).get(key):
            return kind
    if re.search("[ ,;+=]", key):
        raise InputError(
            f"{name!r} is not the name of one {_NOUNS[listing]}. Parameters follow a colon, as "
            "in knn:k=3. For several, repeat --prepare, or write --models c45+knn."
        )
    for other, option in _OPTIONS.items():
        if key in everything(other):
            raise InputError(f"{name!r} is a {_NOUNS[other]}, so it goes after {option}.")
    unknown = no_such(_NOUNS[listing], name, everything(listing))
    raise InputError(f"{unknown} See mlref methods.")


def _key(name: str) -> str:
    return name.strip().lower().replace(".", "").replace("_", "-").replace("j48", "c45")


def _family(name: str, listing: str) -> dict[str, Any]:
    return getattr(import_module(f"mlref.{name}"), listing)


def owners() -> Iterator[tuple[str, dict[str, Parameter]]]:
    """Each pruning method and model, as the words that choose it, with its parameters."""
    for name, method in METHODS.items():
        yield f"--pruning {name}", parameters_of(method)
    for family in _FAMILIES["LEARNERS"]:
        for name, kind in _family(family, "LEARNERS").items():
            yield f"--model {name}", with_parts(kind, pruning=False)


def with_parts(kind: type, pruning: bool = True) -> dict[str, Parameter]:
    """The parameters of a class, and then those of the parts that it has by default."""
    found = dict(parameters_of(kind))
    parts: list[type] = [type(p.default) for p in found.values() if pruning or p.name != "pruning"]
    for part in [part for part in parts if hasattr(part, "__dataclass_fields__")]:
        found |= {name: p for name, p in parameters_of(part).items() if name not in found}
    return found


def described(declared: Parameter) -> str:
    """A parameter's meaning, its values and its default, for the terminal."""
    default = declared.default
    facts = [declared.values] if declared.values else []
    if isinstance(default, bool | str | int | float):
        facts.append(f"default: {default:g}" if type(default) is float else f"default: {default}")
    return declared.meaning.replace("`", "") + f" [{'; '.join(facts)}]" * bool(facts)


def list_methods(
    name: Annotated[str | None, typer.Argument(help="One to describe in full.")] = None,
) -> None:
    """List the models, pruning methods and preparing steps, with their parameters."""
    options = {"model": everything(), "pruning": METHODS, "prepare": everything("PREPARATIONS")}
    if name is not None and not any(_key(name) in kinds for kinds in options.values()):
        raise no_such("method", name, dict.fromkeys(key for ks in options.values() for key in ks))
    for option, kinds in options.items():
        if name is None:
            print(f"--{option}")
            for key, kind in kinds.items():
                names = ", ".join(parameters_of(kind))
                line = _summary(kind) + f" [{names}]" * bool(names)
                print(wrapped(line, f"  {key:18}", " " * 20))
        elif chosen := kinds.get(_key(name)):
            print(wrapped(f"--{option} {_key(name)}: {_summary(chosen)}"))
            for declared in with_parts(chosen).values():
                print(wrapped(described(declared), f"  {declared.name:17} ", " " * 20))


def _summary(kind: type) -> str:
    return " ".join((kind.__doc__ or "").partition("\n\n")[0].split())
