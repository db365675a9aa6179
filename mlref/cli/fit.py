"""`mlref fit`: read a file, learn a model, show it, and say how well it does."""

import inspect
import json
from collections.abc import Sequence
from pathlib import Path
from typing import Annotated, Any

import typer

from mlref import saving, working
from mlref.backend import use_backend
from mlref.cli.models import make_model, model_options
from mlref.cli.options import (
    AsJson,
    Backend,
    Command,
    Data,
    Jobs,
    Seed,
    Target,
    file_option,
    option_group,
    reading_options,
)
from mlref.cli.predict import Output
from mlref.cli.run import FileRun, Run
from mlref.cli.sources import check_document, check_outputs, locate
from mlref.display.lecture import drawn, unwrapped
from mlref.display.picture import Chart, GraphPicture, plot_library
from mlref.errors import InputError
from mlref.estimator import DEPTH, Classifier
from mlref.files import check_ending, file_type
from mlref.induction.learner import TreeLearner
from mlref.workers import check_jobs

FOLDS = 10


@reading_options
def fit(
    data: Data,
    model: Annotated[
        str, typer.Option(help="c45, cart, naive-bayes, ...: see mlref methods.", metavar="NAME")
    ] = "c45",
    target: Target = None,
    cv: Annotated[
        int | None,
        typer.Option(
            help="The folds of the cross-validation, or 0 for none (10; with --test, 0). "
            "Models that read in chunks, such as vfdt, load the file for it only if K is given.",
            metavar="K",
            min=0,
        ),
    ] = None,
    test: Annotated[str | None, file_option("Report the accuracy on this file's rows.")] = None,
    predict: Annotated[str | None, file_option("Classify this file's rows.")] = None,
    output: Output = None,
    save: Annotated[Path | None, file_option("Save the model as JSON, for mlref predict.")] = None,
    explain: Annotated[
        bool, typer.Option("--explain", help="Show the working of the fit.")
    ] = False,
    explain_depth: Annotated[
        int | None, typer.Option(help=f"Show it to this depth, not {DEPTH}.", metavar="N", min=1)
    ] = None,
    handout: Annotated[
        Path | None,
        file_option(
            "Write the table, the working, the picture and the working of --predict to a .pdf, "
            ".tex, .md, .html or .txt file."
        ),
    ] = None,
    slides: Annotated[
        Path | None, file_option("Write the same as slides, in a .pdf or a Beamer .tex file.")
    ] = None,
    blanks: Annotated[
        bool, typer.Option("--blanks", help="Leave the answers blank in the handout and slides.")
    ] = False,
    interactive: Annotated[
        Path | None, file_option("Write a .html page that grows the tree one step at a time.")
    ] = None,
    plot: Annotated[
        Path | None, file_option("Draw the model in a .svg, .png, .pdf or .dot file.")
    ] = None,
    plot_nodes: Annotated[
        int, typer.Option(help="The most nodes to draw.", metavar="N", min=1)
    ] = 50,
    reliability: Annotated[
        Path | None, file_option("Draw a reliability diagram in a .svg, .png or .pdf file.")
    ] = None,
    drift: Annotated[
        bool, typer.Option("--drift", help="Restart a stream learner whenever DDM finds drift.")
    ] = False,
    seed: Seed = 0,
    jobs: Jobs = 1,
    backend: Backend = "numpy",
    as_json: AsJson = False,
    *,
    settings: dict[str, Any],
    reading: dict[str, Any],
) -> None:
    """Learn a model from a file, print it, and cross-validate it.

    Each parameter of the model is an option too. For those of another model than C4.5, see
    mlref fit --model NAME --help.
    """
    learner = make_model(model, settings, seed)
    if output and not predict:
        raise InputError("--output holds predictions, so it needs --predict FILE.")
    if cv == 1:
        raise InputError("--cv needs at least 2 folds, or 0 for no cross-validation.")
    check_jobs(jobs)
    path = locate(data)
    test_path, new_path = (locate(name) if name else None for name in (test, predict))
    structure = getattr(unwrapped(learner), "structure", None)  # a network may come from a file
    network = Path(structure) if structure else None
    lectures = [handout, slides, interactive]
    check_outputs(
        [save, output, *lectures, plot, reliability], [path, test_path, new_path, network]
    )
    check_ending(save, "json")
    check_ending(output, "csv")
    _check_lectures(learner, handout, slides, blanks, interactive)
    if plot:
        GraphPicture.check(plot)
        if not hasattr(inner := unwrapped(learner), "plot"):
            raise InputError(f"--plot draws a tree or a network, and {inner.name} is neither.")
    explain = explain or (explain_depth is not None and not any(lectures))
    depth = explain_depth or DEPTH if explain or any(lectures) else None
    folds = cv if cv is not None else 0 if test else FOLDS
    if reliability:
        file_type(reliability, Chart.file_types)
        plot_library("matplotlib")
        if not (folds or test):
            raise InputError("--reliability needs held-out rows, from --test FILE or --cv K.")
    in_chunks = hasattr(learner, "fit_file") and not cv  # folds need the rows in memory
    if drift and not (in_chunks and hasattr(learner, "partial_fit")):
        raise InputError("--drift needs a stream learner, such as --model vfdtc, and no --cv K.")
    run = FileRun(learner, as_json, bool(folds), drift) if in_chunks else Run(learner, as_json)

    with use_backend(backend):
        steps = run.learn(path, data, depth, {"target": target, **reading})
        if save:  # before printing, which a closed pipe may cut short
            saving.save(learner, save)
        if steps and any(lectures):
            lecture = run.lecture(steps, new_path)
            if interactive:  # first, since it may be refused
                from mlref.display.stepper import save_stepper

                save_stepper(lecture, interactive)
            if handout:
                lecture.save(handout, blanks=blanks)
            if slides:
                lecture.save(slides, slides=True, blanks=blanks)
        if plot:
            drawn(unwrapped(learner), plot_nodes).save(plot)
        saved = {"working": handout, "slides": slides, "stepper": interactive, "picture": plot}
        run.show_model(steps if explain else None, model=save, **saved)
        if test_path:
            run.test(test_path, str(test))
        predictions = run.predict(new_path, output) if new_path else None
        if folds:  # it takes longest, so it waits until every file is written
            run.estimate(folds, seed, jobs)
        if reliability:
            run.draw_reliability(reliability)
        if predictions:
            run.show_predictions(predictions, output)
    if as_json:
        print(json.dumps(run.report, ensure_ascii=False))


def with_parameters(words: Sequence[str]) -> Command:
    """The command `fit`, with an option for each parameter that a command line needs."""
    taken = {*inspect.signature(fit).parameters, "json"}
    return option_group("settings", **model_options(words, taken))(fit)


def _check_lectures(
    learner: Classifier, handout: Path | None, slides: Path | None, blanks: bool, page: Path | None
) -> None:
    """Before any work, make sure that these files could be written."""
    if blanks and not (handout or slides):
        raise InputError("--blanks needs --handout FILE or --slides FILE.")
    for path, types in [(handout, working.FILE_TYPES), (slides, working.SLIDE_TYPES)]:
        if path:
            check_document(path, types)
    if page:
        file_type(page, ["html"])
        plot_library("pygraphviz")
        if not isinstance(learner, TreeLearner):
            raise InputError(
                "--interactive steps through id3, c45, cart or ctc, without --cost or --prepare. "
                "For any other model, use --slides."
            )
