"""`mlref network query`, `sample` and `draw`: put a given network to use."""

import csv
import io
import json
import sys
from pathlib import Path
from typing import Annotated, Any

import typer

from mlref import networks
from mlref.cli.options import AsJson, Explain
from mlref.cli.sources import check_outputs
from mlref.cli.terminal import width, wrapped
from mlref.display.safe import spreadsheet_cell
from mlref.errors import InputError, no_such
from mlref.files import check_ending, write_whole
from mlref.networks import Network
from mlref.networks.bundled import BUNDLED
from mlref.networks.network import METHODS
from mlref.working import Figures, Step, Working

Source = Annotated[str, typer.Argument(help=f"A BIF file, or one of {', '.join(BUNDLED)}.")]
Seed = Annotated[int, typer.Option(help="The random seed.", metavar="N")]
Encoding = Annotated[str | None, typer.Option(help="If the file is not UTF-8.", metavar="NAME")]


def query(
    network: Source,
    targets: Annotated[
        list[str] | None,
        typer.Argument(help="The variables to ask about. With none: the likeliest explanation."),
    ] = None,
    given: Annotated[
        list[str] | None, typer.Option(help="Evidence. Repeat it for more.", metavar="NAME=STATE")
    ] = None,
    method: Annotated[str, typer.Option(help=", ".join(METHODS), metavar="NAME")] = METHODS[0],
    samples: Annotated[int, typer.Option(help="For the sampling methods.", metavar="N")] = 10_000,
    seed: Seed = 0,
    explain: Explain = False,
    encoding: Encoding = None,
    as_json: AsJson = False,
) -> None:
    """The probability of each state of some variables, given evidence."""
    model, _ = _open(network, encoding)
    evidence = _evidence(model, given or [])
    condition = ", ".join(f"{name} = {state}" for name, state in evidence.items())
    question = f"{', '.join(targets or ['the rest'])}{condition and ' | '}{condition}"
    working = Working(f"Working out P({question})") if explain else None
    if targets:
        options: dict[str, Any] = {"samples": samples, "random_state": seed, "working": working}
        answer = model.query(targets, evidence, method, **options)
        states = [list(key) if isinstance(key, tuple) else [key] for key in answer]
        rows = [[*key, f"{p:.4g}"] for key, p in zip(states, answer.values(), strict=True)]
        steps: list[Step] = [Figures([*targets, "probability"], rows)]
        facts: dict[str, Any] = {
            "targets": targets,
            "states": states,
            "probabilities": list(answer.values()),
        }
    elif method != METHODS[0]:
        raise InputError(f"--method {method} needs a variable to ask about.")
    else:
        best = model.most_probable(evidence, working=working)
        steps = [Figures(["variable", "likeliest state"], list(best.states.items()))]
        steps.append(f"Together these have probability {best.probability:.4g}.")
        facts = best._asdict()
    show(Working(f"P({question})", steps), facts, working, as_json)


def sample(
    network: Source,
    rows: Annotated[int, typer.Option(help="How many cases.", metavar="N", min=0)] = 1000,
    output: Annotated[Path | None, typer.Option(help="A CSV file.", metavar="FILE")] = None,
    seed: Seed = 0,
    encoding: Encoding = None,
) -> None:
    """Draw cases from a network, as CSV."""
    model, path = _open(network, encoding)
    check_outputs([output], [path])
    check_ending(output, "csv")
    codes, text = model.sample(rows, seed).cells.T, io.StringIO()
    columns = [
        map(list(map(spreadsheet_cell, node.states)).__getitem__, map(int, column))
        for node, column in zip(model.nodes.values(), codes, strict=True)
    ]
    writer = csv.writer(text if output else sys.stdout, lineterminator="\n")
    writer.writerow(map(spreadsheet_cell, model.names))
    writer.writerows(zip(*columns, strict=True))
    if output:
        write_whole(output, text.getvalue())


def draw(
    network: Source,
    output: Annotated[Path, typer.Argument(help="An .svg, .png, .pdf or .dot file.")],
    tables: Annotated[bool, typer.Option(help="Show each variable's table.")] = True,
    encoding: Encoding = None,
) -> None:
    """Draw a network with its tables."""
    model, path = _open(network, encoding)
    check_outputs([output], [path])
    model.draw(output, tables)
    print(wrapped(f"Drew {len(model.names):,} variables in {output}."))


def _open(source: str, encoding: str | None) -> tuple[Network, Path | None]:
    if Path(source).exists() and not Path(source).is_dir():
        return networks.read_bif(source, encoding), Path(source)
    if source not in BUNDLED:
        raise no_such("file or bundled network", source, BUNDLED)
    return networks.load(source), None


def _evidence(network: Network, given: list[str]) -> dict[str, str]:
    evidence: dict[str, str] = {}
    for text in given:
        if not (cuts := [place for place, letter in enumerate(text) if letter == "="]):
            raise InputError(f"--given {text!r} must have the form NAME=STATE.")
        cut = next((c for c in cuts if text[:c].strip() in network), cuts[0])  # either may hold =
        node = network[text[:cut].strip()]
        state = node.states[node.place(text[cut + 1 :])]
        if evidence.setdefault(node.name, state) != state:
            raise InputError(f"{node.name!r} is given two different states. Keep one.")
    return evidence


def show(answer: Working, facts: dict[str, Any], working: Working | None, as_json: bool) -> None:
    """Print an answer, after its working if that was asked for."""
    if as_json:
        told = {"working": working.to_text()} if working else {}
        print(json.dumps(facts | told, ensure_ascii=False))
    else:
        print("\n\n".join(part.to_text(width()) for part in (working, answer) if part))
