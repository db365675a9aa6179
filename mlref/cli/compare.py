"""`mlref compare`: cross-validate some models on shared folds, and test whether they differ."""

from pathlib import Path
from typing import Annotated, Any

import typer

from mlref import working
from mlref.backend import use_backend
from mlref.cli.models import make_model
from mlref.cli.options import (
    AsJson,
    Backend,
    DataSets,
    Jobs,
    Seed,
    Target,
    file_option,
    reading_options,
)
from mlref.cli.results import as_json_text, means_csv, scores_csv
from mlref.cli.sources import check_outputs, locate, read_all
from mlref.cli.terminal import complain, progress_bar, width, wrapped
from mlref.display.comparison_charts import comparison_chart
from mlref.display.picture import Chart, plot_library
from mlref.errors import InputError, listing
from mlref.evaluation import METRICS, Comparison, experiment
from mlref.files import check_ending, file_type, write_whole
from mlref.working import Step, Working

_OUTPUT_TYPES = ("csv", "json", *working.FILE_TYPES)


@reading_options
def compare(
    data: DataSets,
    model: Annotated[
        list[str] | None,
        typer.Option(
            help="Two or more: see mlref methods. Parameters follow a colon, as in "
            "c45:min_leaf=5,pruning=none.",
            metavar="NAME",
        ),
    ] = None,
    target: Target = None,
    folds: Annotated[int, typer.Option(help="How many folds.", metavar="K")] = 10,
    repeats: Annotated[int, typer.Option(help="How many times to deal them.", metavar="R")] = 10,
    metric: Annotated[
        list[str] | None,
        typer.Option(help=f"{', '.join(METRICS)}; or several (accuracy).", metavar="NAMES"),
    ] = None,
    control: Annotated[
        str | None, typer.Option(help="Test the others against this --model only.", metavar="NAME")
    ] = None,
    level: Annotated[float, typer.Option(help="The significance level.", metavar="X")] = 0.05,
    explain: Annotated[bool, typer.Option("--explain", help="Show the tests' working.")] = False,
    output: Annotated[
        list[Path] | None,
        file_option("Write the results to a .csv, .json, .md, .html or .txt file."),
    ] = None,
    scores: Annotated[Path | None, file_option("Write every fold's score to a CSV file.")] = None,
    plot: Annotated[
        Path | None, file_option("Draw the results in a .svg, .png or .pdf file.")
    ] = None,
    seed: Seed = 0,
    jobs: Jobs = 1,
    backend: Backend = "numpy",
    as_json: AsJson = False,
    *,
    reading: dict[str, Any],
) -> None:
    """Cross-validate models on shared folds, and test whether they differ."""
    names, outputs = model or [], output or []
    if len(set(names)) < max(len(names), 2):
        raise InputError("Name two or more different models, as in --model c45 --model cart.")
    models = {name: make_model(name, {}, seed) for name in names}
    paths = [locate(name) for name in data]
    check_outputs([*outputs, scores, plot], paths)
    for path in outputs:
        file_type(path, _OUTPUT_TYPES)
    check_ending(scores, "csv")
    metrics = list(dict.fromkeys(",".join(metric or ["accuracy"]).replace(" ", "").split(",")))
    if plot and len(metrics) > 1:
        raise InputError("--plot draws one metric. Name one --metric, or leave out --plot.")
    if plot:
        file_type(plot, Chart.file_types)
        plot_library("matplotlib")

    with use_backend(backend), progress_bar():
        sets = read_all(paths, target, reading)
        settings = folds, repeats, control, level, seed, jobs
        results = experiment.compare_by_each(metrics, models, sets, *settings)
    results[0].remarks[:0] = [f"{name}: {note}" for name in sets for note in sets[name].notes]
    reports: list[Step] = [result.report(explain) for result in results]
    report = results[0].report(explain) if len(results) == 1 else Working("Comparison", reports)

    try:  # the files come first, because a closed pipe may cut printing short
        saved = _save(results, report, outputs, scores, plot)
    finally:
        print(as_json_text(results) if as_json else report.to_text(width()))
    if saved and not as_json:
        print("\n" + wrapped(f"Saved {', '.join(map(str, saved))}."))
    if failures := dict.fromkeys(cell for result in results for cell in result.failures):
        failed = listing(f"{name} on {source}" for source, name in failures)
        complain(f"These failed, and the results say why: {failed}.")
        raise typer.Exit(1)


def _save(
    results: list[Comparison],
    report: Working,
    outputs: list[Path],
    scores: Path | None,
    plot: Path | None,
) -> list[Path]:
    if not any(result.scores for result in results):  # keep whatever an earlier run wrote
        return []
    for path in outputs:
        match file_type(path, _OUTPUT_TYPES):
            case "csv":
                write_whole(path, means_csv(results))
            case "json":
                write_whole(path, as_json_text(results) + "\n")
            case _:
                report.save(path)
    if scores:
        write_whole(scores, scores_csv(results))
    if plot:
        comparison_chart(results[0]).save(plot)
    return [path for path in (*outputs, scores, plot) if path]
