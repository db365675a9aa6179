"""`mlref compare`: cross-validate some models on shared folds, and test whether they differ."""

from pathlib import Path
from typing import Annotated, Any

import typer

from mlref import working
from mlref.backend import use_backend
from mlref.cli.models import contestants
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
from mlref.cli.sources import check_document, check_outputs, locate, read_all
from mlref.cli.terminal import complain, progress_bar, width, wrapped
from mlref.display.comparison_charts import comparison_chart
from mlref.display.comparison_tables import latex_tables
from mlref.display.picture import Chart, plot_library
from mlref.errors import InputError, listing
from mlref.evaluation import METRICS, Comparison, Tuned, compare_by_each
from mlref.files import check_ending, file_type, write_whole
from mlref.working import Working

_OUTPUT_TYPES = ("csv", "json", *working.FILE_TYPES)


@reading_options
def compare(
    data: DataSets,
    model: Annotated[
        list[str] | None,
        typer.Option(
            help="Two or more: see mlref methods. Parameters follow a colon, as in "
            "c45:min_leaf=5,pruning=none. A label may come first, as in big=c45:pruning=none.",
            metavar="NAME",
        ),
    ] = None,
    vary: Annotated[
        list[str] | None,
        typer.Option(help="Compare each of these values, as in min_leaf=2,5,10.", metavar="VALUES"),
    ] = None,
    tune: Annotated[
        list[str] | None,
        typer.Option(
            help="Choose among these values inside each fold, by the first metric.",
            metavar="VALUES",
        ),
    ] = None,
    target: Target = None,
    folds: Annotated[int, typer.Option(help="How many folds.", metavar="K")] = 10,
    repeats: Annotated[int, typer.Option(help="How many times to deal them.", metavar="R")] = 10,
    group: Annotated[
        str | None,
        typer.Option(help="Keep rows that agree in this column in one fold.", metavar="COLUMN"),
    ] = None,
    metric: Annotated[
        list[str] | None,
        typer.Option(help=f"{', '.join(METRICS)}; or several (accuracy).", metavar="NAMES"),
    ] = None,
    control: Annotated[
        str | None, typer.Option(help="Test the others against this --model only.", metavar="NAME")
    ] = None,
    level: Annotated[float, typer.Option(help="The significance level.", metavar="X")] = 0.05,
    explain: Annotated[bool, typer.Option("--explain", help="Show the tests' working.")] = False,
    spreads: Annotated[
        bool, typer.Option("--spreads", help="Show standard deviations on many data sets too.")
    ] = False,
    output: Annotated[
        list[Path] | None,
        file_option("Write the results to a .csv, .json, .md, .html, .tex, .pdf or .txt file."),
    ] = None,
    scores: Annotated[Path | None, file_option("Write every fold's score to a CSV file.")] = None,
    latex: Annotated[
        Path | None, file_option("Write the tables to a .tex file, for a paper.")
    ] = None,
    plot: Annotated[
        list[Path] | None,
        file_option("Draw the first metric in a .svg, .png or .pdf file. Repeat it for the next."),
    ] = None,
    resume: Annotated[
        Path | None, file_option("Keep each finished fit in this file, and redo none that it has.")
    ] = None,
    seed: Seed = 0,
    jobs: Jobs = 1,
    backend: Backend = "numpy",
    as_json: AsJson = False,
    *,
    reading: dict[str, Any],
) -> None:
    """Cross-validate models on shared folds, and test whether they differ."""
    outputs, plots = output or [], plot or []
    words = ",".join(metric or ["accuracy"]).lower().replace(" ", "").replace("-", "_")
    metrics = list(dict.fromkeys(words.split(",")))
    models = contestants(model or [], vary or [], tune or [], metrics[0], seed)
    if len(models) < 2:
        raise InputError("Name two or more different models, as in --model c45 --model cart.")
    paths = [locate(name) for name in data]
    check_outputs([*outputs, scores, latex, *plots, resume], paths)
    for path in outputs:
        check_document(path, _OUTPUT_TYPES)
    check_ending(scores, "csv")
    check_ending(latex, "tex")
    check_ending(resume, "db")
    if len(plots) > len(metrics):
        raise InputError("Each --plot draws one metric. Name more in --metric, or fewer plots.")
    for path in plots:
        file_type(path, Chart.file_types)
        plot_library("matplotlib")
    if group:  # or the reader might leave it out, as an identifier
        reading["keep"] = [*reading.get("keep", []), group]

    with use_backend(backend), progress_bar():
        sets = read_all(paths, target, reading)
        design: dict[str, Any] = {"control": control, "level": level, "group": group}
        design |= {"resume": resume, "random_state": seed, "n_jobs": jobs}
        by_metric = compare_by_each(metrics, models, sets, folds, repeats, **design)
    results = list(by_metric.values())
    notes = [f"{name}: {note}" for name in sets for note in sets[name].notes]
    notes += [
        f"{label} is tuned inside each fold, by {learner.metric}."
        for label, learner in models.items()
        if isinstance(learner, Tuned)
    ]
    for result in results:
        result.remarks[:0] = notes
    report = by_metric.report(explain, spreads)

    saved = []
    try:  # the files come first, because a closed pipe may cut printing short
        if any(result.scores for result in results):  # or keep whatever an earlier run wrote
            _save(results, report, outputs, scores, plots)
            if latex:
                write_whole(latex, latex_tables(by_metric, spreads))
            saved = [path for path in (*outputs, scores, latex, *plots) if path]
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
    plots: list[Path],
) -> None:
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
    for result, path in zip(results, plots, strict=False):
        if result.scores:
            comparison_chart(result).save(path)
