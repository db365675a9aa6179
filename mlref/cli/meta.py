"""`mlref meta`: describe data sets, and rank the learners for one from results on others."""

import json
import sys
from pathlib import Path
from typing import Annotated, Any

import typer

from mlref.cli.options import AsJson, Data, DataSets, Explain, Target, file_option, reading_options
from mlref.cli.results import csv_text
from mlref.cli.sources import check_outputs, locate, read_all
from mlref.cli.terminal import progress_bar, width, wrapped
from mlref.data import Dataset
from mlref.display.text import spreadsheet_cell
from mlref.errors import InputError, listing
from mlref.files import file_type, write_whole
from mlref.meta import Experience, MetaFeatures, check_ranking, meta_features, rank_learners
from mlref.meta.features import read_scores
from mlref.meta.ranking import K, features_table
from mlref.working import Working

app = typer.Typer(help="Describe data sets, and rank the models to try.", no_args_is_help=True)

Past = Annotated[
    str, typer.Option(help="bundled, uci, or a file from mlref meta record.", metavar="SOURCE")
]
Nearest = Annotated[int, typer.Option(help="How many past data sets to go by.", metavar="N")]


@app.command(no_args_is_help=True)
@reading_options
def describe(
    data: DataSets, target: Target = None, as_json: AsJson = False, *, reading: dict[str, Any]
) -> None:
    """Print the meta-features of some data sets."""
    sets = _read([locate(name) for name in data], target, reading)
    with progress_bar():
        found = {name: meta_features(each.X, each.y) for name, each in sets.items()}
    if as_json:
        print(json.dumps({name: f._asdict() for name, f in found.items()}, ensure_ascii=False))
    else:
        print(Working("", [features_table([*found], [*found.values()])]).to_text(width()))


@app.command(no_args_is_help=True)
@reading_options
def rank(
    data: Data,
    experience: Past = "bundled",
    k: Nearest = K,
    without: Annotated[
        str | None, typer.Option(help="A past data set to leave out.", metavar="NAME")
    ] = None,
    target: Target = None,
    explain: Explain = False,
    as_json: AsJson = False,
    *,
    reading: dict[str, Any],
) -> None:
    """Rank the models for a data set, by the sets most like it."""
    past = Experience.read(experience)
    (new,) = _read([locate(data)], target, reading).values()
    with progress_bar():
        advice = rank_learners(new.X, new.y, past.without(without) if without else past, k)
    if as_json:
        facts = {"ranks": advice.ranks, "nearest": advice.neighbours}
        print(json.dumps(facts | {"features": advice.features._asdict()}, ensure_ascii=False))
    else:
        print((advice.working if explain else advice.brief).to_text(width()))


@app.command(no_args_is_help=True)
@reading_options
def record(
    data: DataSets,
    results: Annotated[Path, file_option("Their accuracies, from mlref compare --output x.csv.")],
    output: Annotated[Path, file_option("The CSV file to write, for --experience.")],
    target: Target = None,
    *,
    reading: dict[str, Any],
) -> None:
    """Join your own results to the meta-features of their data sets."""
    paths = [locate(name) for name in data]
    check_outputs([output], [*paths, results])
    file_type(output, ["csv"])
    names, models, accuracy = read_scores(results)
    sets = _read(paths, target, reading)
    if absent := [name for name in sets if spreadsheet_cell(name) not in names]:
        raise InputError(f"{results} has no row for {listing(absent)}, only {listing(names)}.")
    if len(set(names)) < len(names) or len(set(models)) < len(models):
        raise InputError(f"{results} names a data set or a model twice. Keep one of each.")
    rows = [names.index(spreadsheet_cell(name)) for name in sets]
    with progress_bar():
        past = Experience.of(sets, dict(zip(models, accuracy[rows].T, strict=True)))
    write_whole(output, experience_csv(past))
    print(wrapped(f"Saved {len(past.models):,} models' results on {len(sets):,} sets in {output}."))


@app.command()
def check(experience: Past = "bundled", k: Nearest = K) -> None:
    """Test the ranking on each past data set in turn."""
    print(check_ranking(Experience.read(experience), k).working.to_text(width()))


def _read(paths: list[Path], target: str | None, reading: dict[str, Any]) -> dict[str, Dataset]:
    """The data sets. What was skipped or merged is said apart from the results."""
    with progress_bar():
        sets = read_all(paths, target, reading)
    for name, data in sets.items():
        for note in data.notes:
            print(wrapped(f"{name}: {note}"), file=sys.stderr)
    return sets


def experience_csv(past: Experience) -> str:
    """The file that `Experience.read` reads."""
    rows = [
        [name, *features.tolist(), *accuracy.round(7).tolist()]
        for name, features, accuracy in zip(past.data, past.features, past.accuracy, strict=True)
    ]
    return csv_text([["data", *MetaFeatures._fields, *past.models], *rows])
